package core

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// This file has the functions that op definitions use in `requires`.

// CountResults returns the number of results of the op of v, or 0.
func CountResults(v *ir.Value) int {
	if v.Op == nil {
		return 0
	}
	return v.Op.NumResults()
}

// SliceValues returns up to count elements of values, from index start.
func SliceValues(values []*ir.Value, start, count int) []*ir.Value {
	rest := values[max(0, min(start, len(values))):]
	return rest[:max(0, min(count, len(rest)))]
}

// HasNonPositiveIndex reports whether one of values is a constant of MLIR's index type that is zero or negative.
func HasNonPositiveIndex(values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool {
		n, ok := v.SplatValue()
		return ok && v.Type.Index && (n.IsZero() || n.IsNegative())
	})
}

// HasDistinctCases reports whether cases alternates between distinct integer constants and labels.
func HasDistinctCases(cases []*ir.Value) bool {
	seen := make(map[*ir.Value]bool, len(cases)/2)
	for pair := range slices.Chunk(cases, 2) {
		if len(pair) < 2 || !IsSplat(pair[0]) || seen[pair[0]] || !pair[1].IsLabel() {
			return false
		}
		seen[pair[0]] = true
	}
	return true
}

// AreValidGEPIndices reports whether indices select an element of t. A struct field needs an i32 constant.
func AreValidGEPIndices(t *ir.Type, indices []*ir.Value) bool {
	for _, index := range indices[min(1, len(indices)):] {
		switch t.Kind {
		case ir.Array, ir.Vector:
			t = t.Elem
		case ir.Struct:
			field, ok := index.SplatValue()
			if !ok || index.Type.Bits != 32 || field.LimitedValue(t.NumFields()) == t.NumFields() {
				return false
			}
			t = t.Field(int(field.Uint64()))
		default:
			return false
		}
	}
	return true
}

// MustStayIndirect reports whether v is a call that would be invalid, or change meaning, with a constant callee.
func MustStayIndirect(v *ir.Value) bool {
	if v.Op == nil || v.Op.Block == nil {
		return false
	}
	source, ok := v.Op.Block.Func.Source.(ir.CallSource)
	return ok && source.MustStayIndirect(v.Op)
}

// HasLLVMTypes reports whether v, and the operands of its op, have types that MLIR's llvm dialect accepts.
func HasLLVMTypes(v *ir.Value) bool {
	isRejected := func(v *ir.Value) bool {
		t := v.Type
		return t.Index || t.Prefix != "" || t.Scalar.Kind == ir.Opaque && !strings.HasPrefix(t.Scalar.Name, "!llvm.")
	}
	return !isRejected(v) && (v.Op == nil || !slices.ContainsFunc(v.Op.Args, isRejected))
}
