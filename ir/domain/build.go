package domain

import (
	"fmt"
	"slices"
)

// Range is the keys from Low to High, both included.
type Range struct{ Low, High int32 }

// Region is a Cartesian product of key sets.
type Region struct {
	// Keys has the key set of each dimension. A nil set contains every key.
	Keys       [][]Range
	Membership Membership
}

func (r Region) containsKey(depth int, key int32) bool {
	return r.Keys[depth] == nil ||
		slices.ContainsFunc(r.Keys[depth], func(keys Range) bool { return keys.containsKey(key) })
}

// New returns the union of the regions. Where regions overlap, the first one gives the membership.
func New(dimensions []Dimension, regions []Region) Domain {
	b := builder{table: Domain{int32(len(dimensions))}, nodes: map[string]int32{}}
	for _, dimension := range dimensions {
		b.table = append(b.table, int32(dimension.Property), int32(dimension.Argument))
	}
	rootIndex := len(b.table)
	b.table = append(b.table, 0)
	rootTarget := b.buildNode(regions, 0)
	b.table[rootIndex] = rootTarget
	return b.table
}

type builder struct {
	table Domain
	// nodes maps the depth and edges of each node to its index in table.
	nodes map[string]int32
}

// buildNode returns the target for the union of the regions, projected onto the dimensions from depth on.
func (b *builder) buildNode(regions []Region, depth int) int32 {
	if len(regions) == 0 {
		return -int32(Outside)
	}
	if depth == len(regions[0].Keys) {
		return -int32(regions[0].Membership)
	}
	bounds := []int32{0, MaxKey + 1}
	for _, r := range regions {
		for _, keys := range r.Keys[depth] {
			bounds = append(bounds, keys.Low, keys.High+1)
		}
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)

	var edges []int32
	for i, low := range bounds[:len(bounds)-1] {
		subset := slices.DeleteFunc(slices.Clone(regions), func(r Region) bool { return !r.containsKey(depth, low) })
		target := b.buildNode(subset, depth+1)
		high := bounds[i+1] - 1
		switch n := len(edges); {
		case target == -int32(Outside):
		case n > 0 && edges[n-1] == target && edges[n-2] == low-1:
			edges[n-2] = high
		default:
			edges = append(edges, low, high, target)
		}
	}
	return b.internNode(depth, edges)
}

// internNode returns the target of the node with these edges, and appends the node if the table lacks it.
func (b *builder) internNode(depth int, edges []int32) int32 {
	switch {
	case len(edges) == 0:
		return -int32(Outside)
	case edges[0] == 0 && edges[1] == MaxKey && edges[2] < 0:
		return edges[2]
	}
	key := fmt.Sprint(depth, edges)
	if b.nodes[key] == 0 {
		b.nodes[key] = int32(len(b.table))
		b.table = append(append(b.table, int32(len(edges)/edgeSize)), edges...)
	}
	return b.nodes[key]
}
