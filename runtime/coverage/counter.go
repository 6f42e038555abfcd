package coverage

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/internal/bulk"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// Counter is a rewriter that counts the matches and rewrites of each rule. It is not safe for concurrent use: give each
// goroutine its own, and [Merge] their profiles.
type Counter struct {
	// KeepText stores the text of each function in the profile, so that two runs can be compared.
	KeepText bool

	rewriter *runtime.Rewriter
	// userObserver is the observer in the caller's options, or nil.
	userObserver runtime.Observer
	rules        []ruleCounters
	totals       Totals
	texts        []Text

	fileName, functionName string
	// fileNumber and functionNumber identify the current file and function. They start at 1.
	fileNumber, functionNumber int
	fileStart                  checkpoint

	// samplingRules are the rules that keep the rewrite in progress as a [Place].
	samplingRules []int
	snapshot      rewriteSnapshot
}

type ruleCounters struct {
	Rule
	// lastMatchedFile and lastFiredFunction are a fileNumber and a functionNumber.
	lastMatchedFile, lastFiredFunction int
}

// checkpoint has the counts at the start of a file, for the rules that have matched since.
type checkpoint struct {
	totals    Totals
	textCount int
	rules     []savedRule
}

type savedRule struct {
	index  int
	counts Rule
}

// NewCounter takes the arguments of [runtime.NewRewriter]. opts.Observer, if set, still receives every notification.
func NewCounter(opts runtime.Options, libraries ...*runtime.Library) *Counter {
	c := &Counter{userObserver: opts.Observer, fileNumber: 1}
	opts.Observer = countingObserver{c}
	c.rewriter = runtime.NewRewriter(opts, libraries...)
	c.rules = bulk.Zeroed(c.rules, len(c.Rules()))
	return c
}

// Rules is [runtime.Rewriter.Rules].
func (c *Counter) Rules() []string { return c.rewriter.Rules() }

// FiredCount returns how often rule has fired so far.
func (c *Counter) FiredCount(rule string) int {
	if i := slices.Index(c.Rules(), rule); i >= 0 {
		return c.rules[i].Fired
	}
	return 0
}

// StartFile attributes the following functions to the file called name.
func (c *Counter) StartFile(name string) {
	c.fileName = name
	c.fileNumber++
	c.fileStart = checkpoint{c.totals, len(c.texts), c.fileStart.rules[:0]}
}

// DiscardFile restores the counts at the last [Counter.StartFile], for a file that turns out to be malformed.
func (c *Counter) DiscardFile() {
	c.totals = c.fileStart.totals
	c.texts = c.texts[:c.fileStart.textCount]
	for _, saved := range c.fileStart.rules {
		c.rules[saved.index].Rule = saved.counts
	}
	c.StartFile(c.fileName)
}

// Run is [runtime.Rewriter.Run]. The profile retains no reference to the memory of f.
func (c *Counter) Run(f *ir.Func) (changed bool, err error) {
	c.functionName = strings.Clone(f.Name)
	c.functionNumber++
	c.totals.Functions++
	c.totals.Before += f.Size()
	var origin Origin
	if entry := f.Body.Entry(); c.KeepText && entry != nil && entry.First() != nil {
		origin = c.locateOp(entry.First())
	}
	changed, err = c.rewriter.Run(f)
	c.totals.After += f.Size()
	if origin != (Origin{}) {
		c.texts = append(c.texts, Text{origin, f.Size(), formatBody(f)})
	}
	return changed, err
}

// Profile returns a copy of the current counts.
func (c *Counter) Profile() *Profile {
	p := Merge(&Profile{Totals: c.totals, Texts: c.texts})
	p.Rules = make(map[string]*Rule, len(c.rules))
	counts := bulk.Zeroed[Rule](nil, len(c.rules))
	for i, name := range c.Rules() {
		p.Rules[name] = &counts[i]
		counts[i].addCounts(&c.rules[i].Rule)
	}
	return p
}

func (c *Counter) locateOp(op *ir.Op) Origin {
	origin := Origin{File: c.fileName, Function: c.functionName}
	if source := op.Block.Func.Source; source != nil {
		origin.Line = source.Line(op)
	}
	return origin
}

// getCountersForUpdate returns the counters of rule, after saving them in c.fileStart on their first update in a file.
func (c *Counter) getCountersForUpdate(rule int) *ruleCounters {
	counters := &c.rules[rule]
	if counters.lastMatchedFile != c.fileNumber {
		counters.lastMatchedFile = c.fileNumber
		c.fileStart.rules = append(c.fileStart.rules, savedRule{rule, counters.Rule})
		counters.Refused = slices.Clone(counters.Refused)
	}
	return counters
}

// shouldSample reports whether a rewrite at root may become one of the rule's Places. Formatting a rewrite costs more
// than performing it, so the others are not formatted.
func (c *Counter) shouldSample(counters *ruleCounters, root *ir.Op) bool {
	if counters.lastFiredFunction == c.functionNumber {
		return false
	}
	return len(counters.Places) < MaxPlaces || c.locateOp(root).Compare(counters.Places[MaxPlaces-1].Origin) <= 0
}

// countingObserver implements [runtime.Observer], so that Counter does not export its methods.
type countingObserver struct{ *Counter }

func (o countingObserver) Failed(rule int, root *ir.Value, outcome runtime.Outcome) {
	counters := o.getCountersForUpdate(rule)
	if outcome == runtime.Declined {
		counters.Declined++
	} else {
		counters.addGuardFailures(int(outcome)-1, 1)
	}
	if o.userObserver != nil {
		o.userObserver.Failed(rule, root, outcome)
	}
}

func (o countingObserver) Firing(rule int, root, result *ir.Value, newOps []*ir.Op, inner bool) {
	counters := o.getCountersForUpdate(rule)
	counters.Fired++
	if inner {
		counters.Inner++
	}
	if o.shouldSample(counters, root.Op) {
		o.samplingRules = append(o.samplingRules, rule)
	}
	counters.lastFiredFunction = o.functionNumber
	if !inner && len(o.samplingRules) > 0 {
		o.snapshot.captureBefore(o.locateOp(root.Op), root, result, newOps)
	}
	if o.userObserver != nil {
		o.userObserver.Firing(rule, root, result, newOps, inner)
	}
}

func (o countingObserver) Fired(rule, saved int) {
	o.rules[rule].Saved += saved
	if len(o.samplingRules) > 0 {
		sample := o.snapshot.captureAfter()
		for _, sampling := range o.samplingRules {
			sample.Within = ""
			if sampling != rule {
				sample.Within = o.Rules()[rule]
			}
			o.rules[sampling].addSamples(sample)
		}
		o.samplingRules = o.samplingRules[:0]
	}
	if o.userObserver != nil {
		o.userObserver.Fired(rule, saved)
	}
}
