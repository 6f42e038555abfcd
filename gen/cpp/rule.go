package cpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
)

// ruleFunction is the C++ function of one rule.
type ruleFunction struct {
	rule *types.Rule
	// source has the statistic, the comment and the function.
	source                 string
	name, statisticName    string
	roots                  []rootKey
	isReducing, speculates bool
}

// rootKey is the opcode or the intrinsic ID under which a rule is dispatched.
type rootKey struct {
	id          string
	isIntrinsic bool
}

func (f *ruleFunction) formatTableEntry() string {
	var traits []string
	if f.rule.Fold {
		traits = append(traits, "Rule::IsFold")
	}
	if f.isReducing {
		traits = append(traits, "Rule::IsReducing")
	}
	if traits == nil {
		traits = []string{"0"}
	}
	return fmt.Sprintf("{%s, %s, &%s, %s},",
		quoteString(f.rule.Name), f.name, f.statisticName, strings.Join(traits, " | "))
}

// translateRule returns the function of rule, or an unsupportedError.
func (file *fileState) translateRule(rule *types.Rule) (f *ruleFunction, err error) {
	defer recoverRejection(&err)
	f = &ruleFunction{rule: rule}
	traits := make([]plan.Traits, len(rule.Cases))
	for i, c := range rule.Cases {
		traits[i] = plan.ComputeTraits(c)
		f.isReducing = f.isReducing || traits[i].ReducesOpCount
	}
	var bodies []string
	for i, c := range rule.Cases {
		t := newCaseTranslator(file, c, traits[i])
		// The pass speculates a rule if any of its cases is reducing.
		t.excludesSpeculation = f.isReducing && !traits[i].ReducesOpCount && (file.speculates || rule.Fold)
		if body := t.translateCase(); body != "" {
			bodies = append(bodies, body)
		}
		f.speculates = f.speculates || t.speculates
		if root := file.lookupOp(c.Pattern.Def).rootKey; !slices.Contains(f.roots, root) {
			f.roots = append(f.roots, root)
		}
	}
	if bodies == nil {
		rejectRule("its guards or its checked domain exclude every type of LLVM IR")
	}
	body := bodies[0]
	if len(bodies) > 1 {
		body = "{\n" + strings.Join(bodies, "}\n{\n") + "}\n"
	}
	baseName := file.names.allocateName(toCamelCase(rule.Name))
	f.name, f.statisticName = "fold"+baseName, "Num"+baseName
	description := quoteString("Number of rewrites by " + rule.Name)
	signature := "static Value *" + f.name + "(Instruction &I, RuleBuilder &Builder, const SimplifyQuery &Q) {\n"
	f.source = layOutCode("STATISTIC("+f.statisticName+", "+description+");\n\n") + formatRuleComment(rule) +
		layOutCode(signature+declareRootProperties(body)+body+"return nullptr;\n}\n")
	return f, nil
}

func formatRuleComment(rule *types.Rule) string {
	source := rule.Decl.Source()
	if rule.Decl.Suffix != "" {
		source += "\n\nThis is the instance " + rule.Name + "."
	}
	return formatComment(source)
}

// declareRootProperties returns the declarations of Ty and BitWidth, if body uses them.
func declareRootProperties(body string) (declarations string) {
	tokens := tokenPattern.FindAllString(body, -1)
	if slices.Contains(tokens, "Ty") {
		declarations += "Type *Ty = I.getType();\n"
	}
	if slices.Contains(tokens, "BitWidth") {
		declarations += "int64_t BitWidth = I.getType()->getScalarSizeInBits();\n"
	}
	return declarations
}

// caseTranslator translates one case of a rule to statements.
type caseTranslator struct {
	*fileState
	source *types.Case
	traits plan.Traits
	// excludesSpeculation is set if the case must not apply to a speculated instruction, although its rule may.
	excludesSpeculation bool

	pool   types.Pool
	guards []guard
	result *types.Expr
	// domainArguments holds the type or the attribute for each argument of the checked domain.
	domainArguments []*types.Expr
	patternFacts

	locals    nameSet
	varCode   map[*types.Var]code
	laneNames map[*types.Expr]string
	// valueNames holds the name that an `is` guard gives to a computed value.
	valueNames   map[*types.Expr]string
	declarations []declaration
	block        *block
	// orderBitCount is the number of bits of the loop variable Swap that the patterns read.
	orderBitCount int
	// ambiguousOps lists the commutative ops so far that may match in both orders.
	ambiguousOps []*types.Pattern
	// speculates is set once the case has used `free`, and needsTransaction once it may have to erase instructions.
	speculates, needsTransaction bool
	// isTranslating is set once the patterns have been analyzed.
	isTranslating bool
	// hasLaterTypeTest is set while a guard that equates types is still to come. Until then, two values with the same
	// type variables may differ in type.
	hasLaterTypeTest bool
	// testedConditions holds the guards and preconditions that hold in the current block.
	testedConditions map[*types.Expr]bool
	createdOps       map[*types.Expr][][]armChoice
	armPath          []armChoice
}

// guard is a [types.Guard] whose expression is in the translator's pool.
type guard struct {
	expr    *types.Expr
	pattern *types.Pattern
	// hasLaterTypeTest is set if this guard or a later one equates types.
	hasLaterTypeTest bool
}

// declaration is a variable that a pattern binds.
type declaration struct{ cppType, name string }

func newCaseTranslator(file *fileState, source *types.Case, traits plan.Traits) *caseTranslator {
	return &caseTranslator{
		fileState:        file,
		source:           source,
		traits:           traits,
		locals:           newLocalNames(),
		varCode:          map[*types.Var]code{source.Pattern.Var: {"&I", prefixOperator}},
		block:            newBlock(nil),
		laneNames:        map[*types.Expr]string{},
		valueNames:       map[*types.Expr]string{},
		testedConditions: map[*types.Expr]bool{},
		createdOps:       map[*types.Expr][][]armChoice{},
	}
}

// translateCase returns statements that return the result of the case if it applies, and otherwise fall through.
// It returns "" if a guard is always false, or if the checked domain has no type of LLVM IR.
func (t *caseTranslator) translateCase() string {
	t.lookupOp(t.source.Root)
	switch {
	case t.source.Demand != types.DemandAll:
		rejectRule("demanded bits and lanes: LLVM propagates them only inside InstCombine")
	case t.source.Result == nil:
		t.lookupOp(t.source.Pattern.Def)
		rejectRule("erase")
	}
	t.analyzePatterns()
	if slices.ContainsFunc(t.guards, func(g guard) bool { return g.expr == t.newLiteral(builtin.Bool, 0) }) {
		return ""
	}
	t.isTranslating = true
	roots := t.listRootExprs()
	t.block.useCounts = countUses(roots...)
	t.needsTransaction = t.traits.Shrinks || !t.source.Rule.Fold && slices.ContainsFunc(roots, usesFree)

	if t.excludesSpeculation {
		t.block.addTest(newPrimary("Builder.Speculated.empty()"))
	}
	t.matchPattern(t.source.Pattern, t.varCode[t.source.Pattern.Var])
	if t.traits.UsesFloats {
		t.block.addTest(newPrimary("hasDefaultFPEnvironment(I)"))
	}
	for _, g := range t.guards {
		t.hasLaterTypeTest = g.hasLaterTypeTest
		t.translateGuard(g)
	}
	t.hasLaterTypeTest = false
	isInDomain := t.translateDomain()
	if isInDomain == falseCode {
		return ""
	}
	t.block.addTest(isInDomain)
	t.emitValue(t.result, t.formatReturn)

	body := t.block.formatStatements()
	if t.needsTransaction {
		body = "Transaction Txn(Builder);\n" + body
	}
	if t.orderBitCount > 0 {
		body = fmt.Sprintf("for (unsigned Swap = 0; Swap != %d; ++Swap) {\n%s}\n", 1<<t.orderBitCount, body)
	}
	return t.formatDeclarations() + body
}

func usesFree(e *types.Expr) (found bool) {
	e.Walk(func(e *types.Expr) { found = found || e.Form == types.Try && e.Int > 0 })
	return found
}

func (t *caseTranslator) translateGuard(g guard) {
	if g.pattern != nil {
		t.valueNames[g.expr] = g.pattern.Var.Name
		t.matchPattern(g.pattern, t.bindValue(g.expr))
		return
	}
	if !t.testedConditions[g.expr] {
		t.block.addTest(t.translateExpr(g.expr))
		t.recordCondition(g.expr)
	}
}

// formatReturn returns the statement that ends the case with result.
func (t *caseTranslator) formatReturn(result code) string {
	switch {
	case t.traits.Shrinks:
		return "if (Value *Result = Txn.commitIfSmaller(I, " + result.text + ", Q)) {\nreturn Result;\n}"
	case t.needsTransaction:
		return "return Txn.commit(" + result.text + ");"
	}
	return "return " + result.text + ";"
}

// formatDeclarations declares the pattern variables, in one statement for each C++ type.
func (t *caseTranslator) formatDeclarations() string {
	var cppTypes []string
	names := map[string][]string{}
	for _, d := range t.declarations {
		cppType, isPointer := strings.CutSuffix(d.cppType, " *")
		if names[cppType] == nil {
			cppTypes = append(cppTypes, cppType)
		}
		if isPointer {
			d.name = "*" + d.name
		}
		names[cppType] = append(names[cppType], d.name)
	}
	var text strings.Builder
	for _, cppType := range cppTypes {
		text.WriteString(cppType + " " + strings.Join(names[cppType], ", ") + ";\n")
	}
	return text.String()
}

func (t *caseTranslator) newRef(v *types.Var) *types.Expr {
	return t.pool.Intern(types.Expr{Form: types.Ref, Kind: v.Kind, Var: v})
}

func (t *caseTranslator) newLiteral(kind builtin.Kind, n int) *types.Expr {
	return t.pool.Intern(types.Expr{Form: types.Lit, Kind: kind, Int: n})
}

func (t *caseTranslator) newExpr(form types.Form, kind builtin.Kind, args ...*types.Expr) *types.Expr {
	return t.pool.Intern(types.Expr{Form: form, Kind: kind, Args: args})
}

func (t *caseTranslator) newBuiltinCall(id builtin.ID, args ...*types.Expr) *types.Expr {
	f := id.Func()
	return t.pool.Intern(types.Expr{Form: types.Call, Kind: f.Result, Func: f, Args: args})
}
