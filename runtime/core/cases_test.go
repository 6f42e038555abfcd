package core

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func TestCaseConstants(t *testing.T) {
	c := ir.NewContext()
	label := &ir.NewFunc(c, "f", nil).NewBlock("").Label
	cases := func(width, n int) []*ir.Value { return []*ir.Value{c.Int(width).Int(n), label} }
	if !slices.Equal(RemapCases(cases(16, 3), -1, ir.Int(16, 10)), cases(16, 7)) ||
		!slices.Equal(TruncateCases(cases(16, 255), 8), cases(8, -1)) {
		t.Error("a case has the wrong constant or label")
	}
	if !CasesFit(cases(16, 255), 8, false) || CasesFit(cases(16, 255), 8, true) || !CasesFit(cases(16, -1), 8, true) {
		t.Error("CasesFit does not distinguish sign extension from zero extension")
	}
}

func TestPackBits(t *testing.T) {
	if actual := PackBits([]int{1, 0, 7}); !actual.Is(5) {
		t.Errorf("PackBits returned %v, expected 5", actual)
	}
}
