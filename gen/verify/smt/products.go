package smt

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// maxProducts bounds the products that multiplying equations may add, since the lemmas are quadratic in them.
const maxProducts = 24

// product is an uninterpreted integer that stands for the product of two or more factors, which are sorted names.
type product struct {
	name    string
	factors []string
}

// equation says that, if condition holds, left is the sum of addends.
type equation struct {
	condition, left string
	addends         []addend
}

// addend is a coefficient times the product of factors, which are names or numerals.
type addend struct {
	coefficient int
	factors     []string
}

func plus(factors ...string) addend  { return addend{1, factors} }
func minus(factors ...string) addend { return addend{-1, factors} }

// parseNumeral returns the value of text if it is the result of [formatInteger].
func parseNumeral(text string) (_ *big.Int, isNumeral bool) {
	return new(big.Int).SetString(strings.Replace(strings.Trim(text, "()"), "- ", "-", 1), 10)
}

// multiply returns a linear expression for the product of factors, which are names or numerals.
func (e *integerEncoder) multiply(factors ...string) string {
	coefficient := big.NewInt(1)
	var names []string
	for _, factor := range factors {
		if n, isNumeral := parseNumeral(factor); isNumeral {
			coefficient.Mul(coefficient, n)
		} else {
			names = append(names, factor)
		}
	}
	slices.Sort(names)
	var name string
	switch len(names) {
	case 0:
		return formatInteger(coefficient)
	case 1:
		name = names[0]
	default:
		index := slices.IndexFunc(e.products, func(p product) bool { return slices.Equal(p.factors, names) })
		if index < 0 {
			index = len(e.products)
			e.products = append(e.products, product{e.declareConst("Int"), names})
		}
		name = e.products[index].name
	}
	if coefficient.IsInt64() && coefficient.Int64() == 1 {
		return name
	}
	return fmt.Sprintf("(* %s %s)", formatInteger(coefficient), name)
}

// formatSum returns the sum of addends, each multiplied by the extra factors.
func (e *integerEncoder) formatSum(addends []addend, extra ...string) string {
	sum := "(+ 0"
	for _, a := range addends {
		coefficient := formatInteger(big.NewInt(int64(a.coefficient)))
		sum += " " + e.multiply(slices.Concat(a.factors, extra, []string{coefficient})...)
	}
	return sum + ")"
}

// assertEquation asserts that, if condition holds, left is the sum of addends.
func (e *integerEncoder) assertEquation(condition, left string, addends ...addend) {
	e.assertf("(=> %s (= %s %s))", condition, left, e.formatSum(addends))
	e.equations = append(e.equations, equation{condition, left, addends})
}

// assertProductLemmas asserts the properties of multiplication that proofs usually need. Z3's own nonlinear arithmetic
// finds them only erratically, and does not respect its resource limit while it searches.
func (e *integerEncoder) assertProductLemmas() {
	// Distributivity and associativity: an equation for a factor of a product is multiplied by the other factors.
	for i := 0; i < len(e.products); i++ {
		p := e.products[i]
		for _, eq := range e.equations {
			if index := slices.Index(p.factors, eq.left); index >= 0 && len(e.products) < maxProducts {
				cofactors := slices.Delete(slices.Clone(p.factors), index, index+1)
				e.assertf("(=> %s (= %s %s))", eq.condition, p.name, e.formatSum(eq.addends, cofactors...))
			}
		}
	}
	type multiple struct{ cofactor, value string }
	multiples := map[string][]multiple{}
	addMultiple := func(factor string, m multiple) {
		if multiples[factor] == nil {
			multiples[factor] = []multiple{{"0", "0"}}
		}
		for _, other := range multiples[factor] {
			e.assertMonotonicity(factor, m.cofactor, m.value, other.cofactor, other.value)
		}
		multiples[factor] = append(multiples[factor], m)
	}
	for i := 0; i < len(e.products); i++ { // a cofactor may be a new product
		p := e.products[i]
		for index, factor := range p.factors {
			if index > 0 && factor == p.factors[index-1] {
				continue
			}
			cofactor := e.multiply(slices.Delete(slices.Clone(p.factors), index, index+1)...)
			addMultiple(factor, multiple{cofactor, p.name})
			if len(p.factors) > 2 {
				addMultiple(cofactor, multiple{factor, p.name})
			}
		}
	}
}

// assertMonotonicity relates xTimes, which is x * factor, to yTimes, which is y * factor.
func (e *integerEncoder) assertMonotonicity(factor, x, xTimes, y, yTimes string) {
	e.assertf(`(let ((f %s) (d (- %s %s)) (p (- %s %s))) (and
  (=> (or (= d 0) (= f 0)) (= p 0)) (=> (= d 1) (= p f)) (=> (= d (- 1)) (= p (- f)))
  (=> (and (> f 0) (> d 0)) (>= p f)) (=> (and (> f 0) (< d 0)) (<= p (- f)))
  (=> (and (< f 0) (> d 0)) (<= p f)) (=> (and (< f 0) (< d 0)) (>= p (- f)))))`, factor, x, y, xTimes, yTimes)
	if y == "0" {
		e.assertf("(=> (>= (abs %s) 2) (>= (abs %s) (* 2 (abs %s))))", x, xTimes, factor)
	}
}
