package solver

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// rewriter builds terms in a normal form. Every rewrite is an identity at every valid width.
type rewriter struct {
	*ring
	// representatives maps the canonical term of a polynomial to the first term that had that polynomial. Keeping the
	// original term, rather than the canonical one, keeps its adders shared with its overflow checks.
	representatives map[*term.Term]*term.Term
	// equations maps the canonical term of a polynomial p to the first term that meant p == 0.
	equations map[*term.Term]*term.Term
}

func newRewriter(b *term.Builder) *rewriter {
	return &rewriter{newRing(b), map[*term.Term]*term.Term{}, map[*term.Term]*term.Term{}}
}

// rebuildTerm returns the normal form of the operation of t applied to args, which are in normal form.
func (r *rewriter) rebuildTerm(t *term.Term, args []*term.Term) *term.Term {
	return r.normalizeRoot(r.Make(t.Op, t.Sort, args...))
}

// normalizeRoot rewrites the root operation of t. The result may contain new terms that a further pass simplifies.
func (r *rewriter) normalizeRoot(t *term.Term) *term.Term {
	if len(t.Args) == 0 || t.IsLiteral() || t.IsFloat() && t.Op != term.Ite {
		return t
	}
	if folded := r.foldOverLiteralChoice(t); folded != nil {
		return folded
	}
	x, y := t.Args[0], t.Args[min(1, len(t.Args)-1)]
	var result *term.Term
	switch t.Op {
	case term.Eq:
		result = r.rewriteEq(t, x, y)
	case term.ULT, term.SLT:
		result = r.rewriteLess(t.Op, x, y)
	case term.And, term.Or, term.Xor:
		result = r.rewriteBitwise(t.Op, x, y)
	case term.Ite:
		result = r.rewriteIte(x, y, t.Args[2])
	case term.Shl, term.LShr, term.AShr:
		result = r.rewriteShift(t.Op, x, y)
	case term.Mul, term.UDiv, term.SDiv, term.URem, term.SRem, term.UMulOverflows, term.SMulOverflows:
		result = r.rewriteNonlinear(t.Op, x, y)
		if result == nil && t.Op.IsCommutative() {
			result = r.rewriteNonlinear(t.Op, y, x)
		}
	case term.PopCount, term.Clz, term.Ctz:
		result = r.rewriteCount(t.Op, x)
	case term.ZExtOrTrunc:
		if t.Bits == 1 && x.IsLiteral() {
			result = r.Bool(x.Literal().Bit(0))
		}
	case term.ByteSwap, term.BitReverse:
		if x.Op == t.Op {
			result = x.Args[0]
		}
	default:
	}
	if result != nil {
		return result
	}
	return r.findRepresentative(t)
}

// findRepresentative returns the simplest known term with the same polynomial as t.
func (r *rewriter) findRepresentative(t *term.Term) *term.Term {
	if t.Bits == 1 || t.IsFloat() {
		return t
	}
	p := r.toPolynomial(t)
	if len(p) == 1 && p[0].product == t {
		return t
	}
	canonical := r.toTerm(p, t.Sort)
	if p.isConst() || len(p) == 1 && p[0].coefficient.Is(1) && p[0].product.Op != term.Mul {
		return canonical
	}
	if mask := r.toMask(p, t.Sort); mask != nil {
		return mask
	}
	if r.representatives[canonical] == nil {
		r.representatives[canonical] = t
	}
	return r.representatives[canonical]
}

// toMask returns p without arithmetic if it is -(1 << n) or (1 << n) - 1, and nil otherwise.
func (r *rewriter) toMask(p polynomial, s term.Sort) *term.Term {
	power := p[len(p)-1]
	switch {
	case !isShiftedOne(power.product):
	case len(p) == 1 && power.coefficient.Is(-1):
		return r.Apply(term.Shl, r.Int(s, -1), power.product.Args[1])
	case len(p) == 2 && power.coefficient.Is(1) && p[0].product == nil && p[0].coefficient.Is(-1):
		return r.Not(r.Apply(term.Shl, r.Int(s, -1), power.product.Args[1]))
	}
	return nil
}

// isLiteralChoice reports whether t is a literal, or an if-then-else of such terms nested at most depth deep.
func isLiteralChoice(t *term.Term, depth int) bool {
	if t.Op == term.Ite && depth > 0 {
		return isLiteralChoice(t.Args[1], depth-1) && isLiteralChoice(t.Args[2], depth-1)
	}
	return t.IsLiteral()
}

// foldOverLiteralChoice pushes the operation of t into an if-then-else of literals, if its other operand is a literal.
func (r *rewriter) foldOverLiteralChoice(t *term.Term) *term.Term {
	const maxDepth = 4
	index := slices.IndexFunc(t.Args, func(arg *term.Term) bool { return !arg.IsLiteral() })
	if t.Op == term.Ite || index < 0 || len(t.Args) > 2 || len(t.Args) == 2 && !t.Args[1-index].IsLiteral() {
		return nil
	}
	choice := t.Args[index]
	if !isLiteralChoice(choice, maxDepth) {
		return nil
	}
	applyTo := func(arm *term.Term) *term.Term {
		args := slices.Clone(t.Args)
		args[index] = arm
		return r.rebuildTerm(t, args)
	}
	return r.Ite(choice.Args[0], applyTo(choice.Args[1]), applyTo(choice.Args[2]))
}

// rewriteEq rewrites t, which is x == y.
func (r *rewriter) rewriteEq(t, x, y *term.Term) *term.Term {
	switch {
	case x.IsFloat():
		return nil
	case x.Bits == 1:
		return r.Not(r.normalizeRoot(r.Apply(term.Xor, x, y)))
	case r.narrowComparison(term.Eq, x, y) != nil:
		return r.narrowComparison(term.Eq, x, y)
	case x.Op == term.Xor && y.Is(0):
		return r.Eq(x.Args[0], x.Args[1])
	case isShiftedOne(x) && y.Is(0):
		return r.Not(r.isValidShift(x.Args[1]))
	case x.Op == term.PopCount && y.Is(0):
		return r.Eq(x.Args[0], y)
	case x.Op == term.PopCount && y.Is(1):
		return r.And(r.Not(r.EqInt(x.Args[0], 0)), r.hasAtMostOneBit(x.Args[0]))
	}
	left, right := r.toPolynomial(x), r.toPolynomial(y)
	difference := left.subtract(right)
	switch {
	case len(difference) == 0:
		return r.Bool(true)
	case difference.isConst() && (!x.IsParametric() || difference[0].coefficient.Bit(0)):
		return r.Bool(false)
	case difference[len(difference)-1].coefficient.IsNegative():
		difference = difference.negate()
	}
	key := r.toTerm(difference, x.Sort)
	if r.equations[key] == nil {
		r.equations[key] = t
		isLinear := !slices.ContainsFunc(difference, func(m monomial) bool { return len(listFactors(m.product)) > 1 })
		if isLinear && len(difference) < len(left)+len(right)-1 {
			// Some monomials cancel, so the remaining ones make a smaller circuit.
			last := len(difference) - 1
			r.equations[key] = r.Eq(r.toTerm(difference[last:], x.Sort), r.toTerm(difference[:last].negate(), x.Sort))
		}
	}
	return r.equations[key]
}

func (r *rewriter) hasAtMostOneBit(x *term.Term) *term.Term {
	return r.EqInt(r.And(x, r.Apply(term.Sub, x, r.Int(x.Sort, 1))), 0)
}

// rewriteLess rewrites x < y, where op is ULT or SLT.
func (r *rewriter) rewriteLess(op term.Op, x, y *term.Term) *term.Term {
	switch {
	case x == y:
		return r.Bool(false)
	case r.narrowComparison(op, x, y) != nil:
		return r.narrowComparison(op, x, y)
	case x.Op == term.Not && y.Op == term.Not:
		return r.Apply(op, y.Args[0], x.Args[0])
	case op == term.SLT && y.Is(0):
		return r.rewriteSignBit(x)
	case op == term.SLT && x.Is(-1):
		return r.Not(r.IsNegative(y))
	case op == term.SLT:
		return nil
	case y.Is(0) || x.Is(-1):
		return r.Bool(false)
	case x.Is(0):
		return r.Not(r.Eq(x, y))
	case y.Is(1):
		return r.EqInt(x, 0)
	case y.Is(-1):
		return r.Not(r.Eq(x, y))
	case y.Op == term.PopCount && x.Is(1):
		return r.Not(r.hasAtMostOneBit(y.Args[0]))
	case x.Op == term.PopCount && y.Is(2):
		return r.And(r.Not(r.EqInt(y, 0)), r.hasAtMostOneBit(x.Args[0])) // 2 is 0 at width 1
	}
	return nil
}

// narrowComparison rewrites the comparison op of two zero-extended values, or of one and a constant, or returns nil.
func (r *rewriter) narrowComparison(op term.Op, x, y *term.Term) *term.Term {
	extended := x
	if x.IsConst() {
		extended = y
	}
	if extended.Op != term.ZExtOrTrunc || extended.IsParametric() {
		return nil
	}
	narrow := extended.Args[0].Sort
	truncate := func(t *term.Term) *term.Term {
		switch {
		case t.Op == term.ZExtOrTrunc && t.Args[0].Sort == narrow:
			return t.Args[0]
		case t.IsConst() && t.Bits-t.Num.LeadingZeros() <= narrow.Bits:
			return r.ZExtOrTruncTo(t, narrow)
		}
		return nil
	}
	if narrow.IsParametric() || narrow.Bits >= x.Bits || truncate(x) == nil || truncate(y) == nil {
		return nil
	}
	if op == term.SLT {
		op = term.ULT
	}
	return r.Apply(op, truncate(x), truncate(y))
}

// rewriteSignBit rewrites x < 0.
func (r *rewriter) rewriteSignBit(x *term.Term) *term.Term {
	getSign := func(i int) *term.Term { return r.normalizeRoot(r.IsNegative(x.Args[i])) }
	switch {
	case x.Is(-1):
		return r.Bool(true)
	case x == r.Apply(term.LShr, r.Int(x.Sort, -1), r.Int(x.Sort, 1)):
		return r.Bool(false)
	case x.Op == term.Not:
		return r.Not(getSign(0))
	case x.Op == term.And || x.Op == term.Or || x.Op == term.Xor:
		return r.Apply(x.Op, getSign(0), getSign(1))
	case x.Op == term.AShr:
		return getSign(0)
	}
	return nil
}

func (r *rewriter) rewriteBitwise(op term.Op, x, y *term.Term) *term.Term {
	switch {
	case op == term.And && (r.isLowMaskOf(x, y) || r.isLowMaskOf(y, x)):
		return r.Int(x.Sort, 0)
	case op != term.Xor:
		return nil
	case x == y:
		return r.Int(x.Sort, 0)
	case x.Op == term.Not:
		return r.Not(r.normalizeRoot(r.Apply(term.Xor, x.Args[0], y)))
	case y.Op == term.Not:
		return r.Not(r.normalizeRoot(r.Apply(term.Xor, x, y.Args[0])))
	}
	return nil
}

// isShiftedOne reports whether t is 1 << n.
func isShiftedOne(t *term.Term) bool { return t != nil && t.Op == term.Shl && t.Args[0].Is(1) }

// isLowMaskOf reports whether power is 1 << n and mask is power - 1.
func (r *rewriter) isLowMaskOf(power, mask *term.Term) bool {
	return isShiftedOne(power) && mask == r.Not(r.Apply(term.Shl, r.Int(power.Sort, -1), power.Args[1]))
}

func (r *rewriter) rewriteIte(condition, x, y *term.Term) *term.Term {
	switch {
	case x.Op == term.Ite && x.Args[0] == condition:
		return r.Ite(condition, x.Args[1], y)
	case y.Op == term.Ite && y.Args[0] == condition:
		return r.Ite(condition, x, y.Args[2])
	}
	return nil
}

func (r *rewriter) rewriteShift(op term.Op, x, amount *term.Term) *term.Term {
	if x.Is(0) || op == term.AShr && x.Is(-1) {
		return x
	}
	slack := r.toPolynomial(r.WidthOf(x.Sort, x.Sort)).subtract(r.toPolynomial(amount))
	switch {
	case len(slack) == 0 && op != term.AShr:
		return r.Int(x.Sort, 0)
	case len(slack) != 1 || !slack.isConst() || !slack[0].coefficient.Is(1):
		return nil
	case op == term.AShr:
		return r.SExtOrTruncTo(r.IsNegative(x), x.Sort)
	case op == term.LShr:
		return r.ZExtOrTruncTo(r.IsNegative(x), x.Sort)
	}
	return r.Ite(r.ZExtOrTrunc(x, 1), r.SignBit(x.Sort), r.Int(x.Sort, 0))
}

// isValidShift returns the condition that amount is less than its own width.
func (r *ring) isValidShift(amount *term.Term) *term.Term {
	return r.Apply(term.ULT, amount, r.WidthOf(amount.Sort, amount.Sort))
}

// getLog2 returns n such that t is 1 << n, or nil. If n is not a valid shift amount, t is 0.
func (r *rewriter) getLog2(t *term.Term) *term.Term {
	switch {
	case isShiftedOne(t):
		return t.Args[1]
	case t.IsConst() && t.Num.OnesCount() == 1:
		return r.Const(t.Num.Ctz())
	case t.Is(1) || t.Is(2):
		return r.Int(t.Sort, t.Literal().TrailingZeros())
	case t.IsParametric() && t == r.SignBit(t.Sort):
		return r.Apply(term.Sub, r.WidthOf(t.Sort, t.Sort), r.Int(t.Sort, 1))
	}
	return nil
}

// rewriteNonlinear rewrites a product, quotient, remainder or overflow test whose operand y has a special form.
func (r *rewriter) rewriteNonlinear(op term.Op, x, y *term.Term) *term.Term {
	zero, one := r.Int(x.Sort, 0), r.Int(x.Sort, 1)
	switch {
	case y.Is(0) && (op == term.UMulOverflows || op == term.SMulOverflows):
		return r.Bool(false)
	case x.Is(0) && (op == term.URem || op == term.SRem):
		return zero
	case x.Is(0) && (op == term.UDiv || op == term.SDiv):
		return r.Ite(r.Eq(x, y), r.Int(x.Sort, -1), zero)
	case y.Is(-1) && op == term.SMulOverflows:
		return r.Eq(x, r.SignBit(x.Sort))
	case y.Is(-1) && op == term.UMulOverflows:
		return r.Apply(term.ULT, one, x)
	case y.Is(-1) && op == term.SDiv:
		return r.Neg(x)
	case y.Is(-1) && op == term.SRem:
		return zero
	case y.Is(-1) && op == term.UDiv:
		return r.Ite(r.Eq(x, y), one, zero)
	case y.Is(1) && op == term.SDiv:
		return x
	case y.Is(1) && op == term.SRem:
		return zero
	}
	if amount := r.getLog2(y); amount != nil {
		return r.lowerToShift(op, x, y, amount)
	}
	return nil
}

// lowerToShift rewrites op applied to x and power, which is 1 << amount.
func (r *rewriter) lowerToShift(op term.Op, x, power, amount *term.Term) *term.Term {
	zero := r.Int(x.Sort, 0)
	one := r.Int(x.Sort, 1)
	allOnes := r.Int(x.Sort, -1)
	isNonZero, product := r.isValidShift(amount), r.Apply(term.Shl, x, amount)
	lowMask := r.Not(r.Apply(term.Shl, allOnes, amount))
	roundsUp := r.And(r.IsNegative(x), r.Not(r.EqInt(r.And(x, lowMask), 0)))
	switch op {
	case term.Mul:
		return product
	case term.UDiv:
		return r.Ite(isNonZero, r.Apply(term.LShr, x, amount), allOnes)
	case term.URem:
		return r.And(x, lowMask)
	case term.UMulOverflows:
		return r.And(isNonZero, r.Not(r.Eq(x, r.Apply(term.LShr, product, amount))))
	case term.SMulOverflows:
		// The sign bit is a negative factor, which only 0 and a positive 1 can multiply.
		overflowsSignBit := r.Or(r.IsNegative(x), r.Apply(term.ULT, one, x))
		overflowsShift := r.Not(r.Eq(x, r.Apply(term.AShr, product, amount)))
		return r.And(isNonZero, r.Ite(r.IsNegative(power), overflowsSignBit, overflowsShift))
	case term.SDiv:
		floor := r.Apply(term.AShr, x, amount)
		quotient := r.Ite(roundsUp, r.Apply(term.Add, floor, one), floor)
		quotient = r.Ite(r.IsNegative(power), r.Ite(r.Eq(x, power), one, zero), quotient)
		return r.Ite(isNonZero, quotient, r.Ite(r.IsNegative(x), one, allOnes))
	default:
		return r.Ite(roundsUp, r.Or(x, r.Not(lowMask)), r.And(x, lowMask))
	}
}

// rewriteCount rewrites op, which is PopCount, Clz or Ctz, applied to x.
func (r *rewriter) rewriteCount(op term.Op, x *term.Term) *term.Term {
	width, one := r.WidthOf(x.Sort, x.Sort), r.Int(x.Sort, 1)
	amount := r.getLog2(x)
	switch {
	case op == term.PopCount && x.Op == term.Not:
		return r.Apply(term.Sub, width, r.Apply(op, x.Args[0]))
	case op == term.PopCount && (x.Op == term.ByteSwap || x.Op == term.BitReverse):
		return r.Apply(op, x.Args[0])
	case amount == nil:
		return nil
	case op == term.PopCount:
		return r.ZExtOrTruncTo(r.isValidShift(amount), x.Sort)
	case op == term.Ctz:
		return r.Ite(r.isValidShift(amount), amount, width)
	}
	return r.Ite(r.isValidShift(amount), r.Apply(term.Sub, r.Apply(term.Sub, width, one), amount), width)
}
