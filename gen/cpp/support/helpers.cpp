// Each "//@" line starts a helper and gives its name. An exported file has only the helpers that it uses, in this order.

//@ IndexList
/// A shuffle mask, or the indices of an aggregate element.
using IndexList = SmallVector<int64_t, 8>;

//@ ValueList
/// The indices of a getelementptr.
using ValueList = SmallVector<Value *, 4>;

//@ getBitWidth
/// Returns the scalar size of Ty in bits, signed so that differences compare.
static int64_t getBitWidth(const Type *Ty) { return Ty->getScalarSizeInBits(); }
[[maybe_unused]] static int64_t getBitWidth(const Value *V) {
  return getBitWidth(V->getType());
}

//@ makeAPInt
/// Returns N modulo 2^BitWidth.
static APInt makeAPInt(int64_t BitWidth, int64_t N) {
  return APInt(BitWidth, N, /*isSigned=*/true, /*implicitTrunc=*/true);
}

//@ udivTotal
/// Returns A / B, or all ones if B is zero.
static APInt udivTotal(const APInt &A, const APInt &B) {
  return B.isZero() ? ~B : A.udiv(B);
}

//@ sdivTotal
/// Returns A / B. If B is zero, returns 1 for a negative A and otherwise -1.
static APInt sdivTotal(const APInt &A, const APInt &B) {
  if (B.isZero())
    return A.isNegative() ? B + 1 : ~B;
  return A.sdiv(B);
}

//@ uremTotal
/// Returns A % B, or A if B is zero.
static APInt uremTotal(const APInt &A, const APInt &B) {
  return B.isZero() ? A : A.urem(B);
}

//@ sremTotal
/// Returns the signed remainder of A / B, or A if B is zero.
static APInt sremTotal(const APInt &A, const APInt &B) {
  return B.isZero() ? A : A.srem(B);
}

//@ swapBytes
/// Reverses the bytes of A. Returns A if it is not a whole number of bytes.
static APInt swapBytes(const APInt &A) {
  return A.getBitWidth() % 8 == 0 && A.getBitWidth() > 8 ? A.byteSwap() : A;
}

//@ funnelShiftLeft
/// Returns llvm.fshl(High, Low, Amount).
static APInt funnelShiftLeft(const APInt &High, const APInt &Low,
                             const APInt &Amount) {
  unsigned Shift = Amount.urem(High.getBitWidth());
  return High.shl(Shift) | Low.lshr(High.getBitWidth() - Shift);
}

//@ funnelShiftRight
/// Returns llvm.fshr(High, Low, Amount).
static APInt funnelShiftRight(const APInt &High, const APInt &Low,
                              const APInt &Amount) {
  unsigned Shift = Amount.urem(High.getBitWidth());
  return High.shl(High.getBitWidth() - Shift) | Low.lshr(Shift);
}

//@ countOnes
/// Returns llvm.ctpop(A).
static APInt countOnes(const APInt &A) {
  return APInt(A.getBitWidth(), A.popcount());
}

//@ countLeadingZeros
/// Returns llvm.ctlz(A, false).
static APInt countLeadingZeros(const APInt &A) {
  return APInt(A.getBitWidth(), A.countl_zero());
}

//@ countTrailingZeros
/// Returns llvm.cttz(A, false).
static APInt countTrailingZeros(const APInt &A) {
  return APInt(A.getBitWidth(), A.countr_zero());
}

//@ hasOverflow
/// Returns whether Operation, such as APInt::uadd_ov, overflows on A and B.
static bool hasOverflow(APInt (APInt::*Operation)(const APInt &, bool &) const,
                        const APInt &A, const APInt &B) {
  bool Overflow;
  (void)(A.*Operation)(B, Overflow);
  return Overflow;
}

//@ getClampedValue
/// Returns the unsigned value of A, clamped so that products cannot overflow.
static int64_t getClampedValue(const APInt &A) {
  return A.getLimitedValue(1 << 20);
}

//@ divideOrZero
/// Returns A / B, or 0 if B is 0.
static int64_t divideOrZero(int64_t A, int64_t B) { return B ? A / B : 0; }

//@ computeRemainder
/// Returns A % B, or A if B is 0.
static int64_t computeRemainder(int64_t A, int64_t B) { return B ? A % B : A; }

//@ makeAPFloat
/// Rounds X to Semantics.
static APFloat makeAPFloat(const fltSemantics &Semantics, APFloat X) {
  bool LosesInfo;
  X.convert(Semantics, APFloat::rmNearestTiesToEven, &LosesInfo);
  return X;
}

//@ convertIntToFP
/// Rounds the integer A to Semantics.
static APFloat convertIntToFP(const APInt &A, const fltSemantics &Semantics,
                              bool IsSigned) {
  APFloat Result(Semantics);
  Result.convertFromAPInt(A, IsSigned, APFloat::rmNearestTiesToEven);
  return Result;
}

//@ convertFPToInt
/// Rounds X toward zero, unless the result does not fit in BitWidth bits.
static std::optional<APInt> convertFPToInt(const APFloat &X, int64_t BitWidth,
                                           bool IsSigned) {
  if (BitWidth < 1 || BitWidth > IntegerType::MAX_INT_BITS)
    return std::nullopt;
  APSInt Result(BitWidth, !IsSigned);
  bool IsExact;
  if (X.convertToInteger(Result, APFloat::rmTowardZero, &IsExact) ==
      APFloat::opInvalidOp)
    return std::nullopt;
  return Result;
}

//@ roundToIntegral
/// Rounds X to an integer in the direction Mode.
static APFloat roundToIntegral(APFloat X, RoundingMode Mode) {
  X.roundToIntegral(Mode);
  return X;
}

//@ getClassMask
/// Returns the class of X, as one of the ten bits of FPClassTest.
static APInt getClassMask(const APFloat &X) { return APInt(10, X.classify()); }

//@ computeFRem
/// Returns frem(X, Y).
static APFloat computeFRem(APFloat X, const APFloat &Y) {
  X.mod(Y);
  return X;
}

//@ computeFMA
/// Returns X * Y + Z, rounded once.
static APFloat computeFMA(APFloat X, const APFloat &Y, const APFloat &Z) {
  X.fusedMultiplyAdd(Y, Z, APFloat::rmNearestTiesToEven);
  return X;
}

//@ hasDefaultFPEnvironment
/// Returns whether I's function is not strictfp and does not flush denormals.
static bool hasDefaultFPEnvironment(const Instruction &I) {
  const Function &F = *I.getFunction();
  return !F.hasFnAttribute(Attribute::StrictFP) &&
         F.getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE() &&
         F.getDenormalMode(APFloat::IEEEdouble()) == DenormalMode::getIEEE();
}

//@ getFastMathFlags
/// Returns the fast-math flags of V, or none if V cannot have any.
static FastMathFlags getFastMathFlags(const Value *V) {
  const auto *Op = dyn_cast<FPMathOperator>(V);
  return Op ? Op->getFastMathFlags() : FastMathFlags();
}

//@ makeFastMathFlags
/// Returns the flags in Mask, a union of FastMathFlags enumerators.
static FastMathFlags makeFastMathFlags(unsigned Mask) {
  FastMathFlags FMF;
  FMF.setAllowReassoc(Mask & FastMathFlags::AllowReassoc);
  FMF.setNoNaNs(Mask & FastMathFlags::NoNaNs);
  FMF.setNoInfs(Mask & FastMathFlags::NoInfs);
  FMF.setNoSignedZeros(Mask & FastMathFlags::NoSignedZeros);
  FMF.setAllowReciprocal(Mask & FastMathFlags::AllowReciprocal);
  FMF.setAllowContract(Mask & FastMathFlags::AllowContract);
  FMF.setApproxFunc(Mask & FastMathFlags::ApproxFunc);
  return FMF;
}

//@ hasPoisonArgument
/// Returns the is_zero_poison or is_int_min_poison argument of Call.
static bool hasPoisonArgument(const Value *Call) {
  return match(cast<CallInst>(Call)->getArgOperand(1), m_One());
}

//@ hasValueAnnotations
/// Returns whether attributes or metadata may constrain the operands or the
/// result of V.
static bool hasValueAnnotations(const Value *V) {
  const auto *Call = cast<CallInst>(V);
  AttributeList Attrs = Call->getAttributes().removeFnAttributes(V->getContext());
  return !Attrs.isEmpty() || Call->hasMetadataOtherThanDebugLoc();
}

//@ encodePredicate
/// Returns the outcomes for which Pred holds, as the bits 1 (equal), 2
/// (greater) and 4 (less). The bit 8 means signed, or for fcmp unordered.
static APInt encodePredicate(CmpInst::Predicate Pred) {
  if (CmpInst::isFPPredicate(Pred))
    return APInt(4, Pred);
  bool IsNE = Pred == ICmpInst::ICMP_NE;
  bool OnGreater = IsNE || ICmpInst::isGT(Pred) || ICmpInst::isGE(Pred);
  bool OnLess = IsNE || ICmpInst::isLT(Pred) || ICmpInst::isLE(Pred);
  return APInt(4, CmpInst::isTrueWhenEqual(Pred) | OnGreater << 1 |
                      OnLess << 2 | CmpInst::isSigned(Pred) << 3);
}

//@ swapOutcomes
/// Exchanges the outcomes greater and less of an encoded predicate.
static APInt swapOutcomes(const APInt &Outcomes) {
  return (Outcomes & 9) | (Outcomes & 2).shl(1) | (Outcomes & 4).lshr(1);
}

//@ decodeICmpPredicate
/// Returns the icmp predicate for encoded Outcomes, or FCMP_FALSE or FCMP_TRUE
/// if it holds for none or for all.
static CmpInst::Predicate decodeICmpPredicate(const APInt &Outcomes) {
  static constexpr CmpInst::Predicate Predicates[] = {
      CmpInst::FCMP_FALSE, CmpInst::ICMP_EQ,  CmpInst::ICMP_UGT,
      CmpInst::ICMP_UGE,   CmpInst::ICMP_ULT, CmpInst::ICMP_ULE,
      CmpInst::ICMP_NE,    CmpInst::FCMP_TRUE};
  CmpInst::Predicate Pred = Predicates[Outcomes.getZExtValue() & 7];
  return Outcomes[3] && CmpInst::isUnsigned(Pred)
             ? ICmpInst::getSignedPredicate(Pred)
             : Pred;
}

//@ compareOrFold
/// Like ICmpInst::compare, but Pred may also be FCMP_FALSE or FCMP_TRUE.
static bool compareOrFold(const APInt &A, const APInt &B,
                          CmpInst::Predicate Pred) {
  return CmpInst::isIntPredicate(Pred) ? ICmpInst::compare(A, B, Pred)
                                       : Pred == CmpInst::FCMP_TRUE;
}

//@ createICmpOrFold
/// Like CreateICmp, but FCMP_FALSE and FCMP_TRUE give a constant.
static Value *createICmpOrFold(IRBuilderBase &Builder, CmpInst::Predicate Pred,
                               Value *LHS, Value *RHS) {
  if (CmpInst::isIntPredicate(Pred))
    return Builder.CreateICmp(Pred, LHS, RHS);
  return ConstantInt::getBool(CmpInst::makeCmpResultType(LHS->getType()),
                              Pred == CmpInst::FCMP_TRUE);
}

//@ withSameSign
/// Sets the samesign flag of Cmp, unless it is a constant, to SameSign.
static Value *withSameSign(Value *Cmp, bool SameSign) {
  if (auto *ICmp = dyn_cast<ICmpInst>(Cmp))
    ICmp->setSameSign(SameSign);
  return Cmp;
}

//@ getListLength
/// Returns the length of List, signed so that differences compare.
template <typename ListT> static int64_t getListLength(const ListT &List) {
  return List.size();
}

//@ getListElement
/// Returns List[Index], or -1 if Index is out of range.
static int64_t getListElement(const IndexList &List, int64_t Index) {
  return Index >= 0 && Index < int64_t(List.size()) ? List[Index] : -1;
}

//@ findListIndex
/// Returns the index of the first Element in List, or -1.
static int64_t findListIndex(const IndexList &List, int64_t Element) {
  const auto *It = find(List, Element);
  return It == List.end() ? -1 : It - List.begin();
}

//@ concatLists
/// Returns the elements of Front, followed by those of Back.
static IndexList concatLists(IndexList Front, const IndexList &Back) {
  Front.append(Back);
  return Front;
}

//@ dropListPrefix
/// Returns List without its first Count elements.
static IndexList dropListPrefix(const IndexList &List, int64_t Count) {
  return IndexList(List.begin() + std::clamp<int64_t>(Count, 0, List.size()),
                   List.end());
}

//@ hasListPrefix
/// Returns whether List begins with Prefix.
static bool hasListPrefix(const IndexList &List, const IndexList &Prefix) {
  return ArrayRef(List).take_front(Prefix.size()) == ArrayRef(Prefix);
}

//@ allIndices
/// Returns whether Predicate holds for 0 to Count - 1.
static bool allIndices(int64_t Count, function_ref<bool(int64_t)> Predicate) {
  for (int64_t Index = 0; Index < Count; ++Index)
    if (!Predicate(Index))
      return false;
  return true;
}

//@ mapIndices
/// Returns the list of Element(0) to Element(Count - 1).
static IndexList mapIndices(int64_t Count,
                            function_ref<int64_t(int64_t)> Element) {
  IndexList List;
  for (int64_t Index = 0; Index < Count; ++Index)
    List.push_back(Element(Index));
  return List;
}

//@ getMinLaneCount
/// Returns the minimum lane count of Ty, which is 1 for a scalar.
static int64_t getMinLaneCount(const Type *Ty) {
  const auto *VecTy = dyn_cast<VectorType>(Ty);
  return VecTy ? VecTy->getElementCount().getKnownMinValue() : 1;
}

//@ getLaneCount
/// Returns the lane count of Ty: 1 for a scalar, and 0 for a scalable vector.
static int64_t getLaneCount(const Type *Ty) {
  return isa<ScalableVectorType>(Ty) ? 0 : getMinLaneCount(Ty);
}

//@ haveSameShape
/// Returns whether A and B are both scalars, or vectors of the same length.
static bool haveSameShape(const Type *A, const Type *B) {
  return A->isVectorTy() == B->isVectorTy() &&
         getLaneCount(A) == getLaneCount(B) &&
         getMinLaneCount(A) == getMinLaneCount(B);
}

//@ getIntType
/// Returns the integer type of BitWidth bits, or void if rules support none.
static Type *getIntType(LLVMContext &Ctx, int64_t BitWidth) {
  if (BitWidth < 1 || BitWidth > 4096)
    return Type::getVoidTy(Ctx);
  return IntegerType::get(Ctx, BitWidth);
}

//@ getVectorType
/// Returns the vector of Count scalars of Ty, or void if that is invalid.
static Type *getVectorType(int64_t Count, Type *Ty) {
  if (Count < 1 || !isUInt<32>(Count) ||
      !VectorType::isValidElementType(Ty->getScalarType()))
    return Type::getVoidTy(Ty->getContext());
  return FixedVectorType::get(Ty->getScalarType(), Count);
}

//@ getArrayType
/// Returns the array of Count elements of type Ty, or void if that is invalid.
static Type *getArrayType(int64_t Count, Type *Ty) {
  if (Count < 0 || !ArrayType::isValidElementType(Ty))
    return Type::getVoidTy(Ty->getContext());
  return ArrayType::get(Ty, Count);
}

//@ getWithScalarType
/// Returns Shape with the scalar type of Ty, or void if that is invalid.
static Type *getWithScalarType(Type *Shape, Type *Ty) {
  Ty = Ty->getScalarType();
  if (Shape->isVoidTy() ||
      (Shape->isVectorTy() && !VectorType::isValidElementType(Ty)))
    return Type::getVoidTy(Ty->getContext());
  return Shape->getWithNewType(Ty);
}

//@ getShuffleType
/// Returns the type of a shuffle of two vectors of type Ty, or void if Mask is
/// invalid for them.
static Type *getShuffleType(Type *Ty, const IndexList &Mask) {
  bool IsScalable = isa<ScalableVectorType>(Ty);
  auto IsInvalid = [&](int64_t Index) {
    return Index < -1 || Index >= 2 * getMinLaneCount(Ty) ||
           (IsScalable && (Index > 0 || Index != Mask[0]));
  };
  if (!Ty->isVectorTy() || Mask.empty() || any_of(Mask, IsInvalid))
    return Type::getVoidTy(Ty->getContext());
  return VectorType::get(Ty->getScalarType(), Mask.size(), IsScalable);
}

//@ getGEPType
/// Returns the type of a getelementptr with a base of type Ty, or void if the
/// types of Indices are invalid.
static Type *getGEPType(Type *Ty, const ValueList &Indices) {
  for (Value *Index : Indices) {
    Type *IndexTy = Index->getType();
    if (!IndexTy->isIntOrIntVectorTy() ||
        (IndexTy->isVectorTy() && Ty->isVectorTy() && !haveSameShape(IndexTy, Ty)))
      return Type::getVoidTy(Ty->getContext());
    if (IndexTy->isVectorTy())
      Ty = getWithScalarType(IndexTy, Ty);
  }
  return Ty;
}

//@ areValidGEPIndices
/// Returns whether Indices select an element of the sized type SourceTy.
static bool areValidGEPIndices(Type *SourceTy, const ValueList &Indices) {
  return SourceTy->isSized() &&
         !(SourceTy->isStructTy() && SourceTy->isScalableTy()) &&
         GetElementPtrInst::getIndexedType(SourceTy, Indices);
}

//@ areScalarIndices
/// Returns whether all Indices are scalars of at most 64 bits.
static bool areScalarIndices(const ValueList &Indices) {
  return all_of(Indices, [](const Value *Index) {
    return Index->getType()->isIntegerTy() && getBitWidth(Index) <= 64;
  });
}

//@ makeGEPFlags
/// Returns the given flags of a getelementptr. InBounds implies NUSW.
static GEPNoWrapFlags makeGEPFlags(bool InBounds, bool NUSW, bool NUW) {
  GEPNoWrapFlags Flags;
  if (InBounds)
    Flags |= GEPNoWrapFlags::inBounds();
  if (NUSW)
    Flags |= GEPNoWrapFlags::noUnsignedSignedWrap();
  if (NUW)
    Flags |= GEPNoWrapFlags::noUnsignedWrap();
  return Flags;
}

//@ getFieldCount
/// Returns the number of elements of a struct, an array or a vector, or 0.
static int64_t getFieldCount(const Type *Ty) {
  if (Ty->isStructTy())
    return Ty->getStructNumElements();
  if (Ty->isArrayTy())
    return Ty->getArrayNumElements();
  return Ty->isVectorTy() ? getMinLaneCount(Ty) : 0;
}

//@ getFieldType
/// Returns the type of the element of Ty at Indices, or void if there is none.
static Type *getFieldType(Type *Ty, const IndexList &Indices) {
  Type *Field = nullptr;
  if (!Indices.empty() && all_of(Indices, isUInt<32>))
    Field = ExtractValueInst::getIndexedType(Ty, to_vector_of<unsigned>(Indices));
  return Field ? Field : Type::getVoidTy(Ty->getContext());
}

//@ getArrayElementType
/// Returns the element type of the array type Ty, or void.
static Type *getArrayElementType(Type *Ty) {
  return Ty->isArrayTy() ? Ty->getArrayElementType()
                         : Type::getVoidTy(Ty->getContext());
}

//@ getPairType
/// Returns the struct type {A, B}, or void if that is invalid.
static Type *getPairType(Type *A, Type *B) {
  if (!StructType::isValidElementType(A) || !StructType::isValidElementType(B))
    return Type::getVoidTy(A->getContext());
  return StructType::get(A, B);
}

//@ getPrecision
/// Returns the significand width of the scalar type of Ty, or 0.
static int64_t getPrecision(const Type *Ty) {
  if (!Ty->isFPOrFPVectorTy())
    return 0;
  return APFloat::semanticsPrecision(Ty->getScalarType()->getFltSemantics());
}

//@ getExponentWidth
/// Returns the exponent width of the scalar type of Ty, or 0.
static int64_t getExponentWidth(const Type *Ty) {
  if (!Ty->isFPOrFPVectorTy())
    return 0;
  const fltSemantics &Semantics = Ty->getScalarType()->getFltSemantics();
  return Log2_32(APFloat::semanticsMaxExponent(Semantics)) + 2;
}

//@ getAllocSize
/// Returns the allocation size of Ty in bytes, or -1 if it is not fixed.
static int64_t getAllocSize(const DataLayout &DL, Type *Ty) {
  if (!Ty->isSized() || Ty->isScalableTy())
    return -1;
  return DL.getTypeAllocSize(Ty).getFixedValue();
}

//@ getStoreSize
/// Returns the store size of Ty in bytes, or -1 if it is not fixed.
static int64_t getStoreSize(const DataLayout &DL, Type *Ty) {
  if (!Ty->isSized() || Ty->isScalableTy())
    return -1;
  return DL.getTypeStoreSize(Ty).getFixedValue();
}

//@ getPointerWidth
/// Returns the width of the integral pointer type Ty, or 0 for any other type.
static int64_t getPointerWidth(const DataLayout &DL, Type *Ty) {
  if (!Ty->isPtrOrPtrVectorTy() ||
      DL.isNonIntegralAddressSpace(Ty->getPointerAddressSpace()))
    return 0;
  return DL.getPointerTypeSizeInBits(Ty);
}

//@ getIndexWidth
/// Returns the index width of the pointer type Ty, or 0 for any other type.
static int64_t getIndexWidth(const DataLayout &DL, Type *Ty) {
  return Ty->isPtrOrPtrVectorTy() ? DL.getIndexTypeSizeInBits(Ty) : 0;
}

//@ isLegalIntType
/// Returns whether Ty is a scalar integer of a native width.
static bool isLegalIntType(const DataLayout &DL, const Type *Ty) {
  return Ty->isIntegerTy() && DL.isLegalInteger(Ty->getIntegerBitWidth());
}

//@ isInRange
/// Returns whether N is from Low to High, both included.
static bool isInRange(int64_t N, int64_t Low, int64_t High) {
  return Low <= N && N <= High;
}

//@ getPointerKey
/// Returns the pointer width and the index width of Ty, in 10 bits each.
static int64_t getPointerKey(const DataLayout &DL, Type *Ty) {
  return std::min(DL.getPointerTypeSizeInBits(Ty), 1023u) << 10 |
         std::min(DL.getIndexTypeSizeInBits(Ty), 1023u);
}

//@ getSizeBitLength
/// Returns the bit length of the greatest size in bytes of Ty and the types in
/// it. The element of an empty array can be larger than the array.
static int64_t getSizeBitLength(const DataLayout &DL, Type *Ty) {
  int64_t Length = bit_width<uint64_t>(std::max<int64_t>(getAllocSize(DL, Ty), 0));
  if (Ty->isAggregateType())
    for (Type *Element : Ty->subtypes())
      Length = std::max(Length, getSizeBitLength(DL, Element));
  return Length;
}

//@ getIndexBitLength
/// Returns the greatest bit length of an element of List plus 1.
static int64_t getIndexBitLength(const IndexList &List) {
  uint64_t Union = 0;
  for (int64_t Index : List)
    Union |= Index + 1;
  return bit_width(Union);
}

//@ hasNaturalSizes
/// Returns whether DL pads no integer or float type of 8, 16, 32 or 64 bits.
static bool hasNaturalSizes(const DataLayout &DL, LLVMContext &Ctx) {
  Type *Types[] = {Type::getInt8Ty(Ctx),  Type::getInt16Ty(Ctx),
                   Type::getInt32Ty(Ctx), Type::getInt64Ty(Ctx),
                   Type::getHalfTy(Ctx),  Type::getBFloatTy(Ctx),
                   Type::getFloatTy(Ctx), Type::getDoubleTy(Ctx)};
  return all_of(Types, [&](Type *Ty) {
    return 8 * getAllocSize(DL, Ty) == getBitWidth(Ty);
  });
}

//@ isSplatOrScalar
/// Returns whether V is a constant with one number in all non-poison lanes.
static bool isSplatOrScalar(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (C && C->getType()->isVectorTy())
    C = C->getSplatValue(/*AllowPoison=*/true);
  return isa_and_nonnull<ConstantInt, ConstantFP>(C);
}

//@ hasPoisonLane
/// Returns whether V is a constant vector with a poison lane.
static bool hasPoisonLane(const Value *V) {
  return isa<Constant>(V) && cast<Constant>(V)->containsPoisonElement();
}

//@ fillPoisonLanes
/// Returns V with its first number in place of each poison lane, or null
/// unless V is a constant whose lanes are numbers or poison, but not all poison.
static Constant *fillPoisonLanes(Value *V) {
  auto *C = dyn_cast<Constant>(V);
  if (!C || (isSplatOrScalar(C) && !hasPoisonLane(C)))
    return C;
  if (!isa<ConstantVector, ConstantDataVector>(C))
    return nullptr;
  Constant *First = nullptr;
  for (int64_t Index = getLaneCount(C->getType()) - 1; Index >= 0; --Index) {
    Constant *Lane = C->getAggregateElement(Index);
    if (isa<ConstantInt, ConstantFP>(Lane))
      First = Lane;
    else if (!isa<PoisonValue>(Lane))
      return nullptr;
  }
  return First ? Constant::replaceUndefsWith(C, First) : nullptr;
}

//@ ConstantLane
/// One lane of a scalar or vector constant. It is zero if it is not a number.
struct ConstantLane {
  Value *V;
  int64_t Index;

  Constant *getScalar() const {
    Constant *C = fillPoisonLanes(V);
    if (!C || !isInRange(Index, 0, getMinLaneCount(C->getType()) - 1))
      return Constant::getNullValue(V->getType()->getScalarType());
    if (!C->getType()->isVectorTy())
      return C;
    return isa<ScalableVectorType>(C->getType()) ? C->getSplatValue()
                                                 : C->getAggregateElement(Index);
  }
  operator APFloat() const { return cast<ConstantFP>(getScalar())->getValue(); }
  operator APInt() const {
    if (auto *FP = dyn_cast<ConstantFP>(getScalar()))
      return FP->getValue().bitcastToAPInt();
    return cast<ConstantInt>(getScalar())->getValue();
  }
};

//@ getIntLane
/// Returns lane Index of the constant V, or zero if Index is out of range.
static APInt getIntLane(Value *V, int64_t Index) {
  return ConstantLane{V, Index};
}

//@ getFPLane
/// Returns lane Index of the constant V, or zero if Index is out of range.
static APFloat getFPLane(Value *V, int64_t Index) {
  return ConstantLane{V, Index};
}

//@ countDistinctLanes
/// Returns the lane count of the Constants that are not splats: 1 if there are
/// none, and 0 if they differ in length.
static int64_t countDistinctLanes(ArrayRef<Value *> Constants) {
  int64_t Count = 1;
  for (Value *C : Constants) {
    if (isSplatOrScalar(C))
      continue;
    if (Count != 1 && Count != getLaneCount(C->getType()))
      return 0;
    Count = getLaneCount(C->getType());
  }
  return Count;
}

//@ fitsLanes
/// Returns whether C is a splat, or has as many lanes as Ty.
static bool fitsLanes(const Value *C, const Type *Ty) {
  return isSplatOrScalar(C) || getLaneCount(C->getType()) == getLaneCount(Ty);
}

//@ selectLane
/// Returns lane Index of C. A splat has the same number at every index.
static ConstantLane selectLane(Value *C, int64_t Index) {
  return {C, isSplatOrScalar(C) ? 0 : Index};
}

//@ allLanes
/// Returns whether Predicate holds for each lane of Constants.
template <typename Fn, typename... Ts>
static bool allLanes(Fn Predicate, Ts... Constants) {
  for (int64_t Index = countDistinctLanes({Constants...}); Index--;)
    if (!Predicate(selectLane(Constants, Index)...))
      return false;
  return true;
}

//@ getSplatConstant
/// Returns the constant of the integer or float type Ty with Bits in each lane.
static Constant *getSplatConstant(Type *Ty, const APInt &Bits) {
  if (Ty->isIntOrIntVectorTy())
    return ConstantInt::get(Ty, Bits);
  return ConstantFP::get(Ty, APFloat(Ty->getScalarType()->getFltSemantics(), Bits));
}
[[maybe_unused]] static Constant *getSplatConstant(Type *Ty, const APFloat &X) {
  return ConstantFP::get(Ty, X);
}

//@ mapLanes
/// Returns the constant of type Ty that Compute gives for each lane of
/// Constants.
template <typename Fn, typename... Ts>
static Constant *mapLanes(Type *Ty, Fn Compute, Ts... Constants) {
  int64_t Count = countDistinctLanes({Constants...});
  SmallVector<Constant *> Lanes;
  for (int64_t Index = 0; Index != Count; ++Index)
    Lanes.push_back(getSplatConstant(Count == 1 ? Ty : Ty->getScalarType(),
                                     Compute(selectLane(Constants, Index)...)));
  return Count == 1 ? Lanes[0] : ConstantVector::get(Lanes);
}

//@ NumericConstant_match
/// Matches a constant whose lanes are numbers or poison, and binds it with a
/// number in place of each poison lane.
struct NumericConstant_match {
  Constant *&Res;
  bool AllowInt, AllowFP;

  bool match(Value *V) const {
    if (!(V->getType()->isFPOrFPVectorTy() ? AllowFP : AllowInt))
      return false;
    Res = fillPoisonLanes(V);
    return Res;
  }
};

//@ m_IntConstant
/// Like m_ImmConstant for integers, but rejects undef and fills poison lanes.
static NumericConstant_match m_IntConstant(Constant *&C) {
  return {C, true, false};
}

//@ m_FPConstant
/// Like m_ImmConstant for floats, but rejects undef and fills poison lanes.
static NumericConstant_match m_FPConstant(Constant *&C) {
  return {C, false, true};
}

//@ m_NumericConstant
/// Like m_ImmConstant, but rejects undef and fills poison lanes.
static NumericConstant_match m_NumericConstant(Constant *&C) {
  return {C, true, true};
}

//@ m_DeferredConstant
/// Matches a constant that equals Earlier once its poison lanes are filled.
struct m_DeferredConstant {
  Constant *const &Earlier;

  explicit m_DeferredConstant(Constant *const &Earlier) : Earlier(Earlier) {}
  bool match(Value *V) const { return fillPoisonLanes(V) == Earlier; }
};

//@ m_NoPoisonLane
/// Matches any value but a constant vector with a poison lane.
struct m_NoPoisonLane {
  bool match(Value *V) const { return !hasPoisonLane(V); }
};

//@ m_SignedInt
/// Matches the integer N modulo 2^width, in all lanes that are not poison.
struct m_SignedInt {
  int64_t N;

  explicit m_SignedInt(int64_t N) : N(N) {}
  bool match(Value *V) const {
    const APInt *C;
    return m_APIntAllowPoison(C).match(V) && *C == makeAPInt(C->getBitWidth(), N);
  }
};

//@ m_UndefNotPoison
/// Matches undef. Unlike m_Undef, it does not match poison.
struct m_UndefNotPoison {
  bool match(Value *V) const { return isa<UndefValue>(V) && !isa<PoisonValue>(V); }
};

//@ m_NullValue
/// Matches a constant whose bits are all zero, with no poison lane.
struct m_NullValue {
  bool match(Value *V) const {
    return isa<Constant>(V) && cast<Constant>(V)->isNullValue();
  }
};

//@ m_IndexList
/// Binds the mask of a shufflevector.
struct m_IndexList {
  IndexList &Res;

  explicit m_IndexList(IndexList &Res) : Res(Res) {}
  bool match(ArrayRef<int> Mask) const {
    Res.assign(Mask.begin(), Mask.end());
    return true;
  }
};

//@ m_ExtractValueAt
/// Matches an extractvalue, and binds its indices.
template <typename AggregateT> struct m_ExtractValueAt {
  AggregateT Aggregate;
  IndexList &Indices;

  m_ExtractValueAt(const AggregateT &Aggregate, IndexList &Indices)
      : Aggregate(Aggregate), Indices(Indices) {}
  bool match(Value *V) const {
    auto *I = dyn_cast<ExtractValueInst>(V);
    if (!I)
      return false;
    Indices.assign(I->idx_begin(), I->idx_end());
    return Aggregate.match(I->getOperand(0));
  }
};

//@ m_InsertValueAt
/// Matches an insertvalue, and binds its indices.
template <typename AggregateT, typename ElementT> struct m_InsertValueAt {
  AggregateT Aggregate;
  ElementT Element;
  IndexList &Indices;

  m_InsertValueAt(const AggregateT &Aggregate, const ElementT &Element,
                  IndexList &Indices)
      : Aggregate(Aggregate), Element(Element), Indices(Indices) {}
  bool match(Value *V) const {
    auto *I = dyn_cast<InsertValueInst>(V);
    if (!I)
      return false;
    Indices.assign(I->idx_begin(), I->idx_end());
    return Aggregate.match(I->getOperand(0)) && Element.match(I->getOperand(1));
  }
};

//@ m_WithSourceType
/// Matches a getelementptr that matches Pattern, and binds its source type.
template <typename PatternT> struct m_WithSourceType {
  Type *&SourceTy;
  PatternT Pattern;

  m_WithSourceType(Type *&SourceTy, const PatternT &Pattern)
      : SourceTy(SourceTy), Pattern(Pattern) {}
  bool match(Value *V) const {
    auto *GEP = dyn_cast<GetElementPtrInst>(V);
    if (!GEP)
      return false;
    SourceTy = GEP->getSourceElementType();
    return Pattern.match(V);
  }
};

//@ m_GEPWithIndices
/// Matches a getelementptr with any number of indices, and binds them.
template <typename PointerT> struct m_GEPWithIndices {
  PointerT Pointer;
  ValueList &Indices;

  m_GEPWithIndices(const PointerT &Pointer, ValueList &Indices)
      : Pointer(Pointer), Indices(Indices) {}
  bool match(Value *V) const {
    auto *GEP = dyn_cast<GetElementPtrInst>(V);
    if (!GEP)
      return false;
    Indices.assign(GEP->idx_begin(), GEP->idx_end());
    return Pointer.match(GEP->getPointerOperand());
  }
};

//@ m_AddrSpaceCast
/// Matches an addrspacecast instruction.
template <typename OperandT>
static auto m_AddrSpaceCast(const OperandT &Operand) {
  return CastInst_match<OperandT, AddrSpaceCastInst>(Operand);
}

//@ m_Ordered
/// Matches a commutative instruction that matches Kind, with its first two
/// operands swapped if Swap is set. Unlike with m_c_Add, the caller can try the
/// other order after a later condition has failed.
template <typename KindT, typename LHST, typename RHST> struct m_Ordered {
  bool Swap;
  KindT Kind;
  LHST LHS;
  RHST RHS;

  m_Ordered(bool Swap, const KindT &Kind, const LHST &LHS, const RHST &RHS)
      : Swap(Swap), Kind(Kind), LHS(LHS), RHS(RHS) {}
  bool match(Value *V) const {
    return Kind.match(V) && LHS.match(cast<User>(V)->getOperand(Swap)) &&
           RHS.match(cast<User>(V)->getOperand(!Swap));
  }
};

//@ m_Opcode
/// Matches any instruction with the given opcode.
struct m_Opcode {
  unsigned Opcode;

  explicit m_Opcode(unsigned Opcode) : Opcode(Opcode) {}
  bool match(Value *V) const {
    return isa<Instruction>(V) && cast<Instruction>(V)->getOpcode() == Opcode;
  }
};

//@ m_OrderedPredicate
/// Matches a comparison with the given opcode, and binds its predicate, swapped
/// if Swap is set.
struct m_OrderedPredicate {
  bool Swap;
  unsigned Opcode;
  CmpPredicate &Pred;

  m_OrderedPredicate(bool Swap, unsigned Opcode, CmpPredicate &Pred)
      : Swap(Swap), Opcode(Opcode), Pred(Pred) {}
  bool match(Value *V) const {
    auto *Cmp = dyn_cast<CmpInst>(V);
    if (!Cmp || Cmp->getOpcode() != Opcode)
      return false;
    Pred = Swap ? Cmp->getSwappedPredicate() : Cmp->getPredicate();
    return true;
  }
};

//@ hasOneRealUse
/// Like hasOneUse, but ignores the instructions that Builder only speculates.
static bool hasOneRealUse(const RuleBuilder &Builder, const Value *V) {
  auto IsReal = [&](const User *U) { return !is_contained(Builder.Speculated, U); };
  return !isa<Constant>(V) && hasNItems(V->user_begin(), V->user_end(), 1, IsReal);
}

//@ m_OneRealUse
/// Like m_OneUse, but ignores the instructions that Builder only speculates.
template <typename PatternT> struct m_OneRealUse {
  const RuleBuilder &Builder;
  PatternT Pattern;

  m_OneRealUse(const RuleBuilder &Builder, const PatternT &Pattern)
      : Builder(Builder), Pattern(Pattern) {}
  bool match(Value *V) const {
    return Pattern.match(V) && hasOneRealUse(Builder, V);
  }
};

//@ isUnused
/// Returns whether V is an instruction or an argument with no use.
static bool isUnused(const Value *V) { return !isa<Constant>(V) && V->use_empty(); }

//@ allUsersMatch
/// Returns whether V has from 1 to 256 uses, and all users match Pattern.
template <typename PatternT>
static bool allUsersMatch(Value *V, const PatternT &Pattern) {
  return !isa<Constant>(V) && !V->use_empty() && !V->hasNUsesOrMore(257) &&
         all_of(V->users(), [&](User *U) { return match(U, Pattern); });
}

//@ anyUserMayMatch
/// Returns whether a user of V matches Pattern, or V has over 256 uses.
template <typename PatternT>
static bool anyUserMayMatch(Value *V, const PatternT &Pattern) {
  return !isa<Constant>(V) &&
         (V->hasNUsesOrMore(257) ||
          any_of(V->users(), [&](User *U) { return match(U, Pattern); }));
}

//@ m_WithEffects
/// Matches an instruction that accesses memory, has a side effect or ends a
/// block.
struct m_WithEffects {
  bool match(Value *V) const {
    auto *I = cast<Instruction>(V);
    return I->mayReadFromMemory() || I->mayHaveSideEffects() || I->isTerminator();
  }
};

//@ getDefiningBlock
/// Returns the block that defines V, or null for a constant.
static const BasicBlock *getDefiningBlock(const Value *V) {
  if (const auto *Arg = dyn_cast<Argument>(V))
    return &Arg->getParent()->getEntryBlock();
  return isa<Instruction>(V) ? cast<Instruction>(V)->getParent() : nullptr;
}

//@ areInSameBlock
/// Returns whether A and B are defined in the same block.
static bool areInSameBlock(const Value *A, const Value *B) {
  return getDefiningBlock(A) && getDefiningBlock(A) == getDefiningBlock(B);
}

//@ dominatesValue
/// Returns whether Def is a constant, or dominates the instruction Point.
static bool dominatesValue(const Value *Def, const Value *Point,
                           const SimplifyQuery &Q) {
  return isa<Constant>(Def) ||
         (isa<Instruction>(Point) && Q.DT->dominates(Def, cast<Instruction>(Point)));
}

//@ dominatesBlockOf
/// Returns whether Def is defined on entry to the block of Point.
static bool dominatesBlockOf(const Value *Def, const Value *Point,
                             const SimplifyQuery &Q) {
  return dominatesValue(Def, Point, Q) &&
         !(isa<Instruction>(Def) && areInSameBlock(Def, Point));
}

//@ computeRange
/// Returns a signed or unsigned range that contains each lane of V.
static ConstantRange computeRange(const Value *V, bool ForSigned,
                                  const SimplifyQuery &Q) {
  ConstantRange Range = computeConstantRangeIncludingKnownBits(V, ForSigned, Q);
  unsigned Width = Range.getBitWidth();
  unsigned Significant = ComputeMaxSignificantBits(V, Q.DL, Q.AC, Q.CxtI, Q.DT);
  Range = Range.intersectWith(
      ConstantRange::getFull(Significant).sextOrTrunc(Width),
      ForSigned ? ConstantRange::Signed : ConstantRange::Unsigned);
  return Range.isEmptySet() ? ConstantRange::getFull(Width) : Range;
}

//@ computeSignBitCount
/// Returns a lower bound on the number of sign bits of V, in the width of V.
static APInt computeSignBitCount(const Value *V, const SimplifyQuery &Q) {
  return APInt(getBitWidth(V), ComputeNumSignBits(V, Q.DL, Q.AC, Q.CxtI, Q.DT));
}

//@ isNeverUndef
/// Returns whether all uses of V observe the same value.
static bool isNeverUndef(const Value *V, const SimplifyQuery &Q) {
  return isGuaranteedNotToBeUndef(V, Q.AC, Q.CxtI, Q.DT);
}

//@ isKnownForAnyUndef
/// Returns whether ranges, a dominating branch or an assume prove the
/// comparison Pred. None of them needs two reads of an undef to agree.
static bool isKnownForAnyUndef(CmpInst::Predicate Pred, Value *LHS, Value *RHS,
                               const SimplifyQuery &Q) {
  if (!CmpInst::isIntPredicate(Pred))
    return Pred == CmpInst::FCMP_TRUE;
  bool IsSigned = CmpInst::isSigned(Pred);
  if (LHS->getType()->isIntOrIntVectorTy() &&
      computeRange(LHS, IsSigned, Q).icmp(Pred, computeRange(RHS, IsSigned, Q)))
    return true;
  if (LHS->getType()->isVectorTy())
    return false;
  for (Value *Operand : {LHS, RHS})
    for (Value *V : Q.AC->assumptionsFor(Operand))
      if (auto *Assume = cast_or_null<AssumeInst>(V))
        if (isValidAssumeForContext(Assume, Q.CxtI, Q.DT) &&
            isImpliedCondition(Assume->getArgOperand(0), Pred, LHS, RHS,
                               Q.DL) == true)
          return true;
  return isImpliedByDomCondition(Pred, LHS, RHS, Q.CxtI, Q.DL) == true;
}

//@ isKnownPredicate
/// Returns whether the comparison Pred holds, given that an undef which LHS and
/// RHS share has the same value in both.
static bool isKnownPredicate(CmpInst::Predicate Pred, Value *LHS, Value *RHS,
                             const SimplifyQuery &Q) {
  if (isKnownForAnyUndef(Pred, LHS, RHS, Q))
    return true;
  if (!CmpInst::isIntPredicate(Pred))
    return false;
  Value *V = simplifyICmpInst(Pred, LHS, RHS, Q.getWithoutUndef());
  return isa_and_nonnull<Constant>(V) && cast<Constant>(V)->isAllOnesValue();
}

//@ isKnownPredicateForAnyUndef
/// Returns whether the comparison Pred holds for every value of an undef.
static bool isKnownPredicateForAnyUndef(CmpInst::Predicate Pred, Value *LHS,
                                        Value *RHS, const SimplifyQuery &Q) {
  if (isNeverUndef(LHS, Q) && isNeverUndef(RHS, Q))
    return isKnownPredicate(Pred, LHS, RHS, Q);
  return isKnownForAnyUndef(Pred, LHS, RHS, Q);
}

//@ isKnownCondition
/// Returns whether Cond is known to equal Expected.
static bool isKnownCondition(Value *Cond, bool Expected, const SimplifyQuery &Q) {
  KnownBits Known = computeKnownBits(Cond, Q);
  return (Expected ? Known.isAllOnes() : Known.isZero()) ||
         (!Cond->getType()->isVectorTy() &&
          isImpliedByDomCondition(Cond, Q.CxtI, Q.DL) == Expected);
}

//@ impliesCondition
/// Returns whether A == AIsTrue implies B == BIsTrue.
static bool impliesCondition(const Value *A, bool AIsTrue, const Value *B,
                             bool BIsTrue, const SimplifyQuery &Q) {
  return isImpliedCondition(A, B, Q.DL, AIsTrue) == BIsTrue;
}

//@ isSignBitKnownClear
/// Returns whether the sign bit of the float V is known to be clear.
static bool isSignBitKnownClear(const Value *V, const SimplifyQuery &Q) {
  return computeKnownFPSignBit(V, Q) == false;
}

//@ impliesPoisonInSameLane
/// Returns whether each lane of V is poison if that lane of Assumed is. LLVM's
/// impliesPoison does not distinguish lanes.
static bool impliesPoisonInSameLane(const Value *Assumed, const Value *V,
                                    unsigned Depth = 0) {
  if (!Assumed->getType()->isVectorTy() && !V->getType()->isVectorTy())
    return impliesPoison(Assumed, V);
  if (Assumed == V || isGuaranteedNotToBePoison(Assumed))
    return true;
  auto GetLanewiseOp = [&](const Value *Op) {
    bool IsLanewise = isa<BinaryOperator, UnaryOperator, CmpInst>(Op) ||
                      (isa<CastInst>(Op) && !isa<BitCastInst>(Op));
    return IsLanewise && Depth < 4 ? cast<Operator>(Op) : nullptr;
  };
  if (const Operator *Op = GetLanewiseOp(V))
    if (any_of(Op->operands(), [&](const Value *Operand) {
          return impliesPoisonInSameLane(Assumed, Operand, Depth + 1);
        }))
      return true;
  const Operator *Op = GetLanewiseOp(Assumed);
  return Op && !canCreatePoison(Op) &&
         all_of(Op->operands(), [&](const Value *Operand) {
           return impliesPoisonInSameLane(Operand, V, Depth + 1);
         });
}

//@ simplifyIfEqual
/// Returns the value that V simplifies to where From equals To, or V.
static Value *simplifyIfEqual(Value *V, Value *From, Value *To,
                              const SimplifyQuery &Q) {
  if (!From->getType()->isIntOrIntVectorTy())
    return V;
  Value *Result = simplifyWithOpReplaced(V, From, To, Q.getWithoutUndef(),
                                         /*AllowRefinement=*/true);
  // An undef in To must not be read again.
  bool ReadsTo = !isa_and_nonnull<Constant>(Result) || isa<Constant>(To);
  return Result && (!ReadsTo || isNeverUndef(To, Q)) ? Result : V;
}

//@ skipDisjointInserts
/// Returns the last value in the insertvalue chain Chain that may affect the
/// element at Indices.
static Value *skipDisjointInserts(Value *Chain, const IndexList &Indices) {
  while (auto *Insert = dyn_cast<InsertValueInst>(Chain)) {
    IndexList Inserted(Insert->idx_begin(), Insert->idx_end());
    if (hasListPrefix(Inserted, Indices) || hasListPrefix(Indices, Inserted))
      break;
    Chain = Insert->getAggregateOperand();
  }
  return Chain;
}

//@ simplifySpeculated
/// Returns a value that refines the one that Create builds, without keeping the
/// new instruction, or null. With ApplyRules it also applies the rules that
/// remove more instructions than they create. The instruction must not trap.
static Value *simplifySpeculated(RuleBuilder &Builder, const SimplifyQuery &Q,
                                 bool ApplyRules, function_ref<Value *()> Create) {
  size_t Start = Builder.NewInstructions.size();
  Value *Result = Create();
  if (Builder.NewInstructions.size() == Start)
    return Result;
  auto *Op = cast<Instruction>(Result);
  canonicalizeOperandOrder(*Op);
  Result = simplifyInstruction(Op, Q.getWithoutUndef());
  if (!Result && ApplyRules)
    Result = applyReducingRules(*Op, Builder, Q, /*FoldsOnly=*/false);
  Builder.eraseUnused(Start, Result);
  return Result;
}

//@ Transaction
/// Erases the instructions that Builder creates in its scope, unless the
/// committed result needs them.
class Transaction {
  RuleBuilder &Builder;
  size_t Start;
  Value *Result = nullptr;

public:
  explicit Transaction(RuleBuilder &Builder)
      : Builder(Builder), Start(Builder.NewInstructions.size()) {}
  ~Transaction() { Builder.eraseUnused(Start, Result); }

  Value *commit(Value *V) { return Result = V; }

  /// Commits V, and returns it folded, if replacing Root by it reduces the
  /// instruction count. Otherwise returns null.
  Value *commitIfSmaller(Instruction &Root, Value *V, const SimplifyQuery &Q) {
    constexpr size_t MaxRemoved = 64;
    V = foldNewInstructions(Builder, Start, V, Q);
    SmallSetVector<Value *, 8> Removed;
    Removed.insert(&Root);
    auto IsRemoved = [&](User *U) { return Removed.contains(U); };
    for (size_t Index = 0; Index < std::min(Removed.size(), MaxRemoved); ++Index)
      for (Value *Operand : cast<User>(Removed[Index])->operands())
        if (auto *Op = dyn_cast<Instruction>(Operand))
          if (Op != V && wouldInstructionBeTriviallyDead(Op) &&
              all_of(Op->users(), IsRemoved))
            Removed.insert(Op);
    bool IsSmaller = Removed.size() > Builder.NewInstructions.size() - Start;
    return IsSmaller ? commit(V) : nullptr;
  }
};
