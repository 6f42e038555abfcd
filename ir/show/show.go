// Package show prints single ops and values, for messages and reports.
package show

import (
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

// Op prints the current state of op, which must be in a function to be printed in full.
func Op(op *ir.Op) string {
	if op.Block == nil || op.Block.Func.Source == nil {
		return op.Def.Spelling
	}
	return strings.Join(strings.Fields(op.Block.Func.Source.Describe(op)), " ")
}

// Value prints a constant with its type, and any other value by its name.
func Value(v *ir.Value) string {
	switch {
	case v.IsConst():
		return v.Type.String() + " " + llvm.FormatConstant(v)
	case v.Name == "" && v.Op != nil:
		return "(" + Op(v.Op) + ")"
	}
	return "%" + v.Name
}
