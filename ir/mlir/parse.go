package mlir

import (
	"cmp"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// parsedFunc is the IR of a function, and the source ranges that the writer needs.
type parsedFunc struct {
	*ir.Func
	unit
	forms   *formTable
	body    regionText
	symbols symbolTable
	// items is indexed from 1, so that index 0 means none.
	items            []item
	blocks           []blockText // indexed by block ID
	regions          []regionText
	discardableAttrs []ir.Span
	// parameterAttrs holds the attribute dictionary of each parameter.
	parameterAttrs []attribute
	// definitionOffsets maps each use inside an isolated region to the offset of its definition.
	definitionOffsets map[*ir.Use]uint32
}

// item is the source text of an op, including the preceding comments from leadingStart and the remainder of its line up
// to trailingEnd. A constant op is in no block, so only its item records its position.
type item struct {
	op       *ir.Op
	block    *ir.Block
	constant *ir.Value
	name     string // the result name of a constant op

	leadingStart, nameOffset, trailingEnd uint32
	text, location                        ir.Span
	// regions and discardableAttrs are index ranges in the parsedFunc slices of the same names.
	regions, discardableAttrs ir.Span
	next                      int32 // the index of the next item in the block
	// isTypeAssumed means that a result type is not written, and comes from a user's definition.
	isTypeAssumed bool
}

// blockText is the source range of a block's label, and the first and last indices of its linked list of items.
type blockText struct {
	leadingStart, trailingEnd uint32
	first, last               int32
}

// regionText is the source text of a region. It opens from start to contentStart, and closes from contentEnd to end.
type regionText struct {
	region                               *ir.Region
	start, contentStart, contentEnd, end uint32
	// isIsolated means that no constant may be hoisted into or out of the region.
	isIsolated bool
}

func (f *parsedFunc) addItem(b *ir.Block, it item) int32 {
	id, text := int32(len(f.items)), f.getBlockText(b)
	f.items = append(f.items, it)
	if text.last == 0 {
		text.first = id
	} else {
		f.items[text.last].next = id
	}
	text.last = id
	return id
}

func (f *parsedFunc) getBlockText(b *ir.Block) *blockText {
	for len(f.blocks) <= int(b.ID) {
		f.blocks = append(f.blocks, blockText{})
	}
	return &f.blocks[b.ID]
}

// appendRange appends more to list, and returns the index range of the new elements.
func appendRange[T any](list *[]T, more []T) ir.Span {
	*list = append(*list, more...)
	return ir.Span{Start: uint32(len(*list) - len(more)), End: uint32(len(*list))}
}

// funcParser parses one function at a time.
type funcParser struct {
	typeParser
	forms      *formTable
	opts       text.Options
	ssa        ir.SSAVerifier
	unknownOps map[string]*ir.OpDef
	// addSkippedOperand parses a reference in skipped text, and appends it to the current op's operands.
	addSkippedOperand func()
	// unknownType is the type of a value until a use determines it.
	unknownType *ir.Type

	fn                         *parsedFunc
	region                     *ir.Region
	regionDepth, isolatedDepth int
	states                     []*operationState // indexed by region depth
	nextItemStart              uint32            // the offset at which the next item starts
	mismatch                   mismatch
	inParens                   bool
	// remainingResults limits the number of results that the function may still declare. Each needs a type in the text,
	// so the text length is an upper bound.
	remainingResults int

	scopedNames       []string
	labels            []labelReference
	forwardReferences []forwardReference
	edges             []edge
	// nullaryOps lists the top-level pure ops without operands that are not represented as constants.
	nullaryOps []*ir.Op
	// hasShadowedName means that a name from a nested region is later defined in an outer one.
	hasShadowedName bool
	// constantUses lists the uses of constants whose dominance remains to be verified.
	constantUses []constantUse
	// warnings has an entry for each op that was skipped because it does not match its assemblyFormat.
	warnings        []*text.Error
	skippedOpOffset int
}

func newFuncParser(forms *formTable, opts text.Options) *funcParser {
	r := &funcParser{forms: forms, opts: opts, unknownOps: map[string]*ir.OpDef{}, states: []*operationState{{}}}
	r.ssa.BlockDominance = true
	r.addSkippedOperand = func() {
		d := r.states[r.regionDepth]
		d.operands = append(d.operands, r.parseReference(anySlot))
	}
	return r
}

// parseFunction parses the function of u into fn, reusing the buffers of fn.
func (r *funcParser) parseFunction(fn *parsedFunc, u unit, arena *ir.Arena) (err error) {
	defer recoverError(&err)
	if r.chunk != u.chunk {
		r.unknownType = u.chunk.context.Opaque("<unknown>")
	}
	r.enterChunk(u.chunk)
	r.src = r.src[:u.end]
	r.onReference = nil
	r.inParens = false
	r.fn = fn
	r.regionDepth = 0
	r.isolatedDepth = 0
	r.hasShadowedName = false
	r.remainingResults = u.end - u.start
	r.scopedNames = r.scopedNames[:0]
	r.labels = r.labels[:0]
	r.forwardReferences = r.forwardReferences[:0]
	r.edges = r.edges[:0]
	r.nullaryOps = r.nullaryOps[:0]
	*fn = parsedFunc{
		Func:             ir.NewFunc(u.chunk.context, u.name, arena),
		unit:             u,
		forms:            r.forms,
		symbols:          fn.symbols,
		items:            append(fn.items[:0], item{}),
		blocks:           fn.blocks[:0],
		regions:          fn.regions[:0],
		discardableAttrs: fn.discardableAttrs[:0],
		parameterAttrs:   fn.parameterAttrs[:0],
	}
	fn.symbols.reset(u.end - u.start)
	fn.Source = fn
	r.constantUses, r.warnings = r.constantUses[:0], r.warnings[:0]
	fn.applyAttributes(u.properties)
	fn.applyAttributes(u.attributes)
	err = tryParse(func() {
		params := r.parseParameters()
		r.pos = u.body
		fn.body = r.parseRegion(&fn.Body, params, true)
		r.verifyFunction()
	})
	if err != nil && len(r.warnings) > 0 {
		// The extent of a skipped op is inferred, so the error need not be in the input.
		r.skipFunction(r.skippedOpOffset, "an op does not match the assemblyFormat of its definition")
	}
	if err == nil && r.opts.Tidy && !fn.NoOpt {
		r.mergeNullaryOps()
	}
	return err
}

// skipFunction abandons the current function, which is then copied, with a warning at offset that states the reason.
func (r *funcParser) skipFunction(offset int, reason string) {
	const format = "@%s is copied unchanged, as %s; print the file with mlir-opt --mlir-print-op-generic"
	panic(skippedFunctionError{r.file.Warningf(offset, format, r.fn.Name, reason)})
}

// parseParameters parses the parameters of a function in custom form. It returns nil if they are unnamed, since the
// entry block then declares them.
func (r *funcParser) parseParameters() []argument {
	if r.fn.params == 0 {
		return nil
	}
	r.pos = r.fn.params
	r.expect('(')
	if r.peek() != '%' {
		return nil
	}
	d := r.states[0]
	d.arguments = d.arguments[:0]
	for more := true; more && !r.acceptText("..."); more = r.accept(',') {
		d.arguments = append(d.arguments, r.parseArgument())
		r.fn.parameterAttrs = append(r.fn.parameterAttrs, r.skipDictionary())
		r.parseLocation()
	}
	r.expect(')')
	return d.arguments
}

func (r *funcParser) parseArgument() argument {
	if r.peek() != '%' {
		r.failExpected("the name of an argument")
	}
	a := argument{offset: r.pos}
	a.name = r.parseSigilName()
	r.expect(':')
	a.typ = r.parseType()
	return a
}

func (r *funcParser) addArgument(b *ir.Block, a argument) {
	r.defineValue(a.name, a.offset, b.AddArg(cmp.Or(a.typ, r.unknownType), a.name), 0, 1)
}

func (r *funcParser) parseNestedRegion(d *operationState) {
	isIsolated, before := mayIsolateRegions(d), r.isolatedDepth
	if isIsolated {
		r.isolatedDepth++
	}
	d.regions = append(d.regions, r.parseRegion(new(ir.Region), d.arguments, isIsolated))
	d.arguments, r.isolatedDepth = d.arguments[:0], before
}

func (r *funcParser) parseRegion(region *ir.Region, arguments []argument, isIsolated bool) regionText {
	text := regionText{region: region, start: uint32(r.pos), isIsolated: isIsolated}
	r.regionDepth++
	if r.regionDepth > MaxNesting {
		r.failAt(r.pos, "regions nest more than %d deep", MaxNesting)
	}
	if r.regionDepth == len(r.states) {
		r.states = append(r.states, new(operationState))
	}
	outer := r.region
	values := len(r.scopedNames)
	labels := len(r.labels)
	r.expect('{')
	r.region, r.nextItemStart = region, r.findEndOfLine()
	text.contentStart = r.nextItemStart
	if len(arguments) > 0 || r.peek() != '^' && r.peek() != '}' {
		b := r.fn.NewBlock("")
		region.Append(b)
		for _, a := range arguments {
			r.addArgument(b, a)
		}
		r.parseBlockOps(b)
	}
	for r.peek() == '^' {
		r.parseBlockOps(r.parseBlockLabel())
	}
	text.contentEnd = r.nextItemStart
	r.expect('}')
	text.end = uint32(r.previousEnd)
	r.leaveScope(values, labels)
	r.region = outer
	r.regionDepth--
	return text
}

func (r *funcParser) parseBlockLabel() *ir.Block {
	start := r.pos
	b := r.resolveLabel(r.parseSigilName(), start)
	if b.Region != nil {
		r.failAt(start, "the block ^%s is defined twice", b.Label.Name)
	}
	r.region.Append(b)
	if r.accept('(') {
		for more := r.peek() != ')'; more; more = r.accept(',') {
			r.addArgument(b, r.parseArgument())
			r.parseLocation()
		}
		r.expect(')')
	}
	r.expect(':')
	b.Text = r.spanFrom(start)
	text := r.fn.getBlockText(b)
	text.leadingStart, text.trailingEnd = r.nextItemStart, r.findEndOfLine()
	r.nextItemStart = text.trailingEnd
	return b
}

func (r *funcParser) parseBlockOps(b *ir.Block) {
	for r.peek() != '^' && r.peek() != '}' {
		if last := b.Last(); last != nil && last.Effects&ir.IsTerminator != 0 {
			r.failAt(r.pos, "expected the end of the block, after its terminator %s", last.Def.Spelling)
		}
		r.parseOp(b)
	}
	last := b.Last()
	switch {
	case r.mayBeTerminator(last):
	case r.regionDepth == 1:
		r.failAt(r.pos, "the block has no terminator")
	case last != nil && (last.Name == "" || r.isolatedDepth > 0):
		// The enclosing op may implicitly yield the results of last, or require its presence.
		last.Effects |= ir.HasSideEffects
	}
}

// verifyFunction checks for undefined names, mismatched terminator operands and dominance violations.
func (r *funcParser) verifyFunction() {
	for _, f := range r.forwardReferences {
		if f.placeholder != nil {
			r.failAt(int(f.text.Start), "%%%s is not defined", f.name)
		}
	}
	if entry := r.fn.Body.Entry(); entry != nil {
		for u := range entry.Label.Uses() {
			r.failAt(int(u.Text.Start), "the entry block cannot be a successor")
		}
	}
	r.verifySuccessorOperands()
	r.verifyReturns()
	// A use that moved into the region of the inner definition would bind to that definition.
	r.fn.NoOpt = r.fn.NoOpt || r.hasShadowedName && len(r.forwardReferences) > 0
	// Only a forward reference can form a cycle, on which rules would not terminate.
	if r.opts.VerifiesBodies() || len(r.forwardReferences) > 0 {
		r.verifyDominance()
	}
}

// mergeNullaryOps merges the nullary ops that have identical text, such as llvm.mlir.addressof of one global.
func (r *funcParser) mergeNullaryOps() {
	if len(r.nullaryOps) < 2 {
		return
	}
	entry, firsts := r.fn.Body.Entry(), make(map[string]*ir.Op, len(r.nullaryOps))
	for _, op := range r.nullaryOps {
		it := &r.fn.items[op.SourceIndex]
		spelling := strings.TrimSpace(r.src[it.nameOffset:cmp.Or(it.location.Start, it.text.End)])
		first := firsts[spelling]
		switch {
		case r.fn.symbols.lookupName(op.Name).definitionCount > 1:
		case first == nil:
			firsts[spelling] = op
		case first.Type == op.Type:
			if first.Block != entry {
				first.MoveBefore(entry.First())
			}
			op.ReplaceAllUses(&first.Value)
			op.Erase()
		}
	}
}
