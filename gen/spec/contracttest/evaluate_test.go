package contracttest_test

import (
	"math/big"
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// This file evaluates the expression of a contract on a recorded run.

// evaluator evaluates contracts with the root at one step of a run. Values are those of gofunc.TypeOf.
type evaluator struct {
	*machine
	stepIndex int
	callQuery queryCaller
	vars      map[*types.Var]reflect.Value
	laneIndex int
}

// inapplicable is the panic of a contract that promises nothing here.
type inapplicable struct{}

// unavailable is the panic of a contract that reads a value which the run has not computed.
type unavailable struct{}

func skipUnless(isApplicable bool) {
	if !isApplicable {
		panic(inapplicable{})
	}
}

// checkContract reports whether the contract of call holds, and whether it promised anything.
func (e *evaluator) checkContract(call queryCall) (holds, isApplicable bool) {
	defer func() {
		switch r := recover(); r {
		case nil:
		case inapplicable{}:
			holds, isApplicable = true, false
		case unavailable{}:
			holds, isApplicable = false, true
		default:
			panic(r)
		}
	}()
	e.vars = map[*types.Var]reflect.Value{call.query.Result: call.answer}
	laneCount := 1
	for i, v := range call.query.Vars {
		e.vars[v] = call.args[i]
		if v.Kind == builtin.Value {
			laneCount = max(laneCount, countLanes(toValue(call.args[i]).Type))
		}
	}
	for e.laneIndex = 0; e.laneIndex < laneCount; e.laneIndex++ {
		if !e.eval(call.query.Ensures).Bool() {
			return false, true
		}
	}
	return true, true
}

func toValue(v reflect.Value) *ir.Value { return v.Interface().(*ir.Value) }

func (e *evaluator) eval(expr *types.Expr) reflect.Value {
	args := expr.Args
	switch expr.Form {
	case types.Ref:
		return e.vars[expr.Var]
	case types.Lit:
		if expr.Kind == builtin.Bool {
			return reflect.ValueOf(expr.Int != 0)
		}
		return reflect.ValueOf(expr.Int).Convert(gofunc.TypeOf(expr.Kind))
	case types.Not:
		return reflect.ValueOf(!e.eval(args[0]).Bool())
	case types.And:
		return reflect.ValueOf(e.eval(args[0]).Bool() && e.eval(args[1]).Bool())
	case types.Or:
		return reflect.ValueOf(e.eval(args[0]).Bool() || e.eval(args[1]).Bool())
	case types.Cond:
		if e.eval(args[0]).Bool() {
			return e.eval(args[1])
		}
		return e.eval(args[2])
	case types.All:
		for i := range int(e.eval(args[0]).Int()) {
			e.vars[expr.Var] = reflect.ValueOf(i)
			if !e.eval(args[1]).Bool() {
				return reflect.ValueOf(false)
			}
		}
		return reflect.ValueOf(true)
	}
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = e.eval(arg)
	}
	return e.apply(expr, values)
}

// apply evaluates expr, given the values of its arguments.
func (e *evaluator) apply(expr *types.Expr, args []reflect.Value) reflect.Value {
	switch expr.Form {
	case types.Lane:
		return reflect.ValueOf(e.getResolvedLane(args[0]).bits.WithFormat(toValue(args[0]).Type.Format))
	case types.IsPoison:
		return reflect.ValueOf(e.getLane(args[0]).isPoison)
	case types.ListOf:
		list := []int{}
		for _, arg := range args {
			list = append(list, int(arg.Int()))
		}
		return reflect.ValueOf(list)
	case types.Spec:
		return e.applySpecFunction(spec.Function(expr.Int), args)
	}
	if expr.Query == nil {
		return gofunc.Lookup(expr.Func.ID).Value.Call(args)[0]
	}
	answer := e.callQuery(expr.Query, args)
	skipUnless(expr.Kind != builtin.Value || !answer.IsNil())
	return answer
}

func (e *evaluator) getLanes(v reflect.Value) []lane {
	lanes, ok := e.getValueAt(toValue(v), e.stepIndex)
	if !ok {
		panic(unavailable{})
	}
	return lanes
}

func (e *evaluator) getLane(v reflect.Value) lane {
	lanes := e.getLanes(v)
	skipUnless(len(lanes) > 0)
	return lanes[e.laneIndex%len(lanes)]
}

// getResolvedLane is getLane for a contract that speaks of one number. A run does not record which number each use of
// an undef bit read, so the contract cannot be checked on one.
func (e *evaluator) getResolvedLane(v reflect.Value) lane {
	l := e.getLane(v)
	skipUnless(l.undef.IsZero())
	return l
}

func (e *evaluator) rootStep() step { return e.steps[e.stepIndex] }

// requireRoot skips the contract unless v is the op of the current step.
func (e *evaluator) requireRoot(v reflect.Value) { skipUnless(toValue(v).Op == e.rootStep().op) }

func (e *evaluator) applySpecFunction(f spec.Function, args []reflect.Value) reflect.Value {
	subject := toValue(args[0])
	switch f {
	case spec.OperandOf:
		skipUnless(subject.Op != nil && int(args[1].Int()) < len(subject.Op.Args))
		return reflect.ValueOf(subject.Arg(int(args[1].Int())))
	case spec.PositionOf:
		skipUnless(subject.OpKind() == ir.InsertValue || subject.OpKind() == ir.ExtractValue)
		return reflect.ValueOf(subject.Op.List)
	case spec.UnsignedValue:
		l := e.getResolvedLane(args[0])
		if l.isPoison || subject.Type.Kind != ir.Integer || l.bits.Big().BitLen() > 63 {
			return reflect.ValueOf(-1)
		}
		return reflect.ValueOf(int(l.bits.Uint64()))
	case spec.ObjectSize, spec.ObjectOffset:
		p := e.getResolvedLane(args[0])
		switch {
		case p.isPoison || p.object == nil || p.object == wildcard:
			return reflect.ValueOf(-1)
		case f == spec.ObjectSize:
			return reflect.ValueOf(p.object.size)
		}
		return reflect.ValueOf(int(p.bits.Sub(ir.Uint(p.bits.Width(), p.object.address)).Int64()))
	}
	return reflect.ValueOf(e.evalValuePredicate(f, args))
}

func (e *evaluator) evalValuePredicate(f spec.Function, args []reflect.Value) bool {
	subject := toValue(args[0])
	switch f {
	case spec.ContainsPoison:
		return slices.ContainsFunc(e.getLanes(args[0]), func(l lane) bool { return l.isPoison })
	case spec.Refines:
		return subject.Type == toValue(args[1]).Type && e.getLane(args[0]).isRefinedBy(e.getLane(args[1]))
	case spec.RefinesField:
		first, end := findFieldLanes(subject.Type, args[2].Interface().([]int))
		return subject.Type == toValue(args[1]).Type &&
			slices.EqualFunc(e.getLanes(args[0])[first:end], e.getLanes(args[1])[first:end], lane.isRefinedBy)
	case spec.IsFieldUnobserved:
		e.requireRoot(args[0])
		first, end := findFieldLanes(subject.Type, args[1].Interface().([]int))
		return e.isUnaffectedBy(func(m *machine) {
			latest := &m.history[subject][len(m.history[subject])-1]
			latest.lanes = slices.Clone(latest.lanes)
			for i := first; i < end; i++ {
				latest.lanes[i].isPoison = true
			}
		})
	case spec.BranchesTo:
		e.requireRoot(args[0])
		return &e.rootStep().successor.Label == toValue(args[1])
	case spec.PrecedesUndefinedBehavior:
		e.requireRoot(args[0])
		skipUnless(e.outcome != abandoned)
		return e.outcome == undefinedBehavior &&
			!slices.ContainsFunc(e.steps[e.stepIndex:], func(s step) bool { return s.isObservable })
	case spec.IsLifetimeEnd:
		return subject.Op != nil && isLifetimeEnd(subject.Op)
	}
	return e.evalPointerPredicate(f, args)
}

// isUnaffectedBy runs the function again, with perturb applied after the root and after each later execution of it,
// and reports whether nothing observable changes.
func (e *evaluator) isUnaffectedBy(perturb func(*machine)) bool {
	skipUnless(e.isDefined())
	perturbed := runFunction(e.program, e.seed, func(m *machine, stepIndex int) {
		if stepIndex >= e.stepIndex && m.steps[stepIndex].op == e.rootStep().op {
			perturb(m)
		}
	})
	return e.hasTraceRefinedBy(perturbed)
}

func (e *evaluator) evalPointerPredicate(f spec.Function, args []reflect.Value) bool {
	subject := toValue(args[0])
	// isAdvanced reports whether the subject is offset bytes from base.
	isAdvanced := func(base reflect.Value, offset *big.Int) bool {
		expected := addOffsets(subject.Type, e.getResolvedLane(base), []*big.Int{offset}, 0)
		return !expected.isPoison && expected.isRefinedBy(e.getResolvedLane(args[0]))
	}
	switch f {
	case spec.IsOffsetFrom:
		return isAdvanced(args[1], big.NewInt(args[2].Int()))
	case spec.AddsConstantOffset:
		skipUnless(subject.OpKind() == ir.GEP)
		return isAdvanced(reflect.ValueOf(subject.Arg(0)), args[1].Interface().(ir.Num).SignedBig())
	case spec.AddsScaledIndex:
		skipUnless(subject.OpKind() == ir.GEP)
		index := e.getResolvedLane(args[1])
		scaled := new(big.Int).Mul(index.bits.SignedBig(), big.NewInt(args[2].Int()))
		total := new(big.Int).Add(scaled, big.NewInt(args[3].Int()))
		fits := func(n *big.Int) bool {
			return ir.FromBig(subject.Type.PointerLayout().IndexBits, n).SignedBig().Cmp(n) == 0
		}
		return !index.isPoison && isAdvanced(reflect.ValueOf(subject.Arg(0)), total) &&
			(subject.Op.Flags&ir.NUSW == 0 || fits(scaled) && fits(total))
	case spec.IsAddressOf:
		n, p := e.getResolvedLane(args[0]), e.getResolvedLane(args[1])
		return !p.isPoison && n.bits.Eq(p.bits.ZExtOrTrunc(n.bits.Width()))
	case spec.SameObject:
		return e.getResolvedLane(args[0]).object == e.getResolvedLane(args[1]).object
	case spec.IsNullValid:
		return e.isNullValid
	}
	return e.evalMemoryPredicate(f, args)
}

// getObject returns the object that the pointer v may access at the root, or skips the contract if there is none.
func (e *evaluator) getObject(v reflect.Value) *object {
	o := e.findObject(e.getLane(v), e.rootStep().before)
	skipUnless(o != nil)
	return o
}

func (e *evaluator) evalMemoryPredicate(f spec.Function, args []reflect.Value) bool {
	root := e.rootStep()
	poisonRange := func(m *machine, r byteRange) {
		m.memory = m.memory.withBytes(r.object, r.offset, slices.Repeat([]memoryByte{poisonByte}, r.size))
	}
	switch f {
	case spec.IsReadOnly:
		return root.before[e.getObject(args[0]).id].isReadOnly
	case spec.IsUninitialized:
		return !slices.ContainsFunc(
			root.before[e.getObject(args[0]).id].bytes,
			func(b memoryByte) bool { return b.poison|b.undef != 0xff },
		)
	case spec.IsObjectUnread:
		o := e.getObject(args[0])
		return e.isUnaffectedBy(func(m *machine) { poisonRange(m, byteRange{o, 0, o.size}) })
	case spec.IsObjectUnwritten:
		o := e.getObject(args[0])
		return !slices.ContainsFunc(e.steps[e.stepIndex+1:], func(s step) bool {
			return slices.ContainsFunc(s.writes, func(r byteRange) bool { return r.object == o })
		})
	case spec.AreWritesUnread:
		e.requireRoot(args[0])
		return e.isUnaffectedBy(func(m *machine) {
			for _, r := range m.currentStep().writes {
				poisonRange(m, r)
			}
		})
	case spec.IsLifetimeEmpty:
		e.requireRoot(args[0])
		return e.isUnaffectedBy(
			func(m *machine) { m.memory = m.memory.withLifetime(m.getValue(root.op.Args[0])[0].object, true) },
		)
	case spec.IsMemoryUnchangedAtPhi:
		e.requireRoot(args[0])
		return e.isMemoryUnchangedAtPhis()
	}
	return e.evalContentPredicate(f, args)
}

// isMemoryUnchangedAtPhis reports whether each phi that selects the root's result sees the memory that the root saw.
func (e *evaluator) isMemoryUnchangedAtPhis() bool {
	root := e.rootStep()
	for _, later := range e.steps[e.stepIndex+1:] {
		if later.op == root.op {
			break
		}
		isSame := func(a, b objectState) bool { return a.isDead == b.isDead && slices.Equal(a.bytes, b.bytes) }
		if later.incoming == &root.op.Value && !slices.EqualFunc(root.before, later.before[:len(root.before)], isSame) {
			return false
		}
	}
	return true
}

// evalContentPredicate evaluates the functions that compare a value with the memory before an access.
func (e *evaluator) evalContentPredicate(f spec.Function, args []reflect.Value) bool {
	e.requireRoot(args[0])
	x := args[len(args)-1]
	t := toValue(x).Type
	if f == spec.LoadIsRefinedBy {
		t = args[2].Interface().(*ir.Type)
	}
	inMemory, isReadable := e.readBytesIn(e.rootStep().before, e.getLane(args[1]), t.StoreSize())
	skipUnless(isReadable)
	lanes := e.getLanes(x)
	switch f {
	case spec.BytesAreRefinedBy:
		return slices.EqualFunc(inMemory, serialize(t, lanes), memoryByte.isRefinedBy)
	case spec.BytesRefine:
		return slices.EqualFunc(serialize(t, lanes), inMemory, memoryByte.isRefinedBy)
	case spec.LoadIsRefinedBy:
		if from := toValue(x).Type; from != t {
			if from.IsAggregate() || t.IsAggregate() || from.SizeInBits() != t.SizeInBits() {
				return false
			}
			lanes = deserialize(t, serialize(from, lanes))
		}
		return slices.EqualFunc(deserialize(t, inMemory), lanes, lane.isRefinedBy)
	}
	panic("the interpreter lacks the specification function " + f.String())
}
