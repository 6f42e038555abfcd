package ir

// OpKind identifies a standard operation independently of its dialect. The analyses switch on it.
type OpKind uint8

// The op kinds, with their operands where those are not evident.
const (
	UnknownKind OpKind = iota

	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	ICmp
	Select // condition, then, else
	ZExt
	SExt
	Trunc
	UMin
	UMax
	SMin
	SMax
	Abs
	PopCount
	Clz
	Ctz
	ByteSwap
	BitReverse
	FunnelLeft
	FunnelRight
	UAddSat
	USubSat
	SAddSat
	SSubSat

	FAdd
	FSub
	FMul
	FDiv
	FRem
	FMA
	FNeg
	FAbs
	CopySign
	Sqrt
	MinNum
	MaxNum
	Minimum
	Maximum
	Floor
	Ceil
	FTrunc
	Round
	RoundEven
	FCmp
	FPConvert // to a wider or narrower format
	SIToFP
	UIToFP
	FPToSI
	FPToUI

	Bitcast
	Freeze
	Phi            // a value for each of Op.IncomingBlocks
	ExtractElement // vector, index
	InsertElement  // vector, scalar, index
	ShuffleVector  // two vectors; Op.List is the mask at the minimum lane count, with -1 for poison
	Broadcast      // scalar
	Reduce         // vector
	ExtractValue   // aggregate; Op.List has the indices
	InsertValue    // aggregate, element; Op.List has the indices
	GEP            // pointer, indices...; Op.Elem is the element type
	PtrToInt
	IntToPtr

	Alloca   // count; Op.Elem is the type and Op.Nat the alignment
	Load     // pointer; Op.Nat is the alignment
	Store    // value, pointer; Op.Nat is the alignment
	MemCopy  // to, from, size; Op.List has the two alignments
	MemMove  // as MemCopy
	MemSet   // to, byte, size; Op.List has the alignment
	Lifetime // pointer: the start or end of the lifetime of an alloca
	Assume   // condition
	Call     // callee, arguments..., operands of bundles...

	Jump        // label
	Branch      // condition, label, label
	Switch      // value, default label, then a constant and a label for each case
	Unreachable // no operands
)
