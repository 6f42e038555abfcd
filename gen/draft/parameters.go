package draft

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

// The limits of the search for values of the symbolic parameters.
const (
	maxValueTrials     = 50_000
	maxValueCandidates = 40
)

var symbolicNamePattern = regexp.MustCompile(`^C([0-9A-Z_].*)?$`)

// symbolicParameters describes how the example of a pair with symbolic parameters differs from its source function.
type symbolicParameters struct {
	// constants has the text of a value for each parameter, by its name with the sigil. It is nil if there is none.
	constants map[string]string
	// omittedOps are the assumptions about the parameters, and the ops that only they use.
	omittedOps []*ir.Op
}

// bindSymbolicParameters makes a symbol of each parameter of source that is named like %C or %C1, a term of each op on
// those, and a guard of each assumption about them. It also chooses values for the symbols that satisfy that guard.
func (s *session) bindSymbolicParameters(example candidate.Example, source *ir.Func) (symbolicParameters, error) {
	ids := findSymbolicInputs(example, source)
	if ids == nil {
		return symbolicParameters{}, nil
	}
	for _, id := range ids {
		node := &example.Nodes[id]
		node.Kind = candidate.Constant
		node.Term = example.AddSymbol(candidate.Symbol{Class: node.Class})
	}
	s.foldConstantOps(example)
	for _, condition := range example.Conditions {
		if term := example.Nodes[condition.Node].Term; term != nil && condition.IsTrue {
			example.Guard = append(example.Guard, splitConjunction(term)...)
		} else if term != nil {
			example.Guard = append(example.Guard, expr.Apply(expr.Not, term))
		}
	}
	if !s.chooseSymbolValues(example) {
		return symbolicParameters{}, errors.New(
			"no values of the symbolic constants were found that satisfy the assumptions",
		)
	}
	parameters := symbolicParameters{constants: map[string]string{}, omittedOps: listPreconditionOps(example, source)}
	for _, id := range ids {
		node := &example.Nodes[id]
		parameters.constants["%"+node.Value.Name] = llvm.FormatConstant(node.Type.Number(node.Lanes[0]))
	}
	return parameters, nil
}

// findSymbolicInputs returns the inputs that stand for constants. A name alone does not make one: the pair must also
// compute on it with constants only, as an assumption does. %C after %B is the third of several variables.
func findSymbolicInputs(example candidate.Example, source *ir.Func) (ids []candidate.NodeID) {
	hasParameterB := slices.ContainsFunc(source.Body.Entry().Args, func(arg *ir.Value) bool { return arg.Name == "B" })
	for i, node := range example.Nodes {
		isNumber := node.Class != candidate.NoClass && node.Class != expr.Bool
		if node.Kind == candidate.Input && isNumber && slices.Contains(source.Body.Entry().Args, node.Value) &&
			symbolicNamePattern.MatchString(node.Value.Name) {
			ids = append(ids, candidate.NodeID(i))
		}
	}
	isVariable := func(id candidate.NodeID) bool {
		return example.Nodes[id].Kind != candidate.Constant && !slices.Contains(ids, id)
	}
	hasConstantOp := slices.ContainsFunc(example.Nodes, func(node candidate.Node) bool {
		return node.Kind == candidate.Operation && !slices.ContainsFunc(node.Args, isVariable)
	})
	isThirdVariable := hasParameterB && len(ids) == 1 && example.Conditions == nil
	if !hasConstantOp || isThirdVariable || example.GetDialect() != "llvm" {
		return nil
	}
	return ids
}

// foldConstantOps turns each op whose operands all have terms into a constant. The source is poison unless such an op
// of the source keeps its flags' promises, so those become conditions.
func (s *session) foldConstantOps(example candidate.Example) {
	created := example.ListCreated()
	for i := range example.Nodes {
		id, node := candidate.NodeID(i), &example.Nodes[i]
		if node.Kind != candidate.Operation || node.Class == candidate.NoClass || id == example.Source {
			continue
		}
		compute, operands := s.library.semantics.CompileOperation(example.Rule, id)
		var args []*expr.Term
		for _, operand := range operands {
			args = append(args, example.Nodes[operand].Term)
		}
		if compute == nil || slices.Contains(args, nil) {
			continue
		}
		if !slices.Contains(created, id) {
			example.Guard = append(example.Guard, listPoisonConditions(node, args)...)
		}
		term := convertOperation(example.Rule, id, args, compute)
		*node = candidate.Node{
			Kind:  candidate.Constant,
			Type:  node.Type,
			Class: node.Class,
			Value: node.Value,
			Term:  term,
		}
	}
}

// noOverflowOperators has the conditions that nuw and nsw promise, in that order.
var noOverflowOperators = map[ir.OpKind][2]*expr.Operator{
	ir.Add: {expr.NoUAddOverflow, expr.NoSAddOverflow},
	ir.Sub: {expr.NoUSubOverflow, expr.NoSSubOverflow},
	ir.Mul: {expr.NoUMulOverflow, expr.NoSMulOverflow},
}

func listPoisonConditions(node *candidate.Node, args []*expr.Term) (conditions []*expr.Term) {
	for i, flag := range []ir.Flags{ir.NUW, ir.NSW} {
		if operator := noOverflowOperators[node.Def.Kind][i]; operator != nil && node.Flags.Has(flag) {
			conditions = append(conditions, expr.Apply(operator, args...))
		}
	}
	if kind := node.Def.Kind; (kind == ir.Shl || kind == ir.LShr || kind == ir.AShr) && args[1].HasSymbol {
		conditions = append(conditions, expr.Apply(expr.ShiftInBounds, args[1]))
	}
	return conditions
}

// convertOperation returns the term for the op id on args. compute evaluates the op.
func convertOperation(
	rule *candidate.Rule,
	id candidate.NodeID,
	args []*expr.Term,
	compute func([3]ir.Num) ir.Num,
) *expr.Term {
	node := &rule.Nodes[id]
	kind, name := node.Def.Kind, node.Def.Name
	operands, isAnd, isLogic := rule.MatchLogic(id)
	switch {
	case isLogic && isAnd:
		return expr.Apply(expr.BothHold, rule.Nodes[operands[0]].Term, rule.Nodes[operands[1]].Term)
	case isLogic:
		return expr.Apply(expr.EitherHolds, rule.Nodes[operands[0]].Term, rule.Nodes[operands[1]].Term)
	case kind == ir.ICmp:
		return expr.Compare(node.Attrs.Pred, args[0], args[1])
	case kind == ir.Xor && rule.IsLiteral(node.Args[1], -1):
		return expr.Apply(expr.Not, args[0])
	case kind == ir.Sub && rule.IsLiteral(node.Args[0], 0):
		return expr.Apply(expr.Neg, args[1])
	case expr.OperatorsByKind[kind] != nil:
		return expr.ApplyAs(node.Class, expr.OperatorsByKind[kind], args...)
	}
	var placeholders []string
	if kind == ir.FCmp {
		name = "fcompare"
		placeholders = append(placeholders, ir.FloatPredNames[node.Attrs.Pred])
	}
	for i := range args {
		placeholders = append(placeholders, "$"+strconv.Itoa(i+1))
	}
	if kind == ir.ExtractValue {
		// The fields of an op such as uadd_with_overflow are add and uaddOverflows.
		stem := strings.TrimSuffix(rule.Nodes[node.Args[0]].Def.Name, "_with_overflow")
		name = []string{stem[1:], stem + "Overflows"}[node.Attrs.List[0]]
	} else if node.Def.Infer == nil {
		name += "<$T>"
	}
	operator := &expr.Operator{Template: name + "(" + strings.Join(placeholders, ", ") + ")", EvalOp: compute}
	return expr.ApplyAs(node.Class, operator, args...)
}

func splitConjunction(t *expr.Term) []*expr.Term {
	if t.Operator != expr.BothHold {
		return []*expr.Term{t}
	}
	return append(splitConjunction(t.Args[0]), splitConjunction(t.Args[1])...)
}

// chooseSymbolValues sets the symbols to values that satisfy the guard and are as generic as possible, and reports
// whether it found any.
func (s *session) chooseSymbolValues(example candidate.Example) bool {
	rng := rand.New(rand.NewPCG(5, 5))
	var best []ir.Num
	bestScore, candidateCount := 0, 0
	for trial := 0; trial < maxValueTrials && candidateCount < maxValueCandidates; trial++ {
		values := generateSymbolValues(rng, example.Rule)
		if slices.ContainsFunc(
			example.Guard,
			func(t *expr.Term) bool { return t.Eval(example.Sorts, values).IsZero() },
		) {
			continue
		}
		candidateCount++
		setSymbolValues(example.Rule, values)
		if score := s.scoreSymbolValues(example.Rule); best == nil || score > bestScore {
			best, bestScore = values, score
		}
	}
	if best != nil {
		setSymbolValues(example.Rule, best)
	}
	return best != nil
}

// generateSymbolValues returns random values, and solves the conditions of the guard that equate a symbol with a term.
func generateSymbolValues(rng *rand.Rand, rule *candidate.Rule) (values []ir.Num) {
	for _, symbol := range rule.Symbols {
		values = append(values, eval.GenerateNumber(rng, rule.Sorts[symbol.Class], values))
	}
	for _, condition := range rule.Guard {
		for side, arg := range condition.Args {
			if condition.Operator == expr.Eq && arg.Kind == expr.Symbol {
				values[arg.Index] = condition.Args[1-side].Eval(rule.Sorts, values)
			}
		}
	}
	return values
}

func setSymbolValues(rule *candidate.Rule, values []ir.Num) {
	for i := range rule.Symbols {
		rule.Symbols[i].Lanes = []ir.Num{values[i]}
	}
	for i := range rule.Nodes {
		if node := &rule.Nodes[i]; node.Term != nil && node.Term.Kind != expr.Literal {
			node.Lanes = []ir.Num{node.Term.Eval(rule.Sorts, values)}
		}
	}
}

// scoreSymbolValues rates the example's values. It prefers a pattern whose ops all matter, and then constants that are
// distinct, not special and short.
func (s *session) scoreSymbolValues(rule *candidate.Rule) (score int) {
	if program := s.library.semantics.Compile(rule); program != nil {
		program.RunExample()
		score = 1000 * program.CountFeatures()
	}
	numbers := rule.FilterNumbers(rule.ListReachable(rule.Source, rule.Target))
	for i, id := range numbers {
		isRepeated := slices.ContainsFunc(
			numbers[:i],
			func(other candidate.NodeID) bool { return rule.AreEqualNumbers(id, other) },
		)
		if isRepeated || rule.FindSpecialTerm(id) != nil {
			score -= 100
		}
		score -= len(expr.FormatNumber(rule.Nodes[id].Lanes[0]))
	}
	return score
}

// listPreconditionOps returns the assumptions in source that became conditions, and the ops that only they use.
func listPreconditionOps(example candidate.Example, source *ir.Func) (ops []*ir.Op) {
	for _, op := range slices.Backward(slices.Collect(source.Ops())) {
		isOmitted := op.Effects == 0 && !op.IsUnused()
		for use := range op.Uses() {
			isOmitted = isOmitted && slices.Contains(ops, use.User)
		}
		if op.Def.Kind == ir.Assume {
			isOmitted = slices.ContainsFunc(example.Nodes, func(node candidate.Node) bool {
				return node.Value == op.Args[0] && node.Term != nil
			})
		}
		if isOmitted {
			ops = append(ops, op)
		}
	}
	return ops
}

// instantiateSymbols returns rule with the literals of its example in place of its symbols, and without its guard.
func instantiateSymbols(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	rule.Symbols, rule.Guard = nil, nil
	for i := range rule.Nodes {
		if node := &rule.Nodes[i]; node.Term != nil {
			node.Term = expr.NewLiteral(node.Class, node.Lanes[0])
		}
	}
	return rule
}
