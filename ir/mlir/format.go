package mlir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// directive is a kind of element in an assemblyFormat. docs/mlir.md describes them.
type directive uint8

const (
	dLiteral directive = iota
	dParam
	dQuoted
	dIndices
	dType
	dOperandTypes
	dResultTypes
	dFunctionalType
	dAttrDict
	dAttrDictWithKeyword
	dFlag
	dOverflow
	dFastMath
	dNoWrap
	dConstant
	dOptional
	dAtomic
	dRepeated
	dOperand
	dOperands
	dSuccessor
	dRegion
	dArgument
	dArrowTypes
	dAnyType
	dKeyword
	dSymbol
	dAttribute
	dGroup
	dRest
)

// isOpaque reports whether d parses syntax that no definition describes. An op in which d consumes text is opaque.
func (d directive) isOpaque() bool {
	switch d {
	case dRepeated, dOperand, dOperands, dSuccessor, dRegion, dArgument, dArrowTypes, dAnyType, dKeyword, dSymbol,
		dAttribute, dGroup, dRest:
		return true
	default:
		return false
	}
}

func (d directive) canBeAnchor() bool {
	return d == dParam || d == dQuoted || d == dIndices || d == dType || d.isOpaque()
}

// isAttribute reports whether p is stored in [ir.Attrs] rather than among the operands.
func isAttribute(p ir.Param) bool { return p.Kind != ir.Operand && p.Kind != ir.Operands }

var directiveNames = [...]string{
	dAttrDict:            "attr-dict",
	dAttrDictWithKeyword: "attr-dict-with-keyword",
	dOverflow:            "overflow",
	dFastMath:            "fastmath",
	dNoWrap:              "no-wrap",
	dConstant:            "constant",
	dAtomic:              "atomic",
	dOperand:             "operand",
	dOperands:            "operands",
	dSuccessor:           "successor",
	dRegion:              "region",
	dArgument:            "argument",
	dArrowTypes:          "result-types",
	dAnyType:             "any-type",
	dKeyword:             "keyword",
	dSymbol:              "symbol",
	dAttribute:           "attribute",
	dGroup:               "group",
	dRest:                "rest",
}

type element struct {
	kind directive
	text string
	// slot is an index into the parameters followed by the results.
	slot  int
	flag  ir.Flags
	group []element
	// anchor is the element of an optional group that determines whether the group is printed.
	anchor *element
}

// attrName maps an attribute key to a parameter slot, or to a flag if flag is not 0.
type attrName struct {
	key  string
	slot int
	flag ir.Flags
}

// maxSlots is the maximum number of parameters and results of a definition.
const maxSlots = 12

// format is a compiled assemblyFormat.
type format struct {
	def      *ir.OpDef
	elements []element
	// generic means that the op has no custom form. opaque means that every op in the custom form is opaque.
	generic, opaque bool
	// isConstant means that the op defines a constant of the kind constant, where NumberConst is any literal.
	isConstant bool
	constant   ir.ConstKind
	names      []attrName
	// printedParams has a bit for each parameter that an element prints. typedSlots has a bit for each slot whose type
	// is always printed.
	printedParams, typedSlots uint
	printedFlags              ir.Flags
	// typeSources maps each slot to a slot whose printed type determines its type, or to -1.
	typeSources [maxSlots]int
}

// CheckFormat returns the first error in the assemblyFormat of def, or nil. It tests def.Infer only for nil.
func CheckFormat(def *ir.OpDef) error {
	_, err := compileFormat(def)
	return err
}

type formatCompiler struct {
	format
	remaining string
	depth     int
	// hasOpaqueElement means that some element parses undescribed syntax, which may include operands.
	hasOpaqueElement bool
	err              error
}

func compileFormat(def *ir.OpDef) (*format, error) {
	c := formatCompiler{format: format{def: def, generic: def.Format == ""}, remaining: def.Format}
	if len(def.Params)+len(def.Results) > maxSlots {
		c.reportError("an op may have at most %d parameters and results", maxSlots)
	}
	c.elements, _ = c.compileElements()
	switch {
	case c.err != nil:
	case c.remaining != "":
		c.reportError("unexpected ')'")
	case c.generic && len(c.elements) > 0:
		c.reportError("generic cannot be combined with other elements")
	default:
		c.finishFormat()
	}
	if c.err != nil {
		return nil, fmt.Errorf("assemblyFormat of %s: %w", def.Spelling, c.err)
	}
	return &c.format, nil
}

func (c *formatCompiler) reportError(message string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(message, args...)
	}
	c.remaining = ""
}

func (c *formatCompiler) accept(token string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(c.remaining), token)
	c.remaining = strings.TrimSpace(rest)
	return ok
}

func (c *formatCompiler) expect(token string) {
	if !c.accept(token) {
		c.reportError("expected '%s' before %.20q", token, c.remaining)
	}
}

func (c *formatCompiler) parseName() string {
	name := c.remaining[:skipClass(c.remaining, 0, nameByte)]
	if name == "" {
		c.reportError("expected a name before %.20q", c.remaining)
	}
	c.accept(name)
	return name
}

// compileElements compiles elements up to a ')' or the end of the format. It also returns the anchor, which is marked
// '^'.
func (c *formatCompiler) compileElements() (elements []element, anchor *element) {
	for c.accept(""); c.remaining != "" && c.remaining[0] != ')'; {
		e, ok := c.compileElement()
		if !ok {
			continue
		}
		if e.kind.isOpaque() {
			c.hasOpaqueElement, c.opaque = true, c.opaque || c.depth == 0
		}
		elements = append(elements, e)
		if c.accept("^") {
			anchor = &e
			if c.depth == 0 || !e.kind.canBeAnchor() {
				c.reportError("'^' marks a parameter or its type in an optional group")
			}
		}
	}
	return elements, anchor
}

// compileElement compiles one element. It returns false for a directive that corresponds to no text.
func (c *formatCompiler) compileElement() (element, bool) {
	switch {
	case c.remaining[0] == '`':
		literal, rest, closed := strings.Cut(c.remaining[1:], "`")
		c.remaining = strings.TrimSpace(rest)
		if !closed {
			c.reportError("a '`' is not closed")
		}
		return element{kind: dLiteral, text: literal}, strings.TrimSpace(literal) != "" && literal != `\n`
	case c.remaining[0] == '$':
		return element{kind: dParam, slot: c.parsePrintedParam()}, true
	case c.accept("("):
		return c.compileGroup(), true
	}
	name := c.parseName()
	if kind := slices.Index(directiveNames[:], name); kind > 0 {
		c.applyDirective(directive(kind))
		return element{kind: directive(kind), text: name}, true
	}
	if name == "generic" {
		c.generic = true
		return element{}, false
	}
	return c.compileCallDirective(name)
}

func (c *formatCompiler) compileGroup() element {
	e := element{kind: dOptional}
	c.depth++
	if c.depth > MaxNesting {
		c.reportError("groups nest more than %d deep", MaxNesting)
	}
	e.group, e.anchor = c.compileElements()
	c.depth--
	c.expect(")")
	if c.accept("*") {
		e.kind = dRepeated
	} else {
		c.expect("?")
	}
	return e
}

func (c *formatCompiler) applyDirective(kind directive) {
	switch kind {
	case dOverflow:
		c.printedFlags |= ir.NSW | ir.NUW
	case dFastMath:
		c.printedFlags |= ir.FastMath
	case dNoWrap:
		c.printedFlags |= ir.InBounds | ir.NUSW | ir.NUW
	case dConstant:
		c.isConstant, c.constant = true, ir.NumberConst
	default:
	}
}

// compileCallDirective compiles a directive that has arguments.
func (c *formatCompiler) compileCallDirective(name string) (e element, visible bool) {
	if !slices.Contains([]string{"type", "functional-type", "quoted", "indices", "flag", "named", "is"}, name) {
		c.reportError("unknown directive %q", name)
	}
	c.expect("(")
	defer c.expect(")")
	params := len(c.def.Params)
	switch name {
	case "type":
		return c.compileTypeDirective(), true
	case "functional-type":
		for _, token := range [...]string{"operands", ",", "results"} {
			c.expect(token)
		}
		c.markTyped(0, params+len(c.def.Results))
		return element{kind: dFunctionalType}, true
	case "quoted":
		return element{kind: dQuoted, slot: c.parsePrintedParam(ir.IntPred, ir.FloatPred)}, true
	case "indices":
		return element{kind: dIndices, slot: c.parsePrintedParam(ir.Operands, ir.Operand)}, true
	case "flag":
		e = element{kind: dFlag, text: c.parseName()}
		e.flag = c.resolveFlag(e.text)
		c.printedFlags |= e.flag
		return e, true
	case "named":
		for more := true; more; more = c.accept(",") {
			c.compileAttrName()
		}
	case "is":
		kindNames := []string{ir.ZeroConst: "zero", ir.PoisonConst: "poison", ir.UndefConst: "undef"}
		kind := slices.Index(kindNames, c.parseName())
		c.isConstant, c.constant = true, ir.ConstKind(kind)
		if kind <= 0 {
			c.reportError("the argument of is(...) must be zero, poison or undef")
		}
	}
	return e, false
}

func (c *formatCompiler) compileAttrName() {
	name := attrName{key: c.parseName()}
	c.expect("=")
	if strings.HasPrefix(c.remaining, "$") {
		name.slot = c.parseParamSlot(ir.IntPred, ir.FloatPred, ir.TypeAttr, ir.ListAttr, ir.NatAttr)
	} else {
		name.flag = c.resolveFlag(c.parseName())
	}
	c.names = append(c.names, name)
}

func (c *formatCompiler) compileTypeDirective() element {
	params := len(c.def.Params)
	switch {
	case c.accept("operands"):
		c.markTyped(0, params)
		return element{kind: dOperandTypes}
	case c.accept("results"):
		c.markTyped(params, params+len(c.def.Results))
		return element{kind: dResultTypes}
	}
	slot := c.parseSlot()
	if slot < params && isAttribute(c.def.Params[slot]) {
		c.reportError("$%s is an attribute, so it has no type", c.def.Params[slot].Name)
	}
	c.markTyped(slot, slot+1)
	return element{kind: dType, slot: slot}
}

func (c *formatCompiler) markTyped(from, to int) {
	if c.depth == 0 {
		c.typedSlots |= 1<<to - 1<<from
	}
}

// parseSlot parses the $name of a parameter or result. $result denotes a single result.
func (c *formatCompiler) parseSlot() int {
	c.expect("$")
	name := c.parseName()
	if i := slices.IndexFunc(c.def.Params, func(p ir.Param) bool { return p.Name == name }); i >= 0 {
		return i
	}
	i := slices.IndexFunc(c.def.Results, func(r ir.Result) bool {
		return r.Name == name || name == "result" && len(c.def.Results) == 1
	})
	if i < 0 {
		c.reportError("the op has no parameter or result $%s", name)
	}
	return len(c.def.Params) + max(i, 0)
}

// parseParamSlot parses the $name of a parameter, which must have one of kinds unless kinds is empty.
func (c *formatCompiler) parseParamSlot(kinds ...ir.ParamKind) int {
	slot := c.parseSlot()
	switch {
	case slot >= len(c.def.Params):
		c.reportError("a result can be named only in type(...)")
	case len(kinds) > 0 && !slices.Contains(kinds, c.def.Params[slot].Kind):
		c.reportError("$%s is the wrong kind of parameter here", c.def.Params[slot].Name)
	}
	return slot
}

func (c *formatCompiler) parsePrintedParam(kinds ...ir.ParamKind) int {
	slot := c.parseParamSlot(kinds...)
	if c.err == nil && c.printedParams>>slot&1 != 0 {
		c.reportError("$%s appears twice", c.def.Params[slot].Name)
	}
	c.printedParams |= 1 << slot
	return slot
}

func (c *formatCompiler) resolveFlag(name string) ir.Flags {
	flag := lookupFlag(c.def, name)
	if flag == 0 {
		c.reportError("the op has no flag %s", name)
	}
	return flag
}

// lookupFlag returns the flag called name if def allows it, and otherwise 0.
func lookupFlag(def *ir.OpDef, name string) ir.Flags {
	if i := slices.Index(def.UserFlags, name); i >= 0 {
		return ir.FirstUserFlag << i
	}
	if i := slices.Index(ir.FlagNames[:], name); i >= 0 {
		return def.Flags & (1 << i)
	}
	return 0
}

// splitTypeVar returns the type variable of slot, and the type function, "bool" or "elem", that is applied to it.
func (f *format) splitTypeVar(slot int) (name, function string) {
	if params := f.def.Params; slot < len(params) {
		name = params[slot].TypeVar
	} else {
		name = f.def.Results[slot-len(params)].TypeVar
	}
	if function, inner, ok := strings.Cut(name, "("); ok {
		return strings.TrimSuffix(inner, ")"), function
	}
	return name, ""
}

// finishFormat computes typeSources, and checks that the format contains all operands and determines all result types.
func (c *formatCompiler) finishFormat() {
	def := c.def
	slots := len(def.Params) + len(def.Results)
	for slot := range slots {
		name, _ := c.splitTypeVar(slot)
		c.typeSources[slot] = -1
		for other := range slots {
			base, function := c.splitTypeVar(other)
			if c.typedSlots>>other&1 != 0 && base == name && name != "" && function == "" {
				c.typeSources[slot] = other
			}
		}
	}
	if c.generic || c.opaque || c.isConstant {
		return
	}
	for slot, p := range def.Params {
		if c.printedParams>>slot&1 == 0 && (p.Kind == ir.Operand || p.Kind == ir.Operands && !c.hasOpaqueElement) {
			c.reportError("the operand $%s is missing", p.Name)
		}
	}
	for slot := len(def.Params); slot < slots; slot++ {
		name, _ := c.splitTypeVar(slot)
		if c.typedSlots>>slot&1 == 0 && c.typeSources[slot] < 0 && (def.Infer == nil || slot > len(def.Params)) &&
			!isTypeName(name) {
			c.reportError("the result type cannot be inferred; add type(results)")
		}
	}
}

// isTypeName reports whether the TypeVar name denotes a concrete type.
func isTypeName(name string) bool {
	return name == "index" || name == "bf16" || isBuiltinTypeName(name)
}
