package mlir

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// constantScope is a function body or an isolated region. A constant is defined once in each scope that uses it.
type constantScope struct {
	outer  *constantScope
	text   regionText
	indent string
	// hoisted lists the constants that are defined at the start of the scope.
	hoisted []*constantDef
}

// constantDef is the op that defines a constant in a scope.
type constantDef struct {
	value *ir.Value
	name  string
	// item is the op in the source. A new op has text instead.
	item *item
	text []byte
	// isVisible means that the op dominates the current output position.
	isVisible, isUsed, isHoisted bool
}

type constantKey struct {
	scope *constantScope
	value *ir.Value
}

// insertionPoint is the buffer offset of a source constant op, or of the start of a scope.
type insertionPoint struct {
	offset   int
	constant *constantDef
	scope    *constantScope
}

type constantFormatKey struct {
	prefix string
	kind   ir.ConstKind
}

// visitConstantItem records the constant op it, and copies it unless constants are being merged.
func (w *writer) visitConstantItem(it *item) {
	key := constantKey{w.scope, it.constant}
	earlier := w.constantDefs[key]
	isDuplicate := it.name == "" || earlier != nil && (earlier.isVisible || earlier.isUsed && w.mergesConstants)
	if isDuplicate && w.mergesConstants {
		w.buf = w.appendComments(w.buf, it)
		return
	}
	p := &constantDef{value: it.constant, name: it.name, item: it, isVisible: true}
	if w.mergesConstants {
		w.insertionPoints = append(w.insertionPoints, insertionPoint{offset: len(w.buf), constant: p})
		// If it were hoisted, its name could collide with the other definitions of that name.
		if w.fn.symbols.lookupName(it.name).definitionCount > 1 {
			p.name = ""
		}
	} else {
		w.copyRange(it.leadingStart, it.trailingEnd)
	}
	if !isDuplicate {
		w.constantDefs[key], w.visibleConstants = p, append(w.visibleConstants, p)
	}
}

// hideConstantsFrom ends the visibility of w.visibleConstants[n:], except for hoisted constants.
func (w *writer) hideConstantsFrom(n int) {
	for _, p := range w.visibleConstants[n:] {
		p.isVisible = p.isHoisted
	}
	w.visibleConstants = w.visibleConstants[:n]
}

// resolveConstantName returns the name of the constant operand u, and ensures that a definition dominates it.
func (w *writer) resolveConstantName(u *ir.Use) string {
	v, inner := u.Value(), w.scope
	if inner.outer != nil {
		w.scope = w.findDefiningScope(u)
		defer func() { w.scope = inner }()
	}
	p := w.constantDefs[constantKey{w.scope, v}]
	if p == nil || !p.isVisible && !w.mergesConstants {
		return w.materializeConstant(v, getDialectPrefix(u.User.Def)).name
	}
	if !p.isVisible {
		w.scope.hoistConstant(p)
	}
	p.isUsed = true
	if p.name == "" {
		p.name = w.reserveUniqueName(p.item.name)
	}
	return p.name
}

// findDefiningScope returns the scope of the source definition of the operand u, in which a constant that replaces it
// is defined.
func (w *writer) findDefiningScope(u *ir.Use) *constantScope {
	s := w.scope
	if offset, ok := w.fn.definitionOffsets[u]; ok && !w.isMoved {
		for s.outer != nil && offset < s.text.start {
			s = s.outer
		}
	}
	return s
}

func (s *constantScope) hoistConstant(p *constantDef) {
	p.isHoisted = true
	p.isVisible = true
	p.isUsed = true
	s.hoisted = append(s.hoisted, p)
}

// materializeConstant defines the constant v at the start of the current scope, preferably with an op of the dialect
// prefix.
func (w *writer) materializeConstant(v *ir.Value, prefix string) *constantDef {
	key := constantKey{w.scope, v}
	if p := w.constantDefs[key]; p != nil && p.isHoisted {
		return p
	}
	p := &constantDef{value: v}
	buf := w.buf
	w.buf = nil
	if v.Const.Kind == ir.ListConst && v.Type.IsAggregate() && !isNumberArray(v) {
		p.name = w.printAggregate(v)
	} else {
		p.name = w.printConstant(v, prefix)
	}
	p.text, w.buf = w.buf, buf
	w.scope.hoistConstant(p)
	if earlier := w.constantDefs[key]; earlier == nil || !earlier.isVisible {
		w.constantDefs[key] = p
	}
	return p
}

func isNumberArray(v *ir.Value) bool {
	return v.Type.Kind == ir.Array &&
		!slices.ContainsFunc(v.Const.Elems, func(e *ir.Value) bool { return e.Const.Kind != ir.NumberConst })
}

// printAggregate prints llvm.insertvalue ops that build the struct or array v from poison or undef.
func (w *writer) printAggregate(v *ir.Value) (name string) {
	base := v.Type.Poison()
	if slices.ContainsFunc(v.Const.Elems, (*ir.Value).IsUndef) {
		base = v.Type.Undef()
	}
	name = w.materializeConstant(base, "llvm").name
	for i, field := range v.Const.Elems {
		if field.IsPoison() || field.IsUndef() {
			continue
		}
		into, inserted := name, w.materializeConstant(field, "llvm").name
		name = w.reserveUniqueName("")
		w.buf = append(w.buf, w.scope.indent+"%"+name+" = llvm.insertvalue %"+inserted+", %"+into+"["...)
		w.buf = append(appendInt(w.buf, i), "] : "...)
		w.printType(v.Type)
		w.buf = append(w.buf, w.fn.chunk.file.Newline...)
	}
	return name
}

func (w *writer) printConstant(v *ir.Value, prefix string) (name string) {
	t := v.Type
	kind := ir.NumberConst
	fallback := "arith"
	if t.Scalar.Kind == ir.Pointer || t.IsAggregate() {
		prefix = "llvm"
	}
	isLiteral := v.Const.Kind == ir.NumberConst || v.Const.Kind == ir.SplatConst || v.Const.Kind == ir.ListConst
	switch {
	case v.IsPoison():
		kind, fallback = ir.PoisonConst, "ub"
	case v.IsUndef() && prefix == "llvm":
		kind = ir.UndefConst
	case v.Const.Kind == ir.ZeroConst || t.Scalar.Kind == ir.Pointer && isLiteral:
		kind = ir.ZeroConst
	case !isLiteral && !v.IsUndef():
		panic(w.fn.chunk.file.Errorf(w.fn.start, "MLIR has no op for a constant expression of type %s", t))
	}
	f := w.getConstantFormat(prefix, kind)
	if f == nil {
		f = w.getConstantFormat(fallback, kind)
		if f == nil {
			typeName := w.fn.chunk.formatType(t)
			panic(w.fn.chunk.file.Errorf(w.fn.start, "no dialect has an op for a constant of type %s", typeName))
		}
	}
	name = w.reserveUniqueName(suggestConstantName(v, prefix))
	w.buf = append(w.buf, w.scope.indent+"%"+name+" = "...)
	w.printForm(f, &ir.Op{Value: *v, Def: f.def})
	w.buf = append(w.buf, w.fn.chunk.file.Newline...)
	return name
}

func (w *writer) getConstantFormat(prefix string, kind ir.ConstKind) *format {
	key := constantFormatKey{prefix, kind}
	if _, ok := w.constantFormats[key]; !ok {
		if w.constantFormats == nil {
			w.constantFormats = map[constantFormatKey]*format{}
		}
		w.constantFormats[key] = w.fn.forms.findConstantFormat(prefix, kind)
	}
	return w.constantFormats[key]
}

// suggestConstantName returns the name that mlir-opt would give to the constant v.
func suggestConstantName(v *ir.Value, prefix string) string {
	switch t := v.Type; {
	case prefix == "llvm" || v.IsPoison():
		return ""
	case t.Kind != ir.Integer || t.Bits > 128:
		return "cst"
	case t.Bits == 1:
		return string(appendNumber(nil, v))
	case t.Index:
		return "c" + string(appendNumber(nil, v))
	default:
		return "c" + string(appendNumber(nil, v)) + "_" + t.String()
	}
}

// appendBody appends w.buf to out, with the constant definitions at their insertion points.
func (w *writer) appendBody(out []byte) []byte {
	copied := 0
	for _, m := range w.insertionPoints {
		out, copied = append(out, w.buf[copied:m.offset]...), m.offset
		switch p := m.constant; {
		case p == nil:
			out = w.appendHoisted(out, m.scope)
		case p.isUsed && !p.isHoisted:
			out = w.appendItem(out, p, p.item.leadingStart, p.item.trailingEnd)
		default:
			out = w.appendComments(out, p.item)
		}
	}
	return append(out, w.buf[copied:]...)
}

func (w *writer) appendHoisted(out []byte, s *constantScope) []byte {
	for _, p := range s.hoisted {
		out = append(appendSeparator(out), p.text...)
		if p.item != nil {
			out = w.appendItem(append(out, s.indent...), p, p.item.text.Start, p.item.trailingEnd)
			if !strings.HasSuffix(w.src[:p.item.trailingEnd], "\n") {
				out = append(out, w.fn.chunk.file.Newline...)
			}
		}
	}
	return out
}

// appendItem appends the source of the constant op p between from and to, with its current name.
func (w *writer) appendItem(out []byte, p *constantDef, from, to uint32) []byte {
	name := p.item.text.Start + 1
	return append(append(append(out, w.src[from:name]...), p.name...), w.src[name+uint32(len(p.item.name)):to]...)
}
