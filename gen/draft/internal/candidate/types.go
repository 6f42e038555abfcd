package candidate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

var floatTypeNames = map[ir.Format]string{
	ir.Half: "f16", ir.BFloat: "bf16", ir.Single: "f32", ir.Double: "f64", ir.X87: "f80", ir.Quad: "f128",
}

func formatSort(sort expr.Sort) string {
	if sort.IsFloat() {
		return floatTypeNames[sort.Format]
	}
	return "i" + strconv.Itoa(sort.Bits)
}

// formatType returns t in the rule language, or "" if that has no expression for it.
func formatType(t *ir.Type) string {
	switch t.Kind {
	case ir.Integer, ir.Float:
		return formatSort(expr.Sort{Bits: t.Bits, Format: t.Format})
	case ir.Vector, ir.Array:
		element := formatType(t.Elem)
		if element == "" || t.Scalable {
			return ""
		}
		if t.Kind == ir.Array {
			return fmt.Sprintf("array(%d, %s)", t.Len, element)
		}
		return fmt.Sprintf("vector(%d, %s)", t.Len, element)
	default:
		return ""
	}
}

func (p *printer) keepsLaneType(node *Node) bool {
	if node.Class == NoClass || node.Type.Index {
		return false
	}
	return p.FixesLaneTypes || p.TiesTypes && node.Class == expr.Bool
}

func (p *printer) formatAscription(node *Node) string {
	if p.keepsLaneType(node) {
		return ": " + formatSort(p.Sorts[node.Class])
	}
	return ""
}

// formatLaneType returns the type of a cast of a constant to class.
func (p *printer) formatLaneType(class expr.Class) string {
	id := p.findPatternValue(func(node *Node) bool { return node.Class == class })
	if id == NoNode || class == expr.Bool {
		return formatSort(p.Sorts[class])
	}
	return "type(" + p.nameValue(id) + ")"
}

// formatResultType returns the type of a new op that does not infer it.
func (p *printer) formatResultType(node *Node) string {
	id := p.findPatternValue(func(other *Node) bool { return isSameType(other.Type, node.Type) })
	switch {
	case id != NoNode && node.Class != expr.Bool:
		return "type(" + p.nameValue(id) + ")"
	case node.Def.Is(ir.Lanewise) && node.Class != NoClass:
		return formatSort(p.Sorts[node.Class])
	case formatType(node.Type) == "":
		return p.fail("the rule language has no name for the type %s", node.Type)
	}
	return formatType(node.Type)
}

// IsByteType reports whether t is i8, the element type of a getelementptr that adds bytes.
func IsByteType(t *ir.Type) bool { return t.Kind == ir.Integer && t.Bits == 8 }

func (p *printer) findElementType(t *ir.Type) int {
	return slices.IndexFunc(p.elementTypes, func(other *ir.Type) bool { return isSameType(t, other) })
}

// bindElementType gives a variable to an element type of the pattern, unless the pattern spells it out.
func (p *printer) bindElementType(t *ir.Type) {
	isSpelledOut := IsByteType(t) || !p.BindsElementTypes && (t.Kind == ir.Integer || t.Kind == ir.Float)
	if !isSpelledOut && p.findElementType(t) < 0 {
		p.elementTypes = append(p.elementTypes, t)
	}
}

// formatElementType returns the variable for t or its name. A type of the result that is as large as those of the
// pattern together is written as an array of that many bytes.
func (p *printer) formatElementType(t *ir.Type) string {
	if index := p.findElementType(t); index >= 0 {
		return getName("ts", index)
	}
	totalSize := 0
	var sizes []string
	for _, bound := range p.elementTypes {
		totalSize += bound.Size()
		sizes = append(sizes, "sizeOf("+p.formatElementType(bound)+")")
	}
	switch {
	case p.BindsElementTypes && len(sizes) > 1 && t.Size() == totalSize:
		return "array(" + strings.Join(sizes, " + ") + ", i8)"
	case formatType(t) == "":
		return p.fail("the rule language has no name for the type %s", t)
	}
	return formatType(t)
}

func (p *printer) formatTypeGuards() (guards []string) {
	for _, t := range p.elementTypes {
		switch size := "sizeOf(" + p.formatElementType(t) + ")"; {
		case !p.BindsElementTypes && t.Size() >= 0:
			guards = append(guards, size+" == "+strconv.Itoa(t.Size()))
		case p.TiesTypes:
			guards = append(guards, size+" > 0")
		}
	}
	for _, id := range p.FilterKind(p.pattern, Operation) {
		if node := &p.Nodes[id]; p.TiesTypes && node.Def.Kind == ir.GEP && node.Type.PointerLayout().IndexBits > 0 {
			guards = p.appendIndexWidthGuards(guards, node)
		}
	}
	for _, condition := range p.WidthConditions {
		width := p.formatter.FormatWidth(condition.Class)
		switch {
		case condition.Factor > 0:
			guards = append(
				guards,
				fmt.Sprintf("%s >= %d * %s", width, condition.Factor, p.formatter.FormatWidth(condition.Other)),
			)
		case !p.FixesLaneTypes:
			guards = append(guards, fmt.Sprintf("%s > %d", width, condition.Offset-1))
		}
	}
	return append(guards, p.formatTypeLevelGuards()...)
}

// appendIndexWidthGuards requires the indices of the getelementptr node to have the index width, as in the example.
func (p *printer) appendIndexWidthGuards(guards []string, node *Node) []string {
	for _, index := range node.Args[1:] {
		operand := &p.Nodes[index]
		hasName := operand.Kind != Constant || operand.Term != nil && operand.Term.Kind == expr.Symbol
		if !hasName || operand.Type.Bits != node.Type.PointerLayout().IndexBits {
			continue
		}
		guard := fmt.Sprintf("width(%s) == indexBits(%s)", p.nameValue(index), p.nameValueOfClass(NoClass))
		if !slices.Contains(guards, guard) {
			guards = append(guards, guard)
		}
	}
	return guards
}

// formatTypeLevelGuards returns the guards of the [TypeLevel] that the pattern's own types do not imply.
func (p *printer) formatTypeLevelGuards() (guards []string) {
	representatives := p.listTypeRepresentatives()
	for i, id := range representatives {
		node := &p.Nodes[id]
		tied := slices.IndexFunc(
			representatives[:i],
			func(other NodeID) bool { return isSameType(p.Nodes[other].Type, node.Type) },
		)
		isAscribed := node.Kind == Input || node.Def.Infer == nil
		switch {
		case p.keepsLaneType(node) && !isAscribed && node.Class != expr.Bool:
			guards = append(guards, fmt.Sprintf("width(%s) == %d", p.nameValue(id), node.Type.Bits))
		case p.TiesTypes && tied >= 0 && !p.keepsLaneType(node):
			guards = append(
				guards,
				fmt.Sprintf("type(%s) == type(%s)", p.nameValue(representatives[tied]), p.nameValue(id)),
			)
		}
		switch {
		case !p.FixesShapes:
		case node.Type.Kind != ir.Vector:
			guards = append(guards, "isScalar("+p.nameValue(id)+")")
		case node.Type.Lanes() == 1:
			guards = append(guards, fmt.Sprintf("isVector(%[1]s) && lanes(%[1]s) == 1", p.nameValue(id)))
		default:
			guards = append(guards, fmt.Sprintf("lanes(%s) == %d", p.nameValue(id), node.Type.Lanes()))
		}
	}
	return guards
}

// listTypeRepresentatives returns the values of the pattern whose types are independent: one for each set of values
// that the signatures of the ops give one type, without the results of comparisons.
func (p *printer) listTypeRepresentatives() (representatives []NodeID) {
	groups := map[NodeID]NodeID{}
	findGroup := func(id NodeID) NodeID {
		for parent, hasParent := groups[id]; hasParent; parent, hasParent = groups[id] {
			id = parent
		}
		return id
	}
	for _, id := range p.FilterKind(p.pattern, Operation) {
		node := &p.Nodes[id]
		valuesByTypeVar := map[string]NodeID{node.Def.Results[node.Result].TypeVar: id}
		operands := node.Args
		for _, param := range node.Def.Params {
			if param.Kind != ir.Operand {
				continue
			}
			other, isShared := valuesByTypeVar[param.TypeVar]
			if !isShared || param.TypeVar == "" {
				valuesByTypeVar[param.TypeVar] = operands[0]
			} else if findGroup(other) != findGroup(operands[0]) {
				groups[findGroup(other)] = findGroup(operands[0])
			}
			operands = operands[1:]
		}
	}
	isCovered := map[NodeID]bool{}
	for _, id := range slices.Concat(p.FilterKind(p.pattern, Input), p.FilterKind(p.pattern, Operation)) {
		node := &p.Nodes[id]
		isDerived := node.Kind == Operation && node.Def.Infer != nil &&
			(node.Class == expr.Bool || node.Class == NoClass)
		if !isCovered[findGroup(id)] && !isDerived {
			representatives = append(representatives, id)
		}
		isCovered[findGroup(id)] = true
	}
	return representatives
}
