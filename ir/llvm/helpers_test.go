package llvm_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
)

func newOptions() text.Options { return text.Options{Table: generated.Table, Verify: true} }

func parseModule(t testing.TB, src string) *llvm.Module {
	t.Helper()
	m, err := llvm.Parse("in.ll", []byte(src), newOptions())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func writeModule(t testing.TB, m *llvm.Module) string {
	t.Helper()
	var out strings.Builder
	if n, err := m.WriteTo(&out); err != nil || int(n) != out.Len() {
		t.Fatalf("wrote %d of %d bytes: %v", n, out.Len(), err)
	}
	return out.String()
}

func readSyntaxSample(t testing.TB) string {
	t.Helper()
	src, err := os.ReadFile("testdata/everything.ll")
	if err != nil {
		t.Fatal(err)
	}
	return string(src)
}

// getOpAt returns the op at index i in f.
func getOpAt(f *ir.Func, i int) *ir.Op {
	for op := range f.Ops() {
		i--
		if i < 0 {
			return op
		}
	}
	return nil
}

func getParam(f *ir.Func, i int) *ir.Value { return f.Body.Entry().Args[i] }

// replaceOp replaces all uses of op with v, and erases op.
func replaceOp(op *ir.Op, v *ir.Value) {
	op.ReplaceAllUses(v)
	op.Erase()
}

// createOp inserts a new op before next, with next as its origin.
func createOp(t testing.TB, next *ir.Op, def, name string, attrs ir.Attrs, args ...*ir.Value) *ir.Op {
	t.Helper()
	d := findDef(t, def)
	var results []*ir.Type
	if d.Infer == nil && len(d.Results) > 0 {
		results = append(results, next.Type)
	}
	v, err := ir.Builder{}.Before(next).Named(name).Create(d, attrs, args, results...)
	if err != nil {
		t.Fatal(err)
	}
	v.Op.Origin = next
	return v.Op
}

// findDef returns the definition that rules call name.
func findDef(t testing.TB, name string) *ir.OpDef {
	t.Helper()
	for _, def := range newOptions().Table.Dialect("llvm").Ops {
		if def.Name == name {
			return def
		}
	}
	t.Fatalf("no op is named %s", name)
	return nil
}

// recreateOps replaces each constructible op with a new copy, some of them unnamed, and marks the other ops as edited.
func recreateOps(f *ir.Func) {
	for op := range f.Ops() {
		if op.Code == 0 || op.Def.Kind == ir.Call || op.Def.Kind == ir.Alloca {
			op.SetAttrs(op.Attrs)
			continue
		}
		newOp := f.NewOpFromDetached(op)
		newOp.Origin = op
		if op.SourceIndex%3 != 0 {
			newOp.Name = op.Name
		}
		if op.Def.Kind == ir.Phi {
			copy(f.InitIncomingBlocks(newOp), op.IncomingBlocks())
		}
		op.Block.Insert(newOp, op)
		replaceOp(op, &newOp.Value)
	}
}

func transformText(src string, opts text.Options, work func(*ir.Func)) (string, error) {
	var out strings.Builder
	err := llvm.Transform(&out, "in.ll", []byte(src), opts, func() func(*ir.Func) { return work })
	return out.String(), err
}
