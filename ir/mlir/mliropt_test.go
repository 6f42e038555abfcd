//go:build llvm

package mlir_test

import (
	"os/exec"
	"strings"
	"testing"
)

func runTool(t *testing.T, input, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\nfor\n%s", name, err, &stderr, input)
	}
	return string(out)
}

// Parsing an op in generic form and printing it from its format must preserve it, according to mlir-opt.
func TestGenericFormsAgreeWithMLIR(t *testing.T) {
	for name, src := range readSamples(t) {
		t.Run(name, func(t *testing.T) {
			generic := runTool(t, src, "mlir-opt-22", "-mlir-print-op-generic")
			reprinted := transformText(t, generic, newOptions(), markAllEdited)
			assertEqual(t, runTool(t, reprinted, "mlir-opt-22", "-mlir-print-op-generic"), generic)
			opts := newOptions()
			opts.Jobs = 1
			for _, text := range []string{src, generic} {
				runTool(t, transformText(t, text, opts, newRewriteFunc()), "mlir-opt-22")
			}
		})
	}
}

func TestMLIROptAgreesOnValidity(t *testing.T) {
	for _, body := range validBodies {
		runTool(t, wrapBody(body), "mlir-opt-22", "-allow-unregistered-dialect")
	}
	for body := range invalidBodies {
		cmd := exec.CommandContext(t.Context(), "mlir-opt-22")
		cmd.Stdin = strings.NewReader(wrapBody(body))
		if out, err := cmd.CombinedOutput(); err == nil || len(out) == 0 {
			t.Errorf("mlir-opt does not reject\n%s\n%v", body, err)
		}
	}
}
