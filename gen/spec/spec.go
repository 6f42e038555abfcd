// Package spec identifies the functions that appear only in specifications: in the contracts of queries, and in the
// semantics of ops. They describe a run of the program, so no matcher can call them. rules/core/specification.rules
// declares and documents them, and the rule checker encodes them.
package spec

import "slices"

// Function identifies a specification function. The zero value is none.
type Function int

// The functions of contracts.
const (
	OperandOf Function = iota + 1
	PositionOf
	UnsignedValue
	Refines
	RefinesField
	ContainsPoison
	IsFieldUnobserved
	BranchesTo
	PrecedesUndefinedBehavior

	IsOffsetFrom
	AddsConstantOffset
	AddsScaledIndex
	IsAddressOf
	SameObject
	ObjectSize
	ObjectOffset
	IsNullValid

	IsReadOnly
	IsUninitialized
	IsObjectUnread
	IsObjectUnwritten
	AreWritesUnread
	LoadIsRefinedBy
	BytesAreRefinedBy
	BytesRefine
	IsMemoryUnchangedAtPhi
	IsLifetimeEnd
	IsLifetimeEmpty
)

// Unspecified is the uninterpreted function of an op's semantics.
const Unspecified Function = 100

// The semantics of whole ops. Each takes the parameters of its op, in order.
const (
	StartLifetime Function = iota + 200
	EndLifetime
	MaskedLoad
	MaskedStore
	MaskAddress
	BytesToObjectEnd
	ReverseLanes
	ExtractSubvector
	InsertSubvector
	ActiveLanes
	LoadBufferElements
	SetInvariantGroup
)

type entry struct {
	function Function
	name     string
	// isLanewise means that the function reads the current lane of its operands, not the whole of them.
	isLanewise bool
	// paramCount is the number of parameters of the op that the function defines, or variadic. It is 0 for a function
	// that is declared with a signature.
	paramCount int
}

const variadic = -1

var table = []entry{
	{function: OperandOf, name: "operandOf"},
	{function: PositionOf, name: "positionOf"},
	{function: UnsignedValue, name: "unsignedValue"},
	{function: Refines, name: "refines", isLanewise: true},
	{function: RefinesField, name: "refinesField"},
	{function: ContainsPoison, name: "containsPoison"},
	{function: IsFieldUnobserved, name: "isFieldUnobserved"},
	{function: BranchesTo, name: "branchesTo"},
	{function: PrecedesUndefinedBehavior, name: "precedesUndefinedBehavior"},

	{function: IsOffsetFrom, name: "isOffsetFrom", isLanewise: true},
	{function: AddsConstantOffset, name: "addsConstantOffset", isLanewise: true},
	{function: AddsScaledIndex, name: "addsScaledIndex", isLanewise: true},
	{function: IsAddressOf, name: "isAddressOf", isLanewise: true},
	{function: SameObject, name: "sameObject", isLanewise: true},
	{function: ObjectSize, name: "objectSize", isLanewise: true},
	{function: ObjectOffset, name: "objectOffset", isLanewise: true},
	{function: IsNullValid, name: "isNullValid"},

	{function: IsReadOnly, name: "isReadOnly", isLanewise: true},
	{function: IsUninitialized, name: "isUninitialized", isLanewise: true},
	{function: IsObjectUnread, name: "isObjectUnread", isLanewise: true},
	{function: IsObjectUnwritten, name: "isObjectUnwritten", isLanewise: true},
	{function: AreWritesUnread, name: "areWritesUnread"},
	{function: LoadIsRefinedBy, name: "loadIsRefinedBy"},
	{function: BytesAreRefinedBy, name: "bytesAreRefinedBy"},
	{function: BytesRefine, name: "bytesRefine"},
	{function: IsMemoryUnchangedAtPhi, name: "isMemoryUnchangedAtPhi"},
	{function: IsLifetimeEnd, name: "isLifetimeEnd"},
	{function: IsLifetimeEmpty, name: "isLifetimeEmpty"},

	{function: Unspecified, name: "unspecified"},

	{function: StartLifetime, name: "startLifetime", paramCount: 1},
	{function: EndLifetime, name: "endLifetime", paramCount: 1},
	{function: MaskedLoad, name: "maskedLoad", paramCount: 4},
	{function: MaskedStore, name: "maskedStore", paramCount: 4},
	{function: MaskAddress, name: "maskAddress", paramCount: 2},
	{function: BytesToObjectEnd, name: "bytesToObjectEnd", paramCount: 4},
	{function: ReverseLanes, name: "reverseLanes", paramCount: 1},
	{function: ExtractSubvector, name: "extractSubvector", paramCount: 2},
	{function: InsertSubvector, name: "insertSubvector", paramCount: 3},
	{function: ActiveLanes, name: "activeLanes", paramCount: 2},
	{function: LoadBufferElements, name: "loadBufferElements", paramCount: variadic},
	{function: SetInvariantGroup, name: "setInvariantGroup", paramCount: 1},
}

// Lookup returns the function with this name, or 0.
func Lookup(name string) Function {
	return findEntry(func(e entry) bool { return e.name == name }).function
}

func findEntry(matches func(entry) bool) entry {
	if i := slices.IndexFunc(table, matches); i >= 0 {
		return table[i]
	}
	return entry{}
}

func (f Function) entry() entry { return findEntry(func(e entry) bool { return e.function == f }) }

// String returns the name of f in the rule language.
func (f Function) String() string { return f.entry().name }

// IsLanewise reports whether f reads the current lane of its operands, not the whole of them.
func (f Function) IsLanewise() bool { return f.entry().isLanewise }

// DefinesOp reports whether f is the semantics of a whole op.
func (f Function) DefinesOp() bool { return f.entry().paramCount != 0 }

// AcceptsParamCount reports whether f can define an op with count parameters.
func (f Function) AcceptsParamCount(count int) bool {
	expected := f.entry().paramCount
	return expected == count || expected == variadic && count > 0
}
