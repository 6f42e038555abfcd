package example_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/internal/gentest"
)

const (
	rule           = "fold f: sub(x, x) => 0;\n"
	matchingInput  = "`define i8 @f(i8 %x) {\n  %r = sub i8 %x, %x\n  ret i8 %r\n}`"
	unmatchedInput = "`define i8 @f(i8 %x) {\n  ret i8 %x\n}`"
)

func TestRunReportsEachKindOfFailure(t *testing.T) {
	for declaration, expected := range map[string]string{
		"example fires f: " + matchingInput + ";":            "",
		"example declines f: " + unmatchedInput + ";":        "",
		"example fires f: " + unmatchedInput + ";":           "f does not fire on this example",
		"example declines f: " + matchingInput + ";":         "f fires on this example, and must not",
		"example fires f: " + matchingInput + " => `other`;": "f gives another result",
		"example fires f: `define i8 @f(`;":                  "this example of f cannot be run",
	} {
		program := gentest.LoadSource(t, rule+declaration)
		err := example.Run(program, program.Examples)[0].Err
		if (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Message, expected) {
			t.Errorf("%s\nexpected %q, got %v", declaration, expected, err)
		}
	}
}

func TestFilledOutputPasses(t *testing.T) {
	program := gentest.LoadSource(t, rule+"example fires f: "+matchingInput+" => `outdated`;")
	filled := example.FillOutputs(program.Files[len(program.Files)-1], example.Run(program, program.Examples))
	program = gentest.LoadSource(t, filled)
	if err := example.Run(program, program.Examples)[0].Err; err != nil || !strings.Contains(filled, "ret i8 0") {
		t.Errorf("the filled file fails with %v:\n%s", err, filled)
	}
}
