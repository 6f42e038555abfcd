/// An IRBuilder that records what it creates, so that a rule can be undone.
/// The pass folds the new instructions once the rule has returned.
struct RuleBuilder : IRBuilder<NoFolder, IRBuilderCallbackInserter> {
  SmallVector<Instruction *> NewInstructions;
  /// The new instructions at which rules are being applied, outermost first.
  SmallVector<Instruction *> Speculated;
  /// The number of speculations since the current visit began.
  unsigned SpeculationCount = 0;

  explicit RuleBuilder(Function &F)
      : IRBuilder(F.getContext(), NoFolder(),
                  IRBuilderCallbackInserter(
                      [this](Instruction *I) { NewInstructions.push_back(I); })) {}

  /// Erases the new instructions from index Start on that Result does not need.
  void eraseUnused(size_t Start, const Value *Result) {
    for (size_t Index = NewInstructions.size(); Index-- > Start;) {
      Instruction *I = NewInstructions[Index];
      if (I == Result || !I->use_empty())
        continue;
      I->eraseFromParent();
      NewInstructions.erase(NewInstructions.begin() + Index);
      Index = NewInstructions.size();
    }
  }
};

static bool canonicalizeOperandOrder(Instruction &I);
static Value *applyReducingRules(Instruction &I, RuleBuilder &Builder,
                                 const SimplifyQuery &Q, bool FoldsOnly);
static Value *foldNewInstructions(RuleBuilder &Builder, size_t Start,
                                  Value *Result, const SimplifyQuery &Q);

/// An entry in the table of rules.
struct Rule {
  enum : unsigned {
    IsFold = 1,
    /// Some case of the rule always removes more instructions than it creates.
    IsReducing = 2,
  };

  const char *Name;
  /// Returns the replacement of I, or null. It inserts instructions before I.
  Value *(*Apply)(Instruction &I, RuleBuilder &Builder, const SimplifyQuery &Q);
  Statistic *Count;
  unsigned Traits;
};
