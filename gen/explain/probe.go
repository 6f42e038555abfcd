// Package explain reports why a rule does not fire on some input.
package explain

import (
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/show"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/match"
)

// Probe observes one rule during a run. Before all other rules, it tries an instrumented copy of the rule that never
// fires. So it sees each op as the rule would, and does not change the result of the run.
type Probe struct {
	// Rewriter runs the libraries together with the instrumented rule.
	Rewriter *runtime.Rewriter

	ruleName, fileName string
	rootNames          []string
	// firings describes each op at which the rule fired.
	firings []string
	// failures holds, for the location of each op that was tried, the attempt that progressed furthest.
	failures map[string]*matchFailure
	// lastFailure is the entry of failures for lastRoot, the op that was tried last.
	lastFailure *matchFailure
	lastRoot    *ir.Value
}

// NewProbe prepares a run of libraries over the file fileName. The libraries contain the rule of program that is
// named ruleName. That rule must have been checked, so that it has the same domain as in the libraries.
func NewProbe(
	program *types.Program, ruleName, fileName string, options runtime.Options, libraries []*runtime.Library,
) *Probe {
	p := &Probe{ruleName: ruleName, fileName: fileName, failures: map[string]*matchFailure{}}
	instrumented := &runtime.Library{Table: libraries[0].Table}
	for _, r := range program.ListRules(ruleName) {
		for _, c := range r.Cases {
			instrumented.Matchers = append(instrumented.Matchers, p.instrumentCase(c))
			p.rootNames = append(p.rootNames, c.Root.Name)
		}
	}
	options.Observer = p
	p.Rewriter = runtime.NewRewriter(options, append([]*runtime.Library{instrumented}, libraries...)...)
	return p
}

// instrumentCase compiles source to a matcher that records how far each attempt progresses.
func (p *Probe) instrumentCase(source *types.Case) *match.Matcher {
	truncated, externalCall := truncateAtExternalCall(source)
	planned := plan.BuildStandaloneCase(truncated)
	d := diagnoser{planned: planned.Cases[0], externalCall: externalCall}
	m := interp.CompileMatcher(planned, func(attempt interp.Attempt) {
		if attempt.Root.Op.Block != nil {
			p.recordFailure(attempt.Root, d.diagnoseAttempt(attempt))
		}
	})
	findCandidates := m.Find
	m.Find = func(root *ir.Value, found *match.Candidates) {
		findCandidates(root, found)
		if root.Op.Block != nil { // any attempt of the case replaces this entry
			p.recordFailure(root, &matchFailure{rank: rankNotTried, pos: source.Rule.Decl.Name.Pos, reason: notTried})
		}
	}
	return m
}

// truncateAtExternalCall returns the part of source that the interpreter can run, and the position of the first guard
// or result that calls an external function, or nil.
func truncateAtExternalCall(source *types.Case) (*types.Case, *syntax.Pos) {
	c, rule := *source, *source.Rule
	c.Rule = &rule
	rule.Cases = []*types.Case{&c}
	hasExternalCall := func() bool { return len(interp.FilterInterpretable([]*types.Rule{&rule})) == 0 }
	if !hasExternalCall() {
		return &c, nil
	}
	c.Result = nil
	c.Domain = nil
	pos := &rule.Decl.Result.Pos
	for hasExternalCall() {
		last := len(c.Guards) - 1
		pos = &c.Guards[last].Pos
		c.Guards = c.Guards[:last]
	}
	return &c, pos
}

// recordFailure keeps failure for root, unless an earlier attempt at the same location progressed further.
func (p *Probe) recordFailure(root *ir.Value, failure *matchFailure) {
	location := FormatLocation(p.fileName, root.Op)
	earlier := p.failures[location]
	p.lastRoot = root
	if earlier != nil && earlier.rank > failure.rank {
		p.lastFailure = earlier
		return
	}
	failure.location = location
	failure.op = show.Op(root.Op)
	failure.order = len(p.failures)
	if earlier != nil {
		failure.order = earlier.order
	}
	p.failures[location] = failure
	p.lastFailure = failure
}

// Failed implements [runtime.Observer].
func (*Probe) Failed(int, *ir.Value, runtime.Outcome) {}

// Fired implements [runtime.Observer].
func (*Probe) Fired(int, int) {}

// Firing implements [runtime.Observer]. It records where the rule fires, and which rule fires where it failed.
func (p *Probe) Firing(rule int, root, _ *ir.Value, _ []*ir.Op, inner bool) {
	name := p.Rewriter.Rules()[rule]
	switch {
	case (&types.Rule{Name: name}).MatchesName(p.ruleName):
		location := FormatLocation(p.fileName, root.Op)
		p.firings = append(p.firings, location+": "+show.Op(root.Op))
		delete(p.failures, location)
	case root == p.lastRoot && !inner:
		p.lastFailure.firedRule = name
	}
}
