// Package opt implements the command ruleopt for any library of rules:
//
//	func main() { opt.Main(opt.Tool{Name: "myopt", Library: generated.Library}) }
package opt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/kong"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/explain"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/internal/outputs"
	"github.com/rulegen/rulegen/internal/progress"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

// Tool is a command that applies rules.
type Tool struct {
	Name string
	// Library holds the built-in rules.
	Library *runtime.Library
	// Source is the embedded file from which Library was generated, unless that is the standard library. --rules needs
	// its definitions, and --why its rules.
	Source gen.Source
}

// Main runs the tool with the process's arguments, and exits.
func Main(tool Tool) {
	// Workers reuse their memory, so less frequent garbage collection adds only a few megabytes.
	debug.SetGCPercent(400)
	var f flags
	parser := kong.Must(&f, kong.Name(tool.Name), kong.Description(fmt.Sprintf(description, tool.Name)))
	toolArgs, compilerArgs := splitCompilerArgs(os.Args[1:])
	if _, err := parser.Parse(normalizeFlags(toolArgs)); err != nil {
		os.Exit(cli.ReportError(tool.Name, err))
	}
	if f.Launch != nil {
		os.Exit(tool.launchCompiler(&f, compilerArgs))
	}
	os.Exit(cli.ReportError(tool.Name, tool.runWithFlags(&f)))
}

// runWithFlags rewrites the inputs that f names.
func (t Tool) runWithFlags(f *flags) error {
	pass, err := f.selectPass()
	if err != nil {
		return err
	}
	isRuleFile := func(input string) bool { return strings.HasSuffix(input, ".rules") }
	if i := slices.IndexFunc(f.Inputs, isRuleFile); i >= 0 {
		return fmt.Errorf("%[1]s is not IR; to apply its rules, use --rules %[1]s", f.Inputs[i])
	}
	rules, err := t.selectRules(f, pass)
	if err != nil {
		return err
	}
	if f.ListRules {
		_, err := fmt.Println(strings.Join(slices.Sorted(slices.Values(rules.listEnabledRules())), "\n"))
		return err
	}
	j := &job{Tool: t, flags: f, pass: pass, ruleSet: rules, bar: progress.New("", 0)}
	input := append(f.Inputs, outputs.StandardStream)[0]
	if len(f.Inputs) > 1 || f.OutputDir != "" || isDirectory(input) {
		return j.rewriteCorpus()
	}
	if f.Why != "" {
		return withModule(input, func(m module) error { return j.explainRule(m.name, m.src) })
	}
	output := outputs.Output{Option: "-o", Path: f.Output, Kind: outputs.IR, MayReplace: []string{input}}
	if f.DisableOutput {
		output.Path = ""
	}
	if err := j.checkOutputs([]string{input}, output); err != nil {
		return err
	}
	return j.withProfile(func() error { return j.rewriteFile(input, f.Output) })
}

// job is one run of a tool.
type job struct {
	Tool
	*flags
	*ruleSet
	pass passKind
	// isCorpus means that files are rewritten in parallel.
	isCorpus bool
	// bar serializes the writes to standard error.
	bar *progress.Bar

	mu sync.Mutex
	// idleWorkers is the pool of workers that no file is using.
	idleWorkers []worker
	// profiles holds the counts of the workers that are not in the pool.
	profiles    []*coverage.Profile
	failedFiles []string
}

func (j *job) printWarning(err error) { j.bar.Println(err) }

// rewriteFile rewrites the file at input to output. It writes nothing if output is "".
func (j *job) rewriteFile(input, output string) error {
	if j.DisableOutput || output == "" {
		return withModule(input, func(m module) error { return j.rewriteModule(io.Discard, m.name, m.src) })
	}
	return withOutput(output, func(w io.Writer) error {
		return withModule(input, func(m module) error { return j.writeModule(w, m, output) })
	})
}

// transformModule streams src to w, with one worker from newWorker for each of threadCount threads.
func (j *job) transformModule(w io.Writer, name string, src []byte, threadCount int, newWorker func() worker) error {
	var changed atomic.Bool
	var skipped atomic.Int64
	var firstError atomic.Pointer[error]
	opts := text.Options{Table: j.getTable(), Jobs: threadCount, SplitInput: j.SplitInputFile, Warn: j.printWarning,
		DisableVerify: j.DisableVerify, Verify: j.pass == passVerify || j.VerifyEach, Tidy: j.pass != passVerify}
	err := formats.Of(name, src).Transform(w, name, src, opts, func() func(*ir.Func) {
		if j.pass == passVerify {
			return func(*ir.Func) {}
		}
		r := newWorker()
		return func(fn *ir.Func) {
			if fn.NoOpt {
				skipped.Add(1)
			}
			isChanged, err := r.Run(fn)
			if isChanged {
				changed.Store(true)
			}
			if _, isCycle := errors.AsType[*runtime.CycleError](err); isCycle {
				j.printWarning(fmt.Errorf("%s: warning: %w", name, err))
			} else if err != nil {
				firstError.CompareAndSwap(nil, &err)
			}
		}
	})
	if err == nil && firstError.Load() != nil {
		return *firstError.Load()
	}
	// In a build, the note would appear among the compiler's diagnostics for every file at -O0.
	isQuiet := j.Launch != nil && !j.Trace
	if n := skipped.Load(); err == nil && n > 0 && !changed.Load() && !isQuiet {
		j.printWarning(newOptnoneNote(name, n))
	}
	return err
}

// newOptnoneNote explains that the module called name is unchanged because skippedCount functions have optnone.
func newOptnoneNote(name string, skippedCount int64) error {
	noun := "functions"
	if skippedCount == 1 {
		noun = "function"
	}
	return fmt.Errorf("%s: note: nothing changed, and optnone excluded %d %s; "+
		"compile with -O1, or add -Xclang -disable-O0-optnone", name, skippedCount, noun)
}

// rewriteModule applies the rules to src and writes the result to w. name is the module's name in messages.
func (j *job) rewriteModule(w io.Writer, name string, src []byte) error {
	if !j.Trace && j.MaxRewrites == nil {
		return j.withWorkers(name, func(acquireWorker func() worker) error {
			return j.transformModule(w, name, src, j.getThreadCount(src), acquireWorker)
		})
	}
	t := &tracer{limit: j.MaxRewrites, file: name}
	options := j.options
	if j.Trace {
		t.out = os.Stderr
	}
	options.Observer = t
	options.Allow = t.allowRewrite
	r := j.newWorker(options)
	startFile(r, name)
	t.rules = r.Rules()
	err := j.transformModule(w, name, src, 1, func() worker { return r })
	if counter, ok := r.(*coverage.Counter); ok && err == nil {
		j.profiles = append(j.profiles, counter.Profile())
	}
	switch {
	case err != nil || j.MaxRewrites == nil:
	case t.allowRewrite():
		j.printWarning(fmt.Errorf("%s: note: there are only %d rewrites", name, t.count))
	case !j.Trace && t.count > 0:
		j.printWarning(errors.New(t.lastRewrite))
	}
	return err
}

// explainRule prints the report of --why for the module src.
func (j *job) explainRule(name string, src []byte) error {
	names := j.listEnabledRules()
	if !slices.ContainsFunc(names, func(rule string) bool { return matchesAnyPattern([]string{j.Why}, rule) }) {
		return newUnknownRuleError(j.Why, names)
	}
	program, err := j.loadProgramWithRule(j.ruleSet, j.Why)
	if err != nil {
		return err
	}
	// The source of a generated rule has no domain until it is checked.
	if err := lint.CheckRules(context.Background(), program, program.ListRules(j.Why), verify.Options{}); err != nil {
		return err
	}
	probe := explain.NewProbe(program, j.Why, name, j.options, j.libraries)
	if err := j.transformModule(io.Discard, name, src, 1, func() worker { return probe.Rewriter }); err != nil {
		return err
	}
	_, err = fmt.Print(probe.Report())
	return err
}
