package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
)

// HaveNoCommonBits reports whether a & b is 0, for every value that an undef in either may take.
func (an *Analysis) HaveNoCommonBits(a, b *ir.Value) bool {
	if a.Type != b.Type || a.Type.Index || a.Type.IsUnsupported() {
		return false
	}
	if an.KnownZero(a).Or(an.KnownZero(b)).IsAllOnes() {
		return true
	}
	return a.Const == nil && b.Const == nil && (an.clearsBitsOf(a, b) || an.clearsBitsOf(b, a))
}

// hasMatchingConjunct reports whether matches holds for v, or for an operand of v if v is an and.
func hasMatchingConjunct(v *ir.Value, matches func(*ir.Value) bool) bool {
	return matches(v) || v.OpKind() == ir.And && (matches(v.Arg(0)) || matches(v.Arg(1)))
}

// clearsBitsOf reports whether the expression for a clears every bit that is set in b.
func (an *Analysis) clearsBitsOf(a, b *ir.Value) bool {
	if (a.OpKind() == ir.ZExt || a.OpKind() == ir.SExt) && b.OpKind() == a.OpKind() && !a.Arg(0).Type.Index {
		a, b = a.Arg(0), b.Arg(0)
	}
	isSupersetOfB := func(mask *ir.Value) bool {
		return hasMatchingConjunct(b, func(x *ir.Value) bool { return x == mask }) && an.poison.IsNotUndef(mask)
	}
	return hasMatchingConjunct(a, func(x *ir.Value) bool {
		if mask := condition.MatchNot(x); mask != nil {
			// ~m is disjoint from m, and ~(p | q) from p and from q.
			return isSupersetOfB(mask) ||
				mask.OpKind() == ir.Or && (isSupersetOfB(mask.Arg(0)) || isSupersetOfB(mask.Arg(1)))
		}
		if x.OpKind() != ir.Xor {
			return false
		}
		p, q := x.Arg(0), x.Arg(1)
		// p ^ q is disjoint from p & q.
		return isSupersetOfB(p) && isSupersetOfB(q) ||
			an.isXorAndNot(p, q, isSupersetOfB) || an.isXorAndNot(q, p, isSupersetOfB)
	})
}

// isXorAndNot reports whether masked is m & y for an m that satisfies isMask, so that masked ^ y equals y & ~m.
func (an *Analysis) isXorAndNot(masked, y *ir.Value, isMask func(*ir.Value) bool) bool {
	if masked.OpKind() != ir.And {
		return false
	}
	hasMask := masked.Arg(0) == y && isMask(masked.Arg(1)) || masked.Arg(1) == y && isMask(masked.Arg(0))
	return hasMask && an.poison.IsNotUndef(y)
}
