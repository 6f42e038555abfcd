package verify

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/reals"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

const (
	// realPointCount is the number of points, found by searching the premise, at which the two sides are compared as
	// exact rationals. Two different rational functions rarely agree at even one random point.
	realPointCount = 16
	// branchPointCount is the number of further points in each branch.
	branchPointCount = 4
	// realSearchBudget is the search budget for one such point.
	realSearchBudget = 400_000
	// maxSpecialPoints bounds the combinations of special values. Beyond it they are sampled rather than enumerated.
	maxSpecialPoints = 512
)

// realChecker checks a problem with the arithmetic that has reassoc done exactly.
type realChecker struct {
	*cegisLoop
	evaluator reals.Evaluator
	// premise is that of the problem, where its flags allow reassociation.
	premise   *term.Term
	floatVars []*term.Term
}

// checkOverReals checks the inputs for which h.Licensed holds, given witness, one of them on which the rule fails in
// floating point. It returns an input on which the rule also fails in exact arithmetic, or nil.
func (h *cegisLoop) checkOverReals(witness term.Model) term.Model {
	b := h.Terms
	c := realChecker{cegisLoop: h, premise: b.And(h.Premise, h.Licensed)}
	c.evaluator.Choices = map[*term.Term][]*term.Term{}
	for _, choice := range h.Choices {
		c.evaluator.Choices[choice.Var] = choice.Candidates
		if choice.Zero != 0 {
			c.evaluator.Choices[choice.Var] = choice.Candidates[:2] // keeping and flipping give both signs
		}
	}
	c.floatVars = slices.DeleteFunc(term.Variables(c.premise, h.Refines), func(v *term.Term) bool {
		return !v.IsFloat() || c.evaluator.Choices[v] != nil
	})
	// Searching for a failure in floating point reaches guards of any magnitude, and the equalities in comparisons.
	points := []term.Model{witness}
	for range realPointCount {
		if point := h.findModel(c.premise, b.Not(h.refinedByCandidates), realSearchBudget).Model; point != nil {
			points = append(points, point)
		}
	}
	for _, point := range points {
		if model := c.checkPoint(point, c.premise); model != nil {
			return model
		}
	}
	if model := c.checkSpecialValues(points); model != nil {
		return model
	}
	return c.checkBranches()
}

// checkBranches returns a counterexample in one of the branches of the problem, or nil. It restores the random state
// and the work count, so that the branches do not take the budget of other regions.
func (c *realChecker) checkBranches() term.Model {
	random, work := c.searcher.Random, c.work
	defer func() { c.searcher.Random, c.work = random, work }()
	b := c.Terms
	var points []term.Model
	for _, branch := range c.listBranches() {
		premise := b.And(c.premise, branch)
		for range branchPointCount {
			point := c.findModel(premise, b.Not(c.refinedByCandidates), realSearchBudget).Model
			if point == nil {
				break
			}
			if model := c.checkPoint(point, premise); model != nil {
				return model
			}
			points = append(points, point)
		}
	}
	if points == nil {
		return nil
	}
	return c.checkSpecialValues(points)
}

// checkPoint returns point, or a variant of it that satisfies premise, if that is a counterexample, and otherwise nil.
func (c *realChecker) checkPoint(point term.Model, premise *term.Term) term.Model {
	for _, candidate := range []term.Model{point, c.randomizeSignificands(point, premise)} {
		if c.isCounterexample(candidate) {
			return candidate
		}
	}
	return nil
}

// listBranches returns the path condition of each arm of a select, minimum or maximum, and of each result of a
// comparison. Rounding makes most inputs fail in floating point, so a search without those stays in the likely arms.
func (c *realChecker) listBranches() (branches []*term.Term) {
	b := c.Terms
	defaults := map[*term.Term]*term.Term{}
	for _, choice := range c.Choices {
		defaults[choice.Var] = choice.Candidates[0]
	}
	root := b.Substitute(c.Refines, defaults)
	terms := term.Subterms(root)
	isDataDependent := map[*term.Term]bool{}
	for _, t := range terms {
		isDataDependent[t] = isDataComparison(t) ||
			t.IsConnective() && slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return isDataDependent[arg] })
	}
	paths := map[*term.Term]*term.Term{root: b.Bool(true)}
	addBranches := func(path, condition *term.Term) {
		for _, branch := range []*term.Term{b.And(path, condition), b.And(path, b.Not(condition))} {
			if !slices.Contains(branches, branch) {
				branches = append(branches, branch)
			}
		}
	}
	for _, t := range slices.Backward(terms) {
		path, args := paths[t], t.Args
		switch {
		case path == nil:
			continue
		case t.Op == term.ReplaceNaN:
			args = args[:1] // the other operand is only a payload
		case t.Op == term.FLess || t.Op == term.FEqual && isDataDependent[t]:
			addBranches(path, t)
		case t.Bits > 1 && len(args) > 0 && isDataDependent[args[0]]:
			addBranches(path, args[0])
		}
		for i, arg := range args {
			argPath := path
			if t.Op == term.Ite && i > 0 && isDataDependent[args[0]] {
				argPath = b.And(path, b.Eq(args[0], b.Bool(i == 1)))
			}
			paths[arg] = b.Or(cmp.Or(paths[arg], argPath), argPath)
		}
	}
	return branches
}

// isDataComparison reports whether t is a comparison, other than the test for a zero that nsz adds to every op.
func isDataComparison(t *term.Term) bool {
	switch t.Op {
	case term.FEqual:
		return !slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return arg.IsConst() && arg.Num.IsZero() })
	case term.FLess, term.Eq, term.ULT, term.SLT:
		return t.Args[0].Bits > 1
	default:
		return false
	}
}

// isCounterexample reports whether model satisfies the premise and fails both in exact arithmetic and in floating
// point.
func (c *realChecker) isCounterexample(model term.Model) bool {
	c.evaluator.IsRounded = c.FindRoundedTerms(model)
	failsExactly := slices.ContainsFunc(
		c.Parts,
		func(part *term.Term) bool { return !c.evaluator.CanHold(part, model) },
	)
	return failsExactly && model.Holds(c.premise) && !model.Holds(c.refinedByCandidates) &&
		c.synthesizeAssignment(model) == nil
}

// randomizeSignificands returns point with random fraction bits in each float for which premise allows it. The
// search favors round numbers, at which different functions may agree by chance.
func (c *realChecker) randomizeSignificands(point term.Model, premise *term.Term) term.Model {
	result := maps.Clone(point)
	for _, v := range c.floatVars {
		original := point.Eval(v)
		fraction := c.searcher.Bits(v.Format.Precision() - 1).ZExtOrTrunc(v.Bits)
		result[v] = original.Xor(fraction).WithFormat(v.Format)
		if result[v].IsNaN() || !result.Holds(premise) {
			result[v] = original
		}
	}
	return result
}

// checkSpecialValues replaces the floats of points by each combination of NaN, infinities, zeros, and numbers that
// cancel each other. It returns a counterexample or nil.
func (c *realChecker) checkSpecialValues(points []term.Model) term.Model {
	specials := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	optionCount := len(specials) + 1 // the last option keeps the value
	combinationCount := math.Pow(float64(optionCount), float64(len(c.floatVars)))
	// Each combination is tried at two points, which differ in flags and in the values that are kept.
	for trial := range 2 * int(min(combinationCount, maxSpecialPoints)) {
		model, digits := maps.Clone(points[c.searcher.IntN(len(points))]), trial
		for _, v := range c.floatVars {
			option := digits % optionCount
			digits /= optionCount
			if combinationCount > maxSpecialPoints {
				option = c.searcher.IntN(optionCount)
			}
			if option < len(specials) {
				model[v] = ir.FloatOf(v.Format, specials[option])
			}
		}
		if c.isCounterexample(model) {
			return model
		}
	}
	return nil
}
