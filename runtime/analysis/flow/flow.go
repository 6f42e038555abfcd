// Package flow answers queries about phis, branches and reachability.
package flow

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
	"github.com/rulegen/rulegen/runtime/analysis/memory"
)

// Analysis answers queries about control flow. It caches nothing.
type Analysis struct {
	context *query.Context
}

// Init binds the analysis to context.
func (an *Analysis) Init(context *query.Context) { an.context = context }

// KnownSwitchSuccessor returns the label to which terminator always branches, if it is a switch on a constant or a
// switch whose labels are all equal. Otherwise it returns nil.
func KnownSwitchSuccessor(terminator *ir.Value) *ir.Value {
	if terminator.OpKind() != ir.Switch {
		return nil
	}
	condition, defaultLabel := terminator.Arg(0), terminator.Arg(1)
	if !isLabelWithoutArgs(defaultLabel) {
		return nil
	}
	_, isConstant := condition.SplatValue()
	for pair := range slices.Chunk(terminator.Op.Args[2:], 2) {
		switch {
		case len(pair) < 2 || !isLabelWithoutArgs(pair[1]):
			return nil
		case isConstant && pair[0] == condition:
			return pair[1]
		case !isConstant && pair[1] != defaultLabel:
			return nil
		}
	}
	return defaultLabel
}

func isLabelWithoutArgs(v *ir.Value) bool { return v.IsLabel() && len(v.Block().Args) == 0 }

// PhiBranchCondition returns the condition of the branch or switch that selects among the constants of phi, if
// on every edge the constant equals that condition, or its complement if isInverted is set. Otherwise it returns nil.
func (an *Analysis) PhiBranchCondition(phi *ir.Value, isInverted bool) *ir.Value {
	if phi.OpKind() != ir.Phi || phi.Type.Kind != ir.Integer || len(phi.Op.Args) > maxPhiSetSize {
		return nil
	}
	block, tree := phi.Op.Block, &an.context.DomTree
	if block == nil || !phi.Arg(0).IsConst() || !tree.IsReachable(block) || tree.ImmediateDominator(block) == nil {
		return nil
	}
	terminator := tree.ImmediateDominator(block).Last()
	if terminator == nil || terminator.Def.Kind != ir.Branch && terminator.Def.Kind != ir.Switch {
		return nil
	}
	if terminator.Args[0].Type != phi.Type || len(terminator.Args) > maxScannedOperands {
		return nil
	}
	for i, predecessor := range phi.Op.IncomingBlocks() {
		n, ok := phi.Arg(i).SplatValue()
		if !ok {
			return nil
		}
		if isInverted {
			n = n.Not()
		}
		successor := findExclusiveSuccessor(terminator, phi.Type.Number(n))
		if predecessor == terminator.Block && successor == block {
			continue
		}
		if successor == nil || successor.Label.OnlyUse() == nil || !tree.Dominates(successor, predecessor) {
			return nil
		}
	}
	return terminator.Args[0]
}

// findExclusiveSuccessor returns the block to which a branch or switch goes if and only if its condition equals
// constant, or nil.
func findExclusiveSuccessor(terminator *ir.Op, constant *ir.Value) *ir.Block {
	args := terminator.Args
	var label *ir.Value
	switch caseIndex := slices.Index(args[1:], constant); {
	case terminator.Def.Kind == ir.Branch && constant.IsZero():
		label = args[2]
	case terminator.Def.Kind == ir.Branch:
		label = args[1]
	case caseIndex >= 0:
		label = args[caseIndex+2]
	default:
		return nil
	}
	if slices.Contains(args[slices.Index(args, label)+1:], label) {
		return nil
	}
	return label.Block()
}

// IsFollowedByUnreachable reports whether execution always continues from the op of v to an unreachable terminator in
// the same block, with no observable effect in between.
func (an *Analysis) IsFollowedByUnreachable(v *ir.Value) bool {
	op := v.Op
	if op == nil || op.Block == nil || an.context.Func.Sanitized || op.Block.Last().Def.Kind != ir.Unreachable {
		return false
	}
	for range query.MaxChainLength {
		if op.Def.Kind == ir.Unreachable {
			return true
		}
		if memory.IsBarrier(op) || op.Effects&ir.MayNotReturn != 0 {
			break
		}
		op = op.Next()
	}
	return false
}
