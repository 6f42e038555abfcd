package solver

import (
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

const (
	// maxGuessedBits bounds the bits that [request.solveByInversion] enumerates.
	maxGuessedBits = 26
	// maxInversionSteps bounds the operations that are inverted for one side of an equation.
	maxInversionSteps = 64
)

// solveByInversion looks for a model by guess-and-determine, which suits the multiplicative hashes that defeat SAT. It
// inverts the operations between an equation and a variable, and enumerates only those bit fields of the variable that
// the other operands read.
func (r *request) solveByInversion(query *term.Term, deadline time.Duration) term.Result {
	for _, conjunct := range r.Conjuncts(query) {
		if conjunct.Op != term.Eq || conjunct.Args[0].IsFloat() {
			continue
		}
		for _, v := range term.Variables(conjunct) {
			value := r.determineVariable(conjunct, v)
			if value == nil {
				continue
			}
			definitions := term.Definitions{{{Var: v, Value: value}}}
			// FindModel may take twice its budget to finish an enumeration.
			found := r.searcher.FindModel(r.Bool(true), definitions.Apply(r.Builder, query), int(deadline-r.spent)/2)
			r.spent += time.Duration(found.Spent)
			r.needsMoreBudget = true
			if found.Model == nil {
				return term.Result{}
			}
			return term.Result{Status: term.Sat, Model: definitions.ExtendModel(found.Model)}
		}
	}
	return term.Result{}
}

// determineVariable returns a term over new variables that can take every value of v for which equation holds, or nil.
func (r *request) determineVariable(equation, v *term.Term) *term.Term {
	for i, side := range equation.Args {
		for _, inverse := range r.listInverses(side, v, equation.Args[1-i], new(maxInversionSteps)) {
			guesses, guessedBits := map[*term.Term]*term.Term{}, 0
			value := r.guessFields(inverse, v, guesses, &guessedBits)
			if guessedBits <= min(maxGuessedBits, v.Bits-1) {
				return value
			}
		}
	}
	return nil
}

// listInverses returns terms that v must equal if t equals target, one for each path of bijections from t to v. They
// may contain v. A DAG can have exponentially many paths, so each step decrements stepsLeft.
func (r *request) listInverses(t, v, target *term.Term, stepsLeft *int) (inverses []*term.Term) {
	if t == v {
		return []*term.Term{target}
	}
	for i, operand := range t.Args {
		if *stepsLeft <= 0 || !slices.Contains(term.Variables(operand), v) {
			continue
		}
		*stepsLeft--
		if operandTarget := r.invertOperation(t, i, target); operandTarget != nil {
			inverses = append(inverses, r.listInverses(operand, v, operandTarget, stepsLeft)...)
		}
	}
	return inverses
}

// invertOperation returns the only value of operand i for which t equals target, or nil if there may be several.
func (r *request) invertOperation(t *term.Term, i int, target *term.Term) *term.Term {
	other := t.Args[len(t.Args)-1-i]
	switch t.Op {
	case term.Not, term.ByteSwap, term.BitReverse:
		return r.Apply(t.Op, target)
	case term.Add:
		return r.Apply(term.Sub, target, other)
	case term.Sub:
		if i == 0 {
			return r.Apply(term.Add, target, other)
		}
		return r.Apply(term.Sub, other, target)
	case term.Mul:
		if other.IsConst() && other.Num.Bit(0) {
			return r.Apply(term.Mul, target, r.Const(term.InvertOdd(other.Num)))
		}
	case term.Xor:
		isLogicalShift := other.Op == term.Shl || other.Op == term.LShr
		if !isLogicalShift || other.Args[0] != t.Args[i] || !other.Args[1].IsConst() {
			return r.Apply(term.Xor, target, other)
		}
		// x ^ x >> n is undone by repeating it with n, 2n, 4n and so on.
		for amount := other.Args[1].Num.LimitedValue(t.Bits); 0 < amount && amount < t.Bits; amount *= 2 {
			target = r.Apply(term.Xor, target, r.Apply(other.Op, target, r.Int(t.Sort, amount)))
		}
		return target
	default:
	}
	return nil
}

// guessFields replaces by a new variable each bit field in t that depends on v, and v itself elsewhere. It adds their
// widths to guessedBits, and memoizes its results in guesses.
func (r *request) guessFields(t, v *term.Term, guesses map[*term.Term]*term.Term, guessedBits *int) *term.Term {
	if guesses[t] != nil {
		return guesses[t]
	}
	result, mask := t, getPossibleBits(t)
	fieldWidth := t.Bits - mask.LeadingZeros() - mask.TrailingZeros()
	switch {
	case !slices.Contains(term.Variables(t), v):
	case t == v || fieldWidth > 0 && fieldWidth < v.Bits && !t.IsFloat():
		*guessedBits += fieldWidth
		field := r.ZExtOrTruncTo(r.Var(term.Int(fieldWidth)), t.Sort)
		result = r.Apply(term.Shl, field, r.Int(t.Sort, mask.TrailingZeros()))
	default:
		var args []*term.Term
		for _, arg := range t.Args {
			args = append(args, r.guessFields(arg, v, guesses, guessedBits))
		}
		result = r.Make(t.Op, t.Sort, args...)
	}
	guesses[t] = result
	return result
}

// getPossibleBits returns a mask of the bits of t that its root operation does not clear.
func getPossibleBits(t *term.Term) ir.Num {
	allOnes := ir.Int(t.Bits, -1)
	if (t.Op == term.Shl || t.Op == term.LShr || t.Op == term.And) && t.Args[1].IsConst() {
		return t.Op.Eval(t.Sort, allOnes, t.Args[1].Num, ir.Num{})
	}
	return allOnes
}
