package llvm

import (
	"github.com/rulegen/rulegen/ir"
)

// findCallee returns the function that a parsed direct call refers to, or nil.
func (b *parsedFunc) findCallee(call *ir.Op) *global {
	if call.Def.Kind != ir.Call || call.IsNew() || call.Args[0].Const == nil ||
		call.Args[0].Const.Kind != ir.GlobalConst {
		return nil
	}
	if g := b.module.globals[call.Args[0].Const.Text]; g != nil && g.kind == functionKind {
		return g
	}
	return nil
}

// ParamAttrs implements [ir.CallSource]. It returns nil unless call is direct and has no operand bundles.
func (b *parsedFunc) ParamAttrs(call *ir.Op) []ir.ParamAttrs {
	callee := b.findCallee(call)
	if callee == nil || call.Use(0).Changed {
		return nil
	}
	var site, declared []attributeSet
	var callAttributes attributeSet
	if tryParse(func() {
		p := b.newParserAt(call.Use(0).Text.End)
		site = p.parseParameterAttributes()
		callAttributes = p.parseAttributes(afterCall, nil).set
		if p.c == '[' {
			site = nil
		}
		p = b.module.newParserAt(callee.start)
		p.parseFunctionResult(nil)
		p.parseName()
		declared = p.parseParameterAttributes()
	}) != nil || len(site) != len(call.Args)-1 {
		return nil
	}
	callee.loadCalleeAttributes(b.module)
	attrs := make([]ir.ParamAttrs, len(call.Args))
	for i, set := range site {
		if len(declared) == len(site) {
			set |= declared[i]
		}
		if set&(noCapture|byValue) != 0 {
			attrs[i+1] |= ir.NotCaptured
		}
		if set&(noWrite|byValue) != 0 || call.Effects&ir.Writes == 0 {
			attrs[i+1] |= ir.NotWritten
		}
		if (callAttributes|callee.attributes)&onlyArgumentMemory != 0 {
			attrs[i+1] |= ir.ArgMemOnly
		}
	}
	return attrs
}

// parseParameterAttributes parses a parameter or argument list, and returns the attributes of each element.
func (p *parser) parseParameterAttributes() (list []attributeSet) {
	for p.expect('('); !p.accept(')'); p.accept(',') {
		p.parseValueType()
		list = append(list, p.parseAttributes(beforeValue, nil).set)
		for p.c != ',' && p.c != ')' {
			p.skipTokenOrGroup()
		}
	}
	return list
}

const scopeDeclaration = "llvm.experimental.noalias.scope.decl"

// scopeUse is the set of attachment kinds that refer to an alias scope.
type scopeUse uint8

const (
	inAliasScope scopeUse = 1 << iota
	inNoAlias
)

// MustStayIndirect implements [ir.CallSource]. A direct call takes the size and alignment of a byval copy from its
// callee, which may disagree with the call. The verifier rejects a direct call with a ptrauth bundle, and one without
// a location between two functions with debug info.
func (b *parsedFunc) MustStayIndirect(call *ir.Op) bool {
	if call.IsNew() {
		return false
	}
	it := &b.items[call.SourceIndex]
	return it.isIndirectCall && (it.hasByValOrPtrAuth || !b.hasDebugLocation(it) && b.hasSubprogram())
}

// hasSubprogram reports whether the function has a !dbg attachment, or a header that cannot be parsed.
func (b *parsedFunc) hasSubprogram() (found bool) {
	err := tryParse(func() {
		for p := b.newParserAt(b.headerTail.Start); !found && p.pos < b.base+int(b.headerTail.End); {
			if p.c == '!' {
				found = p.parseMetadataName() == "dbg"
			} else {
				p.skipTokenOrGroup()
			}
		}
	})
	return found || err != nil
}

func (b *parsedFunc) hasDebugLocation(it *item) bool {
	p := b.newParserAt(it.attachmentsStart)
	for {
		if kind := p.parseAttachment(); kind == "" || kind == "dbg" {
			return kind == "dbg"
		}
	}
}

// hasValidCallee is [ir.OpDef.Requires] for the calls and invokes that have no definition in the table.
func hasValidCallee(call *ir.Op) bool {
	source, ok := call.Block.Func.Source.(ir.CallSource)
	return !ok || call.Args[0].Const == nil || !source.MustStayIndirect(call)
}

// DeclaresUnusedScope implements [ir.CallSource].
func (b *parsedFunc) DeclaresUnusedScope(call *ir.Op) (isUnused bool) {
	if call.Effects != ir.HasSideEffects || len(call.Args) != 2 || b.hasMalformedScopes {
		return false
	}
	if callee := b.findCallee(call); callee == nil || callee.name != scopeDeclaration {
		return false
	}
	tryParse(func() {
		if b.scopes == nil {
			b.hasMalformedScopes = true // remains set if collectScopeUses panics
			b.scopes, b.hasMalformedScopes = b.collectScopeUses(), false
		}
		p := b.newParserAt(call.Use(0).Text.End)
		p.expect('(')
		p.expectWord("metadata")
		count, use := 0, scopeUse(0)
		b.module.forEachScope(p.pos, func(node int) { count, use = count+1, b.scopes[node] })
		isUnused = count == 1 && use != inAliasScope|inNoAlias
	})
	return isUnused
}

// collectScopeUses returns the uses of each alias scope by the parsed ops. New ops only inherit attachments from those.
func (b *parsedFunc) collectScopeUses() map[int]scopeUse {
	scopes := map[int]scopeUse{}
	seen := map[string]scopeUse{}
	for i := range b.items {
		it := &b.items[i]
		if it.kind != opItem || it.attachmentsStart == it.trailingStart || it.value.Op.Effects == 0 {
			continue
		}
		p := b.newParserAt(it.attachmentsStart)
		for kind := p.parseAttachment(); kind != ""; kind = p.parseAttachment() {
			use := inAliasScope
			if kind == "noalias" {
				use = inNoAlias
			} else if kind != "alias.scope" {
				continue
			}
			if text := p.src[p.attachmentOffset:p.previousEnd]; seen[text]&use == 0 {
				seen[text] |= use
				b.module.forEachScope(p.attachmentOffset, func(id int) { scopes[id] |= use })
			}
		}
	}
	return scopes
}

// forEachScope calls visit with the ID of each node in the metadata tuple at offset.
func (x *moduleIndex) forEachScope(offset int, visit func(id int)) {
	for p := x.enterTuple(offset); !p.accept('}'); p.accept(',') {
		p.expect('!')
		visit(p.parseUnsigned())
	}
}
