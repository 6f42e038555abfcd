package cpp

import (
	"strings"

	"github.com/rulegen/rulegen/gen/types"
)

// block is a sequence of statements under construction: the body of a case, of a lambda, or of an arm of an `if`.
type block struct {
	parent     *block
	statements []statement
	// mayFail is set if the block, or an arm in it, has a test.
	mayFail bool
	// bindings maps an expression to the local variable that holds it.
	bindings map[*types.Expr]code
	// useCounts holds the number of uses of each expression in the case or the lambda.
	useCounts map[*types.Expr]int
	// index is the parameter of a lambda over indices, and lanes holds the parameters of a lambda over lanes.
	index *types.Var
	lanes map[*types.Expr]code
}

// statement is C++ text, or a test that the rest of its block depends on.
type statement struct {
	text string
	test code
}

func newBlock(parent *block) *block {
	b := &block{parent: parent, bindings: map[*types.Expr]code{}}
	if parent != nil {
		b.useCounts = parent.useCounts
	}
	return b
}

func (b *block) isLambda() bool { return b.index != nil || b.lanes != nil }

func (b *block) addStatement(text string) { b.statements = append(b.statements, statement{text: text}) }

// addTest makes the rest of b conditional on test. It joins consecutive tests with &&.
func (b *block) addTest(test code) {
	b.mayFail = b.mayFail || test != trueCode
	last := len(b.statements) - 1
	switch {
	case test == trueCode:
	case last >= 0 && b.statements[last].text == "":
		b.statements[last].test = newAnd(b.statements[last].test, test)
	default:
		b.statements = append(b.statements, statement{test: test})
	}
}

func (b *block) lookupBinding(e *types.Expr) (code, bool) {
	for ; b != nil; b = b.parent {
		if c, ok := b.bindings[e]; ok {
			return c, true
		}
		// Each lambda over lanes gives its own meaning to the current lane.
		if b.lanes != nil && readsLoopVariable(e, b) {
			break
		}
	}
	return code{}, false
}

// findBindingBlock returns the outermost block in which e has the same value as in b, within the innermost block that
// is not a lambda.
func (b *block) findBindingBlock(e *types.Expr) *block {
	for b.isLambda() && !readsLoopVariable(e, b) {
		b = b.parent
	}
	return b
}

// readsLoopVariable reports whether e depends on a parameter of lambda.
func readsLoopVariable(e *types.Expr, lambda *block) (reads bool) {
	e.Walk(func(e *types.Expr) {
		_, isLane := lambda.lanes[e]
		reads = reads || isLane || e.Form == types.Ref && e.Var == lambda.index
	})
	return reads
}

// formatStatements returns the statements of b, with an `if` around those that follow a test.
func (b *block) formatStatements() string {
	var text strings.Builder
	openBraces := 0
	for _, s := range b.statements {
		if s.text == "" {
			text.WriteString("if (" + s.test.text + ") {\n")
			openBraces++
		} else {
			text.WriteString(s.text + "\n")
		}
	}
	return text.String() + strings.Repeat("}\n", openBraces)
}

// countUses returns the number of references to each expression in roots, which may include nil.
func countUses(roots ...*types.Expr) map[*types.Expr]int {
	counts := map[*types.Expr]int{}
	(&types.Expr{Args: roots}).Walk(func(e *types.Expr) {
		for _, arg := range e.Args {
			counts[arg]++
		}
	})
	return counts
}
