package candidate

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// factBuilder turns conditions and attributes into facts about the values of a pattern.
type factBuilder struct {
	*Rule
	pattern []NodeID
	// isComplete is false once a condition on a value of the pattern has no equivalent guard.
	isComplete bool
}

// AddFacts adds the facts that the conditions and the attributes of the inputs state about the pattern of e. It
// reports whether they express all that the conditions say about the pattern.
func (e Example) AddFacts() (isComplete bool) {
	b := &factBuilder{Rule: e.Rule, pattern: e.ListPattern(), isComplete: true}
	for _, condition := range e.Conditions {
		b.addCondition(condition.Node, condition.IsTrue)
	}
	for _, id := range e.FilterKind(b.pattern, Input) {
		b.addAttributes(id)
	}
	return b.isComplete
}

func (b *factBuilder) isPatternValue(id NodeID) bool {
	return id != b.Source && b.Nodes[id].Kind != Constant && slices.Contains(b.pattern, id)
}

// GetKind returns the kind of the op id, or UnknownKind for another node.
func (r *Rule) GetKind(id NodeID) ir.OpKind {
	if r.Nodes[id].Kind != Operation {
		return ir.UnknownKind
	}
	return r.Nodes[id].Def.Kind
}

// IsLiteral reports whether the node id is the integer value at every width.
func (r *Rule) IsLiteral(id NodeID, value int) bool {
	term := r.Nodes[id].Term
	return term != nil && term.Kind == expr.Literal && term.Value.Format() == ir.NotFloat && term.Value.Is(value) &&
		len(r.Nodes[id].Lanes) == 1
}

// MatchLogic matches an and or an or of i1 values, bitwise or as a select.
func (r *Rule) MatchLogic(id NodeID) (operands []NodeID, isAnd, ok bool) {
	args := r.Nodes[id].Args
	switch kind := r.GetKind(id); {
	case r.Nodes[id].Class != expr.Bool:
	case kind == ir.And || kind == ir.Or:
		return args, kind == ir.And, true
	case kind != ir.Select || !isSameType(r.Nodes[args[0]].Type, r.Nodes[id].Type):
	case r.IsLiteral(args[2], 0):
		return args[:2], true, true
	case r.IsLiteral(args[1], -1):
		return []NodeID{args[0], args[2]}, false, true
	}
	return nil, false, false
}

// AddNumber adds a constant with the type of the node like.
func (r *Rule) AddNumber(like NodeID, value ir.Num) NodeID {
	return r.AddConstant(r.Nodes[like].Type.Number(value))
}

// AddOperation adds an op of the given kind, with the type of its first operand.
func (r *Rule) AddOperation(kind ir.OpKind, args ...NodeID) NodeID {
	return r.AddNode(Node{Kind: Operation, Type: r.Nodes[args[0]].Type, Def: r.FindDef(kind), Args: args})
}

// AddComparison adds the integer comparison `left predicate right`.
func (r *Rule) AddComparison(predicate ir.Pred, left, right NodeID) NodeID {
	t := r.Nodes[left].Type
	return r.AddNode(Node{
		Kind: Operation, Type: t.WithScalar(t.Context.Int(1)), Def: r.FindDef(ir.ICmp),
		Attrs: ir.Attrs{Pred: predicate}, Args: []NodeID{left, right},
	})
}

func (b *factBuilder) addCondition(id NodeID, isTrue bool) {
	node := b.Nodes[id]
	operands, isAnd, isLogic := b.MatchLogic(id)
	predicate := node.Attrs.Pred
	switch kind := b.GetKind(id); {
	case node.Kind == Constant:
	case isLogic && isAnd == isTrue:
		for _, operand := range operands {
			b.addCondition(operand, isTrue)
		}
	case kind == ir.Xor && b.IsLiteral(node.Args[1], -1):
		b.addCondition(node.Args[0], !isTrue)
	case b.isPatternValue(id):
		template := "holds($1)"
		if !isTrue {
			template = "holds(not($1))"
		}
		condition := b.AddComparison(ir.EQ, id, b.AddNumber(id, ir.Bool(isTrue)))
		b.Facts = append(b.Facts, Fact{Template: template, Operands: []NodeID{id}, Condition: condition})
	case kind == ir.ICmp && isTrue:
		b.addComparison(predicate, node.Args[0], node.Args[1])
	case kind == ir.ICmp:
		b.addComparison(predicate.Inverse(), node.Args[0], node.Args[1])
	case kind == ir.FCmp && isTrue:
		b.addFloatComparison(predicate, node.Args[0], node.Args[1])
	case kind == ir.FCmp:
		b.addFloatComparison(predicate^(ir.Unordered|ir.Less|ir.Greater|ir.Equal), node.Args[0], node.Args[1])
	default:
		b.skipCondition(id)
	}
}

func (b *factBuilder) skipCondition(operands ...NodeID) {
	if slices.ContainsFunc(b.ListReachable(operands...), b.isPatternValue) {
		b.isComplete = false
	}
}

// getLiteral returns the number of the node id, if it is a scalar or splat literal.
func (r *Rule) getLiteral(id NodeID) (value ir.Num, ok bool) {
	node := &r.Nodes[id]
	if node.Term == nil || node.Term.Kind != expr.Literal || len(node.Lanes) != 1 {
		return value, false
	}
	return node.Lanes[0], true
}

func (b *factBuilder) addComparison(predicate ir.Pred, left, right NodeID) {
	if b.Nodes[left].Kind == Constant || !b.isPatternValue(left) && b.isPatternValue(right) {
		left, right = right, left
		predicate = predicate.Swap()
	}
	bound, isLiteral := b.getLiteral(right)
	isEquality := predicate == ir.EQ || predicate == ir.NE
	switch {
	case b.isPatternValue(left) && isLiteral && !isEquality:
		b.addBound(predicate, left, bound)
	case b.isPatternValue(left):
		name := ir.IntPredNames[predicate]
		b.Facts = append(b.Facts, Fact{
			Template: "holds(icmp(" + name + ", $1, $2))", Binder: "dominatingOperand(" + name + ", $1) is $2",
			Operands: []NodeID{left, right}, Condition: b.AddComparison(predicate, left, right),
		})
	case !isLiteral || !b.addCompoundComparison(predicate, left, bound):
		b.skipCondition(left, right)
	}
}

// addBound adds the fact `id predicate bound` for a relational predicate, as a bound of the range of id.
func (b *factBuilder) addBound(predicate ir.Pred, id NodeID, bound ir.Num) {
	one := ir.Int(bound.Width(), 1)
	switch {
	case predicate&ir.Equal != 0:
	case predicate&ir.Less != 0:
		bound = bound.Sub(one)
	default:
		bound = bound.Add(one)
	}
	predicate |= ir.Equal
	if predicate == ir.ULE && bound.And(bound.Add(one)).IsZero() && b.hasOnlyBitwiseUsers(id) {
		b.addKnownBits(id, bound.Not(), ir.Int(bound.Width(), 0))
		return
	}
	queries := map[ir.Pred]string{
		ir.ULE: "unsignedMax",
		ir.UGE: "unsignedMin",
		ir.SLE: "signedMax",
		ir.SGE: "signedMin",
	}
	operand := b.AddNumber(id, bound)
	b.Facts = append(b.Facts, Fact{
		Template: "holds(icmp(" + ir.IntPredNames[predicate] + ", $1, $2))", Query: queries[predicate] + "($1)",
		Operands: []NodeID{id, operand}, Condition: b.AddComparison(predicate, id, operand),
	})
}

func (b *factBuilder) hasOnlyBitwiseUsers(id NodeID) bool {
	return !slices.ContainsFunc(b.pattern, func(user NodeID) bool {
		kind := b.GetKind(user)
		return slices.Contains(b.Nodes[user].Args, id) && kind != ir.And && kind != ir.Or && kind != ir.Xor
	})
}

// addRange adds the facts that id is in the wrapping range from low up to high, and reports whether it could.
func (b *factBuilder) addRange(id NodeID, low, high ir.Num) bool {
	last := high.Sub(ir.Int(high.Width(), 1))
	signedness, minimum := ir.Pred(0), ir.Int(low.Width(), 0)
	if last.ULT(low) {
		signedness, minimum = ir.Signed, ir.SignBit(low.Width())
		if last.SLT(low) {
			return false
		}
	}
	if !low.Eq(minimum) {
		b.addBound(ir.UGE|signedness, id, low)
	}
	if !high.Eq(minimum) {
		b.addBound(ir.ULE|signedness, id, last)
	}
	return true
}

// addCompoundComparison adds the facts for a comparison of an op on pattern values, and reports whether it could.
func (b *factBuilder) addCompoundComparison(predicate ir.Pred, id NodeID, bound ir.Num) bool {
	args, kind := b.Nodes[id].Args, b.GetKind(id)
	if len(args) == 0 || !b.isPatternValue(args[0]) {
		return false
	}
	addFact := func(template string) bool {
		condition := b.AddComparison(predicate, id, b.AddNumber(id, bound))
		b.Facts = append(b.Facts, Fact{Template: template, Operands: args, Condition: condition})
		return true
	}
	operand, isLiteral := b.getLiteral(args[len(args)-1])
	switch {
	case kind == ir.PopCount && predicate == ir.EQ && bound.Is(1):
		return addFact("powerOfTwo($1)")
	case kind == ir.PopCount && (predicate == ir.ULT && bound.Is(2) || predicate == ir.ULE && bound.Is(1)):
		return addFact("powerOfTwoOrZero($1)")
	case kind == ir.And && predicate == ir.EQ && bound.IsZero() && b.isPatternValue(args[1]):
		return addFact("noCommonBits($1, $2)")
	case !isLiteral:
		return false
	case kind == ir.And && predicate == ir.EQ:
		b.addKnownBits(args[0], operand.And(bound.Not()), operand.And(bound))
		return true
	case kind == ir.And && predicate == ir.NE && operand.OnesCount() == 1 && bound.And(operand.Not()).IsZero():
		b.addKnownBits(args[0], bound, operand.Xor(bound))
		return true
	case kind == ir.Add && predicate == ir.ULT:
		return b.addRange(args[0], operand.Neg(), bound.Sub(operand))
	}
	return false
}

func (b *factBuilder) addKnownBits(id NodeID, zeros, ones ir.Num) {
	if !zeros.IsZero() {
		b.Facts = append(b.Facts, b.NewKnownBitsFact(id, b.AddNumber(id, zeros), false))
	}
	if !ones.IsZero() {
		b.Facts = append(b.Facts, b.NewKnownBitsFact(id, b.AddNumber(id, ones), true))
	}
}

// NewKnownBitsFact returns the fact that the bits of the constant mask are all set, or all clear, in the node id.
func (r *Rule) NewKnownBitsFact(id, mask NodeID, areSet bool) Fact {
	fact := Fact{Template: "bitsClear($1, $2)", Query: "knownZero($1)", Operands: []NodeID{id, mask}}
	// The conditions are x | mask == x and x ^ mask == x | mask, which have no other constant to generalize.
	expected := id
	if areSet {
		fact.Template, fact.Query = "bitsSet($1, $2)", "knownOne($1)"
	} else {
		expected = r.AddOperation(ir.Xor, id, mask)
	}
	fact.Condition = r.AddComparison(ir.EQ, r.AddOperation(ir.Or, id, mask), expected)
	return fact
}

// addFloatComparison adds the fact that a value is in none of the classes in which the comparison is always false.
func (b *factBuilder) addFloatComparison(predicate ir.Pred, left, right NodeID) {
	bound, isLiteral := b.getLiteral(right)
	if !b.isPatternValue(left) || !isLiteral && left != right {
		b.skipCondition(left, right)
		return
	}
	// The bound and the least and greatest magnitude of each class decide whether the class has a solution.
	t := b.Nodes[left].Type
	infinity := ir.LowBits(t.Bits, t.Format.ExponentBits()).ShiftLeft(t.Format.Precision() - 1)
	one := ir.Int(t.Bits, 1)
	leastNormal := one.ShiftLeft(t.Format.Precision() - 1)
	var samples []ir.Num
	for _, bits := range []ir.Num{
		ir.Int(t.Bits, 0), one, leastNormal.Sub(one), leastNormal, infinity.Sub(one), infinity, infinity.Add(one),
		ir.SignBit(t.Bits).Not(),
	} {
		samples = append(samples, bits.WithFormat(t.Format), bits.WithFormat(t.Format).FNeg())
	}
	if isLiteral {
		samples = append(samples, bound)
	}
	excluded := ir.LowBits(ir.ClassBits, ir.ClassBits).Uint64()
	for _, sample := range samples {
		if !isLiteral {
			bound = sample
		}
		if ir.FCompare(predicate.Num(), sample, bound) {
			excluded &^= sample.Class().Uint64()
		}
	}
	b.isComplete = b.isComplete && (!isLiteral || bound.Class().Uint64()&(ir.PosNormal|ir.NegNormal) == 0)
	b.addExcludedClasses(left, excluded)
}

// addExcludedClasses adds one fact for each group of float classes in excluded, so that each can be dropped alone.
func (b *factBuilder) addExcludedClasses(id NodeID, excluded uint64) {
	groups := []struct {
		name    string
		classes uint64
	}{
		{"anyNaN", ir.SignalingNaN | ir.QuietNaN},
		{
			"belowZero",
			ir.NegInf | ir.NegNormal | ir.NegSubnormal,
		},
		{"aboveZero", ir.PosInf | ir.PosNormal | ir.PosSubnormal},
		{"negInf", ir.NegInf},
		{"posInf", ir.PosInf},
		{"negZero", ir.NegZero},
		{"posZero", ir.PosZero},
		{"negSubnormal | posSubnormal", ir.NegSubnormal | ir.PosSubnormal},
	}
	for _, group := range groups {
		if excluded&group.classes == group.classes {
			template := fmt.Sprintf("never($1, %s)", group.name)
			fact := Fact{Template: template, Operands: []NodeID{id}, Condition: NoNode, ExcludesClasses: true}
			b.Facts = append(b.Facts, fact)
		}
	}
}

func (b *factBuilder) addAttributes(id NodeID) {
	value := b.Nodes[id].Value
	attributes := value.Block().Func.Source.Facts(value)
	addFact := func(template string, excludesPoison bool) {
		fact := Fact{Template: template, Operands: []NodeID{id}, Condition: NoNode, ExcludesPoison: excludesPoison}
		b.Facts = append(b.Facts, fact)
	}
	if attributes.HasRange && !b.addRange(id, attributes.Low, attributes.High) {
		b.isComplete = false
	}
	if attributes.NonNull {
		addFact("nonZero($1)", false)
	}
	b.addExcludedClasses(id, uint64(attributes.NoFPClass))
	if attributes.NoUndef {
		addFact("notPoison($1)", true)
		addFact("notUndef($1)", false)
	}
}
