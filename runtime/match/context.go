// Package match runs compiled rules at one op.
//
// Generated code and the interpreter define a [Matcher] for each opcode, and call the methods of [Context] to query
// analyses and to build results. Package runtime uses a [Driver] to find rewrites, and commits them.
package match

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/runtime/analysis"
)

const (
	// maxFreeDepth limits the nesting of `free`.
	maxFreeDepth = 6
	// maxFoldDepth limits the nesting of `simplify`, and of folding while ops are created.
	maxFoldDepth = 3
	// maxSimplifyCalls limits such nested attempts in one visit, since their number could double with each level.
	maxSimplifyCalls = 256
)

// Context is the state with which a case runs. The embedded analyses answer for the position of the case's root.
type Context struct {
	analysis.State
	// Interpreter holds the variables of rules that are loaded at run time.
	Interpreter interface{ ForInterpreter() }

	rules  *RuleTable
	config Config

	fn *ir.Func
	// hasIndexType is set if fn may have values of MLIR's index type.
	hasIndexType bool
	// dialect is the dialect of the visited op, in which results are created.
	dialect      *ir.Dialect
	dialectIndex uint8

	// frames[0] matches the op in the function. Each later frame matches a detached op for one level of nesting.
	frames        [maxFreeDepth + maxFoldDepth + 2]frame
	depth         int
	simplifyCalls int
	// newOps are inserted but not yet committed, and innerRules are the rules that folded ops on the way.
	newOps     []*ir.Op
	innerRules []int
	// result is what the last case yielded, or nil for an erasure.
	result *ir.Value
	// hasFailed is set by an operation that has no valid result. It makes the case decline.
	hasFailed bool

	demand  demandState
	rewrite Rewrite
	scratch
}

// frame is the state of one level of nested matching.
type frame struct {
	detachedOp ir.Op
	args       []*ir.Value
	candidates Candidates
	// insertionPoint is the op before which the matched op is, or would be inserted. It may be nil.
	insertionPoint *ir.Op
	// traits are those of the running case.
	traits Traits
	// foldDepth counts the levels of `simplify` down to this frame.
	foldDepth int
	// keepsFlags is false if the result flags of the running case are not valid for the index type.
	keepsFlags bool
	// noContextOp means that facts at insertionPoint must not be used.
	noContextOp bool
}

func (c *Context) currentFrame() *frame { return &c.frames[c.depth] }

// beginVisit prepares for matching at op.
func (c *Context) beginVisit(op *ir.Op) {
	c.dialect = c.rules.opTable.Dialects[op.Def.Dialect]
	c.dialectIndex = uint8(op.Def.Dialect)
	c.simplifyCalls = 0
	c.frames[0].insertionPoint = op
	c.frames[0].traits = 0
	c.releaseLists()
}

// YieldValue ends a case with its result, which is nil if it could not be built.
func (c *Context) YieldValue(result *ir.Value) Outcome {
	c.result = result
	if result == nil {
		return Declined
	}
	return Fired
}

// EraseRoot ends a case that erases its root.
func (c *Context) EraseRoot() Outcome {
	c.result = nil
	return Fired
}

// Dominates reports whether v is defined before the op of user on every path.
func (c *Context) Dominates(v, user *ir.Value) bool {
	if v.IsConst() {
		return true
	}
	op := c.getPosition(user)
	return op != nil && (op.Def.Kind != ir.Phi || v.Block() != op.Block) && c.DomTree().IsAvailableAt(v, op)
}

// DominatesBlock reports whether v is defined on entry to the block of user on every path.
func (c *Context) DominatesBlock(v, user *ir.Value) bool {
	if v.IsConst() {
		return true
	}
	op := c.getPosition(user)
	return op != nil && (v.Op == nil || v.Block() != op.Block) && c.DomTree().IsAvailableAt(v, op)
}

// getPosition returns the op of v, or the current insertion point if that op is detached.
func (c *Context) getPosition(v *ir.Value) *ir.Op {
	if v.Op != nil && v.Op.Block == nil {
		return c.currentFrame().insertionPoint
	}
	return v.Op
}

// InDomain reports whether arguments are in table, the checked domain of the running case. It is the last test of a
// case. Where the case was checked only without result flags, it makes the ops that the case creates drop them.
func (c *Context) InDomain(table domain.Domain, arguments ...domain.Argument) bool {
	membership := table.Lookup(arguments...)
	if membership == domain.InsideWithoutFlags {
		c.currentFrame().keepsFlags = false
	}
	return membership != domain.Outside
}
