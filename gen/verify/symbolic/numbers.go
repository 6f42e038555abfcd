package symbolic

import (
	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes the builtins on numbers and nats. A test compares each with its function in package gofunc.

// maxNat is the value at which the builtin nat saturates.
const maxNat = 1 << 20

// findTermOp returns the operation of package term that implements the builtin id, if there is one.
func findTermOp(id builtin.ID) (term.Op, bool) {
	switch id {
	case builtin.Add, builtin.NatAdd:
		return term.Add, true
	case builtin.Sub, builtin.NatSub:
		return term.Sub, true
	case builtin.Mul, builtin.NatMul:
		return term.Mul, true
	case builtin.UDiv:
		return term.UDiv, true
	case builtin.SDiv:
		return term.SDiv, true
	case builtin.URem:
		return term.URem, true
	case builtin.SRem, builtin.NatRem:
		return term.SRem, true
	case builtin.Shl:
		return term.Shl, true
	case builtin.LShr:
		return term.LShr, true
	case builtin.AShr:
		return term.AShr, true
	case builtin.And:
		return term.And, true
	case builtin.Or:
		return term.Or, true
	case builtin.Xor:
		return term.Xor, true
	case builtin.Not:
		return term.Not, true
	case builtin.Eq, builtin.BoolEq, builtin.NatEq:
		return term.Eq, true
	case builtin.ULT:
		return term.ULT, true
	case builtin.SLT, builtin.NatLT:
		return term.SLT, true
	case builtin.FNeg:
		return term.FNeg, true
	case builtin.FAdd:
		return term.FAdd, true
	case builtin.FSub:
		return term.FSub, true
	case builtin.FMul:
		return term.FMul, true
	case builtin.FDiv:
		return term.FDiv, true
	case builtin.FRem:
		return term.FRem, true
	case builtin.ClassOf:
		return term.Class, true
	case builtin.CtPop:
		return term.PopCount, true
	case builtin.Ctlz:
		return term.Clz, true
	case builtin.Cttz:
		return term.Ctz, true
	case builtin.ByteSwap:
		return term.ByteSwap, true
	case builtin.BitReverse:
		return term.BitReverse, true
	case builtin.UMulOverflows:
		return term.UMulOverflows, true
	case builtin.SMulOverflows:
		return term.SMulOverflows, true
	case builtin.FAbs:
		return term.FAbs, true
	case builtin.IsNaN:
		return term.IsNaN, true
	case builtin.FMA:
		return term.FMA, true
	case builtin.Sqrt:
		return term.Sqrt, true
	case builtin.Floor:
		return term.Floor, true
	case builtin.Ceil:
		return term.Ceil, true
	case builtin.FTrunc:
		return term.FTrunc, true
	case builtin.Round:
		return term.Round, true
	case builtin.RoundEven:
		return term.RoundEven, true
	}
	return 0, false
}

// evalNumberBuiltin applies the builtin id to args. It returns nil if id is not a builtin on numbers.
func (x *execution) evalNumberBuiltin(id builtin.ID, args []*term.Term) *term.Term {
	if id == builtin.NatLT && args[0] == args[1] {
		return x.Bool(false)
	}
	if op, ok := findTermOp(id); ok {
		if op.Rounds() {
			return x.encodeNaNResult(x.Apply(op, args...), args...)
		}
		return x.Apply(op, args...)
	}
	var all [3]*term.Term
	copy(all[:], args)
	if t := x.evalIntegerBuiltin(id, all[0], all[1], all[2]); t != nil {
		return t
	}
	return x.evalFloatBuiltin(id, all[0], all[1], all[2])
}

func (x *execution) evalIntegerBuiltin(id builtin.ID, a, b, c *term.Term) *term.Term {
	switch id {
	case builtin.NatToNum:
		return x.convertNat(b, x.getIntegerSort(a))
	case builtin.NumToNat:
		if a.Bits > 20 {
			a = x.ZExtOrTrunc(a, a.Bits) // maxNat may not fit in a parametric width
			a = x.MinMax(ir.ULT, a, x.Int(a.Sort, maxNat))
		}
		return x.ZExtOrTrunc(a, natBits)
	case builtin.BoolToNum:
		return a
	case builtin.NumToBool:
		return x.Not(x.EqInt(a, 0))
	case builtin.NatDiv:
		return x.Ite(x.EqInt(b, 0), b, x.Apply(term.SDiv, a, b))
	case builtin.Neg:
		return x.Neg(a)
	case builtin.ULE:
		return x.CompareBy(ir.ULE, a, b)
	case builtin.SLE, builtin.NatLE:
		return x.CompareBy(ir.SLE, a, b)
	case builtin.Compare:
		return x.Compare(a, b, c)
	case builtin.Swapped:
		return x.SwapPredicate(a)
	case builtin.ZExtOrTrunc:
		return x.ZExtOrTruncTo(a, x.getIntegerSort(b))
	case builtin.SExtOrTrunc:
		return x.SExtOrTruncTo(a, x.getIntegerSort(b))
	case builtin.UMin:
		return x.MinMax(ir.ULT, a, b)
	case builtin.UMax:
		return x.MinMax(ir.UGT, a, b)
	case builtin.SMin:
		return x.MinMax(ir.SLT, a, b)
	case builtin.SMax:
		return x.MinMax(ir.SGT, a, b)
	case builtin.Abs:
		return x.Ite(x.IsNegative(a), x.Neg(a), a)
	case builtin.UAddOverflows:
		return x.UAddOverflows(a, b)
	case builtin.SAddOverflows:
		return x.SAddOverflows(a, b)
	case builtin.SSubOverflows:
		return x.SSubOverflows(a, b)
	case builtin.UAddSat:
		return x.Ite(x.UAddOverflows(a, b), x.Int(a.Sort, -1), x.Apply(term.Add, a, b))
	case builtin.USubSat:
		return x.Ite(x.Apply(term.ULT, a, b), x.Int(a.Sort, 0), x.Apply(term.Sub, a, b))
	case builtin.SAddSat:
		return x.Ite(x.SAddOverflows(a, b), x.SignedLimit(a), x.Apply(term.Add, a, b))
	case builtin.SSubSat:
		return x.Ite(x.SSubOverflows(a, b), x.SignedLimit(a), x.Apply(term.Sub, a, b))
	case builtin.FunnelShiftLeft, builtin.FunnelShiftRight:
		return x.FunnelShift(id == builtin.FunnelShiftLeft, a, b, c)
	}
	return nil
}

// getIntegerSort returns the sort of the integers whose width is the nat width.
func (x *execution) getIntegerSort(width *term.Term) term.Sort {
	if t := x.findParametricType(width); t != nil {
		return x.sortOf(t)
	}
	bits := x.concretizeNat(width)
	x.require(bits > 0 && bits <= ir.MaxBits)
	return term.Int(bits)
}

// convertNat returns nat as a number of sort, sign-extended or truncated.
func (x *execution) convertNat(nat *term.Term, sort term.Sort) *term.Term {
	switch {
	case nat.IsConst():
		return x.Int(sort, int(nat.Num.Int64()))
	case sort.IsParametric():
		return x.ZExtOrTruncTo(nat, sort)
	}
	return x.SExtOrTruncTo(nat, sort)
}

// convertToInteger converts the float a toward zero, to an integer of sort. The result is 0 unless it fits.
func (x *execution) convertToInteger(a *term.Term, sort term.Sort, isSigned bool) (result, fits *term.Term) {
	convert, test := term.ToUnsigned, term.FitsUnsigned
	extend := term.ZExtOrTrunc
	if isSigned {
		convert, test = term.ToSigned, term.FitsSigned
		extend = term.SExtOrTrunc
	}
	result = x.Make(convert, term.Int(sort.Bits), a)
	fits = x.Apply(test, a, x.makeNat(sort.Bits))
	if !sort.IsParametric() {
		return result, fits
	}
	narrow := x.ZExtOrTruncTo(result, sort)
	fits = x.And(fits, x.Eq(x.Make(extend, result.Sort, narrow), result))
	return x.Ite(fits, narrow, x.makeZero(sort)), fits
}

func (x *execution) concretizeFormat(t *term.Term) term.Sort {
	f := ir.Format(x.concretizeNat(t))
	x.require(f != ir.NotFloat)
	return term.Float(f)
}

func (x *execution) evalFloatBuiltin(id builtin.ID, a, b, c *term.Term) *term.Term {
	switch id {
	case builtin.FCompare:
		return x.FCompare(a, b, c)
	case builtin.SignBit:
		return x.IsNegative(a)
	case builtin.CopySign:
		return x.WithSign(a, x.IsNegative(b))
	case builtin.BitsOf:
		return x.Bits(a)
	case builtin.FromBits:
		x.require(a.Bits == x.concretizeFormat(b).Bits)
		if x.concretizeFormat(b).Format == ir.X87 {
			panic(unsupportedPath("fromBits can give an invalid encoding of x86_fp80"))
		}
		return x.Make(term.Bitcast, x.concretizeFormat(b), a)
	case builtin.Minimum, builtin.Maximum:
		return x.encodeNaNResult(x.FMinMax(id == builtin.Minimum, a, b), a, b)
	case builtin.MinNum, builtin.MaxNum:
		return x.encodeNaNResult(x.encodeMinMaxNum(id == builtin.MinNum, a, b), a, b)
	case builtin.Convert:
		return x.encodeNaNResult(x.Make(term.Convert, x.concretizeFormat(b), a), a)
	case builtin.SignedToFloat:
		return x.Make(term.SignedToFloat, x.concretizeFormat(b), x.SExtOrTrunc(a, a.Bits))
	case builtin.UnsignedToFloat:
		return x.Make(term.UnsignedToFloat, x.concretizeFormat(b), x.ZExtOrTrunc(a, a.Bits))
	case builtin.ToSigned, builtin.ToUnsigned:
		result, _ := x.convertToInteger(a, x.getIntegerSort(b), id == builtin.ToSigned)
		return result
	case builtin.FitsSigned, builtin.FitsUnsigned:
		_, fits := x.convertToInteger(a, x.getIntegerSort(b), id == builtin.FitsSigned)
		return fits
	}
	return nil
}

// encodeMinMaxNum returns minnum or maxnum of a and b. In an op, it may return either zero and may ignore a signaling
// NaN.
func (x *execution) encodeMinMaxNum(isMinimum bool, a, b *term.Term) *term.Term {
	site := x.scope.op
	unless := func(v, other *term.Term) *term.Term {
		skip := x.IsNaN(v)
		if site == nil {
			skip = x.EqInt(x.Apply(term.Class, v), ir.QuietNaN)
		}
		return x.Ite(x.And(skip, x.Not(x.IsNaN(other))), other, v)
	}
	p, q := unless(a, b), unless(b, a)
	if site == nil {
		return x.FMinMax(isMinimum, p, q)
	}
	return x.Ite(
		x.And(x.Apply(term.FEqual, p, q), site.nextNondetVar(term.Bool())),
		x.FMinMax(!isMinimum, p, q),
		x.FMinMax(isMinimum, p, q),
	)
}

// encodeNaNResult returns result, with a NaN replaced by the one that the arithmetic produces. For constants that is
// deterministic. An op may produce either sign, with an empty payload or that of a NaN in operands, quieted or not.
func (x *execution) encodeNaNResult(result *term.Term, operands ...*term.Term) *term.Term {
	site := x.scope.op
	if site == nil {
		return x.PropagateNaN(result, operands...)
	}
	wish := site.nextNondetVar(result.Sort)
	size, allowed := x.Apply(term.FAbs, wish), x.Bool(false)
	for _, a := range operands {
		payload := x.Apply(term.FAbs, x.ConvertNaN(a, result.Sort))
		kept := x.Or(x.Eq(size, payload), x.Eq(size, x.QuietNaN(payload, result.Sort)))
		allowed = x.Or(allowed, x.And(x.IsNaN(a), kept))
	}
	plain := x.Const(term.DefaultNaN(result.Format))
	return x.Apply(
		term.ReplaceNaN,
		site.encoder.encodeRoundingChoices(site, result),
		x.Ite(allowed, wish, x.Ite(x.IsNegative(wish), x.Apply(term.FNeg, plain), plain)),
	)
}
