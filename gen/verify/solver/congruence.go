package solver

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// maxLiftedConditions bounds the if-then-else terms that are lifted out of the operands of one operation.
const maxLiftedConditions = 6

// congruenceAbstraction replaces nonlinear operations by uninterpreted functions, with Ackermann's reduction.
type congruenceAbstraction struct {
	*term.Builder
	abstracted map[*term.Term]*term.Term
	// applications are the operations replaced so far, and results has the term that replaces each.
	applications []*term.Term
	results      map[*term.Term]*term.Term
}

// abstractByCongruence returns an over-approximation of query that assumes of each nonlinear operation only that equal
// operands give equal results. That suffices for a rule that only moves such operations. It returns query if it has
// none.
func abstractByCongruence(b *term.Builder, query *term.Term) *term.Term {
	a := congruenceAbstraction{
		Builder:    b,
		abstracted: map[*term.Term]*term.Term{},
		results:    map[*term.Term]*term.Term{},
	}
	result := a.abstractTerm(query)
	if len(a.applications) == 0 {
		return query
	}
	return result
}

func (a *congruenceAbstraction) abstractTerm(t *term.Term) *term.Term {
	if len(t.Args) == 0 {
		return t
	}
	if a.abstracted[t] == nil {
		var args [3]*term.Term
		for i, arg := range t.Args {
			args[i] = a.abstractTerm(arg)
		}
		a.abstracted[t] = a.applyOperation(t, args, maxLiftedConditions)
	}
	return a.abstracted[t]
}

// canSelectLiteral reports whether t is a literal, or selects one through at most depth if-then-else terms.
func canSelectLiteral(t *term.Term, depth int) bool {
	if t.Op == term.Ite && depth > 0 {
		return canSelectLiteral(t.Args[1], depth-1) || canSelectLiteral(t.Args[2], depth-1)
	}
	return t.IsLiteral()
}

// applyOperation applies the operation of t to args. An operation with a constant operand stays exact, because rules
// rely on identities such as x * 1 = x, so up to liftCount conditions that select a constant are lifted out first.
func (a *congruenceAbstraction) applyOperation(t *term.Term, args [3]*term.Term, liftCount int) *term.Term {
	for i, arg := range args[:len(t.Args)] {
		if isNonlinear(t) && arg.Op == term.Ite && liftCount > 0 && canSelectLiteral(arg, liftCount) {
			ifTrue, ifFalse := args, args
			ifTrue[i], ifFalse[i] = arg.Args[1], arg.Args[2]
			return a.Ite(
				arg.Args[0],
				a.applyOperation(t, ifTrue, liftCount-1),
				a.applyOperation(t, ifFalse, liftCount-1),
			)
		}
	}
	return factorOutSigns(a.Builder, a.Make(t.Op, t.Sort, args[:len(t.Args)]...), a.replaceApplication)
}

// factorOutSigns returns a term equal to t in which the signs of the operands are handled separately, where IEEE
// arithmetic is symmetric. More terms then share the remaining operation, which is passed through transform.
func factorOutSigns(b *term.Builder, t *term.Term, transform func(*term.Term) *term.Term) *term.Term {
	switch t.Op {
	case term.FSub:
		return transform(b.Apply(term.FAdd, t.Args[0], b.Apply(term.FNeg, t.Args[1])))
	case term.FMA:
		x, factor := t.Args[0], t.Args[1]
		if factor.IsConst() && factor.Num.FAbs().Eq(ir.FloatOf(t.Format, 1)) {
			return transform(b.Apply(term.FAdd, b.Ite(b.IsNegative(factor), b.Apply(term.FNeg, x), x), t.Args[2]))
		}
	case term.FMul, term.FDiv, term.FRem, term.Convert, term.FTrunc, term.Round, term.RoundEven:
		var magnitudes []*term.Term
		for _, arg := range t.Args {
			magnitudes = append(magnitudes, b.Apply(term.FAbs, arg))
		}
		isNegative := b.IsNegative(t.Args[0])
		if t.Op == term.FMul || t.Op == term.FDiv {
			isNegative = b.Apply(term.Xor, isNegative, b.IsNegative(t.Args[1]))
		}
		result := b.WithSign(transform(b.Make(t.Op, t.Sort, magnitudes...)), isNegative)
		return b.Apply(term.ReplaceNaN, result, b.Const(term.DefaultNaN(t.Format)))
	default:
	}
	return transform(t)
}

// replaceApplication returns a variable for t if t is nonlinear, equal to that of any earlier application to the same
// operands.
func (a *congruenceAbstraction) replaceApplication(t *term.Term) *term.Term {
	if !isNonlinear(t) || slices.ContainsFunc(t.Args, (*term.Term).IsConst) {
		return t
	}
	if a.results[t] == nil {
		result := a.Var(t.Sort)
		if t.IsFloat() {
			result = a.Apply(term.ReplaceNaN, result, a.Const(term.DefaultNaN(t.Format)))
		}
		for _, earlier := range a.applications {
			if t.Op == earlier.Op && t.Sort == earlier.Sort && t.Args[0].Sort == earlier.Args[0].Sort {
				result = a.Ite(haveEqualOperands(a.Builder, t, earlier, a.isSameOperand), a.results[earlier], result)
			}
		}
		a.results[t] = result
		a.applications = append(a.applications, t)
	}
	return a.results[t]
}

func (a *congruenceAbstraction) isSameOperand(x, y *term.Term) *term.Term {
	if x.IsFloat() { // no nonlinear operation distinguishes NaNs
		return a.Or(a.Eq(x, y), a.And(a.IsNaN(x), a.IsNaN(y)))
	}
	return a.Eq(x, y)
}

// haveEqualOperands returns the condition that isEqual holds for each pair of operands of x and y, which have the same
// operation, in either order if it is commutative.
func haveEqualOperands(b *term.Builder, x, y *term.Term, isEqual func(x, y *term.Term) *term.Term) *term.Term {
	compareInOrder := func(order ...int) *term.Term {
		result := b.Bool(true)
		for i := 0; i < len(x.Args) && !result.Is(0); i++ {
			result = b.And(result, isEqual(x.Args[i], y.Args[order[i]]))
		}
		return result
	}
	if x.Op.IsCommutative() {
		return b.Or(compareInOrder(0, 1, 2), compareInOrder(1, 0, 2))
	}
	return compareInOrder(0, 1, 2)
}
