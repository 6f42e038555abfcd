package symbolic

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file lists the conditions that make a model of a problem look like a typical program.

// ListSimplifications returns conditions that make the types of a model easier to read, most important first.
func (p *Problem) ListSimplifications() (conditions []*term.Term) {
	x := p.encoder
	for _, s := range x.abstractShapes {
		conditions = append(conditions, x.Not(s.isVector))
	}
	return append(conditions, x.listSizePreferences()...)
}

// listSizePreferences returns the conditions that lane counts, field indices and type sizes are small.
func (x *refinementEncoder) listSizePreferences() (conditions []*term.Term) {
	const smallLimit = 8
	preferSmall := func(nat *term.Term, limit int) {
		conditions = append(conditions, x.Apply(term.ULT, x.Apply(term.Sub, nat, x.makeNat(1)), x.makeNat(limit)))
	}
	for _, s := range x.abstractShapes {
		if s.minLanes != nil {
			conditions = append(conditions, s.isLaneCountKnown)
			preferSmall(s.minLanes, smallLimit)
		}
	}
	for _, s := range x.abstractScalars {
		for _, f := range s.fields {
			conditions = append(conditions, x.Apply(term.ULT, f.index, x.makeNat(smallLimit/2)))
		}
		if s.fieldCount != nil {
			preferSmall(s.fieldCount, smallLimit)
		}
	}
	for _, key := range x.listLayoutKeys() {
		if key.property == allocSize {
			preferSmall(x.layoutVars[key], smallLimit*smallLimit)
		}
	}
	return conditions
}

// listLayoutKeys returns the keys of the layout variables in order of creation.
func (x *execution) listLayoutKeys() []layoutKey {
	return slices.SortedFunc(maps.Keys(x.layoutVars), func(a, b layoutKey) int {
		return cmp.Compare(x.layoutVars[a].ID, x.layoutVars[b].ID)
	})
}

// ListPreferences returns the conditions that make a model a typical program to which no simpler rule applies, most
// important first. Each variant prefers other types.
func (p *Problem) ListPreferences(variant int) []*term.Term {
	x := p.encoder
	preferences := x.listTypePreferences(variant)
	for _, q := range x.queryCalls {
		if t := q.answer.t; t != nil && t.Bits == 1 && q.query.Best == nil {
			preferences = append(preferences, x.Eq(t, x.Bool(p.getDefaultAnswer(q))))
		}
	}
	before := p.outcomePairs[0][0]
	preferences = append(preferences, x.Not(before.ub))
	for _, e := range before.elements {
		preferences = append(preferences, x.Not(e.poison))
	}
	for _, n := range x.nodes {
		preferences = append(preferences, x.listNodePreferences(n)...)
	}
	// An op whose value equals that of an operand may match an identity rule.
	for _, n := range x.nodes {
		for _, arg := range n.args {
			if !n.isNew && n.kind == op && n.typ.Bits > 1 && arg.resolve().typ == n.typ && !n.is(ir.Select) {
				isIdentity := x.encodeIdentical(
					x.readNode(x.baseReader, n).elements,
					x.readNode(x.baseReader, arg).elements,
				)
				preferences = append(preferences, x.Not(isIdentity))
			}
		}
	}
	if bits := x.demands.bits; bits != nil {
		preferences = append(preferences, x.Not(x.EqInt(bits, 0)), x.Not(x.EqInt(bits, -1)))
	}
	if lanes := x.demands.lanes; len(lanes) > 0 {
		preferences = append(preferences, x.Or(lanes...), x.Not(x.And(lanes...)))
	}
	return preferences
}

func (x *refinementEncoder) listTypePreferences(variant int) (preferences []*term.Term) {
	const typicalSize = 4
	commonWidths := []int{32, 8, 64, 16}
	isCommon := func(width *term.Term) *term.Term {
		return x.Or(x.EqInt(width, 8), x.EqInt(width, 16), x.EqInt(width, 32), x.EqInt(width, 64))
	}
	areCommon := x.Bool(true)
	for _, width := range x.Widths {
		areCommon = x.And(areCommon, isCommon(width.Var))
	}
	preferences = append(preferences, areCommon)
	for _, width := range x.Widths {
		preferences = append(
			preferences,
			x.EqInt(width.Var, commonWidths[variant%len(commonWidths)]),
			isCommon(width.Var),
		)
	}
	for _, s := range x.abstractShapes {
		preferences = append(preferences, x.Eq(s.isVector, x.Bool(variant%3 == 2)))
	}
	for _, key := range x.listLayoutKeys() {
		switch v := x.layoutVars[key]; {
		case key.property == allocSize:
			preferences = append(preferences, x.EqInt(v, typicalSize))
		case key.property == integerIsNative:
			preferences = append(preferences, x.Eq(v, isCommon(x.WidthOf(x.sortOf(key.typ), term.Int(natBits)))))
		case v.Bits == 1:
			preferences = append(preferences, x.Not(v))
		}
	}
	return append(preferences, x.listSizePreferences()...)
}

func (x *refinementEncoder) listNodePreferences(n *node) (preferences []*term.Term) {
	for _, e := range n.elements {
		preferences = append(preferences, x.Not(e.poison))
	}
	if n.isNew {
		return preferences
	}
	for _, flag := range x.listFlags(n.flags, n.flags.getPossibleFlags()) {
		preferences = append(preferences, x.Not(flag))
	}
	if n.kind == constant && n.typ.Bits > 1 {
		preferences = append(preferences, x.encodeIsSplat(n))
		preferences = append(preferences, x.listConstantPreferences(n.elements[0].bits)...)
	}
	// The engine makes a comparison with a constant strict.
	if n.is(ir.ICmp) && n.args[1].resolve().kind == constant {
		preferences = append(preferences, x.Or(x.Not(x.Bit(n.pred, 0)), x.EqInt(n.pred, int(ir.EQ))))
	}
	if n.is(ir.FCmp) {
		preferences = append(preferences, x.Not(x.Or(x.EqInt(n.pred, 0), x.EqInt(n.pred, -1))))
	}
	return preferences
}

// listConstantPreferences returns the conditions that the number c is no special value.
func (x *refinementEncoder) listConstantPreferences(c *term.Term) (preferences []*term.Term) {
	if c.IsFloat() {
		magnitude := x.Apply(term.FAbs, c)
		low, high := x.Const(ir.FloatOf(c.Format, 2)), x.Const(ir.FloatOf(c.Format, 100))
		return []*term.Term{
			x.Not(x.IsNaN(c)),
			x.Apply(term.FLess, magnitude, high),
			x.Apply(term.FLess, low, magnitude),
		}
	}
	one, signBit := x.Int(c.Sort, 1), x.SignBit(c.Sort)
	for _, special := range []*term.Term{x.Int(c.Sort, 0), x.Int(c.Sort, -1), one, signBit, x.Not(signBit)} {
		preferences = append(preferences, x.Not(x.Eq(c, special)))
	}
	hasSeveralBits := func(t *term.Term) *term.Term { return x.Apply(term.ULT, one, x.Apply(term.PopCount, t)) }
	return append(preferences, x.Not(x.IsNegative(c)), hasSeveralBits(c), hasSeveralBits(x.Apply(term.Add, c, one)))
}

// getDefaultAnswer returns the answer of q in a function that holds nothing but the pattern.
func (p *Problem) getDefaultAnswer(q *queryCall) bool {
	subject := q.args[0].n.resolve()
	switch q.query.Func.ID {
	case builtin.OneUse:
		return subject == p.root || p.countUses(subject) == 1
	case builtin.IsConstant:
		return subject.kind == constant || subject.kind == undef
	case builtin.IsOp:
		return subject.kind == op
	case builtin.Unused, builtin.HasUser:
		return false
	default:
		return q.query.Ensures == nil
	}
}

// countUses returns the number of operands of the pattern's ops that are n.
func (p *Problem) countUses(n *node) (useCount int) {
	for _, user := range p.encoder.nodes {
		for _, arg := range user.args {
			if !user.isNew && user.replacement == nil && arg.resolve() == n.resolve() {
				useCount++
			}
		}
	}
	return useCount
}

// ListRandomPreferences is [Problem.ListPreferences] with random widths. chooseIndex(n) returns a number below n.
func (p *Problem) ListRandomPreferences(chooseIndex func(int) int) (preferences []*term.Term) {
	const variantCount = 12
	for _, width := range p.Widths {
		preferences = append(preferences, p.Terms.EqInt(width.Var, 1+chooseIndex(term.MaxParametricWidth)))
	}
	return append(preferences, p.ListPreferences(chooseIndex(variantCount))...)
}
