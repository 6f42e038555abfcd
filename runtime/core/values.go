package core

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// maxUsers limits a walk over a use list, which would be quadratic if every user repeated it.
const maxUsers = 256

// HasOneUse reports whether v has exactly one use.
func HasOneUse(v *ir.Value) bool { return v.OnlyUse() != nil }

// IsUnused reports whether v is a result or argument with no use.
func IsUnused(v *ir.Value) bool { return v.Const == nil && v.IsUnused() }

// IsOp reports whether v is the result of an op.
func IsOp(v *ir.Value) bool { return v.Op != nil }

// HasOpcode reports whether v is the result of an op with the opcode code.
func HasOpcode(v *ir.Value, code ir.Opcode) bool { return v.Code == code }

// HasOnlyUsersOfKind reports whether v has between 1 and maxUsers users, all with the opcode code.
func HasOnlyUsersOfKind(v *ir.Value, code ir.Opcode) bool {
	return checkAllUsers(v, func(op *ir.Op) bool { return op.Code == code })
}

// HasOnlyUsersWithEffects reports whether v has between 1 and maxUsers users, all with effects.
func HasOnlyUsersWithEffects(v *ir.Value) bool {
	return checkAllUsers(v, func(op *ir.Op) bool { return op.Effects != 0 })
}

func checkAllUsers(v *ir.Value, predicate func(*ir.Op) bool) bool {
	n := 0
	for u := range v.Uses() {
		n++
		if !predicate(u.User) || n > maxUsers {
			return false
		}
	}
	return n > 0
}

// MayHaveUserOfKind reports whether a user of v has the opcode code, or v has more than maxUsers users.
func MayHaveUserOfKind(v *ir.Value, code ir.Opcode) bool {
	n := 0
	for u := range v.Uses() {
		n++
		if u.User.Code == code || n > maxUsers {
			return true
		}
	}
	return false
}

// InSameBlock reports whether a and b are defined in the same block.
func InSameBlock(a, b *ir.Value) bool { return a.Block() != nil && a.Block() == b.Block() }

// HaveSameIncomingBlocks reports whether a and b are phis of one block with the same predecessor order.
func HaveSameIncomingBlocks(a, b *ir.Value) bool {
	return a.OpKind() == ir.Phi && b.OpKind() == ir.Phi && InSameBlock(a, b) &&
		slices.Equal(a.Op.IncomingBlocks(), b.Op.IncomingBlocks())
}

// PredecessorTerminator returns the terminator of incoming block i of phi.
func PredecessorTerminator(phi *ir.Value, i int) *ir.Value {
	return &phi.Op.IncomingBlocks()[i].Last().Value
}

// GetPredicate returns the predicate of the comparison v, swapped if swap is 1.
func GetPredicate(v *ir.Value, swap int) ir.Num {
	return ChooseValue(swap == 0, v.Op.Pred, v.Op.Pred.Swap()).Num()
}

// CommonFlags returns the intersection of the flags of values, or 0 if one is not an op result.
func CommonFlags(values []*ir.Value) ir.Flags {
	flags := ChooseValue(len(values) > 0, ^ir.Flags(0), 0)
	for _, v := range values {
		if v.Op == nil {
			return 0
		}
		flags &= v.Op.Flags
	}
	return flags
}

// IsSplat reports whether v is a constant with the same number in every lane that is not poison.
func IsSplat(v *ir.Value) bool {
	_, ok := v.SplatValue()
	return ok
}

// HasPoisonLane reports whether v is a constant vector with a poison lane.
func HasPoisonLane(v *ir.Value) bool {
	return v.IsConst() && v.Type.Kind == ir.Vector &&
		(v.IsPoison() || slices.ContainsFunc(v.Const.Elems, (*ir.Value).IsPoison))
}

// GetLane returns the number in lane i of the constant v, or 0.
func GetLane(v *ir.Value, i int) ir.Num {
	if c := v.PoisonFreeNumbers(); c != nil && i >= 0 && i < MinLanes(v.Type) || c != nil && i == 0 {
		return c.Lane(i)
	}
	return ir.Uint(v.Type.Bits, 0).WithFormat(v.Type.Format)
}

// IsOnlyUsedResult reports whether the other results of the op that yields v are unused.
func IsOnlyUsedResult(v *ir.Value) bool {
	for i := 0; v.Op != nil && i < v.Op.NumResults(); i++ {
		if other := v.Op.Result(i); other != v && !other.IsUnused() {
			return false
		}
	}
	return true
}

// PackBits returns the 64-bit number in which bit i is set if list[i] is not 0.
func PackBits(list []int) ir.Num {
	var bits uint64
	for i, n := range list {
		if n != 0 {
			bits |= 1 << i
		}
	}
	return ir.Uint(64, bits)
}
