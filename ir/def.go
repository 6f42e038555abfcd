package ir

import "strings"

// Opcode identifies the semantics of an op; aliases in different dialects share one. No rule matches opcode 0.
type Opcode uint16

// Flags is a set of op flags.
type Flags uint32

// The flags. An op that is InBounds is always NUSW too.
const (
	NSW Flags = 1 << iota
	NUW
	Exact
	Disjoint
	NNeg
	SameSign
	InBounds
	NUSW
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Reassoc
	// ZeroPoison is the last argument of ctlz and cttz, and MinPoison that of abs.
	ZeroPoison
	MinPoison
	Volatile
	// Atomic marks an atomic access, and Ordered one that is more than unordered.
	Atomic
	Ordered
	// Annotated marks an op with attributes or metadata, such as range or noundef, that constrain its operands or
	// result. Ops that a rule creates never have it.
	Annotated
	// FirstUserFlag is the lowest bit that is available for the flags of a user's dialect.
	FirstUserFlag

	FastMath = NNaN | NInf | NSZ | ARcp | Contract | AFn | Reassoc
	// PoisonFlags are those that can make a result poison.
	PoisonFlags = NSW | NUW | Exact | Disjoint | NNeg | SameSign | InBounds | NUSW | NNaN | NInf | ZeroPoison |
		MinPoison | Annotated | ^(FirstUserFlag - 1)
)

// FlagNames names the standard flags, lowest bit first.
var FlagNames = [...]string{
	"nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "nnan", "ninf", "nsz", "arcp",
	"contract", "afn", "reassoc", "zeroPoison", "minPoison", "volatile", "atomic", "ordered", "annotated",
}

// Has reports whether f includes all of required.
func (f Flags) Has(required Flags) bool { return f&required == required }

// String lists the standard flags that are set.
func (f Flags) String() string {
	var names []string
	for i, name := range FlagNames {
		if f>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// Effects is the set of side effects of an op.
type Effects uint8

// The effects. An op whose only effect is Reads is removed when its results are unused.
const (
	Reads Effects = 1 << iota
	Writes
	// MayNotReturn means that the next op may never run, as after a call that throws or exits.
	MayNotReturn
	// HasSideEffects prevents the removal of an op that accesses no visible memory, such as a hint.
	HasSideEffects
	// IsTerminator marks a terminator.
	IsTerminator
	// IsEHPad marks an exception-handling pad, which only phis may precede in its block.
	IsEHPad

	// AnyEffect is the conservative set of effects for an unknown op.
	AnyEffect = Reads | Writes | MayNotReturn | HasSideEffects
)

// Traits are the algebraic properties of an op.
type Traits uint8

// The traits.
const (
	// Lanewise: each lane of the result depends on the same lane of the operands alone.
	Lanewise Traits = 1 << iota
	// Commutative: the first two operands may be swapped, along with the predicate if there is one.
	Commutative
	// HasFolder: constant operands fold, and folds may start here.
	HasFolder
	// MayTrap: the definition has a ub condition.
	MayTrap
	// MayPoison: the result can be poison with no flag set and no operand poison.
	MayPoison
)

// ParamKind identifies the field of [Op] that stores a parameter.
type ParamKind uint8

// The kinds of parameter. An op has at most one of each kind but Operand, and Operands comes after every Operand.
const (
	Operand   ParamKind = iota // one of Op.Args
	Operands                   // the rest of Op.Args
	IntPred                    // Op.Pred
	FloatPred                  // Op.Pred
	TypeAttr                   // Op.Elem
	ListAttr                   // Op.List
	NatAttr                    // Op.Nat
)

// Param is one parameter of a definition.
type Param struct {
	Name string
	Kind ParamKind
	// TypeVar names the type of an operand; operands and results that share a name share a type.
	// "bool(T)" and "elem(T)" derive from T, and "i1", "f32" or "index" is that type. It is empty if nothing is known.
	TypeVar string
}

// OpDef is the definition of an op in one dialect.
type OpDef struct {
	// Name is the name of the op in rule files.
	Name string
	// Spelling is the name of the op in textual IR: "add" or "arith.addi". For an LLVM intrinsic it is the callee,
	// with $name for the mangled type of a parameter or of the result: "llvm.ctlz.$a".
	Spelling string
	// Format is the assemblyFormat of an MLIR op.
	Format string
	// Dialect is the index of the op's dialect in its [Table].
	Dialect int
	Code    Opcode
	// Kind is the standard operation that the op computes from its parameters in order, or UnknownKind.
	Kind OpKind
	// ReductionOp is the op that a reduction applies.
	ReductionOp Opcode
	Traits      Traits
	Effects     Effects
	// Flags is the set of allowed flags. UserFlags has the names of the flags from FirstUserFlag up.
	Flags     Flags
	UserFlags []string
	// PropagatesPoison has bit i set if a lane of the result is poison whenever that lane of operand i is.
	PropagatesPoison uint8
	Params           []Param
	// Results describes the results. An op with several has a Code for each, by which rules match it.
	Results []Result
	// Infer returns the result type that the parameters of op imply, or nil if they are ill typed. Infer is nil if
	// the result type must be explicit.
	Infer func(op *Op) *Type
	// Valid reports whether the types of op satisfy the definition. It is nil if the definition accepts all types.
	Valid func(op *Op) bool
	// Requires reports whether op satisfies the constraints that its definition puts on operands and attributes, such
	// as being constant. A rewrite must not make it false. It is nil if there are none.
	Requires func(op *Op) bool
}

// Result is one result of a definition.
type Result struct {
	Name    string
	TypeVar string
	Code    Opcode
	// Eval computes one lane of the result. It is nil unless the op is Lanewise and has semantics.
	Eval func(l *Lane)
}

// Lane is the input and output of [Result.Eval].
type Lane struct {
	// Op provides the flags, attributes and types.
	Op       *Op
	Args     [4]Num
	IsPoison [4]bool

	Value Num
	// Poison is set if the op itself yields poison. It excludes poison that propagates from operands.
	Poison bool
	// Undefined is set for undefined behaviour, and for a nondeterministic value.
	Undefined bool
}

// Is reports whether d has all of the traits.
func (d *OpDef) Is(t Traits) bool { return d.Traits&t == t }

// Arity returns the number of Operand parameters, and whether more operands may follow.
func (d *OpDef) Arity() (n int, variadic bool) {
	for _, p := range d.Params {
		if p.Kind == Operand {
			n++
		}
		variadic = variadic || p.Kind == Operands
	}
	return n, variadic
}

// Dialect is a named set of op definitions.
type Dialect struct {
	Name string
	// FoldsPoison lets a rewrite yield poison where no operand was poison.
	FoldsPoison bool
	// ConstExprs lets a rewrite yield constants of the kinds Offset and Cast.
	ConstExprs bool
	Ops        []*OpDef
	// ByCode maps an opcode to the op of this dialect that a rewrite creates. Trailing and missing entries mean none.
	ByCode []*OpDef
}

// Op returns the dialect's op for a code, or nil.
func (d *Dialect) Op(code Opcode) *OpDef {
	if int(code) < len(d.ByCode) {
		return d.ByCode[code]
	}
	return nil
}

// Table lists the dialects of a rule library. The dialect named "llvm" is LLVM IR; the others are MLIR dialects.
type Table struct {
	Dialects []*Dialect
}

// Dialect returns the dialect of that name, or nil.
func (t *Table) Dialect(name string) *Dialect {
	for _, d := range t.Dialects {
		if d.Name == name {
			return d
		}
	}
	return nil
}
