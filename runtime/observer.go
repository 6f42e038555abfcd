package runtime

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

// Outcome is how far a rule got. A positive value is the number of the guard condition that failed.
type Outcome = match.Outcome

// Declined is the [Outcome] of a rule whose guard held, but whose result could not be built or was not profitable.
const Declined = match.Declined

// Observer is notified of each rule whose pattern matches. A rule is an index into [Rewriter.Rules].
type Observer interface {
	// Failed is called once for a rule that does not fire at root, with the outcome of the variant that got furthest.
	Failed(rule int, root *ir.Value, outcome Outcome)
	// Firing is called after result and newOps are built and before root is replaced. result is nil for an erasure.
	// A rule that folded an op while another rule created it is reported first, with inner set and the same arguments.
	Firing(rule int, root, result *ir.Value, newOps []*ir.Op, inner bool)
	// Fired follows each Firing that is not inner. saved is the decrease in the function's op count.
	Fired(rule int, saved int)
}

func (r *Rewriter) notifyFiring(rewrite *match.Rewrite) {
	observer := r.opts.Observer
	if observer == nil {
		return
	}
	for _, inner := range rewrite.InnerRules {
		observer.Firing(inner, rewrite.Root, rewrite.Result, rewrite.NewOps, true)
	}
	observer.Firing(rewrite.Rule, rewrite.Root, rewrite.Result, rewrite.NewOps, false)
}
