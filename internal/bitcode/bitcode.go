// Package bitcode converts between LLVM bitcode and textual IR by running LLVM's llvm-dis and llvm-as.
package bitcode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// HasMagic reports whether src starts with the magic number of bitcode or of its wrapper format.
func HasMagic(src []byte) bool {
	return bytes.HasPrefix(src, []byte("BC\xc0\xde")) || bytes.HasPrefix(src, []byte("\xde\xc0\x17\x0b"))
}

// Disassemble returns the textual IR of the bitcode in src. Like opt, it drops a ThinLTO summary, which rewriting
// would invalidate.
func Disassemble(src []byte) ([]byte, error) {
	// For a file with several modules, llvm-dis appends a number to the output name, even to "-".
	directory, err := os.MkdirTemp("", "rulegen-bitcode")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(directory) //nolint:errcheck // it is temporary
	path := filepath.Join(directory, "module.ll")
	if err := runTool("llvm-dis", src, io.Discard, "-o", path); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the bitcode does not contain exactly one module; split it with llvm-modextract")
	}
	text, _, _ = bytes.Cut(text, []byte("\n^0 = "))
	return text, err
}

// Assemble writes the bitcode of the textual IR in text to w.
func Assemble(w io.Writer, text []byte) error { return runTool("llvm-as", text, w, "-f", "-o", "-") }

// runTool runs the LLVM tool called name with stdin as its input. A failure includes the tool's own message.
func runTool(name string, stdin []byte, stdout io.Writer, args ...string) error {
	path, err := findTool(name)
	if err != nil {
		return err
	}
	command := exec.Command(path, args...)
	command.Stdin = bytes.NewReader(stdin)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("%s failed with %w:\n%s", path, err, bytes.TrimSpace(exit.Stderr))
	}
	if err != nil {
		return err
	}
	_, err = stdout.Write(output)
	return err
}
