package mine

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/rulegen/rulegen/ir"
)

// This file encodes fragments and rewrites as sequences of varints. The encoding of a fragment is its key in tables,
// shards and the cache. It names ops, because opcodes differ between releases.

var errMalformedFragment = errors.New("malformed fragment")

func appendFragment(buffer []byte, f *fragment) []byte {
	buffer = appendNodes(buffer, f.nodes)
	buffer = append(buffer, byte(len(f.facts)))
	for _, known := range f.facts {
		buffer = append(buffer, byte(known.kind), byte(known.input), byte(known.predicate))
		buffer = appendOperand(buffer, known.other)
		buffer = binary.AppendUvarint(buffer, known.mask)
	}
	return buffer
}

func encodeRewrite(r *rewrite) []byte {
	return appendOperand(appendNodes(appendFragment(nil, r.source), r.created), r.result)
}

func appendNodes(buffer []byte, nodes []node) []byte {
	buffer = append(buffer, byte(len(nodes)))
	for i := range nodes {
		n := &nodes[i]
		buffer = append(buffer, byte(n.typ))
		if n.isInput() {
			buffer = append(buffer, 0)
			continue
		}
		o := n.operation
		buffer = append(append(buffer, byte(len(o.def.Name))), o.def.Name...)
		buffer = binary.AppendUvarint(buffer, uint64(o.flags))
		buffer = binary.AppendUvarint(buffer, uint64(o.stride))
		buffer = append(buffer, byte(o.predicate), byte(o.operandType), byte(ir.Bool(n.isShared).Uint64()))
		for _, arg := range n.getOperands() {
			buffer = appendOperand(buffer, arg)
		}
	}
	return buffer
}

func appendOperand(buffer []byte, o operand) []byte {
	buffer = append(buffer, byte(o.index-constantIndex))
	if o.isConstant() {
		return binary.AppendUvarint(buffer, o.constant)
	}
	return buffer
}

// decoder reads and validates an encoding. After the first error it returns zero values.
type decoder struct {
	operations *operationTable
	remaining  []byte
	nodes      []node
	hasFailed  bool
}

func decodeFragment(operations *operationTable, key []byte) (*fragment, error) {
	d := decoder{operations: operations, remaining: key}
	f := d.readFragment()
	return f, d.checkEnd()
}

func decodeRewrite(operations *operationTable, encoded []byte) (*rewrite, error) {
	d := decoder{operations: operations, remaining: encoded}
	r := &rewrite{source: d.readFragment()}
	if !d.hasFailed {
		r.created = d.readNodes(maxCreatedOps)
		r.result = d.readOperand(r.source.nodes[r.source.getRootIndex()].typ)
	}
	return r, d.checkEnd()
}

func (d *decoder) checkEnd() error {
	if d.hasFailed || len(d.remaining) > 0 {
		return errMalformedFragment
	}
	return nil
}

// requireThat records an error unless condition is true, and reports whether no error has occurred.
func (d *decoder) requireThat(condition bool) bool {
	d.hasFailed = d.hasFailed || !condition
	return !d.hasFailed
}

// readUint reads an integer that must not exceed limit.
func (d *decoder) readUint(limit uint64) uint64 {
	value, size := binary.Uvarint(d.remaining)
	if !d.requireThat(size > 0 && value <= limit) {
		return 0
	}
	d.remaining = d.remaining[size:]
	return value
}

func (d *decoder) readType() valueType { return valueType(d.readUint(uint64(maxIntType))) }

func (d *decoder) readPredicate() ir.Pred {
	return ir.Pred(d.readUint(uint64(len(ir.IntPredNames) - 1)))
}

func (d *decoder) readFragment() *fragment {
	f := &fragment{nodes: d.readNodes(maxFragmentInputs + maxFragmentOps)}
	if !d.requireThat(len(f.nodes) > 0 && !f.nodes[f.getRootIndex()].isInput()) {
		return f
	}
	for range d.readUint(math.MaxInt8) {
		known := fact{kind: factKind(d.readUint(uint64(factKindCount - 1)))}
		known.input = int(d.readUint(uint64(f.getRootIndex())))
		known.predicate = d.readPredicate()
		input := &f.nodes[known.input]
		known.other = d.readOperand(input.typ)
		known.mask = d.readUint(input.typ.getMask())
		d.requireThat(input.isInput() && (known.other.isConstant() || f.nodes[known.other.index].isInput()))
		d.requireThat(known.kind != comparisonFact || ir.IntPredNames[known.predicate] != "")
		d.requireThat(known.kind != knownBitsFact || input.typ != pointerType)
		f.facts = append(f.facts, known)
	}
	return f
}

func (d *decoder) readNodes(limit uint64) []node {
	start := len(d.nodes)
	for range d.readUint(limit) {
		d.nodes = append(d.nodes, d.readNode())
	}
	return d.nodes[start:len(d.nodes):len(d.nodes)]
}

func (d *decoder) readNode() node {
	n := node{typ: d.readType()}
	nameLength := int(d.readUint(math.MaxInt8))
	if !d.requireThat(nameLength <= len(d.remaining)) || nameLength == 0 {
		return n
	}
	s := signature{def: d.operations.defsByName[string(d.remaining[:nameLength])], resultType: n.typ}
	d.remaining = d.remaining[nameLength:]
	s.flags = ir.Flags(d.readUint(math.MaxUint32))
	s.stride = int(d.readUint(maxStride))
	s.predicate = d.readPredicate()
	s.operandType = d.readType()
	n.isShared = d.readUint(1) == 1
	n.operation = d.operations.internOperation(s)
	d.requireThat(n.operation != nil)
	for i := range n.getOperands() {
		n.operands[i] = d.readOperand(s.getOperandType(i))
	}
	return n
}

// readOperand reads a constant of type t, or a reference to an earlier node of that type.
func (d *decoder) readOperand(t valueType) operand {
	o := operand{index: int(d.readUint(uint64(len(d.nodes)))) + constantIndex}
	if o.isConstant() {
		o.constant = d.readUint(t.getMask())
	} else {
		d.requireThat(d.nodes[o.index].typ == t)
	}
	return o
}
