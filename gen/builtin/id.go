package builtin

// ID identifies a built-in function. The numeric values carry no information and are not stable between versions.
type ID uint16

// The IDs. Each one but External has a signature in table.go; rules/core documents those that rules call by name.
const (
	// External marks a function that a rule file binds to Go code with `let go`.
	External ID = iota

	// Integer arithmetic.
	NatToNum
	NumToNat
	BoolToNum
	NumToBool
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
	Not
	Neg
	Eq
	ULT
	ULE
	SLT
	SLE
	Compare
	Swapped
	ZExtOrTrunc
	SExtOrTrunc
	UMin
	UMax
	SMin
	SMax
	UAddSat
	USubSat
	SAddSat
	SSubSat
	Abs
	CtPop
	Ctlz
	Cttz
	ByteSwap
	BitReverse
	FunnelShiftLeft
	FunnelShiftRight
	UAddOverflows
	SAddOverflows
	SSubOverflows
	UMulOverflows
	SMulOverflows

	// Floating-point arithmetic.
	RealToNum
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FNeg
	FCompare
	FAbs
	Sqrt
	Floor
	Ceil
	FTrunc
	Round
	RoundEven
	CopySign
	MinNum
	MaxNum
	Minimum
	Maximum
	FMA
	Convert
	SignedToFloat
	UnsignedToFloat
	ToSigned
	ToUnsigned
	FitsSigned
	FitsUnsigned
	IsNaN
	SignBit
	ClassOf
	BitsOf
	FromBits

	// Operators on the other kinds.
	BoolEq
	NatEq
	TypeEq
	ValueEq
	FlagsEq
	ListEq
	ValuesEq
	NatAdd
	NatSub
	NatMul
	NatDiv
	NatRem
	NatLT
	NatLE
	FlagsAnd
	FlagsOr
	HasFlags
	CommonFlags
	ListLen
	ListAt
	Concat
	Drop
	StartsWith
	IndexOf
	ValuesLen
	ValuesAt

	// Functions of types. One that constructs a type takes any other type first, for its context.
	TypeOf
	ScalarType
	Width
	FormatOf
	MinLanes
	Lanes
	WithScalar
	SameShape
	IntType
	FloatType
	IndexType
	PointerType // in address space 0
	VectorType
	Precision
	ExponentBits
	IsInt
	IsFloat
	IsPointer
	IsVector
	IsIndex
	IsAggregate
	ElementType
	NumFields
	FieldType
	PairType
	ArrayType
	ShuffleType
	AddressType
	CanBitcast
	SizeOf
	StoreSize
	PointerBits
	IndexBits
	IsNativeInt
	IsCInt
	IsBigEndian
	IsLittleEndian

	// Accessors and constructors of IR values.
	FlagsOf
	Operand
	Operands
	OperandCount
	PredOf // the predicate, swapped if the second argument is 1
	ElemOf
	ListOf
	NatOf
	PredCode
	SwapBit     // bit k of the swap mask of a variant
	LaneOperand // operand k in the lane that is being folded
	LaneIsPoison
	OpcodeOf
	IsNonNil
	Numbers   // a constant with a number in each poison lane, or nil
	IsLiteral // every lane that is not poison equals the literal
	IsSplat
	Lane
	IsPoisonConst
	IsUndefConst
	IsZeroConst
	Poison
	Undef
	Zero
	LanesOf        // the lanes of a chain of insertelement ops, or an empty list
	BuildVector    // (insertion point, type, lanes)
	PredecessorEnd // the terminator of predecessor i of a phi, as an insertion point
	DemandedBits
	DemandedLane

	// Queries of uses and values.
	OneUse
	Unused
	OnlyResultUsed
	IsConstant
	IsOp
	HasOp
	OnlyPassedOn
	OnlyUsers
	HasUser
	SameBlock
	SameIncoming
	Replaced
	Dominates
	DefinedAbove
	KnownZero
	KnownOne
	SignBits
	UnsignedMin
	UnsignedMax
	SignedMin
	SignedMax
	NonZero
	PowerOfTwo
	PowerOfTwoOrZero
	NoCommonBits
	LogicInput
	TruthTable
	Compares
	CanCompare
	LastInsert
	DominatingOperand
	IsTrue
	IsFalse
	Implies
	NotPoison
	NotUndef
	ImpliesPoison
	FloatClasses
	SignClear
	HasPoisonLane
	ReversalSource
	ReversalSpan
	ReversalMask

	// Queries of aggregates, pointers, memory and control flow.
	ReconstructedAggregate
	IsDeadInsertValue
	HasConstantOffset
	ConstantOffset
	VariableIndex
	IndexStride
	ResidualOffset
	PointerBase
	PointerOffset
	HasInBoundsOffset
	ComparesDistinctObjects
	ComparesUnescapedAlloca
	RemainingObjectSize
	UnderlyingObjectOfSize
	ConstantCastOperand
	NullIsInvalid
	TableIndex
	TableLength
	TableEntry
	PackBits
	AvailableLoadedValue
	MemTransferValue
	CanSinkLoadToPhi
	IsRedundantStore
	IsDeadStore
	IsRemovableCall
	IsNeverRead
	IsNeverWritten
	PointsToConstantMemory
	ConstantCopySource
	NextLifetimeMarker
	UniqueIncomingValue
	IdenticalPhi
	IsDeadPhiCycle
	PhiBranchCondition
	KnownSwitchSuccessor
	RemapCases
	TruncateCases
	CasesFit
	CountResults
	SliceValues
	HasNonPositiveIndex
	HasDistinctCases
	AreValidGEPIndices
	MustStayIndirect
	HasLLVMTypes
	IsFollowedByUnreachable

	idCount
)
