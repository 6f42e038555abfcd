package contracttest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
)

// This file writes random modules. Each function draws on few objects, types and kinds of statement, so that its
// accesses are related.

// The names by which the interpreter knows what a global or a parameter is.
const (
	constantPrefix = "const"
	// aliasSuffix makes the name of a global that has the address of another.
	aliasSuffix   = ".same"
	mutableGlobal = "global"
	noaliasParam  = "own"
)

const maxObjectAlign = 4

const callees = `declare void @observe(...) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @unknown(ptr)
declare void @halt() memory(inaccessiblemem: readwrite)
declare i8 @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare i8 @inspect() nounwind willreturn memory(read)
declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: write)
declare ptr @get() nounwind willreturn memory(read)
declare noalias ptr @allocate() nounwind willreturn memory(inaccessiblemem: readwrite)
`

// program is a parsed module, with what the interpreter must know of it.
type program struct {
	text                  string
	function, initializer *ir.Func
	isNullValid           bool
	// allocaOffsets gives each alloca, by name, its position on the stack.
	allocaOffsets map[string]int
	// sharesStackSlots lets allocas that have lifetime markers get the same address.
	sharesStackSlots bool
}

// variable is an operand that a statement may use.
type variable struct {
	name, typ string
	// size is the number of bytes that are likely to be accessible at a pointer.
	size int
}

func (v variable) String() string { return v.typ + " " + v.name }

type generator struct {
	rng  *rand.Rand
	body strings.Builder
	// globals and initializers hold the definitions of the globals, and stores of what they hold at run time.
	globals, initializers strings.Builder

	nameCount  int
	block      string
	scope      []variable
	scoped     []variable // the allocas that have lifetime markers
	types      []string
	statements []func(*generator)
	// usesOrdering allows volatile and atomic accesses.
	usesOrdering bool
	// usesMarkers gives the allocas lifetime markers, and makes most objects allocas.
	usesMarkers   bool
	depth         int
	pointerSize   int
	allocaOffsets map[string]int
	stackSize     int
}

func pick[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

const (
	paddedStruct = "{ i8, i32 }"
	nestedStruct = "{ i16, [2 x i8] }"
)

// typeSizes holds an upper bound of the store size of each type that is accessed.
var typeSizes = map[string]int{
	"i1": 1, "i8": 1, "i16": 2, "i24": 3, "i32": 4, "i64": 8, "float": 4, "ptr": 8, "<2 x i16>": 4, "<4 x i8>": 4,
	paddedStruct: 8, nestedStruct: 4, "{}": 0,
}

var accessedTypes = []string{
	"i1", "i8", "i8", "i16", "i16", "i24", "i32", "i32", "i32", "i64", "float", "ptr", "ptr", "<2 x i16>", "<4 x i8>",
	paddedStruct, nestedStruct, "{}",
}

// generateProgram returns the random module with this seed, parsed with table.
func generateProgram(t testing.TB, table *ir.Table, seed uint64) *program {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 1))
	g := &generator{rng: rng, block: "entry", allocaOffsets: map[string]int{}, usesOrdering: rng.IntN(4) == 0}
	layout := pick(rng, "e-p:64:64", "e-p:64:64", "E-p:32:32", "e-p:16:16", "E-p:64:64:64:32", "e-p:32:32")
	if _, err := fmt.Sscanf(layout[1:], "-p:%d", &g.pointerSize); err != nil {
		t.Fatal(err)
	}
	g.pointerSize /= 8
	g.usesMarkers = rng.IntN(4) == 0
	g.chooseFeatures()
	g.declareObjects()
	g.emitStatements(4 + rng.IntN(10))
	g.emit("ret void")
	p := &program{isNullValid: rng.IntN(8) == 0, allocaOffsets: g.allocaOffsets, sharesStackSlots: true}
	attributes := ""
	if p.isNullValid {
		attributes = "null_pointer_is_valid "
	}
	p.text = fmt.Sprintf("target datalayout = %q\n%s%s", layout, &g.globals, callees) +
		fmt.Sprintf("define void @initialize() {\n%s  ret void\n}\n", &g.initializers) +
		fmt.Sprintf("define void @f(%s) %s{\nentry:\n%s}\n", paramList, attributes, &g.body)
	module, err := llvm.Parse("random.ll", []byte(p.text), text.Options{Table: table, Jobs: 1, Verify: true})
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, p.text)
	}
	p.function, p.initializer = module.Func("f"), module.Func("initialize")
	return p
}

const paramList = "ptr %p, ptr %q, ptr noalias %" + noaliasParam + ", i1 %c, i1 %d, i8 %b, i16 %h, i32 %w, i64 %l, " +
	nestedStruct + " %s, " + nestedStruct + " %t"

func (g *generator) chooseFeatures() {
	for range 1 + g.rng.IntN(3) {
		g.types = append(g.types, pick(g.rng, accessedTypes...))
	}
	g.statements = []func(*generator){(*generator).emitLoad, (*generator).emitStore}
	if g.rng.IntN(2) == 0 {
		g.statements = slices.Repeat([]func(*generator){(*generator).emitInterference}, 6)
	}
	for range 2 + g.rng.IntN(4) {
		g.statements = append(g.statements, pick(g.rng,
			(*generator).emitLoad, (*generator).emitStore, (*generator).emitStoreBack, (*generator).emitTransfer,
			(*generator).emitTransfer, (*generator).emitMemset, (*generator).emitCall, (*generator).emitCall,
			(*generator).emitMarker, (*generator).emitDerivedPointer, (*generator).emitIndexedPointer,
			(*generator).emitComparison, (*generator).emitTableLoad, (*generator).emitAggregateChain,
			(*generator).emitReversal, (*generator).emitBranch, (*generator).emitBranch, (*generator).emitSwitch,
			(*generator).emitLoop))
	}
	g.scope = []variable{
		{name: "%c", typ: "i1"},
		{name: "%d", typ: "i1"},
		{name: "%b", typ: "i8"},
		{name: "%h", typ: "i16"},
		{
			name: "%w",
			typ:  "i32",
		},
		{name: "%l", typ: "i64"},
		{name: "%s", typ: nestedStruct},
		{name: "%t", typ: nestedStruct},
	}
}

// defineGlobal adds a global whose definition has initializer, and which holds actual at run time.
func (g *generator) defineGlobal(name, kind, typ, initializer, actual string) {
	fmt.Fprintf(&g.globals, "@%s = %s %s %s, align %d\n", name, kind, typ, initializer, maxObjectAlign)
	if actual != "" {
		fmt.Fprintf(&g.initializers, "  store %s, ptr @%s\n", actual, name)
	}
}

func (g *generator) defineConstant(name, typ, initializer string) {
	g.defineGlobal(name, "constant", typ, initializer, typ+" "+initializer)
}

// declareObjects defines the globals, and puts a few objects in scope.
func (g *generator) declareObjects() {
	g.defineGlobal(mutableGlobal, "global", "[12 x i8]", "zeroinitializer", `[12 x i8] c"abcdefghijkl"`)
	g.defineGlobal("word", "global", "i32", "0", "i32 7")
	fmt.Fprintf(&g.globals, "@%s%s = alias i8, ptr @%[1]s\n", mutableGlobal, aliasSuffix)
	first, second := g.pickType(), pick(g.rng, accessedTypes...)
	g.defineConstant(constantPrefix, fmt.Sprintf("{ %s, %s, i32 }", first, second),
		fmt.Sprintf("{ %s %s, %s %s, i32 5 }", first, g.generateConstant(first), second, g.generateConstant(second)))
	// The linker replaces the weak constant by a larger one, and merges the two whose address is not significant.
	g.defineGlobal(constantPrefix+".weak", "weak constant", "i32", "1", "[2 x i32] [i32 2, i32 3]")
	g.defineGlobal(constantPrefix+".merged", "unnamed_addr constant", "i32", "9", "i32 9")
	g.defineGlobal(constantPrefix+".merged"+aliasSuffix, "unnamed_addr constant", "i32", "9", "")
	for range 2 + g.rng.IntN(2) {
		g.declareObject()
	}
}

func (g *generator) declareObject() {
	addPointer := func(name string, size int) { g.scope = append(g.scope, variable{name, "ptr", size}) }
	if g.usesMarkers && g.rng.IntN(4) > 0 {
		g.emitAlloca()
		return
	}
	switch g.rng.IntN(13) {
	case 0, 1:
		addPointer("%p", 8)
		addPointer("%q", 8)
	case 2:
		addPointer("%"+noaliasParam, 8)
	case 3:
		addPointer("@"+mutableGlobal, 8)
		addPointer(
			pick(g.rng, "%p", "@"+mutableGlobal+aliasSuffix, "getelementptr (i8, ptr @"+mutableGlobal+", i32 4)"),
			8,
		)
	case 4:
		addPointer("@word", 4)
	case 5, 6:
		addPointer("@"+constantPrefix, 8)
	case 7:
		addPointer("@"+constantPrefix+pick(g.rng, ".weak", ".merged"), 4)
		addPointer("@"+constantPrefix+".merged"+aliasSuffix, 4)
	default:
		g.emitAlloca()
	}
}

func (g *generator) emit(format string, args ...any) { fmt.Fprintf(&g.body, "  "+format+"\n", args...) }

func (g *generator) newName(prefix string) string {
	g.nameCount++
	return fmt.Sprint(prefix, g.nameCount)
}

// define emits an instruction, and puts its result in scope.
func (g *generator) define(typ string, size int, format string, args ...any) variable {
	v := variable{g.newName("%v"), typ, size}
	g.emit("%s = %s", v.name, fmt.Sprintf(format, args...))
	g.scope = append(g.scope, v)
	return v
}

func (g *generator) observeUsually(v variable) {
	if g.rng.IntN(6) > 0 {
		g.emit("call void (...) @observe(%s)", v)
	}
}

func (g *generator) emitStatements(count int) {
	for range count {
		pick(g.rng, g.statements...)(g)
	}
}

func (g *generator) pickType() string { return pick(g.rng, g.types...) }

func (g *generator) getSize(typ string) int {
	if typ == "ptr" {
		return g.pointerSize
	}
	return typeSizes[typ]
}

func (g *generator) generateConstant(typ string) string {
	if g.rng.IntN(8) == 0 {
		return pick(g.rng, "poison", "undef", "zeroinitializer", "zeroinitializer")
	}
	element := func(typ string) string { return typ + " " + g.generateConstant(typ) }
	switch typ {
	case "ptr":
		return pick(g.rng, "null", "@"+mutableGlobal, "@word")
	case "float":
		return pick(g.rng, "0.0", "1.5")
	case "i1":
		return pick(g.rng, "true", "false")
	case "<2 x i16>":
		return fmt.Sprintf("<%s, %s>", element("i16"), element("i16"))
	case "<4 x i8>":
		return fmt.Sprintf("<%s, %s, %s, %s>", element("i8"), element("i8"), element("i8"), element("i8"))
	case "[2 x i8]":
		return fmt.Sprintf("[%s, %s]", element("i8"), element("i8"))
	case paddedStruct:
		return fmt.Sprintf("{ %s, %s }", element("i8"), element("i32"))
	case nestedStruct:
		return fmt.Sprintf("{ %s, %s }", element("i16"), element("[2 x i8]"))
	case "{}":
		return "{}"
	case "i8":
		return pick(g.rng, "0", "1", "2", "-3")
	}
	return pick(g.rng, "0", "1", "257", "-2", "4660")
}

// pickVariable returns a value of type typ that is in scope, preferably a recent one; or else a constant.
func (g *generator) pickVariable(typ string) variable {
	candidates := slices.DeleteFunc(slices.Clone(g.scope), func(v variable) bool { return v.typ != typ })
	if len(candidates) == 0 {
		return variable{name: g.generateConstant(typ), typ: typ}
	}
	return candidates[max(g.rng.IntN(len(candidates)), g.rng.IntN(len(candidates)))]
}

func (g *generator) pickOperand(typ string) variable {
	if g.rng.IntN(3) == 0 {
		return variable{name: g.generateConstant(typ), typ: typ}
	}
	return g.pickVariable(typ)
}

// pickAddress returns a pointer at which size bytes are usually accessible, and writable if isWrite is set.
func (g *generator) pickAddress(size int, isWrite bool) variable {
	base := g.pickVariable("ptr")
	for range 4 {
		if base.size < size || isWrite && strings.Contains(base.name, constantPrefix) {
			base = g.pickVariable("ptr")
		}
	}
	if base.size <= size || g.rng.IntN(2) == 0 {
		return base
	}
	offset := pick(g.rng, g.rng.IntN(base.size-size+1), min(size, base.size-size))
	address := g.emitByteOffset(base, offset)
	if g.rng.IntN(3) > 0 {
		g.scope = g.scope[:len(g.scope)-1]
	}
	return address
}

func (g *generator) pickGEPFlags() string {
	return pick(g.rng, "", "", "inbounds ", "inbounds ", "nusw ")
}

func (g *generator) emitByteOffset(base variable, offset int) variable {
	return g.define("ptr", base.size-offset, "getelementptr %si8, %s, i32 %d", g.pickGEPFlags(), base, offset)
}
