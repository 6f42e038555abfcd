package types

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A type is inferred as two variables, for its shape and its element type, so that a cast or a comparison can preserve
// one and change the other. The constraints that a pattern's ops imply are assumed. Any further constraint of a guard
// or a result becomes a run-time test.

// typeVar is the shape or the element type of a type, as a node of a union-find forest.
type typeVar struct {
	parent *typeVar
	Elem
	index bool // MLIR's index
	// witness is a term for a type that has this shape or element type, or nil. Unification keeps the earlier one.
	witness      *term
	witnessIndex int
}

type typeRef struct{ shape, elem *typeVar }

func (v *typeVar) findRoot() *typeVar {
	for v.parent != nil {
		v = v.parent
	}
	return v
}

func (v *typeVar) isShape() bool { return v.Class&AnyShape != 0 }

// isConcrete reports whether v is fully determined at compile time.
func (v *typeVar) isConcrete() bool { return v.Bits > 0 || v.Class == Scalar }

func newTypeVar(class Class) *typeVar { return &typeVar{Elem: Elem{Class: class}} }

func newUnknownType() typeRef { return typeRef{newTypeVar(AnyShape), newTypeVar(AnyElem)} }

func newIntElem(bits int) *typeVar { return &typeVar{Elem: Elem{Class: Int, Bits: bits}} }

// newNumberType returns the type of a number with the element type elem and an unconstrained shape.
func newNumberType(elem *typeVar) typeRef { return typeRef{newTypeVar(AnyShape), elem} }

// namedClasses holds the name of each class in a `where` clause.
var namedClasses = []struct {
	class Class
	name  string
}{
	{Int, "int"}, {Float, "float"}, {Ptr, "ptr"}, {Aggregate, "aggregate"}, {Other, "other"}, {IntPred, "pred"},
	{FloatPred, "fpred"}, {Scalar, "scalar"}, {Vector, "vector"},
}

const allClasses = ^Class(0)

// listClassNames returns the names of the members of set, in the order of namedClasses.
func listClassNames(set Class) (names []string) {
	for _, entry := range namedClasses {
		if set&entry.class != 0 {
			names = append(names, entry.name)
		}
	}
	return names
}

// String formats c in the syntax of a `where` clause.
func (c Class) String() string { return strings.Join(listClassNames(c), " | ") }

func (v *typeVar) String() string {
	switch {
	case v.Format != ir.NotFloat:
		return v.Format.String()
	case v.Bits > 0:
		return fmt.Sprintf("i%d", v.Bits)
	case v.Class == AnyElem:
		return "a value"
	}
	return v.Class.String()
}

// addWitness makes the type term w the witness of each variable of t that has none.
func (c *context) addWitness(t typeRef, w *term) {
	c.witnessCount++
	for _, v := range []*typeVar{t.shape.findRoot(), t.elem.findRoot()} {
		if v.witness == nil {
			v.witness, v.witnessIndex = w, c.witnessCount
		}
	}
}

// restrictClass intersects the class of v with class, and adds a run-time test if one is needed.
func (c *context) restrictClass(pos syntax.Pos, v *typeVar, class Class) {
	v = v.findRoot()
	if v.Class&class == 0 {
		c.failAt(pos, "expected %s, found %s", &typeVar{Elem: Elem{Class: class}}, v)
	}
	if v.Class&^class != 0 && v.witness != nil && c.emitsTypeTests {
		if test := newClassTest(v.witness, v.Class, class); test != nil {
			c.requireTest(pos, test)
		}
	}
	v.Class &= class
}

var classPredicates = []struct {
	class     Class
	predicate builtin.ID
}{{Int, builtin.IsInt}, {Float, builtin.IsFloat}, {Ptr, builtin.IsPointer}, {Aggregate, builtin.IsAggregate}}

// newClassTest returns the test that the type t, known to be in the class from, is in the class to.
func newClassTest(t *term, from, to Class) *term {
	if from&AnyShape != 0 {
		if to&Vector != 0 {
			return newCall(builtin.IsVector, t)
		}
		return newNot(newCall(builtin.IsVector, t))
	}
	if to&Other != 0 {
		return nil
	}
	var test *term
	for _, entry := range classPredicates {
		if from&to&entry.class != 0 {
			test = newOr(test, newCall(entry.predicate, t))
		}
	}
	return test
}

// unifyTypes unifies the shapes and the element types of a and b.
func (c *context) unifyTypes(pos syntax.Pos, a, b typeRef) {
	as := a.shape.findRoot()
	ae := a.elem.findRoot()
	bs := b.shape.findRoot()
	be := b.elem.findRoot()
	whole := func(s, e *typeVar) bool { return s.witness != nil && s.witness == e.witness }
	if c.emitsTypeTests && (as != bs || ae != be) && whole(as, ae) && whole(bs, be) {
		c.requireTest(pos, newCall(builtin.TypeEq, as.witness, bs.witness))
		c.emitsTypeTests = false
		defer func() { c.emitsTypeTests = true }()
	}
	c.unifyVars(pos, a.elem, b.elem)
	c.unifyVars(pos, a.shape, b.shape)
}

// unifyVars merges a and b, and adds a run-time test if their equality is not implied.
func (c *context) unifyVars(pos syntax.Pos, a, b *typeVar) {
	a, b = a.findRoot(), b.findRoot()
	if a == b {
		return
	}
	if a.Class&b.Class == 0 || a.Bits > 0 && b.Bits > 0 && (a.Elem != b.Elem || a.index != b.index) {
		c.failAt(pos, "expected %s, found %s", a, b)
	}
	if b.witness != nil && (a.witness == nil || b.witnessIndex < a.witnessIndex) {
		a, b = b, a
	}
	switch {
	case !c.emitsTypeTests || a.witness == nil || a.isConcrete() && b.isConcrete():
	case a.isShape() && b.witness != nil:
		c.requireTest(pos, newCall(builtin.SameShape, a.witness, b.witness))
	case !a.isShape() && (b.witness != nil || b.Bits > 0):
		c.requireTest(pos, newCall(builtin.TypeEq, c.buildElemTerm(a), c.buildElemTerm(b)))
	default:
		c.restrictClass(pos, a, b.Class)
	}
	a.Class &= b.Class
	if b.Bits > 0 {
		a.Bits = b.Bits
		a.Format = b.Format
		a.index = b.index
	}
	b.parent = a
}

// buildElemTerm returns the term for the element type v, which must have a witness or be concrete.
func (c *context) buildElemTerm(v *typeVar) *term {
	switch {
	case v.witness != nil:
		return newCall(builtin.ScalarType, v.witness)
	case v.index:
		return newCall(builtin.IndexType, c.anchor)
	case v.Format != ir.NotFloat:
		return newCall(builtin.FloatType, c.anchor, newLiteral(builtin.Format, int(v.Format)))
	}
	return newCall(builtin.IntType, c.anchor, newLiteral(builtin.Nat, v.Bits))
}

// hasKnownElem reports whether the element type of t can be computed.
func (t typeRef) hasKnownElem() bool {
	return t.elem.findRoot().witness != nil || t.elem.findRoot().Bits > 0
}

// buildTypeTerm returns the term for t as inferred so far. An unconstrained shape defaults to scalar.
func (c *context) buildTypeTerm(pos syntax.Pos, t typeRef) *term {
	shape, elem := t.shape.findRoot(), t.elem.findRoot()
	switch {
	case !t.hasKnownElem():
		c.failAt(pos, "cannot infer the type here; specify it, as in zext<T>(x)")
	case shape.witness != nil && shape.witness == elem.witness:
		return shape.witness
	case shape.witness != nil && shape.Class != Scalar:
		lanes := elem.witness
		if lanes == nil {
			lanes = c.buildElemTerm(elem)
		}
		return newCall(builtin.WithScalar, shape.witness, lanes)
	case shape.Class == Vector:
		c.failAt(pos, "cannot infer the number of lanes here; specify the type, as in poison<vector(n, T)>()")
	}
	return c.buildElemTerm(elem)
}

// buildWidthTerm returns the term for the bit width of the element type of t.
func (c *context) buildWidthTerm(pos syntax.Pos, t typeRef) *term {
	switch elem := t.elem.findRoot(); {
	case elem.Class&(IntPred|FloatPred) != 0 && elem.Class&Int == 0:
		return newLiteral(builtin.Nat, 4)
	case elem.Bits > 0:
		return newLiteral(builtin.Nat, elem.Bits)
	case elem.witness != nil:
		return newCall(builtin.Width, elem.witness)
	}
	c.failAt(pos, "cannot infer the width of this number; specify it, as in zext<T>(c)")
	return nil
}
