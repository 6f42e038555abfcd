package mine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
)

func newTestMiner(t *testing.T) *Miner {
	t.Helper()
	m, err := NewMiner(Options{Jobs: 2, Verify: verify.Options{CacheDir: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// extractLargestFragment returns the fragment with the most ops of those whose root is %r in the function body.
func extractLargestFragment(t *testing.T, m *Miner, parameters, body string) *fragment {
	t.Helper()
	source := fmt.Sprintf("define void @f(%s) {\n%s\nret void\n}\ndeclare void @use(...)\n",
		parameters, strings.ReplaceAll(body, "; ", "\n"))
	rootLine := 1 + strings.Count(source[:strings.Index(source, "%r =")], "\n")
	s, err := m.extractModule("test.ll", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	var largest *fragment
	for _, entry := range s.Fragments {
		f, err := decodeFragment(m.workers[0].operations, entry.Key)
		if err != nil {
			t.Fatal(err)
		}
		if entry.Line == rootLine && (largest == nil || len(f.listOpNames()) > len(largest.listOpNames())) {
			largest = f
		}
	}
	if largest == nil {
		t.Fatalf("no fragment has the root %%r in:\n%s", source)
	}
	return largest
}

// formatExpression returns o, of type t, in prefix form. Inputs are named after their node index.
func formatExpression(nodes []node, o operand, t valueType) string {
	if o.isConstant() {
		return t.toNum(o.constant).String()
	}
	n := &nodes[o.index]
	if n.isInput() {
		return fmt.Sprint("n", o.index)
	}
	var args []string
	for position, arg := range n.getOperands() {
		args = append(args, formatExpression(nodes, arg, n.operation.getOperandType(position)))
	}
	name := n.operation.def.Name + ir.IntPredNames[n.operation.predicate]
	if n.operation.def.Kind == ir.GEP {
		name = fmt.Sprint("gep", n.operation.stride)
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

// formatRewrite returns the result of r and the comparisons that it needs, or "" if r is nil.
func formatRewrite(r *rewrite) string {
	if r == nil {
		return ""
	}
	nodes := slices.Concat(r.source.nodes, r.created)
	text := formatExpression(nodes, r.result, nodes[r.source.getRootIndex()].typ)
	for _, known := range r.source.facts {
		other := formatExpression(nodes, known.other, nodes[known.input].typ)
		switch known.kind {
		case comparisonFact:
			text += fmt.Sprintf(" if n%d %s %s", known.input, ir.IntPredNames[known.predicate], other)
		case knownBitsFact:
			text += fmt.Sprintf(" if n%d & %d == %s", known.input, known.mask, other)
		default:
			text += fmt.Sprintf(" if noundef n%d", known.input)
		}
	}
	return text
}

func TestFindMinimalRewrite(t *testing.T) {
	const useRoot32, useRoot1 = "; call void (...) @use(i32 %r)", "; call void (...) @use(i1 %r)"
	const useRootPointer = "; call void (...) @use(ptr %r)"
	m := newTestMiner(t)
	for _, test := range []struct{ name, parameters, body, expected string }{
		{"constant", "i32 %x", "%a = add i32 %x, 7; %r = sub i32 %a, %x" + useRoot32, "7"},
		{"existing value", "i32 %x, i32 %y", "%a = xor i32 %x, %y; %r = xor i32 %a, %y" + useRoot32, "n0"},
		{"solved constant", "i32 %x", "%a = shl i32 %x, 9; %r = add i32 %a, %x" + useRoot32, "mul(n0, 513)"},
		{
			"solved threshold", "i32 %x", "%a = udiv i32 %x, 1000; %r = icmp ult i32 %a, 77" + useRoot1,
			"icmpult(n0, 77000)",
		},
		{
			"two created ops", "i32 %x", "%a = add i32 %x, 3; %b = mul i32 %a, 10; %r = add i32 %b, 1" + useRoot32,
			"add(mul(n0, 10), 31)",
		},
		{
			"shared op saves nothing", "i32 %x",
			"%a = shl i32 %x, 9; call void (...) @use(i32 %a); %r = add i32 %a, %x" + useRoot32, "",
		},
		{
			"flag is needed", "i32 %x", "%a = add nuw i32 %x, 5; %r = icmp ugt i32 %a, 4" + useRoot1, "-1",
		},
		{"rare equality is not constant", "i32 %x", "%r = icmp eq i32 %x, 305419896" + useRoot1, ""},
		{
			"bound is weakened", "i32 range(i32 5, 100) %x",
			"%a = add i32 %x, -1; %r = icmp ult i32 %a, 50" + useRoot1, "icmpult(n0, 51) if n0 ne 0",
		},
		{
			"dominating relation", "i32 %x, i32 %y",
			"%c = icmp ult i32 %x, %y; br i1 %c, label %t, label %e; e:; ret void; t:; " +
				"%r = call i32 @llvm.umin.i32(i32 %x, i32 %y)" + useRoot32,
			"n0 if n0 ule n1",
		},
		{
			"a part has the rewrite", "i32 %x, i32 %y",
			"%a = add i32 %x, 1; %b = add i32 %a, 2; %r = udiv i32 %y, %b" + useRoot32, "",
		},
		{
			"poison in the unselected arm", "i1 %x, i1 %y, i1 %z",
			"%a = select i1 %x, i1 %y, i1 false; %b = select i1 %x, i1 %z, i1 false; %r = or i1 %a, %b" + useRoot1,
			"select(n0, or(n1, n3), 0)",
		},
		{
			"stride", "ptr %p, i64 %i",
			"%a = mul i64 %i, 12; %r = getelementptr i8, ptr %p, i64 %a" + useRootPointer, "gep12(n0, n1)",
		},
		{
			"equal address in another object", "ptr %p, ptr %q",
			"%a = ptrtoint ptr %p to i64; %b = ptrtoint ptr %q to i64; %d = sub i64 %b, %a; " +
				"%r = getelementptr i8, ptr %p, i64 %d" + useRootPointer,
			"",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			source := extractLargestFragment(t, m, test.parameters, test.body)
			if actual := formatRewrite(m.workers[0].findMinimalRewrite(source)); actual != test.expected {
				t.Errorf("the rewrite is %q, expected %q", actual, test.expected)
			}
		})
	}
}

// TestCorruptKeyIsRejectedOrUsable mutates valid keys. A key that decodes must be safe for every later phase.
func TestCorruptKeyIsRejectedOrUsable(t *testing.T) {
	m := newTestMiner(t)
	w := m.workers[0]
	source := extractLargestFragment(t, m, "ptr %p, i32 range(i32 1, 9) %x, i1 %c",
		"%a = zext i32 %x to i64; %b = getelementptr i32, ptr %p, i64 %a; %s = select i1 %c, ptr %b, ptr null; "+
			"%r = icmp eq ptr %s, %p; call void (...) @use(i1 %r)")
	key := appendFragment(nil, source)
	rng := rand.New(rand.NewPCG(1, 1))
	rejectedCount := 0
	for range 2000 {
		mutated := slices.Clone(key)
		mutated[rng.IntN(len(key))] = byte(rng.IntN(1 << rng.IntN(9)))
		f, err := decodeFragment(w.operations, mutated)
		if err != nil {
			rejectedCount++
			continue
		}
		w.findMinimalRewrite(f)
		if _, err := w.formatFragment(f); err != nil {
			t.Fatalf("key %q decodes, but cannot be built: %v", mutated, err)
		}
	}
	if rejectedCount == 0 {
		t.Error("no mutated key was rejected")
	}
	for length := range key {
		if _, err := decodeFragment(w.operations, key[:length]); err == nil {
			t.Errorf("a key truncated to %d bytes was accepted", length)
		}
	}
}
