package testgen

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/match"
)

// Runner applies a set of rules to tests. It is not safe for concurrent use.
type Runner struct {
	rewriter  *runtime.Rewriter
	evaluator *concrete.Evaluator
	observer  firingObserver
}

func newRunner(environment *concrete.Environment, evaluator *concrete.Evaluator, rules []*types.Rule) (*Runner, error) {
	library, err := interp.Library(environment.Table, rules)
	if err != nil {
		return nil, err
	}
	r := &Runner{evaluator: evaluator}
	r.rewriter = runtime.NewRewriter(runtime.Options{Observer: &r.observer, Verify: true}, library)
	r.observer.ruleNames = r.rewriter.Rules()
	return r, nil
}

// firings records the rewrites of one run.
type firings struct {
	// rules lists the rules that fired, without constant folding.
	rules []string
	// hasFiredAtRoot means that a rule rewrote the root of the input.
	hasFiredAtRoot bool
	// hasOtherRewrite means that constant folding fired, or a rule at another op.
	hasOtherRewrite bool
}

type firingObserver struct {
	firings
	ruleNames []string
	root      *ir.Value
}

func (*firingObserver) Failed(int, *ir.Value, runtime.Outcome) {}
func (*firingObserver) Fired(int, int)                         {}

func (o *firingObserver) Firing(rule int, root, _ *ir.Value, _ []*ir.Op, inner bool) {
	name := o.ruleNames[rule]
	isConstantFolding := strings.HasSuffix(name, match.DerivedSuffix)
	if !isConstantFolding && !slices.Contains(o.rules, name) {
		o.rules = append(o.rules, name)
	}
	switch {
	case inner:
	case root == o.root && !isConstantFolding:
		o.hasFiredAtRoot = true
	default:
		o.hasOtherRewrite = true
	}
}

func (r *Runner) rewriteInput(in input) (firings, error) {
	r.observer.firings, r.observer.root = firings{}, in.root
	_, err := r.rewriter.Run(in.Func)
	return r.observer.firings, err
}

// Output is a test after the rules of a [Runner] were applied.
type Output struct {
	// Definition is the function as LLVM IR.
	Definition string
	// FiredRules names the rules that fired, in order.
	FiredRules []string
}

// Rewrite applies the rules to the input of t.
func (r *Runner) Rewrite(t *Test) (Output, error) {
	in := t.buildInput()
	fired, err := r.rewriteInput(in)
	unnamedCount := 0
	for op := range in.Ops() {
		if op.Name == "" && op.Type.Kind != ir.Void {
			unnamedCount++
			op.SetName(fmt.Sprint("tmp", unnamedCount))
		}
	}
	definition, _ := in.Format()
	return Output{Definition: definition, FiredRules: fired.rules}, err
}

// executionsPerTest is the number of argument lists on which the input and the output of a test are compared.
const executionsPerTest = 32

// Check applies the rules to the input of t. It fails if they fire contrary to t.Fires, do not terminate, produce
// invalid IR, or change the behavior of the function on sample arguments.
func (r *Runner) Check(t *Test) error {
	in := t.buildInput()
	rng := rand.New(rand.NewPCG(1, 2))
	var argumentLists [][]*ir.Value
	var expected []concrete.Execution
	for range executionsPerTest {
		arguments := r.evaluator.DrawArguments(in.Function, rng)
		argumentLists = append(argumentLists, arguments)
		expected = append(expected, r.evaluator.Execute(in.Function, arguments))
	}
	fired, err := r.rewriteInput(in)
	switch {
	case err != nil:
		return err
	case t.Fires && !fired.hasFiredAtRoot:
		return errors.New("the rule does not fire")
	case !t.Fires && fired.rules != nil:
		return errors.New("the rule fires, and must not")
	}
	for i, arguments := range argumentLists {
		if actual := r.evaluator.Execute(in.Function, arguments); !actual.MayRefine(expected[i]) {
			return fmt.Errorf("for the arguments (%s), the input yields %s but the output yields %s",
				formatConstants(arguments), formatExecution(expected[i]), formatExecution(actual))
		}
	}
	return nil
}

func formatConstants(constants []*ir.Value) string {
	var texts []string
	for _, constant := range constants {
		texts = append(texts, llvm.FormatConstant(constant))
	}
	return strings.Join(texts, ", ")
}

func formatExecution(execution concrete.Execution) string {
	if execution.Status == concrete.UndefinedBehavior {
		return "undefined behavior"
	}
	return formatConstants(execution.Observed)
}
