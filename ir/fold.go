package ir

import "slices"

// FoldStructural returns the constant result of an op that moves or reinterprets constant operands, or nil if
// dialect d cannot represent it. op may be detached.
func FoldStructural(op *Op, d *Dialect) *Value {
	if op.Type.Dynamic || op.Type.IsUnsupported() ||
		slices.ContainsFunc(op.Args, func(v *Value) bool { return v.Const == nil }) {
		return nil
	}
	v := foldStructural(op, d)
	switch {
	case v == nil || slices.Contains(op.Args, v):
		return v
	case v.IsPoison() && !d.FoldsPoison && !slices.ContainsFunc(op.Args, (*Value).IsPoison):
		return nil
	case !d.ConstExprs && op.Def.Kind != ExtractValue && !v.isLiteral():
		return nil
	}
	return v
}

// isLiteral reports whether a constant can be written in a dialect that has no constant expressions.
func (v *Value) isLiteral() bool {
	return v.PoisonFreeNumbers() == v || v.IsZero() || v.IsPoison() || v.IsUndef() || v.Const.Kind == GlobalConst
}

func foldStructural(op *Op, d *Dialect) *Value {
	switch op.Def.Kind {
	case Bitcast:
		return foldBitcast(op.Args[0], op.Type)
	case ExtractElement:
		return foldExtractElement(op.Args[0], op.Args[1])
	case InsertElement:
		return foldInsertElement(op.Args[0], op.Args[1], op.Args[2])
	case ShuffleVector:
		return foldShuffleVector(op.Args[0], op.Args[1], op.List, op.Type)
	case Broadcast:
		if op.Args[0].Type == op.Type.Scalar {
			return op.Type.Splat(op.Args[0])
		}
	case Reduce:
		return foldReduce(op.Args[0], d.Op(op.Def.ReductionOp))
	case ExtractValue:
		return op.Args[0].extractField(op.List)
	case InsertValue:
		return op.Args[0].replaceField(op.List, op.Args[1])
	case GEP:
		return mapLanes(
			op.Type,
			op.Args,
			func(args []*Value) *Value { return foldGEP(op.Attrs.Elem, args[0], args[1:], op.Flags) },
		)
	case PtrToInt:
		return mapLanes(op.Type, op.Args, func(args []*Value) *Value { return foldPtrToInt(args[0], op.Type.Scalar) })
	case IntToPtr:
		return mapLanes(op.Type, op.Args, func(args []*Value) *Value { return foldIntToPtr(args[0], op.Type.Scalar) })
	}
	return nil
}

// buildConstant returns the constant of t whose element i is elem(i), or nil if an element is nil or t has more
// than MaxElements.
func (t *Type) buildConstant(elem func(i int) *Value) *Value {
	if t.Lanes() == 0 || t.NumFields() > MaxElements {
		return nil
	}
	elems := make([]*Value, t.NumFields())
	for i := range elems {
		elems[i] = elem(i)
		if elems[i] == nil {
			return nil
		}
	}
	return t.List(elems)
}

// splatElement is the constant that v has in every lane, or nil.
func (v *Value) splatElement() *Value {
	switch {
	case v.Type.Kind != Vector:
		return v
	case v.Const.Kind == ListConst:
		return nil
	}
	return v.Elem(0)
}

// mapLanes applies f to each lane of the constants args. Scalar arguments are broadcast.
func mapLanes(t *Type, args []*Value, f func(lanes []*Value) *Value) *Value {
	if t.Kind != Vector {
		return f(args)
	}
	lanes := make([]*Value, len(args))
	apply := func(pick func(*Value) *Value) *Value {
		for i, v := range args {
			lanes[i] = v
			if v.Type.Kind == Vector {
				lanes[i] = pick(v)
			}
		}
		if slices.Contains(lanes, nil) {
			return nil
		}
		return f(lanes)
	}
	if lane := apply((*Value).splatElement); lane != nil {
		return t.Splat(lane)
	}
	return t.buildConstant(func(i int) *Value { return apply(func(v *Value) *Value { return v.Elem(i) }) })
}

// getLaneIndex returns the constant index clamped to t.Len, or -1 if it is not a number.
func getLaneIndex(t *Type, index *Value) int {
	if n, ok := index.SplatValue(); ok {
		return n.LimitedValue(t.Len)
	}
	return -1
}

func isOutOfRangeLane(t *Type, index *Value) bool {
	// An undef index may be out of range, unless it is too narrow for that.
	return index.IsPoison() || t.Lanes() > 0 &&
		(getLaneIndex(t, index) == t.Len || index.IsUndef() && Int(index.Type.Bits, -1).LimitedValue(t.Len) == t.Len)
}

func foldExtractElement(v, index *Value) *Value {
	if isOutOfRangeLane(v.Type, index) {
		return v.Type.Elem.Poison()
	}
	if lane := v.splatElement(); lane != nil {
		return lane
	}
	return v.Elem(getLaneIndex(v.Type, index))
}

func foldInsertElement(v, x, index *Value) *Value {
	at := getLaneIndex(v.Type, index)
	switch {
	case isOutOfRangeLane(v.Type, index):
		return v.Type.Poison()
	case v.splatElement() == x:
		return v
	case at < 0:
		return nil
	}
	return v.replaceField([]int{at}, x)
}

func foldShuffleVector(a, b *Value, mask []int, t *Type) *Value {
	pick := func(i int) *Value {
		switch {
		case mask[i] < 0:
			return t.Elem.Poison()
		case mask[i] < a.Type.Len:
			return a.Elem(mask[i])
		}
		return b.Elem(mask[i] - a.Type.Len)
	}
	if !t.Scalable {
		return t.buildConstant(pick)
	}
	if lane := pick(0); lane != nil && mask[0] <= 0 && slices.Min(mask) == slices.Max(mask) {
		return t.Splat(lane)
	}
	return nil
}

func foldReduce(v *Value, step *OpDef) *Value {
	t, numbers := v.Type.Elem, v.PoisonFreeNumbers()
	switch {
	case v.IsPoison() || numbers != nil && numbers != v:
		return t.Poison()
	case numbers == nil || step == nil || step.Results[0].Eval == nil:
		return nil
	}
	first := v.Elem(0)
	lane := Lane{Op: &Op{Value: Value{Type: t}, Def: step, Args: []*Value{first, first}}, Value: v.Lane(0)}
	lane.Op.Op = lane.Op
	combine := func(n Num) bool {
		lane.Args[0], lane.Args[1] = lane.Value, n
		step.Results[0].Eval(&lane)
		return !lane.Poison && !lane.Undefined
	}
	if n := v.Type.Lanes(); n == 0 || n > MaxElements {
		// The lane count is unknown or too large, so the result is known only for a splat on which step is idempotent.
		if v.Const.IsSplat && combine(v.Lane(0)) && lane.Value.Eq(v.Lane(0)) {
			return first
		}
		return nil
	}
	for i := 1; i < v.Type.Len; i++ {
		if !combine(v.Lane(i)) {
			return nil
		}
	}
	return t.Number(lane.Value)
}

func (v *Value) extractField(position []int) *Value {
	for _, i := range position {
		v = v.Elem(i)
		if v == nil {
			break
		}
	}
	return v
}

func (v *Value) replaceField(position []int, x *Value) *Value {
	if len(position) == 0 {
		return x
	}
	old := v.Elem(position[0])
	if old == nil {
		return nil
	}
	x = old.replaceField(position[1:], x)
	if x == old {
		return v
	}
	return v.Type.buildConstant(func(i int) *Value {
		if i == position[0] {
			return x
		}
		return v.Elem(i)
	})
}
