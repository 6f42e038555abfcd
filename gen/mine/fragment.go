package mine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// The size limits of a fragment and of its replacement.
const (
	maxFragmentOps    = 5
	maxFragmentInputs = 4
	maxCreatedOps     = 2
	maxNodes          = maxFragmentInputs + maxFragmentOps + maxCreatedOps
	maxOperands       = 3
)

// valueType is the bit width of an integer, from 1 to 64, or pointerType.
type valueType uint8

const (
	pointerType valueType = 0
	boolType    valueType = 1
	maxIntType  valueType = 64
)

// getBitWidth returns the width at which values of t are evaluated.
func (t valueType) getBitWidth() int {
	if t == pointerType {
		return int(maxIntType)
	}
	return int(t)
}

func (t valueType) getMask() uint64    { return ^uint64(0) >> (64 - t.getBitWidth()) }
func (t valueType) getSignBit() uint64 { return 1 << (t.getBitWidth() - 1) }

func (t valueType) toNum(bits uint64) ir.Num { return ir.Uint(t.getBitWidth(), bits) }

func (t valueType) toIRType(context *ir.Context) *ir.Type {
	if t == pointerType {
		return context.Pointer(0)
	}
	return context.Int(int(t))
}

func (t valueType) toIRConstant(context *ir.Context, bits uint64) *ir.Value {
	if t == pointerType {
		return context.Pointer(0).Zero()
	}
	return t.toIRType(context).Number(t.toNum(bits))
}

// constantIndex is the index of an operand that is a constant.
const constantIndex = -1

// operand is an earlier node, or a constant. The only pointer constant is null.
type operand struct {
	index    int
	constant uint64
}

func newConstant(bits uint64) operand { return operand{index: constantIndex, constant: bits} }

func (o operand) isConstant() bool { return o.index == constantIndex }

// node is an input or an op of a fragment.
type node struct {
	// operation is nil for an input.
	operation *operation
	operands  [maxOperands]operand
	typ       valueType
	// isShared means that the op has a use outside the fragment, so that no rewrite removes it.
	isShared bool
}

func newOpNode(o *operation, operands ...operand) node {
	n := node{operation: o, typ: o.resultType}
	copy(n.operands[:], operands)
	return n
}

func (n *node) isInput() bool { return n.operation == nil }

func (n *node) getOperands() []operand {
	if n.isInput() {
		return nil
	}
	return n.operands[:n.operation.operandCount]
}

// nodeSet is a bit set of node indices.
type nodeSet uint16

func (s nodeSet) contains(index int) bool { return s>>index&1 != 0 }

// fragment is a connected set of ops that compute one value from a few inputs.
type fragment struct {
	// nodes are in post-order, so the root is last.
	nodes []node
	facts []fact
}

func (f *fragment) getRootIndex() int { return len(f.nodes) - 1 }

// listDependencies returns, for each node, the set of that node and its transitive operands.
func (f *fragment) listDependencies() (dependencies [maxNodes]nodeSet) {
	for i := range f.nodes {
		dependencies[i] = 1 << i
		for _, o := range f.nodes[i].getOperands() {
			if !o.isConstant() {
				dependencies[i] |= dependencies[o.index]
			}
		}
	}
	return dependencies
}

// findRemovableOps returns the ops that become dead when the root is replaced by a constant.
func (f *fragment) findRemovableOps() nodeSet {
	var ops, live nodeSet
	dependencies := f.listDependencies()
	for i := range f.nodes {
		if !f.nodes[i].isInput() {
			ops |= 1 << i
		}
		if f.nodes[i].isShared {
			live |= dependencies[i]
		}
	}
	return ops &^ live
}

// listOpNames returns the name of each op in pre-order from the root, last operand first.
func (f *fragment) listOpNames() []string {
	var names []string
	for _, n := range slices.Backward(f.nodes) {
		if !n.isInput() {
			names = append(names, n.operation.def.Name)
		}
	}
	return names
}

// formatShape returns the ops, predicates and edges of nodes, without their types, flags, constants and use counts.
func formatShape(nodes []node) string {
	var shape strings.Builder
	for i := range nodes {
		if n := &nodes[i]; !n.isInput() {
			shape.WriteString(n.operation.def.Name)
			shape.WriteString(ir.IntPredNames[n.operation.predicate])
			for _, o := range n.getOperands() {
				shape.WriteByte(byte('1' + o.index))
			}
		}
		shape.WriteByte(' ')
	}
	return shape.String()
}

// rewrite is a fragment and a cheaper replacement of its root.
type rewrite struct {
	source *fragment
	// created holds the new ops. Their indices continue those of source.nodes.
	created []node
	result  operand
}

// formatShape returns a key that is equal for rewrites which probably are instances of one rule.
func (r *rewrite) formatShape() string {
	shape := fmt.Sprint(formatShape(slices.Concat(r.source.nodes, r.created)), r.result.index)
	for _, f := range r.source.facts {
		shape += fmt.Sprint(";", f.kind, f.input, f.predicate, f.other.index)
	}
	return shape
}
