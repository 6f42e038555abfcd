// Package query holds what all analyses share: the function, the context op, the dominator tree, attribute facts,
// and the cache of depth-limited results.
package query

import "github.com/rulegen/rulegen/ir"

const (
	// MaxDepth limits the recursion of a query through operands. It also terminates walks around cycles.
	MaxDepth = 6
	// MaxRelationDepth limits the number of ops between two values that a query relates structurally.
	MaxRelationDepth = 2
	// MaxChainLength limits linear walks along operands, users or adjacent ops.
	MaxChainLength = 12
	// maxPhiOperands is the operand count of the largest phi that a query looks through.
	maxPhiOperands = 16
)

// Context is the state that is common to all queries on one function.
type Context struct {
	Func *ir.Func
	// At is the context op, before which results must hold. It is nil for results that hold everywhere.
	At      *ir.Op
	DomTree ir.Dominators
	// Scope is the validity scope of the result that is being computed.
	Scope Scope
	// HasUntrackedDependency is set if a cached result may depend on a value through values without cache entries.
	// [Cache.InvalidateTransitively] would miss such a result.
	HasUntrackedDependency bool
	// Integers gives the float and poison analyses access to the integer analysis, which imports them.
	Integers BoundsProvider

	attributeFacts map[*ir.Value]ir.Facts // caches Func.Source.Facts, which parses on every call
}

// Bounds are the inclusive unsigned and signed ranges of an integer.
type Bounds struct {
	UMin, UMax uint64
	SMin, SMax int64
}

// MaxMagnitude returns the greatest absolute value in the signed range.
func (b Bounds) MaxMagnitude() uint64 { return max(uint64(-min(b.SMin, 0)), uint64(max(b.SMax, 0))) }

// BoundsProvider computes the ranges of integers.
type BoundsProvider interface {
	// ComputeBounds returns the ranges of v, recursing up to depth. ok is false if the type of v is not tracked.
	ComputeBounds(v *ir.Value, depth int) (bounds Bounds, ok bool)
}

// Reset binds the context to f. The caller recomputes DomTree.
func (c *Context) Reset(f *ir.Func, integers BoundsProvider) {
	c.Func = f
	c.At = nil
	c.Integers = integers
	clear(c.attributeFacts)
}

// AttributeFacts returns what attributes, metadata and linkage state about a parameter, a global or an annotated op.
func (c *Context) AttributeFacts(v *ir.Value) ir.Facts {
	switch {
	case c.Func.Source == nil:
	case v.Op != nil && v.Op.Flags&ir.Annotated != 0 && v.Op.Block != nil,
		v.Const != nil && v.Const.Kind == ir.GlobalConst,
		v.Op == nil && v.Const == nil && v.Block() == c.Func.Body.Entry():
		facts, ok := c.attributeFacts[v]
		if !ok {
			if c.attributeFacts == nil {
				c.attributeFacts = map[*ir.Value]ir.Facts{}
			}
			facts = c.Func.Source.Facts(v)
			c.attributeFacts[v] = facts
		}
		return facts
	}
	return ir.Facts{}
}

// IsNullInvalid reports whether no object can have address 0 in the address space of pointer type t.
func (c *Context) IsNullInvalid(t *ir.Type) bool { return t.Space == 0 && !c.Func.NullIsValid }

// SavedPosition is a context op and a scope to restore.
type SavedPosition struct {
	at    *ir.Op
	scope Scope
}

// EnterPredecessor moves the context op to the terminator of a phi's incoming block, where facts about the incoming
// value apply. Facts at the users of the phi may describe a later loop iteration.
func (c *Context) EnterPredecessor(predecessor *ir.Block) SavedPosition {
	saved := SavedPosition{c.At, c.Scope}
	c.At = predecessor.Last()
	return saved
}

// RestorePosition undoes [Context.EnterPredecessor].
func (c *Context) RestorePosition(saved SavedPosition) { c.At, c.Scope = saved.at, saved.scope }

// ComputeIncomingDepth returns the depth limit for the operands of phi, or -1 if they must not be visited. The limit
// is halved, since phis have many operands and form cycles.
func ComputeIncomingDepth(phi *ir.Op, depth int) int {
	if phi.Block == nil || len(phi.Args) > maxPhiOperands || len(phi.IncomingBlocks()) != len(phi.Args) {
		return -1
	}
	return min(depth-1, depth/2)
}

// IsDetached reports whether v is the result of an op that is in no block. Such ops are reused, so results about
// them must not be cached.
func IsDetached(v *ir.Value) bool { return v.Op != nil && v.Op.Block == nil }

// LowBits returns a mask of the n least significant bits, for n >= 0.
func LowBits(n int) uint64 { return 1<<uint(n) - 1 }
