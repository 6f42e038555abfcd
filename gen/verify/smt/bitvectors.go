// Package smt decides terms with Z3, by encoding them in SMT-LIB over bit-vectors and floats, or over integers.
package smt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// view is an SMT sort in which a term can be encoded.
type view uint8

const (
	asBits view = iota
	asBool
	asFloat // has a single NaN
)

type viewKey struct {
	t *term.Term
	v view
}

// printer binds each view of each term once, in nested lets. Names are generated, so no user text reaches the solver.
type printer struct {
	names    map[viewKey]string
	lets     strings.Builder
	letCount int
	// auxiliaryDeclarations declares the constants that replace uninterpreted operations.
	auxiliaryDeclarations []string
}

func getVariableName(t *term.Term) string { return fmt.Sprintf("v%d", t.ID) }

func formatVariableSort(t *term.Term) string {
	if t.Bits == 1 {
		return "Bool"
	}
	return fmt.Sprintf("(_ BitVec %d)", t.Bits)
}

// encodeOverBits declares the free variables of query, and asserts it for all values of the variables in universal.
func encodeOverBits(query *term.Term, universal []*term.Term) (script string, freeVars []*term.Term, isSupported bool) {
	terms := term.Subterms(query)
	if slices.ContainsFunc(terms, func(t *term.Term) bool { return t.IsParametric() || t.Format == ir.X87 }) {
		return "", nil, false
	}
	p := printer{names: map[viewKey]string{}}
	body := p.getName(query, asBool)
	body = p.lets.String() + body + strings.Repeat(")", p.letCount)
	var out, bound strings.Builder
	for _, v := range terms {
		switch {
		case v.Op != term.Var:
		case slices.Contains(universal, v):
			fmt.Fprintf(&bound, "(%s %s)", getVariableName(v), formatVariableSort(v))
		default:
			freeVars = append(freeVars, v)
			fmt.Fprintf(&out, "(declare-const %s %s)\n", getVariableName(v), formatVariableSort(v))
		}
	}
	if bound.Len() > 0 {
		body = fmt.Sprintf("(forall (%s) %s)", bound.String(), body)
	}
	fmt.Fprintf(&out, "%s(assert %s)\n", strings.Join(p.auxiliaryDeclarations, ""), body)
	// An auxiliary constant cannot depend on a quantified variable.
	return out.String(), freeVars, bound.Len() == 0 || len(p.auxiliaryDeclarations) == 0
}

func (p *printer) bindLet(text string) string {
	if !strings.HasPrefix(text, "(") || strings.HasPrefix(text, "(_ ") {
		return text
	}
	p.letCount++
	fmt.Fprintf(&p.lets, "(let ((t%d %s))\n", p.letCount, text)
	return fmt.Sprintf("t%d", p.letCount)
}

func (p *printer) bindLetf(format string, args ...any) string {
	return p.bindLet(fmt.Sprintf(format, args...))
}

func (p *printer) getName(t *term.Term, v view) string {
	name, ok := p.names[viewKey{t, v}]
	if !ok {
		name = p.bindLet(p.formatTerm(t, v))
		p.names[viewKey{t, v}] = name
	}
	return name
}

func (p *printer) formatCall(f string, v view, args ...*term.Term) string {
	text := "(" + f
	for _, a := range args {
		text += " " + p.getName(a, v)
	}
	return text + ")"
}

// getNativeView returns the view in which the operation of t is encoded. The other views are converted from it.
func getNativeView(t *term.Term) view {
	switch t.Op {
	case term.Const, term.Var, term.Ite, term.Not, term.And, term.Or, term.Xor:
		if t.Bits == 1 {
			return asBool
		}
	case term.Eq, term.ULT, term.SLT, term.UMulOverflows, term.SMulOverflows, term.FLess, term.FEqual, term.IsNaN,
		term.FitsSigned, term.FitsUnsigned:
		return asBool
	case term.SignedToFloat, term.UnsignedToFloat:
		return asFloat
	default:
		if t.Op.Rounds() {
			return asFloat
		}
	}
	return asBits
}

func formatLiteral(n ir.Num) string { return fmt.Sprintf("(_ bv%s %d)", n.Big(), n.Width()) }

func formatToFloat(f ir.Format) string {
	return fmt.Sprintf("(_ to_fp %d %d)", f.ExponentBits(), f.Precision())
}

func (p *printer) formatTerm(t *term.Term, v view) string {
	switch from := getNativeView(t); {
	case t.Op == term.Ite && (v == asFloat || v == from):
		return fmt.Sprintf(
			"(ite %s %s %s)",
			p.getName(t.Args[0], asBool),
			p.getName(t.Args[1], v),
			p.getName(t.Args[2], v),
		)
	case v == asFloat:
		return p.formatFloat(t)
	case v == asBool && from == asBool:
		return p.formatBool(t)
	case v == asBool:
		return fmt.Sprintf("(= %s #b1)", p.getName(t, asBits))
	case from == asBool:
		return fmt.Sprintf("(ite %s #b1 #b0)", p.getName(t, asBool))
	case from == asFloat:
		return fmt.Sprintf(
			"(ite (fp.isNaN %[1]s) %s (fp.to_ieee_bv %[1]s))",
			p.getName(t, asFloat),
			formatLiteral(term.DefaultNaN(t.Format)),
		)
	}
	return p.formatBits(t)
}

// operators has the SMT-LIB name of each operation that SMT-LIB defines in the same way.
var operators = [term.NumOps]string{
	term.ULT:       "bvult",
	term.SLT:       "bvslt",
	term.Not:       "bvnot",
	term.And:       "bvand",
	term.Or:        "bvor",
	term.Xor:       "bvxor",
	term.Add:       "bvadd",
	term.Sub:       "bvsub",
	term.Mul:       "bvmul",
	term.UDiv:      "bvudiv",
	term.SDiv:      "bvsdiv",
	term.URem:      "bvurem",
	term.SRem:      "bvsrem",
	term.Shl:       "bvshl",
	term.LShr:      "bvlshr",
	term.AShr:      "bvashr",
	term.FNeg:      "fp.neg",
	term.FAbs:      "fp.abs",
	term.FLess:     "fp.lt",
	term.FEqual:    "fp.eq",
	term.IsNaN:     "fp.isNaN",
	term.FAdd:      "fp.add RNE",
	term.FSub:      "fp.sub RNE",
	term.FMul:      "fp.mul RNE",
	term.FDiv:      "fp.div RNE",
	term.FMA:       "fp.fma RNE",
	term.Sqrt:      "fp.sqrt RNE",
	term.Floor:     "fp.roundToIntegral RTN",
	term.Ceil:      "fp.roundToIntegral RTP",
	term.FTrunc:    "fp.roundToIntegral RTZ",
	term.Round:     "fp.roundToIntegral RNA",
	term.RoundEven: "fp.roundToIntegral RNE",
}

func (p *printer) formatBool(t *term.Term) string {
	switch t.Op {
	case term.Const:
		return fmt.Sprint(t.Is(1))
	case term.Var:
		return getVariableName(t)
	case term.Not, term.And, term.Or, term.Xor:
		return p.formatCall(t.Op.String(), asBool, t.Args...)
	case term.Eq:
		if t.Args[0].Bits == 1 {
			return p.formatCall("=", asBool, t.Args...)
		}
		return p.formatCall("=", asBits, t.Args...)
	case term.ULT, term.SLT:
		return p.formatCall(operators[t.Op], asBits, t.Args...)
	case term.UMulOverflows:
		return "(not " + p.formatCall("bvumul_noovfl", asBits, t.Args...) + ")"
	case term.SMulOverflows:
		w := t.Args[0].Bits
		x := p.getName(t.Args[0], asBits)
		y := p.getName(t.Args[1], asBits)
		return fmt.Sprintf(
			"(distinct (bvmul ((_ sign_extend %d) %s) ((_ sign_extend %[1]d) %[3]s)) "+
				"((_ sign_extend %[1]d) (bvmul %s %s)))",
			w,
			x,
			y,
		)
	case term.FitsSigned, term.FitsUnsigned:
		return p.formatFitsInt(t.Args[0], t.Op == term.FitsSigned, int(t.Args[1].Num.Int64()))
	default:
		return p.formatCall(operators[t.Op], asFloat, t.Args...)
	}
}

func (p *printer) formatBits(t *term.Term) string {
	switch t.Op {
	case term.Const:
		return formatLiteral(t.Num)
	case term.Var:
		return getVariableName(t)
	case term.ToSigned, term.ToUnsigned:
		x, f := t.Args[0], "fp.to_ubv"
		if t.Op == term.ToSigned {
			f = "fp.to_sbv"
		}
		fits := p.formatFitsInt(x, t.Op == term.ToSigned, t.Bits)
		// Z3 cannot convert to one bit.
		return fmt.Sprintf(
			"(ite %s ((_ extract %d 0) ((_ %s %d) RTZ %s)) (_ bv0 %d))",
			fits,
			t.Bits-1,
			f,
			t.Bits+1,
			p.getName(x, asFloat),
			t.Bits,
		)
	case term.Class:
		return p.formatClass(t.Args[0])
	case term.ReplaceNaN:
		x, y := t.Args[0], t.Args[1]
		return fmt.Sprintf(
			"(ite (and %s %s) %s %s)",
			p.formatCall("fp.isNaN", asFloat, x),
			p.formatCall("fp.isNaN", asFloat, y),
			p.getName(y, asBits),
			p.getName(x, asBits),
		)
	default:
	}
	x, w := p.getName(t.Args[0], asBits), t.Args[0].Bits
	switch t.Op {
	case term.Bitcast:
		return x
	case term.ZExtOrTrunc, term.SExtOrTrunc:
		switch {
		case t.Bits < w:
			return fmt.Sprintf("((_ extract %d 0) %s)", t.Bits-1, x)
		case t.Op == term.ZExtOrTrunc:
			return fmt.Sprintf("((_ zero_extend %d) %s)", t.Bits-w, x)
		}
		return fmt.Sprintf("((_ sign_extend %d) %s)", t.Bits-w, x)
	case term.FNeg:
		return fmt.Sprintf("(bvxor %s %s)", x, formatLiteral(ir.SignBit(w)))
	case term.FAbs:
		return fmt.Sprintf("(bvand %s %s)", x, formatLiteral(ir.SignBit(w).Not()))
	case term.PopCount:
		return fmt.Sprintf("((_ extract %d 0) ((_ zero_extend %d) %s))", w-1, w, p.formatPopCount(x, 0, w))
	case term.Clz, term.Ctz:
		zeros := formatLiteral(ir.Int(w, w))
		for n := w - 1; n >= 0; n-- {
			at := n
			if t.Op == term.Clz {
				at = w - 1 - n
			}
			zeros = p.bindLetf(
				"(ite (= ((_ extract %d %[1]d) %s) #b1) %s %s)",
				at,
				x,
				formatLiteral(ir.Int(w, n)),
				zeros,
			)
		}
		return zeros
	case term.ByteSwap:
		if w%8 != 0 {
			return x
		}
		return p.formatReversal(x, w, 8)
	case term.BitReverse:
		return p.formatReversal(x, w, 1)
	default:
		return p.formatCall(operators[t.Op], asBits, t.Args...)
	}
}

// formatPopCount sums n bits of x, from bit low, in a balanced tree of adders that are as narrow as possible.
func (p *printer) formatPopCount(x string, low, n int) string {
	if n == 1 {
		return fmt.Sprintf("((_ extract %d %[1]d) %s)", low, x)
	}
	length := func(n int) int { return 64 - ir.Int(64, n).LeadingZeros() }
	part := func(low, size int) string {
		return fmt.Sprintf("((_ zero_extend %d) %s)", length(n)-length(size), p.formatPopCount(x, low, size))
	}
	return p.bindLetf("(bvadd %s %s)", part(low, n/2), part(low+n/2, n-n/2))
}

func (p *printer) formatReversal(x string, width, step int) string {
	out := fmt.Sprintf("((_ extract %d 0) %s)", step-1, x)
	for at := step; at < width; at += step {
		out = p.bindLetf("(concat %s ((_ extract %d %d) %s))", out, at+step-1, at, x)
	}
	return out
}
