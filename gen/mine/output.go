package mine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/format"
	"github.com/rulegen/rulegen/gen/syntax"
)

const (
	outputName = "mined.rules"
	// maxOpsInName limits the length of a rule's name.
	maxOpsInName = 3
)

// formatResult returns the rule file for s.rules, with the expected output of each example.
func (s *search) formatResult() (*Result, error) {
	rules := s.mergeRules()
	if s.options.MaxRules > 0 {
		rules = rules[:min(len(rules), s.options.MaxRules)]
	}
	result := &Result{RuleCount: len(rules)}
	var source strings.Builder
	fmt.Fprintf(&source, "// Mined by rulegen from %s of %s. Every rule is proved.\n",
		FormatCount(s.corpus.ModuleCount(), "module"), FormatCount(s.corpus.ProjectCount(), "project"))
	var names []string
	for _, r := range rules {
		names = append(names, chooseRuleName(r, names))
		if err := s.writeRule(&source, r, names[len(names)-1]); err != nil {
			return nil, err
		}
		if !r.isInLibrary {
			result.NewRuleCount++
		}
	}
	var err error
	result.Text, err = completeExamples(source.String())
	return result, err
}

// chooseRuleName returns a name that lists the first ops of the pattern of r, and is not one of usedNames.
func chooseRuleName(r *minedRule, usedNames []string) string {
	opNames := r.patternOps[0]
	base := "mined_" + strings.Join(opNames[:min(len(opNames), maxOpsInName)], "_")
	name := base
	for suffix := 2; slices.Contains(usedNames, name); suffix++ {
		name = fmt.Sprint(base, "_", suffix)
	}
	return name
}

// writeRule writes the comments, the declaration and the example of r to source.
func (s *search) writeRule(source *strings.Builder, r *minedRule, name string) error {
	input, err := s.workers[0].formatFragment(r.example)
	if err != nil {
		return err
	}
	libraryStatus := "lacks"
	if r.isInLibrary {
		libraryStatus = "has"
	}
	fmt.Fprintf(source, "\n// Fires in %s, at %s. The built-in library %s this fold.\n",
		FormatCount(len(r.projects), "project"), FormatCount(r.locationCount, "location"), libraryStatus)
	fmt.Fprintln(source, strings.TrimSpace(strings.Replace(r.declaration, placeholderName, name, 1)))
	fmt.Fprintf(source, "\n// From %s\n", quoteUnprintable(r.exampleLocation.String()))
	fmt.Fprintf(source, "example fires %s: %s;\n", name, example.Quote(input, 1))
	return nil
}

// quoteUnprintable returns text, quoted if it has a character such as a newline that a comment cannot hold.
func quoteUnprintable(text string) string {
	if strconv.CanBackquote(text) {
		return text
	}
	return strconv.Quote(text)
}

// completeExamples returns the rule file source, formatted and with the output of each example.
func completeExamples(source string) (string, error) {
	program, err := gen.Load(gen.Text(outputName, source))
	if err != nil || len(program.Rules) == 0 {
		return source, err
	}
	completed := example.FillOutputs(program.Rules[0].Decl.Pos.File, example.Run(program, program.Examples))
	file, errs := syntax.Parse(outputName, []byte(completed))
	if err := errs.Err(); err != nil {
		return "", err
	}
	return format.File(file), nil
}

// FormatCount returns count followed by the singular or the plural of noun.
func FormatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
