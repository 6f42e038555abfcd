package symbolic

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// element is one lane of a value. A pointer is an address, and the bounds of the object that it may access.
type element struct {
	bits, poison *term.Term
	low, high    *term.Term // nil unless it is a pointer
}

// listParts returns pointers to the terms of c other than poison.
func (c *element) listParts() []**term.Term {
	if c.low == nil {
		return []**term.Term{&c.bits}
	}
	return []**term.Term{&c.bits, &c.low, &c.high}
}

type nodeKind uint8

const (
	input    nodeKind = iota // any value
	constant                 // elements
	undef                    // the constant undef
	op                       // def, applied to args
	vector                   // a chain of inserts of args
	refined                  // some value that refines args[0]
	frozen                   // args[0] through the freeze of a repair
)

// node is a value of the program that the rule is applied to.
type node struct {
	kind nodeKind
	typ  *ir.Type // nil for the answer of a query, until a pattern determines it
	name string
	// replacement is the node that a guard has shown this one to be.
	replacement *node
	// isNew means that the result creates the node.
	isNew    bool
	elements []element

	// isSplat is the condition that a constant of an abstract shape is a splat. It is created on first use.
	isSplat *term.Term
	// firstLane is the number in lane 0 of such a constant. It is created on first use.
	firstLane *term.Term
	// sources lists the constants from whose lanes a constant is computed.
	sources []*node
	// numbers is the constant that this one equals in the lanes that are not poison, or nil.
	numbers *node

	def    *types.Def
	result int
	args   []*node
	flags  *flagSet
	pred   *term.Term
	elem   *ir.Type
	list   []*term.Term
	nat    *term.Term
	// steps has an entry for each index of a getelementptr.
	steps []gepStep
	// incomingIndex selects the incoming value of a phi.
	incomingIndex *term.Term
	// mayTrap marks a refined value for which ops are created.
	mayTrap bool
	// insertionPoint is the matched op before which a new memory op is inserted.
	insertionPoint *node
}

// resolve returns the node at the end of the chain of replacements of n.
func (n *node) resolve() *node {
	for n != nil && n.replacement != nil {
		n = n.replacement
	}
	return n
}

func (n *node) is(p ir.OpKind) bool { return n.kind == op && n.def.Kind == p }

// walk calls visit for n and its transitive operands, once for each path. It skips the operands of a node for which
// visit returns false.
func (n *node) walk(visit func(*node) bool) {
	n = n.resolve()
	if n != nil && visit(n) {
		for _, a := range n.args {
			a.walk(visit)
		}
	}
}

func (n *node) dependsOn(other *node) (found bool) {
	n.walk(func(m *node) bool {
		found = found || m == other
		return !found
	})
	return found
}

func (x *execution) addNode(n node) *node {
	x.nodes = append(x.nodes, &n)
	return &n
}

// assignDefaultType sets the type of n to t unless it has one, and returns n resolved.
func (x *execution) assignDefaultType(n *node, t *ir.Type) *node {
	n = n.resolve()
	if n.typ == nil {
		n.typ = t
	}
	return n
}

// makeElements returns the elements of a value of type t. It calls part for each term other than poison.
func (x *execution) makeElements(t *ir.Type, poison *term.Term, part func(term.Sort) *term.Term) []element {
	lanes := x.listLeafTypes(t)
	elements := make([]element, len(lanes))
	for i, lane := range lanes {
		s := x.sortOf(lane)
		elements[i] = element{bits: x.canonicalize(part(s)), poison: poison}
		if lane.Kind == ir.Pointer {
			elements[i].low, elements[i].high = part(s), part(s)
		}
	}
	return elements
}

func (x *execution) makeZero(s term.Sort) *term.Term { return x.Int(s, 0) }

// makeUniformConstant returns the constant of type t that is poison or zero in every element.
func (x *execution) makeUniformConstant(t *ir.Type, isPoison bool) *node {
	elements := x.makeElements(t, x.Bool(isPoison), x.makeZero)
	return x.addNode(node{kind: constant, typ: t, elements: elements, isSplat: x.Bool(true)})
}

// makeConstant returns the constant of type t with the number getLane(i) in lane i. A scalable constant is a splat.
func (x *execution) makeConstant(t *ir.Type, getLane func(i int) *term.Term) *node {
	x.restrictClass(t, types.Int|types.Float)
	x.requireNumeric(t)
	elements := make([]element, x.countElements(t))
	for i := range elements {
		elements[i] = elements[0]
		if i == 0 || !t.Scalable {
			elements[i] = element{bits: getLane(i), poison: x.Bool(false)}
		}
	}
	return x.addNode(node{kind: constant, typ: t, elements: elements})
}

// makeArbitraryConstant returns a constant of type t with an arbitrary number in each lane.
func (x *execution) makeArbitraryConstant(t *ir.Type) *node {
	n := x.makeConstant(t, func(int) *term.Term { return x.newValueVar(x.sortOf(t.Scalar)) })
	n.elements = x.correlateLanes(t, n.elements)
	return n
}

// correlateLanes returns lanes, the arbitrary elements of a value of type t, in a form that has the same values. For a
// long vector, a random model of that form is often a splat in all lanes or all but one, and seldom has poison.
func (x *execution) correlateLanes(t *ir.Type, lanes []element) []element {
	const maxIndependentLanes = 8
	if t.Kind != ir.Vector || t.Scalable || len(lanes) <= maxIndependentLanes {
		return lanes
	}
	isSplat, mayBePoison := x.Var(term.Bool()), x.RareVar()
	exceptionIndex := x.Var(term.Int(countBits(len(lanes)) + 1))
	correlated := make([]element, len(lanes))
	for i, lane := range lanes {
		correlated[i] = x.selectBetween(x.And(isSplat, x.Not(x.EqInt(exceptionIndex, i))), lanes[0], lane)
		correlated[i].poison = x.And(mayBePoison, lane.poison)
	}
	return correlated
}

// withPoisonLanes returns the constant n with poison in arbitrary lanes, but not in all. It returns n if isStrict.
func (x *execution) withPoisonLanes(n *node, isStrict bool) *node {
	shape := x.findAbstractShape(getShape(n.typ))
	if isStrict || shape == nil && len(n.elements) == 1 || n.typ.Scalable {
		return n
	}
	elements, isAllPoison := slices.Clone(n.elements), x.Bool(true)
	for i := range elements {
		elements[i].poison = x.RareVar()
		isAllPoison = x.And(isAllPoison, elements[i].poison)
	}
	if shape != nil {
		elements[0].poison = x.And(shape.isVector, elements[0].poison)
	} else {
		x.assume(x.Not(isAllPoison))
	}
	return x.addNode(node{kind: constant, typ: n.typ, elements: elements, name: n.name, numbers: n})
}

// encodeIsSplat returns the condition that all lanes of the constant n hold the same number.
func (x *execution) encodeIsSplat(n *node) *term.Term {
	shape := x.findAbstractShape(getShape(n.typ))
	switch {
	case shape == nil:
		isSplat := x.Bool(true)
		for _, e := range n.elements[1:] {
			isSplat = x.And(isSplat, x.Eq(e.bits, n.elements[0].bits))
		}
		return isSplat
	case n.numbers != nil:
		return x.encodeIsSplat(n.numbers)
	case n.isSplat == nil:
		n.isSplat = x.Or(x.Not(shape.isVector), x.Var(term.Bool()))
		if n.sources != nil {
			n.isSplat = x.Or(n.isSplat, x.encodeAreSplats(n.sources))
		}
	}
	return n.isSplat
}

func (x *execution) encodeAreSplats(constants []*node) *term.Term {
	areSplats := x.Bool(true)
	for _, n := range constants {
		areSplats = x.And(areSplats, x.encodeIsSplat(n))
	}
	return areSplats
}

// selectBetween returns the element that is a if c holds, and b otherwise.
func (x *execution) selectBetween(c *term.Term, a, b element) element {
	out := element{bits: x.Ite(c, a.bits, b.bits), poison: x.Ite(c, a.poison, b.poison)}
	if a.low != nil {
		out.low, out.high = x.Ite(c, a.low, b.low), x.Ite(c, a.high, b.high)
	}
	return out
}

// encodeEqual returns the condition that a and b are equal, ignoring poison.
func (x *execution) encodeEqual(a, b element) *term.Term {
	if a.low == nil {
		return x.Eq(a.bits, b.bits)
	}
	return x.And(x.Eq(a.bits, b.bits), x.Eq(a.low, b.low), x.Eq(a.high, b.high))
}

// encodeIdentical returns the condition that a and b are poison in the same elements and equal in the others.
func (x *execution) encodeIdentical(a, b []element) *term.Term {
	all := x.Bool(true)
	for i := range a {
		all = x.And(all, x.Eq(a[i].poison, b[i].poison), x.Or(a[i].poison, x.encodeEqual(a[i], b[i])))
	}
	return all
}

// flagSet has a condition for each flag; nil is false.
type flagSet [32]*term.Term

// forEachFlag calls visit with the bit index of each of flags.
func forEachFlag(flags ir.Flags, visit func(i int)) {
	for rest := uint32(flags); rest != 0; rest &= rest - 1 {
		visit(bits.TrailingZeros32(rest))
	}
}

func (x *execution) getFlag(set *flagSet, i int) *term.Term {
	if set == nil || set[i] == nil {
		return x.Bool(false)
	}
	return set[i]
}

// hasFlags returns the condition that set contains all of required.
func (x *execution) hasFlags(set *flagSet, required ir.Flags) *term.Term {
	all := x.Bool(true)
	forEachFlag(required, func(i int) { all = x.And(all, x.getFlag(set, i)) })
	return all
}

// makeFlagSet returns the set that has each of flags under the condition that flag returns for its bit index.
func (x *execution) makeFlagSet(flags ir.Flags, flag func(i int) *term.Term) *flagSet {
	set := new(flagSet)
	forEachFlag(flags, func(i int) {
		if t := flag(i); !t.Is(0) {
			set[i] = t
		}
	})
	return set
}

// getPossibleFlags returns the flags whose condition is not false.
func (set *flagSet) getPossibleFlags() (flags ir.Flags) {
	for i := 0; set != nil && i < len(set); i++ {
		if set[i] != nil {
			flags |= 1 << i
		}
	}
	return flags
}

// getAllowedFlags returns the flags that the op n can have at its type.
func (x *execution) getAllowedFlags(n *node) ir.Flags {
	if n.def.Flags&ir.FastMath == 0 || n.is(ir.FCmp) {
		return n.def.Flags
	}
	if n.typ.Kind == ir.Void || !x.forkOnClass(n.typ, types.Float) {
		return n.def.Flags &^ ir.FastMath
	}
	x.requireNumeric(n.typ)
	return n.def.Flags
}

// listFlags returns the condition for each of flags to be in set.
func (x *execution) listFlags(set *flagSet, flags ir.Flags) (list []*term.Term) {
	forEachFlag(flags, func(i int) { list = append(list, x.getFlag(set, i)) })
	return list
}

// setFlags sets those of flags that the op n allows, as makeFlagSet does, and the flags that they imply.
func (x *execution) setFlags(n *node, flags ir.Flags, flag func(i int) *term.Term) {
	n.flags = x.makeFlagSet(flags&x.getAllowedFlags(n), flag)
	if inBounds := x.hasFlags(n.flags, ir.InBounds); !inBounds.Is(0) {
		n.flags[bits.TrailingZeros32(uint32(ir.NUSW))] = x.Or(inBounds, x.hasFlags(n.flags, ir.NUSW))
	}
}

func touchesMemory(def *types.Def) bool {
	switch def.Kind {
	case ir.Alloca, ir.Load, ir.Store, ir.MemCopy, ir.MemMove, ir.MemSet, ir.Lifetime, ir.Call:
		return true
	default:
		return def.Kind == ir.UnknownKind && def.Values == nil && def.Fields == nil && def.Effects != 0
	}
}
