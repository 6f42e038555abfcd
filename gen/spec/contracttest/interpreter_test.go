package contracttest_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// This file runs a function and records the run.

// outcome is how a run ends.
type outcome uint8

const (
	returned outcome = iota + 1
	exited           // in a call
	undefinedBehavior
	// abandoned means that the run is too long, needs an op that the interpreter lacks, or is impossible because two
	// live allocas share an address.
	abandoned
)

const maxStepCount = 160

// step is one execution of an op.
type step struct {
	op     *ir.Op
	before memoryState
	// isComplete is false if the run ended in the op.
	isComplete bool
	// isObservable marks an op that others may see even if undefined behavior follows.
	isObservable bool
	writes       []byteRange
	// successor is the block to which a terminator branched, and incoming the value that a phi selected.
	successor *ir.Block
	incoming  *ir.Value
}

type byteRange struct {
	object       *object
	offset, size int
}

// assignment is a value that an op produced at some step.
type assignment struct {
	stepIndex int
	lanes     []lane
}

// event is something that the caller, a callee or another thread sees.
type event struct {
	lanes []lane
	bytes []memoryByte
}

// machine is one run of a function. Two runs with the same seed get the same inputs and callee behavior.
type machine struct {
	*program
	seed uint64
	// perturb, if set, is called after each step.
	perturb func(m *machine, stepIndex int)

	objects []*object
	memory  memoryState
	globals map[string]*object
	// isEscaped holds the objects that callees and other threads may access, and isExposed those that a wildcard may.
	isEscaped, isExposed map[*object]bool
	nextAddress          uint64
	history              map[*ir.Value][]assignment

	steps   []step
	trace   []event
	outcome outcome
	// isNondeterministic is set if another run of the same inputs could have computed other values.
	isNondeterministic bool
}

// stop is the panic that ends a run.
type stop struct{ outcome outcome }

func requireDefined(isDefined bool) {
	if !isDefined {
		panic(stop{undefinedBehavior})
	}
}

// runFunction runs the function under test of p.
func runFunction(p *program, seed uint64, perturb func(*machine, int)) (m *machine) {
	m = &machine{
		program: p, seed: seed, perturb: perturb, globals: map[string]*object{}, nextAddress: firstAddress,
		isEscaped: map[*object]bool{}, isExposed: map[*object]bool{}, history: map[*ir.Value][]assignment{},
	}
	defer func() {
		switch r := recover().(type) {
		case stop:
			m.outcome = r.outcome
		default:
			panic(r)
		}
	}()
	m.initializeGlobals()
	m.initializeParams()
	var predecessor *ir.Block
	for block := p.function.Body.Entry(); ; {
		m.assignPhis(block, predecessor)
		for op := range block.Ops() {
			m.executeStep(op, predecessor)
		}
		predecessor, block = block, m.currentStep().successor
	}
}

// newRandom returns a generator that depends only on the seed and on key.
func (m *machine) newRandom(key int) *rand.Rand { return rand.New(rand.NewPCG(m.seed, uint64(key))) }

func (m *machine) currentStep() *step { return &m.steps[len(m.steps)-1] }

func (m *machine) assign(v *ir.Value, lanes []lane) {
	m.history[v] = append(m.history[v], assignment{max(len(m.steps)-1, 0), lanes})
}

// getValueAt returns the lanes that v had just after a step. The boolean is false if v had not been computed.
func (m *machine) getValueAt(v *ir.Value, stepIndex int) ([]lane, bool) {
	if v.IsConst() {
		return m.evalConstant(v), true
	}
	for _, a := range slices.Backward(m.history[v]) {
		if a.stepIndex <= stepIndex {
			return a.lanes, true
		}
	}
	return nil, false
}

func (m *machine) getValue(v *ir.Value) []lane {
	lanes, _ := m.getValueAt(v, len(m.steps))
	return lanes
}

func (m *machine) evalConstant(v *ir.Value) []lane {
	c, t := v.Const, v.Type
	if t.IsAggregate() || t.Kind == ir.Vector {
		var lanes []lane
		for i := range max(t.NumFields(), t.Len) {
			lanes = append(lanes, m.evalConstant(v.Elem(i))...)
		}
		return lanes
	}
	l := newLane(ir.Uint(getLaneBits(t), 0))
	switch c.Kind {
	case ir.NumberConst:
		l = newLane(c.Num)
	case ir.PoisonConst:
		l.isPoison = true
	case ir.UndefConst:
		l.undef = l.undef.Not()
	case ir.GlobalConst:
		if o := m.globals[c.Text]; o != nil {
			l = m.newPointer(o, 0)
		}
	case ir.OffsetConst:
		l = addOffsets(t, m.evalConstant(c.Elems[0])[0], []*big.Int{c.Num.SignedBig()}, c.Flags)
	case ir.CastConst:
		l = m.castPointer(m.evalConstant(c.Elems[0])[0], t)
	case ir.OpaqueConst:
		panic(stop{abandoned})
	}
	return []lane{l}
}

// assignPhis gives all phis of block their values at once, as of the step that follows.
func (m *machine) assignPhis(block, predecessor *ir.Block) {
	selected := map[*ir.Op][]lane{}
	for op := block.First(); op.Def.Kind == ir.Phi; op = op.Next() {
		selected[op] = m.getValue(op.Args[slices.Index(op.IncomingBlocks(), predecessor)])
	}
	for phi, lanes := range selected {
		m.history[&phi.Value] = append(m.history[&phi.Value], assignment{len(m.steps), lanes})
	}
}

func (m *machine) executeStep(op *ir.Op, predecessor *ir.Block) {
	if len(m.steps) == maxStepCount {
		panic(stop{abandoned})
	}
	m.steps = append(m.steps, step{op: op, before: m.memory})
	switch {
	case op.Def.Kind == ir.Phi:
		m.currentStep().incoming = op.Args[slices.Index(op.IncomingBlocks(), predecessor)]
	case op.Effects&ir.IsTerminator != 0:
		m.currentStep().successor = m.findSuccessor(op)
	default:
		m.assign(&op.Value, m.executeOp(op))
	}
	m.currentStep().isComplete = true
	if m.perturb != nil {
		m.perturb(m, len(m.steps)-1)
	}
}

// getDefinedScalar returns the scalar v. The run is undefined if that is poison or undef.
func (m *machine) getDefinedScalar(v *ir.Value) lane {
	l := m.getValue(v)[0]
	requireDefined(l.isDefined())
	return l
}

func (m *machine) findSuccessor(terminator *ir.Op) *ir.Block {
	args := terminator.Args
	switch terminator.Def.Kind {
	case ir.Jump:
		return args[0].Block()
	case ir.Branch:
		return args[2-m.getDefinedScalar(args[0]).bits.Uint64()].Block()
	case ir.Switch:
		condition := m.getDefinedScalar(args[0])
		for pair := range slices.Chunk(args[2:], 2) {
			if pair[0].Const.Num.Eq(condition.bits) {
				return pair[1].Block()
			}
		}
		return args[1].Block()
	case ir.Unreachable:
		panic(stop{undefinedBehavior})
	}
	m.recordEscapedMemory(true)
	panic(stop{returned})
}

func (m *machine) executeOp(op *ir.Op) []lane {
	switch op.Def.Kind {
	case ir.Alloca, ir.Load, ir.Store, ir.MemSet, ir.MemCopy, ir.MemMove, ir.Lifetime:
		return m.executeMemoryOp(op)
	case ir.Call:
		return m.executeCall(op)
	case ir.Assume:
		requireDefined(!m.getDefinedScalar(op.Args[0]).bits.IsZero())
		return nil
	case ir.ExtractValue:
		first, end := findFieldLanes(op.Args[0].Type, op.List)
		return m.getValue(op.Args[0])[first:end]
	case ir.InsertValue:
		lanes := slices.Clone(m.getValue(op.Args[0]))
		first, _ := findFieldLanes(op.Type, op.List)
		copy(lanes[first:], m.getValue(op.Args[1]))
		return lanes
	case ir.Bitcast:
		return deserialize(op.Type, serialize(op.Args[0].Type, m.getValue(op.Args[0])))
	}
	lanes := make([]lane, countLanes(op.Type))
	for i := range lanes {
		args := make([]lane, len(op.Args))
		for k, arg := range op.Args {
			operand := m.getValue(arg)
			args[k] = operand[i%len(operand)]
		}
		lanes[i] = m.executeLane(op, args)
	}
	return lanes
}

// resolveUndef returns l with arbitrary values for its undef bits.
func (m *machine) resolveUndef(l lane) lane {
	if !l.undef.IsZero() {
		m.isNondeterministic = true
		arbitrary := ir.Uint(l.bits.Width(), m.newRandom(-len(m.steps)).Uint64())
		l.bits = l.bits.Or(arbitrary.And(l.undef))
		l.undef = ir.Uint(l.bits.Width(), 0)
	}
	return l
}

func (m *machine) executeLane(op *ir.Op, args []lane) lane {
	if op.Def.Kind == ir.Select {
		condition := m.resolveUndef(args[0])
		selected := args[2-condition.bits.Uint64()]
		selected.isPoison = selected.isPoison || condition.isPoison
		return selected
	}
	for i := range args {
		args[i] = m.resolveUndef(args[i])
	}
	switch op.Def.Kind {
	case ir.GEP:
		return computeGEP(op, args)
	case ir.PtrToInt, ir.IntToPtr:
		return m.castPointer(args[0], op.Type.Scalar)
	case ir.ICmp:
		// Whether two objects are adjacent is the allocator's choice.
		isAdjacent := args[0].object != args[1].object && args[0].bits.Eq(args[1].bits)
		m.isNondeterministic = m.isNondeterministic || isAdjacent
	}
	if len(op.Def.Results) != 1 || op.Def.Results[0].Eval == nil || op.Def.Kind == ir.Freeze {
		panic(stop{abandoned})
	}
	input, isPoison := ir.Lane{Op: op}, false
	for i, arg := range args {
		input.Args[i], input.IsPoison[i] = arg.bits.WithFormat(op.Args[i].Type.Format), arg.isPoison
		isPoison = isPoison || arg.isPoison
	}
	op.Def.Results[0].Eval(&input)
	requireDefined(!input.Undefined && (!op.Def.Is(ir.MayTrap) || !args[1].isPoison))
	result := newLane(input.Value)
	result.isPoison = isPoison || input.Poison
	return result
}

// castPointer converts l to t, from a pointer to an integer or the reverse.
func (m *machine) castPointer(l lane, t *ir.Type) lane {
	if l.object != nil {
		m.isExposed[l.object] = true
	}
	result := newLane(l.bits.ZExtOrTrunc(getLaneBits(t)))
	result.isPoison = l.isPoison
	if t.Kind == ir.Pointer {
		return newPointerFromAddress(result)
	}
	return result
}

func computeGEP(op *ir.Op, args []lane) lane {
	t, base := op.Attrs.Elem, args[0]
	indexBits := op.Type.PointerLayout().IndexBits
	var offsets []*big.Int
	for i, index := range args[1:] {
		base.isPoison = base.isPoison || index.isPoison
		if i > 0 && t.Kind == ir.Struct {
			field := int(index.bits.Uint64())
			offsets, t = append(offsets, big.NewInt(int64(t.FieldOffset(field)))), t.Field(field)
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		steps := index.bits.SExtOrTrunc(indexBits)
		isTruncated := steps.SignedBig().Cmp(index.bits.SignedBig()) != 0
		base.isPoison = base.isPoison || isTruncated && op.Flags&ir.NUSW != 0
		offsets = append(offsets, new(big.Int).Mul(steps.SignedBig(), big.NewInt(int64(t.Size()))))
	}
	return addOffsets(op.Type, base, offsets, op.Flags)
}

// addOffsets adds each of offsets in turn to p, a pointer of type t, under the getelementptr flags inbounds and nusw.
func addOffsets(t *ir.Type, p lane, offsets []*big.Int, flags ir.Flags) lane {
	indexBits := t.PointerLayout().IndexBits
	fits := func(n *big.Int) bool { return ir.FromBig(indexBits, n).SignedBig().Cmp(n) == 0 }
	isInBounds := func() bool {
		return p.object == wildcard || p.object != nil && p.bits.Uint64()-p.object.address <= uint64(p.object.size)
	}
	total := new(big.Int)
	for _, offset := range offsets {
		wasInBounds := isInBounds()
		sum := new(big.Int).Add(p.bits.ZExtOrTrunc(indexBits).Big(), offset)
		wraps := !fits(offset) || !fits(total.Add(total, offset)) || sum.Sign() < 0 || sum.BitLen() > indexBits
		highBits := p.bits.And(ir.LowBits(p.bits.Width(), indexBits).Not())
		p.bits = highBits.Or(ir.FromBig(indexBits, sum).ZExtOrTrunc(p.bits.Width()))
		leavesObject := offset.Sign() != 0 && (!wasInBounds || !isInBounds())
		p.isPoison = p.isPoison || flags&ir.NUSW != 0 && wraps || flags&ir.InBounds != 0 && leavesObject
	}
	return p
}

func isLifetimeEnd(op *ir.Op) bool {
	return op.Def.Kind == ir.Lifetime && strings.HasSuffix(op.Def.Name, "end")
}
