package llvm

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// parseInstruction parses the text after the opcode of in into r.pendingOp, and returns the op's definition.
func (r *funcParser) parseInstruction(in *instruction) *ir.OpDef {
	d, c := &r.pendingOp, r.fn.Context
	d.Type = c.Void()
	d.Flags = 0
	d.Attrs = ir.Attrs{}
	isRepresentable := true
	switch in.syntax {
	case callSyntax, invokeSyntax, tailSyntax:
		return r.parseCall(in)
	case otherSyntax:
		r.parseOtherInstruction(in.opaqueDef.Name)
		return r.useOpaqueDef(in)
	case allocaSyntax, loadSyntax, storeSyntax:
		isRepresentable = r.parseMemoryAccess(in.syntax)
	case branchSyntax, switchSyntax, returnSyntax, unreachableSyntax:
		r.parseTerminator(in.syntax)
	default:
		r.parseInstructionFlags()
		isRepresentable = r.parsePureInstruction(in)
		if d.Flags != 0 {
			r.verifyFlags(in)
		}
	}
	def := r.selectDef(in, isRepresentable)
	if d.Flags&(ir.Volatile|ir.Ordered) != 0 {
		d.Effects |= ir.AnyEffect
	}
	return def
}

func (r *funcParser) parseInstructionFlags() {
	start := r.previousEnd
	r.pendingOp.Flags = r.parseFlags()
	r.item.flags = r.spanFrom(start)
}

func (r *funcParser) useOpaqueDef(in *instruction) *ir.OpDef {
	r.pendingOp.Effects = in.opaqueDef.Effects
	return &in.opaqueDef
}

// selectDef returns the table's definition for the pending op, or the opaque one if the op cannot be represented.
func (r *funcParser) selectDef(in *instruction, isRepresentable bool) *ir.OpDef {
	d := &r.pendingOp
	if !isRepresentable || r.afterMustTail || len(in.forms) == 0 || r.hasUnsupportedType() {
		return r.useOpaqueDef(in)
	}
	for _, f := range in.forms {
		if !r.matchesForm(f) {
			continue
		}
		if d.Flags&^f.def.Flags != 0 {
			return r.useOpaqueDef(in)
		}
		d.Effects = f.def.Effects
		return f.def
	}
	types := make([]string, len(d.Args))
	for i, v := range d.Args {
		types[i] = v.Type.String()
	}
	r.failAtInstruction("invalid types for %s: (%s) -> %s", in.opaqueDef.Name, strings.Join(types, ", "), d.Type)
	return nil
}

func (r *funcParser) hasUnsupportedType() bool {
	for _, v := range r.pendingOp.Args {
		if v.Type.IsUnsupported() {
			return true
		}
	}
	return r.pendingOp.Type.IsUnsupported()
}

func (r *funcParser) matchesForm(f opForm) bool {
	d := &r.pendingOp
	d.Def, d.Op = f.def, d
	return f.acceptsOperandCount(len(d.Args)) && (f.def.Valid == nil || f.def.Valid(d))
}

// acceptOperandComma consumes a comma, unless a metadata attachment follows it.
func (r *funcParser) acceptOperandComma() bool {
	return r.c == ',' && r.peekAfter(r.pos+1) != '!' && r.accept(',')
}

// parseNextOperand parses a comma and a typed operand.
func (r *funcParser) parseNextOperand() *ir.Type {
	r.expect(',')
	return r.parseTypedOperand()
}

// parsePureInstruction parses an instruction without effects, and reports whether the op's fields represent all of it.
func (r *funcParser) parsePureInstruction(in *instruction) bool {
	d := &r.pendingOp
	switch in.syntax {
	case gepSyntax:
		r.parseGEP()
		return true
	case phiSyntax:
		r.parsePhi()
		return true
	case compareSyntax:
		i := slices.Index(lookupPredicateNames(in.opaqueDef.Name)[:], r.peekWord())
		if i < 0 || !isLetter(r.c) {
			r.failExpected("a predicate of " + in.opaqueDef.Name)
		}
		d.Pred = ir.Pred(i)
		r.parseWord()
	}
	offset := r.pos
	t := r.parseTypedOperand()
	d.Type = t
	switch in.syntax {
	case binarySyntax, compareSyntax:
		r.expect(',')
		r.parseOperand(t)
		if in.syntax == compareSyntax {
			d.Type = t.WithScalar(r.fn.Context.Int(1))
		}
	case castSyntax:
		r.expectWord("to")
		d.Type = r.parseValueType()
	case selectSyntax:
		d.Type = r.parseNextOperand()
		r.parseNextOperand()
	case extractElementSyntax:
		r.parseNextOperand()
		d.Type = t.Scalar
	case insertElementSyntax:
		r.parseNextOperand()
		r.parseNextOperand()
	case shuffleSyntax:
		r.parseNextOperand()
		return r.parseShuffleMask(t, offset)
	case insertValueSyntax:
		r.parseNextOperand()
		r.parseAggregateIndices(t)
	case extractValueSyntax:
		d.Type = r.parseAggregateIndices(t)
	}
	return true
}

func lookupPredicateNames(name string) *[16]string {
	if name == "icmp" {
		return &ir.IntPredNames
	}
	return &ir.FloatPredNames
}

// parseAggregateIndices parses the indices of extractvalue or insertvalue into t, and returns the indexed type.
func (r *funcParser) parseAggregateIndices(t *ir.Type) *ir.Type {
	r.expect(',')
	for more := true; more; more = r.acceptOperandComma() {
		offset := r.pos
		i := r.parseUnsigned()
		if !t.IsAggregate() || t.Field(i) == nil {
			r.failAt(offset, "%s has no field %d", t, i)
		}
		t, r.pendingOp.List = t.Field(i), append(r.pendingOp.List, i)
	}
	return t
}

// parseShuffleMask parses the mask of a shufflevector. It returns false, and keeps the mask as an operand, if the mask
// is too long or contains constant expressions.
func (r *funcParser) parseShuffleMask(t *ir.Type, offset int) bool {
	d, shape := &r.pendingOp, r.parseNextOperand()
	mask := d.Args[2]
	if t.Kind != ir.Vector || shape.Kind != ir.Vector || shape.Elem != r.fn.Context.Int(32) || mask.Const == nil {
		r.failAt(offset, "shufflevector takes two vectors and a constant vector of i32")
	}
	d.Type = t.Elem.Shaped(shape.Shape)
	if shape.Len > ir.MaxElements {
		return false
	}
	list := make([]int, shape.Len)
	for i := range list {
		switch lane := mask.Elem(i); {
		case lane == nil || lane.Const.Kind != ir.NumberConst && !lane.IsPoison() && !lane.IsUndef():
			return false
		case lane.Const.Kind != ir.NumberConst:
			list[i] = -1
		default:
			list[i] = lane.Const.Num.LimitedValue(2 * t.Len)
			if list[i] == 2*t.Len {
				r.failAt(r.base+int(r.operandSpans[2].Start), "shuffle mask index out of range")
			}
		}
	}
	d.List = list
	r.truncateOperands(2)
	return true
}

func (r *funcParser) parseGEP() {
	d := &r.pendingOp
	d.Attrs.Elem = r.parseValueType()
	r.verifySized(d.Attrs.Elem)
	d.Type = r.parseNextOperand()
	for t := d.Attrs.Elem; r.acceptOperandComma(); {
		offset := r.pos
		index := r.parseOperand(r.parseValueType())
		if index.Type.Kind == ir.Vector {
			d.Type = index.Type.WithScalar(d.Type)
		}
		if index.Type.Scalar.Kind != ir.Integer {
			r.failAt(offset, "an index must be an integer, not %s", index.Type)
		}
		if len(d.Args) == 2 {
			continue
		}
		field := t.Elem
		if n, ok := index.SplatValue(); ok && t.Kind == ir.Struct && index.Type.Bits == 32 {
			field = t.Field(n.LimitedValue(t.NumFields()))
		}
		if field == nil && !r.index.isIncomplete {
			r.failAt(offset, "%s has no field at this index", t)
		} else if field != nil {
			t = field
		}
	}
}

func (r *funcParser) parsePhi() {
	t := r.parseValueType()
	if t.Kind == ir.Opaque && t.Name == "token" {
		r.failAtInstruction("a phi cannot have type token")
	}
	r.pendingOp.Type, r.incomingBlocks = t, r.incomingBlocks[:0]
	for more := r.c == '['; more; more = r.acceptOperandComma() {
		r.expect('[')
		r.parseOperand(t)
		r.expect(',')
		r.incomingBlocks = append(r.incomingBlocks, r.parseValue(r.fn.Context.Label()).Block())
		r.expect(']')
	}
}

// parseMemoryAccess parses an alloca, load or store, and reports whether the op's fields represent all of it.
func (r *funcParser) parseMemoryAccess(s syntax) bool {
	d := &r.pendingOp
	if s == allocaSyntax {
		return r.parseAlloca()
	}
	if r.acceptWord("atomic") {
		d.Flags |= ir.Atomic
	}
	if r.acceptWord("volatile") {
		d.Flags |= ir.Volatile
	}
	var t *ir.Type
	if s == loadSyntax {
		t = r.parseValueType()
		d.Type = t
	} else {
		t = r.parseTypedOperand()
	}
	r.verifySized(t)
	r.parseNextOperand()
	if d.Flags&ir.Atomic != 0 {
		start := r.previousEnd
		ordering := r.parseOrdering()
		if ordering != "unordered" {
			d.Flags |= ir.Ordered
		}
		r.item.extra = r.spanFrom(start)
		r.parseOptionalAlign()
		r.verifyAtomicAccess(s, t, ordering)
		return true
	}
	r.parseOptionalAlign()
	r.applyDefaultAlign(s, t)
	return true
}

func (r *funcParser) parseOptionalAlign() {
	if r.acceptOperandComma() {
		r.expectWord("align")
		r.pendingOp.Nat = r.parseAlignment()
	}
}

func (r *funcParser) applyDefaultAlign(s syntax, t *ir.Type) {
	if r.pendingOp.Nat == 0 {
		r.pendingOp.Nat, r.item.hasImplicitAlign = getDefaultAlign(s, t), true
	}
}

// getDefaultAlign returns the alignment of an alloca, load or store of t that states none. If the layout of t is
// unknown, it returns the lower bound 1.
func getDefaultAlign(s syntax, t *ir.Type) int {
	if s == allocaSyntax {
		return max(t.PreferredAlign(), 1)
	}
	return max(t.Align(), 1)
}

// parseOrdering parses the optional syncscope and the ordering of an atomic access, and returns the ordering.
func (r *funcParser) parseOrdering() string {
	if r.acceptWord("syncscope") {
		r.skipTokenOrGroup()
	}
	switch r.peekWord() {
	case "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst":
	default:
		r.failExpected("an ordering, such as seq_cst")
	}
	return r.parseWord()
}

func (r *funcParser) parseAlloca() bool {
	d, space := &r.pendingOp, 0
	isSpecial := r.acceptWord("inalloca")
	isSpecial = r.acceptWord("swifterror") || isSpecial
	d.Attrs.Elem = r.parseValueType()
	for r.acceptOperandComma() {
		switch {
		case r.acceptWord("align"):
			d.Nat = r.parseAlignment()
		case r.atWord("addrspace") || len(d.Args) > 0:
			if !r.atWord("addrspace") {
				r.failExpected("'align' or 'addrspace'")
			}
			space = r.parseAddressSpace(0)
		default:
			r.parseTypedOperand()
		}
	}
	if len(d.Args) == 0 {
		r.addOperand(r.fn.Context.Int(32).Int(1), ir.Span{})
	}
	r.verifySized(d.Attrs.Elem)
	// Accesses may rely on the alignment of an alloca, so a lower bound does not describe it.
	isAlignKnown := d.Nat != 0 || d.Attrs.Elem.PreferredAlign() != 0
	r.applyDefaultAlign(allocaSyntax, d.Attrs.Elem)
	d.Type = r.fn.Context.Pointer(space)
	return !isSpecial && isAlignKnown
}

func (r *funcParser) parseTerminator(s syntax) {
	switch s {
	case branchSyntax:
		if !r.atWord("label") {
			r.parseTypedOperand()
			r.expect(',')
			r.parseSuccessor()
			r.expect(',')
		}
		r.parseSuccessor()
	case switchSyntax:
		t := r.parseTypedOperand()
		r.expect(',')
		r.parseSuccessor()
		for r.expect('['); !r.accept(']'); r.parseSuccessor() {
			if offset := r.pos; r.parseTypedOperand() != t || !r.pendingOp.Args[len(r.pendingOp.Args)-1].IsConst() {
				r.failAt(offset, "a case value must be a constant of type %s", t)
			}
			r.expect(',')
		}
		if r.index.opts.VerifiesBodies() {
			r.verifySwitchCases()
		}
	case returnSyntax:
		offset := r.pos
		t := r.parseType()
		if t != r.resultType {
			r.failAt(offset, "the function returns %s, not %s", r.resultType, t)
		}
		if t.Kind != ir.Void {
			r.parseOperand(t)
		}
	}
}

// parseOtherInstruction parses the instructions that no rule can match.
func (r *funcParser) parseOtherInstruction(name string) {
	d, c := &r.pendingOp, r.fn.Context
	switch name {
	case "landingpad":
		d.Type = r.parseValueType()
		for r.findLabelColon() == 0 && (r.atWord("cleanup") || r.atWord("catch") || r.atWord("filter")) {
			if r.parseWord() != "cleanup" {
				r.parseTypedOperand()
			}
		}
	case "resume":
		r.parseTypedOperand()
	case "indirectbr":
		r.parseTypedOperand()
		r.expect(',')
		r.parseSuccessorList()
	case "va_arg":
		r.parseTypedOperand()
		r.expect(',')
		d.Type = r.parseValueType()
	case "fence":
		r.parseOrdering()
	case "cmpxchg":
		r.acceptWord("weak")
		r.acceptWord("volatile")
		r.parseTypedOperand()
		d.Type = c.Struct(false, r.parseNextOperand(), c.Int(1))
		r.parseNextOperand()
		r.parseOrdering()
		r.parseOrdering()
		r.parseOptionalAlign()
	case "atomicrmw":
		r.acceptWord("volatile")
		r.parseWord()
		r.parseTypedOperand()
		d.Type = r.parseNextOperand()
		r.parseOrdering()
		r.parseOptionalAlign()
	default:
		r.parseFuncletInstruction(name)
	}
}

// parseFuncletInstruction parses the instructions of Windows exception handling.
func (r *funcParser) parseFuncletInstruction(name string) {
	token := r.fn.Context.Opaque("token")
	if strings.HasSuffix(name, "ret") {
		r.expectWord("from")
	} else {
		r.expectWord("within")
		r.pendingOp.Type = token
	}
	r.parseOperand(token)
	switch name {
	case "catchpad", "cleanuppad":
		r.expect('[')
		r.parseArguments(']')
		return
	case "catchret":
		r.expectWord("to")
		r.parseSuccessor()
		return
	case "catchswitch":
		r.parseSuccessorList()
	}
	r.expectWord("unwind")
	if r.acceptWord("to") {
		r.expectWord("caller")
	} else {
		r.parseSuccessor()
	}
}

func (r *funcParser) parseSuccessorList() {
	r.expect('[')
	for more := r.c != ']'; more; more = r.accept(',') {
		r.parseSuccessor()
	}
	r.expect(']')
}
