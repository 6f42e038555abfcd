package match

import (
	"github.com/rulegen/rulegen/internal/bulk"
	"github.com/rulegen/rulegen/ir"
)

// DerivedSuffix follows an op's name in the name of the constant folding that is derived from its definition.
const DerivedSuffix = ".constants"

// DerivedName returns the rule name of the constant folding of def.
func DerivedName(table *ir.Table, def *ir.OpDef) string {
	if def.Dialect == 0 {
		return def.Name + DerivedSuffix
	}
	return table.Dialects[def.Dialect].Name + "." + def.Name + DerivedSuffix
}

// disabledRule is the rule index of a rule that must not fire.
const disabledRule = -1

// RuleTable holds the matchers and the constant folder of each opcode.
type RuleTable struct {
	opTable  *ir.Table
	byOpcode []opcodeRules
	names    []string
}

// opcodeRules is the entry of a RuleTable for one opcode.
type opcodeRules struct {
	// origin is the op that first defined the opcode, and eval computes one lane of the corresponding result.
	origin   *ir.OpDef
	eval     func(*ir.Lane)
	matchers [demandCount][]indexedMatcher
	// constantFoldRule is the rule index of the op's constant folding, or disabledRule.
	constantFoldRule int32
}

// indexedMatcher is a matcher with the rule index of each case. ruleIndices is nil if rules are not indexed.
type indexedMatcher struct {
	*Matcher
	ruleIndices []int32
}

// NewRuleTable returns a table of the ops in opTable, and of matchers in order of priority. If isEnabled is not nil,
// it selects the rules, and those are indexed by name. Otherwise all rules apply and have index 0, which saves start-up
// time.
func NewRuleTable(opTable *ir.Table, matchers []*Matcher, isEnabled func(rule string) bool) *RuleTable {
	t := &RuleTable{opTable: opTable}
	var indexer *ruleIndexer
	if isEnabled != nil {
		indexer = newRuleIndexer(matchers, isEnabled)
	}
	t.byOpcode = bulk.Zeroed(t.byOpcode, countOpcodes(opTable))
	for _, dialect := range opTable.Dialects {
		for _, def := range dialect.Ops {
			t.addOp(def, indexer)
		}
	}
	for _, m := range matchers {
		indexed := indexedMatcher{Matcher: m}
		for i := 0; indexer != nil && i < len(m.Cases); i++ {
			indexed.ruleIndices = append(indexed.ruleIndices, indexer.assignIndex(m.Cases[i].Rule))
		}
		list := &t.byOpcode[m.Code].matchers[m.Demand]
		*list = append(*list, indexed)
	}
	if indexer != nil {
		t.names = indexer.names
	}
	return t
}

// RuleNames returns the name for each rule index. It is empty if rules are not indexed.
func (t *RuleTable) RuleNames() []string { return t.names }

func countOpcodes(opTable *ir.Table) (count int) {
	for _, dialect := range opTable.Dialects {
		for _, def := range dialect.Ops {
			count = max(count, int(def.Code)+max(len(def.Results), 1))
		}
	}
	return count
}

func (t *RuleTable) addOp(def *ir.OpDef, indexer *ruleIndexer) {
	for i := range max(len(def.Results), 1) {
		entry := &t.byOpcode[int(def.Code)+i]
		if entry.origin != nil {
			continue
		}
		entry.origin = def
		if i < len(def.Results) {
			entry.eval = def.Results[i].Eval
		}
		if indexer == nil || !def.Is(ir.HasFolder) {
			continue
		}
		if entry.eval != nil || def.PropagatesPoison != 0 || hasStructuralFolder(def.Kind) {
			entry.constantFoldRule = indexer.assignIndex(DerivedName(t.opTable, def))
		}
	}
}

// ruleIndexer numbers the enabled rules in order of first occurrence.
type ruleIndexer struct {
	isEnabled func(rule string) bool
	indices   map[string]int32
	names     []string
}

func newRuleIndexer(matchers []*Matcher, isEnabled func(rule string) bool) *ruleIndexer {
	caseCount := 0
	for _, m := range matchers {
		caseCount += len(m.Cases)
	}
	return &ruleIndexer{isEnabled, make(map[string]int32, caseCount), make([]string, 0, caseCount)}
}

// assignIndex returns the index of the rule called name, or disabledRule.
func (x *ruleIndexer) assignIndex(name string) int32 {
	if !x.isEnabled(name) {
		return disabledRule
	}
	index, ok := x.indices[name]
	if !ok {
		index = int32(len(x.names))
		x.indices[name] = index
		x.names = append(x.names, name)
	}
	return index
}
