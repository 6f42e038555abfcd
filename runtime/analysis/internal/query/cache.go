package query

import (
	"math"

	"github.com/rulegen/rulegen/ir"
)

// Scope is the set of restrictions on where a result is valid, relative to the context op that it was computed for.
// The union of two scopes is the scope of a result that depends on both.
type Scope uint8

const (
	// FunctionScope results depend on no dominating condition.
	FunctionScope Scope = 0
	// BlockScope results are valid in the block of the context op.
	BlockScope Scope = 1 << 0
	// OpScope results depend on a condition in that block, and are valid only at the context op.
	OpScope Scope = 1<<1 | BlockScope
)

// staleDepth is the depth of an entry that satisfies no lookup.
const staleDepth = math.MinInt8

// Entry is the cached result for one value.
type Entry[T any] struct {
	value *ir.Value
	// at and block are the context op that Result was computed for, and its block.
	at    *ir.Op
	block *ir.Block
	scope Scope
	// depth is the depth limit that Result was computed with, or staleDepth.
	depth int8
	// mayHaveDependents is set if entries of the value's users may depend on this one.
	mayHaveDependents bool

	Result T
}

// Cache maps the values of one function to results of type T. The zero Cache is empty.
type Cache[T any] struct {
	entries []Entry[T]
	// entryIndices maps a value ID to its index in entries. A stale index is detected by comparing the entry's value.
	entryIndices []int32
	// discarded receives the results for detached ops.
	discarded Entry[T]
}

// Len returns the number of entries.
func (c *Cache[T]) Len() int { return len(c.entries) }

// Clear removes all entries in constant time.
func (c *Cache[T]) Clear() { c.entries = c.entries[:0] }

// FindEntry returns the entry of v regardless of its scope and depth, or nil. The pointer is valid until the next
// call of [Cache.EndComputation].
func (c *Cache[T]) FindEntry(v *ir.Value) *Entry[T] {
	if id := uint(v.ID()); id < uint(len(c.entryIndices)) {
		if i := uint(c.entryIndices[id]); i < uint(len(c.entries)) && c.entries[i].value == v {
			return &c.entries[i]
		}
	}
	return nil
}

// Lookup returns the result for v if it is valid at the context op and was computed with at least depth, or nil.
// On a hit, it narrows the scope of the current computation to that of the entry.
func (c *Cache[T]) Lookup(context *Context, v *ir.Value, depth int) *T {
	entry := c.FindEntry(v)
	if entry == nil || int(entry.depth) < depth {
		return nil
	}
	if at := context.At; entry.scope != FunctionScope && entry.at != at {
		if entry.scope == OpScope || at == nil || entry.block != at.Block {
			return nil
		}
	}
	context.Scope |= entry.scope
	return &entry.Result
}

// BeginComputation starts to track the scope of a new result. It returns the scope of the enclosing computation,
// for [Cache.EndComputation].
func (c *Context) BeginComputation() (outer Scope) {
	outer = c.Scope
	c.Scope = FunctionScope
	return outer
}

// EndComputation records the scope and depth of the result for v, and returns where the caller stores that result.
func (c *Cache[T]) EndComputation(context *Context, outer Scope, v *ir.Value, depth int) *T {
	entry := c.FindEntry(v)
	if entry == nil {
		entry = c.addEntry(v)
	}
	entry.at, entry.block = context.At, nil
	if context.At != nil {
		entry.block = context.At.Block
	}
	entry.scope = context.Scope
	entry.depth = int8(depth)
	entry.mayHaveDependents = true
	context.Scope |= outer
	return &entry.Result
}

func (c *Cache[T]) addEntry(v *ir.Value) *Entry[T] {
	block := v.Block()
	if block == nil {
		return &c.discarded
	}
	if missing := block.Func.NumValueIDs() - len(c.entryIndices); missing > 0 {
		c.entryIndices = append(c.entryIndices, make([]int32, missing)...)
	}
	c.entryIndices[v.ID()] = int32(len(c.entries))
	c.entries = append(c.entries, Entry[T]{value: v})
	return &c.entries[len(c.entries)-1]
}

// MarkStale makes lookups of v miss. [Cache.FindEntry] still finds its result.
func (c *Cache[T]) MarkStale(v *ir.Value) {
	if entry := c.FindEntry(v); entry != nil {
		entry.depth = staleDepth
	}
}

// InvalidateTransitively zeroes the entries of v and its transitive users, following at most useBudget uses. It
// returns the remaining budget, which is negative if the walk is incomplete.
func (c *Cache[T]) InvalidateTransitively(v *ir.Value, useBudget int) int {
	entry := c.FindEntry(v)
	if entry == nil || !entry.mayHaveDependents {
		return useBudget
	}
	*entry = Entry[T]{value: v, depth: staleDepth}
	for use := range v.Uses() {
		useBudget = c.InvalidateTransitively(&use.User.Value, useBudget-1)
		if useBudget < 0 {
			break
		}
	}
	return useBudget
}
