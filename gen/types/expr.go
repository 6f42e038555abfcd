package types

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// evalExpr type-checks e in the scope s, and returns its term.
func (c *context) evalExpr(e *syntax.Expr, s *scope) *term {
	c.steps++
	if c.steps > maxExpansionSteps {
		c.failAt(c.pos, "this expands to more than %d expressions", maxExpansionSteps)
	}
	t := c.evalForm(e, s)
	if t.pos.File == nil {
		t.pos = e.Pos
	}
	return t
}

func (c *context) evalForm(e *syntax.Expr, s *scope) *term {
	switch e.Kind {
	case syntax.Name:
		return c.evalName(e, s)
	case syntax.Int:
		v, err := strconv.ParseInt(e.Text, 0, 64)
		if err != nil {
			c.failAt(e.Pos, "%s is not an integer of at most 63 bits; write a larger one with <<", e.Text)
		}
		return newLiteral(builtin.Nat, int(v))
	case syntax.Float:
		v, err := strconv.ParseFloat(e.Text, 64)
		if err != nil {
			c.failAt(e.Pos, "%s is not a float", e.Text)
		}
		return newRealLiteral(v)
	case syntax.Unary:
		return c.evalUnary(e, s)
	case syntax.Binary:
		return c.evalBinary(e, s)
	case syntax.Cond:
		return c.evalConditional(e.Pos, c.evalAs(builtin.Bool, e.Args[0], s), c.evalExpr(e.Args[1], s),
			c.evalExpr(e.Args[2], s))
	case syntax.Call:
		return c.evalCall(e, s)
	case syntax.Index:
		if len(e.Args) != 1 {
			c.failAt(e.Pos, "expected one index; [] is allowed only in a pattern, under each")
		}
		return newCall(builtin.ListAt, c.evalAs(builtin.List, e.Head, s), c.evalAs(builtin.Nat, e.Args[0], s))
	case syntax.Field:
		return c.evalField(e, s)
	case syntax.List:
		return c.evalList(e, s)
	case syntax.Record:
		record := &term{Expr: Expr{Kind: builtin.Record}, fields: map[string]*term{}}
		for _, f := range e.Args {
			if f.Kind != syntax.Typed || f.Args[0].Kind != syntax.Name {
				c.failAt(f.Pos, "expected name: value")
			}
			record.fields[f.Args[0].Text] = c.evalExpr(f.Args[1], s)
		}
		return record
	case syntax.Typed:
		t := c.evalExpr(e.Args[0], s)
		if t.Kind != builtin.Value {
			t = c.coerceTo(e.Pos, t, builtin.Num)
		}
		c.unifyTypes(e.Pos, c.evalAs(builtin.Type, e.Args[1], s).ty, t.ty)
		return t
	}
	c.failAt(e.Pos, "this expression is not allowed here")
	return nil
}

func newRealLiteral(v float64) *term {
	return &term{Expr: Expr{Form: Lit, Kind: builtin.Real, Real: v}}
}

func (c *context) evalAs(kind builtin.Kind, e *syntax.Expr, s *scope) *term {
	return c.coerceTo(e.Pos, c.evalExpr(e, s), kind)
}

// coerceTo converts t to kind, or fails at pos.
func (c *context) coerceTo(pos syntax.Pos, t *term, kind builtin.Kind) *term {
	switch from := t.Kind; {
	case from == kind:
		return t
	case kind == builtin.Num && from == builtin.Nat:
		return c.convertNat(t, newNumberType(newTypeVar(Int|IntPred|FloatPred|c.getAddressClass())))
	case kind == builtin.Num && from == builtin.Real:
		ty := newNumberType(newTypeVar(Float))
		return newCall(builtin.RealToNum, c.newFormatTerm(pos, ty), t).withType(ty)
	case kind == builtin.Num && from == builtin.Bool:
		return newCall(builtin.BoolToNum, t).withType(newNumberType(newIntElem(1)))
	case kind == builtin.Num && from == builtin.Value && (c.inDefinition || t.isNumber()):
		return newTerm(Lane, builtin.Num, t).withType(newNumberType(t.ty.elem))
	case kind == builtin.Num && from == builtin.Value && t.Form == Ref:
		c.failAt(pos, "%[1]s is a value, not a number; match a constant as #%[1]s, or use an op", t.Var.Name)
	case kind == builtin.Bool && t.mayFail:
		return newCall(builtin.IsNonNil, t)
	case kind == builtin.Bool && (from == builtin.Num || from == builtin.Value && (c.inDefinition || t.isNumber())):
		if t.Calls(builtin.BoolToNum) {
			return t.args[0]
		}
		n := c.coerceTo(pos, t, builtin.Num)
		c.unifyVars(pos, newIntElem(1), n.ty.elem)
		return newCall(builtin.NumToBool, n)
	case kind == builtin.Value && t.isArithmetic() && !c.inDefinition:
		n := c.coerceTo(pos, t, builtin.Num)
		c.restrictClass(pos, n.ty.elem, Int|Float)
		ty := newNumberType(n.ty.elem)
		return newTerm(Const, builtin.Value, c.newTypeValue(pos, ty), n).withType(ty)
	case kind == builtin.Type && (from == builtin.Value || from == builtin.Num):
		return c.newTypeValue(pos, t.ty)
	case kind == builtin.Values && from == builtin.List && t.Form == ListOf:
		return c.newValueList(pos, t.args)
	case kind == builtin.Values && from == builtin.List && t.Form == Collect:
		return c.newCollect(pos, t.Var, t.args[0], c.coerceTo(pos, t.args[1], builtin.Value))
	}
	found := "a " + t.Kind.String()
	if t.fields != nil {
		found = "a record"
	}
	c.failAt(pos, "expected a %s, found %s", kind, found)
	return nil
}

// getAddressClass returns Ptr in a definition, where pointers support integer arithmetic, and otherwise no class.
func (c *context) getAddressClass() Class {
	if c.inDefinition {
		return Ptr
	}
	return 0
}

// isNumber reports whether t is a value that was matched by #.
func (t *term) isNumber() bool {
	if t.Calls(builtin.ValuesAt) {
		return t.args[0].isNumber()
	}
	return t.deferred == nil && t.Form == Ref && t.Var.Constant
}

// isArithmetic reports whether t can be coerced to a number in a rule.
func (t *term) isArithmetic() bool {
	return t.Kind == builtin.Num || t.Kind == builtin.Nat || t.Kind == builtin.Real || t.Kind == builtin.Bool ||
		t.Kind == builtin.Value && t.isNumber()
}

var constantNames = []string{
	"true",
	"false",
	"inf",
	"nan",
	"poison",
	"undef",
	"zero",
	"null",
	"demandedBits",
	"root",
	"erase",
}

func (c *context) evalName(e *syntax.Expr, s *scope) *term {
	if t := c.lookupLocal(s, e); t != nil {
		return c.getLoopElement(e.Pos, t)
	}
	if t := c.evalConstantName(e); t != nil {
		return t
	}
	global := c.resolveName(e)
	if m := global.getNullaryMacro(); m != nil {
		return c.inlineMacro(e, m, nil)
	}
	if t := c.evalLLVMTypeName(e); t != nil {
		return t
	}
	if s.allowsNewTypeVars && e.Text[0] <= 'Z' {
		s.names[e.Text] = c.newTypeValue(e.Pos, newUnknownType())
		return s.names[e.Text]
	}
	if global != (symbol{}) {
		c.failAt(e.Pos, "%s needs arguments", e.Text)
	}
	macros := c.listVisibleNames(e.Pos).macros
	known := slices.Concat(s.listNames(), constantNames, macros, ir.IntPredNames[:], ir.FloatPredNames[:])
	c.failAt(e.Pos, "unknown name %s%s", e.Text, syntax.SuggestName(e.Text, known))
	return nil
}

// evalConstantName evaluates a name that the language defines, or returns nil.
func (c *context) evalConstantName(e *syntax.Expr) *term {
	switch e.Text {
	case "true":
		return newLiteral(builtin.Bool, 1)
	case "false":
		return newLiteral(builtin.Bool, 0)
	case "inf":
		return newRealLiteral(math.Inf(1))
	case "nan":
		return newRealLiteral(math.NaN())
	case "poison", "undef", "zero", "null":
		return c.evalSpecialConstant(e.Pos, e.Text, newUnknownType())
	case "any":
		if ty := newUnknownType(); c.inDefinition {
			return newTerm(Nondeterministic, builtin.Num, c.newTypeValue(e.Pos, ty)).withType(ty)
		}
	case "demandedBits":
		if c.root != nil {
			c.restrictClass(e.Pos, c.root.ty.elem, Int)
			return newCall(builtin.DemandedBits).withType(newNumberType(c.root.ty.elem))
		}
	}
	if t := c.evalReservedTypeName(e); t != nil {
		return t
	}
	return evalPredicateName(e.Text)
}

// evalSpecialConstant returns the constant of type ty that name denotes: poison, undef, zero or null.
func (c *context) evalSpecialConstant(pos syntax.Pos, name string, ty typeRef) *term {
	if c.inDefinition {
		c.failAt(pos, "%s is not allowed in a definition", name)
	}
	if name == "null" {
		c.restrictClass(pos, ty.elem, Ptr)
	}
	id := builtin.Zero
	switch name {
	case "poison":
		id = builtin.Poison
	case "undef":
		id = builtin.Undef
	}
	return newCall(id, c.newTypeValue(pos, ty)).withType(ty)
}

// evalPredicateName evaluates an integer or floating-point predicate; ult is both. It returns nil for any other name.
func evalPredicateName(name string) *term {
	asInt, asFloat := slices.Index(ir.IntPredNames[:], name), slices.Index(ir.FloatPredNames[:], name)
	elem := newTypeVar(0)
	if asInt >= 0 {
		elem.Class |= IntPred
	}
	if asFloat >= 0 {
		elem.Class |= FloatPred
	}
	if elem.Class == 0 {
		return nil
	}
	return newDeferred(builtin.Num, newNumberType(elem), func() *term {
		code := asFloat
		if elem.findRoot().Class&IntPred != 0 {
			code = asInt
		}
		return newCall(builtin.NatToNum, newLiteral(builtin.Nat, 4), newLiteral(builtin.Nat, code))
	})
}

func (c *context) evalField(e *syntax.Expr, s *scope) *term {
	t := c.evalExpr(e.Head, s)
	if t.fields != nil {
		if t.fields[e.Text] == nil {
			c.failAt(e.Pos, "the record has no field %s%s", e.Text,
				syntax.SuggestName(e.Text, slices.Collect(maps.Keys(t.fields))))
		}
		return t.fields[e.Text]
	}
	def := c.getMatchedDef(e.Head.Pos, t)
	c.dropLoopInvariantUse(t)
	if e.Text == "flags" {
		return newCall(builtin.FlagsOf, t)
	}
	return newCall(builtin.HasFlags, newCall(builtin.FlagsOf, t),
		newLiteral(builtin.Flags, int(c.resolveFlag(e.Pos, def, e.Text, false))))
}

// getMatchedDef returns the op that a pattern matched t as, or fails at pos.
func (c *context) getMatchedDef(pos syntax.Pos, t *term) *Def {
	if t.Calls(builtin.ValuesAt) {
		t = t.args[0]
	}
	if t.deferred != nil || t.Form != Ref || c.ops[t.Var] == nil {
		c.failAt(pos, "expected an op that the pattern names, as in name @ add(x, y)")
	}
	return c.ops[t.Var]
}

// resolveFlag returns the flag name of def. Unless strict is set, it also accepts a standard flag that def lacks, so
// that one foreach body can serve several ops.
func (c *context) resolveFlag(pos syntax.Pos, def *Def, name string, strict bool) ir.Flags {
	if i := slices.Index(def.UserFlags, name); i >= 0 {
		return ir.FirstUserFlag << i
	}
	i := slices.Index(ir.FlagNames[:], name)
	if i < 0 || strict && def.Flags>>i&1 == 0 {
		c.failAt(pos, "%s has no flag %s%s", def.Name, name,
			syntax.SuggestName(name, append(strings.Fields(def.Flags.String()), def.UserFlags...)))
	}
	return 1 << i
}

// evalConditional returns the term for cond ? a : b.
func (c *context) evalConditional(pos syntax.Pos, cond, a, b *term) *term {
	if a.fields != nil && b.fields != nil {
		record := &term{Expr: Expr{Kind: builtin.Record}, fields: map[string]*term{}}
		for _, name := range slices.Sorted(maps.Keys(a.fields)) {
			if other := b.fields[name]; other != nil {
				record.fields[name] = c.evalConditional(pos, cond, a.fields[name], other)
			}
		}
		return record
	}
	kind := a.Kind
	switch {
	case a.Kind == b.Kind && (kind == builtin.Nat || kind == builtin.Bool):
	case a.isArithmetic() && b.isArithmetic() || c.inDefinition && (a.Kind == builtin.Value || b.Kind == builtin.Value):
		kind = builtin.Num
	case b.Kind == builtin.Value || b.Kind == builtin.Values:
		kind = b.Kind
	case a.fields != nil:
		c.failAt(pos, "both sides must be records, or neither")
	}
	a, b = c.coerceTo(a.pos, a, kind), c.coerceTo(b.pos, b, kind)
	t := newTerm(Cond, kind, cond, a, b).withType(a.ty)
	switch kind {
	case builtin.Num:
		c.unifyVars(pos, a.ty.elem, b.ty.elem)
	case builtin.Value:
		c.unifyTypes(pos, a.ty, b.ty)
		t.mayFail = a.mayFail || b.mayFail
	case builtin.Type:
		return c.newComputedType(pos, t)
	}
	return t
}

// newComputedType returns a type whose only known property is that the expression t computes it.
func (c *context) newComputedType(pos syntax.Pos, t *term) *term {
	ty := newUnknownType()
	// A type that depends on new ops is not tested here: the builder verifies those ops.
	if (c.emitsTypeTests || c.inDefinition) && !c.dependsOnNewValues(t) {
		c.addWitness(ty, t)
	}
	return newDeferred(builtin.Type, ty, func() *term {
		if c.dependsOnNewValues(t) {
			return c.buildTypeTerm(pos, ty)
		}
		return t
	})
}

// dependsOnNewValues reports whether t contains a list of values that is not a pattern variable.
func (c *context) dependsOnNewValues(t *term) bool {
	return t.Kind == builtin.Values && t.Form != Ref ||
		t.Form == Call && slices.ContainsFunc(t.args, c.dependsOnNewValues)
}
