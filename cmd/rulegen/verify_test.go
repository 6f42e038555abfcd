//go:build llvm

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestVerifyCommand(t *testing.T) {
	dir := t.TempDir()
	file, pairs := filepath.Join(dir, "my.rules"), filepath.Join(dir, "pairs")
	for _, c := range []struct {
		rule, solver string
		timeout      time.Duration
		expected     string
	}{
		{"fold f: sub(add(x, y), y) => x;", "z3", time.Second, ""},
		{"fold f: sub(add(x, y), y) => x;", filepath.Join(dir, "z3"), time.Second, "apt install z3"},
		{"fold f: udiv(mul[nuw](x: i32, y), y) => x;", "z3", time.Microsecond, "no rule is proved"},
		{"fold f: sub(add(x, y), y) => y;", "z3", time.Second, "my.rules:1:1: error: rule f is wrong"},
	} {
		if err := os.WriteFile(file, []byte(c.rule), 0o666); err != nil {
			t.Fatal(err)
		}
		command := verifyCommand{
			Timeout: c.timeout, Solver: c.solver, WritePairs: pairs, MinProved: new(95.0), NoCache: true,
		}
		command.Files = []string{file}
		err := command.Run(t.Context())
		if (err == nil) != (c.expected == "") || err != nil && !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s: got %v, expected %q", c.rule, err, c.expected)
		}
	}
	if pair, err := os.ReadFile(filepath.Join(pairs, "f.ll")); err != nil || !strings.Contains(string(pair), "@tgt(") {
		t.Errorf("the pair is %q, with error %v", pair, err)
	}
}
