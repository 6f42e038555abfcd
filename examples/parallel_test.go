package examples_test

import (
	"bytes"
	"os"
	"sync"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

// rewriteConcurrently rewrites each function of the file at path on its own goroutine, first in a transaction that
// is reverted and then with a counter. It returns the new text and the profile.
func rewriteConcurrently(library *runtime.Library, path string) string {
	src := must(os.ReadFile(path))
	module := must(formats.Of(path, src).Parse(path, src, text.Options{Table: library.Table, Tidy: true}))
	profiles := make([]*coverage.Profile, len(module.Funcs()))
	var functions sync.WaitGroup
	for i, f := range module.Funcs() {
		functions.Go(func() {
			f.Save()
			must(runtime.NewRewriter(runtime.Options{}, library).Run(f))
			f.Revert()
			counter := coverage.NewCounter(runtime.Options{Verify: true}, library)
			counter.StartFile(path)
			must(counter.Run(f))
			profiles[i] = counter.Profile()
		})
	}
	functions.Wait()
	var out bytes.Buffer
	must(module.WriteTo(&out))
	must(0, coverage.Merge(profiles...).Write(&out))
	return out.String()
}

// make test-race runs this under the race detector. The loaded library compiles each rule at its first use.
func TestAPIFromManyGoroutines(t *testing.T) {
	program := must(gen.Load(gen.Library()))
	var files sync.WaitGroup
	loaded := must(interp.Library(interp.Table(program), program.Rules))
	for _, library := range []*runtime.Library{generated.Library, loaded} {
		for _, path := range []string{
			"../ir/llvm/testdata/everything.ll", "../rules/testdata/minmax.ll", "../ir/mlir/testdata/llvm.mlir",
		} {
			first := make(chan string, 1)
			files.Go(func() { first <- rewriteConcurrently(library, path) })
			files.Go(func() {
				if rewriteConcurrently(library, path) != <-first {
					t.Errorf("two runs over %s differ", path)
				}
			})
		}
	}
	files.Wait()
}
