package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// hasStructuralFolder reports whether [ir.FoldStructural] handles ops of this kind.
func hasStructuralFolder(kind ir.OpKind) bool {
	switch kind {
	case ir.Bitcast, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.Broadcast, ir.Reduce,
		ir.ExtractValue, ir.InsertValue, ir.GEP, ir.PtrToInt, ir.IntToPtr:
		return true
	}
	return false
}

// foldConstants returns the constant that the definition of v's op gives for its operands, or nil.
func (c *Context) foldConstants(v *ir.Value, rules *opcodeRules) *ir.Value {
	op := v.Op
	if !op.Def.Is(ir.HasFolder) || op.Effects != 0 || op.Def.Kind == ir.Phi {
		return nil
	}
	allConstant := true
	for i, arg := range op.Args {
		if arg.Const == nil {
			allConstant = false
		} else if arg.Const.Kind == ir.PoisonConst && op.Def.PropagatesPoison>>i&1 != 0 {
			return v.Type.Poison()
		}
	}
	switch {
	case !allConstant || v.Type.Dynamic:
	case rules.eval != nil:
		return c.foldAllLanes(v, rules.eval)
	case hasStructuralFolder(op.Def.Kind):
		return ir.FoldStructural(op, c.dialect)
	}
	return nil
}

func isFloat(v *ir.Value) bool        { return v.Type.Format != ir.NotFloat }
func isListConstant(v *ir.Value) bool { return v.Const.Kind == ir.ListConst }

func (c *Context) foldAllLanes(v *ir.Value, eval func(*ir.Lane)) *ir.Value {
	op, t := v.Op, v.Type
	if t.Bits == 0 || t.IsUnsupported() {
		return nil
	}
	isFloatEnvUnknown := c.fn.NonDefaultFloatEnv && c.fn.Denormals == nil
	if isFloatEnvUnknown && (isFloat(v) || slices.ContainsFunc(op.Args, isFloat)) {
		return nil
	}
	if !slices.ContainsFunc(op.Args, isListConstant) {
		if lane := c.foldLane(v, eval, 0); lane != nil {
			return t.Splat(lane)
		}
		return nil
	}
	lanes := c.CollectValues(t.Lanes(), func(i int) *ir.Value { return c.foldLane(v, eval, i) })
	if t.Kind != ir.Vector || slices.Contains(lanes, nil) {
		return nil
	}
	return t.List(lanes)
}

// foldLane returns lane i of v as a scalar constant, or nil.
func (c *Context) foldLane(v *ir.Value, eval func(*ir.Lane), i int) *ir.Value {
	lane := &c.lane
	*lane = ir.Lane{Op: v.Op}
	hasPropagatedPoison, ok := c.loadLaneOperands(lane, i)
	if !ok {
		return nil
	}
	operands := *lane
	eval(lane)
	switch {
	case lane.Undefined:
		return nil
	case hasPropagatedPoison || lane.Poison && c.dialect.FoldsPoison:
		return v.Type.Scalar.Poison()
	case lane.Poison || c.hasIndexType && !isSameWith32BitIndex(v, eval, operands, lane.Value):
		return nil
	}
	result := lane.Value
	if c.fn.Denormals != nil {
		result, ok = applyDenormalMode(v.Op, result, c.fn.Denormals.ForFormat(v.Type.Format).Results)
		if !ok {
			return nil
		}
	}
	return v.Type.Scalar.Number(result)
}

// loadLaneOperands stores lane i of each operand of lane.Op in lane. ok is false if an operand cannot be folded.
//
// An undef operand may take any value, so it is read as 0. That is not valid for freeze, whose uses must agree. It is
// avoided for frem, where Alive2 cannot decide which replacements are valid.
func (c *Context) loadLaneOperands(lane *ir.Lane, i int) (hasPropagatedPoison, ok bool) {
	op := lane.Op
	kind := op.Def.Kind
	for k, arg := range op.Args {
		if arg.Type.Kind == ir.Vector {
			arg = arg.Elem(i)
		}
		switch {
		case arg == nil || arg.Type.Bits == 0 || arg.Type.IsUnsupported():
			return false, false
		case arg.Const.Kind == ir.NumberConst:
			lane.Args[k] = arg.Const.Num
		case arg.IsPoison() || arg.IsUndef() && kind != ir.Freeze && kind != ir.FRem:
			lane.Args[k] = ir.Uint(arg.Type.Bits, 0).WithFormat(arg.Type.Format)
			lane.IsPoison[k] = arg.IsPoison()
			hasPropagatedPoison = hasPropagatedPoison || arg.IsPoison() && op.Def.PropagatesPoison>>k&1 != 0
		default:
			return false, false
		}
		if c.fn.Denormals != nil {
			lane.Args[k], ok = applyDenormalMode(op, lane.Args[k], c.fn.Denormals.ForFormat(arg.Type.Format).Operands)
			if !ok {
				return false, false
			}
		}
		// LangRef does not specify the result of these ops for a signaling NaN.
		if (kind == ir.MinNum || kind == ir.MaxNum) && lane.Args[k].Class().Uint64() == ir.SignalingNaN {
			return false, false
		}
	}
	return hasPropagatedPoison, true
}

// applyDenormalMode returns n, an operand or the result of op, as mode flushes it. ok is false if that is not certain.
func applyDenormalMode(op *ir.Op, n ir.Num, mode ir.DenormalKind) (flushed ir.Num, ok bool) {
	switch op.Def.Kind {
	case ir.FNeg, ir.FAbs, ir.CopySign, ir.Select, ir.Freeze:
		return n, true
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FCmp:
	default:
		if mode != ir.DenormalIEEE {
			mode = ir.DenormalDynamic
		}
	}
	return mode.FlushDenormal(n)
}

// isSameWith32BitIndex reports whether eval also gives expected for the operands in lane if MLIR's index has 32 bits.
func isSameWith32BitIndex(v *ir.Value, eval func(*ir.Lane), lane ir.Lane, expected ir.Num) bool {
	if !v.Type.Index && !slices.ContainsFunc(v.Op.Args, func(operand *ir.Value) bool { return operand.Type.Index }) {
		return true
	}
	getNarrowType := func(t *ir.Type) *ir.Type {
		if t.Index {
			return t.Context.Int(32)
		}
		return t.Scalar
	}
	op := &ir.Op{Def: v.Op.Def, Flags: v.Op.Flags, Attrs: v.Op.Attrs}
	op.Type = getNarrowType(v.Op.Type)
	op.Op = op
	lane.Op = op
	for k, arg := range v.Op.Args {
		op.Args = append(op.Args, getNarrowType(arg.Type).Poison())
		if arg.Type.Index {
			lane.Args[k] = lane.Args[k].ZExtOrTrunc(32)
		}
	}
	eval(&lane)
	return !lane.Undefined && !lane.Poison && lane.Value.Eq(expected.ZExtOrTrunc(lane.Value.Width()))
}
