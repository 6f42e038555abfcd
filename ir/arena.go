package ir

import "github.com/rulegen/rulegen/internal/bulk"

// Arena holds the ops, values and blocks of one function at a time. The zero Arena is ready to use.
type Arena struct {
	ops            slab[Op]
	uses           slab[Use]
	args           slab[*Value]
	values         slab[Value]
	blocks         slab[Block]
	incomingBlocks slab[*Block]
	extensions     slab[opExtension]
}

// Reset makes the memory of a available to another function. The previous function must not be used again.
func (a *Arena) Reset() {
	a.ops.reset()
	a.uses.reset()
	a.args.reset()
	a.values.reset()
	a.blocks.reset()
	a.incomingBlocks.reset()
	a.extensions.reset()
}

// slab allocates zeroed elements from chunks that are never reallocated. A chunk's length counts its used elements.
type slab[T any] struct {
	chunks  [][]T
	current int
}

func (s *slab[T]) allocateOne() *T { return &s.allocate(1)[0] }

func (s *slab[T]) allocate(n int) []T {
	for ; ; s.current++ {
		if s.current == len(s.chunks) {
			// The first chunks are small, to limit the memory of a module with many small functions.
			s.chunks = append(s.chunks, bulk.Zeroed[T](nil, max(n, 8<<min(s.current, 7)))[:0])
		}
		chunk := &s.chunks[s.current]
		if used := len(*chunk); used+n <= cap(*chunk) {
			*chunk = (*chunk)[:used+n]
			return (*chunk)[used : used+n : used+n]
		}
	}
}

func (s *slab[T]) reset() {
	for i, chunk := range s.chunks {
		clear(chunk)
		s.chunks[i] = chunk[:0]
	}
	s.current = 0
}
