package types

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// floatTypeNames holds the float types under their MLIR names. These are reserved, like i32.
var floatTypeNames = map[string]ir.Format{
	"f16": ir.Half, "bf16": ir.BFloat, "f32": ir.Single, "f64": ir.Double, "f80": ir.X87, "f128": ir.Quad,
}

// llvmFloatTypeNames holds the float types under their LLVM names. Like ptr, these are not reserved: a pattern may
// bind a value to `half`.
var llvmFloatTypeNames = map[string]ir.Format{
	"half": ir.Half, "bfloat": ir.BFloat, "float": ir.Single, "double": ir.Double, "x86_fp80": ir.X87,
	"fp128": ir.Quad,
}

func newFloatType(format ir.Format) typeRef {
	return newNumberType(&typeVar{Elem: Elem{Class: Float, Bits: format.Bits(), Format: format}})
}

// evalTypeName evaluates the name of a type. It returns nil for any other name.
func (c *context) evalTypeName(e *syntax.Expr) *term {
	if t := c.evalReservedTypeName(e); t != nil {
		return t
	}
	return c.evalLLVMTypeName(e)
}

// evalReservedTypeName evaluates a name such as i32, f64 or index. It returns nil for any other name.
func (c *context) evalReservedTypeName(e *syntax.Expr) *term {
	if e.Text == "index" {
		return c.newTypeValue(e.Pos, newNumberType(&typeVar{Elem: Elem{Class: Int, Bits: 64}, index: true}))
	}
	if format, ok := floatTypeNames[e.Text]; ok {
		return c.newTypeValue(e.Pos, newFloatType(format))
	}
	digits, isInt := strings.CutPrefix(e.Text, "i")
	if bits, err := strconv.Atoi(digits); isInt && err == nil && 0 < bits && bits <= ir.MaxBits {
		return c.newTypeValue(e.Pos, newNumberType(newIntElem(bits)))
	}
	return nil
}

// evalLLVMTypeName evaluates a name such as double or ptr. It fails for the name of a type that rules cannot express,
// and returns nil for any other name.
func (c *context) evalLLVMTypeName(e *syntax.Expr) *term {
	name := stripHygieneSuffix(e.Text)
	if format, ok := llvmFloatTypeNames[name]; ok {
		return c.newTypeValue(e.Pos, newFloatType(format))
	}
	switch {
	case name == "ptr" && c.anchor != nil:
		elem := c.newComputedType(e.Pos, newCall(builtin.PointerType, c.anchor)).ty.elem
		elem.Class = Ptr
		return c.newTypeValue(e.Pos, newNumberType(elem))
	case isTypeName(name):
		c.failAt(e.Pos, "%s is not a type that a rule can name; bind a type variable such as T, and test it in a guard",
			name)
	}
	return nil
}

// numericTypeName matches the sized type names of LLVM and MLIR, and similar ones such as u32.
var numericTypeName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([su]?i|u|[bt]?f|fp)\d+(E\d+M\d+\w*)?$`)
})

// isTypeName reports whether name denotes a type, or a class of types, in LLVM, MLIR or the rule language. Such a name
// never binds a type variable.
func isTypeName(name string) bool {
	switch name {
	case "ptr", "void", "label", "token", "metadata", "ppc_fp128", "x86_amx", "x86_mmx", "none", "tensor", "memref",
		"complex", "int", "bool", "nat", "scalar", "vector", "aggregate":
		return true
	}
	_, isFloat := llvmFloatTypeNames[name]
	return isFloat || strings.ContainsAny(name, "0123456789") && numericTypeName().MatchString(name)
}
