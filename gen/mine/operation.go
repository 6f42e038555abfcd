package mine

import (
	"github.com/rulegen/rulegen/ir"
)

// signature identifies an op apart from its operands.
type signature struct {
	def       *ir.OpDef
	flags     ir.Flags
	predicate ir.Pred
	// operandType is the type of every operand, except for the first of a select or a getelementptr.
	operandType, resultType valueType
	// stride is the element size of a getelementptr in bytes, and 0 for other ops.
	stride int
}

func (s *signature) getOperandType(position int) valueType {
	switch {
	case s.def.Kind == ir.Select && position == 0:
		return boolType
	case s.def.Kind == ir.GEP && position == 0:
		return pointerType
	}
	return s.operandType
}

func (s *signature) getAttrs(context *ir.Context) ir.Attrs {
	if s.def.Kind == ir.GEP {
		return ir.Attrs{Elem: getStrideType(context, s.stride)}
	}
	return ir.Attrs{Pred: s.predicate}
}

// hasValidAttributes reports whether s has the predicate, stride and widths that its op needs, and no others.
func (s *signature) hasValidAttributes() bool {
	kind := s.def.Kind
	hasPredicate := s.predicate != 0
	if hasPredicate != (kind == ir.ICmp) || hasPredicate && ir.IntPredNames[s.predicate] == "" {
		return false
	}
	if kind == ir.GEP {
		return s.stride >= 1 && s.stride <= maxStride && s.operandType == maxIntType
	}
	return s.stride == 0 && (kind != ir.PtrToInt || s.resultType == maxIntType)
}

// operation is a well-typed signature, with the evaluator that the op's definition gives.
type operation struct {
	signature
	operandCount int
	// prototype gives the evaluator the flags, predicate and types.
	prototype ir.Op
	// arithmetic is set for a getelementptr.
	arithmetic addressArithmetic
}

// operationTable interns operations. It is not safe for concurrent use.
type operationTable struct {
	dialect    *ir.Dialect
	context    *ir.Context
	defsByName map[string]*ir.OpDef
	operations map[signature]*operation
}

func newOperationTable(table *ir.Table) *operationTable {
	t := &operationTable{
		dialect:    table.Dialect("llvm"),
		context:    ir.NewContext(),
		defsByName: map[string]*ir.OpDef{},
		operations: map[signature]*operation{},
	}
	for _, def := range t.dialect.Ops {
		t.defsByName[def.Name] = def
	}
	return t
}

// internOperation returns the operation for s, or nil if s is ill typed or its op has no deterministic evaluator.
func (t *operationTable) internOperation(s signature) *operation {
	o, isCached := t.operations[s]
	if !isCached {
		o = t.newOperation(s)
		t.operations[s] = o
	}
	return o
}

func (t *operationTable) newOperation(s signature) *operation {
	if !isEvaluable(s.def) || !s.def.Flags.Has(s.flags) || !s.hasValidAttributes() {
		return nil
	}
	o := &operation{signature: s}
	o.operandCount, _ = s.def.Arity()
	if s.def.Kind == ir.GEP {
		o.operandCount++
		o.arithmetic = t.newAddressArithmetic(s.flags)
	}
	args := make([]*ir.Value, o.operandCount)
	for i := range args {
		args[i] = s.getOperandType(i).toIRType(t.context).Poison()
	}
	resultType := s.resultType.toIRType(t.context)
	if s.def.Infer == nil {
		o.prototype.Type = resultType
	}
	isWellTyped := o.prototype.InitDetached(t.context, s.def, s.flags, s.getAttrs(t.context), args)
	if !isWellTyped || o.prototype.Type != resultType {
		return nil
	}
	return o
}

// isEvaluable reports whether def, which may be nil, is a pure and deterministic op that test vectors support.
func isEvaluable(def *ir.OpDef) bool {
	if def != nil && isAddressOp(def.Kind) {
		return true
	}
	if def == nil || def.Effects != 0 || len(def.Results) != 1 || def.Results[0].Eval == nil || def.Kind == ir.Freeze {
		return false
	}
	operandCount, isVariadic := def.Arity()
	attributeCount := len(def.Params) - operandCount
	return !isVariadic && operandCount > 0 && operandCount <= maxOperands &&
		(attributeCount == 0 || def.Kind == ir.ICmp)
}

// testVector holds the value of each node for one assignment of the inputs.
type testVector struct {
	values   [maxNodes]uint64
	poisoned nodeSet
}

func (v *testVector) getValue(o operand) uint64 {
	if o.isConstant() {
		return o.constant
	}
	return v.values[o.index]
}

func (v *testVector) setValue(index int, value uint64, isPoison bool) {
	v.values[index] = value
	v.poisoned &^= 1 << index
	if isPoison {
		v.poisoned |= 1 << index
	}
}

func (v *testVector) isPoison(o operand) bool { return !o.isConstant() && v.poisoned.contains(o.index) }

// evaluator evaluates ops through their definitions. It is not safe for concurrent use.
type evaluator struct{ lane ir.Lane }

// evaluateNode stores the result of the op n in vector at index. It returns false on undefined behavior.
func (e *evaluator) evaluateNode(n *node, vector *testVector, index int) bool {
	o := n.operation
	if isAddressOp(o.def.Kind) {
		value, isPoison := e.evaluateAddress(n, vector)
		vector.setValue(index, value, isPoison)
		return true
	}
	lane := &e.lane
	lane.Op = &o.prototype
	isPoison := false
	for i, arg := range n.operands[:o.operandCount] {
		lane.Args[i] = ir.Uint(o.getOperandType(i).getBitWidth(), vector.getValue(arg))
		lane.IsPoison[i] = vector.isPoison(arg)
		isPoison = isPoison || lane.IsPoison[i] && o.def.PropagatesPoison>>i&1 != 0
	}
	o.def.Results[0].Eval(lane)
	vector.setValue(index, lane.Value.Uint64(), isPoison || lane.Poison)
	return !lane.Undefined
}
