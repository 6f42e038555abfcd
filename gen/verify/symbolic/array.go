package symbolic

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// evalArrayType evaluates array(length, element). Only its size is modelled, so it returns a struct without known
// fields, and supports only a case that uses it as the element type of a new getelementptr.
func (x *execution) evalArrayType(length *term.Term, element *ir.Type) *ir.Type {
	x.Case.Walk(func(e *types.Expr) {
		isGEP := e.Form == types.Make && e.Def.Kind == ir.GEP
		if !isGEP && slices.ContainsFunc(e.Args, func(arg *types.Expr) bool { return arg.Calls(builtin.ArrayType) }) {
			panic(Unmodelled("an array type that is not the element type of a new getelementptr"))
		}
	})
	if element.Kind == ir.Void || x.forkOnCondition(x.IsNegative(length)) {
		return x.context.Void()
	}
	size := length
	if elementSize := x.encodeAllocSize(element); !elementSize.Is(1) {
		if x.forkOnCondition(x.Apply(term.SMulOverflows, length, elementSize)) {
			panic(unsupportedPath("the size of an array may overflow"))
		}
		size = x.Apply(term.Mul, length, elementSize)
	}
	array := x.context.NamedStruct(fmt.Sprintf("array.%d", size.ID), func() ir.StructBody { return ir.StructBody{} })
	x.getLayoutVar(layoutKey{property: allocSize, typ: array}, func() *term.Term { return size })
	return array
}
