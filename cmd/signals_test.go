//go:build unix

package cmd_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// workspace is a working directory that contains an existing output file.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace {
	s := workspace{t, t.TempDir()}
	requireNoError(t, os.WriteFile(filepath.Join(s.dir, "out"), []byte("old"), 0o666))
	return s
}

func (s workspace) newCommand(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), testTimeout)
	s.Cleanup(cancel)
	c := exec.CommandContext(ctx, name, args...)
	c.Dir = s.dir
	return c
}

// testTimeout bounds the wait for an event that should be immediate.
const testTimeout = time.Minute

func (s workspace) waitUntil(description string, done func() bool) {
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > testTimeout {
			s.Fatal("timeout waiting for", description)
		}
	}
}

func (s workspace) countFiles() int {
	list, err := os.ReadDir(s.dir)
	requireNoError(s, err)
	return len(list)
}

// assertTerminatedBy waits for c, and checks that signal terminated it and that the directory is unchanged.
func (s workspace) assertTerminatedBy(signal syscall.Signal, c *exec.Cmd) {
	s.Helper()
	err := c.Wait()
	status := c.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signal() != signal && status.ExitStatus() != 128+int(signal) {
		s.Errorf("%v exits with %v, not by %v", c.Args, err, signal)
	}
	if output := readFile(s, filepath.Join(s.dir, "out")); s.countFiles() != 1 || output != "old" {
		s.Errorf("%v leaves %d files, with %q in the output", c.Args, s.countFiles(), output)
	}
}

// listTerminationSignals omits the signals that the commands would inherit as ignored, as under nohup.
func listTerminationSignals() []syscall.Signal {
	return slices.DeleteFunc(
		[]syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP},
		func(s syscall.Signal) bool { return signal.Ignored(s) },
	)
}

func TestBrokenPipeExitsWithoutMessage(t *testing.T) {
	input := filepath.Join(checkout, "examples/fold.ll")
	for _, args := range [][]string{
		{"ruleopt", input},
		{"ruleopt", "--coverage", "out", input},
		{"rulegen", "check", "--no-hints", filepath.Join(checkout, "examples/my.rules")},
	} {
		reader, writer, err := os.Pipe()
		requireNoError(t, err)
		requireNoError(t, reader.Close())
		var stderr strings.Builder
		s := newWorkspace(t)
		c := s.newCommand(args[0], args[1:]...)
		c.Stdout, c.Stderr = writer, &stderr
		requireNoError(t, errors.Join(c.Start(), writer.Close()))
		s.assertTerminatedBy(syscall.SIGPIPE, c)
		if stderr.Len() > 0 {
			t.Errorf("%v prints %q", args, &stderr)
		}
	}
}

func TestInterruptPreservesOutput(t *testing.T) {
	for _, sent := range listTerminationSignals() {
		s := newWorkspace(t)
		c := s.newCommand("ruleopt", "-o", "out")
		_, err := c.StdinPipe()
		requireNoError(t, errors.Join(err, c.Start()))
		// The input stays open, so the command blocks after creating its temporary file.
		s.waitUntil("the temporary file", func() bool { return s.countFiles() > 1 })
		requireNoError(t, c.Process.Signal(sent))
		s.assertTerminatedBy(sent, c)
	}
}

func TestInterruptTerminatesCommandBlockedOnInput(t *testing.T) {
	s := newWorkspace(t)
	c := s.newCommand("rulegen", "fmt")
	input, err := c.StdinPipe()
	requireNoError(t, errors.Join(err, c.Start()))
	// A pipe holds less than this, so the command is reading once it is written.
	_, err = input.Write(make([]byte, 2<<20))
	requireNoError(t, errors.Join(err, c.Process.Signal(syscall.SIGTERM)))
	s.assertTerminatedBy(syscall.SIGTERM, c)
}

func TestInterruptTerminatesSolver(t *testing.T) {
	const hangingSolver = `#!/bin/sh
while read -r line; do
  case "$line" in
    *check-sat*) echo $$ > "$0.new"; mv "$0.new" "$0.pid"; exec sleep 120 ;;
    *echo*) echo done ;;
  esac
done
`
	// The in-process solver cannot decide wide products and quotients, so this rule needs the external one.
	rules := filepath.Join(t.TempDir(), "quotient.rules")
	requireNoError(t, os.WriteFile(rules, []byte("fold f: udiv(mul[nuw](x, y), y) => x;"), 0o666))
	for _, sent := range listTerminationSignals() {
		s := newWorkspace(t)
		solver := filepath.Join(t.TempDir(), "solver")
		requireNoError(t, os.WriteFile(solver, []byte(hangingSolver), 0o777))
		c := s.newCommand(
			"rulegen",
			"verify",
			"--solver",
			solver,
			"--write-pairs",
			".",
			rules,
		)
		requireNoError(t, c.Start())
		s.waitUntil("the solver", func() bool {
			_, err := os.Stat(solver + ".pid")
			return err == nil
		})
		requireNoError(t, c.Process.Signal(sent))
		s.assertTerminatedBy(sent, c)
		pid, err := strconv.Atoi(strings.TrimSpace(readFile(t, solver+".pid")))
		requireNoError(t, err)
		if syscall.Kill(pid, syscall.SIGKILL) == nil {
			t.Errorf("the solver outlives %v", sent)
		}
	}
}

func TestFullDiskPreservesOutput(t *testing.T) {
	s := newWorkspace(t)
	// A limit on the size of files fails a write as a full disk does.
	input := filepath.Join(checkout, "examples/fold.ll")
	out, err := s.newCommand("sh", "-c", `ulimit -f 0; ruleopt "$0" -o out`, input).CombinedOutput()
	if err == nil || !strings.HasPrefix(string(out), "ruleopt: error: write out: ") || s.countFiles() != 1 ||
		readFile(t, filepath.Join(s.dir, "out")) != "old" {
		t.Errorf("it exits with %v, leaves %d files and prints %q", err, s.countFiles(), out)
	}
}

func TestInterruptTerminatesLaunchedCompiler(t *testing.T) {
	const hangingCompiler = `#!/bin/sh
if [ "$1" = "-###" ]; then
  echo " \"$0\" \"-cc1\" \"-emit-obj\" \"-o\" \"a.o\" \"-x\" \"c\" \"a.c\"" >&2
else
  echo $$ > "$0.new"; mv "$0.new" "$0.pid"; exec sleep 120
fi
`
	s := newWorkspace(t)
	compiler := filepath.Join(t.TempDir(), "compiler")
	requireNoError(t, os.WriteFile(compiler, []byte(hangingCompiler), 0o777))
	c := s.newCommand("ruleopt", "--launch", compiler, "-c", "a.c")
	c.Env = append(os.Environ(), "TMPDIR="+s.dir)
	requireNoError(t, c.Start())
	s.waitUntil("the compiler", func() bool {
		_, err := os.Stat(compiler + ".pid")
		return err == nil
	})
	requireNoError(t, c.Process.Signal(syscall.SIGTERM))
	s.assertTerminatedBy(syscall.SIGTERM, c)
	pid, err := strconv.Atoi(strings.TrimSpace(readFile(t, compiler+".pid")))
	requireNoError(t, err)
	if syscall.Kill(pid, syscall.SIGKILL) == nil {
		t.Error("the compiler is still running after SIGTERM")
	}
}
