package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/report"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/outputs"
	"github.com/rulegen/rulegen/runtime/coverage"
)

type coverageCommand struct {
	Report coverageReport `cmd:"" help:"Print the counts of each rule."`
	Merge  coverageMerge  `cmd:"" help:"Merge profiles into one."`
	Diff   coverageDiff   `cmd:"" help:"Compare two runs over the same inputs."`
}

type rowLimit struct {
	Top uint16 `default:"20" placeholder:"N" help:"The maximum rows of each list, or 0 for all (default: ${default})."`
}

type coverageReport struct {
	Profiles []string `arg:"" help:"Profiles or directories of them, which are merged."`
	Rules    []string `placeholder:"FILE" sep:"none" help:"Rule files (default: the built-in library)."`
	In       []string `placeholder:"TEXT" help:"Select only the rules in files whose path contains TEXT."`
	rowLimit `embed:""`
	HTML     string  `name:"html" placeholder:"FILE" help:"Write a self-contained HTML page."`
	JSON     string  `name:"json" placeholder:"FILE" help:"Write JSON. A report written to - replaces the table."`
	LCOV     string  `name:"lcov" placeholder:"FILE" help:"Write an LCOV tracefile."`
	MinFired float64 `placeholder:"PERCENT" help:"Fail if a smaller percentage of the rules fired."`
}

func (c *coverageReport) Validate() error { return checkPercentage("--min-fired", c.MinFired) }

func checkPercentage(flag string, percent float64) error {
	if 0 <= percent && percent <= 100 {
		return nil
	}
	return fmt.Errorf("%s must be from 0 to 100", flag)
}

func (c *coverageReport) Run() error {
	profile, profilePaths, err := readProfiles(c.Profiles...)
	if err != nil {
		return err
	}
	program, err := loadProgram(c.Rules)
	if err != nil {
		return err
	}
	files := []outputs.Output{
		{Option: "--html", Path: c.HTML, Kind: outputs.Report},
		{Option: "--json", Path: c.JSON, Kind: outputs.Report},
		{Option: "--lcov", Path: c.LCOV, Kind: outputs.Report},
	}
	showTable := !slices.ContainsFunc([]string{c.HTML, c.JSON, c.LCOV}, outputs.IsStdout)
	if showTable {
		files = append(files, outputs.Stdout())
	}
	if err := outputs.Check(slices.Concat(profilePaths, cli.ListSourcePaths(program)), files...); err != nil {
		return err
	}
	r, err := c.buildReport(program, profile)
	if err != nil {
		return err
	}
	for i, write := range []func(io.Writer) error{r.WriteHTML, r.WriteJSON, r.WriteLCOV} {
		if files[i].Path == "" {
			continue
		}
		if err := outputs.Write(files[i].Path, write); err != nil {
			return err
		}
	}
	if showTable {
		if err := r.WriteTable(os.Stdout, int(c.Top)); err != nil {
			return err
		}
	}
	printWarnings(r.Warnings())
	if r.Sum.Percent() < c.MinFired {
		return fmt.Errorf("%s of the rules fired, less than %g%%", r.Sum.FormatPercent(), c.MinFired)
	}
	return nil
}

func (c *coverageReport) buildReport(program *types.Program, profile *coverage.Profile) (*report.Report, error) {
	r := report.New(program, profile, func(f *syntax.File) bool {
		return (c.Rules == nil || !f.Embedded) &&
			(c.In == nil || slices.ContainsFunc(c.In, func(text string) bool { return strings.Contains(f.Name, text) }))
	})
	if r.Sum.Rules == 0 {
		return nil, errors.New("the selected files have no rules")
	}
	// Counts of built-in rules do not indicate that the profile mismatches --rules.
	if c.Rules != nil && len(r.Unknown) > 0 {
		library, err := gen.Load(gen.Library())
		if err != nil {
			return nil, err
		}
		r.ExcludeKnownRules(library)
	}
	return r, nil
}

type coverageMerge struct {
	Profiles []string `arg:"" help:"Profiles or directories of them."`
	Output   string   `short:"o" default:"-" placeholder:"FILE" help:"The profile to write (default: standard output)."`
}

func (c *coverageMerge) Run() error {
	sum, profilePaths, err := readProfiles(c.Profiles...)
	if err != nil {
		return err
	}
	output := outputs.Output{Option: "-o", Path: c.Output, Kind: outputs.Profile, MayReplace: c.Profiles}
	if err := outputs.Check(profilePaths, output); err != nil {
		return err
	}
	return outputs.Write(c.Output, sum.Write)
}

type coverageDiff struct {
	Old       string `arg:"" help:"The profile of the earlier run."`
	New       string `arg:"" help:"The profile of the later run."`
	rowLimit  `embed:""`
	MaxGrowth *int `placeholder:"N" help:"Fail if the instruction count grows by more than N."`
}

func (c *coverageDiff) Run() error {
	older, _, err := readProfiles(c.Old)
	if err != nil {
		return err
	}
	newer, _, err := readProfiles(c.New)
	if err != nil {
		return err
	}
	d := report.Compare(older, newer)
	if err := d.Write(os.Stdout, int(c.Top)); err != nil {
		return err
	}
	printWarnings(d.Warnings())
	if c.MaxGrowth != nil && d.InstructionDelta() > *c.MaxGrowth {
		return fmt.Errorf("the net change in instructions is %+d, more than %d", d.InstructionDelta(), *c.MaxGrowth)
	}
	return nil
}

// readProfiles merges the profiles at paths, and returns the files that it read. A directory stands for the .json
// files under it.
func readProfiles(paths ...string) (sum *coverage.Profile, files []string, err error) {
	for _, path := range paths {
		found, err := listProfileFiles(path)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, found...)
	}
	var profiles []*coverage.Profile
	for _, path := range files {
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		p, err := coverage.Parse(path, src)
		if err != nil {
			return nil, nil, err
		}
		profiles = append(profiles, p)
		if len(profiles) == maxUnmergedProfiles {
			profiles = []*coverage.Profile{coverage.Merge(profiles...)}
		}
	}
	return coverage.Merge(profiles...), files, nil
}

// maxUnmergedProfiles bounds the memory for a build with thousands of translation units.
const maxUnmergedProfiles = 256

// listProfileFiles returns path itself, or the .json files under it if it is a directory.
func listProfileFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(name) == ".json" {
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("there is no .json file in %s", path)
	}
	return files, err
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "rulegen: warning:", warning)
	}
}
