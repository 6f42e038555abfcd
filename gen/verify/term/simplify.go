package term

// simplify returns a simpler term equal to op applied to x, y and z with result sort s, or nil. It has only the local
// identities that remove absent flags and poison conditions; package solver normalizes further.
func (b *Builder) simplify(op Op, s Sort, x, y, z *Term) *Term {
	if s.IsParametric() {
		if folded := b.foldLiterals(op, s, x, y); folded != nil {
			return folded
		}
	}
	switch op {
	case Ite:
		return b.simplifyIte(x, y, z)
	case Not:
		if x.Op == Not {
			return x.Args[0]
		}
	case And, Or:
		identity := -1
		if op == Or {
			identity = 0
		}
		switch {
		case x == y || y.Is(identity):
			return x
		case y.Is(^identity) || y.Op == Not && y.Args[0] == x:
			return b.Int(s, ^identity)
		}
	case Xor, Add, Sub, Shl, LShr, AShr:
		switch {
		case y.Is(0):
			return x
		case op == Xor && y.Is(-1):
			return b.Not(x)
		}
	case Mul:
		if y.Is(1) {
			return x
		}
	case Eq:
		switch {
		case x == y:
			return b.Bool(true)
		case x.Bits == 1 && y.IsConst():
			return b.Apply(Xor, x, b.Not(y))
		}
	case ZExtOrTrunc, SExtOrTrunc, Bitcast:
		switch {
		case x.Sort == s:
			return x
		case op == Bitcast && x.Op == Bitcast:
			return b.Make(Bitcast, s, x.Args[0])
		case x.IsParametric() && (x.Is(0) || op == SExtOrTrunc && x.Is(-1)):
			return b.Int(s, int(x.Args[0].Num.Int64()))
		}
	default:
	}
	return nil
}

// foldLiterals folds the operations that commute with truncation, for the parametric sort s. It returns nil for others.
func (b *Builder) foldLiterals(op Op, s Sort, x, y *Term) *Term {
	carrier := Int(MaxParametricWidth)
	switch op {
	case ZExtOrTrunc, SExtOrTrunc:
		if x.IsConst() && (op != ZExtOrTrunc || x.Sort != carrier) {
			return b.ZExtOrTruncTo(b.Make(op, carrier, x), s)
		}
	case Not:
		if x.IsLiteral() {
			return b.ZExtOrTruncTo(b.Not(x.Args[0]), s)
		}
	case And, Or, Xor, Add, Sub, Mul:
		if x.IsLiteral() && y.IsLiteral() {
			return b.ZExtOrTruncTo(b.Apply(op, x.Args[0], y.Args[0]), s)
		}
	default:
	}
	return nil
}

func (b *Builder) simplifyIte(c, x, y *Term) *Term {
	switch {
	case c.Is(1) || x == y:
		return x
	case c.Is(0):
		return y
	case c.Op == Not:
		return b.Ite(c.Args[0], y, x)
	case x.Bits > 1:
		return nil
	case x.Is(1):
		return b.Or(c, y)
	case x.Is(0):
		return b.And(b.Not(c), y)
	case y.Is(1):
		return b.Or(b.Not(c), x)
	case y.Is(0):
		return b.And(c, x)
	}
	return nil
}
