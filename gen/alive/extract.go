package alive

import (
	"slices"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/ir"
)

// listParametersUsedBy returns the parameters of f on which values depend, in order.
func listParametersUsedBy(f *concrete.Function, values ...*ir.Value) []*ir.Value {
	isUsed := map[*ir.Value]bool{}
	var markUsed func(v *ir.Value)
	markUsed = func(v *ir.Value) {
		if isUsed[v] {
			return
		}
		isUsed[v] = true
		if v.Op != nil {
			for _, operand := range v.Op.Args {
				markUsed(operand)
			}
		}
	}
	for _, v := range values {
		markUsed(v)
	}
	return slices.DeleteFunc(slices.Clone(f.ListParameters()), func(p *ir.Value) bool { return !isUsed[p] })
}

// extractPair returns the two functions of the pair, which have the same parameters.
func (t *translator) extractPair() (source, target *concrete.Function) {
	parameters := listParametersUsedBy(t.function, append([]*ir.Value{t.source, t.target}, t.assumptions...)...)
	source = t.extractFunction(parameters, t.assumptions, t.source, nil)
	return source, t.extractFunction(parameters, nil, t.target, nil)
}

// extractFunction returns a function of parameters that assumes each of assumptions and then returns result. It uses
// the value in substitutions in place of each key.
func (t *translator) extractFunction(
	parameters, assumptions []*ir.Value, result *ir.Value, substitutions map[*ir.Value]*ir.Value,
) *concrete.Function {
	f := t.NewFunction("", nil)
	block, copies := f.Body.Entry(), map[*ir.Value]*ir.Value{}
	for _, parameter := range parameters {
		copies[parameter] = f.AddParameter(parameter.Type, parameter.Name, t.function.Facts(parameter))
	}
	var copyValue func(v *ir.Value) *ir.Value
	copyValue = func(v *ir.Value) *ir.Value {
		switch {
		case substitutions[v] != nil:
			return copyValue(substitutions[v])
		case v.IsConst():
			return v
		case copies[v] != nil:
			return copies[v]
		}
		op := f.NewOp(v.Op.Def, v.Type, len(v.Op.Args))
		op.Name = v.Name
		op.Flags, op.Attrs = v.Op.Flags, v.Op.Attrs
		for i, operand := range v.Op.Args {
			op.InitArg(i, copyValue(operand))
		}
		block.Insert(op, nil)
		copies[v] = &op.Value
		return copies[v]
	}
	for _, condition := range assumptions {
		assume := f.NewOp(t.LookupOp(ir.Assume), t.Context.Void(), 1)
		assume.InitArg(0, copyValue(condition))
		block.Insert(assume, nil)
	}
	f.AppendReturn(block, copyValue(result))
	return f
}
