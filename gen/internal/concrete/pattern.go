package concrete

import (
	"cmp"
	"strings"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// PatternGraph is the pattern of a case, joined with the `is` guards that constrain its inputs.
type PatternGraph struct {
	Source *types.Case
	// Nodes is in preorder.
	Nodes      []*types.Pattern
	NodesByVar map[*types.Var]*types.Pattern
	// Aliases maps a repeated name to its first occurrence, and an input to the pattern of its `is` guard.
	Aliases map[*types.Pattern]*types.Pattern
	// Names holds a readable name for the value of each node. They are not unique.
	Names map[*types.Pattern]string
}

// NewPatternGraph returns the graph of source.
func NewPatternGraph(source *types.Case) *PatternGraph {
	g := &PatternGraph{
		Source:     source,
		NodesByVar: map[*types.Var]*types.Pattern{},
		Aliases:    map[*types.Pattern]*types.Pattern{},
		Names:      map[*types.Pattern]string{},
	}
	source.Pattern.Walk(g.addNode)
	g.Names[source.Pattern] = "r"
	for _, guard := range source.Guards {
		subject := g.FindNode(guard.Expr)
		switch {
		case guard.Pattern == nil || subject == nil:
		case guard.Pattern.Kind == types.Any:
			g.Aliases[guard.Pattern] = subject
			g.addNode(guard.Pattern)
		case subject.Kind == types.Any:
			g.Aliases[subject] = guard.Pattern
			guard.Pattern.Walk(g.addNode)
			g.Names[guard.Pattern] = g.Names[subject]
		}
	}
	return g
}

func (g *PatternGraph) addNode(p *types.Pattern) {
	g.Nodes = append(g.Nodes, p)
	g.NodesByVar[p.Var] = p
	name := p.Var.Name
	switch {
	case p.Kind == types.Same:
		g.Aliases[p] = g.NodesByVar[p.Earlier]
		name = cmp.Or(name, p.Earlier.Name)
	case p.Kind == types.Op && !g.isNamedByRule(name):
		name = p.Def.Name
	case p.Kind == types.Number:
		name = cmp.Or(name, "c")
	}
	g.Names[p] = SanitizeName(cmp.Or(name, "x"))
}

// isNamedByRule reports whether the rule itself binds name with @, rather than a named pattern such as `once`.
func (g *PatternGraph) isNamedByRule(name string) bool {
	tokens := strings.FieldsFunc(strings.ReplaceAll(g.Source.Rule.Decl.Source(), "@", " @ "), func(r rune) bool {
		return strings.ContainsRune(" \t\r\n(,:[]", r)
	})
	return strings.Contains(strings.Join(tokens, " "), " "+name+" @")
}

// ResolveAlias returns the node that determines the value of p.
func (g *PatternGraph) ResolveAlias(p *types.Pattern) *types.Pattern {
	// The bound ends the cycle of a guard such as `x is x`.
	for i := 0; g.Aliases[p] != nil && i < len(g.Nodes); i++ {
		p = g.Aliases[p]
	}
	return p
}

// FindNode returns the node that determines the value of e, or nil if e is not a pattern variable.
func (g *PatternGraph) FindNode(e *types.Expr) *types.Pattern {
	if e.Form != types.Ref {
		return nil
	}
	return g.ResolveAlias(g.NodesByVar[e.Var])
}

// ListFlags returns the members of flags.
func ListFlags(flags ir.Flags) (members []ir.Flags) {
	for ; flags != 0; flags &= flags - 1 {
		members = append(members, flags&-flags)
	}
	return members
}
