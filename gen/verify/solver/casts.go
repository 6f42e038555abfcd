package solver

import "github.com/rulegen/rulegen/gen/verify/term"

// castRewriter simplifies integer casts, using what a query assumes about the order of its widths.
type castRewriter struct {
	*rewriter
	// facts maps Boolean terms to the constants that the query asserts for them. It may be nil.
	facts map[*term.Term]*term.Term
}

func isCast(t *term.Term) bool { return t.Op == term.ZExtOrTrunc || t.Op == term.SExtOrTrunc }

// isAtMost reports whether the width of narrow is known not to exceed that of wide.
func (c castRewriter) isAtMost(narrow, wide term.Sort) bool {
	switch {
	case narrow == wide || narrow.Bits == 1:
		return true
	case !wide.IsParametric():
		return narrow.Bits <= wide.Bits
	case !narrow.IsParametric() || narrow.Width.Op != term.Var || wide.Width.Op != term.Var:
		return false
	}
	return c.facts[c.Apply(term.ULT, narrow.Width, wide.Width)] == c.Bool(true) ||
		c.facts[c.Apply(term.ULT, wide.Width, narrow.Width)] == c.Bool(false)
}

// castTo returns x converted to sort s by op, which is ZExtOrTrunc or SExtOrTrunc. It merges nested casts, and moves a
// truncation into ring operations, so that their polynomial is visible.
func (c castRewriter) castTo(op term.Op, s term.Sort, x *term.Term) *term.Term {
	isTruncation := c.isAtMost(s, x.Sort)
	switch {
	case x.Sort == s:
		return x
	case isTruncation && isCast(x):
		return c.castTo(x.Op, s, x.Args[0])
	case isTruncation && s.Bits > maxExactBits && (x.Op == term.Add || x.Op == term.Sub || x.Op == term.Mul):
		left, right := c.truncateOnce(s, x.Args[0]), c.truncateOnce(s, x.Args[1])
		return c.normalizeRoot(c.Apply(x.Op, left, right))
	case isTruncation:
		op = term.ZExtOrTrunc
	case x.Op == op && c.isAtMost(x.Args[0].Sort, x.Sort):
		return c.castTo(op, s, x.Args[0])
	case x.Op == term.ZExtOrTrunc && !x.IsParametric() && x.Args[0].Bits < x.Bits:
		return c.castTo(term.ZExtOrTrunc, s, x.Args[0]) // the sign bit of x is clear
	}
	return c.normalizeRoot(c.Make(op, s, x))
}

// truncateOnce truncates x to sort s. It leaves a nested operation to the next pass, which bounds the work on a DAG.
func (c castRewriter) truncateOnce(s term.Sort, x *term.Term) *term.Term {
	if isCast(x) {
		return c.castTo(term.ZExtOrTrunc, s, x)
	}
	return c.ZExtOrTruncTo(x, s)
}
