package llvm

import (
	"hash/maphash"
	"strconv"

	"github.com/rulegen/rulegen/internal/bulk"
	"github.com/rulegen/rulegen/ir"
)

// localName is the canonical name of a local value, with its number or -1.
type localName struct {
	text   string
	number int
}

// maxNumber is the maximum number of an unnamed value.
const maxNumber = 1<<32 - 2

// parseValueNumber returns the value of a canonical numeric name, or -1.
func parseValueNumber(name string) int {
	if name == "" || !isDigit(name[0]) || name[0] == '0' && len(name) > 1 {
		return -1
	}
	if n, err := strconv.Atoi(name); err == nil && n <= maxNumber {
		return n
	}
	return -1
}

// symbolTable maps the source names of a function to its values. Unlike a Go map, it hashes once to find or insert an
// entry, and the cost of a reset is proportional to the next function.
type symbolTable struct {
	// numbered is indexed by the numbers below denseLimit, which only a gap in the numbering can exceed.
	numbered   []*ir.Value
	denseLimit int
	// named holds all other symbols. table is an open-addressing index into it, with a load factor of at most 0.5.
	named []symbol
	table []bucket
	seed  maphash.Seed
}

type symbol struct {
	name  string
	value *ir.Value
}

// bucket is a hash table entry. The zero value is empty.
type bucket struct {
	hash uint32
	// indexPlusOne is the symbol's index in named, plus 1.
	indexPlusOne int32
}

// reset clears the table for a function whose text has size bytes.
func (s *symbolTable) reset(size int) {
	if s.seed == (maphash.Seed{}) {
		s.seed = maphash.MakeSeed()
	}
	s.numbered = s.numbered[:0]
	s.named = s.named[:0]
	s.table = s.table[:0]
	s.denseLimit = size
}

// findOrInsert returns the entry for name, which is nil if name is new. The pointer is valid until the next call.
func (s *symbolTable) findOrInsert(name localName) **ir.Value {
	if uint(name.number) < uint(len(s.numbered)) {
		return &s.numbered[name.number]
	}
	if uint(name.number) < uint(s.denseLimit) {
		for len(s.numbered) <= name.number {
			s.numbered = append(s.numbered, nil)
		}
		return &s.numbered[name.number]
	}
	if 2*len(s.named) >= len(s.table) {
		s.growTable()
	}
	b, hash := s.findBucket(name.text)
	if b.indexPlusOne == 0 {
		s.named = append(s.named, symbol{name: name.text})
		*b = bucket{hash, int32(len(s.named))}
	}
	return &s.named[b.indexPlusOne-1].value
}

// lookupNamed returns the value with the non-numeric source name, or nil.
func (s *symbolTable) lookupNamed(name string) *ir.Value {
	if len(s.named) > 0 {
		if b, _ := s.findBucket(name); b.indexPlusOne != 0 {
			return s.named[b.indexPlusOne-1].value
		}
	}
	return nil
}

func (s *symbolTable) findBucket(name string) (*bucket, uint32) {
	hash := uint32(maphash.String(s.seed, name))
	for i := hash; ; i++ {
		if b := &s.table[i&uint32(len(s.table)-1)]; b.indexPlusOne == 0 ||
			b.hash == hash && s.named[b.indexPlusOne-1].name == name {
			return b, hash
		}
	}
}

func (s *symbolTable) growTable() {
	// A function typically has at least this many bytes of text per name.
	const textPerName = 128
	old, size := s.table, max(2*len(s.table), 16)
	for size < 2*s.denseLimit/textPerName {
		size *= 2
	}
	if len(old) > 0 {
		s.table = nil
	}
	s.table, s.named = bulk.Zeroed(s.table, size), bulk.Grow(s.named, size/2-len(s.named))
	for _, b := range old {
		if b.indexPlusOne == 0 {
			continue
		}
		i := b.hash
		for s.table[i&uint32(size-1)].indexPlusOne != 0 {
			i++
		}
		s.table[i&uint32(size-1)] = b
	}
}
