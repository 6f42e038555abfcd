package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/gen/draft/internal/synth"
	"github.com/rulegen/rulegen/gen/format"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
)

func formatRuleText(source string) string {
	file, _ := syntax.Parse("", []byte(source))
	return format.File(file)
}

// formatDraft returns the draft of proved, which is the declaration of rule and was refined from next.
func (j *job) formatDraft(next proposal, rule *candidate.Rule, proved *provedRule) Draft {
	d := Draft{
		Name: j.name, Rule: formatRuleText(proved.declaration), Status: proved.verdict.Status,
		ConcreteParts: listConcreteParts(rule),
	}
	var notes []string
	switch {
	case next.isStated && len(rule.Guard) > 0:
		notes = append(notes, "The guard is the precondition that the example assumes.")
	case next.coverage != nil && len(rule.Guard) > 0:
		notes = describeCoverage(*next.coverage)
	}
	if d.ConcreteParts != nil {
		notes = append(notes, "Not generalized: "+strings.Join(d.ConcreteParts, "; ")+".")
	}
	if d.Status != verify.Proved {
		notes = append(notes, "Verdict: "+proved.verdict.String()+".")
	}
	var text strings.Builder
	text.WriteString(formatDialect(rule))
	for _, note := range notes {
		text.WriteString("// " + note + "\n")
	}
	d.Text = formatRuleText(text.String() + d.Rule + "\n" + proved.example)
	return d
}

func describeCoverage(coverage synth.Coverage) []string {
	var sorts []string
	for _, sort := range coverage.Sorts {
		if sort.IsFloat() {
			sorts = append(sorts, fmt.Sprintf("%d-bit floats", sort.Bits))
		} else {
			sorts = append(sorts, fmt.Sprintf("i%d", sort.Bits))
		}
	}
	method := ""
	if !coverage.IsExact {
		method = ", sampled"
	}
	percent := 100 * coverage.Accepted / coverage.Valid
	notes := []string{fmt.Sprintf("The guard accepts %d%% of the valid constants (%d of %d at %s%s).",
		percent, coverage.Accepted, coverage.Valid, strings.Join(sorts, " and "), method)}
	const notablePercentGap = 5
	if typical := 100 * coverage.AcceptedTypical / max(1, coverage.ValidTypical); typical > percent+notablePercentGap {
		const note = "It accepts %d%% of those that, like the example's, do not make the pattern degenerate."
		notes = append(notes, fmt.Sprintf(note, typical))
	}
	return notes
}

// listConcreteParts describes the literals of rule that are not special, and the types that it keeps.
func listConcreteParts(rule *candidate.Rule) (parts []string) {
	var literals, laneTypes []string
	hasVector := false
	addOnce := func(list *[]string, text string) {
		if !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	for _, id := range append(rule.ListMatched(), rule.ListCreated()...) {
		node := &rule.Nodes[id]
		hasVector = hasVector || node.Type.Kind == ir.Vector
		if node.Class != candidate.NoClass && node.Class != expr.Bool {
			addOnce(&laneTypes, node.Type.Scalar.String())
		}
		if node.Term != nil && node.Term.Kind == expr.Literal && node.Class != expr.Bool {
			if special := rule.FindSpecialTerm(id); special == nil || special.Kind != expr.Literal {
				addOnce(&literals, expr.FormatNumber(node.Term.Value))
			}
		}
		if rule.GetKind(id) == ir.ShuffleVector {
			addOnce(&parts, "the shuffle mask")
		}
		if rule.GetKind(id) == ir.GEP && !rule.BindsElementTypes && !candidate.IsByteType(node.Attrs.Elem) {
			addOnce(&parts, "the element type "+node.Attrs.Elem.String())
		}
	}
	addList := func(noun string, elements []string) {
		if len(elements) > 1 {
			noun += "s"
		}
		if len(elements) > 0 {
			parts = append(parts, noun+" "+strings.Join(elements, ", "))
		}
	}
	addList("the constant", literals)
	if rule.FixesLaneTypes {
		addList("the type", laneTypes)
	}
	if rule.FixesShapes && hasVector {
		parts = append(parts, "the lane count")
	}
	return parts
}
