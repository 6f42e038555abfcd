package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// caseSummary holds the syntactic properties of a case that guide its exploration.
type caseSummary struct {
	// typeLiterals lists the literals that may refer to a width or a length, and laneLiterals those that may refer to
	// a lane count.
	typeLiterals, laneLiterals []int
	// namesIndex means that the case mentions MLIR's index, and mayMatchIndex that it can apply to a dialect with it.
	namesIndex, mayMatchIndex bool
	namesDefaultPointer       bool
	hasBitcast                bool
	readsNumbers              bool
	usesTestFormats           bool
	// readsTypeLayout means that the case can tell an array from a struct.
	readsTypeLayout bool
	readsFieldCount bool
	readsStoreSize  bool
	// laneIndexCount is the number of extractelement and insertelement ops.
	laneIndexCount int
	// requiredConditions is the set of conditions that hold whenever the guards do.
	requiredConditions map[*types.Expr]bool
	// isLengthIndependent means that operand lists of up to maxIndependentLength entries represent all lengths.
	isLengthIndependent bool
}

// MayMatchIndex reports whether the case c of program can apply to a dialect that has MLIR's index type.
func MayMatchIndex(program *types.Program, c *types.Case) bool {
	hasIndex := func(dialect *types.Dialect) bool { return dialect.Name != "llvm" && dialect.Prefix != "llvm" }
	if hasIndex(program.Dialects[c.Root.Dialect]) {
		return true
	}
	// A rule that does not reduce the op count applies to its own dialect only.
	mayMatch := c.Created < c.Matched || c.Rule.Shrinks
	c.Pattern.Walk(func(p *types.Pattern) {
		if mayMatch && p.Kind == types.Op && p.Def.Kind != ir.Phi {
			mayMatch = slices.ContainsFunc(program.Defs, func(def *types.Def) bool {
				return def.Code == p.Def.Code && hasIndex(program.Dialects[def.Dialect])
			})
		}
	})
	return mayMatch
}

func summarizeCase(program *types.Program, c *types.Case) caseSummary {
	s := caseSummary{requiredConditions: map[*types.Expr]bool{}}
	for _, g := range c.Guards {
		s.addRequiredCondition(g.Expr)
	}
	var indexLiterals []int
	readsLaneCount := false
	for _, pattern := range c.Patterns() {
		pattern.Walk(func(p *types.Pattern) {
			switch p.Kind {
			case types.Literal:
				indexLiterals = append(indexLiterals, p.Int+1)
			case types.Elements:
				s.laneLiterals = append(s.laneLiterals, len(p.Args))
			case types.Op:
				s.addOp(p.Def)
			default:
			}
		})
	}
	c.Walk(func(e *types.Expr) {
		s.addExpr(e)
		readsLaneCount = readsLaneCount || e.Calls(builtin.Lanes) || e.Calls(builtin.MinLanes) ||
			e.Calls(builtin.ListLen)
	})
	for _, elem := range c.Elems {
		s.typeLiterals = append(s.typeLiterals, elem.Bits)
		s.laneLiterals = append(s.laneLiterals, elem.Bits)
	}
	// A test format in each of many variables would use up the budget before the real formats.
	const maxTestFormatVariables = 2
	floatElems := slices.DeleteFunc(slices.Clone(c.Elems), func(e types.Elem) bool { return e.Class != types.Float })
	s.usesTestFormats = s.usesTestFormats && len(floatElems) <= maxTestFormatVariables
	s.typeLiterals = slices.DeleteFunc(s.typeLiterals, func(n int) bool { return n < 2 })
	if s.laneIndexCount > 0 {
		s.laneLiterals = append(s.laneLiterals, indexLiterals...)
	}
	for _, n := range s.typeLiterals {
		if readsLaneCount {
			s.laneLiterals = append(s.laneLiterals, n, n+1)
		}
	}
	s.laneLiterals = slices.DeleteFunc(s.laneLiterals, func(n int) bool { return n < 3 || n > maxLaneCount })
	s.mayMatchIndex = s.namesIndex || MayMatchIndex(program, c)
	s.isLengthIndependent = s.checkLengthIndependence(c)
	return s
}

func (s *caseSummary) addRequiredCondition(e *types.Expr) {
	s.requiredConditions[e] = true
	switch e.Form {
	case types.And:
		s.addRequiredCondition(e.Args[0])
		s.addRequiredCondition(e.Args[1])
	case types.All:
		s.addRequiredCondition(e.Args[1])
	default:
	}
}

func (s *caseSummary) addOp(def *types.Def) {
	switch def.Kind {
	case ir.ExtractElement, ir.InsertElement:
		s.laneIndexCount++
	case ir.Bitcast:
		s.hasBitcast = true
	case ir.GEP:
		s.readsTypeLayout = true
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FMA, ir.Sqrt, ir.FPConvert, ir.SIToFP, ir.UIToFP:
		s.usesTestFormats = true
	default:
	}
}

func (s *caseSummary) addExpr(e *types.Expr) {
	switch {
	case e.Form == types.Make || e.Form == types.Try:
		s.addOp(e.Def)
	case e.Form == types.Lane || e.Query != nil && e.Kind == builtin.Num:
		s.readsNumbers = true
	case e.Form == types.Call:
		s.addCall(e)
	}
}

func (s *caseSummary) addCall(e *types.Expr) {
	switch e.Func.ID {
	case builtin.Width, builtin.Lane:
		s.readsNumbers = true
	case builtin.IsIndex, builtin.IndexType:
		s.namesIndex = true
	case builtin.PointerType:
		s.namesDefaultPointer = true
	case builtin.ElementType:
		s.readsTypeLayout = true
	case builtin.StoreSize:
		s.readsStoreSize = true
	case builtin.NumFields:
		s.readsFieldCount = true
	case builtin.NatEq, builtin.NatLT, builtin.NatLE, builtin.NatRem, builtin.IntType, builtin.VectorType:
		for _, arg := range e.Args {
			if arg.Form == types.Lit && arg.Kind == builtin.Nat {
				s.typeLiterals = append(s.typeLiterals, arg.Int)
			}
		}
	default:
	}
}

// maxIndependentLength is the number of entries that a counterexample needs if the case is length-independent: the
// first entry, the entry that control flow selects, and one that falsifies a condition on all entries.
const maxIndependentLength = 3

// checkLengthIndependence reports whether c treats all entries of its operand lists alike. It must use the length of a
// list only as a loop bound or to compare it with another length, and the loop index only to select an entry.
func (s *caseSummary) checkLengthIndependence(c *types.Case) bool {
	isIndependent := true
	for _, pattern := range c.Patterns() {
		pattern.Walk(func(p *types.Pattern) {
			if p.Kind == types.Op && p.Def.Kind == ir.Phi && p.Args[0].Kind == types.Elements {
				isIndependent = false
			}
		})
	}
	loopIndices := map[*types.Var]bool{}
	// typeWitnesses is the set of the first entries of which only the type is read. All entries have that type.
	typeWitnesses := map[*types.Expr]bool{}
	witnessCount := 0
	c.Walk(func(e *types.Expr) {
		if e.Calls(builtin.TypeOf) && e.Args[0].Calls(builtin.ValuesAt) {
			index := e.Args[0].Args[1]
			typeWitnesses[e.Args[0]] = index.Form == types.Lit && index.Int == 0
		}
		isLoop := (e.Form == types.All || e.Form == types.Collect) && e.Args[0].Calls(builtin.ValuesLen)
		if isLoop {
			loopIndices[e.Var] = true
		}
		if (isLoop && e.Form == types.All || e.Calls(builtin.ValuesEq)) && !s.requiredConditions[e] {
			witnessCount++
		}
	})
	c.Walk(func(e *types.Expr) {
		selectsEntry := e.Calls(builtin.ValuesAt) || e.Calls(builtin.PredecessorEnd)
		comparesLengths := e.Calls(builtin.NatEq) && e.Args[0].Calls(builtin.ValuesLen) &&
			e.Args[1].Calls(builtin.ValuesLen)
		if e.Form == types.Make && e.Def.Kind == ir.Phi && e.Args[len(e.Args)-1].Form == types.ListOf {
			isIndependent = false
		}
		for i, arg := range e.Args {
			isLoopBound := i == 0 && (e.Form == types.All || e.Form == types.Collect)
			isLoopIndex := arg.Form == types.Ref && loopIndices[arg.Var]
			if i == 1 && typeWitnesses[e] {
				continue
			}
			if arg.Calls(builtin.ValuesLen) && !isLoopBound && !comparesLengths ||
				isLoopIndex != (selectsEntry && i == 1) {
				isIndependent = false
			}
		}
	})
	return isIndependent && witnessCount <= 1
}
