// Package analysis combines the read-only analyses that rule guards query, and invalidates their caches.
//
// Unless a query documents otherwise, its result holds immediately before the context op, in every lane that is not
// poison, for every value that an undef may take. A conservative result (false, or no known bits) is always allowed.
package analysis

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/aggregates"
	"github.com/rulegen/rulegen/runtime/analysis/floats"
	"github.com/rulegen/rulegen/runtime/analysis/flow"
	"github.com/rulegen/rulegen/runtime/analysis/integers"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
	"github.com/rulegen/rulegen/runtime/analysis/memory"
	"github.com/rulegen/rulegen/runtime/analysis/poison"
)

// State holds the analyses of one function at a time. Call Reset before the first query, and do not copy a State
// after that.
type State struct {
	context query.Context

	Integers   integers.Analysis
	Floats     floats.Analysis
	Poison     poison.Analysis
	Memory     memory.Analysis
	Flow       flow.Analysis
	Aggregates aggregates.Analysis
}

// Reset binds the analyses to f, discards all cached results and clears the context op.
func (s *State) Reset(f *ir.Func) {
	s.context.Reset(f, &s.Integers)
	s.Integers.Init(&s.context, &s.Floats, &s.Poison)
	s.Floats.Init(&s.context, &s.Poison)
	s.Poison.Init(&s.context)
	s.Memory.Init(&s.context)
	s.Flow.Init(&s.context)
	s.Aggregates.ClearCache()
	s.Invalidate(Change{Kind: EdgesChanged})
}

// ContextOp returns the op before which query results hold, or nil if they hold everywhere.
func (s *State) ContextOp() *ir.Op { return s.context.At }

// SetContextOp makes later query results hold before op, or everywhere if op is nil.
func (s *State) SetContextOp(op *ir.Op) { s.context.At = op }

// DomTree returns the dominator tree, as of the last Reset or [EdgesChanged] invalidation.
func (s *State) DomTree() *ir.Dominators { return &s.context.DomTree }

// ChangeKind classifies a change to the function by the cached results that it preserves.
type ChangeKind uint8

const (
	// EdgesChanged is any change, including one to the control-flow graph. It preserves nothing.
	EdgesChanged ChangeKind = iota
	// OpsChanged is any change that adds no control-flow edge. It preserves the dominator tree.
	OpsChanged
	// ValueRefined is the replacement of [Change.Old] by a value that refines it. Report it before the uses move.
	ValueRefined
	// DeadOpsErased is the removal of ops whose results were unused.
	DeadOpsErased
)

// Change describes one change to the function. The zero Change invalidates everything.
type Change struct {
	Kind ChangeKind
	// Old and New are the operands of ValueRefined. New is nil if Old is erased.
	Old, New *ir.Value
}

// Invalidate discards the cached results that change may falsify. Every change to the function must be reported.
func (s *State) Invalidate(change Change) {
	s.Memory.ClearCache()
	s.Integers.ClearLastComparison()
	switch change.Kind {
	case DeadOpsErased:
		return
	case ValueRefined:
		if !s.context.HasUntrackedDependency && s.Integers.InvalidateDependents(change.Old, change.New) {
			return
		}
	case EdgesChanged:
		s.context.DomTree.Compute(s.context.Func)
	}
	s.Integers.ClearCache()
	s.Floats.ClearCache()
	s.context.HasUntrackedDependency = false
}
