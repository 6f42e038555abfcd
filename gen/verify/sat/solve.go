package sat

import (
	"context"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// The nominal durations of the units of work.
const (
	gateCost        = 60 * time.Nanosecond
	encodedGateCost = 600 * time.Nanosecond
	propagationCost = 170 * time.Nanosecond
)

// Solve decides whether the Boolean query is satisfiable, with every width in range, within budget. The status is
// [term.Unknown] if query has an operation for which [CanBlast] is false.
func Solve(ctx context.Context, query *term.Term, budget time.Duration) term.Result {
	b := newBlaster(query)
	result, isFinal := b.blastQuery(query, budget)
	if isFinal {
		return result
	}
	formula := encodeCNF(b.circuit, append(b.clauses, []literal{b.vectors[query.ID][0]}))
	result.Spent += time.Duration(formula.solver.MaxVar()) * encodedGateCost
	status, propagations := runSolver(ctx, formula.solver, int64((budget-result.Spent)/propagationCost))
	result.Status = status
	result.Spent += time.Duration(propagations) * propagationCost
	if status == term.Sat {
		result.Model = b.readModel(func(input int) bool {
			v := formula.variables[input]
			return v != 0 && formula.solver.Value(v.Pos())
		})
	}
	return result
}

// blastQuery builds the circuit of query. It returns the cost, and whether result is already final.
func (b *blaster) blastQuery(query *term.Term, budget time.Duration) (result term.Result, isFinal bool) {
	if slices.ContainsFunc(b.terms, func(t *term.Term) bool { return !CanBlast(t) }) {
		return result, true
	}
	for _, t := range b.terms {
		// These circuits are quadratic in the width, so a very wide one is refused before it is built.
		isQuadratic := t.Op == term.Mul || t.Op.IsDivision() || t.Op == term.UMulOverflows || t.Op == term.SMulOverflows
		if isQuadratic && time.Duration(t.Args[0].Bits*t.Args[0].Bits)*gateCost > budget {
			return result, true
		}
		b.blastTerm(t)
		result.Spent = time.Duration(len(b.gates)) * gateCost
		if result.Spent > budget {
			return result, true
		}
	}
	if b.vectors[query.ID][0] == falseLiteral {
		result.Status = term.Unsat
		return result, true
	}
	return result, false
}

// readModel returns the values of the variables, given the value of each input by its node index.
func (b *blaster) readModel(isSet func(input int) bool) term.Model {
	model := term.Model{}
	for _, t := range b.terms {
		if t.Op != term.Var {
			continue
		}
		bits := b.vectors[t.ID]
		if b.isWidthVar[t] {
			bits = b.masks[t]
		}
		value := new(big.Int)
		for i, bit := range bits {
			if bit == trueLiteral || isSet(bit.nodeIndex()) {
				value.SetBit(value, i, 1)
			}
		}
		if b.isWidthVar[t] {
			value.SetInt64(int64(value.BitLen()))
		}
		model[t] = ir.FromBig(t.Bits, value).WithFormat(t.Format)
		if t.IsParametric() {
			model[t] = model.Eval(t) // drops the bits above the width
		}
	}
	return model
}

// cnf is the Tseitin encoding of part of a circuit.
type cnf struct {
	solver *gini.Gini
	// variables has the solver's variable for each node of the circuit, or 0 if the node is not encoded.
	variables []z.Var
}

// encodeCNF encodes clauses, and the gates of c on which they depend.
func encodeCNF(c *circuit, clauses [][]literal) cnf {
	isNeeded := make([]bool, len(c.gates))
	for _, clause := range clauses {
		for _, l := range clause {
			isNeeded[l.nodeIndex()] = true
		}
	}
	isNeeded[falseLiteral.nodeIndex()] = true
	for index, g := range slices.Backward(c.gates) {
		if isNeeded[index] {
			isNeeded[g.a.nodeIndex()] = true
			isNeeded[g.b.nodeIndex()] = true
			isNeeded[g.c.nodeIndex()] = true
		}
	}
	f := cnf{variables: make([]z.Var, len(c.gates))}
	count := 0
	for index := range c.gates {
		if isNeeded[index] {
			count++
			f.variables[index] = z.Var(count)
		}
	}
	f.solver = gini.NewVc(count+2, 8*count)
	for index, g := range c.gates {
		if isNeeded[index] {
			f.addGate(literal(index)<<1, g)
		}
	}
	f.addClause(trueLiteral)
	for _, clause := range clauses {
		f.addClause(clause...)
	}
	return f
}

func (f cnf) addClause(clause ...literal) {
	for _, l := range clause {
		f.solver.Add(f.variables[l.nodeIndex()].Pos() ^ z.Lit(l&1))
	}
	f.solver.Add(z.LitNull)
}

// addGate adds the clauses that define output as the value of g.
func (f cnf) addGate(output literal, g gate) {
	if g.kind == andGate {
		f.addClause(output.not(), g.a)
		f.addClause(output.not(), g.b)
		f.addClause(output, g.a.not(), g.b.not())
		return
	}
	// The clauses of the other gates come in pairs that differ by negation.
	for sign := range literal(2) {
		out := output ^ sign
		switch g.kind {
		case xorGate:
			f.addClause(out.not(), g.a^sign, g.b)
			f.addClause(out, g.a^sign, g.b.not())
		case muxGate:
			f.addClause(out.not(), g.a.not(), g.b^sign)
			f.addClause(out.not(), g.a, g.c^sign)
			f.addClause(out.not(), g.b^sign, g.c^sign)
		case majorityGate:
			f.addClause(out.not(), g.a^sign, g.b^sign)
			f.addClause(out.not(), g.a^sign, g.c^sign)
			f.addClause(out.not(), g.b^sign, g.c^sign)
		default:
		}
	}
}

// runSolver runs solver for at most limit unit propagations, and returns how many it used.
//
// gini can be limited only by wall-clock time, but it can be paused, and pausing does not change its search. The status
// is decided by the final count alone, so it does not depend on when the pauses happen.
func runSolver(ctx context.Context, solver *gini.Gini, limit int64) (term.Status, int64) {
	if limit <= 0 {
		return term.Unknown, 0
	}
	// gini has no accessor for its statistics.
	counter := reflect.ValueOf(solver).Elem().FieldByName("xo").Elem().FieldByName("Trail").Elem().FieldByName("Props")
	run := solver.GoSolve()
	answer, isPaused := run.Pause()
	for isPaused {
		isExhausted := counter.Int() > limit
		run.Unpause()
		switch {
		case isExhausted:
			run.Stop()
			return term.Unknown, limit
		case ctx.Err() != nil:
			run.Stop()
			return term.Interrupted, limit
		}
		answer, isPaused = run.Pause()
	}
	switch {
	case counter.Int() > limit:
		return term.Unknown, limit
	case answer > 0:
		return term.Sat, counter.Int()
	case answer < 0:
		return term.Unsat, counter.Int()
	}
	return term.Unknown, limit
}
