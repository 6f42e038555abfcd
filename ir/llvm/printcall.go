package llvm

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// printCall prints an intrinsic op or a new call.
func (p *printer) printCall(op *ir.Op, it *item) {
	if it == nil {
		p.writeStrings("call")
	} else {
		p.copyRange(it.opcodeStart, it.flags.Start)
	}
	p.out.Buf = appendFlags(p.flushPending(), op.Flags)
	if it != nil && op.Flags&ir.Annotated != 0 {
		p.writeStrings(p.sliceText(it.extra))
	}
	if !isIntrinsic(op.Def) {
		p.printCalleeType(op)
		p.writeStrings(" ")
		p.printValue(op.Args[0])
		p.writeStrings("(")
		p.printTypedValues("", op.Args[1:]...)
		p.writeStrings(")")
		return
	}
	name := quoteName(mangleIntrinsicName(op))
	args := op.Args
	aligns := op.List
	if immediate := op.Def.Flags & immediateFlags; immediate != 0 {
		args = append(slices.Clip(args), op.Type.Context.Int(1).Int(boolToInt(op.Flags&immediate != 0)))
	}
	p.printType(" ", op.Type)
	p.writeStrings(" @", name, "(")
	for i, v := range args {
		p.printType(getListSeparator(i), v.Type)
		if v.Type.Scalar.Kind == ir.Pointer && len(aligns) > 0 {
			p.printNumber(" align ", max(aligns[0], 1))
			aligns = aligns[1:]
		}
		p.writeStrings(" ")
		p.printValue(v)
	}
	p.writeStrings(")")
	if p.shared != nil && p.module.globals[name] == nil {
		p.shared.addDeclaration(name, op.Type, args)
	}
}

func (s *sharedWriterState) addDeclaration(name string, result *ir.Type, args []*ir.Value) {
	types := make([]string, len(args))
	for i, v := range args {
		types[i] = v.Type.String()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.declarations[name] = "declare " + result.String() + " @" + name + "(" + strings.Join(types, ", ") + ")"
}

// printCalleeType prints what a new call must repeat from its callee's header: the calling convention and the type.
func (p *printer) printCalleeType(op *ir.Op) {
	var convention, signature string
	if callee := op.Args[0].Const; callee != nil && callee.Kind == ir.GlobalConst {
		if g := p.module.globals[callee.Text]; g != nil && g.kind == functionKind {
			tryParse(func() { convention, signature = p.module.parseSignature(g) })
		}
	}
	p.writeStrings(convention)
	if op.Args[0].Type.Space != p.module.programSpace {
		p.printNumber(" addrspace(", op.Args[0].Type.Space)
		p.writeStrings(")")
	}
	p.printType(" ", op.Type)
	p.writeStrings(signature)
}

// parseSignature returns the calling convention of g, and its parameter list if it is variadic, each with a leading
// space.
func (x *moduleIndex) parseSignature(g *global) (convention, params string) {
	head := x.newParserAt(g.start)
	p := head
	p.parseFunctionResult(nil)
	for ; head.pos < p.pos; head.skipTokenOrGroup() {
		if word := head.peekWord(); word == "cc" {
			head.skipTokenOrGroup()
			convention = " cc " + head.peekWord()
		} else if isCallingConvention(word) {
			convention = " " + word
		}
	}
	p.parseName()
	p.expect('(')
	for params = " ("; p.c != ')' && p.c != '.'; p.accept(',') {
		params += p.parseValueType().String() + ", "
		p.parseAttributes(beforeValue, nil)
		if p.c == '%' {
			p.parseName()
		}
	}
	if p.c == ')' {
		return convention, ""
	}
	return convention, params + "...)"
}

// isCallingConvention reports whether a keyword in a function header names a calling convention.
func isCallingConvention(keyword string) bool {
	switch target, _, _ := strings.Cut(keyword, "_"); target {
	case "aarch64", "amdgpu", "ptx", "spir":
		return true
	}
	return strings.HasSuffix(keyword, "cc") || strings.HasPrefix(keyword, "cc")
}
