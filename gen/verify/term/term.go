// Package term is the expression language in which rules are tested and proved: a hash-consed DAG of operations on
// bit-vectors.
//
// A Boolean is a 1-bit integer, and a float is a bit pattern with a format. The width of an integer may itself be a
// term ([Builder.ParametricInt]), so that one query covers every width from 1 to 64.
package term

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// Term is a constant, a variable or an operation. Structurally equal terms of one [Builder] are the same pointer.
type Term struct {
	Op Op
	Sort
	Args []*Term
	// Num is the value of a constant.
	Num ir.Num
	// ID numbers the terms of a builder from 0. The operands and the width of a term have lower IDs.
	ID int
	// Rare marks a Boolean variable that random tests set with low probability, such as an input's poison bit.
	Rare bool

	isInWidth bool     // the term is, or occurs in, the width of a parametric sort
	args      [3]*Term // the storage of Args
}

// IsConst reports whether t is a constant, with its value in Num. A constant always has a fixed sort.
func (t *Term) IsConst() bool { return t.Op == Const }

// IsLiteral reports whether t is a constant, or a 64-bit constant truncated to a parametric sort.
func (t *Term) IsLiteral() bool {
	return t.Op == Const || t.Op == ZExtOrTrunc && t.Args[0].Op == Const
}

// IsWidth reports whether t is, or occurs in, the width of a parametric sort, and has [WidthSort].
func (t *Term) IsWidth() bool { return t.isInWidth && t.Sort == WidthSort() }

// IsConnective reports whether t is a Boolean not, and, or, xor or if-then-else.
func (t *Term) IsConnective() bool {
	return t.Bits == 1 && (t.Op == Not || t.Op == And || t.Op == Or || t.Op == Xor || t.Op == Ite)
}

// Literal returns the value of a term for which [Term.IsLiteral] is true, before truncation to a parametric width.
func (t *Term) Literal() ir.Num {
	if t.Op == Const {
		return t.Num
	}
	return t.Args[0].Num
}

// Is reports whether t is the literal v, truncated to the width of t.
func (t *Term) Is(v int) bool { return t.IsLiteral() && t.Literal().Is(v) }

// internKey identifies a constant or an operation in [Builder.terms].
type internKey struct {
	value   uint64
	args    [3]int32
	widthID int32 // the ID of Sort.Width plus 1, or 0
	bits    int32
	op      Op
	format  ir.Format
}

// Builder creates terms, with hash-consing and constant folding. The zero value is ready to use.
type Builder struct {
	terms      map[internKey]*Term
	wideConsts map[string]uint64 // numbers the constants of more than 64 bits
	booleans   [2]*Term
	arena      []Term
	termCount  int
}

func (b *Builder) allocateTerm(op Op, s Sort) *Term {
	if len(b.arena) == 0 {
		b.arena = make([]Term, 16)
	}
	t := &b.arena[0]
	b.arena = b.arena[1:]
	t.Op = op
	t.Sort = s
	t.ID = b.termCount
	b.termCount++
	return t
}

func (b *Builder) internTerm(key internKey, s Sort) (t *Term, isNew bool) {
	key.bits, key.format = int32(s.Bits), s.Format
	if s.IsParametric() {
		key.widthID = int32(s.Width.ID + 1)
	}
	if t := b.terms[key]; t != nil {
		return t, false
	}
	if b.terms == nil {
		b.terms = make(map[internKey]*Term, 48)
	}
	t = b.allocateTerm(key.op, s)
	b.terms[key] = t
	return t, true
}

// Len returns the number of terms that b has created.
func (b *Builder) Len() int { return b.termCount }

// Var returns a new variable of sort s.
func (b *Builder) Var(s Sort) *Term { return b.allocateTerm(Var, s) }

// RareVar returns a new Boolean variable with [Term.Rare] set.
func (b *Builder) RareVar() *Term {
	t := b.Var(Bool())
	t.Rare = true
	return t
}

// Const returns the constant n.
func (b *Builder) Const(n ir.Num) *Term {
	key := internKey{op: Const}
	if n.Width() <= 64 {
		key.value = n.Uint64()
	} else {
		if b.wideConsts == nil {
			b.wideConsts = map[string]uint64{}
		}
		bytes := string(n.Big().Bytes())
		if b.wideConsts[bytes] == 0 {
			b.wideConsts[bytes] = uint64(len(b.wideConsts) + 1)
		}
		key.value = b.wideConsts[bytes]
	}
	t, _ := b.internTerm(key, SortOf(n))
	t.Num = n
	return t
}

// Int returns the literal of sort s with the bits of v, sign-extended or truncated.
func (b *Builder) Int(s Sort, v int) *Term {
	if s.IsParametric() {
		return b.ZExtOrTruncTo(b.Const(s.Num(v)), s)
	}
	return b.Const(s.Num(v))
}

// Bool returns the Boolean constant v.
func (b *Builder) Bool(v bool) *Term {
	if b.booleans[boolToBit(v)] == nil {
		b.booleans[boolToBit(v)] = b.Const(ir.Bool(v))
	}
	return b.booleans[boolToBit(v)]
}

// Apply returns op applied to args, for an op whose result sort follows from its operands.
func (b *Builder) Apply(op Op, args ...*Term) *Term {
	s := args[len(args)-1].Sort
	switch {
	case op == Class:
		s = Int(ir.ClassBits)
	case ops[op].traits&isPredicate != 0:
		s = Bool()
	}
	return b.Make(op, s, args...)
}

// Make returns op applied to operands, with result sort s. It panics if the sorts do not match.
func (b *Builder) Make(op Op, s Sort, operands ...*Term) *Term {
	checkSorts(op, s, operands)
	var args [3]*Term
	count := copy(args[:], operands)
	if op.IsCommutative() && (args[0].IsLiteral() || !args[1].IsLiteral() && args[0].ID > args[1].ID) {
		args[0], args[1] = args[1], args[0]
	}
	key := internKey{op: op}
	isFoldable := !s.IsParametric()
	var values [3]ir.Num
	for i, arg := range args[:count] {
		key.args[i] = int32(arg.ID)
		values[i] = arg.Num
		isFoldable = isFoldable && arg.IsConst()
	}
	if isFoldable {
		return b.Const(op.Eval(s, values[0], values[1], values[2]))
	}
	if t := b.simplify(op, s, args[0], args[1], args[2]); t != nil {
		return t
	}
	t, isNew := b.internTerm(key, s)
	if isNew {
		t.args = args
		t.Args = t.args[:count]
	}
	return t
}

// checkSorts panics unless op can take args and have the result sort s.
func checkSorts(op Op, s Sort, args []*Term) {
	first, second := args[0].Sort, args[0].Sort
	switch {
	case op == Ite:
		first, second = args[1].Sort, args[2].Sort
	case op == Bitcast && (s.IsParametric() || first.IsParametric()):
		second = s
	case (op == ToSigned || op == ToUnsigned) && s.IsParametric():
		second = s
	case len(args) > 1 && ops[op].traits&hasMixedSorts == 0:
		second = args[1].Sort
	}
	if first != second {
		panic(fmt.Sprintf("term: %s of %v and %v", op, first, second))
	}
}

// Not returns the bitwise complement of x.
func (b *Builder) Not(x *Term) *Term { return b.Apply(Not, x) }

// And returns the bitwise and of terms, or true if terms is empty.
func (b *Builder) And(terms ...*Term) *Term { return b.reduceTerms(And, terms) }

// Or returns the bitwise or of terms, or false if terms is empty.
func (b *Builder) Or(terms ...*Term) *Term { return b.reduceTerms(Or, terms) }

func (b *Builder) reduceTerms(op Op, terms []*Term) *Term {
	if len(terms) == 0 {
		return b.Bool(op == And)
	}
	result := terms[0]
	for _, t := range terms[1:] {
		result = b.Apply(op, result, t)
	}
	return result
}

// Implies returns the implication from x to y.
func (b *Builder) Implies(x, y *Term) *Term { return b.Or(b.Not(x), y) }

// Eq returns the condition that x and y have the same bits.
func (b *Builder) Eq(x, y *Term) *Term { return b.Apply(Eq, x, y) }

// EqInt returns the condition that x equals the literal v.
func (b *Builder) EqInt(x *Term, v int) *Term { return b.Eq(x, b.Int(x.Sort, v)) }

// Ite returns x if condition is true, and y otherwise.
func (b *Builder) Ite(condition, x, y *Term) *Term { return b.Apply(Ite, condition, x, y) }

// Substitute replaces each key of replacements in t by its value, and memoizes every rebuilt subterm in replacements.
// If every variable is replaced, t may belong to another builder.
//
// Replacing a width by a constant instantiates its parametric sort. A variable of that sort is then replaced by a new
// variable of the fixed sort, which replacements records.
func (b *Builder) Substitute(t *Term, replacements map[*Term]*Term) *Term {
	if result := replacements[t]; result != nil {
		return result
	}
	var args [3]*Term
	for i, arg := range t.Args {
		args[i] = b.Substitute(arg, replacements)
	}
	sort := t.Sort
	if sort.IsParametric() {
		sort = b.ParametricInt(b.Substitute(sort.Width, replacements))
	}
	result := t
	switch {
	case t.Op == Const:
		result = b.Const(t.Num)
	case t.Op != Var:
		result = b.Make(t.Op, sort, args[:len(t.Args)]...)
	case sort != t.Sort:
		result = b.Var(sort)
	}
	replacements[t] = result
	return result
}

// Subterms returns the roots, their transitive operands and the widths of their sorts, in increasing order of ID.
func Subterms(roots ...*Term) []*Term {
	maxID := 0
	for _, t := range roots {
		maxID = max(maxID, t.ID)
	}
	// A builder may hold many more terms than the roots reach, so it gets only one bit for each ID.
	isSeen := make([]uint64, maxID/64+1)
	found := make([]*Term, 0, min(maxID+1, 64))
	addTerm := func(t *Term) {
		if word, bit := &isSeen[t.ID/64], uint64(1)<<(t.ID%64); *word&bit == 0 {
			*word |= bit
			found = append(found, t)
		}
	}
	for _, t := range roots {
		addTerm(t)
	}
	for i := 0; i < len(found); i++ {
		for _, arg := range found[i].Args {
			addTerm(arg)
		}
		if found[i].IsParametric() {
			addTerm(found[i].Width)
		}
	}
	// The index of a term in the result is the number of set bits below its own.
	countsBefore := make([]int32, len(isSeen))
	for i, word := range isSeen[:len(isSeen)-1] {
		countsBefore[i+1] = countsBefore[i] + int32(bits.OnesCount64(word))
	}
	sorted := make([]*Term, len(found))
	for _, t := range found {
		sorted[int(countsBefore[t.ID/64])+bits.OnesCount64(isSeen[t.ID/64]&(1<<(t.ID%64)-1))] = t
	}
	return sorted
}

// Variables returns the variables among the [Subterms] of roots.
func Variables(roots ...*Term) []*Term {
	return slices.DeleteFunc(Subterms(roots...), func(t *Term) bool { return t.Op != Var })
}
