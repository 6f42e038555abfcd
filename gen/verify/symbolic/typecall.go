package symbolic

import (
	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/core"
)

// This file evaluates the built-in functions of types, which may be abstract.

// evalTypeProperty evaluates a function from the type t to a condition or a nat. It returns nil for any other id.
func (x *execution) evalTypeProperty(id builtin.ID, t *ir.Type) *term.Term {
	switch id {
	case builtin.Width:
		return x.encodeWidth(t)
	case builtin.FormatOf:
		return x.makeNat(int(x.getFloatFormat(t)))
	case builtin.Precision:
		return x.makeNat(x.getFloatFormat(t).Precision())
	case builtin.ExponentBits:
		return x.makeNat(x.getFloatFormat(t).ExponentBits())
	case builtin.MinLanes:
		return x.encodeMinLanes(t)
	case builtin.Lanes:
		return x.encodeLanes(t)
	case builtin.NumFields:
		return x.encodeFieldCount(t)
	case builtin.IsInt:
		return x.Bool(x.forkOnClass(t, types.Int))
	case builtin.IsFloat:
		return x.Bool(x.forkOnClass(t, types.Float))
	case builtin.IsPointer:
		return x.Bool(x.forkOnClass(t, types.Ptr))
	case builtin.IsAggregate:
		return x.Bool(x.forkOnClass(t, types.Aggregate))
	case builtin.IsVector:
		return x.encodeIsVector(getShape(t))
	case builtin.IsIndex:
		if x.forkOnClass(t, types.Int) {
			x.requireNumeric(t)
		}
		return x.Bool(t.Index)
	default:
		return x.evalLayoutProperty(id, t)
	}
}

func (x *execution) evalLayoutProperty(id builtin.ID, t *ir.Type) *term.Term {
	switch id {
	case builtin.SizeOf:
		return x.encodeVisibleSize(t, x.encodeAllocSize)
	case builtin.StoreSize:
		return x.encodeVisibleSize(t, x.encodeStoreSize)
	case builtin.PointerBits:
		pointerBits, _ := x.encodeVisiblePointerWidths(t)
		return pointerBits
	case builtin.IndexBits:
		_, indexBits := x.encodeVisiblePointerWidths(t)
		return indexBits
	case builtin.IsNativeInt:
		return x.encodeIntegerProperty(integerIsNative, t)
	case builtin.IsCInt:
		return x.encodeIntegerProperty(integerIsCInt, t)
	case builtin.IsBigEndian:
		return x.And(x.encodeLayoutIsKnown(), x.Bool(x.isBigEndian()))
	case builtin.IsLittleEndian:
		return x.And(x.encodeLayoutIsKnown(), x.Bool(!x.isBigEndian()))
	default:
		return nil
	}
}

// encodeWidth returns the width of an integer or float type or of such lanes, and 0 for any other type.
func (x *execution) encodeWidth(t *ir.Type) *term.Term {
	if !x.forkOnClass(t, types.Int|types.Float) {
		return x.makeNat(0)
	}
	x.requireNumeric(t)
	return x.WidthOf(x.sortOf(t.Scalar), term.Int(natBits))
}

func (x *execution) getFloatFormat(t *ir.Type) ir.Format {
	if x.forkOnClass(t, types.Float) {
		x.requireNumeric(t)
	}
	return t.Format
}

// findParametricType returns the parametric integer type whose width is the nat width, or nil.
func (x *execution) findParametricType(width *term.Term) *ir.Type {
	for _, s := range x.abstractScalars {
		if s.width != nil && !width.IsConst() && x.ZExtOrTrunc(s.width, natBits) == width {
			return s.typ
		}
	}
	return nil
}

// makeIntegerType returns the integer type whose width is the nat width, or void if there is none.
func (x *execution) makeIntegerType(width *term.Term) *ir.Type {
	if t := x.findParametricType(width); t != nil {
		return t
	}
	return core.IntType(x.context.Void(), x.concretizeNat(width))
}

// laneCountBits is the width of a symbolic lane count.
const laneCountBits = 32

// encodeMinLanes returns the lane count of t, or its minimum if t is scalable. It is 1 for a scalar.
func (x *execution) encodeMinLanes(t *ir.Type) *term.Term {
	s := x.findAbstractShape(getShape(t))
	if s == nil {
		return x.makeNat(core.MinLanes(t))
	}
	if s.minLanes == nil {
		s.minLanes = x.Ite(s.isVector, x.ZExtOrTrunc(x.Var(term.Int(laneCountBits)), natBits), x.makeNat(1))
		s.isLaneCountKnown = x.Not(x.And(s.isVector, x.RareVar()))
	}
	return s.minLanes
}

// encodeLanes returns the lane count of t, or 0 if it is known only at run time.
func (x *execution) encodeLanes(t *ir.Type) *term.Term {
	minLanes := x.encodeMinLanes(t)
	if s := x.findAbstractShape(getShape(t)); s != nil {
		return x.Ite(s.isLaneCountKnown, minLanes, x.makeNat(0))
	}
	return x.makeNat(t.Lanes())
}

// evalTypeRelation evaluates a condition on the types a and b. It returns nil for any other id.
func (x *execution) evalTypeRelation(id builtin.ID, a, b *ir.Type) *term.Term {
	switch id {
	case builtin.TypeEq:
		return x.Bool(x.sameType(a, b))
	case builtin.SameShape:
		return x.Bool(x.sameShape(a, b))
	case builtin.CanBitcast:
		return x.Bool(x.canBitcast(a, b))
	default:
		return nil
	}
}

// canBitcast makes both types concrete enough to encode a bitcast between them, and reports whether that is valid.
func (x *execution) canBitcast(from, to *ir.Type) bool {
	if from.Index || to.Index {
		panic(unsupportedRegion("index has no fixed representation"))
	}
	if getShape(from) != getShape(to) {
		x.requireConcreteShape(getShape(from))
		x.requireConcreteShape(getShape(to))
	}
	fromLanes, toLanes := core.MinLanes(from), core.MinLanes(to)
	if from.Scalable != to.Scalable {
		return false
	}
	if x.forkOnClass(from, types.Ptr) || x.forkOnClass(to, types.Ptr) {
		return fromLanes == toLanes && x.sameType(from.Scalar, to.Scalar)
	}
	if !x.forkOnClass(from, types.Int|types.Float) || !x.forkOnClass(to, types.Int|types.Float) {
		return false
	}
	// The width of one side determines that of the other.
	isFromAbstract, isToAbstract := x.findAbstractScalar(from) != nil, x.findAbstractScalar(to) != nil
	if isFromAbstract && (!isToAbstract || toLanes > fromLanes) {
		from, to = to, from
		fromLanes, toLanes = toLanes, fromLanes
	}
	x.requireConcreteScalar(from, 0)
	if from.Bits*fromLanes%toLanes != 0 {
		return false
	}
	x.requireConcreteScalar(to, from.Bits*fromLanes/toLanes)
	return core.CanBitcast(from, to)
}

// evalTypeConstructor evaluates a function that returns a type. It returns nil for any other id.
func (x *execution) evalTypeConstructor(id builtin.ID, args []value) *ir.Type {
	switch id {
	case builtin.TypeOf:
		return args[0].n.typ
	case builtin.ScalarType:
		return args[0].typ.Scalar
	case builtin.WithScalar:
		return x.evalWithScalar(args[0].typ, args[1].typ)
	case builtin.IntType:
		return x.makeIntegerType(args[1].t)
	case builtin.FloatType:
		return x.context.Float(ir.Format(x.concretizeNat(args[1].t)))
	case builtin.IndexType:
		return x.context.Index()
	case builtin.PointerType:
		return x.getScalar(x.defaultPointerID)
	case builtin.VectorType:
		if !x.forkOnClass(args[1].typ, types.Int|types.Float|types.Ptr) {
			return x.context.Void()
		}
		return core.VectorType(x.concretizeNat(args[0].t), args[1].typ)
	case builtin.ElementType:
		return x.evalElementType(args[0].typ)
	case builtin.FieldType:
		return x.evalFieldType(args[0].typ, args[1].ts)
	case builtin.ArrayType:
		return x.evalArrayType(args[0].t, args[1].typ)
	case builtin.PairType:
		return x.context.Struct(false, args[0].typ, args[1].typ)
	case builtin.ShuffleType:
		return x.evalShuffleType(args[0].typ, args[1].ts)
	case builtin.AddressType:
		return x.evalAddressType(args[0].typ, args[1].ns)
	default:
		return nil
	}
}

// evalWithScalar returns the type with the shape of shaped and the scalar type of lanes, or void if there is none.
func (x *execution) evalWithScalar(shaped, lanes *ir.Type) *ir.Type {
	if isLaneType(lanes.Scalar) || shaped.Kind != ir.Vector {
		return core.WithScalar(shaped, lanes)
	}
	if x.forkOnCondition(x.encodeIsVector(shaped.Shape)) {
		return x.context.Void()
	}
	return lanes
}

// evalShuffleType returns the type of a shuffle of two vectors of type t, and assumes that mask is valid for them.
func (x *execution) evalShuffleType(t *ir.Type, mask []*term.Term) *ir.Type {
	x.requireConcreteShape(getShape(t))
	for _, entry := range mask {
		isValid := x.Apply(term.ULT, x.Apply(term.Add, entry, x.makeNat(1)), x.makeNat(2*t.Len+1))
		if t.Scalable {
			isValid = x.And(x.Eq(entry, mask[0]), x.Or(x.EqInt(entry, 0), x.EqInt(entry, -1)))
		}
		x.assume(x.Implies(x.scope.path, isValid))
	}
	return core.ShuffleType(t, make([]int, len(mask)))
}

// evalAddressType returns the type of a getelementptr with this base type and these indices, or void if there is none.
func (x *execution) evalAddressType(base *ir.Type, indices []*node) *ir.Type {
	for _, index := range indices {
		x.require(index != nil)
		t := index.resolve().typ
		switch {
		case !x.forkOnClass(t, types.Int):
			return x.context.Void()
		case t.Kind != ir.Vector || getShape(t) == getShape(base):
		case base.Kind != ir.Vector:
			base = t.WithScalar(base)
		case !x.sameShape(t, base) && x.forkOnCondition(x.encodeIsVector(t.Shape)):
			if x.forkOnCondition(x.encodeIsVector(base.Shape)) {
				return x.context.Void()
			}
			base = t.WithScalar(base)
		}
	}
	return base
}
