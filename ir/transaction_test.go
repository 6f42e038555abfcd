package ir_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

// formatSnapshot prints the observable state of s, including the order of its use lists.
func formatSnapshot(s *testFunc) string {
	var out strings.Builder
	printLine := func(parts ...any) { fmt.Fprintln(&out, parts...) }
	value := func(v *ir.Value) {
		printLine(v.Name, v.ResolveReplacement() == v)
		for u := range v.Uses() {
			printLine(" used by", u.User.Name, u.Index)
		}
	}
	var region func(r *ir.Region)
	region = func(r *ir.Region) {
		for b := range r.Blocks() {
			value(&b.Label)
			for _, arg := range b.Args {
				value(arg)
			}
			for op := range b.Ops() {
				value(&op.Value)
				printLine(
					" is",
					op.Def.Spelling,
					op.Flags,
					op.Attrs,
					op.Edited,
					op.Block == b,
					op.Next() == nil || op.ComesBefore(op.Next()),
				)
				for i, arg := range op.Args {
					printLine(" uses", arg.Name, arg.Const, op.Use(i).Changed)
				}
				for _, from := range op.IncomingBlocks() {
					printLine(" from", from.ID)
				}
				for _, inner := range op.Regions() {
					region(inner)
				}
			}
		}
	}
	region(&s.Body)
	printLine(s.Size())
	return out.String()
}

// mutateRandomly makes one random change to s. The use lists stay consistent, but the function may become invalid.
func mutateRandomly(r *rand.Rand, s *testFunc) {
	ops, blocks := slices.Collect(s.Ops()), slices.Collect(s.Body.Blocks())
	b := blocks[r.IntN(len(blocks))]
	if len(ops) < 3 {
		s.appendOp(b, addDef, s.param, s.param)
		return
	}
	op, other := ops[r.IntN(len(ops))], ops[r.IntN(len(ops))]
	pick := func() *ir.Value {
		return []*ir.Value{
			s.param, s.param.Type.Int(r.IntN(3)), &ops[r.IntN(len(ops))].Value, &other.Value, &b.Label,
		}[r.IntN(5)]
	}
	switch kind := r.IntN(16); {
	case kind == 0:
		op.Block.Insert(s.createOp(addDef, pick(), pick()), op)
	case kind == 1:
		phi := s.appendOp(b, phiDef, pick(), pick(), pick())
		copy(s.InitIncomingBlocks(phi), []*ir.Block{b, blocks[0], op.Block})
	case kind == 2:
		s.appendOp(s.appendRegionOp(b), addDef, pick(), pick())
	case kind == 3:
		s.appendBlock(&s.Body).AddArg(s.param.Type, "new")
	case kind == 4:
		b.AddArg(s.param.Type, "more")
	case kind == 5 && len(op.Args) > 0:
		op.SetArg(r.IntN(len(op.Args)), pick())
	case kind == 6:
		op.ReplaceAllUses(pick())
	case kind == 7:
		op.ReplaceAllUses(s.param)
		op.Erase()
	case kind == 8 && op != other && len(op.Regions()) == 0:
		op.MoveBefore(other)
	case kind == 9:
		op.SetFlags(ir.Flags(r.IntN(4)))
	case kind == 10:
		op.SetAttrs(ir.Attrs{Nat: r.IntN(9), Pred: ir.ULT, List: []int{r.IntN(9)}})
	case kind == 11 && op.Def == addDef:
		op.Commute()
	case kind == 12 && op.Def == phiDef:
		op.FilterIncoming(func(*ir.Block) bool { return r.IntN(3) > 0 })
	case kind == 13 && b != blocks[0]:
		b.Erase()
	case kind == 14:
		op.SetName(fmt.Sprint(op.Name, "r"))
	default:
		s.appendOp(b, addDef, pick(), pick())
	}
}

func TestRevertRestoresEverything(t *testing.T) {
	for seed := range uint64(400) {
		r, s := rand.New(rand.NewPCG(seed, 4)), newTestFunc(3)
		for range 30 {
			mutateRandomly(r, s)
		}
		var saved []string
		for step := 0; step < 100 || len(saved) > 0; step++ {
			switch kind := r.IntN(12); {
			case kind == 0 && step < 100:
				saved = append(saved, formatSnapshot(s))
				s.Save()
			case kind > 2 || len(saved) == 0 || kind == 2 && r.IntN(2) == 0:
				mutateRandomly(r, s)
			default:
				expected := saved[len(saved)-1]
				saved = saved[:len(saved)-1]
				if kind == 2 {
					expected = formatSnapshot(s)
					s.Accept()
				} else {
					s.Revert()
				}
				if got := formatSnapshot(s); got != expected {
					t.Fatalf("seed %d, step %d: got\n%s\nwant\n%s", seed, step, got, expected)
				}
			}
		}
	}
}

func TestChangesOutsideATransactionDoNotAllocate(t *testing.T) {
	d := newDiamond()
	d.Save()
	d.Accept()
	allocs := testing.AllocsPerRun(10, func() {
		d.after.Commute()
		d.after.SetFlags(d.after.Flags ^ ir.NSW)
		d.after.MoveBefore(d.end)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestRevertWithoutSavePanics(t *testing.T) {
	defer func() {
		if got := recover(); got != "ir: Revert or Accept without Save" {
			t.Errorf("got %v", got)
		}
	}()
	newTestFunc(1).Revert()
}
