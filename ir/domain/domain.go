// Package domain represents the types, layouts and attribute values at which one case of a rule was checked.
//
// The checker builds a [Domain] from [Region] values. A matcher calls [Domain.Lookup] after the guards, and the rule
// fires only inside the domain.
package domain

import "github.com/rulegen/rulegen/ir"

// Domain is a decision diagram over integer keys, encoded as a flat table so that generated code holds it as static
// data. The nil Domain contains everything.
//
//	table     = dimensionCount dimension... rootTarget node...
//	dimension = property argumentIndex
//	node      = edgeCount edge...
//	edge      = lowKey highKey target
//
// A node at depth d tests the key of dimension d. Its edges are disjoint and sorted. A positive target is the index of
// a node in the table; any other target is a negated [Membership].
type Domain []int32

// Membership is the result of [Domain.Lookup].
type Membership uint8

// The values are part of the table encoding.
const (
	// Outside means that the rule must not fire.
	Outside Membership = 0
	// Inside means that the rule may fire.
	Inside Membership = 1
	// InsideWithoutFlags means that the rule may fire if the ops that its result creates get no flags. It occurs only
	// for MLIR's index, where a flag computed from 64-bit constants may be wrong at 32 bits.
	InsideWithoutFlags Membership = 2
)

// Argument is the value of one pattern variable. A value or a type attribute sets Type, an operand list Values, a list
// attribute List, and an integer attribute Nat.
type Argument struct {
	Type   *ir.Type
	Values []*ir.Value
	List   []int
	Nat    int
}

// Dimension is one property of one argument.
type Dimension struct {
	Property Property
	// Argument is an index into the arguments of [Domain.Lookup].
	Argument int
}

const (
	dimensionSize = 2
	edgeSize      = 3
)

// Lookup reports whether the arguments are in the domain. It does not allocate.
func (d Domain) Lookup(arguments ...Argument) Membership {
	if d == nil {
		return Inside
	}
	target := d.rootTarget()
	for depth := 0; target > 0; depth++ {
		dimension := d.dimensionAt(depth)
		target = d.followEdge(target, dimension.Property.computeKey(&arguments[dimension.Argument]))
	}
	return Membership(-target)
}

// IsEmpty reports whether the domain contains nothing.
func (d Domain) IsEmpty() bool { return d != nil && d.rootTarget() == -int32(Outside) }

func (d Domain) rootTarget() int32 { return d[1+dimensionSize*d[0]] }

func (d Domain) dimensionAt(depth int) Dimension {
	return Dimension{Property: Property(d[1+dimensionSize*depth]), Argument: int(d[2+dimensionSize*depth])}
}

// edgesAt returns the encoded edges of the node at index node.
func (d Domain) edgesAt(node int32) []int32 { return d[node+1:][:edgeSize*d[node]] }

// followEdge returns the target of the edge of node that contains key.
func (d Domain) followEdge(node, key int32) int32 {
	for edges := d.edgesAt(node); len(edges) > 0 && edges[0] <= key; edges = edges[edgeSize:] {
		if key <= edges[1] {
			return edges[2]
		}
	}
	return -int32(Outside)
}
