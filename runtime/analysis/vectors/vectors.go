// Package vectors computes which lanes of a vector an op demands, and where lanes come from. A set of lanes is a bit
// mask, in which a scalar is lane 0.
package vectors

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// MaxLanes is the lane count of the longest vector whose lanes a mask distinguishes.
const MaxLanes = 64

// allLanes is the mask of every lane, also of a vector with more than MaxLanes.
const allLanes = ^uint64(0)

func fitsInMask(t *ir.Type) bool { return t.Lanes() > 0 && t.Lanes() <= MaxLanes }

func getLaneMask(t *ir.Type) uint64 {
	if fitsInMask(t) {
		return query.LowBits(t.Lanes())
	}
	return allLanes
}

// getConstantLane returns the lane that a constant index selects, or MaxLanes if it is out of range.
func getConstantLane(index *ir.Value) (lane int, ok bool) {
	n, ok := index.SplatValue()
	lane = n.LimitedValue(MaxLanes)
	return lane, ok && (lane < MaxLanes || !index.Type.Index)
}

// IsLanewise reports whether each lane of op's result depends only on the same lane of its operands, or on scalars.
func IsLanewise(op *ir.Op) bool { return op.Def.Is(ir.Lanewise) || op.Def.Kind == ir.GEP }

// MovesLanes reports whether op only copies lanes of its operands to its result.
func MovesLanes(op *ir.Op) bool {
	kind := op.Def.Kind
	return kind == ir.ExtractElement || kind == ir.InsertElement || kind == ir.ShuffleVector || kind == ir.Broadcast
}

// DemandedLanes returns the lanes of operand i that can affect the demanded lanes of op's result, or cause undefined
// behavior.
func DemandedLanes(op *ir.Op, i int, demanded uint64) uint64 {
	operandType := op.Args[i].Type
	all := getLaneMask(operandType)
	if op.Effects != 0 || op.Def.Is(ir.MayTrap) || op.Flags&ir.Annotated != 0 ||
		!fitsInMask(operandType) || !fitsInMask(op.Type) {
		return all
	}
	demanded &= getLaneMask(op.Type)
	if demanded == 0 {
		return 0
	}
	switch kind := op.Def.Kind; {
	case kind == ir.InsertElement && i < 2:
		return computeDemandedByInsert(op, i, demanded)
	case operandType.Kind != ir.Vector:
	case kind == ir.ExtractElement:
		if lane, ok := getConstantLane(op.Args[1]); ok {
			return 1 << lane & all
		}
	case kind == ir.ShuffleVector:
		return computeDemandedByShuffle(op, i, demanded)
	case kind == ir.Bitcast:
		return scaleLaneMask(demanded, op.Type.Lanes(), operandType.Lanes())
	case kind == ir.Select && i > 0:
		return demanded & getSelectableLanes(op.Args[0], i == 1)
	case (IsLanewise(op) || kind == ir.Phi || kind == ir.Freeze) && operandType.SameShape(op.Type):
		return demanded
	}
	return all
}

func computeDemandedByInsert(insert *ir.Op, i int, demanded uint64) uint64 {
	lane, isConstant := getConstantLane(insert.Args[2])
	switch isScalar := i == 1; {
	case isConstant && isScalar:
		return demanded >> lane & 1
	case isConstant:
		return demanded &^ (1 << lane)
	case isScalar:
		return 1
	}
	return demanded
}

func computeDemandedByShuffle(shuffle *ir.Op, i int, demanded uint64) (lanes uint64) {
	for lane, maskElement := range shuffle.List {
		source := maskElement - i*shuffle.Args[0].Type.Len
		if demanded>>lane&1 != 0 && source >= 0 && source < shuffle.Args[i].Type.Len {
			lanes |= 1 << source
		}
	}
	return lanes
}

// scaleLaneMask maps a mask over fromCount lanes to the lanes that overlap them in a vector of the same size with
// toCount lanes.
func scaleLaneMask(mask uint64, fromCount, toCount int) (lanes uint64) {
	for lane := range fromCount {
		if mask>>lane&1 != 0 {
			start, end := lane*toCount/fromCount, ((lane+1)*toCount+fromCount-1)/fromCount
			lanes |= query.LowBits(end) &^ query.LowBits(start)
		}
	}
	return lanes
}

// getSelectableLanes returns the lanes in which condition may be isTrue.
func getSelectableLanes(condition *ir.Value, isTrue bool) uint64 {
	lanes := allLanes
	if condition.Const != nil && condition.Type.Kind == ir.Vector {
		opposite := int(ir.Bool(!isTrue).Uint64())
		for lane := range condition.Type.Len {
			if element := condition.Elem(lane); element != nil && element.Is(opposite) {
				lanes &^= 1 << lane
			}
		}
	}
	return lanes
}

// maxSourceDepth limits the inserts and shuffles that VisitSources looks through.
const maxSourceDepth = 16

// VisitSources calls visit for values that together contain all lanes of v, and for poison if an op on the way may
// make a lane poison.
func VisitSources(v *ir.Value, visit func(*ir.Value)) {
	visitLaneSources(v, allLanes, maxSourceDepth, visit)
}

func visitLaneSources(v *ir.Value, demanded uint64, depth int, visit func(*ir.Value)) {
	op := v.Op
	switch {
	case v.Const != nil && v.Const.Kind == ir.ListConst && v.Type.Kind == ir.Vector && fitsInMask(v.Type):
		for lane, element := range v.Const.Elems {
			if demanded>>lane&1 != 0 {
				visit(element)
			}
		}
		return
	case op == nil || depth <= 0 || !MovesLanes(op) || op.Flags != 0 && depth < maxSourceDepth:
		visit(v)
		return
	}
	sourceCount := 1
	switch op.Def.Kind {
	case ir.ShuffleVector:
		sourceCount = 2
		depth /= 2
		for lane, maskElement := range op.List {
			if maskElement < 0 && (demanded>>lane&1 != 0 || lane >= MaxLanes) {
				visit(v.Type.Poison())
			}
		}
	case ir.InsertElement, ir.ExtractElement:
		sourceCount = len(op.Args) - 1
		laneCount := op.Args[0].Type.Len
		if index, ok := op.Args[sourceCount].SplatValue(); !ok || index.LimitedValue(laneCount) == laneCount {
			visit(v.Type.Poison())
		}
	}
	for i, operand := range op.Args[:sourceCount] {
		switch lanes := DemandedLanes(op, i, demanded); {
		case lanes == 0:
		case op.Def.Kind == ir.InsertElement && i == 1:
			visit(operand)
		default:
			visitLaneSources(operand, lanes, depth-1, visit)
		}
	}
}
