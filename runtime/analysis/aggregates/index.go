package aggregates

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// chainIndex finds inserts in long chains by position. It watches the indexed ops, so it stays valid until one of
// them changes.
type chainIndex struct {
	locations map[*ir.Op]insertLocation
	// editCount is the function's WatchedEditCount when locations was created.
	editCount int
}

// insertLocation identifies segment.inserts[depth].
type insertLocation struct {
	segment *chainSegment
	depth   int32
}

// chainSegment is a part of a chain in which each insert is the first operand of the next.
type chainSegment struct {
	inserts []*ir.Op
	// nodes is a trie of positions. Its root, the empty position, is node 0.
	nodes    []positionNode
	children map[trieEdge]int
}

type trieEdge struct{ parent, field int }

// positionNode lists in ascending order the depths of the inserts at exactly one position, and of those nested in it.
type positionNode struct{ exact, nested []int32 }

func (c *chainIndex) findLastInsert(v *ir.Value, position []int) *ir.Value {
	if editCount := v.Op.Block.Func.WatchedEditCount(); c.locations == nil || c.editCount != editCount {
		*c = chainIndex{locations: map[*ir.Op]insertLocation{}, editCount: editCount}
	}
	// Only a cyclic chain, in unreachable code, has more segments than inserts.
	for steps := 0; steps <= len(c.locations) && isAttachedInsert(v); steps++ {
		location := c.locateInsert(v.Op)
		if depth := location.segment.findLastOverlap(position, location.depth); depth >= 0 {
			return &location.segment.inserts[depth].Value
		}
		v = location.segment.inserts[0].Args[0]
	}
	return v
}

// locateInsert returns the location of insert, after indexing it and the inserts before it.
func (c *chainIndex) locateInsert(insert *ir.Op) insertLocation {
	var unindexed []*ir.Op
	var previous insertLocation
	for v := &insert.Value; isAttachedInsert(v); v = v.Arg(0) {
		if location, ok := c.locations[v.Op]; ok {
			previous = location
			break
		}
		c.locations[v.Op] = insertLocation{} // terminates the walk on a cycle
		unindexed = append(unindexed, v.Op)
	}
	segment := previous.segment
	if len(unindexed) > 0 && (segment == nil || int(previous.depth) != len(segment.inserts)-1) {
		segment = &chainSegment{nodes: make([]positionNode, 1), children: map[trieEdge]int{}}
	}
	for _, op := range slices.Backward(unindexed) {
		op.Watch()
		c.locations[op] = insertLocation{segment, segment.appendInsert(op)}
	}
	return c.locations[insert]
}

// appendInsert adds op to the end of s, and returns its depth.
func (s *chainSegment) appendInsert(op *ir.Op) int32 {
	depth := int32(len(s.inserts))
	s.inserts = append(s.inserts, op)
	node := 0
	for _, field := range op.List {
		s.nodes[node].nested = append(s.nodes[node].nested, depth)
		edge := trieEdge{node, field}
		node = s.children[edge]
		if node == 0 {
			node = len(s.nodes)
			s.nodes = append(s.nodes, positionNode{})
			s.children[edge] = node
		}
	}
	s.nodes[node].exact = append(s.nodes[node].exact, depth)
	return depth
}

// findLastOverlap returns the greatest depth up to maxDepth of an insert that overlaps position, or -1.
func (s *chainSegment) findLastOverlap(position []int, maxDepth int32) int32 {
	findLast := func(depths []int32) int32 {
		if i, _ := slices.BinarySearch(depths, maxDepth+1); i > 0 {
			return depths[i-1]
		}
		return -1
	}
	last := findLast(s.nodes[0].exact)
	node := 0
	for _, field := range position {
		node = s.children[trieEdge{node, field}]
		if node == 0 {
			return last
		}
		last = max(last, findLast(s.nodes[node].exact))
	}
	return max(last, findLast(s.nodes[node].nested))
}
