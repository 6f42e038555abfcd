package main

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
)

type mutant struct {
	decl   *syntax.Decl
	change string
}

// listMutants returns the rules that differ from d by one guard dropped, one flag added, two operands swapped,
// or one constant changed by one.
func listMutants(d *syntax.Decl) (all []mutant) {
	addMutant := func(change string, apply func(*syntax.Decl)) {
		m := *d
		m.Keyword, m.Modifier = "rule", "grows" // so that only its semantics can make it fail
		apply(&m)
		all = append(all, mutant{&m, change})
	}
	guards := d.Guard.Split("&&")
	for i, dropped := range guards {
		addMutant("no "+dropped.Source(), func(m *syntax.Decl) {
			m.Guard = nil
			for _, g := range slices.Delete(slices.Clone(guards), i, i+1) {
				if m.Guard != nil {
					g = &syntax.Expr{
						Kind: syntax.Binary,
						Text: "&&",
						Pos:  m.Guard.Pos,
						End:  g.End,
						Args: []*syntax.Expr{m.Guard, g},
					}
				}
				m.Guard = g
			}
		})
	}
	visitMutations(
		d.Result,
		true,
		func(e *syntax.Expr, change string) { addMutant(change, func(m *syntax.Decl) { m.Result = e }) },
	)
	visitMutations(
		d.Body,
		false,
		func(e *syntax.Expr, change string) { addMutant(change, func(m *syntax.Decl) { m.Body = e }) },
	)
	visitMutations(
		d.Guard,
		false,
		func(e *syntax.Expr, change string) { addMutant(change, func(m *syntax.Decl) { m.Guard = e }) },
	)
	return all
}

var flagsByOp = map[string][]string{
	"add": {"nsw", "nuw"}, "sub": {"nsw", "nuw"}, "mul": {"nsw", "nuw"}, "shl": {"nsw", "nuw"}, "trunc": {"nsw", "nuw"},
	"lshr": {"exact"}, "ashr": {"exact"}, "udiv": {"exact"}, "sdiv": {"exact"}, "or": {"disjoint"}, "zext": {"nneg"},
	"icmp": {"samesign"}, "abs": {"minPoison"}, "ctlz": {"zeroPoison"}, "cttz": {"zeroPoison"},
	"getelementptr": {"inbounds", "nuw"}, "fadd": {"nnan", "nsz"}, "fsub": {"ninf", "nsz"}, "fmul": {"nnan", "ninf"},
	"fdiv": {"nnan"}, "fneg": {"nsz"}, "fcmp": {"nnan", "ninf"},
}

// visitMutations calls yield with each expression that differs from e in one node.
func visitMutations(e *syntax.Expr, inResult bool, yield func(*syntax.Expr, string)) {
	if e == nil {
		return
	}
	yieldEdited := func(change string, apply func(*syntax.Expr)) {
		copied := *e
		copied.Args, copied.Flags = slices.Clone(e.Args), slices.Clone(e.Flags)
		apply(&copied)
		yield(&copied, change)
	}
	location := fmt.Sprintf(" at %d:%d", e.Pos.Line(), e.Pos.Col())
	if n := len(e.Args); e.Kind == syntax.Int {
		one := &syntax.Expr{Kind: syntax.Int, Text: "1", Pos: e.Pos, End: e.End}
		for _, op := range []string{"+", "-"} {
			yieldEdited(op+" 1"+location, func(c *syntax.Expr) {
				c.Kind = syntax.Binary
				c.Text = op
				c.Args = []*syntax.Expr{e, one}
			})
		}
	} else if n >= 2 && (e.Kind == syntax.Call ||
		e.Kind == syntax.Binary && syntax.Precedence(e.Text) > syntax.Precedence("@")) {
		yieldEdited(
			"operands swapped"+location,
			func(c *syntax.Expr) { c.Args[n-2], c.Args[n-1] = c.Args[n-1], c.Args[n-2] },
		)
	}
	if e.Kind == syntax.Call && inResult {
		for _, flag := range flagsByOp[e.Head.DottedName()] {
			yieldEdited(
				flag+location,
				func(c *syntax.Expr) { c.Flags = append(c.Flags, &syntax.Expr{Text: flag, Pos: e.Pos, End: e.End}) },
			)
		}
	}
	for i, arg := range e.Args {
		visitMutations(arg, inResult, func(inner *syntax.Expr, change string) {
			yieldEdited(change, func(c *syntax.Expr) { c.Args[i] = inner })
		})
	}
}
