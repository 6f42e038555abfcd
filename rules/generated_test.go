package rules_test

import (
	"errors"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/runtime"
)

func TestGeneratedRulesMatchInterpretedRules(t *testing.T) {
	const maxReportedDifferences = 10
	allRules := runtime.NewRewriter(runtime.Options{}, generated.Library)
	foldsOnly := runtime.NewRewriter(runtime.Options{FoldsOnly: true}, generated.Library)
	differenceCount := 0
	for _, c := range getLibraryRun(t).cases {
		rewriter := allRules
		if c.foldsOnly {
			rewriter = foldsOnly
		}
		output, parseErr, rewriteErr := rewriteCase(c, generated.Library.Table, rewriter.Run)
		err := errors.Join(parseErr, rewriteErr)
		if err == nil && output == c.output {
			continue
		}
		t.Errorf("%s: error: %v\n%s", c.name, err, udiff.Unified("interpreted", "generated", c.output, output))
		differenceCount++
		if differenceCount == maxReportedDifferences {
			t.Fatal("too many differences; generated/ may be stale, so run go generate")
		}
	}
}
