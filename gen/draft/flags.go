package draft

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/ir"
)

// maxFlagConditionSize is the number of flags of the pattern beyond which a guard on constants is preferred.
const maxFlagConditionSize = 2

// splitFlags lists the flags that are set. inbounds is one flag with the nusw that it implies.
func splitFlags(flags ir.Flags) (list []ir.Flags) {
	for flags != 0 {
		flag := flags & -flags
		if flag == ir.InBounds {
			flag |= ir.NUSW
		}
		list = append(list, flag)
		flags &^= flag
	}
	return list
}

// stripResultFlags returns rule without flags on its new ops.
func stripResultFlags(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	for _, id := range rule.ListCreated() {
		rule.Nodes[id].Flags = 0
	}
	return rule
}

// getExampleFlags returns the flags that the op id has in the example.
func getExampleFlags(rule *candidate.Rule, id candidate.NodeID) ir.Flags {
	return rule.Nodes[id].Value.Op.Flags &^ ir.Annotated
}

// refineRule removes the flags that the pattern of rule does not need, and gives each new op the flags that the
// example has and that can stay, each under its weakest condition.
func (j *job) refineRule(rule *candidate.Rule) *candidate.Rule {
	rule = stripResultFlags(rule)
	rule, optional := j.removeUnneededFlags(rule)
	// Where only the checker can test a flag, only those of the example's result are worth the time.
	var sourceFlags ir.Flags
	if isEvaluable(rule) && j.library.semantics.Compile(rule) != nil {
		for _, id := range rule.FilterKind(rule.ListPattern(), candidate.Operation) {
			sourceFlags |= getExampleFlags(rule, id)
		}
	}
	refined := rule.Clone()
	for _, id := range rule.FilterKind(rule.ListCreated(), candidate.Operation) {
		node := &refined.Nodes[id]
		expected := getExampleFlags(rule, id)
		if sources := j.findFastMathSources(rule, id); sources != nil {
			node.FastMathSources = sources
			continue
		}
		for _, flag := range splitFlags((expected | sourceFlags) & node.Def.Flags & ir.PoisonFlags) {
			switch conditional, ok := j.findFlagCondition(rule, id, flag, optional); {
			case !ok:
			case len(conditional.SourceFlags)+len(conditional.Conditions) == 0:
				node.Flags |= flag
			default:
				node.ConditionalFlags = append(slices.Clip(node.ConditionalFlags), conditional)
			}
		}
	}
	return refined
}

// removeUnneededFlags returns rule without the flags of its pattern that it is valid without, and those flags.
func (j *job) removeUnneededFlags(rule *candidate.Rule) (_ *candidate.Rule, removed []candidate.FlagRef) {
	var refs []candidate.FlagRef
	for _, id := range rule.FilterKind(rule.ListPattern(), candidate.Operation) {
		for _, flag := range splitFlags(rule.Nodes[id].Flags & ir.PoisonFlags) {
			refs = append(refs, candidate.FlagRef{Node: id, Flag: flag})
		}
	}
	removeFlags := func(refs ...candidate.FlagRef) *candidate.Rule {
		pruned := rule.Clone()
		for _, ref := range refs {
			pruned.Nodes[ref.Node].Flags &^= ref.Flag
		}
		return pruned
	}
	if pruned := removeFlags(refs...); len(refs) > 1 && j.isLikelyValid(pruned) {
		return pruned, refs
	}
	for _, ref := range refs {
		if pruned := removeFlags(ref); j.isLikelyValid(pruned) {
			rule = pruned
			removed = append(removed, ref)
		}
	}
	return rule, removed
}

// findFastMathSources returns the matched ops whose common fast-math flags the new op id can take, or nil.
func (j *job) findFastMathSources(rule *candidate.Rule, id candidate.NodeID) []candidate.NodeID {
	expected := getExampleFlags(rule, id) & ir.FastMath
	if expected == 0 {
		return nil
	}
	sources := slices.DeleteFunc(
		rule.FilterKind(rule.ListPattern(), candidate.Operation),
		func(other candidate.NodeID) bool {
			return !getExampleFlags(rule, other).Has(expected)
		},
	)
	for _, choice := range append(slices.Collect(slices.Chunk(sources, 1)), sources) {
		trial := rule.Clone()
		trial.Nodes[id].FastMathSources = choice
		if len(choice) > 0 && j.passesCheck(trial) {
			return choice
		}
	}
	return nil
}

// findFlagCondition returns the weakest condition under which the new op id can have flag: a few of the optional flags
// of the pattern and, if those do not suffice and the example's result has flag, a guard on the constants.
func (j *job) findFlagCondition(
	rule *candidate.Rule, id candidate.NodeID, flag ir.Flags, optional []candidate.FlagRef,
) (conditional candidate.ConditionalFlag, ok bool) {
	conditional = candidate.ConditionalFlag{Flag: flag, SourceFlags: optional}
	ok = j.isLikelyValid(applyFlag(rule, id, conditional))
	if ok {
		conditional = j.removeSourceFlags(rule, id, conditional)
	}
	isShort := ok && len(conditional.SourceFlags) <= maxFlagConditionSize
	if isShort || !getExampleFlags(rule, id).Has(flag) || len(rule.Symbols) == 0 || !isEvaluable(rule) {
		return conditional, isShort
	}
	sameName := slices.DeleteFunc(slices.Clone(optional), func(ref candidate.FlagRef) bool { return ref.Flag != flag })
	for _, refs := range [][]candidate.FlagRef{sameName, optional} {
		guarded := candidate.ConditionalFlag{Flag: flag, SourceFlags: refs}
		if guard := j.search.FindGuard(applyFlag(rule, id, guarded), true); guard != nil {
			guarded.Conditions = guard.Conditions
			return j.removeSourceFlags(rule, id, guarded), true
		}
	}
	return conditional, ok
}

// applyFlag returns the special case of rule in which the condition of the flag holds, so that the new op id has it.
func applyFlag(rule *candidate.Rule, id candidate.NodeID, conditional candidate.ConditionalFlag) *candidate.Rule {
	rule = rule.Clone()
	rule.Nodes[id].Flags |= conditional.Flag
	for _, ref := range conditional.SourceFlags {
		rule.Nodes[ref.Node].Flags |= ref.Flag
	}
	rule.Guard = append(rule.Guard, conditional.Conditions...)
	return rule
}

// removeSourceFlags returns conditional without the flags of the pattern that it does not need. Flags of another name
// are removed first, so that nsw depends on nsw where either would do.
func (j *job) removeSourceFlags(
	rule *candidate.Rule, id candidate.NodeID, conditional candidate.ConditionalFlag,
) candidate.ConditionalFlag {
	for _, removesSameName := range []bool{false, true} {
		for i, ref := range slices.Backward(conditional.SourceFlags) {
			weaker := conditional
			weaker.SourceFlags = slices.Delete(slices.Clone(conditional.SourceFlags), i, i+1)
			if (ref.Flag == conditional.Flag) == removesSameName && j.isLikelyValid(applyFlag(rule, id, weaker)) {
				conditional = weaker
			}
		}
	}
	return conditional
}
