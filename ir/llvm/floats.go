package llvm

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// hexLetters maps each float format that has its own hexadecimal syntax to the letter that follows 0x.
var hexLetters = [...]byte{ir.Half: 'H', ir.BFloat: 'R', ir.X87: 'K', ir.Quad: 'L', ir.Micro: 0}

const doubleFractionBits = 52

func (p *parser) parseFloat(t *ir.Type) *ir.Value {
	p.requireValueOfType(t.Kind == ir.Float || t.Name == "ppc_fp128", t)
	start, end := p.pos, p.pos+1
	for isNameByte(p.byteAt(end)) || p.byteAt(end) == '+' {
		end++
	}
	text := p.src[start:end]
	digits, hex := strings.CutPrefix(text, "0x")
	if t.IsUnsupported() || hex && digits != "" && digits[0] == hexLetters[t.Format] {
		p.requireValueOfType(hex, t)
		p.seek(end)
		if n, ok := decodeHexFloat(t.Format, digits); ok {
			return t.Number(n)
		}
		return p.makeOpaqueConstant(t, start)
	}
	double, err := strconv.ParseUint(digits, 16, 64)
	if !hex {
		var f float64
		f, err = strconv.ParseFloat(text, 64)
		if math.IsInf(f, 0) {
			err = nil
		}
		double = math.Float64bits(f)
	}
	p.requireValueOfType(err == nil && t.Bits <= 64 && hex != strings.Contains(text, "."), t)
	n := truncateDouble(double, t.Format)
	if extendToDouble(n) != double {
		p.failAt(start, "%s cannot represent this literal exactly", t)
	}
	p.seek(end)
	return t.Number(n)
}

// decodeHexFloat decodes text, a format letter followed by the bits of format f. It rejects the literals for which
// LLVM's behavior is irregular: wide formats with omitted digits, and x86_fp80 encodings whose integer bit is
// inconsistent with the exponent.
func decodeHexFloat(f ir.Format, text string) (n ir.Num, ok bool) {
	if f == ir.NotFloat || len(text)-1 > f.Bits()/4 || f.Bits() > 64 && len(text)-1 != f.Bits()/4 {
		return n, false
	}
	digits := text[1:]
	if f == ir.Quad {
		digits = digits[16:] + digits[:16]
	}
	value, ok := new(big.Int).SetString(digits, 16)
	if !ok {
		return n, false
	}
	n = ir.FromBig(f.Bits(), value).WithFormat(f)
	return n, f != ir.X87 || n.Bit(63) != n.ShiftRight(64).ZExtOrTrunc(15).IsZero()
}

// truncateDouble converts the bits of a double to format f. Unlike fptrunc, it does not quiet a signaling NaN.
func truncateDouble(double uint64, f ir.Format) ir.Num {
	if f == ir.Double {
		return ir.Uint(64, double).WithFormat(f)
	}
	if v := math.Float64frombits(double); !math.IsNaN(v) {
		return ir.FloatOf(f, v)
	}
	fraction := f.Precision() - 1
	exponent := uint64(1<<f.ExponentBits()-1) << fraction
	sign := double >> 63 << (f.Bits() - 1)
	payload := double & (1<<doubleFractionBits - 1) >> (doubleFractionBits - fraction)
	return ir.Uint(f.Bits(), sign|exponent|payload).WithFormat(f)
}

// extendToDouble is the inverse of truncateDouble.
func extendToDouble(n ir.Num) uint64 {
	switch {
	case n.Format() == ir.Double:
		return n.Uint64()
	case !n.IsNaN():
		return math.Float64bits(n.Float64())
	}
	fraction := n.Format().Precision() - 1
	payload := n.ZExtOrTrunc(fraction).Uint64() << (doubleFractionBits - fraction)
	return uint64(boolToInt(n.IsNegative()))<<63 | 0x7FF<<doubleFractionBits | payload
}

func appendFloat(b []byte, n ir.Num) []byte {
	f := n.Format()
	if f == ir.Quad {
		return fmt.Appendf(b, "0xL%016X%016X", n.Uint64(), n.ShiftRight(64).Uint64())
	}
	if hexLetters[f] != 0 {
		return fmt.Appendf(b, "0x%c%0*X", hexLetters[f], f.Bits()/4, n.Big())
	}
	// LLVM prints six significant digits and a 0, provided that this decimal round-trips.
	double := extendToDouble(n)
	v := math.Float64frombits(double)
	decimal := strconv.FormatFloat(v, 'e', 5, 64)
	if back, _ := strconv.ParseFloat(decimal, 64); back == v && !math.IsInf(v, 0) {
		return append(b, strings.Replace(decimal, "e", "0e", 1)...)
	}
	return fmt.Appendf(b, "0x%X", double)
}
