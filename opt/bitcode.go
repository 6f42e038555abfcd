package opt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/internal/atomicfile"
	"github.com/rulegen/rulegen/internal/bitcode"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/internal/outputs"
	"github.com/rulegen/rulegen/ir/mlir"
)

// module is the textual IR of one input.
type module struct {
	// name identifies the input in messages and profiles.
	name string
	src  []byte
	// isBitcode means that src was disassembled from the input.
	isBitcode bool
}

// withModule is [withInput] for an input that may be bitcode.
func withModule(path string, use func(module) error) error {
	return withInput(path, func(name string, src []byte) error {
		if !bitcode.HasMagic(src) {
			return use(module{name: name, src: src})
		}
		text, err := bitcode.Disassemble(src)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return use(module{name: name, src: text, isBitcode: true})
	})
}

// writeModule rewrites m to w, as bitcode or as text according to outputPath and the flags.
func (j *job) writeModule(w io.Writer, m module, outputPath string) error {
	isBitcode, err := j.shouldWriteBitcode(m, outputPath)
	if err != nil {
		return fmt.Errorf("%s: %w", outputPath, err)
	}
	if !isBitcode {
		return j.rewriteModule(w, m.name, m.src)
	}
	if formats.Of(m.name, m.src) == mlir.Format {
		return fmt.Errorf("%s is MLIR, which cannot be written as LLVM bitcode", m.name)
	}
	var text bytes.Buffer
	if err := j.rewriteModule(&text, m.name, m.src); err != nil {
		return err
	}
	return bitcode.Assemble(w, text.Bytes())
}

// shouldWriteBitcode decides by the extension of outputPath, then by the flags, and then by the encoding of m.
// Standard output gets text unless --emit-bitcode is given.
func (j *job) shouldWriteBitcode(m module, outputPath string) (bool, error) {
	switch extension := findIRExtension(outputPath); {
	case extension == ".bc":
		return true, nil
	case extension == ".mlirbc":
		return false, errors.New("MLIR bytecode cannot be written; pipe the text to mlir-opt --emit-bytecode")
	case extension != "" && j.EmitBitcode:
		return false, fmt.Errorf("--emit-bitcode conflicts with the extension %s", extension)
	case extension != "" || j.Text:
		return false, nil
	}
	return j.EmitBitcode || m.isBitcode && !outputs.IsStdout(outputPath), nil
}

// findIRExtension returns the extension of path, or else of the file that it links to, if that is an extension of IR.
func findIRExtension(path string) string {
	target, _ := atomicfile.Resolve(path) // a path that does not resolve has no target to inspect
	for _, name := range []string{path, target.Path} {
		switch extension := strings.ToLower(filepath.Ext(name)); extension {
		case ".ll", ".bc", ".mlir", ".mlirbc":
			return extension
		}
	}
	return ""
}
