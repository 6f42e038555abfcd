package cpp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// matcherBuilder builds one call of PatternMatch's match.
type matcherBuilder struct {
	*caseTranslator
	// isBoundHere holds the variables that this call binds.
	isBoundHere map[*types.Var]bool
	// separateTests are the conditions that follow the call, because no matcher expresses them.
	separateTests []*types.Expr
}

// matchPattern adds the tests that subject matches p, and binds the variables of p.
func (t *caseTranslator) matchPattern(p *types.Pattern, subject code) {
	b := matcherBuilder{caseTranslator: t, isBoundHere: map[*types.Var]bool{}}
	v := t.resolveVar(p.Var)
	if _, isBound := t.varCode[v]; !isBound && p.Kind != types.Number && !t.isCompared[v] {
		t.varCode[v] = subject
	}
	if matcher := b.buildMatcher(p); matcher.text != anyMatcher.text {
		t.block.addTest(newCall("match", subject, matcher))
	}
	for _, test := range b.separateTests {
		t.block.addTest(t.translateExpr(test))
	}
}

var anyMatcher = newPrimary("m_Value()")

// declareVar declares a C++ variable for v, and returns its name. defaultName applies if the rule gives none.
func (b *matcherBuilder) declareVar(v *types.Var, cppType, defaultName string) code {
	name := b.locals.allocateName(toLocalName(cmp.Or(v.Name, defaultName)))
	b.declarations = append(b.declarations, declaration{cppType, name})
	b.varCode[v] = newPrimary(name)
	b.isBoundHere[v] = true
	return newPrimary(name)
}

// buildMatcher returns the matcher for the value pattern p.
func (b *matcherBuilder) buildMatcher(p *types.Pattern) code {
	v := b.resolveVar(p.Var)
	var matcher code
	switch {
	case p.Kind == types.Number || isConstantReference(p):
		matcher = b.buildConstantMatcher(v)
	case p.Kind == types.Same && b.isBoundHere[v]:
		return newCall("m_Deferred", b.varCode[v])
	case p.Kind == types.Same:
		return newCall("m_Specific", b.varCode[v])
	case p.Kind == types.Op:
		matcher = b.bindMatchedValue(p, b.buildOpMatcher(p))
	default:
		matcher = b.bindMatchedValue(p, buildLeafMatcher(p))
	}
	if p.Strict && (p.Kind == types.Literal || p.Kind == types.Number || p.Kind == types.Same) {
		matcher = newCall("m_CombineAnd", newCall("m_NoPoisonLane"), matcher)
	}
	if !b.hasOneUse[v] {
		return matcher
	}
	b.hasOneUse[v] = false
	if b.maySpeculate() {
		return newCall("m_OneRealUse", newPrimary("Builder"), matcher)
	}
	return newCall("m_OneUse", matcher)
}

// maySpeculate reports whether the case may be applied to an instruction that exists only while `free` is evaluated.
func (t *caseTranslator) maySpeculate() bool {
	return t.fileState.speculates && t.traits.ReducesOpCount
}

func buildLeafMatcher(p *types.Pattern) code {
	switch {
	case p.Kind == types.Any:
		return anyMatcher
	case p.Kind == types.Poison:
		return newCall("m_Poison")
	case p.Kind == types.Undef:
		return newCall("m_UndefNotPoison")
	case p.Kind == types.Zero:
		return newCall("m_NullValue")
	case p.Int == 0:
		return newCall("m_ZeroInt")
	case p.Int == 1:
		return newCall("m_One")
	case p.Int == -1:
		return newCall("m_AllOnes")
	case p.Int > 0: // a guard tests that the literal fits the type
		return newCall("m_SpecificIntAllowPoison", formatNat(p.Int))
	}
	return newCall("m_SignedInt", formatNat(p.Int))
}

// buildConstantMatcher binds the constant v at its first occurrence in the C++ code, and compares it at later ones.
func (b *matcherBuilder) buildConstantMatcher(v *types.Var) code {
	if earlier, isBound := b.varCode[v]; isBound {
		return newCall("m_DeferredConstant", earlier)
	}
	if matcher, ok := b.constantMatchers[v]; ok {
		return matcher
	}
	if b.isSplat[v] {
		return newCall("m_APIntAllowPoison", b.declareVar(v, "const APInt *", "C"))
	}
	matcher := "m_NumericConstant"
	switch b.source.Elems[b.typeVars[v].Elem].Class &^ types.Ptr {
	case types.Int:
		matcher = "m_IntConstant"
	case types.Float:
		matcher = "m_FPConstant"
	default:
	}
	return newCall(matcher, b.declareVar(v, "Constant *", "C"))
}

// bindMatchedValue extends matcher to bind the variable of p, if anything reads it.
func (b *matcherBuilder) bindMatchedValue(p *types.Pattern, matcher code) code {
	v := b.resolveVar(p.Var)
	_, isBound := b.varCode[v]
	switch {
	case isBound || !b.isRead[v] && !b.isCompared[v]:
		return matcher
	case p.Kind == types.Any:
		return newCall("m_Value", b.declareVar(v, "Value *", "V"))
	case p.Kind != types.Op:
		return newCall("m_Value", b.declareVar(v, "Value *", "C"), matcher)
	case b.isCompared[v]: // m_Deferred needs a reference to a Value pointer
		return newCall("m_Value", b.declareVar(v, "Value *", p.Def.Name), matcher)
	}
	return newCall("m_Instruction", b.declareVar(v, "Instruction *", p.Def.Name), matcher)
}

// matcherNames holds the matchers that are not called m_ and the op's name. m_FNeg would also match an fsub.
var matcherNames = map[string]string{
	"FNeg": "m_UnOp", "ExtractElement": "m_ExtractElt", "InsertElement": "m_InsertElt", "ShuffleVector": "m_Shuffle",
	"ExtractValue": "m_ExtractValueAt", "InsertValue": "m_InsertValueAt",
}

// findFlaggedMatcher returns the matcher that tests both the opcode and all the flags of p, or "" if there is none.
func findFlaggedMatcher(p *types.Pattern) string {
	return map[string]string{
		"add nsw": "m_NSWAdd", "add nuw": "m_NUWAdd", "sub nsw": "m_NSWSub", "sub nuw": "m_NUWSub",
		"mul nsw": "m_NSWMul", "mul nuw": "m_NUWMul", "shl nsw": "m_NSWShl", "shl nuw": "m_NUWShl",
		"trunc nsw": "m_NSWTrunc", "trunc nuw": "m_NUWTrunc", "or disjoint": "m_DisjointOr", "zext nneg": "m_NNegZExt",
	}[p.Def.Name+" "+p.Flags.String()]
}

// hasSeparateTests reports whether some condition of the node p may be tested after the call of match.
func hasSeparateTests(p *types.Pattern) bool {
	if p.Var.Kind != builtin.Value {
		isInMatcher := p.Kind == types.Literal && p.Var.Kind == builtin.Num ||
			p.Kind == types.Elements && p.Var.Kind == builtin.Values
		return p.Kind != types.Any && !isInMatcher
	}
	if p.Kind != types.Op {
		return false
	}
	isSeparate := p.Flags != ir.Exact && (findFlaggedMatcher(p) == "" || plan.TriesBothOrders(p))
	// m_Ordered binds a predicate, and leaves a literal one to be compared afterward.
	mayBeOrdered := plan.TriesBothOrders(p) || plan.IsAlwaysSwapped(p)
	hasLiteralPredicate := len(p.Args) > 0 && p.Args[0].Kind == types.Literal && p.Args[0].Var.Kind == builtin.Num
	return p.NoFlags != 0 || p.Flags != 0 && isSeparate || mayBeOrdered && hasLiteralPredicate
}

// buildOpMatcher returns the matcher for the opcode, flags and parameters of p.
func (b *matcherBuilder) buildOpMatcher(p *types.Pattern) code {
	op := b.lookupOp(p.Def)
	name := cmp.Or(matcherNames[op.name], "m_"+op.name)
	if op.isIntrinsic {
		name = "m_Intrinsic<" + op.id + ">"
	}
	remainingFlags := p.Flags
	var matcher code
	switch {
	case p.Def.Kind == ir.GEP:
		matcher = b.buildGEPMatcher(p)
	case !plan.TriesBothOrders(p):
		if flagged := findFlaggedMatcher(p); flagged != "" {
			name, remainingFlags = flagged, 0
		}
		matcher = b.buildFixedOrderMatcher(p, op, name)
	case b.needsOrderLoop(p):
		matcher = b.buildOrderedMatcher(p, op)
	default:
		matcher = b.buildCallMatcher(p, op, strings.Replace(name, "m_", "m_c_", 1), p.Args)
	}
	if remainingFlags == ir.Exact {
		matcher, remainingFlags = newCall("m_Exact", matcher), 0
	}
	b.addFlagTests(b.resolveVar(p.Var), remainingFlags, p.NoFlags)
	return matcher
}

func (b *matcherBuilder) addFlagTests(v *types.Var, required, forbidden ir.Flags) {
	flags := b.newBuiltinCall(builtin.FlagsOf, b.newRef(v))
	for flag := range listFlags(required | forbidden) {
		test := b.newBuiltinCall(builtin.HasFlags, flags, b.newLiteral(builtin.Flags, int(flag)))
		if forbidden&flag != 0 {
			test = b.newExpr(types.Not, builtin.Bool, test)
		}
		b.separateTests = append(b.separateTests, test)
		b.isRead[v] = true
	}
}

func (b *matcherBuilder) buildGEPMatcher(p *types.Pattern) code {
	sourceType := b.bindAttribute(p.Args[0], "Type *", "SourceTy")
	operands, indices := []code{b.buildMatcher(p.Args[1])}, p.Args[2]
	if indices.Kind != types.Elements {
		list := b.bindAttribute(indices, "ValueList", "Indices")
		return newCall("m_WithSourceType", sourceType, newCall("m_GEPWithIndices", operands[0], list))
	}
	for _, index := range indices.Args {
		operands = append(operands, b.buildMatcher(index))
	}
	return newCall("m_WithSourceType", sourceType, newCall("m_GEP", operands...))
}

// buildFixedOrderMatcher returns the matcher for an op that does not commute, or that has one constant operand.
func (b *matcherBuilder) buildFixedOrderMatcher(p *types.Pattern, op llvmOp, name string) code {
	isLiteral := func(q *types.Pattern, n int) bool {
		v := b.resolveVar(q.Var)
		return q.Kind == types.Literal && q.Int == n && !q.Strict && !b.isRead[v] && !b.isCompared[v] && !b.hasOneUse[v]
	}
	switch {
	case plan.IsAlwaysSwapped(p) && op.category == compareOp:
		return b.buildOrderedMatcherAt(p, op, trueCode)
	case plan.IsAlwaysSwapped(p):
		return b.buildCallMatcher(p, op, name, slices.Concat(p.Args[1:2], p.Args[:1], p.Args[2:]))
	case name == "m_Xor" && isLiteral(p.Args[1], -1):
		return newCall("m_Not", b.buildMatcher(p.Args[0]))
	case name == "m_Sub" && isLiteral(p.Args[0], 0):
		return newCall("m_Neg", b.buildMatcher(p.Args[1]))
	}
	return b.buildCallMatcher(p, op, name, p.Args)
}

// buildCallMatcher returns the call of the matcher name, with an argument for each of the parameters args of p.
func (b *matcherBuilder) buildCallMatcher(p *types.Pattern, op llvmOp, name string, args []*types.Pattern) code {
	var matchers []code
	for i, arg := range args {
		switch kind := p.Def.Params[i].Kind; {
		case kind == ir.Operand:
			matchers = append(matchers, b.buildMatcher(arg))
		case kind == ir.ListAttr && op.name == "ShuffleVector":
			matchers = append(matchers, newCall("m_IndexList", b.bindAttribute(arg, "IndexList", "Mask")))
		case kind == ir.ListAttr:
			matchers = append(matchers, b.bindAttribute(arg, "IndexList", "Indices"))
		case arg.Kind == types.Literal:
			name = strings.Replace(name, op.name, "Specific"+op.name, 1)
			matchers = append(matchers, formatPredicate(ir.Pred(arg.Int), kind == ir.FloatPred))
		default:
			matchers = append(matchers, b.bindPredicate(arg, kind))
		}
	}
	return newCall(name, matchers...)
}

// buildOrderedMatcher returns the matcher for p in the order that the next bit of the loop variable Swap selects.
func (b *matcherBuilder) buildOrderedMatcher(p *types.Pattern, op llvmOp) code {
	b.orderBitCount++
	return b.buildOrderedMatcherAt(p, op, code{fmt.Sprintf("Swap & %d", 1<<(b.orderBitCount-1)), "&"})
}

func (b *matcherBuilder) buildOrderedMatcherAt(p *types.Pattern, op llvmOp, swap code) code {
	kind := op.formatKindMatcher()
	if op.category == compareOp {
		predicate := b.bindPredicate(p.Args[0], p.Def.Params[0].Kind)
		kind = newCall("m_OrderedPredicate", swap, newPrimary(op.id), predicate)
	}
	left, right := plan.ListCommutedOperands(p)
	matcher := newCall("m_Ordered", swap, kind, b.buildMatcher(left), b.buildMatcher(right))
	if op.isIntrinsic && len(p.Args) > 2 {
		matcher = newCall("m_CombineAnd", matcher, newCall("m_Argument<2>", b.buildMatcher(p.Args[2])))
	}
	return matcher
}

// bindPredicate declares a variable for the predicate pattern p, and returns its name.
func (b *matcherBuilder) bindPredicate(p *types.Pattern, kind ir.ParamKind) code {
	name := b.bindAttribute(p, "CmpPredicate", "Pred")
	b.predicateKinds[p.Var] = kind
	return name
}

// bindAttribute declares a variable for the attribute pattern p, adds the tests of its value, and returns its name.
func (b *matcherBuilder) bindAttribute(p *types.Pattern, cppType, defaultName string) code {
	name := b.declareVar(p.Var, cppType, defaultName)
	b.addAttributeTests(p, b.newRef(p.Var))
	return name
}

func (b *matcherBuilder) addAttributeTests(p *types.Pattern, value *types.Expr) {
	requireEqual := func(actual, expected *types.Expr) {
		id, _ := types.EqualityFunc(actual.Kind)
		b.separateTests = append(b.separateTests, b.newBuiltinCall(id, actual, expected))
	}
	switch {
	case p.Kind == types.Same:
		requireEqual(value, b.readVar(p.Earlier))
	case p.Kind == types.Literal && value.Kind == builtin.Num:
		requireEqual(value, b.readVar(p.Var))
	case p.Kind == types.Literal:
		requireEqual(value, b.newLiteral(builtin.Nat, p.Int))
	case p.Kind == types.Elements:
		requireEqual(b.newBuiltinCall(builtin.ListLen, value), b.newLiteral(builtin.Nat, len(p.Args)))
		for _, element := range p.Args {
			b.addAttributeTests(element, b.aliases[element.Var])
		}
	}
}
