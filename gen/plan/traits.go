package plan

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// Traits are the properties of a case that decide where an engine may try it.
type Traits struct {
	// IsFold is set for a case of a `fold`, and Shrinks for a case of a `shrinks` rule.
	IsFold, Shrinks bool
	// CreatesOps means that the case may create ops.
	CreatesOps bool
	// ReducesOpCount means that the case always removes more ops than it creates.
	ReducesOpCount bool
	// DialectSpecific means that the case applies only to ops of the dialect of its root.
	DialectSpecific bool
	// UsesFloats means that the case assumes the default floating-point environment.
	UsesFloats bool
	// NeedsDominanceCheck means that the result may use a value that does not dominate the root.
	NeedsDominanceCheck bool
	// MatchesThroughPhi means that the pattern matches incoming values, to which facts at the root do not apply.
	MatchesThroughPhi bool
}

// ComputeTraits returns the traits of c.
func ComputeTraits(c *types.Case) Traits {
	t := Traits{
		IsFold:          c.Rule.Fold,
		Shrinks:         c.Rule.Shrinks,
		CreatesOps:      c.Created > 0,
		ReducesOpCount:  c.Removed > c.Created && !c.Rule.Shrinks,
		DialectSpecific: c.Root != c.Root.Origin || c.Created >= c.Matched && !c.Rule.Shrinks,
		UsesFloats:      slices.ContainsFunc(c.Elems, func(e types.Elem) bool { return e.Class == types.Float }),
	}
	for _, p := range c.Patterns() {
		p.Walk(func(p *types.Pattern) {
			if p.Kind == types.Op && p.Def.Kind == ir.Phi {
				t.MatchesThroughPhi = true
				t.NeedsDominanceCheck = true
			}
		})
	}
	c.Walk(func(e *types.Expr) {
		if e.Form == types.Try && e.Int > 0 && !c.Rule.Fold {
			t.CreatesOps = true
		}
		queryReturnsValue := e.Query != nil && (e.Kind == builtin.Value || e.Kind == builtin.Values)
		insertsElsewhere := e.Form == types.Make && e.Args[0].Var != c.Pattern.Var
		if queryReturnsValue || insertsElsewhere {
			t.NeedsDominanceCheck = true
		}
	})
	return t
}
