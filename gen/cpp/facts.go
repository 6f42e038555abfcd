package cpp

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// eachCause is the cause for skipping a rule that iterates over operands or lanes.
const eachCause = "each and buildVector: PatternMatch.h has no matcher for a list of any length"

// patternFacts is what is known of the variables of a case before it is translated.
type patternFacts struct {
	// aliases maps a variable that needs no C++ variable to the expression that it equals.
	aliases map[*types.Var]*types.Expr
	// typeVars and defs hold the type of each value, and the op that defines it if a pattern says.
	typeVars map[*types.Var]types.TypeVars
	defs     map[*types.Var]*types.Def
	// typeWitnesses lists the matched values from which a type may be read, in order of preference.
	typeWitnesses []*types.Var
	// predicateKinds tells the predicates of icmp from those of fcmp.
	predicateKinds map[*types.Var]ir.ParamKind
	// isRead holds the variables that an expression reads, and isCompared those that a repeated name refers to.
	isRead, isCompared map[*types.Var]bool
	// isReadAsValue holds the constants of which more than the number in a lane is read.
	isReadAsValue map[*types.Var]bool
	// hasOneUse and isSplat hold the variables whose guard of that name is part of their matcher.
	hasOneUse, isSplat map[*types.Var]bool
	// constantMatchers holds the matcher that replaces the only guard of a constant.
	constantMatchers map[*types.Var]code
	// narrowerElems holds pairs of element type variables, of which the first is known to have fewer bits.
	narrowerElems [][2]int
}

// analyzePatterns sets t.patternFacts, and imports the guards and the result into t.pool.
func (t *caseTranslator) analyzePatterns() {
	t.patternFacts = patternFacts{
		aliases:          map[*types.Var]*types.Expr{},
		typeVars:         map[*types.Var]types.TypeVars{},
		defs:             map[*types.Var]*types.Def{},
		predicateKinds:   map[*types.Var]ir.ParamKind{},
		constantMatchers: map[*types.Var]code{},
		isRead:           map[*types.Var]bool{},
		isCompared:       map[*types.Var]bool{},
		isReadAsValue:    map[*types.Var]bool{},
		hasOneUse:        map[*types.Var]bool{},
		isSplat:          map[*types.Var]bool{},
	}
	t.typeWitnesses = []*types.Var{t.source.Pattern.Var}
	t.recordPatternTree(t.source.Pattern)
	for i, g := range t.source.Guards {
		t.hasLaterTypeTest = slices.ContainsFunc(t.source.Guards[i:], isTypeTest)
		imported := guard{t.simplifyExpr(t.importExpr(g.Expr)), g.Pattern, t.hasLaterTypeTest}
		if g.Pattern != nil {
			t.recordSubject(g.Pattern, imported.expr)
			t.recordPatternTree(g.Pattern)
		}
		t.guards = append(t.guards, imported)
	}
	t.hasLaterTypeTest = false
	t.result = t.simplifyExpr(t.importExpr(t.source.Result))
	for _, v := range t.source.DomainArguments {
		argument := t.readVar(v)
		if v.Kind == builtin.Value {
			argument = t.simplifyExpr(t.newBuiltinCall(builtin.TypeOf, argument))
		}
		t.domainArguments = append(t.domainArguments, argument)
	}

	t.guards = slices.DeleteFunc(t.guards, t.absorbOneUseGuard)
	t.block.useCounts = countUses(t.listRootExprs()...)
	t.guards = slices.DeleteFunc(slices.Clone(t.guards), t.absorbConstantGuard)
	t.mergeLaneGuards()
	for _, g := range t.guards {
		t.recordReads(g.expr)
	}
	t.recordReads(t.result)
	for _, argument := range t.domainArguments {
		t.recordReads(argument)
	}
	t.chooseSplatConstants()
}

// importExpr copies e into t.pool, with each alias replaced.
func (t *caseTranslator) importExpr(e *types.Expr) *types.Expr {
	return t.pool.Substitute(e, func(e *types.Expr) *types.Expr {
		if e.Form == types.Ref {
			return t.aliases[e.Var]
		}
		return nil
	})
}

// resolveVar returns the variable that holds the value of v.
func (t *caseTranslator) resolveVar(v *types.Var) *types.Var {
	if alias := t.aliases[v]; alias != nil && alias.Form == types.Ref {
		return alias.Var
	}
	return v
}

func (t *caseTranslator) readVar(v *types.Var) *types.Expr { return t.importExpr(t.newRef(v)) }

// recordSubject makes the variable of p an alias of the variable that an `is` guard matches p against.
func (t *caseTranslator) recordSubject(p *types.Pattern, subject *types.Expr) {
	if subject.Form == types.Ref && p.Kind != types.Number && p.Kind != types.Same {
		t.aliases[p.Var] = subject
	}
}

// recordPatternTree records each node of root. Of its values, the leaves become the preferred type witnesses, since
// they are bound anyway.
func (t *caseTranslator) recordPatternTree(root *types.Pattern) {
	root.Walk(t.recordPattern)
	root.Walk(func(p *types.Pattern) {
		if p.Kind == types.Elements && p.Var.Kind == builtin.Values {
			var elements []*types.Expr
			for _, element := range p.Args {
				elements = append(elements, t.readVar(element.Var))
			}
			t.aliases[p.Var] = t.newExpr(types.ListOf, builtin.Values, elements...)
		}
	})
	for _, kind := range []types.PatternKind{types.Any, types.Op} {
		root.Walk(func(p *types.Pattern) {
			if p.Kind == kind && p.Var.Kind == builtin.Value && t.aliases[p.Var] == nil {
				t.typeWitnesses = append(t.typeWitnesses, p.Var)
			}
		})
	}
}

func (t *caseTranslator) recordPattern(p *types.Pattern) {
	switch {
	case p.Kind == types.Each || p.Kind == types.BuildVector:
		rejectRule(eachCause)
	case p.Kind == types.Same && p.Var.Kind == builtin.Value:
		t.aliases[p.Var] = t.readVar(p.Earlier)
		t.isCompared[t.resolveVar(p.Earlier)] = true
	case p.Kind == types.Same:
		t.isRead[p.Var] = true
		t.recordReads(t.readVar(p.Earlier))
	case p.Kind == types.Literal && p.Var.Kind == builtin.Num:
		t.aliases[p.Var] = t.newBuiltinCall(builtin.NatToNum,
			t.newLiteral(builtin.Nat, predicateBits), t.newLiteral(builtin.Nat, p.Int))
	case p.Kind == types.Elements && p.Var.Kind == builtin.List:
		for i, element := range p.Args {
			t.aliases[element.Var] = t.newBuiltinCall(builtin.ListAt, t.newRef(p.Var), t.newLiteral(builtin.Nat, i))
		}
	case p.Kind == types.Op:
		t.recordOp(p)
	}
	if _, ok := t.typeVars[t.resolveVar(p.Var)]; !ok && p.Var.Kind == builtin.Value {
		t.typeVars[t.resolveVar(p.Var)] = p.Type
	}
}

func (t *caseTranslator) recordOp(p *types.Pattern) {
	t.lookupOp(p.Def)
	t.defs[t.resolveVar(p.Var)] = p.Def
	switch p.Def.Kind {
	case ir.ZExt, ir.SExt:
		t.narrowerElems = append(t.narrowerElems, [2]int{p.Args[0].Type.Elem, p.Type.Elem})
	case ir.Trunc:
		t.narrowerElems = append(t.narrowerElems, [2]int{p.Type.Elem, p.Args[0].Type.Elem})
	default:
	}
}

// absorbOneUseGuard reports whether g is oneUse of a pattern variable, which m_OneUse then tests.
func (t *caseTranslator) absorbOneUseGuard(g guard) bool {
	if g.pattern != nil || !g.expr.Calls(builtin.OneUse) || g.expr.Args[0].Form != types.Ref {
		return false
	}
	v := g.expr.Args[0].Var
	t.hasOneUse[v] = !v.Constant
	return !v.Constant
}

// recordReads records the variables that e reads, and how.
func (t *caseTranslator) recordReads(e *types.Expr) {
	(&types.Expr{Form: types.ListOf, Args: []*types.Expr{e}}).Walk(func(e *types.Expr) {
		for i, arg := range e.Args {
			if arg.Form != types.Ref {
				continue
			}
			t.isRead[arg.Var] = true
			isNumberRead := e.Form == types.Lane || e.Calls(builtin.IsSplat) || e.Form == types.AllLanes && i > 0 ||
				e.Form == types.Const && i > 1
			t.isReadAsValue[arg.Var] = t.isReadAsValue[arg.Var] || !isNumberRead
		}
	})
}

// chooseSplatConstants selects the constants that m_APInt can match: scalars and splats of which only the number is
// read.
func (t *caseTranslator) chooseSplatConstants() {
	for v, typeVars := range t.typeVars {
		isSplatGuard := func(g guard) bool { return g.expr.Calls(builtin.IsSplat) && g.expr.Args[0].Var == v }
		isSplat := t.source.Shapes[typeVars.Shape] == types.Scalar || slices.ContainsFunc(t.guards, isSplatGuard)
		isInteger := t.source.Elems[typeVars.Elem].Class == types.Int
		t.isSplat[v] = v.Constant && isSplat && isInteger && !t.isReadAsValue[v] && !t.isCompared[v]
	}
}

// absorbConstantGuard reports whether g compares a constant that nothing else reads with a value that has a matcher,
// which it then records.
func (t *caseTranslator) absorbConstantGuard(g guard) bool {
	if g.expr.Form != types.AllLanes || len(g.expr.Args) != 2 || !g.expr.Args[0].Calls(builtin.Eq) ||
		g.hasLaterTypeTest {
		return false
	}
	constant := g.expr.Args[1]
	actual := g.expr.Args[0].Args[0]
	expected := g.expr.Args[0].Args[1]
	if constant.Form != types.Ref || actual.Form != types.Lane || t.isCompared[constant.Var] ||
		t.isFloatNumber(actual) {
		return false
	}
	// Two uses are in g: its lane, and the list of its constants.
	if countUses(append(t.listRootExprs(), t.domainArguments...)...)[constant] != 2 || t.block.useCounts[actual] != 1 {
		return false
	}
	rootWidth := t.newBuiltinCall(builtin.Width, t.newBuiltinCall(builtin.TypeOf, t.newRef(t.source.Pattern.Var)))
	lastBit := t.newBuiltinCall(builtin.NatSub, rootWidth, t.newLiteral(builtin.Nat, 1))
	switch {
	case t.describeType(t.inferType(constant)).class != types.Int:
		return false
	case isSignedMin(expected):
		t.constantMatchers[constant.Var] = newCall("m_SignMask")
	case isSignedMax(expected):
		t.constantMatchers[constant.Var] = newCall("m_MaxSignedValue")
	case expected == t.newBuiltinCall(builtin.NatToNum, rootWidth, lastBit):
		t.constantMatchers[constant.Var] = newPrimary("m_SpecificIntAllowPoison(BitWidth - 1)")
	default:
		return false
	}
	return true
}

// listRootExprs returns the result and the guards.
func (t *caseTranslator) listRootExprs() []*types.Expr {
	roots := []*types.Expr{t.result}
	for _, g := range t.guards {
		roots = append(roots, g.expr)
	}
	return roots
}
