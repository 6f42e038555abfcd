// Package sat decides terms in process: it bit-blasts them to a Boolean circuit and solves that with the gini SAT
// solver.
package sat

// literal is a node of a circuit or its negation: twice the node's index, plus 1 if negated.
type literal uint32

// The constant literals, which refer to node 0.
const (
	falseLiteral literal = 0
	trueLiteral  literal = 1
)

func constLiteral(value bool) literal {
	if value {
		return trueLiteral
	}
	return falseLiteral
}

func (l literal) not() literal      { return l ^ 1 }
func (l literal) nodeIndex() int    { return int(l >> 1) }
func (l literal) isNegated() bool   { return l&1 != 0 }
func (l literal) isConst() bool     { return l <= trueLiteral }
func (l literal) positive() literal { return l &^ 1 }

type gateKind uint32

const (
	inputGate gateKind = iota
	andGate
	xorGate
	muxGate // a ? b : c
	majorityGate
)

// gate is a node of a circuit. Unused operands are falseLiteral.
type gate struct {
	kind    gateKind
	a, b, c literal
}

// circuit is a Boolean circuit with structural hashing and constant propagation.
type circuit struct {
	gates []gate
	// table is an open-addressing hash set of indexes into gates. Its length is a power of two, and 0 marks a free
	// slot.
	table []uint32
}

func newCircuit() *circuit {
	return &circuit{gates: make([]gate, 1, 512), table: make([]uint32, 1024)}
}

func (c *circuit) newInput() literal {
	c.gates = append(c.gates, gate{})
	return literal(len(c.gates)-1) << 1
}

// findSlot returns the slot of table that holds g, or the free slot in which to insert it.
func (c *circuit) findSlot(g gate) *uint32 {
	hash := (uint64(g.a)<<32 | uint64(g.b)) * 0x9e3779b97f4a7c15
	hash = (hash>>29 ^ (uint64(g.c)<<3 | uint64(g.kind))) * 0xbf58476d1ce4e5b9
	for index := hash >> 32; ; index++ {
		slot := &c.table[index&uint64(len(c.table)-1)]
		if *slot == 0 || c.gates[*slot] == g {
			return slot
		}
	}
}

func (c *circuit) internGate(g gate) literal {
	if 2*len(c.gates) > len(c.table) {
		c.table = make([]uint32, 4*len(c.table))
		for index, existing := range c.gates {
			if existing.kind != inputGate {
				*c.findSlot(existing) = uint32(index)
			}
		}
	}
	slot := c.findSlot(g)
	if *slot == 0 {
		*slot = uint32(len(c.gates))
		c.gates = append(c.gates, g)
	}
	return literal(*slot) << 1
}

func (c *circuit) and(x, y literal) literal {
	x, y = min(x, y), max(x, y)
	switch {
	case x == falseLiteral || x == y.not():
		return falseLiteral
	case x == trueLiteral || x == y:
		return y
	}
	// y has the higher index, so only y can have x as an operand.
	if g := c.gates[y.nodeIndex()]; g.kind == andGate {
		switch {
		case g.a == x.not() || g.b == x.not():
			if y.isNegated() {
				return x
			}
			return falseLiteral
		case (g.a == x || g.b == x) && !y.isNegated():
			return y
		case g.a == x:
			return c.and(x, g.b.not())
		case g.b == x:
			return c.and(x, g.a.not())
		}
	}
	return c.internGate(gate{kind: andGate, a: x, b: y})
}

func (c *circuit) or(x, y literal) literal { return c.and(x.not(), y.not()).not() }

func (c *circuit) xor(x, y literal) literal {
	sign := (x ^ y) & 1
	x, y = min(x, y).positive(), max(x, y).positive()
	switch g := c.gates[y.nodeIndex()]; {
	case x == y:
		return falseLiteral ^ sign
	case x == falseLiteral:
		return y ^ sign
	case g.kind == xorGate && g.a == x:
		return g.b ^ sign
	case g.kind == xorGate && g.b == x:
		return g.a ^ sign
	}
	return c.internGate(gate{kind: xorGate, a: x, b: y}) ^ sign
}

// mux returns x if condition is true, and y otherwise.
func (c *circuit) mux(condition, x, y literal) literal {
	switch {
	case condition.isNegated():
		return c.mux(condition.not(), y, x)
	case condition == falseLiteral || x == y:
		return y
	case x == y.not():
		return c.xor(condition, y)
	case x == trueLiteral || x == condition:
		return c.or(condition, y)
	case x == falseLiteral || x == condition.not():
		return c.and(condition.not(), y)
	case y == trueLiteral || y == condition.not():
		return c.or(condition.not(), x)
	case y == falseLiteral || y == condition:
		return c.and(condition, x)
	}
	sign := x & 1
	return c.internGate(gate{kind: muxGate, a: condition, b: x ^ sign, c: y ^ sign}) ^ sign
}

// majority returns the carry of a full adder.
func (c *circuit) majority(x, y, z literal) literal {
	low, high := min(x, y, z), max(x, y, z)
	middle := x ^ y ^ z ^ low ^ high
	switch {
	case low == middle || middle == high:
		return middle
	case low == middle.not():
		return high
	case middle == high.not():
		return low
	case low == falseLiteral:
		return c.and(middle, high)
	case low == trueLiteral:
		return c.or(middle, high)
	}
	sign := low & 1
	return c.internGate(gate{kind: majorityGate, a: low ^ sign, b: middle ^ sign, c: high ^ sign}) ^ sign
}
