package testgen

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/localsearch"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// role is the property of an input that a search variable determines.
type role int

const (
	// elementTypeRole and shapeRole belong to the type variable key.index.
	elementTypeRole role = iota
	shapeRole
	// numberRole is lane key.index of a constant.
	numberRole
	// attributeRole is a predicate, a nat, or element key.index of a list. listLengthRole is the length of that list.
	attributeRole
	listLengthRole
	// flagRole inverts the flag key.index of an op, relative to the flags that its pattern requires.
	flagRole
	// definitionRole selects the ops that define an input, and setBitsRole a further `or`.
	definitionRole
	setBitsRole
	noUndefRole
	// assumptionRole selects the llvm.assume for query key.index of model.assumableQueries.
	assumptionRole
	// demandRole is the mask or the lane that the user of the root demands.
	demandRole
	extraUseRole

	// The search never changes the variables of the remaining roles.

	// commuteRole swaps the operands of an op, and opaqueRole passes an input through a call.
	commuteRole
	opaqueRole
	// mismatchRole replaces a leaf by a value that does not match it.
	mismatchRole
	// poisonLaneRole makes the last lane of each vector constant poison.
	poisonLaneRole
)

// key identifies a search variable.
type key struct {
	// node is nil for a variable of the whole input.
	node *types.Pattern
	role role
	// element is the index in the list that an enclosing `each` matches.
	element, index int
}

type (
	assignment = localsearch.Assignment[key]
	variable   = localsearch.Variable[key]
	evaluation = localsearch.Evaluation[key]
)

// The tiers in which the search changes variables. Types come last, so that they stay narrow.
const (
	assumptionTier = iota
	valueTier
	typeTier
)

// model describes the inputs that match the pattern of one case.
type model struct {
	*concrete.Environment
	*concrete.PatternGraph
	// isUnderEach is set for the descendants of an `each`.
	isUnderEach  map[*types.Pattern]bool
	elementTypes [][]*ir.Type
	// assumableQueries are the queries of guards that an llvm.assume can make true.
	assumableQueries []*types.Expr
	hasPhi           bool
	// hasConstrainedOp means that the validity of some op depends on the values of its operands.
	hasConstrainedOp bool
	dependencies     map[*types.Guard]map[*types.Pattern]dependency
}

// dependency is the way in which a guard reads a pattern node.
type dependency uint8

const (
	readsDirectly dependency = 1 << iota
	readsThroughQuery
)

func newModel(environment *concrete.Environment, source *types.Case) *model {
	m := &model{
		Environment:  environment,
		PatternGraph: concrete.NewPatternGraph(source),
		isUnderEach:  map[*types.Pattern]bool{},
		dependencies: map[*types.Guard]map[*types.Pattern]dependency{},
	}
	for _, p := range m.Nodes {
		m.hasPhi = m.hasPhi || p.Kind == types.Op && p.Def.Kind == ir.Phi
		m.hasConstrainedOp = m.hasConstrainedOp || p.Kind == types.Op && p.Def.Requires != nil
		if p.Kind == types.Each {
			p.Args[0].Walk(func(inner *types.Pattern) { m.isUnderEach[inner] = true })
		}
	}
	for _, g := range source.Guards {
		g.Expr.Walk(func(e *types.Expr) {
			assumable := []builtin.ID{builtin.Compares, builtin.CanCompare, builtin.IsTrue, builtin.IsFalse}
			if slices.ContainsFunc(assumable, e.Calls) && !slices.Contains(m.assumableQueries, e) {
				m.assumableQueries = append(m.assumableQueries, e)
			}
		})
	}
	for _, constraint := range source.Elems {
		candidates := m.ListElementTypes(constraint)
		if constraint.Class&types.Int != 0 && !m.isLLVM() {
			candidates = append(candidates, m.Context.Index())
		}
		m.elementTypes = append(m.elementTypes, candidates)
	}
	return m
}

func (m *model) isLLVM() bool { return m.Table.Dialects[m.Source.Root.Dialect] == m.LLVM }

// lookupDef returns the op that p matches, in the dialect of the root if that has it.
func (m *model) lookupDef(p *types.Pattern) *ir.OpDef {
	if p == m.Source.Pattern {
		for _, def := range m.Table.Dialects[m.Source.Root.Dialect].Ops {
			if def.Name == m.Source.Root.Name {
				return def
			}
		}
	}
	code := p.Def.Code
	return cmp.Or(m.Table.Dialects[m.Source.Root.Dialect].Op(code), m.Table.Dialects[p.Def.Dialect].Op(code))
}

// findDependencies returns the nodes on which g depends, other than through their types.
func (m *model) findDependencies(g *types.Guard) map[*types.Pattern]dependency {
	if cached := m.dependencies[g]; cached != nil {
		return cached
	}
	dependencies := map[*types.Pattern]dependency{}
	var addSubtree func(p *types.Pattern, kind dependency)
	addSubtree = func(p *types.Pattern, kind dependency) {
		if dependencies[p]&kind != 0 {
			return
		}
		dependencies[p] |= kind
		if m.Aliases[p] != nil {
			addSubtree(m.Aliases[p], kind)
		}
		for _, arg := range p.Args {
			if kind == readsThroughQuery || p.Kind != types.Op {
				addSubtree(arg, kind)
			}
		}
	}
	type visit struct {
		e    *types.Expr
		kind dependency
	}
	visited := map[visit]bool{}
	var addExpr func(e *types.Expr, kind dependency)
	addExpr = func(e *types.Expr, kind dependency) {
		if visited[visit{e, kind}] || e.Calls(builtin.TypeOf) {
			return
		}
		visited[visit{e, kind}] = true
		switch node := m.NodesByVar[e.Var]; {
		case e.Query != nil || e.Form == types.Try:
			kind = readsThroughQuery
		case node != nil:
			addSubtree(node, kind)
		case e.Form == types.Ref && e.Kind == builtin.Value: // the result of a query
			addSubtree(m.Source.Pattern, readsThroughQuery)
		}
		for _, arg := range e.Args {
			addExpr(arg, kind)
		}
	}
	addExpr(g.Expr, readsDirectly)
	m.dependencies[g] = dependencies
	return dependencies
}

// filterVariables returns the members of variables that may change the value of g. It overwrites variables.
func (m *model) filterVariables(variables []variable, g *types.Guard) []variable {
	dependencies, filtered := m.findDependencies(g), variables[:0]
	for _, v := range variables {
		required := readsDirectly | readsThroughQuery
		switch v.Key.role {
		case definitionRole, setBitsRole, noUndefRole, assumptionRole, extraUseRole:
			required = readsThroughQuery
		}
		if v.Key.node == nil || dependencies[v.Key.node]&required != 0 {
			filtered = append(filtered, v)
		}
	}
	return filtered
}
