package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/internal/atomicfile"
	"github.com/rulegen/rulegen/ir/text"
)

// ReportError prints err, unless it is nil or a broken pipe, and returns the exit status.
func ReportError(command string, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, syscall.EPIPE):
		return HandleSignal(syscall.SIGPIPE)
	}
	fmt.Fprintln(os.Stderr, PrefixError(command, err))
	return 1
}

// PrefixError prefixes err with the name of command, unless err already starts with a source location.
func PrefixError(command string, err error) error {
	_, isRuleError := errors.AsType[syntax.Errors](err)
	_, isIRError := errors.AsType[*text.Error](err)
	if isRuleError || isIRError {
		return err
	}
	return fmt.Errorf("%s: error: %w", command, err)
}

// NotifyTermination returns a channel that receives SIGINT, SIGTERM, SIGHUP and the extra signals. A signal that is
// ignored, as under nohup, stays ignored.
func NotifyTermination(extra ...os.Signal) <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	for _, s := range append(extra, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

// HandleSignal removes the temporary output files, and returns the conventional exit status: 128 plus the signal
// number.
func HandleSignal(received os.Signal) int {
	atomicfile.DiscardAll()
	return 128 + int(received.(syscall.Signal))
}
