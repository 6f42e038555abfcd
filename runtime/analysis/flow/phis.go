package flow

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

const (
	// maxPhiSetSize limits the number of ops in a walk over connected phis.
	maxPhiSetSize = 16
	// maxScannedOperands limits the operands or uses that one query visits.
	maxScannedOperands = 256
)

// phiSet is a small set of values in insertion order.
type phiSet struct {
	values [maxPhiSetSize]*ir.Value
	size   int
}

// tryAdd inserts v, and returns false if the set is full.
func (s *phiSet) tryAdd(v *ir.Value) bool {
	if slices.Contains(s.values[:s.size], v) {
		return true
	}
	if s.size == maxPhiSetSize {
		return false
	}
	s.values[s.size] = v
	s.size++
	return true
}

// UniqueIncomingValue returns the only value other than poison that reaches phi through a set of phis, if that
// value dominates them all. Otherwise it returns nil. If ignoresUndef is set, undef may reach phi too.
func (an *Analysis) UniqueIncomingValue(phi *ir.Value, ignoresUndef bool) *ir.Value {
	if phi.OpKind() != ir.Phi || phi.Op.Block == nil {
		return nil
	}
	var phis phiSet
	var unique *ir.Value
	phis.tryAdd(phi)
	for i := 0; i < phis.size; i++ {
		args := phis.values[i].Op.Args
		if i > 0 && len(args) > maxScannedOperands {
			return nil
		}
		for _, v := range args {
			switch {
			case v == unique || v == phi || v.IsPoison() || ignoresUndef && v.IsUndef():
			case v.OpKind() == ir.Phi && (unique != nil || !an.dominatesPhi(v, phi)):
				if !phis.tryAdd(v) {
					return nil
				}
			case unique != nil:
				return nil
			default:
				unique = v
			}
		}
	}
	if unique == nil {
		return nil
	}
	// A phi that the value does not dominate could carry its result from an earlier loop iteration.
	for _, member := range phis.values[:phis.size] {
		if !an.dominatesPhi(unique, member) {
			return nil
		}
	}
	return unique
}

// dominatesPhi reports whether v is defined on entry to the block of phi.
func (an *Analysis) dominatesPhi(v, phi *ir.Value) bool {
	return v.Op == nil || v.Op.Block != phi.Op.Block && an.context.DomTree.IsAvailableAt(v, phi.Op)
}

// IdenticalPhi returns another phi in the same block with the same type, flags and incoming values, or nil. It
// searches a limited distance, backward first.
func IdenticalPhi(phi *ir.Value) *ir.Value {
	if phi.OpKind() != ir.Phi || phi.Op.Block == nil {
		return nil
	}
	for _, advance := range [...]func(*ir.Op) *ir.Op{(*ir.Op).Prev, (*ir.Op).Next} {
		other := advance(phi.Op)
		for i := 0; i < 2*maxPhiSetSize && other != nil && other.Def.Kind == ir.Phi; i++ {
			if other.Type == phi.Type && other.Flags == phi.Op.Flags && haveSameIncomingValues(phi.Op, other) {
				return &other.Value
			}
			other = advance(other)
		}
	}
	return nil
}

// haveSameIncomingValues reports whether, on every edge, the phis a and b receive one value or each receives itself.
func haveSameIncomingValues(a, b *ir.Op) bool {
	if len(a.Args) != len(b.Args) {
		return false
	}
	for i, predecessor := range a.IncomingBlocks() {
		j := i
		if b.IncomingBlocks()[j] != predecessor {
			if len(a.Args) > maxScannedOperands {
				return false
			}
			j = slices.Index(b.IncomingBlocks(), predecessor)
		}
		if j < 0 || a.Args[i] != b.Args[j] && (a.Args[i] != &a.Value || b.Args[j] != &b.Value) {
			return false
		}
	}
	return true
}

// IsDeadPhiCycle reports whether the transitive users of v are a small set of ops that have no effects and cannot
// trap.
func IsDeadPhiCycle(v *ir.Value) bool {
	if v.Block() == nil {
		return false
	}
	var cycle phiSet
	cycle.tryAdd(v)
	useCount := 0
	for i := 0; i < cycle.size; i++ {
		for use := range cycle.values[i].Uses() {
			useCount++
			if useCount > maxScannedOperands || !isUnobservable(use.User) || !cycle.tryAdd(&use.User.Value) {
				return false
			}
		}
	}
	return true
}

// isUnobservable reports whether op affects the program only through its result, for any operands.
func isUnobservable(op *ir.Op) bool {
	if kind := op.Def.Kind; kind == ir.UnknownKind || kind == ir.Call || kind == ir.Alloca {
		return false
	}
	return op.Effects == 0 && !op.Def.Is(ir.MayTrap) && op.Flags&ir.Annotated == 0
}
