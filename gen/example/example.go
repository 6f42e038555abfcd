// Package example runs the `example` declarations of rule files.
package example

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/match"
)

// Result is the outcome of one example.
type Result struct {
	*types.Example
	// Actual is the output of the rule, without common indentation.
	Actual string
	// Err is nil if the example passes. Outdated means that only its expected output differs.
	Err      *syntax.Error
	Outdated bool
	// Skipped means that the rule calls an external Go function, which only generated code can do.
	Skipped bool
}

// Run applies to each of examples its own rule, constant folding and dead code elimination, but no other rule. So
// adding rules to the library does not change the outcome.
func Run(program *types.Program, examples []*types.Example) []Result {
	table := interp.Table(program)
	results := make([]Result, len(examples))
	for i, e := range examples {
		r := &results[i]
		r.Example = e
		rules := program.ListRules(e.Rule)
		r.Skipped = len(interp.FilterInterpretable(rules)) < len(rules)
		if r.Skipped {
			continue
		}
		fired, err := r.applyRules(rules, table)
		switch at := e.Decl.Name.Pos; {
		case err != nil:
			r.Err = syntax.Errorf(at, "this example of %s cannot be run", e.Rule)
			r.Err.Detail = err.Error()
		case e.Fires && !fired:
			r.Err = syntax.Errorf(at, "%[1]s does not fire on this example; ruleopt --why %[1]s says why", e.Rule)
		case !e.Fires && fired:
			r.Err = syntax.Errorf(at, "%s fires on this example, and must not", e.Rule)
			r.Err.Detail = udiff.Unified("input", "output", Dedent(e.Input), r.Actual)
		case e.Output != nil && !slices.Equal(strings.Fields(*e.Output), strings.Fields(r.Actual)):
			r.Err, r.Outdated = syntax.Errorf(e.Decl.Result.Pos,
				"%s gives another result; rulegen test --fill writes it here", e.Rule), true
			r.Err.Detail = udiff.Unified("expected", "actual", Dedent(*e.Output), r.Actual)
		}
	}
	return results
}

// firingObserver records whether a rule other than constant folding fires.
type firingObserver struct {
	rules []string
	fired bool
}

func (*firingObserver) Failed(int, *ir.Value, runtime.Outcome) {}
func (*firingObserver) Fired(int, int)                         {}

func (f *firingObserver) Firing(rule int, _, _ *ir.Value, _ []*ir.Op, _ bool) {
	name := f.rules[rule]
	f.fired = f.fired || !strings.HasSuffix(name, match.DerivedSuffix) && !runtime.IsStep(name)
}

func (r *Result) applyRules(rules []*types.Rule, table *ir.Table) (fired bool, err error) {
	library, err := interp.Library(table, rules)
	if err != nil {
		return false, err
	}
	var observer firingObserver
	rewriter := runtime.NewRewriter(runtime.Options{Observer: &observer, Verify: true}, library)
	observer.rules = rewriter.Rules()
	var rewriteError error
	rewriteFunc := func(f *ir.Func) {
		if _, err := rewriter.Run(f); err != nil {
			rewriteError = err
		}
	}
	// Leading blank lines give the input its line numbers in the rule file, for parse errors.
	pos := r.Decl.Body.Pos
	leadingSpace := r.Input[:len(r.Input)-len(strings.TrimLeft(r.Input, " \t\n"))]
	src := []byte(strings.Repeat("\n", pos.Line()-1+strings.Count(leadingSpace, "\n")) + Dedent(r.Input))
	options := text.Options{Table: table, Jobs: 1, Verify: true, Tidy: true}
	var out bytes.Buffer
	err = formats.Of("", src).Transform(&out, pos.File.Name, src, options, func() func(*ir.Func) { return rewriteFunc })
	r.Actual = Dedent(out.String())
	return observer.fired, cmp.Or(err, rewriteError)
}

// Dedent removes the leading and trailing blank lines of text, and removes the indentation of its first line from all.
func Dedent(text string) string {
	lines := strings.Split(strings.TrimRight(text, " \t\n"), "\n")
	for len(lines) > 1 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	margin := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, margin), " \t")
	}
	return strings.Join(lines, "\n") + "\n"
}

// Quote formats text as the string literal of an example that starts at the one-based column.
func Quote(text string, column int) string {
	margin := strings.Repeat(" ", column-1)
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "`", `\60`)) {
		if line != "\n" {
			out.WriteString(margin + "  ")
		}
		out.WriteString(line)
	}
	return "`\n" + out.String() + margin + "`"
}

// FillOutputs returns the text of f with the actual output in each `fires` example whose output is missing or outdated.
func FillOutputs(f *syntax.File, results []Result) string {
	text, next := f.Text, len(f.Text)+1
	for _, r := range slices.Backward(results) {
		d := r.Decl
		if d.Pos.File != f || d.End > next || !r.Fires || r.Skipped ||
			!r.Outdated && (r.Err != nil || r.Output != nil) {
			continue
		}
		end := d.Body.End
		if d.Result != nil {
			end = d.Result.End
		}
		text, next = text[:d.Body.End]+" => "+Quote(r.Actual, d.Pos.Col())+text[end:], d.Pos.Offset
	}
	return text
}
