package term

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// BatchSize is the number of assignments, or rows, that a [BatchEvaluator] evaluates at once.
const BatchSize = 32

type column = [BatchSize]uint64

// widthColumns describes the width of a sort of at most 64 bits in each row.
type widthColumns struct {
	// mask has the bits within the width set, and unusedBits is 64 minus the width.
	mask, unusedBits column
	// generation is the value of [BatchEvaluator.generation] at the last update, for a parametric sort.
	generation int
}

func (w *widthColumns) setWidth(row, width int) {
	w.unusedBits[row] = uint64(64 - width)
	w.mask[row] = ^uint64(0) >> (64 - width)
}

// BatchEvaluator evaluates terms on [BatchSize] assignments at once, one operation at a time. It can be reused.
type BatchEvaluator struct {
	// Terms are the loaded terms in topological order, and Vars are the variables among them.
	Terms, Vars []*Term
	// Cost is the nominal time to evaluate one row, in nanoseconds.
	Cost int

	operations []*Term
	narrow     []column             // by ID, for values of at most 64 bits
	wide       []*[BatchSize]ir.Num // by ID, for wider values

	fixedWidths      [65]*widthColumns
	parametricWidths map[*Term]*widthColumns
	generation       int
}

// Load prepares to evaluate roots. The variables have arbitrary values until they are set.
func (e *BatchEvaluator) Load(roots ...*Term) {
	e.Terms = Subterms(roots...)
	e.Vars, e.operations = e.Vars[:0], e.operations[:0]
	e.Cost = 0
	clear(e.parametricWidths)
	idCount := e.Terms[len(e.Terms)-1].ID + 1
	e.narrow = slices.Grow(e.narrow[:0], idCount)[:idCount]
	e.wide = append(e.wide, make([]*[BatchSize]ir.Num, max(0, idCount-len(e.wide)))...)
	for _, t := range e.Terms {
		if t.Bits > 64 && e.wide[t.ID] == nil {
			e.wide[t.ID] = new([BatchSize]ir.Num)
		}
		switch t.Op {
		case Const:
			for row := range BatchSize {
				e.Set(t, row, t.Num)
			}
		case Var:
			e.Vars = append(e.Vars, t)
			if t.IsParametric() {
				e.operations = append(e.operations, t) // truncates the variable to its current width
			}
		default:
			e.operations = append(e.operations, t)
			e.Cost += getSamplingCost(t)
		}
	}
}

// getSamplingCost returns the nanoseconds that one row of the operation t takes from the budget of a search.
func getSamplingCost(t *Term) int {
	switch {
	case isWide(t) && t.Op.IsFloatOp():
		return 1500
	case isWide(t):
		// A reversal takes several wide operations for each bit.
		width := max(t.Bits, t.Args[0].Bits)
		if t.Op == BitReverse || t.Op == ByteSwap {
			return 200 * width
		}
		return 120 + width/8
	case t.Op == FNeg || t.Op == FAbs || t.Op == IsNaN || t.Op == ReplaceNaN:
		return 2
	case t.Op.IsFloatOp():
		return 50
	case t.Op == ByteSwap || t.Op == BitReverse || t.Op == UMulOverflows || t.Op == SMulOverflows:
		return 60
	case t.Op.IsDivision():
		return 15
	}
	return 1
}

// EstimateRowCost returns the nanoseconds that one row of operations takes. It is tighter than [BatchEvaluator.Cost].
func EstimateRowCost(operations []*Term) (total int) {
	for _, t := range operations {
		switch t.Op {
		case UDiv, SDiv, URem, SRem, BitReverse, UMulOverflows, SMulOverflows, FNeg, FAbs, FLess, FEqual, IsNaN:
			if !isWide(t) {
				total += 3
				continue
			}
		default:
		}
		total += getSamplingCost(t)
	}
	return total
}

func isWide(t *Term) bool { return t.Bits > 64 || len(t.Args) > 0 && t.Args[0].Bits > 64 }

// SortAt returns the fixed sort that the loaded term t has in row.
func (e *BatchEvaluator) SortAt(t *Term, row int) Sort {
	if t.IsParametric() {
		return Int(min(max(1, int(e.narrow[t.Width.ID][row])), MaxParametricWidth))
	}
	return t.Sort
}

// Get returns the value of the loaded term t in row.
func (e *BatchEvaluator) Get(t *Term, row int) ir.Num {
	if t.Bits > 64 {
		return e.wide[t.ID][row]
	}
	return ir.Uint(e.SortAt(t, row).Bits, e.narrow[t.ID][row]).WithFormat(t.Format)
}

// Column returns the bits of the loaded term t, of at most 64 bits, in every row.
func (e *BatchEvaluator) Column(t *Term) *[BatchSize]uint64 { return &e.narrow[t.ID] }

// SetCounter sets the loaded variable v, of at most 64 bits, to (first + row) >> shift in each row.
func (e *BatchEvaluator) SetCounter(v *Term, first, shift int) {
	out, mask := &e.narrow[v.ID], ^uint64(0)>>(64-v.Bits)
	for row := range out {
		out[row] = uint64(first+row) >> shift & mask
	}
}

// Holds reports whether the loaded Boolean t is true in row.
func (e *BatchEvaluator) Holds(t *Term, row int) bool { return e.narrow[t.ID][row] != 0 }

// Set assigns value to the loaded term t in row.
func (e *BatchEvaluator) Set(t *Term, row int, value ir.Num) {
	if t.Bits > 64 {
		e.wide[t.ID][row] = value.WithFormat(t.Format)
	} else {
		e.narrow[t.ID][row] = value.Uint64()
	}
}

// Model returns the values of the variables in row.
func (e *BatchEvaluator) Model(row int) Model {
	model := make(Model, len(e.Vars))
	for _, v := range e.Vars {
		model[v] = e.Get(v, row)
	}
	return model
}

// FindDependents returns the loaded operations that depend on any of vars, in topological order.
func (e *BatchEvaluator) FindDependents(vars ...*Term) (dependents []*Term) {
	isDependent := make([]bool, len(e.narrow))
	for _, v := range vars {
		isDependent[v.ID] = true
	}
	for _, t := range e.operations {
		hasDependentArg := slices.ContainsFunc(t.Args, func(arg *Term) bool { return isDependent[arg.ID] })
		if hasDependentArg || t.IsParametric() && isDependent[t.Width.ID] {
			isDependent[t.ID] = true
			dependents = append(dependents, t)
		}
	}
	return dependents
}

// EvalAll evaluates every loaded term in every row.
func (e *BatchEvaluator) EvalAll() { e.EvalOperations(e.operations) }

// EvalOperations evaluates a subset of the loaded operations in every row.
func (e *BatchEvaluator) EvalOperations(operations []*Term) {
	e.generation++
	for _, t := range operations {
		if !isWide(t) && e.evalNarrow(t) {
			continue
		}
		var args [3]ir.Num
		for row := range BatchSize {
			for i, arg := range t.Args {
				args[i] = e.Get(arg, row)
			}
			e.Set(t, row, t.Op.Eval(e.SortAt(t, row), args[0], args[1], args[2]))
		}
	}
}

// getWidthColumns returns the width of t, which has at most 64 bits, in each row.
func (e *BatchEvaluator) getWidthColumns(t *Term) *widthColumns {
	columns := e.fixedWidths[t.Bits]
	if t.IsParametric() {
		columns = e.parametricWidths[t.Width]
	}
	switch {
	case columns != nil && (!t.IsParametric() || columns.generation == e.generation):
		return columns
	case columns != nil:
	case t.IsParametric():
		if e.parametricWidths == nil {
			e.parametricWidths = map[*Term]*widthColumns{}
		}
		columns = new(widthColumns)
		e.parametricWidths[t.Width] = columns
	default:
		columns = new(widthColumns)
		e.fixedWidths[t.Bits] = columns
	}
	columns.generation = e.generation
	for row := range BatchSize {
		columns.setWidth(row, e.SortAt(t, row).Bits)
	}
	return columns
}
