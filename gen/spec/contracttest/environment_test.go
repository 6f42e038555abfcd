package contracttest_test

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// This file interprets the ops that touch memory, and plays the caller, the callees and the other threads.

const (
	firstAddress = 0x100
	// Each alloca has an address that depends only on its name, so that erasing one moves no other.
	firstAllocaAddress = 0x1000
	heapObjectSize     = 12
)

func (m *machine) newObject(size int, address uint64) *object {
	o := &object{id: len(m.objects), size: size, address: address}
	m.objects = append(m.objects, o)
	m.memory = append(slices.Clip(m.memory), objectState{bytes: slices.Repeat([]memoryByte{undefByte}, size)})
	return o
}

// allocate returns an object of random bytes that starts where the previous one ends.
func (m *machine) allocate(size int, rng *rand.Rand) *object {
	o := m.newObject(size, m.nextAddress)
	m.nextAddress += uint64(size+maxObjectAlign-1) / maxObjectAlign * maxObjectAlign
	m.isExposed[o] = true
	m.memory = m.memory.withBytes(o, 0, generateBytes(size, rng))
	return o
}

func generateBytes(count int, rng *rand.Rand) []memoryByte {
	bytes := make([]memoryByte, count)
	for i := range bytes {
		bytes[i] = memoryByte{data: uint8(rng.IntN(1 << (1 + rng.IntN(8))))}
		if rng.IntN(12) == 0 {
			bytes[i] = pick(rng, poisonByte, undefByte)
		}
	}
	return bytes
}

func (m *machine) newPointer(o *object, offset int) lane {
	p := newLane(ir.Uint(m.function.Context.Layout.Pointer(0).Bits, o.address+uint64(offset)))
	p.object = o
	return p
}

// initializeGlobals creates a global for each store of the program's initializer.
func (m *machine) initializeGlobals() {
	for op := range m.initializer.Ops() {
		if op.Def.Kind != ir.Store {
			continue
		}
		name, t := op.Args[1].Const.Text, op.Args[0].Type
		o := m.newObject(t.Size(), m.nextAddress)
		m.nextAddress += uint64(t.Size()+maxObjectAlign-1) / maxObjectAlign * maxObjectAlign
		m.memory = m.memory.withBytes(o, 0, serialize(t, m.getValue(op.Args[0])))
		m.memory[o.id].isReadOnly = strings.HasPrefix(name, constantPrefix)
		m.globals[name], m.globals[name+aliasSuffix] = o, o
		m.isEscaped[o], m.isExposed[o] = true, true
	}
}

// initializeParams gives a noalias parameter an object of its own. The other pointers may alias anything escaped.
func (m *machine) initializeParams() {
	rng := m.newRandom(0)
	heap := m.allocate(heapObjectSize, rng)
	m.isEscaped[heap] = true
	if m.isNullValid {
		// Null has no provenance, so it accesses this object as a wildcard would.
		m.isExposed[m.newObject(heapObjectSize, 0)] = true
	}
	for _, param := range m.function.Body.Entry().Args {
		switch {
		case param.Name == noaliasParam:
			o := m.allocate(heapObjectSize, rng)
			m.isExposed[o] = false
			m.assign(param, []lane{m.newPointer(o, 0)})
		case param.Type.Kind == ir.Pointer:
			m.assign(
				param,
				[]lane{m.newPointer(pick(rng, heap, heap, m.globals[mutableGlobal]), rng.IntN(3)*rng.IntN(3))},
			)
		case param.Type.Kind == ir.Integer:
			bits := param.Type.Bits
			n := pick(rng, ir.Int(bits, rng.IntN(4)), ir.Int(bits, rng.IntN(4)), ir.Int(bits, rng.IntN(8)-3),
				ir.Uint(bits, rng.Uint64()), ir.SignBit(bits).Add(ir.Int(bits, rng.IntN(2))))
			m.assign(param, []lane{newLane(n)})
		default:
			m.assign(param, deserialize(param.Type, generateBytes(param.Type.StoreSize(), rng)))
		}
	}
}

// findObject returns the object that p may access in state, or nil.
func (m *machine) findObject(p lane, state memoryState) *object {
	if !p.isDefined() {
		return nil
	}
	if p.object != wildcard && (p.object != nil || !m.isNullValid) {
		return p.object
	}
	for _, o := range m.objects[:len(state)] {
		if m.isExposed[o] && !state[o.id].isDead && p.bits.Uint64()-o.address < uint64(o.size) {
			return o
		}
	}
	return nil
}

// findRange returns the size bytes at p. The boolean is false if they are not all in the object of p.
func (m *machine) findRange(p lane, size int, state memoryState) (byteRange, bool) {
	o := m.findObject(p, state)
	if o == nil || size > o.size || p.bits.Uint64()-o.address > uint64(o.size-size) {
		return byteRange{}, false
	}
	return byteRange{o, int(p.bits.Uint64() - o.address), size}, true
}

// readBytesIn returns the size bytes at p in state. The boolean is false if reading them is undefined.
func (m *machine) readBytesIn(state memoryState, p lane, size int) ([]memoryByte, bool) {
	r, ok := m.findRange(p, size, state)
	if !ok {
		return nil, size == 0
	}
	return state[r.object.id].bytes[r.offset:][:size], true
}

func (m *machine) readBytes(p lane, size int) []memoryByte {
	bytes, ok := m.readBytesIn(m.memory, p, size)
	requireDefined(ok)
	return bytes
}

func (m *machine) writeBytes(p lane, bytes []memoryByte) {
	if len(bytes) == 0 {
		return
	}
	r, ok := m.findRange(p, len(bytes), m.memory)
	requireDefined(ok && !m.memory[r.object.id].isReadOnly && !m.memory[r.object.id].isDead)
	m.writeRange(r, bytes)
}

func (m *machine) writeRange(r byteRange, bytes []memoryByte) {
	m.memory = m.memory.withBytes(r.object, r.offset, bytes)
	m.currentStep().writes = append(m.currentStep().writes, r)
	for _, b := range bytes {
		if b.object != nil {
			m.isExposed[b.object] = true // an integer load may now recover the address
		}
	}
}

func (m *machine) executeMemoryOp(op *ir.Op) []lane {
	switch op.Def.Kind {
	case ir.Alloca:
		return []lane{m.executeAlloca(op)}
	case ir.Lifetime:
		m.executeLifetimeMarker(op)
		return nil
	case ir.Load, ir.Store:
		return m.executeAccess(op)
	}
	size := m.getDefinedScalar(op.Args[2]).bits.LimitedValue(1 << 20)
	to, from := m.getValue(op.Args[0])[0], m.getValue(op.Args[1])
	_, isInBounds := m.findRange(to, size, m.memory)
	requireDefined(isInBounds || size == 0)
	if op.Def.Kind == ir.MemSet {
		m.writeBytes(to, slices.Repeat(serialize(op.Args[1].Type, from), size))
	} else {
		gap := to.bits.Sub(from[0].bits).Abs()
		requireDefined(op.Def.Kind == ir.MemMove || gap.IsZero() || gap.LimitedValue(size) == size)
		m.writeBytes(to, m.readBytes(from[0], size))
	}
	if op.Flags&ir.Volatile != 0 {
		m.recordObservableEvent(event{bytes: m.readBytes(to, size)})
	}
	return nil
}

// executeAlloca creates an object. Allocas that have lifetime markers may all get one address.
func (m *machine) executeAlloca(op *ir.Op) lane {
	hasStart := false
	for use := range op.Uses() {
		hasStart = hasStart || use.User.Def.Kind == ir.Lifetime && !isLifetimeEnd(use.User)
	}
	address := uint64(firstAllocaAddress + m.allocaOffsets[op.Name])
	if hasStart && m.sharesStackSlots && m.seed%2 == 0 {
		address = firstAllocaAddress / 2
	}
	o := m.newObject(op.Attrs.Elem.Size()*int(m.getDefinedScalar(op.Args[0]).bits.Uint64()), address)
	o.isAlloca = true
	m.memory = m.memory.withLifetime(o, hasStart)
	return m.newPointer(o, 0)
}

func (m *machine) executeLifetimeMarker(op *ir.Op) {
	o := m.getValue(op.Args[0])[0].object
	if o == nil {
		return
	}
	m.memory = m.memory.withLifetime(o, isLifetimeEnd(op))
	for _, other := range m.objects {
		if other != o && other.address == o.address && !m.memory[other.id].isDead && !m.memory[o.id].isDead {
			panic(stop{abandoned})
		}
	}
}

func (m *machine) executeAccess(op *ir.Op) []lane {
	p := m.getValue(op.Args[len(op.Args)-1])[0]
	requireDefined(p.bits.Uint64()%uint64(op.Nat) == 0)
	if op.Flags&ir.Ordered != 0 {
		m.runOtherCode()
	}
	var lanes, result []lane
	if op.Def.Kind == ir.Store {
		lanes = m.getValue(op.Args[0])
		m.writeBytes(p, serialize(op.Args[0].Type, lanes))
	} else {
		lanes = deserialize(op.Type, m.readBytes(p, op.Type.StoreSize()))
		result = lanes
	}
	if op.Flags&(ir.Volatile|ir.Ordered) != 0 {
		m.recordObservableEvent(event{lanes: lanes})
	}
	return result
}

func (m *machine) recordObservableEvent(e event) {
	m.trace = append(m.trace, e)
	m.currentStep().isObservable = true
}

// listEscapedObjects returns the live objects that other code can reach, in the order of their addresses.
func (m *machine) listEscapedObjects() []*object {
	var escaped []*object
	for _, o := range m.objects {
		if m.isEscaped[o] {
			escaped = append(escaped, o)
		}
	}
	for i := 0; i < len(escaped); i++ {
		for _, b := range m.memory[escaped[i].id].bytes {
			if b.object != nil && !slices.Contains(escaped, b.object) {
				escaped = append(escaped, b.object)
			}
		}
	}
	slices.SortStableFunc(escaped, func(a, b *object) int { return int(a.address) - int(b.address) })
	return escaped
}

// recordEscapedMemory adds to the trace all that other code can read. After a return, that excludes the allocas and
// includes the object of the noalias parameter.
func (m *machine) recordEscapedMemory(isReturn bool) {
	objects := m.listEscapedObjects()
	if isReturn {
		objects = slices.DeleteFunc(slices.Clone(m.objects), func(o *object) bool { return o.isAlloca })
	}
	var bytes []memoryByte
	for _, o := range objects {
		bytes = append(bytes, m.memory[o.id].bytes...)
	}
	m.recordObservableEvent(event{bytes: bytes})
}

// runOtherCode lets a callee or another thread read, capture and overwrite escaped memory.
func (m *machine) runOtherCode() {
	m.recordEscapedMemory(false)
	rng := m.newRandom(len(m.trace))
	for _, o := range m.listEscapedObjects() {
		m.isEscaped[o] = true
		bytes, isOverwritten := generateBytes(o.size, rng), rng.IntN(3) > 0
		if state := m.memory[o.id]; isOverwritten && !state.isReadOnly && !state.isDead {
			m.writeRange(byteRange{o, 0, o.size}, bytes)
		}
	}
}

// executeCall behaves as the declarations in callees allow.
func (m *machine) executeCall(op *ir.Op) []lane {
	var args []lane
	for _, arg := range op.Args[1:] {
		args = append(args, m.getValue(arg)...)
	}
	rng := m.newRandom(len(m.trace))
	switch op.Args[0].Const.Text {
	case "observe":
		m.trace = append(m.trace, event{lanes: args})
	case "unknown":
		if o := m.findObject(args[0], m.memory); o != nil {
			m.isEscaped[o] = true
		}
		m.runOtherCode()
		m.unwindSometimes(rng)
	case "halt":
		m.recordObservableEvent(event{})
		m.unwindSometimes(rng)
	case "peek":
		return deserialize(op.Type, m.readBytes(args[0], 1))
	case "inspect":
		bytes := m.memory[pick(rng, m.listEscapedObjects()...).id].bytes
		return deserialize(op.Type, append(slices.Clip(bytes), undefByte)[rng.IntN(max(len(bytes), 1)):])
	case "fill":
		m.writeBytes(args[0], generateBytes(1, rng))
	case "get":
		return []lane{m.newPointer(pick(rng, m.listEscapedObjects()...), 0)}
	case "allocate":
		m.trace = append(m.trace, event{})
		return []lane{m.newPointer(m.allocate(heapObjectSize, rng), 0)}
	}
	return nil
}

// unwindSometimes may leave the function, as a callee that throws does.
func (m *machine) unwindSometimes(rng *rand.Rand) {
	if rng.IntN(5) == 0 {
		m.recordEscapedMemory(true)
		panic(stop{exited})
	}
}

// hasTraceRefinedBy reports whether other ends as m does, and shows the same or more defined values. Objects of the
// two runs are compared by address.
func (m *machine) hasTraceRefinedBy(other *machine) bool {
	return m.outcome == other.outcome && slices.EqualFunc(m.trace, other.trace, func(a, b event) bool {
		return slices.EqualFunc(a.lanes, b.lanes, lane.hasBitsRefinedBy) &&
			slices.EqualFunc(a.bytes, b.bytes, memoryByte.hasBitsRefinedBy)
	})
}

// isDefined reports whether the run came to an end without undefined behavior.
func (m *machine) isDefined() bool { return m.outcome == returned || m.outcome == exited }
