package types

import (
	"encoding/binary"
	"math"
)

// Encoder serializes expressions and patterns canonically. Two inputs have the same encoding only if they are equal up
// to source positions and the renaming of variables.
type Encoder struct {
	// Bytes is the encoding so far.
	Bytes []byte
	// FreeVars lists the variables that were read before any binding of them was written, in order of first use.
	FreeVars []*Var

	writeDef   func(*Encoder, *Def)
	writeQuery func(*Encoder, *Query)
	varIDs     map[*Var]int
	exprIDs    map[*Expr]int
}

// NewEncoder returns an empty encoder. writeDef and writeQuery encode the ops and queries that the input refers to,
// by identity or by semantics as the caller needs. They are not called with nil.
func NewEncoder(writeDef func(*Encoder, *Def), writeQuery func(*Encoder, *Query)) *Encoder {
	return &Encoder{
		writeDef:   writeDef,
		writeQuery: writeQuery,
		varIDs:     map[*Var]int{nil: 0},
		exprIDs:    map[*Expr]int{nil: 0},
	}
}

// firstOccurrence precedes the encoding of a variable or expression. Later occurrences are encoded by their ID.
const firstOccurrence = -1

// WriteInts encodes values.
func (enc *Encoder) WriteInts(values ...int) {
	for _, n := range values {
		enc.Bytes = binary.AppendVarint(enc.Bytes, int64(n))
	}
}

// WriteBool encodes value.
func (enc *Encoder) WriteBool(value bool) {
	if value {
		enc.WriteInts(1)
	} else {
		enc.WriteInts(0)
	}
}

// WriteString encodes s with its length.
func (enc *Encoder) WriteString(s string) {
	enc.WriteInts(len(s))
	enc.Bytes = append(enc.Bytes, s...)
}

// WriteVars encodes vars, which may be nil, by their order of first occurrence.
func (enc *Encoder) WriteVars(vars ...*Var) {
	for _, v := range vars {
		if id, seen := enc.varIDs[v]; seen {
			enc.WriteInts(id)
			continue
		}
		enc.varIDs[v] = len(enc.varIDs)
		enc.WriteInts(firstOccurrence, int(v.Kind))
	}
}

// WriteDef encodes def, which may be nil.
func (enc *Encoder) WriteDef(def *Def) {
	enc.WriteBool(def == nil)
	if def != nil {
		enc.writeDef(enc, def)
	}
}

// WriteExprs encodes exprs, which may be nil. A shared subexpression is encoded once.
func (enc *Encoder) WriteExprs(exprs ...*Expr) {
	for _, e := range exprs {
		if id, seen := enc.exprIDs[e]; seen {
			enc.WriteInts(id)
			continue
		}
		enc.exprIDs[e] = len(enc.exprIDs)
		enc.WriteInts(firstOccurrence, int(e.Form), int(e.Kind), e.Int, int(math.Float64bits(e.Real)), len(e.Args))
		enc.WriteBool(e.Func == nil)
		if e.Func != nil {
			enc.WriteString(e.Func.Name + e.Func.GoPackage + e.Func.GoName)
		}
		if _, isBound := enc.varIDs[e.Var]; e.Form == Ref && !isBound {
			enc.FreeVars = append(enc.FreeVars, e.Var)
		}
		enc.WriteVars(e.Var)
		enc.WriteDef(e.Def)
		enc.WriteBool(e.Query == nil)
		if e.Query != nil {
			enc.writeQuery(enc, e.Query)
		}
		enc.WriteExprs(e.Args...)
	}
}

// WritePattern encodes p, which may be nil.
func (enc *Encoder) WritePattern(p *Pattern) {
	enc.WriteBool(p == nil)
	if p == nil {
		return
	}
	enc.WriteInts(int(p.Kind), p.Type.Shape, p.Type.Elem, p.Int, p.Result, int(p.Flags), int(p.NoFlags))
	enc.WriteBool(p.Strict)
	enc.WriteBool(p.Var.Constant)
	enc.WriteBool(p.Var.Name == "")
	enc.WriteInts(len(p.Args))
	enc.WriteVars(p.Var, p.Earlier)
	enc.WriteDef(p.Def)
	for _, arg := range p.Args {
		enc.WritePattern(arg)
	}
}

// WriteCase encodes the pattern, guards, result and inferred types of c, without its domain.
func (enc *Encoder) WriteCase(c *Case) {
	enc.WritePattern(c.Pattern)
	enc.WriteInts(len(c.Guards), int(c.Demand), len(c.Shapes), len(c.Elems))
	for _, g := range c.Guards {
		enc.WriteExprs(g.Expr)
		enc.WritePattern(g.Pattern)
	}
	enc.WriteExprs(c.Result)
	for _, shape := range c.Shapes {
		enc.WriteInts(int(shape))
	}
	for _, elem := range c.Elems {
		enc.WriteInts(int(elem.Class), elem.Bits, int(elem.Format))
	}
}
