package alive

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

const (
	// approximateFlags license results that Alive2 does not model.
	approximateFlags = ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn
	// exactFlags are the flags of which a pair covers both states.
	exactFlags = (ir.PoisonFlags | ir.NSZ) &^ ir.Annotated
)

// caseModel holds the properties of a case that all of its pairs share.
type caseModel struct {
	*concrete.Environment
	*concrete.PatternGraph
	// predicates lists the nodes that match any predicate.
	predicates []predicateNode
	// flags lists the optional flags of matched ops on which the correctness of the case may depend.
	flags []flagVariable
	// poisonsResult is set for the nodes whose poison makes the source poison, unless the target may trap. A pair need
	// not cover the executions in which they are poison.
	poisonsResult map[*types.Pattern]bool
	// hasExplicitPoison is set for the inputs that have a separate parameter for being poison.
	hasExplicitPoison map[*types.Var]bool
}

type predicateNode struct {
	node *types.Pattern
	kind ir.ParamKind
}

type flagVariable struct {
	node *types.Pattern
	flag ir.Flags
}

func newCaseModel(environment *concrete.Environment, source *types.Case) *caseModel {
	m := &caseModel{
		Environment:       environment,
		PatternGraph:      concrete.NewPatternGraph(source),
		poisonsResult:     map[*types.Pattern]bool{},
		hasExplicitPoison: map[*types.Var]bool{},
	}
	if !mayTrap(source.Result) {
		m.markPoisonPropagation(source.Pattern)
	}
	relevantFlags := m.findRelevantFlags()
	for _, p := range m.Nodes {
		if p.Kind != types.Op {
			continue
		}
		for i, arg := range p.Args {
			if kind := p.Def.Params[i].Kind; arg.Kind == types.Any && (kind == ir.IntPred || kind == ir.FloatPred) {
				m.predicates = append(m.predicates, predicateNode{arg, kind})
			}
		}
		for _, flag := range concrete.ListFlags(relevantFlags[p] & p.Def.Flags & exactFlags &^ (p.Flags | p.NoFlags)) {
			m.flags = append(m.flags, flagVariable{p, flag})
		}
	}
	return m
}

// mayTrap reports whether e creates an op that can have undefined behavior.
func mayTrap(e *types.Expr) (found bool) {
	e.Walk(func(e *types.Expr) { found = found || e.Form == types.Make && e.Def.Is(ir.MayTrap) })
	return found
}

func (m *caseModel) markPoisonPropagation(p *types.Pattern) {
	p = m.ResolveAlias(p)
	if m.poisonsResult[p] {
		return
	}
	m.poisonsResult[p] = true
	if p.Kind != types.Op || p.Def.Values == nil {
		return
	}
	operandIndex := 0
	for i, arg := range p.Args {
		if p.Def.Params[i].Kind != ir.Operand {
			continue
		}
		if p.Def.PropagatesPoison>>operandIndex&1 != 0 {
			m.markPoisonPropagation(arg)
		}
		operandIndex++
	}
}

// findRelevantFlags returns the flags that the case reads, and all flags of the ops whose poison the target or a
// contract may observe. Any other flag only makes the source less defined.
func (m *caseModel) findRelevantFlags() map[*types.Pattern]ir.Flags {
	relevant, isObserved := map[*types.Pattern]ir.Flags{}, map[*types.Pattern]bool{}
	var markObserved func(p *types.Pattern)
	markObserved = func(p *types.Pattern) {
		p = m.ResolveAlias(p)
		if p == nil || isObserved[p] || m.poisonsResult[p] {
			return
		}
		isObserved[p], relevant[p] = true, exactFlags
		for _, arg := range p.Args {
			markObserved(arg)
		}
	}
	m.Source.Walk(func(e *types.Expr) {
		mask, args := exactFlags, e.Args
		switch {
		case e.Form == types.Make || e.Form == types.Try:
			args = args[1:] // the insertion point is not an operand
		case (e.Calls(builtin.HasFlags) || e.Calls(builtin.FlagsAnd)) && args[1].Form == types.Lit:
			mask = ir.Flags(args[1].Int)
		}
		observesValues := e.Def != nil || e.Form == types.Cond || e.Query != nil && e.Query.Ensures != nil
		for _, arg := range args {
			if arg.Calls(builtin.FlagsOf) {
				relevant[m.FindNode(arg.Args[0])] |= mask
			} else if observesValues {
				markObserved(m.FindNode(arg))
			}
		}
	})
	if m.Source.Result != nil {
		markObserved(m.FindNode(m.Source.Result))
	}
	return relevant
}

// dependsOnlyOnTypes reports whether e reads the type of some variable, and nothing else of any.
func dependsOnlyOnTypes(e *types.Expr) bool {
	readsType, readsValue := false, false
	e.Walk(func(e *types.Expr) {
		isRef := func(arg *types.Expr) bool { return arg.Form == types.Ref }
		readsType = readsType || e.Calls(builtin.TypeOf)
		readsValue = readsValue || !e.Calls(builtin.TypeOf) && slices.ContainsFunc(e.Args, isRef)
	})
	return readsType && !readsValue
}
