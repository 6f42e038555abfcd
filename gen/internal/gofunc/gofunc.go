// Package gofunc binds each built-in function to its implementation in Go. Generated code calls that function by name,
// the interpreter through a closure and the rule checker by reflection, so the three cannot disagree.
package gofunc

import (
	"reflect"
	"sync"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/ir"
)

// Func is the Go implementation of a built-in function.
type Func struct {
	Value reflect.Value
	// HasReceiver reports whether Value takes a part of the [Context] before the parameters of the signature.
	HasReceiver bool
	// ReceiverPath is the dotted field path from the Context to that part, or "" for the Context itself.
	ReceiverPath string
}

// Lookup returns the implementation of id. It returns nil for an external function, and for the functions that read
// the lane being folded, which each back end implements itself.
func Lookup(id builtin.ID) *Func {
	if b := loadDefaultTable().bindings[id]; b != nil {
		return &b.Func
	}
	return nil
}

var loadDefaultTable = sync.OnceValue(func() *Table[*Context] {
	return NewTable(func(c *Context) *Context { return c })
})

// TypeOf returns the Go type that represents kind.
func TypeOf(kind builtin.Kind) reflect.Type {
	return [...]reflect.Type{
		builtin.Bool:   reflect.TypeFor[bool](),
		builtin.Nat:    reflect.TypeFor[int](),
		builtin.Num:    reflect.TypeFor[ir.Num](),
		builtin.Value:  reflect.TypeFor[*ir.Value](),
		builtin.Values: reflect.TypeFor[[]*ir.Value](),
		builtin.Type:   reflect.TypeFor[*ir.Type](),
		builtin.List:   reflect.TypeFor[[]int](),
		builtin.Flags:  reflect.TypeFor[ir.Flags](),
		builtin.Format: reflect.TypeFor[ir.Format](),
		builtin.Real:   reflect.TypeFor[float64](),
		builtin.Opcode: reflect.TypeFor[ir.Opcode](),
	}[kind]
}

// Closure is a compiled expression of type T. Frame is the caller's type for the values of variables.
type Closure[Frame, T any] func(Frame) T

// Code is a [Closure] of any type.
type Code interface{ isCode() }

func (Closure[Frame, T]) isCode() {}

// Table compiles calls of built-in functions to closures over a Frame.
type Table[Frame any] struct {
	contextOf func(Frame) *Context
	receivers map[reflect.Type]receiver
	bindings  map[builtin.ID]*binding
}

type receiver struct {
	path string
	code Code
}

type binding struct {
	Func
	receiver    Code
	compileCall func(args []Code) Code
}

// NewTable returns the bindings for a frame type. contextOf returns the context that a frame runs with.
func NewTable[Frame any](contextOf func(Frame) *Context) *Table[Frame] {
	t := &Table[Frame]{
		contextOf: contextOf,
		receivers: map[reflect.Type]receiver{},
		bindings:  map[builtin.ID]*binding{},
	}
	addReceivers(t)
	bindAll(t)
	return t
}

// CompileCall returns the closure that applies the function id to args.
func (t *Table[Frame]) CompileCall(id builtin.ID, args []Code) Code {
	b := t.bindings[id]
	if b.HasReceiver {
		args = append([]Code{b.receiver}, args...)
	}
	return b.compileCall(args)
}

func addReceiver[Frame, R any](t *Table[Frame], path string, selectField func(*Context) R) {
	contextOf := t.contextOf
	code := Closure[Frame, R](func(frame Frame) R { return selectField(contextOf(frame)) })
	t.receivers[reflect.TypeFor[R]()] = receiver{path, code}
}

func (t *Table[Frame]) add(id builtin.ID, f reflect.Value, compileCall func(args []Code) Code) {
	if t.bindings[id] != nil {
		panic("gofunc: the built-in function " + id.String() + " is bound twice")
	}
	r, hasReceiver := t.receivers[f.Type().In(0)]
	t.bindings[id] = &binding{Func{f, hasReceiver, r.path}, r.code, compileCall}
}

func bind1[Frame, A, R any](t *Table[Frame], id builtin.ID, f func(A) R) {
	t.add(id, reflect.ValueOf(f), func(args []Code) Code {
		a := args[0].(Closure[Frame, A])
		return Closure[Frame, R](func(frame Frame) R {
			return f(a(frame))
		})
	})
}

func bind2[Frame, A, B, R any](t *Table[Frame], id builtin.ID, f func(A, B) R) {
	t.add(id, reflect.ValueOf(f), func(args []Code) Code {
		a := args[0].(Closure[Frame, A])
		b := args[1].(Closure[Frame, B])
		return Closure[Frame, R](func(frame Frame) R {
			return f(a(frame), b(frame))
		})
	})
}

func bind3[Frame, A, B, C, R any](t *Table[Frame], id builtin.ID, f func(A, B, C) R) {
	t.add(id, reflect.ValueOf(f), func(args []Code) Code {
		a := args[0].(Closure[Frame, A])
		b := args[1].(Closure[Frame, B])
		c := args[2].(Closure[Frame, C])
		return Closure[Frame, R](func(frame Frame) R {
			return f(a(frame), b(frame), c(frame))
		})
	})
}

func bind4[Frame, A, B, C, D, R any](t *Table[Frame], id builtin.ID, f func(A, B, C, D) R) {
	t.add(id, reflect.ValueOf(f), func(args []Code) Code {
		a := args[0].(Closure[Frame, A])
		b := args[1].(Closure[Frame, B])
		c := args[2].(Closure[Frame, C])
		d := args[3].(Closure[Frame, D])
		return Closure[Frame, R](func(frame Frame) R {
			return f(a(frame), b(frame), c(frame), d(frame))
		})
	})
}

func bind5[Frame, A, B, C, D, E, R any](t *Table[Frame], id builtin.ID, f func(A, B, C, D, E) R) {
	t.add(id, reflect.ValueOf(f), func(args []Code) Code {
		a := args[0].(Closure[Frame, A])
		b := args[1].(Closure[Frame, B])
		c := args[2].(Closure[Frame, C])
		d := args[3].(Closure[Frame, D])
		e := args[4].(Closure[Frame, E])
		return Closure[Frame, R](func(frame Frame) R {
			return f(a(frame), b(frame), c(frame), d(frame), e(frame))
		})
	})
}
