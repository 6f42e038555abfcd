// Package symbolic executes one case of a rule symbolically, and encodes as terms the condition that it is wrong.
//
// A type is abstract until the rule depends on it. An opaque placeholder represents every type, a parametric integer
// every width from 1 to 64, and an abstract shape every lane count, by one arbitrary lane. When the rule needs more,
// the [Region] under exploration is split. Numbers, masks, predicates, flags, poison, the data layout and the results
// of queries are always symbolic.
package symbolic

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// Repair is a change to the result of a case. The zero value changes nothing.
type Repair struct {
	// Drop is removed from the flags of new ops.
	Drop ir.Flags
	// Freeze is a variable that the result reads through a freeze.
	Freeze *types.Var
}

// Unmodelled is the error for a case that depends on an op or a function without semantics. It describes that.
type Unmodelled string

func (u Unmodelled) Error() string { return string(u) }

// Explorer generates the problems of one case. It is not safe for concurrent use.
type Explorer struct {
	Case   *types.Case
	Repair Repair

	dimensionTable
	program     *types.Program
	llvmDialect int
	summary     caseSummary
	context     *ir.Context
	// derivedIDs numbers the placeholders that belong to no dimension.
	derivedIDs map[derivedKey]int

	// memo maps each evaluated expression to an index into values. Executions reuse the memory of these three.
	memo   map[memoKey]int
	values []value
	vars   map[*types.Var]value
}

// NewExplorer returns an explorer for the case c of program, with repair applied to its result.
func NewExplorer(program *types.Program, c *types.Case, repair Repair) *Explorer {
	e := &Explorer{
		Case: c, Repair: repair, program: program, context: ir.NewContext(),
		llvmDialect: slices.IndexFunc(program.Dialects, func(d *types.Dialect) bool { return d.Name == "llvm" }),
		derivedIDs:  map[derivedKey]int{}, memo: map[memoKey]int{}, vars: map[*types.Var]value{},
	}
	e.summary = summarizeCase(program, c)
	e.collectDimensions()
	return e
}

// InitialRegion returns the region of all types that the case can match.
func (e *Explorer) InitialRegion() Region { return e.initialRegion }

// NamesIndex reports whether the case mentions MLIR's index.
func (e *Explorer) NamesIndex() bool { return e.summary.namesIndex }

// HasBitcast reports whether the case matches or creates a bitcast.
func (e *Explorer) HasBitcast() bool { return e.summary.hasBitcast }

// Exploration is the result of exploring one region.
type Exploration struct {
	// Problems has one entry for each path on which the rule may fire. Together they cover the region, unless
	// Subregions or Unsupported is set.
	Problems []*Problem
	// Subregions is set if the region must be split.
	Subregions []Region
	// Unsupported is the reason why the region cannot be covered, or "".
	Unsupported string
	// Work is the cost of the exploration, in nominal nanoseconds.
	Work int
}

// The nominal nanoseconds that an execution takes, and that each of its terms adds.
const (
	executionCost = 12_000
	termCost      = 220
)

// path identifies one execution within a region.
type path struct {
	// branches has the branch taken at each fork. Forks beyond its end take branch 0.
	branches []int
	aliases  aliasSet
}

// Explore executes every path of region. It gives up when the work exceeds maxWork.
func (e *Explorer) Explore(region Region, maxWork int) (result Exploration, err error) {
	pending := []path{{}}
	seenAliases := map[string]bool{}
	for len(pending) > 0 && result.Unsupported == "" {
		x := &execution{Explorer: e, region: region, path: pending[0], maxTerms: (maxWork - result.Work) / termCost}
		problem, err := x.executeCase()
		result.Work += executionCost + termCost*x.Len()
		if err != nil {
			return result, err
		}
		if x.split != nil {
			return Exploration{Subregions: region.split(*x.split), Work: result.Work}, nil
		}
		if problem != nil {
			result.Problems = append(result.Problems, problem)
		}
		result.Unsupported = string(x.unsupported)
		pending = append(pending[1:], x.otherBranches...)
		for _, aliases := range x.otherAliases {
			if key := aliases.formatKey(); !seenAliases[key] {
				seenAliases[key] = true
				pending = append(pending, path{aliases: aliases})
			}
		}
	}
	return result, nil
}

// execution is the state of one path. It first matches the pattern and evaluates the guards and the result, which
// builds a graph of nodes. A [refinementEncoder] then encodes the semantics of the nodes.
type execution struct {
	*Explorer
	term.Builder
	typeState
	layoutState

	region   Region
	maxTerms int

	path
	forkCount int
	// otherBranches and otherAliases are the paths that this execution has found and not taken.
	otherBranches []path
	otherAliases  []aliasSet
	// decided maps each term on which the execution has forked to its value.
	decided map[*term.Term]int
	// split and unsupported record why the execution was aborted.
	split       *splitRequest
	unsupported unsupportedRegion

	// smallNats caches the constants that index lanes.
	smallNats  [65]*term.Term
	scope      scope
	scopeCount int
	nodes      []*node
	premises   []*term.Term
	queryCalls []*queryCall
	equalities []equalityConstraint
	frozen     *node
	demands    demands
	// branchConditions becomes [Problem.Branches].
	branchConditions []*term.Term
}

// The panic values that abort an execution, besides splitRequest and Unmodelled.
type (
	// infeasiblePath means that the rule does not fire on this path.
	infeasiblePath struct{}
	// unsupportedRegion is the reason why the region cannot be encoded.
	unsupportedRegion string
	// unsupportedPath is the reason why the path cannot be encoded. The region is covered if the path is infeasible.
	unsupportedPath string
)

// executeCase returns the problem of the path, or nil if the execution was aborted.
func (x *execution) executeCase() (problem *Problem, err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil, infeasiblePath:
		case splitRequest:
			x.split = &reason
		case unsupportedRegion:
			x.unsupported = reason
		case unsupportedPath:
			problem = &Problem{Terms: &x.Builder, Premise: x.And(x.premises...), Unsupported: string(reason)}
		case Unmodelled:
			err = reason
		default:
			err = fmt.Errorf("internal error in the checker: %v", reason)
		}
	}()
	clear(x.memo)
	clear(x.vars)
	x.values = x.values[:0]
	x.decided = map[*term.Term]int{}
	x.scope.path = x.Bool(true)
	x.initTypeState()
	x.checkTermLimit()

	root := x.buildValue(x.Case.Pattern, -1)
	x.demands.root = root
	for _, g := range x.Case.Guards {
		v := x.eval(g.Expr)
		if g.Pattern == nil {
			x.assume(v.t)
		} else {
			x.require(v.n != nil)
			x.matchValue(g.Pattern, v.n, -1)
		}
	}
	var result *node
	if x.Case.Result != nil {
		result = x.evalResult(x.Case.Result)
		x.require(result != nil && x.sameType(x.assignDefaultType(result, root.typ).typ, root.typ))
	}
	x.finishAggregates()
	x.forkOnIndexWidth()
	return x.buildProblem(root, result), nil
}

// checkTermLimit aborts the execution if it has exceeded its share of the work.
func (x *execution) checkTermLimit() {
	if x.Len() > x.maxTerms {
		panic(unsupportedRegion("it is too large to check"))
	}
}

// require aborts the path unless isFeasible.
func (x *execution) require(isFeasible bool) {
	if !isFeasible {
		panic(infeasiblePath{})
	}
}

// assume adds condition to the premise.
func (x *execution) assume(condition *term.Term) {
	x.require(!condition.Is(0))
	if !condition.Is(1) {
		x.premises = append(x.premises, condition)
	}
}

// fork returns a branch from 0 to branchCount-1, and schedules the other branches for later executions.
func (x *execution) fork(branchCount int) int {
	x.require(branchCount > 0)
	if x.forkCount == len(x.branches) {
		for other := 1; other < branchCount; other++ {
			x.otherBranches = append(x.otherBranches, path{append(slices.Clip(x.branches), other), x.aliases})
		}
		x.branches = append(slices.Clip(x.branches), 0)
	}
	x.forkCount++
	return x.branches[x.forkCount-1]
}

// forkOnCondition returns the value of condition on this path.
func (x *execution) forkOnCondition(condition *term.Term) bool {
	if condition.Op == term.Not {
		return !x.forkOnCondition(condition.Args[0])
	}
	if !condition.IsConst() && slices.Contains(x.premises, condition) {
		return true
	}
	return x.forkOnValue(condition, 0, 2) != 0
}

// forkOnValue returns the value of t on this path. The caller guarantees that the rule can fire only if t is one of
// the count values that start at low.
func (x *execution) forkOnValue(t *term.Term, low, count int) int {
	if t.IsConst() {
		return int(t.Num.Int64())
	}
	v, isDecided := x.decided[t]
	if !isDecided {
		v = low + x.fork(count)
		x.decided[t] = v
		x.assume(x.EqInt(t, v))
	}
	return v
}

// maxConcretizedNat is the greatest value on which concretizeNat forks, unless the execution has a wider type.
const maxConcretizedNat = 8

// concretizeNat returns the value on this path of a nat that determines a type or the length of a list.
func (x *execution) concretizeNat(t *term.Term) int {
	if _, isDecided := x.decided[t]; isDecided || t.IsConst() {
		return x.forkOnValue(t, 0, 0)
	}
	for _, v := range term.Variables(t) {
		x.concretizeTypeVariable(v)
	}
	if t.Op == term.Ite && x.forkOnCondition(t.Args[0]) {
		return x.concretizeNat(t.Args[1])
	}
	if t.Op == term.Ite {
		return x.concretizeNat(t.Args[2])
	}
	limit := maxConcretizedNat
	for _, c := range x.region.constraints {
		limit = max(limit, c.shape.Len, c.length)
		if c.scalar != nil {
			limit = max(limit, c.scalar.Bits)
		}
	}
	if x.forkOnCondition(x.Apply(term.ULT, x.makeNat(limit), t)) {
		panic(unsupportedPath(fmt.Sprintf("it computes a width or a length that may be negative or above %d", limit)))
	}
	return x.forkOnValue(t, 0, limit+1)
}

// aliasSet equates placeholders, by ID, with other types. An execution that compares two types that may be equal takes
// them to be different, and schedules an execution in which one is an alias of the other.
type aliasSet struct {
	scalars map[int]*ir.Type
	shapes  map[int]ir.Shape
}

// union returns the aliases of both sets.
func (s aliasSet) union(other aliasSet) aliasSet {
	result := aliasSet{map[int]*ir.Type{}, map[int]ir.Shape{}}
	for _, part := range []aliasSet{s, other} {
		maps.Copy(result.scalars, part.scalars)
		maps.Copy(result.shapes, part.shapes)
	}
	return result
}

// formatKey returns a string that identifies the set.
func (s aliasSet) formatKey() string {
	var key []byte
	for _, id := range slices.Sorted(maps.Keys(s.scalars)) {
		key = fmt.Appendf(key, "%d=%p,", id, s.scalars[id])
	}
	return string(fmt.Append(key, s.shapes))
}
