package symbolic

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file represents abstract types as ir types. Each placeholder has an ID, which is its dimension if it has one:
//
//   - An abstract scalar is the integer type of placeholderBits+ID bits.
//   - An abstract shape has one lane and the ID as its Suffix.
//   - A pointer type has its ID and its layout encoded in the address space.
//
// Distinct placeholders may denote equal types, so types must be compared with sameType.

const placeholderBits = 2 * ir.MaxBits

// opaqueBits is the width of the terms for labels and for values of an opaque type.
const opaqueBits = 8

// abstractScalar is the state of a scalar placeholder on one path.
type abstractScalar struct {
	id  int
	typ *ir.Type
	// class is the set of classes that the path has not excluded.
	class types.Class
	// width is the width of a parametric integer, and nil for an opaque type.
	width *term.Term
	aggregateState
}

// abstractShape is the state of a shape placeholder on one path.
type abstractShape struct {
	id       int
	shape    ir.Shape
	isVector *term.Term
	// minLanes and isLaneCountKnown are created on first use.
	minLanes, isLaneCountKnown *term.Term
}

// typeState holds the types of one execution.
type typeState struct {
	// scalars and shapes map an ID to its value, once it has one.
	scalars map[int]*ir.Type
	shapes  map[int]ir.Shape
	// abstractScalars and abstractShapes are in order of creation.
	abstractScalars []*abstractScalar
	abstractShapes  []*abstractShape
	// scalableLanes has the lane index of each element of a scalable vector.
	scalableLanes []*term.Term
	vscale        *term.Term
	// hasDistinctPointers means that the path has taken two pointer types with one layout to be different.
	hasDistinctPointers bool
}

// derivedKey identifies a placeholder that belongs to no dimension, such as the type of a field.
type derivedKey struct{ parentID, ordinal int }

func (x *execution) initTypeState() {
	x.scalars = map[int]*ir.Type{}
	x.shapes = map[int]ir.Shape{}
}

// getDerivedID returns the ID of the scalar placeholder for key. The next ID is that of its shape.
func (e *Explorer) getDerivedID(key derivedKey) int {
	id, exists := e.derivedIDs[key]
	if !exists {
		id = len(e.dimensions) + 2*len(e.derivedIDs)
		e.derivedIDs[key] = id
	}
	return id
}

// getConstraint returns the constraint on the placeholder id. One without a dimension is unconstrained.
func (x *execution) getConstraint(id int) constraint {
	if id < len(x.dimensions) {
		return x.region.constraints[id]
	}
	return constraint{class: types.AnyElem | types.AnyShape}
}

// findAbstractScalar returns the placeholder that is the scalar type of t, or nil if that is concrete.
func (x *execution) findAbstractScalar(t *ir.Type) *abstractScalar {
	if t.Bits >= placeholderBits {
		for _, s := range x.abstractScalars {
			if s.typ == t.Scalar {
				return s
			}
		}
	}
	return nil
}

// findAbstractShape returns the placeholder that is shape, or nil if shape is concrete.
func (x *execution) findAbstractShape(shape ir.Shape) *abstractShape {
	if shape.Suffix != "" {
		for _, s := range x.abstractShapes {
			if s.shape == shape {
				return s
			}
		}
	}
	return nil
}

// getShape returns the shape of a vector type, and the zero shape for any other type.
func getShape(t *ir.Type) ir.Shape {
	if t.Kind == ir.Vector {
		return t.Shape
	}
	return ir.Shape{}
}

func isLaneType(t *ir.Type) bool {
	return t.Kind == ir.Integer || t.Kind == ir.Float || t.Kind == ir.Pointer
}

// classifyScalar returns the class of a concrete scalar type.
func classifyScalar(t *ir.Type) types.Class {
	switch {
	case t.IsAggregate():
		return types.Aggregate
	case isLaneType(t):
		return [...]types.Class{ir.Integer: types.Int, ir.Float: types.Float, ir.Pointer: types.Ptr}[t.Kind]
	}
	return types.Other
}

// applyShape returns the type with the given scalar type and shape, and aborts the path if there is none.
func (x *execution) applyShape(scalar *ir.Type, shape ir.Shape) *ir.Type {
	if shape.Len == 0 {
		return scalar
	}
	if s := x.findAbstractShape(shape); s != nil && !isLaneType(scalar) {
		x.assume(x.Not(s.isVector))
		return scalar
	}
	x.require(isLaneType(scalar))
	if shape.Suffix == "" {
		x.restrictClass(scalar, ^types.Aggregate)
	}
	return scalar.Shaped(shape)
}

// typeOf returns the value of the type variables v.
func (x *execution) typeOf(v types.TypeVars) *ir.Type {
	return x.applyShape(x.getScalar(v.Elem), x.getShapeByID(x.findShapeDimension(v)))
}

// getTypeByID returns the type whose scalar type has this ID and whose shape has the next.
func (x *execution) getTypeByID(id int) *ir.Type {
	return x.applyShape(x.getScalar(id), x.getShapeByID(id+1))
}

// getScalar returns the value of the scalar placeholder id, and creates it on first use.
func (x *execution) getScalar(id int) *ir.Type {
	if t := x.scalars[id]; t != nil {
		return t
	}
	c := x.getConstraint(id)
	var t *ir.Type
	switch alias := x.aliases.scalars[id]; {
	case alias != nil:
		t = x.resolveType(alias)
		x.restrictClass(t, c.class)
	case c.scalar != nil:
		t = c.scalar
	case c.pointerLayout != 0:
		t = x.context.Pointer(1 + id*len(pointerLayouts) + c.pointerLayout - 1)
	case c.class == types.Other:
		t = x.context.Label()
	case c.class == types.Ptr:
		panic(splitRequest{id, listPointerCandidates()})
	case id < len(x.dimensions) && x.dimensions[id].isWord:
		panic(splitRequest{id, append(x.listIndexCandidates(), x.makeScalarCandidate(x.context.Int(64), 0))})
	default:
		t = x.newAbstractScalar(id, c)
	}
	x.scalars[id] = t
	return t
}

func (x *execution) newAbstractScalar(id int, c constraint) *ir.Type {
	s := &abstractScalar{id: id, typ: x.context.Int(placeholderBits + id), class: c.class & types.AnyElem}
	if c.isParametric {
		x.makeParametric(s)
	}
	x.abstractScalars = append(x.abstractScalars, s)
	return s.typ
}

// makeParametric restricts s to the integers of 1 to 64 bits.
func (x *execution) makeParametric(s *abstractScalar) {
	s.class = types.Int
	s.width = x.Var(term.WidthSort())
	x.assume(x.WidthInRange(s.width))
}

// decodePointer returns the ID of a pointer type and its index into pointerLayouts.
func decodePointer(t *ir.Type) (id, layoutIndex int) {
	return (t.Space - 1) / len(pointerLayouts), (t.Space - 1) % len(pointerLayouts)
}

// getShapeByID returns the value of the shape placeholder id, and creates it on first use.
func (x *execution) getShapeByID(id int) ir.Shape {
	shape, exists := x.shapes[id]
	if exists {
		return shape
	}
	c := x.getConstraint(id)
	switch alias, isAlias := x.aliases.shapes[id]; {
	case isAlias:
		shape = x.resolveShape(alias)
		x.restrictShape(shape, c.class)
	case c.isFixed || c.class&types.Vector == 0:
		shape = c.shape
	default:
		shape = ir.Shape{Len: 1, Suffix: strconv.Itoa(id)}
		s := &abstractShape{id: id, shape: shape, isVector: x.Bool(true)}
		if c.class&types.Scalar != 0 {
			s.isVector = x.Var(term.Bool())
		}
		x.abstractShapes = append(x.abstractShapes, s)
	}
	x.shapes[id] = shape
	return shape
}

// resolveType returns the value on this path of t, a type from another execution.
func (x *execution) resolveType(t *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.Vector:
		return x.applyShape(x.resolveType(t.Scalar), x.resolveShape(t.Shape))
	case t.Kind == ir.Struct:
		fields := slices.Clone(t.Body().Fields)
		for i, field := range fields {
			fields[i] = x.resolveType(field)
		}
		return x.context.Struct(false, fields...)
	case t.Kind == ir.Pointer:
		id, _ := decodePointer(t)
		return x.getScalar(id)
	case t.Bits >= placeholderBits:
		return x.getScalar(t.Bits - placeholderBits)
	}
	return t
}

func (x *execution) resolveShape(shape ir.Shape) ir.Shape {
	if id, err := strconv.Atoi(shape.Suffix); err == nil {
		return x.getShapeByID(id)
	}
	return shape
}

// getClass returns the set of classes that the scalar type of t may have on this path.
func (x *execution) getClass(t *ir.Type) types.Class {
	if s := x.findAbstractScalar(t); s != nil {
		return s.class
	}
	return classifyScalar(t.Scalar)
}

// restrictClass assumes that the scalar type of t is in class.
func (x *execution) restrictClass(t *ir.Type, class types.Class) {
	x.require(x.getClass(t)&class != 0)
	if s := x.findAbstractScalar(t); s != nil {
		s.class &= class
	}
}

// restrictShape assumes that shape is in class.
func (x *execution) restrictShape(shape ir.Shape, class types.Class) {
	switch class & types.AnyShape {
	case types.Scalar:
		x.assume(x.Not(x.encodeIsVector(shape)))
	case types.Vector:
		x.assume(x.encodeIsVector(shape))
	default:
	}
}

func (x *execution) encodeIsVector(shape ir.Shape) *term.Term {
	if s := x.findAbstractShape(shape); s != nil {
		return s.isVector
	}
	return x.Bool(shape.Len > 0)
}

// forkOnClass reports whether the scalar type of t is in class on this path.
func (x *execution) forkOnClass(t *ir.Type, class types.Class) bool {
	possible := x.getClass(t)
	isMember := possible&class != 0
	if isMember && possible&^class != 0 {
		isMember = x.fork(2) == 0
	}
	if !isMember {
		class = ^class
	}
	x.restrictClass(t, class)
	if x.getClass(t) == types.Aggregate {
		x.restrictShape(getShape(t), types.Scalar)
	}
	return isMember
}

// bindType records that the type variables v have the value t, which the IR's typing rules determine.
func (x *execution) bindType(v types.TypeVars, t *ir.Type) {
	x.require(t.Kind != ir.Void)
	scalarID, shapeID := v.Elem, x.findShapeDimension(v)
	scalar, shape := x.getConstraint(scalarID), x.getConstraint(shapeID)
	if x.scalars[scalarID] == nil && x.aliases.scalars[scalarID] == nil && scalar.isOpaque() &&
		!x.dimensions[scalarID].isWord && (scalar.class != types.Ptr || t.Scalar.Kind == ir.Pointer) {
		x.restrictClass(t, scalar.class)
		x.scalars[scalarID] = t.Scalar
	}
	_, isBound := x.shapes[shapeID]
	_, isAlias := x.aliases.shapes[shapeID]
	if !isBound && !isAlias && !shape.isFixed {
		x.restrictShape(getShape(t), shape.class)
		x.shapes[shapeID] = getShape(t)
	}
	x.require(x.sameType(x.typeOf(v), t))
}

// typeUnifier finds the aliases that make two types equal.
type typeUnifier struct {
	*execution
	required aliasSet
	// conditions are sufficient for the types to be equal without those aliases.
	conditions []*term.Term
}

// sameType reports whether a and b are equal on this path. If they may be, it also schedules the path where they are.
func (x *execution) sameType(a, b *ir.Type) bool {
	if a != b && a != nil && b != nil {
		u := typeUnifier{execution: x}
		u.scheduleIf(u.unifyTypes(a, b))
	}
	return a == b
}

// sameShape is [execution.sameType] for the shapes of a and b.
func (x *execution) sameShape(a, b *ir.Type) bool {
	isSame := getShape(a) == getShape(b)
	if !isSame {
		u := typeUnifier{execution: x}
		u.scheduleIf(u.unifyShapes(getShape(a), getShape(b)))
	}
	return isSame
}

func (u *typeUnifier) scheduleIf(isUnifiable bool) {
	if isUnifiable {
		u.otherAliases = append(u.otherAliases, u.aliases.union(u.required))
		u.assume(u.Not(u.And(u.conditions...)))
	}
}

func (u *typeUnifier) unifyTypes(a, b *ir.Type) bool {
	return a.Kind != ir.Void && b.Kind != ir.Void && u.unifyShapes(getShape(a), getShape(b)) &&
		u.unifyScalars(a.Scalar, b.Scalar)
}

func (u *typeUnifier) unifyShapes(a, b ir.Shape) bool {
	if a == b {
		return true
	}
	s, other := u.findAbstractShape(a), u.findAbstractShape(b)
	if s == nil || other != nil && other.id > s.id {
		s, b = other, a
	}
	if s == nil || b.Len == 0 && s.isVector.Is(1) {
		return false
	}
	u.required = u.required.union(aliasSet{shapes: map[int]ir.Shape{s.id: b}})
	u.conditions = append(u.conditions, u.Not(s.isVector), u.Not(u.encodeIsVector(b)))
	return true
}

// rankGenerality orders scalar types so that the more general of two becomes an alias of the other.
func (x *execution) rankGenerality(t *ir.Type) (generality, id int) {
	s := x.findAbstractScalar(t)
	switch {
	case s != nil && s.width == nil:
		return 2, s.id
	case s != nil:
		return 1, s.id
	case t.Kind == ir.Pointer:
		id, _ = decodePointer(t)
		return 1, id
	}
	return 0, 0
}

func (u *typeUnifier) unifyScalars(a, b *ir.Type) bool {
	if a == b {
		return true
	}
	generality, id := u.rankGenerality(a)
	otherGenerality, otherID := u.rankGenerality(b)
	if otherGenerality > generality || otherGenerality == generality && otherID > id {
		return u.unifyScalars(b, a)
	}
	condition := u.Bool(false)
	switch s := u.findAbstractScalar(a); {
	case u.getClass(a)&u.getClass(b) == 0:
		return false
	case generality == 0:
		return a.Kind == ir.Struct && b.Kind == ir.Struct &&
			slices.EqualFunc(a.Body().Fields, b.Body().Fields, u.unifyTypes)
	case s == nil:
		if u.requirePointer(a) != u.requirePointer(b) {
			return false
		}
		u.hasDistinctPointers = true
	case s.width != nil:
		sort := u.sortOf(b)
		if b.Index || sort.Bits > term.MaxParametricWidth {
			return false
		}
		condition = u.Eq(s.width, u.WidthOf(sort, term.WidthSort()))
	case containsScalar(b, a):
		return false
	}
	u.required = u.required.union(aliasSet{scalars: map[int]*ir.Type{id: b}})
	u.conditions = append(u.conditions, condition)
	return true
}

func containsScalar(t, scalar *ir.Type) bool {
	return t.Scalar == scalar || t.Kind == ir.Struct &&
		slices.ContainsFunc(t.Body().Fields, func(field *ir.Type) bool { return containsScalar(field, scalar) })
}

// requireNumeric ensures that the scalar type of t is not an opaque integer, float or pointer, so that its sort is
// that of its values.
func (x *execution) requireNumeric(t *ir.Type) {
	s := x.findAbstractScalar(t)
	if s == nil || s.width != nil || !x.forkOnClass(t, types.Int|types.Float|types.Ptr) {
		return
	}
	parametric := candidate{constraint: constraint{class: types.Int, isParametric: true}}
	x.splitScalar(s, slices.Concat(
		[]candidate{parametric}, x.listIndexCandidates(), x.listIntegerCandidates(x.rankWideWidths()),
		x.listFloatCandidates(0), listPointerCandidates()))
}

// requireConcreteScalar ensures that the scalar type of t is concrete. A positive width is the only one that is valid.
func (x *execution) requireConcreteScalar(t *ir.Type, width int) {
	s := x.findAbstractScalar(t)
	if s == nil {
		return
	}
	if !x.forkOnClass(t, types.Int|types.Float|types.Ptr) {
		panic(unsupportedPath("it depends on the representation of an aggregate or an opaque type"))
	}
	var candidates []candidate
	switch {
	case width <= 0:
		candidates = slices.Concat(
			x.listIntegerCandidates(x.rankNarrowWidths()),
			x.listIntegerCandidates(x.rankWideWidths()),
		)
	case width <= ir.MaxBits:
		candidates = []candidate{x.makeScalarCandidate(x.context.Int(width), 0)}
	}
	if s.width != nil {
		x.splitScalar(s, slices.DeleteFunc(candidates, func(c candidate) bool { return c.scalar.Bits > 64 }))
	}
	for _, c := range x.listFloatCandidates(max(width, 0)) {
		if c.scalar.Bits >= ir.Half.Bits() {
			c.rank++
			candidates = append(candidates, c)
		}
	}
	if width <= 0 {
		candidates = append(candidates, listPointerCandidates()...)
	}
	x.splitScalar(s, candidates)
}

// splitScalar replaces the classes that s has on this path by those of candidates that are in these classes.
func (x *execution) splitScalar(s *abstractScalar, candidates []candidate) {
	id := s.id
	if id >= len(x.dimensions) {
		id = x.findBoundDimension(func(id int) bool { return x.scalars[id] == s.typ })
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.class&s.class == 0 })
	if remaining := x.getConstraint(id).class &^ s.class; remaining != 0 {
		candidates = append(candidates, candidate{constraint: constraint{class: remaining}})
	}
	panic(splitRequest{id, candidates})
}

// findBoundDimension returns an abstract dimension for which isBound is true.
func (x *execution) findBoundDimension(isBound func(id int) bool) int {
	for id, c := range x.region.constraints {
		if c.isOpaque() && !c.isFixed && x.dimensions[id].variable != nil && isBound(id) {
			return id
		}
	}
	panic(unsupportedPath("it depends on a type that no value of the pattern has"))
}

// requireConcreteShape ensures that shape is concrete.
func (x *execution) requireConcreteShape(shape ir.Shape) {
	s := x.findAbstractShape(shape)
	if s == nil {
		return
	}
	id := s.id
	if id >= len(x.dimensions) {
		id = x.findBoundDimension(func(id int) bool { return x.shapes[id] == shape })
	}
	panic(splitRequest{id, x.listShapeCandidates(x.region, x.getConstraint(id).class)})
}

// requireConcrete ensures that the fields of t describe it exactly.
func (x *execution) requireConcrete(t *ir.Type) {
	x.requireConcreteShape(getShape(t))
	x.requireConcreteScalar(t, 0)
}

// concretizeTypeVariable splits the region if v is the width or the lane count of a placeholder.
func (x *execution) concretizeTypeVariable(v *term.Term) {
	for _, s := range x.abstractShapes {
		if v == s.isVector || s.minLanes != nil && slices.Contains(term.Variables(s.minLanes, s.isLaneCountKnown), v) {
			x.requireConcreteShape(s.shape)
		}
	}
	for _, s := range x.abstractScalars {
		if v == s.width {
			x.requireConcreteScalar(s.typ, 0)
		}
	}
}

// sortOf returns the sort of the terms for a value of the scalar type t.
func (x *execution) sortOf(t *ir.Type) term.Sort {
	s := x.findAbstractScalar(t)
	switch {
	case s != nil && s.width != nil:
		return x.ParametricInt(s.width)
	case s != nil || !isLaneType(t):
		return term.Int(opaqueBits)
	case t.Kind == ir.Pointer:
		return term.Int(x.requirePointer(t).Bits)
	}
	return term.Sort{Bits: t.Bits, Format: t.Format}
}

// newValueVar returns an arbitrary value of sort. For x86_fp80 it is a canonical encoding.
func (x *execution) newValueVar(sort term.Sort) *term.Term { return x.canonicalize(x.Var(sort)) }

// canonicalize sets the explicit integer bit of an x86_fp80 value as its exponent requires. Other values are unchanged.
func (x *execution) canonicalize(v *term.Term) *term.Term {
	if v.Format != ir.X87 {
		return v
	}
	encoding, fractionBits := x.Bits(v), ir.X87.Precision()-1
	integerBit := x.Const(ir.Uint(v.Bits, 1).ShiftLeft(fractionBits))
	isSubnormal := x.EqInt(x.Extract(encoding, fractionBits+1, ir.X87.ExponentBits()), 0)
	encoding = x.Ite(isSubnormal, x.And(encoding, x.Not(integerBit)), x.Or(encoding, integerBit))
	return x.Make(term.Bitcast, v.Sort, encoding)
}

// countElements returns the number of elements of a value of type t.
func (x *execution) countElements(t *ir.Type) int {
	switch {
	case t.Kind == ir.Void:
		return 0
	case t.Kind == ir.Struct || x.findAbstractScalar(t) != nil && x.getClass(t) == types.Aggregate:
		return len(x.listLeafTypes(t))
	case t.Kind != ir.Vector:
		return 1
	case t.Scalable:
		// Lane 0, a lane for each index operand, and one arbitrary lane.
		return 2 + x.summary.laneIndexCount
	}
	return t.Len
}

// listLeafTypes returns the scalar type of each element of a value of type t.
func (x *execution) listLeafTypes(t *ir.Type) (leaves []*ir.Type) {
	fields, hasOtherFields := x.listKnownFields(t)
	if fields == nil {
		if x.getClass(t) == types.Aggregate {
			return []*ir.Type{t.Scalar}
		}
		return slices.Repeat([]*ir.Type{t.Scalar}, x.countElements(t))
	}
	for _, f := range fields {
		leaves = append(leaves, x.listLeafTypes(f.typ)...)
	}
	if hasOtherFields {
		leaves = append(leaves, t.Scalar)
	}
	return leaves
}

// forkOnIndexWidth schedules a second path on which MLIR's index has 32 bits. The matcher has then still evaluated the
// guards and the constants of the result at 64 bits.
func (x *execution) forkOnIndexWidth() {
	if !x.region.HasIndex() && !x.summary.namesIndex {
		return
	}
	isIndex := func(n *node) bool { return n.typ != nil && containsScalar(n.typ, x.context.Index()) }
	if !slices.ContainsFunc(x.nodes, isIndex) {
		return
	}
	for _, q := range x.queryCalls {
		isNumber := q.answer.t != nil && q.answer.t.Bits > 1
		if isNumber && slices.ContainsFunc(q.listSubjects(), isIndex) {
			panic(unsupportedRegion("the analyses give no numbers for index"))
		}
	}
	if x.demands.bits != nil ||
		slices.ContainsFunc(x.nodes, func(n *node) bool { return isIndex(n) && n.typ.IsAggregate() }) {
		panic(unsupportedRegion("index has no fixed representation"))
	}
	if x.fork(2) == 0 {
		return
	}
	const narrowBits = 32
	x.hasNarrowIndex = true
	for _, n := range x.nodes {
		if !isIndex(n) {
			continue
		}
		n.typ = n.typ.WithScalar(x.context.Int(narrowBits))
		n.elements = slices.Clone(n.elements)
		for i, e := range n.elements {
			n.elements[i].bits = x.ZExtOrTrunc(e.bits, narrowBits)
		}
	}
}

// countBits returns the number of bits that represent the integers from 0 to limit.
func countBits(limit int) int { return max(1, bits.Len(uint(limit))) }
