package term

// Clauses returns the distinct operands of a nested And, in breadth-first order.
func Clauses(t *Term) (clauses []*Term) {
	seen := map[*Term]bool{}
	for queue := []*Term{t}; len(queue) > 0; queue = queue[1:] {
		clause := queue[0]
		switch {
		case seen[clause]:
		case clause.Op == And:
			queue = append(queue, clause.Args...)
		default:
			clauses = append(clauses, clause)
		}
		seen[clause] = true
	}
	return clauses
}

// Conjuncts returns the distinct operands of a nested And. Unlike [Clauses], it also splits a negated Or.
func (b *Builder) Conjuncts(t *Term) []*Term { return b.flattenConnective(And, Or, t) }

// Disjuncts returns the distinct operands of a nested Or. It also splits a negated And.
func (b *Builder) Disjuncts(t *Term) []*Term { return b.flattenConnective(Or, And, t) }

// flattenConnective returns the operands of the nested op at root, applying De Morgan's law to a negated dual.
func (b *Builder) flattenConnective(op, dual Op, root *Term) (operands []*Term) {
	seen := map[*Term]bool{}
	var addOperand func(t *Term)
	addOperand = func(t *Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch {
		case t.Op == op:
			addOperand(t.Args[0])
			addOperand(t.Args[1])
		case t.Op == Not && t.Args[0].Op == dual:
			addOperand(b.Not(t.Args[0].Args[0]))
			addOperand(b.Not(t.Args[0].Args[1]))
		default:
			operands = append(operands, t)
		}
	}
	addOperand(root)
	return operands
}
