package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// smallLibrarySize is the rule count of the smaller of the two libraries that measure scaling.
const smallLibrarySize = 1000

// editCycle times the commands that follow a rule edit, in a copy of the checkout. After an error it skips all steps.
type editCycle struct {
	dir string
	err error
}

func (l *editCycle) runStep(step func() error) {
	if l.err == nil {
		l.err = step()
	}
}

// timeCommand runs command, and prints its cost labelled with name unless name is "".
func (l *editCycle) timeCommand(name, command string) (costs [processCostCount]float64) {
	l.runStep(func() (err error) {
		costs, err = measureProcess(strings.Fields(command)...)
		if err == nil && name != "" {
			_, err = fmt.Printf(
				"%-38s %6.1f s %7.1f s of CPU %5.0f MB\n",
				name,
				costs[wallTime],
				costs[cpuTime],
				costs[peakMemory]/1024,
			)
		}
		return err
	})
	return costs
}

func (l *editCycle) writeFile(name, text string) {
	l.runStep(func() error { return os.WriteFile(name, []byte(text), 0o666) })
}

// resetVerdictCache gives later commands an empty cache.
func (l *editCycle) resetVerdictCache() {
	l.runStep(func() error {
		dir, err := os.MkdirTemp(l.dir, "cache")
		if err != nil {
			return err
		}
		return os.Setenv("RULEGEN_CACHE", dir)
	})
}

// timeEditCycle prints the cost of each step. The working directory must be the checkout.
func timeEditCycle(dir string, verify bool) error {
	l := &editCycle{dir: dir}
	for _, name := range []string{"cmd", "gen", "internal", "ir", "opt", "rules", "runtime"} {
		l.runStep(func() error { return os.CopyFS(filepath.Join(dir, name), os.DirFS(name)) })
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(name)
		l.runStep(func() error { return err })
		l.writeFile(filepath.Join(dir, name), string(text))
	}
	l.runStep(func() error { return os.Chdir(dir) })
	l.runStep(func() error { return os.Setenv("GOCACHE", filepath.Join(dir, "gocache")) })
	l.timeCommand("build rulegen and Go's own packages", "go run -tags rulesondisk ./cmd/rulegen --help")
	l.resetVerdictCache()
	l.timeCommand("go generate, cold cache", "go generate ./rules")
	l.timeCommand("compile generated/", "go build ./generated")
	l.timeCommand("", "go build -o bin/ ./cmd/...")
	if verify {
		l.resetVerdictCache()
		l.timeCommand("verify, cold cache", "bin/rulegen verify rules/all.rules")
	}
	// Select has the most rules, so it is the slowest op to change.
	l.writeFile("rules/llvm/zz.rules", "fold one_more: select(icmp(eq, x, 77), mul(x, 2), 154) => 154;\n")
	l.timeCommand("go generate, after one change", "go generate ./rules")
	l.timeCommand("compile generated/, after one change", "go build ./generated")
	if verify {
		l.timeCommand("verify, after one change", "bin/rulegen verify rules/all.rules")
	}
	small, large := l.timeSyntheticLibrary(smallLibrarySize), l.timeSyntheticLibrary(10*smallLibrarySize)
	l.runStep(func() error {
		_, err := fmt.Printf("%d rules against %d, in CPU time: generate %.1fx, compile %.1fx, load %.1fx\n",
			10*smallLibrarySize, smallLibrarySize, large[0]/small[0], large[1]/small[1], large[2]/small[2])
		return err
	})
	return l.err
}

// timeSyntheticLibrary returns the CPU times to generate, compile and load count synthetic rules. They are trusted,
// because the check has a fixed budget for each rule and would hide superlinear costs.
func (l *editCycle) timeSyntheticLibrary(count int) [3]float64 {
	ops := []string{"add", "and", "or", "xor", "mul", "sub", "shl", "lshr"}
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, "trusted \"synthetic\" rule r%d: %s(%s(%s(x, %d), y), #c) "+
			"if c >u %[5]d => %[2]s(y, c + %[5]d);\n",
			i, ops[i%8], ops[i/8%8], ops[i/64%8], 3+i/512)
	}
	name := fmt.Sprint("synthetic", count)
	l.writeFile(name+".rules", string(text))
	l.writeFile("empty.ll", "")
	return [...]float64{
		l.timeCommand("", "bin/rulegen generate -o "+name+" "+name+".rules")[cpuTime],
		l.timeCommand("", "go build ./"+name)[cpuTime],
		l.timeCommand("", "bin/ruleopt --rules "+name+".rules empty.ll")[cpuTime],
	}
}
