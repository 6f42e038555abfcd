package llvm

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/rulegen/rulegen/ir"
)

// syntax identifies the grammar that a family of instructions shares.
type syntax uint8

const (
	binarySyntax syntax = iota
	unarySyntax
	castSyntax
	compareSyntax
	selectSyntax
	extractElementSyntax
	insertElementSyntax
	shuffleSyntax
	extractValueSyntax
	insertValueSyntax
	gepSyntax
	phiSyntax
	allocaSyntax
	loadSyntax
	storeSyntax
	branchSyntax
	switchSyntax
	returnSyntax
	unreachableSyntax
	callSyntax
	invokeSyntax
	tailSyntax
	otherSyntax
)

// isPrintable reports whether the printer can produce an instruction of this syntax from the op's fields alone.
func (s syntax) isPrintable() bool {
	return s != callSyntax && s != invokeSyntax && s != tailSyntax && s != otherSyntax
}

var opcodeFamilies = [...]struct {
	syntax  syntax
	effects ir.Effects
	names   string
}{
	{binarySyntax, 0, "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem"},
	{unarySyntax, 0, "fneg freeze"},
	{
		castSyntax,
		0,
		"trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast",
	},
	{compareSyntax, 0, "icmp fcmp"},
	{selectSyntax, 0, "select"},
	{extractElementSyntax, 0, "extractelement"},
	{insertElementSyntax, 0, "insertelement"},
	{shuffleSyntax, 0, "shufflevector"},
	{extractValueSyntax, 0, "extractvalue"},
	{insertValueSyntax, 0, "insertvalue"},
	{gepSyntax, 0, "getelementptr"},
	{phiSyntax, 0, "phi"},
	{allocaSyntax, ir.HasSideEffects, "alloca"},
	{loadSyntax, ir.Reads, "load"},
	{storeSyntax, ir.Writes, "store"},
	{branchSyntax, ir.IsTerminator, "br"},
	{switchSyntax, ir.IsTerminator, "switch"},
	{returnSyntax, ir.IsTerminator, "ret"},
	{unreachableSyntax, ir.IsTerminator, "unreachable"},
	{callSyntax, ir.AnyEffect, "call"},
	{invokeSyntax, ir.AnyEffect | ir.IsTerminator, "invoke callbr"},
	{tailSyntax, 0, "tail musttail notail"},
	{otherSyntax, ir.HasSideEffects | ir.IsEHPad, "landingpad"},
	{otherSyntax, ir.AnyEffect | ir.IsEHPad, "catchpad cleanuppad"},
	{otherSyntax, ir.AnyEffect | ir.IsEHPad | ir.IsTerminator, "catchswitch"},
	{otherSyntax, ir.AnyEffect, "fence cmpxchg atomicrmw va_arg"},
	{otherSyntax, ir.AnyEffect | ir.IsTerminator, "resume catchret cleanupret"},
	{otherSyntax, ir.IsTerminator, "indirectbr"},
}

// instruction is an LLVM opcode and its definitions in the table.
type instruction struct {
	syntax       syntax
	forms        []opForm
	allowedFlags ir.Flags
	// opaqueDef is the definition of the ops that conform to none of forms. No rule matches them.
	opaqueDef ir.OpDef
}

// opForm is a definition with its arity.
type opForm struct {
	def          *ir.OpDef
	operandCount int
	variadic     bool
}

func newOpForm(def *ir.OpDef) opForm {
	n, variadic := def.Arity()
	return opForm{def, n, variadic}
}

func (f opForm) acceptsOperandCount(operands int) bool {
	return operands == f.operandCount || f.variadic && operands > f.operandCount
}

// immediateFlags are the flags that an intrinsic takes as its last argument.
const immediateFlags = ir.ZeroPoison | ir.MinPoison | ir.Volatile

// opTable maps spellings to definitions. It is immutable.
type opTable struct {
	dialect *ir.Dialect
	// instructions is an open-addressing hash table. It is consulted for every instruction, so a Go map is too slow.
	instructions [256]*instruction
	intrinsics   map[string]*opForm // keyed by name, without the mangled types
}

// lastTable caches the most recent table, so that it is not rebuilt for each of many small files.
var lastTable atomic.Pointer[opTable]

func getOpTable(d *ir.Dialect) *opTable {
	t := lastTable.Load()
	if t == nil || t.dialect != d {
		t = newOpTable(d)
		lastTable.Store(t)
	}
	return t
}

func newOpTable(d *ir.Dialect) *opTable {
	t := &opTable{dialect: d, intrinsics: map[string]*opForm{}}
	for _, family := range opcodeFamilies {
		for name := range strings.SplitSeq(family.names, " ") {
			in := &instruction{
				syntax:    family.syntax,
				opaqueDef: ir.OpDef{Name: name, Spelling: name, Effects: family.effects},
			}
			in.allowedFlags = getAllowedFlags(name)
			switch family.syntax {
			case phiSyntax:
				in.opaqueDef.Kind = ir.Phi
			case callSyntax, invokeSyntax:
				in.opaqueDef.Requires = hasValidCallee
			}
			*t.findSlot(name) = in
		}
	}
	for _, def := range d.Ops {
		if in := t.lookupInstruction(def.Spelling); in != nil {
			in.forms = append(in.forms, newOpForm(def))
			in.opaqueDef.Dialect = def.Dialect
		} else if stem, _, _ := strings.Cut(def.Spelling, ".$"); isIntrinsic(def) {
			t.intrinsics[stem] = new(newOpForm(def))
		}
	}
	return t
}

func (t *opTable) findSlot(name string) **instruction {
	for i := name[0]*5 + name[len(name)/2]*17 + name[len(name)-1]*3 + byte(len(name)); ; i++ {
		if in := t.instructions[i]; in == nil || in.opaqueDef.Name == name {
			return &t.instructions[i]
		}
	}
}

// lookupInstruction returns the instruction with the opcode name, or nil.
func (t *opTable) lookupInstruction(name string) *instruction {
	if name == "" {
		return nil
	}
	return *t.findSlot(name)
}

func isIntrinsic(def *ir.OpDef) bool { return strings.HasPrefix(def.Spelling, "llvm.") }

// lookupIntrinsic returns the intrinsic that the function name denotes, ignoring its mangled types, or nil.
func (t *opTable) lookupIntrinsic(name string) *opForm {
	for strings.HasPrefix(name, "llvm.") {
		if in := t.intrinsics[name]; in != nil {
			return in
		}
		dot := strings.LastIndexByte(name, '.')
		// A mangled type starts with its kind and a number, as in i8, bf16 and nxv4f32.
		kind := name[dot+1:]
		kind = kind[:max(strings.IndexAny(kind, "0123456789"), 0)]
		if !slices.Contains([]string{"i", "f", "bf", "p", "v", "nxv", "a"}, kind) {
			break
		}
		name = name[:dot]
	}
	return nil
}

// mangleIntrinsicName returns the name of the function that the intrinsic op calls.
func mangleIntrinsicName(op *ir.Op) string {
	var name []byte
	for part := range strings.SplitSeq(op.Def.Spelling, ".") {
		param, isType := strings.CutPrefix(part, "$")
		name = append(name, '.')
		if !isType {
			name = append(name, part...)
			continue
		}
		t, operand := op.Type, 0
		for _, p := range op.Def.Params {
			if p.Name == param && operand < len(op.Args) {
				t = op.Args[operand].Type
			}
			operand += boolToInt(p.Kind == ir.Operand)
		}
		name = appendMangled(name, t)
	}
	return string(name[1:])
}

func appendMangled(b []byte, t *ir.Type) []byte {
	numbered := func(kind string, n int) []byte { return strconv.AppendInt(append(b, kind...), int64(n), 10) }
	switch {
	case t.Kind == ir.Integer:
		return numbered("i", t.Bits)
	case t.Kind == ir.Float && t.Format == ir.BFloat:
		return numbered("bf", t.Bits)
	case t.Kind == ir.Float:
		return numbered("f", t.Bits)
	case t.Kind == ir.Pointer:
		return numbered("p", t.Space)
	case t.Scalable:
		return appendMangled(numbered("nxv", t.Len), t.Elem)
	case t.Kind == ir.Vector:
		return appendMangled(numbered("v", t.Len), t.Elem)
	case t.Kind == ir.Array:
		return appendMangled(numbered("a", t.Len), t.Elem)
	case t.Kind == ir.Struct && t.Name == "":
		b = append(b, "sl_"...)
		for _, field := range t.Body().Fields {
			b = appendMangled(b, field)
		}
		return append(b, 's')
	}
	// LLVM remangles intrinsic names when it parses them, so this name only needs to be unique.
	return append(append(append(b, "s_"...), strings.Trim(t.Name, `%"`)...), 's')
}

// flagWords lists the flag keywords in LLVM's print order. A keyword that implies several flags precedes them.
var flagWords = [...]struct {
	word  string
	flags ir.Flags
}{
	{"inbounds", ir.InBounds | ir.NUSW},
	{"nusw", ir.NUSW},
	{"nuw", ir.NUW},
	{"nsw", ir.NSW},
	{"exact", ir.Exact},
	{
		"disjoint",
		ir.Disjoint,
	},
	{"nneg", ir.NNeg},
	{"samesign", ir.SameSign},
	{"fast", ir.FastMath},
	{"reassoc", ir.Reassoc},
	{
		"nnan",
		ir.NNaN,
	},
	{"ninf", ir.NInf},
	{"nsz", ir.NSZ},
	{"arcp", ir.ARcp},
	{"contract", ir.Contract},
	{"afn", ir.AFn},
}

// parseFlags parses the flags that follow an opcode.
func (l *lexer) parseFlags() (flags ir.Flags) {
next:
	// Most instructions have no flags, so the next token is usually a type.
	for isLetter(l.c) && l.c != 'p' && l.c != 'v' && !isDigit(l.byteAt(l.pos+1)) {
		word := l.peekWord()
		for i := range flagWords {
			if f := &flagWords[i]; f.word == word {
				flags |= f.flags
				l.seek(l.pos + len(word))
				continue next
			}
		}
		break
	}
	return flags
}

// appendFlags prints each flag after a space.
func appendFlags(b []byte, flags ir.Flags) []byte {
	for _, f := range &flagWords {
		if flags.Has(f.flags) {
			b, flags = append(append(b, ' '), f.word...), flags&^f.flags
		}
	}
	return b
}

// lookupSyntax returns the syntax of the ops of def.
func (t *opTable) lookupSyntax(def *ir.OpDef) syntax {
	if in := t.lookupInstruction(def.Spelling); in != nil {
		return in.syntax
	}
	return callSyntax
}
