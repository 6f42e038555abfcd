package types

import (
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
)

// The built-in functions of the binary operators, by operand kind.
var (
	intOperators = map[string]builtin.ID{
		"+": builtin.Add, "-": builtin.Sub, "*": builtin.Mul, "/u": builtin.UDiv, "/s": builtin.SDiv,
		"%u": builtin.URem, "%s": builtin.SRem, "<<": builtin.Shl, ">>u": builtin.LShr, ">>s": builtin.AShr,
		"&": builtin.And, "|": builtin.Or, "^": builtin.Xor, "<u": builtin.ULT, "<=u": builtin.ULE,
		"<s": builtin.SLT, "<=s": builtin.SLE,
	}
	floatOperators = map[string]builtin.ID{
		"+": builtin.FAdd, "-": builtin.FSub, "*": builtin.FMul, "/": builtin.FDiv, "%": builtin.FRem,
	}
	natOperators = map[string]builtin.ID{
		"+": builtin.NatAdd, "-": builtin.NatSub, "*": builtin.NatMul, "/": builtin.NatDiv, "%": builtin.NatRem,
		"<": builtin.NatLT, "<=": builtin.NatLE,
	}
	flagOperators = map[string]builtin.ID{"&": builtin.FlagsAnd, "|": builtin.FlagsOr}
)

// EqualityFunc returns the built-in function that compares two expressions of kind, and whether there is one.
func EqualityFunc(kind builtin.Kind) (builtin.ID, bool) {
	id, ok := equalityFuncs[kind]
	return id, ok
}

var equalityFuncs = map[builtin.Kind]builtin.ID{
	builtin.Bool: builtin.BoolEq, builtin.Nat: builtin.NatEq, builtin.Num: builtin.Eq, builtin.Value: builtin.ValueEq,
	builtin.Values: builtin.ValuesEq, builtin.Type: builtin.TypeEq, builtin.List: builtin.ListEq,
	builtin.Flags: builtin.FlagsEq,
}

// foldNat evaluates the nat operator id on two literals. It reports false for a comparison or a zero divisor.
func foldNat(id builtin.ID, a, b int) (int, bool) {
	switch {
	case id == builtin.NatAdd:
		return a + b, true
	case id == builtin.NatSub:
		return a - b, true
	case id == builtin.NatMul:
		return a * b, true
	case id == builtin.NatDiv && b != 0:
		return a / b, true
	case id == builtin.NatRem && b != 0:
		return a % b, true
	}
	return 0, false
}

func (c *context) evalUnary(e *syntax.Expr, s *scope) *term {
	if e.Text == "#" {
		c.failAt(e.Pos, "# is allowed only in a pattern")
	}
	a := c.evalExpr(e.Args[0], s)
	switch {
	case e.Text == "!":
		return newNot(c.coerceTo(e.Args[0].Pos, a, builtin.Bool))
	case e.Text == "-" && a.Kind == builtin.Real:
		return newRealLiteral(-a.Real)
	case e.Text == "-" && a.Kind == builtin.Nat && a.isLiteral():
		return newLiteral(builtin.Nat, -a.Int)
	case e.Text == "-" && a.Kind == builtin.Nat:
		return newCall(builtin.NatSub, newLiteral(builtin.Nat, 0), a)
	}
	a = c.coerceTo(e.Args[0].Pos, a, builtin.Num)
	if e.Text == "-" && a.ty.elem.findRoot().Class == Float {
		return newCall(builtin.FNeg, a).withType(a.ty)
	}
	c.requireIntegral(e.Pos, a)
	if e.Text == "-" {
		return newCall(builtin.Neg, a).withType(a.ty)
	}
	return newCall(builtin.Not, a).withType(a.ty)
}

func (c *context) requireIntegral(pos syntax.Pos, a *term) {
	c.restrictClass(pos, a.ty.elem, Int|IntPred|FloatPred|c.getAddressClass())
}

func (c *context) evalBinary(e *syntax.Expr, s *scope) *term {
	op := e.Text
	switch op {
	case "&&":
		return newAnd(c.evalAs(builtin.Bool, e.Args[0], s), c.evalAs(builtin.Bool, e.Args[1], s))
	case "||":
		return newOr(c.evalAs(builtin.Bool, e.Args[0], s), c.evalAs(builtin.Bool, e.Args[1], s))
	case "is":
		c.failAt(e.Pos, "`is` is allowed only as a top-level conjunct of a guard")
	case "@":
		c.failAt(e.Pos, "@ is allowed only in a pattern")
	}
	a, b := c.evalExpr(e.Args[0], s), c.evalExpr(e.Args[1], s)
	posA, posB := e.Args[0].Pos, e.Args[1].Pos
	if op == "!=" {
		return newNot(c.newEquality(posA, posB, a, b))
	}
	if op == "==" {
		return c.newEquality(posA, posB, a, b)
	}
	if op[0] == '>' && !strings.HasPrefix(op, ">>") {
		op = "<" + op[1:]
		a, b = b, a
		posA, posB = posB, posA
	}
	if id, ok := natOperators[op]; ok && a.Kind == builtin.Nat && b.Kind == builtin.Nat {
		if folded, ok := foldNat(id, a.Int, b.Int); ok && a.isLiteral() && b.isLiteral() {
			return newLiteral(builtin.Nat, folded)
		}
		return newCall(id, a, b)
	}
	if id, ok := flagOperators[op]; ok && a.Kind == builtin.Flags && b.Kind == builtin.Flags {
		return newCall(id, a, b)
	}
	a, b = c.coerceToNumbers(posA, posB, a, b)
	if a.ty.elem.findRoot().Class == Float {
		id, ok := floatOperators[op]
		if !ok {
			c.failAt(e.Pos, "%s does not apply to floats; compare them with fcmp", e.Text)
		}
		return newCall(id, a, b).withType(a.ty)
	}
	id, ok := intOperators[op]
	if !ok {
		c.failAt(e.Pos, "on numbers, %[1]s needs an unsigned or signed suffix: %[1]su or %[1]ss", e.Text)
	}
	c.requireIntegral(e.Pos, a)
	return newCall(id, a, b).withType(a.ty)
}

// coerceToNumbers converts a and b to numbers, and unifies their element types.
func (c *context) coerceToNumbers(posA, posB syntax.Pos, a, b *term) (*term, *term) {
	a, b = c.coerceTo(posA, a, builtin.Num), c.coerceTo(posB, b, builtin.Num)
	c.unifyVars(posB, a.ty.elem, b.ty.elem)
	return a, b
}

func (c *context) newEquality(posA, posB syntax.Pos, a, b *term) *term {
	kind := a.Kind
	switch {
	case a.Kind == b.Kind && (kind == builtin.Nat || kind == builtin.Bool):
	case a.Kind == builtin.Type || b.Kind == builtin.Type:
		return c.newTypeEquality(c.coerceTo(posA, a, builtin.Type), c.coerceTo(posB, b, builtin.Type))
	case a.isArithmetic() && b.isArithmetic() || c.inDefinition && kind != builtin.List:
		a, b = c.coerceToNumbers(posA, posB, a, b)
		return newCall(builtin.Eq, a, b)
	case b.Kind == builtin.Value || b.Kind == builtin.Values:
		kind = b.Kind
	}
	id, ok := EqualityFunc(kind)
	if !ok || kind == builtin.Num {
		c.failAt(posA, "these cannot be compared")
	}
	a, b = c.coerceTo(posA, a, kind), c.coerceTo(posB, b, kind)
	if kind == builtin.Value && (a.mayFail || b.mayFail) {
		return newAnd(newCall(builtin.IsNonNil, a), newCall(builtin.ValueEq, a, b))
	}
	if kind == builtin.Value && (a.Form != Ref || b.Form != Ref) {
		c.unifyTypes(posB, a.ty, b.ty) // a constant takes its type from the other side
	}
	return newCall(id, a, b)
}

// newTypeEquality returns a == b. If either has no shape constraint, as with i8, only the element types are compared,
// unless one is a type attribute, such as the element type of a getelementptr.
func (c *context) newTypeEquality(a, b *term) *term {
	return newDeferred(builtin.Bool, typeRef{}, func() *term {
		open := func(t *term) bool {
			return t.ty.shape.findRoot().witness == nil && t.ty.shape.findRoot().Class == AnyShape
		}
		if a.Form != Ref && b.Form != Ref && (open(a) || open(b)) {
			return newCall(builtin.TypeEq, newCall(builtin.ScalarType, a), newCall(builtin.ScalarType, b))
		}
		return newCall(builtin.TypeEq, a, b)
	})
}
