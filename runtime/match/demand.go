package match

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/vectors"
)

// If an op reads only some bits or lanes of an operand, the driver descends through the ops that compute that operand,
// and tries the rules that may change the other bits or lanes.

const (
	maxDemandedBitsDepth  = 5
	maxDemandedLanesDepth = 10
	// maxLaneUsers limits the users over which the demanded lanes of a vector are collected.
	maxLaneUsers = 16
)

// DemandedUse identifies the use that a [DemandBits] or [DemandLanes] rule rewrites.
type DemandedUse struct {
	// The root is operand OperandIndex of User.
	User         *ir.Op
	OperandIndex int
	// HasOtherUses means that other uses keep the root alive. CoversAllUses means that the rewrite applies to them too.
	HasOtherUses, CoversAllUses bool
	// Path lists the users through which the demand was propagated. The rewrite may falsify their InvalidatedFlags.
	Path             []*ir.Op
	InvalidatedFlags ir.Flags
}

// demandState is the state of a descent. User is nil outside of one.
type demandState struct {
	DemandedUse
	bits  ir.Num
	lanes uint64
}

// DemandedBits returns the bits of the root that its user reads in any lane.
func (c *Context) DemandedBits() ir.Num { return c.demand.bits }

// IsLaneDemanded reports whether a user reads lane i of the root.
func (c *Context) IsLaneDemanded(i int) bool { return i >= 0 && c.demand.lanes>>i&1 != 0 }

// simplifyDemandedOperands descends into each operand that op reads only in part, until one rewrite is committed.
func (c *Context) simplifyDemandedOperands(op *ir.Op) {
	switch op.Def.Kind {
	case ir.Add, ir.Sub, ir.Xor, ir.Select, ir.ZExt, ir.SExt, ir.Load, ir.Store, ir.GEP, ir.Call, ir.Phi, ir.Branch:
		return // These frequent ops demand all of their operands.
	}
	demand := &c.demand
	for i, v := range op.Args {
		fired := false
		if op.Def.Is(ir.Lanewise) {
			if isIntegerOpResult(v) && op.Type.Scalar.Kind == ir.Integer {
				demand.InvalidatedFlags = ir.PoisonFlags
				fired = c.simplifyDemandedBits(op, i, ir.Int(op.Type.Bits, -1))
			}
		} else if isMaskableVector(v.Type) && op.Effects == 0 {
			demand.InvalidatedFlags = ir.Annotated
			fired = c.simplifyDemandedElts(op, i, getAllLanes(op.Type))
		}
		demand.User = nil
		demand.Path = demand.Path[:0]
		demand.HasOtherUses, demand.CoversAllUses = false, false
		if fired {
			return
		}
	}
}

func isIntegerOpResult(v *ir.Value) bool {
	return v.Code != 0 && v.Type.Scalar.Kind == ir.Integer && !v.Type.Index
}

// isMaskableVector reports whether t is a fixed one-dimensional vector whose lanes fit in a bit mask.
func isMaskableVector(t *ir.Type) bool {
	return t.Kind == ir.Vector && t.Lanes() > 0 && t.Len <= vectors.MaxLanes && t.Prefix == ""
}

func getAllLanes(t *ir.Type) uint64 { return ^uint64(0) >> (64 - min(max(t.Lanes(), 1), 64)) }

// matchOperand tries the rules for demand at operand i of user.
func (c *Context) matchOperand(user *ir.Op, i int, demand Demand) bool {
	v := user.Args[i]
	c.demand.User, c.demand.OperandIndex = user, i
	if v.Code == 0 || v.Op.NumResults() > 1 || v.Op.Effects&^ir.Reads != 0 {
		c.demand.HasOtherUses = true // stops the descent
		return false
	}
	c.demand.HasOtherUses = v.OnlyUse() == nil && !c.demand.CoversAllUses
	c.beginVisit(v.Op)
	return c.matchValue(v, demand, 0)
}

// simplifyDemandedBits descends into operand i of user, given the bits that are demanded of user's result.
func (c *Context) simplifyDemandedBits(user *ir.Op, i int, demanded ir.Num) bool {
	c.SetContextOp(nil)
	bits := c.Integers.DemandedBits(user, i, demanded)
	if bits.IsAllOnes() {
		return false
	}
	v := user.Args[i]
	demand := &c.demand
	demand.bits = bits
	demand.Path = append(demand.Path, user)
	if c.matchOperand(user, i, DemandBits) {
		return true
	}
	if !demand.HasOtherUses && len(demand.Path) < maxDemandedBitsDepth && v.Op.Def.Is(ir.Lanewise) {
		for j, arg := range v.Op.Args {
			if isIntegerOpResult(arg) && c.simplifyDemandedBits(v.Op, j, bits) {
				return true
			}
		}
	}
	demand.Path = demand.Path[:len(demand.Path)-1]
	return false
}

// simplifyDemandedElts descends into operand i of user, given the lanes that are demanded of user's result.
func (c *Context) simplifyDemandedElts(user *ir.Op, i int, demanded uint64) bool {
	v := user.Args[i]
	if v.IsConst() || user.Type.Kind == ir.Vector && !isMaskableVector(user.Type) {
		return false
	}
	allLanes := getAllLanes(v.Type)
	lanes := vectors.DemandedLanes(user, i, demanded) & allLanes
	if lanes == allLanes {
		return false
	}
	demand := &c.demand
	demand.Path = append(demand.Path, user)
	demand.lanes = lanes
	demand.CoversAllUses = false
	if c.matchOperand(user, i, DemandLanes) {
		return true
	}
	if demand.HasOtherUses && len(demand.Path) == 1 {
		lanes = computeLanesDemandedByAllUsers(v)
		if lanes != allLanes {
			demand.lanes = lanes
			demand.CoversAllUses = true
			if c.matchOperand(user, i, DemandLanes) {
				return true
			}
		}
	}
	if !demand.HasOtherUses && len(demand.Path) < maxDemandedLanesDepth && v.Op.Effects == 0 && v.OpKind() != ir.Phi {
		for j, arg := range v.Op.Args {
			if isMaskableVector(arg.Type) && c.simplifyDemandedElts(v.Op, j, lanes) {
				return true
			}
		}
	}
	demand.Path = demand.Path[:len(demand.Path)-1]
	return false
}

// computeLanesDemandedByAllUsers returns the union of the lanes of v that its users read.
func computeLanesDemandedByAllUsers(v *ir.Value) (lanes uint64) {
	useCount := 0
	for use := range v.Uses() {
		useCount++
		op := use.User
		isAnalyzable := op.Code != 0 && op.Effects == 0 && op.Flags&ir.Annotated == 0 &&
			(op.Type.Kind != ir.Vector || isMaskableVector(op.Type))
		if useCount > maxLaneUsers || !isAnalyzable {
			return getAllLanes(v.Type)
		}
		lanes |= vectors.DemandedLanes(op, int(use.Index), getAllLanes(op.Type))
	}
	return lanes & getAllLanes(v.Type)
}
