package mlir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/internal/target"
)

// moduleOp is a builtin.module in the text. Its layout applies only to the functions directly inside it.
type moduleOp struct {
	parent     *moduleOp
	attributes attribute
}

// layoutKey identifies the data layout of a module. The zero value is the unknown layout.
type layoutKey struct {
	// dataLayout is in LLVM's notation.
	dataLayout string
	triple     target.Triple
}

// assignLayouts gives each of units the layout of its module. A type caches its size, so each distinct layout needs its
// own context, and therefore its own copy of the chunk.
func (o *fileScanner) assignLayouts(units []unit) {
	original := o.chunk
	partOfModule, partOfLayout := map[*moduleOp]*chunk{}, map[layoutKey]*chunk{}
	for i := range units {
		module := units[i].module
		if partOfModule[module] == nil {
			key := o.findLayout(module)
			if partOfLayout[key] == nil {
				if len(partOfLayout) > 0 {
					o.enterCopyOf(original)
				}
				if key.dataLayout != "" {
					// A dl_spec that LLVM's notation cannot express leaves the layout unknown.
					o.chunk.context.Layout, _ = key.triple.ParseLayout(key.dataLayout)
				}
				partOfLayout[key] = o.chunk
			}
			partOfModule[module] = partOfLayout[key]
		}
		units[i].chunk = partOfModule[module]
	}
}

// enterCopyOf switches to a copy of the chunk original with a new context, and reparses the type aliases in it.
func (o *fileScanner) enterCopyOf(original *chunk) {
	clone := newChunk(original.file, original.end)
	clone.attributeAliases = original.attributeAliases
	o.enterChunk(clone)
	for _, offset := range o.typeAliasOffsets {
		o.pos = offset
		o.advanceTo(skipClass(o.src, offset+1, identifierByte))
		name := o.src[offset:o.previousEnd]
		o.expect('=')
		o.defineTypeAlias(name, offset)
	}
}

// findLayout returns the layout of module if it is certain. As in mlir-translate, llvm.data_layout overrides
// dlti.dl_spec, and the triple applies if neither gives any size.
func (o *fileScanner) findLayout(module *moduleOp) layoutKey {
	if module == nil {
		return layoutKey{}
	}
	tripleText, _ := module.attributes.lookupKey("llvm.target_triple").asString()
	triple := target.ParseTriple(tripleText)
	if dataLayout := module.attributes.lookupKey("llvm.data_layout"); dataLayout.isPresent() {
		text, _ := dataLayout.asString()
		if _, err := ir.ParseLayout(text); err != nil {
			o.failAt(dataLayout.offset, "%v", err)
		}
		if text == "" {
			text = triple.DataLayout()
		}
		return layoutKey{text, triple}
	}
	// MLIR merges the dl_spec of an enclosing module with this one's, and mlir-translate does not.
	for outer := module.parent; outer != nil; outer = outer.parent {
		if outer.attributes.lookupKey("dlti.dl_spec").isPresent() {
			return layoutKey{}
		}
	}
	entries, ok := o.translateSpec(module.attributes.lookupKey("dlti.dl_spec"))
	hasEntry := func(prefix string) bool {
		return slices.ContainsFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, prefix) })
	}
	hasSizes := hasEntry("p") || hasEntry("i") || hasEntry("f")
	hasTarget := !triple.IsAbsent() || module.attributes.lookupKey("llvm.target").isPresent()
	switch {
	case !ok, !hasSizes && hasEntry("E"): // every triple with a known layout is little-endian
		return layoutKey{}
	case !hasSizes:
		return layoutKey{triple.DataLayout(), triple}
	case hasTarget && (!hasEntry("p0:") || !hasEntry("i64:")):
		return layoutKey{} // MLIR's defaults for the missing entries may differ from the target's
	}
	return layoutKey{strings.Join(entries, "-"), triple}
}

// translateSpec translates a dl_spec, which may be absent, to entries in LLVM's notation. It fails on unknown forms.
func (r *typeParser) translateSpec(spec attribute) (entries []string, ok bool) {
	if !spec.isPresent() {
		return nil, true
	}
	err := tryParse(func() {
		r.pos = spec.offset
		r.expectText("#dlti.dl_spec")
		r.expect('<')
		for more := r.peek() != '>'; more; more = r.accept(',') {
			entry := *r
			entry.pos = r.chunk.resolveAttribute(r.pos).offset
			entries = append(entries, entry.translateSpecEntry())
			r.skipValue()
		}
	})
	return entries, err == nil
}

// translateSpecEntry translates "key = value" or "#dlti.dl_entry<key, value>". It returns "" for an irrelevant entry.
func (r *typeParser) translateSpecEntry() string {
	separator := byte('=')
	if r.acceptText("#dlti.dl_entry") {
		r.expect('<')
		separator = ','
	}
	key, t := "", r.parseOptionalType(false)
	if t == nil {
		key = unescape(r.parseWordOrString())
	}
	r.expect(separator)
	r.pos = r.chunk.resolveAttribute(r.pos).offset
	switch {
	case key == "dlti.endianness" && unescape(r.parseWordOrString()) == "big":
		return "E"
	case key == "dlti.legal_int_widths" && r.acceptText("array"):
		return "n" + joinInts(r.parseDenseArray())
	case t == nil || t.Index:
		return ""
	}
	r.expectText("dense")
	r.expect('<')
	isSplat := !r.accept('[')
	fields := r.parseIntegers()
	switch {
	case len(fields) == 0:
	case t.Kind == ir.Pointer && isSplat:
		return fmt.Sprintf("p%d:%s", t.Space, joinInts(slices.Repeat(fields, 3)))
	case t.Kind == ir.Pointer:
		return fmt.Sprintf("p%d:%s", t.Space, joinInts(fields))
	case t.Kind == ir.Integer:
		return fmt.Sprintf("i%d:%s", t.Bits, joinInts(fields))
	case t.Kind == ir.Float && t.Format != ir.BFloat:
		return fmt.Sprintf("f%d:%s", t.Bits, joinInts(fields))
	}
	r.failExpected("the alignments of a pointer, integer or float type")
	return ""
}

func joinInts(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ":")
}
