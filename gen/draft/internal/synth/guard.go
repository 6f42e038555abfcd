package synth

import (
	"cmp"
	"math"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// The limits and thresholds of the search for a guard.
const (
	maxRefinementRounds = 16
	maxAlternatives     = 3
	// minAlternativeScore is the score that a second or third alternative must add.
	minAlternativeScore = 0.06
	// A guard with alternatives must be short and nearly complete, or it only collects accidents of the small widths.
	maxDisjunctionCost  = 14
	minDisjunctionShare = 0.8
	// A guard that accepts completeShare of the valid points ends the search, unless the next tier may shorten it.
	completeShare = 0.985
)

// Guard is a conjunction of conditions under which a rule was valid at every sampled point.
type Guard struct {
	Conditions []*expr.Term
	// Share is the share of the sampled valid points that it accepts, and Score is Share less its cost.
	Share, Score float64
	Coverage     Coverage
	// Cost is the total cost of Conditions.
	Cost int

	// required has the atoms that hold at almost every valid point, without the most restrictive one.
	required []*expr.Term
}

// guardSearch learns a guard from valid and invalid points, and adds the invalid points that refute it.
type guardSearch struct {
	*sampler
	rule                 *candidate.Rule
	positives, negatives expr.Dataset
	// typicalWord is the first word of positives, and latestWord the last of negatives.
	typicalWord, latestWord expr.Dataset
	atoms                   []*atom
}

// FindGuard returns the best guard under which rule is valid, given the guard that it already has, or nil. The guard
// holds in the example. With isBasic, it has only small atoms and no alternatives.
func (s *Search) FindGuard(rule *candidate.Rule, isBasic bool) *Guard {
	g := &guardSearch{sampler: s.newSampler(s.newMachines(rule, math.MaxInt), false), rule: rule}
	if g.countValidPoints() == 0 {
		return nil
	}
	g.latestWord = g.findCounterexamples(nil)
	if g.latestWord == nil {
		return &Guard{Share: 1, Score: 1, Coverage: g.measureCoverage(nil)}
	}
	g.negatives = slices.Concat(g.latestWord, g.drawWord(eval.Invalid, nil))
	g.drawPositives()
	g.addAtoms(g.latestWord, basicTiers)
	best := g.refineGuard(nil, isBasic)
	for _, tier := range largeTiers {
		isComplete := best != nil && best.Share >= completeShare && best.Cost <= tier.sufficientCost
		if isBasic || isComplete || s.isCanceled() {
			break
		}
		hardNegatives := g.latestWord
		if best != nil {
			hardNegatives = g.drawWord(eval.Invalid, best.required)
		}
		if hardNegatives != nil {
			g.addNegatives(hardNegatives)
			g.addAtoms(hardNegatives, []atomTier{tier})
			best = g.refineGuard(best, false)
		}
	}
	if best != nil {
		best.Coverage = g.measureCoverage(best.Conditions)
	}
	return best
}

func (g *guardSearch) drawPositives() {
	drawEither := func(preferred, other eval.Outcome, count int) expr.Dataset {
		if g.countPoints(preferred) == 0 {
			preferred = other
		}
		return g.drawPoints(preferred, nil, count)
	}
	for i := range positiveWordCount {
		var word expr.Dataset
		if i < positiveWordCount-1 {
			word = drawEither(eval.Typical, eval.Degenerate, wordSize)
		} else {
			word = slices.Concat(drawEither(eval.Typical, eval.Degenerate, wordSize/2),
				drawEither(eval.Degenerate, eval.Typical, wordSize/2))
		}
		if i == 0 {
			g.typicalWord = word
		}
		g.positives = append(g.positives, word...)
	}
}

// addAtoms adds the atoms of tiers that separate the typical points from those of invalidWord.
func (g *guardSearch) addAtoms(invalidWord expr.Dataset, tiers []atomTier) {
	var resultTerms []*expr.Term
	for _, id := range g.rule.FilterNumbers(g.rule.ListCreated()) {
		whole := g.rule.Nodes[id].Term
		for _, term := range append([]*expr.Term{whole}, whole.Args...) {
			if term.HasSymbol && term.Cost > 2 {
				resultTerms = append(resultTerms, term.WithCost(term.Cost-1))
			}
		}
	}
	terms := newBank(g.rule, slices.Concat(g.typicalWord, invalidWord), resultTerms)
	positives, negatives := newWordEvaluator(g.positives), newWordEvaluator(g.negatives)
	examples := make([][]ir.Num, g.rule.CountExampleLanes())
	for lane := range examples {
		examples[lane] = g.rule.GetExampleValues(lane)
	}
	for _, tier := range tiers {
		tier.maxCount = g.scaleLimit(tier.maxCount)
		atomTerms := listAtomTerms(terms, g.typicalWord, invalidWord, tier)
		if tier.operandSize == 1 {
			atomTerms = append(g.listExampleEqualities(), atomTerms...)
		}
		for _, term := range atomTerms {
			a := &atom{term: term, negatives: negatives.appendWords(nil, term)}
			positives.appendWords(a.positives[:0], term)
			a.holdsOnExample = !slices.ContainsFunc(examples, func(symbols []ir.Num) bool {
				return term.Eval(g.rule.Sorts, symbols).IsZero()
			})
			g.atoms = append(g.atoms, a)
		}
	}
	slices.SortStableFunc(g.atoms, func(a, b *atom) int { return cmp.Compare(a.term.Cost, b.term.Cost) })
}

// listExampleEqualities returns, for each symbol whose value in the example is small, the atom that it has that value.
func (g *guardSearch) listExampleEqualities() (terms []*expr.Term) {
	for i, symbol := range g.rule.Symbols {
		literal := expr.NewLiteral(symbol.Class, symbol.Lanes[0])
		if literal.IsRepresentable(g.pools[0].Sorts) {
			terms = append(terms, expr.Apply(expr.Eq, expr.NewSymbol(symbol.Class, i), literal))
		}
	}
	return terms
}

func (g *guardSearch) addNegatives(word expr.Dataset) {
	g.latestWord = word
	g.negatives = append(g.negatives, word...)
	evaluator := newWordEvaluator(word)
	for _, a := range g.atoms {
		a.negatives = evaluator.appendWords(a.negatives, a.term)
	}
}

// refineGuard alternates between learning a guard and refuting it. It returns the first guard that it cannot refute if
// that scores above previous, which may be nil, and otherwise previous.
func (g *guardSearch) refineGuard(previous *Guard, isSingleConjunction bool) *Guard {
	for round := 0; round < maxRefinementRounds && !g.isCanceled(); round++ {
		guard := g.learnGuard(isSingleConjunction)
		if guard == nil || previous != nil && guard.Score <= previous.Score {
			break
		}
		counterexamples := g.findCounterexamples(guard.Conditions)
		if counterexamples == nil {
			return guard
		}
		g.addNegatives(counterexamples)
	}
	return previous
}

// listDistinctAtoms returns the cheapest of each set of atoms that hold at the same points.
func (g *guardSearch) listDistinctAtoms(requiresExample bool) (distinct []*atom) {
	isSeen := make(map[uint64]bool, len(g.atoms))
	for _, a := range g.atoms {
		if requiresExample && !a.holdsOnExample {
			continue
		}
		var hash uint64
		for _, words := range [][]uint64{a.positives[:], a.negatives} {
			for _, word := range words {
				hash = (hash ^ hash>>29 ^ word) * 0x9e3779b97f4a7c15
			}
		}
		if !isSeen[hash] {
			isSeen[hash] = true
			distinct = append(distinct, a)
		}
	}
	return distinct
}

// learnGuard returns a guard that rejects the invalid points so far: a conjunction that holds in the example, and
// alternatives to it for the valid points that remain.
func (g *guardSearch) learnGuard(isSingleConjunction bool) *Guard {
	var uncovered positiveSet
	for i := range uncovered {
		uncovered[i] = math.MaxUint64
	}
	wordCount := g.negatives.Len() / wordSize
	first := findConjunction(g.listDistinctAtoms(true), uncovered, wordCount, math.Inf(-1))
	var alternatives []*conjunction
	for next := first; next != nil; {
		alternatives = append(alternatives, next)
		for i, word := range next.positives {
			uncovered[i] &^= word
		}
		// Degenerate points are not worth an alternative.
		remaining := uncovered
		remaining[positiveWordCount-1] = 0
		canImprove := computeGuardScore(remaining.countPoints(), 0) > minAlternativeScore
		if isSingleConjunction || len(alternatives) == maxAlternatives || !canImprove {
			break
		}
		next = findConjunction(g.listDistinctAtoms(false), remaining, wordCount, minAlternativeScore)
	}
	if first == nil {
		return nil
	}
	for count := len(alternatives); count > 1; count-- {
		guard := newGuard(alternatives[:count])
		if guard.Cost <= maxDisjunctionCost && guard.Share >= minDisjunctionShare {
			return guard
		}
	}
	return newGuard(alternatives[:1])
}

func newGuard(alternatives []*conjunction) *Guard {
	guard := &Guard{Conditions: factorAlternatives(alternatives), required: listRequiredAtoms(alternatives[0])}
	for _, condition := range guard.Conditions {
		guard.Cost += condition.Cost
	}
	var covered positiveSet
	for _, alternative := range alternatives {
		for i, word := range alternative.positives {
			covered[i] |= word
		}
	}
	guard.Share = computeGuardScore(covered.countPoints(), 0)
	guard.Score = computeGuardScore(covered.countPoints(), guard.Cost)
	// An alternative is harder to read than its cost says.
	guard.Score -= minAlternativeScore * float64(len(alternatives)-1)
	return guard
}

func listRequiredAtoms(c *conjunction) (required []*expr.Term) {
	atoms := slices.SortedStableFunc(slices.Values(c.atoms), func(a, b *atom) int {
		return cmp.Or(cmp.Compare(a.positives.countPoints(), b.positives.countPoints()), b.term.Cost-a.term.Cost)
	})
	for _, a := range atoms[1:] {
		if computeGuardScore(a.positives.countPoints(), 0) >= completeShare {
			required = append(required, a.term)
		}
	}
	return required
}

// factorAlternatives returns the disjunction of alternatives as a conjunction: their common atoms, then the rest.
func factorAlternatives(alternatives []*conjunction) (conditions []*expr.Term) {
	var disjuncts []*expr.Term
	for i, alternative := range alternatives {
		var own []*expr.Term
		for _, a := range alternative.atoms {
			isOwn := slices.ContainsFunc(
				alternatives,
				func(c *conjunction) bool { return !slices.Contains(c.atoms, a) },
			)
			if isOwn {
				own = append(own, a.term)
			} else if i == 0 {
				conditions = append(conditions, a.term)
			}
		}
		if own == nil {
			return conditions
		}
		disjuncts = append(disjuncts, expr.Join(expr.BothHold, own))
	}
	return append(conditions, expr.Join(expr.EitherHolds, disjuncts))
}
