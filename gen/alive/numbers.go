package alive

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/core"
)

// This file encodes the built-in functions on numbers as instructions. The functions are total, so no encoding yields
// poison or traps. A test compares each with its Go implementation.

// natBits is the width of the integer that represents a nat.
const natBits = 64

func (t *translator) newBool(b bool) *ir.Value { return t.newNumber(ir.Bool(b)) }

func (t *translator) newNat(n int) *ir.Value { return t.Context.Int(natBits).Int(n) }

func (t *translator) newNumber(n ir.Num) *ir.Value {
	switch {
	case n.Format() != ir.NotFloat:
		return t.Context.Float(n.Format()).Number(n)
	case n.Width() == 0:
		panic(abort{errDeclines})
	}
	return t.Context.Int(n.Width()).Number(n)
}

func getConstantNat(v *ir.Value) int {
	if !v.IsConst() {
		failInexpressible("a type or an attribute depends on a constant")
	}
	return int(v.Const.Num.Int64())
}

// numberOpKey identifies an op that computes a number. resultType is nil if it is inferred.
type numberOpKey struct {
	kind       ir.OpKind
	predicate  ir.Pred
	operands   [3]*ir.Value
	resultType *ir.Type
}

// createOp returns the folded op for key, which it creates only once.
func (t *translator) createOp(key numberOpKey, operands ...*ir.Value) *ir.Value {
	copy(key.operands[:], operands)
	if t.numberOps[key] == nil {
		def := t.LookupOp(key.kind)
		at := t.foldingBuilder.Named(def.Name)
		t.numberOps[key] = createInstruction(at, def, ir.Attrs{Pred: key.predicate}, operands, key.resultType)
	}
	if t.numberOps[key] == nil { // such as bswap at an odd width
		panic(abort{errDeclines})
	}
	return t.numberOps[key]
}

func (t *translator) createNumberOp(kind ir.OpKind, operands ...*ir.Value) *ir.Value {
	return t.createOp(numberOpKey{kind: kind}, operands...)
}

func (t *translator) createCast(kind ir.OpKind, v *ir.Value, to *ir.Type) *ir.Value {
	if v.Type == to {
		return v
	}
	if to.Bits < v.Type.Bits {
		kind = ir.Trunc
	}
	return t.createOp(numberOpKey{kind: kind, resultType: to}, v)
}

func (t *translator) createICmp(predicate ir.Pred, a, b *ir.Value) *ir.Value {
	return t.createOp(numberOpKey{kind: ir.ICmp, predicate: predicate}, a, b)
}

// getBits returns the encoding of v if it is a float, and otherwise v.
func (t *translator) getBits(v *ir.Value) *ir.Value {
	if v.Type.Kind != ir.Float {
		return v
	}
	return t.createCast(ir.Bitcast, v, t.Context.Int(v.Type.Bits))
}

func (t *translator) createEquality(a, b *ir.Value) *ir.Value {
	return t.createICmp(ir.EQ, t.getBits(a), t.getBits(b))
}

func (t *translator) createNot(v *ir.Value) *ir.Value {
	if v.OpKind() == ir.ICmp && v.Op.Flags == 0 {
		return t.createICmp(v.Op.Pred.Inverse(), v.Arg(0), v.Arg(1))
	}
	return t.createNumberOp(ir.Xor, v, v.Type.Int(-1))
}

func (t *translator) createAnd(a, b *ir.Value) *ir.Value {
	switch {
	case a.IsZero() || b.Is(-1):
		return a
	case b.IsZero() || a.Is(-1):
		return b
	}
	return t.createNumberOp(ir.And, a, b)
}

func (t *translator) createOr(a, b *ir.Value) *ir.Value {
	switch {
	case a.Is(-1) || b.IsZero():
		return a
	case b.Is(-1) || a.IsZero():
		return b
	}
	return t.createNumberOp(ir.Or, a, b)
}

// createSelect returns nil if a or b is nil.
func (t *translator) createSelect(condition, a, b *ir.Value) *ir.Value {
	switch {
	case a == nil || b == nil:
		return nil
	case a == b || condition.IsConst():
		return core.ChooseValue(condition.IsZero(), b, a)
	case slices.Contains(t.assumptions, condition):
		return a
	case a == t.newBool(true) && b.IsZero():
		return condition
	}
	return t.createNumberOp(ir.Select, condition, a, b)
}

// isChoiceOfConstants reports whether v is a constant or a tree of selects among constants.
func isChoiceOfConstants(v *ir.Value) bool {
	return v.IsConst() || v.OpKind() == ir.Select && isChoiceOfConstants(v.Arg(1)) && isChoiceOfConstants(v.Arg(2))
}

// isPredicateChoice reports whether v, which may be nil, selects among constants of the width of a predicate.
func isPredicateChoice(v *ir.Value) bool {
	return v != nil && !v.IsConst() && v.Type.Bits == ir.EQ.Num().Width() && isChoiceOfConstants(v)
}

// mapAlternatives returns the tree of selects v with apply(c) in place of each constant c.
func (t *translator) mapAlternatives(v *ir.Value, apply func(constant *ir.Value) *ir.Value) *ir.Value {
	switch {
	case v.IsConst():
		return apply(v)
	case v.OpKind() != ir.Select:
		failInexpressible("a predicate is computed from the bits of a constant")
	}
	a := t.mapAlternatives(v.Arg(1), apply)
	return t.createSelect(v.Arg(0), a, t.mapAlternatives(v.Arg(2), apply))
}

var comparisonPredicates = map[builtin.ID]ir.Pred{
	builtin.ULT: ir.ULT, builtin.ULE: ir.ULE, builtin.SLT: ir.SLT, builtin.SLE: ir.SLE,
	builtin.NatLT: ir.SLT, builtin.NatLE: ir.SLE,
}

var natOperators = map[builtin.ID]ir.OpKind{builtin.NatAdd: ir.Add, builtin.NatSub: ir.Sub, builtin.NatMul: ir.Mul}

// encodeFunction returns the result of f for args, of which some are not constant.
func (t *translator) encodeFunction(f *builtin.Func, args []*ir.Value) *ir.Value {
	a, b := args[0], args[len(args)-1]
	switch f.ID {
	case builtin.BoolToNum, builtin.NumToBool:
		return a
	case builtin.Eq, builtin.BoolEq, builtin.NatEq:
		return t.createEquality(a, b)
	case builtin.ULT, builtin.ULE, builtin.SLT, builtin.SLE, builtin.NatLT, builtin.NatLE:
		return t.createICmp(comparisonPredicates[f.ID], a, b)
	case builtin.Compare:
		return t.mapAlternatives(a, func(p *ir.Value) *ir.Value {
			return t.createICmp(ir.PredOf(p.Const.Num), args[1], b)
		})
	case builtin.Not:
		return t.createNot(a)
	case builtin.Neg:
		return t.createNumberOp(ir.Sub, a.Type.Zero(), a)
	case builtin.NatAdd, builtin.NatSub, builtin.NatMul:
		return t.createNumberOp(natOperators[f.ID], a, b)
	case builtin.NatDiv, builtin.NatRem:
		kind := core.ChooseValue(f.ID == builtin.NatDiv, ir.SDiv, ir.SRem)
		return t.encodeDivision(kind, a, b, core.ChooseValue(f.ID == builtin.NatDiv, a.Type.Zero(), a))
	case builtin.NatToNum:
		return t.createCast(ir.SExt, b, t.Context.Int(getConstantNat(a)))
	case builtin.NumToNat:
		limit := core.ToNat(ir.Int(natBits, -1))
		if core.ToNat(ir.Int(a.Type.Bits, -1)) == limit {
			a = t.createNumberOp(ir.UMin, a, a.Type.Int(limit))
		}
		return t.createCast(ir.ZExt, a, t.Context.Int(natBits))
	case builtin.ZExtOrTrunc, builtin.SExtOrTrunc:
		return t.createCast(f.OpKind, a, t.Context.Int(getConstantNat(b)))
	case builtin.Shl, builtin.LShr:
		isInBounds := t.createICmp(ir.ULT, b, b.Type.Int(b.Type.Bits))
		return t.createSelect(isInBounds, t.createNumberOp(f.OpKind, a, b), a.Type.Zero())
	case builtin.AShr:
		return t.createNumberOp(ir.AShr, a, t.createNumberOp(ir.UMin, b, b.Type.Int(b.Type.Bits-1)))
	case builtin.UDiv:
		return t.encodeDivision(ir.UDiv, a, b, a.Type.Int(-1))
	case builtin.SDiv:
		isNegative := t.createICmp(ir.SLT, a, a.Type.Zero())
		return t.encodeDivision(ir.SDiv, a, b, t.createSelect(isNegative, a.Type.Int(1), a.Type.Int(-1)))
	case builtin.URem, builtin.SRem:
		return t.encodeDivision(f.OpKind, a, b, a)
	case builtin.UAddOverflows:
		return t.createICmp(ir.ULT, t.createNumberOp(ir.Add, a, b), a)
	case builtin.SAddOverflows:
		return t.createICmp(ir.NE, t.createNumberOp(ir.Add, a, b), t.createNumberOp(ir.SAddSat, a, b))
	case builtin.SSubOverflows:
		return t.createICmp(ir.NE, t.createNumberOp(ir.Sub, a, b), t.createNumberOp(ir.SSubSat, a, b))
	case builtin.UMulOverflows, builtin.SMulOverflows:
		extension := core.ChooseValue(f.ID == builtin.UMulOverflows, ir.ZExt, ir.SExt)
		widen := func(v *ir.Value) *ir.Value { return t.createCast(extension, v, t.Context.Int(2*v.Type.Bits)) }
		return t.createICmp(ir.NE, t.createNumberOp(ir.Mul, widen(a), widen(b)), widen(t.createNumberOp(ir.Mul, a, b)))
	case builtin.Add, builtin.Sub, builtin.Mul, builtin.And, builtin.Or, builtin.Xor,
		builtin.UMin, builtin.UMax, builtin.SMin, builtin.SMax,
		builtin.UAddSat, builtin.USubSat, builtin.SAddSat, builtin.SSubSat,
		builtin.Abs, builtin.CtPop, builtin.Ctlz, builtin.Cttz, builtin.ByteSwap, builtin.BitReverse,
		builtin.FunnelShiftLeft, builtin.FunnelShiftRight, builtin.FNeg, builtin.FAbs, builtin.CopySign:
		return t.createNumberOp(f.OpKind, args...)
	}
	return t.encodeFloatFunction(f, args)
}

// encodeDivision returns the division or remainder of this kind, or resultForZero if b is 0. A signed one wraps.
func (t *translator) encodeDivision(kind ir.OpKind, a, b, resultForZero *ir.Value) *ir.Value {
	if a.Type.Bits == 1 { // no divisor is safe for a signed i1 op, whose results equal the unsigned ones
		kind = core.ChooseValue(kind == ir.UDiv || kind == ir.SDiv, ir.UDiv, ir.URem)
	}
	isZero := t.createEquality(b, b.Type.Zero())
	wouldTrap := isZero
	if kind == ir.SDiv || kind == ir.SRem {
		isMinimum := t.createEquality(a, a.Type.Number(ir.SignBit(a.Type.Bits)))
		wouldTrap = t.createOr(isZero, t.createAnd(isMinimum, t.createEquality(b, b.Type.Int(-1))))
	}
	return t.createSelect(isZero, resultForZero, t.createNumberOp(kind, a, t.createSelect(wouldTrap, b.Type.Int(1), b)))
}

// encodeFloatFunction covers the functions that only inspect floats. Arithmetic instructions are no exact encoding,
// since their NaN results are nondeterministic.
func (t *translator) encodeFloatFunction(f *builtin.Func, args []*ir.Value) *ir.Value {
	a := args[0]
	switch f.ID {
	case builtin.FCompare:
		return t.mapAlternatives(a, func(p *ir.Value) *ir.Value {
			return t.createOp(numberOpKey{kind: ir.FCmp, predicate: ir.PredOf(p.Const.Num)}, args[1:]...)
		})
	case builtin.IsNaN:
		return t.createOp(numberOpKey{kind: ir.FCmp, predicate: ir.Unordered}, a, a)
	case builtin.SignBit:
		bits := t.getBits(a)
		return t.createICmp(ir.SLT, bits, bits.Type.Zero())
	case builtin.BitsOf:
		return t.getBits(a)
	case builtin.FromBits:
		return t.createCast(ir.Bitcast, a, t.Context.Float(ir.Format(getConstantNat(args[1]))))
	}
	failInexpressible("it applies %s to a constant or a queried value", f.Name)
	return nil
}
