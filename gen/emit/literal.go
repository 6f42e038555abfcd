package emit

import (
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
)

//go:generate go run ./enumgen

// emitType returns the Go syntax for t, which is a named type, or a pointer to or a slice of such a type.
func emitType(t reflect.Type) *jen.Statement {
	switch {
	case t.PkgPath() != "":
		return jen.Qual(t.PkgPath(), t.Name())
	case t.Kind() == reflect.Pointer:
		return jen.Op("*").Add(emitType(t.Elem()))
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(emitType(t.Elem()))
	}
	return jen.Id(t.Name())
}

func emitTypeFor[T any]() *jen.Statement { return emitType(reflect.TypeFor[T]()) }

func emitKindType(kind builtin.Kind) *jen.Statement { return emitType(gofunc.TypeOf(kind)) }

func emitField(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// emitMultiline returns a composite literal of type typ with one element on each line.
func emitMultiline(typ *jen.Statement, elements ...jen.Code) *jen.Statement {
	return typ.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// emitWrapped returns a composite literal of type typ with up to perLine elements on each line.
func emitWrapped(typ *jen.Statement, perLine int, elements []jen.Code) *jen.Statement {
	for i := 0; i < len(elements); i += perLine {
		elements[i] = jen.Line().Add(elements[i])
	}
	return typ.Values(elements...)
}

// enumConstant is a named constant of one of the types that ./enumgen lists.
type enumConstant struct {
	name  string
	value int
}

type enum interface {
	~int | ~uint8 | ~uint16 | ~uint32
}

// emitEnum returns the constant that equals value, or a conversion of the number if there is none.
func emitEnum[T enum](value T) *jen.Statement {
	t := reflect.TypeFor[T]()
	for _, constant := range listEnumConstants(t) {
		if constant.value == int(value) {
			return jen.Qual(t.PkgPath(), constant.name)
		}
	}
	return emitType(t).Call(jen.Lit(int(value)))
}

// emitBitSet returns set as the union of its named bits and one number for the rest, parenthesized if it is a union.
func emitBitSet[T enum](set T) *jen.Statement {
	constants := listEnumConstants(reflect.TypeFor[T]())
	var members []jen.Code
	var unnamed T
	for rest := set; rest != 0; rest &= rest - 1 {
		bit := rest & -rest
		if slices.ContainsFunc(constants, func(c enumConstant) bool { return c.value == int(bit) }) {
			members = append(members, emitEnum(bit))
		} else {
			unnamed |= bit
		}
	}
	if unnamed != 0 || set == 0 {
		members = append(members, emitEnum(unnamed))
	}
	if len(members) == 1 {
		return jen.Add(members[0])
	}
	return jen.Custom(jen.Options{Open: "(", Close: ")", Separator: "|"}, members...)
}
