package cpp

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
)

// binaryOperators holds the built-in functions that are a C++ operator on their arguments.
var binaryOperators = map[builtin.ID]string{
	builtin.Add: "+", builtin.Sub: "-", builtin.Mul: "*", builtin.And: "&", builtin.Or: "|", builtin.Xor: "^",
	builtin.FAdd: "+", builtin.FSub: "-", builtin.FMul: "*", builtin.FDiv: "/",
	builtin.NatAdd: "+", builtin.NatSub: "-", builtin.NatMul: "*", builtin.NatLT: "<", builtin.NatLE: "<=",
	builtin.Eq: "==", builtin.BoolEq: "==", builtin.NatEq: "==", builtin.TypeEq: "==", builtin.ValueEq: "==",
	builtin.ListEq: "==", builtin.ValuesEq: "==",
}

var prefixOperators = map[builtin.ID]string{builtin.Not: "~", builtin.Neg: "-", builtin.FNeg: "-"}

// templates holds the built-in functions that are a primary expression of their arguments, for expandTemplate.
var templates = map[builtin.ID]string{
	// The shifts by an APInt are total, like those of the rule language.
	builtin.Shl:              "$0.shl($1)",
	builtin.LShr:             "$0.lshr($1)",
	builtin.AShr:             "$0.ashr($1)",
	builtin.NatToNum:         "makeAPInt($0, $1)",
	builtin.NumToNat:         "getClampedValue($0)",
	builtin.BoolToNum:        "APInt(1, $0)",
	builtin.NumToBool:        "$0.getBoolValue()",
	builtin.UDiv:             "udivTotal($0, $1)",
	builtin.SDiv:             "sdivTotal($0, $1)",
	builtin.URem:             "uremTotal($0, $1)",
	builtin.SRem:             "sremTotal($0, $1)",
	builtin.ULT:              "$0.ult($1)",
	builtin.ULE:              "$0.ule($1)",
	builtin.SLT:              "$0.slt($1)",
	builtin.SLE:              "$0.sle($1)",
	builtin.Swapped:          "swapOutcomes($0)",
	builtin.ZExtOrTrunc:      "$0.zextOrTrunc($1)",
	builtin.SExtOrTrunc:      "$0.sextOrTrunc($1)",
	builtin.UMin:             "APIntOps::umin($0, $1)",
	builtin.UMax:             "APIntOps::umax($0, $1)",
	builtin.SMin:             "APIntOps::smin($0, $1)",
	builtin.SMax:             "APIntOps::smax($0, $1)",
	builtin.UAddSat:          "$0.uadd_sat($1)",
	builtin.USubSat:          "$0.usub_sat($1)",
	builtin.SAddSat:          "$0.sadd_sat($1)",
	builtin.SSubSat:          "$0.ssub_sat($1)",
	builtin.Abs:              "$0.abs()",
	builtin.CtPop:            "countOnes($0)",
	builtin.Ctlz:             "countLeadingZeros($0)",
	builtin.Cttz:             "countTrailingZeros($0)",
	builtin.ByteSwap:         "swapBytes($0)",
	builtin.BitReverse:       "$0.reverseBits()",
	builtin.FunnelShiftLeft:  "funnelShiftLeft($0, $1, $2)",
	builtin.FunnelShiftRight: "funnelShiftRight($0, $1, $2)",
	builtin.UAddOverflows:    "hasOverflow(&APInt::uadd_ov, $0, $1)",
	builtin.SAddOverflows:    "hasOverflow(&APInt::sadd_ov, $0, $1)",
	builtin.SSubOverflows:    "hasOverflow(&APInt::ssub_ov, $0, $1)",
	builtin.UMulOverflows:    "hasOverflow(&APInt::umul_ov, $0, $1)",
	builtin.SMulOverflows:    "hasOverflow(&APInt::smul_ov, $0, $1)",

	builtin.RealToNum:       "makeAPFloat($0, APFloat($1))",
	builtin.FRem:            "computeFRem($0, $1)",
	builtin.FAbs:            "abs($0)",
	builtin.Floor:           "roundToIntegral($0, RoundingMode::TowardNegative)",
	builtin.Ceil:            "roundToIntegral($0, RoundingMode::TowardPositive)",
	builtin.FTrunc:          "roundToIntegral($0, RoundingMode::TowardZero)",
	builtin.Round:           "roundToIntegral($0, RoundingMode::NearestTiesToAway)",
	builtin.RoundEven:       "roundToIntegral($0, RoundingMode::NearestTiesToEven)",
	builtin.CopySign:        "APFloat::copySign($0, $1)",
	builtin.MinNum:          "minnum($0, $1)",
	builtin.MaxNum:          "maxnum($0, $1)",
	builtin.Minimum:         "minimum($0, $1)",
	builtin.Maximum:         "maximum($0, $1)",
	builtin.FMA:             "computeFMA($0, $1, $2)",
	builtin.Convert:         "makeAPFloat($1, $0)",
	builtin.SignedToFloat:   "convertIntToFP($0, $1, /*IsSigned=*/true)",
	builtin.UnsignedToFloat: "convertIntToFP($0, $1, /*IsSigned=*/false)",
	builtin.ToSigned:        "convertFPToInt($0, $1, /*IsSigned=*/true).value_or(APInt::getZero($1))",
	builtin.ToUnsigned:      "convertFPToInt($0, $1, /*IsSigned=*/false).value_or(APInt::getZero($1))",
	builtin.FitsSigned:      "convertFPToInt($0, $1, /*IsSigned=*/true).has_value()",
	builtin.FitsUnsigned:    "convertFPToInt($0, $1, /*IsSigned=*/false).has_value()",
	builtin.IsNaN:           "$0.isNaN()",
	builtin.SignBit:         "$0.isNegative()",
	builtin.ClassOf:         "getClassMask($0)",
	builtin.BitsOf:          "$0.bitcastToAPInt()",
	builtin.FromBits:        "APFloat($1, $0)",

	builtin.NatDiv:             "divideOrZero($0, $1)",
	builtin.NatRem:             "computeRemainder($0, $1)",
	builtin.ListLen:            "getListLength($0)",
	builtin.ValuesLen:          "getListLength($0)",
	builtin.ValuesAt:           "$0[$1]",
	builtin.AddressType:        "getGEPType($0, $1)",
	builtin.AreValidGEPIndices: "areValidGEPIndices($0, $1)",
	builtin.ListAt:             "getListElement($0, $1)",
	builtin.Concat:             "concatLists($0, $1)",
	builtin.Drop:               "dropListPrefix($0, $1)",
	builtin.StartsWith:         "hasListPrefix($0, $1)",
	builtin.IndexOf:            "findListIndex($0, $1)",

	builtin.TypeOf:         "$0->getType()",
	builtin.ScalarType:     "$0->getScalarType()",
	builtin.Width:          "getBitWidth($0)",
	builtin.FormatOf:       "$0->getScalarType()->getFltSemantics()",
	builtin.MinLanes:       "getMinLaneCount($0)",
	builtin.Lanes:          "getLaneCount($0)",
	builtin.WithScalar:     "getWithScalarType($0, $1)",
	builtin.SameShape:      "haveSameShape($0, $1)",
	builtin.IntType:        "getIntType(I.getContext(), $1)",
	builtin.FloatType:      "Type::getFloatingPointTy(I.getContext(), $1)",
	builtin.PointerType:    "PointerType::get(I.getContext(), 0)",
	builtin.VectorType:     "getVectorType($0, $1)",
	builtin.ArrayType:      "getArrayType($0, $1)",
	builtin.Precision:      "getPrecision($0)",
	builtin.ExponentBits:   "getExponentWidth($0)",
	builtin.IsInt:          "$0->isIntOrIntVectorTy()",
	builtin.IsFloat:        "$0->isFPOrFPVectorTy()",
	builtin.IsPointer:      "$0->isPtrOrPtrVectorTy()",
	builtin.IsVector:       "$0->isVectorTy()",
	builtin.IsIndex:        "false",
	builtin.IsAggregate:    "$0->isAggregateType()",
	builtin.ElementType:    "getArrayElementType($0)",
	builtin.NumFields:      "getFieldCount($0)",
	builtin.FieldType:      "getFieldType($0, $1)",
	builtin.PairType:       "getPairType($0, $1)",
	builtin.ShuffleType:    "getShuffleType($0, $1)",
	builtin.CanBitcast:     "CastInst::castIsValid(Instruction::BitCast, $0, $1)",
	builtin.SizeOf:         "getAllocSize(Q.DL, $0)",
	builtin.StoreSize:      "getStoreSize(Q.DL, $0)",
	builtin.PointerBits:    "getPointerWidth(Q.DL, $0)",
	builtin.IndexBits:      "getIndexWidth(Q.DL, $0)",
	builtin.IsNativeInt:    "isLegalIntType(Q.DL, $0)",
	builtin.IsCInt:         "$0->isIntegerTy(Q.TLI->getIntSize())",
	builtin.IsBigEndian:    "Q.DL.isBigEndian()",
	builtin.IsLittleEndian: "Q.DL.isLittleEndian()",

	builtin.IsSplat:       "isSplatOrScalar($0)",
	builtin.Lane:          "getIntLane($0, $1)",
	builtin.HasPoisonLane: "hasPoisonLane($0)",
	builtin.Poison:        "PoisonValue::get($0)",
	builtin.Undef:         "UndefValue::get($0)",
	builtin.Zero:          "Constant::getNullValue($0)",

	builtin.OneUse:           "$0->hasOneUse()",
	builtin.Unused:           "isUnused($0)",
	builtin.OnlyResultUsed:   "true",
	builtin.IsConstant:       "isa<Constant>($0)",
	builtin.IsOp:             "isa<Instruction>($0)",
	builtin.HasOp:            "match($0, $1)",
	builtin.OnlyPassedOn:     "allUsersMatch($0, m_WithEffects())",
	builtin.OnlyUsers:        "allUsersMatch($0, $1)",
	builtin.HasUser:          "anyUserMayMatch($0, $1)",
	builtin.SameBlock:        "areInSameBlock($0, $1)",
	builtin.Dominates:        "dominatesValue($0, $1, Q)",
	builtin.DefinedAbove:     "dominatesBlockOf($0, $1, Q)",
	builtin.Replaced:         "simplifyIfEqual($0, $1, $2, Q)",
	builtin.LastInsert:       "skipDisjointInserts($0, $1)",
	builtin.KnownZero:        "computeKnownBits($0, Q).Zero",
	builtin.KnownOne:         "computeKnownBits($0, Q).One",
	builtin.SignBits:         "computeSignBitCount($0, Q)",
	builtin.UnsignedMin:      "computeRange($0, /*ForSigned=*/false, Q).getUnsignedMin()",
	builtin.UnsignedMax:      "computeRange($0, /*ForSigned=*/false, Q).getUnsignedMax()",
	builtin.SignedMin:        "computeRange($0, /*ForSigned=*/true, Q).getSignedMin()",
	builtin.SignedMax:        "computeRange($0, /*ForSigned=*/true, Q).getSignedMax()",
	builtin.NonZero:          "isKnownNonZero($0, Q)",
	builtin.PowerOfTwo:       "isKnownToBeAPowerOfTwo($0, /*OrZero=*/false, Q)",
	builtin.PowerOfTwoOrZero: "isKnownToBeAPowerOfTwo($0, /*OrZero=*/true, Q)",
	builtin.NoCommonBits:     "haveNoCommonBitsSet($0, $1, Q)",
	builtin.IsTrue:           "isKnownCondition($0, true, Q)",
	builtin.IsFalse:          "isKnownCondition($0, false, Q)",
	builtin.Implies:          "impliesCondition($0, $1, $2, $3, Q)",
	builtin.NotPoison:        "isGuaranteedNotToBePoison($0, Q.AC, Q.CxtI, Q.DT)",
	builtin.NotUndef:         "isNeverUndef($0, Q)",
	builtin.ImpliesPoison:    "impliesPoisonInSameLane($0, $1)",
	builtin.FloatClasses:     "APInt(10, computeKnownFPClass($0, fcAllFlags, Q).KnownFPClasses)",
	builtin.SignClear:        "isSignBitKnownClear($0, Q)",
}

// predicateTemplates holds the functions whose first argument is a predicate. $0 is a CmpInst::Predicate, which for
// an icmp may also be FCMP_FALSE or FCMP_TRUE.
var predicateTemplates = map[builtin.ID]string{
	builtin.Compare:    "compareOrFold($1, $2, $0)",
	builtin.FCompare:   "FCmpInst::compare($1, $2, $0)",
	builtin.Compares:   "isKnownPredicateForAnyUndef($0, $1, $2, Q)",
	builtin.CanCompare: "isKnownPredicate($0, $1, $2, Q)",
}

// flagFunctions are translated one flag at a time, in flags.go.
var flagFunctions = []builtin.ID{
	builtin.FlagsOf, builtin.FlagsAnd, builtin.FlagsOr, builtin.FlagsEq, builtin.HasFlags, builtin.CommonFlags,
}

// unsupportedFunctions lists the built-in functions that have no translation, by cause.
var unsupportedFunctions = map[string][]builtin.ID{
	"APFloat has no square root": {builtin.Sqrt},
	"it describes ops of MLIR": {
		builtin.CountResults, builtin.SliceValues, builtin.HasNonPositiveIndex, builtin.HasLLVMTypes,
	},
	"LLVM IR has no index type":                  {builtin.IndexType},
	"LLVM propagates it only inside InstCombine": {builtin.DemandedBits, builtin.DemandedLane},
	"LLVM has no public analysis with its contract": {
		builtin.LogicInput, builtin.TruthTable, builtin.ReversalSource, builtin.ReversalSpan, builtin.ReversalMask,
		builtin.DominatingOperand, builtin.ReconstructedAggregate, builtin.IsDeadInsertValue,
	},
	"IRBuilder has no method for it": {builtin.BuildVector},
	"the pass does not rewrite control flow": {
		builtin.SameIncoming, builtin.PredecessorEnd, builtin.UniqueIncomingValue, builtin.IdenticalPhi,
		builtin.IsDeadPhiCycle, builtin.PhiBranchCondition, builtin.KnownSwitchSuccessor, builtin.RemapCases,
		builtin.TruncateCases, builtin.CasesFit, builtin.IsFollowedByUnreachable, builtin.HasDistinctCases,
		builtin.MustStayIndirect,
	},
	"it is a query of rulegen's own memory model": {
		builtin.HasConstantOffset, builtin.ConstantOffset, builtin.VariableIndex, builtin.IndexStride,
		builtin.ResidualOffset, builtin.PointerBase, builtin.PointerOffset, builtin.HasInBoundsOffset,
		builtin.ComparesDistinctObjects, builtin.ComparesUnescapedAlloca, builtin.RemainingObjectSize,
		builtin.UnderlyingObjectOfSize, builtin.ConstantCastOperand, builtin.NullIsInvalid, builtin.TableIndex,
		builtin.TableLength, builtin.TableEntry, builtin.PackBits, builtin.AvailableLoadedValue,
		builtin.MemTransferValue, builtin.CanSinkLoadToPhi, builtin.IsRedundantStore, builtin.IsDeadStore,
		builtin.IsRemovableCall, builtin.IsNeverRead, builtin.IsNeverWritten, builtin.PointsToConstantMemory,
		builtin.ConstantCopySource, builtin.NextLifetimeMarker,
	},
	// PatternMatch.h does the work of these.
	"only a match plan calls it": {
		builtin.Operand, builtin.Operands, builtin.OperandCount, builtin.PredOf, builtin.ElemOf, builtin.ListOf,
		builtin.NatOf, builtin.PredCode, builtin.SwapBit, builtin.LaneOperand, builtin.LaneIsPoison, builtin.OpcodeOf,
		builtin.IsNonNil, builtin.Numbers, builtin.IsLiteral, builtin.IsPoisonConst, builtin.IsUndefConst,
		builtin.IsZeroConst, builtin.LanesOf,
	},
}

// findUnsupportedCause returns the cause that unsupportedFunctions gives for id, or "".
func findUnsupportedCause(id builtin.ID) string {
	for cause, ids := range unsupportedFunctions {
		if slices.Contains(ids, id) {
			return cause
		}
	}
	return ""
}

func (t *caseTranslator) translateCall(e *types.Expr) code {
	id := e.Func.ID
	if idiom, ok := t.translateIdiom(e); ok {
		return idiom
	}
	switch {
	case binaryOperators[id] != "":
		return newBinary(t.translateExpr(e.Args[0]), binaryOperators[id], t.translateExpr(e.Args[1]))
	case prefixOperators[id] != "":
		return newPrefix(prefixOperators[id], t.translateExpr(e.Args[0]))
	case slices.Contains(flagFunctions, id):
		return t.translateFlagsTest(e)
	case predicateTemplates[id] != "":
		predicate, _ := t.translatePredicate(e.Args[0], id == builtin.FCompare)
		return expandTemplate(predicateTemplates[id], predicate, t.translateExpr(e.Args[1]), t.translateExpr(e.Args[2]))
	case e.Func == isValidTypeFunc:
		return newNot(t.translateExpr(e.Args[0]).selectMember("->isVoidTy()"))
	case id == builtin.External:
		rejectRule("%s: the query is implemented in Go", e.Func.Name)
	case templates[id] == "":
		rejectRule("%s: %s", e.Func.Name, findUnsupportedCause(id))
	}
	t.requirePreconditions(e)
	args := make([]code, len(e.Args))
	for i, arg := range e.Args {
		switch {
		case !strings.Contains(templates[id], "$"+formatNat(i).text):
		case arg.Kind == builtin.Opcode:
			args[i] = t.translateOpcode(arg)
		default:
			args[i] = t.translateExpr(arg)
		}
	}
	return expandTemplate(templates[id], args...)
}
