package mlir

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// This file verifies that the operands of a terminator match the types that its destination expects.

// edge is a successor in custom form. Its block may be undefined until the end of the region.
type edge struct {
	op           *ir.Op
	label, count int // the label's index in op.Args, and the number of arguments after it
}

func (r *funcParser) verifySuccessorOperands() {
	var expected []*ir.Type
	for _, e := range r.edges {
		to := e.op.Args[e.label].Block()
		expected = expected[:0]
		for _, a := range to.Args {
			expected = append(expected, a.Type)
		}
		if arguments := e.op.Args[e.label+1:][:e.count]; !r.haveTypes(arguments, expected) {
			r.failTypeMismatch(int(e.op.Use(e.label).Text.Start), "^"+to.Label.Name+" takes", arguments, expected)
		}
	}
}

// verifyReturns checks the operands of each return against the result types of a function in custom form.
func (r *funcParser) verifyReturns() {
	if r.fn.params == 0 {
		return
	}
	d := r.states[0]
	r.pos, d.results = r.fn.results, d.results[:0]
	if r.acceptText("->") && !r.parseResultTypes(d) {
		return
	}
	if len(d.results) == 1 && r.chunk.formatType(d.results[0]) == "!llvm.void" {
		d.results = d.results[:0]
	}
	for b := range r.fn.Body.Blocks() {
		if end := b.Last(); (end.Def.Spelling == "func.return" || end.Def.Spelling == "llvm.return") &&
			!r.haveTypes(end.Args, d.results) {
			r.failTypeMismatch(int(end.Text.Start), "the function returns", end.Args, d.results)
		}
	}
}

// verifyYields checks the operands of each scf.yield in the regions of d against the result types of d.
func (r *funcParser) verifyYields(d *operationState) {
	for _, text := range d.regions {
		for b := range text.region.Blocks() {
			switch end := b.Last(); {
			case end != nil && end.Def.Spelling == "scf.yield" && !r.haveTypes(end.Args, d.results):
				r.failTypeMismatch(int(end.Text.Start), d.spelling+" yields", end.Args, d.results)
			case len(d.results) > 0 && !r.mayBeTerminator(end):
				r.failAt(int(text.end)-1, "the block has no terminator")
			}
		}
	}
}

// verifyCondition checks that the first operand of op has type i1.
func (r *funcParser) verifyCondition(op *ir.Op) {
	if expected := []*ir.Type{r.chunk.context.Int(1)}; len(op.Args) > 0 && !r.haveTypes(op.Args[:1], expected) {
		r.failAt(int(op.Use(0).Text.Start), "a condition must have type i1, not %s",
			r.chunk.formatType(op.Args[0].Type))
	}
}

// mayBeTerminator reports whether last, the last op of a block or nil, may be a terminator.
func (r *funcParser) mayBeTerminator(last *ir.Op) bool {
	return last != nil && (last.Effects&ir.IsTerminator != 0 || r.unknownOps[last.Def.Spelling] != nil)
}

func (r *funcParser) haveTypes(values []*ir.Value, expected []*ir.Type) bool {
	return slices.EqualFunc(values, expected, func(v *ir.Value, t *ir.Type) bool {
		return v.Type == r.unknownType || t == r.unknownType || mayBeSameType(v.Type, t)
	})
}

func (r *funcParser) failTypeMismatch(offset int, destination string, values []*ir.Value, expected []*ir.Type) {
	var typeNames []string
	for _, t := range expected {
		typeNames = append(typeNames, r.chunk.formatType(t))
	}
	r.failAt(offset, "%s (%s), not (%s)", destination, strings.Join(typeNames, ", "), r.formatValueTypes(values))
}

func (r *funcParser) formatValueTypes(values []*ir.Value) string {
	types := make([]string, len(values))
	for i, v := range values {
		types[i] = r.chunk.formatType(v.Type)
	}
	return strings.Join(types, ", ")
}
