package mine

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// extractor finds the fragments of functions. It is not safe for concurrent use.
type extractor struct {
	operations *operationTable
	analyses   analysis.State
	// record receives the key of each fragment, which is valid during the call, and the root.
	record func(key []byte, root *ir.Op)

	// selected holds the ops of the current fragment, root first. frontier holds those that could be added.
	selected, frontier []*ir.Value
	// values has the value of each node of fragment.
	values   []*ir.Value
	fragment fragment
	key      []byte

	// The facts at the current root.
	factsByValue    map[*ir.Value][]fact
	relationsByPair map[[2]*ir.Value][]ir.Pred
}

func newExtractor(table *ir.Table, record func(key []byte, root *ir.Op)) *extractor {
	return &extractor{
		operations:      newOperationTable(table),
		record:          record,
		factsByValue:    map[*ir.Value][]fact{},
		relationsByPair: map[[2]*ir.Value][]ir.Pred{},
	}
}

// extractFunction records every fragment of every reachable op of f.
func (e *extractor) extractFunction(f *ir.Func) {
	if f.NoOpt {
		return
	}
	e.analyses.Reset(f)
	for op := range f.Ops() {
		root := &op.Value
		if e.findOperation(root) == nil || root.IsUnused() || !e.analyses.DomTree().IsReachable(op.Block) {
			continue
		}
		e.analyses.SetContextOp(op)
		clear(e.factsByValue)
		clear(e.relationsByPair)
		e.selected = e.selected[:0]
		e.frontier = append(e.frontier[:0], root)
		e.extendSelection(0)
	}
}

// extendSelection records each fragment that adds to e.selected some of e.frontier[start:] and their operands.
func (e *extractor) extendSelection(start int) {
	end := len(e.frontier)
	for i := start; i < end && len(e.selected) < maxFragmentOps; i++ {
		v := e.frontier[i]
		e.selected = append(e.selected, v)
		for _, arg := range v.Op.Args {
			if !slices.Contains(e.frontier, arg) && e.findOperation(arg) != nil {
				e.frontier = append(e.frontier, arg)
			}
		}
		e.recordSelection()
		e.extendSelection(i + 1)
		e.selected = e.selected[:len(e.selected)-1]
		e.frontier = e.frontier[:end]
	}
}

// convertType returns the type of a lane of t, if fragments support it.
func convertType(t *ir.Type) (_ valueType, isSupported bool) {
	if t.Kind == ir.Pointer {
		return pointerType, t.Space == 0
	}
	return valueType(t.Bits), t.Scalar.Kind == ir.Integer && !t.Index && t.Bits > 0 && t.Bits <= int(maxIntType)
}

func isVariable(v *ir.Value) bool { return !v.IsConst() }

// findOperation returns the LLVM operation that computes one lane of v, or nil if v can only be an input.
func (e *extractor) findOperation(v *ir.Value) *operation {
	op := v.Op
	if op == nil || op.Effects != 0 || !slices.ContainsFunc(op.Args, isVariable) {
		return nil
	}
	def := e.operations.dialect.Op(v.Code)
	if !isEvaluable(def) {
		return nil
	}
	s := signature{def: def, flags: op.Flags & def.Flags &^ (ir.Annotated | ir.FastMath), predicate: op.Pred}
	if isAddressOp(def.Kind) && !hasFlatAddress(op.Args[0].Type) || def.Kind == ir.GEP && len(op.Args) != 2 {
		return nil
	}
	if def.Kind == ir.GEP {
		s.stride = op.Attrs.Elem.Size()
	}
	var isSupported bool
	s.resultType, isSupported = convertType(v.Type)
	if !isSupported {
		return nil
	}
	for _, arg := range op.Args {
		s.operandType, isSupported = convertType(arg.Type)
		if !isSupported || !arg.Type.SameShape(v.Type) || arg.IsPoison() || arg.IsUndef() {
			return nil
		}
	}
	return e.operations.internOperation(s)
}

// recordSelection records the fragment of the ops in e.selected, unless it has too many inputs.
func (e *extractor) recordSelection() {
	e.values = e.values[:0]
	e.fragment.nodes = e.fragment.nodes[:0]
	e.fragment.facts = e.fragment.facts[:0]
	root := e.selected[0]
	e.addValue(root)
	if len(e.values)-len(e.selected) > maxFragmentInputs {
		return
	}
	e.addFacts()
	e.key = appendFragment(e.key[:0], &e.fragment)
	e.record(e.key, root.Op)
}

// addValue adds the nodes for v and its operands to e.fragment, and returns the operand that refers to v.
func (e *extractor) addValue(v *ir.Value) operand {
	if index := slices.Index(e.values, v); index >= 0 {
		return operand{index: index}
	}
	if number, isSplat := v.SplatValue(); isSplat {
		return newConstant(number.Uint64())
	}
	if v.IsZero() {
		return newConstant(0)
	}
	var n node
	if slices.Contains(e.selected, v) {
		n = e.convertOp(v)
	} else {
		n.typ, _ = convertType(v.Type)
	}
	e.values = append(e.values, v)
	e.fragment.nodes = append(e.fragment.nodes, n)
	return operand{index: len(e.values) - 1}
}

// convertOp adds the operands of the selected op v in canonical order, and returns the node for v.
func (e *extractor) convertOp(v *ir.Value) node {
	o := e.findOperation(v)
	var args [maxOperands]*ir.Value
	copy(args[:], v.Op.Args)
	if o.def.Is(ir.Commutative) && e.compareStructure(args[0], args[1], maxFragmentOps) > 0 {
		args[0], args[1] = args[1], args[0]
		swapped := o.signature
		swapped.predicate = o.predicate.Swap()
		o = e.operations.internOperation(swapped)
	}
	n := newOpNode(o)
	for i, arg := range args[:o.operandCount] {
		n.operands[i] = e.addValue(arg)
	}
	internalUseCount := 0
	for _, user := range e.selected {
		for _, arg := range user.Op.Args {
			if arg == v {
				internalUseCount++
			}
		}
	}
	n.isShared = v != e.selected[0] && v.CountUses(internalUseCount+1) > internalUseCount
	return n
}

// compareStructure orders the operands of a commutative op: ops by name and operands, then inputs, then constants.
func (e *extractor) compareStructure(a, b *ir.Value, depth int) int {
	const opRank, inputRank, constantRank = 0, 1, 2
	getRank := func(v *ir.Value) int {
		switch {
		case v.IsConst():
			return constantRank
		case slices.Contains(e.selected, v):
			return opRank
		}
		return inputRank
	}
	rank := getRank(a)
	if order := cmp.Compare(rank, getRank(b)); order != 0 || rank != opRank || depth == 0 {
		return order
	}
	if order := cmp.Compare(e.findOperation(a).def.Name, e.findOperation(b).def.Name); order != 0 {
		return order
	}
	return slices.CompareFunc(
		a.Op.Args,
		b.Op.Args,
		func(a, b *ir.Value) int { return e.compareStructure(a, b, depth-1) },
	)
}

// addFacts sets the facts of e.fragment: those of each input, then the relations between inputs.
func (e *extractor) addFacts() {
	f := &e.fragment
	// Only a select can have a result that is not poison where an input is.
	hasSelect := slices.ContainsFunc(e.selected, func(v *ir.Value) bool { return v.OpKind() == ir.Select })
	for i, v := range e.values {
		if !f.nodes[i].isInput() {
			continue
		}
		facts, isCached := e.factsByValue[v]
		if !isCached {
			facts = computeValueFacts(&e.analyses, v, f.nodes[i].typ)
			e.factsByValue[v] = facts
		}
		for _, known := range facts {
			known.input = i
			f.facts = append(f.facts, known)
		}
		if hasSelect && e.analyses.Poison.IsNotPoison(v) && e.analyses.Poison.IsNotUndef(v) {
			f.facts = append(f.facts, fact{kind: wellDefinedFact, input: i, other: newConstant(0)})
		}
	}
	for i, a := range e.values {
		for k, b := range e.values[:i] {
			if f.nodes[i].isInput() && f.nodes[k].isInput() && a.Type == b.Type && f.nodes[i].typ != boolType {
				for _, predicate := range e.getRelations(b, a) {
					f.facts = append(f.facts, fact{input: k, predicate: predicate, other: operand{index: i}})
				}
			}
		}
	}
}

func (e *extractor) getRelations(a, b *ir.Value) []ir.Pred {
	pair := [2]*ir.Value{a, b}
	relations, isCached := e.relationsByPair[pair]
	if !isCached {
		relations = computeRelations(&e.analyses, a, b)
		e.relationsByPair[pair] = relations
	}
	return relations
}
