package mlir

import (
	"errors"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// constantUse is a use of a constant op. Such an op is in no block, so [ir.SSAVerifier] does not see it.
type constantUse struct {
	use           *ir.Use
	definingBlock *ir.Block
	// isForward means that the use precedes the definition in the text.
	isForward bool
}

// verifyDominance checks that each definition in the current function dominates its uses.
func (r *funcParser) verifyDominance() {
	r.ssa.Reset(r.fn.Func)
	hasGraphRegion := false
	for op := range r.fn.Ops() {
		err := r.ssa.CheckOp(op)
		if err == nil {
			continue
		}
		isInGraphRegion := func(v *ir.Value) bool { return v.Const == nil && mayBeGraph(v.Block().Region) }
		if !slices.ContainsFunc(op.Args, isInGraphRegion) {
			r.failAt(int(op.Text.Start), "%s", err.Message)
		}
		hasGraphRegion = true
	}
	for _, c := range r.constantUses {
		if !r.constantDominatesUse(c) {
			r.failAt(int(c.use.User.Text.Start), "the definition of %s does not dominate this use",
				r.fn.sliceText(c.use.Text))
		}
	}
	if hasGraphRegion {
		r.fn.NoOpt = true
	} else if r.opts.Verify {
		r.verifyDataStructures()
	}
}

// verifyDataStructures runs [ir.Func.Verify], which also checks the use lists that the parser built.
func (r *funcParser) verifyDataStructures() {
	if err, ok := errors.AsType[*ir.VerifyError](r.fn.Verify()); ok {
		offset := r.fn.start
		if err.Op != nil {
			offset = int(err.Op.Text.Start)
		}
		r.failAt(offset, "%s", err.Message)
	}
}

// mayBeGraph is [ir.Region.MayBeGraph], and is also true of a user's op: its definition states no region kind.
func mayBeGraph(region *ir.Region) bool {
	return region.MayBeGraph() ||
		region.Parent != nil && region.Entry().Next() == nil && !isStandardOp(region.Parent.Def)
}

func (r *funcParser) constantDominatesUse(c constantUse) bool {
	block, region := c.use.User.Block, c.definingBlock.Region
	for block.Region != region && block.Region.Parent != nil {
		block = block.Region.Parent.Block
	}
	if block == c.definingBlock && (!c.isForward || mayBeGraph(region)) {
		return true
	}
	tree := r.ssa.Dominators()
	return !tree.IsReachable(c.use.User.Block) || block != c.definingBlock && tree.Dominates(c.definingBlock, block)
}
