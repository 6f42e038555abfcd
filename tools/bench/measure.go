package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

// The indexes of the columns, in printing order. Each except removedOps is the baseline's cost divided by ruleopt's.
const (
	wallTime   = 0
	cpuTime    = 1
	peakMemory = 2
	foldTime   = 3
	removedOps = 4

	// processCostCount is the number of leading columns that measureProcess fills.
	processCostCount = peakMemory + 1
	columnCount      = removedOps + 1
)

type row struct {
	name   string
	ratios [columnCount]float64
}

// baseline is a tool to compare with. It runs without its verifier, since ruleopt does not check what it only copies.
type baseline struct {
	command []string
	// timing holds the flags that print single-threaded pass times, from which the regexp passTime extracts seconds.
	timing   []string
	passTime string
}

var baselines = [...]baseline{
	{[]string{"opt-22", "-S", "-disable-verify", "-passes=instcombine<no-verify-fixpoint>"},
		[]string{"-time-passes"}, `([\d.]+) \( *[\d.]+%\) +(?:\d+ +)?InstCombinePass`},
	{[]string{"mlir-opt-22", "-verify-each=false", "-mlir-very-unsafe-disable-verifier-on-parsing", "-canonicalize"},
		[]string{"-mlir-timing", "-mlir-disable-threading"}, `([\d.]+) \( *[\d.]+%\) +Canonicalizer`},
}

func runCommand(out io.Writer, command ...string) (*os.ProcessState, string, error) {
	var stderr bytes.Buffer
	c := exec.Command(command[0], command[1:]...)
	c.Stdout, c.Stderr = out, &stderr
	if err := c.Run(); err != nil {
		return nil, "", fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	return c.ProcessState, stderr.String(), nil
}

// compileToIR compiles source to the input of a peephole pass, in each baseline's format: in SSA form and inlined,
// but not yet combined.
func compileToIR(source, dir string) ([]string, error) {
	base := filepath.Join(dir, strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)))
	for _, step := range [][]string{
		{"clang-22", "-O2", "-w", "-ffp-contract=off", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm",
			"-I/usr/include/eigen3", source, "-o", base + ".raw"},
		{"opt-22", "-S", "-passes=function(sroa),cgscc(inline,function(sroa)),globaldce",
			base + ".raw", "-o", base + ".ll"},
		{"mlir-translate-22", "--import-llvm", base + ".ll", "-o", base + ".mlir"},
	} {
		if _, _, err := runCommand(nil, step...); err != nil {
			return nil, err
		}
	}
	return []string{base + ".ll", base + ".mlir"}, nil
}

// measureProcess returns the wall time, CPU time and peak memory of command. GNU time reports the memory, because a
// child of this process would inherit this process's peak.
func measureProcess(command ...string) (costs [processCostCount]float64, err error) {
	start := time.Now()
	state, stderr, err := runCommand(nil, append([]string{"time", "-f", "\n%M"}, command...)...)
	if err != nil {
		return costs, err
	}
	costs[wallTime] = time.Since(start).Seconds()
	costs[cpuTime] = (state.UserTime() + state.SystemTime()).Seconds()
	fields := strings.Fields(stderr)
	costs[peakMemory], err = strconv.ParseFloat(fields[len(fields)-1], 64)
	return costs, err
}

func (c *command) measureModule(p baseline, module string) (r row, err error) {
	r.name = filepath.Base(module)
	var ratios [removedOps][]float64
	var folded bytes.Buffer
	var before, after int
	for range c.Runs {
		baselineCosts, err := measureProcess(append(p.command, module)...)
		if err != nil {
			return r, err
		}
		ruleoptCosts, err := measureProcess(c.Ruleopt, module)
		if err != nil {
			return r, err
		}
		for k := range ruleoptCosts {
			ratios[k] = append(ratios[k], baselineCosts[k]/ruleoptCosts[k])
		}
		folded.Reset()
		_, stderr, err := runCommand(&folded, slices.Concat(p.command, p.timing, []string{module})...)
		found := regexp.MustCompile(p.passTime).FindStringSubmatch(stderr)
		if found == nil {
			return r, fmt.Errorf("%s gave no time for its pass: %w", p.command[0], err)
		}
		pass, _ := strconv.ParseFloat(found[1], 64) // the pattern has matched a number
		src, err := os.ReadFile(module)
		if err != nil {
			return r, err
		}
		var elapsed time.Duration
		elapsed, before, after, err = timeFolding(module, src)
		if err != nil {
			return r, err
		}
		ratios[foldTime] = append(ratios[foldTime], pass/elapsed.Seconds())
	}
	for k, list := range ratios {
		r.ratios[k] = computeMedian(list)
	}
	_, baselineSize, _, err := timeFolding(module, folded.Bytes())
	r.ratios[removedOps] = float64(before-after) / float64(before-baselineSize)
	return r, err
}

// timeFolding rewrites src on one thread. It returns the time spent in the rewriter, and the op counts.
func timeFolding(name string, src []byte) (elapsed time.Duration, before, after int, err error) {
	rewriter := runtime.NewRewriter(runtime.Options{}, generated.Library)
	opts := text.Options{Table: generated.Table, Jobs: 1}
	err = formats.Of(name, src).Transform(io.Discard, name, src, opts, func() func(*ir.Func) {
		return func(f *ir.Func) {
			before += f.Size()
			start := time.Now()
			_, _ = rewriter.Run(f) // a cycle is part of the cost
			elapsed += time.Since(start)
			after += f.Size()
		}
	})
	return elapsed, before, after, err
}
