// Package floats computes the classes (NaN, infinite, normal, subnormal, zero) and signs that a float may have.
package floats

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
	"github.com/rulegen/rulegen/runtime/analysis/poison"
	"github.com/rulegen/rulegen/runtime/analysis/vectors"
)

// Analysis answers queries about floats.
type Analysis struct {
	context *query.Context
	poison  *poison.Analysis
	cache   query.Cache[classSet]
}

// Init binds the analysis to context and to the analysis that it depends on.
func (an *Analysis) Init(context *query.Context, poison *poison.Analysis) {
	an.context, an.poison = context, poison
}

// ClearCache discards all cached results.
func (an *Analysis) ClearCache() { an.cache.Clear() }

// PossibleClasses returns the classes that v may be in, as a mask for llvm.is.fpclass.
func (an *Analysis) PossibleClasses(v *ir.Value) ir.Num {
	return ir.Uint(ir.ClassBits, uint64(an.classifyValue(v, query.MaxDepth)))
}

// IsSignBitClear reports whether the sign bit of v is 0, even if v is a NaN.
func (an *Analysis) IsSignBitClear(v *ir.Value) bool {
	isClear, _ := an.ComputeSignBit(v, query.MaxDepth)
	return isClear
}

// ComputeSignBit reports whether the sign bit of v is known to be 0 or known to be 1, recursing up to depth.
func (an *Analysis) ComputeSignBit(v *ir.Value, depth int) (isClear, isSet bool) {
	c := an.classifyValue(v, depth)
	return !c.intersects(negative), !c.intersects(positive)
}

func (an *Analysis) classifyValue(v *ir.Value, depth int) classSet {
	switch {
	case v.Type.Scalar.Kind != ir.Float || v.IsUndef():
		return allClasses
	case v.Const != nil:
		return classifyConstant(v)
	}
	if cached := an.cache.Lookup(an.context, v, depth); cached != nil {
		return *cached
	}
	outer := an.context.BeginComputation()
	c := allClasses
	if v.Op != nil && depth > 0 {
		c = an.classifyResult(v.Op, depth)
	}
	if v.Op != nil {
		c = c.applyFastMath(v.Op.Flags)
	}
	c = c.removeClasses(classSet(an.context.AttributeFacts(v).NoFPClass))
	condition.VisitGuards(an.context, v, func(guard condition.Guard) { c = an.applyGuard(c, v, guard) })
	*an.cache.EndComputation(an.context, outer, v, depth) = c
	// Only the integer cache is invalidated selectively.
	an.context.HasUntrackedDependency = true
	return c
}

func (an *Analysis) classifyOperand(op *ir.Op, i, depth int) classSet {
	return an.classifyValue(op.Args[i], depth-1).applyFastMath(op.Flags)
}

func (an *Analysis) classifyResult(op *ir.Op, depth int) (c classSet) {
	switch op.Def.Kind {
	case ir.FNeg:
		return an.classifyOperand(op, 0, depth).flipSign()
	case ir.FAbs:
		return an.classifyOperand(op, 0, depth).withBothSigns() &^ negative
	case ir.CopySign:
		sign := an.classifyOperand(op, 1, depth)
		excluded := negative.onlyIf(!sign.intersects(negative)) | positive.onlyIf(!sign.intersects(positive))
		return an.classifyOperand(op, 0, depth).withBothSigns() &^ excluded
	case ir.Select:
		return an.classifySelectArm(op, 1, depth) | an.classifySelectArm(op, 2, depth)
	case ir.Phi:
		return an.classifyPhi(op, depth)
	case ir.Freeze:
		if an.poison.ProveNotPoison(op.Args[0], depth-1) {
			return an.classifyOperand(op, 0, depth)
		}
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.Broadcast:
		vectors.VisitSources(&op.Value, func(source *ir.Value) { c |= an.classifyValue(source, depth-2) })
		return c
	case ir.Bitcast:
		return an.classifyBitcast(op, depth)
	default:
		if !an.context.Func.NonDefaultFloatEnv {
			return an.classifyArithmetic(op, depth)
		}
	}
	return allClasses
}

// classifyArithmetic classifies the ops whose results depend on the floating-point environment.
func (an *Analysis) classifyArithmetic(op *ir.Op, depth int) classSet {
	operand := func(i int) classSet { return an.classifyOperand(op, i, depth) }
	switch kind := op.Def.Kind; kind {
	case ir.FAdd:
		return classifySum(operand(0), operand(1))
	case ir.FSub:
		return classifySum(operand(0), operand(1).flipSign())
	case ir.FMul, ir.FMA:
		a, b := operand(0), operand(1)
		product := classifyProduct(a, b)
		if op.Flags&ir.NSZ == 0 && an.poison.IsSameValue(op.Args[0], op.Args[1], depth) {
			product = product&nonNaNs&positive | propagateNaNs(a, false)
		}
		if kind == ir.FMA {
			return classifyFusedSum(product, operand(2))
		}
		return product
	case ir.FDiv:
		divisor := operand(1)
		return classifyQuotient(operand(0), divisor)
	case ir.FRem:
		return classifyRemainder(operand(0), operand(1))
	case ir.Sqrt:
		return classifySquareRoot(operand(0))
	case ir.MinNum, ir.Minimum:
		return classifyMinimum(operand(0), operand(1), kind == ir.MinNum)
	case ir.MaxNum, ir.Maximum:
		return classifyMinimum(operand(0).flipSign(), operand(1).flipSign(), kind == ir.MaxNum).flipSign()
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven:
		return classifyRounded(operand(0))
	case ir.FPConvert:
		return classifyFormatConversion(operand(0), op.Args[0].Type.Format, op.Type.Format)
	case ir.SIToFP, ir.UIToFP:
		return an.classifyIntConversion(op, depth)
	}
	return allClasses
}

func (an *Analysis) classifyBitcast(op *ir.Op, depth int) classSet {
	if op.Args[0].Type.Bits != op.Type.Bits {
		return allClasses
	}
	bounds, ok := an.context.Integers.ComputeBounds(op.Args[0], depth-1)
	if !ok {
		return allClasses
	}
	return allClasses &^ negative.onlyIf(bounds.SMin >= 0) &^ positive.onlyIf(bounds.SMax < 0)
}

func (an *Analysis) classifyIntConversion(op *ir.Op, depth int) classSet {
	isSigned := op.Def.Kind == ir.SIToFP
	c := ir.PosZero | ir.PosNormal | classSet(ir.NegNormal).onlyIf(isSigned)
	significantBits := op.Args[0].Type.Bits
	if bounds, ok := an.context.Integers.ComputeBounds(op.Args[0], depth-1); ok {
		significantBits = bits.Len64(bounds.UMax)
		if isSigned {
			significantBits = bits.Len64(bounds.MaxMagnitude())
		}
		c &^= zeros.onlyIf(bounds.UMin > 0)
		c &^= negative.onlyIf(bounds.SMin >= 0)
		c &^= aboveZero.onlyIf(isSigned && bounds.SMax <= 0)
	}
	// The maximum exponent equals the bias, and rounding can carry into the next exponent.
	mayOverflow := significantBits >= 1<<(op.Type.Format.ExponentBits()-1)
	return c | (c&normals).withAllMagnitudes()&infinities.onlyIf(mayOverflow)
}

// classifySelectArm classifies operand i of a select, given that it is selected.
func (an *Analysis) classifySelectArm(op *ir.Op, i, depth int) classSet {
	arm := op.Args[i]
	c := an.classifyValue(arm, depth-1)
	selected := an.applyGuard(c, arm, condition.NewGuard(op.Args[0], i == 1))
	if selected != c && an.poison.ProveNotUndef(arm, depth-1) {
		return selected
	}
	return c
}

func (an *Analysis) classifyPhi(phi *ir.Op, depth int) (c classSet) {
	depth = query.ComputeIncomingDepth(phi, depth)
	if depth < 0 {
		return allClasses
	}
	for i, v := range phi.Args {
		if v == &phi.Value || c == allClasses {
			continue
		}
		saved := an.context.EnterPredecessor(phi.IncomingBlocks()[i])
		incoming := an.classifyValue(v, depth)
		if guard, ok := condition.GetEdgeGuard(an.context.At, phi.Block); ok {
			incoming = an.applyGuard(incoming, v, guard)
		}
		c |= incoming
		an.context.RestorePosition(saved)
	}
	return c
}
