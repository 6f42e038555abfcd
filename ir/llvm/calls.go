package llvm

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// callSite holds the properties of a call other than its operands.
type callSite struct {
	callee     *global // nil if the call is indirect
	attributes attributeSet
	// hasBundles marks a call with operand bundles, and hasSideEffects marks sideeffect inline assembly.
	hasBundles, hasSideEffects bool
	hasPtrAuthBundle           bool
}

// parseCall parses a call, invoke or callbr.
func (r *funcParser) parseCall(in *instruction) *ir.OpDef {
	x, d := r.index, &r.pendingOp
	if in.syntax == tailSyntax {
		r.afterMustTail = r.afterMustTail || in.opaqueDef.Name == "musttail"
		r.expectWord("call")
		in = x.ops.lookupInstruction("call")
	}
	r.parseInstructionFlags()
	site := r.parseCallSite()
	r.item.isIndirectCall = d.Args[0].Const == nil
	r.item.hasByValOrPtrAuth = site.attributes&byValue != 0 || site.hasPtrAuthBundle
	if d.Flags != 0 {
		r.verifyFlags(in)
	}
	if site.attributes&hasValueAttribute != 0 {
		d.Flags |= ir.Annotated
	}
	set, name := site.attributes, ""
	if g := site.callee; g != nil {
		g.loadCalleeAttributes(x)
		set, name = set|g.attributes, g.name
		if g.intrinsic != nil && in.syntax == callSyntax && !site.hasBundles && site.attributes&strictFP == 0 &&
			!r.afterMustTail &&
			r.convertToIntrinsic(*g.intrinsic) {
			if site.attributes&hasAlignment != 0 && d.List == nil {
				d.Flags |= ir.Annotated
			}
			return g.intrinsic.def
		}
	}
	if set&(hasValueAttribute|hasAlignment) != 0 {
		d.Flags |= ir.Annotated
	}
	if in.syntax == invokeSyntax {
		r.expectWord("to")
		r.parseSuccessor()
		if in.opaqueDef.Name == "callbr" {
			r.parseSuccessorList()
		} else {
			r.expectWord("unwind")
			r.parseSuccessor()
		}
		return r.useOpaqueDef(in)
	}
	if strings.HasPrefix(name, "llvm.") {
		if strings.HasPrefix(name, "llvm.dbg.") && d.Type.Kind == ir.Void {
			r.convertToDebugRecord()
		}
		r.afterMustTail = r.afterMustTail || strings.HasPrefix(name, "llvm.experimental.deoptimize")
		if set.toEffects()&(ir.Reads|ir.Writes) != 0 && mayBeVolatileIntrinsic(name, d.Args[1:]) {
			return r.useOpaqueDef(in)
		}
	}
	def := r.selectDef(in, true)
	switch {
	case name == "llvm.assume":
		d.Effects = ir.HasSideEffects
	case name == scopeDeclaration && !site.hasBundles && !r.afterMustTail && len(in.forms) > 0:
		// Rules may match the call despite its metadata operand, in order to erase it.
		def, d.Effects = in.forms[0].def, ir.HasSideEffects
	case site.hasBundles || site.hasSideEffects || r.afterMustTail || d.Type.Name == "token":
		d.Effects = ir.AnyEffect
	default:
		d.Effects = set.toEffects()
	}
	return def
}

// mayBeVolatileIntrinsic reports whether a call of the intrinsic name, which accesses memory, may be volatile.
// No attribute says so: an intrinsic takes an i1 argument for it, except that AMDGPU's buffer and image
// intrinsics use the sign bit of their last argument.
func mayBeVolatileIntrinsic(name string, args []*ir.Value) bool {
	for i, arg := range args {
		if arg.Type.Kind != ir.Integer || arg.Const == nil {
			continue
		}
		isCachePolicy := i == len(args)-1 && strings.HasPrefix(name, "llvm.amdgcn.")
		if arg.Type.Bits == 1 && !arg.IsZero() || isCachePolicy && arg.Const.IsSplat && arg.Const.Num.IsNegative() {
			return name != "llvm.assume"
		}
	}
	return false
}

// parseCallSite parses a call from its calling convention through its operand bundles.
func (r *funcParser) parseCallSite() (site callSite) {
	x := r.index
	d := &r.pendingOp
	start := r.previousEnd
	result := r.parseAttributes(beforeType, nil)
	r.item.extra = r.spanFrom(start)
	d.Type = r.parseType()
	parameterList := 0
	if d.Type.Kind == ir.Opaque {
		if returned, ok := x.functionResults.Load(d.Type); ok {
			d.Type, parameterList = returned.(*ir.Type), r.parameterList
		}
	}
	space := x.programSpace
	if result.spacePlusOne > 0 {
		space = result.spacePlusOne - 1
	}
	start = r.pos
	if r.c == '@' {
		site.callee = r.parseGlobalReference()
		r.addOperand(site.callee.getAddress(x.context.Pointer(space)), r.spanFrom(start))
	} else if callee := r.parseOperand(x.context.Pointer(space)).Const; callee != nil && callee.Kind == ir.OpaqueConst {
		asm := x.newParserAt(start)
		site.hasSideEffects = asm.acceptWord("asm") && asm.atWord("sideeffect")
	}
	r.expect('(')
	site.attributes = r.parseArguments(')')
	if result.set&hasValueAttribute != 0 || result.align > 0 {
		site.attributes |= hasValueAttribute
	}
	if parameterList > 0 && x.opts.VerifiesBodies() {
		r.verifyCallSignature(parameterList)
	}
	site.attributes |= r.parseAttributes(afterCall, nil).set &^ hasValueAttribute
	site.hasBundles = r.accept('[')
	if site.hasBundles {
		for more := true; more; more = r.accept(',') {
			if unescape(r.parseString()) == "ptrauth" {
				site.hasPtrAuthBundle = true
			}
			r.expect('(')
			r.parseArguments(')')
		}
		r.expect(']')
	}
	return site
}

// parseArguments parses arguments through the closing bracket end, and returns their value, align and byval attributes.
// It stores the alignment of each pointer argument in r.aligns.
func (r *funcParser) parseArguments(end byte) (valueAttributes attributeSet) {
	r.aligns = r.aligns[:0]
	for more := r.c != end; more; more = r.accept(',') {
		if r.c == '.' && strings.HasPrefix(r.src[r.pos:], "...") {
			r.seek(r.pos + len("..."))
			break
		}
		t := r.parseValueType()
		if t.Kind == ir.Opaque && t.Name == "metadata" {
			// A constant of metadata type represents the argument, so that no rule matches the call.
			if r.parseMetadataOperand() {
				r.addOperand(makeMetadataMarker(r.fn.Context), r.spanFrom(r.previousEnd))
			} else {
				r.addOperand(t.Undef(), r.spanFrom(r.previousEnd))
			}
			continue
		}
		var a attributeList
		if r.c != '%' {
			a = r.parseArgumentAttributes()
		}
		r.parseOperand(t)
		if t.Scalar.Kind == ir.Pointer {
			r.aligns = append(r.aligns, max(a.align, 1))
		}
		valueAttributes |= a.set & (hasValueAttribute | byValue)
		if a.align > 0 && a.set&passedInMemory == 0 {
			valueAttributes |= hasAlignment
		}
	}
	r.expect(end)
	return valueAttributes
}

// makeMetadataMarker returns the constant operand that follows the values which a call wraps in metadata.
func makeMetadataMarker(c *ir.Context) *ir.Value { return c.Opaque("metadata").OpaqueConst("wrapper") }

func (r *funcParser) parseArgumentAttributes() attributeList {
	if r.valueAttributeSpans == nil {
		return r.parseAttributes(beforeValue, nil)
	}
	before := len(*r.valueAttributeSpans)
	a := r.parseAttributes(beforeValue, nil)
	if a.set&passedInMemory != 0 {
		*r.valueAttributeSpans = (*r.valueAttributeSpans)[:before]
	}
	return a
}

// convertToIntrinsic converts the pending call into an op of the intrinsic f, and reports whether the call conforms to
// its definition.
func (r *funcParser) convertToIntrinsic(f opForm) bool {
	d := &r.pendingOp
	args, flags := d.Args, d.Flags
	first, limit := 1, len(args)
	accessesMemory := f.def.Effects&(ir.Reads|ir.Writes) != 0
	if accessesMemory && f.def.Flags&ir.Volatile == 0 && mayBeVolatileIntrinsic(f.def.Spelling, args[1:]) {
		return false
	}
	if immediate := f.def.Flags & immediateFlags; immediate != 0 {
		limit--
		last := args[limit]
		if last.Const == nil || last.Const.Kind != ir.NumberConst || last.Type.Bits != 1 {
			return false
		}
		if !last.IsZero() {
			flags |= immediate
		}
	}
	// Before LLVM 22, lifetime markers took a size and any pointer. LLVM's auto-upgrade drops the size.
	if f.def.Kind == ir.Lifetime && limit == 3 && args[2].OpKind() == ir.Alloca {
		first++
	}
	if flags&^f.def.Flags&^ir.Annotated != 0 || first > limit || r.hasUnsupportedType() {
		return false
	}
	for _, p := range f.def.Params {
		if p.Kind == ir.ListAttr {
			d.List = slices.Clone(r.aligns)
		}
	}
	d.Args = args[first:limit]
	if !r.matchesForm(f) || (len(f.def.Results) == 0) != (d.Type.Kind == ir.Void) {
		d.Args, d.List = args, nil
		return false
	}
	d.Args = append(args[:0], args[first:limit]...)
	r.operandSpans = append(r.operandSpans[:0], r.operandSpans[first:limit]...)
	d.Flags, d.Effects = flags, f.def.Effects
	if flags&ir.Volatile != 0 {
		d.Effects |= ir.AnyEffect
	}
	return true
}

// findValueAttributes reparses the call it, and returns the spans of the attributes that make it [ir.Annotated].
func (b *parsedFunc) findValueAttributes(it *item) (valueAttributes []span) {
	r := funcParser{parser: b.newParserAt(it.extra.Start), parsedFunc: b, item: new(item)}
	r.previousEnd, r.valueAttributeSpans = b.base+int(it.extra.Start), &valueAttributes
	r.parseCallSite()
	return valueAttributes
}
