package emit

import (
	"go/token"
	goruntime "runtime"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/types"
)

// binaryExpr is a Go binary expression that has not been rendered, so that a comparison can still be negated.
type binaryExpr struct {
	left     jen.Code
	operator token.Token
	right    jen.Code
}

var negatedComparisons = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.LEQ: token.GTR,
}

// renderNegation returns the negation of b, which is a comparison of operands that cannot be NaN.
func (b binaryExpr) renderNegation() *jen.Statement {
	b.operator = negatedComparisons[b.operator]
	return b.renderExpr()
}

func (b binaryExpr) renderExpr() *jen.Statement {
	return jen.Add(b.left).Op(b.operator.String()).Add(b.right)
}

// operands are the arguments of a template, each parenthesized if it needs to be.
type operands = []*jen.Statement

func newInfixTemplate(operator token.Token) func(operands) binaryExpr {
	return func(x operands) binaryExpr { return binaryExpr{x[0], operator, x[1]} }
}

func newScalarKindTemplate(kind string) func(operands) binaryExpr {
	return func(x operands) binaryExpr {
		return binaryExpr{selectField(x[0], "Scalar.Kind"), token.EQL, jen.Qual(irPath, kind)}
	}
}

// binaryTemplates holds the built-in functions that are emitted inline as a binary expression.
var binaryTemplates = map[builtin.ID]func(operands) binaryExpr{
	builtin.BoolEq:    newInfixTemplate(token.EQL),
	builtin.NatEq:     newInfixTemplate(token.EQL),
	builtin.TypeEq:    newInfixTemplate(token.EQL),
	builtin.ValueEq:   newInfixTemplate(token.EQL),
	builtin.FlagsEq:   newInfixTemplate(token.EQL),
	builtin.NatAdd:    newInfixTemplate(token.ADD),
	builtin.NatSub:    newInfixTemplate(token.SUB),
	builtin.NatMul:    newInfixTemplate(token.MUL),
	builtin.NatLT:     newInfixTemplate(token.LSS),
	builtin.NatLE:     newInfixTemplate(token.LEQ),
	builtin.FlagsAnd:  newInfixTemplate(token.AND),
	builtin.FlagsOr:   newInfixTemplate(token.OR),
	builtin.IsInt:     newScalarKindTemplate("Integer"),
	builtin.IsFloat:   newScalarKindTemplate("Float"),
	builtin.IsPointer: newScalarKindTemplate("Pointer"),
	builtin.IsVector: func(x operands) binaryExpr {
		return binaryExpr{x[0].Dot("Kind"), token.EQL, jen.Qual(irPath, "Vector")}
	},
	builtin.IsNonNil: func(x operands) binaryExpr { return binaryExpr{x[0], token.NEQ, jen.Nil()} },
	builtin.SwapBit:  func(x operands) binaryExpr { return binaryExpr{x[0].Op(">>").Add(x[1]), token.AND, jen.Lit(1)} },
}

func newFieldTemplate(path string) func(operands) *jen.Statement {
	return func(x operands) *jen.Statement { return selectField(x[0], path) }
}

// primaryTemplates holds the built-in functions that are emitted inline as a primary expression.
var primaryTemplates = map[builtin.ID]func(operands) *jen.Statement{
	builtin.ElemOf:     newFieldTemplate("Op.Attrs.Elem"),
	builtin.FlagsOf:    newFieldTemplate("Op.Flags"),
	builtin.FormatOf:   newFieldTemplate("Format"),
	builtin.IsIndex:    newFieldTemplate("Index"),
	builtin.ListOf:     newFieldTemplate("Op.List"),
	builtin.NatOf:      newFieldTemplate("Op.Nat"),
	builtin.ScalarType: newFieldTemplate("Scalar"),
	builtin.TypeOf:     newFieldTemplate("Type"),
	builtin.Width:      newFieldTemplate("Bits"),

	builtin.ListLen:      func(x operands) *jen.Statement { return jen.Len(x[0]) },
	builtin.ValuesLen:    func(x operands) *jen.Statement { return jen.Len(x[0]) },
	builtin.ValuesAt:     func(x operands) *jen.Statement { return x[0].Index(x[1]) },
	builtin.Operands:     func(x operands) *jen.Statement { return selectField(x[0], "Op.Args").Index(x[1].Op(":")) },
	builtin.OperandCount: func(x operands) *jen.Statement { return jen.Len(selectField(x[0], "Op.Args")) },
	builtin.PredCode:     func(x operands) *jen.Statement { return jen.Int().Call(selectField(x[0], "Op.Pred")) },
	builtin.OpcodeOf:     func(x operands) *jen.Statement { return jen.Int().Call(x[0].Dot("Code")) },
	builtin.LaneOperand:  func(x operands) *jen.Statement { return jen.Id("lane").Dot("Args").Index(x[0]) },
	builtin.LaneIsPoison: func(x operands) *jen.Statement { return jen.Id("lane").Dot("IsPoison").Index(x[0]) },
}

// selectField appends the selectors of a dotted field path, which may be empty, to x.
func selectField(x *jen.Statement, path string) *jen.Statement {
	if path == "" {
		return x
	}
	for name := range strings.SplitSeq(path, ".") {
		x = x.Dot(name)
	}
	return x
}

func (e *exprEmitter) emitOperands(args []*types.Expr) operands {
	list := make(operands, len(args))
	for i, arg := range args {
		list[i] = e.emitOperand(arg)
	}
	return list
}

// buildBinaryCall returns x, a call that has an entry in binaryTemplates, as a binary expression.
func (e *exprEmitter) buildBinaryCall(x *types.Expr) binaryExpr {
	return binaryTemplates[x.Func.ID](e.emitOperands(x.Args))
}

func (e *exprEmitter) emitCall(x *types.Expr) *jen.Statement {
	if isBinaryExpr(x) {
		return e.buildBinaryCall(x).renderExpr()
	}
	if template := primaryTemplates[x.Func.ID]; template != nil {
		return template(e.emitOperands(x.Args))
	}
	args := e.emitExprs(x.Args)
	if x.Func.ID == builtin.External {
		return jen.Qual(x.Func.GoPackage, x.Func.GoName).Call(args...)
	}
	f := gofunc.Lookup(x.Func.ID)
	symbol := resolveSymbol(f)
	switch {
	case f.HasReceiver && symbol.isMethod:
		return selectField(jen.Id(contextName), f.ReceiverPath).Dot(symbol.name).Call(args...)
	case symbol.isMethod:
		return e.emitOperand(x.Args[0]).Dot(symbol.name).Call(args[1:]...)
	}
	return jen.Qual(symbol.importPath, symbol.name).Call(args...)
}

// goSymbol is the name of a Go function or method.
type goSymbol struct {
	importPath, name string
	isMethod         bool
}

// resolveSymbol parses the linker name of f: path/pkg.Func, path/pkg.Type.Method or path/pkg.(*Type).Method.
func resolveSymbol(f *gofunc.Func) goSymbol {
	name := goruntime.FuncForPC(f.Value.Pointer()).Name()
	base := strings.LastIndex(name, "/") + 1
	parts := strings.Split(name[base:], ".")
	return goSymbol{importPath: name[:base] + parts[0], name: parts[len(parts)-1], isMethod: len(parts) > 2}
}
