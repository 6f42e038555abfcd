package memory

import "github.com/rulegen/rulegen/ir"

// aliasQuery is a location that a scan tests against many others. It caches the escape analysis of its object.
type aliasQuery struct {
	location
	isEscapeComputed, mayEscape bool
}

// isNonEscaping reports whether the object is accessible only through pointers that are visibly based on it.
func (q *aliasQuery) isNonEscaping() bool {
	if !q.isEscapeComputed {
		q.mayEscape = mayHaveAccess(q.object, escape)
		q.isEscapeComputed = true
	}
	return !q.mayEscape
}

// mayAlias reports whether x and y may share a byte, within one execution of the blocks between their accesses.
func (an *Analysis) mayAlias(x *aliasQuery, y location) bool {
	switch {
	case x.base == y.base:
		return (x.size < 0 || y.offset < x.offset+x.size) && (y.size < 0 || x.offset < y.offset+y.size)
	case x.object == y.object || x.object.OpKind() == ir.GEP || y.object.OpKind() == ir.GEP:
		return true
	case an.isDistinctFrom(x.object, y.object) || an.isDistinctFrom(y.object, x.object):
		return false
	}
	return !x.isNonEscaping() && mayHaveAccess(y.object, escape)
}

// isDistinctFrom reports whether a is an identified object that the different underlying object b cannot alias.
func (an *Analysis) isDistinctFrom(a, b *ir.Value) bool {
	if !an.isIdentifiedObject(a) {
		return false
	}
	// A parameter may point to a global, but not to a function-local object.
	return an.isIdentifiedObject(b) || !a.IsConst() && b.Op == nil && b.Block() == an.context.Func.Body.Entry()
}

func (an *Analysis) isIdentifiedObject(object *ir.Value) bool {
	kind := object.OpKind()
	return kind == ir.Alloca || kind != ir.Load && an.context.AttributeFacts(object).IdentifiedObject
}

// getComparedLocations returns the operands of the pointer icmp compare. ok is false for any other value, and unless
// the operands are based on different objects.
func getComparedLocations(compare *ir.Value) (x, y location, ok bool) {
	if compare.OpKind() != ir.ICmp || compare.Arg(0).Type.Kind != ir.Pointer {
		return x, y, false
	}
	x, y = newLocation(compare.Arg(0), 1), newLocation(compare.Arg(1), 1)
	return x, y, x.object != y.object && x.object.OpKind() != ir.GEP && y.object.OpKind() != ir.GEP
}

// ComparesDistinctObjects reports whether the operands of the icmp compare are never equal, because they are based
// on different objects.
func (an *Analysis) ComparesDistinctObjects(compare *ir.Value) bool {
	x, y, ok := getComparedLocations(compare)
	if !ok || !an.hasUniqueAddress(x) || !an.hasUniqueAddress(y) {
		return false
	}
	// Equal addresses must imply that one object starts inside the other.
	distance := x.offset - y.offset
	if distance != 0 && (distance >= an.getMinObjectSize(x.object) || -distance >= an.getMinObjectSize(y.object)) {
		return false
	}
	// Two allocas may share a stack slot if their lifetimes are disjoint.
	return x.object.IsConst() || y.object.IsConst() ||
		!mayHaveAccess(x.object, lifetimeMarker) && !mayHaveAccess(y.object, lifetimeMarker)
}

// ComparesUnescapedAlloca reports whether the icmp compare executes at most once, and is all that observes the address
// of an alloca on which exactly one operand is based. The alloca may then be given an address at which they differ.
func (an *Analysis) ComparesUnescapedAlloca(compare *ir.Value) bool {
	if compare.Block() != an.context.Func.Body.Entry() {
		return false
	}
	x, y, ok := getComparedLocations(compare)
	return ok && (isOnlyObservedBy(x, compare.Op) || isOnlyObservedBy(y, compare.Op))
}

// isOnlyObservedBy reports whether l is in an alloca whose address no op but compare observes.
func isOnlyObservedBy(l location, compare *ir.Op) bool {
	if l.base.OpKind() != ir.Alloca {
		return false
	}
	walker := useWalker{stopAt: escape, ignored: compare}
	return walker.visitUses(l.base)&escape == 0
}

// hasUniqueAddress reports whether l is at a constant offset from an object that overlaps no other object.
func (an *Analysis) hasUniqueAddress(l location) bool {
	if l.base.IsConst() {
		return an.context.AttributeFacts(l.base).UniqueAddress
	}
	// Only static allocas are certain to stay allocated until the function returns. An inalloca, which has side
	// effects, is not static.
	return l.base.OpKind() == ir.Alloca && l.base.Block() == an.context.Func.Body.Entry() && l.base.Op.Effects == 0 &&
		an.getMinObjectSize(l.base) > 0
}
