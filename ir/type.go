package ir

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// TypeKind is the category of a type.
type TypeKind uint8

// The kinds of type. Opaque covers the types that rules cannot inspect: tokens, memrefs, ppc_fp128, function types.
const (
	Void TypeKind = iota
	Integer
	Float
	Pointer
	Vector
	Array
	Struct
	Label
	Opaque
)

// Shape is the arrangement of a vector's lanes.
type Shape struct {
	// Len is the number of lanes, or the minimum number if Scalable.
	Len int
	// Scalable means that the number of lanes is known only at run time. The only constants are splats.
	Scalable bool
	// Dynamic means that the type has a dynamic dimension and no constants, as for tensor<?xi8>.
	Dynamic bool
	// Prefix and Suffix surround the element type in an MLIR type that is not a vector of one dimension.
	Prefix, Suffix string
}

// Type is an interned type: two types of one [Context] are equal if their pointers are. Its fields are read-only.
type Type struct {
	Kind TypeKind
	// Format is the float format of the type or its lanes.
	Format Format
	// Index marks MLIR's index and vectors of it: an integer that is stored in 64 bits but may have 32 at run time.
	Index bool
	// Bits is the width of an integer or float, or of such lanes; otherwise 0.
	Bits int
	// Scalar is the type of a vector's lanes, and the type itself otherwise.
	Scalar *Type
	// Elem is the element type of a vector or array.
	Elem *Type
	// Shape is that of a vector. An array uses only Len.
	Shape
	// Space is the address space of a pointer.
	Space int
	// Name is the source text of a named struct or an opaque type.
	Name string
	// Context is the owner.
	Context *Context

	id          int
	body        func() StructBody
	layout      atomic.Pointer[typeLayout]
	vectorTypes sync.Map // Shape → *Type: the vectors of this type
	constantTable
}

// StructBody is the content of a struct type.
type StructBody struct {
	Fields []*Type
	Packed bool
	// Opaque means that the fields are unknown.
	Opaque bool
}

// Context owns the types and constants of a module. It is safe for concurrent use.
type Context struct {
	// Layout provides sizes and alignments; nil if the target is unknown. It must be set before any size is queried.
	Layout *Layout

	ints                 [129]atomic.Pointer[Type]
	floats               [len(formats)]atomic.Pointer[Type]
	void, label, pointer *Type
	// numbers caches recently used scalar constants, by a hash of their type and bits.
	numbers [1 << numberHashBits]atomic.Pointer[Value]
	mu      sync.Mutex
	types   map[typeKey]*Type
	ids     atomic.Int64
}

type typeKey struct {
	kind TypeKind
	n    int
	elem *Type
	name string
}

// NewContext returns an empty context with no layout.
func NewContext() *Context {
	c := &Context{types: map[typeKey]*Type{}}
	c.void = c.registerType(&Type{Kind: Void})
	c.label = c.registerType(&Type{Kind: Label})
	c.pointer = c.registerType(&Type{Kind: Pointer})
	return c
}

func (c *Context) registerType(t *Type) *Type {
	t.Context, t.id = c, int(c.ids.Add(1))
	if t.Scalar == nil {
		t.Scalar = t
	}
	return t
}

func (c *Context) internType(key typeKey, create func() *Type) *Type {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.types[key]
	if t == nil {
		t = c.registerType(create())
		c.types[key] = t
	}
	return t
}

// getCachedType returns the type in slot, which it initializes on first use without a lock.
func (c *Context) getCachedType(slot *atomic.Pointer[Type], kind TypeKind, bits int, format Format) *Type {
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, c.registerType(&Type{Kind: kind, Bits: bits, Format: format}))
	}
	return slot.Load()
}

// Void is the type of the result of an op that has none.
func (c *Context) Void() *Type { return c.void }

// Label is the type of a block used as an operand.
func (c *Context) Label() *Type { return c.label }

// Int is the integer type of a width.
func (c *Context) Int(bits int) *Type {
	if bits < len(c.ints) {
		if t := c.ints[bits].Load(); t != nil {
			return t
		}
		return c.getCachedType(&c.ints[bits], Integer, bits, NotFloat)
	}
	return c.internType(typeKey{kind: Integer, n: bits}, func() *Type { return &Type{Kind: Integer, Bits: bits} })
}

// Index is MLIR's index type.
func (c *Context) Index() *Type {
	return c.internType(
		typeKey{kind: Integer, name: "index"},
		func() *Type { return &Type{Kind: Integer, Bits: 64, Index: true} },
	)
}

// Float is the float type of a format.
func (c *Context) Float(f Format) *Type { return c.getCachedType(&c.floats[f], Float, f.Bits(), f) }

// Pointer is the pointer type of an address space.
func (c *Context) Pointer(space int) *Type {
	if space == 0 {
		return c.pointer
	}
	return c.internPointer(space)
}

func (c *Context) internPointer(space int) *Type {
	return c.internType(typeKey{kind: Pointer, n: space}, func() *Type { return &Type{Kind: Pointer, Space: space} })
}

// Opaque returns the opaque type with the source text name.
func (c *Context) Opaque(name string) *Type {
	return c.internType(typeKey{kind: Opaque, name: name}, func() *Type { return &Type{Kind: Opaque, Name: name} })
}

// Array is the type of n elements.
func (c *Context) Array(n int, elem *Type) *Type {
	return c.internType(
		typeKey{kind: Array, n: n, elem: elem},
		func() *Type { return &Type{Kind: Array, Elem: elem, Shape: Shape{Len: n}} },
	)
}

// Struct is the unnamed struct type with these fields.
func (c *Context) Struct(packed bool, fields ...*Type) *Type {
	key := strconv.AppendBool(make([]byte, 0, 64), packed)
	for _, f := range fields {
		key = strconv.AppendInt(append(key, ' '), int64(f.id), 36)
	}
	return c.internType(typeKey{kind: Struct, name: string(key)}, func() *Type {
		body := StructBody{Fields: append([]*Type(nil), fields...), Packed: packed}
		return &Type{Kind: Struct, body: func() StructBody { return body }}
	})
}

// NamedStruct returns the struct type with the given name. body is called at most once, on first use.
// The body must not contain the struct itself, other than through a pointer.
func (c *Context) NamedStruct(name string, body func() StructBody) *Type {
	return c.internType(typeKey{kind: Struct, n: 1, name: name}, func() *Type {
		return &Type{Kind: Struct, Name: name, body: sync.OnceValue(body)}
	})
}

// Shaped is the vector of t with a shape.
func (t *Type) Shaped(s Shape) *Type {
	v, ok := t.vectorTypes.Load(s)
	if !ok {
		v, _ = t.vectorTypes.LoadOrStore(s, t.Context.registerType(&Type{
			Kind: Vector, Scalar: t, Elem: t, Shape: s, Bits: t.Bits, Format: t.Format, Index: t.Index, Space: t.Space,
		}))
	}
	return v.(*Type)
}

// Vector is the vector of n lanes of t.
func (t *Type) Vector(n int) *Type { return t.Shaped(Shape{Len: n}) }

// WithScalar is t's shape with the lanes of other.
func (t *Type) WithScalar(other *Type) *Type {
	switch {
	case t.Scalar == other.Scalar:
		return t
	case t.Kind != Vector:
		return other.Scalar
	}
	return other.Scalar.Shaped(t.Shape)
}

// SameShape reports whether both are scalars, or vectors of one shape.
func (t *Type) SameShape(u *Type) bool {
	return (t.Kind == Vector) == (u.Kind == Vector) && (t.Kind != Vector || t.Shape == u.Shape)
}

// Lanes is the number of lanes: 1 for a scalar, and 0 if it is not known.
func (t *Type) Lanes() int {
	switch {
	case t.Kind != Vector:
		return 1
	case t.Scalable || t.Dynamic:
		return 0
	}
	return t.Len
}

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.Kind == Struct || t.Kind == Array }

// IsUnsupported reports whether [Num] cannot represent the values of t. Readers treat ops on t as unknown ops.
func (t *Type) IsUnsupported() bool { return t.Bits > MaxBits || t.Scalar.Kind == Opaque }

// Body returns the content of a struct.
func (t *Type) Body() StructBody { return t.body() }

// NumFields is the number of elements of a struct, array or vector.
func (t *Type) NumFields() int {
	if t.Kind == Struct {
		return len(t.body().Fields)
	}
	return t.Len
}

// Field is the type of element i, or nil if there is none.
func (t *Type) Field(i int) *Type {
	if t.Kind == Struct {
		if fields := t.body().Fields; uint(i) < uint(len(fields)) {
			return fields[i]
		}
	} else if uint(i) < uint(t.Len) {
		return t.Elem
	}
	return nil
}

// FieldAt returns the type at the indices position in the aggregate t, or nil if there is none.
func (t *Type) FieldAt(position []int) *Type {
	for _, i := range position {
		if t == nil || !t.IsAggregate() {
			return nil
		}
		t = t.Field(i)
	}
	return t
}

// String formats t in LLVM syntax, if LLVM has the type.
func (t *Type) String() string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Kind == Integer && t.Index:
		return "index"
	case t.Kind == Integer:
		return "i" + strconv.Itoa(t.Bits)
	case t.Kind == Float:
		return t.Format.String()
	case t.Kind == Pointer && t.Space != 0:
		return fmt.Sprintf("ptr addrspace(%d)", t.Space)
	case t.Prefix != "":
		return t.Prefix + t.Elem.String() + t.Suffix
	case t.Scalable:
		return fmt.Sprintf("<vscale x %d x %s>", t.Len, t.Elem)
	case t.Kind == Vector:
		return fmt.Sprintf("<%d x %s>", t.Len, t.Elem)
	case t.Kind == Array:
		return fmt.Sprintf("[%d x %s]", t.Len, t.Elem)
	case t.Kind == Struct:
		return t.Body().String()
	}
	return [...]string{Void: "void", Pointer: "ptr", Label: "label"}[t.Kind]
}

// String formats b in LLVM syntax.
func (b StructBody) String() string {
	names := make([]string, len(b.Fields))
	for i, f := range b.Fields {
		names[i] = " " + f.String()
	}
	text := "{" + strings.Join(names, ",") + " }"
	if len(names) == 0 {
		text = "{}"
	}
	if b.Packed {
		return "<" + text + ">"
	}
	return text
}
