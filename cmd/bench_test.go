package cmd_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

var corpus = flag.String("corpus", "../rules/testdata/*.ll", "the files that BenchmarkLoadedAgainstGenerated folds")

// BenchmarkLoadRules measures the time of ruleopt --rules, for a rule that is new and for one whose check is cached.
func BenchmarkLoadRules(b *testing.B) {
	runRuleopt := func(b *testing.B) time.Duration {
		ruleopt := exec.Command("ruleopt", "--rules", "../examples/my.rules", "../examples/fold.ll")
		requireNoError(b, ruleopt.Run())
		return ruleopt.ProcessState.UserTime() + ruleopt.ProcessState.SystemTime()
	}
	for _, name := range []string{"cold", "cached"} {
		b.Run(name, func(b *testing.B) {
			runRuleopt(b)
			var cpu time.Duration
			for b.Loop() {
				if name == "cold" {
					b.Setenv("RULEGEN_CACHE", b.TempDir())
				}
				cpu += runRuleopt(b)
			}
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}

// BenchmarkLoadedAgainstGenerated is the folding time of the whole library when it is loaded at run time, as a multiple
// of the generated matchers'. Parsing is excluded. The two alternate, and the minimum time for each file is used, to
// exclude noise from other processes.
func BenchmarkLoadedAgainstGenerated(b *testing.B) {
	program, err := gen.Load(gen.Library())
	requireNoError(b, err)
	requireNoError(b, verify.Errors(verify.Check(b.Context(), program, program.Rules, verify.Options{})))
	loaded, err := interp.Library(interp.Table(program), program.Rules)
	requireNoError(b, err)
	paths, err := filepath.Glob(*corpus)
	if err != nil || paths == nil {
		b.Fatal("no file matches ", *corpus)
	}
	libraries := [2]*runtime.Library{loaded, generated.Library}
	best := make([][2]time.Duration, len(paths))
	for b.Loop() {
		for i, path := range paths {
			for k, library := range libraries {
				if elapsed := measureFoldTime(b, library, path); best[i][k] == 0 || elapsed < best[i][k] {
					best[i][k] = elapsed
				}
			}
		}
	}
	var loadedTime, generatedTime time.Duration
	for _, times := range best {
		loadedTime += times[0]
		generatedTime += times[1]
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(loadedTime.Seconds()/generatedTime.Seconds(), "loaded/generated")
}

func measureFoldTime(b *testing.B, library *runtime.Library, path string) time.Duration {
	src := []byte(readFile(b, path))
	module, err := formats.Of(path, src).Parse(path, src, text.Options{Table: library.Table})
	requireNoError(b, err)
	rewriter := runtime.NewRewriter(runtime.Options{}, library)
	start := time.Now()
	for _, f := range module.Funcs() {
		_, err := rewriter.Run(f)
		requireNoError(b, err)
	}
	return time.Since(start)
}
