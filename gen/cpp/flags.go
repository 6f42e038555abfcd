package cpp

import (
	"iter"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// LLVM has no type for a set of flags other than the fast-math flags, so a set is translated one flag at a time.

// flagGetters holds the template that reads each flag of an Instruction pointer.
var flagGetters = map[ir.Flags]string{
	ir.NSW: "$0->hasNoSignedWrap()", ir.NUW: "$0->hasNoUnsignedWrap()", ir.Exact: "$0->isExact()",
	ir.NNeg: "$0->hasNonNeg()",
}

// valueFlagGetters holds the template that reads each other flag of a Value pointer.
var valueFlagGetters = map[ir.Flags]string{
	ir.Disjoint: "cast<PossiblyDisjointInst>($0)->isDisjoint()", ir.SameSign: "cast<ICmpInst>($0)->hasSameSign()",
	ir.ZeroPoison: "hasPoisonArgument($0)", ir.MinPoison: "hasPoisonArgument($0)",
	ir.Annotated: "hasValueAnnotations($0)",
}

var gepFlagGetters = map[ir.Flags]string{
	ir.InBounds: "->isInBounds()", ir.NUSW: "->hasNoUnsignedSignedWrap()", ir.NUW: "->hasNoUnsignedWrap()",
}

// fastMathFlags holds the enumerator and the getter of each flag in FastMathFlags.
var fastMathFlags = map[ir.Flags]struct{ enumerator, getter string }{
	ir.NNaN: {"NoNaNs", "noNaNs"}, ir.NInf: {"NoInfs", "noInfs"}, ir.NSZ: {"NoSignedZeros", "noSignedZeros"},
	ir.ARcp: {"AllowReciprocal", "allowReciprocal"}, ir.Contract: {"AllowContract", "allowContract"},
	ir.AFn: {"ApproxFunc", "approxFunc"}, ir.Reassoc: {"AllowReassoc", "allowReassoc"},
}

// listFlags iterates over the members of set.
func listFlags(set ir.Flags) iter.Seq[ir.Flags] {
	return func(yield func(ir.Flags) bool) {
		for rest := set; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// translateFlagsTest returns the code for e, a call of HasFlags or FlagsEq.
func (t *caseTranslator) translateFlagsTest(e *types.Expr) code {
	test := trueCode
	for flag := range listFlags(ir.FirstUserFlag - 1) {
		right := t.translateFlag(e.Args[1], flag)
		if right == falseCode && e.Calls(builtin.HasFlags) {
			continue
		}
		left := t.translateFlag(e.Args[0], flag)
		if e.Calls(builtin.HasFlags) {
			test = newAnd(test, newOr(newNot(right), left))
		} else {
			test = newAnd(test, newConditional(right, left, newNot(left)))
		}
	}
	return test
}

// listFlagOperands returns the sets of which e is the intersection, or nil if e is not a call of CommonFlags.
func (t *caseTranslator) listFlagOperands(e *types.Expr) (sets []*types.Expr) {
	if !e.Calls(builtin.CommonFlags) {
		return nil
	}
	if e.Args[0].Form != types.ListOf {
		rejectRule(eachCause)
	}
	for _, value := range e.Args[0].Args {
		sets = append(sets, t.newBuiltinCall(builtin.FlagsOf, value))
	}
	return sets
}

// translateFlag returns the condition that the set e includes flag.
func (t *caseTranslator) translateFlag(e *types.Expr, flag ir.Flags) code {
	switch {
	case e.Form == types.Lit && ir.Flags(e.Int)&flag != 0:
		return trueCode
	case e.Form == types.Cond:
		then, otherwise := t.translateFlag(e.Args[1], flag), t.translateFlag(e.Args[2], flag)
		if then == otherwise {
			return then
		}
		return newConditional(t.translateExpr(e.Args[0]), then, otherwise)
	case e.Calls(builtin.FlagsAnd):
		return newAnd(t.translateFlag(e.Args[0], flag), t.translateFlag(e.Args[1], flag))
	case e.Calls(builtin.FlagsOr):
		return newOr(t.translateFlag(e.Args[0], flag), t.translateFlag(e.Args[1], flag))
	case e.Calls(builtin.FlagsOf):
		return t.readFlag(e.Args[0], flag)
	}
	common := falseCode
	for i, set := range t.listFlagOperands(e) {
		if i == 0 {
			common = trueCode
		}
		common = newAnd(common, t.translateFlag(set, flag))
	}
	return common
}

// getAllowedFlags returns the flags that the op which defines value may have.
func (t *caseTranslator) getAllowedFlags(value *types.Expr) ir.Flags {
	if value.Form != types.Ref || t.defs[value.Var] == nil {
		rejectRule("the flags of a value whose op no pattern names: LLVM reads them by instruction class")
	}
	return t.defs[value.Var].Flags
}

// readFlag returns the condition that the op which defines value has flag.
func (t *caseTranslator) readFlag(value *types.Expr, flag ir.Flags) code {
	if t.getAllowedFlags(value)&flag == 0 {
		return falseCode
	}
	c := t.translateExpr(value)
	switch {
	case flag&ir.FastMath != 0:
		return newCall("getFastMathFlags", c).selectMember("." + fastMathFlags[flag].getter + "()")
	case t.defs[value.Var].Kind == ir.GEP:
		return newCall("cast<GEPOperator>", c).selectMember(gepFlagGetters[flag])
	case valueFlagGetters[flag] != "":
		return expandTemplate(valueFlagGetters[flag], c)
	case flagGetters[flag] == "":
		rejectRule("the flag %s: LLVM has no accessor for it", flag)
	case !t.isInstructionPointer(value.Var):
		c = newCall("cast<Instruction>", c)
	}
	return expandTemplate(flagGetters[flag], c)
}

func (t *caseTranslator) isInstructionPointer(v *types.Var) bool {
	for _, d := range t.declarations {
		if d == (declaration{"Instruction *", t.varCode[v].text}) {
			return true
		}
	}
	return v == t.source.Pattern.Var
}

// noFastMathFlags is the empty FastMathFlags.
var noFastMathFlags = newCall("FastMathFlags")

// translateFastMathFlags returns the fast-math flags of the set e as a FastMathFlags.
func (t *caseTranslator) translateFastMathFlags(e *types.Expr) code {
	switch {
	case e.Form == types.Lit:
		return formatFastMathFlags(ir.Flags(e.Int))
	case e.Form == types.Cond:
		then, otherwise := t.translateFastMathFlags(e.Args[1]), t.translateFastMathFlags(e.Args[2])
		if then == otherwise {
			return then
		}
		return newConditional(t.translateExpr(e.Args[0]), then, otherwise)
	case e.Calls(builtin.FlagsOf) && t.getAllowedFlags(e.Args[0])&ir.FastMath == 0:
		return noFastMathFlags
	case e.Calls(builtin.FlagsOf):
		return newCall("getFastMathFlags", t.translateExpr(e.Args[0]))
	case e.Calls(builtin.FlagsOr):
		return t.combineFastMathFlags("|", e.Args)
	case e.Calls(builtin.FlagsAnd):
		return t.combineFastMathFlags("&", e.Args)
	}
	return t.combineFastMathFlags("&", t.listFlagOperands(e))
}

// combineFastMathFlags returns the union or the intersection of sets, as operator says.
func (t *caseTranslator) combineFastMathFlags(operator string, sets []*types.Expr) code {
	combined := noFastMathFlags
	for _, set := range sets {
		switch c := t.translateFastMathFlags(set); {
		case c == noFastMathFlags && operator == "&":
			return c
		case c == noFastMathFlags:
		case combined == noFastMathFlags:
			combined = c
		default:
			combined = newBinary(combined, operator, c)
		}
	}
	return combined
}

func formatFastMathFlags(set ir.Flags) code {
	var enumerators []string
	for flag := range listFlags(set & ir.FastMath) {
		enumerators = append(enumerators, "FastMathFlags::"+fastMathFlags[flag].enumerator)
	}
	if enumerators == nil {
		return noFastMathFlags
	}
	return newCall("makeFastMathFlags", newPrimary(strings.Join(enumerators, " | ")))
}
