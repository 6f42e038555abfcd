package alive

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

const (
	// maxPredicates limits the predicate variables of a case, each of which multiplies the number of pairs.
	maxPredicates = 3
	// maxEnumeratedFlags is the number of flags up to which each combination has its own pair. More become parameters.
	maxEnumeratedFlags = 2
	// maxTypeAssignments limits the assignments of types that are enumerated for a case.
	maxTypeAssignments = 2000
	// maxTypesAfterPair is the number of well-typed assignments that are tried for the other branches of a result.
	maxTypesAfterPair = 12
	// maxWitnessSearches is the number of types at which one variant may be searched without success.
	maxWitnessSearches = 3
)

// typeAssignment holds the element type or the lane count, 0 for a scalar, of each type variable.
type typeAssignment struct {
	elements   map[int]*ir.Type
	laneCounts map[int]int
}

// variant is a choice of the predicates of a case, or of its flags.
type variant struct {
	predicates map[*types.Pattern]ir.Pred
	// flags holds the optional flags that are set. If it is nil, they are parameters.
	flags map[flagVariable]bool
	names []string
}

// instantiation collects the pairs of one case.
type instantiation struct {
	*caseModel
	evaluator *concrete.Evaluator
	variants  []variant
	pairs     []Pair
	// branchesByVariant holds the values of translator.branches that have a pair.
	branchesByVariant    [][]string
	failedSearchCounts   []int
	hasTypeDependentForm bool
}

// instantiateCase returns the pairs of a case, named by their suffixes, and what has none.
func instantiateCase(m *caseModel, evaluator *concrete.Evaluator) ([]Pair, []Omission) {
	omitCase := func(cause string) []Omission { return []Omission{{Rule: m.Source.Rule, Cause: cause}} }
	if len(m.predicates) > maxPredicates {
		return nil, omitCase(fmt.Sprintf("it has more than %d predicate variables", maxPredicates))
	}
	n := &instantiation{caseModel: m, evaluator: evaluator, variants: m.listVariants()}
	n.branchesByVariant, n.failedSearchCounts = make([][]string, len(n.variants)), make([]int, len(n.variants))
	remainingCount := maxTypesAfterPair
	for _, assignment := range m.listTypeAssignments() {
		err := n.addPairs(assignment)
		switch {
		case errors.Is(err, errIllTyped):
			continue
		case err != nil && n.pairs == nil:
			return nil, omitCase(err.Error())
		case err != nil:
			return n.pairs, []Omission{{Rule: m.Source.Rule, Part: "some variants", Cause: err.Error()}}
		}
		if n.pairs != nil {
			remainingCount--
		}
		isExhausted := slices.Max(n.failedSearchCounts) == maxWitnessSearches && n.pairs == nil
		if n.pairs != nil && !n.hasTypeDependentForm || remainingCount == 0 || isExhausted {
			break
		}
	}
	var unsatisfied []string
	for i, v := range n.variants {
		if n.failedSearchCounts[i] > 0 && n.branchesByVariant[i] == nil {
			unsatisfied = append(unsatisfied, cmp.Or(strings.Join(v.names, "_"), "no flags"))
		}
	}
	const cause = "no arguments were found for which the guards hold and the source is defined"
	switch {
	case n.pairs == nil && unsatisfied == nil:
		return nil, omitCase("the pattern is ill typed or the guards are false at all types that were tried")
	case n.pairs == nil:
		return nil, omitCase(cause)
	case unsatisfied != nil:
		return n.pairs, []Omission{{m.Source.Rule, strings.Join(unsatisfied, " "), cause}}
	}
	return n.pairs, nil
}

// addPairs adds the pairs at assignment that differ in form from the earlier ones.
func (n *instantiation) addPairs(assignment typeAssignment) error {
	for i, v := range n.variants {
		if n.failedSearchCounts[i] == maxWitnessSearches {
			continue
		}
		t, err := translateCase(n.caseModel, n.evaluator, assignment, v)
		if errors.Is(err, errDeclines) {
			continue
		}
		if err != nil {
			return err
		}
		n.hasTypeDependentForm = n.hasTypeDependentForm || t.hasTypeBranch
		if slices.Contains(n.branchesByVariant[i], t.branches) {
			continue
		}
		if !t.hasWitness() {
			n.failedSearchCounts[i]++
			continue
		}
		n.branchesByVariant[i] = append(n.branchesByVariant[i], t.branches)
		pair := Pair{Rule: n.Source.Rule, Name: strings.Join(slices.Concat([]string{""}, v.names), "_")}
		pair.source, pair.target = t.extractPair()
		n.pairs = append(n.pairs, pair)
	}
	return nil
}

func (m *caseModel) listVariants() []variant {
	variants := []variant{{predicates: map[*types.Pattern]ir.Pred{}}}
	for _, p := range m.predicates {
		names := ir.IntPredNames
		if p.kind == ir.FloatPred {
			names = ir.FloatPredNames
		}
		var extended []variant
		for _, v := range variants {
			for _, predicate := range concrete.ListPredicates(p.kind) {
				predicates := maps.Clone(v.predicates)
				predicates[p.node] = predicate
				extended = append(extended, variant{predicates, nil, append(slices.Clip(v.names), names[predicate])})
			}
		}
		variants = extended
	}
	if m.predicates != nil || len(m.flags) > maxEnumeratedFlags {
		return variants
	}
	variants = nil
	for subset := range 1 << len(m.flags) {
		v := variant{flags: map[flagVariable]bool{}}
		for i, f := range m.flags {
			if subset>>i&1 != 0 {
				v.flags[f] = true
				v.names = append(v.names, m.formatFlagVariable(f))
			}
		}
		variants = append(variants, v)
	}
	return variants
}

func (m *caseModel) formatFlagVariable(f flagVariable) string {
	return m.Names[f.node] + "_" + f.flag.String()
}

// hasExplicitType reports whether the type of the node p does not follow from its operands.
func hasExplicitType(p *types.Pattern) bool {
	if p.Kind == types.Op {
		return p.Def.InferType == nil && len(p.Def.Results) > 0
	}
	return isValue(p) && p.Kind != types.Same
}

// listTypeAssignments returns assignments of the type variables, the narrowest first.
func (m *caseModel) listTypeAssignments() []typeAssignment {
	type rankedAssignment struct {
		typeAssignment
		rank int
	}
	ranked := []rankedAssignment{{typeAssignment{map[int]*ir.Type{}, map[int]int{}}, 0}}
	extendAll := func(count, rankStep int, assign func(typeAssignment, int)) {
		var extended []rankedAssignment
		for _, r := range ranked {
			for i := range count {
				copied := typeAssignment{maps.Clone(r.elements), maps.Clone(r.laneCounts)}
				assign(copied, i)
				extended = append(extended, rankedAssignment{copied, r.rank + i*rankStep})
			}
		}
		slices.SortStableFunc(extended, func(a, b rankedAssignment) int { return cmp.Compare(a.rank, b.rank) })
		ranked = extended[:min(len(extended), maxTypeAssignments)]
	}
	for _, p := range m.Source.Patterns() {
		p.Walk(func(p *types.Pattern) {
			if !hasExplicitType(p) || len(ranked) == 0 {
				return
			}
			if _, isAssigned := ranked[0].laneCounts[p.Type.Shape]; !isAssigned {
				counts := map[types.Class][]int{types.Scalar: {0}, types.Vector: {2, 4}, types.AnyShape: {0, 2}}
				candidates := counts[m.Source.Shapes[p.Type.Shape]]
				const vectorRank = 100
				extendAll(len(candidates), vectorRank, func(a typeAssignment, i int) {
					a.laneCounts[p.Type.Shape] = candidates[i]
				})
			}
			if _, isAssigned := ranked[0].elements[p.Type.Elem]; !isAssigned {
				candidates := m.ListElementTypes(m.Source.Elems[p.Type.Elem])
				if len(candidates) == 0 { // a label
					candidates = []*ir.Type{m.Context.Label()}
				}
				extendAll(len(candidates), 1, func(a typeAssignment, i int) { a.elements[p.Type.Elem] = candidates[i] })
			}
		})
	}
	var assignments []typeAssignment
	for _, r := range ranked {
		assignments = append(assignments, r.typeAssignment)
	}
	return assignments
}
