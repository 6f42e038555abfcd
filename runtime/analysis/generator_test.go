package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// testFunction is a function that a test builds.
type testFunction struct {
	*ir.Func
	facts attributeSource
	names int
}

func newTestFunction(c *ir.Context) *testFunction {
	p := &testFunction{Func: ir.NewFunc(c, "f", nil), facts: attributeSource{map[*ir.Value]ir.Facts{}}}
	p.Source = &p.facts
	p.Body.Append(p.NewBlock("b0"))
	return p
}

func (p *testFunction) allocateName() string {
	p.names++
	return fmt.Sprint("v", p.names)
}

func (p *testFunction) addParam(t *ir.Type) *ir.Value {
	return p.Body.Entry().AddArg(t, p.allocateName())
}

// addOp appends an op to b, before its terminator if it has one.
func (p *testFunction) addOp(b *ir.Block, name string, t *ir.Type, args ...*ir.Value) *ir.Op {
	op := p.NewOp(lookupOp(name), t, len(args))
	op.Name = p.allocateName()
	for i, v := range args {
		op.InitArg(i, v)
	}
	if end := b.Last(); end != nil && end.Effects&ir.IsTerminator != 0 {
		b.Insert(op, end)
	} else {
		b.Insert(op, nil)
	}
	return op
}

func (p *testFunction) String() string {
	var lines []string
	for _, v := range p.Body.Entry().Args {
		lines = append(lines, fmt.Sprintf("%s %s %v", formatValue(v), v.Type, p.facts.of[v]))
	}
	for b := range p.Body.Blocks() {
		lines = append(lines, b.Label.Name+":")
		for op := range b.Ops() {
			lines = append(lines, fmt.Sprint("  ", p.facts.Describe(op), " ", op.List))
		}
	}
	return strings.Join(lines, "\n")
}

// generator builds a random function from few types, opcodes and constants, so that its values are correlated.
type generator struct {
	*testFunction
	*rand.Rand
	types   []*ir.Type // the first is the most frequent
	opcodes []string
	numbers map[*ir.Type][]*ir.Value
	block   *ir.Block
	scope   []*ir.Value
}

var (
	binaryOps = strings.Fields(`add sub mul udiv sdiv urem srem shl lshr ashr and or xor umin umax smin smax
		uadd_sat sadd_sat usub_sat ssub_sat`)
	unaryOps       = strings.Fields("abs ctpop ctlz cttz bitreverse")
	floatBinaryOps = strings.Fields("fadd fsub fmul fdiv frem minnum maxnum minimum maximum copysign")
	floatUnaryOps  = strings.Fields("fneg fabs sqrt floor ceil ftrunc round roundeven")
)

func pickOne[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func generateFunction(r *rand.Rand) *testFunction {
	c := ir.NewContext()
	c.Layout, _ = ir.ParseLayout(pickOne(r, "p:8:8", ""))
	g := generator{testFunction: newTestFunction(c), Rand: r, numbers: map[*ir.Type][]*ir.Value{}}
	mainType := c.Int(pickOne(r, 2, 3, 3, 4, 4, 4, 6, 8, 16, 63, 64, 64, 70))
	other := c.Int(pickOne(r, 2, 3, 6, 8, 64, 70))
	g.types = [][]*ir.Type{
		{mainType}, {mainType}, {mainType, other}, {mainType, other},
		{mainType.Vector(2), mainType, mainType.Vector(4), c.Int(2 * mainType.Bits)},
		{c.Float(ir.Micro), c.Float(ir.Mini), c.Int(6)},
		{c.Float(ir.Micro).Vector(2), c.Float(ir.Micro)},
		{c.Pointer(0), c.Int(8)},
	}[r.IntN(8)]
	for range 4 {
		g.opcodes = append(
			g.opcodes,
			pickOne(r, slices.Concat(binaryOps, unaryOps)...),
			pickOne(r, "add", "sub", "and", "or", "xor", "fshl", "fshr"),
		)
	}
	g.scope = []*ir.Value{g.addRandomAttributes(g.addParam(g.types[0])), g.addParam(c.Int(1))}
	for _, t := range g.types {
		g.scope = append(g.scope, g.addRandomAttributes(g.addParam(t)))
	}
	g.generateCFG(1 + r.IntN(6))
	return g.testFunction
}

func (g *generator) addRandomAttributes(v *ir.Value) *ir.Value {
	f := ir.Facts{NoUndef: g.IntN(3) == 0}
	switch kind := v.Type.Scalar.Kind; {
	case g.IntN(2) == 0:
	case kind == ir.Integer:
		f.Low, f.High = randomNum(g.Rand, v.Type), randomNum(g.Rand, v.Type)
		f.HasRange = !f.Low.Eq(f.High)
	case kind == ir.Float:
		f.NoFPClass = uint16(g.IntN(1 << ir.ClassBits))
	default:
		f.NonNull, f.Align = g.IntN(2) == 0, 1<<g.IntN(3)
	}
	g.facts.of[v] = f
	return v
}

// generateCFG creates n blocks, fills each using the values of its dominators, and then sets the phi operands.
func (g *generator) generateCFG(n int) {
	blocks := []*ir.Block{g.Body.Entry()}
	for i := 1; i < n; i++ {
		blocks = append(blocks, g.NewBlock(fmt.Sprint("b", i)))
		g.Body.Append(blocks[i])
	}
	for i, b := range blocks[:n-1] {
		next, pickLabel := &blocks[i+1].Label, func() *ir.Value { return &pickOne(g.Rand, blocks[1:]...).Label }
		targets := []*ir.Value{next, pickLabel(), pickLabel()}
		g.Shuffle(2, func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
		if t := g.types[0]; t.Kind == ir.Integer && g.IntN(5) == 0 {
			first := g.IntN(4) - 2
			g.addOp(
				b,
				"switch",
				g.Context.Void(),
				t.Zero(),
				targets[0],
				t.Int(first),
				targets[1],
				t.Int(first+1+g.IntN(3)),
				targets[2],
			)
		} else {
			g.addOp(b, "br", g.Context.Void(), g.Context.Int(1).Zero(), targets[0], targets[1])
		}
	}
	g.addOp(blocks[n-1], "unreachable", g.Context.Void())
	var tree ir.Dominators
	tree.Compute(g.Func)
	scopes := map[*ir.Block][]*ir.Value{nil: g.scope}
	var phis []*ir.Op
	for _, b := range tree.Order {
		g.block, g.scope = b, slices.Clone(scopes[tree.ImmediateDominator(b)])
		for preds := slices.Collect(b.Preds()); len(preds) > 0 && g.IntN(2) == 0; {
			t := pickOne(g.Rand, g.types[0], g.types[0], g.pickType(), g.Context.Int(1))
			phis = append(phis, g.emitOp("phi", t, slices.Repeat([]*ir.Value{t.Zero()}, len(preds))...))
			copy(g.InitIncomingBlocks(phis[len(phis)-1]), preds)
		}
		g.fillBlock()
		scopes[b] = g.scope
	}
	for _, phi := range phis {
		for i, from := range phi.IncomingBlocks() {
			g.scope = scopes[from]
			if first := slices.Index(phi.IncomingBlocks(), from); first < i {
				phi.SetArg(i, phi.Args[first])
			} else {
				phi.SetArg(i, g.pickIncomingValue(phi))
			}
		}
	}
}

// pickIncomingValue prefers a value that is computed from the phi.
func (g *generator) pickIncomingValue(phi *ir.Op) *ir.Value {
	for _, v := range g.scope {
		if v.Op != nil && v.Type == phi.Type && slices.Contains(v.Op.Args, &phi.Value) && g.IntN(3) > 0 {
			return v
		}
	}
	return g.pickOperand(phi.Type)
}

func (g *generator) fillBlock() {
	for range 1 + g.IntN(6) {
		switch t := g.pickType(); g.IntN(16) {
		case 0:
			g.addOp(g.block, "assume", g.Context.Void(), g.emitCondition(g.Context.Int(1), 2))
		case 1, 2:
			g.emitCondition(t.WithScalar(g.Context.Int(1)), 2)
		case 3, 4:
			g.emitOp(
				"select",
				t,
				g.emitCondition(pickOne(g.Rand, t, t.Scalar).WithScalar(g.Context.Int(1)), 1),
				g.pickOperand(t),
				g.pickOperand(t),
			)
		case 5:
			g.emitOp("freeze", t, g.pickVariable(t))
		case 6, 7, 8:
			g.emitConversion(t, g.pickType())
		default:
			g.emitArithmetic(t)
		}
	}
	switch end := g.block.Last(); end.Def.Kind {
	case ir.Branch:
		end.SetArg(0, g.emitCondition(end.Args[0].Type, 2))
	case ir.Switch:
		end.SetArg(0, g.pickVariable(end.Args[0].Type))
	}
}

func (g *generator) pickType() *ir.Type {
	return pickOne(g.Rand, g.types[0], pickOne(g.Rand, g.types...))
}

func (g *generator) emitOp(name string, t *ir.Type, args ...*ir.Value) *ir.Op {
	op := g.addOp(g.block, name, t, args...)
	op.Flags = op.Def.Flags & ir.Flags(g.Uint32()) & pickOne(g.Rand, 0, ir.PoisonFlags, ir.PoisonFlags) &^ ir.Annotated
	if name == "phi" || t.Scalar.Kind != ir.Float && name != "fcmp" {
		op.Flags &^= ir.FastMath
	}
	g.scope = append(g.scope, &op.Value)
	return op
}

// pickVariable prefers recent values.
func (g *generator) pickVariable(t *ir.Type) *ir.Value {
	for range 3 {
		for _, v := range slices.Backward(g.scope) {
			if v.Type == t && g.IntN(5) < 2 {
				return v
			}
		}
	}
	return g.pickConstant(t)
}

func (g *generator) pickOperand(t *ir.Type) *ir.Value {
	if g.IntN(5) < 2 {
		return g.pickConstant(t)
	}
	return g.pickVariable(t)
}

func (g *generator) pickConstant(t *ir.Type) *ir.Value {
	switch {
	case g.IntN(30) == 0:
		return pickOne(g.Rand, t.Poison(), t.Undef())
	case t.Kind == ir.Pointer:
		return t.Zero()
	case t.Kind == ir.Vector:
		lanes := make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = g.pickConstant(t.Elem)
		}
		return pickOne(g.Rand, t.List(lanes), t.Splat(lanes[0]))
	}
	g.numbers[t] = append(g.numbers[t], t.Number(randomNum(g.Rand, t)))
	return pickOne(g.Rand, g.numbers[t]...)
}

// emitCondition returns a value of type t, which is i1 or a vector of i1.
func (g *generator) emitCondition(t *ir.Type, depth int) *ir.Value {
	of := g.pickType()
	if !of.SameShape(t) {
		of = g.types[max(0, slices.IndexFunc(g.types, t.SameShape))]
	}
	var op *ir.Op
	switch kind := g.IntN(12); {
	case kind == 0:
		return g.pickVariable(t)
	case kind == 1 && of.Scalar.Kind == ir.Integer:
		op = g.emitOp("trunc", t, g.pickVariable(of))
	case kind == 2 && depth > 0:
		op = g.emitOp("xor", t, g.emitCondition(t, depth-1), t.Int(1))
	case kind == 3 && depth > 0:
		op = g.emitOp(pickOne(g.Rand, "and", "or"), t, g.emitCondition(t, depth-1), g.emitCondition(t, depth-1))
	case kind == 4 && depth > 0:
		arms, i := []*ir.Value{g.emitCondition(t, depth-1), t.Int(g.IntN(2))}, g.IntN(2)
		op = g.emitOp("select", t, g.emitCondition(t, depth-1), arms[i], arms[1-i])
	case of.Scalar.Kind == ir.Float:
		op = g.emitOp("fcmp", t, g.pickVariable(of), g.pickOperand(of))
		op.Pred = ir.Pred(g.IntN(16))
	default:
		op = g.emitOp("icmp", t, g.pickVariable(of), g.pickOperand(of))
		op.Pred = pickOne(g.Rand, ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE, ir.SLT, ir.SLE, ir.SGT, ir.SGE)
	}
	return &op.Value
}

func (g *generator) emitArithmetic(t *ir.Type) {
	name := pickOne(g.Rand, g.opcodes...)
	switch kind := g.IntN(12); {
	case t.Kind == ir.Pointer:
		g.emitPointerOp(t)
		return
	case t.Scalar.Kind == ir.Float:
		name = pickOne(g.Rand, slices.Concat(floatBinaryOps, floatUnaryOps, []string{"fma", "fabs"})...)
	case kind == 0:
		// The analyses recognize complementary masks and x & -x.
		x := g.pickVariable(t)
		complement := g.emitOp("xor", t, x, t.Int(-1))
		if g.IntN(3) == 0 {
			complement = g.emitOp("sub", t, t.Zero(), x)
		}
		g.emitOp("and", t, pickOne(g.Rand, x, g.pickVariable(t)), &complement.Value)
		return
	case kind == 1 && t.Bits%16 == 0:
		name = "bswap"
	}
	n, _ := lookupOp(name).Arity()
	args := []*ir.Value{
		pickOne(g.Rand, g.pickVariable(t), g.pickVariable(t), g.pickOperand(t)),
		g.pickOperand(t),
		g.pickOperand(t),
	}
	g.emitOp(name, t, args[:n]...)
}

func (g *generator) emitPointerOp(t *ir.Type) {
	c, index := g.Context, g.types[1]
	switch g.IntN(5) {
	case 0:
		op := g.emitOp("alloca", t, index.Int(1))
		op.Attrs = ir.Attrs{Elem: index, Nat: 1 << g.IntN(4)}
	case 1:
		g.addRandomAttributes(&g.emitOp("load", g.pickType(), g.pickVariable(t)).Value).Op.Flags = ir.Annotated
	case 2:
		op := g.emitOp("getelementptr", t, g.pickVariable(t), g.pickOperand(index), c.Int(32).Int(g.IntN(3)))
		op.Attrs.Elem = c.Struct(false, c.Int(32), c.Int(16), index)
	default:
		g.emitOp("getelementptr", t, g.pickVariable(t), g.pickOperand(index)).Attrs.Elem = c.Int(8 << g.IntN(3))
	}
}

// emitConversion emits an op with result type to and operand type from, if there is one.
func (g *generator) emitConversion(to, from *ir.Type) {
	x, index := g.pickVariable(from), func() *ir.Value {
		return pickOne(
			g.Rand,
			g.Context.Int(8).Int(g.IntN(2)),
			g.Context.Int(8).Int(g.IntN(5)),
			g.pickVariable(g.Context.Int(1)),
		)
	}
	switch {
	case from.Kind == ir.Vector && to == from.Elem:
		g.emitOp("extractelement", to, x, index())
	case to.Kind == ir.Vector && (from == to.Elem || from == to && g.IntN(2) == 0):
		g.emitOp("insertelement", to, g.pickOperand(to), g.pickOperand(to.Elem), index())
	case to.Kind == ir.Vector && from.Kind == ir.Vector:
		op := g.emitOp("shufflevector", to, x, g.pickOperand(from))
		for range to.Len {
			op.List = append(op.List, g.IntN(2*from.Len+1)-1)
		}
	case to != from && to.Bits > 0 && to.Bits*to.Lanes() == from.Bits*from.Lanes() && g.IntN(2) == 0:
		g.emitOp("bitcast", to, x)
	case to != from && to.SameShape(from):
		g.emitOp(pickOne(g.Rand, listCasts(to.Scalar, from.Scalar)...), to, x)
	}
}

// listCasts returns the opcodes that convert the scalar type from to the scalar type to.
func listCasts(to, from *ir.Type) []string {
	switch isWider := to.Bits > from.Bits; {
	case to.Kind == ir.Pointer:
		return []string{"inttoptr"}
	case from.Kind == ir.Pointer:
		return []string{"ptrtoint"}
	case to.Kind == ir.Float && from.Kind == ir.Integer:
		return []string{"sitofp", "uitofp"}
	case to.Kind == ir.Integer && from.Kind == ir.Float:
		return []string{"fptosi", "fptoui"}
	case to.Kind == ir.Float && isWider:
		return []string{"fpext"}
	case to.Kind == ir.Float:
		return []string{"fptrunc"}
	case isWider:
		return []string{"zext", "sext"}
	}
	return []string{"trunc"}
}
