// Package types type-checks parsed rule files and lowers them to a typed form, for the planner and the rule checker.
package types

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

// Program holds the declarations of a set of files.
type Program struct {
	Files    []*syntax.File
	Dialects []*Dialect
	// Defs and Rules are in source order.
	Defs     []*Def
	Queries  []*Query
	Rules    []*Rule
	Examples []*Example
	// Codes maps an opcode to the op that first defined it. Entry 0 is nil.
	Codes []*Def
	// ReadLibraryVerdicts returns the stored verdicts of the library's rules. It may be nil.
	ReadLibraryVerdicts func() ([]byte, error)
}

// Dialect is a named set of ops.
type Dialect struct {
	Name, Prefix            string
	Index                   int
	FoldsPoison, ConstExprs bool
	// Amended means that a file on disk sets FoldsPoison or ConstExprs, or adds a requirement.
	Amended bool
	Defs    []*Def

	requirements []*syntax.Expr // the `requires` fields that apply to every op
}

// Def is the definition of an op. The functions of its OpDef are nil: back ends compile them from its expressions.
//
// In those expressions an operand is a Var of kind Value, and Lane of it is its number in the current lane. The flags
// and the result type are read from Self.
type Def struct {
	ir.OpDef
	Decl *syntax.Decl
	// Origin is the original of an alias, and otherwise the def itself.
	Origin *Def
	// Vars has a variable for each of Params.
	Vars []*Var
	Self *Var
	// Values holds one lane of each result of a Lanewise op. It is nil if the op is structural or has no value.
	Values []*Expr
	// Fields holds one lane of each field, for an op whose result is a struct of lanewise values. A lane is poison if
	// the same lane of an operand is.
	Fields []*Expr
	// Poison, which omits the operands in PropagatesPoison, and UB are conditions on one lane, or nil. A flag that the
	// op cannot have at its type is false, and the right operand of an && with such a flag need not be well typed.
	Poison, UB *Expr
	// Intrinsic is the whole semantics of an op that has no value, or 0. Semantics is otherwise one lane of its result,
	// or nil. Only the rule checker reads these two.
	Intrinsic spec.Function
	Semantics *Expr
	// InferType is the result type, or nil if the parameters do not determine it. It evaluates to Void on failure.
	InferType *Expr
	// ValidTypes is the condition that the types satisfy the signature, or nil if all types do.
	ValidTypes *Expr
	// Requires is the condition of [ir.OpDef.Requires], or nil.
	Requires *Expr

	requirements []*syntax.Expr // the sources of Requires, without those of the dialect
	signature    *signature
	valueSources []*syntax.Expr // the sources of Values
}

// Query is a read-only Go function of IR values, with its contract.
type Query struct {
	Name string
	Decl *syntax.Decl
	Func *builtin.Func
	// Vars has a variable for each parameter, and Result is the variable for the return value.
	Vars   []*Var
	Result *Var
	// Ensures is the postcondition of every lane, or nil. For a query of kind Bool, it applies only to a true result.
	Ensures *Expr
	// Best is the most precise result for one lane, or the value that the result is equivalent to. It may be nil.
	Best *Expr
	// ReadsAlike means that Ensures holds only if all uses of an undef that the arguments share read the same value.
	ReadsAlike bool

	signature *signature
}

// Rule is a fold or a rule, after the expansion of foreach.
type Rule struct {
	// Name includes the suffixes that foreach adds.
	Name    string
	Decl    *syntax.Decl
	Dialect *Dialect
	Fold    bool
	Grows   bool
	Shrinks bool
	// Trusted is the reason why the rule is not checked, or "".
	Trusted string
	// Conditions holds the source of each guard. [Guard.Condition] is a one-based index into it.
	Conditions []*syntax.Expr
	// Cases has an entry for each combination of the pattern's alternatives.
	Cases []*Case
}

// Demand identifies the part of its root that a case must preserve.
type Demand uint8

// The demands.
const (
	DemandAll     Demand = iota
	DemandedBits         // the bits that the built-in demandedBits returns, the same in every lane
	DemandedLanes        // the lanes for which the built-in demandedLane is true
)

// Case is one combination of the alternatives in the patterns of a rule.
type Case struct {
	Rule    *Rule
	Pattern *Pattern
	// Guards are tried in order.
	Guards []*Guard
	// Result has kind Value, or is nil for erase.
	Result *Expr
	Demand Demand
	// Root is the root op as the rule names it, which may be an alias.
	Root *Def
	// Shapes and Elems hold the constraints on each type variable of the patterns, given that all guards hold.
	Shapes []Class
	Elems  []Elem
	// Matched counts the ops of the pattern, Removed those that always become dead, and Created the maximum number
	// that the result creates.
	Matched, Removed, Created int
	// Domain holds the types, layouts and attribute values at which the case was checked. The rule checker sets it,
	// and a matcher declines outside it. It is nil if the case is not restricted.
	Domain domain.Domain
	// DomainArguments are the pattern variables that Domain is looked up with.
	DomainArguments []*Var
}

// ListDomainArgumentNames returns, for each of c.DomainArguments, its name or else the source text of its pattern.
func (c *Case) ListDomainArgumentNames() []string {
	names := make([]string, len(c.DomainArguments))
	for _, root := range c.Patterns() {
		root.Walk(func(p *Pattern) {
			if i := slices.Index(c.DomainArguments, p.Var); i >= 0 {
				names[i] = cmp.Or(p.Var.Name, strings.Join(strings.Fields(p.Source.Source()), " "))
			}
		})
	}
	return names
}

// Guard is one boolean condition, or one `is` test.
type Guard struct {
	// Expr has kind Bool, or kind Value if there is a Pattern to match it against. No Lane is free in it.
	Expr    *Expr
	Pattern *Pattern
	// Condition is the one-based index of the guard in [Rule.Conditions], or 0 for a test that the pattern or the
	// types imply.
	Condition int
	Pos       syntax.Pos
}

// Class is a set of type categories: Int to Other for element types, or Scalar and Vector for shapes.
type Class uint16

// The classes. IntPred and FloatPred are the 4-bit numbers that encode predicates.
const (
	Int Class = 1 << iota
	Float
	Ptr
	Aggregate
	Other
	IntPred
	FloatPred
	Scalar
	Vector

	AnyElem  = Int | Float | Ptr | Aggregate | Other
	AnyShape = Scalar | Vector
)

// Elem constrains an element type. Bits is 0 unless that is one integer type, or the floating-point type Format.
type Elem struct {
	Class  Class
	Bits   int
	Format ir.Format
}

// TypeVars is a type, as indices into [Case.Shapes] and [Case.Elems]. Equal indices mean equal shapes or lane types.
// Further constraints on types are in the ValidTypes of each op, and in the guards.
type TypeVars struct{ Shape, Elem int }

// PatternKind is the form of a pattern.
type PatternKind uint8

// The forms. Any, Same and Literal also match attributes, and Any and Same operand lists.
const (
	// Any matches anything.
	Any PatternKind = iota
	// Same matches what the variable Earlier was bound to. If that is a Constant, it matches as Number does, and only
	// the numbers need be equal: each occurrence has poison lanes of its own.
	Same
	// Number is #c. Var holds the constant with a number in place of each poison lane.
	Number
	// Literal is the integer Int in every lane that is not poison, or that predicate or nat.
	Literal
	// Poison, Undef and Zero match that constant in every lane.
	Poison
	Undef
	Zero
	// Op is result Result of Def, with a pattern in Args for each of its Params.
	Op
	// Elements is a list of nats or operands with one element for each of Args.
	Elements
	// Each is a non-empty operand list whose elements all match Args[0]. Inside it, a variable of kind Values collects
	// one value from each element, all of one type; any other variable must have the same value in all elements.
	Each
	// BuildVector is a chain of insertelement ops that fills a fixed vector with the list Args[0].
	BuildVector
)

// Pattern is a node of a pattern. The variables of a pattern are bound in preorder.
type Pattern struct {
	Kind PatternKind
	Pos  syntax.Pos
	// Source is the syntax of the node.
	Source *syntax.Expr
	// Var is the variable that the node binds. It is never nil.
	Var     *Var
	Earlier *Var
	// Type is the type of a value, or of the elements of the list of a phi or a BuildVector.
	Type   TypeVars
	Int    int
	Def    *Def
	Result int
	// Flags must all be set, and NoFlags all clear.
	Flags, NoFlags ir.Flags
	Args           []*Pattern
	// Strict means that a Number, Literal or Same matches no constant that has a poison lane.
	Strict bool
}

// Walk calls visit for p and its descendants, in preorder.
func (p *Pattern) Walk(visit func(*Pattern)) {
	visit(p)
	for _, arg := range p.Args {
		arg.Walk(visit)
	}
}

// Var is a variable of a case, a definition or a contract.
type Var struct {
	// Name is "" for a node that the rule does not name. It is not unique.
	Name string
	Kind builtin.Kind
	// Constant marks a variable that is bound by #.
	Constant bool
}

// Form is the form of an expression.
type Form uint8

// The forms, with their Args.
const (
	// Ref is Var.
	Ref Form = iota
	// Lit is Int for the kinds Bool, Nat, Flags, Format and Opcode, Real for that kind, and nil for Type.
	Lit
	// Call applies Func. Query is set if Func is a query; one of kind Value may return nil, which fails the guard.
	Call
	// And, Or and Not have kind Bool. And and Or short-circuit.
	And
	Or
	Not
	// Cond is (condition, then, else), of any kind.
	Cond
	// Lane is (value): its number in the current lane. A scalar or a splat has the same number in every lane.
	Lane
	// AllLanes is (condition, constants...): the condition holds in every lane of the constants. If two that are not
	// splats differ in length, the rule declines.
	AllLanes
	// Const is (type, number, constants...): the constant with that number in each lane. If one of the constants is not
	// a splat and differs in length from the type, the rule declines.
	Const
	// All is (n, condition) for Var from 0 to n-1.
	All
	// Collect is (n, element) for Var from 0 to n-1, of kind List or Values.
	Collect
	// ListOf is (elements...), of kind List or Values.
	ListOf
	// Make is (insertion point, type, flags, an argument for each of Def.Params): a new op before the op that defines
	// the insertion point. The type is a Lit if it is inferred. Two occurrences of one expression create one op. A phi
	// takes its predecessors from its insertion point, a matched phi. Make fails if an operand does, but Cond ignores a
	// failure in the arm that it does not select.
	Make
	// Try has the Args of Make: a value that refines that op, or failure. Int is 0 for simplify and 1 for free.
	Try
	// IsPoison and IsUndef are (value), for the current lane. They occur only in definitions and contracts.
	IsPoison
	IsUndef
	// Nondeterministic is (type): `any` in a definition.
	Nondeterministic
	// Spec applies the [spec.Function] Int, in a contract or in [Def.Semantics].
	Spec
	// Let is (value, body) with Var bound to the value. Only a match plan has it.
	Let
	// InDomain is (variables...): whether they are in [Case.Domain]. Only a match plan has it.
	InDomain
)

// Expr is a typed expression. The expressions of one case or definition are interned: equal ones are one pointer.
type Expr struct {
	Form  Form
	Kind  builtin.Kind
	Args  []*Expr
	Var   *Var
	Func  *builtin.Func
	Query *Query
	Def   *Def
	Int   int
	Real  float64

	id int32 // the one-based index of the expression in its [Pool]
}

// Walk calls visit once for each expression in e, arguments first. e may be nil.
func (e *Expr) Walk(visit func(*Expr)) {
	// Most expressions are small, and a linear search of a short slice is faster than creating a map.
	few, many := make([]*Expr, 1, 48), map[*Expr]bool{}
	var walk func(e *Expr)
	walk = func(e *Expr) {
		switch {
		case slices.Contains(few, e) || many[e]:
			return
		case len(few) < cap(few):
			few = append(few, e)
		default:
			many[e] = true
		}
		for _, arg := range e.Args {
			walk(arg)
		}
		visit(e)
	}
	walk(e)
}

// Calls reports whether e is a call of the built-in function id.
func (e *Expr) Calls(id builtin.ID) bool { return e.Form == Call && e.Func.ID == id }

// Example is a test case in a rule file.
type Example struct {
	Decl *syntax.Decl
	// Rule is the name of a rule, in the sense of [Rule.MatchesName].
	Rule  string
	Fires bool
	Input string
	// Output is nil if none is expected.
	Output *string
}
