package verify

import (
	"cmp"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/gen/verify/term"
)

// This file tests a case region by region, most common types first. The regions that pass are the case's domain. It
// uses no external solver and counts work instead of time, so the domain is the same on every machine.

// Budgets are in nominal nanoseconds.
const (
	// The work for one case, after which no further region is started.
	elementwiseCaseBudget = 6_000_000
	floatCaseBudget       = 30_000_000
	structuredCaseBudget  = 60_000_000
	// A bitcast multiplies the combinations of lane counts by those of concrete widths.
	bitcastCaseBudget = 150_000_000
	// These multiply that budget for regions up to maxCommonRank, and until a region has passed.
	commonOverrunFactor = 3
	emptyOverrunFactor  = 10
	maxCommonRank       = 2

	// The search budgets of the first region of a rule, of the first region of a case, and of any other region.
	firstRuleRegionBudget = 2_500_000
	firstCaseRegionBudget = 1_000_000
	regionBudget          = 100_000
	// A float region needs more trials to find a rounding error. An index region is outside the domain if it fails,
	// so a later proof cannot correct a missed failure.
	floatRegionBudget = 600_000
	indexRegionBudget = 600_000
	// testFormatBoost multiplies the search budgets once a test format has shown a failure.
	testFormatBoost = 8
	// maxUndecidedFormats is the number of failed proofs at real formats after which no further region is started.
	maxUndecidedFormats = 6

	// coverageBudget is the solver's budget for inputs that the search did not reach, and maxCoverageTerms the size of
	// the largest query for them. commonCoverageFactor multiplies both for the regions up to maxCommonRank.
	coverageBudget       = 15 * time.Millisecond
	maxCoverageTerms     = 1500
	commonCoverageFactor = 10
	// minWorkLimit is the work of a case before which commonCoverageFactor always applies.
	minWorkLimit = 150_000_000
)

// minTrialCount is the number of trials below which a problem is searched again with a larger budget.
const minTrialCount = 16

// counterexample is a model in which the result does not refine the pattern.
type counterexample struct {
	*cegisLoop
	model term.Model
}

// testedRegion is a region that passed, with its problems that are not vacuous.
type testedRegion struct {
	symbolic.CheckedRegion
	loops []*cegisLoop
	// testedWidths has, for each dimension, bit w-1 set if a trial of an earlier problem had width w.
	testedWidths map[int]uint64
}

// caseChecker holds the state of checking one case.
type caseChecker struct {
	*worker
	explorer *symbolic.Explorer

	regions        []testedRegion
	counterexample *counterexample
	// unsupported is the reason why the first region that could not be checked was left out.
	unsupported string
	// isTyped means that some types satisfy the case, and needsReals that it holds only over the reals.
	isTyped, needsReals bool
	// dependsOnFormat means that the case fails at a test format. A real format may then fail on inputs too rare for
	// the search, so its region needs a proof.
	dependsOnFormat bool
	// undecidedFormatCount is the number of regions for which that proof did not finish.
	undecidedFormatCount int
	trialCount           int
	work                 int
	// searchFactor multiplies the search budgets.
	searchFactor int
	// coverageFactor multiplies the limits of the solver for the current region.
	coverageFactor int
	// workLimit is the work beyond which the solver has the limits of an uncommon region.
	workLimit int
}

func (w *worker) newCaseChecker(c *types.Case, repair symbolic.Repair) *caseChecker {
	return &caseChecker{worker: w, explorer: symbolic.NewExplorer(w.program, c, repair), searchFactor: 1}
}

// testRegions tests the subregions of start until the budget is spent or one has a counterexample.
func (c *caseChecker) testRegions(start symbolic.Region) error {
	c.searcher.Random = 0
	var queue regionQueue
	queue.addRegions(start)
	budget := elementwiseCaseBudget
	for queue.Len() > 0 && c.counterexample == nil && c.ctx.Err() == nil {
		region := queue.takeRegion()
		switch {
		case region.HasTestFormat() && (region.HasFixedStructure() || c.dependsOnFormat):
			continue
		case region.HasFixedStructure() && c.explorer.HasBitcast():
			budget = bitcastCaseBudget
		case region.HasFixedStructure():
			budget = structuredCaseBudget
		case region.HasFloat() || region.HasPointer():
			budget = max(budget, floatCaseBudget)
		}
		limit := budget * c.searchFactor
		if len(c.regions) == 0 {
			limit *= emptyOverrunFactor
		} else if region.Rank <= maxCommonRank {
			limit *= commonOverrunFactor
		}
		if c.work >= limit || c.undecidedFormatCount == maxUndecidedFormats {
			break
		}
		c.workLimit = max(limit, minWorkLimit)
		// Searching a region costs several times as much as encoding it.
		exploration, err := c.explorer.Explore(region, max(limit-c.work, budget)/8)
		if err != nil {
			return err
		}
		c.work += exploration.Work
		queue.addRegions(exploration.Subregions...)
		c.unsupported = cmp.Or(c.unsupported, exploration.Unsupported)
		if exploration.Unsupported == "" && len(exploration.Problems) > 0 {
			c.isTyped = true
			queue.addRegions(c.testRegion(region, exploration.Problems)...)
		}
	}
	return c.ctx.Err()
}

// getSearchBudget returns the budget for all problems of region.
func (c *caseChecker) getSearchBudget(region symbolic.Region) int {
	budget := regionBudget
	switch {
	case region.HasIndex():
		budget = indexRegionBudget
	case region.HasFloat() && !region.HasFixedStructure():
		budget = floatRegionBudget
	}
	if len(c.regions) == 0 {
		budget = max(budget, firstCaseRegionBudget, firstRuleRegionBudget/len(c.explorer.Case.Rule.Cases))
	}
	return budget * c.searchFactor
}

// testRegion tests the problems of region, and records the region if all pass. It returns regions to try instead.
func (c *caseChecker) testRegion(region symbolic.Region, problems []*symbolic.Problem) []symbolic.Region {
	tested := testedRegion{
		CheckedRegion: symbolic.CheckedRegion{Region: region, UncheckedWidths: map[int]uint64{}},
		testedWidths:  map[int]uint64{},
	}
	budget := c.getSearchBudget(region) / len(problems)
	c.coverageFactor = 1
	if region.Rank <= maxCommonRank || len(c.regions) == 0 {
		c.coverageFactor = commonCoverageFactor
	}
	for _, p := range problems {
		if p.Unsupported != "" {
			if c.solvePremise(p, p.Premise).Status != term.Unsat {
				c.unsupported = cmp.Or(c.unsupported, p.Unsupported)
				return nil
			}
			continue
		}
		loop := newCEGISLoop(p, &c.searcher)
		outcome := c.testProblem(loop, &tested, budget)
		c.work += loop.work * estimateSlowdown(region, p)
		switch outcome.Status {
		case term.Sat:
			if loop.overReals && p.HasOutOfRangeConstant() {
				return nil // the rule may be right for the formats that can hold its constants
			}
			return c.handleFailure(region, &counterexample{loop, outcome.Model})
		case term.Unknown, term.Interrupted:
			if c.dependsOnFormat {
				c.undecidedFormatCount++
				c.unsupported = "it is wrong at a float format of 6 or 8 bits, and no real format could be proved"
			}
			return nil
		case term.Unsat:
		}
		if !loop.isVacuous {
			tested.loops = append(tested.loops, loop)
			tested.Assumptions |= p.Assumptions
		}
	}
	if len(tested.loops) > 0 && !region.HasTestFormat() {
		c.regions = append(c.regions, tested)
		for _, loop := range tested.loops {
			c.trialCount += max(1, loop.trials)
			c.needsReals = c.needsReals || loop.overReals
		}
	}
	return nil
}

// handleFailure records found, a counterexample in region, unless that region may be left out of the domain. It returns
// regions to try instead.
func (c *caseChecker) handleFailure(region symbolic.Region, found *counterexample) []symbolic.Region {
	switch {
	case region.HasTestFormat():
		// A rule may rely on what all real formats have in common. If it does not, they have a counterexample too.
		c.searchFactor, c.dependsOnFormat = testFormatBoost, true
	case !region.HasIndex() || c.explorer.NamesIndex():
		c.counterexample = found
	case !region.DropsFlags && found.NewFlags(found.model) != 0:
		region.DropsFlags = true
		return []symbolic.Region{region}
	}
	return nil
}

// testProblem searches for a counterexample to the problem of loop. The status is Sat if there is one, Unsat if the
// problem passed or is vacuous, and Unknown if no trial satisfied the premise.
func (c *caseChecker) testProblem(loop *cegisLoop, region *testedRegion, budget int) term.Result {
	always := loop.Terms.Bool(true)
	budget = max(budget, loop.estimateMinBudget())
	model := c.searchProblem(loop, always, budget, region.Region)
	if model == nil && loop.trials == 0 {
		result := c.solvePremise(loop.Problem, loop.Premise)
		if result.Status == term.Unsat {
			loop.isVacuous = true
			return result
		}
		loop.start = result.Model
	}
	if model == nil && loop.trials < minTrialCount {
		model = c.searchProblem(loop, always, 2*budget, region.Region)
	}
	switch {
	case model != nil:
		return term.Result{Status: term.Sat, Model: model}
	case loop.trials == 0 || c.dependsOnFormat && !loop.overReals && !region.HasTestFormat():
		return c.proveInProcess(loop, always, region.Region)
	}
	result := c.coverWidths(loop, region, budget)
	if result.Status == term.Unsat && isUserRule(c.explorer.Case.Rule) {
		return c.coverBranches(loop, region, budget)
	}
	return result
}

// coverBranches tests each branch of the problem of loop, or shows that it is infeasible. The status is as for
// testProblem. If a branch is undecided only at wide parametric types, it removes those widths from region instead.
func (c *caseChecker) coverBranches(loop *cegisLoop, region *testedRegion, budget int) term.Result {
	const maxBranchCount, maxFallbackWidth = 32, 16
	b := loop.Terms
	branches := slices.Concat(loop.Branches, listResidueEqualities(loop))
	for _, branch := range branches[:min(len(branches), maxBranchCount)] {
		result := c.coverCondition(loop, branch, budget/4, region.Region)
		if result.Status == term.Unknown && len(loop.Widths) > 0 {
			for _, width := range loop.Widths {
				branch = b.And(branch, encodeWidthSet(b, width.Var, 1<<maxFallbackWidth-1))
				for _, dimension := range width.Dimensions {
					region.UncheckedWidths[dimension] |= ^uint64(1<<maxFallbackWidth - 1)
				}
			}
			result = c.coverCondition(loop, branch, budget/4, region.Region)
		}
		if result.Status != term.Unsat {
			return result
		}
	}
	return term.Result{Status: term.Unsat}
}

// coverCondition is testCondition, but uses the solver only if a search does not satisfy condition.
func (c *caseChecker) coverCondition(
	loop *cegisLoop, condition *term.Term, budget int, region symbolic.Region,
) term.Result {
	earlierTrials := loop.trials
	if model := c.searchProblem(loop, condition, budget, region); model != nil {
		return term.Result{Status: term.Sat, Model: model}
	}
	if loop.trials > earlierTrials {
		return term.Result{Status: term.Unsat}
	}
	return c.testCondition(loop, condition, budget, region)
}

// searchProblem returns a counterexample that satisfies condition, or nil. Where the flags of the pattern allow it, a
// problem that fails exactly is checked over the reals instead.
func (c *caseChecker) searchProblem(
	loop *cegisLoop,
	condition *term.Term,
	budget int,
	region symbolic.Region,
) term.Model {
	model := loop.findCounterexample(condition, budget)
	if model != nil && model.Holds(loop.Licensed) {
		return c.switchToReals(loop, model, budget, region)
	}
	return model
}

// switchToReals restricts the exact check of loop to the flags that do not allow an algebraic rewrite, and checks the
// other flags, with which witness fails, over the reals. It returns a counterexample or nil.
func (c *caseChecker) switchToReals(
	loop *cegisLoop, witness term.Model, budget int, region symbolic.Region,
) term.Model {
	loop.premise = loop.Terms.And(loop.premise, loop.Terms.Not(loop.Licensed))
	model := loop.findCounterexample(loop.Terms.Bool(true), budget)
	if model != nil || region.HasTestFormat() {
		return model
	}
	loop.overReals = true
	return loop.checkOverReals(witness)
}

// solvePremise decides in process whether premise, a term of p, is satisfiable.
func (c *caseChecker) solvePremise(p *symbolic.Problem, premise *term.Term) term.Result {
	if result := c.solveInProcess(p, p.SelectWidthClauses(premise)); result.Status == term.Unsat {
		return result
	}
	return c.solveInProcess(p, premise)
}

func (c *caseChecker) getCoverageBudget() time.Duration {
	return max(coverageBudget, min(time.Duration(c.coverageFactor)*coverageBudget, time.Duration(c.workLimit-c.work)))
}

func (c *caseChecker) solveInProcess(p *symbolic.Problem, query *term.Term) term.Result {
	switch {
	case query.Is(1):
		return term.Result{Status: term.Sat}
	case query.Is(0):
		return term.Result{Status: term.Unsat}
	case len(term.Subterms(query)) > c.coverageFactor*maxCoverageTerms:
		return term.Result{Status: term.Unknown}
	}
	result, _ := c.goSolver.Solve(c.ctx, p.Terms, query, c.getCoverageBudget()) // only Z3 can fail
	c.work += int(result.Spent)
	return result
}

// proveInProcess proves the problem of loop in process under condition, for which the trials are insufficient.
func (c *caseChecker) proveInProcess(loop *cegisLoop, condition *term.Term, region symbolic.Region) term.Result {
	if len(term.Subterms(loop.Premise, loop.Refines)) > c.coverageFactor*maxCoverageTerms {
		return term.Result{Status: term.Unknown}
	}
	result, _ := loop.prove(
		c.ctx,
		c.goSolver,
		proofGoal{condition: condition},
		2*c.getCoverageBudget(),
	) // only Z3 can fail
	c.work += int(result.Spent)
	if result.Status == term.Sat && result.Model.Holds(loop.Licensed) {
		return term.Result{Status: term.Unknown}
	}
	return result
}

// narrowWidths is the mask of the widths 1 to 4. Their values are so few that the search misses none for lack of luck.
const narrowWidths = 0xf

// coverWidths checks the widths of each parametric type at which loop has had no trial. It removes from region those
// that it cannot check. A region with a fixed structure has many similar problems, which share their trials.
func (c *caseChecker) coverWidths(loop *cegisLoop, region *testedRegion, budget int) term.Result {
	for _, width := range loop.Widths {
		if _, isTracked := loop.testedWidths[width.Var]; !isTracked || width.Dimensions == nil {
			continue
		}
		if region.HasFixedStructure() {
			loop.testedWidths[width.Var] |= region.testedWidths[width.Dimensions[0]]
		}
		result, missing := c.coverWidth(loop, region, width, budget)
		region.testedWidths[width.Dimensions[0]] |= loop.testedWidths[width.Var]
		if result.Status == term.Sat {
			return result
		}
		for _, dimension := range width.Dimensions {
			if result.Status != term.Unsat {
				region.UncheckedWidths[dimension] |= missing
			}
		}
	}
	return term.Result{Status: term.Unsat}
}

// coverWidth checks the values of width at which loop has had no trial. If the status is Unknown, missing has bit w-1
// set for each width w that remains unchecked.
func (c *caseChecker) coverWidth(
	loop *cegisLoop, region *testedRegion, width symbolic.Width, budget int,
) (result term.Result, missing uint64) {
	const maxSearchCount = 12
	b := loop.Terms
	var isMissing *term.Term
	for searchCount := 0; ; searchCount++ {
		previous := missing
		missing = ^loop.testedWidths[width.Var] &^ narrowWidths &^ region.UncheckedWidths[width.Dimensions[0]]
		if missing == 0 {
			return term.Result{Status: term.Unsat}, 0
		}
		isMissing = encodeWidthSet(b, width.Var, missing)
		premise := b.And(loop.Premise, isMissing)
		result = c.solveInProcess(loop.Problem, loop.SelectWidthClauses(premise))
		isStalled := missing == previous
		if loop.start == nil && searchCount > 0 {
			loop.start = loop.firstTrial
			isStalled = isStalled && loop.start == nil
		}
		if isStalled && result.Status != term.Unsat {
			result = c.solveInProcess(loop.Problem, premise)
			loop.start = result.Model
		}
		if result.Status == term.Unsat {
			return result, 0
		}
		if isStalled && result.Status != term.Sat || searchCount == maxSearchCount {
			break
		}
		if model := c.searchProblem(loop, isMissing, budget/3, region.Region); model != nil {
			return term.Result{Status: term.Sat, Model: model}, missing
		}
	}
	result = c.proveInProcess(loop, isMissing, region.Region)
	// The widths that programs use are tried one at a time.
	for _, common := range []int{8, 16, 32, 64} {
		if bit := uint64(1) << (common - 1); result.Status == term.Unknown && missing&bit != 0 {
			atWidth := c.testCondition(loop, b.EqInt(width.Var, common), budget, region.Region)
			if atWidth.Status == term.Sat {
				return atWidth, missing
			}
			if atWidth.Status == term.Unsat {
				missing &^= bit
			}
		}
	}
	return result, missing
}

// testCondition tests loop under condition, starting from a model that the solver finds. The status is as for
// testProblem.
func (c *caseChecker) testCondition(
	loop *cegisLoop,
	condition *term.Term,
	budget int,
	region symbolic.Region,
) term.Result {
	result := c.solveInProcess(loop.Problem, loop.Terms.And(loop.Premise, condition))
	if result.Status != term.Sat {
		return result
	}
	loop.start = result.Model
	if model := c.searchProblem(loop, condition, budget, region); model != nil {
		return term.Result{Status: term.Sat, Model: model}
	}
	return term.Result{Status: term.Unsat}
}

// encodeWidthSet returns the condition that bit width-1 is set in mask.
func encodeWidthSet(b *term.Builder, width *term.Term, mask uint64) *term.Term {
	var alternatives []*term.Term
	for w := 1; w <= term.MaxParametricWidth; w++ {
		if mask>>(w-1)&1 != 0 {
			alternatives = append(alternatives, b.EqInt(width, w))
		}
	}
	return b.Or(alternatives...)
}

// listCheckedRegions returns the regions that passed.
func (c *caseChecker) listCheckedRegions() []symbolic.CheckedRegion {
	regions := make([]symbolic.CheckedRegion, len(c.regions))
	for i, r := range c.regions {
		regions[i] = r.CheckedRegion
	}
	return slices.Clip(regions)
}

// releaseProblems frees the terms of the regions, which only a proof needs.
func (c *caseChecker) releaseProblems() {
	for i := range c.regions {
		c.regions[i].loops = nil
	}
}

// estimateSlowdown returns the factor by which the search underestimates its work on p, a problem of region, because
// its integers have several words.
func estimateSlowdown(region symbolic.Region, p *symbolic.Problem) int {
	const accurateBits, reversalFactor = 128, 16
	width := region.FindMaxWidth()
	factor := max(1, width/accurateBits)
	isReversal := func(t *term.Term) bool { return t.Op == term.BitReverse || t.Op == term.ByteSwap }
	if width > 64 && slices.ContainsFunc(term.Subterms(p.Refines), isReversal) {
		factor *= reversalFactor
	}
	return factor
}
