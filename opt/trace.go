package opt

import (
	"fmt"
	"io"

	"github.com/rulegen/rulegen/gen/explain"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/show"
	"github.com/rulegen/rulegen/runtime"
)

// tracer numbers the rewrites of a run on one thread, prints them, and stops at a limit.
type tracer struct {
	// out is nil if nothing is printed.
	out   io.Writer
	limit *int
	file  string
	rules []string

	count int
	// lastRewrite describes the latest rewrite.
	lastRewrite string
	// innerRules lists the rules that fired as part of the rewrite in progress.
	innerRules string
}

func (t *tracer) allowRewrite() bool { return t.limit == nil || t.count < *t.limit }

func (*tracer) Failed(int, *ir.Value, runtime.Outcome) {}

func (t *tracer) Firing(rule int, root, result *ir.Value, newOps []*ir.Op, inner bool) {
	if inner {
		t.innerRules += " " + t.rules[rule]
		return
	}
	t.count++
	t.lastRewrite = fmt.Sprintf("%s: rewrite %d: %s", explain.FormatLocation(t.file, root.Op), t.count, t.rules[rule])
	if t.innerRules != "" {
		t.lastRewrite += ", with" + t.innerRules
		t.innerRules = ""
	}
	t.lastRewrite += "\n  - " + show.Op(root.Op)
	for _, op := range newOps {
		t.lastRewrite += "\n  + " + show.Op(op)
	}
	if result != nil && (len(newOps) == 0 || result.Op != newOps[len(newOps)-1]) {
		t.lastRewrite += "\n  = " + show.Value(result)
	}
	if t.out != nil {
		_, _ = fmt.Fprintln(t.out, t.lastRewrite) // a failed trace write does not stop the run
	}
}

func (*tracer) Fired(int, int) {}
