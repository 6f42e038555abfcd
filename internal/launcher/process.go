package launcher

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// terminationTimeout is the time between SIGTERM and SIGKILL, in which a compiler can remove its temporary files.
const terminationTimeout = 5 * time.Second

// newProcess returns a command for args that is terminated when ctx is cancelled.
func newProcess(ctx context.Context, args []string) *exec.Cmd {
	process := exec.CommandContext(ctx, args[0], args[1:]...)
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	process.WaitDelay = terminationTimeout
	return process
}

// runProcess runs args with the standard input and output of this process. If a signal kills it, the exit status is
// 128 plus the signal number.
func runProcess(ctx context.Context, args []string, stderr io.Writer) (exitStatus int, err error) {
	process := newProcess(ctx, args)
	process.Stdin = os.Stdin
	process.Stdout = os.Stdout
	process.Stderr = stderr
	err = process.Run()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return 0, err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}
