package emit

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// dialectFile emits the definitions of the ops of a dialect, and a constructor for each.
type dialectFile struct {
	*jen.File
	program *types.Program
	names   nameSet
}

// isStandardDialect reports whether d equals the dialect that is already generated under [standardPath].
func isStandardDialect(d *types.Dialect) bool {
	isOnDisk := func(def *types.Def) bool { return !def.Decl.Pos.File.Embedded }
	return !d.Amended && len(d.Defs) > 0 && !slices.ContainsFunc(d.Defs, isOnDisk)
}

// computeVersionName returns the name of a constant in the package of d. It contains a hash of the opcode numbering,
// on which generated matchers depend.
func computeVersionName(d *types.Dialect) string {
	text := fmt.Append(nil, d.Index)
	for _, def := range d.Defs {
		text = fmt.Append(text, " ", def.Name, def.Code, len(def.Params), len(def.Results))
	}
	hash := fnv.New32a()
	hash.Write(text)
	return fmt.Sprintf("Numbering%08X", hash.Sum32())
}

// emitDialect emits the package for d. table is d as [plan.BuildTable] builds it.
func (f *dialectFile) emitDialect(d *types.Dialect, table *ir.Dialect) {
	f.names.allocateName("Dialect")
	version := f.names.allocateName(computeVersionName(d))
	f.Commentf("%s prevents code that was generated for other opcodes from building with this package.", version)
	f.Const().Id(version).Op("=").True().Line()
	declaration := f.Commentf("Dialect is the dialect %s.", d.Name).Line() // precedes the ops
	var ops, byCode []jen.Code
	for i, def := range d.Defs {
		constructorName := f.names.allocateName(toExportedName(def.Name))
		defName := f.names.allocateName("def" + constructorName)
		f.emitConstructor(constructorName, defName, def)
		f.emitDefinition(defName, def)
		ops = append(ops, jen.Op("&").Id(defName))
		if table.Op(def.Code) == table.Ops[i] {
			byCode = append(byCode, jen.Lit(int(def.Code)).Op(":").Op("&").Id(defName))
		}
	}
	declaration.Var().Id("Dialect").Op("=").Add(emitMultiline(emitTypeFor[ir.Dialect](),
		emitField("Name", jen.Lit(d.Name)),
		emitField("FoldsPoison", jen.Lit(d.FoldsPoison)),
		emitField("ConstExprs", jen.Lit(d.ConstExprs)),
		emitField("Ops", emitMultiline(emitTypeFor[[]*ir.OpDef](), ops...)),
		emitField("ByCode", emitMultiline(emitTypeFor[[]*ir.OpDef](), byCode...))))
}

func (f *dialectFile) emitConstructor(name, defName string, def *types.Def) {
	locals := nameSet{"builder": true, defName: true}
	params := []jen.Code{jen.Id("builder").Add(emitTypeFor[ir.Builder]())}
	var attrs, operands, resultTypes []jen.Code
	var variadicOperands jen.Code
	for _, result := range def.Results {
		if def.InferType == nil || len(def.Results) > 1 {
			id := locals.allocateName(result.Name)
			params = append(params, jen.Id(id).Add(emitTypeFor[*ir.Type]()))
			resultTypes = append(resultTypes, jen.Id(id))
		}
	}
	for i, p := range def.Params {
		id := locals.allocateName(p.Name)
		typ := emitKindType(def.Vars[i].Kind)
		switch p.Kind {
		case ir.Operand:
			operands = append(operands, jen.Id(id))
		case ir.Operands:
			variadicOperands = jen.Id(id).Op("...")
		case ir.IntPred, ir.FloatPred:
			typ = emitTypeFor[ir.Pred]()
			fallthrough
		default:
			attrs = append(attrs, emitField(attrFields[p.Kind], jen.Id(id)))
		}
		params = append(params, jen.Id(id).Add(typ))
	}
	operandList := emitKindType(builtin.Values).Values(operands...)
	if variadicOperands != nil {
		operandList = jen.Append(operandList, variadicOperands)
	}
	args := []jen.Code{jen.Op("&").Id(defName), emitTypeFor[ir.Attrs]().Values(attrs...), operandList}
	f.Line().Commentf("%s creates %s at the builder's insertion point, or returns the value that it folds to.",
		name, def.Name)
	f.Func().Id(name).Params(params...).Params(emitKindType(builtin.Value), jen.Error()).Block(
		jen.Return(jen.Id("builder").Dot("Create").Call(append(args, resultTypes...)...)))
}

func (f *dialectFile) emitDefinition(name string, def *types.Def) {
	var userFlags, params, results []jen.Code
	for _, flag := range def.UserFlags {
		userFlags = append(userFlags, jen.Lit(flag))
	}
	for _, p := range def.Params {
		params = append(params, jen.Values(
			emitField("Name", jen.Lit(p.Name)),
			emitField("Kind", emitEnum(p.Kind)),
			emitField("TypeVar", jen.Lit(p.TypeVar)),
		))
	}
	op := plan.BuildOp(def)
	for i, r := range def.Results {
		result := []jen.Code{
			emitField("Name", jen.Lit(r.Name)),
			emitField("TypeVar", jen.Lit(r.TypeVar)),
			emitField("Code", jen.Lit(int(r.Code))),
		}
		if op.Evals != nil {
			result = append(result, emitField("Eval", f.emitLaneFunc(op.Evals[i])))
		}
		results = append(results, jen.Values(result...))
	}
	var fields []jen.Code
	addField := func(name string, isSet bool, value jen.Code) {
		if isSet {
			fields = append(fields, emitField(name, value))
		}
	}
	addField("Name", true, jen.Lit(def.Name))
	addField("Spelling", true, jen.Lit(def.Spelling))
	addField("Code", true, jen.Lit(int(def.Code)))
	addField("Format", def.Format != "", jen.Lit(def.Format))
	addField("Dialect", def.Dialect != 0, jen.Lit(def.Dialect))
	addField("Kind", def.Kind != ir.UnknownKind, emitEnum(def.Kind))
	addField("ReductionOp", def.ReductionOp != 0, jen.Lit(int(def.ReductionOp)))
	addField("Traits", def.Traits != 0, emitBitSet(def.Traits))
	addField("Effects", def.Effects != 0, emitBitSet(def.Effects))
	addField("Flags", def.Flags != 0, emitBitSet(def.Flags))
	addField("UserFlags", userFlags != nil, jen.Index().String().Values(userFlags...))
	addField("PropagatesPoison", def.PropagatesPoison != 0, jen.Lit(int(def.PropagatesPoison)))
	addField("Params", params != nil, emitTypeFor[[]ir.Param]().Values(params...))
	addField("Results", results != nil, emitTypeFor[[]ir.Result]().Values(results...))
	addField("Infer", op.Infer != nil, f.emitOpFunc(op.Infer))
	addField("Valid", op.Valid != nil, f.emitOpFunc(op.Valid))
	addField("Requires", op.Requires != nil, f.emitOpFunc(op.Requires))
	f.Line().Var().Id(name).Op("=").Add(emitMultiline(emitTypeFor[ir.OpDef](), fields...))
}

// emitOpFunc returns body as a function of an [ir.Op], or nil if body is nil.
func (f *dialectFile) emitOpFunc(body *plan.Body) jen.Code {
	if body == nil {
		return nil
	}
	e := newExprEmitter(f.program)
	e.varNames[body.Root] = e.names.allocateName("op") + ".Result(0)"
	statements := e.emitSteps(body.Steps)
	statements = append(statements, jen.Return(e.emitExpr(body.Results[0])))
	signature := jen.Func().Params(jen.Id("op").Add(emitTypeFor[*ir.Op]())).Add(emitKindType(body.Results[0].Kind))
	return signature.Block(statements...)
}

// emitLaneFunc returns body as a function that folds an [ir.Lane].
func (f *dialectFile) emitLaneFunc(body *plan.Body) jen.Code {
	e := newExprEmitter(f.program)
	e.varNames[body.Root] = "lane.Op.Result(0)"
	statements := e.emitSteps(body.Steps)
	for i, name := range []string{"Value", "Poison", "Undefined"} {
		statements = append(statements, jen.Id("lane").Dot(name).Op("=").Add(e.emitExpr(body.Results[i])))
	}
	return jen.Func().Params(jen.Id("lane").Add(emitTypeFor[*ir.Lane]())).Block(statements...)
}
