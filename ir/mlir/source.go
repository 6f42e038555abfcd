package mlir

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// Facts implements [ir.Source] for the attributes of parameters.
func (f *parsedFunc) Facts(v *ir.Value) ir.Facts {
	i := -1
	if v.Op == nil && v.Block() == f.Body.Entry() {
		i = slices.Index(f.Body.Entry().Args, v)
	}
	if i < 0 || i >= len(f.parameterAttrs) {
		return ir.Facts{}
	}
	var facts ir.Facts
	if tryParse(func() { facts = parseParameterFacts(f.parameterAttrs[i]) }) != nil {
		return ir.Facts{}
	}
	return facts
}

func parseParameterFacts(dictionary attribute) (facts ir.Facts) {
	for key, value := range dictionary.iterateEntries() {
		switch key {
		case "llvm.nonnull":
			facts.NonNull = value.isUnit()
		case "llvm.noundef":
			facts.NoUndef = value.isUnit()
		case "llvm.noalias":
			facts.IdentifiedObject = facts.IdentifiedObject || value.isUnit()
		case "llvm.byval":
			facts.IdentifiedObject = true
		case "llvm.align":
			facts.Align = value.asAlignment()
		case "llvm.dereferenceable":
			size, _ := value.asInteger()
			facts.Dereferenceable = min(size, maxAlign)
		}
	}
	return facts
}

const maxAlign = 1 << 32

// asAlignment returns the value of a if it is a valid alignment, and otherwise 0.
func (a attribute) asAlignment() int {
	if n, ok := a.asInteger(); ok && n <= maxAlign && n&(n-1) == 0 {
		return n
	}
	return 0
}

// applyAttributes sets the fields of the function that the entries of one of its dictionaries determine.
func (f *parsedFunc) applyAttributes(dictionary attribute) {
	for key, value := range dictionary.iterateEntries() {
		// A func.func passes attributes, with or without this prefix, to the llvm.func that it is lowered to.
		key = strings.TrimPrefix(key, "llvm.")
		if key != "passthrough" {
			f.applyAttribute(key, value)
			continue
		}
		// An element is the name of an LLVM attribute, or an array of a name and a value.
		for element := range value.iterateElements() {
			if pair := slices.Collect(element.iterateElements()); len(pair) == 2 {
				name, _ := pair[0].asString()
				f.applyAttribute(name, pair[1])
			} else if name, ok := element.asString(); ok {
				f.applyAttribute(name, attribute{})
			}
		}
	}
}

func (f *parsedFunc) applyAttribute(name string, value attribute) {
	switch name {
	case "optimize_none", "optnone":
		f.NoOpt = true
	case "strictfp":
		f.NonDefaultFloatEnv = true
	case "denormal_fp_math", "denormal_fp_math_f32", "denormal-fp-math", "denormal-fp-math-f32":
		mode, _ := value.asString()
		f.NonDefaultFloatEnv = f.NonDefaultFloatEnv || mode != "ieee" && mode != "ieee,ieee"
	case "null_pointer_is_valid", "null-pointer-is-valid":
		f.NullIsValid = true
	default:
		f.Sanitized = f.Sanitized || name == "optforfuzzing" || strings.HasPrefix(name, "sanitize_")
	}
}

// Initializer implements [ir.Source]. It returns nil, since in MLIR the address of a global is an op result and not a
// constant.
func (f *parsedFunc) Initializer(*ir.Value) *ir.Value { return nil }

// Line returns the source line of op or its origin, or 0.
func (f *parsedFunc) Line(op *ir.Op) int {
	op = findParsedOrigin(op)
	if op == nil {
		return 0
	}
	return f.chunk.file.Line(int(op.Text.Start))
}

// findParsedOrigin returns op if it was parsed, and otherwise the parsed op that it derives from, or nil.
func findParsedOrigin(op *ir.Op) *ir.Op {
	for op != nil && op.IsNew() {
		op = op.Origin
	}
	return op
}

// Describe prints op on one line, without its regions, and with constant operands as literals.
func (f *parsedFunc) Describe(op *ir.Op) string {
	w := writer{fn: f, isDescribing: true}
	if op.IsNew() || w.mustPrint(op) {
		w.printOp(op)
	} else if it := &f.items[op.SourceIndex]; it.regions.Start < it.regions.End {
		w.spliceOperands(op, ir.Span{Start: op.Text.Start, End: f.regions[it.regions.Start].start})
	} else {
		w.spliceOperands(op, op.Text)
	}
	return strings.Join(strings.Fields(string(w.buf)), " ")
}

func (f *parsedFunc) sliceText(s ir.Span) string { return f.chunk.file.Text[s.Start:s.End] }
