package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/term"
)

// isDriverBypassed reports whether command calls a Clang frontend directly, or asks the driver to run no job.
func isDriverBypassed(command []string) bool {
	return hasOption(command, func(arg string) bool {
		return arg == "-###" || arg == "-fdriver-only" || arg == "-cc1" || arg == "-cc1as"
	})
}

// maxResponseFileDepth stops the search of response files that include each other.
const maxResponseFileDepth = 8

// hasOption reports whether matches accepts one of args, or a word of a response file that they name.
func hasOption(args []string, matches func(string) bool) bool {
	for range maxResponseFileDepth {
		if slices.ContainsFunc(args, matches) {
			return true
		}
		var included []string
		for _, arg := range slices.Compact(slices.Sorted(slices.Values(args))) {
			if path, ok := strings.CutPrefix(arg, "@"); ok {
				content, _ := os.ReadFile(path) // the driver reports an unreadable file
				for word := range strings.FieldsSeq(string(content)) {
					included = append(included, strings.Trim(word, `"'`))
				}
			}
		}
		args = included
	}
	return false
}

// insertOptions returns command with options before its first option. That position follows a wrapper such as ccache,
// precedes "--", and is not the value of another option.
func insertOptions(command []string, options ...string) []string {
	index := 1
	for index < len(command) && !strings.HasPrefix(command[index], "-") && !strings.HasPrefix(command[index], "@") {
		index++
	}
	return slices.Concat(command[:index], options, command[index:])
}

// queryDriver returns the jobs of the command. There are none if the driver rejects it, so that running it unchanged
// reports the error.
func (l *launch) queryDriver() (*plan, error) {
	options := []string{"-###"}
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == "" {
		options = append(options, "-fdiagnostics-color") // the driver sees a pipe, and would disable color
	}
	var output strings.Builder
	driver := newProcess(l.ctx, insertOptions(l.command, options...))
	driver.Stderr = &output
	// The driver names the intermediate files of its jobs in the temporary directory.
	driver.Env = append(os.Environ(), "TMPDIR="+l.tempDirectory, "TMP="+l.tempDirectory)
	err := driver.Run()
	if _, isRejected := errors.AsType[*exec.ExitError](err); isRejected {
		return &plan{}, nil
	}
	if err != nil {
		return nil, err
	}
	if isGCCCompilation(output.String()) {
		return nil, fmt.Errorf("%s is GCC, which has no LLVM IR to rewrite; use Clang", l.command[0])
	}
	return parsePlan(output.String()), nil
}

// isGCCCompilation reports whether the output of -### has a job in which GCC generates code.
func isGCCCompilation(output string) bool {
	if !strings.Contains(output, "COLLECT_GCC") {
		return false
	}
	for _, line := range regexp.MustCompile(`(?m)^ .*[/\\]cc1(plus|obj|objplus)?\b.*`).FindAllString(output, -1) {
		// --version and --help run the compiler on an input called help-dummy.
		generatesNoCode := func(arg string) bool { return arg == "-E" || arg == "-fsyntax-only" || arg == "help-dummy" }
		if !slices.ContainsFunc(strings.Fields(line), generatesNoCode) {
			return true
		}
	}
	return false
}

// writeCompilationDatabase writes the entry that -MJ or -gen-cdb-fragment-path requests. The driver itself writes
// it, but not under -###.
func (l *launch) writeCompilationDatabase() error {
	isRequested := hasOption(l.command, func(arg string) bool {
		return strings.HasPrefix(arg, "-MJ") || arg == "-gen-cdb-fragment-path"
	})
	if !isRequested {
		return nil
	}
	if output, err := newProcess(l.ctx, insertOptions(l.command, "-fdriver-only")).CombinedOutput(); err != nil {
		return fmt.Errorf("%s -fdriver-only: %w\n%s", l.command[0], err, output)
	}
	return nil
}
