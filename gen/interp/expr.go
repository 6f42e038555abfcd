package interp

import (
	"fmt"
	"sync"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/runtime/match"
)

// compiler compiles the expressions of one body.
type compiler struct {
	// domain is the checked domain of the case, if the body belongs to one.
	domain domain.Domain
	slots  map[*types.Var]int
}

// getSlot returns the slot of v, which it allocates on first use.
func (c *compiler) getSlot(v *types.Var) int {
	if _, ok := c.slots[v]; !ok {
		c.slots[v] = len(c.slots)
	}
	return c.slots[v]
}

func compileAs[T any](c *compiler, e *types.Expr) closure[T] { return c.compileExpr(e).(closure[T]) }

func compileAllAs[T any](c *compiler, exprs []*types.Expr) []closure[T] {
	compiled := make([]closure[T], len(exprs))
	for i, e := range exprs {
		compiled[i] = compileAs[T](c, e)
	}
	return compiled
}

func (c *compiler) compileExprs(exprs []*types.Expr) []gofunc.Code {
	compiled := make([]gofunc.Code, len(exprs))
	for i, e := range exprs {
		compiled[i] = c.compileExpr(e)
	}
	return compiled
}

func (c *compiler) compileBinding(v *types.Var, e *types.Expr) closure[bool] {
	return getKindCompiler(v.Kind).compileStore(c.getSlot(v), c.compileExpr(e))
}

func (c *compiler) compileExpr(e *types.Expr) gofunc.Code {
	switch e.Form {
	case types.Ref:
		return getKindCompiler(e.Kind).compileLoad(c.getSlot(e.Var))
	case types.Lit:
		return compileLiteral(e)
	case types.Call:
		return compileCall(e.Func.ID, c.compileExprs(e.Args))
	case types.And, types.Or, types.Not:
		return compileLogicalOp(e.Form, compileAllAs[bool](c, e.Args))
	case types.Cond:
		condition := compileAs[bool](c, e.Args[0])
		return getKindCompiler(e.Kind).compileSelect(condition, c.compileExpr(e.Args[1]), c.compileExpr(e.Args[2]))
	case types.Let:
		return getKindCompiler(e.Kind).compileSequence(c.compileBinding(e.Var, e.Args[0]), c.compileExpr(e.Args[1]))
	case types.Lane:
		v := compileAs[*ir.Value](c, e.Args[0])
		return closure[ir.Num](func(f *frame) ir.Num { return v(f).Lane(f.laneIndex) })
	case types.AllLanes, types.Const:
		return c.compileLaneLoop(e)
	case types.All, types.Collect:
		return c.compileIndexLoop(e)
	case types.ListOf:
		return c.compileList(e)
	case types.InDomain:
		return c.compileDomainTest(e.Args)
	case types.Make:
		return compileNewOp(c, e, func(r *gofunc.Context, s opState) *ir.Value {
			return r.CreateOp(s.insertionPoint, e.Def.Code, s.typ, s.flags, s.attrs, s.operands...)
		})
	case types.Try:
		return compileNewOp(c, e, func(r *gofunc.Context, s opState) *ir.Value {
			return r.SimplifyOp(e.Int, s.insertionPoint, e.Def.Code, s.typ, s.flags, s.attrs, s.operands...)
		})
	}
	panic(fmt.Sprintf("interp: the expression form %d cannot occur in a plan", e.Form))
}

func compileConstant[T any](v T) gofunc.Code { return closure[T](func(*frame) T { return v }) }

func compileLiteral(e *types.Expr) gofunc.Code {
	switch e.Kind {
	case builtin.Bool:
		return compileConstant(e.Int != 0)
	case builtin.Flags:
		return compileConstant(ir.Flags(e.Int))
	case builtin.Format:
		return compileConstant(ir.Format(e.Int))
	case builtin.Opcode:
		return compileConstant(ir.Opcode(e.Int))
	case builtin.Real:
		return compileConstant(e.Real)
	case builtin.Type:
		return compileConstant[*ir.Type](nil)
	}
	return compileConstant(e.Int)
}

var loadBindings = sync.OnceValue(func() *gofunc.Table[*frame] {
	return gofunc.NewTable(func(f *frame) *gofunc.Context { return f.context })
})

// compileCall returns the closure that applies the built-in function id to args.
func compileCall(id builtin.ID, args []gofunc.Code) gofunc.Code {
	switch id {
	case builtin.LaneOperand:
		index := args[0].(closure[int])
		return closure[ir.Num](func(f *frame) ir.Num { return f.foldedLane.Args[index(f)] })
	case builtin.LaneIsPoison:
		index := args[0].(closure[int])
		return closure[bool](func(f *frame) bool { return f.foldedLane.IsPoison[index(f)] })
	}
	return loadBindings().CompileCall(id, args)
}

func compileLogicalOp(form types.Form, args []closure[bool]) closure[bool] {
	a, b := args[0], args[len(args)-1]
	switch form {
	case types.And:
		return func(f *frame) bool { return a(f) && b(f) }
	case types.Or:
		return func(f *frame) bool { return a(f) || b(f) }
	}
	return func(f *frame) bool { return !a(f) }
}

// stackBufferLen is the capacity of the temporary slices that are allocated on the stack.
const stackBufferLen = 8

func (c *compiler) compileDomainTest(refs []*types.Expr) closure[bool] {
	slots := make([]int, len(refs))
	for i, ref := range refs {
		slots[i] = c.getSlot(ref.Var)
	}
	return func(f *frame) bool {
		arguments := make([]domain.Argument, 0, stackBufferLen)
		for i, slot := range slots {
			arguments = append(arguments, f.slots[slot].toDomainArgument(refs[i].Kind))
		}
		return f.context.InDomain(c.domain, arguments...)
	}
}

// evaluateInLane evaluates body in lane i, and restores the lane of the enclosing loop.
func evaluateInLane[T any](f *frame, i int, body closure[T]) T {
	outer := f.laneIndex
	f.laneIndex = i
	v := body(f)
	f.laneIndex = outer
	return v
}

// evaluateAtIndex evaluates body with the loop variable in slot set to i.
func evaluateAtIndex[T any](f *frame, slot, i int, body closure[T]) T {
	f.slots[slot].nat = i
	return body(f)
}

// appendValues appends the values of exprs to buffer.
func appendValues[T any](buffer []T, f *frame, exprs []closure[T]) []T {
	for _, e := range exprs {
		buffer = append(buffer, e(f))
	}
	return buffer
}

// compileLaneCount compiles the number of iterations of a loop over the lanes of constants.
func (c *compiler) compileLaneCount(constants []*types.Expr) closure[int] {
	compiled := compileAllAs[*ir.Value](c, constants)
	return func(f *frame) int {
		return f.context.CountLanes(appendValues(make([]*ir.Value, 0, stackBufferLen), f, compiled)...)
	}
}

func (c *compiler) compileLaneLoop(e *types.Expr) gofunc.Code {
	if e.Form == types.AllLanes {
		laneCount := c.compileLaneCount(e.Args[1:])
		body := compileAs[bool](c, e.Args[0])
		return closure[bool](func(f *frame) bool {
			return f.context.ForAll(laneCount(f), func(i int) bool { return evaluateInLane(f, i, body) })
		})
	}
	typ := compileAs[*ir.Type](c, e.Args[0])
	laneCount := c.compileLaneCount(e.Args[2:])
	body := compileAs[ir.Num](c, e.Args[1])
	return closure[*ir.Value](func(f *frame) *ir.Value {
		return f.context.BuildConstant(typ(f), laneCount(f), func(i int) ir.Num { return evaluateInLane(f, i, body) })
	})
}

func (c *compiler) compileList(e *types.Expr) gofunc.Code {
	if e.Kind == builtin.List {
		elements := compileAllAs[int](c, e.Args)
		return closure[[]int](func(f *frame) []int {
			return f.context.NewIntList(appendValues(make([]int, 0, stackBufferLen), f, elements)...)
		})
	}
	elements := compileAllAs[*ir.Value](c, e.Args)
	return closure[[]*ir.Value](func(f *frame) []*ir.Value {
		return f.context.PrependValues(nil, appendValues(make([]*ir.Value, 0, stackBufferLen), f, elements)...)
	})
}

func (c *compiler) compileIndexLoop(e *types.Expr) gofunc.Code {
	count := compileAs[int](c, e.Args[0])
	slot := c.getSlot(e.Var)
	switch e.Kind {
	case builtin.Bool:
		body := compileAs[bool](c, e.Args[1])
		return closure[bool](func(f *frame) bool {
			return f.context.ForAll(count(f), func(i int) bool { return evaluateAtIndex(f, slot, i, body) })
		})
	case builtin.List:
		body := compileAs[int](c, e.Args[1])
		return closure[[]int](func(f *frame) []int {
			return f.context.CollectInts(count(f), func(i int) int { return evaluateAtIndex(f, slot, i, body) })
		})
	}
	body := compileAs[*ir.Value](c, e.Args[1])
	return closure[[]*ir.Value](func(f *frame) []*ir.Value {
		return f.context.CollectValues(count(f), func(i int) *ir.Value { return evaluateAtIndex(f, slot, i, body) })
	})
}

// compileResult compiles the results of a case: one value, or none if the case erases its root.
func (c *compiler) compileResult(results []*types.Expr) closure[match.Outcome] {
	switch {
	case results == nil:
		return func(f *frame) match.Outcome { return f.context.EraseRoot() }
	case results[0].Form == types.Make:
		return compileNewOp(c, results[0], func(r *gofunc.Context, s opState) match.Outcome {
			return r.YieldNewOp(s.insertionPoint, results[0].Def.Code, s.typ, s.flags, s.attrs, s.operands...)
		})
	}
	value := compileAs[*ir.Value](c, results[0])
	return func(f *frame) match.Outcome { return f.context.YieldValue(value(f)) }
}

// opState holds the evaluated arguments of a [types.Make] or a [types.Try].
type opState struct {
	insertionPoint *ir.Value
	typ            *ir.Type
	flags          ir.Flags
	attrs          ir.Attrs
	operands       []*ir.Value
}

// compileNewOp returns a closure that evaluates the arguments of e, a Make or a Try, and passes them to create.
func compileNewOp[T any](c *compiler, e *types.Expr, create func(*gofunc.Context, opState) T) closure[T] {
	insertionPoint := compileAs[*ir.Value](c, e.Args[0])
	typ := compileAs[*ir.Type](c, e.Args[1])
	flags := compileAs[ir.Flags](c, e.Args[2])
	var operands []closure[*ir.Value]
	var otherParams []gofunc.Code
	for i, p := range e.Def.Params {
		if p.Kind == ir.Operand {
			operands = append(operands, compileAs[*ir.Value](c, e.Args[3+i]))
		} else {
			otherParams = append(otherParams, c.compileExpr(e.Args[3+i]))
		}
	}
	return func(f *frame) T {
		var attrs ir.Attrs
		args := f.context.CollectValues(len(operands), func(i int) *ir.Value { return operands[i](f) })
		for _, param := range otherParams {
			switch value := param.(type) {
			case closure[ir.Num]:
				attrs.Pred = ir.PredOf(value(f))
			case closure[*ir.Type]:
				attrs.Elem = value(f)
			case closure[[]int]:
				attrs.List = value(f)
			case closure[int]:
				attrs.Nat = value(f)
			case closure[[]*ir.Value]:
				args = f.context.PrependValues(value(f), args...)
			}
		}
		return create(f.context, opState{insertionPoint(f), typ(f), flags(f), attrs, args})
	}
}
