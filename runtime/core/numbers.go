// Package core implements the pure built-in functions that rules/core declares. Each is defined for all arguments.
package core

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// ToNat returns the unsigned value of n, clamped so that a product of three results cannot overflow.
func ToNat(n ir.Num) int { return n.LimitedValue(1 << 20) }

// IsSet converts the i1 n to a bool.
func IsSet(n ir.Num) bool { return !n.IsZero() }

// SwapPredicate returns the predicate that equals p with its operands swapped.
func SwapPredicate(p ir.Num) ir.Num { return ir.PredOf(p).Swap().Num() }

// ToSigned rounds the float a toward zero, or returns 0 if the result does not fit in width bits.
func ToSigned(a ir.Num, width int) ir.Num {
	return ChooseValue(a.FitsSigned(width), a.ToInt(width), ir.Uint(width, 0))
}

// ToUnsigned rounds the float a toward zero, or returns 0 if the result does not fit in width bits.
func ToUnsigned(a ir.Num, width int) ir.Num {
	return ChooseValue(a.FitsUnsigned(width), a.ToInt(width), ir.Uint(width, 0))
}

// ToBits returns the encoding of the float a as an integer.
func ToBits(a ir.Num) ir.Num { return a.WithFormat(ir.NotFloat) }

// ChooseValue returns a if c is true, or else b.
func ChooseValue[T any](c bool, a, b T) T {
	if c {
		return a
	}
	return b
}

// DivideOrZero returns a / b, or 0 if b is 0.
func DivideOrZero(a, b int) int {
	if b == 0 {
		return 0
	}
	return a / b
}

// ComputeRemainder returns a % b, or a if b is 0.
func ComputeRemainder(a, b int) int { return a - DivideOrZero(a, b)*b }

// ElementAt returns list[i], or -1 if i is out of range.
func ElementAt(list []int, i int) int {
	if i < 0 || i >= len(list) {
		return -1
	}
	return list[i]
}

// DropPrefix returns list without its first n elements.
func DropPrefix(list []int, n int) []int { return list[max(0, min(n, len(list))):] }

// StartsWith reports whether list begins with prefix.
func StartsWith(list, prefix []int) bool {
	return len(prefix) <= len(list) && slices.Equal(list[:len(prefix)], prefix)
}

// EqualLists reports whether a and b have equal elements.
func EqualLists(a, b []int) bool { return slices.Equal(a, b) }

// EqualValues reports whether a and b have equal elements.
func EqualValues(a, b []*ir.Value) bool { return slices.Equal(a, b) }

// IndexOf returns the index of the first n in list, or -1.
func IndexOf(list []int, n int) int { return slices.Index(list, n) }
