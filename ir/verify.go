package ir

import (
	"errors"
	"fmt"
	"slices"
)

// VerifyError is one violated invariant of a function.
type VerifyError struct {
	// Op is the op that violates it, or nil if a whole block or function does.
	Op      *Op
	Message string
}

// Error names the op and the invariant.
func (e *VerifyError) Error() string {
	switch {
	case e.Op == nil:
		return e.Message
	case e.Op.Name == "":
		return e.Op.Def.Spelling + ": " + e.Message
	}
	return fmt.Sprintf("%s %%%s: %s", e.Op.Def.Spelling, e.Op.Name, e.Message)
}

// Verify checks the function's op lists, use lists in both directions, types, phis and dominance.
// It returns every [VerifyError] that it finds, joined, or nil.
func (f *Func) Verify() error {
	v := verifier{listedUses: map[*Use]bool{}}
	v.ssa.Reset(f)
	v.checkRegion(&f.Body)
	opCount := 0
	for op := range f.Ops() {
		opCount++
		v.checkOperands(op)
	}
	if opCount != f.opCount {
		v.reportError(nil, "%d ops are linked, but %d are counted", opCount, f.opCount)
	}
	return errors.Join(v.errors...)
}

type verifier struct {
	ssa        SSAVerifier
	listedUses map[*Use]bool
	errors     []error
}

func (v *verifier) reportError(op *Op, format string, args ...any) {
	v.errors = append(v.errors, &VerifyError{op, fmt.Sprintf(format, args...)})
}

func (v *verifier) checkRegion(r *Region) {
	// A nested region of one block may have an implicit terminator.
	needsTerminators := r.Parent == nil || r.first != r.last
	for b := range r.Blocks() {
		v.checkUseList(&b.Label)
		for _, arg := range b.Args {
			v.checkUseList(arg)
		}
		if needsTerminators && (b.last == nil || b.last.Effects&IsTerminator == 0 && b.last.Effects != AnyEffect) {
			v.reportError(b.last, "block %q does not end in a terminator", b.Label.Name)
		}
		for op := range b.Ops() {
			v.checkPosition(op, b)
			for i := range op.NumResults() {
				v.checkUseList(op.Result(i))
			}
			for _, nested := range op.Regions() {
				v.checkRegion(nested)
			}
		}
	}
}

func (v *verifier) checkPosition(op *Op, b *Block) {
	switch {
	case op.Block != b || op.next != nil && (op.next.prev != op || op.next.order < op.order):
		v.reportError(op, "its links in the block's op list are inconsistent")
	case op.Effects&IsTerminator != 0 && op.next != nil:
		v.reportError(op, "a terminator must be the last op of its block")
	case op.Def.Kind == Phi && op.prev != nil && op.prev.Def.Kind != Phi:
		v.reportError(op, "a phi must come before the other ops of its block")
	}
}

func (v *verifier) checkUseList(value *Value) {
	link := &value.firstUse
	for u := *link; u != nil; link, u = &u.next, u.next {
		v.listedUses[u] = true
		if u.prev != link || u.User.Block == nil || int(u.Index) >= len(u.User.Args) || u.Value() != value {
			v.reportError(u.User, "the use list of %%%s has a stale entry for it", value.Name)
		}
	}
}

func (v *verifier) checkOperands(op *Op) {
	if slices.Contains(op.Args, nil) {
		v.reportError(op, "an operand is nil")
		return
	}
	if op.Def.Valid != nil && !op.Def.Valid(op) {
		v.reportError(op, "invalid types (%s) -> %s", formatTypes(op.Args), op.Type)
	}
	for i, arg := range op.Args {
		if arg.Const == nil && !v.listedUses[&op.uses[i]] {
			v.reportError(op, "operand %%%s is not defined in the function, or its use list lacks this use", arg.Name)
			return
		}
	}
	if err := v.ssa.CheckOp(op); err != nil {
		v.errors = append(v.errors, err)
	}
}

// SSAVerifier checks the invariants that a parser cannot: dominance, and the incoming blocks of phis. It is fast
// enough to run on every input, since it computes the dominator tree only if some use needs it.
// The zero value is ready for Reset, and its memory is reused between functions.
type SSAVerifier struct {
	// BlockDominance makes the result of a terminator available in all successors, as in MLIR. Otherwise the result
	// of an invoke is available only along its normal edge.
	BlockDominance bool

	fn      *Func
	tree    Dominators
	hasTree bool
	// incoming is indexed by block ID, and is all zero between calls.
	incoming []incomingEdges
}

// incomingEdges counts the edges from one predecessor that a phi has yet to list, and holds their value.
type incomingEdges struct {
	count int
	value *Value
}

// Reset prepares v to check the ops of f.
func (v *SSAVerifier) Reset(f *Func) { v.fn, v.hasTree = f, false }

// Dominators returns the dominator tree of the function.
func (v *SSAVerifier) Dominators() *Dominators {
	if !v.hasTree {
		v.tree.Compute(v.fn)
		v.hasTree = true
	}
	return &v.tree
}

// CheckOp returns the first violation in the operands of op, or nil.
func (v *SSAVerifier) CheckOp(op *Op) *VerifyError {
	if op.Def.Kind == Phi {
		return v.checkPhi(op)
	}
	for _, arg := range op.Args {
		if !v.dominatesTrivially(arg, op) && !v.dominates(arg, op) {
			return &VerifyError{op, fmt.Sprintf("the definition of %%%s does not dominate this use", arg.Name)}
		}
	}
	return nil
}

// dominatesTrivially recognizes, without the dominator tree, most operands that are available at user.
func (v *SSAVerifier) dominatesTrivially(operand *Value, user *Op) bool {
	definition := operand.Op
	switch {
	case definition == nil:
		return operand.block == nil || operand.block == v.fn.Body.first || operand.IsLabel()
	case definition.Block == user.Block:
		return definition.order < user.order
	}
	return definition.Block == v.fn.Body.first && user.Block.Region == &v.fn.Body &&
		definition.Effects&IsTerminator == 0
}

// dominates reports whether operand is available at user. Unreachable blocks and graph regions are exempt.
func (v *SSAVerifier) dominates(operand *Value, user *Op) bool {
	tree, block := v.Dominators(), operand.Block()
	switch {
	case !tree.IsReachable(user.Block):
		return true
	case block.Region.MayBeGraph():
		return tree.Dominates(block, user.Block)
	case v.BlockDominance && operand.Op != nil && operand.Op.Effects&IsTerminator != 0:
		return block != user.Block && tree.Dominates(block, user.Block)
	}
	return tree.IsAvailableAt(operand, user)
}

// MayBeGraph reports whether r may be a graph region, in which a use may precede its definition: it has one block,
// and its op is unknown.
func (r *Region) MayBeGraph() bool {
	return r.Parent != nil && r.Parent.Effects&AnyEffect == AnyEffect && r.first == r.last
}

func (v *SSAVerifier) checkPhi(phi *Op) *VerifyError {
	if message := v.checkIncomingBlocks(phi); message != "" {
		return &VerifyError{phi, message}
	}
	for i, predecessor := range phi.IncomingBlocks() {
		arg, terminator := phi.Args[i], predecessor.last
		var available bool
		if arg.Op == terminator {
			available = v.isResultAvailableIn(terminator, phi.Block)
		} else {
			available = v.dominatesTrivially(arg, terminator) || v.dominates(arg, terminator)
		}
		if !available {
			const format = "the definition of %%%s does not dominate the edge from %%%s"
			return &VerifyError{phi, fmt.Sprintf(format, arg.Name, predecessor.Label.Name)}
		}
	}
	return nil
}

// isResultAvailableIn reports whether the result of terminator exists along its edge to successor.
func (v *SSAVerifier) isResultAvailableIn(terminator *Op, successor *Block) bool {
	isUnwindEdge := terminator.Def.Spelling == "invoke" && terminator.Args[len(terminator.Args)-1] == &successor.Label
	return !isUnwindEdge || !v.Dominators().IsReachable(terminator.Block)
}

// checkIncomingBlocks compares the entries of phi with the edges into its block, and returns an error message or "".
func (v *SSAVerifier) checkIncomingBlocks(phi *Op) (message string) {
	if blockCount := v.fn.NumBlockIDs(); len(v.incoming) < blockCount {
		v.incoming = make([]incomingEdges, 2*blockCount)
	}
	edgeCount := 0
	for predecessor := range phi.Block.Preds() {
		v.incoming[predecessor.ID].count++
		edgeCount++
	}
	if edgeCount == len(phi.Args) && edgeCount == len(phi.IncomingBlocks()) {
		message = v.matchIncomingEdges(phi)
	} else {
		message = fmt.Sprintf("expected one entry for each of %d incoming edges, got %d", edgeCount, len(phi.Args))
	}
	for predecessor := range phi.Block.Preds() {
		v.incoming[predecessor.ID] = incomingEdges{}
	}
	return message
}

func (v *SSAVerifier) matchIncomingEdges(phi *Op) (message string) {
	for i, block := range phi.IncomingBlocks() {
		edges := &v.incoming[block.ID]
		switch {
		case edges.count == 0 && edges.value == nil:
			return fmt.Sprintf("%%%s is not a predecessor of this block", block.Label.Name)
		case edges.count == 0:
			return fmt.Sprintf("%%%s has more entries than edges", block.Label.Name)
		case edges.value != nil && !mayBeEqual(edges.value, phi.Args[i]):
			return fmt.Sprintf("the entries for %%%s have different values", block.Label.Name)
		}
		edges.count--
		edges.value = phi.Args[i]
	}
	return ""
}

// mayBeEqual reports whether a and b are one value, or constants that may be two spellings of one expression.
func mayBeEqual(a, b *Value) bool {
	return a == b || a.Const != nil && b.Const != nil && (hasOpaqueConst(a) || hasOpaqueConst(b))
}

func hasOpaqueConst(constant *Value) bool {
	return constant.Const.Kind == OpaqueConst || slices.ContainsFunc(constant.Const.Elems, hasOpaqueConst)
}
