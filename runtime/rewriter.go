// Package runtime applies rules to functions. A [Library] holds compiled rules, either generated or loaded at run
// time. A [Rewriter] applies libraries to a function with a worklist until it reaches a fixed point.
package runtime

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/internal/worklist"
	"github.com/rulegen/rulegen/runtime/match"
)

// maxRounds limits how often the worklist is refilled with the ops that depend on changed memory or control flow.
const maxRounds = 16

// Library is a set of compiled rules and the table of the ops that they match. It is immutable.
type Library struct {
	Table    *ir.Table
	Matchers []*match.Matcher
}

// Options configure a [Rewriter]. The zero value applies every rule.
type Options struct {
	// FoldsOnly excludes the rules that may create ops, as InstSimplify does.
	FoldsOnly bool
	// Enabled, if set, selects rules by name.
	Enabled func(rule string) bool
	// StepEnabled, if set, selects the steps by name: [CommuteStep], [DeadCodeStep] and [UnreachableBlocksStep].
	StepEnabled func(step string) bool
	// Allow, if set, is called before each rewrite, which is skipped if it returns false.
	Allow func() bool
	// Observer, if set, is notified of each rule whose pattern matches.
	Observer Observer
	// Verify runs [ir.Func.Verify] after each rewrite, which is slow.
	Verify bool
}

// Rewriter applies rules to one function at a time, and reuses its memory. It is not safe for concurrent use.
type Rewriter struct {
	opts      Options
	ruleNames []string
	driver    *match.Driver
	analyses  *analysis.State

	commute, deadCode, unreachableBlocks step

	// The remaining fields are the state of one call of Run.
	fn        *ir.Func
	worklist  worklist.Worklist
	cycles    cycleDetector
	isChanged bool
	err       error
	// visitsUntilDomTreeUpdate is 0 if the dominator tree is up to date.
	visitsUntilDomTreeUpdate int
	// removedOps is the buffer of countRemovedOps.
	removedOps []*ir.Op
}

// NewRewriter returns a rewriter that tries libraries in order. The table of the first must include all their ops.
func NewRewriter(opts Options, libraries ...*Library) *Rewriter {
	var matchers []*match.Matcher
	for _, library := range libraries {
		matchers = append(matchers, library.Matchers...)
	}
	r := &Rewriter{opts: opts}
	config := match.Config{FoldsOnly: opts.FoldsOnly, Commit: r.commitRewrite}
	isEnabled := opts.Enabled
	if opts.Observer != nil {
		config.ReportFailure = opts.Observer.Failed
		if isEnabled == nil {
			isEnabled = func(string) bool { return true }
		}
	}
	rules := match.NewRuleTable(libraries[0].Table, matchers, isEnabled)
	r.ruleNames = rules.RuleNames()
	r.commute = r.newStep(CommuteStep)
	r.deadCode = r.newStep(DeadCodeStep)
	r.unreachableBlocks = r.newStep(UnreachableBlocksStep)
	r.driver = match.NewDriver(rules, config)
	r.analyses = r.driver.Analyses()
	return r
}

// Rules returns the names of the enabled rules and steps, including the constant folding of each op. It is empty
// unless [Options.Observer] or [Options.Enabled] is set.
func (r *Rewriter) Rules() []string { return r.ruleNames }

// Run rewrites f until no rule fires, and removes dead code and unreachable blocks. It skips a NoOpt function. The
// error is a [*CycleError], or a violation that [Options.Verify] found.
func (r *Rewriter) Run(f *ir.Func) (changed bool, err error) {
	if f.NoOpt || f.Body.Entry() == nil {
		return false, nil
	}
	r.fn = f
	r.isChanged = false
	r.err = nil
	r.visitsUntilDomTreeUpdate = 0
	r.worklist.Reset(f)
	r.driver.BeginFunc(f)
	r.removeUnreachableBlocks()
	r.worklist.Clear()
	r.enqueueAllOps()
	for round := 0; r.worklist.Len() > 0 && r.err == nil && round < maxRounds; round++ {
		r.drainWorklist()
		r.worklist.EnqueueDirty(r.analyses.DomTree().Order)
	}
	return r.isChanged, r.err
}

// Fold implements [ir.Folder]: it applies constant folding and the folds to op, which is about to be added to block.
func (r *Rewriter) Fold(op *ir.Op, block *ir.Block, _ *ir.Op) *ir.Value {
	return r.driver.FoldDetachedOp(op, block.Func)
}

// enqueueAllOps enqueues every reachable op, so that definitions are visited before uses.
func (r *Rewriter) enqueueAllOps() {
	for _, block := range slices.Backward(r.analyses.DomTree().Order) {
		// The backward order erases a dead chain in one pass, so use counts are exact from the first visit.
		for op := block.Last(); op != nil; {
			previous := op.Prev()
			if op.IsTriviallyDead() {
				r.eraseDeadOp(op, false)
			} else if op.Code != 0 {
				r.driver.RecordOpTypes(op)
				r.worklist.Push(op)
			}
			op = previous
		}
	}
}

// drainWorklist visits ops until none is queued and the dominator tree is up to date.
func (r *Rewriter) drainWorklist() {
	r.cycles.beginRound(r.fn.Size(), r.worklist.Len())
	for r.err == nil && (r.worklist.Len() > 0 || r.visitsUntilDomTreeUpdate > 0) {
		if r.visitsUntilDomTreeUpdate > 0 {
			r.visitsUntilDomTreeUpdate--
			if r.visitsUntilDomTreeUpdate == 0 || r.worklist.Len() == 0 {
				r.updateDomTree()
				continue
			}
		}
		op := r.worklist.Pop()
		r.cycles.recordWorklistLength(r.worklist.Len())
		if op.Block == nil || !r.analyses.DomTree().IsReachable(op.Block) {
			r.worklist.SkipVisit(op)
			continue
		}
		r.visitOp(op)
		r.worklist.FinishVisit(op)
	}
}

func (r *Rewriter) visitOp(op *ir.Op) {
	if op.IsTriviallyDead() {
		r.eraseDeadOp(op, true)
		return
	}
	// Only in a block that has just become unreachable can an op other than a phi use itself.
	if op.Code == 0 || slices.Contains(op.Args, &op.Value) && op.Def.Kind != ir.Phi {
		return
	}
	r.canonicalizeOperandOrder(op)
	r.driver.RewriteOp(op)
}
