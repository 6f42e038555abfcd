package launcher

import (
	"path/filepath"
	"slices"
	"strings"
)

// job is the command line of one process that the driver would run. That of a compiler job has the form
// "clang -cc1 … -o OUTPUT -x LANGUAGE INPUT".
type job []string

// String quotes the arguments as the driver does, which is also valid in a response file.
func (j job) String() string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`)
	var text strings.Builder
	for _, arg := range j {
		text.WriteString(` "` + escaper.Replace(arg) + `"`)
	}
	return text.String()
}

// isClang reports whether j is Clang's compiler or its integrated assembler, which report their own failures.
func (j job) isClang() bool { return len(j) > 1 && (j[1] == "-cc1" || j[1] == "-cc1as") }

// describeTool returns the driver's term for the program that j runs.
func (j job) describeTool() string {
	name := strings.TrimSuffix(filepath.Base(j[0]), ".exe")
	switch {
	case j.isClang():
		return "clang frontend"
	case name == "as" || strings.HasSuffix(name, "-as"):
		return "assembler"
	}
	return "linker"
}

// isCodeGenerationAction reports whether arg is a frontend action that runs the optimizer and has an output.
func isCodeGenerationAction(arg string) bool {
	return arg == "-emit-obj" || arg == "-S" || arg == "-emit-llvm" || arg == "-emit-llvm-bc"
}

// generatesCode reports whether j compiles to an object file, assembly or IR. The last action of a job takes effect,
// and -Xclang can append one, such as -ast-dump.
func (j job) generatesCode() bool {
	if !j.isClang() || j[1] != "-cc1" {
		return false
	}
	for _, arg := range slices.Backward(j) {
		if isCodeGenerationAction(arg) {
			return true
		}
		if isOtherAction(arg) {
			return false
		}
	}
	return false
}

// isOtherAction reports whether arg is a frontend action that generates no code.
func isOtherAction(arg string) bool {
	actions := []string{
		"-E", "-fsyntax-only", "-analyze", "-plugin", "-ast-print", "-ast-list", "-dump-tokens", "-dump-raw-tokens",
		"-emit-pch", "-emit-module", "-emit-module-interface", "-emit-header-unit", "-emit-llvm-only",
		"-emit-codegen-only",
	}
	return slices.Contains(actions, arg) || strings.HasPrefix(arg, "-ast-dump")
}

// getOutput returns the value of -o, or "".
func (j job) getOutput() string {
	for index := len(j) - 2; index > 0; index-- {
		if j[index] == "-o" {
			return j[index+1]
		}
	}
	return ""
}

// findInputIndex returns the index of the input of a compiler job, which follows the last "-x LANGUAGE".
func (j job) findInputIndex() int {
	for index := len(j) - 3; index > 0; index-- {
		if j[index] == "-x" {
			return index + 2
		}
	}
	return len(j) - 1
}

func (j job) getInput() string { return j[j.findInputIndex()] }

// readsFile reports whether path is an input of j.
func (j job) readsFile(path string) bool {
	if path == "" || path == "-" {
		return false
	}
	if j.isClang() && j[1] == "-cc1" {
		return j.getInput() == path
	}
	return path != j.getOutput() && slices.Contains(j[1:], path)
}

// makeFrontendJob returns j changed to stop after the optimizer, and to write textual IR to irPath. It still writes
// the dependency file and the frontend's diagnostics.
func (j job) makeFrontendJob(irPath string) job {
	frontend := slices.Clone(j)
	for index, arg := range j {
		if isCodeGenerationAction(arg) {
			frontend[index] = "-emit-llvm"
		}
	}
	return append(frontend, "-o", irPath)
}

// makeBackendJob returns j changed to compile the IR at irPath without running the optimizer, which would undo rules
// that differ from LLVM's canonical forms.
func (j job) makeBackendJob(irPath string) job {
	isLTO := slices.ContainsFunc(j, func(arg string) bool { return arg == "-flto" || strings.HasPrefix(arg, "-flto=") })
	if isLTO && slices.Contains(j, "-emit-llvm-bc") {
		return j.makeLTOWriterJob(irPath)
	}
	args := slices.Clone(j)
	inputIndex := j.findInputIndex()
	args[inputIndex-1] = "ir"
	args[inputIndex] = irPath
	var backend job
	for index := 0; index < len(args); index++ {
		name, _, isJoined := strings.Cut(args[index], "=")
		takesValue, isFrontendOnly := classifyFrontendOption(name)
		if !isFrontendOnly {
			backend = append(backend, args[index])
		} else if takesValue && !isJoined {
			index++
		}
	}
	// The frontend job has already reported the unknown warning options.
	return append(backend, "-disable-llvm-passes", "-Wno-unknown-warning-option")
}

// makeLTOWriterJob returns a job that writes the IR at irPath as the LTO bitcode of j. -disable-llvm-passes would omit
// the module summary, so it runs the -O0 pipeline instead, without the options that add instrumentation passes.
func (j job) makeLTOWriterJob(irPath string) job {
	writer := job{j[0], "-cc1", "-emit-llvm-bc", "-O0"}
	for index, arg := range j {
		switch name, _, _ := strings.Cut(arg, "="); name {
		case "-triple", "-target-abi", "-target-cpu", "-target-feature":
			writer = append(writer, j[index:min(index+2, len(j))]...)
		case "-flto", "-flto-unit", "-fsplit-lto-unit", "-funified-lto", "-fthin-link-bitcode":
			writer = append(writer, arg)
		}
	}
	return append(writer, "-o", j.getOutput(), "-x", "ir", irPath)
}

// classifyFrontendOption reports whether the option called name must not be repeated in the backend job, because it
// would overwrite a file of the frontend job or apply a change twice.
func classifyFrontendOption(name string) (takesValue, isFrontendOnly bool) {
	switch name {
	case "-dependency-file", "-serialize-diagnostic-file", "-diagnostic-log-file", "-opt-record-file",
		"-mlink-bitcode-file", "-mlink-builtin-bitcode":
		return true, true
	case "-ftime-trace", "-stats-file", "-fthinlto-index", "-fembed-offload-object", "-verify":
		return false, true
	}
	return false, false
}

// redirectOutputs returns j with each file that the code generator writes renamed to start with prefix.
func (j job) redirectOutputs(prefix string) job {
	redirected := slices.Clone(j)
	for index, arg := range j[:len(j)-1] {
		if arg == "-o" || arg == "-split-dwarf-output" || arg == "-stack-usage-file" {
			redirected[index+1] = prefix + arg
		}
	}
	return redirected
}
