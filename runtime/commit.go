package runtime

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/match"
)

// commitRewrite applies rewrite to the function if it is legal, profitable and allowed, and reports whether it did.
func (r *Rewriter) commitRewrite(rewrite *match.Rewrite) bool {
	root := rewrite.Root.Op
	if !r.isLegal(rewrite) || !r.isProfitable(rewrite) || !r.isRewriteAllowed() {
		return false
	}
	sizeBefore := r.fn.Size() - len(rewrite.NewOps)
	r.notifyFiring(rewrite)
	copyLocation(root, rewrite.NewOps)
	r.analyses.Invalidate(analysis.Change{Kind: analysis.ValueRefined, Old: rewrite.Root, New: rewrite.Result})
	switch {
	case isInPlaceUpdate(rewrite):
		r.updateInPlace(root, rewrite.Result.Op)
	case rewrite.DemandedUse != nil:
		r.replaceDemandedUse(rewrite)
	default:
		r.replaceRoot(rewrite)
	}
	// The first new op is visited first.
	for _, op := range slices.Backward(rewrite.NewOps) {
		r.worklist.Push(op)
	}
	if rewrite.DemandedUse != nil || root.Effects&ir.IsTerminator != 0 {
		r.analyses.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
	}
	if cycle := r.cycles.recordRewrite(rewrite.Name, r.fn.Size()); cycle != nil {
		r.err = &CycleError{Func: r.fn.Name, Rules: cycle}
	}
	r.finishRewrite(rewrite.Rule, rewrite.Name, sizeBefore)
	return true
}

func (r *Rewriter) isRewriteAllowed() bool { return r.opts.Allow == nil || r.opts.Allow() }

// finishRewrite notifies the observer, and verifies the function if [Options.Verify] is set.
func (r *Rewriter) finishRewrite(rule int, name string, sizeBefore int) {
	r.isChanged = true
	if r.opts.Observer != nil {
		r.opts.Observer.Fired(rule, sizeBefore-r.fn.Size())
	}
	if r.opts.Verify {
		if err := r.fn.Verify(); err != nil {
			r.err = fmt.Errorf("%s left @%s invalid: %w", name, r.fn.Name, err)
		}
	}
}

// copyLocation sets the origin of newOps, from which they take their debug location and metadata.
func copyLocation(root *ir.Op, newOps []*ir.Op) {
	for _, op := range newOps {
		origin := root
		isRead := op.Effects&ir.Reads != 0
		// A new access replaces the operand of root before which it is inserted. For a phi, that position is arbitrary.
		next := op.Next()
		if isRead && next.Def == op.Def && root.Def.Kind != ir.Phi && slices.Contains(root.Args, &next.Value) {
			origin = next
		}
		switch {
		case !origin.IsNew():
			op.Origin = origin
		case isRead && origin.Effects == 0:
			// origin may derive from an access to other bytes, whose metadata does not apply to op.
			op.Origin = nil
		default:
			op.Origin = origin.Origin
		}
	}
}

// updateInPlace gives op the operands, flags and attributes of replacement, and erases replacement.
func (r *Rewriter) updateInPlace(op, replacement *ir.Op) {
	op.SetFlags(replacement.Flags | op.Flags&ir.Annotated)
	if !haveSameAttrs(op, replacement) {
		op.SetAttrs(replacement.Attrs)
	}
	r.worklist.EnqueueUsers(&op.Value)
	r.worklist.Push(op)
	for i, v := range replacement.Args {
		if old := op.Args[i]; old != v {
			if old.Type != v.Type {
				op.SetAttrs(op.Attrs) // marks op as edited, since its source text spells the old type
			}
			r.worklist.ReplaceOperand(op, i, v)
		}
	}
	replacement.Erase()
}

// replaceRoot replaces all uses of the root by the result, and erases the root unless another of its results is used.
func (r *Rewriter) replaceRoot(rewrite *match.Rewrite) {
	root, result := rewrite.Root, rewrite.Result
	if result != nil && root.Op.Effects&ir.IsTerminator != 0 {
		r.removeEdges(root.Op, result.Op)
	}
	if result != nil && root.Type.Kind != ir.Void {
		if isResultNew(rewrite) {
			result.Name = root.Name
		}
		r.worklist.EnqueueUsers(root)
		root.ReplaceAllUses(result)
	}
	if op := root.Op; len(op.Def.Results) <= 1 || op.IsTriviallyDead() {
		r.worklist.EraseOp(op)
	} else {
		r.worklist.Push(op)
	}
}

// replaceDemandedUse replaces the root in the uses whose demanded bits or lanes the result preserves.
func (r *Rewriter) replaceDemandedUse(rewrite *match.Rewrite) {
	demanded, result := rewrite.DemandedUse, rewrite.Result
	for _, op := range demanded.Path {
		op.SetFlags(op.Flags &^ demanded.InvalidatedFlags)
		r.worklist.Push(op)
	}
	if n := len(rewrite.NewOps); n > 0 && result.Op == rewrite.NewOps[n-1] && !demanded.HasOtherUses {
		result.Name = rewrite.Root.Name
	}
	if !demanded.CoversAllUses {
		r.worklist.ReplaceOperand(demanded.User, demanded.OperandIndex, result)
		return
	}
	// ReplaceAllUses would redirect debug records to a value that differs in the other lanes.
	for use := range rewrite.Root.Uses() {
		r.worklist.ReplaceOperand(use.User, int(use.Index), result)
	}
}
