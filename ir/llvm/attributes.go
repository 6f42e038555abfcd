package llvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// attributeSet is a bit set of the attributes that affect rewriting. Each bit only adds information, so sets combine by
// union.
type attributeSet uint64

const (
	noRead              attributeSet = 1 << iota // reads no accessible memory
	noWrite                                      // writes no accessible memory
	noInaccessibleRead                           // reads no inaccessible memory
	noInaccessibleWrite                          // writes no inaccessible memory
	noUnwind
	willReturn
	convergent
	optNone
	strictFP
	flushesDenormals
	nullIsValid
	sanitized
	// hasValueAttribute marks an attribute other than align that constrains a value, such as nonnull or range.
	hasValueAttribute
	// hasAlignment marks an argument with an align attribute.
	hasAlignment
	// passedInMemory marks an argument whose alignment is part of the calling convention, such as sret.
	passedInMemory
	// byValue marks a byval argument, whose pointee is copied for the callee.
	byValue
	noCapture
	onlyArgumentMemory
	external
	interposable
	// dsoLocal marks a symbol that resolves within its own linkage unit.
	dsoLocal
	externWeak
	unnamedAddress
	externallyInitialized
	// hasSingleMode marks a function with a separate denormal mode for f32.
	hasSingleMode
)

// A denormal mode occupies four bits at these shifts: two for each [ir.DenormalKind]. The union of two different
// flushing kinds is the dynamic kind.
const (
	defaultModeShift = 56
	singleModeShift  = 60
)

// encodeDenormalMode encodes the value of denormal-fp-math, which is "output,input" or one kind for both.
func encodeDenormalMode(value string) attributeSet {
	encodeKind := func(word string) attributeSet {
		kind := slices.Index([]string{"ieee", "preserve-sign", "positive-zero"}, word)
		return attributeSet(kind) & attributeSet(ir.DenormalDynamic)
	}
	results, operands, _ := strings.Cut(value, ",")
	return encodeKind(results) | encodeKind(cmp.Or(operands, results))<<2
}

// decodeDenormalModes returns the modes of a function that flushes denormals and is not strictfp, and otherwise nil.
func (set attributeSet) decodeDenormalModes() *ir.DenormalModes {
	if set&(strictFP|flushesDenormals) != flushesDenormals {
		return nil
	}
	mode := func(offset int) ir.DenormalMode {
		return ir.DenormalMode{
			Results:  ir.DenormalKind(set >> offset & 3),
			Operands: ir.DenormalKind(set >> (offset + 2) & 3),
		}
	}
	modes := &ir.DenormalModes{Single: mode(defaultModeShift), Other: mode(defaultModeShift)}
	if set&hasSingleMode != 0 {
		modes.Single = mode(singleModeShift)
	}
	return modes
}

// attributeList summarizes a list of attributes and linkage keywords.
type attributeList struct {
	set   attributeSet
	align int
	// spacePlusOne is the address space plus 1, or 0 if the list has none.
	spacePlusOne int
}

// attributePosition is the syntactic position of an attribute list, which determines the keywords that end it.
type attributePosition uint8

const (
	beforeType attributePosition = iota
	beforeValue
	beforeVariable
	afterCall
	afterSignature
	inGroup
)

func (p *parser) endsAttributes(word string, position attributePosition) bool {
	switch position {
	case beforeType:
		return startsType(word)
	case beforeValue:
		return startsConstant(word) || word == "c" && p.byteAt(p.pos+1) == '"'
	case beforeVariable:
		return word == "global" || word == "constant" || word == "alias" || word == "ifunc"
	case afterCall:
		return p.index.ops.lookupInstruction(word) != nil || word == "to" || word == "uselistorder" ||
			p.findLabelColon() > 0
	case afterSignature:
		return startsEntity(word) || word == "prefix" || word == "prologue" || word == "personality"
	}
	return false
}

// parseAttributes parses an attribute list, and adds the value facts that it implies to facts, which may be nil.
// Unknown keywords are ignored.
func (p *parser) parseAttributes(position attributePosition, facts *ir.Facts) (a attributeList) {
	for {
		switch {
		case isLetter(p.c):
			word, start := p.peekWord(), p.previousEnd
			if p.endsAttributes(word, position) {
				return a
			}
			p.seek(p.pos + len(word))
			set := p.parseAttribute(word, &a, facts)
			if p.valueAttributeSpans != nil && (position == beforeType || position == beforeValue) &&
				(set&hasValueAttribute != 0 || word == "align") {
				*p.valueAttributeSpans = append(*p.valueAttributeSpans, span{start, p.previousEnd})
			}
			a.set |= set
		case p.c == '#' && isDigit(p.byteAt(p.pos+1)):
			p.expect('#')
			a.set |= p.index.attributeGroups[p.parseUnsigned()]
		case p.c == '"' && p.findLabelColon() == 0:
			a.set |= p.parseStringAttribute()
		default:
			return a
		}
	}
}

func (p *parser) parseStringAttribute() attributeSet {
	key, value := unescape(p.parseString()), ""
	if p.accept('=') {
		value = unescape(p.parseString())
	}
	switch {
	case key == "denormal-fp-math" || key == "denormal-fp-math-f32":
		mode := encodeDenormalMode(value)
		set := flushesDenormals * min(mode, 1)
		if key == "denormal-fp-math" {
			return set | mode<<defaultModeShift
		}
		return set | hasSingleMode | mode<<singleModeShift
	case key == "null-pointer-is-valid" && value == "true":
		return nullIsValid
	}
	return 0
}

// parseAttribute parses the arguments of the attribute whose keyword is word.
func (p *parser) parseAttribute(word string, a *attributeList, facts *ir.Facts) attributeSet {
	switch word {
	case "align":
		p.accept('=')
		parenthesised := p.accept('(')
		a.align = p.parseAlignment()
		if parenthesised {
			p.expect(')')
		}
		return 0
	case "addrspace":
		p.seek(p.previousEnd - len(word))
		a.spacePlusOne = 1 + p.parseAddressSpace(0)
		return 0
	case "memory":
		return p.parseMemoryEffects()
	case "captures":
		if list := p.lexer; list.accept('(') && list.acceptWord("none") && list.c == ')' {
			word = "nocapture"
		}
	case "cc", "alignstack":
		p.accept('=')
		if isDigit(p.c) {
			p.parseUnsigned()
		}
	}
	set := lookupAttribute(word)
	if facts != nil {
		lookahead := *p
		lookahead.parseAttributeFacts(word, facts)
	}
	if p.c == '(' {
		p.skipToClose(p.pos)
	}
	return set
}

func (p *parser) parseAlignment() int {
	offset := p.pos
	n := p.parseUnsigned()
	if n == 0 || n&(n-1) != 0 || n > maxAlign {
		p.failAt(offset, "alignment must be a power of two, at most %d", maxAlign)
	}
	return n
}

func lookupAttribute(word string) attributeSet {
	switch word {
	case "noundef",
		"nonnull",
		"dereferenceable",
		"dereferenceable_or_null",
		"range",
		"nofpclass",
		"noalias",
		"returned":
		return hasValueAttribute
	case "nocapture":
		return noCapture
	case "argmemonly":
		return onlyArgumentMemory
	case "byval":
		return passedInMemory | byValue
	case "byref", "sret", "inalloca", "preallocated":
		return passedInMemory
	case "readnone":
		return noRead | noWrite | noInaccessibleRead | noInaccessibleWrite
	case "readonly":
		return noWrite | noInaccessibleWrite
	case "writeonly":
		return noRead | noInaccessibleRead
	case "inaccessiblememonly":
		return noRead | noWrite
	case "nounwind":
		return noUnwind
	case "willreturn":
		return willReturn
	case "convergent":
		return convergent
	case "optnone":
		return optNone
	case "strictfp":
		return strictFP
	case "null_pointer_is_valid":
		return nullIsValid
	case "sanitize_address",
		"sanitize_hwaddress",
		"sanitize_memory",
		"sanitize_memtag",
		"sanitize_thread",
		"sanitize_type",
		"sanitize_numerical_stability",
		"optforfuzzing":
		return sanitized
	case "external":
		return external
	case "extern_weak":
		return external | externWeak | interposable
	case "weak", "linkonce", "common", "appending":
		return interposable
	case "dso_local", "private", "internal", "hidden", "protected":
		return dsoLocal
	case "unnamed_addr":
		return unnamedAddress
	case "externally_initialized":
		return externallyInitialized
	}
	return 0
}

// parseMemoryEffects parses the argument list of the memory attribute.
func (p *parser) parseMemoryEffects() attributeSet {
	var permitted attributeSet // the complement of the result
	p.expect('(')
	for more := true; more; more = p.accept(',') {
		locations, access := noRead|noWrite|noInaccessibleRead|noInaccessibleWrite, p.parseWord()
		nonArgumentMemory := onlyArgumentMemory
		if p.accept(':') {
			if access == "argmem" {
				nonArgumentMemory = 0
			}
			// A location overrides the default access only for itself, which this bit set cannot represent.
			locations = noRead | noWrite
			if access == "inaccessiblemem" || strings.HasPrefix(access, "target_mem") {
				locations = noInaccessibleRead | noInaccessibleWrite
			}
			access = p.parseWord()
		}
		if access != "none" {
			permitted |= nonArgumentMemory
		}
		switch access {
		case "none":
		case "read":
			permitted |= locations & (noRead | noInaccessibleRead)
		case "write":
			permitted |= locations & (noWrite | noInaccessibleWrite)
		case "readwrite":
			permitted |= locations
		default:
			p.failAt(p.previousEnd-len(access), "expected none, read, write or readwrite")
		}
	}
	p.expect(')')
	return (noRead | noWrite | noInaccessibleRead | noInaccessibleWrite | onlyArgumentMemory) &^ permitted
}

// toEffects returns the effects of a call with the attributes t.
func (t attributeSet) toEffects() (e ir.Effects) {
	// Treating a convergent call as a read allows erasing it, but not merging or moving it.
	if t&noRead == 0 || t&noInaccessibleRead == 0 || t&convergent != 0 {
		e |= ir.Reads
	}
	if t&noWrite == 0 {
		e |= ir.Writes
	}
	if t&noInaccessibleWrite == 0 {
		e |= ir.HasSideEffects
		if t&noRead != 0 {
			e &^= ir.Reads // the call is never erased, and reads only inaccessible memory
		}
	}
	// The caller copies a byval argument, regardless of the callee's memory effects.
	if t&byValue != 0 {
		e |= ir.Reads
	}
	if t&noUnwind == 0 || t&willReturn == 0 {
		e |= ir.MayNotReturn
	}
	return e
}

func (p *parser) parseAttributeFacts(word string, facts *ir.Facts) {
	p.accept('(')
	switch word {
	case "noundef":
		facts.NoUndef = true
	case "nonnull":
		facts.NonNull = true
	case "swifterror":
		facts.SwiftError = true
	case "noalias":
		facts.IdentifiedObject = true
	case "byval":
		facts.IdentifiedObject = true
		facts.Dereferenceable = max(facts.Dereferenceable, p.parseValueType().StoreSize())
	case "dereferenceable":
		facts.Dereferenceable = max(facts.Dereferenceable, min(p.parseUnsigned(), maxAlign))
	case "range":
		t := p.parseValueType()
		low := p.parseConstant(t).Const
		p.expect(',')
		if high := p.parseConstant(t).Const; low.IsSplat && high.IsSplat {
			setRange(facts, t, low.Num, high.Num)
		}
	case "nofpclass":
		if isDigit(p.c) {
			facts.NoFPClass |= uint16(p.parseUnsigned())
		}
		for isLetter(p.c) {
			facts.NoFPClass |= parseFloatClasses(p.parseWord())
		}
	}
}

func parseFloatClasses(word string) uint16 {
	const negative = ir.NegInf | ir.NegNormal | ir.NegSubnormal | ir.NegZero
	const positive = ir.PosInf | ir.PosNormal | ir.PosSubnormal | ir.PosZero
	for _, class := range []struct {
		name string
		bits uint16
	}{
		{"inf", ir.NegInf | ir.PosInf}, {"norm", ir.NegNormal | ir.PosNormal},
		{"sub", ir.NegSubnormal | ir.PosSubnormal},
		{"zero", ir.NegZero | ir.PosZero}, {"nan", ir.SignalingNaN | ir.QuietNaN}, {"snan", ir.SignalingNaN},
		{"qnan", ir.QuietNaN},
		{"all", 1<<ir.ClassBits - 1},
	} {
		switch word {
		case class.name:
			return class.bits
		case "n" + class.name:
			return class.bits & negative
		case "p" + class.name:
			return class.bits & positive
		}
	}
	return 0
}
