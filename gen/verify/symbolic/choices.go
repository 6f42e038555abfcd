package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// collectChoices sets Choices to the nondeterministic values on which Refines depends, with their candidates. A
// contract holds for every choice, so Premise gets new variables in their place.
func (x *refinementEncoder) collectChoices() {
	x.Premise = x.And(x.premises...)
	if len(x.sourceNondetVars) == 0 {
		return
	}
	subterms, premiseVars := term.Subterms(x.Refines), map[*term.Term]*term.Term{}
	for _, c := range x.sourceNondetVars {
		premiseVars[c.Var] = x.Var(c.Var.Sort)
		if slices.Contains(subterms, c.Var) {
			x.Choices = append(x.Choices, c)
		}
	}
	x.Premise = x.Substitute(x.Premise, premiseVars)
	for i, d := range x.BestAnswers {
		x.BestAnswers[i].Value = x.Substitute(d.Value, premiseVars)
	}
	for i, c := range x.Choices {
		if c.Candidates == nil {
			x.Choices[i].Candidates = x.listCandidates(c, subterms)
		}
	}
}

func (x *refinementEncoder) listCandidates(choice Choice, subterms []*term.Term) (list []*term.Term) {
	s := choice.Var.Sort
	addCandidates := func(terms ...*term.Term) {
		for _, t := range terms {
			if t.Sort == s && !slices.Contains(list, t) {
				list = append(list, t)
			}
		}
	}
	if s.Bits == 1 || choice.Zero != 0 {
		addCandidates(x.Int(s, 0), x.Int(s, 1))
		for i, after := 0, x.outcomePairs[0][1].elements; i < len(after) && choice.Zero != 0; i++ {
			addCandidates(x.Concat(x.Bool(true), x.IsNegative(after[(choice.lane+i)%len(after)].bits)))
		}
		return list
	}
	for _, pair := range x.outcomePairs {
		for i := 0; i < min(len(pair[0].elements), len(pair[1].elements)) && !s.IsFloat(); i++ {
			after := pair[1].elements[i].listParts()
			for k, part := range pair[0].elements[i].listParts() {
				if t := x.SolveForVar(
					*part,
					choice.Var,
					*after[k],
				); t != nil &&
					!slices.ContainsFunc(term.Subterms(t), x.isChoice) {
					addCandidates(t)
				}
			}
		}
	}
	for _, pair := range x.outcomePairs {
		for i := range pair[1].elements {
			c := pair[1].elements[(choice.lane+i)%len(pair[1].elements)]
			for _, part := range c.listParts() {
				addCandidates(*part)
			}
			if c.bits.IsFloat() && s.IsFloat() {
				addCandidates(x.ConvertNaN(c.bits, s), x.Apply(term.FNeg, x.ConvertNaN(c.bits, s)))
			} else if !c.bits.IsFloat() && !s.IsFloat() {
				addCandidates(x.ZExtOrTruncTo(c.bits, s))
			}
		}
	}
	addCandidates(x.targetNondetVars...)
	addCandidates(x.Int(s, 0), x.Int(s, -1), x.Int(s, 1))
	signBit := x.SignBit(term.Sort{Bits: s.Bits, Width: s.Width})
	addCandidates(x.Make(term.Bitcast, s, signBit), x.Make(term.Bitcast, s, x.Not(signBit)))
	for _, t := range subterms {
		if t.Op == term.Var && !x.isChoice(t) {
			addCandidates(t)
		}
	}
	return list
}

func (x *refinementEncoder) isChoice(t *term.Term) bool {
	return t.Op == term.Var && slices.ContainsFunc(x.sourceNondetVars, func(c Choice) bool { return c.Var == t })
}

// FindChoices returns the indices of the choices on which t depends.
func (p *Problem) FindChoices(t *term.Term) (list []int) {
	subterms := term.Subterms(t)
	for i, c := range p.Choices {
		if slices.Contains(subterms, c.Var) {
			list = append(list, i)
		}
	}
	return list
}

// splitRefinement sets Parts, given the results of encodeRefinement.
func (x *refinementEncoder) splitRefinement(sourceUB, refines *term.Term) {
	if len(x.Choices) == 0 {
		x.Parts = []*term.Term{x.Refines}
		return
	}
	type part struct {
		refines *term.Term
		choices []int
	}
	var parts []part
	shared := x.FindChoices(sourceUB)
	for _, clause := range term.Clauses(refines) {
		merged := part{clause, append(x.FindChoices(clause), shared...)}
		parts = slices.DeleteFunc(parts, func(other part) bool {
			sharesChoice := slices.ContainsFunc(
				other.choices,
				func(i int) bool { return slices.Contains(merged.choices, i) },
			)
			if sharesChoice {
				merged = part{x.And(other.refines, merged.refines), append(merged.choices, other.choices...)}
			}
			return sharesChoice
		})
		parts = append(parts, merged)
	}
	for _, p := range parts {
		x.Parts = append(x.Parts, x.Or(sourceUB, p.refines))
	}
}

// requireLanewiseChoices makes a shape concrete if one choice of the source affects all its lanes. An abstract shape
// would let each lane choose independently.
func (x *refinementEncoder) requireLanewiseChoices() {
	if len(x.Choices) == 0 || len(x.abstractShapes) == 0 {
		return
	}
	isChosen := map[*node]bool{}
	for key, v := range x.choices {
		isChosen[key.n] = isChosen[key.n] || x.isChoice(v)
	}
	x.root.walk(func(user *node) bool {
		if shape := getShape(user.typ); x.findAbstractShape(shape) != nil {
			user.walk(func(n *node) bool {
				if getShape(n.typ) != shape && (isChosen[n] || n.kind == undef || len(x.undefReads[n]) > 1) {
					x.requireConcreteShape(shape)
				}
				return !n.is(ir.Load) // a choice of its address is undefined behavior
			})
		}
		return true
	})
}
