package symbolic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

// FormatWitness returns the pattern as a module with the function @f, with the attributes and assumes from which the
// queries can derive their answers in model. It returns "" if LLVM lacks an op of the pattern.
func (p *Problem) FormatWitness(model term.Model) string {
	x := p.encoder
	isForeign := func(n *node) bool { return n.kind == op && !n.isNew && n.def.Origin.Dialect != x.llvmDialect }
	if slices.ContainsFunc(x.nodes, isForeign) {
		return ""
	}
	b := witnessBuilder{
		funcBuilder: p.instantiate(model).newFuncBuilder("f", p.root),
		ranges:      map[*node]string{}, excludedClasses: map[*node]int{},
	}
	for _, q := range x.queryCalls {
		subjects := q.listSubjects()
		if q.answer.t != nil && len(subjects) > 0 &&
			!slices.ContainsFunc(subjects, func(n *node) bool { return n.isNew }) {
			b.addFacts(q, subjects[0])
		}
	}
	b.emitReturn(p.root)
	for i, n := range b.inputs {
		b.built.ParamAttrs[i] += b.ranges[n] + formatNoFPClass(b.excludedClasses[n])
	}
	return llvm.FormatModule(b.formatDataLayout(), b.built)
}

// witnessBuilder adds to a function the facts that the analyses need.
type witnessBuilder struct {
	*funcBuilder
	// ranges has the range attribute of each input that has one, and excludedClasses its nofpclass mask.
	ranges          map[*node]string
	excludedClasses map[*node]int
}

func formatNoFPClass(classes int) string {
	var names []string
	for i, name := range strings.Fields("snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf") {
		if classes>>i&1 != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return " nofpclass(" + strings.Join(names, " ") + ")"
}

// weakenAnswer moves answer toward target, one bit at a time from the top, as far as the premise stays true.
func (b *witnessBuilder) weakenAnswer(answer *term.Term, target ir.Num) ir.Num {
	for i := target.Width() - 1; i >= 0; i-- {
		previous, bit := b.model.Eval(answer), ir.Uint(target.Width(), 1).ShiftLeft(i)
		b.model[answer] = previous.And(bit.Not()).Or(target.And(bit))
		if !b.model.Holds(b.Premise) {
			b.model[answer] = previous
		}
	}
	return b.model.Eval(answer)
}

// addFacts makes the answer of q, a query about subject, derivable.
func (b *witnessBuilder) addFacts(q *queryCall, subject *node) {
	answer := q.answer.t
	width, isTrue := b.model.Eval(answer).Width(), b.model.Holds(answer)
	zero, one := ir.Int(width, 0), ir.Int(width, 1)
	signMin := ir.SignBit(width)
	switch q.query.Func.ID {
	case builtin.OneUse:
		if !isTrue && b.getDefaultAnswer(q) && subject != b.root {
			b.addUse(subject)
		}
	case builtin.KnownZero:
		b.assumeBits(subject, b.weakenAnswer(answer, zero), zero)
	case builtin.KnownOne:
		known := b.weakenAnswer(answer, zero)
		b.assumeBits(subject, known, known)
	case builtin.SignBits:
		b.model[answer] = one
		for count := 2; count <= width && !b.model.Holds(b.Premise); count++ {
			b.model[answer] = ir.Int(width, count)
		}
		limit := signMin.AShr(b.model[answer].Sub(one))
		b.assumeRange(subject, limit, limit.Neg())
	case builtin.UnsignedMin:
		b.assumeRange(subject, b.weakenAnswer(answer, zero), zero)
	case builtin.UnsignedMax:
		b.assumeRange(subject, zero, b.weakenAnswer(answer, zero.Not()).Add(one))
	case builtin.SignedMin:
		b.assumeRange(subject, b.weakenAnswer(answer, signMin), signMin)
	case builtin.SignedMax:
		b.assumeRange(subject, signMin, b.weakenAnswer(answer, signMin.Not()).Add(one))
	case builtin.FloatClasses:
		b.excludeClasses(subject, int(b.weakenAnswer(answer, zero.Not()).Not().Uint64()))
	default:
		if isTrue {
			b.addPredicateFacts(q, subject)
		}
	}
}

// addPredicateFacts makes q, a query about subject whose answer is a condition, answer true.
func (b *witnessBuilder) addPredicateFacts(q *queryCall, subject *node) {
	if q.query.Ensures != nil {
		for _, n := range q.listSubjects() {
			b.emitNode(n)
		}
	}
	t := b.getType(subject.typ)
	switch id := q.query.Func.ID; {
	case id == builtin.SignClear:
		b.excludeClasses(subject, ir.PosZero-1)
	case id == builtin.NonZero && t.Scalar.Kind == ir.Integer:
		b.assumeRange(subject, ir.Int(t.Bits, 1), ir.Int(t.Bits, 0))
	case t.Kind == ir.Vector:
	case id == builtin.NonZero:
		b.assumeComparison(ir.NE, b.emitNode(subject), t.Zero())
	case id == builtin.PowerOfTwo || id == builtin.PowerOfTwoOrZero:
		b.assumeComparison(ir.EQ, b.appendNamed("ones", "ctpop", t, ir.Attrs{}, b.emitNode(subject)), t.Int(1))
	case id == builtin.NoCommonBits:
		mask := b.model.Eval(b.encoder.readNode(b.encoder.baseReader, subject).elements[0].bits)
		b.assumeBits(q.args[0].n, mask.Not(), ir.Int(t.Bits, 0))
		b.assumeBits(q.args[1].n, mask, ir.Int(t.Bits, 0))
	case id == builtin.Compares || id == builtin.CanCompare:
		if pred := ir.Pred(b.evalInt(q.args[0].t)); ir.IntPredNames[pred] != "" {
			b.assumeComparison(pred, b.emitNode(q.args[1].n), b.emitNode(q.args[2].n))
		}
	case id == builtin.IsTrue:
		b.appendVoid("assume", b.emitNode(subject))
	case id == builtin.IsFalse:
		b.appendVoid("assume", b.appendNamed("fact", "xor", t, ir.Attrs{}, b.emitNode(subject), t.Int(1)))
	}
}

func (b *witnessBuilder) assumeComparison(pred ir.Pred, left, right *ir.Value) {
	b.appendVoid("assume", b.appendNamed("fact", "icmp", left.Type.Context.Int(1), ir.Attrs{Pred: pred}, left, right))
}

// assumeBits states that the bits of the scalar n under mask are those of expected.
func (b *witnessBuilder) assumeBits(n *node, mask, expected ir.Num) {
	if t := b.getType(n.resolve().typ); !mask.IsZero() && t.Kind == ir.Integer {
		b.assumeComparison(
			ir.EQ,
			b.appendNamed("known", "and", t, ir.Attrs{}, b.emitNode(n), t.Number(mask)),
			t.Number(expected),
		)
	}
}

// assumeRange states that n is in the wrapping range from low up to high, unless those are equal.
func (b *witnessBuilder) assumeRange(n *node, low, high ir.Num) {
	switch t := b.getType(n.typ); {
	case low.Eq(high) || n.kind == constant:
	case n.kind == input && b.ranges[n] == "":
		b.ranges[n] = fmt.Sprintf(" range(%s %s, %s)", t.Scalar, low, high)
	case t.Kind == ir.Integer:
		offset := b.emitNode(n)
		if !low.IsZero() {
			offset = b.appendNamed("shifted", "add", t, ir.Attrs{}, offset, t.Number(low.Neg()))
		}
		b.assumeComparison(ir.ULT, offset, t.Number(high.Sub(low)))
	}
}

// excludeClasses states that the float inputs of n are in none of classes, which often implies that of n.
func (b *witnessBuilder) excludeClasses(n *node, classes int) {
	n.walk(func(operand *node) bool {
		if operand.kind == input && operand.typ.Scalar.Kind == ir.Float {
			b.excludedClasses[operand] |= classes
		}
		return true
	})
}
