package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file gives semantics to the fast-math flags that permit rewrites.
//
// contract and arcp each permit a few specific rewrites, so a matched op that has one chooses nondeterministically
// among those, and the rule is checked exactly. reassoc permits any algebraic identity, so a rule that needs it is
// checked over the reals. afn permits an unspecified approximation, which justifies no particular rewrite.

// rewriteFlags are the fast-math flags that permit rewrites.
const rewriteFlags = ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn

// roundedValue is the arithmetic that one reading of a matched op does in one lane.
type roundedValue struct {
	op    *node
	value *term.Term
}

// encodeRoundingChoices returns value, the arithmetic of op, or any other value that the flags of op permit.
func (x *refinementEncoder) encodeRoundingChoices(op *opContext, value *term.Term) *term.Term {
	if !value.Op.Rounds() {
		return value
	}
	var alternatives []*term.Term
	if op.def.Name == "fmuladd" && value.Op == term.FMA {
		alternatives = append(alternatives, x.Apply(term.FAdd, x.Apply(term.FMul, value.Args[:2]...), value.Args[2]))
	}
	if value.Op != term.Convert && !slices.Contains(x.arithmeticOps, op.node) {
		x.arithmeticOps = append(x.arithmeticOps, op.node)
	}
	if !op.isNew {
		x.roundedValues = append(x.roundedValues, roundedValue{op.node, value})
	}
	// An op that the result reuses still computes what it did.
	if !op.isNew && !x.reused[op.node] {
		alternatives = slices.Concat(
			alternatives,
			x.listContractions(op.node, value),
			x.listReciprocalForms(op.node, value),
		)
	}
	for _, alternative := range alternatives {
		value = x.Ite(op.nextNondetVar(term.Bool()), alternative, value)
	}
	return value
}

// findOperandArithmetic returns the arithmetic from which operand, a term that op reads, is computed, if that is an
// operation of the given kind in an op that has flag. isNegated says whether an fneg comes between them.
func (x *refinementEncoder) findOperandArithmetic(
	op *node, operand *term.Term, kind term.Op, flag ir.Flags,
) (_ *term.Term, isNegated bool) {
	for _, arg := range op.args {
		arg, source := arg.resolve(), skipZeroSign(operand)
		isNegated := arg.is(ir.FNeg) && source.Op == term.FNeg
		if isNegated {
			arg, source = arg.args[0].resolve(), skipZeroSign(source.Args[0])
		}
		if source.Op != term.ReplaceNaN {
			continue
		}
		value := source.Args[0]
		for value.Op == term.Ite {
			value = value.Args[2] // the default among the rounding choices
		}
		if value.Op == kind && slices.Contains(x.roundedValues, roundedValue{arg, value}) &&
			x.hasFlags(arg.flags, flag).Is(1) {
			return value, isNegated
		}
	}
	return nil, false
}

// skipZeroSign returns t without the choices of the sign of a zero that nsz adds.
func skipZeroSign(t *term.Term) *term.Term {
	for t.Op == term.Ite && t.Args[1].Op == term.FNeg && t.Args[1].Args[0] == t.Args[2] {
		t = t.Args[2]
	}
	return t
}

// listContractions returns the fused forms of value, if it adds or subtracts a product and both ops have contract.
func (x *refinementEncoder) listContractions(op *node, value *term.Term) (fused []*term.Term) {
	if value.Op != term.FAdd && value.Op != term.FSub || !x.hasFlags(op.flags, ir.Contract).Is(1) {
		return nil
	}
	for i, operand := range value.Args {
		product, isNegated := x.findOperandArithmetic(op, operand, term.FMul, ir.Contract)
		if product == nil {
			continue
		}
		factor, addend := product.Args[0], value.Args[1-i]
		if isNegated != (value.Op == term.FSub && i == 1) {
			factor = x.Apply(term.FNeg, factor)
		}
		if value.Op == term.FSub && i == 0 {
			addend = x.Apply(term.FNeg, addend)
		}
		fused = append(fused, x.Apply(term.FMA, factor, product.Args[1], addend))
	}
	return fused
}

// listReciprocalForms returns the forms of value that arcp permits: a / b is a * (1 / b), and a / (b / c) is
// a * (c / b), in either direction. Every op involved must have the flag.
func (x *refinementEncoder) listReciprocalForms(op *node, value *term.Term) (forms []*term.Term) {
	if value.Op != term.FMul && value.Op != term.FDiv || !x.hasFlags(op.flags, ir.ARcp).Is(1) {
		return nil
	}
	one := x.Const(ir.FloatOf(value.Format, 1))
	divide := func(a, b *term.Term) *term.Term { return x.Apply(term.FDiv, a, b) }
	if value.Op == term.FDiv {
		forms = append(forms, x.Apply(term.FMul, value.Args[0], divide(one, value.Args[1])))
	}
	for i, operand := range value.Args {
		quotient, isNegated := x.findOperandArithmetic(op, operand, term.FDiv, ir.ARcp)
		if quotient == nil || isNegated {
			continue
		}
		inverse := divide(quotient.Args[1], quotient.Args[0])
		switch {
		case value.Op == term.FMul:
			forms = append(forms, divide(value.Args[1-i], inverse))
		case i == 1:
			forms = append(forms, x.Apply(term.FMul, value.Args[0], inverse))
		}
	}
	return forms
}

// encodeFastMathPermissions sets Licensed and flagsJustified.
func (x *refinementEncoder) encodeFastMathPermissions() {
	// Reassociation involves at least two ops, one of which the rule replaces.
	hasOne, hasTwo := x.Bool(false), x.Bool(false)
	replacesOne := x.Bool(false)
	isCounted := map[*node]bool{}
	for _, rounded := range x.roundedValues {
		if !isCounted[rounded.op] {
			isCounted[rounded.op] = true
			hasReassoc := x.hasFlags(rounded.op.flags, ir.Reassoc)
			hasTwo = x.Or(hasTwo, x.And(hasOne, hasReassoc))
			hasOne = x.Or(hasOne, hasReassoc)
			replacesOne = x.Or(replacesOne, x.And(hasReassoc, x.Bool(!x.reused[rounded.op])))
		}
	}
	x.Licensed = x.And(hasTwo, replacesOne)

	var matched flagSet
	x.root.walk(func(n *node) bool {
		forEachFlag(n.flags.getPossibleFlags()&rewriteFlags, func(i int) {
			matched[i] = x.Or(x.getFlag(&matched, i), n.flags[i])
		})
		return true
	})
	x.flagsJustified = x.Bool(true)
	for _, n := range x.nodes {
		if n.isNew && x.reused[n] {
			forEachFlag(n.flags.getPossibleFlags()&rewriteFlags, func(i int) {
				isPermitted := x.getFlag(&matched, i)
				if x.Case.Rule.Decl.Pos.File.Origin == syntax.UserOrigin {
					isPermitted = x.And(isPermitted, x.encodeInheritedFlag(n, i))
				}
				x.flagsJustified = x.And(x.flagsJustified, x.Implies(n.flags[i], isPermitted))
			})
		}
	}
}

// encodeInheritedFlag returns the condition under which the new op may have the rewrite flag with index flagIndex.
// Arithmetic needs the flag on all the arithmetic that the rule replaces. If the rule does not reassociate and replaces
// ops one for one, each new op needs it only on its counterpart.
func (x *refinementEncoder) encodeInheritedFlag(op *node, flagIndex int) *term.Term {
	var created, replaced []*node
	intersection := x.Bool(true)
	for _, n := range x.arithmeticOps {
		switch {
		case n.isNew && x.reused[n]:
			created = append(created, n)
		case !n.isNew && !x.reused[n]:
			replaced = append(replaced, n)
			intersection = x.And(intersection, x.getFlag(n.flags, flagIndex))
		}
	}
	index := slices.Index(created, op)
	switch {
	case index < 0:
		return x.Bool(true)
	case len(created) != len(replaced):
		return intersection
	}
	// A pattern that requires reassoc twice is algebra, in which ops have no counterparts.
	return x.Or(intersection, x.And(x.Bool(!x.Licensed.Is(1)), x.getFlag(replaced[index].flags, flagIndex)))
}

// FindRoundedTerms returns the arithmetic of the matched ops that lack reassoc in model.
func (p *Problem) FindRoundedTerms(model term.Model) map[*term.Term]bool {
	isRounded := map[*term.Term]bool{}
	for _, rounded := range p.encoder.roundedValues {
		if !model.Holds(p.encoder.hasFlags(rounded.op.flags, ir.Reassoc)) {
			isRounded[rounded.value] = true
		}
	}
	return isRounded
}

// HasOutOfRangeConstant reports whether the result has an infinite or subnormal constant that the pattern lacks, as it
// does if a literal is too large or too small for the format.
func (p *Problem) HasOutOfRangeConstant() bool {
	const outOfRange = ir.NegInf | ir.NegSubnormal | ir.PosSubnormal | ir.PosInf
	listTerms := func(o outcome) (terms []*term.Term) {
		for _, e := range o.elements {
			terms = append(terms, term.Subterms(e.bits)...)
		}
		return terms
	}
	source := listTerms(p.outcomePairs[0][0])
	return slices.ContainsFunc(listTerms(p.outcomePairs[0][1]), func(t *term.Term) bool {
		return t.IsConst() && t.IsFloat() && t.Num.Class().Uint64()&outOfRange != 0 && !slices.Contains(source, t)
	})
}
