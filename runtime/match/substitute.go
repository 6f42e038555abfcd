package match

import "github.com/rulegen/rulegen/ir"

// maxSubstitutionDepth limits the ops through which SimplifyWithReplacement substitutes.
const maxSubstitutionDepth = 3

// SimplifyWithReplacement returns the value that v folds to in the lanes where the integers x and y are equal, or v.
func (c *Context) SimplifyWithReplacement(v, x, y *ir.Value) *ir.Value {
	// Pointers with equal addresses may differ in provenance.
	if x.IsConst() || x.Type.Scalar.Kind != ir.Integer || !dependsOnValue(v, x, maxSubstitutionDepth) {
		return v
	}
	// An undef in y must not be read again, nor be folded to a value other than the one that was compared.
	result := c.substituteAndFold(v, x, y, maxSubstitutionDepth)
	if result.IsConst() && !y.IsConst() || c.Poison.IsNotUndef(y) {
		return result
	}
	return v
}

// canSubstituteInto reports whether each lane of v is a function of the same lane of its operands. That excludes
// freeze, which is nondeterministic, and a vector op that can trap, in which one lane affects all.
func canSubstituteInto(v *ir.Value) bool {
	if v.Code == 0 || v.Op.Effects != 0 || v.Op.NumResults() != 1 {
		return false
	}
	def := v.Op.Def
	return def.Is(ir.Lanewise) && def.Kind != ir.Freeze && (v.Type == v.Type.Scalar || !def.Is(ir.MayTrap))
}

// dependsOnValue reports whether substituteAndFold would reach x from v.
func dependsOnValue(v, x *ir.Value, depth int) bool {
	if v == x || depth == 0 || !canSubstituteInto(v) {
		return v == x
	}
	for _, arg := range v.Op.Args {
		if dependsOnValue(arg, x, depth-1) {
			return true
		}
	}
	return false
}

func (c *Context) substituteAndFold(v, x, y *ir.Value, depth int) *ir.Value {
	switch {
	case v == x:
		return y
	case depth == 0 || !canSubstituteInto(v):
		return v
	}
	op := v.Op
	var buffer [3]*ir.Value
	args := buffer[:0]
	isChanged := false
	for _, arg := range op.Args {
		substituted := c.substituteAndFold(arg, x, y, depth-1)
		args = append(args, substituted)
		isChanged = isChanged || substituted != arg
	}
	if !isChanged || c.simplifyCalls >= maxSimplifyCalls {
		return v
	}
	c.simplifyCalls++
	state := operationState{op.Def, v.Type, op.Flags &^ ir.Annotated, op.Attrs}
	if folded := c.simplifyState(applyFolds, c.currentFrame().insertionPoint, state, args); folded != nil {
		return folded
	}
	return v
}
