package contracttest_test

import (
	"fmt"
	"slices"
	"strings"
)

// This file holds the kinds of statement that the generator emits.

func (g *generator) emitAlloca() {
	typ := pick(g.rng, "i64", "i64", "i32", paddedStruct, g.pickType())
	count := pick(g.rng, 1, 1, 1, 2)
	slot := g.define("ptr", count*g.getSize(typ), "alloca %s, i32 %d, align %d", typ, count, maxObjectAlign)
	g.allocaOffsets[slot.name[1:]] = g.stackSize
	g.stackSize += max((count*(slot.size/count+maxObjectAlign-1)/maxObjectAlign)*maxObjectAlign, maxObjectAlign)
	if g.usesMarkers {
		g.scoped = append(g.scoped, slot)
		if len(g.scoped) > 1 && g.rng.IntN(3) == 0 {
			// The first alloca's lifetime ends, so that this one may reuse its address.
			g.emit("call void @llvm.lifetime.end.p0(%s)", g.scoped[0])
			g.observeUsually(g.define("i1", 0, "icmp eq %s, %s", g.scoped[0], slot.name))
			g.scope = slices.DeleteFunc(g.scope, func(v variable) bool { return v == g.scoped[0] })
		}
		g.emit("call void @llvm.lifetime.start.p0(%s)", slot)
	}
}

func (g *generator) emitMarker() {
	if len(g.scoped) == 0 {
		return
	}
	slot := pick(g.rng, g.scoped...)
	for kind := range strings.FieldsSeq(pick(g.rng, "end start", "start end start", "start", "start", "end")) {
		g.emit("call void @llvm.lifetime.%s.p0(%s)", kind, slot)
		if kind == "start" && g.rng.IntN(4) == 0 {
			g.emitStoreTo(g.pickOperand("i8"), slot)
		}
	}
}

// pickOrdering returns the words that precede and follow the operands of an access to a value of type typ.
func (g *generator) pickOrdering(typ string) (prefix, suffix string) {
	switch choice := g.rng.IntN(8); {
	case !g.usesOrdering || choice > 2:
		return "", ""
	case choice == 0 || !slices.Contains([]string{"i8", "i16", "i32", "i64", "ptr"}, typ):
		return "volatile ", ""
	}
	return "atomic ", pick(g.rng, " unordered", " seq_cst")
}

func (g *generator) emitLoadFrom(typ string, address variable) variable {
	prefix, suffix := g.pickOrdering(typ)
	return g.define(typ, 2, "load %s%s, %s%s, align 1", prefix, typ, address, suffix)
}

func (g *generator) emitStoreTo(value, address variable) {
	prefix, suffix := g.pickOrdering(value.typ)
	g.emit("store %s%s, %s%s, align 1", prefix, value, address, suffix)
}

func (g *generator) emitLoad() {
	typ := g.pickType()
	loaded := g.emitLoadFrom(typ, g.pickAddress(g.getSize(typ), false))
	g.observeUsually(loaded)
	// Most loaded pointers are arbitrary bytes, through which an access would end the run.
	if typ == "ptr" && g.rng.IntN(3) > 0 {
		g.scope = g.scope[:len(g.scope)-1]
	}
}

func (g *generator) emitStore() {
	typ := g.pickType()
	g.emitStoreTo(g.pickOperand(typ), g.pickAddress(g.getSize(typ), true))
}

// emitStoreBack stores a value to where it was loaded or stored, a few statements later.
func (g *generator) emitStoreBack() {
	typ := g.pickType()
	value, address := g.pickOperand(typ), g.pickAddress(g.getSize(typ), true)
	if g.rng.IntN(2) == 0 {
		value = g.emitLoadFrom(typ, address)
	} else {
		g.emitStoreTo(value, address)
	}
	g.emitNested(g.rng.IntN(2))
	g.emitStoreTo(value, address)
}

func (g *generator) pickLength() (size int, length string) {
	size = pick(g.rng, 1, 2, 4, 4, 8, 0, g.getSize(g.pickType()))
	if g.rng.IntN(8) == 0 {
		return 3, g.define("i8", 0, "and i8 %%b, 3").String()
	}
	return size, fmt.Sprint("i8 ", size)
}

func (g *generator) pickVolatility() bool { return g.usesOrdering && g.rng.IntN(6) == 0 }

func (g *generator) emitTransfer() {
	size, length := g.pickLength()
	to, from := g.pickAddress(size, true), g.pickAddress(size, false)
	g.emit("call void @llvm.%s.p0.p0.i8(%s, %s, %s, i1 %t)",
		pick(g.rng, "memcpy", "memmove", "memmove"), to, from, length, g.pickVolatility())
}

func (g *generator) emitMemset() {
	size, length := g.pickLength()
	g.emit("call void @llvm.memset.p0.i8(%s, %s, %s, i1 %t)",
		g.pickAddress(size, true), g.pickOperand("i8"), length, g.pickVolatility())
}

func (g *generator) emitCall() {
	switch g.rng.IntN(9) {
	case 0, 1:
		g.emit("call void @unknown(%s)", g.pickVariable("ptr"))
	case 2:
		g.emit("call void @unknown(ptr null)")
	case 3:
		g.emit("call void @halt()")
	case 4:
		g.observeUsually(g.define("i8", 0, "call i8 @peek(%s)", g.pickAddress(1, false)))
	case 5:
		g.observeUsually(g.define("i8", 0, "call i8 @inspect()"))
	case 6:
		g.emit("call void @fill(%s)", g.pickAddress(1, true))
	default:
		g.define("ptr", 4, "call ptr @%s()", pick(g.rng, "get", "allocate"))
	}
}

// emitDerivedPointer hides the object of a pointer from a simple analysis.
func (g *generator) emitDerivedPointer() {
	p, q := g.pickVariable("ptr"), g.pickVariable("ptr")
	switch g.rng.IntN(6) {
	case 0, 1:
		g.define("ptr", min(p.size, q.size), "select %s, %s, %s", g.pickVariable("i1"), p, q)
	case 2:
		g.define("ptr", p.size, "inttoptr %s to ptr", g.define("i64", 0, "ptrtoint %s to i64", p))
	case 3:
		distance := pick(g.rng, 3, 8191, 8192, 32767, 1<<29, 1<<31-1)
		far := g.emitByteOffset(p, -distance)
		g.scope = g.scope[:len(g.scope)-1]
		g.emitByteOffset(far, distance)
	case 4:
		for range 13 {
			p = g.emitByteOffset(p, 0)
		}
	default:
		cast := pick(
			g.rng,
			"i16 ptrtoint (ptr @word to i16)",
			"i64 ptrtoint (ptr getelementptr (i8, ptr @word, i32 2) to i64)",
			"ptr inttoptr (i32 260 to ptr)",
			"ptr null",
			"<2 x i16> <i16 1, i16 poison>",
			"<2 x i16> <i16 1, i16 undef>",
		)
		g.emit("call void (...) @observe(%s)", cast)
	}
}

func (g *generator) pickIndex() variable {
	return pick(
		g.rng,
		g.pickVariable(pick(g.rng, "i8", "i16", "i32", "i64")),
		variable{name: pick(g.rng, "0", "1", "-1"), typ: "i32"},
	)
}

func (g *generator) emitIndexedPointer() {
	base, flags := g.pickVariable("ptr"), g.pickGEPFlags()
	var indices string
	switch g.rng.IntN(4) {
	case 0:
		indices = fmt.Sprintf("%s, %s, %s", pick(g.rng, "i8", "i16", "i24", "{}", "[9000 x i8]"), base, g.pickIndex())
	case 1:
		indices = fmt.Sprintf("%s, %s, %s, i32 %d", paddedStruct, base, g.pickIndex(), g.rng.IntN(2))
	case 2:
		indices = fmt.Sprintf("%s, %s, %s, i32 1, %s", nestedStruct, base, g.pickIndex(), g.pickIndex())
	default:
		indices = fmt.Sprintf("[2 x i16], %s, %s, %s", base, g.pickIndex(), g.pickIndex())
	}
	g.observeUsually(g.define("ptr", pick(g.rng, 1, base.size), "getelementptr %s%s", flags, indices))
	if g.rng.IntN(2) == 0 {
		g.scope = g.scope[:len(g.scope)-1]
	}
}

func (g *generator) emitComparison() {
	pickSide := func() variable {
		p := g.pickVariable("ptr")
		if g.rng.IntN(2) == 0 {
			return p
		}
		moved := g.emitByteOffset(p, pick(g.rng, 1, 4, -4, p.size, -8))
		g.scope = g.scope[:len(g.scope)-1]
		return moved
	}
	g.observeUsually(g.define("i1", 0, "icmp %s %s, %s", pick(g.rng, "eq", "ne", "ult"), pickSide(), pickSide().name))
}

func (g *generator) emitTableLoad() {
	name, typ := g.newName(constantPrefix+".table"), pick(g.rng, "i8", "i16")
	entries := make([]string, pick(g.rng, 3, 3, 4))
	for i := range entries {
		entries[i] = typ + " " + pick(g.rng, "1", "2", "3", g.generateConstant(typ))
	}
	brackets := pick(g.rng, "[]", "[]", "<>")
	enclose := func(text string) string { return brackets[:1] + text + brackets[1:] }
	g.defineConstant(name, enclose(fmt.Sprintf("%d x %s", len(entries), typ)), enclose(strings.Join(entries, ", ")))
	scopeLength := len(g.scope)
	address := variable{name: "@" + name, typ: "ptr"}
	if g.rng.IntN(3) == 0 {
		address = g.emitByteOffset(address, g.rng.IntN(4))
	}
	address = g.define(
		"ptr",
		0,
		"getelementptr %s%s, %s, %s",
		g.pickGEPFlags(),
		pick(g.rng, typ, typ, "i8", "i32"),
		address,
		g.pickIndex(),
	)
	entry := g.emitLoadFrom(pick(g.rng, typ, typ, "i16"), address)
	g.observeUsually(g.define("i1", 0, "icmp %s %s, 2", pick(g.rng, "eq", "ult", "sgt"), entry))
	g.scope = g.scope[:scopeLength]
}

// emitAggregateChain emits inserts, most of which copy a field from one aggregate.
func (g *generator) emitAggregateChain() {
	fields := []struct{ position, typ string }{{"0", "i16"}, {"1", "[2 x i8]"}, {"1, 0", "i8"}, {"1, 1", "i8"}}
	source := g.pickVariable(nestedStruct)
	chain := pick(
		g.rng,
		source,
		g.pickOperand(nestedStruct),
		variable{name: pick(g.rng, "poison", "undef"), typ: nestedStruct},
	)
	for range 1 + g.rng.IntN(3) {
		field := fields[min(g.rng.IntN(len(fields)), g.rng.IntN(len(fields)))]
		element := g.pickOperand(field.typ)
		if g.rng.IntN(4) > 0 {
			from := pick(g.rng, source, source, source, g.pickVariable(nestedStruct))
			element = g.define(field.typ, 0, "extractvalue %s, %s", from, field.position)
		}
		chain = g.define(nestedStruct, 0, "insertvalue %s, %s, %s", chain, element, field.position)
	}
	field := pick(g.rng, fields...)
	g.observeUsually(pick(g.rng, chain, g.define(field.typ, 0, "extractvalue %s, %s", chain, field.position)))
}

// emitReversal emits the shifts and masks that reverse the bytes of an i32 or the low bits of an i8, or nearly do.
func (g *generator) emitReversal() {
	typ, unit := "i32", 8
	if g.rng.IntN(2) == 0 {
		typ, unit = "i8", 1
	}
	scopeLength, count := len(g.scope), 2+g.rng.IntN(3)
	source, result := g.pickVariable(typ), variable{name: "0", typ: typ}
	for i := range count {
		from := source
		distance := (2*i - count + 1) * unit
		if g.rng.IntN(10) == 0 {
			from, distance = g.pickVariable(typ), distance+g.rng.IntN(2)
		}
		shift := "shl"
		if distance < 0 {
			shift = "lshr"
		}
		part := g.define(typ, 0, "%s %s, %d", shift, from, max(distance, -distance))
		part = g.define(typ, 0, "and %s, %d", part, int32((1<<unit-1)<<(i*unit)))
		if i > 0 {
			part = g.define(typ, 0, "or %s, %s", result, part.name)
		}
		result = part
	}
	g.observeUsually(result)
	g.scope = g.scope[:scopeLength]
}

// emitNested emits up to count statements, and fewer as the nesting deepens.
func (g *generator) emitNested(count int) {
	const maxDepth = 2
	if g.depth < maxDepth {
		g.depth++
		g.emitStatements(count)
		g.depth--
	}
}

func (g *generator) startBlock(label string) {
	fmt.Fprintf(&g.body, "%s:\n", label)
	g.block = label
}

// edge is a predecessor of a block, with the values that are in scope at its end.
type edge struct {
	block string
	scope []variable
}

// emitArm emits the block label and those that follow it, and returns their edges to the block merge.
func (g *generator) emitArm(label, merge string) []edge {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.scope = slices.Clone(outer)
	g.startBlock(label)
	g.emitNested(g.rng.IntN(3))
	if g.rng.IntN(2) == 0 {
		typ := g.types[0]
		g.emitLoadFrom(typ, g.pickAddress(g.getSize(typ), false))
		g.emitNested(g.rng.IntN(4) / 3)
	}
	if g.rng.IntN(8) == 0 {
		g.emit("unreachable")
		return nil
	}
	g.emit("br label %%%s", merge)
	return []edge{{g.block, g.scope}}
}

// emitMerge starts the block merge with some phis. constants lists values of the type of the branch's condition.
func (g *generator) emitMerge(merge string, edges []edge, constants ...variable) {
	g.startBlock(merge)
	outer := slices.Clone(g.scope)
	var phis []variable
	for i := g.rng.IntN(3); i > 0 && len(edges) > 0; i-- {
		typ, isConstant := g.types[0], g.rng.IntN(3) == 0
		if isConstant {
			typ = constants[0].typ
		}
		g.scope = outer
		common, incoming := g.pickOperand(typ), map[string]string{}
		var entries []string
		for _, e := range edges {
			g.scope = e.scope
			value := pick(g.rng, common, g.pickVariable(typ), g.pickVariable(typ), g.pickOperand(typ))
			if isConstant {
				value = pick(g.rng, constants...)
			}
			if incoming[e.block] == "" {
				incoming[e.block] = value.name
			}
			entries = append(entries, fmt.Sprintf("[ %s, %%%s ]", incoming[e.block], e.block))
		}
		g.scope = nil
		for range pick(g.rng, 1, 1, 2) {
			phis = append(phis, g.define(typ, 2, "phi %s %s", typ, strings.Join(entries, ", ")))
			g.rng.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		}
	}
	g.scope = append(outer, phis...)
	for _, phi := range phis {
		g.observeUsually(phi)
	}
}

// emitArms emits a terminator that has count successors, its arms, and the block at which they merge.
func (g *generator) emitArms(count int, format func(labels []string) string, constants ...variable) {
	merge, labels := g.newName("merge"), make([]string, count)
	var edges []edge
	for i := range labels {
		labels[i] = pick(g.rng, g.newName("arm"), g.newName("arm"), g.newName("arm"), merge, labels[0])
		if labels[i] == "" || labels[i] == merge {
			labels[i], edges = merge, append(edges, edge{g.block, slices.Clone(g.scope)})
		}
	}
	g.emit("%s", format(labels))
	for i, label := range labels {
		if label != merge && slices.Index(labels, label) == i {
			edges = append(edges, g.emitArm(label, merge)...)
		}
	}
	g.emitMerge(merge, edges, constants...)
}

func (g *generator) emitBranch() {
	condition := g.pickVariable("i1")
	g.emitArms(2, func(labels []string) string {
		return fmt.Sprintf("br %s, label %%%s, label %%%s", condition, labels[0], labels[1])
	}, variable{name: "true", typ: "i1"}, variable{name: "false", typ: "i1"})
}

func (g *generator) emitSwitch() {
	condition := g.pickOperand("i8")
	g.emitArms(3, func(labels []string) string {
		return fmt.Sprintf(
			"switch %s, label %%%s [ i8 1, label %%%s i8 2, label %%%s ]",
			condition,
			labels[0],
			labels[1],
			labels[2],
		)
	}, variable{name: "1", typ: "i8"}, variable{name: "2", typ: "i8"}, variable{name: "-2", typ: "i8"})
}

// emitLoop emits a loop of three iterations. Its phis take their second values from the body or from each other.
func (g *generator) emitLoop() {
	preheader, header := g.block, g.newName("loop")
	latch, exit := g.newName("latch"), g.newName("exit")
	typ, counter := pick(g.rng, "i16", "ptr", g.types[0]), g.newName("%counter")
	initial := g.pickOperand(typ)
	phis := []variable{{g.newName("%v"), typ, initial.size}, {g.newName("%v"), typ, initial.size}}
	initials := []variable{initial, pick(g.rng, initial, g.pickOperand(typ))}
	g.emit("br label %%%s", header)
	// The phis are written once the body has defined their incoming values.
	before := g.body.String()
	g.body.Reset()
	g.block, g.scope = header, append(g.scope, phis...)
	if typ == "i16" {
		g.define(typ, 0, "%s %s, %s", pick(g.rng, "add", "add", "udiv"), phis[0], pick(g.rng, "1", phis[0].name))
	}
	g.emitNested(1 + g.rng.IntN(3))
	g.emit("br label %%%s", latch)
	g.startBlock(latch)
	g.emit("%s.next = add i4 %[1]s, 1", counter)
	g.emit("%s.done = icmp eq i4 %[1]s, 2", counter)
	g.emit("br i1 %s.done, label %%%s, label %%%s", counter, exit, header)
	body := g.body.String()
	g.body.Reset()
	g.body.WriteString(before)
	g.startBlock(header)
	g.emit("%s = phi i4 [ 0, %%%s ], [ %[1]s.next, %%%[3]s ]", counter, preheader, latch)
	for i, phi := range phis {
		next := pick(g.rng, phis[0], phis[1], g.pickVariable(typ), g.pickOperand(typ))
		g.emit("%s = phi %s [ %s, %%%s ], [ %s, %%%s ]", phi.name, typ, initials[i].name, preheader, next.name, latch)
	}
	g.body.WriteString(body)
	g.startBlock(exit)
	if g.rng.IntN(2) == 0 {
		g.observeUsually(pick(g.rng, phis...))
	}
}
