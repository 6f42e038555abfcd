package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/runtime"
)

func TestPhiThatLosesItsLastEdge(t *testing.T) {
	src := "define i1 @f(i1 %x) {\nentry:\n  br i1 false, label %cut, label %b0\n" +
		"cut:\n  %p = phi i1 [ true, %entry ]\n  ret i1 %p\n"
	// With this many blocks, the dominator tree is not updated before the phi is visited.
	for i := range 40 {
		src += fmt.Sprintf("b%d:\n  br label %%b%d\n", i, i+1)
	}
	m := parseModule(t, src+"b40:\n  ret i1 %x\n}\n")
	if _, err := runtime.NewRewriter(runtime.Options{Verify: true}, generated.Library).Run(m.Funcs()[0]); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if _, err := m.WriteTo(&out); err != nil || strings.Contains(out.String(), "cut") {
		t.Errorf("the unreachable block was not removed (%v):\n%s", err, &out)
	}
}
