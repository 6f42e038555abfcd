package plan

import (
	"maps"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// lowering translates patterns to bindings and tests. It serves both the body of a case, where the order of commutative
// operands is a variable, and each variant in the decision tree, where that order is a constant.
type lowering struct {
	*builder
	// getSwapBit returns 1 if commutative op k has its operands swapped, and otherwise 0. If it is nil, no op commutes.
	getSwapBit func(k int) *types.Expr
	swapCount  int
	// inTree is set while structural tests go to treeTests instead of steps.
	inTree    bool
	treeTests []treeTest
	steps     []Step
	// origin is attached to each test. Its Pattern and Subject are tracked only if recordsOrigins is set.
	origin         Origin
	recordsOrigins bool
	// substitutions, unless it is nil, replaces binding steps: it maps each variable to its expression.
	substitutions map[*types.Var]*types.Expr
	// boundInList holds the variables that are bound inside a list pattern, which the tree does not inspect.
	boundInList map[*types.Var]bool
}

func (l *lowering) addTest(condition *types.Expr) {
	l.steps = append(l.steps, Step{Expr: condition, Origin: l.origin})
}

// addStructuralTest requires subject to equal expected. For a condition, expected is 1.
func (l *lowering) addStructuralTest(subject *types.Expr, expected int) {
	switch {
	case l.inTree:
		l.treeTests = append(l.treeTests, treeTest{subject, expected})
	case subject.Kind == builtin.Bool:
		l.addTest(subject)
	default:
		l.addTest(l.newEquality(subject, l.newNat(expected)))
	}
}

// bindVar binds v to e, and returns the expression by which later code reads v.
func (l *lowering) bindVar(v *types.Var, e *types.Expr) *types.Expr {
	if l.substitutions != nil {
		l.substitutions[v] = e
		return e
	}
	l.steps = append(l.steps, Step{Var: v, Expr: e})
	return l.newRef(v)
}

func (l *lowering) readVar(v *types.Var) *types.Expr {
	if e := l.substitutions[v]; e != nil {
		return e
	}
	return l.newRef(v)
}

func (l *lowering) lowerGuard(g *types.Guard) {
	l.origin = Origin{Guard: g}
	e := l.importExpr(g.Expr)
	if g.Pattern == nil {
		l.addTest(e)
		return
	}
	if e.Form != types.Ref { // a query or a simplify may return nil
		e = l.bindVar(&types.Var{Kind: builtin.Value}, e)
		l.addTest(l.newCall(builtin.IsNonNil, e))
	}
	l.lowerPattern(g.Pattern, e)
}

func (l *lowering) lowerDomainTest(arguments []*types.Var) {
	refs := make([]*types.Expr, len(arguments))
	for i, v := range arguments {
		refs[i] = l.readVar(v)
	}
	l.origin = Origin{}
	l.addTest(l.newExpr(types.InDomain, builtin.Bool, refs...))
}

// lowerPattern matches the pattern p against e, and binds the variables of p.
func (l *lowering) lowerPattern(p *types.Pattern, e *types.Expr) {
	if l.recordsOrigins {
		outer := l.origin
		defer func() { l.origin = outer }()
		l.origin.Pattern = p
		if e.Kind == builtin.Value {
			l.origin.Subject = &types.Var{Kind: builtin.Value}
			e = l.bindVar(l.origin.Subject, e)
		}
	}
	switch {
	case p.Kind == types.Number || p.Kind == types.Same && p.Earlier.Constant:
		numbers := l.newCall(builtin.Numbers, e)
		l.addStructuralTest(l.newCall(builtin.IsNonNil, numbers), 1)
		l.rejectPoisonLanesIfStrict(p, e)
		e = numbers
	case p.Kind == types.Literal && e.Kind == builtin.Value:
		l.addStructuralTest(l.newCall(builtin.IsLiteral, e, l.newNat(p.Int)), 1)
		l.rejectPoisonLanesIfStrict(p, e)
	case p.Kind == types.Literal && e.Kind == builtin.Num:
		l.lowerPredicate(e, ir.Pred(p.Int))
	}
	v := l.bindVar(p.Var, e)
	if p.Kind == types.Op {
		l.addStructuralTest(l.newCall(builtin.OpcodeOf, v), int(p.Def.Code)+p.Result)
	}
	l.lowerConstraints(p, v)
}

func (l *lowering) rejectPoisonLanesIfStrict(p *types.Pattern, constant *types.Expr) {
	if p.Strict {
		l.addTest(l.newEquality(l.newCall(builtin.Numbers, constant), constant))
	}
}

// lowerPredicate requires e, a call of [builtin.PredOf], to be the predicate expected.
func (l *lowering) lowerPredicate(e *types.Expr, expected ir.Pred) {
	if !l.inTree {
		l.addTest(l.newEquality(l.newCall(builtin.NumToNat, e), l.newNat(int(expected))))
		return
	}
	if swap := e.Args[1]; swap.Form == types.Lit && swap.Int == 1 {
		expected = expected.Swap()
	}
	l.addStructuralTest(l.newCall(builtin.PredCode, e.Args[0]), int(expected))
}

// lowerConstraints lowers what p requires of its bound value v, other than an opcode.
func (l *lowering) lowerConstraints(p *types.Pattern, v *types.Expr) {
	switch p.Kind {
	case types.Same:
		isEqual := l.newEquality(v, l.readVar(p.Earlier))
		if v.Kind == builtin.Value && !l.boundInList[p.Earlier] {
			l.addStructuralTest(isEqual, 1)
		} else {
			l.addTest(isEqual)
		}
	case types.Literal:
		if v.Kind == builtin.Nat {
			l.addTest(l.newEquality(v, l.newNat(p.Int)))
		}
	case types.Poison:
		l.addStructuralTest(l.newCall(builtin.IsPoisonConst, v), 1)
	case types.Undef:
		l.addStructuralTest(l.newCall(builtin.IsUndefConst, v), 1)
	case types.Zero:
		l.addStructuralTest(l.newCall(builtin.IsZeroConst, v), 1)
	case types.Op:
		l.lowerFlags(p, v)
		l.lowerParameters(p, v)
	case types.Elements, types.Each, types.BuildVector:
		inTree := l.inTree
		l.inTree = false
		l.lowerList(p, v)
		l.inTree = inTree
		if l.boundInList == nil {
			l.boundInList = map[*types.Var]bool{}
		}
		p.Walk(func(inner *types.Pattern) { l.boundInList[inner.Var] = inner != p })
	}
}

func (l *lowering) lowerFlags(p *types.Pattern, v *types.Expr) {
	flags := l.newCall(builtin.FlagsOf, v)
	if p.Flags != 0 {
		l.addStructuralTest(l.newCall(builtin.HasFlags, flags, l.newFlags(p.Flags)), 1)
	}
	if p.NoFlags != 0 {
		forbidden := l.newCall(builtin.FlagsAnd, flags, l.newFlags(p.NoFlags))
		l.addStructuralTest(l.newEquality(forbidden, l.newFlags(0)), 1)
	}
}

// lowerParameters matches the operands and attributes of the op pattern p against those of v.
func (l *lowering) lowerParameters(p *types.Pattern, v *types.Expr) {
	swap := l.chooseSwapBit(p)
	operandIndex := 0
	for i, arg := range p.Args {
		e := l.readParameter(p.Def, i, v, swap)
		switch p.Def.Params[i].Kind {
		case ir.Operand:
			e = l.newCall(builtin.Operand, v, l.swapOperandIndex(operandIndex, swap))
			operandIndex++
		case ir.Operands:
			if arg.Kind == types.Elements {
				l.lowerOperandElements(arg, v, operandIndex)
				continue
			}
			l.addFirstElementTests(arg, v, operandIndex)
		}
		l.lowerPattern(arg, e)
	}
}

// swapOperandIndex returns the operand index that matches position index of a pattern, given its op's swap bit.
func (l *lowering) swapOperandIndex(index int, swap *types.Expr) *types.Expr {
	switch {
	case index > 1:
		return l.newNat(index)
	case swap.Form == types.Lit:
		return l.newNat(index ^ swap.Int)
	case index == 0:
		return swap
	}
	return l.newCall(builtin.NatSub, l.newNat(1), swap)
}

// lowerOperandElements matches the Elements pattern p against the operands of v from index start on. Unlike lowerList,
// it lets the decision tree test the elements.
func (l *lowering) lowerOperandElements(p *types.Pattern, v *types.Expr, start int) {
	if l.recordsOrigins {
		outer := l.origin
		defer func() { l.origin = outer }()
		l.origin.Pattern = p
	}
	l.addStructuralTest(l.newCall(builtin.OperandCount, v), start+len(p.Args))
	l.bindVar(p.Var, l.newCall(builtin.Operands, v, l.newNat(start)))
	for i, arg := range p.Args {
		l.lowerPattern(arg, l.newCall(builtin.Operand, v, l.newNat(start+i)))
	}
}

// addFirstElementTests lets the decision tree test operand start of v against the element of p, if p is an `each`.
func (l *lowering) addFirstElementTests(p *types.Pattern, v *types.Expr, start int) {
	if p.Kind != types.Each || !l.inTree || l.substitutions == nil || p.Args[0].Kind == types.Any {
		return
	}
	first := &lowering{
		builder:       l.builder,
		inTree:        true,
		substitutions: maps.Clone(l.substitutions),
		boundInList:   maps.Clone(l.boundInList),
	}
	first.lowerPattern(p.Args[0], l.newCall(builtin.Operand, v, l.newNat(start)))
	l.addStructuralTest(l.newCall(builtin.NatLT, l.newNat(start), l.newCall(builtin.OperandCount, v)), 1)
	l.treeTests = append(l.treeTests, first.treeTests...)
}

// chooseSwapBit returns 1 if the first two operands of the op pattern p are matched swapped, and otherwise 0.
func (l *lowering) chooseSwapBit(p *types.Pattern) *types.Expr {
	switch {
	case IsAlwaysSwapped(p):
		return l.newNat(1)
	case !TriesBothOrders(p) || l.getSwapBit == nil:
		return l.newNat(0)
	}
	l.swapCount++
	return l.getSwapBit(l.swapCount - 1)
}

// TriesBothOrders reports whether the op pattern p is matched with its first two operands in each order. An engine
// canonicalizes constants to the right, so a pattern with exactly one constant operand has a fixed order.
func TriesBothOrders(p *types.Pattern) bool {
	left, right := ListCommutedOperands(p)
	return left != nil && isConstantPattern(left) == isConstantPattern(right)
}

// IsAlwaysSwapped reports whether the op pattern p is matched only with its first two operands swapped.
func IsAlwaysSwapped(p *types.Pattern) bool {
	left, right := ListCommutedOperands(p)
	return left != nil && isConstantPattern(left) && !isConstantPattern(right)
}

// ListCommutedOperands returns the first two operands of the op pattern p, or nil if its op does not commute.
func ListCommutedOperands(p *types.Pattern) (left, right *types.Pattern) {
	if !p.Def.Is(ir.Commutative) {
		return nil, nil
	}
	var operands []*types.Pattern
	for i, arg := range p.Args {
		if p.Def.Params[i].Kind == ir.Operand {
			operands = append(operands, arg)
		}
	}
	return operands[0], operands[1]
}

func isConstantPattern(p *types.Pattern) bool {
	switch p.Kind {
	case types.Number, types.Literal, types.Poison, types.Undef, types.Zero:
		return true
	}
	return p.Kind == types.Same && p.Earlier.Constant
}

func (l *lowering) lowerList(p *types.Pattern, v *types.Expr) {
	length, element := builtin.ValuesLen, builtin.ValuesAt
	if v.Kind == builtin.List {
		length, element = builtin.ListLen, builtin.ListAt
	}
	switch p.Kind {
	case types.Elements:
		l.addTest(l.newEquality(l.newCall(length, v), l.newNat(len(p.Args))))
		for i, arg := range p.Args {
			l.lowerPattern(arg, l.newCall(element, v, l.newNat(i)))
		}
	case types.BuildVector:
		lanes := l.bindVar(&types.Var{Kind: builtin.Values}, l.newCall(builtin.LanesOf, v))
		l.addTest(l.newCall(builtin.NatLT, l.newNat(0), l.newCall(length, lanes)))
		l.lowerPattern(p.Args[0], lanes)
	default:
		l.addTest(l.newCall(builtin.NatLT, l.newNat(0), l.newCall(length, v)))
		l.lowerEach(p.Args[0], v)
	}
}

// lowerEach tests every element of list against p and against the first element, and then binds the variables of p.
func (l *lowering) lowerEach(p *types.Pattern, list *types.Expr) {
	index := &types.Var{Name: "i", Kind: builtin.Nat}
	first, _ := l.lowerElement(p, l.newCall(builtin.ValuesAt, list, l.newNat(0)))
	current, condition := l.lowerElement(p, l.newCall(builtin.ValuesAt, list, l.newRef(index)))
	count := l.newCall(builtin.ValuesLen, list)
	var bindings []Step
	p.Walk(func(p *types.Pattern) {
		a, b := first[p.Var], current[p.Var]
		switch {
		case p.Var.Kind != b.Kind: // the variable collects one value from each element
			sameType := l.newEquality(l.newCall(builtin.TypeOf, a), l.newCall(builtin.TypeOf, b))
			condition = l.joinConditions(types.And, condition, sameType)
			a = l.newLoop(types.Collect, builtin.Values, index, count, b)
		case p.Var.Name != "" || p.Var.Constant || p.Kind == types.Any && p.Source.Text != "_":
			condition = l.joinConditions(types.And, condition, l.newEquality(a, b))
		}
		bindings = append(bindings, Step{Var: p.Var, Expr: a})
	})
	if condition != nil {
		l.addTest(l.newLoop(types.All, builtin.Bool, index, count, condition))
	}
	for _, s := range bindings {
		l.bindVar(s.Var, s.Expr)
	}
}

// lowerElement matches p against one element of a list without adding steps. It returns the expression for each
// variable, and the conjunction of the tests, or nil if there is none.
func (l *lowering) lowerElement(p *types.Pattern, element *types.Expr) (map[*types.Var]*types.Expr, *types.Expr) {
	inner := &lowering{builder: l.builder, substitutions: map[*types.Var]*types.Expr{}}
	maps.Copy(inner.substitutions, l.substitutions)
	inner.lowerPattern(p, element)
	var condition *types.Expr
	for _, s := range inner.steps {
		condition = l.joinConditions(types.And, condition, s.Expr)
	}
	return inner.substitutions, condition
}
