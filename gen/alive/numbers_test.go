package alive

import (
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/ir"
)

// listArgumentTuples returns every combination of constants for the integer parameters.
func listArgumentTuples(environment *concrete.Environment, parameters []*ir.Value) [][]*ir.Value {
	tuples := [][]*ir.Value{nil}
	for _, parameter := range parameters {
		var extended [][]*ir.Value
		for _, tuple := range tuples {
			for _, n := range environment.ListNumbers(parameter.Type) {
				extended = append(extended, append(tuple[:len(tuple):len(tuple)], parameter.Type.Number(n)))
			}
		}
		tuples = extended
	}
	return tuples
}

func TestEncodingsEqualGoFunctions(t *testing.T) {
	environment := concrete.NewEnvironment(gentest.LoadSource(t, ""))
	evaluator := environment.NewEvaluator()
	for id := builtin.NumToNat; id <= builtin.SMulOverflows; id++ {
		if id == builtin.Swapped || id == builtin.ByteSwap || id == builtin.BoolToNum || id == builtin.NumToBool {
			continue // these are not defined at both widths
		}
		for _, bits := range []int{1, 3} {
			translator := newTranslator(&caseModel{Environment: environment}, evaluator)
			var args []term
			for i, kind := range id.Func().Params {
				switch {
				case kind == builtin.Nat:
					args = append(args, term{value: translator.newNat(2)})
				case id == builtin.Compare && i == 0:
					args = append(args, term{value: translator.newNumber(ir.SLE.Num())})
				default:
					args = append(args, term{value: translator.addNumberParameter(environment.Context.Int(bits), "n")})
				}
			}
			parameters := translator.function.ListParameters()
			encoded := translator.extractFunction(parameters, nil, translator.applyFunction(id.Func(), args).value, nil)
			for _, tuple := range listArgumentTuples(environment, parameters) {
				constants, remaining := append([]term{}, args...), tuple
				for i, arg := range args {
					if !arg.value.IsConst() {
						constants[i].value, remaining = remaining[0], remaining[1:]
					}
				}
				expected := translator.applyFunction(id.Func(), constants).value
				actual := evaluator.Execute(encoded, tuple)
				if actual.Status != concrete.Completed || actual.Observed[0] != expected {
					t.Fatalf("%s at i%d differs for %v", id, bits, tuple[0].Const.Num)
				}
			}
		}
	}
}
