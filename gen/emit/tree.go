package emit

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

const (
	// maxTreeFuncLines is the approximate line limit of one function of a decision tree. Go compiles long functions
	// slowly.
	maxTreeFuncLines = 400
	// minOutlinedTreeLines is the line count from which a subtree is worth a function of its own.
	minOutlinedTreeLines = 9
)

// treeEmitter emits the decision tree of a matcher, as several functions if it is large.
type treeEmitter struct {
	*matcherFile
	*plan.Matcher
	baseName string
}

func estimateLineCount(n *plan.Node) int {
	count := len(n.Variants)
	for _, t := range n.Tests {
		count += 3
		for _, b := range t.Branches {
			count += 1 + estimateLineCount(b.Node)
		}
	}
	return count
}

func (t *treeEmitter) emitFunc(name string, n *plan.Node) {
	e := newExprEmitter(t.program)
	e.varNames[t.Root] = e.names.allocateName("root")
	e.exprNames = map[*types.Expr]string{}
	declaration := t.Line().Func().Id(name) // precedes the functions that are outlined from it
	declaration.Params(
		jen.Id("root").Add(emitKindType(builtin.Value)), jen.Id("found").Add(emitTypeFor[*match.Candidates]()))
	remainingLines := maxTreeFuncLines
	declaration.Block(t.emitNode(e, n, &remainingLines)...)
}

// emitNode returns the statements for n. It decrements remainingLines, and outlines the subtrees that exceed it.
func (t *treeEmitter) emitNode(e *exprEmitter, n *plan.Node, remainingLines *int) (statements []jen.Code) {
	outer := e.exprNames
	e.exprNames = maps.Clone(outer)
	defer func() { e.exprNames = outer }()
	for _, v := range n.Variants {
		rule := t.Cases[t.Variants[v].Case].Source.Rule
		statements = append(statements, jen.Id("found").Dot("Add").Call(jen.Lit(v)).Comment(rule.Name))
	}
	*remainingLines -= len(n.Variants)
	for i, test := range n.Tests {
		if *remainingLines <= 0 {
			return append(statements, t.outlineNode(&plan.Node{Tests: n.Tests[i:]}))
		}
		*remainingLines -= 3 + 2*len(test.Branches)
		statements = append(statements, e.emitOperandLoads(test.Subject)...)
		statements = append(statements, t.emitTest(e, test, remainingLines))
	}
	return statements
}

func (t *treeEmitter) emitTest(e *exprEmitter, test *plan.Test, remainingLines *int) jen.Code {
	emitBranch := func(b plan.Branch) []jen.Code {
		if lineCount := estimateLineCount(b.Node); lineCount > *remainingLines && lineCount >= minOutlinedTreeLines {
			return []jen.Code{t.outlineNode(b.Node)}
		}
		return t.emitNode(e, b.Node, remainingLines)
	}
	if test.Subject.Kind == builtin.Bool {
		return jen.If(e.emitExpr(test.Subject)).Block(emitBranch(test.Branches[0])...)
	}
	var cases []jen.Code
	for _, b := range test.Branches {
		cases = append(cases, jen.Case(e.emitCaseLabel(test.Subject, b.Value)).Block(emitBranch(b)...))
	}
	return jen.Switch(e.emitExpr(test.Subject)).Block(cases...)
}

// outlineNode emits a function for n, and returns a call of it.
func (t *treeEmitter) outlineNode(n *plan.Node) jen.Code {
	name := t.names.allocateName(t.baseName)
	t.emitFunc(name, n)
	return jen.Id(name).Call(jen.Id("root"), jen.Id("found"))
}

// emitCaseLabel returns value, with the name of the op or predicate that it denotes for subject in a comment.
func (e *exprEmitter) emitCaseLabel(subject *types.Expr, value int) jen.Code {
	switch {
	case subject.Calls(builtin.OpcodeOf):
		return e.emitOpcode(value)
	case subject.Calls(builtin.PredCode):
		names := strings.Trim(ir.IntPredNames[value]+", "+ir.FloatPredNames[value], ", ")
		return jen.Lit(value).Comment("/* " + names + " */")
	}
	return jen.Lit(value)
}

// emitOperandLoads declares a variable for each operand that subject reads and that is not in one yet. The name is the
// path from the root: x01 is operand 1 of operand 0.
func (e *exprEmitter) emitOperandLoads(subject *types.Expr) (statements []jen.Code) {
	if e.exprNames[subject] != "" {
		return nil
	}
	for _, arg := range subject.Args {
		statements = append(statements, e.emitOperandLoads(arg)...)
	}
	if !subject.Calls(builtin.Operand) {
		return statements
	}
	index := subject.Args[1].Int
	name := cmp.Or(e.exprNames[subject.Args[0]], "x") + strconv.Itoa(index%10)
	if index > 9 {
		name = e.names.allocateName(name + "_")
	}
	statements = append(statements, jen.Id(name).Op(":=").Add(e.emitExpr(subject)))
	e.exprNames[subject] = name
	return statements
}
