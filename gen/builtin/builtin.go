// Package builtin holds the IDs and signatures of the functions that rules can call. It has no implementations: each
// back end supplies its own, and has a test that fails if one is missing.
//
// To add a built-in function:
//
//  1. Add its ID to id.go and its signature to table.go.
//  2. Bind the ID to a Go function in gen/internal/gofunc/bindings.go, for generated code and the interpreter.
//  3. Give it a C++ template, or the cause for which it has none, in gen/cpp/builtins.go.
//  4. Declare it in rules/core, with its contract if it is a query.
package builtin

import (
	"iter"
	"sync"

	"github.com/rulegen/rulegen/ir"
)

// Kind is the type of an expression in the rule language.
type Kind uint8

// The kinds, with their representations in Go.
const (
	Bool   Kind = iota // bool
	Nat                // int
	Num                // ir.Num
	Value              // *ir.Value
	Values             // []*ir.Value
	Type               // *ir.Type
	List               // []int
	Flags              // ir.Flags
	Format             // ir.Format
	Real               // float64
	Opcode             // ir.Opcode
	Record             // none: records exist only during type checking
)

// String returns the name of k in error messages.
func (k Kind) String() string {
	return [...]string{
		Bool: "condition", Nat: "nat", Num: "number", Value: "value", Values: "list of values", Type: "type",
		List: "list", Flags: "set of flags", Format: "format", Real: "float", Opcode: "op", Record: "record",
	}[k]
}

// Func is the signature of a function that rules can call.
type Func struct {
	ID ID
	// Name is the function's name or operator in the rule language.
	Name   string
	Params []Kind
	Result Kind
	// OpKind is the kind of an op whose value is this function of its parameters, or zero.
	OpKind ir.OpKind
	// Trivial marks a field access or a machine operator, which is cheaper to recompute than to store.
	Trivial bool
	// GoPackage and GoName locate the implementation of an External function.
	GoPackage, GoName string
}

// registry holds the entries of table with their IDs set. It is built on first use, not at package initialization.
type registry struct {
	byID   [idCount]Func
	byName map[string]*Func
}

var loadRegistry = sync.OnceValue(func() *registry {
	r := &registry{byID: table, byName: make(map[string]*Func, idCount)}
	for id := External + 1; id < idCount; id++ {
		f := &r.byID[id]
		f.ID = id
		r.byName[f.Name] = f
	}
	return r
})

// Func returns the signature of id. Equal IDs give the same pointer.
func (id ID) Func() *Func { return &loadRegistry().byID[id] }

// String returns the name of id in the rule language.
func (id ID) String() string { return table[id].Name }

// Lookup returns the built-in function with this name, or nil.
func Lookup(name string) *Func { return loadRegistry().byName[name] }

// All iterates over the built-in functions.
func All() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		for id := External + 1; id < idCount; id++ {
			if !yield(id.Func()) {
				return
			}
		}
	}
}
