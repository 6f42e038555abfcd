package alive

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

var (
	errIllTyped = errors.New("the pattern is ill typed")
	errDeclines = errors.New("the rule does not fire")
	// errRestart means that caseModel.hasExplicitPoison has grown.
	errRestart = errors.New("an input needs explicit poison")
)

// abort is the panic value that ends a translation.
type abort struct{ err error }

// failInexpressible ends the translation, with the cause for the user.
func failInexpressible(format string, args ...any) { panic(abort{fmt.Errorf(format, args...)}) }

// term is the value of an expression. A condition, a nat, a number and a value are all IR values.
type term struct {
	value *ir.Value
	typ   *ir.Type
	list  []int
	flags flagSet
	real  float64
}

// flagSet maps each flag that may be set to the condition that it is.
type flagSet map[ir.Flags]*ir.Value

// scope holds the variables of a case, a contract or a definition, and the expressions that were translated in it.
type scope struct {
	variables map[*types.Var]term
	terms     map[*types.Expr]term
}

func newScope() *scope { return &scope{map[*types.Var]term{}, map[*types.Expr]term{}} }

// operation describes the op that computes a value, whose flags may be conditional.
type operation struct {
	def   *types.Def
	args  []term
	flags flagSet
}

// translator builds one function that holds the source, the assumptions and the target of a pair.
type translator struct {
	*caseModel
	evaluator *concrete.Evaluator
	types     typeAssignment
	variant   variant

	function *concrete.Function
	// builder creates the ops of the rule as they are, and foldingBuilder the ops that compute numbers.
	builder, foldingBuilder ir.Builder
	caseScope               *scope
	source, target          *ir.Value
	assumptions             []*ir.Value

	numberOps  map[numberOpKey]*ir.Value
	operations map[*ir.Value]operation
	// nodes maps a matched value to its node, and inputs a parameter that may be poison or undef to its variable.
	nodes  map[*ir.Value]*types.Pattern
	inputs map[*ir.Value]*types.Var
	// shadows caches the results of getShadow.
	shadows map[*ir.Value]shadow
	// nonPoisonParameters may be undef but not poison.
	nonPoisonParameters []*ir.Value
	// bestResults maps the parameter for the result of a query to its most precise value.
	bestResults  map[*ir.Value]*ir.Value
	demandedBits *ir.Value

	// branches encodes the form of the result, which depends on the types only if hasTypeBranch is set.
	branches      string
	hasTypeBranch bool
}

// translateCase instantiates m. The error is errIllTyped, errDeclines, or the reason why no pair can express m.
func translateCase(m *caseModel, e *concrete.Evaluator, assignment typeAssignment, v variant) (*translator, error) {
	for {
		t := newTranslator(m, e)
		t.types, t.variant = assignment, v
		if err := t.translatePair(); !errors.Is(err, errRestart) {
			return t, err
		}
	}
}

func newTranslator(m *caseModel, evaluator *concrete.Evaluator) *translator {
	t := &translator{
		caseModel:   m,
		evaluator:   evaluator,
		function:    m.NewFunction("pair", nil),
		caseScope:   newScope(),
		numberOps:   map[numberOpKey]*ir.Value{},
		operations:  map[*ir.Value]operation{},
		nodes:       map[*ir.Value]*types.Pattern{},
		inputs:      map[*ir.Value]*types.Var{},
		shadows:     map[*ir.Value]shadow{},
		bestResults: map[*ir.Value]*ir.Value{},
	}
	t.builder = ir.Builder{}.AtEnd(t.function.Body.Entry())
	t.foldingBuilder = t.builder
	t.foldingBuilder.Folder = evaluator.NewFolder(t.function)
	return t
}

func (t *translator) translatePair() (err error) {
	defer func() {
		recovered := recover()
		if aborted, ok := recovered.(abort); ok {
			err = aborted.err
		} else if recovered != nil {
			panic(recovered)
		}
	}()
	source := t.Source
	if t.Table.Dialects[source.Root.Dialect] != t.LLVM {
		failInexpressible("its root is not an op of LLVM IR")
	}
	if source.Demand == types.DemandedLanes {
		failInexpressible("it depends on the demanded lanes")
	}
	for _, p := range t.Nodes {
		if p.Kind == types.Op {
			t.lookupDef(p.Def)
		}
	}
	t.source = t.translatePattern(source.Pattern).value
	for _, p := range t.Nodes {
		// A vector constant may have poison lanes. An ill-typed pattern has already been skipped.
		matched := t.translatePattern(p)
		if p.Kind == types.Number {
			requireScalar(matched.value.Type)
		}
	}
	if source.Demand == types.DemandedBits {
		t.demandedBits = t.addNumberParameter(t.source.Type, "demanded")
	}
	for _, g := range source.Guards {
		t.assumeGuard(g)
	}
	t.requireDomain()
	t.target = t.translateExpr(source.Result, t.caseScope).value
	if t.target.Type != t.source.Type {
		return errDeclines
	}
	if t.demandedBits != nil {
		t.source = t.createNumberOp(ir.And, t.source, t.demandedBits)
		t.target = t.createNumberOp(ir.And, t.target, t.demandedBits)
	}
	t.assumeParametersNotPoison()
	return nil
}

func (t *translator) requireDomain() {
	var arguments []domain.Argument
	for _, v := range t.Source.DomainArguments {
		bound := t.caseScope.variables[v]
		argument := domain.Argument{Type: bound.typ, List: bound.list}
		switch v.Kind {
		case builtin.Value:
			argument.Type = bound.value.Type
		case builtin.Nat:
			argument.Nat = getConstantNat(bound.value)
		}
		arguments = append(arguments, argument)
	}
	if t.Source.Domain.Lookup(arguments...) != domain.Inside {
		panic(abort{errDeclines})
	}
}

func isValue(p *types.Pattern) bool { return p.Var.Kind == builtin.Value }

// translatePattern returns the most general term that matches p, and binds the variables of p.
func (t *translator) translatePattern(p *types.Pattern) term {
	variables := t.caseScope.variables
	if bound, isBound := variables[p.Var]; isBound {
		return bound
	}
	variables[p.Var] = term{} // a pattern that contains itself has no value
	var result term
	switch alias := t.Aliases[p]; {
	case alias != nil:
		result = t.translatePattern(alias)
	case p.Kind == types.Same:
		failInexpressible("it matches a value against the result of a query")
	case p.Kind == types.Op:
		result.value = t.translateOpPattern(p)
		t.nodes[result.value] = p
	case isValue(p):
		result.value = t.translateLeaf(p)
		t.nodes[result.value] = p
	default:
		result = t.translateAttribute(p)
	}
	variables[p.Var] = result
	return result
}

func (t *translator) getType(p *types.Pattern) *ir.Type {
	element, laneCount := t.types.elements[p.Type.Elem], t.types.laneCounts[p.Type.Shape]
	switch {
	case laneCount == 0:
		return element
	case element.IsAggregate():
		panic(abort{errIllTyped})
	}
	return element.Vector(laneCount)
}

func (t *translator) translateLeaf(p *types.Pattern) *ir.Value {
	typ := t.getType(p)
	switch p.Kind {
	case types.Any:
		return t.addInput(typ, t.Names[p], p.Var)
	case types.Number:
		return t.function.AddParameter(typ, t.Names[p], ir.Facts{NoUndef: true})
	case types.Literal:
		return typ.Int(p.Int)
	case types.Poison:
		return typ.Poison()
	case types.Undef:
		return typ.Undef()
	case types.Zero:
		return typ.Zero()
	}
	failInexpressible("it matches any number of lanes")
	return nil
}

// addNumberParameter adds a parameter that is neither poison nor undef.
func (t *translator) addNumberParameter(typ *ir.Type, name string) *ir.Value {
	requireScalar(typ)
	return t.function.AddParameter(typ, name, ir.Facts{NoUndef: true})
}

func requireScalar(typ *ir.Type) {
	if typ.Kind == ir.Vector {
		failInexpressible("it computes with the lanes of a vector")
	}
}

func (t *translator) translateAttribute(p *types.Pattern) (result term) {
	switch kind := p.Var.Kind; {
	case kind == builtin.Num && p.Kind == types.Literal:
		result.value = t.newNumber(ir.Pred(p.Int).Num())
	case kind == builtin.Num:
		result.value = t.newNumber(t.variant.predicates[p].Num())
	case kind == builtin.Nat && p.Kind == types.Literal:
		result.value = t.newNat(p.Int)
	case kind == builtin.List && p.Kind == types.Elements:
		for _, arg := range p.Args {
			result.list = append(result.list, getConstantNat(t.translatePattern(arg).value))
		}
	default:
		failInexpressible("it matches any %s, which cannot be a parameter", kind)
	}
	return result
}

func (t *translator) translateOpPattern(p *types.Pattern) *ir.Value {
	op := operation{def: p.Def, flags: t.convertFlags(p.Flags)}
	for _, arg := range p.Args {
		op.args = append(op.args, t.translatePattern(arg))
	}
	var typ *ir.Type
	if hasExplicitType(p) {
		typ = t.getType(p)
	}
	isFloat := slices.ContainsFunc(op.args, func(arg term) bool {
		return arg.value != nil && arg.value.Type.Scalar.Kind == ir.Float
	})
	for _, f := range t.flags {
		switch {
		case f.node != p || f.flag&ir.FastMath != 0 && !isFloat:
		case t.variant.flags == nil:
			op.flags[f.flag] = t.addNumberParameter(t.Context.Int(1), t.formatFlagVariable(f))
		case t.variant.flags[f]:
			op.flags[f.flag] = t.newBool(true)
		}
		if f.node == p && t.variant.flags[f] && op.flags[f.flag] == nil {
			panic(abort{errDeclines}) // the variant without the flag is the same pair
		}
	}
	v := t.createOperation(op, typ, t.Names[p])
	if v == nil {
		panic(abort{errIllTyped})
	}
	return v
}

// lookupDef returns the op of LLVM IR for def, which must be a pure function of its operands.
func (t *translator) lookupDef(def *types.Def) *ir.OpDef {
	op := t.LLVM.Op(def.Code)
	switch {
	case op == nil || len(op.Results) > 1 || op.Format != "":
		failInexpressible("LLVM IR has no op %s", def.Name)
	case op.Kind == ir.Phi || op.Effects&ir.IsTerminator != 0:
		failInexpressible("it depends on control flow, through %s", def.Name)
	case op.Effects != 0 || op.Kind == ir.Alloca || op.Kind == ir.GEP:
		failInexpressible("it depends on memory or side effects, through %s", def.Name)
	}
	return op
}

func (t *translator) convertFlags(flags ir.Flags) flagSet {
	if flags&approximateFlags != 0 {
		failInexpressible("Alive2 has no exact model of the flag %s", concrete.ListFlags(flags & approximateFlags)[0])
	}
	set := flagSet{}
	for _, flag := range concrete.ListFlags(flags) {
		set[flag] = t.newBool(true)
	}
	return set
}

// createOperation returns the result of op, or nil if it is ill typed. typ is nil if it is inferred. A predicate or a
// flag that is not constant selects among several instructions.
func (t *translator) createOperation(op operation, typ *ir.Type, name string) *ir.Value {
	def := t.lookupDef(op.def)
	var operands []*ir.Value
	var attrs ir.Attrs
	predicate := t.newNumber(ir.Pred(0).Num())
	for i, arg := range op.args {
		switch def.Params[i].Kind {
		case ir.Operand:
			operands = append(operands, arg.value)
		case ir.IntPred, ir.FloatPred:
			predicate = arg.value
		case ir.ListAttr:
			attrs.List = arg.list
		default:
			failInexpressible("the parameter %s of %s cannot be generic", def.Params[i].Name, def.Name)
		}
	}
	var createWithFlags func(remaining []ir.Flags, flags ir.Flags) *ir.Value
	createWithFlags = func(remaining []ir.Flags, flags ir.Flags) *ir.Value {
		if len(remaining) == 0 {
			return createInstruction(t.builder.Named(name).Flags(flags), def, attrs, operands, typ)
		}
		condition := op.flags[remaining[0]]
		switch {
		case condition == nil || condition.IsZero():
			return createWithFlags(remaining[1:], flags)
		case condition.IsConst():
			return createWithFlags(remaining[1:], flags|remaining[0])
		}
		withFlag := createWithFlags(remaining[1:], flags|remaining[0])
		return t.createSelect(condition, withFlag, createWithFlags(remaining[1:], flags))
	}
	firstNewID := t.function.NumValueIDs()
	v := t.mapAlternatives(predicate, func(constant *ir.Value) *ir.Value {
		attrs.Pred = ir.PredOf(constant.Const.Num)
		return createWithFlags(concrete.ListFlags(def.Flags), 0)
	})
	if v != nil && v.ID() >= firstNewID {
		v.SetName(name)
		t.operations[v] = op
	}
	return v
}

// createInstruction returns the new op, or nil if it is ill typed. typ is nil if it is inferred. An icmp may have any
// set of outcomes.
func createInstruction(at ir.Builder, def *ir.OpDef, attrs ir.Attrs, args []*ir.Value, typ *ir.Type) *ir.Value {
	var results []*ir.Type
	if typ != nil {
		results = []*ir.Type{typ}
	}
	outcomes := attrs.Pred &^ ir.Signed
	if def.Kind == ir.ICmp && (outcomes == ir.EQ || outcomes == ir.NE) {
		attrs.Pred = outcomes
	}
	v, err := at.Create(def, attrs, args, results...)
	switch {
	case err != nil:
		return nil
	case def.Requires != nil && !def.Requires(v.Op):
		failInexpressible("an operand of %s cannot be a parameter", def.Name)
	case def.Kind == ir.ICmp && ir.IntPredNames[attrs.Pred] == "":
		return v.Type.Number(ir.Bool(outcomes != 0))
	}
	return v
}
