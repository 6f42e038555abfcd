package smt

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// integerEncoder over-approximates a query in linear integer arithmetic, in which the size of a product or quotient
// does not depend on its width.
//
// An integer term is an unsigned value, a signed value, or both, which differ by the modulus 2^width if the term is
// negative. A product, a power of two and a bitwise and are uninterpreted integers that only some lemmas constrain.
// The encoding is therefore sound for unsatisfiability alone.
type integerEncoder struct {
	script       strings.Builder
	nameCount    int
	booleans     map[*term.Term]string
	values       map[integerView]string
	quotients    map[divisionKey]division
	divisors     map[string][]string // by dividend
	andResults   map[[2]*term.Term]string
	shiftFactors map[*term.Term]string
	powers       []powerOfTwo
	products     []product
	equations    []equation
	// prefersSigned says which values equality compares. One kind throughout needs the fewest conversions.
	prefersSigned bool
}

// integerView is the unsigned or the signed value of a term.
type integerView struct {
	t        *term.Term
	isSigned bool
}

type divisionKey struct {
	dividend, divisor string
	sort              term.Sort
	isSigned          bool
}

type division struct{ quotient, remainder string }

// powerOfTwo says that value is 2^exponent.
type powerOfTwo struct{ exponent, value string }

// encodeOverIntegers returns the declarations and assertions for query, which must contain no float.
func encodeOverIntegers(query *term.Term) string {
	e := &integerEncoder{
		booleans:     map[*term.Term]string{},
		values:       map[integerView]string{},
		quotients:    map[divisionKey]division{},
		divisors:     map[string][]string{},
		andResults:   map[[2]*term.Term]string{},
		shiftFactors: map[*term.Term]string{},
	}
	e.prefersSigned = slices.ContainsFunc(term.Subterms(query), func(t *term.Term) bool {
		return isNativelySigned(t.Op) || t.Op == term.SMulOverflows
	})
	e.assertf("%s", e.encodeBool(query))
	e.assertProductLemmas()
	return e.script.String()
}

func (e *integerEncoder) assertf(format string, args ...any) {
	fmt.Fprintf(&e.script, "(assert %s)\n", fmt.Sprintf(format, args...))
}

// declareConst declares a constant of the SMT sort named sort, and returns its name.
func (e *integerEncoder) declareConst(sort string) string {
	e.nameCount++
	name := fmt.Sprint("n", e.nameCount)
	fmt.Fprintf(&e.script, "(declare-const %s %s)\n", name, sort)
	return name
}

// defineConst returns a name for the formatted expression, whose SMT sort is named sort.
func (e *integerEncoder) defineConst(sort, format string, args ...any) string {
	name := e.declareConst(sort)
	e.assertf("(= %s %s)", name, fmt.Sprintf(format, args...))
	return name
}

func formatInteger(n *big.Int) string {
	if n.Sign() < 0 {
		return fmt.Sprintf("(- %s)", new(big.Int).Neg(n))
	}
	return n.String()
}

func (e *integerEncoder) getWidth(s term.Sort) string {
	if s.IsParametric() {
		return e.getUnsigned(s.Width)
	}
	return fmt.Sprint(s.Bits)
}

// getPower returns 2^exponent, for an exponent that is never negative.
func (e *integerEncoder) getPower(exponent string) string {
	for _, power := range e.powers {
		if power.exponent == exponent {
			return power.value
		}
	}
	n, isConst := new(big.Int).SetString(exponent, 10)
	var value string
	if isConst {
		value = new(big.Int).Lsh(big.NewInt(1), uint(n.Uint64())).String()
	} else {
		value = e.defineConst("Int", "(ite (= %s 0) 1 (* 2 %s))", exponent, e.declareConst("Int"))
		e.assertf("(and (> %s %s) (= (= %[2]s 1) (= %[1]s 2)))", value, exponent)
	}
	for _, other := range e.powers {
		e.assertf("(and (= (= %[1]s %[2]s) (= %[3]s %[4]s)) (= (< %[1]s %[2]s) (<= (* 2 %[3]s) %[4]s)) "+
			"(= (< %[2]s %[1]s) (<= (* 2 %[4]s) %[3]s)) (= (= (+ %[1]s 1) %[2]s) (= (* 2 %[3]s) %[4]s)) "+
			"(= (= (+ %[2]s 1) %[1]s) (= (* 2 %[4]s) %[3]s)))", exponent, other.exponent, value, other.value)
	}
	e.powers = append(e.powers, powerOfTwo{exponent, value})
	return value
}

func (e *integerEncoder) getModulus(s term.Sort) string { return e.getPower(e.getWidth(s)) }

// isInRange returns the condition that value is a signed or an unsigned value of sort s.
func (e *integerEncoder) isInRange(value string, s term.Sort, isSigned bool) string {
	if isSigned {
		return fmt.Sprintf("(and (<= (- %s) (* 2 %s)) (< (* 2 %[2]s) %[1]s))", e.getModulus(s), value)
	}
	return fmt.Sprintf("(and (<= 0 %s) (< %[1]s %s))", value, e.getModulus(s))
}

// declareInRange declares a signed or an unsigned value of sort s.
func (e *integerEncoder) declareInRange(s term.Sort, isSigned bool) string {
	value := e.declareConst("Int")
	e.assertf("%s", e.isInRange(value, s, isSigned))
	return value
}

// wrapValue reduces the sum of addends to the signed or unsigned range of s. If wrapsOnce, the sum is at most one
// modulus outside that range. Otherwise the result is unconstrained if the sum is outside it.
func (e *integerEncoder) wrapValue(s term.Sort, isSigned, wrapsOnce bool, addends ...addend) string {
	value, exact := e.declareInRange(s, isSigned), e.formatSum(addends)
	e.assertEquation(e.isInRange(exact, s, isSigned), value, addends...)
	e.assertf("(=> (>= %s 0) (<= %s %[1]s))", exact, value)
	if wrapsOnce {
		e.assertf("(or (= %s %s) (= %[1]s (+ %[2]s %[3]s)) (= %[1]s (- %[2]s %[3]s)))", value, exact, e.getModulus(s))
	}
	return value
}

// defineSum returns a name for the sum of addends.
func (e *integerEncoder) defineSum(addends ...addend) string {
	value := e.declareConst("Int")
	e.assertEquation("true", value, addends...)
	return value
}

func (e *integerEncoder) getUnsigned(t *term.Term) string { return e.getValue(t, false) }

// getValue returns the signed or the unsigned value of t.
func (e *integerEncoder) getValue(t *term.Term, isSigned bool) string {
	view := integerView{t, isSigned}
	if e.values[view] != "" {
		return e.values[view]
	}
	value := e.encodeValue(t, isSigned)
	if value == "" {
		value = e.declareInRange(t.Sort, isSigned)
		if isSigned != isNativelySigned(t.Op) {
			e.getValue(t, !isSigned)
		}
	}
	e.values[view] = value
	if other := e.values[integerView{t, !isSigned}]; other != "" {
		signed, unsigned := e.values[integerView{t, true}], e.values[integerView{t, false}]
		e.assertf("(= %s (ite (< %s 0) (+ %[2]s %s) %[2]s))", unsigned, signed, e.getModulus(t.Sort))
	}
	return value
}

// isNativelySigned reports whether op is defined on signed values.
func isNativelySigned(op term.Op) bool {
	return op == term.SDiv || op == term.SRem || op == term.AShr || op == term.SExtOrTrunc
}

// encodeValue returns a definition of the signed or unsigned value of t. It returns "" if that value follows from the
// other one, or is unconstrained.
func (e *integerEncoder) encodeValue(t *term.Term, isSigned bool) string {
	operand := func(i int) string { return e.getValue(t.Args[i], isSigned) }
	switch {
	case t.IsConst() && isSigned:
		return formatInteger(t.Num.SignedBig())
	case t.IsConst():
		return formatInteger(t.Num.Big())
	case t.Bits == 1 && isSigned:
		return fmt.Sprintf("(ite %s (- 1) 0)", e.encodeBool(t))
	case t.Bits == 1:
		return fmt.Sprintf("(ite %s 1 0)", e.encodeBool(t))
	case t.Is(0) || t.Is(1) && !isSigned || t.Is(-1) && isSigned:
		return formatInteger(t.Literal().SignedBig())
	case t.IsLiteral():
		return e.wrapValue(
			t.Sort,
			isSigned,
			t.Literal().Abs().Uint64() < 2,
			plus(formatInteger(t.Literal().SignedBig())),
		)
	}
	switch t.Op {
	case term.Ite:
		return e.defineConst("Int", "(ite %s %s %s)", e.encodeBool(t.Args[0]), operand(1), operand(2))
	case term.Not:
		if isSigned {
			return e.defineSum(minus(operand(0)), minus("1"))
		}
		return e.defineConst("Int", "(- %s 1 %s)", e.getModulus(t.Sort), operand(0))
	case term.Add:
		return e.wrapValue(t.Sort, isSigned, true, plus(operand(0)), plus(operand(1)))
	case term.Sub:
		return e.wrapValue(t.Sort, isSigned, true, plus(operand(0)), minus(operand(1)))
	case term.Mul:
		return e.wrapValue(t.Sort, isSigned, false, plus(operand(0), operand(1)))
	case term.Shl:
		return e.encodeShl(t, isSigned)
	default:
	}
	if isSigned != isNativelySigned(t.Op) {
		return ""
	}
	switch t.Op {
	case term.LShr, term.AShr:
		return e.divideFloored(operand(0), e.getShiftFactor(t.Args[1]), t.Sort).quotient
	case term.UDiv, term.URem, term.SDiv, term.SRem:
		return e.encodeDivision(t)
	case term.ZExtOrTrunc, term.SExtOrTrunc:
		if t.Args[0] == t.Width && !isSigned {
			return operand(0) // a width fits in its own sort as unsigned
		}
		return e.wrapValue(t.Sort, isSigned, false, plus(operand(0)))
	case term.And:
		return e.encodeAnd(t.Args[0], t.Args[1])
	case term.Or:
		return e.defineConst("Int", "(- (+ %s %s) %s)", operand(0), operand(1), e.encodeAnd(t.Args[0], t.Args[1]))
	case term.Xor:
		return e.defineConst("Int", "(- (+ %s %s) (* 2 %s))", operand(0), operand(1), e.encodeAnd(t.Args[0], t.Args[1]))
	case term.Clz, term.Ctz, term.PopCount:
		return e.encodeCount(t)
	default:
		return ""
	}
}

// encodeShl returns the signed or unsigned value of the left shift t.
func (e *integerEncoder) encodeShl(t *term.Term, isSigned bool) string {
	factor := e.getShiftFactor(t.Args[1])
	if t.Args[0].Is(1) || t.Args[0].Is(-1) {
		return e.wrapValue(t.Sort, isSigned, true, addend{int(t.Args[0].Literal().Int64()), []string{factor}})
	}
	value := e.wrapValue(t.Sort, isSigned, t.Args[1].Is(1), plus(e.getValue(t.Args[0], isSigned), factor))
	e.assertf("(=> (= %s %s) (= %s 0))", factor, e.getModulus(t.Sort), value)
	return value
}

// getShiftFactor returns 2^min(amount, width), which divides the modulus.
func (e *integerEncoder) getShiftFactor(amount *term.Term) string {
	if amount.IsConst() {
		return e.getPower(fmt.Sprint(amount.Num.LimitedValue(amount.Bits)))
	}
	if amount.Is(1) {
		return "2"
	}
	if e.shiftFactors[amount] != "" {
		return e.shiftFactors[amount]
	}
	value := e.getUnsigned(amount)
	width := e.getWidth(amount.Sort)
	modulus := e.getModulus(amount.Sort)
	factor := e.getPower(e.defineConst("Int", "(ite (< %s %s) %[1]s %[2]s)", value, width))
	e.assertf("(or (= %s %s) (= %[1]s (* 2 %[3]s)))", modulus, factor, e.multiply(factor, e.declareConst("Int")))
	if amount.Op == term.Add || amount.Op == term.Sub {
		whole := amount
		left := amount.Args[0]
		right := amount.Args[1]
		if amount.Op == term.Sub {
			whole, left = left, whole
		}
		e.shiftFactors[amount] = factor
		isExact := fmt.Sprintf("(and (<= %s %s) (= %[1]s (+ %[3]s %s)))",
			e.getUnsigned(whole), width, e.getUnsigned(left), e.getUnsigned(right))
		e.assertEquation(isExact, e.getShiftFactor(whole), plus(e.getShiftFactor(left), e.getShiftFactor(right)))
	}
	e.shiftFactors[amount] = factor
	return factor
}

// divideFloored divides dividend by divisor, which is not negative. Division by 0 is that of UDiv and URem at sort s.
func (e *integerEncoder) divideFloored(dividend, divisor string, s term.Sort) division {
	key := divisionKey{dividend, divisor, s, false}
	if _, isEncoded := e.quotients[key]; !isEncoded {
		d := division{e.declareConst("Int"), e.declareConst("Int")}
		// Two quotients of one dividend can be compared through the product of their divisors.
		for _, other := range e.divisors[dividend] {
			e.multiply(divisor, other)
		}
		e.divisors[dividend] = append(e.divisors[dividend], divisor)
		e.assertEquation(fmt.Sprintf("(> %s 0)", divisor), dividend, plus(d.quotient, divisor), plus(d.remainder))
		e.assertf(`(let ((x %s) (y %s) (q %s) (r %s))
  (ite (= y 0) (and (= r x) (= q (- %s 1))) (and (<= 0 r) (< r y) (ite (< x 0) (<= x q (- 1)) (<= 0 q x)))))`,
			dividend, divisor, d.quotient, d.remainder, e.getModulus(s))
		e.quotients[key] = d
	}
	return e.quotients[key]
}

// divideSigned divides dividend by divisor, which are signed values of sort s, as SDiv and SRem do.
func (e *integerEncoder) divideSigned(dividend, divisor string, s term.Sort) division {
	key := divisionKey{dividend, divisor, s, true}
	if _, isEncoded := e.quotients[key]; !isEncoded {
		d := division{e.declareInRange(s, true), e.declareConst("Int")}
		overflows := fmt.Sprintf("(and (= %s (- 1)) (= (* 2 %s) (- %s)))", divisor, dividend, e.getModulus(s))
		isDefined := fmt.Sprintf("(and (distinct %s 0) (not %s))", divisor, overflows)
		e.assertEquation(isDefined, dividend, plus(d.quotient, divisor), plus(d.remainder))
		e.assertf(`(let ((x %s) (y %s) (q %s) (r %s))
  (ite (= y 0) (and (= r x) (= q (ite (and (< x 0) (> %s 2)) 1 (- 1))))
  (and (< (abs r) (abs y)) (ite (< x 0) (<= x r 0) (<= 0 r x)) (<= (abs q) (abs x)) (=> %s (= q x)))))`,
			dividend, divisor, d.quotient, d.remainder, e.getModulus(s), overflows)
		e.quotients[key] = d
	}
	return e.quotients[key]
}

// encodeDivision returns the value of the quotient or remainder t, with the signedness of its operation.
func (e *integerEncoder) encodeDivision(t *term.Term) string {
	isSigned := isNativelySigned(t.Op)
	divide := e.divideFloored
	if isSigned {
		divide = e.divideSigned
	}
	d := divide(e.getValue(t.Args[0], isSigned), e.getValue(t.Args[1], isSigned), t.Sort)
	if t.Op == term.UDiv || t.Op == term.SDiv {
		return d.quotient
	}
	return d.remainder
}

// getLowMaskFactor returns the power of two of which t is one less, or "".
func (e *integerEncoder) getLowMaskFactor(t *term.Term) string {
	switch {
	case t.Op == term.Not && t.Args[0].Op == term.Shl && t.Args[0].Args[0].Is(-1):
		return e.getShiftFactor(t.Args[0].Args[1])
	case t.Is(1):
		return "2"
	case t.IsConst() && t.Num.OnesCount() == t.Bits-t.Num.LeadingZeros():
		return e.getPower(fmt.Sprint(t.Num.OnesCount()))
	}
	return ""
}

// encodeAnd returns the unsigned value of x & y. It is exact if an operand is a mask of low or of high bits.
func (e *integerEncoder) encodeAnd(x, y *term.Term) string {
	for _, pair := range [][2]*term.Term{{x, y}, {y, x}} {
		value, mask := pair[0], pair[1]
		if factor := e.getLowMaskFactor(mask); factor != "" {
			return e.divideFloored(e.getUnsigned(value), factor, x.Sort).remainder
		}
		if mask.Op == term.Shl && mask.Args[0].Is(-1) {
			low := e.divideFloored(e.getUnsigned(value), e.getShiftFactor(mask.Args[1]), x.Sort).remainder
			return e.defineConst("Int", "(- %s %s)", e.getUnsigned(value), low)
		}
	}
	key := [2]*term.Term{x, y}
	if e.andResults[key] == "" {
		result := e.declareConst("Int")
		e.assertf("(and (<= 0 %[1]s) (<= %[1]s %[2]s) (<= %[1]s %[3]s) (< (- (+ %[2]s %[3]s) %[1]s) %[4]s) "+
			"(=> (and (< (* 2 %[2]s) %[4]s) (< (* 2 %[3]s) %[4]s)) (< (* 2 (- (+ %[2]s %[3]s) %[1]s)) %[4]s)) "+
			"(=> (and (>= (* 2 %[2]s) %[4]s) (>= (* 2 %[3]s) %[4]s)) (>= (* 2 %[1]s) %[4]s)))",
			result, e.getUnsigned(x), e.getUnsigned(y), e.getModulus(x.Sort))
		e.andResults[key] = result
	}
	return e.andResults[key]
}

// encodeCount returns the value of t, which is a Clz, a Ctz or a PopCount.
func (e *integerEncoder) encodeCount(t *term.Term) string {
	count := e.declareConst("Int")
	x := e.getUnsigned(t.Args[0])
	width := e.getWidth(t.Sort)
	e.assertf("(and (<= 0 %s) (<= %[1]s %s))", count, width)
	e.values[integerView{t, false}] = count
	switch t.Op {
	case term.Ctz:
		e.assertf("(= (= %s 0) (= %s %s))", x, count, width)
		oddPart := e.defineConst("Int", "(+ (* 2 %s) 1)", e.declareConst("Int"))
		e.assertEquation(fmt.Sprintf("(distinct %s 0)", x), x, plus(e.getShiftFactor(t), oddPart))
	case term.Clz:
		limit := e.getPower(e.defineConst("Int", "(- %s %s)", width, count))
		e.assertf("(and (< %s %s) (or (= %[2]s 1) (<= %[2]s (* 2 %[1]s))) (= %[3]s %[4]s))",
			x, limit, e.getModulus(t.Sort), e.multiply(limit, e.getShiftFactor(t)))
	default:
		e.assertf("(= (= %s 0) (= %s 0))", x, count)
	}
	return count
}

// encodeBool returns the Boolean t.
func (e *integerEncoder) encodeBool(t *term.Term) string {
	if e.booleans[t] == "" {
		e.booleans[t] = e.declareConst("Bool")
		if definition := e.defineBool(t); definition != "" {
			e.assertf("(= %s %s)", e.booleans[t], definition)
		}
	}
	return e.booleans[t]
}

// defineBool returns a definition of the Boolean t, or "" to leave it unconstrained.
func (e *integerEncoder) defineBool(t *term.Term) string {
	if t.IsConst() {
		return fmt.Sprint(t.Is(1))
	}
	if t.IsConnective() {
		text := "(" + t.Op.String()
		for _, arg := range t.Args {
			text += " " + e.encodeBool(arg)
		}
		return text + ")"
	}
	apply := func(operator string, isSigned bool) string {
		return fmt.Sprintf("(%s %s %s)", operator, e.getValue(t.Args[0], isSigned), e.getValue(t.Args[1], isSigned))
	}
	switch t.Op {
	case term.Eq:
		return apply("=", e.prefersSigned)
	case term.ULT, term.SLT:
		return apply("<", t.Op == term.SLT)
	case term.UMulOverflows, term.SMulOverflows:
		isSigned := t.Op == term.SMulOverflows
		exact := e.multiply(e.getValue(t.Args[0], isSigned), e.getValue(t.Args[1], isSigned))
		return fmt.Sprintf("(not %s)", e.isInRange(exact, t.Args[0].Sort, isSigned))
	case term.ZExtOrTrunc, term.SExtOrTrunc:
		return fmt.Sprintf("(= %s 1)", e.divideFloored(e.getUnsigned(t.Args[0]), "2", t.Args[0].Sort).remainder)
	default:
		return ""
	}
}
