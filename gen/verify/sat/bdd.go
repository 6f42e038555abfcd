package sat

import "math"

// bddRef is an edge to a node of a reduced ordered binary decision diagram: twice the node's index, plus 1 if the edge
// is complemented.
type bddRef uint32

// The constant functions, which refer to node 0.
const (
	bddFalse bddRef = 0
	bddTrue  bddRef = 1
)

func (f bddRef) not() bddRef { return f ^ 1 }

// bddNode tests the variable at level. Its low edge is never complemented.
type bddNode struct {
	level     uint32
	low, high bddRef
}

type iteCacheEntry struct{ f, g, h, result bddRef }

// bddStore holds the nodes of some diagrams. Nodes are never freed, so its work is deterministic.
type bddStore struct {
	nodes []bddNode
	// table is an open-addressing hash set of indexes into nodes, in which 0 marks a free slot.
	table []uint32
	// cache is a direct-mapped cache of the results of ite.
	cache []iteCacheEntry
	// stepsLeft is decremented by each cache miss. Once it is negative, results are meaningless.
	stepsLeft int64
}

func newBDDStore(stepLimit int64) *bddStore {
	return &bddStore{
		nodes:     []bddNode{{level: math.MaxUint32}},
		table:     make([]uint32, 1<<13),
		cache:     make([]iteCacheEntry, 1<<12),
		stepsLeft: stepLimit,
	}
}

func hashTriple(a, b, c uint32) uint64 {
	return (uint64(a)*0x9e3779b97f4a7c15 + uint64(b)*0xbf58476d1ce4e5b9 + uint64(c)*0x94d049bb133111eb) >> 32
}

// findSlot returns the slot of table that holds node, or the free slot in which to insert it.
func (s *bddStore) findSlot(node bddNode) *uint32 {
	for index := hashTriple(node.level, uint32(node.low), uint32(node.high)); ; index++ {
		slot := &s.table[index&uint64(len(s.table)-1)]
		if *slot == 0 || s.nodes[*slot] == node {
			return slot
		}
	}
}

func (s *bddStore) getCacheEntry(f, g, h bddRef) *iteCacheEntry {
	return &s.cache[hashTriple(uint32(f), uint32(g), uint32(h))&uint64(len(s.cache)-1)]
}

func (s *bddStore) growTables() {
	s.table = make([]uint32, 4*len(s.table))
	for index := 1; index < len(s.nodes); index++ {
		*s.findSlot(s.nodes[index]) = uint32(index)
	}
	oldCache := s.cache
	s.cache = make([]iteCacheEntry, len(s.table)/2)
	for _, entry := range oldCache {
		*s.getCacheEntry(entry.f, entry.g, entry.h) = entry
	}
}

func (s *bddStore) makeNode(level uint32, low, high bddRef) bddRef {
	if low == high {
		return low
	}
	if 2*len(s.nodes) > len(s.table) {
		s.growTables()
	}
	sign := low & 1
	node := bddNode{level, low ^ sign, high ^ sign}
	slot := s.findSlot(node)
	if *slot == 0 {
		*slot = uint32(len(s.nodes))
		s.nodes = append(s.nodes, node)
	}
	return bddRef(*slot)<<1 ^ sign
}

func (s *bddStore) getLevel(f bddRef) uint32 { return s.nodes[f>>1].level }

// getCofactors returns f with the variable at level set to 0 and to 1. f must test no lower level.
func (s *bddStore) getCofactors(f bddRef, level uint32) (low, high bddRef) {
	node := s.nodes[f>>1]
	if node.level != level {
		return f, f
	}
	return node.low ^ f&1, node.high ^ f&1
}

// ite returns the function "if f then g else h".
func (s *bddStore) ite(f, g, h bddRef) bddRef {
	if g>>1 == f>>1 {
		g = bddTrue ^ g ^ f
	}
	if h>>1 == f>>1 {
		h = bddFalse ^ h ^ f
	}
	switch {
	case f == bddTrue || g == h:
		return g
	case f == bddFalse:
		return h
	case g <= bddTrue && h <= bddTrue:
		return f ^ h
	}
	// Commutative forms are ordered, and complements removed, so that equal calls share a cache entry.
	if f&1 != 0 {
		f = f.not()
		g, h = h, g
	}
	switch {
	case h <= bddTrue && g < f:
		f, g = g^h, f^h
	case g <= bddTrue && h < f:
		f, h = h^g.not(), f^g.not()
	case g == h.not() && g < f:
		f, g = g, f
		h = g.not()
	}
	if f&1 != 0 {
		f = f.not()
		g, h = h, g
	}
	sign := g & 1
	g, h = g^sign, h^sign
	if entry := s.getCacheEntry(f, g, h); entry.f == f && entry.g == g && entry.h == h {
		return entry.result ^ sign
	}
	s.stepsLeft--
	if s.stepsLeft < 0 {
		return bddFalse
	}
	level := min(s.getLevel(f), s.getLevel(g), s.getLevel(h))
	fLow, fHigh := s.getCofactors(f, level)
	gLow, gHigh := s.getCofactors(g, level)
	hLow, hHigh := s.getCofactors(h, level)
	result := s.makeNode(level, s.ite(fLow, gLow, hLow), s.ite(fHigh, gHigh, hHigh))
	*s.getCacheEntry(f, g, h) = iteCacheEntry{f, g, h, result}
	return result ^ sign
}

// findPath returns the levels that are 1 on some path from f, which is not bddFalse, to bddTrue.
func (s *bddStore) findPath(f bddRef) map[uint32]bool {
	isSet := map[uint32]bool{}
	for f != bddTrue {
		level := s.getLevel(f)
		low, high := s.getCofactors(f, level)
		f = low
		if low == bddFalse {
			f, isSet[level] = high, true
		}
	}
	return isSet
}
