package draft

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// splitLanes returns a rule with splat constants for each distinct lane of a lanewise rule. It returns rule itself if
// its constants are splats or it is not lanewise.
func (j *job) splitLanes(rule *candidate.Rule) (instances []*candidate.Rule) {
	if rule.CountExampleLanes() == 1 || j.library.semantics.Compile(rule) == nil {
		return []*candidate.Rule{rule}
	}
	for lane := range rule.CountExampleLanes() {
		instance := rule.Clone()
		for i := range instance.Nodes {
			if node := &instance.Nodes[i]; len(node.Lanes) > 1 {
				node.Lanes = []ir.Num{node.Lanes[lane%len(node.Lanes)]}
				node.Term = expr.NewLiteral(node.Class, node.Lanes[0])
			}
		}
		instances = append(instances, instance)
	}
	return instances
}

// isRefutedByEvaluator reports whether rule fails on some input at the types and constants of its example. That finds
// most invalid rules much sooner than the checker does.
func (j *job) isRefutedByEvaluator(rule *candidate.Rule) bool {
	program := j.library.semantics.Compile(rule)
	return program != nil && isEvaluable(rule) && program.RunExample()
}

// isValidExample reports whether rule is valid at the types and constants of its example.
func (j *job) isValidExample(rule *candidate.Rule) bool {
	return !j.isRefutedByEvaluator(rule) &&
		!slices.ContainsFunc(
			j.splitLanes(rule),
			func(instance *candidate.Rule) bool { return !j.passesCheck(instance) },
		)
}

// pruneExample removes from a concrete rule the facts, fast-math flags and subterms that its validity does not need.
// The flags that cause poison stay for now, since the rule may need them for other constants.
func (j *job) pruneExample(rule *candidate.Rule) *candidate.Rule {
	rule = j.pruneFacts(rule)
	for _, flag := range splitFlags(inexactFlags | ir.NSZ) {
		pruned := rule.Clone()
		hasFlag := false
		for i := range pruned.Nodes {
			hasFlag = hasFlag || pruned.Nodes[i].Flags.Has(flag)
			pruned.Nodes[i].Flags &^= flag
		}
		if hasFlag && j.isValidExample(pruned) {
			rule = pruned
		}
	}
	for _, id := range slices.Backward(rule.ListPattern()) {
		if pruned := replaceByInput(rule, id); pruned != nil && j.isValidExample(pruned) {
			rule = pruned
		}
	}
	return rule
}

// pruneFacts removes each fact without which rule is valid at the types of its example.
func (j *job) pruneFacts(rule *candidate.Rule) *candidate.Rule {
	if len(rule.Facts) > 1 {
		pruned := rule.Clone()
		pruned.Facts = nil
		if j.isValidExample(pruned) {
			return pruned
		}
	}
	for i := range slices.Backward(rule.Facts) {
		pruned := rule.Clone()
		pruned.Facts = slices.Delete(pruned.Facts, i, i+1)
		if len(pruned.ListCreated()) == len(rule.ListCreated()) && j.isValidExample(pruned) {
			rule = pruned
		}
	}
	return rule
}

// replaceByInput returns rule with an input in place of the inner op id. It returns nil if id is no such op, or if the
// result or a fact reads a value that only id matched.
func replaceByInput(rule *candidate.Rule, id candidate.NodeID) *candidate.Rule {
	node := rule.Nodes[id]
	if node.Kind != candidate.Operation || id == rule.Source || !slices.Contains(rule.ListPattern(), id) {
		return nil
	}
	pruned := rule.Clone()
	pruned.Nodes[id] = candidate.Node{Kind: candidate.Input, Type: node.Type, Class: node.Class, Value: node.Value}
	before, after := rule.ListPattern(), pruned.ListPattern()
	for _, other := range append(pruned.ListMatched(), pruned.ListCreated()...) {
		if slices.Contains(before, other) && !slices.Contains(after, other) {
			return nil
		}
	}
	return pruned
}

// knownFact is a property of a value that an analysis can find.
type knownFact struct {
	template string
	// addCondition adds a node that is true if the value id has the property.
	addCondition func(rule *candidate.Rule, id candidate.NodeID) candidate.NodeID
}

func addComparisonWithInt(rule *candidate.Rule, predicate ir.Pred, id candidate.NodeID, value int) candidate.NodeID {
	return rule.AddComparison(predicate, id, rule.AddNumber(id, ir.Int(rule.Nodes[id].Type.Bits, value)))
}

// knownFacts are tried in order, so a weaker fact precedes a stronger one.
var knownFacts = []knownFact{
	{"nonZero($1)", func(rule *candidate.Rule, id candidate.NodeID) candidate.NodeID {
		return addComparisonWithInt(rule, ir.NE, id, 0)
	}},
	{"nonNegative($1)", func(rule *candidate.Rule, id candidate.NodeID) candidate.NodeID {
		return addComparisonWithInt(rule, ir.SGE, id, 0)
	}},
	{"negative($1)", func(rule *candidate.Rule, id candidate.NodeID) candidate.NodeID {
		return addComparisonWithInt(rule, ir.SLT, id, 0)
	}},
	{"powerOfTwoOrZero($1)", func(rule *candidate.Rule, id candidate.NodeID) candidate.NodeID {
		return addComparisonWithInt(rule, ir.ULE, rule.AddOperation(ir.PopCount, id), 1)
	}},
	{"powerOfTwo($1)", func(rule *candidate.Rule, id candidate.NodeID) candidate.NodeID {
		return addComparisonWithInt(rule, ir.EQ, rule.AddOperation(ir.PopCount, id), 1)
	}},
}

// replaceSubtermsByFacts returns next with an input and a fact about it in place of each subterm that matters only
// through that fact. The fact holds at the typical constants of the rule, so the result is more general.
func (j *job) replaceSubtermsByFacts(next proposal) proposal {
	rule := next.rule
	for _, id := range slices.Backward(rule.ListPattern()) {
		class := rule.Nodes[id].Class
		pruned := replaceByInput(rule, id)
		if pruned == nil || class == candidate.NoClass || class == expr.Bool || rule.Sorts[class].IsFloat() {
			continue
		}
		if !removeUnboundSymbols(pruned) {
			continue
		}
		for _, fact := range knownFacts {
			general := pruned.Clone()
			general.Facts = append(general.Facts, candidate.Fact{
				Template: fact.template, Operands: []candidate.NodeID{id}, Condition: fact.addCondition(general, id),
			})
			if j.isRefutedByEvaluator(general) || !j.impliesFact(rule, id, fact) {
				continue
			}
			guard := j.search.FindGuard(general, false)
			if guard == nil {
				continue
			}
			general.Guard = guard.Conditions
			if j.search.Subsumes(general, rule) {
				rule = general
				next = proposal{rule: rule, coverage: &guard.Coverage}
				break
			}
		}
	}
	return next
}

// removeUnboundSymbols removes the guard, and the symbols that the pattern no longer binds. It reports whether the
// other constants can do without those symbols.
func removeUnboundSymbols(rule *candidate.Rule) bool {
	matched := rule.FilterNumbers(rule.ListMatched())
	isUnbound := func(t *expr.Term) bool {
		return t.Kind == expr.Symbol && !slices.ContainsFunc(matched, func(id candidate.NodeID) bool {
			return rule.Nodes[id].Term.Equal(t)
		})
	}
	for _, id := range append(rule.FilterNumbers(rule.ListCreated()), matched...) {
		if rule.Nodes[id].Term.Contains(isUnbound) {
			return false
		}
	}
	rule.Guard = nil
	rule.RemoveUnusedSymbols()
	return true
}

// impliesFact reports whether the subterm id has the fact wherever rule applies and is not degenerate.
func (j *job) impliesFact(rule *candidate.Rule, id candidate.NodeID, fact knownFact) bool {
	claim := rule.Clone()
	claim.Source = fact.addCondition(claim, id)
	claim.Target = claim.AddNumber(claim.Source, ir.Bool(true))
	return j.search.IsValidAtTypicalPoints(claim, rule)
}
