package interp

import (
	"sync"

	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/runtime/match"
)

// The slots of the variables that a body receives.
const (
	rootSlot = 0
	swapSlot = 1
)

// body is a compiled [plan.Body].
type body struct {
	steps   []step
	results []gofunc.Code
	slots   map[*types.Var]int
}

type step struct {
	// run evaluates a test, or binds a variable and returns true.
	run            closure[bool]
	failureOutcome match.Outcome
}

// compileSteps compiles the steps of source. It returns the compiler too, for the results. swap and checkedDomain
// are nil unless source is the body of a case.
func compileSteps(source *plan.Body, swap *types.Var, checkedDomain domain.Domain) (*body, *compiler) {
	c := &compiler{domain: checkedDomain, slots: map[*types.Var]int{source.Root: rootSlot, swap: swapSlot}}
	b := &body{slots: c.slots}
	for _, s := range source.Steps {
		if s.Var != nil {
			b.steps = append(b.steps, step{run: c.compileBinding(s.Var, s.Expr)})
		} else {
			b.steps = append(b.steps, step{compileAs[bool](c, s.Expr), gofunc.GetFailureOutcome(s)})
		}
	}
	return b, c
}

// runSteps runs the steps until a test fails, and returns the number that passed.
func (b *body) runSteps(f *frame, root *ir.Value, swap int) int {
	if len(f.slots) < len(b.slots) {
		f.slots = make([]storage, 2*len(b.slots))
	}
	f.slots[rootSlot].value = root
	f.slots[swapSlot].nat = swap
	for i := range b.steps {
		if !b.steps[i].run(f) {
			return i
		}
	}
	return len(b.steps)
}

// frameStack is the interpreter's state in a context: one frame for each level of nested rule applications.
type frameStack struct {
	frames []*frame
	depth  int
}

func (*frameStack) ForInterpreter() {}

// getFrameStack returns the frame stack of r, which it creates on first use.
func getFrameStack(r *gofunc.Context) *frameStack {
	stack, _ := r.Interpreter.(*frameStack)
	if stack == nil {
		stack = &frameStack{}
		r.Interpreter = stack
	}
	return stack
}

func (s *frameStack) pushFrame(r *gofunc.Context) *frame {
	if s.depth == len(s.frames) {
		s.frames = append(s.frames, &frame{context: r})
	}
	s.depth++
	return s.frames[s.depth-1]
}

func (s *frameStack) popFrame() { s.depth-- }

func compileCase(c *plan.Case, observe func(Attempt)) func(*gofunc.Context, *ir.Value, int) match.Outcome {
	// Compilation is lazy because a run never reaches most cases.
	loadBody := sync.OnceValue(func() *body {
		if findExternalCall(c.Source.Rule) != nil {
			return nil
		}
		b, compiler := compileSteps(&c.Body, c.Swap, c.Source.Domain)
		b.results = []gofunc.Code{compiler.compileResult(c.Results)}
		return b
	})
	return func(r *gofunc.Context, root *ir.Value, swap int) (outcome match.Outcome) {
		b := loadBody()
		if b == nil {
			return match.Mismatch
		}
		stack := getFrameStack(r)
		f := stack.pushFrame(r)
		passed := b.runSteps(f, root, swap)
		if passed < len(b.steps) {
			outcome = b.steps[passed].failureOutcome
		} else {
			outcome = b.results[0].(closure[match.Outcome])(f)
		}
		if observe != nil {
			observe(Attempt{Root: root, Outcome: outcome, PassedSteps: passed, body: b, frame: f})
			outcome = match.Mismatch
		}
		stack.popFrame()
		return outcome
	}
}

// opFrames holds the frames for the functions of ops, which run without a context.
var opFrames = sync.Pool{New: func() any { return new(frame) }}

func compileBodyLazily(loadPlan func() *plan.Body) func() *body {
	return sync.OnceValue(func() *body {
		b, c := compileSteps(loadPlan(), nil, nil)
		b.results = c.compileExprs(loadPlan().Results)
		return b
	})
}

func compileOpFunc[T any](loadPlan func() *plan.Body) func(*ir.Op) T {
	loadBody := compileBodyLazily(loadPlan)
	return func(op *ir.Op) T {
		b := loadBody()
		f := opFrames.Get().(*frame)
		defer opFrames.Put(f)
		b.runSteps(f, &op.Value, 0)
		return b.results[0].(closure[T])(f)
	}
}

func compileLaneFunc(loadPlan func() *plan.Body) func(*ir.Lane) {
	loadBody := compileBodyLazily(loadPlan)
	return func(lane *ir.Lane) {
		b := loadBody()
		f := opFrames.Get().(*frame)
		defer opFrames.Put(f)
		f.foldedLane = lane
		b.runSteps(f, &lane.Op.Value, 0)
		lane.Value = b.results[0].(closure[ir.Num])(f)
		lane.Poison = b.results[1].(closure[bool])(f)
		lane.Undefined = b.results[2].(closure[bool])(f)
	}
}
