package symbolic

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// instance gives the nodes of a problem the concrete types, constants and flags of one model.
type instance struct {
	*Problem
	model term.Model
	// concreteTypes maps the types of the problem to those of the instance.
	concreteTypes map[*ir.Type]*ir.Type
	// spaces has a pointer type of the problem for each address space of the instance.
	spaces    []*ir.Type
	names     map[*node]string
	usedNames map[string]bool
}

func (p *Problem) instantiate(model term.Model) *instance {
	in := &instance{
		Problem: p, model: model,
		concreteTypes: map[*ir.Type]*ir.Type{}, names: map[*node]string{}, usedNames: map[string]bool{},
	}
	if t := p.encoder.scalars[p.encoder.defaultPointerID]; t != nil && p.encoder.defaultPointerID > 0 {
		in.spaces = []*ir.Type{t}
	}
	return in
}

// evalInt returns the value of t: unsigned, unless t is a nat.
func (in *instance) evalInt(t *term.Term) int {
	if t.Bits < natBits {
		return int(in.model.Eval(t).Uint64())
	}
	return int(in.model.Eval(t).Int64())
}

// evalLayoutVar returns the value of a layout variable, and whether the problem has it.
func (in *instance) evalLayoutVar(property layoutProperty, t *ir.Type) (int, bool) {
	v := in.encoder.layoutVars[layoutKey{property: property, typ: t}]
	if v == nil {
		return 0, false
	}
	return in.evalInt(v), true
}

func (in *instance) isLayoutFlagSet(property layoutProperty) bool {
	v, _ := in.evalLayoutVar(property, nil)
	return v != 0
}

// evalFlags returns the flags of the op n.
func (in *instance) evalFlags(n *node) (flags ir.Flags) {
	forEachFlag(n.flags.getPossibleFlags(), func(i int) {
		if in.model.Holds(n.flags[i]) {
			flags |= 1 << i
		}
	})
	return flags
}

// getName returns the name of the value n, which is unique in the instance.
func (in *instance) getName(n *node) string {
	if in.names[n] == "" {
		prefix := "t"
		if n.kind == input {
			prefix = "in"
		} else if n.isNew {
			prefix = "new"
		}
		in.names[n] = in.reserveName(cmp.Or(n.name, prefix))
	}
	return in.names[n]
}

func (in *instance) reserveName(prefix string) string {
	name := prefix
	for suffix := 2; in.usedNames[name]; suffix++ {
		name = prefix + strconv.Itoa(suffix)
	}
	in.usedNames[name] = true
	return name
}

// The lane count that an abstract vector gets, and the most lanes or fields that any abstract type gets.
const (
	defaultLaneCount = 2
	maxInstanceSize  = 1024
)

// getType returns the concrete type for t.
func (in *instance) getType(t *ir.Type) *ir.Type {
	if in.concreteTypes[t] == nil {
		scalar, shape := in.makeScalarType(t), getShape(t)
		if s := in.encoder.findAbstractShape(shape); s != nil {
			shape = in.makeShape(s)
		}
		in.concreteTypes[t] = scalar
		if shape.Len > 0 && isLaneType(scalar) {
			in.concreteTypes[t] = scalar.Shaped(shape)
		}
	}
	return in.concreteTypes[t]
}

func (in *instance) makeShape(s *abstractShape) ir.Shape {
	switch {
	case !in.model.Holds(s.isVector):
		return ir.Shape{}
	case s.minLanes == nil:
		return ir.Shape{Len: defaultLaneCount}
	}
	return ir.Shape{
		Len:      min(max(in.evalInt(s.minLanes), 1), maxInstanceSize),
		Scalable: !in.model.Holds(s.isLaneCountKnown),
	}
}

// makeScalarType returns the concrete type for the scalar type of t.
func (in *instance) makeScalarType(t *ir.Type) *ir.Type {
	c, s := in.encoder.context, in.encoder.findAbstractScalar(t)
	switch {
	case t.Index:
		return c.Int(t.Bits)
	case t.Scalar.Kind == ir.Pointer:
		return c.Pointer(in.findAddressSpace(t.Scalar))
	case t.Kind == ir.Struct && t.NumFields() == 0: // see evalArrayType
		return c.Array(in.evalInt(in.encoder.encodeAllocSize(t)), c.Int(8))
	case t.Kind == ir.Struct:
		return c.Struct(false, in.getType(t.Field(0)), in.getType(t.Field(1)))
	case s == nil:
		return t.Scalar
	case s.width != nil:
		return c.Int(in.evalInt(s.width))
	case s.fields != nil || s.isKindDecided && s.class&types.Aggregate != 0:
		return in.makeAggregateType(s, t)
	}
	size, hasSize := in.evalLayoutVar(allocSize, t)
	switch {
	case hasSize && s.class&types.Int != 0 && slices.Contains([]int{1, 2, 4, 8}, size):
		return c.Int(8 * size)
	case hasSize && s.class&types.Aggregate != 0:
		return c.Array(size, c.Int(8))
	case s.class&types.Int == 0 && s.class&types.Float != 0:
		return c.Float(ir.Single)
	case s.class&types.Int == 0 && s.class&types.Ptr != 0:
		return c.Pointer(0)
	case s.class == types.Aggregate:
		return c.Struct(false, c.Int(opaqueBits))
	}
	return c.Int(opaqueBits)
}

// makeAggregateType returns an array or a struct that has the expanded fields of s, the scalar type of t.
func (in *instance) makeAggregateType(s *abstractScalar, t *ir.Type) *ir.Type {
	x := in.encoder
	count := 0
	for _, f := range s.fields {
		count = max(count, min(in.evalInt(f.index), maxInstanceSize)+1)
	}
	if !s.isComplete {
		count++
	}
	if s.fieldCount != nil && x.summary.readsFieldCount {
		count = min(in.evalInt(s.fieldCount), maxInstanceSize)
	}
	if !s.isSequence {
		fields := slices.Repeat([]*ir.Type{x.context.Int(opaqueBits)}, count)
		for _, f := range s.fields {
			fields[min(in.evalInt(f.index), count-1)] = in.getType(f.typ)
		}
		return x.context.Struct(false, fields...)
	}
	element := x.getElementType(s)
	size, _ := in.evalLayoutVar(allocSize, t)
	if elementSize, _ := in.evalLayoutVar(allocSize, element); elementSize > 0 && size/elementSize > count {
		count = size / elementSize
	}
	return x.context.Array(count, in.getType(element))
}

// findAddressSpace returns the address space for the pointer type t. Types of one layout share a space, unless the
// path has compared two of them or casts between them.
func (in *instance) findAddressSpace(t *ir.Type) int {
	x := in.encoder
	areDistinct := x.hasDistinctPointers ||
		slices.ContainsFunc(x.nodes, func(n *node) bool { return n.kind == op && n.def.Name == "addrspacecast" })
	space := slices.IndexFunc(in.spaces, func(other *ir.Type) bool {
		return other == t || !areDistinct && x.requirePointer(other) == x.requirePointer(t)
	})
	if space < 0 {
		space = len(in.spaces)
		in.spaces = append(in.spaces, t)
	}
	return space
}

// formatDataLayout returns a data layout that agrees with the model, or "" if it is unknown there. It must be called
// after the last call of getType.
func (in *instance) formatDataLayout() string {
	x := in.encoder
	if in.isLayoutFlagSet(layoutIsUnknown) {
		return ""
	}
	parts := []string{"e"}
	if in.isLayoutFlagSet(byteOrderIsBig) {
		parts[0] = "E"
	}
	for space, t := range in.spaces {
		layout := x.requirePointer(t)
		parts = append(parts, fmt.Sprintf("p%d:%d:8:8:%d", space, layout.Bits, layout.IndexBits))
	}
	native := []int{8, 16, 32, 64}
	for key, isNative := range x.layoutVars {
		if key.property != integerIsNative {
			continue
		}
		width := in.getType(key.typ).Bits
		if !slices.Contains(native, width) && in.model.Holds(isNative) {
			native = append(native, width)
		}
	}
	for key, isNative := range x.layoutVars {
		if key.property == integerIsNative && !in.model.Holds(isNative) {
			native = slices.DeleteFunc(native, func(width int) bool { return width == in.getType(key.typ).Bits })
		}
	}
	slices.Sort(native)
	parts = append(parts, "i64:64")
	if len(native) > 0 {
		parts = append(parts, "n"+strings.ReplaceAll(strings.Trim(fmt.Sprint(native), "[]"), " ", ":"))
	}
	return strings.Join(parts, "-")
}

// makeConstant returns the constant of the concrete type t with these elements. The last is repeated if t has more.
func (in *instance) makeConstant(t *ir.Type, elements []element) *ir.Value {
	if t.Kind == ir.Vector && !t.Scalable {
		lanes := make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = in.makeConstant(t.Elem, elements[min(i, len(elements)-1):])
		}
		return t.List(lanes)
	}
	switch n := in.model.Eval(elements[0].bits); {
	case in.model.Holds(elements[0].poison):
		return t.Poison()
	case n.IsZero() || t.Bits != n.Width():
		return t.Zero()
	default:
		return t.Number(n)
	}
}
