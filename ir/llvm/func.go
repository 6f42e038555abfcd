package llvm

import (
	"strings"

	"github.com/rulegen/rulegen/internal/bulk"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// parsedFunc is a function and the source ranges that the writer and the queries need. It implements [ir.Source]. Its
// spans are relative to the start of the function.
type parsedFunc struct {
	module *moduleIndex
	fn     *ir.Func
	// text runs from "define" to '}', and starts at base in the file.
	text string
	base int
	// items lists the parameters and then the statements, in source order. [ir.Op.SourceIndex] indexes it.
	items []item
	// labels maps the ID of each parsed block to the index of its label in items.
	labels []int32
	// incoming holds the original incoming blocks of all phis.
	incoming []*ir.Block
	// debugOperands holds the non-constant operands of all debug records.
	debugOperands []valueReference
	// bodyEnd is the offset of the text after the last statement.
	bodyEnd         uint32
	hasUseListOrder bool
	// headerTail spans the text between the function attributes and the body.
	headerTail ir.Span

	symbols symbolTable
	// scopes maps each alias scope ID to its uses. It is computed lazily.
	scopes             map[int]scopeUse
	hasMalformedScopes bool
	// generatedNames holds the names that Describe has generated for unnamed values.
	generatedNames map[*ir.Value]string
	// description is the reusable output buffer of Describe.
	description text.Output
}

type itemKind uint8

const (
	paramItem itemKind = iota
	labelItem
	opItem
	recordItem       // a debug record or a call of a debug intrinsic
	useListOrderItem // a uselistorder directive
)

// item is the source text of a parameter, label or statement.
type item struct {
	value *ir.Value
	// block, name and number hold the original values. number is -1 unless the name is numeric.
	block  *ir.Block
	name   string
	number int
	// These offsets delimit, in order: leading whitespace and comments, the optional "%name =", the instruction, its
	// metadata attachments, and the remainder of its line. The name of a label or parameter ends at opcodeStart.
	leadingStart, start, opcodeStart, attachmentsStart, trailingStart, end uint32
	// flags spans the flags after the opcode, including the preceding space.
	flags ir.Span
	// extra spans the ordering of an atomic access, or the attributes of a parameter or call result.
	extra ir.Span
	// firstIndex and endIndex delimit a debug record's range in debugOperands. A phi's range in incoming ends at
	// endIndex.
	firstIndex, endIndex int32
	kind                 itemKind
	// hasImplicitAlign marks an alloca, load or store without an align clause.
	hasImplicitAlign bool
	// isIndirectCall marks a call whose callee was not a constant, and hasByValOrPtrAuth one with a byval argument or a
	// ptrauth bundle.
	isIndirectCall, hasByValOrPtrAuth bool
}

// hasImplicitNumber reports whether the item is numbered and its number is omitted in the source.
func (it *item) hasImplicitNumber() bool { return it.number >= 0 && it.start == it.opcodeStart }

// valueReference is a value and the span of one reference to it.
type valueReference struct {
	value *ir.Value
	text  ir.Span
}

func (b *parsedFunc) sliceText(s ir.Span) string { return b.text[s.Start:s.End] }

// reset prepares b for the function g, reusing its buffers.
func (b *parsedFunc) reset(x *moduleIndex, g *global, arena *ir.Arena) {
	b.module = x
	b.text, b.base = x.file.Text[g.start:g.end], g.start
	b.fn = ir.NewFunc(x.context, g.name, arena)
	b.fn.Source = b
	b.generatedNames = nil
	b.hasUseListOrder = false
	b.scopes, b.hasMalformedScopes = nil, false
	b.symbols.reset(len(b.text))
	// Most lines contain one item, and no item is shorter than this.
	const minItemBytes = 8
	b.items = b.items[:0]
	if cap(b.items) < len(b.text)/minItemBytes {
		b.items = bulk.Grow(b.items, min(strings.Count(b.text, "\n"), len(b.text)/minItemBytes)+8)
	}
	b.labels = b.labels[:0]
	b.incoming = b.incoming[:0]
	b.debugOperands = b.debugOperands[:0]
}

// findOriginItem returns the item of op, or of its origin if op is new. It returns nil if there is none.
func (b *parsedFunc) findOriginItem(op *ir.Op) *item {
	for op != nil && op.IsNew() {
		op = op.Origin
	}
	if op == nil {
		return nil
	}
	return &b.items[op.SourceIndex]
}

// newParserAt returns a parser at an offset relative to the function.
func (b *parsedFunc) newParserAt(offset uint32) parser {
	return b.module.newParserAt(b.base + int(offset))
}
