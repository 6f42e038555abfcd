// Package outputs keeps the output options of the commands from destroying files. A command passes all of its inputs
// and outputs to [Check] before it writes anything, and then writes each output with [Write].
package outputs

import (
	"fmt"
	"io"
	"os"

	"github.com/rulegen/rulegen/internal/atomicfile"
)

// StandardStream is the path of standard input as an input, and of standard output as an output.
const StandardStream = "-"

// Output is a file that a command is about to write.
type Output struct {
	// Option names the output in errors, for example "--coverage".
	Option string
	// Path is "" if the option was not given.
	Path string
	Kind Kind
	// MayReplace lists the inputs that this output is a new version of.
	MayReplace []string
}

// String is the output as it appears on a command line.
func (o Output) String() string {
	if o.Option == "" {
		return "standard output"
	}
	return o.Option + " " + o.Path
}

// Stdout describes text that a command prints on standard output without an option.
func Stdout() Output { return Output{Path: StandardStream, Kind: Report} }

// Check returns an error if an output would overwrite one of inputs, another output, or an existing source file or
// profile of a different kind. Paths are compared by the files that they resolve to. Devices may be shared.
func Check(inputs []string, outputs ...Output) error {
	var inputFiles fileMap[string]
	for _, path := range inputs {
		inputFiles.add(identifyInput(path), path)
	}
	var outputFiles fileMap[Output]
	for _, output := range outputs {
		if output.Path == "" {
			continue
		}
		id := identifyOutput(output.Path)
		if other, found := outputFiles.find(id); found {
			return fmt.Errorf("%s and %s would write to the same file", other, output)
		}
		outputFiles.add(id, output)
		if input, found := inputFiles.find(id); found && !output.mayReplace(id) {
			return fmt.Errorf("%s would overwrite the input %s", output, input)
		}
		if err := output.checkExistingKind(id); err != nil {
			return err
		}
	}
	return nil
}

// mayReplace reports whether id is one of o.MayReplace. A stream is not written atomically, so it may replace none.
func (o Output) mayReplace(id fileID) bool {
	var replaceable fileMap[string]
	for _, path := range o.MayReplace {
		replaceable.add(identifyInput(path), path)
	}
	_, found := replaceable.find(id)
	return found && !id.isStream()
}

// checkExistingKind returns an error if writing o would replace a source file or a profile of another kind.
func (o Output) checkExistingKind(id fileID) error {
	if id.info == nil || id.isStream() || id.info.Size() == 0 {
		return nil
	}
	if existing := detectKind(o.Path, id.path); existing != unknown && existing != o.Kind {
		return fmt.Errorf("%s would overwrite %s with %s; choose another path, or delete the file", o, existing, o.Kind)
	}
	return nil
}

// IsStdout reports whether the output path is "-" or an alias of standard output such as /dev/stdout.
func IsStdout(path string) bool { return identifyOutput(path).descriptor == stdoutDescriptor }

// Write calls write with the output at path. A file is replaced only if write succeeds.
func Write(path string, write func(io.Writer) error) error {
	if path == StandardStream {
		return write(os.Stdout)
	}
	f, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}
