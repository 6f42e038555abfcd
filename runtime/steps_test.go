package runtime_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// stepsInput needs each step once, and no rule.
const stepsInput = `define i8 @f(i8 %x) {
entry:
  %dead = mul i8 %x, %x
  %r = add i8 1, %x
  ret i8 %r
orphan:
  ret i8 0
}
`

var stepsInOrder = []string{runtime.UnreachableBlocksStep, runtime.DeadCodeStep, runtime.CommuteStep}

// firingLog records the rules that fire, and the total decrease in the op count.
type firingLog struct {
	rules []int
	saved int
}

func (*firingLog) Failed(int, *ir.Value, runtime.Outcome)           {}
func (*firingLog) Firing(int, *ir.Value, *ir.Value, []*ir.Op, bool) {}

func (l *firingLog) Fired(rule, saved int) {
	l.rules = append(l.rules, rule)
	l.saved += saved
}

// runSteps rewrites stepsInput, and returns the names of the rules that fired and the output.
func runSteps(t *testing.T, opts runtime.Options) (fired []string, output string) {
	t.Helper()
	var log firingLog
	opts.Observer = &log
	opts.Verify = true
	rewriter := runtime.NewRewriter(opts, generated.Library)
	module := parseModule(t, stepsInput)
	f := module.Funcs()[0]
	sizeBefore := f.Size()
	if _, err := rewriter.Run(f); err != nil {
		t.Fatal(err)
	}
	if log.saved != sizeBefore-f.Size() {
		t.Errorf("the observer counted %d removed ops, expected %d", log.saved, sizeBefore-f.Size())
	}
	for _, rule := range log.rules {
		fired = append(fired, rewriter.Rules()[rule])
	}
	var text strings.Builder
	if _, err := module.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	return fired, text.String()
}

func TestStepsCanBeBisected(t *testing.T) {
	for limit := range len(stepsInOrder) + 1 {
		calls := 0
		fired, output := runSteps(t, runtime.Options{Allow: func() bool {
			calls++
			return calls <= limit
		}})
		if !slices.Equal(fired, stepsInOrder[:limit]) || (output == stepsInput) != (limit == 0) {
			t.Errorf("with a limit of %d rewrites, %v fired and the output is\n%s", limit, fired, output)
		}
	}
}

func TestEachStepCanBeDisabled(t *testing.T) {
	remainingText := map[string]string{
		runtime.UnreachableBlocksStep: "orphan:", runtime.DeadCodeStep: "%dead", runtime.CommuteStep: "add i8 1, %x",
	}
	for _, disabled := range stepsInOrder {
		_, output := runSteps(t, runtime.Options{StepEnabled: func(step string) bool { return step != disabled }})
		for step, text := range remainingText {
			if strings.Contains(output, text) != (step == disabled) {
				t.Errorf("without %s, the result of %s is wrong:\n%s", disabled, step, output)
			}
		}
	}
}
