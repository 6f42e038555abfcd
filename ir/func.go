package ir

import "iter"

// Func is a function body, and the unit of rewriting and of transactions.
type Func struct {
	// Name is the name of the function, without its sigil.
	Name    string
	Context *Context
	Body    Region
	// Source provides access to the text that the function was parsed from. It is nil for a function built in Go.
	Source Source
	// NoOpt means that the function must not be optimized.
	NoOpt bool
	// NonDefaultFloatEnv means that float ops may not follow the default environment: strictfp, or denormals flushed.
	NonDefaultFloatEnv bool
	// Denormals is set if denormal flushing is the only deviation from the default environment and its mode is known.
	Denormals *DenormalModes
	// NullIsValid means that address 0 may be accessed.
	NullIsValid bool
	// Sanitized means that a sanitizer or coverage tool will check the function's memory accesses and lifetimes.
	Sanitized bool

	arena            *Arena
	opCount          int
	blockCount       int32
	lastValueID      int32
	watchedEditCount int
	hasNestedRegions bool // some op has a region
	undoLog          []func()
	savepoints       []int
}

// Source provides the attributes, metadata and locations of a parsed module. Its methods parse on demand.
type Source interface {
	// Facts returns the attribute facts of v: a parameter, a global's address, or the result of an Annotated op.
	Facts(v *Value) Facts
	// Initializer returns the content of a global that is constant and cannot be replaced at link time, or nil.
	Initializer(global *Value) *Value
	// Line returns the source line of op, or else of its origin, or 0.
	Line(op *Op) int
	// Describe returns the current textual form of op.
	Describe(op *Op) string
}

// CallSource is a [Source] that also reads the attributes and metadata of calls.
type CallSource interface {
	// ParamAttrs returns the attributes of each operand of call, or nil if they are unknown.
	ParamAttrs(call *Op) []ParamAttrs
	// MustStayIndirect reports whether call is an indirect call whose callee must not become a constant.
	MustStayIndirect(call *Op) bool
	// DeclaresUnusedScope reports whether call declares an alias scope that disambiguates no pair of accesses.
	DeclaresUnusedScope(call *Op) bool
}

// ParamAttrs is a set of attributes of a pointer argument of a call.
type ParamAttrs uint8

// The pointer argument attributes.
const (
	// NotCaptured means that the callee neither stores nor returns any part of the address.
	NotCaptured ParamAttrs = 1 << iota
	// NotWritten means that the callee does not write through the pointer.
	NotWritten
	// ArgMemOnly means that the callee accesses memory only through its pointer arguments.
	ArgMemOnly
)

// Facts are the guarantees of attributes, metadata and linkage. A value that violates one is poison.
type Facts struct {
	// Low and High bound the value as the wrapping range [Low, High), if HasRange.
	Low, High Num
	HasRange  bool
	NonNull   bool
	// NoUndef means that the value is neither undef nor poison.
	NoUndef bool
	// IdentifiedObject means that the pointer is the start of an object that overlaps no alloca and no other
	// identified object: a global that is not an alias, a noalias or byval parameter, or a noalias result.
	IdentifiedObject bool
	// UniqueAddress means that the global's address differs from that of every other global with this fact.
	UniqueAddress bool
	// Constant means that the memory pointed to never changes.
	Constant bool
	// SwiftError means that the pointer may only be loaded from, stored to and passed on, as a swifterror is.
	SwiftError bool
	// ExactSize means that the object is Dereferenceable bytes long, and no longer.
	ExactSize bool
	// Align and Dereferenceable are in bytes, or 0.
	Align, Dereferenceable int
	// NoFPClass has the bits of llvm.is.fpclass for the classes that a float is not in.
	NoFPClass uint16
}

// NewFunc returns a function with no blocks. Its ops are allocated in arena, or in a new arena if that is nil.
func NewFunc(c *Context, name string, arena *Arena) *Func {
	if arena == nil {
		arena = new(Arena)
	}
	return &Func{Name: name, Context: c, arena: arena}
}

// Size is the number of ops, nested ones included.
func (f *Func) Size() int { return f.opCount }

// NumBlockIDs is one more than the highest [Block.ID].
func (f *Func) NumBlockIDs() int { return int(f.blockCount) }

// NumValueIDs is one more than the highest [Value.ID].
func (f *Func) NumValueIDs() int { return int(f.lastValueID) + 1 }

func (f *Func) allocateValueID() int32 {
	f.lastValueID++
	return f.lastValueID
}

// WatchedEditCount increases when an op changes after [Op.Watch], and when a transaction is reverted. A cache of
// results about watched ops is valid while the count is unchanged.
func (f *Func) WatchedEditCount() int { return f.watchedEditCount }

// NewBlock returns a block that is not yet in a region.
func (f *Func) NewBlock(name string) *Block {
	b := f.arena.blocks.allocateOne()
	b.Func, b.ID = f, f.blockCount
	b.Label.Type = f.Context.Label()
	b.Label.Name = name
	b.Label.block = b
	f.blockCount++
	return b
}

// NewOp returns an op that is not yet in a block. The caller must set each operand with [Op.InitArg].
// An op that has no result has type Void.
func (f *Func) NewOp(def *OpDef, result *Type, operands int) *Op {
	op := f.arena.ops.allocateOne()
	op.id = f.allocateValueID()
	op.Def, op.Effects = def, def.Effects
	op.Type = result
	op.Op = op
	op.Code = def.Code
	op.Args, op.uses = f.arena.args.allocate(operands), f.arena.uses.allocate(operands)
	for i := range op.uses {
		op.uses[i].User, op.uses[i].Index = op, int32(i)
	}
	if f.savepoints != nil {
		f.recordUndo(func() {
			for i := range op.uses {
				op.uses[i].unlink()
			}
		})
	}
	return op
}

func (f *Func) ensureExtension(op *Op) *opExtension {
	if op.extension == nil {
		op.extension = f.arena.extensions.allocateOne()
	}
	return op.extension
}

// InitResults creates the second and later results of the new op, with the given types.
func (f *Func) InitResults(op *Op, types []*Type) {
	results := f.arena.values.allocate(len(types))
	for i, t := range types {
		results[i].Type, results[i].Op = t, op
		results[i].id = f.allocateValueID()
		if i+1 < len(op.Def.Results) {
			results[i].Code = op.Def.Results[i+1].Code
		}
	}
	f.ensureExtension(op).results = results
}

// InitIncomingBlocks allocates and returns the predecessor list of the new phi, which the caller must fill.
func (f *Func) InitIncomingBlocks(phi *Op) []*Block {
	f.ensureExtension(phi).incomingBlocks = f.arena.incomingBlocks.allocate(len(phi.Args))
	return phi.extension.incomingBlocks
}

// AddRegion nests a region in a new op. The region may already hold blocks.
func (f *Func) AddRegion(op *Op, r *Region) {
	r.Parent, f.hasNestedRegions = op, true
	f.ensureExtension(op).regions = append(op.Regions(), r)
}

// Placeholder returns a value for a forward reference. [Value.ResolvePlaceholder] replaces it with the definition.
func (f *Func) Placeholder(t *Type, name string) *Value {
	v := f.arena.values.allocateOne()
	v.Type, v.Name = t, name
	return v
}

// ResolvePlaceholder moves the uses of the placeholder v to the definition to, without marking them as changed.
func (v *Value) ResolvePlaceholder(to *Value) {
	v.replacement = to
	for u := v.firstUse; u != nil; u = v.firstUse {
		u.unlink()
		u.User.InitArg(int(u.Index), to)
	}
}

// Ops yields every op in the order of the text, an op before those nested in it.
func (f *Func) Ops() iter.Seq[*Op] {
	return func(yield func(*Op) bool) { f.Body.walkOps(yield) }
}

func (r *Region) walkOps(yield func(*Op) bool) bool {
	for b := range r.Blocks() {
		for op := range b.Ops() {
			if !yield(op) {
				return false
			}
			for _, inner := range op.Regions() {
				if !inner.walkOps(yield) {
					return false
				}
			}
		}
	}
	return true
}
