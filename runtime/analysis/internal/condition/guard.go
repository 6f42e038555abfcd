package condition

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// The limits on the search for the guards of a value.
const (
	// MaxLogicDepth limits the and, or and not ops between a comparison and its branch.
	MaxLogicDepth = 4
	// MaxArithmeticDepth limits the masks, offsets and casts between a value and its comparison.
	MaxArithmeticDepth = 2

	maxUses  = 48 // uses visited in total
	maxEdges = 32 // edges into a block, or cases of a switch
)

// Guard is a branch, assumption, switch or memory access that executes on every path to the context op. Its Value is
// therefore neither poison nor undef.
type Guard struct {
	// Literal is the condition that holds if Op is nil. Otherwise its Value is the operand that Op consumed.
	Literal
	// Op is a switch that branched to Successor, or a load or store.
	Op        *ir.Op
	Successor *ir.Block
}

// NewGuard returns the guard that states that the i1 value is isTrue.
func NewGuard(value *ir.Value, isTrue bool) Guard { return Guard{Literal: Literal{value, isTrue}} }

// VisitGuards calls visit for each guard of the context op that may constrain v.
func VisitGuards(context *query.Context, v *ir.Value, visit func(Guard)) {
	if v.Type.Kind != ir.Vector && !v.IsUnused() {
		searchUsers(context, v, MaxArithmeticDepth, MaxLogicDepth, maxUses, visit)
	}
}

// IsGuardOperand reports whether the scalar v itself is the condition of a guard of the context op.
func IsGuardOperand(context *query.Context, v *ir.Value) bool {
	found := false
	if v.Type.Kind != ir.Vector {
		searchUsers(context, v, 0, 0, maxUses/2, func(Guard) { found = true })
	}
	return found
}

// searchUsers visits the guards among the transitive users of v. It returns what remains of useBudget.
func searchUsers(
	context *query.Context, v *ir.Value, arithmeticDepth, logicDepth, useBudget int, visit func(Guard),
) int {
	for use := range v.Uses() {
		useBudget--
		if useBudget < 0 {
			break
		}
		user := use.User
		switch kind := user.Def.Kind; kind {
		case ir.Branch, ir.Switch, ir.Assume:
			if use.Index == 0 {
				visitIfDominating(context, user, v, visit)
			}
		case ir.Load, ir.Store:
			isDirectUse := logicDepth == MaxLogicDepth && arithmeticDepth == MaxArithmeticDepth
			isAddress := int(use.Index) == len(user.Args)-1 && v.Type.Kind == ir.Pointer
			if isDirectUse && isAddress && requiresValidPointer(user) {
				visitIfDominating(context, user, v, visit)
			}
		case ir.ICmp, ir.FCmp, ir.Select, ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.Shl, ir.LShr, ir.AShr,
			ir.Trunc, ir.ZExt, ir.SExt, ir.PopCount, ir.FAbs:
			switch isBool := user.Type.Bits == 1; {
			case user.Type.Kind == ir.Vector:
			case isBool && logicDepth > 0:
				useBudget = searchUsers(context, &user.Value, 0, logicDepth-1, useBudget, visit)
			case !isBool && arithmeticDepth > 0 && kind != ir.Select:
				useBudget = searchUsers(context, &user.Value, arithmeticDepth-1, logicDepth, useBudget, visit)
			}
		}
	}
	return useBudget
}

// requiresValidPointer reports whether the load or store access is undefined unless its pointer addresses an object.
// That is not so for a volatile access, or for one that may have no bytes.
func requiresValidPointer(access *ir.Op) bool {
	t := access.Type
	if access.Def.Kind == ir.Store {
		t = access.Args[0].Type
	}
	return access.Flags&ir.Volatile == 0 && (t.Bits > 0 || t.Scalar.Kind == ir.Pointer || t.StoreSize() > 0)
}

// visitIfDominating visits the guard that op establishes about operand at the context op, if there is one. In either
// case it narrows the scope of the current computation, whose result now depends on the context op.
func visitIfDominating(context *query.Context, op *ir.Op, operand *ir.Value, visit func(Guard)) {
	at, tree := context.At, &context.DomTree
	context.Scope |= query.BlockScope
	if at == nil || at.Block == nil {
		context.Scope = query.OpScope
		return
	}
	if op.Block == nil {
		return
	}
	if op.Block == at.Block && op.Effects&ir.IsTerminator == 0 {
		context.Scope = query.OpScope
	}
	switch op.Def.Kind {
	case ir.Branch, ir.Switch:
		if op.Block == at.Block || len(op.Args) > 2*maxEdges || !tree.Dominates(op.Block, at.Block) {
			return
		}
		for successor := range op.Block.Succs() {
			if tree.Dominates(successor, at.Block) && isOnlyEntryEdge(tree, op.Block, successor) {
				if guard, ok := GetEdgeGuard(op, successor); ok {
					visit(guard)
				}
				return
			}
		}
	case ir.Assume:
		if tree.IsAvailableAt(&op.Value, at) {
			visit(NewGuard(operand, true))
		}
	default:
		if tree.IsAvailableAt(&op.Value, at) {
			visit(Guard{Literal: Literal{Value: operand}, Op: op})
		}
	}
}

// isOnlyEntryEdge reports whether every edge into block, other than back edges, comes from predecessor.
func isOnlyEntryEdge(tree *ir.Dominators, predecessor, block *ir.Block) bool {
	edgeCount := 0
	for other := range block.Preds() {
		edgeCount++
		if edgeCount > maxEdges || other != predecessor && !tree.Dominates(block, other) {
			return false
		}
	}
	return true
}

// GetEdgeGuard returns what holds when terminator branches to successor.
func GetEdgeGuard(terminator *ir.Op, successor *ir.Block) (guard Guard, ok bool) {
	switch {
	case terminator == nil:
	case terminator.Def.Kind == ir.Switch:
		guard = Guard{Literal: Literal{Value: terminator.Args[0]}, Op: terminator, Successor: successor}
		return guard, len(terminator.Args) <= 2*maxEdges
	case terminator.Def.Kind == ir.Branch:
		edgeCount, matchCount := 0, 0
		for block := range terminator.Block.Succs() {
			if block == successor {
				guard = NewGuard(terminator.Args[0], edgeCount == 0)
				matchCount++
			}
			edgeCount++
		}
		return guard, edgeCount == 2 && matchCount == 1
	}
	return Guard{}, false
}
