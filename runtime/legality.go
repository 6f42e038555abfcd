package runtime

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

// maxCountedOps limits the ops that countRemovedOps visits.
const maxCountedOps = 64

// isLegal reports whether committing rewrite changes the function and leaves it valid.
func (r *Rewriter) isLegal(rewrite *match.Rewrite) bool {
	root, result := rewrite.Root.Op, rewrite.Result
	isNew, isInPlace := isResultNew(rewrite), isInPlaceUpdate(rewrite)
	for _, op := range rewrite.NewOps {
		// A new call would have no attributes or calling convention, so a call may only be updated in place.
		if op.Def.Kind == ir.Call && (!isInPlace || op != result.Op) {
			return false
		}
	}
	isNewTerminator := isNew && result.Op.Effects&ir.IsTerminator != 0
	switch {
	case result == nil:
		return rewrite.Root.IsUnused()
	case isInPlace && haveSameOperandsAndAttrs(root, result.Op):
		return root.Flags&^ir.Annotated != result.Op.Flags
	case root.Effects&ir.IsTerminator != 0:
		return isNewTerminator && canRemoveEdges(root, result.Op)
	case isNewTerminator:
		return false
	case !areRequirementsPreserved(rewrite):
		return false
	case rewrite.Traits&match.NeedsDominanceCheck != 0 && !isNew:
		return r.dominatesRoot(result, root)
	}
	return true
}

// areRequirementsPreserved reports whether every op whose operands rewrite changes accepts the new operands.
func areRequirementsPreserved(rewrite *match.Rewrite) bool {
	root, result := rewrite.Root, rewrite.Result
	if isInPlaceUpdate(rewrite) {
		for i, v := range result.Op.Args {
			if !acceptsOperand(root.Op, i, v) {
				return false
			}
		}
		return true
	}
	if demanded := rewrite.DemandedUse; demanded != nil && !demanded.CoversAllUses {
		return acceptsOperand(demanded.User, demanded.OperandIndex, result)
	}
	for use := range root.Uses() {
		if !acceptsOperand(use.User, int(use.Index), result) {
			return false
		}
	}
	return true
}

// acceptsOperand reports whether op satisfies [ir.OpDef.Requires] with v as operand i. An op that already violates
// its requirements accepts any operand.
func acceptsOperand(op *ir.Op, i int, v *ir.Value) bool {
	requires := op.Def.Requires
	if requires == nil {
		return true
	}
	// The use lists stay unchanged, since requires only reads the operands.
	original := op.Args[i]
	op.Args[i] = v
	isSatisfied := requires(op)
	op.Args[i] = original
	return isSatisfied || !requires(op)
}

// dominatesRoot reports whether the existing value v is available wherever the result of root is.
func (r *Rewriter) dominatesRoot(v *ir.Value, root *ir.Op) bool {
	if root.Def.Kind == ir.Phi && v.Block() == root.Block {
		return v.OpKind() == ir.Phi
	}
	return r.analyses.DomTree().IsAvailableAt(v, root)
}

func isResultNew(rewrite *match.Rewrite) bool {
	return rewrite.Result != nil && slices.Contains(rewrite.NewOps, rewrite.Result.Op)
}

// isInPlaceUpdate reports whether the root can be modified to equal the result, and so keep its attributes and
// metadata. Those may constrain operands too, so operands change only in a load, store or call.
func isInPlaceUpdate(rewrite *match.Rewrite) bool {
	if !isResultNew(rewrite) || rewrite.DemandedUse != nil {
		return false
	}
	root, result := rewrite.Root.Op, rewrite.Result.Op
	if root.Def != result.Def || len(root.Args) != len(result.Args) {
		return false
	}
	switch root.Def.Kind {
	case ir.Load, ir.Store:
		return result.Next() == root
	case ir.Call:
		return slices.EqualFunc(root.Args, result.Args, func(a, b *ir.Value) bool { return a.Type == b.Type })
	}
	return haveSameOperandsAndAttrs(root, result) && slices.Equal(root.IncomingBlocks(), result.IncomingBlocks())
}

func haveSameOperandsAndAttrs(a, b *ir.Op) bool {
	return slices.Equal(a.Args, b.Args) && haveSameAttrs(a, b)
}

func haveSameAttrs(a, b *ir.Op) bool {
	return a.Pred == b.Pred && a.Nat == b.Nat && a.Attrs.Elem == b.Attrs.Elem && slices.Equal(a.List, b.List)
}

// isProfitable reports whether a `shrinks` rule removes more ops than it creates. It is true for other rules.
func (r *Rewriter) isProfitable(rewrite *match.Rewrite) bool {
	return rewrite.Traits&match.Shrinks == 0 || r.countRemovedOps(rewrite.Root.Op, rewrite.Result) > len(rewrite.NewOps)
}

// countRemovedOps returns how many ops become dead if result replaces root, including root.
func (r *Rewriter) countRemovedOps(root *ir.Op, result *ir.Value) int {
	removed := append(r.removedOps[:0], root)
	for i := 0; i < len(removed) && len(removed) < maxCountedOps; i++ {
		for _, v := range removed[i].Args {
			isRemovable := v.Op != nil && v != result && v.Op.Effects&^ir.Reads == 0 && v.Op.NumResults() <= 1
			if isRemovable && !slices.Contains(removed, v.Op) && isUsedOnlyBy(v, removed) {
				removed = append(removed, v.Op)
			}
		}
	}
	r.removedOps = removed[:0]
	return len(removed)
}

func isUsedOnlyBy(v *ir.Value, users []*ir.Op) bool {
	for use := range v.Uses() {
		if !slices.Contains(users, use.User) {
			return false
		}
	}
	return true
}
