package search

import (
	"context"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

const (
	// maxVariableBits, maxTotalBits and maxAssignments bound the spaces that are enumerated.
	maxVariableBits = 16
	maxTotalBits    = 40
	maxAssignments  = 1 << 30
	// The inner variables have at least minInnerAssignments assignments, unless that would exceed maxInnerAssignments.
	minInnerAssignments = 256
	maxInnerAssignments = 1 << 19
	// maxPackedFlags is the number of Boolean variables whose assignments fit in the bits of a word.
	maxPackedFlags = 6
)

// Space is the set of assignments that could satisfy a query. Enumerating it is a proof, and is much faster than a
// solver for a few narrow products and quotients.
type Space struct {
	// Cost is the nominal duration of [Space.IsEmpty]. It does not depend on the machine.
	Cost time.Duration

	batch *term.BatchEvaluator
	// root is nonzero where the query is true.
	root *term.Term
	// The rows enumerate the innerCount assignments of inner, once for each assignment of outer.
	inner, outer []variableDomain
	innerCount   int
	// innerOperations are the operations that depend on inner.
	innerOperations []*term.Term
}

// variableDomain is the values of a variable that satisfy the conjuncts in which no other variable occurs.
type variableDomain struct {
	variable *term.Term
	values   []uint64
	// rowCost is the cost of the operations that depend on the variable.
	rowCost int
}

// BuildSpace returns the space of the Boolean query, or nil if it is too large. It is valid until s is next used.
func (s *Searcher) BuildSpace(b *term.Builder, query *term.Term) *Space {
	totalBits := 0
	for _, t := range term.Subterms(query) {
		if t.Op == term.Var && t.Bits > 1 {
			totalBits += t.Bits
		}
		if t.IsParametric() || t.Op == term.Var && t.Bits > maxVariableBits || totalBits > maxTotalBits {
			return nil
		}
	}
	query, _ = b.EliminateVars(b.And(b.Conjuncts(query)...), nil)
	unaryConjuncts := map[*term.Term][]*term.Term{}
	for _, conjunct := range b.Conjuncts(query) {
		if vars := term.Variables(conjunct); len(vars) == 1 {
			unaryConjuncts[vars[0]] = append(unaryConjuncts[vars[0]], conjunct)
		}
	}
	root, assignmentCount := packFlags(b, query), 1
	var domains []variableDomain
	for _, v := range term.Variables(root) {
		domain := variableDomain{variable: v, values: s.listSolutions(v, b.And(unaryConjuncts[v]...))}
		assignmentCount *= len(domain.values)
		if assignmentCount > maxAssignments {
			return nil
		}
		domains = append(domains, domain)
	}
	s.batch.Load(root)
	for i, domain := range domains {
		domains[i].rowCost = term.EstimateRowCost(s.batch.FindDependents(domain.variable))
	}
	slices.SortStableFunc(domains, func(x, y variableDomain) int { return x.rowCost - y.rowCost })
	space := &Space{batch: &s.batch, root: root, innerCount: 1}
	var innerVars []*term.Term
	for _, domain := range domains {
		if space.innerCount >= minInnerAssignments || space.innerCount*len(domain.values) > maxInnerAssignments {
			space.outer = append(space.outer, domain)
			continue
		}
		space.inner = append(space.inner, domain)
		space.innerCount *= len(domain.values)
		innerVars = append(innerVars, domain.variable)
	}
	space.innerOperations = s.batch.FindDependents(innerVars...)
	innerCost := assignmentCount * (term.EstimateRowCost(space.innerOperations) + len(innerVars))
	batchCost := term.BatchSize * term.EstimateRowCost(s.batch.FindDependents(s.batch.Vars...))
	space.Cost = time.Duration(innerCost + assignmentCount/max(1, space.innerCount)*batchCost)
	return space
}

// listSolutions returns the values of v that satisfy condition, in which no other variable occurs.
func (s *Searcher) listSolutions(v, condition *term.Term) (values []uint64) {
	s.batch.Load(v, condition)
	for first := 0; first < 1<<v.Bits; first += term.BatchSize {
		s.batch.SetCounter(v, first, 0)
		s.batch.EvalAll()
		for row := range min(term.BatchSize, 1<<v.Bits) {
			if s.batch.Holds(condition, row) {
				values = append(values, uint64(first+row))
			}
		}
	}
	return values
}

// packFlags returns a 64-bit term with one bit for each assignment of some Boolean variables, set where query is true.
// It packs the variables that only connectives read, such as flags, so that their assignments share the arithmetic.
func packFlags(b *term.Builder, query *term.Term) *term.Term {
	terms := term.Subterms(query)
	feedsArithmetic := map[*term.Term]bool{}
	for _, t := range slices.Backward(terms) {
		for _, arg := range t.Args {
			feedsArithmetic[arg] = feedsArithmetic[arg] || feedsArithmetic[t] || !t.IsConnective()
		}
	}
	words := map[*term.Term]*term.Term{}
	getWord := func(t *term.Term) *term.Term {
		if words[t] != nil {
			return words[t]
		}
		return b.SExtOrTrunc(t, 64)
	}
	packedCount := 0
	for _, t := range terms {
		switch {
		case t.Op == term.Var && t.Bits == 1 && !feedsArithmetic[t] && packedCount < maxPackedFlags:
			// These are 0x5555…, 0x3333…, 0x0f0f… and so on.
			words[t] = b.Const(ir.Uint(64, ^uint64(0)/(1<<(1<<packedCount)+1)))
			packedCount++
		case !slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return words[arg] != nil }):
		case t.Op == term.Not:
			words[t] = b.Not(getWord(t.Args[0]))
		case t.Op == term.Ite:
			condition := getWord(t.Args[0])
			words[t] = b.Or(b.And(condition, getWord(t.Args[1])), b.And(b.Not(condition), getWord(t.Args[2])))
		default:
			words[t] = b.Apply(t.Op, getWord(t.Args[0]), getWord(t.Args[1]))
		}
	}
	return getWord(query)
}

// IsEmpty reports whether the query is false for every assignment. It returns false early if ctx is canceled.
func (s *Space) IsEmpty(ctx context.Context) bool {
	if s.innerCount == 0 {
		return true
	}
	// Each table wraps around, to fill the last batch.
	tables, period := make([][]uint64, len(s.inner)), 1
	for i, domain := range s.inner {
		tables[i] = make([]uint64, s.innerCount+term.BatchSize)
		for index := range tables[i] {
			tables[i][index] = domain.values[index/period%len(domain.values)]
		}
		period *= len(domain.values)
	}
	return s.isEmptyOver(ctx, s.outer, tables)
}

// isEmptyOver enumerates the variables in outer, and for each assignment the inner variables, from tables.
func (s *Space) isEmptyOver(ctx context.Context, outer []variableDomain, tables [][]uint64) bool {
	if len(outer) > 0 {
		return !slices.ContainsFunc(outer[0].values, func(value uint64) bool {
			column := s.batch.Column(outer[0].variable)
			for row := range column {
				column[row] = value
			}
			return !s.isEmptyOver(ctx, outer[1:], tables)
		})
	}
	for first := 0; first < s.innerCount; first += term.BatchSize {
		for i, table := range tables {
			copy(s.batch.Column(s.inner[i].variable)[:], table[first:])
		}
		if first == 0 {
			s.batch.EvalAll()
		} else {
			s.batch.EvalOperations(s.innerOperations)
		}
		if *s.batch.Column(s.root) != [term.BatchSize]uint64{} {
			return false
		}
	}
	return ctx.Err() == nil
}
