package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
)

// listGuardCandidates returns a candidate that removes each top-level condition that may be there for correctness.
func (s *ruleSource) listGuardCandidates() (candidates []*candidate) {
	if s.decl.Guard == nil {
		return nil
	}
	ifIndex := findOutsideBrackets(s.tokens, "if")[0]
	arrowIndex := findOutsideBrackets(s.tokens, "=>")[0]
	// Condition i lies between the tokens separators[i] and separators[i+1].
	separators := []int{ifIndex}
	guardTokens := s.tokens[ifIndex:arrowIndex]
	if findOutsideBrackets(guardTokens, "||") == nil && findOutsideBrackets(guardTokens, "?") == nil {
		for _, i := range findOutsideBrackets(guardTokens, "&&") {
			separators = append(separators, ifIndex+i)
		}
	}
	separators = append(separators, arrowIndex)

	for i := range len(separators) - 1 {
		before, after := separators[i], separators[i+1]
		start, end := s.tokens[before+1].Offset, getEndOffset(s.tokens[after-1])
		if s.bindsNamesOrLimitsCost(start, end) {
			continue
		}
		removal := syntax.Edit{Start: getEndOffset(s.tokens[before-1]), End: end}
		if i == 0 && after != arrowIndex {
			removal = syntax.Edit{Start: start, End: s.tokens[after+1].Offset}
		}
		text := strings.Join(strings.Fields(s.decl.Pos.File.Text[start:end]), " ")
		message := fmt.Sprintf("%s is also correct without the guard %s", s.decl.Name.Text, text)
		candidates = append(candidates, s.newCandidate(UnneededGuard, start, message, removal))
	}
	return candidates
}

// bindsNamesOrLimitsCost reports whether a condition between the offsets start and end is an `is`, or tests something
// that only decides whether the rewrite is profitable.
func (s *ruleSource) bindsNamesOrLimitsCost(start, end int) bool {
	rule := s.verdicts[0].Rule
	for _, c := range rule.Cases {
		for _, guard := range c.Guards {
			if guard.Condition == 0 {
				continue
			}
			offset := rule.Conditions[guard.Condition-1].Pos.Offset
			if start <= offset && offset < end && (guard.Pattern != nil || callsCostQuery(guard.Expr)) {
				return true
			}
		}
	}
	return false
}

// callsCostQuery reports whether e calls a query without a contract, such as oneUse, or a cost heuristic.
func callsCostQuery(e *types.Expr) (found bool) {
	heuristics := []builtin.ID{builtin.IsSplat, builtin.IsNativeInt}
	e.Walk(func(node *types.Expr) {
		found = found || node.Query != nil && node.Query.Ensures == nil || slices.ContainsFunc(heuristics, node.Calls)
	})
	return found
}
