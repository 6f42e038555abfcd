package runtime

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/match"
)

// A step is a rewrite that applies to every op or block, so that no pattern can describe it. Like a rule, it is listed
// by [Rewriter.Rules], reported to the [Observer], and subject to [Options.Allow].
const (
	// CommuteStep moves the constant operand of a commutative op to the right, where patterns expect it.
	CommuteStep = "engine.commute"
	// DeadCodeStep erases an op that has no uses and no effects. The ops that a rule makes dead are erased as part of
	// that rule's rewrite.
	DeadCodeStep = "engine.dead_code"
	// UnreachableBlocksStep erases all blocks that cannot be reached from the entry block.
	UnreachableBlocksStep = "engine.unreachable_blocks"
)

// IsStep reports whether name, an element of [Rewriter.Rules], is a step rather than a rule.
func IsStep(name string) bool {
	return name == CommuteStep || name == DeadCodeStep || name == UnreachableBlocksStep
}

type step struct {
	name      string
	isEnabled bool
	// ruleIndex is the index of name in [Rewriter.Rules].
	ruleIndex int
}

// newStep returns the step called name, and adds it to r.ruleNames if it is enabled and rules are listed.
func (r *Rewriter) newStep(name string) step {
	s := step{name: name, ruleIndex: len(r.ruleNames)}
	s.isEnabled = r.opts.StepEnabled == nil || r.opts.StepEnabled(name)
	if s.isEnabled && r.ruleNames != nil {
		r.ruleNames = append(r.ruleNames, name)
	}
	return s
}

func (r *Rewriter) isStepAllowed(s *step) bool { return s.isEnabled && r.isRewriteAllowed() }

// beginErasure notifies the observer that s is about to erase op. It returns the size of the function.
func (r *Rewriter) beginErasure(s *step, op *ir.Op) (sizeBefore int) {
	if r.opts.Observer != nil {
		r.opts.Observer.Firing(s.ruleIndex, &op.Value, nil, nil, false)
	}
	return r.fn.Size()
}

// eraseDeadOp erases the trivially dead op if the step is allowed. With isTransitive, it also erases the operands that
// become dead, and enqueues those that lose a use.
func (r *Rewriter) eraseDeadOp(op *ir.Op, isTransitive bool) {
	if !r.isStepAllowed(&r.deadCode) {
		return
	}
	sizeBefore := r.beginErasure(&r.deadCode, op)
	if isTransitive {
		r.worklist.EraseOp(op)
	} else {
		op.Erase()
	}
	r.analyses.Invalidate(analysis.Change{Kind: analysis.DeadOpsErased})
	r.finishRewrite(r.deadCode.ruleIndex, DeadCodeStep, sizeBefore)
}

// canonicalizeOperandOrder commutes op if it has a constant on the left and the step is allowed.
func (r *Rewriter) canonicalizeOperandOrder(op *ir.Op) {
	if !match.ShouldCommute(op) || !r.isStepAllowed(&r.commute) {
		return
	}
	if r.opts.Observer != nil {
		// The observer expects the result as a new op, as for a rule that updates its root in place.
		commuted := r.fn.NewOpFromDetached(op)
		op.Block.Insert(commuted, op)
		commuted.Commute()
		r.opts.Observer.Firing(r.commute.ruleIndex, &op.Value, &commuted.Value, []*ir.Op{commuted}, false)
		commuted.Erase()
	}
	op.Commute()
	r.finishRewrite(r.commute.ruleIndex, CommuteStep, r.fn.Size())
}

// removeUnreachableBlocks erases the unreachable blocks if the step is allowed. The observer receives the last op of
// the first such block as the root.
func (r *Rewriter) removeUnreachableBlocks() {
	blocks := r.findRemovableBlocks()
	index := slices.IndexFunc(blocks, func(block *ir.Block) bool { return block.Last() != nil })
	if index < 0 || !r.isStepAllowed(&r.unreachableBlocks) {
		return
	}
	sizeBefore := r.beginErasure(&r.unreachableBlocks, blocks[index].Last())
	r.eraseBlocks(blocks)
	r.finishRewrite(r.unreachableBlocks.ruleIndex, UnreachableBlocksStep, sizeBefore)
}
