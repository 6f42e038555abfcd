// Package candidate represents a rule while it is being generalized. It reads one from a pair of IR functions, and
// prints it in the rule language.
package candidate

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// NodeID is an index into [Rule.Nodes].
type NodeID int

// NoNode is the ID of no node.
const NoNode NodeID = -1

// NoClass is the class of a node whose lanes are neither integers nor floats.
const NoClass expr.Class = -1

// Kind is the form of a node.
type Kind uint8

// The kinds of node.
const (
	Input Kind = iota
	Constant
	Operation
)

// Node is a value of the pattern, of the result or of a fact.
type Node struct {
	Kind Kind
	// Type is the type in the example, and Class the type variable of its lanes.
	Type  *ir.Type
	Class expr.Class
	// Value is the value in the example. It is nil for a node that only a fact uses.
	Value *ir.Value

	// Def, Result, Flags, Attrs and Args describe an Operation. Result is an index into Def.Results.
	Def    *ir.OpDef
	Result int
	Flags  ir.Flags
	Attrs  ir.Attrs
	Args   []NodeID
	// ConditionalFlags are the flags that an op of the result has only under a condition.
	ConditionalFlags []ConditionalFlag
	// HasOtherUses means that the example uses the value outside the pattern.
	HasOtherUses bool
	// FastMathSources are the matched ops whose common flags an op of the result has too.
	FastMathSources []NodeID

	// Term is the expression of a Constant. It is nil for a constant that is not made of numbers, such as poison.
	Term *expr.Term
	// Lanes has the numbers of such a Constant in the example: one for a scalar or a splat.
	Lanes []ir.Num
}

// FlagRef names one flag of one op.
type FlagRef struct {
	Node NodeID
	Flag ir.Flags
}

// ConditionalFlag is a flag of a new op that is set if the matched ops have SourceFlags and all Conditions hold.
type ConditionalFlag struct {
	Flag        ir.Flags
	SourceFlags []FlagRef
	Conditions  []*expr.Term
}

// Symbol is a symbolic constant.
type Symbol struct {
	Class expr.Class
	// Lanes has the numbers in the example: one for a scalar or a splat.
	Lanes []ir.Num
	// ElementType is set if the symbol is the size of this element type of a getelementptr.
	ElementType *ir.Type
}

// Fact is a guard about values that are not constants.
type Fact struct {
	// Template is the text of the guard, with $1 and $2 for Operands.
	Template string
	Operands []NodeID
	// Query and Binder say how to bind a second operand that the pattern does not bind. Query is an expression in $1
	// that replaces the guard and that operand. Binder is a guard that has the operand as a pattern.
	Query, Binder string
	// Condition is an i1 node that is true or poison if the guard holds, or NoNode.
	Condition NodeID
	// ExcludesPoison means that the guard holds only if Operands[0] is not poison.
	ExcludesPoison bool
	// ExcludesClasses means that the guard is on the float classes of Operands[0], and has no Condition.
	ExcludesClasses bool
}

// TypeLevel is how many of the example's types a rule keeps.
type TypeLevel struct {
	// TiesTypes keeps i1, and keeps values of equal types in the example at equal types.
	TiesTypes bool
	// FixesShapes keeps the lane counts, and FixesLaneTypes the widths and formats.
	FixesShapes, FixesLaneTypes bool
}

// Rule is a rewrite of the node Source to the node Target. The slices in its elements are never modified in place.
type Rule struct {
	Nodes          []Node
	Source, Target NodeID
	Facts          []Fact
	Symbols        []Symbol
	// Guard is a conjunction of conditions on the symbols.
	Guard []*expr.Term
	// Sorts has the sort of each class in the example.
	Sorts []expr.Sort
	// WidthConditions are conditions on the widths of classes.
	WidthConditions []WidthCondition
	TypeLevel
	// BindsElementTypes makes the element types of the getelementptr ops variables.
	BindsElementTypes bool
	// Table holds the definitions of the ops.
	Table *ir.Table
}

// WidthCondition is width(Class) >= Factor * width(Other) + Offset.
type WidthCondition struct {
	Class, Other   expr.Class
	Factor, Offset int
}

// Holds reports whether sorts satisfy the condition.
func (c WidthCondition) Holds(sorts []expr.Sort) bool {
	return sorts[c.Class].Bits >= c.Factor*sorts[c.Other].Bits+c.Offset
}

// Clone returns a copy of r that can be modified independently.
func (r *Rule) Clone() *Rule {
	clone := *r
	clone.Nodes = slices.Clone(r.Nodes)
	clone.Facts = slices.Clone(r.Facts)
	clone.Symbols = slices.Clone(r.Symbols)
	clone.Guard = slices.Clone(r.Guard)
	clone.Sorts = slices.Clone(r.Sorts)
	clone.WidthConditions = slices.Clone(r.WidthConditions)
	return &clone
}

// AddNode appends node, sets its class from its type, and returns its ID.
func (r *Rule) AddNode(node Node) NodeID {
	node.Class = r.internClass(node.Type)
	r.Nodes = append(r.Nodes, node)
	return NodeID(len(r.Nodes) - 1)
}

func (r *Rule) internClass(t *ir.Type) expr.Class {
	if t.Scalar.Kind != ir.Integer && t.Scalar.Kind != ir.Float {
		return NoClass
	}
	sort := expr.Sort{Bits: t.Bits, Format: t.Format}
	if !slices.Contains(r.Sorts, sort) {
		r.Sorts = append(r.Sorts, sort)
	}
	return expr.Class(slices.Index(r.Sorts, sort))
}

// AddSymbol appends symbol and returns a term that refers to it.
func (r *Rule) AddSymbol(symbol Symbol) *expr.Term {
	r.Symbols = append(r.Symbols, symbol)
	return expr.NewSymbol(symbol.Class, len(r.Symbols)-1)
}

// FindDef returns the LLVM op of the given kind.
func (r *Rule) FindDef(kind ir.OpKind) *ir.OpDef {
	ops := r.Table.Dialect("llvm").Ops
	return ops[slices.IndexFunc(ops, func(def *ir.OpDef) bool { return def.Kind == kind })]
}

// ListReachable returns roots and their transitive operands, each once and after its operands.
func (r *Rule) ListReachable(roots ...NodeID) []NodeID {
	var order []NodeID
	isVisited := make([]bool, len(r.Nodes))
	var visit func(id NodeID)
	visit = func(id NodeID) {
		if id == NoNode || isVisited[id] {
			return
		}
		isVisited[id] = true
		for _, arg := range r.Nodes[id].Args {
			visit(arg)
		}
		order = append(order, id)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// ListPattern returns the nodes of the pattern, each after its operands.
func (r *Rule) ListPattern() []NodeID { return r.ListReachable(r.Source) }

// ListMatched returns the nodes of the pattern and of the facts.
func (r *Rule) ListMatched() []NodeID {
	roots := []NodeID{r.Source}
	for _, fact := range r.Facts {
		roots = append(append(roots, fact.Operands...), fact.Condition)
	}
	return r.ListReachable(roots...)
}

// ListCreated returns the nodes of the result that are not matched, each after its operands.
func (r *Rule) ListCreated() []NodeID {
	matched := r.ListMatched()
	return slices.DeleteFunc(r.ListReachable(r.Target), func(id NodeID) bool { return slices.Contains(matched, id) })
}

// FilterKind returns the elements of ids that have the given kind.
func (r *Rule) FilterKind(ids []NodeID, kind Kind) []NodeID {
	return slices.DeleteFunc(slices.Clone(ids), func(id NodeID) bool { return r.Nodes[id].Kind != kind })
}

// FilterNumbers returns the elements of ids that are numeric constants of more than one bit.
func (r *Rule) FilterNumbers(ids []NodeID) []NodeID {
	return slices.DeleteFunc(slices.Clone(ids), func(id NodeID) bool {
		return r.Nodes[id].Term == nil || r.Nodes[id].Class == expr.Bool
	})
}

// CountExampleLanes returns the number of lanes in which the example's constants may differ.
func (r *Rule) CountExampleLanes() int {
	count := 1
	for _, node := range r.Nodes {
		count = max(count, len(node.Lanes))
	}
	return count
}

// GetExampleValues returns the value of each symbol in one lane of the example.
func (r *Rule) GetExampleValues(lane int) []ir.Num {
	values := make([]ir.Num, len(r.Symbols))
	for i, symbol := range r.Symbols {
		values[i] = symbol.Lanes[lane%len(symbol.Lanes)]
	}
	return values
}

// ReplaceTerms applies [expr.Term.Replace] to every term of r.
func (r *Rule) ReplaceTerms(replacement func(*expr.Term) *expr.Term) {
	for i := range r.Nodes {
		if node := &r.Nodes[i]; node.Term != nil {
			node.Term = node.Term.Replace(replacement)
		}
	}
	for i, condition := range r.Guard {
		r.Guard[i] = condition.Replace(replacement)
	}
}

// SubstituteSymbol puts replacement in place of symbol everywhere, and renumbers the other symbols.
func (r *Rule) SubstituteSymbol(symbol, replacement *expr.Term) {
	r.ReplaceTerms(func(t *expr.Term) *expr.Term {
		if t.Equal(symbol) {
			return replacement
		}
		return nil
	})
	r.RemoveUnusedSymbols()
}

// RemoveUnusedSymbols removes the symbols that no reachable node and no guard refers to, and renumbers the others.
func (r *Rule) RemoveUnusedSymbols() {
	terms := slices.Clone(r.Guard)
	live := append(r.ListMatched(), r.ListCreated()...)
	for i := range r.Nodes {
		if node := &r.Nodes[i]; !slices.Contains(live, NodeID(i)) {
			node.Term = nil
		} else if node.Term != nil {
			terms = append(terms, node.Term)
		}
	}
	symbols := r.Symbols
	renumbered := make([]*expr.Term, len(symbols))
	r.Symbols = nil
	for i, symbol := range symbols {
		if slices.ContainsFunc(terms, func(t *expr.Term) bool { return t.ContainsSymbol(i) }) {
			renumbered[i] = r.AddSymbol(symbol)
		}
	}
	r.ReplaceTerms(func(t *expr.Term) *expr.Term {
		if t.Kind == expr.Symbol {
			return renumbered[t.Index]
		}
		return nil
	})
}

// FindSpecialTerm returns the width-independent term that equals the constant id in the example, or nil.
func (r *Rule) FindSpecialTerm(id NodeID) *expr.Term {
	node := &r.Nodes[id]
	if len(node.Lanes) != 1 {
		return nil
	}
	for _, term := range expr.ListSpecialTerms(node.Class, r.Sorts[node.Class]) {
		if term.Eval(r.Sorts, nil).Eq(node.Lanes[0]) {
			return term
		}
	}
	return nil
}

// AreEqualNumbers reports whether the constants a and b have the same class and the same numbers in the example.
func (r *Rule) AreEqualNumbers(a, b NodeID) bool {
	return r.Nodes[a].Class == r.Nodes[b].Class && slices.EqualFunc(r.Nodes[a].Lanes, r.Nodes[b].Lanes, ir.Num.Eq)
}
