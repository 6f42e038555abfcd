// Package reals evaluates terms with floating-point arithmetic done exactly, as the reassoc flag allows.
//
// Finite values are rational numbers of any magnitude, which neither round nor overflow. Zeros keep their signs, and
// infinities and NaNs behave as IEEE 754 says. NaN payloads are ignored.
package reals

import (
	"math/big"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// maxAssignments bounds the assignments of the choices that [Evaluator.CanHold] tries.
const maxAssignments = 1024

// Evaluator evaluates terms of one builder.
type Evaluator struct {
	// IsRounded has the arithmetic terms that are evaluated in floating point, because they lack reassoc.
	IsRounded map[*term.Term]bool
	// Choices has the candidates of each existentially quantified variable.
	Choices map[*term.Term][]*term.Term

	model term.Model
	// values holds, by ID, the results of the evaluation numbered generation.
	values     []cachedValue
	generation int
	// decisions holds the choices that the current evaluation has read, in order. nextDecision indexes it.
	decisions    []decision
	nextDecision int
}

type cachedValue struct {
	value
	generation int
}

// decision selects one of the candidateCount candidates of a choice.
type decision struct{ index, candidateCount int }

// CanHold reports whether some assignment of candidates to the choices makes the Boolean t true in model.
func (e *Evaluator) CanHold(t *term.Term, model term.Model) bool {
	e.model, e.decisions = model, e.decisions[:0]
	for range maxAssignments {
		e.generation++
		e.nextDecision = 0
		if e.isTrue(t) {
			return true
		}
		// This backtracks over only those choices that the evaluation read.
		last := len(e.decisions) - 1
		for last >= 0 && e.decisions[last].index+1 == e.decisions[last].candidateCount {
			last--
		}
		if last < 0 {
			break
		}
		e.decisions = e.decisions[:last+1]
		e.decisions[last].index++
	}
	return false
}

func (e *Evaluator) isTrue(t *term.Term) bool { return !e.evalTerm(t).bits.IsZero() }

func (e *Evaluator) evalTerm(t *term.Term) value {
	if t.ID >= len(e.values) {
		e.values = append(e.values, make([]cachedValue, t.ID+1-len(e.values))...)
	}
	if e.values[t.ID].generation != e.generation {
		result := e.computeValue(t)
		e.values[t.ID] = cachedValue{result, e.generation}
	}
	return e.values[t.ID].value
}

func (e *Evaluator) selectCandidate(candidates []*term.Term) *term.Term {
	if e.nextDecision == len(e.decisions) {
		e.decisions = append(e.decisions, decision{0, len(candidates)})
	}
	e.nextDecision++
	return candidates[e.decisions[e.nextDecision-1].index]
}

func (e *Evaluator) computeValue(t *term.Term) value {
	switch {
	case e.Choices[t] != nil:
		return e.evalTerm(e.selectCandidate(e.Choices[t]))
	case t.IsConst() && t.IsFloat():
		return widenByRounding(t.Num)
	case len(t.Args) == 0:
		return value{bits: e.model.Eval(t)}
	case t.Op == term.Ite && e.isTrue(t.Args[0]):
		return e.evalTerm(t.Args[1])
	case t.Op == term.Ite:
		return e.evalTerm(t.Args[2])
	case t.Op == term.ReplaceNaN:
		return e.evalTerm(t.Args[0])
	case t.Bits == 1 && (t.Op == term.And || t.Op == term.Or):
		// The later operand goes first: it usually says whether a choice in the earlier one matters.
		if e.isTrue(t.Args[1]) == (t.Op == term.Or) {
			return e.evalTerm(t.Args[1])
		}
		return e.evalTerm(t.Args[0])
	}
	var args [3]value
	for i, arg := range t.Args {
		args[i] = e.evalTerm(arg)
	}
	if t.Args[0].IsFloat() && !e.IsRounded[t] {
		if result, isExact := evalExactly(t.Op, t.Args[0].Format, args[0], args[1], args[2]); isExact {
			return result
		}
	}
	var rounded [3]ir.Num
	for i, arg := range t.Args {
		rounded[i] = args[i].toBits(arg.Format)
	}
	sort := t.Sort
	if sort.IsParametric() {
		sort = term.Int(e.model.Eval(sort.Width).LimitedValue(term.MaxParametricWidth))
	}
	return value{bits: t.Op.Eval(sort, rounded[0], rounded[1], rounded[2])}
}

// widenByRounding returns the constant n with an error of half a unit in the last place, if it has so many significant
// bits that it is probably a rounded decimal literal or the rounded result of constant folding.
func widenByRounding(n ir.Num) value {
	result := value{bits: n}
	if result.isSpecial() {
		return result
	}
	significand, exponent := decodeFloat(n)
	unusedBits := n.Format().Precision() - significand.BitLen()
	if unusedBits > significand.BitLen() {
		return result
	}
	return value{rational: result.toRational(), radius: scaleByPowerOfTwo(big.NewRat(1, 2), exponent-unusedBits)}
}

// evalExactly applies op to floats of format. isExact is false if op has no counterpart on rational numbers.
func evalExactly(op term.Op, format ir.Format, x, y, z value) (_ value, isExact bool) {
	switch op {
	case term.FAdd:
		return add(format, x, y), true
	case term.FSub:
		return add(format, x, negate(y)), true
	case term.FMul:
		return multiply(format, x, y), true
	case term.FDiv:
		return divide(format, x, y), true
	case term.FMA:
		return add(format, multiply(format, x, y), z), true
	case term.Sqrt:
		return squareRoot(format, x), true
	case term.FNeg:
		return negate(x), true
	case term.FAbs:
		if x.toRepresentative(format).IsNegative() {
			return negate(x), true
		}
		return x, true
	case term.Eq:
		return value{bits: ir.Bool(isIdentical(format, x, y))}, true
	case term.FEqual, term.FLess:
		return value{bits: op.Eval(term.Bool(), compare(format, x, y), term.Float(format).Num(0), ir.Num{})}, true
	case term.IsNaN:
		return value{bits: ir.Bool(x.isNaN())}, true
	case term.Class:
		// A rational number is in the class of normal numbers, whatever its magnitude.
		return value{bits: x.toRepresentative(format).Class()}, x.rational != nil
	default:
		return value{}, false
	}
}
