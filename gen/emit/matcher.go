package emit

import (
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/runtime/match"
)

// matcherFile emits matchers into one file of a package.
type matcherFile struct {
	*jen.File
	program *types.Program
	*goPackage
}

// emitMatcher emits the variable name for m, and the functions of its cases. tree is its Find function.
func (f *matcherFile) emitMatcher(m *plan.Matcher, name string, tree jen.Code) {
	const variantsPerLine = 6
	// The statement is created first so that it precedes the functions in the file.
	declaration := f.Line().Commentf("%s holds the rules whose root is %s.", name, m.Def.Name).Line()
	data := gofunc.ConvertMatcher(m)
	var cases, variants []jen.Code
	for i, c := range data.Cases {
		cases = append(cases, f.emitCase(c, m.Cases[i]))
	}
	for _, v := range m.Variants {
		variants = append(variants,
			jen.Values(emitField("Case", jen.Lit(v.Case)), emitField("Swap", jen.Lit(int(v.Swap)))))
	}
	declaration.Var().Id(name).Op("=").Add(emitMultiline(emitTypeFor[match.Matcher](),
		emitField("Code", jen.Lit(int(m.Code))),
		emitField("Demand", emitEnum(data.Demand)),
		emitField("Find", tree),
		emitField("Cases", emitMultiline(emitTypeFor[[]match.Case](), cases...)),
		emitField("Variants", emitWrapped(emitTypeFor[[]match.Variant](), variantsPerLine, variants))))
}

// emitCase returns the literal for data. Cases of one declaration that lower to the same code share their function.
func (f *matcherFile) emitCase(data match.Case, c *plan.Case) jen.Code {
	apply := f.declareOnce(encodeCase(c), "try"+toExportedName(data.Rule),
		func(name string) { f.emitCaseFunc(name, c) })
	return jen.Values(
		emitField("Rule", jen.Lit(data.Rule)),
		emitField("Apply", jen.Id(apply)),
		emitField("Dialect", jen.Lit(int(data.Dialect))),
		emitField("Traits", emitBitSet(data.Traits)))
}

// emitSourceComment emits source as an indented comment, with a space for each character that is not printable.
func (f *matcherFile) emitSourceComment(source string) {
	replaceUnprintable := func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}
	for line := range strings.SplitSeq(source, "\n") {
		f.Comment("//\t" + strings.TrimRight(strings.Map(replaceUnprintable, line), " "))
	}
}

func (f *matcherFile) emitCaseFunc(name string, c *plan.Case) {
	f.Line().Commentf("%s is %s:", name, c.Source.Rule.Name)
	f.Comment("//")
	f.emitSourceComment(c.Source.Rule.Decl.Source())
	declaration := f.Func().Id(name) // precedes the functions that are outlined from it
	e := newExprEmitter(f.program)
	e.outlineLaneBody = func(body *types.Expr) *jen.Statement { return f.outlineLaneBody(e, c, body) }
	if c.Source.Domain != nil {
		e.domainName = f.declareDomain(c.Source.Domain)
		e.names[e.domainName] = true
	}
	e.varNames[c.Root] = e.names.allocateName("root")
	params := []jen.Code{
		emitContextParam(),
		jen.Id("root").Add(emitKindType(builtin.Value)),
		e.declareVar(c.Swap).Int(),
	}
	body := e.emitSteps(c.Steps)
	switch {
	case c.Results == nil:
		body = append(body, jen.Return(emitContextCall("EraseRoot")))
	case c.Results[0].Form == types.Make:
		body = append(body, jen.Return(emitContextCall("YieldNewOp", e.emitNewOpArgs(c.Results[0])...)))
	default:
		body = append(body, jen.Return(emitContextCall("YieldValue", e.emitExpr(c.Results[0]))))
	}
	declaration.Params(params...).Add(emitTypeFor[match.Outcome]()).Block(body...)
}

func (e *exprEmitter) emitSteps(steps []plan.Step) (statements []jen.Code) {
	for _, s := range steps {
		if s.Var != nil {
			statements = append(statements, e.emitBinding(s.Var, s.Expr))
			continue
		}
		outcome := gofunc.GetFailureOutcome(s)
		result := emitEnum(outcome)
		if outcome > 0 { // the number of a guard
			result = jen.Lit(int(outcome))
		}
		statements = append(statements, jen.If(e.emitNegation(s.Expr)).Block(jen.Return(result)))
	}
	return statements
}
