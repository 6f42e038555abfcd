package testgen

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

// input is the function that an assignment determines.
type input struct {
	*concrete.Function
	// root is nil if the assignment gives ill-typed IR.
	root *ir.Value
	// visitedOp is the op at whose visit the engine tries the rule at root.
	visitedOp *ir.Op
	// variables are those that the function depends on.
	variables []variable
	values    map[occurrence]*ir.Value
}

// occurrence is a pattern node in one element of the list of an enclosing `each`.
type occurrence struct {
	node    *types.Pattern
	element int
}

type inputBuilder struct {
	input
	*model
	assignment assignment
	arena      *ir.Arena
	// body receives the ops that are not under a phi. Without phis it is the entry block and predecessors is empty.
	body         *ir.Block
	predecessors []*ir.Block
	isUnderPhi   bool
	// defaultNumbers holds the default value of each numberRole variable. They differ, to avoid accidental equalities.
	defaultNumbers map[occurrence]int
	extraUses      []*ir.Value
}

// buildInput builds the function that values determines.
func (m *model) buildInput(values assignment) input { return newInputBuilder().rebuildInput(m, values) }

func newInputBuilder() *inputBuilder {
	return &inputBuilder{
		input:          input{values: map[occurrence]*ir.Value{}},
		arena:          new(ir.Arena),
		defaultNumbers: map[occurrence]int{},
	}
}

// rebuildInput is like [model.buildInput], but reuses the memory of the previous input of b.
func (b *inputBuilder) rebuildInput(m *model, values assignment) input {
	b.arena.Reset()
	clear(b.values)
	clear(b.defaultNumbers)
	*b = inputBuilder{
		input:          input{Function: m.NewFunction("test", b.arena), variables: b.variables[:0], values: b.values},
		model:          m,
		assignment:     values,
		arena:          b.arena,
		defaultNumbers: b.defaultNumbers,
	}
	b.body = b.Body.Entry()
	if m.hasPhi {
		b.buildControlFlow()
	}
	b.root = b.buildValue(m.Source.Pattern, 0)
	if b.root != nil && !b.buildUsers() {
		b.root = nil
	}
	return b.input
}

// chooseValue returns the value of the variable k, and records k as a search variable with size values.
func (b *inputBuilder) chooseValue(k key, size, defaultValue int) int {
	tier := valueTier
	switch k.role {
	case assumptionRole:
		tier = assumptionTier
	case elementTypeRole, shapeRole:
		tier = typeTier
	}
	if size > 1 && !slices.ContainsFunc(b.variables, func(v variable) bool { return v.Key == k }) {
		b.variables = append(b.variables, variable{Key: k, Size: size, Tier: tier})
	}
	value, isSet := b.assignment[k]
	if !isSet {
		value = defaultValue
	}
	return value % size
}

func (b *inputBuilder) chooseBool(k key) bool { return b.chooseValue(k, 2, 0) == 1 }

// isSet reports whether the variable of p with this role, which the search does not change, is nonzero.
func (b *inputBuilder) isSet(p *types.Pattern, r role) bool {
	return b.assignment[key{node: p, role: r}] != 0
}

// laneCounts holds the lane count for each value of a shapeRole variable. 0 means a scalar.
var laneCounts = []int{0, 2, 4, 8, 1}

// chooseType returns the type for vars, or nil if there is none.
func (b *inputBuilder) chooseType(vars types.TypeVars) *ir.Type {
	candidates := b.elementTypes[vars.Elem]
	if len(candidates) == 0 {
		return nil
	}
	element := candidates[b.chooseValue(key{role: elementTypeRole, index: vars.Elem}, len(candidates), 0)]
	counts := laneCounts
	switch b.Source.Shapes[vars.Shape] {
	case types.Scalar:
		return element
	case types.Vector:
		counts = counts[1:]
	}
	count := counts[b.chooseValue(key{role: shapeRole, index: vars.Shape}, len(counts), 0)]
	switch {
	case count == 0:
		return element
	case element.IsAggregate():
		return nil
	}
	return element.Vector(count)
}

// buildControlFlow gives body two predecessors.
func (b *inputBuilder) buildControlFlow() {
	entry, then := b.Body.Entry(), b.AppendBlock("then")
	b.body = b.AppendBlock("join")
	b.predecessors = []*ir.Block{entry, then}
	condition := b.AddParameter(b.Func.Context.Int(1), "cond", ir.Facts{})
	b.createOp(ir.Builder{}.AtEnd(entry), ir.Branch, ir.Attrs{}, condition, &then.Label, &b.body.Label)
	b.createOp(ir.Builder{}.AtEnd(then), ir.Jump, ir.Attrs{}, &b.body.Label)
}

// createOp creates the LLVM op of this kind, or returns nil if it is ill typed.
func (b *inputBuilder) createOp(at ir.Builder, kind ir.OpKind, attrs ir.Attrs, operands ...*ir.Value) *ir.Value {
	result, _ := at.Create(b.LookupOp(kind), attrs, operands) // an error leaves result nil
	return result
}

// createCall calls the external function with this prefix for the type of argument.
func (b *inputBuilder) createCall(at ir.Builder, prefix string, argument *ir.Value, resultType *ir.Type) *ir.Value {
	typeName := strings.NewReplacer("<", "v", " x ", "").Replace(argument.Type.String())
	callee := b.Func.Context.Pointer(0).Global(prefix + strings.Trim(concrete.SanitizeName(typeName), "_"))
	result, _ := at.Create(b.LookupOp(ir.Call), ir.Attrs{}, []*ir.Value{callee, argument}, resultType) // always valid
	return result
}

// getBuilder returns a builder that appends to block, before its terminator if it has one.
func getBuilder(block *ir.Block) ir.Builder {
	if last := block.Last(); last != nil && last.Effects&ir.IsTerminator != 0 {
		return ir.Builder{}.Before(last)
	}
	return ir.Builder{}.AtEnd(block)
}

// buildValue returns the value for p in one element of an enclosing `each`, or nil if that is ill typed.
func (b *inputBuilder) buildValue(p *types.Pattern, element int) *ir.Value {
	if !b.isSet(p, mismatchRole) {
		p = b.ResolveAlias(p)
	}
	if p.Var.Kind != builtin.Values {
		element = 0
	}
	at := occurrence{p, element}
	if v, isVisited := b.values[at]; isVisited {
		return v
	}
	b.values[at] = nil // a pattern that contains itself has no value
	var v *ir.Value
	switch p.Kind {
	case types.Op:
		v = b.buildOp(p, element)
	case types.BuildVector:
		v = b.buildVector(p)
	default:
		v = b.buildLeaf(at)
	}
	b.values[at] = v
	canHaveExtraUse := v != nil && !v.IsConst() && !v.IsLabel() && v.Type.Kind != ir.Void && element == 0
	if canHaveExtraUse && b.chooseBool(key{node: p, role: extraUseRole}) {
		b.extraUses = append(b.extraUses, v)
	}
	return v
}

func (b *inputBuilder) buildOp(p *types.Pattern, element int) *ir.Value {
	def := b.lookupDef(p)
	var operands []*ir.Value
	var attrs ir.Attrs
	for i, arg := range p.Args {
		switch kind := def.Params[i].Kind; kind {
		case ir.Operand:
			operands = append(operands, b.buildValue(arg, element))
		case ir.Operands:
			operands = append(operands, b.buildOperandList(p, arg, element)...)
		default:
			b.chooseAttribute(&attrs, def, kind, arg)
		}
	}
	if b.isSpuriouslyConstant(p, operands) {
		return nil
	}
	var resultTypes []*ir.Type
	if def.Infer == nil || len(def.Results) > 1 {
		for range def.Results {
			resultTypes = append(resultTypes, b.chooseType(p.Type))
		}
	}
	at := getBuilder(b.body)
	switch {
	case def.Kind == ir.Phi && (b.isUnderPhi || len(operands) != len(b.predecessors)):
		return nil
	case def.Kind == ir.Phi:
		at = at.At(b.body, b.body.First())
		operands = []*ir.Value{operands[0], &b.predecessors[0].Label, operands[1], &b.predecessors[1].Label}
	case b.isUnderPhi:
		at = getBuilder(b.predecessors[element%len(b.predecessors)])
	}
	v, err := at.Named(b.Names[p]).Flags(b.chooseFlags(p, def)).Create(def, attrs, operands, resultTypes...)
	if err != nil || def.Requires != nil && !def.Requires(v.Op) || b.isLLVM() && !satisfiesLLVMVerifier(v.Op) {
		return nil
	}
	if b.isSet(p, commuteRole) {
		v.Op.Commute()
	}
	if match.ShouldCommute(v.Op) {
		v.Op.Commute()
	}
	return v.Op.Result(p.Result)
}

// isSpuriouslyConstant reports whether all operands are constants although p does not require it. Such an op is
// constant-folded before any rule sees it, unless it has undefined behavior.
func (b *inputBuilder) isSpuriouslyConstant(p *types.Pattern, operands []*ir.Value) bool {
	isVariable := func(v *ir.Value) bool { return v == nil || !v.IsConst() }
	isInput := func(arg *types.Pattern) bool { return arg.Var.Kind == builtin.Value && arg.Kind == types.Any }
	return p.Def.Values != nil && !slices.ContainsFunc(operands, isVariable) && slices.ContainsFunc(p.Args, isInput)
}

// variableFlags are the flags that tests add to an op or remove from it.
const variableFlags = (ir.PoisonFlags | ir.FastMath | ir.Volatile) &^ ir.Annotated

func getFlagKey(p *types.Pattern, flag ir.Flags) key {
	return key{node: p, role: flagRole, index: int(flag)}
}

func (b *inputBuilder) chooseFlags(p *types.Pattern, def *ir.OpDef) ir.Flags {
	flags := p.Flags
	for _, flag := range concrete.ListFlags(def.Flags & variableFlags) {
		k := getFlagKey(p, flag)
		if flag&(p.Flags|p.NoFlags) == 0 {
			b.chooseBool(k)
		}
		if b.assignment[k] != 0 {
			flags ^= flag
		}
	}
	return flags
}

// buildOperandList returns the operands for the list pattern p of the op pattern user.
func (b *inputBuilder) buildOperandList(user, p *types.Pattern, element int) (operands []*ir.Value) {
	p = b.ResolveAlias(p)
	count := 0
	switch user.Def.Kind {
	case ir.Phi:
		wasUnderPhi := b.isUnderPhi
		b.isUnderPhi = true
		defer func() { b.isUnderPhi = wasUnderPhi }()
		count = len(b.predecessors)
	case ir.GEP:
		count = 1
	}
	if p.Kind != types.Elements {
		return b.buildList(p, count)
	}
	for _, arg := range p.Args {
		operands = append(operands, b.buildValue(arg, element))
	}
	return operands
}

// buildList returns count values for p, which is an `each` or matches any list.
func (b *inputBuilder) buildList(p *types.Pattern, count int) (values []*ir.Value) {
	if p.Kind == types.Each {
		p, count = p.Args[0], max(count, 1)
	}
	for element := range count {
		values = append(values, b.buildValue(p, element))
	}
	return values
}

// buildVector returns a chain of insertelement ops for the BuildVector pattern p.
func (b *inputBuilder) buildVector(p *types.Pattern) *ir.Value {
	t := b.chooseType(p.Type)
	if t == nil {
		return nil
	}
	vector := t.Poison()
	for i, lane := range b.buildList(p.Args[0], t.Lanes()) {
		at := getBuilder(b.body).Named(b.Names[p])
		vector = b.createOp(at, ir.InsertElement, ir.Attrs{}, vector, lane, t.Context.Int(64).Int(i))
	}
	return vector
}

const maxListLength = 4

// chooseAttribute sets the field of attrs for a parameter of def that has this kind and the pattern p.
func (b *inputBuilder) chooseAttribute(attrs *ir.Attrs, def *ir.OpDef, kind ir.ParamKind, p *types.Pattern) {
	p = b.ResolveAlias(p)
	switch kind {
	case ir.IntPred, ir.FloatPred:
		attrs.Pred = b.choosePredicate(p, kind)
	case ir.TypeAttr:
		attrs.Elem = b.chooseType(p.Type)
		if attrs.Elem == nil {
			attrs.Elem = b.Func.Context.Int(8)
		}
	case ir.NatAttr:
		attrs.Nat = p.Int
		if p.Kind != types.Literal { // LLVM's nat attributes are alignments
			attrs.Nat = 1 << b.chooseValue(key{node: p, role: attributeRole}, 5, 0)
		}
	default:
		attrs.List = b.chooseList(p, def)
	}
}

func (b *inputBuilder) choosePredicate(p *types.Pattern, kind ir.ParamKind) ir.Pred {
	predicates := concrete.ListPredicates(kind)
	switch {
	case p.Kind != types.Literal:
		return predicates[b.chooseValue(key{node: p, role: attributeRole}, len(predicates), 0)]
	case b.isSet(p, mismatchRole):
		return predicates[(slices.Index(predicates, ir.Pred(p.Int))+1)%len(predicates)]
	}
	return ir.Pred(p.Int)
}

// chooseList returns the mask, the aggregate indices or the alignments for the pattern p of def.
func (b *inputBuilder) chooseList(p *types.Pattern, def *ir.OpDef) (list []int) {
	candidates, length := []int{0, 1}, 1
	switch def.Kind {
	case ir.ShuffleVector:
		candidates = []int{1, 0, 3, 2, -1}
		length = 1 + b.chooseValue(key{node: p, role: listLengthRole}, maxListLength, 1)
	case ir.MemCopy, ir.MemMove:
		return []int{1, 1}
	case ir.MemSet:
		return []int{1}
	default:
		length += b.chooseValue(key{node: p, role: listLengthRole}, 2, 0)
	}
	if p.Kind == types.Elements {
		length = len(p.Args)
	}
	for i := range length {
		k, isLiteral := key{node: p, role: attributeRole, index: i}, false
		if p.Kind == types.Elements {
			k = key{node: b.ResolveAlias(p.Args[i]), role: attributeRole}
			isLiteral = k.node.Kind == types.Literal
		}
		if isLiteral {
			list = append(list, k.node.Int)
		} else {
			list = append(list, candidates[b.chooseValue(k, len(candidates), k.index)])
		}
	}
	return list
}

// buildUsers adds the assumptions, the extra uses and the return. It reports whether the function is well typed.
func (b *inputBuilder) buildUsers() bool {
	root, void := b.root.Op, b.Func.Context.Void()
	b.visitedOp = root
	b.buildAssumptions()
	for _, v := range b.extraUses {
		at := getBuilder(v.Block())
		if v.Op != nil && v.OpKind() != ir.Phi {
			at = at.After(v.Op)
		}
		b.createCall(at, concrete.UsePrefix, v, void)
	}
	if root.Effects&ir.IsTerminator != 0 {
		return true
	}
	if root.Type == void {
		b.AppendReturn(b.body)
		return true
	}
	result, at := b.root, getBuilder(b.body).Named("demanded")
	switch demand := (key{role: demandRole}); {
	case b.Source.Demand == types.DemandedBits && result.Type.Scalar.Kind == ir.Integer:
		numbers := b.ListNumbers(result.Type)
		mask := numbers[b.chooseValue(demand, len(numbers), slices.IndexFunc(numbers, isLowNibbleMask)+len(numbers))]
		result = b.createOp(at, ir.And, ir.Attrs{}, result, result.Type.Number(mask))
	case b.Source.Demand == types.DemandedLanes && result.Type.Kind == ir.Vector:
		lane := b.Func.Context.Int(64).Int(b.chooseValue(demand, result.Type.Lanes(), 0))
		result = b.createOp(at, ir.ExtractElement, ir.Attrs{}, result, lane)
	case b.Source.Demand != types.DemandAll:
		return false
	}
	if result == nil {
		return false
	}
	b.visitedOp = result.Op
	b.AppendReturn(b.body, result)
	return true
}

func isLowNibbleMask(n ir.Num) bool { return n.Eq(ir.Int(n.Width(), 15)) }
