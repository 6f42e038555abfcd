package coverage_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

func Example() {
	const src = `define i32 @f() {
  %sum = add i32 40, 2
  ret i32 %sum
}`
	module, err := llvm.Parse("f.ll", []byte(src), text.Options{Table: generated.Table})
	if err != nil {
		log.Fatal(err)
	}
	counter := coverage.NewCounter(runtime.Options{}, generated.Library)
	counter.StartFile("f.ll")
	for _, f := range module.Funcs() {
		if _, err := counter.Run(f); err != nil {
			log.Fatal(err)
		}
	}
	rule := counter.Profile().Rules["add.constants"]
	fmt.Printf("fired %d, saved %d, at %s\n", rule.Fired, rule.Saved, rule.Places[0].Origin)
	fmt.Println(rule.Places[0].Before)
	fmt.Println(rule.Places[0].After)
	// Output:
	// fired 1, saved 1, at f.ll:2: @f
	// %sum = add i32 40, 2
	// %sum → i32 42
}

// BenchmarkCost parses, rewrites and prints rules/testdata, in which nearly every function has a rewrite.
func BenchmarkCost(b *testing.B) {
	paths, err := filepath.Glob("../../rules/testdata/*.ll")
	if err != nil || len(paths) == 0 {
		b.Fatal("there are no inputs", err)
	}
	files := make([][]byte, len(paths))
	for i, path := range paths {
		files[i], err = os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
	}
	measure := func(name string, startFile func(string), run func(*ir.Func) (bool, error)) {
		work := func(f *ir.Func) {
			if _, err := run(f); err != nil {
				b.Error(err)
			}
		}
		b.Run(name, func(b *testing.B) {
			for round := 0; b.Loop(); round++ {
				for i, src := range files {
					startFile(fmt.Sprintf("%09d/%s", round, paths[i]))
					if err := llvm.Transform(
						io.Discard,
						paths[i],
						src,
						text.Options{Table: generated.Table, Jobs: 1},
						func() func(*ir.Func) { return work },
					); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
	measure("plain", func(string) {}, runtime.NewRewriter(runtime.Options{}, generated.Library).Run)
	counter := coverage.NewCounter(runtime.Options{}, generated.Library)
	measure("counting", counter.StartFile, counter.Run)
}
