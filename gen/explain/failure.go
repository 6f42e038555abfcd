package explain

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/ir/show"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/match"
)

// matchFailure describes how far a rule progressed at one op.
type matchFailure struct {
	// rank is greater for an attempt that progressed further. order is the index of the op among those tried.
	rank, order  int
	location, op string
	// pos is the part of the rule that failed.
	pos    syntax.Pos
	reason string
	// details has a line for each named value.
	details []string
	// firedRule is the rule that fired at the op instead, or "".
	firedRule string
}

// The ranks of failures. A failed test adds the number of tests that passed before it to its base rank.
const (
	rankNotTried      = -1
	rankPatternFailed = 0
	rankGuardFailed   = 1 << 20
	rankDeclined      = 2 << 20
	rankWouldFire     = 3 << 20
)

const notTried = "the rule is not tried here: it creates ops and only folds run, " +
	"or it is for another dialect, for the default floating-point environment, or for one width of index"

// diagnoser explains the attempts of one case.
type diagnoser struct {
	planned *plan.Case
	// externalCall is where the case was truncated because it calls an external function, or nil.
	externalCall *syntax.Pos
}

func (d diagnoser) diagnoseAttempt(attempt interp.Attempt) *matchFailure {
	source, steps := d.planned.Source, d.planned.Steps
	passedTests := 0
	for _, step := range steps[:attempt.PassedSteps] {
		if step.Var == nil {
			passedTests++
		}
	}
	failure := &matchFailure{rank: rankDeclined, pos: source.Rule.Decl.Result.Pos}
	var failed plan.Step
	if attempt.PassedSteps < len(steps) {
		failed = steps[attempt.PassedSteps]
	}
	switch {
	case failed.Guard != nil:
		failure.rank = rankGuardFailed + passedTests
		failure.pos = failed.Guard.Pos
		failure.reason = describeGuardFailure(source.Rule, failed.Guard)
	case failed.Pattern != nil:
		reason := describePatternFailure(failed.Pattern, attempt.GetValue(failed.Subject), attempt)
		return &matchFailure{rank: rankPatternFailed + passedTests, pos: failed.Pattern.Pos, reason: reason}
	case failed.Expr != nil:
		failure.pos = source.Rule.Decl.Name.Pos
		failure.reason, failure.details = describeDomainFailure(source, attempt)
	case d.externalCall != nil:
		failure.pos = *d.externalCall
		failure.reason = "all holds up to this query in Go; the query or a later part of the rule failed"
	case attempt.Outcome == match.Fired:
		failure.rank = rankWouldFire
		failure.reason = "the guards hold, but the result is the same op, or does not reduce the instruction count"
	default:
		failure.reason = "the guards hold, but the result is not valid for these types, this dialect or this location"
	}
	source.Pattern.Walk(func(node *types.Pattern) {
		if v := node.Var; v.Kind == builtin.Value && v.Name != "" && node != source.Pattern {
			failure.details = append(failure.details, describeValue(v.Name, attempt.GetValue(v), attempt.GetAnalyses()))
		}
	})
	return failure
}

func describeGuardFailure(rule *types.Rule, g *types.Guard) string {
	if g.Condition == 0 {
		return "the types or constants do not satisfy what this requires"
	}
	return "this guard is false: " + collapseSpaces(rule.Conditions[g.Condition-1].Source())
}

func collapseSpaces(s string) string { return strings.Join(strings.Fields(s), " ") }

// describePatternFailure explains why the node p does not match. subject is the value that p was matched against or,
// if p matches an attribute or an operand list, the op that has it.
func describePatternFailure(p *types.Pattern, subject *ir.Value, attempt interp.Attempt) string {
	found := show.Value(subject)
	if subject.Op != nil {
		found = show.Op(subject.Op)
	}
	numbers := subject.PoisonFreeNumbers()
	switch {
	case p.Var.Kind == builtin.Num:
		return "the predicate differs: " + found
	case p.Var.Kind == builtin.Values:
		return "the operand list does not match: " + found
	case p.Var.Kind != builtin.Value:
		return "the attribute does not match: " + found
	case p.Strict && numbers != nil && numbers != subject:
		return "expected a constant without poison lanes, found " + found
	case p.Kind == types.Op && subject.Code == p.Def.Code+ir.Opcode(p.Result):
		return "the flags do not match: " + found
	case p.Kind == types.Op:
		return fmt.Sprintf("expected %s, found %s", p.Def.Name, found)
	case p.Kind == types.Same:
		return fmt.Sprintf("expected %s again, found %s", show.Value(attempt.GetValue(p.Earlier)), show.Value(subject))
	case p.Kind == types.Number:
		return "expected a constant, found " + found
	case p.Kind == types.Literal:
		return fmt.Sprintf("expected %d, found %s", p.Int, found)
	}
	return fmt.Sprintf("expected %s, found %s", collapseSpaces(p.Source.Source()), found)
}

// maxDomainRegions is the number of regions of a domain that a report lists.
const maxDomainRegions = 4

// describeDomainFailure names the types of attempt that are outside the domain of c, and lists that domain.
func describeDomainFailure(c *types.Case, attempt interp.Attempt) (reason string, details []string) {
	names := c.ListDomainArgumentNames()
	arguments := make([]domain.Argument, len(names))
	for i, v := range c.DomainArguments {
		arguments[i] = attempt.GetDomainArgument(v)
	}
	regions := c.Domain.Describe(names)
	for _, region := range regions[:min(len(regions), maxDomainRegions)] {
		details = append(details, "checked for "+region)
	}
	if omitted := len(regions) - maxDomainRegions; omitted > 0 {
		details = append(details, "and for "+formatCount(omitted, "more region"))
	}
	found := c.Domain.DescribeArguments(names, arguments...)
	return "the guards hold, but this is outside the checked domain of the rule: " + found, details
}

// maxCountedUses bounds the traversal of a use list.
const maxCountedUses = 1000

// describeValue formats the value v of the variable name, with its use count and known bits.
func describeValue(name string, v *ir.Value, analyses *analysis.State) string {
	if v.IsConst() {
		return name + " = " + show.Value(v)
	}
	uses := formatCount(v.CountUses(maxCountedUses), "use")
	description := fmt.Sprintf("%s = %s %s, with %s", name, v.Type, show.Value(v), uses)
	if v.Type.Scalar.Kind != ir.Integer {
		return description
	}
	zeros, ones := analyses.Integers.KnownZero(v), analyses.Integers.KnownOne(v)
	if !zeros.Or(ones).IsZero() {
		description += fmt.Sprintf(", known zeros %#x, known ones %#x", zeros.Big(), ones.Big())
	}
	return description
}
