package ir

import "sort"

// foldBitcast reads the bits of a constant as type t, or returns nil.
func foldBitcast(v *Value, t *Type) *Value {
	from := v.Type
	switch {
	case from == t:
		return v
	case v.IsPoison():
		return t.Poison()
	case from.Bits == 0 || t.Bits == 0 || from.IsUnsupported() || t.IsUnsupported() || from.Index || t.Index:
		return nil
	case v.IsUndef():
		return t.Undef()
	case v.Const.IsSplat && from.Bits == t.Bits:
		return t.Number(v.Const.Num)
	case v.Const.IsSplat && (v.Const.Num.IsZero() || v.Const.Num.IsAllOnes()):
		return t.Number(v.Const.Num.WithFormat(NotFloat).SExtOrTrunc(t.Bits))
	case from.Lanes() == 0 || from.Lanes() > MaxElements || from.Bits != t.Bits && t.Context.Layout == nil:
		return nil
	case t.Kind != Vector:
		return foldBitcastLane(v, t, 0)
	}
	return t.buildConstant(func(i int) *Value { return foldBitcastLane(v, t, i) })
}

// foldBitcastLane returns lane i of the bitcast of v to t. It is poison if any source lane is poison.
func foldBitcastLane(v *Value, t *Type, i int) *Value {
	// significance converts between a lane index and its position counted from the least significant bits.
	significance := func(t *Type, lane int) int {
		if l := t.Context.Layout; l != nil && l.BigEndian {
			return t.Lanes() - 1 - lane
		}
		return lane
	}
	low, step := significance(t, i)*t.Bits, v.Type.Bits
	bits, undef := Uint(t.Bits, 0), true
	for k := low / step; k*step < low+t.Bits; k++ {
		lane := v
		if v.Type.Kind == Vector {
			lane = v.Elem(significance(v.Type, k))
		}
		switch {
		case lane != nil && lane.IsPoison():
			return t.Scalar.Poison()
		case lane != nil && lane.IsUndef():
			continue
		case lane == nil || isNonNumeric(lane):
			return nil
		}
		part := lane.Const.Num.WithFormat(NotFloat).ShiftRight(max(low-k*step, 0)).ZExtOrTrunc(t.Bits)
		bits, undef = bits.Or(part.ShiftLeft(max(k*step-low, 0))), false
	}
	if undef {
		return t.Scalar.Undef()
	}
	return t.Scalar.Number(bits)
}

// LoadConstant returns the result of a load of type t at a byte offset into memory that holds the constant v.
// It returns nil if the result is unknown or the load is out of bounds. Padding and undef bytes may read as zero.
func (v *Value) LoadConstant(offset int, t *Type) *Value {
	size := t.StoreSize()
	switch {
	case offset == 0 && v.Type == t:
		return v
	case size <= 0 || t.IsUnsupported() || offset < 0 || offset > v.Type.StoreSize()-size:
		return nil
	case v.IsUndef():
		return t.Undef()
	case v.IsZero():
		return t.Zero()
	}
	if v.Type.hasAddressableElements() {
		i := v.Type.elementIndexAt(offset)
		if inner := offset - v.Type.elementOffset(i); inner+size <= v.Type.Field(i).StoreSize() && v.Elem(i) != nil {
			return v.Elem(i).LoadConstant(inner, t)
		}
	}
	switch {
	case v.IsPoison() && !v.Type.IsAggregate():
		return t.Poison()
	case t.hasAddressableElements():
		if t.IsAggregate() && size > MaxElements {
			return nil
		}
		return t.buildConstant(func(i int) *Value { return v.LoadConstant(offset+t.elementOffset(i), t.Field(i)) })
	case t.SizeInBits() != 8*size || t.IsAggregate():
		return nil
	}
	bytes := make([]byte, size)
	if 8*size > MaxBits || !v.copyBytes(bytes, offset) {
		return nil
	}
	bits := Uint(8*size, 0)
	for i, b := range bytes {
		bits = bits.Or(Uint(8*size, uint64(b)).ShiftLeft(t.Context.Layout.byteBitOffset(i, size)))
	}
	number := t.Context.Int(8 * size).Number(bits)
	if t.Kind == Pointer && bits.IsZero() {
		return t.Zero()
	}
	return foldBitcast(number, t)
}

// byteBitOffset is the position of the lowest bit of byte i in a number of size bytes.
func (l *Layout) byteBitOffset(i, size int) int {
	if l.BigEndian {
		return 8 * (size - 1 - i)
	}
	return 8 * i
}

// hasAddressableElements reports whether t, whose size is known, has elements that each start at a byte.
func (t *Type) hasAddressableElements() bool {
	return t.StoreSize() > 0 && (t.IsAggregate() || t.Kind == Vector && t.Elem.SizeInBits()%8 == 0)
}

func (t *Type) elementOffset(i int) int {
	if t.Kind == Vector {
		return i * t.Elem.StoreSize()
	}
	return t.FieldOffset(i)
}

// elementIndexAt is the last element that starts at or before an offset.
func (t *Type) elementIndexAt(offset int) int {
	return sort.Search(t.NumFields(), func(i int) bool { return t.elementOffset(i) > offset }) - 1
}

// copyBytes copies the bytes of v, starting at offset, into the zeroed buffer out, and reports whether they are
// known. offset may be negative.
func (v *Value) copyBytes(out []byte, offset int) bool {
	t := v.Type
	size := t.StoreSize()
	switch {
	case offset >= size || v.IsZero() || v.IsUndef() || v.IsPoison():
		return true
	case t.hasAddressableElements():
		for i := t.elementIndexAt(max(offset, 0)); i < t.NumFields() && t.elementOffset(i) < offset+len(out); i++ {
			if e := v.Elem(i); e == nil || !e.copyBytes(out, offset-t.elementOffset(i)) {
				return false
			}
		}
		return true
	case t.SizeInBits() != 8*size:
		return false // the padding bits of the last byte are unspecified
	}
	v = foldBitcast(v, t.Context.Int(8*size))
	if v == nil || isNonNumeric(v) {
		return false
	}
	for i := max(offset, 0); i < min(size, offset+len(out)); i++ {
		out[i-offset] = byte(v.Const.Num.ShiftRight(t.Context.Layout.byteBitOffset(i, size)).Uint64())
	}
	return true
}
