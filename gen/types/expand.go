package types

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
)

// Limits on the expansion of declarations.
const (
	maxCases        = 256
	maxDeclarations = 100_000
)

// expandForeach appends decls to out, with each foreach replaced by its iterations. suffix is added to rule names.
func (k *checker) expandForeach(decls []*syntax.Decl, suffix string, out []*syntax.Decl) []*syntax.Decl {
	for _, d := range decls {
		if d.Keyword != "foreach" {
			copied := *d
			copied.Suffix = suffix
			out = append(out, &copied)
			continue
		}
		names := unpackTuple(d.Name)
		if d.Body.Kind != syntax.List ||
			slices.ContainsFunc(names, func(e *syntax.Expr) bool { return e.Kind != syntax.Name }) {
			k.errorf(d.Pos, "expected foreach name in [a, b], or foreach (x, y) in [(a, b), (c, d)]")
			continue
		}
		k.repetitions += countRepetitions(d)
		if k.repetitions > maxDeclarations && suffix == "" {
			k.errorf(d.Pos, "foreach makes more than %d declarations", maxDeclarations)
			k.repetitions = 0
			continue
		}
		for _, item := range d.Body.Args {
			values := unpackTuple(item)
			if len(values) != len(names) {
				k.errorf(item.Pos, "expected %d values here, found %d", len(names), len(values))
				continue
			}
			body := d.Rename(func(name *syntax.Expr) *syntax.Expr {
				if i := slices.IndexFunc(names, func(n *syntax.Expr) bool { return n.Text == name.Text }); i >= 0 {
					return copyWithPosition(values[i], name)
				}
				return name
			})
			out = k.expandForeach(body.Decls, suffix+"."+formatSuffix(values), out)
		}
	}
	return out
}

func countRepetitions(d *syntax.Decl) int {
	if d.Keyword != "foreach" {
		return 1
	}
	n := 1
	for _, inner := range d.Decls {
		n += countRepetitions(inner)
	}
	return min(n*len(d.Body.Args), maxDeclarations+1)
}

// copyWithPosition returns a copy of value that has the source range of name.
func copyWithPosition(value, name *syntax.Expr) *syntax.Expr {
	copied := *value
	copied.Pos, copied.End = name.Pos, name.End
	return &copied
}

func unpackTuple(e *syntax.Expr) []*syntax.Expr {
	if e.Kind == syntax.Tuple {
		return e.Args
	}
	return []*syntax.Expr{e}
}

// formatSuffix returns the suffix of a foreach iteration, which is formed from its first two values.
func formatSuffix(values []*syntax.Expr) string {
	var words []string
	for _, v := range values[:min(len(values), 2)] {
		text := v.DottedName()
		if text == "" {
			text = strings.ReplaceAll(v.Source(), "-", "minus ")
		}
		words = append(words, strings.FieldsFunc(text, func(r rune) bool {
			return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
		})...)
	}
	return strings.Join(words, "_")
}

// substituteParams returns part, the body or guard of the pattern macro m, with args substituted for its parameters.
func (c *context) substituteParams(m *syntax.Decl, part *syntax.Expr, args []*syntax.Expr) *syntax.Expr {
	return part.Rename(func(name *syntax.Expr) *syntax.Expr {
		if i := slices.IndexFunc(m.Params, func(p *syntax.Expr) bool { return p.Text == name.Text }); i >= 0 {
			return args[i]
		}
		if name.Text == "_" || c.isGlobal(name) && c.resolveName(name).getNullaryMacro() == nil {
			return name
		}
		// No rule can contain a name with this suffix. So each use of the pattern has its own variables, and no
		// variable of the rule captures a macro that the pattern refers to.
		local := *name
		local.Text = fmt.Sprintf("%s'%d", name.Text, c.expansions)
		return &local
	})
}

// isGlobal reports whether name is predeclared or denotes a top-level declaration.
func (c *context) isGlobal(name *syntax.Expr) bool {
	_, special := specialForms[name.Text]
	return special || c.resolveName(name) != (symbol{}) || c.isFlagOrDialectName(name) ||
		slices.Contains(constantNames, name.Text) || c.evalConstantName(name) != nil
}

// alternative is a pattern with its named patterns and | operators expanded, and the guards of those named patterns.
type alternative struct {
	pattern *syntax.Expr
	guards  []*syntax.Expr
}

func (c *context) expandAlternatives(e *syntax.Expr) (all []alternative) {
	c.steps++
	if c.steps > maxExpansionSteps {
		c.failAt(c.pos, "this expands to more than %d expressions", maxExpansionSteps)
	}
	if e.Is(syntax.Binary, "|") {
		return append(c.expandAlternatives(e.Args[0]), c.expandAlternatives(e.Args[1])...)
	}
	name := e
	if e.Kind == syntax.Call {
		name = e.Head
	}
	if m := c.resolveName(name).getPatternMacro(); m != nil && (e.Kind == syntax.Call || m.Params == nil) {
		return c.expandPattern(e, name, m)
	}
	structural := e.Kind == syntax.List || e.Kind == syntax.Typed || e.Is(syntax.Binary, "@") ||
		e.Kind == syntax.Call &&
			(c.findOp(name) != nil || name.DottedName() == "each" || name.DottedName() == "buildVector")
	all = []alternative{{pattern: e}}
	for i := 0; structural && i < len(e.Args) && (i == 0 || e.Kind != syntax.Typed); i++ {
		var product []alternative
		choices := c.expandAlternatives(e.Args[i])
		for _, before := range all {
			for _, choice := range choices {
				node := *before.pattern
				node.Args = slices.Clone(node.Args)
				node.Args[i] = choice.pattern
				product = append(product, alternative{&node, slices.Concat(before.guards, choice.guards)})
			}
		}
		all = product
		if len(all) > maxCases {
			c.failAt(e.Pos, "this has more than %d combinations of alternatives", maxCases)
		}
	}
	return all
}

func (c *context) expandPattern(e, name *syntax.Expr, m *syntax.Decl) (all []alternative) {
	if e.Kind == syntax.Call {
		c.checkArgCount(e, len(m.Params))
	}
	c.expansions++
	body, guards := c.substituteParams(m, m.Body, e.Args), c.substituteParams(m, m.Guard, e.Args).Split("&&")
	for _, g := range guards {
		g.Pos, g.End = e.Pos, e.End // so that a report shows the use
	}
	if e.Flags != nil || e.Type != nil {
		if body.Kind != syntax.Call {
			c.failAt(name.Pos, "%s is not one op, so it takes no flags or type", m.Name.Text)
		}
		body.Flags = append(body.Flags, e.Flags...)
		if e.Type != nil {
			body.Type = e.Type
		}
	}
	c.nesting++
	if c.nesting > 4*maxInliningDepth {
		c.failAt(m.Name.Pos, "%s is recursive, or patterns nest more than %d deep", m.Name.Text, 4*maxInliningDepth)
	}
	all = c.expandAlternatives(body)
	c.nesting--
	for i := range all {
		all[i].guards = append(slices.Clone(guards), all[i].guards...)
	}
	return all
}

// stripHygieneSuffix returns name without the suffix that substituteParams adds.
func stripHygieneSuffix(name string) string {
	name, _, _ = strings.Cut(name, "'")
	return name
}
