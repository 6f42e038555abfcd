package testgen

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// maxCasesWithoutInput is the number of consecutive failed searches after which the other cases of a rule are skipped.
const maxCasesWithoutInput = 3

// suiteGenerator derives the tests of one rule.
type suiteGenerator struct {
	searcher
	suite Suite
	// isEmitted holds the text of each test, to omit duplicates.
	isEmitted map[string]bool
	// isGuardTested holds the source of each guard that has a negative test.
	isGuardTested map[string]bool

	// The remaining fields describe the current case. basic is its first test, from which the others derive.
	model      *model
	basic      assignment
	namePrefix string
}

func generateSuite(environment *concrete.Environment, evaluator *concrete.Evaluator, rule *types.Rule) Suite {
	runner, err := newRunner(environment, evaluator, []*types.Rule{rule})
	if err != nil {
		return Suite{Rule: rule, Err: err}
	}
	g := &suiteGenerator{
		searcher: searcher{
			evaluator: evaluator, runner: runner, oracles: map[*types.Case]*oracle{}, builder: newInputBuilder(),
		},
		suite:         Suite{Rule: rule},
		isEmitted:     map[string]bool{},
		isGuardTested: map[string]bool{},
	}
	for _, c := range rule.Cases {
		g.oracles[c] = newOracle(environment.Table, c)
	}
	failureCount := 0
	for i, c := range rule.Cases {
		g.beginCase(newModel(environment, c), i)
		failureCount++
		if g.addCaseTests(maxBasicEvaluations / failureCount) {
			failureCount = 0
		}
		if failureCount == maxCasesWithoutInput {
			break
		}
	}
	isTested := func(guard string) bool { return g.isGuardTested[guard] }
	g.suite.UntestedGuards = slices.DeleteFunc(g.suite.UntestedGuards, isTested)
	if g.suite.Tests == nil {
		g.suite.Err = ErrNoInput
		g.beginCase(newModel(environment, rule.Cases[0]), 0)
		g.addPatternOnlyTest()
	}
	return g.suite
}

func (g *suiteGenerator) beginCase(m *model, caseIndex int) {
	g.model, g.namePrefix = m, concrete.SanitizeName(g.suite.Rule.Name)
	if caseIndex > 0 {
		g.namePrefix += fmt.Sprint("_alt", caseIndex)
	}
}

// addPatternOnlyTest adds a negative test that matches the pattern, for a rule that has no positive test.
func (g *suiteGenerator) addPatternOnlyTest() {
	source := g.model.Source
	if len(source.Guards) == 0 {
		return
	}
	patternOnly := *source
	patternOnly.Guards, patternOnly.Result = nil, nil
	patternOnly.Domain = nil
	target := goal{model: g.model, oracle: newOracle(g.model.Table, &patternOnly), brokenGuard: source.Guards[0]}
	if values, ok := g.findInput(target, assignment{}, maxVariantEvaluations); ok {
		g.addTest("", "The pattern matches, but a guard is false.", values, false)
	}
}

// addCaseTests adds the tests of the current case, and reports whether it fires on any input that was tried. Only the
// first such case gets the variants that do not depend on its own guards and flags.
func (g *suiteGenerator) addCaseTests(maxEvaluations int) (ok bool) {
	isFirst := g.suite.Tests == nil
	g.basic, ok = g.findInput(g.getPositiveGoal(nil), assignment{}, maxEvaluations)
	if !ok {
		return false
	}
	if isFirst {
		g.addTest("", "Basic case.", g.basic, true)
	} else if !g.addTest("", "Another alternative of the pattern.", g.basic, true) {
		return true
	}
	g.addCommutedTests()
	g.addGuardTests()
	g.addRequiredFlagTests()
	g.addExtraUseTests()
	if isFirst {
		g.addMismatchTests()
		g.addOptionalFlagTests()
		g.addVectorTests()
	}
	return true
}

func (g *suiteGenerator) getPositiveGoal(isFixed func(key) bool) goal {
	return goal{model: g.model, oracle: g.oracles[g.model.Source], isFixed: isFixed}
}

// addTest adds the input that values determines, if it is new and has the outcome fires. It reports whether it did.
func (g *suiteGenerator) addTest(suffix, description string, values assignment, fires bool) bool {
	if !g.hasOutcome(g.buildTemporaryInput(g.model, values), fires) {
		return false
	}
	text, _ := g.buildTemporaryInput(g.model, values).Format()
	if g.isEmitted[text] {
		return false
	}
	g.isEmitted[text] = true
	if !fires {
		suffix, description = "_negative"+suffix, "Negative test: "+description
	}
	t := &Test{Name: g.namePrefix + suffix, Description: description, Fires: fires, model: g.model, values: values}
	g.suite.Tests = append(g.suite.Tests, t)
	return true
}

// addTestOfEitherOutcome adds a positive test if the rule fires on values, and otherwise a negative one.
func (g *suiteGenerator) addTestOfEitherOutcome(suffix, description string, values assignment) {
	if !g.addTest(suffix, description, values, true) {
		g.addTest(suffix, description, values, false)
	}
}

// listOps returns the op nodes of the current case, with the root first.
func (g *suiteGenerator) listOps() []*types.Pattern {
	return slices.DeleteFunc(slices.Clone(g.model.Nodes), func(p *types.Pattern) bool { return p.Kind != types.Op })
}

// maxExhaustiveCommutes is the number of commutative ops up to which every combination of operand orders is tested.
const maxExhaustiveCommutes = 2

func (g *suiteGenerator) addCommutedTests() {
	basicInput := g.model.buildInput(g.basic)
	ops := slices.DeleteFunc(g.listOps(), func(p *types.Pattern) bool {
		v := basicInput.values[occurrence{p, 0}]
		return v == nil || !p.Def.Is(ir.Commutative) || g.model.isUnderEach[p] || v.Arg(1).IsConst()
	})
	count := 0
	for subset := uint(1); subset < 1<<len(ops); subset++ {
		if len(ops) > maxExhaustiveCommutes && bits.OnesCount(subset) > 1 {
			continue
		}
		commuted := g.basic
		var names []string
		for i, p := range ops {
			if subset>>i&1 != 0 {
				commuted = commuted.With(key{node: p, role: commuteRole}, 1)
				names = append(names, p.Def.Name)
			}
		}
		suffix := fmt.Sprint("_commuted", count+1)
		description := "Commuted operands of " + strings.Join(names, " and ") + "."
		thwarted := g.thwartCanonicalization(commuted, ops)
		if thwarted != nil && g.addTest(suffix, description+thwartNote, thwarted, true) ||
			g.addTest(suffix, description, commuted, true) {
			count++
		}
	}
}

const thwartNote = " The opaque call thwarts complexity-based canonicalization."

// thwartCanonicalization returns values with an opaque call for each parameter that is the first operand of one of ops
// while the second is an instruction, an order that a pass may reverse. It returns nil if there is no such parameter.
func (g *suiteGenerator) thwartCanonicalization(values assignment, ops []*types.Pattern) (thwarted assignment) {
	in := g.model.buildInput(values)
	for _, p := range ops {
		v := in.values[occurrence{p, 0}]
		if v == nil || v.Arg(0).Op != nil || v.Arg(1).Op == nil {
			continue
		}
		for _, leaf := range g.model.Nodes {
			if in.values[occurrence{leaf, 0}] == v.Arg(0) {
				values = values.With(key{node: leaf, role: opaqueRole}, 1)
				thwarted = values
			}
		}
	}
	return thwarted
}

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// describeGuard returns the source of guard, or "" if it is a test of types or of the use count of a matched op.
func (g *suiteGenerator) describeGuard(guard *types.Guard) string {
	if guard.Expr.Calls(builtin.OneUse) {
		if node := g.model.FindNode(guard.Expr.Args[0]); node != nil && node.Kind == types.Op {
			return "" // see addExtraUseTests
		}
	}
	if guard.Condition > 0 {
		return collapseSpaces(g.suite.Rule.Conditions[guard.Condition-1].Source())
	}
	for _, op := range g.listOps() {
		for _, p := range op.Args {
			isExpression := p.Kind == types.Number && !p.Source.Is(syntax.Unary, "#") && p.Var.Name == ""
			if isExpression && g.model.findDependencies(guard)[p] != 0 {
				return "operand of " + op.Def.Name + " == " + collapseSpaces(p.Source.Source())
			}
		}
	}
	return ""
}

func (g *suiteGenerator) addGuardTests() {
	source := g.model.Source
	for _, guard := range source.Guards {
		text := g.describeGuard(guard)
		if text == "" || g.isGuardTested[text] {
			continue
		}
		relaxed := newOracle(g.model.Table, removeGuard(source, guard))
		target := goal{model: g.model, oracle: relaxed, brokenGuard: guard}
		values, ok := g.findInput(target, g.basic, maxVariantEvaluations)
		if !ok {
			if !slices.Contains(g.suite.UntestedGuards, text) {
				g.suite.UntestedGuards = append(g.suite.UntestedGuards, text)
			}
			continue
		}
		g.isGuardTested[text] = true
		g.addTest(fmt.Sprint("_guard", len(g.isGuardTested)), "`"+text+"` is false.", values, false)
	}
}

// addMismatchTests replaces each constant, repeated name and predicate of the pattern in turn.
func (g *suiteGenerator) addMismatchTests() {
	for _, p := range g.model.Nodes {
		values, source := g.basic.With(key{node: p, role: mismatchRole}, 1), collapseSpaces(p.Source.Source())
		switch isValue := p.Var.Kind == builtin.Value; {
		case p.Kind == types.Literal && p.Var.Kind == builtin.Num:
			g.addTest("_predicate", "The predicate is not `"+source+"`.", values, false)
		case p.Kind == types.Literal && isValue:
			g.addTest("_constant", "The constant is not `"+source+"`.", values, false)
		case p.Kind == types.Same && isValue:
			g.addTest("_different_"+g.model.Names[p], "The occurrences of `"+p.Earlier.Name+"` differ.", values, false)
		case p.Kind == types.Number && isValue && p.Var.Name != "":
			g.addTest("_variable_"+g.model.Names[p], "`"+p.Var.Name+"` is not a constant.", values, false)
		}
	}
}

func (g *suiteGenerator) addExtraUseTests() {
	for _, p := range g.listOps()[1:] {
		name := g.model.Names[p]
		values := g.basic.With(key{node: p, role: extraUseRole}, 1)
		g.addTestOfEitherOutcome("_multi_use_"+name, "`"+name+"` has an extra use.", values)
	}
}

func formatFlag(def *types.Def, flag ir.Flags) string {
	if flag >= ir.FirstUserFlag {
		return def.UserFlags[bits.TrailingZeros32(uint32(flag/ir.FirstUserFlag))]
	}
	return flag.String()
}

func (g *suiteGenerator) addRequiredFlagTests() {
	for _, p := range g.listOps() {
		for _, flag := range concrete.ListFlags((p.Flags | p.NoFlags) & variableFlags) {
			name, relation := formatFlag(p.Def, flag), "without"
			if p.NoFlags.Has(flag) {
				relation = "with"
			}
			suffix := concrete.SanitizeName(fmt.Sprintf("_%s_%s_%s", p.Def.Name, relation, name))
			description := fmt.Sprintf("`%s` %s %s.", p.Def.Name, relation, name)
			g.addTest(suffix, description, g.basic.With(getFlagKey(p, flag), 1), false)
		}
	}
}

// addOptionalFlagTests shows which flags the result keeps: it sets the flags of all ops, and then of each op alone if
// the result reads flags.
func (g *suiteGenerator) addOptionalFlagTests() {
	setFlags := func(ops ...*types.Pattern) assignment {
		values := g.basic
		for _, p := range ops {
			optionalFlags := p.Def.Flags & variableFlags &^ (p.Flags | p.NoFlags | ir.Volatile)
			for _, flag := range concrete.ListFlags(optionalFlags) {
				values = values.With(getFlagKey(p, flag), 1)
			}
		}
		return values
	}
	g.addTestOfEitherOutcome("_flags", "Every op has all of its flags.", setFlags(g.listOps()...))
	readsFlags := false
	g.model.Source.Result.Walk(func(e *types.Expr) { readsFlags = readsFlags || e.Calls(builtin.FlagsOf) })
	for _, p := range g.listOps() {
		if name := g.model.Names[p]; readsFlags {
			g.addTestOfEitherOutcome("_flags_"+name, "Only `"+name+"` has all of its flags.", setFlags(p))
		}
	}
}

func (g *suiteGenerator) addVectorTests() {
	splat := g.basic
	for i, shape := range g.model.Source.Shapes {
		k := key{role: shapeRole, index: i}
		if shape == types.AnyShape && splat[k] == 0 {
			splat = splat.With(k, 1)
		}
	}
	g.addTestOfEitherOutcome("_splat", "Vectors, with splat constants.", splat)
	poisonLane := splat.With(key{role: poisonLaneRole}, 1)
	g.addTestOfEitherOutcome("_splat_poison", "Vectors, with a poison lane in each constant.", poisonLane)
	g.addNonSplatTest(splat)
}

// maxNonSplatAttempts is the number of values for the second lane of a constant from which a search starts.
const maxNonSplatAttempts = 3

// addNonSplatTest changes the second lane of one constant, and searches for second lanes of the others.
func (g *suiteGenerator) addNonSplatTest(splat assignment) {
	const suffix, description = "_non_splat", "Vectors, with different constants in the lanes."
	isSecondLane := func(k key) bool { return k.role == numberRole && k.index == 1 }
	in := g.model.buildInput(splat)
	var unmatched assignment
	for _, v := range in.variables {
		if !isSecondLane(v.Key) || in.root == nil {
			continue
		}
		current := in.values[occurrence{v.Key.node, v.Key.element}]
		if current == nil || current.PoisonFreeNumbers() == nil {
			continue
		}
		isFixed := func(k key) bool { return k == v.Key || !isSecondLane(k) }
		numbers := g.model.ListNumbers(current.Type)
		searchCount := 0
		for index, n := range numbers {
			if n.Eq(current.Lane(0)) {
				continue
			}
			start, maxEvaluations := splat.With(v.Key, index), 0
			if searchCount < maxNonSplatAttempts {
				maxEvaluations = maxVariantEvaluations / maxNonSplatAttempts
			}
			searchCount++
			values, ok := g.findInput(g.getPositiveGoal(isFixed), start, maxEvaluations)
			if ok {
				g.addTest(suffix, description, values, true)
				return
			}
			if unmatched == nil {
				unmatched = start
			}
		}
	}
	if unmatched != nil {
		g.addTest(suffix, description, unmatched, false)
	}
}
