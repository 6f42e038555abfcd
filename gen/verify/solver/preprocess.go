package solver

import (
	"math/bits"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
)

const (
	// maxPreprocessPasses bounds the passes over one query.
	maxPreprocessPasses = 24
	// rewriteCost is the nominal duration of one pass over one term.
	rewriteCost = 700 * time.Nanosecond
)

// preprocessQuery returns a simpler query that is satisfiable if and only if query is. definitions extends a model of
// the result to a model of query.
func (r *request) preprocessQuery(query *term.Term) (_ *term.Term, definitions term.Definitions) {
	for range maxPreprocessPasses {
		previous := query
		query = r.propagateFacts(query)
		terms := term.Subterms(query)
		r.spent += time.Duration(len(terms)) * rewriteCost
		replacements := r.findPureVariables(terms)
		if len(replacements) == 0 {
			replacements = r.findDefinition(query)
		}
		sideCondition := r.Bool(true)
		if len(replacements) == 0 && query == previous {
			replacements, sideCondition = r.findReparameterization(query)
		}
		if len(replacements) > 0 {
			var round []term.Definition
			query, round = r.replaceVariables(query, replacements)
			query = r.And(query, sideCondition)
			definitions = append(definitions, round)
		}
		if query == previous || query.IsConst() {
			break
		}
	}
	return query, definitions
}

// replaceVariables applies replacements to query, and returns the definition of each variable that it replaced.
func (r *request) replaceVariables(
	query *term.Term, replacements map[*term.Term]*term.Term,
) (_ *term.Term, definitions []term.Definition) {
	result := r.Substitute(query, replacements)
	for _, v := range term.Variables(query) {
		// A variable is missing from replacements if it occurs only in the sort of a variable that was replaced.
		if value := replacements[v]; value != nil && value != v {
			definitions = append(definitions, term.Definition{Var: v, Value: value})
		}
	}
	return result, definitions
}

// propagateFacts normalizes query, and uses each of its conjuncts to simplify the others.
//
// A conjunct replaces one term by a literal or by a term with a lower ID, and is itself kept with only the operands of
// that term rewritten. By induction on IDs, no conjunct is used to justify itself.
func (r *request) propagateFacts(query *term.Term) *term.Term {
	type equation struct{ left, right *term.Term }
	var equations []equation
	replacements := map[*term.Term]*term.Term{}
	addEquation := func(left, right *term.Term) {
		if replacements[left] == nil {
			replacements[left] = right
			equations = append(equations, equation{left, right})
		}
	}
	conjuncts := r.Conjuncts(query)
	for _, conjunct := range conjuncts {
		atom, value := conjunct, r.Bool(true)
		if conjunct.Op == term.Not {
			atom, value = conjunct.Args[0], r.Bool(false)
		}
		if conjunct.IsConst() {
			return conjunct
		}
		if earlier := replacements[atom]; earlier != nil && earlier != value {
			return r.Bool(false)
		}
		addEquation(atom, value)
	}
	for _, conjunct := range conjuncts {
		if conjunct.Op == term.Eq && conjunct.Args[0].Bits > 1 {
			x, y := conjunct.Args[0], conjunct.Args[1]
			switch {
			case x.IsLiteral() || isShiftedOne(y):
			case y.IsLiteral():
				addEquation(x, y)
			default:
				addEquation(y, x)
			}
		}
	}

	rewritten := map[*term.Term]*term.Term{}
	var rewriteTerm func(t *term.Term) *term.Term
	rewriteOperands := func(t *term.Term) *term.Term {
		if len(t.Args) == 0 {
			return t
		}
		var args [3]*term.Term
		for i, arg := range t.Args {
			args[i] = rewriteTerm(arg)
		}
		if isCast(t) {
			return castRewriter{r.rewriter, replacements}.castTo(t.Op, t.Sort, args[0])
		}
		return r.rebuildTerm(t, args[:len(t.Args)])
	}
	rewriteTerm = func(t *term.Term) *term.Term {
		if rewritten[t] == nil && replacements[t] != nil {
			rewritten[t] = rewriteTerm(replacements[t])
		} else if rewritten[t] == nil {
			rewritten[t] = rewriteOperands(t)
		}
		return rewritten[t]
	}
	result := r.Bool(true)
	for _, e := range equations {
		result = r.And(result, r.normalizeRoot(r.Eq(rewriteOperands(e.left), rewriteTerm(e.right))))
	}
	return r.sortConjuncts(result)
}

// sortConjuncts returns query with its conjuncts deduplicated and in order of ID.
func (r *request) sortConjuncts(query *term.Term) *term.Term {
	conjuncts := r.Conjuncts(query)
	slices.SortFunc(conjuncts, compareIDs)
	return r.And(conjuncts...)
}

// polarity says under which truth values a Boolean subterm can help to make a query true.
type polarity uint8

const (
	positive polarity = 1 << iota
	negative
	bothPolarities = positive | negative
)

// computePolarities returns the polarity of each of terms, which are the subterms of their last element.
func computePolarities(terms []*term.Term) map[*term.Term]polarity {
	polarities := make(map[*term.Term]polarity, len(terms))
	polarities[terms[len(terms)-1]] = positive
	for _, t := range slices.Backward(terms) {
		if t.IsParametric() {
			polarities[t.Width] = bothPolarities
		}
		for i, arg := range t.Args {
			p := polarities[t]
			switch {
			case !t.IsConnective() || t.Op == term.Xor || t.Op == term.Ite && i == 0:
				p = bothPolarities
			case t.Op == term.Not:
				p = p&positive<<1 | p&negative>>1
			}
			polarities[arg] |= p
		}
	}
	return polarities
}

// findPureVariables returns the best value of each Boolean variable that occurs in terms with only one polarity.
func (r *request) findPureVariables(terms []*term.Term) map[*term.Term]*term.Term {
	values := map[*term.Term]*term.Term{}
	for t, p := range computePolarities(terms) {
		if t.Op == term.Var && p != bothPolarities {
			values[t] = r.Bool(p == positive)
		}
	}
	return values
}

// findDefinition returns replacements for variables that the conjuncts of query determine, or nil.
func (r *request) findDefinition(query *term.Term) map[*term.Term]*term.Term {
	conjuncts := r.Conjuncts(query)
	constants := map[*term.Term]*term.Term{}
	for _, conjunct := range conjuncts {
		switch {
		case conjunct.Op == term.Var:
			constants[conjunct] = r.Bool(true)
		case conjunct.Op == term.Not && conjunct.Args[0].Op == term.Var:
			constants[conjunct.Args[0]] = r.Bool(false)
		case conjunct.Op == term.Eq && conjunct.Args[0].Op == term.Var && conjunct.Args[1].IsConst():
			constants[conjunct.Args[0]] = conjunct.Args[1]
		}
	}
	if len(constants) > 0 {
		return constants
	}
	for _, conjunct := range conjuncts {
		if conjunct.Op != term.Eq {
			continue
		}
		if v, value := r.solveEquation(conjunct.Args[0], conjunct.Args[1]); v != nil {
			return map[*term.Term]*term.Term{v: value}
		}
	}
	return nil
}

// findReparameterization returns a replacement for a term that a conjunct of query restricts to few values, in terms of
// a new variable, and a side condition on that variable. replacements is nil if there is none.
func (r *request) findReparameterization(query *term.Term) (replacements map[*term.Term]*term.Term, _ *term.Term) {
	for _, conjunct := range r.Conjuncts(query) {
		if conjunct.Op != term.Eq && conjunct.Op != term.ULT || !isArray(conjunct.Args[0]) {
			continue
		}
		x := conjunct.Args[0]
		if x.Op == term.Var && conjunct == r.isValidShift(x) {
			amount := r.Var(term.Int(bits.Len(uint(x.Bits - 1))))
			bound := r.WidthOf(x.Sort, term.Int(max(term.WidthSort().Bits, amount.Bits+1)))
			isValid := r.Apply(term.ULT, r.ZExtOrTruncTo(amount, bound.Sort), bound)
			return map[*term.Term]*term.Term{x: r.ZExtOrTruncTo(amount, x.Sort)}, isValid
		}
		if x.Op != term.And || conjunct.Op != term.Eq || !conjunct.Args[1].Is(0) {
			continue
		}
		// t & (t - 1) == 0 makes t zero or a power of two, that is, 1 << n for some n.
		for i, t := range x.Args {
			difference := r.toPolynomial(t).subtract(r.toPolynomial(x.Args[1-i]))
			if len(difference) == 1 && difference.isConst() && difference[0].coefficient.Is(1) && !isShiftedOne(t) {
				power := r.Apply(term.Shl, r.Int(t.Sort, 1), r.Var(t.Sort))
				if t.Op == term.Var {
					return map[*term.Term]*term.Term{t: power}, r.Bool(true)
				}
				return map[*term.Term]*term.Term{t: power, conjunct: r.Bool(true)}, r.Eq(t, power)
			}
		}
	}
	return nil, nil
}

// solveEquation returns a variable v and a term value, in which v does not occur, such that x == y means v == value.
// v is nil if there is none.
func (r *request) solveEquation(x, y *term.Term) (v, value *term.Term) {
	isDefinition := func(v, value *term.Term) bool {
		return v.Op == term.Var && (!v.IsWidth() || value.IsWidth() && value.Op == term.Var) &&
			!slices.Contains(term.Subterms(value), v)
	}
	switch {
	case isDefinition(y, x):
		return y, x
	case isDefinition(x, y):
		return x, y
	case x.IsFloat():
		return nil, nil
	}
	difference := r.toPolynomial(x).subtract(r.toPolynomial(y))
	for _, m := range slices.Backward(difference) {
		if m.product == nil || m.product.Op != term.Var || !m.coefficient.Abs().Is(1) {
			continue
		}
		rest := difference.subtract(polynomial{m})
		if m.coefficient.Is(1) {
			rest = rest.negate()
		}
		if value := r.toTerm(rest, x.Sort); isDefinition(m.product, value) {
			return m.product, value
		}
	}
	return nil, nil
}
