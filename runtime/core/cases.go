package core

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// The cases of a switch alternate between constants and labels.

func mapCases(cases []*ir.Value, f func(ir.Num) ir.Num) []*ir.Value {
	cases = slices.Clone(cases)
	for i, v := range cases {
		if n, ok := v.SplatValue(); ok {
			n = f(n)
			cases[i] = v.Type.Context.Int(n.Width()).Number(n)
		}
	}
	return cases
}

// RemapCases replaces each case constant n with n*factor + offset.
func RemapCases(cases []*ir.Value, factor int, offset ir.Num) []*ir.Value {
	return mapCases(cases, func(n ir.Num) ir.Num { return n.Mul(ir.Int(n.Width(), factor)).Add(offset) })
}

// TruncateCases truncates each case constant to width bits.
func TruncateCases(cases []*ir.Value, width int) []*ir.Value {
	return mapCases(cases, func(n ir.Num) ir.Num { return n.ZExtOrTrunc(width) })
}

// CasesFit reports whether each case constant is the sign or zero extension of an integer of width bits.
func CasesFit(cases []*ir.Value, width int, signed bool) bool {
	extend := ir.Num.ZExtOrTrunc
	if signed {
		extend = ir.Num.SExtOrTrunc
	}
	return !slices.ContainsFunc(cases, func(v *ir.Value) bool {
		n, ok := v.SplatValue()
		return ok && !extend(n.ZExtOrTrunc(width), n.Width()).Eq(n)
	})
}
