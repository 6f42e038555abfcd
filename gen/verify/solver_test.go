//go:build unix

package verify_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
)

// writeFakeSolver writes a program that speaks the protocol of Z3, but runs a command when it is asked to solve.
func writeFakeSolver(t *testing.T, command string) string {
	path := filepath.Join(t.TempDir(), "solver")
	script := `#!/bin/sh
while read -r line; do
  case "$line" in
    *check-sat*) ` + command + ` ;;
    *reason-unknown*) echo "$reason" ;;
    *"get-info :rlimit"*) echo "(:rlimit 1)" ;;
    *echo*) echo done ;;
  esac
done
`
	if err := os.WriteFile(path, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBrokenSolverGivesNoProof(t *testing.T) {
	// The in-process solver cannot prove this rule.
	program := loadProgram(t, gen.Text("a.rules", "fold f: udiv(mul[nuw](x: i32, y), y) => x;"))
	for _, c := range []struct {
		name, solver string
		status       verify.Status
		why          string
		isCached     bool
	}{
		{"missing", filepath.Join(t.TempDir(), "z3"), verify.Unfinished, "apt install z3", false},
		{"exits", writeFakeSolver(t, "exit 1"), verify.Unfinished, "ended early", false},
		{"prints an error", writeFakeSolver(t, "echo '(error x)'; echo unsat"), verify.Unfinished, "answered", false},
		{"hangs", writeFakeSolver(t, "exec sleep 600"), verify.Tested, "overran", false},
		{"is interrupted", writeFakeSolver(t, "echo unknown; reason=canceled"), verify.Tested, "overran", false},
		{"answers unknown", writeFakeSolver(t, "echo unknown"), verify.Tested, "exhausted its budget", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			opts := verify.Options{CacheDir: t.TempDir(), Solver: c.solver, Timeout: 50 * time.Millisecond}
			if v := verify.Prove(t.Context(), program, program.Rules, opts)[0]; v.Status != c.status ||
				!strings.Contains(v.Why, c.why) {
				t.Errorf("the rule is %s", v)
			}
			if files, _ := os.ReadDir(opts.CacheDir); len(files) > 0 != c.isCached {
				t.Errorf("the cache has %v", files)
			}
		})
	}
}
