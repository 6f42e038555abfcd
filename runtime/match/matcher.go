package match

import "github.com/rulegen/rulegen/ir"

// Demand selects the part of its root's value that a rule must preserve.
type Demand uint8

const (
	// DemandAll rules preserve the whole value, and replace all of its uses.
	DemandAll Demand = iota
	// DemandBits rules preserve [Context.DemandedBits].
	DemandBits
	// DemandLanes rules preserve each lane for which [Context.IsLaneDemanded] holds.
	DemandLanes

	demandCount
)

// Matcher is the compiled rules with one root opcode and one [Demand].
type Matcher struct {
	Code   ir.Opcode
	Demand Demand
	// Find runs the decision tree, and adds to found the index in Variants of each pattern with the shape of root.
	Find  func(root *ir.Value, found *Candidates)
	Cases []Case
	// Variants are sorted by priority.
	Variants []Variant
}

// Variant is a case with its commutative operands in one order.
type Variant struct {
	Case uint16
	// Swap has a bit for each commutative op of the case, which is set if its operands are swapped.
	Swap uint8
}

// Case is one alternative of a rule.
type Case struct {
	Rule string
	// Apply binds the variables of a pattern that Find has matched, evaluates the guard and builds the result.
	Apply  func(c *Context, root *ir.Value, swap int) Outcome
	Traits Traits
	// Dialect is the index of the only dialect in which a DialectSpecific case applies.
	Dialect uint8
}

// Traits are the properties of a case that restrict where it is tried.
type Traits uint16

const (
	// IsFold marks a case of a fold.
	IsFold Traits = 1 << iota
	// CreatesOps marks a case that may create ops.
	CreatesOps
	// ReducesOpCount marks a case that always removes more ops than it creates.
	ReducesOpCount
	// Shrinks marks a case that fires only where it removes more ops than it creates.
	Shrinks
	// DialectSpecific marks a case that does not apply to aliases of its root in other dialects.
	DialectSpecific
	// UsesFloats marks a case that requires the default floating-point environment.
	UsesFloats
	// NeedsDominanceCheck marks a case that uses values which may not dominate its root.
	NeedsDominanceCheck
	// MatchesThroughPhi marks a case that matches incoming values, to which facts at the root do not apply.
	MatchesThroughPhi
)

// Outcome is the result of [Case.Apply]. A positive value is the number of the guard condition that failed.
type Outcome int

const (
	// Mismatch means that the pattern or its type constraints did not match.
	Mismatch Outcome = 0
	// Declined means that the guard held, but the result could not be built or was not profitable.
	Declined Outcome = -1
	// Fired means that the result was built.
	Fired Outcome = -2
)

// selectFurthestFailure returns whichever of two failures got further: Mismatch precedes the guard conditions, which
// precede Declined.
func selectFurthestFailure(a, b Outcome) Outcome {
	if a == Declined || b == Declined {
		return Declined
	}
	return max(a, b)
}

// MaxVariants is the greatest number of variants in a [Matcher]. More rules for one opcode need several matchers.
const MaxVariants = 2048

// Candidates is a set of indices into [Matcher.Variants].
type Candidates struct {
	nonZeroWords uint32 // bit i is set if words[i] is not 0
	words        [MaxVariants / 64]uint64
}

// Add inserts variant into the set.
func (c *Candidates) Add(variant int) {
	c.nonZeroWords |= 1 << (variant >> 6)
	c.words[variant>>6] |= 1 << (variant & 63)
}
