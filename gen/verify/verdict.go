package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/ir/domain"
)

// Status is the outcome of checking a rule.
type Status uint8

// The statuses. The cache stores their values.
const (
	// Tested means that no trial failed. If a proof was attempted, [Verdict.Why] says why it did not finish.
	Tested Status = iota
	// Proved means that the rule is proved for the most common shapes of its types, up to [Verdict.ProvedWidth].
	Proved
	// OverReals means that the rule is correct for real numbers, and that its fast-math flags allow that.
	OverReals
	// Trusted means that the rule is marked so, and was not checked.
	Trusted
	// Refuted means that there is a counterexample.
	Refuted
	// Unmatched means that the rule could be checked at no type.
	Unmatched
	// Unmodelled means that the rule depends on something without semantics, and is not marked as trusted.
	Unmodelled
	// Unfinished means that the check was interrupted or the solver failed. [Verdict.Why] says which.
	Unfinished
)

// String returns the name of s in reports.
func (s Status) String() string {
	return [...]string{
		Tested: "tested only", Proved: "proved", OverReals: "over the reals", Trusted: "trusted", Refuted: "wrong",
		Unmatched: "never matched", Unmodelled: "not modelled", Unfinished: "unfinished",
	}[s]
}

// errorFormats has the format of the error message for each status that rejects a rule.
var errorFormats = map[Status]string{
	Refuted:    "rule %s is wrong: %s",
	Unmatched:  "rule %s never fired in any trial: %s",
	Unmodelled: "rule %s rests on %s, which is not modelled; if it is right, mark it trusted \"why\"",
	Unfinished: "rule %s was not checked: %s",
}

// Verdict is the result of checking one rule.
type Verdict struct {
	Rule   *types.Rule `json:"-"`
	Status Status
	Why    string `json:",omitempty"`
	// Cases has an entry for each case of the rule, unless the rule is wrong.
	Cases []CaseVerdict
	// IsInteger means that the rule applies to types that are neither floats nor pointers.
	IsInteger bool
	// ProvedWidth is the integer width up to which a proved rule is proved: from 8 to 64.
	ProvedWidth int `json:",omitempty"`
	// Trials counts the tests in which the rule fired.
	Trials int
	// Repair is a change to the result after which a refuted rule passes the tests. It may be zero.
	Repair Repair `json:"-"`
	// Cached means that the verdict is from an earlier run.
	Cached bool `json:"-"`

	detail, pair string
}

// Repair is a change to the result of a rule.
type Repair struct {
	// DropFlags names the flags to remove from the ops that the result creates.
	DropFlags []string
	// FreezeVariable names a variable that the result must read through a freeze.
	FreezeVariable string
}

// CaseVerdict holds the types at which one case was checked, and the subset at which it was proved.
type CaseVerdict struct {
	Checked CaseDomain
	Proved  CaseDomain `json:",omitzero"`
}

// CaseDomain is a domain in a form that can be cached.
type CaseDomain struct {
	Table domain.Domain `json:",omitempty"`
	// Arguments has, for each argument of Table, the index of its pattern node in preorder.
	Arguments []int `json:",omitempty"`
}

// listPatternNodes returns the nodes of the patterns of c in preorder.
func listPatternNodes(c *types.Case) (nodes []*types.Pattern) {
	for _, pattern := range c.Patterns() {
		pattern.Walk(func(p *types.Pattern) { nodes = append(nodes, p) })
	}
	return nodes
}

// encodeDomain returns the domain of c that build returns.
func encodeDomain(c *types.Case, build func() (domain.Domain, []*types.Var)) CaseDomain {
	table, arguments := build()
	encoded, nodes := CaseDomain{Table: table}, listPatternNodes(c)
	for _, v := range arguments {
		encoded.Arguments = append(
			encoded.Arguments,
			slices.IndexFunc(nodes, func(p *types.Pattern) bool { return p.Var == v }),
		)
	}
	return encoded
}

func (c *caseChecker) buildDomain(regions []symbolic.CheckedRegion) CaseDomain {
	return encodeDomain(
		c.explorer.Case,
		func() (domain.Domain, []*types.Var) { return c.explorer.BuildDomain(regions) },
	)
}

// resolveArguments returns the variables of c that are the arguments of d.
func (d CaseDomain) resolveArguments(c *types.Case) (variables []*types.Var) {
	nodes := listPatternNodes(c)
	for _, index := range d.Arguments {
		variables = append(variables, nodes[index].Var)
	}
	return variables
}

// applyDomains stores the checked domains in the cases of the rule. A wrong rule gets empty domains.
func (v Verdict) applyDomains() {
	for i, c := range v.Rule.Cases {
		checked := CaseDomain{Table: domain.New(nil, nil)}
		if !v.Wrong() {
			checked = v.Cases[i].Checked
		}
		c.Domain, c.DomainArguments = checked.Table, checked.resolveArguments(c)
	}
}

// describeDomains returns the distinct regions of the domain that selectDomain returns for each case.
func (v Verdict) describeDomains(selectDomain func(CaseVerdict) CaseDomain) (lines []string) {
	for i, verdict := range v.Cases {
		c, d := *v.Rule.Cases[i], selectDomain(verdict)
		c.DomainArguments = d.resolveArguments(&c)
		for _, line := range d.Table.Describe(c.ListDomainArgumentNames()) {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// DescribeChecked returns one line for each region of types at which the rule fires.
func (v Verdict) DescribeChecked() []string {
	return v.describeDomains(func(c CaseVerdict) CaseDomain { return c.Checked })
}

// DescribeProved returns one line for each region of types at which a proved rule is proved.
func (v Verdict) DescribeProved() []string {
	if v.Status != Proved {
		return nil
	}
	return v.describeDomains(func(c CaseVerdict) CaseDomain { return c.Proved })
}

// Wrong reports whether the rule must not be used.
func (v Verdict) Wrong() bool { return errorFormats[v.Status] != "" }

// Diagnostic returns the error for a wrong rule, and nil for any other.
func (v Verdict) Diagnostic() *syntax.Error {
	if !v.Wrong() {
		return nil
	}
	err := syntax.Errorf(v.Rule.Decl.Pos, errorFormats[v.Status], v.Rule.Name, v.Why)
	err.Detail = v.detail
	return err
}

// Pair returns the counterexample as LLVM IR with the functions @src and @tgt, or "".
func (v Verdict) Pair() string { return v.pair }

// String returns the status, with the proved widths or the reason.
func (v Verdict) String() string {
	var text strings.Builder
	text.WriteString(v.Status.String())
	switch {
	case v.IsInteger && v.IsProvedAtEveryWidth():
		text.WriteString(" at every width up to 64")
	case v.Status == Proved && !v.IsProvedAtEveryWidth():
		fmt.Fprintf(&text, " up to width %d", v.ProvedWidth)
	case v.Why != "":
		text.WriteString(": " + v.Why)
	}
	return text.String()
}

const interrupted = "interrupted"

// Errors returns the diagnostics of the wrong rules, or nil if there are none. After an interrupt it returns only that.
func Errors(verdicts []Verdict) error {
	var list syntax.Errors
	for _, v := range verdicts {
		if v.Wrong() {
			list = append(list, v.Diagnostic())
		}
		if v.Status == Unfinished && v.Why == interrupted {
			return errors.New(interrupted)
		}
	}
	return list.Err()
}

// FormatProofWarning returns a warning for a rule outside the library that may fire at an integer width up to 64 at
// which it is only tested, and "" for any other.
func (v Verdict) FormatProofWarning() string {
	if !isUserRule(v.Rule) || v.Status != Tested && v.Status != Proved || v.IsProvedAtEveryWidth() {
		return ""
	}
	return fmt.Sprintf("%s: warning: rule %s is %s", v.Rule.Decl.Pos, v.Rule.Name, v)
}
