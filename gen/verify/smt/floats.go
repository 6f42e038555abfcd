package smt

import (
	"fmt"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// formatFloat encodes t as an SMT float. It avoids bit-vectors where possible, so that NaN payloads do not matter.
func (p *printer) formatFloat(t *term.Term) string {
	switch t.Op {
	case term.ReplaceNaN:
		return p.getName(t.Args[0], asFloat)
	case term.Convert:
		return p.formatCall(formatToFloat(t.Format)+" RNE", asFloat, t.Args...)
	case term.SignedToFloat, term.UnsignedToFloat:
		return p.formatIntToFloat(t)
	case term.Floor, term.Ceil, term.FTrunc, term.Round, term.RoundEven:
		if t.Format != ir.BFloat {
			return p.formatCall(operators[t.Op], asFloat, t.Args...)
		}
		// Z3 4.8 cannot do these in a format with so few significand bits. Rounding in a wider format is exact.
		return fmt.Sprintf(
			"(%s RNE (%s %s))",
			formatToFloat(t.Format),
			operators[t.Op],
			p.formatCall(formatToFloat(ir.Single)+" RNE", asFloat, t.Args...),
		)
	case term.FRem:
		return p.formatRemainder(t)
	default:
		if f := operators[t.Op]; f != "" {
			return p.formatCall(f, asFloat, t.Args...)
		}
		return p.formatCall(formatToFloat(t.Format), asBits, t)
	}
}

// formatIntToFloat encodes the conversion t. It handles overflow itself, because Z3 4.8 truncates a very large
// exponent.
func (p *printer) formatIntToFloat(t *term.Term) string {
	x := t.Args[0]
	magnitude, infinity := p.getName(x, asBits), formatFloatLiteral(term.Infinity(t.Format))
	negative := "false"
	if t.Op == term.SignedToFloat {
		negative = p.bindLetf("(bvslt %s (_ bv0 %d))", magnitude, x.Bits)
		magnitude = p.bindLetf("(ite %s (bvneg %s) %[2]s)", negative, magnitude)
	}
	value := p.bindLetf(
		"(%s RNE ((_ zero_extend %d) %s))",
		formatToFloat(t.Format),
		max(1, t.Format.Precision()+4-x.Bits),
		magnitude,
	)
	if maxExponent := 1 << (t.Format.ExponentBits() - 1); x.Bits > maxExponent {
		value = p.bindLetf(
			"(ite (bvult %s %s) %s %s)",
			magnitude,
			formatLiteral(ir.Uint(x.Bits, 1).ShiftLeft(maxExponent)),
			value,
			infinity,
		)
	}
	return fmt.Sprintf("(ite %s (fp.neg %s) %[2]s)", negative, value)
}

// formatRemainder encodes the special cases and the sign of the FRem t, and leaves any other magnitude uninterpreted:
// Z3's remainder rounds differently and is too slow. A model may therefore be spurious, but a proof is sound.
func (p *printer) formatRemainder(t *term.Term) string {
	x, y := p.getName(t.Args[0], asFloat), p.getName(t.Args[1], asFloat)
	auxiliary := fmt.Sprintf("r%d", t.ID)
	p.auxiliaryDeclarations = append(
		p.auxiliaryDeclarations,
		fmt.Sprintf("(declare-const %s (_ BitVec %d))\n", auxiliary, t.Bits),
	)
	magnitude := p.bindLetf("(fp.abs (%s %s))", formatToFloat(t.Format), auxiliary)
	magnitude = p.bindLetf("(ite (fp.lt %s (fp.abs %s)) %[1]s %[3]s)", magnitude, y, formatFloatLiteral(t.Sort.Num(0)))
	return fmt.Sprintf("(ite (or (fp.isNaN %[1]s) (fp.isNaN %[2]s) (fp.isInfinite %[1]s) (fp.isZero %[2]s)) %[3]s "+
		"(ite (fp.lt (fp.abs %[1]s) (fp.abs %[2]s)) %[1]s (ite (fp.isNegative %[1]s) (fp.neg %[4]s) %[4]s)))",
		x, y, formatFloatLiteral(term.DefaultNaN(t.Format)), magnitude)
}

func formatFloatLiteral(n ir.Num) string {
	return fmt.Sprintf("(%s %s)", formatToFloat(n.Format()), formatLiteral(n))
}

// formatFitsInt compares x with the nearest floats, possibly infinities, that do not fit in an integer of the given
// width.
func (p *printer) formatFitsInt(x *term.Term, signed bool, width int) string {
	f := x.Format
	above, below := ir.Uint(width+2, 1).ShiftLeft(width), ir.Int(width+2, -1)
	if signed {
		above = above.ShiftRight(1)
		below = below.Sub(above)
	}
	low := below.SignedToFloat(f)
	if low.FitsSigned(width) && signed {
		low = low.Add(ir.Int(f.Bits(), 1)).WithFormat(f) // low was rounded up to the minimum integer
	}
	return fmt.Sprintf(
		"(and (fp.lt %s %s) (fp.lt %[2]s %s))",
		formatFloatLiteral(low),
		p.getName(x, asFloat),
		formatFloatLiteral(above.SignedToFloat(f)),
	)
}

func (p *printer) formatClass(x *term.Term) string {
	value, bit := p.getName(x, asFloat), func(class int) string { return formatLiteral(ir.Int(ir.ClassBits, class)) }
	signed := func(negative, positive int) string {
		return fmt.Sprintf("(ite (fp.isNegative %s) %s %s)", value, bit(negative), bit(positive))
	}
	nan := fmt.Sprintf(
		"(ite (= ((_ extract %d %[1]d) %s) #b1) %s %s)",
		x.Format.Precision()-2,
		p.getName(x, asBits),
		bit(ir.QuietNaN),
		bit(ir.SignalingNaN),
	)
	return fmt.Sprintf(
		"(ite (fp.isNaN %[1]s) %s (ite (fp.isInfinite %[1]s) %[3]s "+
			"(ite (fp.isZero %[1]s) %[4]s (ite (fp.isSubnormal %[1]s) %[5]s %[6]s))))",
		value,
		nan,
		signed(ir.NegInf, ir.PosInf),
		signed(ir.NegZero, ir.PosZero),
		signed(ir.NegSubnormal, ir.PosSubnormal),
		signed(ir.NegNormal, ir.PosNormal),
	)
}
