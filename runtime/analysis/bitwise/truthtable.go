package bitwise

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

const (
	maxConeDepth = 5
	maxConeNodes = 20
	// NoTable is the result of [TruthTable] if the inputs do not determine the value.
	NoTable = 0x100
	// resultBits is the width of the result of TruthTable: eight rows, and the bit of NoTable.
	resultBits = 9
)

// leafTables are the truth tables of a cone's leaves. In row i of a table, leaf k has the value of bit k of i.
var leafTables = [...]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
	0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

// logicCone is the DAG of and, or and xor ops that computes a value. The last node is the root.
type logicCone struct {
	nodes                          [maxConeNodes]coneNode
	nodeCount, leafCount, notCount int
}

type coneNode struct {
	value *ir.Value
	table uint64
	// ops and leaves are the sets of inner nodes and of leaves from which this node is computed.
	ops    uint32
	leaves uint8
	// useCount counts the uses within the cone.
	useCount uint8
	// reusesLeaf is set if the node reads some leaf twice. It is then not a function of that leaf if the leaf is undef.
	reusesLeaf bool
}

func isLogicOp(v *ir.Value) bool {
	kind := v.OpKind()
	return kind == ir.And || kind == ir.Or || kind == ir.Xor
}

// buildFrom makes c the deepest cone of v that fits, and returns its root.
func (c *logicCone) buildFrom(v *ir.Value) *coneNode {
	for depth := maxConeDepth; ; depth-- {
		c.nodeCount = 0
		c.leafCount = 0
		c.notCount = 0
		if root := c.addNode(v, depth); root != nil {
			return root
		}
	}
}

func (c *logicCone) findNode(v *ir.Value) *coneNode {
	for i := range c.nodes[:c.nodeCount] {
		if c.nodes[i].value == v {
			return &c.nodes[i]
		}
	}
	return nil
}

// addNode returns the node of v, adding it and its operands down to depth. It returns nil if the cone is full.
func (c *logicCone) addNode(v *ir.Value, depth int) *coneNode {
	if existing := c.findNode(v); existing != nil {
		existing.useCount++
		return existing
	}
	node := coneNode{value: v, useCount: 1}
	switch {
	case v.Is(-1):
		node.table = ^uint64(0)
	case depth > 0 && isLogicOp(v):
		a, b := c.addNode(v.Arg(0), depth-1), c.addNode(v.Arg(1), depth-1)
		if a == nil || b == nil {
			return nil
		}
		node.ops = a.ops | b.ops | 1<<c.nodeCount
		node.leaves = a.leaves | b.leaves
		node.reusesLeaf = a.reusesLeaf || b.reusesLeaf || a.leaves&b.leaves != 0
		switch v.OpKind() {
		case ir.And:
			node.table = a.table & b.table
		case ir.Or:
			node.table = a.table | b.table
		default:
			node.table = a.table ^ b.table
			if b.leaves == 0 {
				c.notCount++
			}
		}
	case c.leafCount == len(leafTables):
		return nil
	default:
		node.table = leafTables[c.leafCount]
		node.leaves = 1 << c.leafCount
		c.leafCount++
	}
	if c.nodeCount == maxConeNodes {
		return nil
	}
	c.nodes[c.nodeCount] = node
	c.nodeCount++
	return &c.nodes[c.nodeCount-1]
}

// computeTable returns the truth table of node over three inputs, or NoTable. Rows that cannot occur are 0.
func computeTable(node *coneNode, inputs [3]*coneNode) (table uint) {
	for row := range 8 {
		assignments := ^uint64(0)
		for i, input := range inputs {
			assignments &= input.table ^ (uint64(row>>i&1) - 1)
		}
		switch node.table & assignments {
		case 0:
		case assignments:
			table |= 1 << row
		default:
			return NoTable
		}
	}
	return table
}

// TruthTable expresses x as a bitwise function of the values a, b and c from which it is computed. An unused input is
// the constant 0. Bit a + 2b + 4c of the result is the bit of x. The result is NoTable if there is no such function.
func TruthTable(x, a, b, c *ir.Value) ir.Num {
	var cone logicCone
	var unused coneNode
	var inputs [3]*coneNode
	var usedLeaves uint8
	root := cone.buildFrom(x)
	for i, v := range [...]*ir.Value{a, b, c} {
		input := &unused
		if !v.IsZero() {
			input = cone.findNode(v)
		}
		if input == nil || input.reusesLeaf || input.leaves&usedLeaves != 0 {
			return ir.Uint(resultBits, NoTable)
		}
		inputs[i] = input
		usedLeaves |= input.leaves
	}
	return ir.Uint(resultBits, uint64(computeTable(root, inputs)))
}

// LogicInput returns input i of the three values in the logic cone of x from which the fewest ops compute x. An unused
// input is the constant 0. It returns x if no choice of inputs reduces the op count.
func LogicInput(x *ir.Value, i int) *ir.Value {
	if i < 0 || i > 2 || !isLogicOp(x) || !isLogicOp(x.Arg(0)) && !isLogicOp(x.Arg(1)) {
		return x
	}
	var cone logicCone
	root := cone.buildFrom(x)
	if !root.reusesLeaf && cone.notCount < 2 {
		return x
	}
	switch inputs, found := cone.findCheapestInputs(root); {
	case !found:
		return x
	case inputs[i] == nil:
		return x.Type.Zero()
	default:
		return inputs[i]
	}
}

func (c *logicCone) findCheapestInputs(root *coneNode) (best [3]*ir.Value, found bool) {
	var liveOps uint32 // ops with uses outside the cone
	var unused coneNode
	var buffer [maxConeNodes]*coneNode
	candidates := append(buffer[:0], &unused)
	support := computeSupport(root.table)
	for i := range c.nodes[:c.nodeCount-1] {
		node := &c.nodes[i]
		if node.ops != 0 && node.value.CountUses(int(node.useCount)+1) > int(node.useCount) {
			liveOps |= node.ops
		}
		if !node.reusesLeaf && node.leaves != 0 && node.leaves&^support == 0 {
			candidates = append(candidates, node)
		}
	}
	bestCost := bits.OnesCount32(root.ops &^ liveOps)
	for i, p := range candidates {
		for _, q := range candidates[:max(i, 1)] {
			if p.leaves&q.leaves != 0 {
				continue
			}
			for _, r := range candidates {
				partitionsSupport := p.leaves|q.leaves|r.leaves == support && (p.leaves|q.leaves)&r.leaves == 0
				if !partitionsSupport || q == &unused && r != &unused {
					continue
				}
				table := computeTable(root, [3]*coneNode{p, q, r})
				inputCost := bits.OnesCount32((p.ops | q.ops | r.ops) &^ liveOps)
				if cost := inputCost + countFormulaOps(table, q != &unused, r != &unused); cost < bestCost {
					best, bestCost = [3]*ir.Value{p.value, q.value, r.value}, cost
					found = true
				}
			}
		}
	}
	return best, found
}

// computeSupport returns the set of leaves on which table depends.
func computeSupport(table uint64) (leaves uint8) {
	for i, leaf := range leafTables {
		if (table^table<<(1<<i))&leaf != 0 {
			leaves |= 1 << i
		}
	}
	return leaves
}

// countFormulaOps returns the op count of a read-once formula for table that reads the third input last. If there is
// none, it returns a count that no cone exceeds.
func countFormulaOps(table uint, hasSecond, hasThird bool) int {
	const allRows = 0b1111
	// The cofactors of table for the two values of the third input.
	ifClear, ifSet := table&allRows, table>>4
	switch {
	case table == NoTable:
		return maxConeNodes
	case !hasSecond:
		return int(ifClear & 1)
	case !hasThird:
		return countBinaryFormulaOps(ifClear)
	case ifClear == 0:
		return 1 + countBinaryFormulaOps(ifSet)
	case ifSet == allRows, ifClear^ifSet == allRows:
		return 1 + countBinaryFormulaOps(ifClear)
	case ifSet == 0:
		return 2 + min(countBinaryFormulaOps(ifClear), countBinaryFormulaOps(ifClear^allRows))
	case ifClear == allRows:
		return 2 + min(countBinaryFormulaOps(ifSet), countBinaryFormulaOps(ifSet^allRows))
	}
	return maxConeNodes
}

func countBinaryFormulaOps(table uint) int {
	const andTable, orTable, xorTable = 0b1000, 0b1110, 0b0110
	if table == andTable || table == orTable || table == xorTable {
		return 1
	}
	return 2
}
