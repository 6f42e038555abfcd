package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// maxNewPhiOperands is the operand count of the largest phi that a rule may create.
const maxNewPhiOperands = 128

// simplifyMode selects the rules that apply to a detached op. Its value is added to the fold depth of the next frame.
type simplifyMode int

const (
	// applyReducingRules applies folds, and rules that remove more ops than they create.
	applyReducingRules simplifyMode = 0
	// applyFolds applies constant folding and folds.
	applyFolds simplifyMode = 1
	// applyConstantFolding applies constant folding alone.
	applyConstantFolding simplifyMode = 2
)

// operationState describes an op to create, apart from its operands. resultType is nil if it is inferred.
type operationState struct {
	def        *ir.OpDef
	resultType *ir.Type
	flags      ir.Flags
	attrs      ir.Attrs
}

// SimplifyOp returns a value that is equivalent to the described op without creating that op, or nil. With effort 0 it
// applies folds. With effort 1 it also applies rules that remove more ops than they create, and inserts their ops
// before at.
func (c *Context) SimplifyOp(
	effort int, at *ir.Value, code ir.Opcode, t *ir.Type, flags ir.Flags, attrs ir.Attrs, args ...*ir.Value,
) *ir.Value {
	if slices.Contains(args, nil) || c.simplifyCalls >= maxSimplifyCalls {
		return nil
	}
	mode := applyFolds
	if effort > 0 && c.currentFrame().traits&IsFold == 0 {
		mode = applyReducingRules
	}
	c.simplifyCalls++
	return c.simplifyState(mode, c.findInsertionPoint(at), operationState{c.lookupDef(code), t, flags, attrs}, args)
}

// CreateOp inserts the described op before at and returns its result, or the value that it folds to. It returns nil if
// the op cannot be created there.
func (c *Context) CreateOp(
	at *ir.Value, code ir.Opcode, t *ir.Type, flags ir.Flags, attrs ir.Attrs, args ...*ir.Value,
) *ir.Value {
	return c.foldOrInsert(applyFolds, at, code, operationState{c.lookupDef(code), t, flags, attrs}, args)
}

// YieldNewOp is [Context.CreateOp] followed by [Context.YieldValue].
func (c *Context) YieldNewOp(
	at *ir.Value, code ir.Opcode, t *ir.Type, flags ir.Flags, attrs ir.Attrs, args ...*ir.Value,
) Outcome {
	// The replacement of the root is visited next, so applying folds to it now would apply them twice.
	mode := applyFolds
	if c.depth == 0 && c.frames[0].traits&Shrinks == 0 && c.dialect.Op(code) != nil {
		mode = applyConstantFolding
	}
	return c.YieldValue(c.foldOrInsert(mode, at, code, operationState{c.lookupDef(code), t, flags, attrs}, args))
}

// lookupDef returns the definition of code in the current dialect. If there is none it returns the original
// definition, which can be folded but not created.
func (c *Context) lookupDef(code ir.Opcode) *ir.OpDef {
	if def := c.dialect.Op(code); def != nil {
		return def
	}
	return c.rules.byOpcode[code].origin
}

// findInsertionPoint returns the first op from at onward before which a non-phi op may be inserted, or nil.
func (c *Context) findInsertionPoint(at *ir.Value) *ir.Op {
	op := at.Op
	if op.Block == nil {
		return c.currentFrame().insertionPoint
	}
	for op != nil && (op.Def.Kind == ir.Phi || op.Effects&ir.IsEHPad != 0) {
		op = op.Next()
	}
	return op
}

// simplifyState initializes the detached op of the next frame and matches rules at it. It returns the replacement, or
// nil. If the op is invalid, its Def is nil afterward.
func (c *Context) simplifyState(
	mode simplifyMode, insertionPoint *ir.Op, state operationState, args []*ir.Value,
) *ir.Value {
	def := state.def
	if isNoOpCast(def.Kind, args, state.resultType) {
		return args[0]
	}
	if def.Kind == ir.ICmp {
		state.attrs.Pred = normalizeIntPredicate(state.attrs.Pred)
	}
	outer, frame := &c.frames[c.depth], &c.frames[c.depth+1]
	frame.args = append(frame.args[:0], args...)
	frame.insertionPoint = insertionPoint
	frame.foldDepth = outer.foldDepth + int(mode)
	frame.noContextOp = outer.noContextOp || outer.traits&MatchesThroughPhi != 0
	op := &frame.detachedOp
	op.Type = state.resultType
	isValid := op.InitDetached(c.fn.Context, def, state.flags, state.attrs, frame.args)
	if !isValid || op.Type.IsUnsupported() && op.Type.Scalar.Kind != ir.Opaque {
		op.Def = nil
		return nil
	}
	const allOutcomes = ir.Less | ir.Equal | ir.Greater
	if outcomes := op.Pred & allOutcomes; def.Kind == ir.ICmp && (outcomes == 0 || outcomes == allOutcomes) {
		return c.SplatConstant(op.Type, ir.Bool(outcomes != 0))
	}
	if ShouldCommute(op) {
		op.Args[0], op.Args[1] = op.Args[1], op.Args[0]
		op.Pred = op.Pred.Swap()
	}
	switch {
	case op.Effects != 0 || def.Kind == ir.Phi || def.Kind == ir.Alloca:
		return nil
	case mode == applyConstantFolding || frame.foldDepth > maxFoldDepth || c.depth+2 >= len(c.frames):
		return c.foldConstants(&op.Value, &c.rules.byOpcode[def.Code])
	case mode == applyReducingRules && c.depth < maxFreeDepth && insertionPoint != nil:
		return c.matchInNextFrame(&op.Value, ReducesOpCount)
	}
	return c.matchInNextFrame(&op.Value, IsFold|ReducesOpCount)
}

// matchInNextFrame returns the result of the first case with the required traits that fires at the detached v, or nil.
func (c *Context) matchInNextFrame(v *ir.Value, required Traits) *ir.Value {
	contextOp, hadFailed := c.ContextOp(), c.hasFailed
	c.depth++
	fired := c.matchValue(v, DemandAll, required)
	c.depth--
	c.SetContextOp(contextOp)
	c.hasFailed = hadFailed
	if !fired {
		return nil
	}
	return c.result
}

func isNoOpCast(kind ir.OpKind, args []*ir.Value, resultType *ir.Type) bool {
	switch kind {
	case ir.ZExt, ir.SExt, ir.Trunc, ir.FPConvert, ir.Bitcast:
		return args[0].Type == resultType
	}
	return false
}

// normalizeIntPredicate clears the Signed bit of an equality that a rule has computed from other predicates.
func normalizeIntPredicate(p ir.Pred) ir.Pred {
	if outcomes := p &^ ir.Signed; outcomes == ir.EQ || outcomes == ir.NE {
		return outcomes
	}
	return p
}

func (c *Context) foldOrInsert(
	mode simplifyMode, at *ir.Value, code ir.Opcode, state operationState, args []*ir.Value,
) *ir.Value {
	if slices.Contains(args, nil) {
		return nil
	}
	if c.hasIndexType && !c.currentFrame().keepsFlags {
		state.flags &^= ir.PoisonFlags
	}
	insertionPoint := c.findInsertionPoint(at)
	if folded := c.simplifyState(mode, insertionPoint, state, args); folded != nil {
		return folded
	}
	switch detached := &c.frames[c.depth+1].detachedOp; {
	case detached.Def == nil || c.dialect.Op(code) == nil:
		return nil
	case detached.Def.Kind == ir.Phi:
		return c.insertPhi(detached, at.Op)
	case detached.Def.Requires != nil && !detached.Def.Requires(detached):
		return nil
	case insertionPoint == nil || !c.canInsertAt(detached, at, insertionPoint):
		return nil
	default:
		return c.insertOp(detached, insertionPoint)
	}
}

// canInsertAt reports whether detached may execute before insertionPoint, which was derived from at.
func (c *Context) canInsertAt(detached *ir.Op, at *ir.Value, insertionPoint *ir.Op) bool {
	root := c.frames[0].insertionPoint
	if detached.Def.Is(ir.MayTrap) && at.Op != root && insertionPoint != root {
		return false
	}
	isUnavailable := func(v *ir.Value) bool { return !c.DomTree().IsAvailableAt(v, insertionPoint) }
	return c.currentFrame().traits&NeedsDominanceCheck == 0 || !slices.ContainsFunc(detached.Args, isUnavailable)
}

func (c *Context) insertOp(detached, insertionPoint *ir.Op) *ir.Value {
	op := c.fn.NewOpFromDetached(detached)
	insertionPoint.Block.Insert(op, insertionPoint)
	c.newOps = append(c.newOps, op)
	return &op.Value
}

// insertPhi inserts detached before matchedPhi, with the same incoming blocks. It returns nil if that is invalid.
func (c *Context) insertPhi(detached, matchedPhi *ir.Op) *ir.Value {
	predecessors := matchedPhi.IncomingBlocks()
	if len(predecessors) != len(detached.Args) || len(predecessors) > maxNewPhiOperands ||
		detached.Type.Scalar.Kind == ir.Opaque {
		return nil
	}
	for i, predecessor := range predecessors {
		// All edges from one block must have the same incoming value.
		v := detached.Args[slices.Index(predecessors, predecessor)]
		detached.Args[i] = v
		terminator := predecessor.Last()
		if v.Type != detached.Type || v.Op != terminator && !c.DomTree().IsAvailableAt(v, terminator) {
			return nil
		}
	}
	phi := c.insertOp(detached, matchedPhi)
	copy(c.fn.InitIncomingBlocks(phi.Op), predecessors)
	return phi
}

// BuildVector creates a vector of type t from lanes: one constant for the constant lanes, and an insert for each other.
func (c *Context) BuildVector(at *ir.Value, t *ir.Type, lanes []*ir.Value) *ir.Value {
	insertIndex := slices.IndexFunc(c.dialect.Ops, func(def *ir.OpDef) bool { return def.Kind == ir.InsertElement })
	if insertIndex < 0 || t.Kind != ir.Vector || len(lanes) > ir.MaxElements || slices.Contains(lanes, nil) {
		return nil
	}
	constants := c.CollectValues(len(lanes), func(i int) *ir.Value {
		if lanes[i].IsConst() && lanes[i].Type == t.Elem {
			return lanes[i]
		}
		return c.PoisonConstant(t.Elem)
	})
	vector := t.List(constants)
	for i, lane := range lanes {
		if lane != constants[i] {
			index := t.Context.Int(64).Int(i)
			vector = c.CreateOp(at, c.dialect.Ops[insertIndex].Code, nil, 0, ir.Attrs{}, vector, lane, index)
		}
	}
	return vector
}
