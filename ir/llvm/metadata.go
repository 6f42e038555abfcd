package llvm

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/ir"
)

// metadataIndex locates numbered metadata. Most modules never query it, so the scan records only regions.
type metadataIndex struct {
	regions []span
	// lastID is the ID of the last node in the regions, or -1.
	lastID int

	once  sync.Once
	nodes []metadataNode // sorted by ID
	// moduleFlags holds the offset after the '=' of each definition of !llvm.module.flags.
	moduleFlags []int

	flagOnce      sync.Once
	interposition bool
}

// hasSemanticInterposition reports whether the module sets the flag SemanticInterposition, with which the dynamic
// linker may replace any definition that is not dso_local. It is true if the module flags cannot be parsed.
func (x *moduleIndex) hasSemanticInterposition() bool {
	m := &x.metadata
	m.flagOnce.Do(func() {
		m.once.Do(x.indexMetadata)
		err := tryParse(func() { m.interposition = slices.ContainsFunc(m.moduleFlags, x.setsSemanticInterposition) })
		m.interposition = m.interposition || err != nil
	})
	return m.interposition
}

// setsSemanticInterposition parses the list of module flags at offset. Each is a behavior, a key and a value.
func (x *moduleIndex) setsSemanticInterposition(offset int) bool {
	list := x.newParserAt(offset)
	for flags := x.enterTuple(list.pos); !flags.accept('}'); flags.accept(',') {
		flag := x.enterTuple(flags.pos)
		flag.parseTypedConstant()
		flag.expect(',')
		flag.expect('!')
		if unescape(flag.parseString()) == "SemanticInterposition" && flag.accept(',') &&
			!flag.parseTypedConstant().IsZero() {
			return true
		}
		flags.skipMetadata()
	}
	return false
}

// metadataNode is the ID of a node, and the offset after the '=' of its definition.
type metadataNode struct{ id, offset int }

// maxSkipBytes limits one call of skipPlainMetadata. It amortizes the searches, and fits in the L1 cache.
const maxSkipBytes = 32 << 10

// scanMetadata consumes one or more metadata definitions.
func (s *moduleScanner) scanMetadata() {
	start, m := s.pos, &s.index.metadata
	if !s.index.opts.Verify {
		s.skipPlainMetadata()
	}
	node := s.pos
	if id, err := strconv.Atoi(s.parseMetadataName()); err == nil {
		m.lastID = id
	}
	s.expect('=')
	s.acceptWord("distinct")
	if s.c != '!' {
		s.failExpected("metadata")
	}
	s.skipMetadata()
	if s.src[s.previousEnd-1] != ')' && s.src[s.previousEnd-1] != '}' {
		s.failExpected("a metadata node")
	}
	s.findBlockAddresses(node)
	if n := len(m.regions); n > 0 && m.regions[n-1].end == start {
		m.regions[n-1].end = s.pos
	} else {
		m.regions = append(m.regions, span{start, s.pos})
	}
}

// entityBytes contains one byte of each non-metadata entity, and the bytes that start comments, which may contain
// unbalanced quotes.
const entityBytes = "@%#^;/"

// skipPlainMetadata advances to a later metadata definition, over text that contains no other indexed entity.
func (s *moduleScanner) skipPlainMetadata() {
	window := s.src[:min(s.pos+maxSkipBytes, len(s.src))]
	end := len(window)
	for k := range s.nextEntityByte {
		s.nextEntityByte[k] = indexByteFrom(window, max(s.pos, s.nextEntityByte[k]), entityBytes[k])
		end = min(end, s.nextEntityByte[k])
	}
	lookahead := window[s.pos:end]
	line := strings.LastIndex(lookahead, "\n!") + 1
	if line == 0 || strings.Count(lookahead[:line], `"`)%2 != 0 {
		return
	}
	if s.peekAfter(s.findNameEnd(s.pos+line+1)) == '=' {
		s.seek(s.pos + line)
	}
}

// findNodeOffset returns the offset after the '=' that defines the node id, or 0 if it is undefined.
func (x *moduleIndex) findNodeOffset(id int) int {
	m := &x.metadata
	m.once.Do(x.indexMetadata)
	if id < len(m.nodes) && m.nodes[id].id == id {
		return m.nodes[id].offset
	}
	if i, ok := slices.BinarySearchFunc(m.nodes, id, func(n metadataNode, id int) int { return n.id - id }); ok {
		return m.nodes[i].offset
	}
	return 0
}

// indexMetadata finds the definitions of all numbered nodes, and of the module flags.
func (x *moduleIndex) indexMetadata() {
	m := &x.metadata
	// LLVM numbers the nodes densely, and no definition is shorter than this.
	const minNodeLength = len("!0=!{}")
	m.nodes = make([]metadataNode, 0, min(m.lastID, len(x.file.Text)/minNodeLength)+1)
	for _, region := range m.regions {
		// The scan has skipped parts of the region, so it may be malformed. Later nodes are then undefined.
		tryParse(func() { m.indexRegion(x.file.Text[:region.end], region.start) })
	}
	slices.SortFunc(m.nodes, func(a, b metadataNode) int { return a.id - b.id })
}

// indexRegion records the definitions in src[start:]. Outside strings and comments, only a definition contains '='.
func (m *metadataIndex) indexRegion(src string, start int) {
	const delimiters = "=\";/"
	l := lexer{src: src}
	next := [len(delimiters)]int{-1, -1, -1, -1}
	lastSigil := start // the offset of the latest '!' outside strings and comments
	for i := start; ; {
		offset := len(src)
		for k := range next {
			if next[k] < i {
				next[k] = indexByteFrom(src, i, delimiters[k])
			}
			offset = min(offset, next[k])
		}
		if offset == len(src) {
			return
		}
		if src[offset] == '"' {
			i = l.findStringEnd(offset)
			continue
		}
		if sigil := strings.LastIndexByte(src[i:offset], '!'); sigil >= 0 {
			lastSigil = i + sigil
		}
		i = offset + 1
		if src[offset] == '=' {
			l.seek(lastSigil)
			m.addDefinition(l, offset)
		} else if src[offset] == ';' || l.byteAt(i) == '*' {
			i = l.findCommentEnd(offset)
		}
	}
}

// addDefinition records the metadata name at l, if the '=' at equalsOffset directly follows it.
func (m *metadataIndex) addDefinition(l lexer, equalsOffset int) {
	name := l.parseMetadataName()
	switch {
	case l.pos != equalsOffset || name == "":
	case name == "llvm.module.flags":
		m.moduleFlags = append(m.moduleFlags, equalsOffset+1)
	case isDigit(name[0]):
		if id, err := strconv.Atoi(name); err == nil {
			m.nodes = append(m.nodes, metadataNode{id, equalsOffset + 1})
		}
	}
}

// parseAttachment parses an optional ", !kind !node", and returns the kind or "".
func (p *parser) parseAttachment() string {
	if p.c != ',' || p.peekAfter(p.pos+1) != '!' {
		return ""
	}
	p.expect(',')
	kind := p.parseMetadataName()
	if kind == "" || p.c != '!' {
		p.failExpected("metadata")
	}
	p.attachmentOffset = p.pos
	if !isDigit(p.byteAt(p.pos + 1)) {
		p.skipMetadata()
		return kind
	}
	p.pos, p.c = p.pos+1, p.src[p.pos+1]
	// LLVM prints nodes in ascending order, so only a truncated or reordered file needs the index.
	if id := p.parseUnsigned(); id > p.index.metadata.lastID && !p.index.isIncomplete &&
		p.index.findNodeOffset(id) == 0 {
		p.failAt(p.attachmentOffset, "the metadata !%d is not defined", id)
	}
	return kind
}

// isValueAttachment reports whether a kind of metadata makes an op [ir.Annotated].
func isValueAttachment(kind string) bool {
	switch kind {
	case "range",
		"nonnull",
		"noundef",
		"nofpclass",
		"align",
		"dereferenceable",
		"dereferenceable_or_null",
		"noalias.addrspace":
		return true
	}
	return false
}

// enterTuple returns a parser at the first element of the metadata tuple that is referenced or defined at offset.
func (x *moduleIndex) enterTuple(offset int) parser {
	p := x.newParserAt(offset + 1)
	if isDigit(p.c) {
		node := x.findNodeOffset(p.parseUnsigned())
		if node == 0 {
			p.failAt(offset, "this metadata is not defined")
		}
		p.seek(node)
		p.acceptWord("distinct")
		p.expect('!')
	}
	p.expect('{')
	return p
}

// parseIntegerTuple parses the metadata tuple at offset as a list of integers.
func (x *moduleIndex) parseIntegerTuple(offset int) (list []ir.Num) {
	for p := x.enterTuple(offset); !p.accept('}'); p.accept(',') {
		c := p.parseTypedConstant().Const
		if c.Kind != ir.NumberConst {
			return nil
		}
		list = append(list, c.Num)
	}
	return list
}

// parseMetadataFacts adds to facts what the following attachments imply about a value of type t.
func (p *parser) parseMetadataFacts(t *ir.Type, facts *ir.Facts) {
	for kind := p.parseAttachment(); kind != ""; kind = p.parseAttachment() {
		facts.NonNull = facts.NonNull || kind == "nonnull"
		facts.NoUndef = facts.NoUndef || kind == "noundef"
		if !isValueAttachment(kind) || kind == "nonnull" || kind == "noundef" {
			continue
		}
		list := p.index.parseIntegerTuple(p.attachmentOffset)
		if len(list) == 0 {
			continue
		}
		first, last := list[0], list[len(list)-1]
		switch kind {
		case "range":
			// The ranges are sorted and disjoint, so this range contains them all.
			setRange(facts, t, first, last)
		case "align":
			facts.Align = first.LimitedValue(maxAlign)
		case "dereferenceable":
			facts.Dereferenceable = first.LimitedValue(maxAlign)
		case "nofpclass":
			facts.NoFPClass |= uint16(first.Uint64())
		}
	}
}

const maxAlign = 1 << 32

func setRange(facts *ir.Facts, t *ir.Type, low, high ir.Num) {
	if t.Scalar.Kind == ir.Integer && low.Width() == t.Bits && high.Width() == t.Bits && !low.Eq(high) {
		facts.Low = low
		facts.High = high
		facts.HasRange = true
	}
}
