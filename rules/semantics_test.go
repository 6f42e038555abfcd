//go:build llvm

package rules_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/match"
)

const trialsPerOp = 400

// structuralKinds are the ops that are constant-folded without a lanewise evaluator.
var structuralKinds = []ir.OpKind{
	ir.Bitcast, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector,
	ir.Broadcast, ir.Reduce, ir.ExtractValue, ir.InsertValue,
}

// opGenerator creates ops with random constant operands and attributes. Some are ill typed, and are discarded.
type opGenerator struct {
	*rand.Rand
	types []*ir.Type
}

func newOpGenerator(c *ir.Context) opGenerator {
	scalars := []*ir.Type{
		c.Float(ir.Half), c.Float(ir.BFloat), c.Float(ir.Single), c.Float(ir.Double), c.Float(ir.Quad), c.Float(ir.X87),
	}
	for _, bits := range []int{1, 5, 8, 16, 32, 64, 65, 128} {
		scalars = append(scalars, c.Int(bits))
	}
	others := []*ir.Type{
		c.Int(8).Vector(4), c.Int(16).Vector(2), c.Int(1).Vector(4), c.Float(ir.Single).Vector(2),
		c.Struct(false, c.Int(8), c.Array(2, c.Int(16))),
	}
	return opGenerator{rand.New(rand.NewPCG(1, 2)), append(scalars, others...)}
}

// chooseOne returns a random element of options.
func chooseOne[T any](g opGenerator, options ...T) T { return options[g.IntN(len(options))] }

func (g opGenerator) chooseType() *ir.Type { return g.types[g.IntN(len(g.types))] }

func (g opGenerator) generateConstant(t *ir.Type) *ir.Value {
	switch {
	case g.IntN(25) == 0:
		return t.Poison()
	case t.Kind == ir.Float:
		boundaryValues := []float64{
			0, 1, 0.5, 1.5, 2.5, 127, 128, 255.5, 65504, 1 << 31, 1 << 63, 1e-7, 1e-310,
			math.MaxFloat64, math.Inf(1), math.NaN(),
		}
		n := ir.FloatOf(t.Format, chooseOne(g, chooseOne(g, boundaryValues...), g.NormFloat64()*100))
		return t.Number(chooseOne(g, n, n.FNeg()))
	case t.Kind == ir.Integer:
		small := ir.Int(t.Bits, g.IntN(5)-2)
		random := ir.Uint(t.Bits, g.Uint64()).Mul(ir.Uint(t.Bits, g.Uint64()|1))
		return t.Number(chooseOne(g, small, ir.SignBit(t.Bits).Add(small), ir.Int(t.Bits, g.IntN(t.Bits+2)), random))
	}
	elems := make([]*ir.Value, t.NumFields())
	for i := range elems {
		elems[i] = g.generateConstant(t.Field(i))
	}
	return t.List(elems)
}

func (g opGenerator) generateOp(def *ir.OpDef, b ir.Builder) (*ir.Value, error) {
	var attrs ir.Attrs
	var args []*ir.Value
	types := map[string]*ir.Type{}
	for _, p := range def.Params {
		switch p.Kind {
		case ir.Operand:
			if types[p.TypeVar] == nil || p.TypeVar == "" {
				types[p.TypeVar] = g.chooseType()
			}
			args = append(args, g.generateConstant(types[p.TypeVar]))
		case ir.IntPred:
			attrs.Pred = chooseOne(g, ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE, ir.SLT, ir.SLE, ir.SGT, ir.SGE)
		case ir.FloatPred:
			attrs.Pred = ir.Pred(g.IntN(16))
		case ir.ListAttr:
			for range 1 + g.IntN(3) {
				attrs.List = append(attrs.List, g.IntN(6)-1)
			}
		}
	}
	// The last operand of these intrinsics is an immediate, whose range LLVM's verifier checks.
	last := len(args) - 1
	endsInI32 := last >= 0 && args[last].Type.Bits == 32 && args[last].Type.Kind == ir.Integer
	if def.Name == "is_fpclass" && endsInI32 {
		args[last] = args[last].Type.Int(g.IntN(1 << ir.ClassBits))
	} else if strings.Contains(def.Name, "_fix") && endsInI32 {
		args[last] = args[last].Type.Int(g.IntN(max(args[0].Type.Bits, 1)))
	}
	b = b.Flags(ir.Flags(g.Uint32()) & ir.PoisonFlags & chooseOne[ir.Flags](g, 0, math.MaxUint32))
	if def.Infer == nil {
		return b.Create(def, attrs, args, g.chooseType())
	}
	return b.Create(def, attrs, args)
}

func parseModule(t *testing.T, src []byte) *llvm.Module {
	t.Helper()
	m, err := llvm.Parse("semantics.ll", src, text.Options{Table: generated.Table})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// listStoredValues returns the values that the first function of m stores.
func listStoredValues(m *llvm.Module) (values []*ir.Value) {
	for op := range m.Funcs()[0].Ops() {
		if op.Def.Kind == ir.Store {
			values = append(values, op.Args[0])
		}
	}
	return values
}

// isRefinedBy reports whether theirs, LLVM's constant, refines ours. LLVM may ignore a flag and fold to a number.
func isRefinedBy(ours, theirs *ir.Value, exactNaN bool) bool {
	switch {
	case ours.IsPoison():
		return true
	case ours.Type.Scalar != ours.Type || ours.Type.IsAggregate():
		for i := range ours.Type.NumFields() {
			if !isRefinedBy(ours.Elem(i), theirs.Elem(i), exactNaN) {
				return false
			}
		}
		return true
	case ours.Const.Kind != ir.NumberConst || theirs.Const.Kind != ir.NumberConst:
		return ours.Const.Kind == theirs.Const.Kind
	}
	a, b := ours.Const.Num, theirs.Const.Num
	return a.Eq(b) || ours.Type.Kind == ir.Float && !exactNaN && a.IsNaN() && b.IsNaN()
}

func TestSemanticsMatchLLVM(t *testing.T) {
	dialect := generated.Table.Dialect("llvm")
	store := dialect.Ops[slices.IndexFunc(dialect.Ops, func(d *ir.OpDef) bool { return d.Kind == ir.Store })]
	for _, def := range dialect.Ops {
		structural := slices.Contains(structuralKinds, def.Kind) || strings.Contains(def.Name, "with_overflow")
		if !structural && (len(def.Results) != 1 || def.Results[0].Eval == nil) {
			continue
		}
		t.Run(def.Name, func(t *testing.T) {
			t.Parallel()
			m := parseModule(t, []byte("define void @f(ptr %p) {\n  ret void\n}\n"))
			entry, g := m.Funcs()[0].Body.Entry(), newOpGenerator(m.Context())
			b := ir.Builder{}.Before(entry.Last())
			var instructions []string
			for attempt := 0; len(instructions) < trialsPerOp && attempt < 1000*trialsPerOp; attempt++ {
				v, err := g.generateOp(def, b)
				if err == nil {
					operands := []*ir.Value{v, entry.Args[0]}
					if _, err := b.Flags(ir.Volatile).Create(store, ir.Attrs{Nat: 1}, operands); err != nil {
						t.Fatal(err)
					}
					instructions = append(instructions, m.Funcs()[0].Source.Describe(v.Op))
				}
			}
			compareWithLLVM(t, def, m, instructions)
		})
	}
}

func compareWithLLVM(t *testing.T, def *ir.OpDef, m *llvm.Module, instructions []string) {
	var src, stderr bytes.Buffer
	if _, err := m.WriteTo(&src); err != nil {
		t.Fatal(err)
	}
	opt := exec.Command("opt-22", "-S", "-passes=instsimplify")
	opt.Stdin, opt.Stderr = &src, &stderr
	folded, err := opt.Output()
	if err != nil {
		t.Fatalf("opt-22: %v\n%s", err, &stderr)
	}
	// A struct of lanewise values has no isDerivedFolder folder, so the library's rule must fold it.
	isDerivedFolder := func(rule string) bool {
		return strings.HasSuffix(rule, match.DerivedSuffix) ||
			def.Kind == ir.UnknownKind && def.Results[0].Eval == nil
	}
	rewriter := runtime.NewRewriter(runtime.Options{Enabled: isDerivedFolder}, generated.Library)
	if _, err := rewriter.Run(m.Funcs()[0]); err != nil {
		t.Fatal(err)
	}
	ours := listStoredValues(m)
	theirs := listStoredValues(parseModule(t, folded))
	compared := 0
	exactNaN := slices.Contains([]ir.OpKind{ir.FNeg, ir.FAbs, ir.CopySign, ir.Select, ir.Bitcast}, def.Kind)
	var runtimeChecks []string
	for i, line := range instructions {
		// An op that LLVM does not fold is executed with lli, up to 64 bits: LLVM's expansion of
		// llvm.umul.fix.sat.i128 differs from LangRef.
		fitsInRegister := ours[i].Type.Kind == ir.Integer && ours[i].Type.Bits <= 64
		if !theirs[i].IsConst() && fitsInRegister && ours[i].PoisonFreeNumbers() != nil {
			_, op, _ := strings.Cut(line, "= ")
			runtimeChecks = append(runtimeChecks, fmt.Sprintf(
				"  %%v%[1]d = %[2]s\n  %%c%[1]d = icmp ne %[3]s %%v%[1]d, %[4]s\n"+
					"  br i1 %%c%[1]d, label %%differs, label %%b%[1]d\nb%[1]d:\n",
				i, op, ours[i].Type, llvm.FormatConstant(ours[i])))
		}
		if !ours[i].IsConst() || !theirs[i].IsConst() || theirs[i].Const.Kind == ir.OpaqueConst {
			continue
		}
		compared++
		if !isRefinedBy(ours[i], theirs[i], exactNaN) {
			t.Errorf("%s is %s, but LLVM has %s", line, llvm.FormatConstant(ours[i]), llvm.FormatConstant(theirs[i]))
		}
	}
	if runtimeChecks != nil {
		lli := exec.Command("lli-22")
		lli.Stdin = strings.NewReader("define i32 @main() {\n" + strings.Join(runtimeChecks, "") +
			"  ret i32 0\ndiffers:\n  ret i32 1\n}\n")
		if output, err := lli.CombinedOutput(); err != nil {
			t.Errorf("LLVM computes another value at run time: %v\n%s", err, output)
		}
	}
	compared += len(runtimeChecks)
	if compared < trialsPerOp/10 {
		t.Errorf("only %d of %d trials could be compared", compared, len(instructions))
	}
}
