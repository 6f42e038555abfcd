package alive

import (
	"slices"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/localsearch"
	"github.com/rulegen/rulegen/ir"
)

// maxWitnessEvaluations limits the executions of a source function in one search.
const maxWitnessEvaluations = 3000

// hasWitness reports whether arguments were found for which the assumptions hold and the source has no undefined
// behavior, so that the pair is not vacuous. It first tries the most precise results of the queries.
func (t *translator) hasWitness() bool {
	parameters := t.function.ListParameters()
	if len(t.bestResults) > 0 && t.findWitness(t.extractFunction(parameters, t.assumptions, t.source, t.bestResults)) {
		return true
	}
	return t.findWitness(t.extractFunction(parameters, t.assumptions, t.source, nil))
}

func (t *translator) findWitness(source *concrete.Function) bool {
	parameters := source.ListParameters()
	arguments := make([]*ir.Value, len(parameters))
	// The evaluation at each op where an execution may stop. Later ops score higher.
	evaluations := map[*ir.Op]localsearch.Evaluation[int]{}
	ops := slices.Collect(source.Ops())
	lastAssumption := -1
	for i, op := range ops {
		if op.Def.Kind == ir.Assume {
			lastAssumption = i
		}
	}
	objective := func(values localsearch.Assignment[int]) localsearch.Evaluation[int] {
		for i, parameter := range parameters {
			arguments[i] = parameter.Type.Zero()
			if parameter.Type.Bits > 0 {
				numbers := t.ListNumbers(parameter.Type)
				arguments[i] = parameter.Type.Number(numbers[values[i]])
			}
		}
		execution := t.evaluator.Execute(source, arguments)
		op := execution.StoppedAt
		if op == nil || execution.Status == concrete.Indeterminate && slices.Index(ops, op) > lastAssumption {
			return localsearch.Evaluation[int]{IsGoal: true}
		}
		if _, isCached := evaluations[op]; !isCached {
			variables := t.listVariables(source, op)
			evaluations[op] = localsearch.Evaluation[int]{Score: slices.Index(ops, op), Variables: variables}
		}
		return evaluations[op]
	}
	_, isFound := localsearch.Find(localsearch.Assignment[int]{}, maxWitnessEvaluations, objective)
	return isFound
}

// listVariables returns a search variable for each numeric parameter of f on which op depends.
func (t *translator) listVariables(f *concrete.Function, op *ir.Op) (variables []localsearch.Variable[int]) {
	for _, parameter := range listParametersUsedBy(f, op.Args...) {
		if parameter.Type.Bits > 0 {
			index := slices.Index(f.ListParameters(), parameter)
			size := len(t.ListNumbers(parameter.Type))
			variables = append(variables, localsearch.Variable[int]{Key: index, Size: size})
		}
	}
	return variables
}
