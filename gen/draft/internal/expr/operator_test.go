package expr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/ir"
)

const numberClass expr.Class = 1

// listTestTerms returns terms over two symbols that use every operator on one class, and the formatter's special cases.
func listTestTerms(isFloat bool) (terms []*expr.Term) {
	a, b := expr.NewSymbol(numberClass, 0), expr.NewSymbol(numberClass, 1)
	unary := []*expr.Operator{expr.FNeg, expr.FAbs, expr.Floor, expr.Ceil, expr.IsNotNaN}
	binary := []*expr.Operator{
		expr.FAdd, expr.FSub, expr.FMul, expr.FDiv, expr.Minimum, expr.Maximum, expr.OEq, expr.ONe, expr.OLt, expr.OLe,
		expr.FULt, expr.FULe, expr.Eq,
	}
	if !isFloat {
		unary = []*expr.Operator{
			expr.Neg, expr.Not, expr.Ctlz, expr.Cttz, expr.CtPop, expr.Abs, expr.BitReverse, expr.LowBits,
			expr.IsPowerOf2, expr.IsPowerOf2OrZero, expr.IsLowMask, expr.ShiftInBounds,
		}
		binary = []*expr.Operator{
			expr.Add, expr.Sub, expr.And, expr.Or, expr.Xor, expr.Shl, expr.LShr, expr.AShr, expr.Mul, expr.UDiv,
			expr.SDiv, expr.URem, expr.SRem, expr.UMin, expr.UMax, expr.SMin, expr.SMax, expr.UAddSat, expr.SAddSat,
			expr.USubSat, expr.SSubSat, expr.Eq, expr.Ne, expr.ULT, expr.ULE, expr.SLT, expr.SLE, expr.IsSubset,
			expr.IsDisjoint, expr.NoUAddOverflow, expr.NoSAddOverflow, expr.NoUMulOverflow, expr.NoSMulOverflow,
			expr.NoUSubOverflow, expr.NoSSubOverflow,
		}
		signMin, signMax := expr.ApplyAs(numberClass, expr.SignMin), expr.ApplyAs(numberClass, expr.SignMax)
		difference := expr.Apply(expr.Sub, a, b)
		terms = []*expr.Term{
			expr.Apply(expr.Not, difference), expr.Apply(expr.Neg, expr.Apply(expr.Not, a)),
			expr.Apply(expr.Not, expr.Apply(expr.Neg, a)), expr.Apply(expr.Sub, a, difference),
			expr.Apply(expr.Shl, expr.Apply(expr.Not, difference), b), expr.Apply(expr.IsDisjoint, difference, a),
			expr.Apply(expr.ULT, a, signMin), expr.Apply(expr.ULE, a, signMax), expr.Apply(expr.ULE, signMin, a),
			expr.Apply(expr.ULT, signMax, a), expr.Apply(expr.SLT, expr.NewInt(numberClass, 1), a),
		}
	}
	for _, operator := range unary {
		terms = append(terms, expr.Apply(operator, a))
	}
	for _, operator := range binary {
		terms = append(terms, expr.Apply(operator, a, b))
	}
	return terms
}

func TestTermsAgreeWithTheRuleLanguage(t *testing.T) {
	formatter := expr.Formatter{FormatSymbol: func(index int) string { return "ab"[index : index+1] }}
	context := ir.NewContext()
	for class, operandType := range map[string]*ir.Type{"int": context.Int(5), "float": context.Float(ir.Micro)} {
		sort := expr.Sort{Bits: operandType.Bits, Format: operandType.Format}
		terms := listTestTerms(sort.IsFloat())
		var source strings.Builder
		for i, term := range terms {
			resultType := "T"
			if term.Class == expr.Bool {
				resultType = "bool(T)"
			}
			fmt.Fprintf(&source, "def term%d(a: T, b: T) -> %s where T: %s : Elementwise { let value = %s; }\n",
				i, resultType, class, formatter.Format(term))
		}
		program, err := gen.Load(gen.Text("terms.rules", "dialect test;\n"+source.String()))
		if err != nil {
			t.Fatal(err)
		}
		sorts := []expr.Sort{expr.Bool: {Bits: 1}, numberClass: sort}
		for i, def := range interp.Table(program).Dialect("test").Ops {
			lane := &ir.Lane{Op: new(ir.Op)}
			lane.Op.InitDetached(context, def, 0, ir.Attrs{}, []*ir.Value{operandType.Poison(), operandType.Poison()})
			compute := terms[i].Compile(sorts)
			for code := range uint64(1) << (2 * sort.Bits) {
				a, b := code>>sort.Bits, code%(1<<sort.Bits)
				lane.Args[0], lane.Args[1] = sort.NewNum(a), sort.NewNum(b)
				def.Results[0].Eval(lane)
				if actual := compute(&expr.Point{uint8(a), uint8(b)}); uint64(actual) != lane.Value.Uint64() {
					t.Fatalf("%s with a = %d and b = %d: got %d, expected %d",
						formatter.Format(terms[i]), a, b, actual, lane.Value.Uint64())
				}
			}
		}
	}
}
