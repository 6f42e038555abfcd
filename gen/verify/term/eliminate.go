package term

import "slices"

// Definition replaces a variable by a term.
type Definition struct{ Var, Value *Term }

// Definitions are rounds of definitions, applied in order. No variable of a round occurs in the values of that round.
type Definitions [][]Definition

// Apply returns t with the defined variables replaced.
func (rounds Definitions) Apply(b *Builder, t *Term) *Term {
	for _, round := range rounds {
		replacements := make(map[*Term]*Term, 2*len(round)+32)
		for _, d := range round {
			replacements[d.Var] = d.Value
		}
		t = b.Substitute(t, replacements)
	}
	return t
}

// ExtendModel adds the values of the defined variables to m, a model of the other variables, and returns m.
func (rounds Definitions) ExtendModel(m Model) Model {
	for _, round := range slices.Backward(rounds) {
		for _, d := range round {
			m[d.Var] = m.Eval(d.Value)
		}
	}
	return m
}

// EliminateVars removes from premise the variables that initial defines, and those that its clauses equate with another
// term. A search then need not find their values.
func (b *Builder) EliminateVars(premise *Term, initial []Definition) (*Term, Definitions) {
	var rounds Definitions
	for candidates := initial; ; candidates = nil {
		for _, clause := range Clauses(premise) {
			candidates = append(slices.Clip(candidates), b.findDefinitions(clause, b.Bool(true))...)
		}
		round := selectIndependent(candidates)
		if round == nil {
			return premise, rounds
		}
		rounds = append(rounds, round)
		premise = Definitions{round}.Apply(b, premise)
	}
}

// selectIndependent returns definitions from candidates that can be applied in one round.
func selectIndependent(candidates []Definition) (round []Definition) {
	var defined, used []*Term
	for _, d := range candidates {
		// Replacing a width would replace the variables of its sort, which ExtendModel could not undo.
		if d.Var.isInWidth || slices.Contains(used, d.Var) || slices.Contains(defined, d.Var) {
			continue
		}
		vars := Variables(d.Value)
		if !slices.ContainsFunc(vars, func(v *Term) bool { return v == d.Var || slices.Contains(defined, v) }) {
			round = append(round, d)
			defined = append(defined, d.Var)
			used = append(used, vars...)
		}
	}
	return round
}

// findDefinitions returns definitions of one variable, each of which is equivalent to t == target.
func (b *Builder) findDefinitions(t, target *Term) []Definition {
	switch {
	case t.Op == Var:
		return []Definition{{t, target}}
	case t.Op == Not:
		return b.findDefinitions(t.Args[0], b.Not(target))
	case t.Op == Eq && target.Is(1):
		return append(b.findDefinitions(t.Args[1], t.Args[0]), b.findDefinitions(t.Args[0], t.Args[1])...)
	case t.Op == Add && t.Args[1].Op == Var:
		return []Definition{{t.Args[1], b.Apply(Sub, target, t.Args[0])}}
	case t.Op == Xor && t.Args[1].Op == Var && t.Bits > 1:
		return []Definition{{t.Args[1], b.Apply(Xor, target, t.Args[0])}}
	}
	return nil
}

// SolveForVar returns a term for the variable v that is likely to make t equal to target, or nil.
func (b *Builder) SolveForVar(t, v, target *Term) *Term {
	if t == v {
		return target
	}
	index := slices.IndexFunc(t.Args, func(arg *Term) bool {
		return (t.Op != Ite || arg != t.Args[0]) && slices.Contains(Subterms(arg), v)
	})
	if index < 0 {
		return nil
	}
	other := t.Args[len(t.Args)-1-index]
	switch t.Op {
	case Ite:
	case Not, ByteSwap, BitReverse, FNeg, Bitcast, ZExtOrTrunc, SExtOrTrunc:
		target = b.Make(t.Op, t.Args[index].Sort, target)
	case Xor:
		target = b.Apply(Xor, target, other)
	case Add:
		target = b.Apply(Sub, target, other)
	case Sub:
		if index == 0 {
			target = b.Apply(Add, target, other)
		} else {
			target = b.Apply(Sub, other, target)
		}
	default:
		return nil
	}
	return b.SolveForVar(t.Args[index], v, target)
}
