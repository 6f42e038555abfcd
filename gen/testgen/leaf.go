package testgen

import (
	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/localsearch"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// This file builds constants and inputs. Facts about an input come only from constructs that LLVM's ValueTracking
// also analyzes: masks, shifts, noundef, nofpclass and llvm.assume.

// buildLeaf returns the value for a pattern that has no operands, or nil if it has no type.
func (b *inputBuilder) buildLeaf(at occurrence) *ir.Value {
	p := at.node
	isList := p.Var.Kind == builtin.Values && !b.isUnderEach[p]
	if !isList && b.model.Source.Elems[p.Type.Elem].Class == types.Other {
		return b.buildSuccessor(p)
	}
	t := b.chooseType(p.Type)
	if isList && !b.isUnderPhi && t != nil && t.Scalar.Kind == ir.Pointer {
		t = t.Context.Int(64) // the indices of a getelementptr have no type variable
	}
	switch {
	case t == nil:
		return nil
	case b.isSet(p, mismatchRole) && p.Kind == types.Literal:
		return t.Int(p.Int + 2 - t.Bits%2)
	case b.isSet(p, mismatchRole) && p.Kind == types.Same && p.Earlier.Constant:
		return b.chooseConstant(at, t)
	case b.isSet(p, mismatchRole):
		return b.AddParameter(t, "other", ir.Facts{})
	}
	switch p.Kind {
	case types.Poison:
		return t.Poison()
	case types.Undef:
		return t.Undef()
	case types.Zero:
		return t.Zero()
	case types.Literal:
		return b.buildConstant(t, func(int) ir.Num { return ir.Int(t.Bits, p.Int) })
	case types.Number:
		return b.chooseConstant(at, t)
	}
	return b.buildArgument(at, t)
}

// buildSuccessor returns the label of a new block that has a side effect of its own.
func (b *inputBuilder) buildSuccessor(p *types.Pattern) *ir.Value {
	block, context := b.AppendBlock(b.Names[p]), b.Func.Context
	b.createCall(getBuilder(block), concrete.UsePrefix, context.Int(8).Int(int(block.ID)), context.Void())
	b.AppendReturn(block)
	return &block.Label
}

// buildConstant returns the constant of type t with the lanes of computeLane, or nil if t has no numbers.
func (b *inputBuilder) buildConstant(t *ir.Type, computeLane func(lane int) ir.Num) *ir.Value {
	switch {
	case t.Bits == 0:
		return nil
	case t.Kind != ir.Vector:
		return t.Number(computeLane(0))
	}
	lanes := make([]*ir.Value, t.Lanes())
	for i := range lanes {
		lanes[i] = t.Elem.Number(computeLane(i))
	}
	if b.isSet(nil, poisonLaneRole) && len(lanes) > 1 {
		lanes[len(lanes)-1] = t.Elem.Poison()
	}
	return t.List(lanes)
}

// chooseConstant returns a constant in which the odd lanes have one number and the even lanes another, by default the
// same.
func (b *inputBuilder) chooseConstant(at occurrence, t *ir.Type) *ir.Value {
	if _, ok := b.defaultNumbers[at]; !ok {
		b.defaultNumbers[at] = len(b.defaultNumbers)
	}
	return b.buildConstant(t, func(lane int) ir.Num {
		numbers := b.ListNumbers(t)
		k := key{node: at.node, role: numberRole, element: at.element}
		index := b.chooseValue(k, len(numbers), b.defaultNumbers[at])
		if lane%2 == 1 {
			k.index = 1
			index = b.chooseValue(k, len(numbers), index)
		}
		return numbers[index]
	})
}

// excludedFloatClasses holds the nofpclass attribute for each value of a definitionRole variable.
var excludedFloatClasses = func() []uint16 {
	const (
		nan       = ir.SignalingNaN | ir.QuietNaN
		infinity  = ir.NegInf | ir.PosInf
		zero      = ir.NegZero | ir.PosZero
		subnormal = ir.NegSubnormal | ir.PosSubnormal
		negative  = ir.NegInf | ir.NegNormal | ir.NegSubnormal | ir.NegZero
		positive  = ir.PosInf | ir.PosNormal | ir.PosSubnormal | ir.PosZero
	)
	return []uint16{
		0, nan, infinity, ir.NegZero, zero, nan | infinity, negative, nan | negative, nan | positive,
		nan | infinity | zero | subnormal, nan | infinity | zero | subnormal | negative,
	}
}()

// integerDefinitions lists the ways to define an integer input from a parameter and a constant. [ir.UnknownKind] is the
// constant itself.
var integerDefinitions = []ir.OpKind{ir.And, ir.Or, ir.AShr, ir.Shl, ir.UnknownKind}

// buildArgument returns an input of type t: a parameter, an op on a parameter, or a constant.
func (b *inputBuilder) buildArgument(at occurrence, t *ir.Type) *ir.Value {
	p, name := at.node, b.Names[at.node]
	getKey := func(r role) key { return key{node: p, role: r, element: at.element} }
	facts := ir.Facts{NoUndef: b.chooseBool(getKey(noUndefRole))}
	entry := getBuilder(b.Body.Entry()).Named(name)
	switch {
	case b.isSet(p, opaqueRole):
		return b.createCall(entry, concrete.IdentityPrefix, b.AddParameter(t, name+"_arg", facts), t)
	case t.Scalar.Kind == ir.Float:
		index := b.chooseValue(getKey(definitionRole), len(excludedFloatClasses)+1, 0)
		if index == len(excludedFloatClasses) {
			return b.chooseConstant(at, t)
		}
		facts.NoFPClass = excludedFloatClasses[index]
		return b.AddParameter(t, name, facts)
	case t.Scalar.Kind != ir.Integer:
		return b.AddParameter(t, name, facts)
	}
	numbers := b.ListNumbers(t)
	numbers = numbers[:min(len(numbers), localsearch.FrequentValueCount)]
	definition := b.chooseValue(getKey(definitionRole), 1+len(integerDefinitions)*localsearch.FrequentValueCount, 0) - 1
	if definition < 0 {
		return b.AddParameter(t, name, facts)
	}
	kind, numberIndex := integerDefinitions[definition%len(integerDefinitions)], definition/len(integerDefinitions)
	constant := t.Number(numbers[numberIndex%len(numbers)])
	switch {
	case kind == ir.UnknownKind:
		return b.chooseConstant(at, t)
	case t.Bits == 1:
		return b.buildComparison(t, entry, numberIndex)
	}
	parameter := b.AddParameter(t, name+"_arg", facts)
	switch {
	case kind == ir.Shl:
		return b.createOp(entry.Flags(ir.NUW), kind, ir.Attrs{}, t.Int(1), parameter)
	case kind == ir.AShr && constant.Const.Num.LimitedValue(t.Bits) == t.Bits:
		return parameter
	case kind == ir.And:
		if setBits := b.chooseValue(getKey(setBitsRole), 1+len(numbers), 0); setBits > 0 {
			parameter = b.createOp(entry.Named(name+"_set"), ir.Or, ir.Attrs{}, parameter, t.Number(numbers[setBits-1]))
		}
	}
	return b.createOp(entry, kind, ir.Attrs{}, parameter, constant)
}

// buildComparison defines an input of the boolean type t as a comparison. All of them compare one parameter, so that
// one may imply another.
func (b *inputBuilder) buildComparison(t *ir.Type, at ir.Builder, variant int) *ir.Value {
	shared := occurrence{element: t.Lanes()}
	if b.values[shared] == nil {
		b.values[shared] = b.AddParameter(t.WithScalar(t.Context.Int(8)), "n", ir.Facts{})
	}
	predicates, compared := []ir.Pred{ir.ULT, ir.UGT}, b.values[shared]
	bound := compared.Type.Int(10 + 10*(variant/len(predicates)))
	return b.createOp(at, ir.ICmp, ir.Attrs{Pred: predicates[variant%len(predicates)]}, compared, bound)
}

// buildAssumptions inserts before the root the llvm.assume that the assignment selects for each assumable query.
func (b *inputBuilder) buildAssumptions() {
	at := ir.Builder{}.Before(b.root.Op).Named("fact")
	for i, query := range b.assumableQueries {
		isComparison := len(query.Args) > 1
		node := b.FindNode(query.Args[min(len(query.Args)-1, 1)])
		subject := b.values[occurrence{node, 0}]
		if node == nil || subject == nil || subject == b.root || subject.Type.Kind == ir.Vector || b.hasPhi {
			continue
		}
		k, condition := key{node: node, role: assumptionRole, index: i}, subject
		switch {
		case isComparison:
			condition = b.buildAssumedComparison(at, k, subject, query.Args[2])
		case !b.chooseBool(k):
			continue
		case query.Calls(builtin.IsFalse):
			condition = b.createOp(at, ir.Xor, ir.Attrs{}, subject, subject.Type.Int(1))
		}
		b.createOp(at, ir.Assume, ir.Attrs{}, condition)
	}
}

// buildAssumedComparison returns the comparison of left with right that the variable k selects, or nil for none.
func (b *inputBuilder) buildAssumedComparison(at ir.Builder, k key, left *ir.Value, right *types.Expr) *ir.Value {
	predicates := concrete.ListPredicates(ir.IntPred)
	index := b.chooseValue(k, 1+len(predicates), 0) - 1
	if index < 0 {
		return nil
	}
	rightValue := left.Type.Zero()
	if node := b.FindNode(right); node != nil {
		rightValue = b.values[occurrence{node, 0}]
	} else if left.Type.Bits > 0 {
		rightValue = b.chooseConstant(occurrence{k.node, 1 + k.index}, left.Type)
	}
	if rightValue == b.root || left.IsConst() {
		return nil
	}
	return b.createOp(at, ir.ICmp, ir.Attrs{Pred: predicates[index]}, left, rightValue)
}
