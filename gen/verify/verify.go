// Package verify checks that the result of each rule refines its pattern, by the semantics that the op definitions
// give.
//
// It tests each case of a rule on the problems that package symbolic generates, and records the types at which the
// case passed as its domain, outside which the matchers decline. It then tries to prove the case there.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/solver"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/gen/verify/term"
)

// The default values of [Options.Timeout].
const (
	DefaultCheckTimeout = 250 * time.Millisecond
	DefaultProveTimeout = time.Second
)

// Options configures [Check] and [Prove]. The zero value is the default.
type Options struct {
	// CacheDir holds the verdicts. The default is $RULEGEN_CACHE, or else rulegen in the user's cache directory.
	CacheDir string
	// NoCache disables reading and writing verdicts.
	NoCache bool
	// Progress is called once for each finished rule, by one goroutine at a time.
	Progress func()
	// OnVerdict is called with each verdict, in the order of the rules, once all are finished.
	OnVerdict func(Verdict)
	// Timeout limits each query to the work that typically takes this long.
	Timeout time.Duration
	// Solver is the path of Z3. The default is z3, if it is on PATH.
	Solver string
	// SkipProof makes [Check] only test. The domains are the same.
	SkipProof bool
	// SkipExplanations leaves the counterexample and the repair out of a refutation, which makes it quicker.
	SkipExplanations bool
}

// Check tests the rules in parallel, tries to prove each within a small budget, and returns a verdict for each. It sets
// the domain of every case. The rules of the built-in library are only tested.
func Check(ctx context.Context, program *types.Program, rules []*types.Rule, opts Options) []Verdict {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultCheckTimeout)
	opts.Solver = findSolver(opts.Solver)
	return verifyRules(ctx, program, rules, opts, "", func(rule *types.Rule) bool {
		return !opts.SkipProof && isUserRule(rule)
	})
}

// Prove is [Check] with a larger default budget, and proves the library's rules too. If Z3 is found but does not run,
// every verdict is [Unfinished].
func Prove(ctx context.Context, program *types.Program, rules []*types.Rule, opts Options) []Verdict {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultProveTimeout)
	opts.Solver = findSolver(opts.Solver)
	z3Version, err := getZ3Version(ctx, opts.Solver)
	if err != nil {
		verdicts := make([]Verdict, len(rules))
		for i, rule := range rules {
			verdicts[i] = Verdict{Rule: rule, Status: Unfinished, Why: err.Error()}
		}
		return verdicts
	}
	return verifyRules(ctx, program, rules, opts, z3Version, func(*types.Rule) bool { return true })
}

// isUserRule reports whether rule is outside the built-in library, which CI proves.
func isUserRule(rule *types.Rule) bool { return rule.Decl.Pos.File.Origin == syntax.UserOrigin }

// findSolver returns path, or if that is empty the path of z3, or "" if there is none.
func findSolver(path string) string {
	if path == "" {
		path, _ = exec.LookPath("z3") // Z3 is optional
	}
	return path
}

func getZ3Version(ctx context.Context, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	s := solver.New(path)
	defer s.Close()
	return s.Z3Version(ctx)
}

// worker holds what one goroutine reuses from rule to rule.
type worker struct {
	ctx      context.Context
	program  *types.Program
	opts     Options
	searcher search.Searcher
	// solver may run Z3. goSolver never does, so that a domain does not depend on it.
	solver, goSolver *solver.Solver
}

// forEachRule calls process with each index of rules, in parallel.
func forEachRule(
	ctx context.Context,
	program *types.Program,
	rules []*types.Rule,
	opts Options,
	process func(*worker, int),
) {
	var nextIndex atomic.Int64
	var progressMutex sync.Mutex
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(rules)) {
		group.Go(func() {
			w := &worker{
				ctx:      ctx,
				program:  program,
				opts:     opts,
				solver:   solver.New(opts.Solver),
				goSolver: solver.New(""),
			}
			defer w.solver.Close()
			for i := int(nextIndex.Add(1) - 1); i < len(rules); i = int(nextIndex.Add(1) - 1) {
				process(w, i)
				if opts.Progress != nil {
					progressMutex.Lock()
					opts.Progress()
					progressMutex.Unlock()
				}
			}
		})
	}
	group.Wait()
}

// verifyRules returns a verdict for each of rules, and sets the domains of their cases. It tries to prove the rules for
// which shouldProve is true.
func verifyRules(
	ctx context.Context, program *types.Program, rules []*types.Rule, opts Options, z3Version string,
	shouldProve func(*types.Rule) bool,
) []Verdict {
	verdicts, store := make([]Verdict, len(rules)), openCache(program, opts)
	forEachRule(ctx, program, rules, opts, func(w *worker, i int) {
		rule, method := rules[i], testMethod
		if shouldProve(rule) {
			method = fmt.Sprint("prove", opts.Timeout, opts.Solver != "", z3Version)
		}
		stored, isStored := store.findLibraryVerdict(rule)
		if isStored && method == testMethod && !opts.NoCache {
			verdicts[i] = stored
		} else {
			verdicts[i] = w.getVerdict(rule, store, method, shouldProve(rule))
		}
		if isStored && verdicts[i].Cached && !verdicts[i].hasSameDomains(stored) {
			store.removeEntry(store.computeKey(rule, method))
			verdicts[i] = w.getVerdict(rule, store, method, shouldProve(rule))
		}
		if isStored && !verdicts[i].Wrong() && !verdicts[i].hasSameDomains(stored) {
			verdicts[i] = Verdict{Status: Unfinished, Why: staleDomainReason}
		}
		verdicts[i].Rule = rule
		verdicts[i].applyDomains()
	})
	for i := 0; i < len(verdicts) && opts.OnVerdict != nil; i++ {
		opts.OnVerdict(verdicts[i])
	}
	return verdicts
}

// getVerdict returns the verdict for rule from store, or computes and stores it. method is part of its key.
func (w *worker) getVerdict(rule *types.Rule, store *cache, method string, shouldProve bool) Verdict {
	if rule.Trusted != "" {
		v := Verdict{Status: Trusted, Why: rule.Trusted}
		for _, c := range rule.Cases {
			checked := encodeDomain(c, symbolic.NewExplorer(w.program, c, symbolic.Repair{}).BuildTrustedDomain)
			v.Cases = append(v.Cases, CaseVerdict{Checked: checked})
		}
		return v
	}
	key := store.computeKey(rule, method)
	v, isCached := readEntry[Verdict](store, key)
	if isCached && len(v.Cases) == len(rule.Cases) {
		v.Cached = true
		return v
	}
	isReproducible := false
	if w.ctx.Err() == nil {
		v, isReproducible = w.verifyRule(rule, shouldProve)
	}
	if w.ctx.Err() != nil {
		return Verdict{Status: Unfinished, Why: interrupted}
	}
	if isReproducible && !v.Wrong() {
		writeEntry(store, key, v)
	}
	return v
}

// verifyRule tests the cases of rule, and then proves them if shouldProve.
func (w *worker) verifyRule(rule *types.Rule, shouldProve bool) (v Verdict, isReproducible bool) {
	w.solver.Reset()
	w.goSolver.Reset()
	checkers := make([]*caseChecker, len(rule.Cases))
	for i, c := range rule.Cases {
		checkers[i] = w.newCaseChecker(c, symbolic.Repair{})
		if err := checkers[i].testRegions(checkers[i].explorer.InitialRegion()); err != nil {
			return makeErrorVerdict(err), false
		}
		if found := checkers[i].counterexample; found != nil {
			return w.makeRefutation(c, found), true
		}
		if !shouldProve {
			checkers[i].releaseProblems()
		}
	}
	v = summarizeTests(checkers)
	if v.Wrong() || !shouldProve {
		return v, true
	}
	return w.proveRule(v, checkers)
}

// summarizeTests returns the verdict for a rule none of whose cases has a counterexample.
func summarizeTests(checkers []*caseChecker) Verdict {
	v := Verdict{Status: Tested, IsInteger: true}
	isTyped, unsupported := false, ""
	for _, c := range checkers {
		v.Trials += c.trialCount
		v.Cases = append(v.Cases, CaseVerdict{Checked: c.buildDomain(c.listCheckedRegions())})
		v.IsInteger = v.IsInteger && (len(c.regions) == 0 || !c.regions[0].HasFloat() && !c.regions[0].HasPointer())
		if c.needsReals {
			v.Status = OverReals
		}
		isTyped = isTyped || c.isTyped
		unsupported = cmp.Or(unsupported, c.unsupported)
	}
	switch {
	case v.Trials > 0:
		return v
	case unsupported != "":
		return Verdict{Status: Unmatched, Why: unsupported}
	case !isTyped:
		return Verdict{Status: Unmatched, Why: "no types fit its pattern, guards and result together"}
	}
	return Verdict{Status: Unmatched, Why: "no values were found that meet its guards"}
}

// proveRule returns v, the verdict of the tests, updated by the proofs of the cases.
func (w *worker) proveRule(v Verdict, checkers []*caseChecker) (_ Verdict, isReproducible bool) {
	proof := newRuleProof(w.opts)
	for i, c := range checkers {
		proved, err := c.proveRegions(proof)
		switch {
		case err != nil:
			return makeErrorVerdict(err), false
		case c.counterexample != nil:
			return w.makeRefutation(c.explorer.Case, c.counterexample), true
		case c.needsReals:
			v.Status = OverReals
		}
		v.Cases[i].Proved = c.buildDomain(proved)
	}
	switch {
	case v.Status == OverReals:
	case proof.isInterrupted:
		v.Why = "the solver overran its time limit"
	case proof.failure != "":
		v.Why = proof.failure
	default:
		v.Status, v.ProvedWidth = Proved, proof.provedWidth
	}
	return v, !proof.isInterrupted
}

// IsProvedAtEveryWidth reports whether the rule is proved at every integer width up to 64 at which it fires, for the
// most common shapes of its types.
func (v Verdict) IsProvedAtEveryWidth() bool {
	return v.Status == Proved && v.ProvedWidth == term.MaxParametricWidth
}

func makeErrorVerdict(err error) Verdict {
	if what, ok := errors.AsType[symbolic.Unmodelled](err); ok {
		return Verdict{Status: Unmodelled, Why: string(what)}
	}
	return Verdict{Status: Unfinished, Why: err.Error()}
}
