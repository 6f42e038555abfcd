// Command score measures a rule library against opt's InstCombine on directories of .ll files, such as LLVM's tests.
// Of the functions that InstCombine shortens, it counts those for which the rules give no more instructions.
//
// The rules are loaded from their source, so a change to one needs no build. opt's outputs are cached.
package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/atomicfile"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

type command struct {
	Paths  []string `arg:"" help:"Files and directories of LLVM IR."`
	Rules  string   `default:"rules/all.rules" help:"The rule file."`
	Opt    string   `default:"opt-22" help:"The baseline."`
	Match  string   `placeholder:"REGEXP" help:"Score only the files whose name matches."`
	Top    int      `default:"30" help:"The number of files with the most misses to list."`
	Misses int      `placeholder:"N" help:"Print up to N missed functions of each file, with both outputs."`
	Input  bool     `help:"Print the input of each miss too."`
}

// fileScore holds the function counts of one file, or their totals.
type fileScore struct {
	path                                string
	shortened, matched, improved, grown int
	// report holds the requested misses, and every cycle, error and grown function.
	report strings.Builder
}

func main() {
	debug.SetGCPercent(400)
	ctx := kong.Parse(&command{}, kong.Name("score"))
	ctx.FatalIfErrorf(ctx.Run())
}

func (c *command) Run() error {
	program, err := gen.Load(gen.File(c.Rules))
	if err != nil {
		return err
	}
	if err := verify.Errors(verify.Check(context.Background(), program, program.Rules, verify.Options{})); err != nil {
		return err
	}
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		return err
	}
	scores, err := c.listFiles()
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(goruntime.GOMAXPROCS(0))
	for _, t := range scores {
		group.Go(func() error {
			if err := c.scoreFile(t, library); err != nil {
				fmt.Fprintf(&t.report, "%s: not scored: %v\n", t.path, err)
			}
			return nil
		})
	}
	err = group.Wait()
	c.printScores(scores)
	return err
}

func (c *command) listFiles() (scores []*fileScore, err error) {
	match, err := regexp.Compile(c.Match)
	for i := 0; err == nil && i < len(c.Paths); i++ {
		err = filepath.WalkDir(c.Paths[i], func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".ll" && match.MatchString(filepath.Base(path)) {
				scores = append(scores, &fileScore{path: path})
			}
			return err
		})
	}
	return scores, err
}

func (c *command) printScores(scores []*fileScore) {
	var total fileScore
	for _, t := range scores {
		fmt.Print(t.report.String())
		total.shortened += t.shortened
		total.matched += t.matched
		total.improved += t.improved
		total.grown += t.grown
	}
	slices.SortStableFunc(
		scores,
		func(a, b *fileScore) int { return cmp.Compare(b.shortened-b.matched, a.shortened-a.matched) },
	)
	for _, t := range scores[:min(c.Top, len(scores))] {
		if t.matched < t.shortened {
			fmt.Printf(
				"%4d of %4d missed  %s\n",
				t.shortened-t.matched,
				t.shortened,
				filepath.Join(filepath.Base(filepath.Dir(t.path)), filepath.Base(t.path)),
			)
		}
	}
	fmt.Printf(
		"%.1f%% no longer than opt's (%d of %d); %d shorter, %d grown\n",
		100*float64(
			total.matched,
		)/float64(
			max(total.shortened, 1),
		),
		total.matched,
		total.shortened,
		total.improved,
		total.grown,
	)
}

// runBaseline returns the output of opt with args on input, from the cache if possible.
func (c *command) runBaseline(input []byte, args ...string) ([]byte, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(fmt.Append(slices.Clip(input), c.Opt, args))
	entry := filepath.Join(dir, "rulegen", "score", fmt.Sprintf("%x", key))
	if output, err := os.ReadFile(entry); err == nil {
		return output, nil
	}
	run := exec.Command(c.Opt, append(args, "-S")...)
	run.Stdin = bytes.NewReader(input)
	output, err := run.Output()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(entry), 0o777)
	}
	if err != nil {
		return nil, err
	}
	return output, atomicfile.Write(entry, output)
}

func (c *command) scoreFile(t *fileScore, library *runtime.Library) error {
	input, err := os.ReadFile(t.path)
	if err == nil {
		input, err = c.runBaseline(input)
	}
	if err != nil {
		return err
	}
	baselineOutput, err := c.runBaseline(input, "-passes=instcombine<no-verify-fixpoint>")
	if err != nil {
		return err
	}
	rulesOutput, err := t.applyRules(input, library)
	if err != nil {
		return err
	}
	before := splitFunctions(input)
	expected := splitFunctions(baselineOutput)
	actual := splitFunctions(rulesOutput)
	missCount := 0
	for i, function := range before[:min(len(before), len(expected), len(actual))] {
		inputSize := countInstructions(function)
		baselineSize := countInstructions(expected[i])
		size := countInstructions(actual[i])
		if baselineSize < inputSize {
			t.shortened++
			if size <= baselineSize {
				t.matched++
			}
		}
		if size < min(baselineSize, inputSize) {
			t.improved++
		}
		if size > max(baselineSize, inputSize) {
			t.grown++
			fmt.Fprintf(&t.report, "%s: grew: %s\n", t.path, function[:strings.Index(function, "(")])
		}
		if size > baselineSize && missCount < c.Misses {
			missCount++
			if c.Input {
				fmt.Fprintf(&t.report, "%s; rules\n", stripComments(function))
			}
			_, baselineBody, _ := strings.Cut(expected[i], "\n")
			fmt.Fprintf(&t.report, "%s; opt\n%s\n", stripComments(actual[i]), stripComments(baselineBody))
		}
	}
	return nil
}

func (t *fileScore) applyRules(input []byte, library *runtime.Library) ([]byte, error) {
	module, err := llvm.Parse(t.path, input, text.Options{Table: library.Table, Jobs: 1})
	if err != nil {
		return nil, err
	}
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, library)
	for _, f := range module.Funcs() {
		if _, err := rewriter.Run(f); err != nil {
			fmt.Fprintf(&t.report, "%s: %v\n", t.path, err)
		}
	}
	var out bytes.Buffer
	_, err = module.WriteTo(&out)
	return out.Bytes(), err
}

// splitFunctions returns the function definitions of module, which must be formatted as opt prints it.
func splitFunctions(module []byte) (list []string) {
	for _, rest := range strings.Split("\n"+string(module), "\ndefine ")[1:] {
		body, _, _ := strings.Cut(rest, "\n}\n")
		list = append(list, body+"\n")
	}
	return list
}

func countInstructions(function string) int {
	return strings.Count(function, "\n  ") - strings.Count(function, "\n   ") - strings.Count(function, "\n  ]")
}

var commentPattern = regexp.MustCompile(`(?m) *; preds = .*$|^\n`)

func stripComments(function string) string { return commentPattern.ReplaceAllString(function, "") }
