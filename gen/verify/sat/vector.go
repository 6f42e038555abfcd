package sat

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// vector is the bits of an integer, least significant first. It is never modified once built.
type vector []literal

func constVector(n ir.Num) vector {
	return buildVector(n.Width(), func(i int) literal { return constLiteral(n.Bit(i)) })
}

func intVector(width, value int) vector { return constVector(ir.Int(width, value)) }

func buildVector(width int, bitAt func(i int) literal) vector {
	result := make(vector, width)
	for i := range result {
		result[i] = bitAt(i)
	}
	return result
}

func (x vector) signBit() literal { return x[len(x)-1] }

func (x vector) not() vector { return buildVector(len(x), func(i int) literal { return x[i].not() }) }

// resize truncates x to width bits, or extends it with copies of fill.
func (x vector) resize(width int, fill literal) vector {
	if width <= len(x) {
		return x[:width]
	}
	return slices.Concat(x, slices.Repeat(vector{fill}, width-len(x)))
}

// reverseGroups reverses the order of the groups of groupSize bits in x.
func (x vector) reverseGroups(groupSize int) vector {
	return buildVector(len(x), func(i int) literal { return x[len(x)-groupSize*(i/groupSize+1)+i%groupSize] })
}

func (x vector) countConstBits() (count int) {
	for _, bit := range x {
		if bit.isConst() {
			count++
		}
	}
	return count
}

func zipVectors(x, y vector, combine func(x, y literal) literal) vector {
	return buildVector(len(x), func(i int) literal { return combine(x[i], y[i]) })
}

func (c *circuit) muxVectors(condition literal, x, y vector) vector {
	return buildVector(len(x), func(i int) literal { return c.mux(condition, x[i], y[i]) })
}

func (c *circuit) isNonZero(x vector) literal {
	result := falseLiteral
	for _, bit := range x {
		result = c.or(result, bit)
	}
	return result
}

func (c *circuit) isEqual(x, y vector) literal { return c.isNonZero(zipVectors(x, y, c.xor)).not() }

// isUnsignedLess returns the borrow of x - y, so it shares its gates with that subtraction.
func (c *circuit) isUnsignedLess(x, y vector) literal {
	carry := trueLiteral
	for i := range x {
		carry = c.majority(x[i], y[i].not(), carry)
	}
	return carry.not()
}

func (c *circuit) isSignedLess(x, y vector) literal {
	top := len(x) - 1
	return c.majority(x[top], y[top].not(), c.isUnsignedLess(x[:top], y[:top]))
}

func (c *circuit) addWithCarry(x, y vector, carry literal) vector {
	sum := make(vector, len(x))
	for i := range sum {
		sum[i] = c.xor(c.xor(x[i], y[i]), carry)
		carry = c.majority(x[i], y[i], carry)
	}
	return sum
}

func (c *circuit) add(x, y vector) vector      { return c.addWithCarry(x, y, falseLiteral) }
func (c *circuit) subtract(x, y vector) vector { return c.addWithCarry(x, y.not(), trueLiteral) }

func (c *circuit) negateIf(condition literal, x vector) vector {
	flipped := buildVector(len(x), func(i int) literal { return c.xor(x[i], condition) })
	return c.addWithCarry(flipped, intVector(len(x), 0), condition)
}

func (c *circuit) multiply(x, y vector) vector {
	if x.countConstBits() > y.countConstBits() {
		x, y = y, x
	}
	// A small negative constant has fewer set bits once negated.
	if y.countConstBits() == len(y) && len(y) > 2 && y.signBit() == trueLiteral && y[len(y)-2] == trueLiteral {
		return c.negateIf(trueLiteral, c.multiply(x, c.negateIf(trueLiteral, y)))
	}
	product := intVector(len(x), 0)
	for shift, multiplierBit := range y {
		if multiplierBit != falseLiteral {
			row := buildVector(len(x)-shift, func(i int) literal { return c.and(x[i], multiplierBit) })
			product = slices.Concat(product[:shift], c.add(product[shift:], row))
		}
	}
	return product
}

// hasLargeFactors reports whether some x[i] and y[j] with i + j >= len(x) are both set.
func (c *circuit) hasLargeFactors(x, y vector) literal {
	result, highBitsOfY := falseLiteral, falseLiteral
	for i := 1; i < len(x); i++ {
		highBitsOfY = c.or(highBitsOfY, y[len(y)-i])
		result = c.or(result, c.and(x[i], highBitsOfY))
	}
	return result
}

// unsignedMulOverflows needs a product of only one more bit: without large factors, x * y < 2^(len(x)+1).
func (c *circuit) unsignedMulOverflows(x, y vector) literal {
	product := c.multiply(x.resize(len(x)+1, falseLiteral), y.resize(len(x)+1, falseLiteral))
	return c.or(c.hasLargeFactors(x, y), product.signBit())
}

// signedMulOverflows is the signed form of unsignedMulOverflows, on the bits that differ from the sign.
func (c *circuit) signedMulOverflows(x, y vector) literal {
	width := len(x)
	magnitude := func(v vector) vector {
		return buildVector(width-1, func(i int) literal { return c.xor(v[i], v.signBit()) })
	}
	product := c.multiply(x.resize(width+1, x.signBit()), y.resize(width+1, y.signBit()))
	return c.or(c.hasLargeFactors(magnitude(x), magnitude(y)), c.xor(product[width], product[width-1]))
}

// divideUnsigned is restoring division. A zero divisor gives a quotient of all ones and the dividend as remainder.
func (c *circuit) divideUnsigned(dividend, divisor vector) (quotient, remainder vector) {
	quotient = make(vector, len(dividend))
	// isAbove[n] is true if the divisor does not fit in n bits.
	isAbove := make(vector, len(divisor)+1)
	for n, bit := range slices.Backward(divisor) {
		isAbove[n] = c.or(isAbove[n+1], bit)
	}
	for i, bit := range slices.Backward(dividend) {
		remainder = slices.Concat(vector{bit}, remainder)
		lowBits := divisor[:len(remainder)]
		quotient[i] = c.or(isAbove[len(remainder)], c.isUnsignedLess(remainder, lowBits)).not()
		remainder = c.muxVectors(quotient[i], c.subtract(remainder, lowBits), remainder)
	}
	return quotient, remainder
}

func (c *circuit) divideSigned(x, y vector) (quotient, remainder vector) {
	quotient, remainder = c.divideUnsigned(c.negateIf(x.signBit(), x), c.negateIf(y.signBit(), y))
	return c.negateIf(c.xor(x.signBit(), y.signBit()), quotient), c.negateIf(x.signBit(), remainder)
}

// shiftRight is a barrel shifter that shifts in copies of fill. amount is unsigned, and may exceed the width.
func (c *circuit) shiftRight(x, amount vector, fill literal) vector {
	stageCount := min(bits.Len(uint(len(x)-1)), len(amount))
	for stage := range stageCount {
		x = c.muxVectors(amount[stage], x[1<<stage:].resize(len(x), fill), x)
	}
	return c.muxVectors(c.isNonZero(amount[stageCount:]), vector{}.resize(len(x), fill), x)
}

func (c *circuit) shiftLeft(x, amount vector) vector {
	return c.shiftRight(x.reverseGroups(1), amount, falseLiteral).reverseGroups(1)
}

// countOnesInTree is a balanced tree of adders, each as narrow as possible.
func (c *circuit) countOnesInTree(x vector) vector {
	if len(x) == 1 {
		return x
	}
	width := bits.Len(uint(len(x)))
	low, high := c.countOnesInTree(x[:len(x)/2]), c.countOnesInTree(x[len(x)/2:])
	return c.add(low.resize(width, falseLiteral), high.resize(width, falseLiteral))
}

// countOnesInSequence counts from the lowest bit up, which suits a decision diagram better than a tree does.
func (c *circuit) countOnesInSequence(x vector) vector {
	count := intVector(bits.Len(uint(len(x))), 0)
	for _, bit := range x {
		count = c.addWithCarry(count, intVector(len(count), 0), bit)
	}
	return count
}

// findFirstSet returns the index of the lowest set bit of x, or ifZero.
func (c *circuit) findFirstSet(x, ifZero vector) vector {
	result := ifZero
	for i, bit := range slices.Backward(x) {
		result = c.muxVectors(bit, intVector(len(ifZero), i), result)
	}
	return result
}
