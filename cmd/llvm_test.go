//go:build llvm

package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestScriptsWithLLVM(t *testing.T) { runScripts(t, "testdata/llvm") }

func TestDocsWithLLVM(t *testing.T) { runDocs(t, true) }

// TestCases runs the RUN lines of each file, as lit would.
func TestCases(t *testing.T) {
	files, err := os.ReadDir("testdata/cases")
	requireNoError(t, err)
	versioned := strings.NewReplacer(
		"| opt ",
		"| opt-22 ",
		"| mlir-opt ",
		"| mlir-opt-22 ",
		"| FileCheck ",
		"| FileCheck-22 ",
	)
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			path := filepath.Join("testdata/cases", file.Name())
			lines := regexp.MustCompile(`(?m)^(?:;|//) RUN: (.*)`).FindAllStringSubmatch(readFile(t, path), -1)
			if lines == nil {
				t.Fatal("there is no RUN line")
			}
			for _, line := range lines {
				command := strings.ReplaceAll(versioned.Replace(line[1]), "%s", path)
				shell := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", command)
				if out, err := shell.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", command, err, out)
				}
			}
		})
	}
}
