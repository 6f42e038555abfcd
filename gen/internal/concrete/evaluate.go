package concrete

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/internal/localsearch"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

// The prefixes of the external functions that generated code calls. The rest of a name identifies the argument type.
const (
	// UsePrefix starts the name of a function that observes its argument.
	UsePrefix = "use_"
	// IdentityPrefix starts the name of a function that is opaque to rules, and is evaluated as the identity.
	IdentityPrefix = "opaque_"
)

// Status classifies an execution.
type Status uint8

// The statuses.
const (
	// Completed means that the function returned.
	Completed Status = iota
	// UndefinedBehavior includes a false assumption.
	UndefinedBehavior
	// Indeterminate means that an op is nondeterministic or has no constant folder.
	Indeterminate
)

// Execution is the result of a function on one list of arguments.
type Execution struct {
	Status Status
	// Observed holds the arguments of the calls of use functions, and then the returned value.
	Observed []*ir.Value
	// StoppedAt is the op that ended an execution that is not Completed.
	StoppedAt *ir.Op
}

// IsWellDefined reports whether x has no undefined behavior and observes no value that is entirely poison.
func (x Execution) IsWellDefined() bool {
	return x.Status != UndefinedBehavior && !slices.ContainsFunc(x.Observed, (*ir.Value).IsPoison)
}

// MayRefine reports false if x is certainly not a refinement of source.
func (x Execution) MayRefine(source Execution) bool {
	if source.Status != Completed || x.Status == Indeterminate {
		return true
	}
	return x.Status == Completed && slices.EqualFunc(source.Observed, x.Observed, isRefinedBy)
}

func isRefinedBy(source, target *ir.Value) bool {
	switch {
	case source == target || source.IsPoison():
		return true
	case source.Const.Kind == ir.OffsetConst && source.Type == target.Type:
		// The flags of a constant GEP do not change its address, and inbounds makes an offset from null poison.
		base, offset := source.SplitBaseAndOffset()
		targetBase, targetOffset := target.SplitBaseAndOffset()
		return base == targetBase && offset.Eq(targetOffset) || base.IsZero() && source.Const.Flags.Has(ir.InBounds)
	case source.Type != target.Type || source.Const.Kind != ir.ListConst:
		return false
	}
	for i, element := range source.Const.Elems {
		if !isRefinedBy(element, target.Elem(i)) {
			return false
		}
	}
	return true
}

// Evaluator executes functions with the constant folders of their ops. It is not safe for concurrent use.
type Evaluator struct {
	environment *Environment
	driver      *match.Driver
	// values is indexed by [ir.Value.ID].
	values   []*ir.Value
	detached ir.Op
	operands []*ir.Value
}

// NewEvaluator returns an evaluator for the functions of e.
func (e *Environment) NewEvaluator() *Evaluator {
	return &Evaluator{environment: e, driver: match.NewDriver(match.NewRuleTable(e.Table, nil, nil), match.Config{})}
}

// Execute runs f, which has no loop, on constant arguments.
func (e *Evaluator) Execute(f *Function, arguments []*ir.Value) (execution Execution) {
	e.values = slices.Grow(e.values[:0], f.NumValueIDs())[:f.NumValueIDs()]
	clear(e.values)
	for i, parameter := range f.ListParameters() {
		e.values[parameter.ID()] = arguments[i]
	}
	var predecessor *ir.Block
	for op := f.Body.Entry().First(); op != nil; {
		e.loadOperands(op)
		next := op.Next()
		switch kind := op.Def.Kind; {
		case op.Def == &returnDef || hasCalleePrefix(op, UsePrefix):
			execution.Observed = append(execution.Observed, e.operands[max(len(e.operands)-1, 0):]...)
		case hasCalleePrefix(op, IdentityPrefix):
			e.values[op.ID()] = e.operands[1]
		case kind == ir.Phi:
			e.values[op.ID()] = e.operands[slices.Index(op.IncomingBlocks(), predecessor)]
		case kind == ir.Assume && !e.operands[0].Is(-1), kind == ir.Branch && e.operands[0].IsPoison():
			execution.Status = UndefinedBehavior
		case kind == ir.Assume:
		case kind == ir.Jump || kind == ir.Branch:
			predecessor, next = op.Block, e.selectSuccessor().First()
		default:
			execution.Status = e.foldOp(f, op)
		}
		if execution.Status == Completed && slices.ContainsFunc(op.Args, containsUndef) {
			execution.Status = Indeterminate
		}
		if execution.Status != Completed {
			execution.StoppedAt = op
			break
		}
		op = next
	}
	return execution
}

func hasCalleePrefix(op *ir.Op, prefix string) bool {
	return op.Def.Kind == ir.Call && op.Args[0].IsConst() && strings.HasPrefix(op.Args[0].Const.Text, prefix)
}

func containsUndef(v *ir.Value) bool {
	return v.IsUndef() || v.IsConst() && slices.ContainsFunc(v.Const.Elems, containsUndef)
}

func containsPoison(v *ir.Value) bool {
	return v.IsPoison() || slices.ContainsFunc(v.Const.Elems, containsPoison)
}

func containsNaN(v *ir.Value) bool {
	isNaN := v.Const.Kind == ir.NumberConst && v.Type.Format != ir.NotFloat && v.Const.Num.IsNaN()
	return isNaN || slices.ContainsFunc(v.Const.Elems, containsNaN)
}

func (e *Evaluator) loadOperands(op *ir.Op) {
	e.operands = e.operands[:0]
	for _, operand := range op.Args {
		if operand.ID() != 0 {
			operand = e.values[operand.ID()]
		}
		e.operands = append(e.operands, operand)
	}
}

// selectSuccessor returns the target of the jump or branch whose operands are loaded.
func (e *Evaluator) selectSuccessor() *ir.Block {
	if len(e.operands) > 1 && !e.operands[0].IsZero() {
		return e.operands[1].Block()
	}
	return e.operands[len(e.operands)-1].Block()
}

// inexactFlags are the fast-math flags that allow more than one result.
const inexactFlags = ir.FastMath &^ (ir.NNaN | ir.NInf)

// foldOp stores the result of op, whose operands are loaded.
func (e *Evaluator) foldOp(f *Function, op *ir.Op) Status {
	mayTrap := op.Def.Is(ir.MayTrap)
	if op.Effects != 0 || op.NumResults() != 1 || op.Flags&inexactFlags != 0 {
		return Indeterminate
	}
	// The constant folder refines these to poison or to an arbitrary number.
	if (mayTrap || op.Def.Kind == ir.Freeze) && slices.ContainsFunc(e.operands, containsPoison) {
		return Indeterminate
	}
	e.detached = ir.Op{}
	e.detached.Type = op.Type
	e.detached.InitDetached(f.Context, op.Def, op.Flags, op.Attrs, e.operands)
	result := e.driver.FoldDetachedOp(&e.detached, f.Func)
	switch {
	case result == nil && mayTrap && e.environment.LLVM.Op(op.Code) == op.Def:
		return UndefinedBehavior
	case result == nil || containsNaN(result) || containsUndef(result):
		return Indeterminate
	}
	e.values[op.ID()] = result
	return Completed
}

// NewFolder returns the constant folder for the ops that a builder adds to f.
func (e *Evaluator) NewFolder(f *Function) ir.Folder { return constantFolder{e.driver, f.Func} }

type constantFolder struct {
	driver   *match.Driver
	function *ir.Func
}

func (c constantFolder) Fold(op *ir.Op, _ *ir.Block, _ *ir.Op) *ir.Value {
	if slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return !v.IsConst() }) {
		return nil
	}
	return c.driver.FoldDetachedOp(op, c.function)
}

// DrawArguments returns random arguments that satisfy the attributes of the parameters of f.
func (e *Evaluator) DrawArguments(f *Function, rng *rand.Rand) (arguments []*ir.Value) {
	for _, parameter := range f.ListParameters() {
		arguments = append(arguments, e.drawConstant(parameter.Type, f.Facts(parameter), rng))
	}
	return arguments
}

func (e *Evaluator) drawConstant(t *ir.Type, facts ir.Facts, rng *rand.Rand) *ir.Value {
	switch {
	case t.Kind == ir.Vector || t.IsAggregate():
		elements := make([]*ir.Value, t.NumFields())
		for i := range elements {
			elements[i] = e.drawConstant(t.Field(i), facts, rng)
		}
		return t.List(elements)
	case !facts.NoUndef && rng.IntN(16) == 0:
		return t.Poison()
	case t.Bits == 0:
		return t.Zero()
	}
	numbers := e.environment.ListNumbers(t)
	if rng.IntN(2) == 0 {
		numbers = numbers[:min(len(numbers), localsearch.FrequentValueCount)]
	}
	for {
		n := numbers[rng.IntN(len(numbers))]
		if facts.NoFPClass == 0 || uint16(n.Class().Uint64())&facts.NoFPClass == 0 {
			return t.Number(n)
		}
	}
}
