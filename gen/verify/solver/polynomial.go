package solver

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// maxMonomials bounds the size of an expanded product.
const maxMonomials = 64

// monomial is a coefficient times a product of atoms.
type monomial struct {
	// product is a left-nested Mul of atoms in increasing order of ID, or nil for the constant monomial.
	product     *term.Term
	coefficient ir.Num
}

func (m monomial) productID() int {
	if m.product == nil {
		return -1
	}
	return m.product.ID
}

// polynomial is a sum of monomials with nonzero coefficients, in increasing order of product ID. Coefficients are
// modulo 2^Bits of the sort, which for a parametric sort is valid at every width.
type polynomial []monomial

func constPolynomial(value ir.Num) polynomial { return polynomial{}.add(polynomial{{nil, value}}) }

func atomPolynomial(atom *term.Term) polynomial { return polynomial{{atom, ir.Uint(atom.Bits, 1)}} }

func (p polynomial) add(q polynomial) polynomial {
	all := slices.Concat(p, q)
	slices.SortFunc(all, func(x, y monomial) int { return x.productID() - y.productID() })
	sum := all[:0]
	for _, m := range all {
		if last := len(sum) - 1; last >= 0 && sum[last].product == m.product {
			sum[last].coefficient = sum[last].coefficient.Add(m.coefficient)
		} else {
			sum = append(sum, m)
		}
	}
	return slices.DeleteFunc(sum, func(m monomial) bool { return m.coefficient.IsZero() })
}

func (p polynomial) negate() polynomial {
	negated := slices.Clone(p)
	for i := range negated {
		negated[i].coefficient = negated[i].coefficient.Neg()
	}
	return negated
}

func (p polynomial) subtract(q polynomial) polynomial { return p.add(q.negate()) }

func (p polynomial) isConst() bool { return len(p) == 0 || len(p) == 1 && p[0].product == nil }

// ring computes polynomial normal forms of terms. Any operation that is not a ring operation is an atom.
type ring struct {
	*term.Builder
	polynomials map[*term.Term]polynomial
}

func newRing(b *term.Builder) *ring {
	return &ring{Builder: b, polynomials: map[*term.Term]polynomial{}}
}

// listFactors returns the atoms of the product of a monomial.
func listFactors(product *term.Term) []*term.Term {
	switch {
	case product == nil:
		return nil
	case product.Op == term.Mul:
		return append(listFactors(product.Args[0]), listFactors(product.Args[1])...)
	}
	return []*term.Term{product}
}

func (r *ring) multiply(p, q polynomial) (result polynomial) {
	for _, x := range p {
		for _, y := range q {
			factors := append(listFactors(x.product), listFactors(y.product)...)
			slices.SortFunc(factors, compareIDs)
			var product *term.Term
			for i, factor := range factors {
				if i > 0 {
					factor = r.Apply(term.Mul, product, factor)
				}
				product = factor
			}
			result = append(result, monomial{product, x.coefficient.Mul(y.coefficient)})
		}
	}
	return result.add(nil)
}

func compareIDs(x, y *term.Term) int { return x.ID - y.ID }

// toPolynomial returns the normal form of the integer t.
func (r *ring) toPolynomial(t *term.Term) polynomial {
	p, isCached := r.polynomials[t]
	if !isCached {
		p = r.computePolynomial(t)
		r.polynomials[t] = p
	}
	return p
}

func (r *ring) computePolynomial(t *term.Term) polynomial {
	if t.IsLiteral() {
		return constPolynomial(t.Literal())
	}
	operand := func(i int) polynomial { return r.toPolynomial(t.Args[i]) }
	multiplyIfSmall := func(p, q polynomial) polynomial {
		if len(p)*len(q) > maxMonomials {
			return atomPolynomial(t)
		}
		return r.multiply(p, q)
	}
	switch t.Op {
	case term.Add:
		return operand(0).add(operand(1))
	case term.Sub:
		return operand(0).subtract(operand(1))
	case term.Not:
		return constPolynomial(t.Sort.Num(-1)).subtract(operand(0))
	case term.Mul:
		return multiplyIfSmall(operand(0), operand(1))
	case term.Shl:
		power := r.Apply(term.Shl, r.Int(t.Sort, 1), t.Args[1])
		switch {
		case t.Args[1].Is(1):
			return operand(0).add(operand(0))
		case power != t:
			return multiplyIfSmall(operand(0), r.toPolynomial(power))
		}
	case term.URem, term.SRem:
		if len(operand(1)) <= maxMonomials {
			quotient := r.Apply(getQuotientOp(t.Op), t.Args...)
			return operand(0).subtract(r.multiply(atomPolynomial(quotient), operand(1)))
		}
	case term.SExtOrTrunc:
		if t.Args[0].Bits == 1 {
			return atomPolynomial(r.ZExtOrTruncTo(t.Args[0], t.Sort)).negate()
		}
	default:
	}
	return atomPolynomial(t)
}

// getQuotientOp returns the division with the signedness of op, which is a division or a remainder.
func getQuotientOp(op term.Op) term.Op {
	if op == term.SDiv || op == term.SRem {
		return term.SDiv
	}
	return term.UDiv
}

// toTerm returns the canonical term of sort s for p. Equal polynomials give the same term.
func (r *ring) toTerm(p polynomial, s term.Sort) *term.Term {
	sum := r.Int(s, 0)
	for _, isSubtracted := range []bool{false, true} {
		for _, m := range p {
			op, coefficient := term.Add, m.coefficient
			if coefficient.IsNegative() != isSubtracted {
				continue
			}
			if isSubtracted {
				op, coefficient = term.Sub, coefficient.Neg()
			}
			addend := r.ZExtOrTruncTo(r.Const(coefficient), s)
			if m.product != nil {
				addend = r.Apply(term.Mul, m.product, addend)
			}
			sum = r.Apply(op, sum, addend)
		}
	}
	return sum
}
