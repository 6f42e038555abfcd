package synth

import (
	"iter"
	"math/rand/v2"

	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// space is the set of all points of a rule's symbols at small sorts. It has the sort of each symbol.
type space []expr.Sort

func newSpace(machine *eval.Machine) (symbols space) {
	for _, symbol := range machine.Rule.Symbols {
		symbols = append(symbols, machine.Sorts[symbol.Class])
	}
	return symbols
}

// countPoints returns the size of s, saturated at 2^40.
func (s space) countPoints() int {
	bits := 0
	for _, sort := range s {
		bits += sort.Bits
	}
	return 1 << min(bits, 40)
}

// enumeratePoints yields every point once. The order is scrambled, so that a prefix is a uniform sample.
func (s space) enumeratePoints() iter.Seq[*expr.Point] {
	return func(yield func(*expr.Point) bool) {
		const oddMultiplier = 0x9e3779b97f4a7c15
		count := uint64(s.countPoints())
		var point expr.Point
		for i := range count {
			code := i * oddMultiplier % count
			code = (code ^ code>>5) * oddMultiplier % count
			for k, sort := range s {
				point[k] = uint8(code % (1 << sort.Bits))
				code >>= sort.Bits
			}
			if !yield(&point) {
				return
			}
		}
	}
}

// generatePoint returns a random point whose values are often special or related to each other.
func (s space) generatePoint(rng *rand.Rand) (point expr.Point) {
	related := make([]ir.Num, 0, len(s))
	for _, i := range rng.Perm(len(s)) {
		related = append(related, eval.GenerateNumber(rng, s[i], related))
		point[i] = uint8(related[len(related)-1].Uint64())
	}
	return point
}

// mutatePoint changes one value of point.
func (s space) mutatePoint(rng *rand.Rand, point *expr.Point) {
	i := rng.IntN(len(s))
	bits := s[i].Bits
	values := [...]int{
		rng.IntN(1 << bits), rng.IntN(bits + 1), int(point[i]) ^ 1<<rng.IntN(bits), int(point[i]) + 2*rng.IntN(2) - 1,
	}
	point[i] = uint8(values[rng.IntN(len(values))] & (1<<bits - 1))
}

// convertPoint maps a point of the space from to a point of s that is likely to satisfy the same relations. Repeating
// one bit position in every value preserves bitwise relations, and extending a value preserves arithmetic ones.
func (s space) convertPoint(rng *rand.Rand, from space, point expr.Point) expr.Point {
	position := rng.IntN(expr.MaxSmallBits)
	for i, sort := range s {
		value := from[i].NewNum(uint64(point[i]))
		addedBits := sort.Bits - from[i].Bits
		switch strategy := rng.IntN(6); {
		case sort.IsFloat():
			value = value.Convert(sort.Format)
		case addedBits <= 0 || strategy == 0:
			value = value.SExtOrTrunc(sort.Bits)
		case strategy == 1:
			value = value.ZExtOrTrunc(sort.Bits).Add(ir.Int(sort.Bits, addedBits))
		default:
			bits, repeated := uint64(point[i]), position%from[i].Bits
			for range addedBits {
				bits = bits>>repeated<<(repeated+1) | bits&(2<<repeated-1)
			}
			value = sort.NewNum(bits)
		}
		point[i] = uint8(value.Uint64())
	}
	return point
}
