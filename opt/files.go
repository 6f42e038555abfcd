package opt

import (
	"io"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/edsrzf/mmap-go"

	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/outputs"
)

var signalHandlerOnce sync.Once

// minMappedFileSize is the size from which an input is memory-mapped, which avoids a copy on the Go heap.
const minMappedFileSize = 1 << 20

// withInput calls use with the content of the file at path, or of standard input. src is invalid after use returns.
func withInput(path string, use func(name string, src []byte) error) (err error) {
	name := "<stdin>"
	f := os.Stdin
	if path != outputs.StandardStream {
		f, err = os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close() //nolint:errcheck // it is read-only
		name = path
	}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() && info.Size() >= minMappedFileSize && isAtOffsetZero(f) {
		src, err := mmap.Map(f, mmap.RDONLY, 0)
		if err != nil {
			return err
		}
		defer src.Unmap() //nolint:errcheck // it is read-only
		return use(name, src)
	}
	src, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	return use(name, src)
}

// isAtOffsetZero is false for a standard input that has been partly read.
func isAtOffsetZero(f *os.File) bool {
	offset, err := f.Seek(0, io.SeekCurrent)
	return err == nil && offset == 0
}

// withOutput calls write with the output at path. A file is replaced only if write succeeds.
func withOutput(path string, write func(io.Writer) error) error {
	if path != outputs.StandardStream {
		signalHandlerOnce.Do(installSignalHandler)
	}
	return outputs.Write(path, write)
}

// checkOutputs returns an error if irOutputs or the profile would destroy one of inputs, a rule file or another file.
func (j *job) checkOutputs(inputs []string, irOutputs ...outputs.Output) error {
	profile := outputs.Output{Option: "--coverage", Path: j.Coverage, Kind: outputs.Profile}
	return outputs.Check(slices.Concat(inputs, cli.ListSourcePaths(j.loaded)), append(irOutputs, profile)...)
}

// installSignalHandler removes the temporary files on a termination signal or SIGPIPE. Only a run that writes a file
// calls it, because it adds to the start-up time.
func installSignalHandler() {
	signals := cli.NotifyTermination(syscall.SIGPIPE)
	go func() { os.Exit(cli.HandleSignal(<-signals)) }()
}
