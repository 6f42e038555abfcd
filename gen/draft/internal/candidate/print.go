package candidate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// Style selects among the ways to write a rule.
type Style struct {
	// Shrinks writes `shrinks rule` where the rule would otherwise need oneUse guards.
	Shrinks bool
	// NamesPredicates is [expr.Formatter.NamesPredicates].
	NamesPredicates bool
}

// printer writes one rule.
type printer struct {
	*Rule
	formatter        expr.Formatter
	pattern, created []NodeID
	// names has the names of the nodes that have one. A name for an inner op is chosen when it is first needed.
	names map[NodeID]string
	// symbolNames has the text of each symbol, or "" if nothing binds it.
	symbolNames []string
	// isDefined has the named nodes whose definition has been written.
	isDefined map[NodeID]bool
	// isSingleUse has the ops that the pattern wraps in `once`.
	isSingleUse  map[NodeID]bool
	elementTypes []*ir.Type
	// definitions is the `where` clause.
	definitions []string
	err         error
}

// Format returns the declaration of r, on one line. It fails if the rule language cannot express r.
func (r *Rule) Format(name string, style Style) (string, error) {
	p := &printer{
		Rule: r, pattern: r.ListPattern(), created: r.ListCreated(), names: map[NodeID]string{},
		isDefined: map[NodeID]bool{}, isSingleUse: map[NodeID]bool{},
	}
	p.formatter = expr.Formatter{
		FormatSymbol: p.formatSymbol, FormatType: p.formatLaneType, NamesPredicates: style.NamesPredicates,
		FormatWidth: func(class expr.Class) string { return "width(" + p.nameValueOfClass(class) + ")" },
	}
	p.assignNames()
	// The pattern is written last, since the other parts decide which of its ops need a name.
	keyword, useGuards := p.chooseCostGuards(style)
	guards := slices.Concat(p.formatTypeGuards(), p.formatConditions(), useGuards, p.formatFacts())
	slices.SortStableFunc(guards, func(a, b string) int { return getGuardRank(a) - getGuardRank(b) })
	result := p.formatResult(r.Target, true)
	p.formatPattern(r.Source)
	for _, id := range p.pattern {
		delete(p.isDefined, id)
	}
	text := keyword + " " + name + ": " + p.formatPattern(r.Source)
	if len(guards) == 1 && len(useGuards) == 1 {
		text += " if " + strings.TrimSuffix(guards[0][1:], ")")
	} else if len(guards) > 0 {
		text += " if " + strings.Join(guards, " && ")
	}
	text += " => " + result
	if p.definitions != nil {
		text += " where " + strings.Join(p.definitions, ", ")
	}
	return text + ";", p.err
}

// getGuardRank sorts the guards that bind names before those that may use them.
func getGuardRank(guard string) int {
	if strings.Contains(guard, " is ") {
		return 0
	}
	return 1
}

func (p *printer) fail(format string, args ...any) string {
	p.err = cmp.Or(p.err, fmt.Errorf(format, args...))
	return "_"
}

// getName returns the name with the given index: one of the letters, or else the first letter and a number.
func getName(letters string, index int) string {
	if index < len(letters) {
		return letters[index : index+1]
	}
	return letters[:1] + strconv.Itoa(index)
}

// assignNames names the inputs, symbols and element types in the order of the pattern.
func (p *printer) assignNames() {
	p.symbolNames = make([]string, len(p.Symbols))
	var bound []int
	bindSymbol := func(id NodeID) (index int, isNew bool) {
		term := p.Nodes[id].Term
		if term == nil || term.Kind != expr.Symbol || slices.Contains(bound, term.Index) {
			return 0, false
		}
		return term.Index, true
	}
	for i, id := range p.FilterKind(p.ListMatched(), Input) {
		p.names[id] = getName("xyzwvu", i)
	}
	for _, id := range p.pattern {
		if index, isNew := bindSymbol(id); isNew {
			bound = append(bound, index)
		}
		if p.Nodes[id].Attrs.Elem != nil {
			p.bindElementType(p.Nodes[id].Attrs.Elem)
		}
	}
	for _, fact := range p.Facts {
		index, isNew := bindSymbol(fact.Operands[len(fact.Operands)-1])
		if isNew && fact.Query != "" {
			p.symbolNames[index] = strings.ReplaceAll(fact.Query, "$1", p.nameValue(fact.Operands[0]))
		} else if isNew && fact.Binder != "" {
			bound = append(bound, index)
		}
	}
	for i, index := range bound {
		p.symbolNames[index] = "c"
		if len(bound) > 1 {
			p.symbolNames[index] += strconv.Itoa(i + 1)
		}
	}
}

func (p *printer) formatSymbol(index int) string {
	if t := p.Symbols[index].ElementType; t != nil {
		return "sizeOf(" + p.formatElementType(t) + ")"
	}
	if p.symbolNames[index] == "" {
		return p.fail("a symbolic constant is not an operand of the pattern")
	}
	return p.symbolNames[index]
}

// nameValue returns an expression for the node id, which is not a new op unless it has been written.
func (p *printer) nameValue(id NodeID) string {
	switch {
	case id == p.Source:
		return "root"
	case p.Nodes[id].Kind == Constant:
		return p.formatConstant(id)
	case p.names[id] == "":
		p.names[id] = p.newTemporaryName()
	}
	return p.names[id]
}

func (p *printer) newTemporaryName() string {
	for i := 0; ; i++ {
		name := getName("abdefgh", i)
		isTaken := slices.ContainsFunc(
			p.definitions,
			func(text string) bool { return strings.HasPrefix(text, name+" =") },
		)
		for _, other := range p.names {
			isTaken = isTaken || other == name
		}
		if !isTaken {
			return name
		}
	}
}

// findPatternValue returns a value of the pattern that matches, preferring one that has a name anyway; or NoNode.
func (p *printer) findPatternValue(matches func(*Node) bool) NodeID {
	named := append(p.FilterKind(p.pattern, Input), p.Source)
	for _, id := range append(named, p.FilterKind(p.pattern, Operation)...) {
		if matches(&p.Nodes[id]) {
			return id
		}
	}
	return NoNode
}

func (p *printer) nameValueOfClass(class expr.Class) string {
	id := p.findPatternValue(func(node *Node) bool { return node.Class == class })
	if id == NoNode {
		return formatSort(p.Sorts[class])
	}
	return p.nameValue(id)
}

func (p *printer) formatConstant(id NodeID) string {
	node := &p.Nodes[id]
	switch {
	case node.Term != nil && node.Term.Kind == expr.Literal && len(node.Lanes) > 1:
		return p.fail("the rule language has no literal for a vector of type %s whose lanes differ", node.Type)
	case node.Term != nil:
		return p.formatter.Format(node.Term)
	case node.Value.IsPoison():
		return "poison"
	case node.Value.IsUndef():
		return "undef"
	case node.Value.IsZero():
		return "zero"
	}
	return p.fail("the rule language has no literal for a constant of type %s", node.Type)
}

func (p *printer) formatPattern(id NodeID) string {
	node := &p.Nodes[id]
	switch {
	case node.Term != nil && node.Term.Kind == expr.Symbol:
		return "#" + p.formatSymbol(node.Term.Index)
	case node.Kind == Constant:
		return p.formatConstant(id)
	case p.isDefined[id]:
		return p.nameValue(id)
	}
	p.isDefined[id] = true
	if node.Kind == Input && slices.Contains(p.pattern, id) {
		return p.names[id] + p.formatAscription(node)
	} else if node.Kind == Input {
		return p.names[id]
	}
	var flags []string
	// A call that the result reuses may have attributes that the checker would have to account for.
	if p.TiesTypes && node.Def.Flags.Has(ir.Annotated) && slices.Contains(p.ListReachable(p.Target), id) {
		flags = append(flags, "!annotated")
	}
	castType := ""
	if node.Def.Infer == nil && p.keepsLaneType(node) {
		castType = formatSort(p.Sorts[node.Class])
	}
	text := p.formatOperation(id, castType, flags, func(arg NodeID) string {
		// No other operand determines the type of a constant index.
		if operand := &p.Nodes[arg]; node.Def.Kind == ir.GEP && operand.Kind == Constant {
			return p.formatPattern(arg) + p.formatAscription(operand)
		}
		return p.formatPattern(arg)
	})
	if p.isSingleUse[id] {
		text = "once(" + text + ")"
	}
	if p.names[id] != "" {
		text = p.names[id] + " @ " + text
	}
	return text
}

// formatResult writes a value of the result. isInferred means that the context determines its type.
func (p *printer) formatResult(id NodeID, isInferred bool) string {
	node := &p.Nodes[id]
	if node.Kind != Operation || !slices.Contains(p.created, id) || p.isDefined[id] {
		return p.nameValue(id)
	}
	p.isDefined[id] = true
	isShared := p.CountUses(id, p.created) > 1
	castType := ""
	if node.Def.Infer == nil && (!isInferred || isShared) {
		castType = p.formatResultType(node)
	}
	text := p.formatOperation(id, castType, p.formatConditionalFlags(node), func(arg NodeID) string {
		return p.formatResult(arg, isInferred && isSameType(p.Nodes[arg].Type, node.Type))
	})
	if !isShared {
		return text
	}
	name := p.nameValue(id)
	p.definitions = append(p.definitions, name+" = "+text)
	return name
}

func (p *printer) formatConditionalFlags(node *Node) (flags []string) {
	var sources []string
	for _, id := range node.FastMathSources {
		sources = append(sources, p.nameValue(id))
	}
	if len(sources) == 1 {
		flags = append(flags, sources[0]+".flags")
	} else if len(sources) > 1 {
		flags = append(flags, "common("+strings.Join(sources, ", ")+")")
	}
	for _, flag := range node.ConditionalFlags {
		var conditions []string
		for _, ref := range flag.SourceFlags {
			conditions = append(conditions, p.nameValue(ref.Node)+"."+listFlagNames(p.Nodes[ref.Node].Def, ref.Flag)[0])
		}
		for _, condition := range flag.Conditions {
			conditions = append(conditions, p.formatter.FormatConjunct(condition))
		}
		flags = append(flags, listFlagNames(node.Def, flag.Flag)[0]+" if "+strings.Join(conditions, " && "))
	}
	return flags
}

func listFlagNames(def *ir.OpDef, flags ir.Flags) []string {
	if flags.Has(ir.InBounds) {
		flags &^= ir.NUSW
	}
	names := strings.Fields(flags.String())
	for i, name := range def.UserFlags {
		if flags.Has(ir.FirstUserFlag << i) {
			names = append(names, name)
		}
	}
	return names
}

// GetDialect returns the name of the dialect of the root.
func (r *Rule) GetDialect() string { return r.Table.Dialects[r.Nodes[r.Source].Def.Dialect].Name }

// findIdiom returns the standard pattern that the op id is an instance of, and its operands; or "".
func (p *printer) findIdiom(id NodeID) (name string, operands []NodeID) {
	node := &p.Nodes[id]
	operands, isAnd, isLogic := p.MatchLogic(id)
	switch kind := node.Def.Kind; {
	case node.Flags != 0 || node.ConditionalFlags != nil || p.GetDialect() != "llvm":
	case isLogic && kind == ir.Select && isAnd:
		return "selectAnd", operands
	case isLogic && kind == ir.Select:
		return "selectOr", operands
	case kind == ir.Xor && p.IsLiteral(node.Args[1], -1):
		return "not", node.Args[:1]
	case kind == ir.Sub && p.IsLiteral(node.Args[0], 0):
		return "neg", node.Args[1:]
	}
	return "", nil
}

func (p *printer) formatOperation(
	id NodeID,
	castType string,
	extraFlags []string,
	formatOperand func(NodeID) string,
) string {
	node := &p.Nodes[id]
	formatList := func(operands []NodeID) string {
		var texts []string
		for _, operand := range operands {
			texts = append(texts, formatOperand(operand))
		}
		return strings.Join(texts, ", ")
	}
	if name, operands := p.findIdiom(id); name != "" {
		return name + "(" + formatList(operands) + ")"
	}
	var args []string
	operands := node.Args
	for _, param := range node.Def.Params {
		switch param.Kind {
		case ir.Operand:
			args = append(args, formatOperand(operands[0]))
			operands = operands[1:]
		case ir.Operands:
			args = append(args, "["+formatList(operands)+"]")
		case ir.IntPred:
			args = append(args, ir.IntPredNames[node.Attrs.Pred])
		case ir.FloatPred:
			args = append(args, ir.FloatPredNames[node.Attrs.Pred])
		case ir.ListAttr:
			args = append(args, strings.ReplaceAll(fmt.Sprint(node.Attrs.List), " ", ", "))
		case ir.NatAttr:
			args = append(args, strconv.Itoa(node.Attrs.Nat))
		case ir.TypeAttr:
			args = append(args, p.formatElementType(node.Attrs.Elem))
		}
	}
	text := node.Def.Name
	if dialect := p.Table.Dialects[node.Def.Dialect].Name; dialect != p.GetDialect() {
		text = dialect + "." + text
	}
	if len(node.Def.Results) > 1 {
		text += "." + node.Def.Results[node.Result].Name
	}
	if castType != "" {
		text += "<" + castType + ">"
	}
	if flags := append(listFlagNames(node.Def, node.Flags), extraFlags...); len(flags) > 0 {
		text += "[" + strings.Join(flags, ", ") + "]"
	}
	return text + "(" + strings.Join(args, ", ") + ")"
}

func (p *printer) formatConditions() (guards []string) {
	for _, condition := range p.Guard {
		guards = append(guards, p.formatter.FormatConjunct(condition))
	}
	return guards
}

// factIdioms has the standard queries for common comparisons with a literal.
var factIdioms = map[string]string{
	"holds(icmp(ne, $1, 0))":    "nonZero($1)",
	"holds(icmp(ne, $1, zero))": "nonZero($1)",
	"holds(icmp(uge, $1, 1))":   "nonZero($1)",
	"holds(icmp(sge, $1, 0))":   "nonNegative($1)",
	"holds(icmp(sle, $1, -1))":  "negative($1)",
}

func (p *printer) formatFacts() (guards []string) {
	for _, fact := range p.Facts {
		last := fact.Operands[len(fact.Operands)-1]
		template, node := fact.Template, &p.Nodes[last]
		isSymbol := node.Term != nil && node.Term.Kind == expr.Symbol
		isUnbound := !slices.Contains(p.pattern, last) && node.Kind != Constant
		if isSymbol {
			isUnbound = !slices.ContainsFunc(p.pattern, func(id NodeID) bool {
				return p.Nodes[id].Term != nil && p.Nodes[id].Term.Equal(node.Term)
			})
		}
		switch {
		case isUnbound && fact.Query != "":
			continue
		case isUnbound && fact.Binder != "":
			template = strings.ReplaceAll(fact.Binder, "$2", p.formatPattern(last))
		default:
			template = strings.ReplaceAll(template, "$2", p.nameValue(last))
		}
		template = cmp.Or(factIdioms[template], template)
		guards = append(guards, strings.ReplaceAll(template, "$1", p.nameValue(fact.Operands[0])))
	}
	return guards
}
