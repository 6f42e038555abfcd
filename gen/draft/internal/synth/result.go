package synth

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// The limits and weights of the search for the constants of a result.
const (
	maxStoredSize = 4
	maxResultSize = 6
	// maxMatchesPerSize limits the terms of one size that equal an unknown in the example and are scored.
	maxMatchesPerSize = 3000
	keptTermCount     = 12
	// resultCostWeight is the share of the feasible points that one unit of cost is worth.
	resultCostWeight = 0.03
	idleOperatorCost = 8
	// sufficientShare ends the search.
	sufficientShare = 0.95
)

// Result is a rule whose result constants have terms, but which has no guard yet.
type Result struct {
	Rule *candidate.Rule
	// Share is the share of the sampled feasible points at which the rule is valid, and Score is Share less its cost.
	Share, Score float64
	// Cost is the total cost of the terms.
	Cost int
}

// scoredTerm is a term that equals an unknown in the example.
type scoredTerm struct {
	term   *expr.Term
	column []uint8
	score  float64
}

// unknownSearch collects the terms for one unknown.
type unknownSearch struct {
	node *candidate.Node
	// isAllowed says, for each feasible point and each value, whether some solution has that value.
	isAllowed  [][1 << expr.MaxSmallBits]bool
	best       []scoredTerm
	costs      map[uint64]int
	matchCount int
}

// resultSearch enumerates terms for the unknowns of a rule.
type resultSearch struct {
	*bank
	ids      unknowns
	feasible feasibleSet
	searches []*unknownSearch
}

// FindResults returns up to limit ways to compute the constants of the result of rule from its symbols: the simplest,
// and then the best.
// Each gives the constants of the example. It returns nil if rule cannot be evaluated.
func (s *Search) FindResults(rule *candidate.Rule, limit int) []Result {
	prepared, ids := prepareUnknowns(rule)
	machineCount := 2
	if len(rule.Symbols) == 0 || len(ids) == 1 {
		machineCount = len(listSmallSorts(rule))
	}
	feasible := s.findFeasibleSet(prepared, ids, machineCount)
	if feasible.data == nil {
		return nil
	}
	r := newResultSearch(prepared, ids, feasible)
	var results []Result
	for size := 1; size <= maxResultSize && !s.isCanceled(); size++ {
		r.addTermsOfSize(size)
		results = r.combineTerms()
		// The terms that inverted goals give at the size before the last may be larger than those of the last.
		isSufficient := results != nil && results[0].Share >= sufficientShare && size != maxResultSize-1
		if len(ids) == 0 || isSufficient {
			break
		}
	}
	if results == nil {
		return nil
	}
	// The simplest result often has the shortest guard, so it is always a candidate.
	simplest := slices.MinFunc(results, func(a, b Result) int { return cmp.Compare(a.Cost, b.Cost) })
	results = slices.DeleteFunc(results, func(other Result) bool { return other.Rule == simplest.Rule })
	return append([]Result{simplest}, results[:min(limit-1, len(results))]...)
}

// GuessResults is like [Search.FindResults] for a rule that cannot be evaluated: it ranks the terms by cost alone.
func (s *Search) GuessResults(rule *candidate.Rule, limit int) []Result {
	prepared, ids := prepareUnknowns(rule)
	data := generateProbes(prepared)
	if data == nil || len(ids) > maxUnknowns {
		return nil
	}
	r := newResultSearch(prepared, ids, feasibleSet{data: data})
	for size := 1; size <= maxStoredSize; size++ {
		r.addTermsOfSize(size)
	}
	results := r.combineTerms()
	return results[:min(limit, len(results))]
}

func newResultSearch(rule *candidate.Rule, ids unknowns, feasible feasibleSet) *resultSearch {
	r := &resultSearch{bank: newBank(rule, feasible.data, nil), ids: ids, feasible: feasible}
	for i, id := range ids {
		search := &unknownSearch{node: &rule.Nodes[id], costs: map[uint64]int{}}
		search.isAllowed = make([][1 << expr.MaxSmallBits]bool, len(feasible.solutions))
		for row, solutions := range feasible.solutions {
			for _, values := range solutions {
				search.isAllowed[row][values[i]] = true
			}
		}
		r.searches = append(r.searches, search)
		// A literal that is not special is the last resort among the small terms.
		r.addMatch(search, expr.NewLiteral(search.node.Class, search.node.Lanes[0]).WithCost(2))
	}
	return r
}

// addTermsOfSize scores the terms of the given size that equal an unknown in the example.
func (r *resultSearch) addTermsOfSize(size int) {
	for _, search := range r.searches {
		search.matchCount = 0
	}
	if size <= maxStoredSize {
		r.growTo(size)
		for _, e := range r.levels[size] {
			for _, search := range r.searches {
				if e.term.Class == search.node.Class && e.example.Eq(search.node.Lanes[0]) {
					r.addMatch(search, e.term)
				}
			}
		}
		return
	}
	goals := r.listGoals(size < maxResultSize)
	var filter [1 << 12]bool
	getFilterIndex := func(value ir.Num) uint64 { return value.Uint64() * 0x9e3779b97f4a7c15 >> 52 }
	for _, g := range goals {
		filter[getFilterIndex(g.value)] = true
	}
	r.visitApplications(size, func(a *application) {
		value := r.evalExample(a)
		if !filter[getFilterIndex(value)] {
			return
		}
		for _, g := range goals {
			if g.search.matchCount < maxMatchesPerSize && a.class == g.search.node.Class && g.value.Eq(value) {
				r.addMatch(g.search, g.wrap(a.buildTerm()))
			}
		}
	})
}

// goal states that wrap turns a term with this value in the example into a term that equals the unknown of search.
type goal struct {
	search *unknownSearch
	value  ir.Num
	wrap   func(*expr.Term) *expr.Term
}

// listGoals returns the value of each unknown and, with invertsOperators, the values from which one invertible
// operator computes it. Those reach terms that are two nodes larger at no cost in enumeration.
func (r *resultSearch) listGoals(invertsOperators bool) (goals []goal) {
	for _, search := range r.searches {
		expected := search.node.Lanes[0]
		addGoal := func(value ir.Num, wrap func(*expr.Term) *expr.Term) {
			goals = append(goals, goal{search, value, wrap})
		}
		addGoal(expected, func(t *expr.Term) *expr.Term { return t })
		if !invertsOperators || expected.Format() != ir.NotFloat {
			continue
		}
		for _, leaf := range r.levels[1] {
			if leaf.term.Class != search.node.Class || !leaf.term.HasSymbol && !leaf.example.Is(1) {
				continue
			}
			addGoal(
				expected.Sub(leaf.example),
				func(t *expr.Term) *expr.Term { return expr.Apply(expr.Add, t, leaf.term) },
			)
			addGoal(
				expected.Add(leaf.example),
				func(t *expr.Term) *expr.Term { return expr.Apply(expr.Sub, t, leaf.term) },
			)
			addGoal(
				leaf.example.Sub(expected),
				func(t *expr.Term) *expr.Term { return expr.Apply(expr.Sub, leaf.term, t) },
			)
			addGoal(
				expected.Xor(leaf.example),
				func(t *expr.Term) *expr.Term { return expr.Apply(expr.Xor, t, leaf.term) },
			)
		}
	}
	return goals
}

// addMatch scores term for the unknown of search, if it equals that in every lane of the example.
func (r *resultSearch) addMatch(search *unknownSearch, term *expr.Term) {
	search.matchCount++
	if r.hasIdleOperator(term) {
		term = term.WithCost(term.Cost + idleOperatorCost)
	}
	lanes := search.node.Lanes
	for lane := 1; lane < r.rule.CountExampleLanes(); lane++ {
		if !term.Eval(r.rule.Sorts, r.rule.GetExampleValues(lane)).Eq(lanes[lane%len(lanes)]) {
			return
		}
	}
	if len(search.isAllowed) > 0 && !r.isRepresentable(term) {
		return
	}
	column := r.data.EvalColumn(term, nil)
	hash := maphash.Bytes(hashSeed, column)
	if cost, isKnown := search.costs[hash]; isKnown && cost <= term.Cost {
		return
	}
	search.costs[hash] = term.Cost
	allowedCount := 0
	for row := range search.isAllowed {
		if search.isAllowed[row][column[row]] {
			allowedCount++
		}
	}
	score := float64(allowedCount)/float64(len(column)) - resultCostWeight*float64(term.Cost)
	// The example is no evidence for its own literal, which must therefore fit most points.
	isOwnLiteral := term.Kind == expr.Literal && term.Cost > 1
	if len(search.isAllowed) > 0 && (allowedCount == 0 || isOwnLiteral && 3*allowedCount < len(column)) {
		return
	}
	// The cheapest term is kept whatever its score.
	search.best = append(search.best, scoredTerm{term, column, score})
	slices.SortStableFunc(search.best, func(a, b scoredTerm) int { return cmp.Compare(b.score, a.score) })
	if len(search.best) > keptTermCount {
		cheapest := slices.MinFunc(search.best, func(a, b scoredTerm) int { return a.term.Cost - b.term.Cost })
		worst := keptTermCount
		if search.best[worst].term == cheapest.term {
			worst--
		}
		search.best = slices.Delete(search.best, worst, worst+1)
	}
}

// hasIdleOperator reports whether a binary operator in term yields one of its operands in the example. The example
// is then no evidence for that operator, which probably only fits accidents of the small widths.
func (r *resultSearch) hasIdleOperator(term *expr.Term) bool {
	symbols := r.rule.GetExampleValues(0)
	return term.Contains(func(t *expr.Term) bool {
		return len(t.Args) == 2 && t.Operator.Infix != "" && slices.ContainsFunc(t.Args, func(arg *expr.Term) bool {
			return arg.Eval(r.rule.Sorts, symbols).Eq(t.Eval(r.rule.Sorts, symbols))
		})
	})
}

func (r *resultSearch) isRepresentable(term *expr.Term) bool {
	return term.Kind != expr.Literal || term.IsRepresentable(r.data[0].Sorts)
}

// combineTerms returns the combinations of the best terms of the unknowns, best first.
func (r *resultSearch) combineTerms() (results []Result) {
	chosen := make([]scoredTerm, len(r.ids))
	var chooseTerm func(index int)
	chooseTerm = func(index int) {
		if index < len(chosen) {
			for _, term := range r.searches[index].best {
				chosen[index] = term
				chooseTerm(index + 1)
			}
			return
		}
		result := Result{Rule: r.rule.Clone(), Share: r.computeShare(chosen)}
		for i, id := range r.ids {
			result.Rule.Nodes[id].Term = chosen[i].term
			result.Cost += chosen[i].term.Cost
		}
		result.Score = result.Share - resultCostWeight*float64(result.Cost)
		if result.Share > 0 {
			results = append(results, result)
		}
	}
	chooseTerm(0)
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.Score, a.Score) })
	return results
}

// computeShare returns the share of the feasible points at which the chosen terms are a solution, or 1 without points.
func (r *resultSearch) computeShare(chosen []scoredTerm) float64 {
	if len(r.feasible.solutions) == 0 {
		return 1
	}
	solvedCount := 0
	for row, solutions := range r.feasible.solutions {
		var values solution
		for i, term := range chosen {
			values[i] = term.column[row]
		}
		if slices.Contains(solutions, values) {
			solvedCount++
		}
	}
	return float64(solvedCount) / float64(len(r.feasible.solutions))
}
