package outputs

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Kind is a category of file content. Its value is the noun phrase that errors use.
type Kind string

// The kinds that commands write. An output may replace an existing file of its own kind, or of no recognized kind.
const (
	IR        Kind = "IR"
	Rules     Kind = "a rule file"
	Profile   Kind = "a coverage profile"
	CPlusPlus Kind = "a C++ source file"
	// Fragments is a shard of rulegen mine.
	Fragments Kind = "a shard of fragment counts"
	// Report is derived output that no command reads: HTML, JSON, LCOV or a table.
	Report Kind = "a report"
	// Directory is a directory that the command creates for other outputs.
	Directory Kind = "a directory"

	otherSource Kind = "a source file"
	unknown     Kind = ""
)

// headerSize is the number of leading bytes from which the kind of a file is detected.
const headerSize = 16 << 10

// detectKind classifies an existing file by its content and by its names: path as given, and resolvedPath after links.
func detectKind(path, resolvedPath string) Kind {
	header := readHeader(resolvedPath)
	switch {
	case bytes.HasPrefix(header, []byte("{")) && bytes.Contains(header, []byte(`"rulegenCoverage"`)):
		return Profile
	case bytes.HasPrefix(header, []byte("<!DOCTYPE html>")), bytes.HasPrefix(header, []byte("TN:")):
		return unknown // a report, which may quote IR and rules
	}
	if kind := cmp.Or(detectKindByName(resolvedPath), detectKindByName(path)); kind != unknown {
		return kind
	}
	return detectKindBySyntax(header)
}

// readHeader returns the start of the file at path without a byte-order mark and white space, or nil if it is
// unreadable.
func readHeader(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close() //nolint:errcheck // it is read-only
	header := make([]byte, headerSize)
	n, _ := io.ReadFull(f, header) // a short read leaves a shorter header
	return bytes.TrimSpace(bytes.TrimPrefix(header[:n], []byte("\ufeff")))
}

func detectKindByName(path string) Kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ll", ".bc", ".mlir", ".mlirbc":
		return IR
	case ".rules":
		return Rules
	case ".fragments":
		return Fragments
	case ".cc", ".cpp", ".cxx", ".c++":
		return CPlusPlus
	case ".c", ".h", ".hh", ".hpp", ".hxx", ".inc", ".def", ".cppm", ".m", ".mm", ".cu", ".hip", ".cl", ".s", ".td",
		".pdll", ".go", ".rs", ".zig", ".swift", ".f", ".f90", ".java", ".py", ".js", ".ts", ".sh", ".md", ".mk",
		".cmake":
		return otherSource
	}
	switch filepath.Base(path) {
	case "Makefile", "CMakeLists.txt", "go.mod", "go.sum":
		return otherSource
	}
	return unknown
}

// detectKindBySyntax recognizes a source file whose name does not identify it, from the first line that only one kind
// of file has. Rule files and C++ may embed IR, so the earliest match decides.
func detectKindBySyntax(header []byte) Kind {
	kind := unknown
	earliest := len(header)
	for _, candidate := range []struct {
		kind    Kind
		pattern string
	}{
		{IR, `\A(BC|ML.R)[\x00-\x1f\x{fffd}]|^(; ModuleID|source_filename =|target (triple|datalayout) =)`},
		{IR, `^[ \t]*((define|declare) .*@|(func|llvm)\.func |module (\{|@|attributes)|"builtin\.module")`},
		{Rules, `^[ \t]*(((grows|shrinks) +)?(rule|fold) +\w+ *:|dialect +\w+;|include +"[^"]*";|trusted +")`},
		{otherSource, `\A#!|^(#include *[<"]|package \w+\r?$)`},
	} {
		match := regexp.MustCompile("(?m)" + candidate.pattern).FindIndex(header)
		if match != nil && match[0] < earliest {
			kind = candidate.kind
			earliest = match[0]
		}
	}
	return kind
}
