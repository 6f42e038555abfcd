package solver

import (
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/sat"
	"github.com/rulegen/rulegen/gen/verify/term"
)

const (
	// initialBudget is what each procedure gets in the first round. Each round multiplies it by budgetGrowth.
	initialBudget = 32 * time.Millisecond
	budgetGrowth  = 6
	// maxEarlyWidthCases is the number of possible widths up to which a query is split on them after the first round.
	maxEarlyWidthCases = 12
	// maxLinearFactor is the magnitude up to which multiplying by a literal is as cheap as a few additions.
	maxLinearFactor = 16
)

// isNonlinear reports whether t has no circuit, or one that is too hard for SAT and decision diagrams.
func isNonlinear(t *term.Term) bool {
	switch {
	case t.Op == term.Mul && t.Args[1].IsLiteral() && t.Args[1].Literal().Abs().LimitedValue(1<<20) <= maxLinearFactor:
		return false
	case t.Op == term.Mul || t.Op == term.UMulOverflows || t.Op == term.SMulOverflows || t.Op.IsDivision():
		return t.Args[0].Bits > maxExactBits
	}
	return isFloatArithmetic(t)
}

// isFloatArithmetic reports whether t rounds, or converts between floats and integers.
func isFloatArithmetic(t *term.Term) bool {
	switch t.Op {
	case term.SignedToFloat, term.UnsignedToFloat, term.ToSigned, term.ToUnsigned, term.FitsSigned, term.FitsUnsigned:
		return true
	default:
		return t.Op.Rounds()
	}
}

// features summarizes the operations of a query, to choose procedures for it.
type features struct {
	hasShift, hasNonlinear, hasFloat, hasFloatArithmetic, needsZ3 bool
	widths                                                        []*term.Term
}

func computeFeatures(terms []*term.Term) features {
	return features{
		hasShift:           slices.ContainsFunc(terms, isDataShift),
		hasNonlinear:       slices.ContainsFunc(terms, isNonlinear),
		hasFloat:           slices.ContainsFunc(terms, (*term.Term).IsFloat),
		hasFloatArithmetic: slices.ContainsFunc(terms, isFloatArithmetic),
		needsZ3:            slices.ContainsFunc(terms, func(t *term.Term) bool { return !sat.CanBlast(t) }),
		widths:             term.Widths(terms),
	}
}

// solveByLanes first solves the independent parts of query, such as the lanes of a vector, one at a time.
func (r *request) solveByLanes(query *term.Term, deadline time.Duration) term.Result {
	parts := splitIntoLanes(r.Builder, query)
	result := term.Result{Status: term.Sat}
	for _, part := range parts {
		result = r.solveQuery(part, deadline, true)
		if result.Status != term.Unsat {
			break
		}
	}
	if result.Status != term.Sat {
		return result
	}
	return r.solveQuery(query, deadline, true) // a model of one part need not extend to the whole
}

// solveQuery preprocesses query and decides it, unless it is in the cache. isRoot is false for a case of another query.
func (r *request) solveQuery(query *term.Term, deadline time.Duration, isRoot bool) term.Result {
	if r.spent >= deadline || r.ctx.Err() != nil {
		return term.Result{}
	}
	query, definitions := r.preprocessQuery(query)
	if query.Is(0) {
		return term.Result{Status: term.Unsat}
	}
	key := computeCanonicalKey(r.Builder, query)
	if r.unsatKeys[key] {
		return term.Result{Status: term.Unsat}
	}
	result := r.solvePreprocessed(query, deadline, isRoot)
	switch result.Status {
	case term.Unsat:
		r.unsatKeys[key] = true
	case term.Sat:
		definitions.ExtendModel(result.Model)
	default:
	}
	return result
}

// solvePreprocessed tries the procedures that decide most queries whole, and then splits query into cases.
func (r *request) solvePreprocessed(query *term.Term, deadline time.Duration, isRoot bool) term.Result {
	terms := term.Subterms(query)
	f := computeFeatures(terms)
	var quick []procedure
	switch {
	case f.hasFloat && !f.hasFloatArithmetic:
		quick = append(quick, r.runSAT)
	case !f.hasShift && !f.hasNonlinear:
		quick = append(quick, r.runBDD)
	}
	if isRoot {
		quick = append(quick, r.solveSkeleton)
	}
	result, _ := r.runProcedures(quick, query, initialBudget, deadline)
	if result.Status != term.Unknown {
		return result
	}
	if !f.hasFloatArithmetic {
		cases := r.splitOnNarrowVariable(terms)
		if cases == nil {
			cases = r.splitOnDisjunction(query)
		}
		if cases != nil {
			return r.solveCases(query, cases, deadline)
		}
	}
	return r.solveInRounds(query, terms, f, deadline)
}

// solveInRounds runs each suitable procedure with a growing budget. After the first round it splits on a condition if
// it can, and after the second on its only width.
func (r *request) solveInRounds(query *term.Term, terms []*term.Term, f features, deadline time.Duration) term.Result {
	var cases []*term.Term
	if !f.hasFloat {
		cases = r.splitOnCondition(terms)
	}
	procedures := r.selectProcedures(query, f, cases != nil)
	for budget := initialBudget; r.spent < deadline; budget = min(budget*budgetGrowth, deadline) {
		if len(procedures) == 1 && cases == nil && f.widths == nil {
			budget = deadline
		}
		var result term.Result
		result, procedures = r.runProcedures(procedures, query, budget, deadline)
		if result.Status != term.Unknown {
			return result
		}
		if cases == nil {
			maxCount := maxEarlyWidthCases
			if len(f.widths) == 1 && (budget > initialBudget && !f.hasNonlinear || f.needsZ3 && r.z3.Path != "") {
				maxCount = term.MaxParametricWidth
			}
			cases = r.splitOnWidth(query, f.widths, maxCount)
		}
		if cases != nil {
			return r.solveCases(query, cases, deadline)
		}
		// No larger budget lets SAT refute a product at every width, and the caller may still try narrow widths.
		if len(procedures) == 0 || f.hasNonlinear && f.widths != nil && budget > initialBudget {
			break
		}
	}
	return term.Result{}
}

// procedure decides a query, or an over-approximation of it, by deadline.
type procedure func(query *term.Term, deadline time.Duration) term.Result

// selectProcedures returns the procedures that suit query, most promising first. If willSplit, it omits those that are
// better run on each case.
func (r *request) selectProcedures(query *term.Term, f features, willSplit bool) (procedures []procedure) {
	isHard := f.hasShift || f.hasNonlinear
	if f.hasNonlinear && !f.hasFloat && f.widths == nil {
		procedures = append(procedures, r.solveByInversion)
	}
	if f.hasNonlinear && (f.hasFloat || r.z3.Path == "" || willSplit) {
		procedures = append(procedures, r.solveByCongruence)
	}
	if f.hasShift {
		procedures = append(procedures, r.solveByBitIndexes)
	}
	if isHard && !f.hasFloat {
		procedures = append(procedures, r.runZ3OverIntegers)
		if f.hasNonlinear && r.z3.Path != "" && !willSplit {
			procedures = append(procedures, r.solveByCongruence)
		}
	}
	if r.searcher.BuildSpace(r.Builder, query) != nil {
		procedures = append(procedures, r.solveByEnumeration)
	}
	switch {
	case f.needsZ3:
		return append(procedures, r.runZ3OverBits)
	case f.hasFloatArithmetic:
		return append(procedures, r.runSAT)
	case willSplit && isHard:
		return procedures
	case !f.hasNonlinear && !willSplit:
		procedures = append(procedures, r.runBDD)
	}
	return append(procedures, r.runSAT)
}

// runProcedures gives budget to each of procedures in turn, until one decides query. It also returns those that might
// do so with a larger budget.
func (r *request) runProcedures(
	procedures []procedure, query *term.Term, budget, deadline time.Duration,
) (_ term.Result, remaining []procedure) {
	for _, solve := range procedures {
		if r.spent >= deadline || r.ctx.Err() != nil {
			return term.Result{}, nil
		}
		before, limit := r.spent, min(deadline, r.spent+budget)
		r.needsMoreBudget = false
		result := solve(query, limit)
		switch {
		case result.Status == term.Unsat || result.Status == term.Sat && result.Model.Holds(query):
			return result, nil
		case result.Status == term.Unknown && limit < deadline && (r.needsMoreBudget || r.spent-before > budget/2):
			remaining = append(remaining, solve)
		}
	}
	return term.Result{}, remaining
}

func (r *request) solveSkeleton(query *term.Term, deadline time.Duration) term.Result {
	if skeleton := buildSkeleton(r.Builder, query); skeleton != query {
		return r.runSAT(skeleton, deadline)
	}
	return term.Result{}
}

// solveByCongruence treats the nonlinear operations of query as uninterpreted functions.
func (r *request) solveByCongruence(query *term.Term, deadline time.Duration) term.Result {
	abstraction := abstractByCongruence(r.Builder, query)
	switch {
	case abstraction == query:
		return term.Result{}
	case computeFeatures(term.Subterms(abstraction)).needsZ3:
		return r.runZ3OverBits(abstraction, deadline)
	}
	return r.runSAT(abstraction, deadline)
}

// solveByBitIndexes adds instances to a [bitIndexAbstraction] until it is unsatisfiable or has no more.
func (r *request) solveByBitIndexes(query *term.Term, deadline time.Duration) term.Result {
	a := r.newBitIndexAbstraction(query)
	a.instantiateUniversals(false)
	for {
		result := r.runSAT(r.And(a.constraints...), deadline)
		if result.Status != term.Sat || !a.instantiateUniversals(false) && !a.instantiateUniversals(true) {
			return result
		}
	}
}

// solveByEnumeration evaluates query on every assignment, if the budget suffices.
func (r *request) solveByEnumeration(query *term.Term, deadline time.Duration) term.Result {
	space := r.searcher.BuildSpace(r.Builder, query)
	if space.Cost > deadline-r.spent {
		r.needsMoreBudget = true
		return term.Result{}
	}
	r.spent += space.Cost
	if space.IsEmpty(r.ctx) {
		return term.Result{Status: term.Unsat}
	}
	return term.Result{Status: term.Sat, Model: term.Model{}}
}
