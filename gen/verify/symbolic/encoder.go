package symbolic

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// refinementEncoder encodes the semantics of the nodes of an execution.
//
// Nondeterministic values are universally quantified in the target and existentially in the source. Those of an op that
// survives the rewrite are universal, and shared by both sides.
type refinementEncoder struct {
	*execution
	*Problem

	// reused is the set of nodes that the result reads, and externallyUsed that of the ops that may have a user other
	// than the root.
	reused, externallyUsed map[*node]bool
	// undefReads has, for each undef input, the value of each read by the target. The first is the base value.
	undefReads map[*node][][]element
	// uncorrelatedInputs lists the undef inputs whose base value the target never reads.
	uncorrelatedInputs []*node
	baseReader         *reader
	frozenOutcomes     map[*node]outcome
	choices            map[choiceKey]*term.Term
	applications       []application
	// targetNondetVars and sourceNondetVars list the nondeterministic values of each side.
	targetNondetVars []*term.Term
	sourceNondetVars []Choice
	// arithmeticOps lists the matched and new ops that round, other than casts, each after its operands.
	arithmeticOps []*node
	// roundedValues lists the floating-point arithmetic of the matched ops.
	roundedValues    []roundedValue
	unspecifiedCalls []unspecifiedCall
	mem              memoryModel
}

type choiceKey struct {
	n     *node
	index int
	sort  term.Sort
}

func (x *refinementEncoder) getNondetVar(n *node, index int, s term.Sort) *term.Term {
	key := choiceKey{n, index, s}
	if x.choices[key] == nil {
		x.choices[key] = x.newNondetVar(s, n.isNew || x.reused[n] || x.isChoiceShared(n))
	}
	return x.choices[key]
}

// isChoiceShared reports whether other users of the matched op n fix its nondeterministic values. As in LLVM, a float
// result may assume another zero sign or NaN payload than those users see, and so may a rule of the library.
func (x *refinementEncoder) isChoiceShared(n *node) bool {
	if !x.externallyUsed[n] || n.kind != op {
		return x.externallyUsed[n] && n.isFreeze()
	}
	isUserRule := x.Case.Rule.Decl.Pos.File.Origin == syntax.UserOrigin
	return n.isFreeze() || isUserDef(n.def) || isUserRule && x.root.typ.Scalar.Kind != ir.Float
}

func (x *refinementEncoder) newNondetVar(s term.Sort, isUniversal bool) *term.Term {
	v := x.Var(s)
	if isUniversal {
		x.targetNondetVars = append(x.targetNondetVars, v)
	} else {
		x.sourceNondetVars = append(x.sourceNondetVars, Choice{Var: v, lane: x.scope.lane})
	}
	return v
}

// isFreeze reports whether all reads of n return one value, even if its operand is undef.
func (n *node) isFreeze() bool { return n.kind == frozen || n.is(ir.Freeze) }

// requiresDefinedCondition reports whether n has undefined behavior if its first operand is undef.
func (n *node) requiresDefinedCondition() bool {
	return n.is(ir.Branch) || n.is(ir.Switch) || n.is(ir.Assume)
}

// newArbitraryValue returns an unconstrained value of type t, in which each element may be poison.
func (x *refinementEncoder) newArbitraryValue(t *ir.Type) []element {
	elements := x.makeElements(t, nil, x.Var)
	for i, leaf := range x.listLeafTypes(t) {
		elements[i].poison = x.RareVar()
		if leaf.Kind == ir.Pointer {
			x.assume(x.hasValidBounds(leaf, elements[i]))
		}
	}
	return x.correlateLanes(t, elements)
}

// readInput returns the base value of the input n: its value if it is not undef.
func (x *refinementEncoder) readInput(n *node) []element {
	switch {
	case n.elements != nil:
	case n.typ.Kind == ir.Label && !x.isQueryAnswer(n):
		n.elements = []element{{bits: x.Int(term.Int(opaqueBits), slices.Index(x.nodes, n)), poison: x.Bool(false)}}
	default:
		n.elements = x.newArbitraryValue(n.typ)
	}
	return slices.Clone(n.elements)
}

// reader evaluates nodes under one assignment of values to the reads of the inputs.
type reader struct {
	// readLeaf reads an input or the constant undef.
	readLeaf func(*node) []element
	// memo is nil if each use of a node is a separate read.
	memo map[*node]outcome
	// onlyNew omits the undefined behavior of the matched ops, which have already executed.
	onlyNew bool
	// reads has the outcome of each read of each node.
	reads map[*node][]outcome
}

func newReader(leaf func(*node) []element, isMemoized bool) *reader {
	r := &reader{readLeaf: leaf, reads: map[*node][]outcome{}}
	if isMemoized {
		r.memo = map[*node]outcome{}
	}
	return r
}

func (x *refinementEncoder) readNode(r *reader, n *node) outcome {
	n = n.resolve()
	x.checkTermLimit()
	out, ok := r.memo[n]
	if ok {
		return out
	}
	switch {
	case n.kind == constant:
		out = outcome{n.elements, x.Bool(false)}
	case n.kind == input || n.kind == undef:
		out = outcome{r.readLeaf(n), x.Bool(false)}
	case !n.isFreeze():
		out = x.readOperation(r, n)
	default:
		out, ok = x.frozenOutcomes[n]
		if !ok {
			operandReader := r
			if !n.isNew && !x.reused[n] && x.externallyUsed[n] {
				operandReader = x.baseReader
			}
			out = x.readOperation(operandReader, n)
			x.frozenOutcomes[n] = out
		}
	}
	r.reads[n] = append(r.reads[n], out)
	if r.memo != nil {
		r.memo[n] = out
	}
	return out
}

// readOperation returns the outcome of n, a node that has operands.
func (x *refinementEncoder) readOperation(r *reader, n *node) (out outcome) {
	args, ub := make([][]element, len(n.args)), x.Bool(false)
	for i, a := range n.args {
		arg := x.readNode(r, a)
		switch {
		case r.onlyNew && !a.resolve().isNew:
		case n.is(ir.Phi):
			ub = x.Or(ub, x.And(x.EqInt(n.incomingIndex, i), arg.ub))
		default:
			ub = x.Or(ub, arg.ub)
		}
		args[i] = arg.elements
	}
	if n.requiresDefinedCondition() && r.memo == nil {
		ub = x.Or(ub, x.Not(x.encodeIdentical(args[0], x.readNode(r, n.args[0]).elements)))
	}
	if n.requiresDefinedCondition() && n.args[0].resolve().kind == undef {
		ub = x.Bool(true)
	}
	switch n.kind {
	case vector:
		return outcome{slices.Concat(args...), ub}
	case op:
		out = x.recordAccess(r, n, args, x.encodeOp(n, args))
		return outcome{out.elements, x.Or(ub, out.ub)}
	default:
	}
	// n is a freeze or a refinement. Poison becomes an arbitrary value, which for a refinement may be poison.
	context := &opContext{node: n, encoder: x}
	out = outcome{x.makeElements(n.typ, x.Bool(false), context.nextNondetVar), ub}
	for i, c := range args[0] {
		if n.kind == refined {
			c.poison = x.Or(c.poison, ub)
			out.elements[i].poison = context.nextNondetVar(term.Bool())
		}
		out.elements[i] = x.selectBetween(c.poison, out.elements[i], element{c.bits, x.Bool(false), c.low, c.high})
	}
	if n.kind == refined && !n.mayTrap {
		out.ub = x.Bool(false)
	}
	return out
}

// readBaseLeaf returns the base value of an input, and one nondeterministic value for the constant undef.
func (x *refinementEncoder) readBaseLeaf(n *node) []element {
	if n.kind == undef {
		return x.makeElements(n.typ, x.Bool(false), (&opContext{node: n, encoder: x}).nextNondetVar)
	}
	return x.readInput(n)
}

// findMultiplyReadInputs returns the inputs and undefs of which result may observe two values, if it is read readCount
// times. stable is the set of nodes that are not undef.
func (x *refinementEncoder) findMultiplyReadInputs(
	result *node,
	readCount int,
	stable map[*node]bool,
) (inputs []*node) {
	reads := map[*node]int{}
	if result != nil && result.resolve().requiresDefinedCondition() {
		readCount = 2
	}
	for range readCount {
		result.walk(func(n *node) bool {
			reads[n]++
			if reads[n] == 2 && n.kind == op && touchesMemory(n.def) && !n.is(ir.Alloca) && !stable[n] {
				inputs = append(inputs, n) // memory may hold undef
			}
			switch {
			case n.kind == input && !stable[n] && n.typ.Kind != ir.Label || n.kind == undef:
				if reads[n] == 2 {
					inputs = append(inputs, n)
				}
			case n.isFreeze() || stable[n]:
				return reads[n] == 1
			}
			return true
		})
	}
	return inputs
}

// addUncorrelatedInputs adds to undefs the inputs of each query that has ReadsAlike. Its subjects may share an undef,
// so its answer holds for some combination of their reads, which need not be that of the result.
func (x *refinementEncoder) addUncorrelatedInputs(undefs []*node, stable map[*node]bool) []*node {
	var first *node
	for _, q := range x.queryCalls {
		if !q.query.ReadsAlike ||
			slices.ContainsFunc(q.listSubjects(), func(n *node) bool { return stable[n] || n.kind == constant }) {
			continue
		}
		for _, subject := range q.listSubjects() {
			subject.walk(func(n *node) bool {
				if n.kind == input && x.reused[n] && !stable[n] {
					first = cmp.Or(first, subject)
					if subject != first {
						x.uncorrelatedInputs = append(x.uncorrelatedInputs, n)
					}
				}
				return !n.isFreeze() && !stable[n]
			})
		}
	}
	for _, n := range x.uncorrelatedInputs {
		if !slices.Contains(undefs, n) {
			undefs = append(undefs, n)
		}
	}
	return undefs
}

// readTargetLeaf returns a new variable for each read of an undef input.
func (x *refinementEncoder) readTargetLeaf(n *node) []element {
	versions, isUndef := x.undefReads[n]
	elements := x.readBaseLeaf(n)
	if !isUndef {
		return elements
	}
	// The provenance of a pointer is the same in every read.
	for i := 0; i < len(elements) && len(versions) > 0; i++ {
		elements[i].bits = x.newValueVar(elements[i].bits.Sort)
	}
	x.undefReads[n] = append(versions, elements)
	return elements
}

// readSourceLeaf returns, for each read of an undef input, a choice among the values that the target read.
func (x *refinementEncoder) readSourceLeaf(n *node) []element {
	if n.kind == undef {
		return x.makeElements(n.typ, x.Bool(false), func(s term.Sort) *term.Term { return x.newNondetVar(s, false) })
	}
	elements, versions := x.readInput(n), x.undefReads[n]
	for i := 0; i < len(elements) && len(versions) > 1; i++ {
		selector := Choice{IsRead: true, Var: x.Var(term.Int(64 - ir.Int(64, len(versions)-1).LeadingZeros()))}
		for v, version := range versions {
			selector.Candidates = append(selector.Candidates, x.Int(selector.Var.Sort, v))
			elements[i].bits = x.Ite(x.EqInt(selector.Var, v), version[i].bits, elements[i].bits)
		}
		x.sourceNondetVars = append(x.sourceNondetVars, selector)
	}
	return elements
}

// maxReaders bounds the combinations of reads for which contracts are assumed.
const maxReaders = 16

// listReaders returns a reader for each combination of one read of each of undefs.
func (x *refinementEncoder) listReaders(undefs []*node) []*reader {
	list, total := []*reader{x.baseReader}, 1
	for _, n := range undefs {
		total = min(total*len(x.undefReads[n]), maxReaders)
	}
	for combination := 1; combination < total; combination++ {
		version, rest := map[*node][]element{}, combination
		for _, n := range undefs {
			version[n], rest = x.undefReads[n][rest%len(x.undefReads[n])], rest/len(x.undefReads[n])
		}
		list = append(list, newReader(func(n *node) []element {
			if version[n] != nil {
				return version[n]
			}
			return x.readBaseLeaf(n)
		}, true))
	}
	return list
}
