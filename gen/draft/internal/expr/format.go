package expr

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// Formatter writes terms in the rule language.
type Formatter struct {
	// FormatSymbol returns the name of a symbolic constant.
	FormatSymbol func(index int) string
	// FormatWidth and FormatType return expressions for the width and the type of a class.
	FormatWidth, FormatType func(Class) string
	// NamesPredicates writes `compare(ult, a, b)` for `a <u b`, so that a foreach can vary the predicate.
	NamesPredicates bool
}

// orderComparisons has, for each relational operator, its predicate and its text with the operands swapped.
var orderComparisons = map[*Operator]struct{ predicate, swapped string }{
	ULT: {"ult", ">u"}, ULE: {"ule", ">=u"}, SLT: {"slt", ">s"}, SLE: {"sle", ">=s"},
}

// Format returns the text of t.
func (f *Formatter) Format(t *Term) string {
	switch t.Kind {
	case Symbol:
		return f.FormatSymbol(t.Index)
	case Width:
		return f.FormatWidth(Class(t.Index))
	case Literal:
		return FormatNumber(t.Value)
	case Application:
	}
	if simpler := rewriteForReading(t); simpler != nil {
		return f.Format(simpler)
	}
	operator := t.Operator
	comparison, isOrder := orderComparisons[operator]
	switch {
	case operator == Not && t.Class == Bool:
		return "!" + f.formatOperand(t, 0)
	case operator.Prefix != "":
		return operator.Prefix + f.formatOperand(t, 0)
	case operator == IsDisjoint:
		return f.Format(Apply(And, t.Args...)) + " == 0"
	case isOrder && f.NamesPredicates:
		return fmt.Sprintf("compare(%s, %s, %s)", comparison.predicate, f.Format(t.Args[0]), f.Format(t.Args[1]))
	case isOrder && !t.Args[0].HasSymbol:
		return f.formatOperand(t, 1) + " " + comparison.swapped + " " + f.formatOperand(t, 0)
	case operator.Infix != "" && operator.IsCommutative && !t.Args[0].HasSymbol && t.Args[1].HasSymbol:
		return f.Format(Apply(operator, t.Args[1], t.Args[0]))
	case operator.Infix != "":
		return f.formatOperand(t, 0) + " " + operator.Infix + " " + f.formatOperand(t, 1)
	}
	var replacements []string
	for i, arg := range t.Args {
		replacements = append(replacements, "$"+strconv.Itoa(i+1), f.Format(arg))
	}
	if strings.Contains(operator.Template, "$T") {
		replacements = append(replacements, "$T", f.FormatType(t.Class))
	}
	return strings.NewReplacer(replacements...).Replace(operator.Template)
}

// rewriteForReading returns an equal term in the form that a person would write, which may be longer; or nil.
func rewriteForReading(t *Term) *Term {
	if len(t.Args) == 0 {
		return nil
	}
	operand, last := t.Args[0], t.Args[len(t.Args)-1]
	zero, one := NewInt(operand.Class, 0), NewInt(operand.Class, 1)
	switch {
	case t.Operator == ULT && last.Operator == SignMin, t.Operator == ULE && last.Operator == SignMax:
		return Apply(SLE, zero, operand)
	case t.Operator == ULE && operand.Operator == SignMin, t.Operator == ULT && operand.Operator == SignMax:
		return Apply(SLT, last, zero)
	case t.Operator == Neg && operand.Operator == Not:
		return Apply(Add, operand.Args[0], one)
	case t.Operator == Not && operand.Operator == Neg:
		return Apply(Sub, operand.Args[0], one)
	case t.Operator == Not && operand.Operator == Sub:
		return Apply(Sub, Apply(Sub, operand.Args[1], operand.Args[0]), one)
	}
	return nil
}

// FormatConjunct returns the text of t as an operand of &&.
func (f *Formatter) FormatConjunct(t *Term) string { return f.formatOperand(Apply(BothHold, t, t), 0) }

// formatOperand returns operand index of parent. Mixed arithmetic gets parentheses whatever its precedence.
func (f *Formatter) formatOperand(parent *Term, index int) string {
	operand := cmp.Or(rewriteForReading(parent.Args[index]), parent.Args[index])
	text := f.Format(operand)
	if parent.Operator.Prefix != "" && strings.HasPrefix(text, "-") {
		return "(" + text + ")"
	}
	if operand.Kind != Application || operand.Operator.Infix == "" && operand.Operator != IsDisjoint {
		return text
	}
	outer, inner := parent.Operator, operand.Operator
	isAdditive := func(operator *Operator) bool { return operator == Add || operator == Sub }
	isChain := index == 0 && (outer == inner || isAdditive(outer) && isAdditive(inner))
	bindsTighter := outer.IsPredicate && syntax.Precedence(inner.Infix) > syntax.Precedence(outer.Infix)
	if isChain || bindsTighter {
		return text
	}
	return "(" + text + ")"
}

// FormatNumber returns value as a literal of the rule language.
func FormatNumber(value ir.Num) string {
	switch {
	case value.Format() != ir.NotFloat:
		return formatFloat(value.Float64())
	case value.Width() == 1:
		return strconv.FormatBool(!value.IsZero())
	case value.SignedBig().IsInt64():
		return value.String()
	}
	high := value.AShr(ir.Int(value.Width(), 32))
	return fmt.Sprintf("((%s << 32) + %d)", FormatNumber(high), value.Uint64()&math.MaxUint32)
}

func formatFloat(value float64) string {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(value), "+"))
	}
	mantissa, exponent, hasExponent := strings.Cut(strconv.FormatFloat(value, 'g', -1, 64), "e")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if hasExponent {
		return mantissa + "e" + exponent
	}
	return mantissa
}
