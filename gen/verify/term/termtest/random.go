// Package termtest generates random terms for the property tests of the decision procedures.
package termtest

import (
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// Generator builds random terms over a few variables.
type Generator struct {
	*term.Builder
	*rand.Rand
	// Ops are the integer operations to choose from.
	Ops []term.Op
	// Sorts are the integer sorts to choose from.
	Sorts []term.Sort

	variables map[term.Sort][]*term.Term
	generated map[term.Sort][]*term.Term
}

// IntegerOps returns every operation that maps integers to an integer.
func IntegerOps() []term.Op {
	return []term.Op{
		term.Ite,
		term.Not,
		term.And,
		term.Or,
		term.Xor,
		term.Add,
		term.Sub,
		term.Mul,
		term.UDiv,
		term.SDiv,
		term.URem,
		term.SRem,
		term.Shl,
		term.LShr,
		term.AShr,
		term.ZExtOrTrunc,
		term.SExtOrTrunc,
		term.PopCount,
		term.Clz,
		term.Ctz,
		term.ByteSwap,
		term.BitReverse,
	}
}

// New returns a generator for seed, with a fixed sort for each positive entry of widths and a parametric sort for each
// 0.
func New(seed int, widths ...int) *Generator {
	g := &Generator{
		Builder:   &term.Builder{},
		Rand:      rand.New(rand.NewPCG(uint64(seed), 0)),
		Ops:       IntegerOps(),
		variables: map[term.Sort][]*term.Term{},
		generated: map[term.Sort][]*term.Term{},
	}
	for _, width := range widths {
		sort := term.Int(width)
		if width == 0 {
			sort = g.ParametricInt(g.Var(term.WidthSort()))
		}
		g.Sorts = append(g.Sorts, sort)
	}
	return g
}

func pickOne[T any](g *Generator, options ...T) T { return options[g.IntN(len(options))] }

// RandomSort returns one of g.Sorts.
func (g *Generator) RandomSort() term.Sort { return pickOne(g, g.Sorts...) }

// RandomVar returns one of two variables of sort s.
func (g *Generator) RandomVar(s term.Sort) *term.Term {
	if g.variables[s] == nil {
		g.variables[s] = []*term.Term{g.Var(s), g.Var(s)}
	}
	return pickOne(g, g.variables[s]...)
}

func (g *Generator) randomLeaf(s term.Sort) *term.Term {
	switch g.IntN(12) {
	case 0, 1:
		return g.Builder.Int(s, pickOne(g, 0, 0, 1, 1, -1, -1, 2, 3, -2, 4, 8, 63, 64, 255, 256))
	case 2:
		width := g.WidthOf(g.RandomSort(), term.WidthSort())
		return pickOne(g, g.ZExtOrTruncTo(width, s), g.SExtOrTruncTo(width, s), g.SignBit(s), g.Not(g.SignBit(s)))
	case 3, 4:
		if len(g.generated[s]) > 0 {
			return pickOne(g, g.generated[s]...)
		}
	}
	return g.RandomVar(s)
}

// RandomInt returns a term of sort s whose depth is about depth. Subterms are often shared.
func (g *Generator) RandomInt(s term.Sort, depth int) *term.Term {
	if depth <= 0 {
		return g.randomLeaf(s)
	}
	operand := func() *term.Term { return g.RandomInt(s, g.IntN(depth)) }
	var result *term.Term
	switch op := pickOne(g, g.Ops...); op {
	case term.Ite:
		result = g.Ite(g.RandomBool(depth-1), operand(), operand())
	case term.ZExtOrTrunc, term.SExtOrTrunc:
		result = g.Make(op, s, g.RandomInt(pickOne(g, g.RandomSort(), g.RandomSort(), term.Bool()), depth-1))
	case term.Not, term.PopCount, term.Clz, term.Ctz, term.ByteSwap, term.BitReverse:
		result = g.Apply(op, g.RandomInt(s, depth-1))
	default:
		result = g.Apply(op, operand(), operand())
	}
	g.generated[s] = append(g.generated[s], result)
	return result
}

// RandomBool returns a Boolean term whose depth is about depth.
func (g *Generator) RandomBool(depth int) *term.Term {
	if depth <= 0 {
		return g.RandomVar(term.Bool())
	}
	switch g.IntN(6) {
	case 0:
		return g.Not(g.RandomBool(depth))
	case 1:
		return g.Apply(pickOne(g, term.And, term.Or, term.Xor), g.RandomBool(depth-1), g.RandomBool(depth-1))
	}
	op := pickOne(g, term.Eq, term.Eq, term.ULT, term.SLT)
	if g.IntN(8) == 0 && g.hasOp(term.Mul) {
		op = pickOne(g, term.UMulOverflows, term.SMulOverflows)
	}
	s := g.RandomSort()
	return g.Apply(op, g.RandomInt(s, depth-1), g.RandomInt(s, g.IntN(depth)))
}

func (g *Generator) hasOp(op term.Op) bool { return slices.Contains(g.Ops, op) }

// RandomModel assigns boundary or random values to the variables of roots, and a valid value to every width.
func (g *Generator) RandomModel(roots ...*term.Term) term.Model {
	model := term.Model{}
	for _, s := range g.Sorts {
		if s.IsParametric() {
			model[s.Width] = term.WidthSort().Num(pickOne(g, 1+g.IntN(4), 1+g.IntN(9), 1+g.IntN(64), 8<<g.IntN(4)))
		}
	}
	for _, v := range term.Variables(roots...) {
		if _, isAssigned := model[v]; isAssigned {
			continue
		}
		width := model.Eval(v).Width()
		random := ir.Uint(64, g.Uint64()).SExtOrTrunc(width)
		model[v] = pickOne(
			g,
			ir.Int(
				width,
				g.IntN(5)-2,
			),
			ir.Int(width, g.IntN(width+2)),
			ir.SignBit(width).Add(ir.Int(width, g.IntN(3)-1)),
			ir.Uint(width, 1).ShiftLeft(g.IntN(width)),
			ir.LowBits(width, g.IntN(width)),
			random,
			random.ShiftRight(g.IntN(width)),
			random.ShiftRight(g.IntN(width)).Not(),
			random.ShiftLeft(g.IntN(width)),
		).WithFormat(v.Format)
	}
	return model
}

// EqualsValue returns the condition that t has the value that it has in model.
func (g *Generator) EqualsValue(t *term.Term, model term.Model) *term.Term {
	value := g.Const(model.Eval(t))
	if t.IsParametric() {
		value = g.ZExtOrTruncTo(value, t.Sort)
	}
	return g.Eq(t, value)
}

// PinVariables returns the condition that every variable of t has the value that it has in model.
func (g *Generator) PinVariables(t *term.Term, model term.Model) *term.Term {
	condition := g.Bool(true)
	for _, v := range term.Variables(t) {
		condition = g.And(condition, g.EqualsValue(v, model))
	}
	return condition
}
