package ir

import "slices"

// ConstantOffset returns the byte offset that the GEP op adds to its pointer in every lane, at the width of its
// indices, if its indices are constants and the layout is known. Indices of more than 64 bits have none.
func (op *Op) ConstantOffset() (Num, bool) {
	return computeConstantOffset(op.Attrs.Elem, op.Args[1:], op.Args[0].Type)
}

func computeConstantOffset(t *Type, indices []*Value, pointer *Type) (Num, bool) {
	for _, index := range indices {
		if n := index.PoisonFreeNumbers(); n == nil || !n.Const.IsSplat {
			return Num{}, false
		}
	}
	width := pointer.Scalar.getLayout().pointer.IndexBits
	if width == 0 || width > 64 {
		return Num{}, false
	}
	var total int64 // wraps like the address
	for i, index := range indices {
		n := index.Const.PoisonFree.Const.Num
		if i > 0 && t.Kind == Struct {
			field := n.LimitedValue(maxSize)
			if m := t.getLayout(); field < len(m.offsets) {
				total, t = total+int64(m.offsets[field]), m.fields[field]
				continue
			}
			// Field 0 is at offset 0 even if the layout of the struct is unknown.
			t = t.Field(0)
			if field > 0 || t == nil {
				return Num{}, false
			}
			continue
		}
		if i > 0 {
			// Vector lanes are packed, so the stride over an element type with padding is ambiguous.
			if t.Elem == nil || t.Kind == Vector && !n.IsZero() && t.Elem.SizeInBits() != 8*t.Elem.Size() {
				return Num{}, false
			}
			t = t.Elem
		}
		if !n.IsZero() {
			size := t.Size()
			if size < 0 {
				return Num{}, false
			}
			total += n.Int64() * int64(size)
		}
	}
	return Num{width: int32(width)}.withBits(uint64(total)), true
}

// foldGEP folds one lane of a GEP with constant operands, or returns nil.
func foldGEP(elem *Type, base *Value, indices []*Value, flags Flags) *Value {
	switch {
	case base.IsPoison() || slices.ContainsFunc(indices, (*Value).IsPoison):
		return base.Type.Poison()
	case base.IsUndef() || !slices.ContainsFunc(indices, func(v *Value) bool { return !v.IsZero() && !v.IsUndef() }):
		return base
	}
	bytes, ok := computeConstantOffset(elem, indices, base.Type)
	if !ok {
		return nil
	}
	return Offset(base, bytes, flags&(InBounds|NUSW|NUW))
}

// SplitBaseAndOffset returns the base of the constant pointer v and its byte offset, at the index width of v.
func (v *Value) SplitBaseAndOffset() (base *Value, bytes Num) {
	if v.Const.Kind == OffsetConst {
		return v.Const.Elems[0], v.Const.Num
	}
	return v, Uint(max(v.Type.PointerLayout().IndexBits, 1), 0)
}

// getNumericAddress returns the address of the constant pointer p, if p is null or an inttoptr plus an offset.
func getNumericAddress(p *Value) (Num, bool) {
	layout := p.Type.PointerLayout()
	base, bytes := p.SplitBaseAndOffset()
	switch {
	case layout.Bits == 0 || layout.NonIntegral || base != p && layout.IndexBits != layout.Bits:
	case base.IsZero():
		return bytes.ZExtOrTrunc(layout.Bits), true
	case base.Const.Kind == CastConst && !isNonNumeric(base.Const.Elems[0]):
		return base.Const.Elems[0].Const.Num.ZExtOrTrunc(layout.Bits).Add(bytes.ZExtOrTrunc(layout.Bits)), true
	}
	return Num{}, false
}

func foldPtrToInt(p *Value, t *Type) *Value {
	switch {
	case p.IsPoison():
		return t.Poison()
	case p.IsUndef() && t.Bits <= p.Type.PointerLayout().Bits:
		return t.Undef()
	case p.IsUndef() || p.IsZero():
		return t.Zero()
	}
	if n, ok := getNumericAddress(p); ok {
		return t.Number(n.ZExtOrTrunc(t.Bits))
	}
	if layout := p.Type.PointerLayout(); p.Const.Kind == CastConst && !layout.NonIntegral {
		if x := p.Const.Elems[0]; x.Type == t && t.Bits <= layout.Bits {
			return x
		}
	}
	return t.Cast(p)
}

func foldIntToPtr(x *Value, t *Type) *Value {
	layout := t.PointerLayout()
	coversPointer := layout.Bits > 0 && x.Type.Bits >= layout.Bits
	switch {
	case x.IsPoison():
		return t.Poison()
	case x.IsUndef() && coversPointer:
		return t.Undef()
	case x.IsUndef() || x.IsZero():
		return t.Zero()
	case x.Const.Kind == CastConst && x.Const.Elems[0].Type == t && coversPointer:
		return nil // LLVM would fold the expression to the original pointer, whose provenance may differ
	}
	return t.Cast(x)
}
