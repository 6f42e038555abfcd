/// Moves a constant operand of a commutative instruction to the right, where
/// the patterns expect it. Returns whether I changed.
static bool canonicalizeOperandOrder(Instruction &I) {
  auto GetRank = [](const Value *V) {
    if (!isa<Constant>(V))
      return 0;
    if (isa<UndefValue>(V))
      return 3;
    return isa<GlobalValue, ConstantExpr>(V) ? 1 : 2;
  };
  if (!(isa<CmpInst>(I) || I.isCommutative()) ||
      GetRank(I.getOperand(0)) <= GetRank(I.getOperand(1)))
    return false;
  if (auto *Cmp = dyn_cast<CmpInst>(&I)) {
    Cmp->swapOperands();
    return true;
  }
  I.getOperandUse(0).swap(I.getOperandUse(1));
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    LLVMContext &Ctx = I.getContext();
    AttributeList Attrs = Call->getAttributes();
    AttrBuilder First(Ctx, Attrs.getParamAttrs(0));
    AttrBuilder Second(Ctx, Attrs.getParamAttrs(1));
    Attrs = Attrs.removeParamAttributes(Ctx, 0).removeParamAttributes(Ctx, 1);
    Call->setAttributes(
        Attrs.addParamAttributes(Ctx, 0, Second).addParamAttributes(Ctx, 1, First));
  }
  return true;
}

/// Returns the constant that I computes from its operands, or null.
static Value *foldConstantOperands(Instruction &I, const SimplifyQuery &Q) {
  if (I.mayReadFromMemory() || I.mayHaveSideEffects() || I.isTerminator() ||
      I.getType()->isVoidTy() || isa<PHINode>(I))
    return nullptr;
  // A division that may trap is left to the rules.
  if (I.isIntDivRem() && !isa<PoisonValue>(I.getOperand(0)) &&
      !isSafeToSpeculativelyExecute(&I))
    return nullptr;
  for (const Use &U : I.operands())
    if (isa<PoisonValue>(U) && propagatesPoison(U))
      return PoisonValue::get(I.getType());
  Constant *Folded = ConstantFoldInstruction(&I, Q.DL, Q.TLI);
  if (!Folded || !isa<ShuffleVectorInst>(I) || !isa<FixedVectorType>(I.getType()) ||
      Folded->containsConstantExpression() || isa<ConstantExpr>(Folded))
    return Folded;
  // LLVM folds a poison mask element to undef, which no rule treats as poison.
  SmallVector<Constant *> Lanes;
  for (auto [Index, Source] : enumerate(cast<ShuffleVectorInst>(I).getShuffleMask()))
    Lanes.push_back(Source < 0 ? PoisonValue::get(I.getType()->getScalarType())
                               : Folded->getAggregateElement(Index));
  return ConstantVector::get(Lanes);
}

/// Returns whether A and B differ in nothing but flags, attributes and metadata.
static bool haveSameOperation(const Instruction &A, const Instruction &B) {
  if (isa<CallInst>(A) && isa<CallInst>(B))
    return equal(A.operand_values(), B.operand_values());
  return A.isIdenticalToWhenDefined(&B);
}

/// Returns whether replacing I by Result, which needs the new instructions from
/// index Start on, changes the function and leaves it valid.
static bool isLegalReplacement(Instruction &I, Value *Result,
                               const RuleBuilder &Builder, size_t Start,
                               const SimplifyQuery &Q) {
  auto New = ArrayRef(Builder.NewInstructions).drop_front(Start);
  if (Result == &I || Result->getType() != I.getType())
    return false;
  for (Instruction *Op : New)
    for (const Use &U : Op->operands())
      if (U == &I || !Q.DT->dominates(U.get(), U))
        return false;
  if (!is_contained(New, Result))
    return Q.DT->dominates(Result, &I);
  auto &Op = *cast<Instruction>(Result);
  return !haveSameOperation(I, Op) || !I.hasSameSubclassOptionalData(&Op);
}

/// Returns the legal replacement of I that R gives, or null.
static Value *applyRule(const Rule &R, Instruction &I, RuleBuilder &Builder,
                        const SimplifyQuery &Q) {
  size_t Start = Builder.NewInstructions.size();
  Value *Result = R.Apply(I, Builder, Q);
  if (Result)
    Result = foldNewInstructions(Builder, Start, Result, Q);
  if (Result && isLegalReplacement(I, Result, Builder, Start, Q))
    return Result;
  Builder.eraseUnused(Start, nullptr);
  return nullptr;
}

/// Returns the replacement of the new instruction I by the first rule that
/// removes more instructions than it creates, or null.
static Value *applyReducingRules(Instruction &I, RuleBuilder &Builder,
                                 const SimplifyQuery &Q, bool FoldsOnly) {
  // The number of speculations could double with each level of nesting.
  constexpr unsigned MaxDepth = 6, MaxSpeculations = 256;
  if (Builder.Speculated.size() >= MaxDepth ||
      ++Builder.SpeculationCount > MaxSpeculations)
    return nullptr;
  unsigned Required = Rule::IsReducing | (FoldsOnly ? Rule::IsFold : 0);
  IRBuilderBase::InsertPointGuard Guard(Builder);
  Builder.SetInsertPoint(&I);
  Builder.Speculated.push_back(&I);
  Value *Result = nullptr;
  for (const Rule &R : getRules(I))
    if (!Result && (R.Traits & Required) == Required)
      Result = applyRule(R, I, Builder, Q);
  Builder.Speculated.pop_back();
  return Result;
}

/// Applies constant folding and the folds to the new instructions from index
/// Start on, and erases the unused ones. Returns the value that Result became.
static Value *foldNewInstructions(RuleBuilder &Builder, size_t Start,
                                  Value *Result, const SimplifyQuery &Q) {
  Builder.eraseUnused(Start, Result);
  for (size_t Index = Start, End = Builder.NewInstructions.size(); Index != End;
       ++Index) {
    Instruction &I = *Builder.NewInstructions[Index];
    canonicalizeOperandOrder(I);
    Value *Folded = foldConstantOperands(I, Q);
    if (!Folded)
      Folded = applyReducingRules(I, Builder, Q, /*FoldsOnly=*/true);
    if (!Folded)
      continue;
    I.replaceAllUsesWith(Folded);
    if (Result == &I)
      Result = Folded;
  }
  Builder.eraseUnused(Start, Result);
  return Result;
}

/// Applies the rules to one function until none fires.
class FunctionRewriter {
  Function &F;
  DomConditionCache Conditions;
  SimplifyQuery SQ;
  OptimizationRemarkEmitter &ORE;
  RuleBuilder Builder;
  InstructionWorklist Worklist;
  /// The number of rewrites left before the rules count as a cycle.
  size_t RemainingRewrites;
  bool Changed = false;

  void eraseInstruction(Instruction &I) {
    SmallVector<Value *> Operands(I.operands());
    salvageDebugInfo(I);
    Worklist.remove(&I);
    Conditions.removeValue(&I);
    I.eraseFromParent();
    for (Value *Operand : Operands)
      Worklist.handleUseCountDecrement(Operand);
    Changed = true;
  }

  void replaceInstruction(Instruction &I, Value *Result) {
    Worklist.pushUsersToWorkList(I);
    Changed = true;
    if (is_contained(Builder.NewInstructions, Result)) {
      auto *New = cast<Instruction>(Result);
      if (haveSameOperation(I, *New)) {
        // Only flags change, so I keeps its attributes and metadata.
        I.dropPoisonGeneratingFlags();
        I.copyIRFlags(New);
        Builder.eraseUnused(0, nullptr);
        Worklist.push(&I);
        return;
      }
      New->takeName(&I);
    }
    for (Instruction *New : Builder.NewInstructions)
      Worklist.add(New);
    I.replaceAllUsesWith(Result);
    eraseInstruction(I);
  }

  void visitInstruction(Instruction &I) {
    Builder.NewInstructions.clear();
    Builder.SpeculationCount = 0;
    Changed |= canonicalizeOperandOrder(I);
    SimplifyQuery Q = SQ.getWithInstruction(&I);
    if (Value *Folded = foldConstantOperands(I, Q))
      return replaceInstruction(I, Folded);
    Builder.SetInsertPoint(&I);
    for (const Rule &R : getRules(I)) {
      Value *Result = applyRule(R, I, Builder, Q);
      if (!Result)
        continue;
      ++*R.Count;
      ORE.emit([&] {
        return OptimizationRemark(DEBUG_TYPE, R.Name, &I) << "applied " << R.Name;
      });
      if (--RemainingRewrites == 0)
        F.getContext().diagnose(DiagnosticInfoOptimizationFailure(
            F, I.getDebugLoc(),
            "rulegen stopped rewriting " + F.getName() + ": the rule " + R.Name +
                " keeps firing in a cycle"));
      return replaceInstruction(I, Result);
    }
  }

  /// Visits every reachable instruction, definitions before uses.
  void runRound() {
    for (BasicBlock *BB : post_order(&F)) {
      if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator()))
        if (Branch->isConditional())
          Conditions.registerBranch(Branch);
      for (Instruction &I : make_early_inc_range(reverse(*BB)))
        if (isInstructionTriviallyDead(&I))
          eraseInstruction(I);
        else
          Worklist.push(&I);
      // Operands of erased instructions are pushed in order by this loop.
      while (Worklist.popDeferred())
        ;
    }
    while (!Worklist.isEmpty() && RemainingRewrites) {
      // Dead code goes first, so that use counts are exact.
      while (Instruction *I = Worklist.popDeferred())
        if (isInstructionTriviallyDead(I))
          eraseInstruction(*I);
        else
          Worklist.push(I);
      Instruction *I = Worklist.removeOne();
      // In an unreachable block, an instruction may use itself.
      if (!I || !SQ.DT->isReachableFromEntry(I->getParent()))
        continue;
      if (isInstructionTriviallyDead(I))
        eraseInstruction(*I);
      else
        visitInstruction(*I);
    }
  }

public:
  FunctionRewriter(Function &F, FunctionAnalysisManager &AM)
      : F(F),
        SQ(F.getDataLayout(), &AM.getResult<TargetLibraryAnalysis>(F),
           &AM.getResult<DominatorTreeAnalysis>(F),
           &AM.getResult<AssumptionAnalysis>(F), /*CXTI=*/nullptr,
           /*UseInstrInfo=*/true, /*CanUseUndef=*/true, &Conditions),
        ORE(AM.getResult<OptimizationRemarkEmitterAnalysis>(F)), Builder(F),
        RemainingRewrites(1000 + 32 * size_t(F.getInstructionCount())) {}

  /// Returns whether the function changed.
  bool run() {
    size_t Before;
    do {
      Before = RemainingRewrites;
      runRound();
    } while (RemainingRewrites && RemainingRewrites != Before);
    return Changed;
  }
};

struct RulegenPass : PassInfoMixin<RulegenPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &AM) {
    if (!FunctionRewriter(F, AM).run())
      return PreservedAnalyses::all();
    PreservedAnalyses PA;
    PA.preserveSet<CFGAnalyses>();
    return PA;
  }
};

/// Registers the pass by name, and at the peephole extension points.
static void registerCallbacks(PassBuilder &PB) {
  if (auto *Instrumentation = PB.getPassInstrumentationCallbacks())
    Instrumentation->addClassToPassName(RulegenPass::name(), DEBUG_TYPE);
  PB.registerPipelineParsingCallback([](StringRef Name, FunctionPassManager &FPM,
                                        ArrayRef<PassBuilder::PipelineElement>) {
    if (Name == DEBUG_TYPE)
      FPM.addPass(RulegenPass());
    return Name == DEBUG_TYPE;
  });
  PB.registerPeepholeEPCallback([](FunctionPassManager &FPM, OptimizationLevel) {
    FPM.addPass(RulegenPass());
  });
}

} // namespace
} // namespace rulegen

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, DEBUG_TYPE, LLVM_VERSION_STRING,
          rulegen::registerCallbacks};
}
