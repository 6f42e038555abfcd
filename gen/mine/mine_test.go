//go:build llvm

package mine

import (
	"context"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/runtime"
)

func TestInterruptedSearchKeepsRulesAndResumes(t *testing.T) {
	// The two folds have the same ops, so they are generalized in different rounds.
	common := formatFunction("f", "%a = sub i32 %x, %y", "%r = sub i32 %x, %a")
	rare := formatFunction("g", "%a = sub i32 %x, %y", "%r = sub i32 %a, %x")
	writeFiles(t, map[string]string{"a--1.ll": common + rare, "b--1.ll": common})
	m := newTestMiner(t)
	corpus := readValidPaths(t, m, ".")

	// The library is first needed after the first proof.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	loadLibrary := m.loadLibrary
	m.loadLibrary = func() (*runtime.Library, error) {
		cancel()
		return loadLibrary()
	}
	partial, err := m.FindRules(ctx, corpus)
	if err != nil {
		t.Fatal(err)
	}
	if partial.IsComplete || partial.RuleCount != 1 || !strings.Contains(partial.Text, "Fires in 2 projects") {
		t.Errorf("the interrupted search gives %+v, expected only the more common rule", partial)
	}
	resumed, err := m.FindRules(t.Context(), corpus)
	if err != nil {
		t.Fatal(err)
	}
	if !resumed.IsComplete || resumed.RuleCount != 2 || !strings.HasPrefix(resumed.Text, partial.Text) {
		t.Errorf("the resumed search gives %+v, expected one more rule", resumed)
	}
}
