package mlir

import (
	"math"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// The predicates, indexed by their integer values in the generic form.
var (
	intPreds   = [...]string{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"}
	floatPreds = [...]string{
		"false",
		"oeq",
		"ogt",
		"oge",
		"olt",
		"ole",
		"one",
		"ord",
		"ueq",
		"ugt",
		"uge",
		"ult",
		"ule",
		"une",
		"uno",
		"true",
	}
)

// dynamicIndex marks the position of an operand in the rawConstantIndices of a getelementptr.
const dynamicIndex = math.MinInt32

// parseAttrDict parses an optional attribute dictionary.
func (r *funcParser) parseAttrDict(d *operationState) {
	if d.isOpaque {
		d.addOpaqueAttributes(r.skipDictionary())
		return
	}
	if !r.accept('{') {
		return
	}
	for more := r.peek() != '}'; more; more = r.accept(',') {
		start := r.pos
		key := unescape(r.parseWordOrString())
		if key == "" {
			r.failExpected("the name of an attribute")
		}
		hasValue := r.accept('=')
		value := attribute{chunk: r.chunk}
		if hasValue {
			value = r.chunk.resolveAttribute(r.pos)
		}
		if r.parseKnownAttribute(d, key, value) {
			continue
		}
		if hasValue {
			r.skipValue()
		}
		d.addOpaqueAttribute(key, value)
		if d.format.isConstant || !isDiscardable(key) {
			d.isOpaque = true
		}
		d.discardableAttrs = append(d.discardableAttrs, r.spanFrom(start))
	}
	r.expect('}')
}

// addOpaqueAttributes marks the op as not described by its definition, and applies the effects in dictionary.
func (d *operationState) addOpaqueAttributes(dictionary attribute) {
	d.isOpaque = true
	if d.form != nil && d.form.def.Effects&(ir.Reads|ir.Writes) != 0 {
		for key, value := range dictionary.iterateEntries() {
			d.addOpaqueAttribute(key, value)
		}
	}
}

// addOpaqueAttribute applies the one effect of an undescribed attribute: a volatile or atomic access is never erased.
func (d *operationState) addOpaqueAttribute(key string, value attribute) {
	switch key {
	case "volatile", "volatile_", "isVolatile", "ordering":
		if d.form.def.Effects&(ir.Reads|ir.Writes) != 0 && !value.isZero() {
			d.flags |= ir.Volatile
		}
	}
}

// parseKnownAttribute consumes the value of a dictionary entry that gives a parameter or flags of the op. If key is
// unknown, or its value has an unexpected form, it consumes nothing and returns false.
func (r *funcParser) parseKnownAttribute(d *operationState, key string, value attribute) (isKnown bool) {
	pos, last := r.pos, r.previousEnd
	hasValue := value.offset > 0
	isAlias := hasValue && value.offset != pos
	if isAlias {
		r.pos = value.offset
	}
	flags, seen := d.flags, d.parsedParams
	err := tryParse(func() {
		isKnown = r.parseDeclaredAttribute(d, key, hasValue)
		if !isKnown {
			isKnown = r.parseStandardAttribute(d, key, hasValue)
			// Only a directive prints such flags on a user's op in the form in which they were parsed.
			d.isOpaque = d.isOpaque || !d.form.isStandard && d.flags&^flags&^d.format.printedFlags != 0
		}
	})
	if err != nil && key == "value" && d.format.isConstant && d.form.isStandard {
		panic(err)
	}
	isKnown = isKnown && err == nil && (isAlias || r.peek() == ',' || r.peek() == '}')
	d.isOpaque = d.isOpaque || !isKnown && d.parsedParams != seen
	if isAlias || !isKnown {
		r.pos, r.previousEnd = pos, last
		r.depth = 0
	}
	if isAlias && isKnown {
		r.skipValue()
	}
	return isKnown
}

// isDiscardable reports whether dropping the attribute key preserves the semantics of its op. That includes every
// dialect-prefixed key.
func isDiscardable(key string) bool {
	switch key {
	case "tbaa", "alias_scopes", "noalias_scopes", "access_groups", "nontemporal":
		return true
	}
	return strings.Contains(key, ".")
}

func (r *typeParser) skipTypedAttribute() {
	if !r.skipAttribute() {
		r.failExpected("an attribute")
	}
	if r.acceptText("->") {
		r.skipAttribute()
	} else if r.accept(':') {
		r.parseType()
	}
}

// parseDeclaredAttribute consumes an attribute that gives one of the definition's parameters or flags. It declines one
// that the printer would write with another key, kind or type, since the op's verifier may reject that.
func (r *funcParser) parseDeclaredAttribute(d *operationState, key string, hasValue bool) bool {
	name, isRenamed := d.format.findAttribute(key, d.form.isStandard)
	if name.flag != 0 {
		isUnit := !hasValue || r.acceptText("unit")
		if isUnit || r.acceptText("true") {
			d.flags |= name.flag
		} else {
			r.expectText("false")
		}
		// A renamed flag is printed as a boolean, and any other as a unit attribute.
		return name.flag&d.format.printedFlags != 0 || isRenamed != isUnit
	}
	if name.slot < 0 || !hasValue || d.parsedParams>>name.slot&1 != 0 {
		return false
	}
	// The custom form prints a value without its type, which the dialect's own parser then supplies.
	isInCustomForm := d.format.printedParams>>name.slot&1 != 0
	switch param := d.format.def.Params[name.slot]; param.Kind {
	case ir.ListAttr:
		keepsKind := r.peek() == '['
		d.attrs.List = r.parseListAttribute()
		d.parsedParams |= 1 << name.slot
		return isInCustomForm || keepsKind
	case ir.IntPred, ir.FloatPred:
		if !isInCustomForm && (r.peek() != '"' || !isRenamed && key != param.Name) {
			return false
		}
	default:
	}
	if !r.parseParam(d, name.slot) {
		return false
	}
	return !r.accept(':') || r.parseType() == r.chunk.context.Int(64) || isInCustomForm
}

// findAttribute returns the parameter or flag that key names, with slot -1 if there is none. In a standard dialect,
// the names that rules use for flags and predicates are not those of attributes.
func (f *format) findAttribute(key string, isStandard bool) (name attrName, isRenamed bool) {
	if i := slices.IndexFunc(f.names, func(n attrName) bool { return n.key == key }); i >= 0 {
		return f.names[i], true
	}
	if flag := lookupFlag(f.def, key); flag != 0 && !isStandard {
		return attrName{flag: flag}, false
	}
	slot := slices.IndexFunc(f.def.Params, func(p ir.Param) bool {
		if p.Kind == ir.IntPred || p.Kind == ir.FloatPred {
			return key == "predicate" || p.Name == key && !isStandard
		}
		return isAttribute(p) && p.Name == key
	})
	if slices.ContainsFunc(f.names, func(n attrName) bool { return n.flag == 0 && n.slot == slot }) {
		slot = -1
	}
	return attrName{slot: slot}, false
}

// parseListAttribute parses [1, 2] or array<i64: 1, 2>.
func (r *funcParser) parseListAttribute() []int {
	if r.acceptText("array") {
		return r.parseDenseArray()
	}
	r.expect('[')
	list := r.parseIntegers()
	r.expect(']')
	return list
}

// parseDenseArray parses the integers that follow the keyword array.
func (s *scanner) parseDenseArray() []int {
	s.expect('<')
	s.parseWord()
	s.accept(':')
	list := s.parseIntegers()
	s.expect('>')
	return list
}

// parseStandardAttribute parses an inherent attribute of the standard dialects, and reports whether key is one.
func (r *funcParser) parseStandardAttribute(d *operationState, key string, hasValue bool) bool {
	opKind := d.format.def.Kind
	switch {
	case !hasValue:
		flag := lookupUnitFlag(key)
		d.flags |= flag
		return flag != 0
	case key == "overflowFlags" && r.atNumber():
		d.flags |= r.parseFlagBits(ir.NSW, ir.NUW)
	case key == "noWrapFlags" && r.atNumber():
		d.flags |= r.parseFlagBits(ir.InBounds, ir.NUSW, ir.NUW)
	case key == "overflowFlags", key == "fastmath" && getDialectPrefix(d.form.def) != "llvm",
		key == "fastmathFlags" && (getDialectPrefix(d.form.def) == "llvm" || !d.form.isStandard):
		if !r.acceptText("#arith.overflow") && !r.acceptText("#arith.fastmath") && !r.acceptText("#llvm.fastmath") {
			return false
		}
		r.parseFlagList(d)
	case key == "ordering" && (opKind == ir.Load || opKind == ir.Store):
		order := r.parseFlagBits(1, 2, 4)
		d.setOrdering(order > 0, order > 1)
	case key == "value" && d.format.isConstant && d.format.constant == ir.NumberConst:
		r.scanConstantAttribute(d)
	case key == "rawConstantIndices" && opKind == ir.GEP && r.acceptText("array"):
		d.interleaveIndices(r.parseDenseArray(), r.chunk.context.Int(32))
	case key == "arg_attrs" && isMemIntrinsic(opKind) && r.peek() == '[':
		r.parseArgumentAlignments(d)
	case key == "op_bundle_sizes" && r.acceptText("array"):
		d.isOpaque = len(r.parseDenseArray()) > 0 || d.isOpaque
	default:
		return false
	}
	return true
}

func lookupUnitFlag(key string) ir.Flags {
	switch key {
	case "isExact":
		return ir.Exact
	case "isDisjoint":
		return ir.Disjoint
	case "nonNeg":
		return ir.NNeg
	case "volatile_":
		return ir.Volatile
	}
	return 0
}

func isMemIntrinsic(p ir.OpKind) bool { return p == ir.MemCopy || p == ir.MemMove || p == ir.MemSet }

// parseFlagBits parses an integer in which bit i selects flags[i].
func (r *funcParser) parseFlagBits(flags ...ir.Flags) (set ir.Flags) {
	n := r.parseInteger()
	if r.accept(':') {
		r.parseType()
	}
	for i, flag := range flags {
		if n>>i&1 != 0 {
			set |= flag
		}
	}
	return set
}

// parseFlagList parses a list such as <nsw, nuw>.
func (r *funcParser) parseFlagList(d *operationState) {
	r.expect('<')
	for more := true; more; more = r.accept(',') {
		d.flags |= r.parseFlagKeyword(ir.NSW | ir.NUW | ir.FastMath)
	}
	r.expect('>')
}

func (r *funcParser) parseFlagKeyword(allowed ir.Flags) ir.Flags {
	start := r.pos
	word := r.parseWord()
	switch i := slices.Index(ir.FlagNames[:], word); {
	case word == "fast":
		return ir.FastMath
	case i >= 0 && allowed>>i&1 != 0:
		return 1 << i
	case word != "none":
		r.failAt(start, "expected a flag")
	}
	return 0
}

// parseArgumentAlignments consumes the arg_attrs of memcpy, memmove or memset.
func (r *funcParser) parseArgumentAlignments(d *operationState) {
	index := 0
	for dictionary := range r.chunk.resolveAttribute(r.pos).iterateElements() {
		for key, value := range dictionary.iterateEntries() {
			if key == "llvm.align" && index < len(d.attrs.List) && value.asAlignment() > 0 {
				d.attrs.List[index] = value.asAlignment()
			} else {
				d.flags |= ir.Annotated
			}
		}
		index++
	}
	r.skipGroup()
}

// scanConstantAttribute records the offset and type of a constant's value, which is parsed once the result type is
// known.
func (r *funcParser) scanConstantAttribute(d *operationState) {
	d.literalOffset, d.literalType = r.pos, r.inferLiteralType()
	isBoolean := r.atLiteral() && !r.atNumber()
	if !r.skipAttribute() {
		r.failExpected("a constant")
	}
	if r.accept(':') {
		d.literalType = r.parseType()
		if isBoolean && d.form.isStandard {
			r.failAt(d.literalOffset, "true and false have type i1, and cannot be followed by a type")
		}
	}
}

// parsePredicate parses a comparison predicate as a keyword, a string or an integer.
func (r *funcParser) parsePredicate(kind ir.ParamKind) (ir.Pred, bool) {
	names, numbered := ir.IntPredNames[:], intPreds[:]
	if kind == ir.FloatPred {
		names, numbered = ir.FloatPredNames[:], floatPreds[:]
	}
	start := r.pos
	last := r.previousEnd
	name := ""
	if !r.atNumber() {
		name = strings.TrimPrefix(r.parseWordOrString(), "_")
	} else if n := r.parseInteger(); n >= 0 && n < len(numbered) {
		name = numbered[n]
	}
	i := slices.Index(names, name)
	if i < 0 || name == "" {
		r.pos, r.previousEnd = start, last
		return 0, false
	}
	return ir.Pred(i), true
}
