package examples_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

// Each function is partially rewritten, and then rewritten to a fixed point in a nested transaction.
func TestRevertUndoesAWholeRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := map[string]string{}
	for i := range 200 {
		inputs[fmt.Sprint("random", i, ".ll")] = generateFunction(random)
	}
	for _, pattern := range []string{"../rules/testdata/*.ll", "../cmd/testdata/cases/*"} {
		for _, path := range must(filepath.Glob(pattern)) {
			inputs[path] = string(must(os.ReadFile(path)))
		}
	}
	allowed, rewritten := 0, 0
	consumeBudget := func() bool {
		allowed--
		return allowed >= 0
	}
	rewriter := runtime.NewRewriter(runtime.Options{Allow: consumeBudget}, generated.Library)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		src := []byte(inputs[name])
		module := must(formats.Of(name, src).Parse(name, src, text.Options{Table: generated.Table, SplitInput: true}))
		var snapshots []string
		for _, limit := range []int{random.IntN(4), math.MaxInt} {
			snapshots = append(snapshots, snapshotModule(module))
			for _, f := range module.Funcs() {
				f.Save()
				allowed = limit
				if must(rewriter.Run(f)) {
					rewritten++
				}
			}
		}
		snapshotModule(module) // writing must not modify the module either
		for _, expected := range slices.Backward(snapshots) {
			for _, f := range module.Funcs() {
				f.Revert()
				if err := f.Verify(); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
			}
			if got := snapshotModule(module); got != expected {
				t.Fatalf("%s is not restored:\n%s", name, udiff.Unified("saved", "reverted", expected, got))
			}
		}
	}
	if rewritten < len(inputs) {
		t.Errorf("only %d runs changed anything", rewritten)
	}
}

// snapshotModule returns the text of module, followed by the ordered use list of each operand.
func snapshotModule(module text.Module) string {
	var out strings.Builder
	must(module.WriteTo(&out))
	for _, f := range module.Funcs() {
		for op := range f.Ops() {
			for _, v := range op.Args {
				writeUses(&out, v)
			}
		}
	}
	return out.String()
}

func writeUses(out *strings.Builder, v *ir.Value) {
	for use := range v.Uses() {
		fmt.Fprintf(out, "%p:%d ", use.User, use.Index)
	}
	out.WriteByte('\n')
}

// generateFunction returns a function with arithmetic, memory accesses, a phi, and a branch that often folds.
func generateFunction(random *rand.Rand) string {
	pickRandom := func(from ...string) string { return from[random.IntN(len(from))] }
	var out strings.Builder
	values := []string{"%x", "%y"}
	next := 0
	pickOperand := func() string {
		return pickRandom(pickRandom(values...), values[len(values)-1], pickRandom("0", "1", "-1", "4", "7"))
	}
	emitInstructions := func() string {
		for range 1 + random.IntN(6) {
			next++
			name := fmt.Sprintf("%%%s%d", pickRandom("", "v"), next)
			if op := pickRandom(
				"add",
				"add nsw",
				"sub",
				"mul",
				"and",
				"or",
				"xor",
				"shl nuw",
				"lshr",
				"load",
			); op == "load" {
				fmt.Fprintf(&out, "  store i8 %s, ptr %%p\n  %s = load i8, ptr %%p\n", pickOperand(), name)
			} else {
				fmt.Fprintf(&out, "  %s = %s i8 %s, %s\n", name, op, pickOperand(), pickOperand())
			}
			values = append(values, name)
		}
		return values[len(values)-1]
	}
	out.WriteString("define i8 @f(i8 %x, i8 %y, ptr %p) {\nentry:\n")
	entryValue := emitInstructions()
	fmt.Fprintf(
		&out,
		"  %%c = icmp %s i8 %s, %s\n  br i1 %%c, label %%then, label %%join\nthen:\n",
		pickRandom("eq", "ule", "sgt"),
		entryValue,
		pickOperand(),
	)
	dominating := len(values)
	thenValue := emitInstructions()
	fmt.Fprintf(
		&out,
		"  br label %%join\njoin:\n  %%phi = phi i8 [ %s, %%entry ], [ %s, %%then ]\n",
		entryValue,
		thenValue,
	)
	values = append(values[:dominating], "%phi")
	result := emitInstructions()
	return out.String() + "  ret i8 " + result + "\n}\n"
}
