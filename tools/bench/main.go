// Command bench compares ruleopt with opt and mlir-opt on real programs, as ratios in one run; or times the
// commands that follow a rule edit.
package main

import (
	"embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/alecthomas/kong"
)

// The programs use Debian's libstb-dev, nlohmann-json3-dev and libeigen3-dev.
//
//go:embed programs
var programs embed.FS

type command struct {
	Sources []string `arg:"" optional:"" type:"existingfile" help:"C and C++ files to replace the built-in ones."`
	Ruleopt string   `default:"bin/ruleopt" type:"existingfile" help:"The command to measure."`
	Runs    int      `default:"7" help:"The number of runs for each median."`
	Loop    bool     `help:"Time go generate and the compiler instead, in a copy of the checkout."`
	Verify  bool     `help:"With --loop, time rulegen verify too."`
}

func main() {
	ctx := kong.Parse(&command{}, kong.Name("bench"))
	ctx.FatalIfErrorf(ctx.Run())
}

func (c *command) Run() error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary directory
	if c.Loop {
		return timeEditCycle(dir, c.Verify)
	}
	if c.Sources == nil {
		if err := os.CopyFS(dir, programs); err != nil {
			return err
		}
		c.Sources, _ = filepath.Glob(filepath.Join(dir, "programs", "*")) // the pattern is well formed
	}
	var rows [len(baselines)][]row
	for _, source := range c.Sources {
		modules, err := compileToIR(source, dir)
		for i := 0; err == nil && i < len(baselines); i++ {
			var r row
			r, err = c.measureModule(baselines[i], modules[i])
			rows[i] = append(rows[i], r)
		}
		if err != nil {
			return err
		}
	}
	return printTables(rows[:])
}

func printTables(tables [][]row) error {
	var text []byte
	appendRow := func(r row) {
		text = fmt.Appendf(
			text,
			"%s\t%.1fx\t%.1fx\t%.1fx\t%.1fx\t%.0f%%\n",
			r.name,
			r.ratios[wallTime],
			r.ratios[cpuTime],
			r.ratios[peakMemory],
			r.ratios[foldTime],
			100*r.ratios[removedOps],
		)
	}
	for i, rows := range tables {
		text = fmt.Appendf(text, "against %s\twall\tCPU\tmemory\tfolding only\tops removed\n", baselines[i].command[0])
		mean := row{name: "geometric mean"}
		for _, r := range rows {
			appendRow(r)
			for k, ratio := range r.ratios {
				mean.ratios[k] += math.Log(ratio) / float64(len(rows))
			}
		}
		for k, sum := range mean.ratios {
			mean.ratios[k] = math.Exp(sum)
		}
		appendRow(mean)
		text = append(text, '\n')
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if _, err := out.Write(text); err != nil {
		return err
	}
	return out.Flush()
}

func computeMedian(list []float64) float64 { return slices.Sorted(slices.Values(list))[len(list)/2] }
