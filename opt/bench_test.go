package opt_test

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

var corpus = flag.String("corpus", "../rules/testdata/*.ll", "the files to transform")

// BenchmarkTransform reads, folds and writes files.
func BenchmarkTransform(b *testing.B) {
	paths, err := filepath.Glob(*corpus)
	if err != nil || paths == nil {
		b.Fatal("no files", err)
	}
	rewriter := runtime.NewRewriter(runtime.Options{}, generated.Library)
	fold := func(f *ir.Func) {
		if _, err := rewriter.Run(f); err != nil {
			b.Error(err)
		}
	}
	for b.Loop() {
		for _, path := range paths {
			src, err := os.ReadFile(path)
			if err == nil {
				opts := text.Options{Table: generated.Table, Jobs: 1, Tidy: true}
				err = formats.Of(path, src).
					Transform(io.Discard, path, src, opts, func() func(*ir.Func) { return fold })
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
