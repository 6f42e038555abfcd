package mlir

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/ir"
)

// createOp creates the op that d describes, and appends it to the block b.
func (r *funcParser) createOp(d *operationState, b *ir.Block, it item) {
	r.flattenPosition(d)
	def := r.selectDef(d)
	op := r.fn.NewOp(def, r.chunk.context.Void(), len(d.operands))
	op.Attrs = d.attrs
	op.Flags = d.flags
	op.Text = it.text
	if op.Flags&ir.InBounds != 0 {
		op.Flags |= ir.NUSW
	}
	r.resolveOperands(d, op)
	r.setResults(d, op)
	if !d.isOpaque && !r.conformsToDef(d, op) {
		op.Def, d.isOpaque = d.form.opaqueDef, true
	}
	if op.Flags&(ir.Volatile|ir.Ordered) != 0 {
		op.Effects |= ir.AnyEffect
	}
	if d.isOpaque {
		op.Code, op.Flags = 0, 0
		for i := range op.NumResults() {
			op.Result(i).Code = 0
		}
	}
	if len(d.regions) > 0 && !mayIsolateRegions(d) {
		// The effects of nested ops are not analyzed.
		op.Effects = op.Effects&ir.IsTerminator | ir.Reads | ir.Writes | ir.MayNotReturn
	}
	for _, region := range d.regions {
		r.fn.AddRegion(op, region.region)
	}
	switch d.spelling {
	case "llvm.blocktag":
		b.AddressTaken = true
	case "builtin.module", "gpu.module", "func.func", "llvm.func":
		r.fn.NoOpt = true // the op's own layout or attributes apply in its regions
	case "llvm.landingpad":
		op.Effects |= ir.IsEHPad
	case "cf.cond_br", "llvm.cond_br":
		r.verifyCondition(op)
	case "scf.if":
		r.verifyCondition(op)
		fallthrough
	case "scf.for", "scf.execute_region", "scf.index_switch":
		r.verifyYields(d)
	}
	b.Insert(op, nil)
	r.defineResults(d, op)
	if len(op.Args) == 0 && op.Effects == 0 && r.regionDepth == 1 && len(d.names) == 1 && len(d.results) == 1 {
		r.nullaryOps = append(r.nullaryOps, op)
	}
	it.op, it.block = op, b
	it.regions = appendRange(&r.fn.regions, d.regions)
	if !d.isOpaque {
		it.discardableAttrs = appendRange(&r.fn.discardableAttrs, d.discardableAttrs)
	}
	op.SourceIndex = r.fn.addItem(b, it)
}

// flattenPosition converts a constant position in a multi-dimensional vector to a single lane index.
func (r *funcParser) flattenPosition(d *operationState) {
	if d.isOpaque || d.form.def.Kind != ir.InsertElement && d.form.def.Kind != ir.ExtractElement {
		return
	}
	t := d.types[0]
	if t == nil || t.Prefix == "" {
		return
	}
	sizes, lane := getDimensions(t), 0
	first := len(d.operands) - len(sizes)
	d.isOpaque = t.Lanes() == 0 || first != len(d.form.def.Params)-1
	for i := 0; i < len(sizes) && !d.isOpaque; i++ {
		index := d.operands[first+i].inline
		d.isOpaque = index == nil || index.Const.Num.LimitedValue(sizes[i]) == sizes[i]
		if !d.isOpaque {
			lane = lane*sizes[i] + index.Const.Num.LimitedValue(sizes[i])
		}
	}
	if !d.isOpaque {
		d.operands = append(d.operands[:first], operand{slot: first, inline: r.indexType.Int(lane)})
	}
}

// mayIsolateRegions reports whether the op d may be IsolatedFromAbove.
func mayIsolateRegions(d *operationState) bool {
	return d.form == nil || d.form.def.Effects&ir.AnyEffect == ir.AnyEffect
}

func (r *funcParser) selectDef(d *operationState) *ir.OpDef {
	if d.form == nil {
		def := r.unknownOps[d.spelling]
		if def == nil {
			def = &ir.OpDef{Name: d.spelling, Spelling: d.spelling, Effects: ir.AnyEffect}
			r.unknownOps[d.spelling] = def
		}
		return def
	}
	if n, variadic := d.form.def.Arity(); d.isOpaque || len(d.operands) < n || len(d.operands) > n && !variadic {
		d.isOpaque = true
		return d.form.opaqueDef
	}
	return d.form.def
}

// resolveOperands sets the operands of op, in the order of its definition's parameters.
func (r *funcParser) resolveOperands(d *operationState, op *ir.Op) {
	bySlot := func(a, b operand) int { return cmp.Compare(a.slot, b.slot) }
	if !d.isOpaque && !slices.IsSortedFunc(d.operands, bySlot) {
		slices.SortStableFunc(d.operands, bySlot)
	}
	for i := range d.operands {
		o := &d.operands[i]
		v := o.inline
		switch {
		case o.isLabel:
			v = &r.resolveLabel(o.name, int(o.text.Start)).Label
			op.Effects |= ir.IsTerminator
			if o.argumentCountPlusOne > 0 {
				r.edges = append(r.edges, edge{op, i, int(o.argumentCountPlusOne) - 1})
			}
		case v == nil:
			if o.typ == nil && o.slot != anySlot && !d.isOpaque {
				o.typ = r.inferSlotType(d, o.slot)
				o.isTypeAssumed = !d.form.isStandard && d.types[o.slot] == nil
			}
			if o.typ == nil && !d.isOpaque && i == 1 && op.Def.Kind == ir.InsertValue {
				o.typ = op.Args[0].Type.FieldAt(op.List)
			}
			v = r.resolveUse(o, op.Use(i))
		}
		op.InitArg(i, v)
		op.Use(i).Text = o.text
	}
}

func hasUnsupportedType(v *ir.Value) bool { return v.Type.IsUnsupported() }

func (r *funcParser) setResults(d *operationState, op *ir.Op) {
	if len(d.results) == 0 {
		return
	}
	if d.results[0] == nil && !d.isOpaque && op.Def.Infer != nil && !slices.ContainsFunc(op.Args, hasUnsupportedType) {
		if t := op.Def.Infer(op); t != nil && t.Kind != ir.Void {
			d.results[0] = t
		} else if d.form.isStandard && op.Def.Kind != ir.ShuffleVector {
			r.failInvalidTypes(d, op)
		}
	}
	for i, t := range d.results {
		d.results[i] = cmp.Or(t, r.unknownType)
	}
	op.Type = d.results[0]
	if len(d.results) > 1 {
		r.fn.InitResults(op, d.results[1:])
	}
}

// conformsToDef reports whether the definition of op gives the semantics of the parsed op.
func (r *funcParser) conformsToDef(d *operationState, op *ir.Op) bool {
	def := op.Def
	isUnsupported := slices.ContainsFunc(op.Args, hasUnsupportedType) ||
		slices.ContainsFunc(d.results, (*ir.Type).IsUnsupported) ||
		op.Attrs.Elem != nil && op.Attrs.Elem.IsUnsupported()
	if isUnsupported && def.Kind == ir.Select {
		// The semantics of select are independent of the operand type.
		isUnsupported = hasUnsupportedType(op.Args[0]) || op.Type.Kind != ir.Opaque || op.Args[1].Type != op.Type ||
			op.Args[2].Type != op.Type
	}
	if isUnsupported || op.Flags&^def.Flags != 0 {
		return false
	}
	for slot, p := range def.Params {
		if !isAttribute(p) || d.parsedParams>>slot&1 != 0 || isMemIntrinsic(def.Kind) ||
			def.Kind == ir.Alloca && p.Kind == ir.NatAttr {
			continue
		}
		switch def.Kind {
		case ir.Load:
			op.Nat = max(op.Type.Align(), 1)
		case ir.Store:
			op.Nat = max(op.Args[0].Type.Align(), 1)
		default:
			return false
		}
	}
	if def.Valid == nil || def.Valid(op) {
		return true
	}
	// Dynamic shapes need only be compatible.
	if isVerifiedByMLIR(def) && !op.Type.Dynamic &&
		!slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Type.Dynamic }) {
		r.failInvalidTypes(d, op)
	}
	return false
}

// isVerifiedByMLIR reports whether mlir-opt rejects every op that violates the type constraints of def. Any other op
// that violates them may be valid, and is left unchanged.
func isVerifiedByMLIR(def *ir.OpDef) bool {
	switch getDialectPrefix(def) {
	case "arith", "math":
		return true
	case "llvm":
		switch def.Kind {
		case ir.Add,
			ir.Sub,
			ir.Mul,
			ir.UDiv,
			ir.SDiv,
			ir.URem,
			ir.SRem,
			ir.Shl,
			ir.LShr,
			ir.AShr,
			ir.And,
			ir.Or,
			ir.Xor,
			ir.FAdd,
			ir.FSub,
			ir.FMul,
			ir.FDiv,
			ir.FRem,
			ir.FNeg,
			ir.ICmp,
			ir.FCmp,
			ir.ZExt,
			ir.SExt:
			return true
		default:
		}
	}
	return false
}

func (r *funcParser) failInvalidTypes(d *operationState, op *ir.Op) {
	result := "?"
	if op.Type.Kind != ir.Void {
		result = r.chunk.formatType(op.Type)
	}
	r.failAt(d.nameOffset, "invalid types for %s: (%s) -> %s", d.spelling, r.formatValueTypes(op.Args), result)
}

func (r *funcParser) defineResults(d *operationState, op *ir.Op) {
	first := 0
	for _, name := range d.names {
		op.Result(first).Name = name.name
		for i := 0; name.count > 1 && i < name.count; i++ {
			op.Result(first + i).Name = name.name + "#" + strconv.Itoa(i)
		}
		r.defineValue(name.name, name.offset, op.Result(first), first, name.count)
		first += name.count
	}
}
