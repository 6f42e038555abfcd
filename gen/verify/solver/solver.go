// Package solver decides whether a term is satisfiable, within a deterministic budget.
//
// Integer queries, at fixed or parametric widths, are decided in process. Z3 is optional, and is used for
// wide products and quotients, for float division, square roots and fma, and for quantifiers.
package solver

import (
	"context"
	"time"

	"github.com/rulegen/rulegen/gen/verify/sat"
	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/smt"
	"github.com/rulegen/rulegen/gen/verify/term"
)

// Solver holds the buffers, the query cache and the Z3 process of one goroutine.
type Solver struct {
	z3       smt.Solver
	searcher search.Searcher
	// unsatKeys has the canonical key of each query found unsatisfiable since the last [Solver.Reset].
	unsatKeys map[string]bool
	// wrapResults caches [bitIndexAbstraction.canWrapAround] by canonical key.
	wrapResults map[string]bool
}

// New returns a solver that may run the Z3 executable z3Path. If z3Path is empty, it runs no other program.
func New(z3Path string) *Solver {
	return &Solver{z3: smt.Solver{Path: z3Path}, unsatKeys: map[string]bool{}, wrapResults: map[string]bool{}}
}

// Close stops the Z3 process, if one is running.
func (s *Solver) Close() { s.z3.Close() }

// Reset clears the query cache. Call it before each rule, so that a verdict does not depend on the preceding rules.
func (s *Solver) Reset() {
	clear(s.unsatKeys)
	clear(s.wrapResults)
}

// Z3Version returns the version of Z3, or an error if it does not run.
func (s *Solver) Z3Version(ctx context.Context) (string, error) { return s.z3.Version(ctx) }

// Solve decides whether the Boolean query, a term of b, has a model in which every width is in range. budget limits
// [term.Result.Spent]. An error means that Z3 failed.
func (s *Solver) Solve(
	ctx context.Context,
	b *term.Builder,
	query *term.Term,
	budget time.Duration,
) (term.Result, error) {
	r := &request{Solver: s, rewriter: newRewriter(b), ctx: ctx}
	for _, width := range term.Widths(term.Subterms(query)) {
		query = b.And(query, b.WidthInRange(width))
	}
	return r.finishResult(r.solveByLanes(query, budget), query)
}

// SolveForAll looks for values of the other variables that satisfy query for all values of the variables in universal.
// The status is [term.Unknown] without Z3, or if query has a parametric sort.
func (s *Solver) SolveForAll(
	ctx context.Context, query *term.Term, universal []*term.Term, budget time.Duration,
) (term.Result, error) {
	r := &request{Solver: s, ctx: ctx}
	result := r.runZ3(budget, func(budget time.Duration) (term.Result, error) {
		return s.z3.Solve(ctx, query, universal, budget)
	})
	return r.finishResult(result, nil)
}

// request is the state of one call of [Solver.Solve]. Its methods take a deadline, which is a limit on spent.
type request struct {
	*Solver
	*rewriter
	ctx           context.Context
	spent         time.Duration
	isInterrupted bool
	err           error
	// needsMoreBudget is set by a procedure that did not start because its budget was too small.
	needsMoreBudget bool
}

// finishResult adds the request's state to result. It discards a model that does not satisfy query, unless query is
// nil.
func (r *request) finishResult(result term.Result, query *term.Term) (term.Result, error) {
	if result.Status == term.Sat && query != nil && !result.Model.Holds(query) {
		result = term.Result{}
	}
	if result.Status == term.Unknown && (r.isInterrupted || r.ctx.Err() != nil) {
		result.Status = term.Interrupted
	}
	result.Spent = r.spent
	return result, r.err
}

// chargeResult accounts for the work and the interruption in result, and returns a result that is not interrupted.
func (r *request) chargeResult(result term.Result) term.Result {
	r.spent += result.Spent
	if result.Status == term.Interrupted {
		r.isInterrupted = true
		return term.Result{}
	}
	return result
}

func (r *request) runSAT(query *term.Term, deadline time.Duration) term.Result {
	return r.chargeResult(sat.Solve(r.ctx, query, deadline-r.spent))
}

func (r *request) runBDD(query *term.Term, deadline time.Duration) term.Result {
	return r.chargeResult(sat.SolveWithBDD(r.ctx, query, deadline-r.spent))
}

func (r *request) runZ3OverIntegers(query *term.Term, deadline time.Duration) term.Result {
	return r.runZ3(deadline, func(budget time.Duration) (term.Result, error) {
		return r.z3.SolveOverIntegers(r.ctx, query, budget)
	})
}

// runZ3OverBits solves query with Z3, if the budget allows Z3 to build its circuits. Z3 does not count that work.
func (r *request) runZ3OverBits(query *term.Term, deadline time.Duration) term.Result {
	const costPerPairOfBits = 200 * time.Microsecond
	var circuitCost time.Duration
	for _, t := range term.Subterms(query) {
		if t.Op == term.FDiv || t.Op == term.Sqrt || t.Op == term.FMA {
			circuitCost = max(circuitCost, time.Duration(t.Format.Precision()*t.Format.Precision())*costPerPairOfBits)
		}
	}
	if circuitCost > deadline-r.spent {
		r.needsMoreBudget = true
		return term.Result{}
	}
	return r.runZ3(deadline, func(budget time.Duration) (term.Result, error) {
		return r.z3.Solve(r.ctx, query, nil, budget)
	})
}

// runZ3 calls solve with the budget that remains before deadline, unless Z3 is unavailable or has already failed.
func (r *request) runZ3(deadline time.Duration, solve func(budget time.Duration) (term.Result, error)) term.Result {
	if r.z3.Path == "" || r.err != nil || r.isInterrupted || deadline <= r.spent {
		return term.Result{}
	}
	var result term.Result
	result, r.err = solve(deadline - r.spent)
	return r.chargeResult(result)
}
