package draft

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// maxSiblingCount limits the forms in a foreach, since each is proved.
const maxSiblingCount = 4

// listSiblings returns rule and its sibling forms that are likely to be valid and can share one foreach with it.
func (j *job) listSiblings(rule *candidate.Rule) []*candidate.Rule {
	forms := []*candidate.Rule{rule}
	if j.options.NoSiblings || rule.GetDialect() != "llvm" {
		return forms
	}
	for _, transform := range []func(*candidate.Rule) *candidate.Rule{negateRule, flipSignedness, toggleLogicalForm} {
		for _, form := range forms {
			sibling := transform(form)
			if sibling == nil || len(forms) == maxSiblingCount {
				continue
			}
			extended := append(slices.Clone(forms), sibling)
			if _, err := j.formatForms(extended); err == nil && j.isLikelyValidSibling(sibling, rule) {
				forms = extended
			}
		}
	}
	return forms
}

func (j *job) isLikelyValidSibling(sibling, original *candidate.Rule) bool {
	if isEvaluable(sibling) {
		if isValid, isEvaluated := j.search.TestSibling(sibling, original); isEvaluated {
			return isValid
		}
	}
	return j.passesCheck(sibling)
}

// negateRule returns the rule for the negation of a boolean root: eq for ne, and the De Morgan dual of and and or. It
// returns nil if there is none, or if a comparison with a constant would leave its canonical strict form.
func negateRule(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	isNegated := map[candidate.NodeID]bool{}
	var negate func(id candidate.NodeID) bool
	negate = func(id candidate.NodeID) bool {
		if isNegated[id] {
			return true
		}
		isNegated[id] = true
		node := rule.Nodes[id]
		operands, isAnd, isLogic := rule.MatchLogic(id)
		switch kind := rule.GetKind(id); {
		case isLogic:
			setLogicOp(rule, id, operands, !isAnd, kind == ir.Select)
			return negate(operands[0]) && negate(operands[1])
		case kind == ir.ICmp:
			rule.Nodes[id].Attrs.Pred = node.Attrs.Pred.Inverse()
			isStrict := node.Attrs.Pred&ir.Equal == 0 && node.Attrs.Pred != ir.NE
			return !isStrict || rule.Nodes[node.Args[1]].Kind != candidate.Constant
		case kind == ir.FCmp:
			rule.Nodes[id].Attrs.Pred ^= ir.Unordered | ir.Less | ir.Greater | ir.Equal
			return true
		case node.Class == expr.Bool && node.Term != nil && node.Term.Kind == expr.Literal:
			node.Lanes = []ir.Num{node.Lanes[0].Not()}
			node.Term = expr.NewLiteral(expr.Bool, node.Lanes[0])
			rule.Nodes[id] = node
			return true
		}
		return node.Kind == candidate.Input && node.Class == expr.Bool
	}
	_, _, isLogic := rule.MatchLogic(rule.Source)
	predicate := rule.Nodes[rule.Source].Attrs.Pred
	isEquality := rule.GetKind(rule.Source) == ir.ICmp && (predicate == ir.EQ || predicate == ir.NE)
	if !isLogic && !isEquality || !negate(rule.Source) || !negate(rule.Target) {
		return nil
	}
	return rule
}

// setLogicOp makes id the and or the or of operands, as a select if isLogical.
func setLogicOp(rule *candidate.Rule, id candidate.NodeID, operands []candidate.NodeID, isAnd, isLogical bool) {
	kind, args := ir.Or, operands
	switch {
	case isLogical && isAnd:
		kind, args = ir.Select, []candidate.NodeID{operands[0], operands[1], rule.AddNumber(id, ir.Bool(false))}
	case isLogical:
		kind, args = ir.Select, []candidate.NodeID{operands[0], rule.AddNumber(id, ir.Bool(true)), operands[1]}
	case isAnd:
		kind = ir.And
	}
	node := &rule.Nodes[id]
	node.Def, node.Args = rule.FindDef(kind), args
}

// toggleLogicalForm returns the rule with a select for the bitwise and or or at its root, or the reverse; or nil.
func toggleLogicalForm(rule *candidate.Rule) *candidate.Rule {
	operands, isAnd, isLogic := rule.MatchLogic(rule.Source)
	if !isLogic || rule.Nodes[rule.Source].Flags != 0 {
		return nil
	}
	rule = rule.Clone()
	setLogicOp(rule, rule.Source, operands, isAnd, rule.GetKind(rule.Source) != ir.Select)
	return rule
}

// findCounterpart returns the other element of the pair that has value, or value if there is none.
func findCounterpart[T comparable](value T, pairs [][2]T) T {
	for _, pair := range pairs {
		if index := slices.Index(pair[:], value); index >= 0 {
			return pair[1-index]
		}
	}
	return value
}

// The unsigned and signed forms of ops, flags and operators.
var (
	kindPairs = [][2]ir.OpKind{
		{ir.UMin, ir.SMin}, {ir.UMax, ir.SMax}, {ir.UDiv, ir.SDiv}, {ir.URem, ir.SRem}, {ir.LShr, ir.AShr},
		{ir.ZExt, ir.SExt}, {ir.UAddSat, ir.SAddSat}, {ir.USubSat, ir.SSubSat}, {ir.UIToFP, ir.SIToFP},
	}
	flagPairs     = [][2]ir.Flags{{ir.NUW, ir.NSW}}
	operatorPairs = [][2]*expr.Operator{
		{expr.ULT, expr.SLT}, {expr.ULE, expr.SLE}, {expr.UMin, expr.SMin}, {expr.UMax, expr.SMax},
		{expr.ZExt, expr.SExt}, {expr.NoUAddOverflow, expr.NoSAddOverflow}, {expr.NoUMulOverflow, expr.NoSMulOverflow},
	}
)

// flipSignedness returns the rule with the signed form of each unsigned op, flag and comparison, and the reverse.
func flipSignedness(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	for _, id := range rule.FilterKind(rule.ListReachable(rule.Source, rule.Target), candidate.Operation) {
		node := &rule.Nodes[id]
		if node.ConditionalFlags != nil {
			return nil
		}
		if kind := findCounterpart(node.Def.Kind, kindPairs); kind != node.Def.Kind {
			node.Def = rule.FindDef(kind)
		}
		node.Flags = findCounterpart(node.Flags, flagPairs)
		if predicate := node.Attrs.Pred; node.Def.Kind == ir.ICmp && predicate != ir.EQ && predicate != ir.NE {
			node.Attrs.Pred ^= ir.Signed
		}
	}
	var flipTerm func(t *expr.Term) *expr.Term
	flipTerm = func(t *expr.Term) *expr.Term {
		if t.Kind != expr.Application {
			return t
		}
		var args []*expr.Term
		for _, arg := range t.Args {
			args = append(args, flipTerm(arg))
		}
		return expr.ApplyAs(t.Class, findCounterpart(t.Operator, operatorPairs), args...)
	}
	rule.ReplaceTerms(flipTerm)
	return rule
}

var (
	tokenPattern = regexp.MustCompile(`[A-Za-z_]\w*|[<>=/%]+[us]?|.`)
	namePattern  = regexp.MustCompile(`^[A-Za-z_]`)

	errNoForeach = errors.New("the forms must differ in their patterns, and in names alone")
)

// formatForms returns the declaration of forms: a rule for one, and a foreach over the names that differ for several.
func (j *job) formatForms(forms []*candidate.Rule) (declaration string, err error) {
	for _, namesPredicates := range []bool{false, true} {
		var rows [][]string
		for _, form := range forms {
			declaration, err = form.Format(
				j.name,
				candidate.Style{Shrinks: j.options.Shrinks, NamesPredicates: namesPredicates},
			)
			if err != nil || len(forms) == 1 {
				return declaration, err
			}
			rows = append(rows, tokenPattern.FindAllString(declaration, -1))
		}
		declaration, err = formatForeach(rows)
		if err == nil {
			break
		}
	}
	return declaration, err
}

// formatForeach returns a foreach that expands to rows, which are the tokens of declarations.
func formatForeach(rows [][]string) (string, error) {
	for i, row := range rows {
		// A form with the pattern of an earlier one might never fire.
		isDuplicate := slices.ContainsFunc(rows[:i], func(other []string) bool {
			return slices.Equal(getPatternTokens(row), getPatternTokens(other))
		})
		if len(row) != len(rows[0]) || row[0] != rows[0][0] || isDuplicate {
			return "", errNoForeach
		}
	}
	var variables []string
	var columns [][]string
	body := slices.Clone(rows[0])
	for position := range body {
		var column []string
		for _, row := range rows {
			column = append(column, row[position])
		}
		if !slices.ContainsFunc(column, func(token string) bool { return token != column[0] }) {
			continue
		}
		if slices.ContainsFunc(column, func(token string) bool { return !namePattern.MatchString(token) }) {
			return "", errNoForeach
		}
		index := slices.IndexFunc(columns, func(other []string) bool { return slices.Equal(column, other) })
		if index < 0 {
			index = len(columns)
			columns = append(columns, column)
			variables = append(variables, chooseVariableName(column[0], rows[0][position+1], variables))
		}
		body[position] = variables[index]
	}
	var tuples []string
	for i := range rows {
		var values []string
		for _, column := range columns {
			values = append(values, column[i])
		}
		tuples = append(tuples, formatTuple(values))
	}
	header := "foreach " + formatTuple(variables) + " in [" + strings.Join(tuples, ", ") + "]"
	return header + " {\n" + strings.Join(body, "") + "\n}", nil
}

// getPatternTokens returns the tokens of a declaration up to the end of its pattern.
func getPatternTokens(tokens []string) []string {
	return tokens[:slices.IndexFunc(tokens, func(token string) bool { return token == "if" || token == "=>" })]
}

func formatTuple(elements []string) string {
	if len(elements) == 1 {
		return elements[0]
	}
	return "(" + strings.Join(elements, ", ") + ")"
}

// chooseVariableName returns a name that is not in taken, for a variable whose first value is followed by nextToken.
func chooseVariableName(value, nextToken string, taken []string) string {
	stem := "flag"
	switch {
	case nextToken == "(" || nextToken == "[" || nextToken == "<":
		stem = "op"
	case value == "true" || value == "false":
		stem = "outcome"
	case slices.Contains(ir.IntPredNames[:], value) || slices.Contains(ir.FloatPredNames[:], value):
		stem = "p"
	}
	name := stem
	for i := 2; slices.Contains(taken, name); i++ {
		name = stem + strconv.Itoa(i)
	}
	return name
}

// proveForms proves the declaration of forms, and runs its example.
func (j *job) proveForms(forms []*candidate.Rule) (*provedRule, error) {
	declaration, err := j.formatForms(forms)
	if err != nil {
		return nil, err
	}
	return j.proveDeclaration(forms[0], declaration)
}
