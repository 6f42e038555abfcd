package solver

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// computeCanonicalKey serializes query up to the renaming of its variables. Two queries with the same key, in any
// builders, are equisatisfiable. The key rarely depends on the order of commutative operands.
func computeCanonicalKey(b *term.Builder, query *term.Term) string {
	conjuncts := b.Conjuncts(query)
	hashes := map[*term.Term]uint64{}
	compareHashes := func(x, y *term.Term) int { return cmp.Compare(hashes[x], hashes[y]) }
	getSortedArgs := func(t *term.Term) []*term.Term {
		if t.Op.IsCommutative() && compareHashes(t.Args[0], t.Args[1]) > 0 {
			return slices.Concat(t.Args[1:2], t.Args[:1], t.Args[2:])
		}
		return t.Args
	}
	for _, t := range term.Subterms(conjuncts...) {
		hash := uint64(t.Op)<<16 + uint64(t.Bits)
		if t.IsConst() {
			hash += t.Num.Uint64() << 24
		}
		for _, arg := range getSortedArgs(t) {
			hash = (hash ^ hash>>29 + hashes[arg]) * 0x9e3779b97f4a7c15
		}
		hashes[t] = hash
	}
	slices.SortStableFunc(conjuncts, compareHashes)

	var key []byte
	numbers := map[*term.Term]uint64{}
	var appendTerm func(t *term.Term)
	appendTerm = func(t *term.Term) {
		key = binary.AppendUvarint(key, numbers[t])
		if numbers[t] != 0 {
			return
		}
		numbers[t] = uint64(len(numbers) + 1)
		key = append(key, byte(t.Op), byte(t.Format), byte(len(t.Args)))
		if t.IsParametric() {
			key = append(key, 0) // no fixed sort has 0 bits
			appendTerm(t.Width)
		} else {
			key = binary.AppendUvarint(key, uint64(t.Bits))
		}
		if t.IsConst() {
			key = append(t.Num.Big().Append(key, 16), ';')
		}
		for _, arg := range getSortedArgs(t) {
			appendTerm(arg)
		}
	}
	for _, conjunct := range conjuncts {
		appendTerm(conjunct)
	}
	return string(key)
}
