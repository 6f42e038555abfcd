package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// Problem is the refinement condition of one path. The rule is wrong if, for some values of the variables, Premise is
// true and no values of Choices make Refines true.
type Problem struct {
	Terms   *term.Builder
	Premise *term.Term
	Refines *term.Term
	Choices []Choice
	// Parts is Refines as a list of conjuncts, of which no two share a choice. Lanes are usually in different parts.
	Parts []*term.Term
	// BestAnswers defines the answer of each query that has a `best` clause by a term that usually equals that clause.
	// Substituting them loses no model, and satisfies the contracts more often.
	BestAnswers []term.Definition
	// Licensed holds where the source's flags allow it to be read over the reals.
	Licensed *term.Term
	// UninterpretedOp names an op without semantics, if the problem has one.
	UninterpretedOp string
	// Unsupported is the reason why the path could not be encoded, or "". If it is set, only Terms and Premise are, and
	// the path is harmless only if Premise is unsatisfiable.
	Unsupported string
	// Assumptions is what the problem assumes of the data layout.
	Assumptions Assumptions
	// Widths lists the widths of the parametric integer types.
	Widths []Width
	// Branches has a condition for each operand of || and each arm of ?: in the guards and the result.
	Branches []*term.Term
	// Undef means that inputs are undef.
	Undef bool

	encoder        *refinementEncoder
	root, result   *node
	source, target *reader
	// outcomePairs has the outcomes of the source and the target for each read of the root.
	outcomePairs [][2]outcome
	// flagsJustified is the condition that no new op has a fast-math flag that the source does not justify.
	flagsJustified *term.Term
}

// Width is the width of a parametric integer type.
type Width struct {
	Var *term.Term
	// Dimensions lists the dimensions of the region that have this type.
	Dimensions []int
}

// Choice is a nondeterministic value of the source, with terms that are likely to make the target a refinement.
type Choice struct {
	Var        *term.Term
	Candidates []*term.Term
	// IsRead means that Var selects the value of one read of an undef input. Candidates is then exhaustive.
	IsRead bool
	// Zero is set if Var is the sign of a zero. The candidates keep the sign, flip it, and copy the target's.
	Zero ZeroSign

	lane int
}

// ZeroSign identifies the zero whose sign a choice selects.
type ZeroSign uint8

// The zeros whose sign is nondeterministic under nsz.
const (
	OfOperand ZeroSign = 1 + iota
	OfResult
)

// buildProblem encodes the condition that result refines root. result is nil for erase.
func (x *execution) buildProblem(root, result *node) *Problem {
	root = root.resolve()
	p := &Problem{Terms: &x.Builder, root: root, result: result.resolve(), Branches: x.branchConditions}
	encoder := &refinementEncoder{
		execution: x, Problem: p, reused: map[*node]bool{}, externallyUsed: map[*node]bool{},
		frozenOutcomes: map[*node]outcome{}, choices: map[choiceKey]*term.Term{}, undefReads: map[*node][][]element{},
	}
	p.encoder, encoder.baseReader = encoder, newReader(encoder.readBaseLeaf, true)
	clauses := term.Clauses(x.And(x.premises...))
	readCount := encoder.analyzeUses(x.findGuardedValues(builtin.OneUse, clauses))

	p.source, p.target = encoder.baseReader, newReader(encoder.readBaseLeaf, true)
	stable := x.findGuardedValues(builtin.NotUndef, clauses)
	undefs := encoder.addUncorrelatedInputs(encoder.findMultiplyReadInputs(result, readCount, stable), stable)
	p.Undef = len(undefs) > 0 && x.fork(2) == 1
	if p.Undef {
		for _, n := range undefs {
			encoder.undefReads[n] = nil
			if slices.Contains(encoder.uncorrelatedInputs, n) {
				encoder.undefReads[n] = [][]element{encoder.readInput(n)}
			}
		}
		p.source, p.target = newReader(encoder.readSourceLeaf, false), newReader(encoder.readTargetLeaf, false)
	} else {
		readCount, undefs = 1, nil
	}
	p.target.onlyNew, p.outcomePairs = true, make([][2]outcome, readCount)
	for i := range p.outcomePairs {
		p.outcomePairs[i][1].ub = x.Bool(false)
		if result != nil {
			p.outcomePairs[i][1] = encoder.readNode(p.target, result)
			p.outcomePairs[i][1].ub = x.And(x.Bool(p.result.isNew), p.outcomePairs[i][1].ub)
		}
	}
	for i := range p.outcomePairs {
		p.outcomePairs[i][0] = encoder.readNode(p.source, root)
	}
	encoder.encodeFastMathPermissions()
	sourceUB, refines := encoder.encodeRefinement(encoder.encodeLaneEquality)
	p.Refines = x.Or(sourceUB, refines)
	encoder.assumeContracts(encoder.listReaders(undefs))
	encoder.collectChoices()
	encoder.splitRefinement(sourceUB, refines)
	encoder.requireLanewiseChoices()
	encoder.recordWidths()
	p.Assumptions = x.assumptions
	return p
}

// analyzeUses computes reused and externallyUsed. It returns the number of reads of the root that expose all its
// behavior: two if a freeze correlates them.
func (x *refinementEncoder) analyzeUses(oneUse map[*node]bool) (readCount int) {
	x.result.walk(func(n *node) bool {
		isFirstVisit := !x.reused[n]
		x.reused[n] = true
		return isFirstVisit
	})
	readCount = 1
	x.root.walk(func(n *node) bool {
		if n != x.root && !oneUse[n] {
			n.walk(func(m *node) bool {
				isFirstVisit := !x.externallyUsed[m]
				x.externallyUsed[m] = true
				return isFirstVisit
			})
		}
		if n.isFreeze() && !x.reused[n] {
			readCount = 2
		}
		return true
	})
	return readCount
}

// encodeLaneEquality returns the condition that two lanes that are not poison are equal in the demanded bits.
func (x *refinementEncoder) encodeLaneEquality(before, after element) *term.Term {
	if x.Case.Demand != types.DemandedBits || x.demands.bits == nil {
		return x.encodeEqual(before, after)
	}
	return x.EqInt(x.And(x.Apply(term.Xor, x.Bits(before.bits), x.Bits(after.bits)), x.demands.bits), 0)
}

// isLaneObserved returns the condition that lane is demanded, and is not poison in the source.
func (x *refinementEncoder) isLaneObserved(before outcome, lane int) *term.Term {
	if x.Case.Demand == types.DemandedLanes {
		return x.And(x.getDemandedLanes()[lane], x.Not(before.elements[lane].poison))
	}
	return x.And(x.isElementUsed(lane), x.Not(before.elements[lane].poison))
}

// encodeRefinement returns the condition that the source has undefined behavior, and the condition that the target
// refines it otherwise.
func (x *refinementEncoder) encodeRefinement(
	encodeEquality func(before, after element) *term.Term,
) (sourceUB, all *term.Term) {
	sourceUB, all = x.Bool(false), x.flagsJustified
	for _, pair := range x.outcomePairs {
		before, after := pair[0], pair[1]
		sourceUB, all = x.Or(sourceUB, before.ub), x.And(all, x.Not(after.ub))
		for lane := range min(len(before.elements), len(after.elements)) {
			refines := x.And(
				x.Not(after.elements[lane].poison),
				encodeEquality(before.elements[lane], after.elements[lane]),
			)
			all = x.And(all, x.Implies(x.isLaneObserved(before, lane), refines))
		}
		if len(before.elements) > len(after.elements) && !after.ub.Is(1) {
			all = x.Bool(false) // a terminator was erased
		}
	}
	return x.addEffectRefinement(sourceUB, all)
}

// assumeContracts assumes the contracts of the queries and the equalities of the guards, for each of readers.
func (x *refinementEncoder) assumeContracts(readers []*reader) {
	bindReader := func(r *reader) func(*node) value {
		return func(n *node) value {
			return value{n: n, elements: x.readNode(r, n).elements, baseElements: x.readNode(x.baseReader, n).elements}
		}
	}
	for _, q := range x.queryCalls {
		if q.query.Ensures == nil || q.answer.t == nil && q.answer.n == nil {
			continue
		}
		for _, r := range readers {
			if r == x.baseReader || !q.query.ReadsAlike {
				x.assume(x.encodeContract(q, bindReader(r)))
			}
		}
		if subjects := q.listSubjects(); len(subjects) == 1 && x.Undef {
			for _, read := range x.target.reads[subjects[0]] {
				x.assume(x.encodeContract(q, func(n *node) value {
					return value{n: n, elements: read.elements, baseElements: x.readNode(x.baseReader, n).elements}
				}))
			}
		}
		if q.query.Best != nil && q.answer.t != nil && q.answer.t.Op == term.Var {
			for _, n := range q.listSubjects() {
				x.readNode(x.baseReader, n)
			}
			x.bindContractVariables(q, bindReader(x.baseReader))
			likelyAnswer := x.Ite(x.RareVar(), x.Var(q.answer.t.Sort), x.evalInLane(0, q.query.Best).t)
			x.BestAnswers = append(x.BestAnswers, term.Definition{Var: q.answer.t, Value: likelyAnswer})
		}
	}
	for _, t := range x.equalities {
		for _, r := range readers {
			a, b := x.readNode(r, t.a), x.readNode(r, t.b)
			holds := x.encodeIdentical(a.elements, b.elements)
			if t.refines {
				holds = x.Bool(true)
				for i, c := range a.elements {
					holds = x.And(
						holds,
						x.Or(a.ub, c.poison, x.And(x.Not(b.elements[i].poison), x.encodeEqual(c, b.elements[i]))),
					)
				}
			}
			x.assume(x.Implies(x.mem.isRootReached, holds))
		}
	}
}

func (x *refinementEncoder) recordWidths() {
	for _, s := range x.abstractScalars {
		if s.width == nil {
			continue
		}
		width := Width{Var: s.width}
		for id, c := range x.region.constraints {
			if c.isParametric && x.scalars[id] == s.typ {
				width.Dimensions = append(width.Dimensions, id)
			}
		}
		x.Widths = append(x.Widths, width)
	}
}

// GetExplorer returns the explorer that generated p.
func (p *Problem) GetExplorer() *Explorer { return p.encoder.Explorer }

// SelectWidthClauses returns the conjunction of those clauses of premise that depend on nothing but widths.
func (p *Problem) SelectWidthClauses(premise *term.Term) *term.Term {
	isNotWidth := func(v *term.Term) bool {
		return !slices.ContainsFunc(p.Widths, func(w Width) bool { return w.Var == v })
	}
	readsOtherVariable := map[*term.Term]bool{}
	for _, t := range term.Subterms(premise) {
		readsOtherVariable[t] = t.Op == term.Var && isNotWidth(t) || t.IsParametric() ||
			slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return readsOtherVariable[arg] })
	}
	return p.Terms.And(
		slices.DeleteFunc(term.Clauses(premise), func(t *term.Term) bool { return readsOtherVariable[t] })...)
}

// FixAbstractVectors returns the region of p with each abstract shape replaced by a scalar or a short vector, as model
// has it, and whether there is such a vector.
func (p *Problem) FixAbstractVectors(model term.Model) (region Region, hasVector bool) {
	x := p.encoder
	region = x.region
	region.constraints = slices.Clone(region.constraints)
	for id, shape := range x.shapes {
		s := x.findAbstractShape(shape)
		if s == nil || id >= len(x.dimensions) {
			continue
		}
		region.constraints[id].isFixed = true
		if model.Holds(s.isVector) {
			region.constraints[id].shape = ir.Shape{Len: 2}
			hasVector = true
		}
	}
	return region, hasVector
}
