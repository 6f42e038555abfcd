package ir

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// MaxElements is the maximum element count of a vector or aggregate constant that folding creates.
const MaxElements = 4096

// ConstKind identifies the representation of a constant.
type ConstKind uint8

// The kinds of constant.
const (
	// NumberConst is an integer or float scalar: Num.
	NumberConst ConstKind = iota
	// SplatConst is a vector with Elems[0], which is neither poison nor undef, in every lane.
	SplatConst
	// ListConst is a vector or aggregate of Elems that no other kind describes.
	ListConst
	// ZeroConst is the null pointer, or an aggregate of zeros.
	ZeroConst
	// PoisonConst is poison in every lane and field.
	PoisonConst
	// UndefConst is undef in every lane and field.
	UndefConst
	// GlobalConst is the address of the global named Text.
	GlobalConst
	// OffsetConst is the pointer Elems[0] plus Num bytes, under the GEP flags in Flags.
	OffsetConst
	// CastConst is Elems[0] cast from a pointer to an integer, or the reverse.
	CastConst
	// OpaqueConst is an unparsed constant with the source text Text. It may be or contain poison.
	OpaqueConst
)

// Const is the content of a constant value. Its fields are read-only.
type Const struct {
	Kind ConstKind
	// IsSplat means that Num is the number in every lane.
	IsSplat bool
	Flags   Flags
	Num     Num
	Elems   []*Value
	Text    string
	// PoisonFree is the constant itself if every lane is a number. If some lanes are numbers and the rest are poison,
	// it is the constant with each poison lane replaced by the first number. Otherwise it is nil.
	PoisonFree *Value

	id uint32
}

// constantTable interns the constants of one type.
type constantTable struct {
	zero, poison, undef atomic.Pointer[Value]
	mu                  sync.RWMutex
	table               map[constKey]*Value
}

type constKey struct {
	kind  ConstKind
	flags Flags
	lo    uint64
	text  string
}

func (t *Type) newConst(c Const) *Value {
	both := &struct {
		Value
		c Const
	}{c: c}
	v := &both.Value
	v.Type, v.Const = t, &both.c
	v.Const.id = uint32(t.Context.ids.Add(1))
	if c.IsSplat || c.Kind == ListConst && t.Kind == Vector && !slices.ContainsFunc(c.Elems, isNonNumeric) {
		v.Const.PoisonFree = v
	}
	return v
}

func isNonNumeric(v *Value) bool { return v.Const.Kind != NumberConst }

func (t *Type) internConst(c Const) *Value {
	key := constKey{kind: c.Kind, flags: c.Flags, lo: c.Num.lo, text: c.Text}
	if c.Num.big != nil || len(c.Elems) > 0 {
		text := make([]byte, 0, 64)
		for _, e := range c.Elems {
			text = binary.LittleEndian.AppendUint32(text, e.Const.id)
		}
		if c.Num.big != nil {
			text = c.Num.big.Append(text, 32)
		}
		key.text = string(text)
	}
	t.mu.RLock()
	v := t.table[key]
	t.mu.RUnlock()
	if v != nil {
		return v
	}
	created := t.newConst(
		Const{Kind: c.Kind, IsSplat: c.IsSplat, Flags: c.Flags, Num: c.Num, Text: c.Text, Elems: slices.Clone(c.Elems)},
	)
	if created.Const.PoisonFree == nil && c.Kind == ListConst && t.Kind == Vector {
		created.Const.PoisonFree = t.replacePoisonLanes(created.Const.Elems)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.table == nil {
		t.table = map[constKey]*Value{}
	}
	if t.table[key] == nil {
		t.table[key] = created
	}
	return t.table[key]
}

func (t *Type) replacePoisonLanes(lanes []*Value) *Value {
	if slices.ContainsFunc(lanes, func(v *Value) bool { return isNonNumeric(v) && !v.IsPoison() }) {
		return nil
	}
	filled := slices.Clone(lanes)
	first := lanes[slices.IndexFunc(lanes, func(v *Value) bool { return !v.IsPoison() })]
	for i, v := range filled {
		if v.IsPoison() {
			filled[i] = first
		}
	}
	return t.List(filled)
}

// getUniformConst returns the constant of the given kind that is cached in slot, which it initializes on first use.
func (t *Type) getUniformConst(slot *atomic.Pointer[Value], kind ConstKind) *Value {
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, t.newConst(Const{Kind: kind}))
	}
	return slot.Load()
}

const numberHashBits = 10

// Number is the constant with the bits of n, which has t's width, in every lane.
func (t *Type) Number(n Num) *Value {
	n.format = t.Format
	switch {
	case t.Kind == Vector:
		return t.Splat(t.Elem.Number(n))
	case n.big != nil:
		return t.internConst(Const{Kind: NumberConst, IsSplat: true, Num: n})
	}
	slot := &t.Context.numbers[(n.lo+uint64(t.id)<<20)*0x9E3779B97F4A7C15>>(64-numberHashBits)]
	v := slot.Load()
	if v == nil || v.Type != t || v.Const.Num.lo != n.lo {
		v = t.internConst(Const{Kind: NumberConst, IsSplat: true, Num: n})
		slot.Store(v)
	}
	return v
}

// Int is the integer constant with v in every lane.
func (t *Type) Int(v int) *Value { return t.Number(Int(t.Bits, v)) }

// Poison is the poison constant of t.
func (t *Type) Poison() *Value { return t.getUniformConst(&t.poison, PoisonConst) }

// Undef is the undef constant of t.
func (t *Type) Undef() *Value { return t.getUniformConst(&t.undef, UndefConst) }

// Zero is the constant of t whose bits are all clear.
func (t *Type) Zero() *Value {
	switch {
	case t.Kind == Vector:
		return t.Splat(t.Elem.Zero())
	case t.Bits > 0 && !t.IsUnsupported():
		return t.Int(0)
	}
	return t.getUniformConst(&t.zero, ZeroConst)
}

// Splat returns the constant of t with lane in every lane, or lane itself if t is not a vector type.
func (t *Type) Splat(lane *Value) *Value {
	switch {
	case t.Kind != Vector:
		return lane
	case lane.IsPoison():
		return t.Poison()
	case lane.IsUndef():
		return t.Undef()
	}
	return t.internConst(
		Const{Kind: SplatConst, IsSplat: lane.Const.IsSplat, Num: lane.Const.Num, Elems: []*Value{lane}},
	)
}

// List is the vector or aggregate constant with these constant elements.
func (t *Type) List(elems []*Value) *Value {
	all := func(is func(*Value) bool) bool {
		return !slices.ContainsFunc(elems, func(v *Value) bool { return !is(v) })
	}
	switch {
	case all((*Value).IsZero):
		return t.Zero()
	case all((*Value).IsPoison):
		return t.Poison()
	case all((*Value).IsUndef):
		return t.Undef()
	case t.Kind == Vector && all(func(v *Value) bool { return v == elems[0] }):
		return t.Splat(elems[0])
	}
	return t.internConst(Const{Kind: ListConst, Elems: elems})
}

// Global returns the address, of pointer type t, of the global named spelling.
func (t *Type) Global(spelling string) *Value {
	return t.internConst(Const{Kind: GlobalConst, Text: spelling})
}

// OpaqueConst returns the unparsed constant of t with the source text spelling.
func (t *Type) OpaqueConst(spelling string) *Value {
	return t.internConst(Const{Kind: OpaqueConst, Text: spelling})
}

// Cast is the constant expression that casts a constant pointer to the integer type t, or the reverse.
func (t *Type) Cast(from *Value) *Value {
	return t.internConst(Const{Kind: CastConst, Elems: []*Value{from}})
}

// Offset returns the constant pointer base plus bytes, which has the index width of base.
func Offset(base *Value, bytes Num, flags Flags) *Value {
	if inner := base.Const; inner.Kind == OffsetConst {
		// Two inbounds offsets combine into one inbounds offset. The other flags do not compose.
		if flags&inner.Flags&InBounds == 0 {
			flags = 0
		}
		base = inner.Elems[0]
		bytes = bytes.Add(inner.Num)
		flags &= InBounds | NUSW
	}
	if bytes.IsZero() {
		return base
	}
	return base.Type.internConst(Const{Kind: OffsetConst, Num: bytes, Flags: flags, Elems: []*Value{base}})
}

// IsConst reports whether v is a constant. The address of a global is a constant.
func (v *Value) IsConst() bool { return v.Const != nil }

// IsPoison reports whether v is the poison constant.
func (v *Value) IsPoison() bool { return v.Const != nil && v.Const.Kind == PoisonConst }

// IsUndef reports whether v is the undef constant.
func (v *Value) IsUndef() bool { return v.Const != nil && v.Const.Kind == UndefConst }

// IsZero reports whether v is a constant whose bits are all clear.
func (v *Value) IsZero() bool {
	c := v.Const
	return c != nil &&
		(c.Kind == ZeroConst || c.IsSplat && c.Num.IsZero() || c.Kind == SplatConst && c.Elems[0].IsZero())
}

// PoisonFreeNumbers returns [Const.PoisonFree] if v is a constant, and nil otherwise.
func (v *Value) PoisonFreeNumbers() *Value {
	if v.Const == nil {
		return nil
	}
	return v.Const.PoisonFree
}

// SplatValue returns the number that v has in every lane that is not poison.
func (v *Value) SplatValue() (Num, bool) {
	if n := v.PoisonFreeNumbers(); n != nil && n.Const.IsSplat {
		return n.Const.Num, true
	}
	return Num{}, false
}

// Is reports whether v has the integer n in every lane that is not poison.
func (v *Value) Is(n int) bool {
	c := v.PoisonFreeNumbers()
	return c != nil && c.Const.IsSplat && c.Const.Num.Is(n)
}

// Lane returns the number in lane i of v, which must be a result of [Value.PoisonFreeNumbers].
func (v *Value) Lane(i int) Num {
	if v.Const.IsSplat {
		return v.Const.Num
	}
	return v.Const.Elems[i].Const.Num
}

// Elem is element i of a constant vector or aggregate, or nil if it is not known.
func (v *Value) Elem(i int) *Value {
	t := v.Type.Field(i)
	if t == nil || v.Const == nil {
		return nil
	}
	switch v.Const.Kind {
	case SplatConst:
		return v.Const.Elems[0]
	case ListConst:
		return v.Const.Elems[i]
	case ZeroConst:
		return t.Zero()
	case PoisonConst:
		return t.Poison()
	case UndefConst:
		return t.Undef()
	default:
		return nil
	}
}
