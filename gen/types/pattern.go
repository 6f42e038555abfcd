package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// patternChecker checks one pattern, and binds its names in a scope.
type patternChecker struct {
	*context
	scope *scope
	// owner is the phi or vector whose `each` is being matched, or nil.
	owner *term
	// deferred holds the checks that run once all names are bound, and that may add run-time tests.
	deferred []func()
}

// checkPattern checks the pattern e against a value of type ty, and binds its names in s.
func (c *context) checkPattern(e *syntax.Expr, s *scope, ty typeRef) *Pattern {
	m := &patternChecker{context: c, scope: s}
	c.emitsTypeTests = false
	p := m.checkNode(e, m.newVariable(builtin.Value, ty))
	c.emitsTypeTests = true
	for _, check := range m.deferred {
		check()
	}
	return p
}

// newVariable returns the variable for a pattern node. Inside `each`, the variable for a value is a list.
func (m *patternChecker) newVariable(kind builtin.Kind, ty typeRef) *term {
	v := newRef(&Var{Kind: kind}, ty)
	if kind == builtin.Value && m.owner != nil {
		v.Kind, v.Var.Kind = builtin.Values, builtin.Values
		v.owner = m.owner
	}
	if m.anchor == nil {
		m.anchor = newCall(builtin.TypeOf, v)
	}
	if m.root == nil {
		m.root, m.scope.names["root"] = v, v
	}
	return v
}

func (m *patternChecker) deferCheck(check func()) { m.deferred = append(m.deferred, check) }

// isValue reports whether v is the variable of a value, rather than of an attribute or an operand list.
func (m *patternChecker) isValue(v *term) bool {
	return v.Kind == builtin.Value || v.Kind == builtin.Values && m.owner != nil
}

// checkNode checks the pattern e, which binds the variable v.
func (m *patternChecker) checkNode(e *syntax.Expr, v *term) *Pattern {
	p := &Pattern{Pos: e.Pos, Source: e, Var: v.Var}
	if v.ty.elem != nil {
		m.patternTypes = append(m.patternTypes, typedPattern{p, v.ty})
	}
	m.bound[v.Var] = true
	m.fillNode(p, e, v)
	return p
}

// setTypeWitness makes the matched variable v the witness of its own type.
func (m *patternChecker) setTypeWitness(v *term) {
	switch {
	case v.Kind == builtin.Type:
		m.addWitness(v.ty, v)
	case v.Kind == builtin.Value:
		m.addWitness(v.ty, newCall(builtin.TypeOf, v))
	case v.Kind == builtin.Values && v.ty.elem != nil:
		m.addWitness(v.ty, newCall(builtin.TypeOf, newCall(builtin.ValuesAt, v, newLiteral(builtin.Nat, 0))))
	}
}

func (m *patternChecker) fillNode(p *Pattern, e *syntax.Expr, v *term) {
	defer m.setTypeWitness(v)
	switch {
	case e.Is(syntax.Binary, "@"):
		if name := stripListSuffix(e.Args[0]); name.Kind != syntax.Name || !m.canBind(name) {
			m.failAt(e.Pos, "expected a new name before @")
		}
		m.bindName(e.Args[0], v)
		m.fillNode(p, e.Args[1], v)
	case e.Kind == syntax.Typed:
		m.fillNode(p, e.Args[0], v)
		m.checkTypeAnnotation(e.Args[1], v)
	case e.Is(syntax.Name, "_"):
	case e.Is(syntax.Unary, "#"):
		m.checkNumberPattern(p, e.Args[0], v)
	case v.Kind == builtin.Type && m.isUnboundTypeName(e):
		m.checkAttributePattern(p, e, v)
	case stripListSuffix(e).Kind == syntax.Name && m.isVariable(stripListSuffix(e)):
		m.checkNamePattern(p, e, v)
	case e.Kind == syntax.List && (v.Kind == builtin.List || v.Kind == builtin.Values && m.owner == nil):
		m.checkElementsPattern(p, e, v)
	case e.Kind == syntax.Call && e.Head.DottedName() == "each":
		m.checkEachPattern(p, e, v)
	case e.Kind == syntax.Call && e.Head.DottedName() == "buildVector" && v.Kind == builtin.Value:
		m.checkArgCount(e, 1)
		m.setTypeWitness(v)
		m.restrictClass(e.Pos, v.ty.shape, Vector)
		lanes := m.newVariable(builtin.Values, typeRef{newTypeVar(Scalar), v.ty.elem})
		lanes.owner = v
		p.Kind, p.Args = BuildVector, []*Pattern{m.checkNode(e.Args[0], lanes)}
	case e.Kind == syntax.Call && m.findOp(e.Head) != nil && m.isValue(v) && (v == m.root || !m.isExpression(e)):
		m.checkOpPattern(p, e, v)
	default:
		m.checkConstantPattern(p, e, v)
	}
}

// stripListSuffix returns x if e is x[], and otherwise e.
func stripListSuffix(e *syntax.Expr) *syntax.Expr {
	if e.Kind == syntax.Index && len(e.Args) == 0 {
		return e.Head
	}
	return e
}

// isVariable reports whether name in a pattern denotes a new or bound variable, rather than a constant.
func (m *patternChecker) isVariable(name *syntax.Expr) bool {
	if m.scope.names[name.Text] != nil {
		return true
	}
	return m.canBind(name) && m.resolveName(name).getNullaryMacro() == nil
}

// canBind reports whether a # or @ may bind name. The variable then shadows any macro of that name.
func (m *patternChecker) canBind(name *syntax.Expr) bool {
	return !m.scope.hasName(name.Text) && m.evalConstantName(name) == nil
}

// isUnboundTypeName reports whether e is a name such as double, and no variable of that name is in scope.
func (m *patternChecker) isUnboundTypeName(e *syntax.Expr) bool {
	return e.Kind == syntax.Name && !m.scope.hasName(e.Text) && isTypeName(stripHygieneSuffix(e.Text))
}

// isExpression reports whether the op e in a pattern is a constant expression of already bound constants.
func (m *patternChecker) isExpression(e *syntax.Expr) bool {
	numbers, others := 0, 0
	for _, arg := range e.Args {
		arg.Rename(func(name *syntax.Expr) *syntax.Expr {
			if t := m.scope.names[name.Text]; t != nil && t.isNumber() {
				numbers++
			} else if !m.isGlobal(name) || t != nil || specialConstantPatterns[name.Text] != Any {
				others++
			}
			return name
		})
	}
	return numbers > 0 && others == 0 && m.findOp(e.Head).Values != nil
}

// bindName binds the name e to v. Inside `each`, a name without [] denotes one value for all elements.
func (m *patternChecker) bindName(e *syntax.Expr, v *term) {
	name := stripListSuffix(e)
	switch isList := name != e; {
	case isList && (m.owner == nil || v.Kind != builtin.Values):
		m.failAt(e.Pos, "[] is allowed only after the name of a value, under each")
	case !isList && m.owner != nil && v.Kind == builtin.Values && v.owner == m.owner:
		v.Kind, v.Var.Kind = builtin.Value, builtin.Value
		v.owner = nil
	}
	v.Var.Name = stripHygieneSuffix(name.Text)
	m.scope.names[name.Text] = v
}

func (m *patternChecker) checkNamePattern(p *Pattern, e *syntax.Expr, v *term) {
	earlier := m.scope.names[stripListSuffix(e).Text]
	if earlier == nil {
		m.bindName(e, v)
		return
	}
	if m.owner != nil && v.owner == m.owner && earlier.Kind == builtin.Value {
		v.Kind, v.Var.Kind = builtin.Value, builtin.Value
	}
	if earlier.Kind != v.Kind || earlier.Form != Ref || earlier.deferred != nil ||
		m.owner != nil && earlier.owner != nil && earlier.owner != m.owner {
		if earlier.Kind == builtin.Type && v.Kind == builtin.Type {
			m.checkConstantPattern(p, e, v)
			return
		}
		m.failAt(e.Pos, "%s is a %s, but a %s is matched here", stripListSuffix(e).Text, earlier.Kind, v.Kind)
	}
	p.Kind, p.Earlier = Same, earlier.Var
	if v.ty.elem != nil && earlier.ty.elem != nil {
		m.unifyTypes(e.Pos, v.ty, earlier.ty)
	}
}

func (m *patternChecker) checkNumberPattern(p *Pattern, name *syntax.Expr, v *term) {
	if stripListSuffix(name).Kind != syntax.Name || !m.isValue(v) {
		m.failAt(p.Pos, "# must precede the name of an operand")
	}
	if earlier := m.scope.names[stripListSuffix(name).Text]; earlier != nil {
		if !earlier.isNumber() {
			m.failAt(p.Pos, "%[1]s was bound as any value; write #%[1]s there too", name.Text)
		}
		m.checkNamePattern(p, name, v)
		return
	}
	if !name.Is(syntax.Name, "_") {
		if !m.canBind(stripListSuffix(name)) {
			m.failAt(name.Pos, "%s is already defined", name.Text)
		}
		m.bindName(name, v)
	}
	p.Kind, v.Var.Constant = Number, true
	m.restrictClass(p.Pos, v.ty.elem, Int|Float)
}

// checkTypeAnnotation binds e as a new type variable, or adds a test that v has the type e.
func (m *patternChecker) checkTypeAnnotation(e *syntax.Expr, v *term) {
	if v.ty.elem == nil {
		m.failAt(e.Pos, "only a value has a type")
	}
	if e.Kind == syntax.Name && m.isVariable(e) && !m.scope.hasName(e.Text) && !m.isUnboundTypeName(e) {
		m.scope.names[e.Text] = m.newTypeValue(e.Pos, v.ty)
		return
	}
	m.deferCheck(func() { m.unifyTypes(e.Pos, v.ty, m.evalAs(builtin.Type, e, m.scope).ty) })
}

func (m *patternChecker) checkElementsPattern(p *Pattern, e *syntax.Expr, list *term) {
	p.Kind = Elements
	for _, arg := range e.Args {
		switch {
		case list.Kind == builtin.List:
			p.Args = append(p.Args, m.checkNode(arg, m.newVariable(builtin.Nat, typeRef{})))
		case list.ty.elem != nil:
			p.Args = append(p.Args, m.checkNode(arg, m.newVariable(builtin.Value, list.ty)))
		default:
			p.Args = append(p.Args, m.checkNode(arg, m.newVariable(builtin.Value, list.newOperandType())))
		}
	}
}

// newOperandType returns a new type for an element of t, an operand list whose element types may differ.
func (t *term) newOperandType() typeRef {
	if t.Def != nil && t.Def.Kind == ir.GEP {
		return newNumberType(newTypeVar(Int))
	}
	return newUnknownType()
}

func (m *patternChecker) checkEachPattern(p *Pattern, e *syntax.Expr, list *term) {
	m.checkArgCount(e, 1)
	if list.Kind != builtin.Values || m.owner != nil {
		m.failAt(e.Pos, "each matches a list of operands, and does not nest")
	}
	ty := list.ty
	if ty.elem == nil {
		ty = list.newOperandType()
	}
	m.owner = list.owner
	if m.owner == nil {
		m.owner = list
	}
	p.Kind, p.Args = Each, []*Pattern{m.checkNode(e.Args[0], m.newVariable(builtin.Value, ty))}
	m.owner = nil
}

func (m *patternChecker) checkOpPattern(p *Pattern, e *syntax.Expr, v *term) {
	op := m.findOp(e.Head)
	sig := op.signature
	m.checkArgCount(e, len(sig.params))
	if len(sig.results) > 1 && !op.projected {
		m.failAt(e.Pos, "%[1]s has several results; match one, as in %[1]s.%[2]s", op.Name, sig.result.name)
	}
	p.Kind = Op
	p.Def = op.Origin
	p.Result = op.result
	m.ops[v.Var] = op.Def
	m.setTypeWitness(v)
	args := make([]*term, len(sig.params))
	for i, param := range sig.params {
		args[i] = m.newVariable(param.kind, param.newType())
		if param.kind == builtin.Values {
			args[i].Def = op.Def
		}
	}
	inst := m.instantiate(e.Pos, sig, args, e.Args)
	if len(sig.results) == 0 {
		m.unifyTypes(e.Pos, v.ty, newVoidType())
	} else {
		m.unifyTypes(e.Pos, v.ty, inst.evalResultType(sig.results[op.result]))
	}
	if op.Kind == ir.Phi {
		if m.owner != nil {
			m.failAt(e.Pos, "a phi cannot be matched under each")
		}
		args[0].ty, args[0].owner = v.ty, v
	}
	for _, f := range e.Flags {
		switch {
		case f.Kind == syntax.Name:
			p.Flags |= m.resolveFlag(f.Pos, op.Def, f.Text, true)
		case f.Is(syntax.Unary, "!") && f.Args[0].Kind == syntax.Name:
			p.NoFlags |= m.resolveFlag(f.Args[0].Pos, op.Def, f.Args[0].Text, false)
		default:
			m.failAt(f.Pos, "expected a flag, or ! and a flag")
		}
	}
	if e.Type != nil {
		m.checkTypeAnnotation(e.Type, v)
	}
	for i, arg := range args {
		owner := m.owner
		if arg.Kind != builtin.Value && arg.owner == nil { // an attribute or operand list is the same in all of an each
			m.owner = nil
		}
		p.Args = append(p.Args, m.checkNode(e.Args[i], arg))
		m.owner = owner
	}
	if op.Kind == ir.Phi && (v != m.root || p.Args[0].Kind == Elements) {
		m.requireLoopInvariantNames(p, v)
	}
}

// requireLoopInvariantNames adds a test that each single value that is named under phi is defined before its block.
// A value from inside a loop may have been recomputed between the incoming edge and the root. If phi is the root, that
// affects only another phi of its block, which cannot be in every entry.
func (m *patternChecker) requireLoopInvariantNames(phi *Pattern, v *term) {
	phi.Args[0].Walk(func(p *Pattern) {
		if p.Var.Kind == builtin.Value && !p.Var.Constant && (p.Kind == Same || p.Var.Name != "") {
			m.deferCheck(func() { m.requireQuery(p.Pos, builtin.DefinedAbove, newRef(p.Var, typeRef{}), v) })
		}
	})
}

var specialConstantPatterns = map[string]PatternKind{"poison": Poison, "undef": Undef, "zero": Zero, "null": Zero}

var predicateNames = map[Class][16]string{IntPred: ir.IntPredNames, FloatPred: ir.FloatPredNames}

// checkConstantPattern checks a pattern that matches a literal, or the value of a constant expression.
func (m *patternChecker) checkConstantPattern(p *Pattern, e *syntax.Expr, v *term) {
	if !m.isValue(v) {
		m.checkAttributePattern(p, e, v)
		return
	}
	if v.Kind == builtin.Values { // the same in every element of an each
		v.Kind, v.Var.Kind = builtin.Value, builtin.Value
	}
	if kind, ok := specialConstantPatterns[e.DottedName()]; ok {
		p.Kind = kind
		if e.Text == "null" {
			m.deferCheck(func() { m.restrictClass(e.Pos, v.ty.elem, Ptr) })
		}
		return
	}
	if isLiteral(e) {
		t := m.evalExpr(e, m.scope)
		p.Kind, p.Int = Literal, t.Int
		m.deferCheck(func() {
			m.restrictClass(e.Pos, v.ty.elem, Int)
			if t.Kind == builtin.Bool {
				m.unifyVars(e.Pos, newIntElem(1), v.ty.elem)
			}
			m.patternLiterals = append(m.patternLiterals, m.convertNat(t, v.ty))
		})
		return
	}
	p.Kind, v.Var.Constant = Number, true
	m.restrictClass(e.Pos, v.ty.elem, Int|Float)
	m.deferCheck(func() {
		expected := m.evalExpr(e, m.scope)
		if !expected.isArithmetic() {
			m.failAt(e.Pos, "expected a pattern or a constant expression")
		}
		m.conditions = append(m.conditions, m.newEquality(e.Pos, e.Pos, v, expected))
	})
}

func isLiteral(e *syntax.Expr) bool {
	return e.Kind == syntax.Int || e.Is(syntax.Unary, "-") && e.Args[0].Kind == syntax.Int ||
		e.DottedName() == "true" ||
		e.DottedName() == "false"
}

func (m *patternChecker) checkAttributePattern(p *Pattern, e *syntax.Expr, v *term) {
	if v.Kind == builtin.Nat && isLiteral(e) {
		p.Kind, p.Int = Literal, m.evalAs(builtin.Nat, e, m.scope).Int
		return
	}
	if v.Kind == builtin.Num {
		names := predicateNames[v.ty.elem.findRoot().Class]
		if code := slices.Index(names[:], e.DottedName()); code >= 0 && e.Kind == syntax.Name {
			p.Kind, p.Int = Literal, code
			return
		}
	}
	m.deferCheck(func() {
		expected := m.evalAs(v.Kind, e, m.scope)
		if v.Kind == builtin.Type {
			m.conditions = append(m.conditions, newCall(builtin.TypeEq, v, expected))
		} else {
			m.conditions = append(m.conditions, m.newEquality(e.Pos, e.Pos, v, expected))
		}
	})
}

func (c *context) isPhi(v *term) bool {
	return v != nil && c.ops[v.Var] != nil && c.ops[v.Var].Kind == ir.Phi
}
