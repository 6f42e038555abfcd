package llvm

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rulegen/rulegen/ir"
)

type globalKind uint8

const (
	variableKind globalKind = iota // also an alias or ifunc
	functionKind
	undeclaredKind // an intrinsic, which needs no declaration
)

// global is a function or variable. Everything except its offsets is parsed lazily, once.
type global struct {
	name string
	// start is the offset of its text. For a function definition, bodyStart is the offset of '{' and end is past '}'.
	start, bodyStart, end int
	kind                  globalKind

	value atomic.Pointer[ir.Value]

	calleeOnce sync.Once
	// attributes holds the function attributes, and hasValueAttribute if the result has one.
	attributes attributeSet
	intrinsic  *opForm

	objectOnce sync.Once
	object     *globalObject
}

// globalObject holds the facts about the address and contents of a global.
type globalObject struct {
	facts ir.Facts
	// initializer parses the initializer lazily. It is nil unless the contents are constant.
	initializer func() *ir.Value
}

// parseGlobalReference parses @name and returns the global that it refers to.
func (p *parser) parseGlobalReference() *global {
	offset := p.pos
	spelling := p.parseName()
	if g := p.index.globals[spelling]; g != nil {
		return g
	}
	name := canonicalizeID(spelling)
	g := p.index.globals[name]
	switch {
	case g != nil:
	case !strings.HasPrefix(name, "llvm.") && !p.index.isIncomplete:
		p.failAt(offset, "@%s is not defined", name)
	case p.cache == nil:
		g = &global{name: name, kind: undeclaredKind}
	default:
		g = p.cache.intrinsics[name]
		if g == nil {
			g = &global{name: name, kind: undeclaredKind}
			p.cache.intrinsics[name] = g
		}
	}
	return g
}

func (g *global) getAddress(t *ir.Type) *ir.Value {
	v := g.value.Load()
	if v == nil || v.Type != t {
		v = t.Global(g.name)
		g.value.Store(v)
	}
	return v
}

// parseFunctionResult parses a function header up to its name, and returns the result attributes and type.
func (p *parser) parseFunctionResult(facts *ir.Facts) (attributeList, *ir.Type) {
	p.parseWord()
	for p.c == '!' {
		p.skipMetadata()
	}
	return p.parseAttributes(beforeType, facts), p.parseType()
}

// loadCalleeAttributes sets g.intrinsic and g.attributes on first use. A malformed header contributes no attributes.
func (g *global) loadCalleeAttributes(x *moduleIndex) {
	g.calleeOnce.Do(func() {
		g.intrinsic = x.ops.lookupIntrinsic(g.name)
		if g.kind != functionKind {
			return
		}
		tryParse(func() {
			p := x.newParserAt(g.start)
			result, _ := p.parseFunctionResult(nil)
			p.parseName()
			// A direct call copies an argument even if only the callee's parameter is byval.
			if p.skipParameters() {
				g.attributes = byValue
			}
			g.attributes |= p.parseAttributes(afterSignature, nil).set&^hasValueAttribute | result.set&hasValueAttribute
			if result.align > 0 {
				g.attributes |= hasValueAttribute
			}
		})
	})
}

// findObject returns the global object whose address is v, or nil if there is none.
func (x *moduleIndex) findObject(v *ir.Value) *globalObject {
	if v.Const == nil || v.Const.Kind != ir.GlobalConst {
		return nil
	}
	g := x.globals[v.Const.Text]
	if g == nil {
		return nil
	}
	g.objectOnce.Do(func() {
		tryParse(func() {
			p := x.newParserAt(g.start)
			if g.kind == variableKind {
				g.object = p.parseGlobalVariable()
				return
			}
			if x.isAbsoluteFunction(g) {
				return
			}
			a, _ := p.parseFunctionResult(nil)
			p.parseName()
			p.skipTokenOrGroup()
			g.object = newGlobalObject(a.set|p.parseAttributes(afterSignature, nil).set&unnamedAddress, v.Type.Space)
		})
	})
	return g.object
}

// isAbsoluteFunction reports whether the function g has an !absolute_symbol attachment.
func (x *moduleIndex) isAbsoluteFunction(g *global) bool {
	// The attachments of a declaration precede its name, and those of a definition precede its body.
	for p := x.newParserAt(g.start); p.pos < g.bodyStart || g.bodyStart == 0 && p.c != '@'; p.skipTokenOrGroup() {
		if name := p.lexer; name.c == '!' && name.parseMetadataName() == "absolute_symbol" {
			return true
		}
	}
	return false
}

func newGlobalObject(set attributeSet, space int) *globalObject {
	return &globalObject{facts: ir.Facts{
		NonNull: set&externWeak == 0 &&
			space == 0,
		NoUndef:          true,
		IdentifiedObject: true,
		UniqueAddress:    set&(interposable|unnamedAddress) == 0,
	}}
}

// parseGlobalVariable parses the definition of a global variable. It returns nil for an alias, an ifunc or an absolute
// symbol, whose address may be null or point into any other object.
func (p *parser) parseGlobalVariable() *globalObject {
	p.parseName()
	p.expect('=')
	a, word := p.parseAttributes(beforeVariable, nil), p.parseWord()
	if word != "global" && word != "constant" {
		return nil
	}
	if a.set&(dsoLocal|external) == 0 && p.index.hasSemanticInterposition() {
		a.set |= interposable
	}
	o, t := newGlobalObject(a.set, max(a.spacePlusOne-1, 0)), p.parseValueType()
	content := *p
	if a.set&external == 0 {
		p.skipConstant()
	}
	o.facts.Constant, o.facts.Align = word == "constant", t.Align()
	for p.c == ',' {
		if kind := p.parseAttachment(); kind != "" {
			if kind == "absolute_symbol" {
				return nil
			}
			continue
		}
		p.expect(',')
		if p.acceptWord("align") {
			o.facts.Align = p.parseAlignment()
			continue
		}
		p.parseWord()
		if p.c == '"' || p.c == '(' {
			p.skipTokenOrGroup()
		}
	}
	if a.set&externWeak == 0 {
		o.facts.Dereferenceable = max(t.StoreSize(), 0)
	}
	o.facts.ExactSize = a.set&(external|interposable) == 0 && t.StoreSize() == t.Size() && t.Size() >= 0
	// A zero-sized object may have the same address as another.
	o.facts.UniqueAddress = o.facts.UniqueAddress && t.Size() > 0
	if o.facts.Constant && a.set&(external|interposable|externallyInitialized) == 0 {
		o.initializer = sync.OnceValue(func() (v *ir.Value) {
			tryParse(func() { v = content.parseConstant(t) })
			return v
		})
	}
	return o
}

// skipConstant consumes a constant without constructing its elements.
func (p *parser) skipConstant() {
	word := p.peekWord()
	p.skipTokenOrGroup()
	if word == "c" || word == "no_cfi" || word == "dso_local_equivalent" {
		p.skipTokenOrGroup()
	} else if word == "splat" || startsExpression(word) {
		p.parseFlags()
		if p.acceptWord("inrange") {
			p.skipTokenOrGroup()
		}
		p.skipTokenOrGroup()
	}
	// The sign of a float's exponent ends a name token, so the literal may continue.
	for p.pos == p.previousEnd && (p.c == '+' || isNameByte(p.c)) {
		p.skipTokenOrGroup()
	}
}
