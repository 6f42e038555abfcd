package mlir

import (
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// symbol holds the bindings of one name in a function, both as a value name and as a block name.
type symbol struct {
	name string
	// value is the most recent definition: count results of an op starting at index first, or a single value.
	value        *ir.Value
	first, count int32
	offset       uint32
	isVisible    bool
	// constantBlock is the block of the latest definition by a constant op.
	constantBlock *ir.Block
	// definitionCount counts the definitions in the whole function, and regionDepth is the depth of the most recent.
	definitionCount, regionDepth int32
	// lastForwardReference is the index in funcParser.forwardReferences of the most recent unresolved use, plus 1.
	lastForwardReference int32

	block  *ir.Block
	region *ir.Region // the region in which the name denotes block
	// namesBlock means that some region has a block with this name.
	namesBlock bool
}

// symbolTable maps the names of a function to symbols. The names that mlir-opt generates are found without hashing.
type symbolTable struct {
	all      []symbol
	numbered []int32 // the index in all, plus 1
	other    map[string]int32
	// limit bounds the length of numbered by the size of the function, and highest is the greatest numeric name.
	limit, highest int
}

func (t *symbolTable) reset(size int) {
	clear(t.all)
	clear(t.numbered)
	if len(t.other) > 0 {
		t.other = nil
	}
	t.all = t.all[:0]
	t.numbered = t.numbered[:0]
	t.limit = size
	t.highest = -1
}

// computeDenseIndex returns the index of name in numbered, or -1.
func (t *symbolTable) computeDenseIndex(name string) int {
	kind := 0
	if number, ok := strings.CutPrefix(name, "arg"); ok {
		name, kind = number, 1
	} else if number, ok := strings.CutPrefix(name, "bb"); ok {
		name, kind = number, 2
	}
	if n, ok := parseDecimal(name); ok && 3*n < t.limit {
		return 3*n + kind
	}
	return -1
}

// lookupName returns the symbol of name, or nil. The pointer is valid until the next symbol is added.
func (t *symbolTable) lookupName(name string) *symbol {
	var id int32
	if key := t.computeDenseIndex(name); key < 0 {
		id = t.other[name]
	} else if key < len(t.numbered) {
		id = t.numbered[key]
	}
	if id == 0 {
		return nil
	}
	return &t.all[id-1]
}

func (t *symbolTable) internName(name string) *symbol {
	if s := t.lookupName(name); s != nil {
		return s
	}
	t.all = append(t.all, symbol{name: name})
	if n, ok := parseDecimal(name); ok {
		t.highest = max(t.highest, n)
	}
	if key := t.computeDenseIndex(name); key >= 0 {
		if key >= len(t.numbered) {
			t.numbered = append(t.numbered, make([]int32, key+64-len(t.numbered))...)
		}
		t.numbered[key] = int32(len(t.all))
	} else {
		if t.other == nil {
			t.other = map[string]int32{}
		}
		t.other[name] = int32(len(t.all))
	}
	return &t.all[len(t.all)-1]
}

// forwardReference is a use that comes before its definition in the text.
type forwardReference struct {
	operand
	placeholder *ir.Value // nil once it is resolved
	previous    int32
	use         *ir.Use
}

func (r *funcParser) resolveUse(o *operand, u *ir.Use) *ir.Value {
	s := r.fn.symbols.internName(o.name)
	if s.isVisible {
		if r.isolatedDepth > 0 {
			if r.fn.definitionOffsets == nil {
				r.fn.definitionOffsets = map[*ir.Use]uint32{}
			}
			r.fn.definitionOffsets[u] = s.offset
		}
		if s.value.Const != nil && s.constantBlock != r.fn.Body.Entry() {
			r.constantUses = append(r.constantUses, constantUse{use: u, definingBlock: s.constantBlock})
		}
		return r.selectResult(s, o)
	}
	t := o.typ
	if t == nil {
		t = r.unknownType
	}
	v := r.fn.Placeholder(t, o.name)
	r.forwardReferences = append(r.forwardReferences, forwardReference{*o, v, s.lastForwardReference, u})
	s.lastForwardReference = int32(len(r.forwardReferences))
	return v
}

// selectResult returns the result of s that the operand o refers to. A value of unknown type takes the type of o.
func (r *funcParser) selectResult(s *symbol, o *operand) *ir.Value {
	v := s.value
	if o.result >= int(s.count) {
		r.failAt(int(o.text.Start), "%%%s has no result #%d", o.name, o.result)
	} else if o.result > 0 {
		v = v.Op.Result(int(s.first) + o.result)
	}
	switch {
	case o.typ == nil || o.typ == v.Type:
	case v.Type == r.unknownType:
		v.Type = o.typ
	case mayBeSameType(v.Type, o.typ), o.isTypeAssumed:
	case v.Op != nil && r.fn.items[v.Op.SourceIndex].isTypeAssumed:
		r.skipFunction(int(v.Op.Text.Start), "the result type of "+v.Op.Def.Spelling+" differs from its definition")
	default:
		r.failAt(int(o.text.Start), "%%%s has type %s, but is used as %s", o.name, r.chunk.formatType(v.Type),
			r.chunk.formatType(o.typ))
	}
	return v
}

func (r *funcParser) defineValue(name string, offset int, v *ir.Value, first, count int) {
	s := r.fn.symbols.internName(name)
	if s.isVisible {
		r.failAt(offset, "%%%s is defined twice", name)
	}
	r.hasShadowedName = r.hasShadowedName || s.definitionCount > 0 && int(s.regionDepth) > r.regionDepth
	s.value = v
	s.first, s.count = int32(first), int32(count)
	s.offset = uint32(offset)
	s.isVisible = true
	s.definitionCount, s.regionDepth = s.definitionCount+1, int32(r.regionDepth)
	if r.regionDepth > 1 {
		r.scopedNames = append(r.scopedNames, name)
	}
	for s.lastForwardReference != 0 {
		f := &r.forwardReferences[s.lastForwardReference-1]
		f.placeholder.ResolvePlaceholder(r.selectResult(s, &f.operand))
		if v.Const != nil {
			r.constantUses = append(r.constantUses, constantUse{f.use, s.constantBlock, true})
		}
		s.lastForwardReference, f.placeholder = f.previous, nil
		// The region of an unknown op may be a graph region, and rules assume that values are acyclic.
		r.fn.NoOpt = r.fn.NoOpt || r.isolatedDepth > 0
	}
}

// labelReference is the first reference to a block in a region, and the outer binding of its name.
type labelReference struct {
	offset int
	block  *ir.Block
	outer  symbol
}

func (r *funcParser) resolveLabel(name string, offset int) *ir.Block {
	s := r.fn.symbols.internName(name)
	if s.region != r.region {
		b := r.fn.NewBlock(name)
		r.labels = append(r.labels, labelReference{offset, b, *s})
		s.block = b
		s.region = r.region
		s.namesBlock = true
	}
	return s.block
}

// leaveScope removes the bindings in r.scopedNames[values:] and r.labels[labels:].
func (r *funcParser) leaveScope(values, labels int) {
	for _, name := range r.scopedNames[values:] {
		r.fn.symbols.lookupName(name).isVisible = false
	}
	for _, l := range r.labels[labels:] {
		if l.block.Region == nil {
			r.failAt(l.offset, "the block ^%s is not defined in this region", l.outer.name)
		}
		s := r.fn.symbols.lookupName(l.outer.name)
		s.block, s.region = l.outer.block, l.outer.region
	}
	r.scopedNames, r.labels = r.scopedNames[:values], r.labels[:labels]
}
