package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file expands an opaque aggregate on demand. It has a field for each distinct index that the rule uses, and one
// more element that represents all other fields. So a problem covers every field count and every index.

// aggregateState is the part of an opaque type that a path has expanded.
type aggregateState struct {
	fields     []field
	fieldCount *term.Term
	// isComplete means that fields lists every field.
	isComplete bool
	// isKindDecided means that the path has forked on isSequence: whether the type is an array or a vector.
	isKindDecided, isSequence bool
}

// field is a member of an aggregate.
type field struct {
	index *term.Term
	typ   *ir.Type
}

// maxFieldCount is one more than the greatest index of an extractvalue or insertvalue op.
const maxFieldCount = 1 << 32

// elementOrdinal is the [derivedKey] ordinal of the element type of a sequence.
const elementOrdinal = -1

// listKnownFields returns the expanded fields of t, and whether t has others.
func (x *execution) listKnownFields(t *ir.Type) (fields []field, hasOthers bool) {
	if s := x.findAbstractScalar(t); s != nil {
		return s.fields, !s.isComplete
	}
	for i := 0; t.Kind == ir.Struct && i < t.NumFields(); i++ {
		fields = append(fields, field{x.makeNat(i), t.Field(i)})
	}
	return fields, false
}

// forkOnSequence reports whether the opaque type s is an array or a vector on this path.
func (x *execution) forkOnSequence(s *abstractScalar) bool {
	if !s.isKindDecided && x.summary.readsTypeLayout {
		s.isKindDecided = true
		s.isSequence = x.fork(2) == 0
	}
	return s.isSequence
}

// getElementType returns the element type of the opaque sequence s.
func (x *execution) getElementType(s *abstractScalar) *ir.Type {
	return x.getTypeByID(x.getDerivedID(derivedKey{s.id, elementOrdinal}))
}

// evalElementType returns the element type of an array, and void for any other type.
func (x *execution) evalElementType(t *ir.Type) *ir.Type {
	if s := x.findAbstractScalar(t); s != nil && x.forkOnClass(t, types.Aggregate) && x.forkOnSequence(s) {
		return x.getElementType(s)
	}
	return x.context.Void()
}

// encodeFieldCount returns the number of elements of a struct, array or vector, and 0 for any other type.
func (x *execution) encodeFieldCount(t *ir.Type) *term.Term {
	s := x.findAbstractScalar(t)
	switch {
	case !x.forkOnClass(t, types.Aggregate):
		return x.Ite(x.encodeIsVector(getShape(t)), x.encodeMinLanes(t), x.makeNat(0))
	case s == nil:
		return x.makeNat(t.NumFields())
	case s.fieldCount == nil:
		s.fieldCount = x.newBoundedNat(maxFieldCount + 1)
	}
	return s.fieldCount
}

// newBoundedNat returns an arbitrary nat from 0 to limit-1.
func (x *execution) newBoundedNat(limit int) *term.Term {
	v := x.Var(term.Int(natBits))
	x.assume(x.Apply(term.ULT, v, x.makeNat(limit)))
	return v
}

// findField returns the position in [execution.listKnownFields] of the field of t at index, or -1 if there is none.
func (x *execution) findField(t *ir.Type, index *term.Term) int {
	if !x.forkOnClass(t, types.Aggregate) {
		return -1
	}
	fields, _ := x.listKnownFields(t)
	if i := slices.IndexFunc(fields, func(f field) bool { return f.index == index }); i >= 0 {
		return i
	}
	for i, f := range fields {
		if x.forkOnCondition(x.Eq(f.index, index)) {
			return i
		}
	}
	s := x.findAbstractScalar(t)
	if s == nil || !x.forkOnCondition(x.Apply(term.ULT, index, x.encodeFieldCount(t))) {
		return -1
	}
	var fieldType *ir.Type
	if x.forkOnSequence(s) {
		fieldType = x.getElementType(s)
	} else {
		fieldType = x.getTypeByID(x.getDerivedID(derivedKey{s.id, len(s.fields)}))
	}
	s.fields = append(s.fields, field{index, fieldType})
	return len(s.fields) - 1
}

// evalFieldType returns the type at position in t, or void if there is none.
func (x *execution) evalFieldType(t *ir.Type, position []*term.Term) *ir.Type {
	if len(position) == 0 {
		return x.context.Void()
	}
	for _, index := range position {
		i := x.findField(t, index)
		if i < 0 {
			return x.context.Void()
		}
		fields, _ := x.listKnownFields(t)
		t = fields[i].typ
	}
	return t
}

// findFieldStart returns the index of the first element of the field at position in a value of type t.
func (x *execution) findFieldStart(t *ir.Type, position []*term.Term) (start int) {
	for _, index := range position {
		fields, _ := x.listKnownFields(t)
		i := x.findField(t, index)
		for _, f := range fields[:i] {
			start += x.countElements(f.typ)
		}
		t = fields[i].typ
	}
	return start
}

// finishAggregates fixes the elements of each aggregate type, once the rule has expanded all the fields that it uses.
func (x *execution) finishAggregates() {
	for _, s := range x.abstractScalars {
		if s.fields == nil {
			continue
		}
		x.require(!x.containsItself(s.typ, nil))
		if x.summary.readsFieldCount {
			s.isComplete = x.forkOnCondition(x.EqInt(s.fieldCount, len(s.fields)))
		}
	}
	for _, n := range x.nodes {
		if n.kind == constant && x.getClass(n.typ) == types.Aggregate {
			n.elements = x.makeElements(n.typ, n.elements[0].poison, x.makeZero)
		}
	}
}

// containsItself reports whether t or a type nested in it is one of its ancestors, which aliases can cause.
func (x *execution) containsItself(t *ir.Type, ancestors []*ir.Type) bool {
	fields, _ := x.listKnownFields(t)
	return slices.Contains(ancestors, t.Scalar) ||
		slices.ContainsFunc(fields, func(f field) bool { return x.containsItself(f.typ, append(ancestors, t.Scalar)) })
}
