package symbolic

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

// This file describes a counterexample for the author of the rule.

// Explain returns a phrase that says what differs in the counterexample model, and a listing of all its values.
func (p *Problem) Explain(model term.Model) (summary, detail string) {
	in := p.instantiate(model)
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	writeSection := func(title string, lines []string) {
		if len(lines) > 0 {
			_, _ = fmt.Fprintf(table, "  %s:\n    %s\n", title, strings.Join(lines, "\n    ")) // a Builder cannot fail
		}
	}
	source, target := in.newFuncBuilder("src", p.root), in.newFuncBuilder("tgt", p.result)
	before, after := source.describeSteps(p.source), target.describeSteps(p.target)
	writeSection("with", slices.Concat(source.describeInputs(), in.describeContext(), in.describeLayout()))
	writeSection("memory", in.describeMemory())
	writeSection("before", before)
	writeSection("after", after)
	_ = table.Flush()
	return in.describeDifference(), text.String()
}

// formatOperand returns the name of n, or its value if it is a constant.
func (in *instance) formatOperand(n *node) string {
	n = n.resolve()
	switch n.kind {
	case constant:
		return llvm.FormatConstant(in.makeConstant(in.getType(n.typ), n.elements))
	case undef:
		return "undef"
	case refined:
		return in.formatOperand(n.args[0])
	default:
		return "%" + in.getName(n)
	}
}

func (in *instance) formatTypedOperand(n *node) string {
	return in.getType(n.resolve().typ).String() + " " + in.formatOperand(n)
}

// formatElement returns the value of e, an element of the scalar type t.
func (in *instance) formatElement(t *ir.Type, e element) string {
	n := in.model.Eval(e.bits)
	switch {
	case in.model.Holds(e.poison):
		return "poison"
	case t.Kind == ir.Label && int(n.Uint64()) < len(in.encoder.nodes):
		return in.formatOperand(in.encoder.nodes[n.Uint64()])
	case t.Kind == ir.Pointer:
		return fmt.Sprintf(
			"%#x in the object at [%#x, %#x]",
			n.Big(),
			in.model.Eval(e.low).Big(),
			in.model.Eval(e.high).Big(),
		)
	case t.Kind == ir.Float && n.IsNaN():
		return fmt.Sprintf("NaN (%#x)", n.Big())
	case t.Kind == ir.Float && !ir.FloatOf(t.Format, n.Float64()).Eq(n):
		return fmt.Sprintf("%v (%#x)", n.Float64(), n.Big())
	case t.Kind == ir.Float:
		return fmt.Sprint(n.Float64())
	case n.Width() == 1:
		return fmt.Sprint(!n.IsZero())
	case n.IsNegative():
		return fmt.Sprintf("%s (%#x)", n, n.Big())
	}
	return n.String()
}

// formatValue returns the value of type t with these elements.
func (in *instance) formatValue(t *ir.Type, elements []element) string {
	x := in.encoder
	var parts []string
	if fields, hasOthers := x.listKnownFields(t); fields != nil {
		for _, f := range fields {
			count := x.countElements(f.typ)
			parts = append(parts, fmt.Sprint(in.evalInt(f.index), ": ", in.formatValue(f.typ, elements[:count])))
			elements = elements[count:]
		}
		if hasOthers {
			parts = append(parts, "others: "+in.formatElement(t.Scalar, elements[0]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	for _, e := range elements {
		parts = append(parts, in.formatElement(t.Scalar, e))
	}
	switch isSplat := len(slices.Compact(slices.Clone(parts))) == 1; {
	case in.getType(t).Kind != ir.Vector || isSplat && parts[0] == "poison":
		return parts[0]
	case isSplat && len(parts) > 1:
		return "splat (" + parts[0] + ")"
	case x.findAbstractShape(t.Shape) != nil:
		return "<" + parts[0] + " in some lane>"
	}
	return "<" + strings.Join(parts, ", ") + ">"
}

// formatOutcomes returns the distinct values among the outcomes of n.
func (in *instance) formatOutcomes(n *node, outcomes []outcome) string {
	t := n.typ
	if t.Kind == ir.Void {
		t = in.encoder.context.Label()
	}
	var texts []string
	for _, out := range outcomes {
		text := ""
		if in.model.Holds(out.ub) {
			text = "undefined behaviour"
		} else if len(out.elements) > 0 {
			text = in.formatValue(t, out.elements)
		}
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", then ")
}

// describeInputs returns a line for each parameter.
func (b *funcBuilder) describeInputs() (lines []string) {
	x := b.encoder
	for _, n := range b.inputs {
		outcomes := []outcome{{x.readInput(n), x.Bool(false)}}
		for _, elements := range x.undefReads[n] {
			outcomes = append(outcomes, outcome{elements, x.Bool(false)})
		}
		text := b.formatOutcomes(n, outcomes)
		if strings.Contains(text, ", then ") {
			text = "undef, read as " + text
		}
		lines = append(lines, b.formatTypedOperand(n)+" = "+text)
	}
	return lines
}

// describeContext returns a line for each named constant, phi, query and demand.
func (in *instance) describeContext() (lines []string) {
	x := in.encoder
	for _, n := range x.nodes {
		mayBePoison := slices.ContainsFunc(n.elements, func(e element) bool { return !e.poison.Is(0) })
		if n.kind == constant && n.name != "" && !mayBePoison {
			lines = append(
				lines,
				fmt.Sprintf("%s %s = %s", in.getType(n.typ), n.name, in.formatValue(n.typ, n.elements)),
			)
		}
		if n.is(ir.Phi) && !n.isNew {
			lines = append(lines, fmt.Sprintf("%s takes entry %d", in.formatOperand(n), in.evalInt(n.incomingIndex)))
		}
	}
	for _, q := range x.queryCalls {
		if q.query.Ensures == nil || q.answer.t == nil {
			continue
		}
		var subjects []string
		for _, n := range q.listSubjects() {
			subjects = append(subjects, in.formatOperand(n))
		}
		lines = append(
			lines,
			fmt.Sprintf("%s(%s) = %s", q.query.Name, strings.Join(subjects, ", "), in.formatAnswer(q.answer.t)),
		)
	}
	if x.demands.bits != nil {
		lines = append(lines, "demandedBits = "+in.formatAnswer(x.demands.bits))
	}
	for i, isDemanded := range x.demands.lanes {
		lines = append(lines, fmt.Sprintf("demandedLane(%d) = %s", i, in.formatAnswer(isDemanded)))
	}
	return lines
}

func (in *instance) formatAnswer(t *term.Term) string {
	if t.Bits == 1 {
		return fmt.Sprint(in.model.Holds(t))
	}
	return fmt.Sprintf("%#x", in.model.Eval(t).Big())
}

// describeLayout returns a line for each property of the target that is unusual or on which the problem depends.
func (in *instance) describeLayout() (lines []string) {
	x := in.encoder
	for key, v := range x.layoutVars {
		if line := in.describeLayoutVar(key, in.evalInt(v)); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	for _, t := range in.spaces {
		if layout := x.requirePointer(t); layout.Bits != 64 || layout.IndexBits != 64 {
			lines = append(
				lines,
				fmt.Sprintf("%s has %d bits and i%d offsets", in.getType(t), layout.Bits, layout.IndexBits),
			)
		}
	}
	if x.hasNarrowIndex {
		lines = append(lines, "index has 32 bits")
	}
	if x.vscale != nil {
		lanes := make([]string, len(x.scalableLanes))
		for i, lane := range x.scalableLanes {
			lanes[i] = fmt.Sprint(in.model.Eval(lane).Uint64())
		}
		lines = append(
			lines,
			fmt.Sprintf("vscale = %d; the lanes shown are %s", in.evalInt(x.vscale), strings.Join(lanes, ", ")),
		)
	}
	return lines
}

func (in *instance) describeLayoutVar(key layoutKey, value int) string {
	switch {
	case key.property == allocSize:
		return fmt.Sprintf("%s has a size of %d bytes", in.getType(key.typ), value)
	case key.property == storeSize && in.encoder.summary.readsStoreSize:
		return fmt.Sprintf("%s has a store size of %d bytes", in.getType(key.typ), value)
	case value == 0:
		return ""
	}
	switch key.property {
	case layoutIsUnknown:
		return "no data layout"
	case byteOrderIsBig:
		return "a big-endian target"
	case sizeIsUnknown:
		return fmt.Sprintf("the size of %s is unknown to the guards", in.getType(key.typ))
	case integerIsNative:
		return fmt.Sprintf("%s is native", in.getType(key.typ))
	case pointerIsNonIntegral:
		return fmt.Sprintf("%s is non-integral", in.getType(key.typ))
	case nullIsValid:
		return "null is a valid address"
	case fieldOffset:
		return fmt.Sprintf("a field of %s is at offset %d", in.getType(key.typ), value)
	default:
		return ""
	}
}

// describeSteps returns a line for each op that computes the root of b, with the values that r has read.
func (b *funcBuilder) describeSteps(r *reader) (lines []string) {
	if b.root == nil {
		return []string{"nothing"}
	}
	b.emitNode(b.root)
	for _, n := range b.emitted {
		note := b.formatOutcomes(n, r.reads[n])
		if b.evalFlags(n)&ir.Annotated != 0 {
			note += " (it has an attribute or metadata, such as range)"
		}
		if b.encoder.hasSharedChoice(n) {
			note += " (other users may see this value)"
		}
		lines = append(lines, strings.TrimSuffix(llvm.FormatOp(b.values[n].Op)+"\t; "+note, "\t; "))
	}
	if len(b.emitted) == 0 || b.emitted[len(b.emitted)-1] != b.root {
		lines = append(lines, b.formatTypedOperand(b.root)+"\t; "+b.formatOutcomes(b.root, r.reads[b.root]))
	}
	return lines
}

// describeDifference says how the target fails to refine the source.
func (in *instance) describeDifference() string {
	if !in.model.Holds(in.flagsJustified) {
		return "the result has a fast-math flag that a replaced op lacks"
	}
	if violation := in.findViolatedObligation(); violation != "" {
		return violation
	}
	prefix := "at " + in.findReportedType().String() + " the result "
	for _, pair := range in.outcomePairs {
		if in.model.Holds(pair[1].ub) {
			return prefix + "has undefined behaviour, and the pattern has none"
		}
		if difference := in.describeElementDifference(pair[0], pair[1]); difference != "" {
			return prefix + difference
		}
	}
	return prefix + "does not do what the pattern does"
}

// describeElementDifference describes the first element in which after does not refine before, or returns "".
func (in *instance) describeElementDifference(before, after outcome) string {
	x := in.encoder
	leafTypes := x.listLeafTypes(in.root.typ)
	for i := range min(len(before.elements), len(after.elements)) {
		expected, actual := before.elements[i], after.elements[i]
		isPoison := in.model.Holds(actual.poison)
		if !in.model.Holds(x.isLaneObserved(before, i)) ||
			!isPoison && in.model.Holds(x.encodeLaneEquality(expected, actual)) {
			continue
		}
		t := x.context.Label()
		if len(leafTypes) > 0 {
			t = leafTypes[i]
		}
		text := fmt.Sprintf(
			"is %s where the pattern gives %s",
			in.formatElement(t, actual),
			in.formatElement(t, expected),
		)
		if len(leafTypes) > 1 {
			text += fmt.Sprint(" in element ", i)
		}
		if x.Case.Demand == types.DemandedBits && !isPoison {
			text += ", which differ in a demanded bit"
		}
		return text
	}
	return ""
}

// findReportedType returns the type that says most about where the rule fails.
func (in *instance) findReportedType() *ir.Type {
	if in.root.is(ir.Load) || in.root.is(ir.Store) {
		return in.getType(in.root.getAccessedType())
	}
	reported := in.getType(in.root.typ)
	for _, n := range in.encoder.nodes {
		if n.typ == nil || reported.Kind != ir.Void && reported.Bits != 1 {
			continue
		}
		if t := in.getType(n.typ); isLaneType(t.Scalar) {
			reported = t
		}
	}
	return reported
}

// NewFlags returns the union of the flags that the result's ops have in model.
func (p *Problem) NewFlags(model term.Model) (flags ir.Flags) {
	in := p.instantiate(model)
	for _, n := range p.encoder.nodes {
		if n.isNew {
			flags |= in.evalFlags(n)
		}
	}
	return flags
}

// FormatFlag returns the name of flag, which some op of the result may have.
func (p *Problem) FormatFlag(flag ir.Flags) string {
	for _, n := range p.encoder.nodes {
		for i := 0; n.isNew && n.flags.getPossibleFlags()&flag != 0 && i < len(n.def.UserFlags); i++ {
			if flag == ir.FirstUserFlag<<i {
				return n.def.UserFlags[i]
			}
		}
	}
	return flag.String()
}

// hasSharedChoice reports whether n is a freeze or has a nondeterministic value that only its other users fix.
func (x *refinementEncoder) hasSharedChoice(n *node) bool {
	isNondeterministic := n.isFreeze()
	for key := range x.choices {
		isNondeterministic = isNondeterministic || key.n == n
	}
	return isNondeterministic && x.isChoiceShared(n) && !x.reused[n]
}
