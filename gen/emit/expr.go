package emit

import (
	"fmt"
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

// exprEmitter emits the expressions of one function.
type exprEmitter struct {
	program  *types.Program
	names    nameSet
	varNames map[*types.Var]string
	// domainName is the variable that holds the checked domain of the case.
	domainName string
	// exprNames holds the expressions that a decision tree has loaded into variables.
	exprNames map[*types.Expr]string
	// outlineLaneBody returns a call that replaces the body of a loop over lanes, or nil to keep the body inline.
	outlineLaneBody func(body *types.Expr) *jen.Statement
}

func newExprEmitter(program *types.Program) *exprEmitter {
	return &exprEmitter{
		program:         program,
		names:           nameSet{},
		varNames:        map[*types.Var]string{},
		outlineLaneBody: func(*types.Expr) *jen.Statement { return nil },
	}
}

// declareVar allocates an identifier for v, and returns it.
func (e *exprEmitter) declareVar(v *types.Var) *jen.Statement {
	base := v.Name
	switch {
	case base != "":
	case v.Kind == builtin.Value:
		base = "v"
	default:
		base = "t"
	}
	e.varNames[v] = e.names.allocateName(base)
	return jen.Id(e.varNames[v])
}

func (e *exprEmitter) emitBinding(v *types.Var, value *types.Expr) jen.Code {
	code := e.emitExpr(value) // its loop variables take their names first
	return e.declareVar(v).Op(":=").Add(code)
}

func emitContextParam() jen.Code { return jen.Id(contextName).Add(emitTypeFor[*gofunc.Context]()) }

func emitContextCall(method string, args ...jen.Code) *jen.Statement {
	return jen.Id(contextName).Dot(method).Call(args...)
}

// isBinaryExpr reports whether x is emitted as a binary expression.
func isBinaryExpr(x *types.Expr) bool {
	return x.Form == types.And || x.Form == types.Or || x.Form == types.Call && binaryTemplates[x.Func.ID] != nil
}

// emitOperand returns x, parenthesized if that is needed for the operand of an operator or a selector.
func (e *exprEmitter) emitOperand(x *types.Expr) *jen.Statement {
	isNegativeLiteral := x.Form == types.Lit && x.Kind == builtin.Nat && x.Int < 0
	if e.exprNames[x] == "" && (isBinaryExpr(x) || isNegativeLiteral) {
		return jen.Parens(e.emitExpr(x))
	}
	return e.emitExpr(x)
}

func (e *exprEmitter) emitExprs(exprs []*types.Expr) []jen.Code {
	codes := make([]jen.Code, len(exprs))
	for i, x := range exprs {
		codes[i] = e.emitExpr(x)
	}
	return codes
}

// emitNegation returns !x, with the negation folded into a comparison or another negation.
func (e *exprEmitter) emitNegation(x *types.Expr) *jen.Statement {
	if x.Form == types.Not {
		return e.emitExpr(x.Args[0])
	}
	if x.Form == types.Call && isBinaryExpr(x) {
		return e.buildBinaryCall(x).renderNegation()
	}
	return jen.Op("!").Add(e.emitOperand(x))
}

var loopMethods = map[builtin.Kind]string{
	builtin.Bool:   "ForAll",
	builtin.List:   "CollectInts",
	builtin.Values: "CollectValues",
}

func (e *exprEmitter) emitExpr(x *types.Expr) *jen.Statement {
	if name := e.exprNames[x]; name != "" {
		return jen.Id(name)
	}
	switch x.Form {
	case types.Ref:
		return jen.Id(e.varNames[x.Var])
	case types.Lit:
		return e.emitLiteral(x)
	case types.Call:
		return e.emitCall(x)
	case types.And:
		return e.emitLogicalChain(x, "&&")
	case types.Or:
		return e.emitLogicalChain(x, "||")
	case types.Not:
		if isBinaryExpr(x.Args[0]) {
			return jen.Parens(e.emitNegation(x.Args[0]))
		}
		return e.emitNegation(x.Args[0])
	case types.Cond:
		return jen.Qual(corePath, "ChooseValue").Call(e.emitExprs(x.Args)...)
	case types.Lane:
		return e.emitExpr(x.Args[0]).Dot("Lane").Call(jen.Id(laneIndexName))
	case types.AllLanes:
		return emitContextCall("ForAll", e.emitLaneCount(x.Args[1:]), e.emitLaneClosure(x.Args[0]))
	case types.Const:
		if len(x.Args) == 2 && x.Args[1].Form != types.Let {
			return emitContextCall("SplatConstant", e.emitExprs(x.Args)...)
		}
		return emitContextCall(
			"BuildConstant",
			e.emitExpr(x.Args[0]),
			e.emitLaneCount(x.Args[2:]),
			e.emitLaneClosure(x.Args[1]),
		)
	case types.All, types.Collect:
		return emitContextCall(
			loopMethods[x.Kind],
			e.emitExpr(x.Args[0]),
			e.emitClosure(e.declareVar(x.Var), x.Args[1]),
		)
	case types.ListOf:
		if x.Kind == builtin.List {
			return emitContextCall("NewIntList", e.emitExprs(x.Args)...)
		}
		return emitContextCall("PrependValues", append([]jen.Code{jen.Nil()}, e.emitExprs(x.Args)...)...)
	case types.InDomain:
		return e.emitDomainTest(x.Args)
	case types.Make:
		return emitContextCall("CreateOp", e.emitNewOpArgs(x)...)
	case types.Try:
		return emitContextCall("SimplifyOp", append([]jen.Code{jen.Lit(x.Int)}, e.emitNewOpArgs(x)...)...)
	}
	panic(fmt.Sprintf("emit: the expression form %d cannot occur here", x.Form))
}

// emitLogicalChain flattens nested uses of operator, which is && or ||. It omits repeated terms, which go vet rejects.
func (e *exprEmitter) emitLogicalChain(x *types.Expr, operator string) *jen.Statement {
	chain := &jen.Statement{}
	seen := map[*types.Expr]bool{}
	var addTerm func(term *types.Expr)
	addTerm = func(term *types.Expr) {
		if term.Form == x.Form {
			addTerm(term.Args[0])
			addTerm(term.Args[1])
			return
		}
		if seen[term] {
			return
		}
		if len(seen) > 0 {
			chain.Op(operator)
		}
		seen[term] = true
		if term.Form == types.Or {
			chain.Add(e.emitOperand(term))
		} else {
			chain.Add(e.emitExpr(term))
		}
	}
	addTerm(x)
	return chain
}

// emitClosure returns the body of a loop as a function of index.
func (e *exprEmitter) emitClosure(index *jen.Statement, body *types.Expr) *jen.Statement {
	signature := jen.Func().Params(index.Int()).Add(emitKindType(body.Kind))
	statements := e.emitFuncBody(body)
	if len(statements) == 1 {
		return signature.Values(statements...) // braces on one line
	}
	return signature.Block(statements...)
}

func (e *exprEmitter) emitLaneCount(constants []*types.Expr) jen.Code {
	return emitContextCall("CountLanes", e.emitExprs(constants)...)
}

func (e *exprEmitter) emitLaneClosure(body *types.Expr) *jen.Statement {
	if call := e.outlineLaneBody(body); call != nil {
		return jen.Func().Params(jen.Id(laneIndexName).Int()).Add(emitKindType(body.Kind)).Values(jen.Return(call))
	}
	return e.emitClosure(jen.Id(laneIndexName), body)
}

// emitFuncBody returns a declaration for each leading [types.Let] of body, and a return statement for the rest.
func (e *exprEmitter) emitFuncBody(body *types.Expr) (statements []jen.Code) {
	for ; body.Form == types.Let; body = body.Args[1] {
		statements = append(statements, e.emitBinding(body.Var, body.Args[0]))
	}
	return append(statements, jen.Return(e.emitExpr(body)))
}

func (e *exprEmitter) emitLiteral(x *types.Expr) *jen.Statement {
	switch x.Kind {
	case builtin.Bool:
		return jen.Lit(x.Int != 0)
	case builtin.Flags:
		return emitBitSet(ir.Flags(x.Int))
	case builtin.Format:
		return emitEnum(ir.Format(x.Int))
	case builtin.Opcode:
		return e.emitOpcode(x.Int)
	case builtin.Type:
		return jen.Nil()
	case builtin.Real:
		if x.Real == 0 || math.IsInf(x.Real, 0) || math.IsNaN(x.Real) { // Go constants cannot express -0, Inf or NaN
			return jen.Qual("math", "Float64frombits").Call(jen.Id(fmt.Sprintf("%#x", math.Float64bits(x.Real))))
		}
		return jen.Lit(x.Real)
	}
	return jen.Lit(x.Int)
}

// emitOpcode returns code, with the name of its op in a comment.
func (e *exprEmitter) emitOpcode(code int) *jen.Statement {
	return jen.Lit(code).Comment("/* " + e.program.Codes[code].Name + " */")
}

// domainArgumentFields maps the kind of a variable to the field of [domain.Argument] that holds it.
var domainArgumentFields = map[builtin.Kind]string{
	builtin.Value: "Type", builtin.Type: "Type", builtin.Values: "Values", builtin.List: "List", builtin.Nat: "Nat",
}

func (e *exprEmitter) emitDomainTest(refs []*types.Expr) *jen.Statement {
	arguments := []jen.Code{jen.Id(e.domainName)}
	for _, ref := range refs {
		value := e.emitExpr(ref)
		if ref.Kind == builtin.Value {
			value = value.Dot("Type")
		}
		argument := emitTypeFor[domain.Argument]().Values(emitField(domainArgumentFields[ref.Kind], value))
		arguments = append(arguments, argument)
	}
	return emitContextCall("InDomain", arguments...)
}

// attrFields maps the kind of a parameter to the field of [ir.Attrs] that holds it.
var attrFields = map[ir.ParamKind]string{
	ir.IntPred: "Pred", ir.FloatPred: "Pred", ir.TypeAttr: "Elem", ir.ListAttr: "List", ir.NatAttr: "Nat",
}

// emitNewOpArgs returns the arguments that describe the op of x, a [types.Make] or a [types.Try], to the context.
func (e *exprEmitter) emitNewOpArgs(x *types.Expr) []jen.Code {
	var attrs, operands []jen.Code
	for i, param := range x.Def.Params {
		arg := x.Args[3+i]
		switch {
		case param.Kind == ir.Operand:
			operands = append(operands, e.emitExpr(arg))
		case param.Kind == ir.Operands && arg.Form == types.ListOf:
			operands = append(operands, e.emitExprs(arg.Args)...)
		case param.Kind == ir.Operands:
			list := emitContextCall("PrependValues", append([]jen.Code{e.emitExpr(arg)}, operands...)...)
			operands = []jen.Code{list.Op("...")}
		case arg.Kind == builtin.Num:
			attrs = append(attrs, emitField(attrFields[param.Kind], jen.Qual(irPath, "PredOf").Call(e.emitExpr(arg))))
		default:
			attrs = append(attrs, emitField(attrFields[param.Kind], e.emitExpr(arg)))
		}
	}
	return append([]jen.Code{
		e.emitExpr(x.Args[0]), e.emitOpcode(int(x.Def.Code)), e.emitExpr(x.Args[1]), e.emitExpr(x.Args[2]),
		emitTypeFor[ir.Attrs]().Values(attrs...),
	}, operands...)
}
