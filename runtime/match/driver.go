package match

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// Config connects a [Driver] to the code that changes the function.
type Config struct {
	// FoldsOnly excludes the rules that may create ops.
	FoldsOnly bool
	// Commit applies rewrite and returns true, or returns false and changes nothing. It must not retain rewrite.
	Commit func(rewrite *Rewrite) bool
	// ReportFailure, if set, is called once for each rule whose pattern matches root and that does not fire.
	ReportFailure func(rule int, root *ir.Value, outcome Outcome)
}

// Rewrite is a result that has been built but not yet committed.
type Rewrite struct {
	// Rule and InnerRules are indices into [RuleTable.RuleNames]. The inner rules folded ops that Rule created.
	Rule       int
	InnerRules []int
	// Name is the name of the rule, or of the op for constant folding.
	Name   string
	Traits Traits
	// Result replaces Root. It is nil if Root is erased.
	Root, Result *ir.Value
	// NewOps are the ops that compute Result. They are already inserted, operands before users.
	NewOps []*ir.Op
	// DemandedUse is set if Result equals Root only in the bits or lanes that this use demands.
	DemandedUse *DemandedUse
}

// Driver finds rewrites in one function at a time. It is not safe for concurrent use.
type Driver struct {
	context Context
}

// NewDriver returns a driver that applies rules.
func NewDriver(rules *RuleTable, config Config) *Driver {
	return &Driver{Context{rules: rules, config: config}}
}

// Analyses returns the analyses that rules query. The caller reports every change of the function to them.
func (d *Driver) Analyses() *analysis.State { return &d.context.State }

// BeginFunc resets the analyses for f.
func (d *Driver) BeginFunc(f *ir.Func) {
	d.context.fn = f
	d.context.hasIndexType = false
	d.context.Reset(f)
}

// RecordOpTypes must be called for each op of the function before the first [Driver.RewriteOp].
func (d *Driver) RecordOpTypes(op *ir.Op) {
	if op.Type.Index || len(op.Args) > 0 && op.Args[0].Type.Index {
		d.context.hasIndexType = true
	}
}

// RewriteOp commits the first rewrite that applies to a result of op, or else to the demanded part of an operand.
func (d *Driver) RewriteOp(op *ir.Op) {
	c := &d.context
	c.beginVisit(op)
	if resultCount := len(op.Def.Results); resultCount > 1 {
		for i := range min(resultCount, op.NumResults()) {
			if v := op.Result(i); !v.IsUnused() && c.matchValue(v, DemandAll, 0) {
				return
			}
		}
	} else if c.matchValue(&op.Value, DemandAll, 0) {
		return
	}
	if !c.config.FoldsOnly {
		c.simplifyDemandedOperands(op)
	}
}

// FoldDetachedOp applies constant folding and folds to op, which is about to be inserted into f. It returns an
// existing value or a constant, or nil.
func (d *Driver) FoldDetachedOp(op *ir.Op, f *ir.Func) *ir.Value {
	// The control flow of a function under construction is incomplete, so the analyses get an empty body.
	empty := ir.NewFunc(f.Context, f.Name, nil)
	empty.Source = f.Source
	empty.NonDefaultFloatEnv = f.NonDefaultFloatEnv
	empty.NullIsValid = f.NullIsValid
	d.BeginFunc(empty)
	c := &d.context
	c.hasIndexType = true
	c.beginVisit(op)
	result := c.simplifyState(applyFolds, nil, operationState{op.Def, op.Type, op.Flags, op.Attrs}, op.Args)
	c.innerRules = c.innerRules[:0]
	return result
}

// ShouldCommute reports whether op is commutative and has a constant as its first operand, where patterns do not
// expect one.
func ShouldCommute(op *ir.Op) bool {
	if !op.Def.Is(ir.Commutative) || op.Args[0].Const == nil {
		return false
	}
	return getOperandRank(op.Args[0]) > getOperandRank(op.Args[1])
}

// getOperandRank defines the canonical order of commutative operands, in which the higher rank comes second.
func getOperandRank(v *ir.Value) int {
	switch {
	case v.Const == nil:
		return 0
	case v.IsUndef() || v.IsPoison():
		return 3
	case v.Const.PoisonFree == nil && !v.IsZero():
		return 1 // a global or a constant expression
	}
	return 2
}
