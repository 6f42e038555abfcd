package mlir

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// anySlot is the slot of an operand that belongs to no parameter.
const anySlot = maxSlots

// operand is a reference to a value or block.
type operand struct {
	name                 string
	text                 ir.Span
	result               int // the n of %name#n
	slot                 int
	isLabel              bool
	argumentCountPlusOne int32    // the number of successor arguments plus 1, or 0 if unknown
	typ                  *ir.Type // nil if no type is written
	// isTypeAssumed means that typ is not written, and comes from a user's definition.
	isTypeAssumed bool
	inline        *ir.Value // an integer literal in place of a name
}

// argument is a region argument that is declared by the enclosing op or function.
type argument struct {
	name   string
	offset int
	typ    *ir.Type
}

// resultName is %name or %name:count.
type resultName struct {
	name          string
	offset, count int
}

// operationState accumulates the parsed components of one op.
type operationState struct {
	start, nameOffset int // the offsets of the op and of its name
	spelling          string
	names             []resultName
	form              *opForm // nil for an unknown op
	format            *format
	// isOpaque means that the definition does not give this op's semantics. hasAllResults means that results is
	// complete.
	isOpaque, hasAllResults bool

	operands         []operand
	types            [maxSlots]*ir.Type
	results          []*ir.Type
	flags            ir.Flags
	attrs            ir.Attrs
	parsedParams     uint // a bit for each parameter that is set in attrs
	discardableAttrs []ir.Span
	literalOffset    int
	literalType      *ir.Type
	arguments        []argument
	regions          []regionText
}

// skippedFunctionError aborts the parsing of a function, which is then copied.
type skippedFunctionError struct{ warning *text.Error }

func (u skippedFunctionError) Error() string { return u.warning.Error() }

func (d *operationState) setOrdering(atomic, ordered bool) {
	d.isOpaque = d.isOpaque || atomic
	if ordered {
		d.flags |= ir.Ordered
	}
}

// interleaveIndices inserts the constant indices, of type t, among the operands after the first.
func (d *operationState) interleaveIndices(indices []int, t *ir.Type) {
	for i, n := range indices {
		if n != dynamicIndex {
			d.operands = slices.Insert(d.operands, min(i+1, len(d.operands)), operand{slot: anySlot, inline: t.Int(n)})
		}
	}
}

// resetState clears d for parsing an op with the form f.
func (r *funcParser) resetState(d *operationState, f *opForm) {
	*d = operationState{
		start:            d.start,
		nameOffset:       d.nameOffset,
		spelling:         d.spelling,
		names:            d.names,
		form:             f,
		isOpaque:         f == nil,
		operands:         d.operands[:0],
		results:          d.results[:0],
		discardableAttrs: d.discardableAttrs[:0],
		arguments:        d.arguments[:0],
		regions:          d.regions[:0],
	}
	if f == nil {
		return
	}
	var err error
	d.format, err = f.getFormat()
	if err != nil {
		r.failAt(d.nameOffset, "%v", err)
	}
	d.isOpaque = d.format.opaque
	switch f.def.Kind {
	case ir.MemCopy, ir.MemMove:
		d.attrs.List = []int{1, 1}
	case ir.MemSet:
		d.attrs.List = []int{1}
	default:
	}
}

// parseOp parses one op and appends it to the block b.
func (r *funcParser) parseOp(b *ir.Block) {
	d, leadingStart := r.states[r.regionDepth], r.nextItemStart
	d.start, d.names = r.pos, d.names[:0]
	if r.peek() == '%' {
		r.parseResultNames(d)
	}
	d.nameOffset = r.pos
	generic := r.peek() == '"'
	d.spelling = r.parseWordOrString()
	if d.spelling == "" {
		r.failExpected("an operation")
	}
	f := r.forms.bySpelling[d.spelling]
	if generic {
		r.parseGenericForm(d, f)
	} else {
		r.parseCustomForm(d, r.requireCustomForm(d, f))
	}
	it := item{
		leadingStart: leadingStart,
		nameOffset:   uint32(d.nameOffset),
		location:     r.parseLocation(),
		text:         r.spanFrom(d.start),
		trailingEnd:  r.findEndOfLine(),
	}
	r.nextItemStart = it.trailingEnd
	if d.form != nil && !d.form.isStandard {
		it.isTypeAssumed = len(d.results) == 0 && d.types[min(len(d.form.def.Params), maxSlots-1)] == nil
	}
	r.completeResultTypes(d)
	if !r.tryDefineConstant(d, b, it) {
		r.createOp(d, b, it)
	}
}

func (r *funcParser) requireCustomForm(d *operationState, f *opForm) *opForm {
	if f == nil && !strings.Contains(d.spelling, ".") && d.spelling != "module" {
		f = r.forms.lookupUnprefixed(d.spelling, r.peek())
		if f == nil {
			r.failAt(d.nameOffset, "%q is not an op name: it lacks a dialect prefix", d.spelling)
		}
	}
	if f == nil {
		r.skipFunction(d.nameOffset, "the custom form of "+d.spelling+" is unknown")
	}
	return f
}

func (r *funcParser) parseResultNames(d *operationState) {
	for more := true; more; more = r.accept(',') {
		if r.peek() != '%' {
			r.failExpected("the name of a result")
		}
		name := resultName{offset: r.pos, count: 1}
		name.name = r.parseSigilName()
		if r.accept(':') {
			name.count = r.parseSize()
			if name.count < 1 || name.count > r.remainingResults {
				r.failAt(name.offset, "the op cannot have %d results", name.count)
			}
			r.remainingResults -= name.count
		}
		d.names = append(d.names, name)
	}
	r.expect('=')
}

func (r *funcParser) parseGenericForm(d *operationState, f *opForm) {
	r.resetState(d, f)
	r.mismatch = mismatch{}
	r.expect('(')
	if r.peek() != ')' && !r.parseOperandList(d, anySlot) {
		r.failExpected("an operand")
	}
	r.expect(')')
	if r.accept('[') {
		for more := r.peek() != ']'; more; more = r.accept(',') {
			d.isOpaque = true
			if !r.parseSuccessor(d) {
				r.failExpected("a block")
			}
			// The generic form lists the arguments with the other operands.
			d.operands[len(d.operands)-1].argumentCountPlusOne = 0
		}
		r.expect(']')
	}
	if r.accept('<') {
		if r.peek() == '{' {
			r.parseAttrDict(d)
		} else {
			d.addOpaqueAttributes(r.chunk.resolveAttribute(r.pos))
			r.skipTypedAttribute()
		}
		r.expect('>')
	}
	if r.accept('(') {
		for more := true; more; more = r.accept(',') {
			d.isOpaque = true
			r.parseNestedRegion(d)
		}
		r.expect(')')
	}
	r.parseAttrDict(d)
	r.expect(':')
	if !r.parseFunctionalType(d) {
		r.failExpected("the type of each operand and result, as in (i32, i32) -> i32")
	}
}

// inferSlotType returns the explicit or implied type of slot, or nil.
func (r *funcParser) inferSlotType(d *operationState, slot int) *ir.Type {
	if d.types[slot] != nil {
		return d.types[slot]
	}
	name, function := d.format.splitTypeVar(slot)
	source := d.format.typeSources[slot]
	if source < 0 || d.types[source] == nil {
		if slot >= len(d.format.def.Params) && function == "" && isTypeName(name) {
			return r.lookupScalarType(name)
		}
		return nil
	}
	switch t := d.types[source]; function {
	case "":
		return t
	case "bool":
		return t.WithScalar(r.chunk.context.Int(1))
	case "elem":
		return t.Scalar
	}
	return nil
}

// completeResultTypes extends d.results to all results of the op, with nil for unknown types.
func (r *funcParser) completeResultTypes(d *operationState) {
	named := 0
	for _, name := range d.names {
		named += name.count
	}
	resultsAreAssumed := d.form != nil && !d.form.isStandard && !d.hasAllResults
	if d.format != nil && !d.format.opaque {
		def := d.format.def
		for i := range def.Results {
			slot := len(def.Params) + i
			if i < len(d.results) {
				d.types[slot] = d.results[i]
			} else if !d.hasAllResults {
				d.results = append(d.results, r.inferSlotType(d, slot))
			}
		}
		if d.format.isConstant && len(d.results) == 1 && d.results[0] == nil {
			d.results[0] = d.literalType
		}
		d.hasAllResults, d.isOpaque = true, d.isOpaque || len(d.results) != len(def.Results)
	}
	if d.hasAllResults && named > 0 && named != len(d.results) {
		if resultsAreAssumed {
			d.results, d.isOpaque = slices.Grow(d.results[:0], named)[:named], true
			clear(d.results)
			return
		}
		r.failAt(d.start, "%s has %d results here, but %d are named", d.spelling, len(d.results), named)
	}
	for len(d.results) < named {
		d.results = append(d.results, nil)
	}
}

// tryDefineConstant binds the result name of a constant op to its value. It returns false if d is another op, or if the
// IR cannot represent the value.
func (r *funcParser) tryDefineConstant(d *operationState, b *ir.Block, it item) bool {
	if d.format == nil || !d.format.isConstant {
		return false
	}
	if d.isOpaque || len(d.operands) > 0 || len(d.results) != 1 || d.results[0] == nil ||
		d.results[0].IsUnsupported() ||
		d.results[0].Dynamic {
		d.isOpaque = true
		return false
	}
	switch t := d.results[0]; d.format.constant {
	case ir.PoisonConst:
		it.constant = t.Poison()
	case ir.UndefConst:
		it.constant = t.Undef()
	case ir.ZeroConst:
		it.constant = t.Zero()
	default:
		r.verifyConstantType(d)
		it.constant = r.parseConstantAt(d.literalOffset, d.literalType, t)
	}
	d.isOpaque = it.constant == nil
	if d.isOpaque {
		return false
	}
	if len(d.names) > 0 {
		it.name = d.names[0].name
		r.fn.symbols.internName(it.name).constantBlock = b
		r.defineValue(it.name, d.start, it.constant, 0, 1)
	}
	r.fn.addItem(b, it)
	return true
}

// verifyConstantType checks the type of the value attribute of a standard constant op against its result type.
func (r *funcParser) verifyConstantType(d *operationState) {
	attributeType, resultType := d.literalType, d.results[0]
	if attributeType == nil || !d.form.isStandard {
		return
	}
	isValid := mayBeSameType(attributeType, resultType)
	if getDialectPrefix(d.form.def) == "llvm" {
		isValid = attributeType.Kind != ir.Integer || resultType.Kind == ir.Integer
	}
	if !isValid {
		r.failAt(d.literalOffset, "a value of type %s cannot have the result type %s",
			r.chunk.formatType(attributeType), r.chunk.formatType(resultType))
	}
}
