package interp

import (
	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/runtime/core"
)

// frame holds the variables of the body that the interpreter is running.
type frame struct {
	context *gofunc.Context
	// laneIndex is the variable of the innermost loop over lanes.
	laneIndex int
	// foldedLane holds the operands while an op is constant-folded.
	foldedLane *ir.Lane
	slots      []storage
}

// storage holds one variable, in the field for its kind.
type storage struct {
	value   *ir.Value
	typ     *ir.Type
	nat     int
	boolean bool
	flags   ir.Flags
	num     ir.Num
	list    []int
	values  []*ir.Value
}

func (s *storage) toDomainArgument(kind builtin.Kind) domain.Argument {
	switch kind {
	case builtin.Value:
		return domain.Argument{Type: s.value.Type}
	case builtin.Type:
		return domain.Argument{Type: s.typ}
	case builtin.Values:
		return domain.Argument{Values: s.values}
	case builtin.List:
		return domain.Argument{List: s.list}
	}
	return domain.Argument{Nat: s.nat}
}

// closure is a compiled expression of type T.
type closure[T any] = gofunc.Closure[*frame, T]

// kindCompiler compiles the forms that exist at every kind.
type kindCompiler interface {
	compileLoad(slot int) gofunc.Code
	compileStore(slot int, value gofunc.Code) closure[bool]
	compileSelect(condition closure[bool], a, b gofunc.Code) gofunc.Code
	compileSequence(first closure[bool], value gofunc.Code) gofunc.Code
}

// storageField is the kindCompiler for the kind that is stored in one field of [storage].
type storageField[T any] func(*storage) *T

func (field storageField[T]) compileLoad(slot int) gofunc.Code {
	return closure[T](func(f *frame) T { return *field(&f.slots[slot]) })
}

func (field storageField[T]) compileStore(slot int, code gofunc.Code) closure[bool] {
	value := code.(closure[T])
	return func(f *frame) bool {
		*field(&f.slots[slot]) = value(f)
		return true
	}
}

// compileSelect evaluates both a and b, as generated code does.
func (storageField[T]) compileSelect(condition closure[bool], a, b gofunc.Code) gofunc.Code {
	x, y := a.(closure[T]), b.(closure[T])
	return closure[T](func(f *frame) T { return core.ChooseValue(condition(f), x(f), y(f)) })
}

func (storageField[T]) compileSequence(first closure[bool], code gofunc.Code) gofunc.Code {
	value := code.(closure[T])
	return closure[T](func(f *frame) T {
		first(f)
		return value(f)
	})
}

// valueField specializes loads of values, the most frequent kind, to save an indirect call.
type valueField struct{ storageField[*ir.Value] }

func (valueField) compileLoad(slot int) gofunc.Code {
	return closure[*ir.Value](func(f *frame) *ir.Value { return f.slots[slot].value })
}

func getKindCompiler(kind builtin.Kind) kindCompiler {
	switch kind {
	case builtin.Bool:
		return storageField[bool](func(s *storage) *bool { return &s.boolean })
	case builtin.Nat:
		return storageField[int](func(s *storage) *int { return &s.nat })
	case builtin.Num:
		return storageField[ir.Num](func(s *storage) *ir.Num { return &s.num })
	case builtin.Values:
		return storageField[[]*ir.Value](func(s *storage) *[]*ir.Value { return &s.values })
	case builtin.Type:
		return storageField[*ir.Type](func(s *storage) **ir.Type { return &s.typ })
	case builtin.List:
		return storageField[[]int](func(s *storage) *[]int { return &s.list })
	case builtin.Flags:
		return storageField[ir.Flags](func(s *storage) *ir.Flags { return &s.flags })
	}
	return valueField{func(s *storage) **ir.Value { return &s.value }}
}
