// Command rulegen checks and proves rule files, and compiles them to Go.
package main

import (
	"context"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/alecthomas/kong"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/internal/cli"
)

type commands struct {
	cli.Common

	Generate generateCommand `cmd:"" help:"Check rules and compile them to Go."`
	Check    checkCommand    `cmd:"" help:"Check rules by testing them, without an external solver."`
	Test     testCommand     `cmd:"" help:"Run the examples in rule files, and cases generated from the rules."`
	Fmt      fmtCommand      `cmd:"" help:"Format rule files."`
	Draft    draftCommand    `cmd:"" help:"Generalize an @src/@tgt pair into a rule with an example."`
	Mine     mineCommand     `cmd:"" help:"Find folds that optimized IR has missed, and write them as proved rules."`
	Verify   verifyCommand   `cmd:"" help:"Prove rules with Z3."`
	Export   exportCommand   `cmd:"" help:"Check rules and export them for LLVM."`
	Coverage coverageCommand `cmd:"" help:"Report on, merge and compare the profiles of 'ruleopt --coverage'."`
}

func main() { os.Exit(runCommandLine()) }

// runCommandLine runs the subcommand that os.Args selects, and returns the exit status.
func runCommandLine() int {
	debug.SetGCPercent(400)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// A command that takes the context has resources to release on cancellation, such as solver processes.
	var needsCleanup atomic.Bool
	parser := kong.Must(&commands{},
		kong.Name("rulegen"),
		kong.Description("Checks, proves and compiles peephole rules."),
		kong.BindToProvider(func() (context.Context, error) {
			needsCleanup.Store(true)
			return ctx, nil
		}))
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		return cli.ReportError("rulegen", err)
	}
	signals := cli.NotifyTermination()
	done := make(chan error, 1)
	go func() { done <- command.Run() }()
	select {
	case err := <-done:
		return cli.ReportError("rulegen", err)
	case received := <-signals:
		cancel()
		if needsCleanup.Load() {
			select {
			case <-done: //nolint:errcheck // the signal determines the exit status
			case <-signals:
			}
		}
		return cli.HandleSignal(received)
	}
}

// loadProgram loads files, or the built-in library if files is empty.
func loadProgram(files []string) (*types.Program, error) {
	sources := []gen.Source{gen.Library()}
	if len(files) > 0 {
		sources = nil
	}
	for _, file := range files {
		sources = append(sources, gen.File(file))
	}
	return gen.Load(sources...)
}
