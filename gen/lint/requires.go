package lint

import (
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
)

// checkRequirements reports each op of program whose `requires` field cannot be evaluated from the op alone.
func checkRequirements(program *types.Program) (errs syntax.Errors) {
	for _, def := range program.Defs {
		def.Requires.Walk(func(e *types.Expr) {
			if feature := describeContextUse(e); feature != "" {
				const message = "the field requires of %s uses %s, which is available only in a rule"
				errs = append(errs, syntax.Errorf(def.Decl.Name.Pos, message, def.Name, feature))
			}
		})
	}
	return errs
}

// describeContextUse names the feature of e that needs a matcher's context or generated code, or returns "".
func describeContextUse(e *types.Expr) string {
	switch e.Form {
	case types.Ref, types.Lit, types.And, types.Or, types.Not, types.Cond:
		return ""
	case types.Call:
		if f := gofunc.Lookup(e.Func.ID); f != nil && !f.HasReceiver {
			return ""
		}
		return e.Func.Name
	}
	return "a loop, a list or a new value"
}
