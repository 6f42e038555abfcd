package search

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file searches the inputs at which products, quotients and roundings fail first. Sampling almost never reaches
// them, and the solvers time out on those operations.

const (
	// minBisectedBits is the width below which sampling covers all values of a variable.
	minBisectedBits = 6
	// movesPerPass is the number of times that each move is tried for one bisection.
	movesPerPass = 3
)

// rareSearch is the state of one call of [Searcher.FindRareModel].
type rareSearch struct {
	*Searcher
	premise, goal          *term.Term
	divisions, comparisons []*term.Term
	floatVars              []*term.Term
}

// FindRareModel is like [Searcher.FindModel], but tries the extreme multiples of each divisor, the floats that are
// hardest to round, and the inputs at which a comparison changes its result. It may exceed budget by one pass.
func (s *Searcher) FindRareModel(premise, goal *term.Term, budget int) Result {
	if premise.Is(0) {
		return Result{}
	}
	s.FindModel(premise, goal, 0)
	r := rareSearch{Searcher: s, premise: premise, goal: goal}
	for _, t := range s.batch.Terms {
		switch {
		case t.Op.IsDivision():
			r.divisions = append(r.divisions, t)
		case t.Op == term.Var && t.IsFloat():
			r.floatVars = append(r.floatVars, t)
		case isComparison(t) && !isFloatBitTest(t) && slices.ContainsFunc(term.Variables(t), isBisectable):
			r.comparisons = append(r.comparisons, t)
		}
	}
	if len(r.comparisons)+len(r.divisions)+len(r.floatVars) == 0 || len(s.batch.Vars) == 0 {
		return s.result
	}
	s.prepareLocalSearch(premise)
	for pass := 0; s.result.Model == nil && (pass == 0 || s.result.Spent < budget); pass++ {
		for range movesPerPass {
			if len(r.divisions) > 0 {
				r.tryMove(r.moveToExtremeMultiple)
			}
			if len(r.floatVars) > 0 {
				r.tryMove(r.moveToRoundingBoundary)
				r.tryMove(r.moveToProductTie)
			}
		}
		if len(r.comparisons) > 0 {
			r.bisectComparisons()
		}
	}
	return s.result
}

func isComparison(t *term.Term) bool {
	return t.Op == term.Eq || t.Op == term.ULT || t.Op == term.SLT || t.Op == term.FEqual || t.Op == term.FLess
}

// isFloatBitTest reports whether comparison tests the sign or the magnitude bits of a float, as the encoding of every
// op does for NaNs, infinities and zeros.
func isFloatBitTest(comparison *term.Term) bool {
	return !comparison.Op.IsFloatOp() && slices.ContainsFunc(comparison.Args, func(arg *term.Term) bool {
		return arg.Op == term.FAbs || arg.Op == term.Bitcast
	})
}

func isBisectable(v *term.Term) bool { return v.Bits >= minBisectedBits && !v.IsWidth() }

// evaluateRows evaluates every row and records it as a trial. It returns a row that satisfies the premise, or -1.
func (r *rareSearch) evaluateRows() (feasibleRow int) {
	r.result.Spent += term.BatchSize * (r.batch.Cost + localSearchCost)
	r.batch.EvalAll()
	feasibleRow = -1
	for row := range term.BatchSize {
		if r.recordTrial(r.premise, r.goal, row) && (feasibleRow < 0 || r.OneIn(4)) {
			feasibleRow = row
		}
	}
	return feasibleRow
}

// restorePremise makes local-search moves toward the premise, and leaves every row evaluated.
func (r *rareSearch) restorePremise() {
	for range 2 {
		feasibleRow := r.evaluateRows()
		for row := range term.BatchSize {
			if row != feasibleRow && (!r.batch.Holds(r.premise, row) || r.OneIn(2)) {
				r.updateRow(r.premise, r.goal, row, feasibleRow)
			}
		}
	}
	r.evaluateRows()
}

// tryMove applies move to every row, and evaluates the results.
func (r *rareSearch) tryMove(move func(row int)) {
	r.restorePremise()
	for row := range term.BatchSize {
		move(row)
	}
	r.evaluateRows()
}

// moveToExtremeMultiple moves a dividend to within 1 of the multiple of its divisor that is closest to a power of two,
// usually the limit of its type. The error of an approximate reciprocal is greatest there.
func (r *rareSearch) moveToExtremeMultiple(row int) {
	division := r.divisions[r.IntN(len(r.divisions))]
	dividend, divisor := division.Args[0], r.batch.Get(division.Args[1], row)
	width, isSigned := divisor.Width(), division.Op == term.SDiv || division.Op == term.SRem
	limitBits := width
	if dividend.Op == term.ZExtOrTrunc || dividend.Op == term.SExtOrTrunc {
		limitBits = min(width, r.batch.Get(dividend.Args[0], row).Width())
	}
	if isSigned {
		divisor = divisor.Abs()
		limitBits -= r.IntN(2)
	}
	if r.OneIn(3) {
		limitBits = r.IntN(width + 1)
	}
	target := ir.LowBits(width, limitBits).UDiv(divisor).Mul(divisor).Add(ir.Int(width, r.IntN(3)-1))
	if isSigned && r.OneIn(2) {
		target = target.Neg()
	}
	if !dividend.IsConst() {
		r.propagateTarget(dividend, target, row)
	}
}

// moveToRoundingBoundary sets most floats to 1 or a neighbor of it. With precision p, their products, quotients and
// square roots are about 2^-2p from a tie, so a second rounding from fewer than 2p bits changes them.
func (r *rareSearch) moveToRoundingBoundary(row int) {
	for _, v := range r.floatVars {
		if r.OneIn(8) {
			continue
		}
		ulps := float64(r.IntN(5) - 2)
		offset := ir.FloatOf(v.Format, math.Ldexp(ulps, -v.Format.Precision()))
		r.batch.Set(v, row, ir.FloatOf(v.Format, 1).FAdd(offset))
	}
}

// moveToProductTie sets each float to one of two factors whose product is a tie, or to the least subnormal number.
// Adding that breaks the tie, unless the sum is first rounded to a wider format.
func (r *rareSearch) moveToProductTie(row int) {
	split := r.IntN(1 << 16)
	for _, v := range r.floatVars {
		format, precision := v.Format, v.Format.Precision()
		value := ir.Uint(v.Bits, 1).WithFormat(format)
		if !r.OneIn(3) {
			exponent := 1 + split%(precision-1)
			if r.OneIn(2) {
				exponent = precision - exponent
			}
			value = ir.FloatOf(format, 1).FAdd(ir.FloatOf(format, math.Ldexp(1, -exponent)))
			value = value.FMul(ir.FloatOf(format, math.Ldexp(1, r.IntN(format.ExponentBits()+2))))
		}
		if r.OneIn(4) {
			value = value.FNeg()
		}
		r.batch.Set(v, row, value)
	}
}

// bisection looks for the least magnitude of variable at which the operands of comparison change their order.
type bisection struct {
	comparison, variable *term.Term
	// low is the greatest value so far that has initialOrder, the order at magnitude 0.
	low          ir.Num
	initialOrder [2]bool
	// bitCount is the number of low bits of the magnitude that remain to be decided.
	bitCount   int
	isNegative bool
}

// bisectComparisons runs one bisection in each row. Every value that it evaluates is a trial.
func (r *rareSearch) bisectComparisons() {
	r.restorePremise()
	var bisections [term.BatchSize]bisection
	stepCount := 0
	for row := range bisections {
		bisections[row] = r.startBisection(row)
		stepCount = max(stepCount, bisections[row].bitCount)
	}
	r.evaluateRows()
	for row := range bisections {
		bisections[row].initialOrder = r.compareOperands(bisections[row].comparison, row)
	}
	for bit := stepCount - 1; bit >= 0 && r.result.Model == nil; bit-- {
		var midpoints [term.BatchSize]ir.Num
		for row, b := range bisections {
			midpoints[row] = b.low
			if bit < b.bitCount {
				midpoints[row] = b.low.Or(ir.Uint(b.low.Width(), 1).ShiftLeft(bit))
			}
			r.setMagnitude(b, midpoints[row], row)
		}
		r.evaluateRows()
		for row, b := range bisections {
			if r.compareOperands(b.comparison, row) == b.initialOrder {
				bisections[row].low = midpoints[row]
			}
		}
	}
}

// startBisection chooses a comparison and one of its variables, and sets that to magnitude 0 in row.
func (r *rareSearch) startBisection(row int) bisection {
	const maxStepCount = 128
	b := bisection{comparison: r.comparisons[r.IntN(len(r.comparisons))], isNegative: r.OneIn(3)}
	variables := slices.DeleteFunc(term.Variables(b.comparison), func(v *term.Term) bool { return !isBisectable(v) })
	b.variable = variables[r.IntN(len(variables))]
	width := r.batch.Get(b.variable, row).Width()
	b.low, b.bitCount = ir.Uint(width, 0), width-1
	if !b.variable.IsFloat() {
		b.bitCount = 1 + r.IntN(min(width, maxStepCount)) // an integer function is monotonic only until it overflows
	}
	r.setMagnitude(b, b.low, row)
	return b
}

// setMagnitude sets the variable of b in row to the bits magnitude, with the sign that b has chosen.
func (r *rareSearch) setMagnitude(b bisection, magnitude ir.Num, row int) {
	value := canonicalizeX87(magnitude.WithFormat(b.variable.Format))
	switch {
	case b.isNegative && b.variable.IsFloat():
		value = value.FNeg()
	case b.isNegative:
		value = value.Neg()
	}
	r.batch.Set(b.variable, row, value)
}

// compareOperands returns whether the first operand of comparison is less, and whether it is greater, in row.
func (r *rareSearch) compareOperands(comparison *term.Term, row int) [2]bool {
	x, y := r.batch.Get(comparison.Args[0], row), r.batch.Get(comparison.Args[1], row)
	less := term.ULT
	switch {
	case comparison.Args[0].IsFloat():
		less = term.FLess
	case comparison.Op == term.SLT || comparison.Op == term.Eq && row%2 == 0:
		less = term.SLT
	}
	return [2]bool{!less.Eval(term.Bool(), x, y, ir.Num{}).IsZero(), !less.Eval(term.Bool(), y, x, ir.Num{}).IsZero()}
}
