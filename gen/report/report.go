// Package report maps a coverage profile onto the source of the rules, and writes the result as a table, JSON, LCOV
// or HTML. It also compares two profiles.
package report

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
	"github.com/rulegen/rulegen/runtime/match"
)

// Report is the coverage of some rule files.
type Report struct {
	coverage.Totals
	// Sum is the total of Files.
	Sum    Sum      `json:"sum"`
	Unread []string `json:"unread,omitempty"`
	Files  []*File  `json:"files"`
	// Steps lists the engine's steps that fired, such as the removal of dead code. They are not part of Sum.
	Steps []*Rule `json:"steps,omitempty"`
	// Unknown lists the rules of the profile that the program does not define.
	Unknown []*Rule `json:"unknown,omitempty"`
	// OtherFiles is the total of the profile's rules in files that are not selected.
	OtherFiles Sum `json:"elsewhere,omitzero"`
}

// Sum holds the totals of a set of rules.
type Sum struct {
	Rules int `json:"rules"`
	// Covered is the number of rules that fired.
	Covered int `json:"covered"`
	Fired   int `json:"fired"`
	Saved   int `json:"saved"`
	// UnfailedGuards is the number of guards that never failed.
	UnfailedGuards int `json:"idle"`
}

// File is a rule file, with its rules in source order.
type File struct {
	Name  string  `json:"name"`
	Sum   Sum     `json:"sum"`
	Rules []*Rule `json:"rules"`

	source *syntax.File
}

// Rule is a rule, or the constant folding of an op, with its counts. [coverage.Rule] defines the counts.
type Rule struct {
	Name    string `json:"name"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"endLine,omitempty"`
	Derived bool   `json:"derived,omitempty"`
	// NotRun means that the profile lacks the rule, and Changed that it counts more guards than the rule has.
	NotRun  bool `json:"notRun,omitempty"`
	Changed bool `json:"changed,omitempty"`

	Matched  int              `json:"matched"`
	Refused  int              `json:"refused"`
	Declined int              `json:"declined"`
	Fired    int              `json:"fired"`
	Inner    int              `json:"inner"`
	Saved    int              `json:"saved"`
	Guards   []Guard          `json:"guards,omitempty"`
	Places   []coverage.Place `json:"places,omitempty"`
	Examples []Example        `json:"examples,omitempty"`
}

// Guard is one condition of a rule.
type Guard struct {
	Text string `json:"text"`
	// Passed counts the matches for which the condition held, and Refused those for which it did not.
	Passed  int `json:"passed"`
	Refused int `json:"refused"`
}

// NeverFailed reports whether g was evaluated and always held.
func (g Guard) NeverFailed() bool { return g.Passed > 0 && g.Refused == 0 }

// Example is an example declaration of a rule. After is "" if it has no expected output.
type Example struct {
	Fires  bool   `json:"fires"`
	Before string `json:"before"`
	After  string `json:"after,omitempty"`
}

// Percent is the percentage of the rules that fired. It is 100 if there are none.
func (s Sum) Percent() float64 {
	if s.Rules == 0 {
		return 100
	}
	return 100 * float64(s.Covered) / float64(s.Rules)
}

func (s *Sum) addRule(r *Rule) {
	s.Rules++
	s.Covered += min(r.Fired, 1)
	s.Fired += r.Fired
	s.Saved += r.Saved
	for _, g := range r.Guards {
		if g.NeverFailed() {
			s.UnfailedGuards++
		}
	}
}

// New returns the report of profile for the files of program that isSelected accepts.
func New(program *types.Program, profile *coverage.Profile, isSelected func(*syntax.File) bool) *Report {
	report := &Report{Totals: profile.Totals, Unread: profile.Unread, Files: []*File{}}
	files := map[*syntax.File]*File{}
	unknown := maps.Clone(profile.Rules)
	addToFile := func(r *Rule, d *syntax.Decl) {
		delete(unknown, r.Name)
		source := d.Pos.File
		if !isSelected(source) {
			if !r.NotRun {
				report.OtherFiles.addRule(r)
			}
			return
		}
		if files[source] == nil {
			files[source] = &File{Name: source.Name, source: source}
			report.Files = append(report.Files, files[source])
		}
		r.File = source.Name
		r.Line = d.Pos.Line()
		r.EndLine = syntax.Pos{File: source, Offset: d.End - 1}.Line()
		files[source].Rules = append(files[source].Rules, r)
		files[source].Sum.addRule(r)
		report.Sum.addRule(r)
	}
	for _, rule := range program.Rules {
		r := newRule(rule.Name, profile, rule.Conditions)
		r.Examples = collectExamples(program, rule)
		addToFile(r, rule.Decl)
	}
	for name, def := range findDerivedFolds(program) {
		r := newRule(name, profile, nil)
		r.Derived = true
		addToFile(r, def.Decl)
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		r := newRule(name, profile, nil)
		r.Changed = false
		if !runtime.IsStep(name) {
			report.Unknown = append(report.Unknown, r)
		} else if r.Fired > 0 {
			report.Steps = append(report.Steps, r)
		}
	}
	slices.SortFunc(report.Files, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	for _, f := range report.Files {
		slices.SortFunc(f.Rules, func(a, b *Rule) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	}
	return report
}

func newRule(name string, profile *coverage.Profile, conditions []*syntax.Expr) *Rule {
	counts, isInProfile := profile.Rules[name]
	if !isInProfile {
		counts = new(coverage.Rule)
	}
	r := &Rule{
		Name: name, NotRun: !isInProfile, Changed: len(counts.Refused) > len(conditions),
		Matched: counts.Matched(), Refused: counts.Matched() - counts.Fired - counts.Declined,
		Declined: counts.Declined,
		Fired:    counts.Fired, Inner: counts.Inner, Saved: counts.Saved, Places: counts.Places,
	}
	passed := r.Matched
	for i, condition := range conditions {
		g := Guard{Text: strings.Join(strings.Fields(condition.Source()), " ")}
		if i < len(counts.Refused) {
			g.Refused = counts.Refused[i]
		}
		passed -= g.Refused
		g.Passed = passed
		r.Guards = append(r.Guards, g)
	}
	return r
}

func collectExamples(program *types.Program, rule *types.Rule) (examples []Example) {
	for _, e := range program.Examples {
		if !rule.MatchesName(e.Rule) {
			continue
		}
		example := Example{Fires: e.Fires, Before: e.Input}
		if e.Output != nil {
			example.After = *e.Output
		}
		examples = append(examples, example)
	}
	return examples
}

// findDerivedFolds maps the name of each derived constant fold to the definition of its op.
func findDerivedFolds(program *types.Program) map[string]*types.Def {
	table := interp.Table(program)
	options := runtime.Options{Enabled: func(string) bool { return true }}
	folds := runtime.NewRewriter(options, &runtime.Library{Table: table}).Rules()
	defs := map[string]*types.Def{}
	for _, def := range program.Defs {
		if name := match.DerivedName(table, &def.OpDef); slices.Contains(folds, name) {
			defs[name] = def
		}
	}
	return defs
}

// Rules lists the rules of all the files.
func (r *Report) Rules() (rules []*Rule) {
	for _, f := range r.Files {
		rules = append(rules, f.Rules...)
	}
	return rules
}

// WriteJSON writes the report as indented JSON.
func (r *Report) WriteJSON(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	return e.Encode(r)
}

// ExcludeKnownRules moves the rules that other defines from r.Unknown to r.OtherFiles.
func (r *Report) ExcludeKnownRules(other *types.Program) {
	known := map[string]bool{}
	for _, rule := range other.Rules {
		known[rule.Name] = true
	}
	r.Unknown = slices.DeleteFunc(r.Unknown, func(rule *Rule) bool {
		if known[rule.Name] {
			r.OtherFiles.addRule(rule)
		}
		return known[rule.Name]
	})
}
