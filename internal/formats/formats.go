// Package formats detects whether an input is LLVM IR or MLIR.
package formats

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/mlir"
	"github.com/rulegen/rulegen/ir/text"
)

// Of returns the format that the extension of name implies, or else the format of the first non-empty line of src.
func Of(name string, src []byte) text.Format {
	switch filepath.Ext(name) {
	case ".ll", ".bc":
		return llvm.Format
	case ".mlir":
		return mlir.Format
	}
	for line := range bytes.Lines(bytes.TrimPrefix(src, []byte("\ufeff"))) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		mlirPrefixes := []string{"//", "#", `"`, "func", "module {", "module @", "module attributes", "ML\xefR"}
		for _, prefix := range mlirPrefixes {
			if bytes.HasPrefix(line, []byte(prefix)) {
				return mlir.Format
			}
		}
		// MLIR's ops and types have a dialect and a dot where LLVM has a keyword or a brace.
		word := line
		if _, value, ok := bytes.Cut(line, []byte("=")); ok && (line[0] == '%' || line[0] == '!') {
			word = bytes.TrimSpace(value)
		}
		word, _, _ = bytes.Cut(word, []byte(" "))
		isLLVM := bytes.ContainsAny(line[:1], ";@$") || bytes.HasPrefix(word, []byte("!{"))
		if !isLLVM && bytes.ContainsAny(word, ".<") {
			return mlir.Format
		}
		break
	}
	return llvm.Format
}

// IsModuleFile reports whether a search of a directory for IR should read the file at path. A .bc file beside a .ll
// file of the same name holds the same module, and is skipped.
func IsModuleFile(path string) bool {
	switch filepath.Ext(path) {
	case ".ll", ".mlir":
		return true
	case ".bc":
		_, err := os.Stat(strings.TrimSuffix(path, ".bc") + ".ll")
		return err != nil
	}
	return false
}
