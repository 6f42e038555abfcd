// Package launcher runs a Clang command line with a rewriting step between Clang's optimizer and its code generator.
//
// It does not interpret driver options. It asks the driver for its jobs with -###, and runs them itself, with each
// code-generating job split in two: source to optimized IR, and rewritten IR to the job's original output.
package launcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unit is one translation unit of a compilation.
type Unit struct {
	// Source is the path of the source file, or "-" for standard input.
	Source string
	// Name is a path that identifies the unit within a build, and is the same in each build. It is the compiler's
	// output without ".o", or "program-source.c" if the command goes on to link the program.
	Name string
	// OptimizedIR is the temporary file with the optimizer's output.
	OptimizedIR string
	// RewrittenIR is the temporary file that a [Rewrite] must create.
	RewrittenIR string
}

// Rewrite transforms the IR of one unit.
type Rewrite func(Unit) error

// launch is the state of one call of Run.
type launch struct {
	ctx           context.Context
	command       []string
	rewrite       Rewrite
	tempDirectory string
	plan          *plan
}

// Run runs the compiler command line with the standard streams of this process, and returns its exit status. A
// command that generates no code runs unchanged. The error is that of rewrite, or a failure to start a process.
// Cancelling ctx terminates the running process.
func Run(ctx context.Context, command []string, rewrite Rewrite) (exitStatus int, err error) {
	if isDriverBypassed(command) {
		return runProcess(ctx, command, os.Stderr)
	}
	tempDirectory, err := os.MkdirTemp("", "rulegen-launch")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(tempDirectory) //nolint:errcheck // it is temporary
	l := &launch{ctx: ctx, command: command, rewrite: rewrite, tempDirectory: tempDirectory}
	l.plan, err = l.queryDriver()
	if err != nil {
		return 0, err
	}
	if !slices.ContainsFunc(l.plan.jobs, job.generatesCode) {
		return runProcess(ctx, command, os.Stderr)
	}
	if err := l.writeCompilationDatabase(); err != nil {
		return 0, err
	}
	return l.runJobs()
}

// runJobs runs the plan as the driver would: a failed job removes its output and cancels only the jobs that depend on
// it, and the first failure gives the exit status.
func (l *launch) runJobs() (exitStatus int, err error) {
	isVerbose := slices.ContainsFunc(l.plan.jobs, func(j job) bool { return slices.Contains(j, "-v") })
	if isVerbose {
		fmt.Fprint(os.Stderr, l.plan.banner)
	}
	fmt.Fprint(os.Stderr, l.plan.diagnostics)
	var missingOutputs []string
	for index, j := range l.plan.jobs {
		if slices.ContainsFunc(missingOutputs, j.readsFile) {
			missingOutputs = append(missingOutputs, j.getOutput())
			continue
		}
		if isVerbose {
			fmt.Fprintln(os.Stderr, j)
		}
		status, err := l.runJob(index)
		if status == 0 && err == nil {
			continue
		}
		removeOutput(j.getOutput())
		if err != nil || l.ctx.Err() != nil {
			return status, errors.Join(err, l.ctx.Err())
		}
		missingOutputs = append(missingOutputs, j.getOutput())
		if exitStatus == 0 {
			exitStatus = status
		}
	}
	return exitStatus, nil
}

// runJob runs the job at index in the plan, with the rewriting step if it is the last to see its unit as IR.
func (l *launch) runJob(index int) (exitStatus int, err error) {
	j := l.plan.jobs[index]
	if !l.plan.isFinalCodeGeneration(index) {
		exitStatus, err = l.runTool(j, os.Stderr)
		if exitStatus != 0 && !j.isClang() && l.ctx.Err() == nil {
			fmt.Fprintf(os.Stderr, "%s: error: %s command failed with exit code %d (use -v to see invocation)\n",
				filepath.Base(l.command[0]), j.describeTool(), exitStatus)
		}
		return exitStatus, err
	}
	return l.compileUnit(j, Unit{
		Source:      l.plan.findSource(index),
		Name:        l.plan.nameUnit(index),
		OptimizedIR: filepath.Join(l.tempDirectory, "optimized.ll"),
		RewrittenIR: filepath.Join(l.tempDirectory, "rewritten.ll"),
	})
}

// maxCommandLength is the length above which arguments go in a response file. Windows allows 32,767 characters.
const maxCommandLength = 30_000

// runTool runs j, through a response file if it is long.
func (l *launch) runTool(j job, stderr io.Writer) (exitStatus int, err error) {
	if len(strings.Join(j, " ")) > maxCommandLength {
		path := filepath.Join(l.tempDirectory, "arguments.rsp")
		if err := os.WriteFile(path, []byte(j[1:].String()), 0o666); err != nil {
			return 0, err
		}
		j = job{j[0], "@" + path}
	}
	return runProcess(l.ctx, j, stderr)
}

// removeOutput removes the output of a failed job, so that a build system does not take it for up to date.
func removeOutput(path string) {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && path != "-" {
		_ = os.Remove(path) // the job's failure is already reported
	}
}
