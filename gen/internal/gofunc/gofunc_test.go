package gofunc

import (
	"reflect"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
)

func TestEveryBuiltinIsBoundToAFunctionOfItsSignature(t *testing.T) {
	for signature := range builtin.All() {
		if signature.ID == builtin.LaneOperand || signature.ID == builtin.LaneIsPoison {
			continue
		}
		f := Lookup(signature.ID)
		if f == nil {
			t.Errorf("%s is not bound in bindings.go", signature.Name)
			continue
		}
		var expected []reflect.Type
		for _, kind := range signature.Params {
			expected = append(expected, TypeOf(kind))
		}
		actual := slices.Collect(f.Value.Type().Ins())
		if f.HasReceiver {
			actual = actual[1:]
		}
		if !slices.Equal(actual, expected) || f.Value.Type().Out(0) != TypeOf(signature.Result) {
			t.Errorf("%s is bound to a %s, but takes %v and returns a %s",
				signature.Name, f.Value.Type(), signature.Params, signature.Result)
		}
	}
}

func TestDuplicateBindingPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a second binding of NatAdd was accepted")
		}
	}()
	bind2(NewTable(func(c *Context) *Context { return c }), builtin.NatAdd, func(a, b int) int { return a + b })
}
