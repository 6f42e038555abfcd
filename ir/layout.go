package ir

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Layout is a target's data layout: the sizes and alignments of its types.
type Layout struct {
	BigEndian bool
	// Native lists the target's native integer widths.
	Native []int
	// CIntBits is the width of C's int, or 0 if it is unknown.
	CIntBits int

	pointers    map[int]PointerLayout
	nonIntegral []int
	aligns      map[alignKey]alignment
}

// alignment holds the ABI and preferred alignments of a type, in bytes.
type alignment struct{ abi, preferred int }

// parseAlignment converts the "abi[:preferred]" fields of a layout entry, which are in bits.
func parseAlignment(fields []int) alignment {
	abi := max(fields[0]/8, 1)
	if len(fields) == 1 {
		return alignment{abi, abi}
	}
	return alignment{abi, max(fields[1]/8, abi)}
}

// PointerLayout describes the pointers of one address space.
type PointerLayout struct {
	Bits, IndexBits, Align int
	// NonIntegral means that a pointer has no stable integer representation, so ptrtoint and inttoptr must be
	// preserved.
	NonIntegral bool
}

type alignKey struct {
	kind byte // as in the layout string: i, f, v, a or p
	bits int  // the address space, for kind p
}

// ParseLayout parses an LLVM data layout string. The empty string gives LLVM's defaults.
func ParseLayout(text string) (*Layout, error) {
	l := &Layout{
		pointers: map[int]PointerLayout{0: {Bits: 64, IndexBits: 64, Align: 8}},
		aligns: map[alignKey]alignment{
			{'i', 8}: {
				1,
				1,
			},
			{'i', 16}: {2, 2},
			{'i', 32}: {4, 4},
			{'i', 64}: {4, 8},
			{'a', 0}:  {1, 8},
			{'p', 0}:  {8, 8},
		},
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec != "" && !l.parseSpec(spec) {
			return nil, fmt.Errorf("malformed data layout entry %q", spec)
		}
	}
	// Only the triple determines the width of int on a target with narrower pointers.
	if l.pointers[0].Bits >= 32 {
		l.CIntBits = 32
	}
	return l, nil
}

func (l *Layout) parseSpec(spec string) bool {
	if !strings.ContainsRune("pifvan", rune(spec[0])) {
		l.BigEndian = spec == "E" || l.BigEndian && spec != "e"
		return true
	}
	digits := strings.TrimLeft(spec[1:], "iue")
	letters := spec[:len(spec)-len(digits)]
	var n []int
	for i, field := range strings.Split(digits, ":") {
		if i == 0 {
			field, _, _ = strings.Cut("0"+field, "(") // an address space may have a name
		}
		v, err := strconv.ParseUint(field, 10, 24)
		if err != nil {
			return false
		}
		n = append(n, int(v))
	}
	switch {
	case letters == "ni":
		l.nonIntegral = n[1:]
	case letters == "n":
		l.Native = n
	case spec[0] == 'p' && len(n) >= 3 && n[1] > 0 && n[2]&(n[2]-1) == 0:
		p := PointerLayout{Bits: n[1], IndexBits: n[1], Align: max(n[2]/8, 1), NonIntegral: letters != "p"}
		if len(n) > 4 && n[4] > 0 {
			p.IndexBits = n[4]
		}
		l.pointers[n[0]] = p
		l.aligns[alignKey{'p', n[0]}] = parseAlignment(n[2:])
	case spec[0] != 'p' && len(n) >= 2 && n[1]&(n[1]-1) == 0:
		l.aligns[alignKey{spec[0], n[0]}] = parseAlignment(n[1:])
	default:
		return false
	}
	return true
}

// Pointer describes the pointers of an address space.
func (l *Layout) Pointer(space int) PointerLayout {
	p, ok := l.pointers[space]
	if !ok {
		p = l.pointers[0]
	}
	p.NonIntegral = p.NonIntegral || slices.Contains(l.nonIntegral, space)
	return p
}

// lookupIntAlign returns the alignment of the narrowest integer entry of at least width bits, or else of the widest
// entry.
func (l *Layout) lookupIntAlign(width int) alignment {
	above, widest := 0, 0
	for key := range l.aligns {
		if key.kind == 'i' {
			widest = max(widest, key.bits)
			if key.bits >= width && (above == 0 || key.bits < above) {
				above = key.bits
			}
		}
	}
	if above == 0 {
		above = widest
	}
	return l.aligns[alignKey{'i', above}]
}

// maxSize prevents overflow in size computations. The size of a larger type is unknown.
const maxSize = 1 << 48

// typeLayout is the size and alignment of one type. If they are unknown, bits and size are -1.
type typeLayout struct {
	bits, size int
	align      alignment
	pointer    PointerLayout
	// fields and offsets are set only for a struct.
	fields  []*Type
	offsets []int
}

var unsized = typeLayout{bits: -1, size: -1}

func (t *Type) getLayout() *typeLayout {
	if m := t.layout.Load(); m != nil {
		return m
	}
	return t.cacheLayout()
}

func (t *Type) cacheLayout() *typeLayout {
	m := new(t.computeLayout(t.Context.Layout))
	t.layout.Store(m)
	return m
}

func (t *Type) computeLayout(l *Layout) typeLayout {
	switch {
	case l == nil || t.Index || t.Lanes() == 0 || t.Prefix != "" || t.Len > maxSize:
		return unsized
	case t.Kind == Integer:
		return newTypeLayout(t.Bits, l.lookupIntAlign(t.Bits))
	case t.Kind == Float:
		return newTypeLayout(t.Bits, l.lookupAlignOrNatural('f', t.Bits))
	case t.Kind == Pointer:
		p := l.Pointer(t.Space)
		m := newTypeLayout(p.Bits, l.lookupPointerAlign(t.Space))
		m.pointer = p
		return m
	case t.Kind == Vector && t.Elem.SizeInBits() > 0 && t.Len <= maxSize/t.Elem.SizeInBits():
		return newTypeLayout(t.Len*t.Elem.SizeInBits(), l.lookupAlignOrNatural('v', t.Len*t.Elem.SizeInBits()))
	case t.Kind == Array && t.Elem.Size() >= 0 && t.Len >= 0 && t.Len <= maxSize/max(t.Elem.Size(), 1):
		return newTypeLayout(8*t.Len*t.Elem.Size(), t.Elem.getLayout().align)
	case t.Kind == Struct && !t.Body().Opaque:
		return l.computeStructLayout(t.Body())
	}
	return unsized
}

func (l *Layout) lookupPointerAlign(space int) alignment {
	return cmp.Or(l.aligns[alignKey{'p', space}], l.aligns[alignKey{'p', 0}])
}

func (l *Layout) lookupAlignOrNatural(kind byte, width int) alignment {
	if align, ok := l.aligns[alignKey{kind, width}]; ok {
		return align
	}
	natural := 1 << bits.Len(uint(max(width+7, 8)/8-1))
	return alignment{natural, natural}
}

func (l *Layout) computeStructLayout(body StructBody) typeLayout {
	size, align := 0, 1
	offsets := make([]int, len(body.Fields))
	for i, f := range body.Fields {
		if f.Size() < 0 || size > maxSize {
			return unsized
		}
		if !body.Packed {
			size, align = roundUp(size, f.Align()), max(align, f.Align())
		}
		offsets[i] = size
		size += f.Size()
	}
	size = roundUp(size, align)
	aggregate := l.aligns[alignKey{kind: 'a'}]
	if !body.Packed {
		align = max(align, aggregate.abi)
	}
	m := newTypeLayout(8*size, alignment{align, max(align, aggregate.preferred)})
	m.fields, m.offsets = body.Fields, offsets
	return m
}

func newTypeLayout(width int, align alignment) typeLayout {
	return typeLayout{bits: width, size: roundUp((width+7)/8, align.abi), align: align}
}

func roundUp(n, align int) int { return (n + align - 1) / align * align }

// SizeInBits is the bit width of t, or -1 if it is unknown.
func (t *Type) SizeInBits() int { return t.getLayout().bits }

// StoreSize is the number of bytes that a store writes, or -1 if it is not known.
func (t *Type) StoreSize() int {
	if width := t.SizeInBits(); width >= 0 {
		return (width + 7) / 8
	}
	return -1
}

// Size is the allocation size of t in bytes, including alignment padding, or -1 if it is unknown.
func (t *Type) Size() int { return t.getLayout().size }

// Align is the ABI alignment in bytes, or 0 if it is not known.
func (t *Type) Align() int { return t.getLayout().align.abi }

// PreferredAlign is the alignment in bytes of an alloca that states none, or 0 if it is not known.
func (t *Type) PreferredAlign() int { return t.getLayout().align.preferred }

// FieldOffset is the offset in bytes of element i of an aggregate whose size is known.
func (t *Type) FieldOffset(i int) int {
	if t.Kind == Struct {
		return t.getLayout().offsets[i]
	}
	return i * t.Elem.Size()
}

// PointerLayout describes a pointer type or the lanes of a vector of them. It is zero if the target is unknown.
func (t *Type) PointerLayout() PointerLayout { return t.Scalar.getLayout().pointer }
