package match

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// matchValue tries constant folding at v, and then the cases that have all traits in required. At depth 0 it commits
// the first that fires. At a greater depth it leaves the result in c.result.
func (c *Context) matchValue(v *ir.Value, demand Demand, required Traits) bool {
	rules := &c.rules.byOpcode[v.Code]
	if demand == DemandAll && rules.constantFoldRule != disabledRule {
		c.result = c.foldConstants(v, rules)
		if c.result != nil && c.acceptResult(v, &Case{Rule: v.Op.Def.Name}, rules.constantFoldRule, len(c.newOps)) {
			return true
		}
		// Constants that did not fold give poison or undefined behavior, which such a dialect leaves in the program.
		if !c.dialect.FoldsPoison && rules.eval != nil && !slices.ContainsFunc(v.Op.Args, isNotNumeric) {
			return false
		}
	}
	if c.config.FoldsOnly {
		required |= IsFold
	}
	excluded := c.getExcludedTraits(v)
	if required&excluded != 0 {
		return false
	}
	for i := range rules.matchers[demand] {
		if c.runMatcher(&rules.matchers[demand][i], v, required, required|excluded) {
			return true
		}
	}
	return false
}

func isNotNumeric(v *ir.Value) bool { return v.PoisonFreeNumbers() == nil }

// getExcludedTraits returns the traits that prevent a case from being tried at v.
func (c *Context) getExcludedTraits(v *ir.Value) (excluded Traits) {
	if c.fn.NonDefaultFloatEnv {
		excluded |= UsesFloats
	}
	if !v.Op.Def.Is(ir.HasFolder) {
		excluded |= IsFold
	}
	if c.currentFrame().insertionPoint == nil {
		excluded |= NeedsDominanceCheck
	}
	if c.demand.HasOtherUses && c.depth == 0 {
		excluded |= CreatesOps
	}
	return excluded
}

// runMatcher tries the variants that the decision tree of m finds at v, in order of priority, until one fires. Of the
// traits in traitMask, a case must have exactly those in required.
func (c *Context) runMatcher(m *indexedMatcher, v *ir.Value, required, traitMask Traits) (fired bool) {
	frame := c.currentFrame()
	found := &frame.candidates
	m.Find(v, found)
	if found.nonZeroWords == 0 {
		return false
	}
	cases, variants := m.Cases, m.Variants
	// The failures of the variants of one rule are reported as one.
	currentRule, furthestFailure := int32(disabledRule), Mismatch
	// The loops continue after a case fires, to leave the set empty.
	for ; found.nonZeroWords != 0; found.nonZeroWords &= found.nonZeroWords - 1 {
		wordIndex := bits.TrailingZeros32(found.nonZeroWords) & (len(found.words) - 1)
		word := found.words[wordIndex]
		found.words[wordIndex] = 0
		for ; word != 0 && !fired; word &= word - 1 {
			variant := variants[wordIndex<<6+bits.TrailingZeros64(word)]
			ruleCase := &cases[variant.Case]
			traits := ruleCase.Traits
			if traits&traitMask != required || ruleCase.Dialect != c.dialectIndex && traits&DialectSpecific != 0 {
				continue
			}
			frame.keepsFlags = true
			rule := int32(0)
			if m.ruleIndices != nil {
				rule = m.ruleIndices[variant.Case]
				if rule == disabledRule {
					continue
				}
				if rule != currentRule {
					c.reportFailure(currentRule, v, furthestFailure)
					currentRule, furthestFailure = rule, Mismatch
				}
			}
			start := checkpoint{len(c.newOps), len(c.innerRules)}
			c.beginCase(frame, traits)
			outcome := ruleCase.Apply(c, v, int(variant.Swap))
			if outcome == Fired || len(c.newOps) != start.opCount || len(c.innerRules) != start.innerRuleCount {
				outcome = c.commitOrRollback(outcome, ruleCase, rule, v, start)
				fired = outcome == Fired
			}
			furthestFailure = selectFurthestFailure(furthestFailure, outcome)
		}
	}
	if currentRule != disabledRule && !fired {
		c.reportFailure(currentRule, v, furthestFailure)
	}
	return fired
}

func (c *Context) beginCase(frame *frame, traits Traits) {
	frame.traits = traits
	c.hasFailed = false
	if traits&MatchesThroughPhi != 0 || frame.noContextOp {
		c.SetContextOp(nil)
	} else {
		c.SetContextOp(frame.insertionPoint)
	}
}

func (c *Context) reportFailure(rule int32, v *ir.Value, outcome Outcome) {
	if outcome != Mismatch && c.depth == 0 && c.config.ReportFailure != nil {
		c.config.ReportFailure(int(rule), v, outcome)
	}
}

// checkpoint is the lengths of newOps and innerRules when a case starts.
type checkpoint struct{ opCount, innerRuleCount int }

// commitOrRollback accepts the result of ruleCase at v, or erases everything that it has created since start.
func (c *Context) commitOrRollback(outcome Outcome, ruleCase *Case, rule int32, v *ir.Value, start checkpoint) Outcome {
	if outcome == Fired {
		if !c.hasFailed && c.acceptResult(v, ruleCase, rule, start.opCount) {
			return Fired
		}
		outcome = Declined
	}
	for _, op := range slices.Backward(c.newOps[start.opCount:]) {
		op.Erase()
	}
	c.newOps = c.newOps[:start.opCount]
	c.innerRules = c.innerRules[:start.innerRuleCount]
	return outcome
}

// acceptResult commits c.result as the replacement of v. If v is detached, it leaves the result to the enclosing case
// instead. The ops from c.newOps[firstNewOp] on belong to ruleCase.
func (c *Context) acceptResult(v *ir.Value, ruleCase *Case, rule int32, firstNewOp int) bool {
	if c.result == v || c.result != nil && c.result.Type != v.Type {
		return false
	}
	for _, op := range c.newOps[firstNewOp:] {
		if slices.Contains(op.Args, v) {
			return false
		}
	}
	if c.depth == 0 {
		return c.commitResult(v, ruleCase, rule)
	}
	if c.rules.names != nil {
		c.innerRules = append(c.innerRules, int(rule))
	}
	return c.result != nil
}

func (c *Context) commitResult(root *ir.Value, ruleCase *Case, rule int32) bool {
	c.eraseUnusedNewOps()
	c.rewrite = Rewrite{
		Rule: int(rule), InnerRules: c.innerRules, Name: ruleCase.Rule, Traits: ruleCase.Traits,
		Root: root, Result: c.result, NewOps: c.newOps,
	}
	if c.demand.User != nil {
		c.rewrite.DemandedUse = &c.demand.DemandedUse
	}
	if !c.config.Commit(&c.rewrite) {
		return false
	}
	c.newOps = c.newOps[:0]
	c.innerRules = c.innerRules[:0]
	return true
}

// eraseUnusedNewOps erases the new ops that c.result does not need, such as those of an untaken conditional.
func (c *Context) eraseUnusedNewOps() {
	for i, op := range slices.Backward(c.newOps) {
		if op.IsUnused() && &op.Value != c.result {
			op.Erase()
			c.newOps = slices.Delete(c.newOps, i, i+1)
		}
	}
}
