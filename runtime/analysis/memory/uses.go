package memory

import "github.com/rulegen/rulegen/ir"

// accessSet is a set of the ways in which pointers into an alloca are used.
type accessSet uint8

const (
	readAccess accessSet = 1 << iota
	writeAccess
	lifetimeMarker
	// escape means that any access may happen through another pointer.
	escape

	allAccesses = readAccess | writeAccess | lifetimeMarker | escape
)

// unknownAlign stands for an alignment that the IR does not state.
const unknownAlign = 0

// maxAllocaUses limits the walk over the transitive uses of an alloca.
const maxAllocaUses = 256

// useWalker collects the accesses to an alloca until it finds one in stopAt.
type useWalker struct {
	found, stopAt accessSet
	// ignored is a call, a comparison or a copy into the alloca that does not count as an access.
	ignored *ir.Op
	// calls, if set, provides the parameter attributes of calls, which requires parsing their text.
	calls    ir.CallSource
	useCount int
	// maxReadAlign is the greatest alignment that a read states.
	maxReadAlign int
	// hasOpaqueRead is set if a read states no alignment, and so may rely on that of the alloca.
	hasOpaqueRead bool
}

// visitUses adds the accesses through pointer to w.found, and returns that set.
func (w *useWalker) visitUses(pointer *ir.Value) accessSet {
	for use := range pointer.Uses() {
		op := use.User
		w.useCount++
		if w.useCount > maxAllocaUses {
			w.found = allAccesses
		}
		switch kind := op.Def.Kind; {
		case w.found&w.stopAt != 0:
			return w.found
		case op.Flags&(ir.Volatile|ir.Ordered) != 0,
			// A nested region may execute later, or on several threads.
			op.Block != nil && pointer.Op.Block != nil && op.Block.Region != pointer.Op.Block.Region:
			w.found |= readAccess | writeAccess | escape
		case op == w.ignored && (!isMemTransfer(op) || use.Index == 0):
		case kind == ir.GEP && op.Type == pointer.Type:
			w.visitUses(&op.Value)
		case kind == ir.Load:
			w.recordRead(op.Nat)
		case isMemTransfer(op) && use.Index == 1:
			w.recordRead(getSourceAlign(op))
		case kind == ir.Store && use.Index == 1, (isMemTransfer(op) || kind == ir.MemSet) && use.Index == 0:
			w.found |= writeAccess
		case kind == ir.Lifetime:
			w.found |= lifetimeMarker
		case kind == ir.Call && w.calls != nil && isReadOnlyArgument(w.calls.ParamAttrs(op), int(use.Index)):
			w.recordRead(unknownAlign)
		default:
			w.found |= readAccess | writeAccess | escape
		}
	}
	return w.found
}

func (w *useWalker) recordRead(align int) {
	w.found |= readAccess
	w.maxReadAlign = max(w.maxReadAlign, align)
	w.hasOpaqueRead = w.hasOpaqueRead || align == unknownAlign
}

func isReadOnlyArgument(attrs []ir.ParamAttrs, operand int) bool {
	const required = ir.NotCaptured | ir.NotWritten
	return attrs != nil && attrs[operand]&required == required
}

func getSourceAlign(transfer *ir.Op) int {
	if len(transfer.List) < 2 {
		return unknownAlign
	}
	return transfer.List[1]
}

// mayHaveAccess reports whether object may be used in one of the ways in accesses. Only allocas are analyzed.
func mayHaveAccess(object *ir.Value, accesses accessSet) bool {
	if object.OpKind() != ir.Alloca || object.Op.Block == nil {
		return true
	}
	walker := useWalker{stopAt: accesses}
	return walker.visitUses(object)&accesses != 0
}

// IsNeverRead reports whether pointer points into an alloca whose contents and address are never observed.
func (an *Analysis) IsNeverRead(pointer *ir.Value) bool {
	return !an.context.Func.Sanitized && !mayHaveAccess(getUnderlyingObject(pointer), readAccess)
}

// IsNeverWritten reports whether pointer points into an alloca that is never written.
func (an *Analysis) IsNeverWritten(pointer *ir.Value) bool {
	return !an.context.Func.Sanitized && !mayHaveAccess(getUnderlyingObject(pointer), writeAccess)
}

// IsRemovableCall reports whether call has no observable effect: it declares an unused alias scope, or it always
// returns and writes only to allocas that nothing else reads.
func (an *Analysis) IsRemovableCall(call *ir.Value) bool {
	op, f := call.Op, an.context.Func
	if call.OpKind() != ir.Call || op.Effects&ir.MayNotReturn != 0 || op.Block == nil {
		return false
	}
	source, ok := f.Source.(ir.CallSource)
	if !ok || !call.IsUnused() || f.Sanitized {
		return false
	}
	if op.Effects&ir.HasSideEffects != 0 {
		return source.DeclaresUnusedScope(op)
	}
	attrs := source.ParamAttrs(op)
	if len(attrs) < 2 {
		return false
	}
	for i := 1; i < len(attrs); i++ {
		switch argument := op.Args[i]; {
		case attrs[i]&ir.ArgMemOnly == 0 || argument.Type.IsAggregate():
			return false
		case argument.Type.Scalar.Kind == ir.Pointer && attrs[i]&ir.NotWritten == 0:
			object := getUnderlyingObject(argument)
			walker := useWalker{stopAt: readAccess, ignored: op}
			if object.OpKind() != ir.Alloca || walker.visitUses(object)&readAccess != 0 {
				return false
			}
		}
	}
	return true
}

// PointsToConstantMemory reports whether pointer points into an object that is never modified.
func (an *Analysis) PointsToConstantMemory(pointer *ir.Value) bool {
	object := getUnderlyingObject(pointer)
	return object.IsConst() && an.context.AttributeFacts(object).Constant
}

// getInitializer returns the initializer of object if that is a constant global, or nil.
func (an *Analysis) getInitializer(object *ir.Value) *ir.Value {
	if !object.IsConst() || object.Const.Kind != ir.GlobalConst || an.context.Func.Source == nil {
		return nil
	}
	return an.context.Func.Source.Initializer(object)
}

// ConstantCopySource returns a pointer to constant memory that can replace alloca, or nil. The only write to
// alloca copies from that pointer to offset 0, its address is not observed, and the constant memory has sufficient
// size and alignment.
func (an *Analysis) ConstantCopySource(alloca *ir.Value) *ir.Value {
	if alloca.OpKind() != ir.Alloca || an.context.Func.Sanitized || alloca.CountUses(maxAllocaUses) == maxAllocaUses {
		return nil
	}
	for use := range alloca.Uses() {
		if transfer := use.User; isMemTransfer(transfer) && use.Index == 0 {
			if an.canReplaceWithCopySource(alloca, transfer) {
				return transfer.Args[1]
			}
			break
		}
	}
	return nil
}

func (an *Analysis) canReplaceWithCopySource(alloca *ir.Value, transfer *ir.Op) bool {
	source := transfer.Args[1]
	if !source.IsConst() || source.Type != alloca.Type || !alloca.Arg(0).Is(1) || !an.PointsToConstantMemory(source) {
		return false
	}
	replacement := newLocation(source, alloca.Op.Attrs.Elem.Size())
	if !an.isDereferenceable(replacement) {
		return false
	}
	walker := useWalker{stopAt: writeAccess, ignored: transfer}
	walker.calls, _ = an.context.Func.Source.(ir.CallSource)
	if walker.visitUses(alloca)&writeAccess != 0 {
		return false
	}
	// An alloca that states no alignment gets the target's preferred one, which its reads may state.
	align := max(walker.maxReadAlign, 1)
	if walker.hasOpaqueRead {
		if alloca.Op.Nat == unknownAlign {
			return false
		}
		align = max(align, alloca.Op.Nat)
	}
	return an.isAligned(replacement, align)
}
