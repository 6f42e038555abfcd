package verify

import (
	"context"
	"maps"
	"math/bits"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/solver"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// cegisLoop looks for a counterexample to one problem by counterexample-guided inductive synthesis.
//
// The source may choose its nondeterministic values. The loop keeps a few assignments of terms to those choices, and
// looks for inputs on which all of them fail. If another assignment suits those inputs, it adds that one and repeats.
type cegisLoop struct {
	*symbolic.Problem
	searcher *search.Searcher
	// premise is that of the problem, without the inputs that are checked over the reals.
	premise *term.Term
	// refinedByCandidates holds if the assignments make the target a refinement. refinedParts has a term for each part.
	refinedByCandidates *term.Term
	refinedParts        []*term.Term
	seenInstances       map[*term.Term]bool
	iterationCount      int

	// start is a model of the premise from which searches begin, or nil. The solver finds one if the search cannot.
	start term.Model
	// firstTrial is the first model of the premise that a search found, if there are parametric widths.
	firstTrial term.Model
	// overReals means that part of the problem is checked over the reals.
	overReals bool
	// isVacuous means that the premise is unsatisfiable.
	isVacuous bool
	// trials counts the inputs that satisfied the premise, and testedWidths is as [search.Result.Widths] for them.
	trials       int
	testedWidths map[*term.Term]uint64
	// work is the nominal nanoseconds spent on searching.
	work int
}

const (
	// maxIterations bounds the assignments that one search adds.
	maxIterations = 40
	// maxProofIterations bounds the assignments that a proof adds before it gives the solver a quantifier.
	maxProofIterations = 12
	// synthesisBudget is the search budget for an assignment. All of it is spent before a rule is called wrong.
	synthesisBudget = 8_000_000
)

func newCEGISLoop(p *symbolic.Problem, s *search.Searcher) *cegisLoop {
	h := &cegisLoop{
		Problem:             p,
		searcher:            s,
		premise:             p.Premise,
		refinedByCandidates: p.Refines,
		testedWidths:        map[*term.Term]uint64{},
	}
	if len(p.Choices) > 0 {
		h.refinedParts = slices.Repeat([]*term.Term{p.Terms.Bool(false)}, len(p.Parts))
		h.seenInstances = map[*term.Term]bool{}
		h.addAssignment(h.getDefaultAssignment())
	}
	return h
}

// estimateMinBudget returns the search budget that allows one round of local search for every two clauses of the
// premise.
func (h *cegisLoop) estimateMinBudget() int {
	const rowOverhead, maxBudget = 220, 10_000_000
	return min(maxBudget, len(h.Terms.Conjuncts(h.premise))*term.BatchSize*(h.Terms.Len()+rowOverhead)/2)
}

// getDefaultAssignment returns the first candidate of each choice.
func (h *cegisLoop) getDefaultAssignment() (assignment []*term.Term) {
	for _, c := range h.Choices {
		assignment = append(assignment, c.Candidates[0])
	}
	return assignment
}

// addAssignment adds assignment, which has a term for each choice, to those that the source may use.
func (h *cegisLoop) addAssignment(assignment []*term.Term) {
	const termCost = 220
	before := h.Terms.Len()
	replacements := map[*term.Term]*term.Term{}
	for i, c := range h.Choices {
		replacements[c.Var] = assignment[i]
	}
	for i, part := range h.Parts {
		if instance := h.Terms.Substitute(part, replacements); !h.seenInstances[instance] {
			h.seenInstances[instance] = true
			h.refinedParts[i] = h.Terms.Or(h.refinedParts[i], instance)
		}
	}
	h.refinedByCandidates = h.Terms.And(h.refinedParts...)
	h.work += termCost * (h.Terms.Len() - before + len(replacements))
}

// addZeroSignAssignments adds the assignments in which all ops treat the signs of zeros alike. A search needs only
// those that real arithmetic reaches, but a proof by congruence needs them all.
func (h *cegisLoop) addZeroSignAssignments() {
	const operandOptions, resultOptions = 2, 3
	for combination := 1; combination < operandOptions*resultOptions && len(h.Choices) > 0; combination++ {
		assignment := h.getDefaultAssignment()
		for i, c := range h.Choices {
			switch c.Zero {
			case symbolic.OfOperand:
				assignment[i] = c.Candidates[combination%operandOptions]
			case symbolic.OfResult:
				assignment[i] = c.Candidates[min(combination/operandOptions, len(c.Candidates)-1)]
			}
		}
		h.addAssignment(assignment)
	}
}

// findModel is [search.Searcher.FindModel], and accounts for its work.
func (h *cegisLoop) findModel(premise, goal *term.Term, budget int) search.Result {
	result := h.searcher.FindModel(premise, goal, budget)
	h.work += result.Spent
	return result
}

// findCounterexample returns a counterexample that satisfies condition, or nil if it finds none within budget.
func (h *cegisLoop) findCounterexample(condition *term.Term, budget int) term.Model {
	b := h.Terms
	bestAnswers := h.BestAnswers
	if h.start != nil {
		bestAnswers = nil // start has other answers
	}
	premise, definitions := b.EliminateVars(b.And(h.premise, condition), bestAnswers)
	for h.iterationCount = 0; h.iterationCount < maxIterations; h.iterationCount++ {
		h.searcher.Start = h.start
		result := h.findModel(premise, definitions.Apply(b, b.Not(h.refinedByCandidates)), budget)
		h.searcher.Start = nil
		h.trials += result.Trials
		if h.firstTrial == nil && result.FirstTrial != nil {
			h.firstTrial = definitions.ExtendModel(result.FirstTrial)
		}
		for width, mask := range result.Widths {
			h.testedWidths[width] |= mask
		}
		if result.Model == nil {
			return nil
		}
		model := definitions.ExtendModel(result.Model)
		assignment := h.synthesizeAssignment(model)
		if assignment == nil {
			return model
		}
		h.addAssignment(assignment)
		budget = max(budget/2, budget-result.Spent)
	}
	return nil
}

// proofGoal selects the inputs for which a problem is to be proved.
type proofGoal struct {
	// condition restricts the inputs, unless it is nil.
	condition *term.Term
	// widths has a value for each of the problem's Widths, or is nil for all values.
	widths []int
}

// prove decides goal within budget. The status is Unsat if the problem holds, and Sat if Model is a counterexample.
func (h *cegisLoop) prove(
	ctx context.Context,
	s *solver.Solver,
	goal proofGoal,
	budget time.Duration,
) (term.Result, error) {
	b, premise := h.Terms, h.premise
	if goal.condition != nil {
		premise = b.And(premise, goal.condition)
	}
	var spent time.Duration
	for iteration := 0; ; iteration++ {
		query := b.And(premise, b.Not(h.refinedByCandidates))
		var universal []*term.Term
		if iteration == maxProofIterations {
			query = b.And(query, b.Not(h.Refines))
			for _, c := range h.Choices {
				universal = append(universal, c.Var)
			}
		}
		result, err := h.solveAtWidths(ctx, s, query, universal, goal.widths, budget-spent)
		spent += result.Spent
		result.Spent = spent
		if err != nil || result.Status != term.Sat {
			return result, err
		}
		assignment := h.synthesizeAssignment(result.Model)
		if assignment == nil {
			return result, nil
		}
		h.addAssignment(assignment)
		if universal != nil || spent >= budget {
			return term.Result{Status: term.Unknown, Spent: spent}, nil
		}
	}
}

// solveAtWidths solves query, for all values of the variables in universal, with the problem's widths replaced by
// widths. A model is in terms of the original variables.
func (h *cegisLoop) solveAtWidths(
	ctx context.Context, s *solver.Solver, query *term.Term, universal []*term.Term, widths []int, budget time.Duration,
) (result term.Result, err error) {
	instances := map[*term.Term]*term.Term{}
	for i, width := range widths {
		instances[h.Widths[i].Var] = h.Terms.Int(term.WidthSort(), width)
	}
	variables := term.Variables(query)
	query = h.Terms.Substitute(query, instances)
	if universal == nil {
		result, err = s.Solve(ctx, h.Terms, query, budget)
	} else {
		for i, v := range universal {
			universal[i] = h.Terms.Substitute(v, instances)
		}
		result, err = s.SolveForAll(ctx, query, universal, budget)
	}
	if result.Status == term.Sat {
		model := term.Model{}
		for _, v := range variables {
			model[v] = result.Model.Eval(instances[v])
		}
		result.Model = model
	}
	return result, err
}

// synthesizeAssignment returns an assignment that makes the target a refinement in model, or nil if it finds none.
func (h *cegisLoop) synthesizeAssignment(model term.Model) []*term.Term {
	if len(h.Choices) == 0 {
		return nil
	}
	assignment := h.getDefaultAssignment()
	for i, isRefined := range h.refinedParts {
		if !model.Holds(isRefined) && !h.selectCandidates(h.Parts[i], model, assignment) &&
			!h.selectConstants(h.Parts[i], model, assignment) {
			return nil
		}
	}
	return assignment
}

// instantiatePart copies part into b, with encodeChoice(i) for choice i and the values of model for other variables.
func (h *cegisLoop) instantiatePart(
	b *term.Builder, part *term.Term, model term.Model, encodeChoice func(i int) *term.Term,
) *term.Term {
	replacements := map[*term.Term]*term.Term{}
	for _, i := range h.FindChoices(part) {
		replacements[h.Choices[i].Var] = encodeChoice(i)
	}
	for _, v := range term.Variables(part) {
		if replacements[v] == nil {
			replacements[v] = b.Const(model.Eval(v))
		}
	}
	return b.Substitute(part, replacements)
}

// selectCandidates sets the choices of part in assignment to candidates that satisfy it in model, if there are any.
func (h *cegisLoop) selectCandidates(part *term.Term, model term.Model, assignment []*term.Term) bool {
	var b term.Builder
	selectors := map[int]*term.Term{}
	goal := h.instantiatePart(&b, part, model, func(i int) *term.Term {
		candidates := h.Choices[i].Candidates
		selectors[i] = b.Var(term.Int(max(1, bits.Len(uint(len(candidates)-1)))))
		selected := b.Const(model.Eval(candidates[0]))
		for k := 1; k < len(candidates); k++ {
			selected = b.Ite(b.EqInt(selectors[i], k), b.Const(model.Eval(candidates[k])), selected)
		}
		return selected
	})
	found := h.findModel(b.Bool(true), goal, synthesisBudget/16).Model
	if found == nil {
		return false
	}
	for _, i := range slices.Sorted(maps.Keys(selectors)) {
		// Earlier candidates suit more inputs.
		selector, k := selectors[i], 0
		for found[selector] = selector.Sort.Num(0); !found.Holds(goal); found[selector] = selector.Sort.Num(k) {
			k++
		}
		assignment[i] = h.Choices[i].Candidates[k]
	}
	return true
}

// selectConstants sets the choices of part in assignment to constants that satisfy it in model, if it finds any.
func (h *cegisLoop) selectConstants(part *term.Term, model term.Model, assignment []*term.Term) bool {
	var b term.Builder
	values := map[int]*term.Term{}
	maxWidth := 1
	goal := h.instantiatePart(&b, part, model, func(i int) *term.Term {
		values[i] = b.Var(term.SortOf(model.Eval(h.Choices[i].Var)))
		maxWidth = max(maxWidth, values[i].Bits)
		return values[i]
	})
	// A constant suits few other inputs, unless it is very narrow.
	h.iterationCount += min(maxWidth, maxIterations/4)
	found := h.findModel(b.Bool(true), goal, synthesisBudget).Model
	for _, i := range slices.Sorted(maps.Keys(values)) {
		sort, constant := h.Choices[i].Var.Sort, found.Eval(values[i])
		if sort.IsParametric() {
			assignment[i] = h.Terms.ZExtOrTruncTo(h.Terms.Const(constant.SExtOrTrunc(sort.Bits)), sort)
		} else {
			assignment[i] = h.Terms.Const(constant)
		}
	}
	return found != nil
}

// minimizeModel simplifies the values of the counterexample model, and adds the choices with which to display it.
func (h *cegisLoop) minimizeModel(model term.Model) term.Model {
	isCounterexample := func() bool {
		return model.Holds(h.premise) && !model.Holds(h.refinedByCandidates) && h.synthesizeAssignment(model) == nil
	}
	variables := term.Variables(h.premise, h.refinedByCandidates)
	for range 2 {
		for _, v := range variables {
			original := model.Eval(v)
			for _, simpler := range listSimpleValues(term.SortOf(original)) {
				model[v] = simpler
				if simpler.Eq(original) || isCounterexample() {
					break
				}
				model[v] = original
			}
		}
	}
	for _, c := range h.Choices {
		model[c.Var] = model.Eval(c.Candidates[0])
	}
	return model
}

func listSimpleValues(s term.Sort) []ir.Num {
	if s.IsFloat() {
		return []ir.Num{ir.FloatOf(s.Format, 1), s.Num(0), ir.FloatOf(s.Format, -1), term.DefaultNaN(s.Format)}
	}
	return []ir.Num{s.Num(0), s.Num(1), s.Num(2), s.Num(-1)}
}
