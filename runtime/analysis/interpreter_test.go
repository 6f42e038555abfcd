package analysis_test

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
)

// This file interprets functions with the semantics in the op table.

func llvmOps() []*ir.OpDef { return generated.Table.Dialect("llvm").Ops }

func lookupOp(name string) *ir.OpDef {
	return llvmOps()[slices.IndexFunc(llvmOps(), func(d *ir.OpDef) bool { return d.Name == name })]
}

// laneValue is a number or poison.
type laneValue struct {
	ir.Num
	poison bool
}

func (r laneValue) equals(o laneValue) bool { return r.poison == o.poison && (r.poison || r.Eq(o.Num)) }

func (r laneValue) String() string {
	if r.poison {
		return "poison"
	}
	return r.Num.String()
}

// valueSet has the possible values of one lane. There are several if the lane depends on undef.
type valueSet []laneValue

var poisonSet = valueSet{{poison: true}}

func (c valueSet) withValue(r laneValue) valueSet {
	if slices.ContainsFunc(c, r.equals) {
		return c
	}
	return append(c, r)
}

func (c valueSet) isWellDefined() bool { return len(c) == 1 && !c[0].poison }

// vectorValue has the lanes of a value. A scalar has one.
type vectorValue []valueSet

// getLane returns lane i, treating a scalar as a splat.
func (c vectorValue) getLane(i int) valueSet { return c[i%len(c)] }

// allSatisfy reports whether ok holds for every possible value other than poison.
func (c vectorValue) allSatisfy(ok func(ir.Num) bool) bool {
	return !slices.ContainsFunc(slices.Concat(c...), func(r laneValue) bool { return !r.poison && !ok(r.Num) })
}

func getBitWidth(t *ir.Type) int {
	if t.Scalar.Kind == ir.Pointer {
		return t.PointerLayout().Bits
	}
	return t.Bits
}

// randomNum is biased toward small numbers, powers of two and the bounds of the signed range.
func randomNum(r *rand.Rand, t *ir.Type) ir.Num {
	w := getBitWidth(t)
	small := ir.Int(w, r.IntN(5)-2)
	bit := ir.Int(w, 1).ShiftLeft(r.IntN(w))
	randomBits := ir.Uint(w, r.Uint64()).Mul(ir.Uint(w, r.Uint64()|1))
	return []ir.Num{
		small, small, ir.Int(w, r.IntN(w+1)), ir.SignBit(w).Add(small),
		bit, bit.Neg(), bit.Add(small), randomBits, randomBits.ShiftRight(r.IntN(w)),
	}[r.IntN(9)].WithFormat(t.Format)
}

// interpreter is the state of one execution of a function.
type interpreter struct {
	rand   *rand.Rand
	facts  *attributeSource
	values map[*ir.Value]vectorValue
	// allowsUndef allows inputs that depend on undef.
	allowsUndef bool
}

// generateInput returns a random value of type t. If undef is set, a lane may have several possible values.
func (m *interpreter) generateInput(t *ir.Type, undef bool) (c vectorValue) {
	for range t.Lanes() {
		lane := valueSet{{Num: randomNum(m.rand, t), poison: m.rand.IntN(40) == 0}}
		for undef && m.rand.IntN(3) == 0 && !lane[0].poison {
			lane = lane.withValue(laneValue{Num: randomNum(m.rand, t)})
		}
		c = append(c, lane)
	}
	return c
}

func (m *interpreter) readValue(v *ir.Value) vectorValue {
	c, ok := m.values[v]
	switch {
	case ok:
		return c
	case v.Type.Kind == ir.Vector:
		for i := range v.Type.Len {
			c = append(c, m.readValue(v.Elem(i))[0])
		}
	case v.IsPoison():
		c = vectorValue{poisonSet}
	case v.IsUndef():
		n := randomNum(m.rand, v.Type)
		c = vectorValue{{{Num: n}, {Num: n.Not().WithFormat(n.Format())}}}
	default:
		c = vectorValue{{{Num: v.Const.Num.ZExtOrTrunc(getBitWidth(v.Type)).WithFormat(v.Type.Format)}}}
	}
	m.values[v] = c
	return c
}

func (m *interpreter) readOperands(op *ir.Op) (args []vectorValue) {
	for _, v := range op.Args {
		args = append(args, m.readValue(v))
	}
	return args
}

// defineValue assigns c to v, with poison where c violates an attribute of v. It returns false if execution must stop.
func (m *interpreter) defineValue(v *ir.Value, c vectorValue) bool {
	facts, out := m.facts.Facts(v), make(vectorValue, len(c))
	for i, lane := range c {
		for _, r := range lane {
			r.poison = r.poison || !satisfiesFacts(facts, r.Num)
			out[i] = out[i].withValue(r)
		}
		if facts.NoUndef && !out[i].isWellDefined() || len(out[i]) > 16 {
			return false
		}
	}
	m.values[v] = out
	return true
}

func satisfiesFacts(f ir.Facts, n ir.Num) bool {
	return (!f.HasRange || n.Sub(f.Low).ULT(f.High.Sub(f.Low))) && (!f.NonNull || !n.IsZero()) &&
		n.Uint64()%uint64(max(f.Align, 1)) == 0 && (f.NoFPClass == 0 || n.Class().Uint64()&uint64(f.NoFPClass) == 0)
}

// executeFunc calls visit before each op, until f ends, has undefined behavior or has executed 12 blocks.
func (m *interpreter) executeFunc(f *ir.Func, argument func(i int) vectorValue, visit func(*ir.Op)) {
	var from *ir.Block
	b := f.Body.Entry()
	for i, v := range b.Args {
		if !m.defineValue(v, argument(i)) {
			return
		}
	}
	for range 12 {
		phiValues := map[*ir.Op]vectorValue{}
		op := b.First()
		for ; op.Def.Kind == ir.Phi; op = op.Next() {
			phiValues[op] = m.readValue(op.Args[slices.Index(op.IncomingBlocks(), from)])
		}
		for phi, c := range phiValues {
			m.values[&phi.Value] = c
		}
		for ; op != b.Last(); op = op.Next() {
			visit(op)
			if c, ok := m.executeOp(op, m.readOperands(op)); !ok || !m.defineValue(&op.Value, c) {
				return
			}
		}
		visit(op)
		from, b = b, m.selectSuccessor(op)
		if b == nil {
			return
		}
	}
}

func (m *interpreter) selectSuccessor(end *ir.Op) *ir.Block {
	if end.Def.Kind == ir.Jump {
		return end.Args[0].Block()
	}
	if len(end.Args) == 0 || !m.readValue(end.Args[0])[0].isWellDefined() {
		return nil
	}
	n := m.readValue(end.Args[0])[0][0].Num
	if end.Def.Kind == ir.Branch {
		return end.Args[2-n.Uint64()].Block()
	}
	for i := 2; i < len(end.Args); i += 2 {
		if end.Args[i].Const.Num.Eq(n) {
			return end.Args[i+1].Block()
		}
	}
	return end.Args[1].Block()
}

// executeOp returns the result of op. ok is false if op has undefined behavior.
func (m *interpreter) executeOp(op *ir.Op, args []vectorValue) (out vectorValue, ok bool) {
	switch op.Def.Kind {
	case ir.Assume:
		return nil, args[0][0].isWellDefined() && !args[0][0][0].IsZero()
	case ir.Load:
		return m.generateInput(op.Type, m.allowsUndef), args[0][0].isWellDefined() && !args[0][0][0].IsZero()
	case ir.Alloca:
		return vectorValue{{{Num: ir.Int(getBitWidth(op.Type), op.Nat*(1+m.rand.IntN(9)))}}}, true
	case ir.Bitcast:
		return executeBitcast(args[0], op.Type)
	}
	for i := range op.Type.Lanes() {
		lane, ok := m.executeLane(op, args, i)
		out = append(out, lane)
		if !ok {
			return nil, false
		}
	}
	return out, true
}

func (m *interpreter) executeLane(op *ir.Op, args []vectorValue, i int) (out valueSet, ok bool) {
	switch op.Def.Kind {
	case ir.Freeze:
		r := args[0][i][m.rand.IntN(len(args[0][i]))]
		if r.poison {
			r = laneValue{Num: randomNum(m.rand, op.Type)}
		}
		return valueSet{r}, true
	case ir.ShuffleVector:
		return slices.Concat(vectorValue{poisonSet}, args[0], args[1])[op.List[i]+1], true
	case ir.ExtractElement, ir.InsertElement:
		for _, index := range args[len(args)-1][0] {
			picked := poisonSet
			switch at := index.LimitedValue(len(args[0])); {
			case index.poison || at == len(args[0]):
			case op.Def.Kind == ir.ExtractElement:
				picked = args[0][at]
			case at == i:
				picked = args[1][0]
			default:
				picked = args[0][i]
			}
			for _, r := range picked {
				out = out.withValue(r)
			}
		}
		return out, true
	}
	ok = true
	var each func(chosen []laneValue)
	each = func(chosen []laneValue) {
		if len(chosen) == len(args) {
			r, defined := evaluateLane(op, chosen...)
			out, ok = out.withValue(r), ok && defined
			return
		}
		for _, r := range args[len(chosen)].getLane(i) {
			each(append(chosen, r))
		}
	}
	each(make([]laneValue, 0, 3))
	return out, ok
}

// evaluateLane computes one lane of op from one value for each operand.
func evaluateLane(op *ir.Op, args ...laneValue) (r laneValue, defined bool) {
	l := ir.Lane{Op: op}
	for i, arg := range args {
		l.Args[i], l.IsPoison[i] = arg.Num, arg.poison
		if arg.poison {
			l.Args[i] = ir.Int(getBitWidth(op.Args[i].Type), 0).WithFormat(op.Args[i].Type.Format)
			r.poison = r.poison || op.Def.PropagatesPoison>>i&1 != 0 || !op.Def.Is(ir.Lanewise)
		}
	}
	switch op.Def.Kind {
	case ir.PtrToInt, ir.IntToPtr:
		l.Value = l.Args[0].ZExtOrTrunc(getBitWidth(op.Type))
	case ir.GEP:
		evaluateGEP(&l)
	default:
		op.Def.Results[0].Eval(&l)
	}
	return laneValue{l.Value.WithFormat(op.Type.Format), r.poison || l.Poison}, !l.Undefined
}

// evaluateGEP evaluates a getelementptr, assuming that one object contains every address except null.
func evaluateGEP(l *ir.Lane) {
	op, at := l.Op, l.Args[0]
	t, w := op.Attrs.Elem, at.Width()
	for i := range op.Args[1:] {
		index, stride := l.Args[i+1].SExtOrTrunc(w), ir.Int(w, t.Size())
		if i > 0 {
			index, stride = ir.Int(w, 1), ir.Int(w, t.FieldOffset(index.LimitedValue(t.NumFields())))
		}
		offset := index.Mul(stride)
		next := at.Add(offset)
		isOutOfBounds := index.SMulOverflows(stride) ||
			!offset.IsZero() && (at.IsZero() || next.IsZero() || next.ULT(at) != offset.IsNegative())
		l.Poison = l.Poison || op.Flags&ir.InBounds != 0 && isOutOfBounds ||
			op.Flags&ir.NUW != 0 && (index.UMulOverflows(stride) || at.UAddOverflows(offset))
		at = next
	}
	l.Value = at
}

// executeBitcast reinterprets from as the type to. ok is false if from depends on undef.
func executeBitcast(from vectorValue, to *ir.Type) (out vectorValue, ok bool) {
	total := to.Lanes() * to.Bits
	step := total / len(from)
	bits := ir.Int(total, 0)
	poison := ir.Int(total, 0)
	for i, lane := range from {
		if len(lane) > 1 {
			return nil, false
		}
		bits = bits.Or(lane[0].ZExtOrTrunc(total).ShiftLeft(i * step))
		if lane[0].poison {
			poison = poison.Or(ir.LowBits(total, step).ShiftLeft(i * step))
		}
	}
	for i := range to.Lanes() {
		part := func(n ir.Num) ir.Num { return n.ShiftRight(i * to.Bits).ZExtOrTrunc(to.Bits) }
		out = append(out, valueSet{{part(bits).WithFormat(to.Format), !part(poison).IsZero()}})
	}
	return out, true
}

// attributeSource is the [ir.Source] of a testFunction.
type attributeSource struct{ of map[*ir.Value]ir.Facts }

func (p *attributeSource) Facts(v *ir.Value) ir.Facts      { return p.of[v] }
func (p *attributeSource) Initializer(*ir.Value) *ir.Value { return nil }
func (p *attributeSource) Line(*ir.Op) int                 { return 0 }

func (p *attributeSource) Describe(op *ir.Op) string {
	words := []string{formatValue(&op.Value), "=", op.Def.Name, op.Flags.String(), op.Type.String()}
	switch op.Def.Kind {
	case ir.ICmp:
		words = append(words, ir.IntPredNames[op.Pred])
	case ir.FCmp:
		words = append(words, ir.FloatPredNames[op.Pred])
	}
	for _, v := range op.Args {
		words = append(words, formatValue(v))
	}
	for _, b := range op.IncomingBlocks() {
		words = append(words, formatValue(&b.Label))
	}
	return strings.Join(words, " ")
}

func formatValue(v *ir.Value) string {
	switch {
	case v.Const == nil:
		return "%" + v.Name
	case v.IsPoison():
		return "poison"
	case v.IsUndef():
		return "undef"
	case v.Const.Kind == ir.ListConst:
		var lanes []string
		for _, e := range v.Const.Elems {
			lanes = append(lanes, formatValue(e))
		}
		return "<" + strings.Join(lanes, " ") + ">"
	}
	return v.Const.Num.String()
}
