package synth

import (
	"hash/maphash"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// maxLevelSize limits the terms of one size in a bank.
const maxLevelSize = 40_000

// entry is a term with its values on the bank's points and in the first lane of the example.
type entry struct {
	term    *expr.Term
	column  []uint8
	example ir.Num
}

// cast is a unary operator from one class to another.
type cast struct {
	operator *expr.Operator
	from, to expr.Class
}

// bank enumerates terms by their number of nodes, and keeps the cheapest of those that have equal values.
type bank struct {
	rule *candidate.Rule
	data expr.Dataset
	// levels has the terms of each size. Level 0 is empty.
	levels [][]*entry
	// unary and binary have the operators of each class.
	unary, binary map[expr.Class][]*expr.Operator
	casts         []cast
	seen          map[signature]*entry
	scratch       []uint8
}

// signature identifies the values of a term.
type signature struct {
	class           expr.Class
	column, example uint64
}

var hashSeed = maphash.MakeSeed()

// The operators that are always enumerated, and those that are only if the rule has an op of their kind.
var (
	integerUnary  = []*expr.Operator{expr.Not, expr.Neg, expr.Cttz, expr.Ctlz, expr.CtPop, expr.LowBits}
	integerBinary = []*expr.Operator{
		expr.Add, expr.Sub, expr.And, expr.Or, expr.Xor, expr.Shl, expr.LShr, expr.AShr, expr.Mul, expr.UDiv,
		expr.SDiv, expr.UMin, expr.UMax, expr.SMin, expr.SMax,
	}
	floatUnary    = []*expr.Operator{expr.FNeg, expr.FAbs}
	floatBinary   = []*expr.Operator{expr.FAdd, expr.FSub, expr.FMul, expr.FDiv, expr.Minimum, expr.Maximum}
	optionalUnary = map[ir.OpKind]*expr.Operator{
		ir.Abs:        expr.Abs,
		ir.ByteSwap:   expr.ByteSwap,
		ir.BitReverse: expr.BitReverse,
	}
	optionalBinary = map[ir.OpKind][]*expr.Operator{
		ir.UDiv: {
			expr.URem,
		},
		ir.URem: {expr.URem},
		ir.SDiv: {expr.SRem},
		ir.SRem: {expr.SRem},
		ir.Mul:  {expr.URem, expr.SRem},
		ir.UAddSat: {
			expr.UAddSat,
		},
		ir.SAddSat: {expr.SAddSat},
		ir.USubSat: {expr.USubSat, expr.UAddSat},
		ir.SSubSat: {expr.SSubSat},
	}
)

// newBank returns a bank whose first level has the symbols of rule, extraLeaves, special constants and widths.
func newBank(rule *candidate.Rule, data expr.Dataset, extraLeaves []*expr.Term) *bank {
	b := &bank{
		rule: rule, data: data, levels: make([][]*entry, 2), seen: map[signature]*entry{},
		unary: map[expr.Class][]*expr.Operator{}, binary: map[expr.Class][]*expr.Operator{},
		scratch: make([]uint8, data.Len()),
	}
	integers, floats := listClasses(rule)
	b.chooseOperators(integers, floats)
	var leaves []*expr.Term
	for i, symbol := range rule.Symbols {
		leaves = append(leaves, expr.NewSymbol(symbol.Class, i))
	}
	for _, class := range slices.Concat(integers, floats) {
		for _, special := range expr.ListSpecialTerms(class, rule.Sorts[class]) {
			if len(special.Args) == 0 {
				leaves = append(leaves, special)
			}
		}
	}
	for _, class := range floats {
		for _, value := range []float64{0.5, 2} {
			leaves = append(leaves, expr.NewLiteral(class, ir.FloatOf(ir.Double, value)))
		}
	}
	for _, class := range integers {
		for _, measured := range integers {
			leaves = append(leaves, expr.NewWidth(class, measured))
		}
	}
	symbols := rule.GetExampleValues(0)
	for _, leaf := range append(leaves, extraLeaves...) {
		copy(b.scratch, data.EvalColumn(leaf, nil))
		b.addEntry(leaf.Class, leaf.Cost, leaf.Eval(rule.Sorts, symbols), func() *expr.Term { return leaf })
	}
	return b
}

func (b *bank) chooseOperators(integers, floats []expr.Class) {
	unary, binary := slices.Clone(integerUnary), slices.Clone(integerBinary)
	for _, node := range b.rule.Nodes {
		if node.Kind != candidate.Operation {
			continue
		}
		if operator := optionalUnary[node.Def.Kind]; operator != nil && !slices.Contains(unary, operator) {
			unary = append(unary, operator)
		}
		for _, operator := range optionalBinary[node.Def.Kind] {
			if !slices.Contains(binary, operator) {
				binary = append(binary, operator)
			}
		}
	}
	for i, narrow := range integers {
		b.unary[narrow], b.binary[narrow] = unary, binary
		for _, wide := range integers[i+1:] {
			b.casts = append(b.casts, cast{expr.ZExt, narrow, wide}, cast{expr.SExt, narrow, wide},
				cast{expr.Trunc, wide, narrow})
		}
	}
	for i, narrow := range floats {
		b.unary[narrow], b.binary[narrow] = floatUnary, floatBinary
		for _, wide := range floats[i+1:] {
			b.casts = append(b.casts, cast{expr.FPExt, narrow, wide}, cast{expr.FPTrunc, wide, narrow})
		}
		for _, integer := range integers {
			b.unary[narrow] = slices.Concat(floatUnary, []*expr.Operator{expr.Floor, expr.Ceil})
			b.casts = append(b.casts, cast{expr.SIToFP, integer, narrow}, cast{expr.UIToFP, integer, narrow},
				cast{expr.FPToSI, narrow, integer}, cast{expr.FPToUI, narrow, integer})
		}
	}
}

// addEntry adds the term whose column is in b.scratch to the last level, unless an equal term is no more costly.
func (b *bank) addEntry(class expr.Class, cost int, example ir.Num, buildTerm func() *expr.Term) {
	key := signature{class, maphash.Bytes(hashSeed, b.scratch), example.Uint64()}
	level := &b.levels[len(b.levels)-1]
	switch known := b.seen[key]; {
	case known == nil && len(*level) < maxLevelSize:
		b.seen[key] = &entry{buildTerm(), slices.Clone(b.scratch), example}
		*level = append(*level, b.seen[key])
	case known != nil && cost < known.term.Cost:
		known.term = buildTerm()
	}
}

// application is an operator with its operands. For a unary operator, right is left.
type application struct {
	operator    *expr.Operator
	class       expr.Class
	left, right *entry
	isUnary     bool
}

func (a *application) buildTerm() *expr.Term {
	if a.isUnary {
		return expr.ApplyAs(a.class, a.operator, a.left.term)
	}
	return expr.ApplyAs(a.class, a.operator, a.left.term, a.right.term)
}

func (a *application) getCost() int {
	if a.isUnary {
		return a.operator.Cost + a.left.term.Cost
	}
	return a.operator.Cost + a.left.term.Cost + a.right.term.Cost
}

func (b *bank) evalExample(a *application) ir.Num {
	return a.operator.Eval(a.left.example, a.right.example, b.rule.Sorts[a.class])
}

// visitApplications calls visit for each term of the given size that applies an operator to entries of b.
func (b *bank) visitApplications(size int, visit func(*application)) {
	var a application
	if size-1 < len(b.levels) {
		for _, operand := range b.levels[size-1] {
			class := operand.term.Class
			for _, operator := range b.unary[class] {
				// An operand with a reduced cost could make a double negation look cheaper than no negation.
				if operator != operand.term.Operator {
					a = application{operator, class, operand, operand, true}
					visit(&a)
				}
			}
			for _, c := range b.casts {
				// The type of an operand without a symbol could not be inferred.
				if c.from == class && operand.term.HasSymbol {
					a = application{c.operator, c.to, operand, operand, true}
					visit(&a)
				}
			}
		}
	}
	b.visitPairs(size-1, func(left, right *entry, isCanonicalOrder bool) {
		for _, operator := range b.binary[left.term.Class] {
			if (isCanonicalOrder || !operator.IsCommutative) && (left != right || operator == expr.Add) {
				a = application{operator, left.term.Class, left, right, false}
				visit(&a)
			}
		}
	})
}

// visitPairs calls visit for each ordered pair of entries of one class whose sizes add up to totalSize.
// isCanonicalOrder is true for one of the two orders of a pair.
func (b *bank) visitPairs(totalSize int, visit func(left, right *entry, isCanonicalOrder bool)) {
	for leftSize := min(totalSize, len(b.levels)) - 1; leftSize > 0 && totalSize-leftSize < len(b.levels); leftSize-- {
		rightSize := totalSize - leftSize
		for i, left := range b.levels[leftSize] {
			for j, right := range b.levels[rightSize] {
				if left.term.Class == right.term.Class {
					visit(left, right, leftSize > rightSize || leftSize == rightSize && i <= j)
				}
			}
		}
	}
}

// growTo adds the levels up to maxSize.
func (b *bank) growTo(maxSize int) {
	for size := len(b.levels); size <= maxSize; size++ {
		b.levels = append(b.levels, nil)
		b.visitApplications(size, func(a *application) {
			b.data.ApplyToColumns(a.operator, a.left.term.Class, a.class, b.scratch, a.left.column, a.right.column)
			b.addEntry(a.class, a.getCost(), b.evalExample(a), a.buildTerm)
		})
	}
}
