package candidate

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// chooseCostGuards returns the keyword of the rule, and the oneUse guards under which it adds no instruction. It marks
// as few ops as possible for `once`, nearest to the root first.
func (p *printer) chooseCostGuards(style Style) (keyword string, guards []string) {
	createdCount := len(p.FilterKind(p.created, Operation))
	switch {
	case createdCount == 0 && p.Nodes[p.Source].Def.Is(ir.HasFolder):
		return "fold", nil
	case createdCount <= 1:
		return "rule", nil
	}
	reused := p.ListReachable(p.Target)
	deadCount := 0
	for _, id := range p.FilterKind(p.pattern, Operation) {
		if !slices.Contains(reused, id) {
			deadCount++
		}
	}
	listRemovableOperands := func(id NodeID) []NodeID {
		return slices.DeleteFunc(p.FilterKind(p.Nodes[id].Args, Operation), func(arg NodeID) bool {
			return slices.Contains(reused, arg) || p.Nodes[arg].HasOtherUses || p.CountUses(arg, p.pattern) > 1
		})
	}
	removable := listRemovableOperands(p.Source)
	rootOperandCount := len(removable)
	for i := 0; i < len(removable); i++ {
		removable = append(removable, listRemovableOperands(removable[i])...)
	}
	neededCount := createdCount - 1
	shrinksExample := deadCount-p.countOpsKeptByOtherUses() > createdCount
	switch {
	case shrinksExample && (style.Shrinks || len(removable) < neededCount):
		return "shrinks rule", nil
	case len(removable) < neededCount:
		return "grows rule", nil
	case neededCount == 1 && rootOperandCount > 1:
		for _, id := range removable[:rootOperandCount] {
			guards = append(guards, "oneUse("+p.nameValue(id)+")")
		}
		return "rule", []string{"(" + strings.Join(guards, " || ") + ")"}
	}
	for _, id := range removable[:neededCount] {
		p.isSingleUse[id] = true
	}
	return "rule", nil
}

// countOpsKeptByOtherUses counts the ops that the result does not reuse but other uses keep alive in the example.
func (p *printer) countOpsKeptByOtherUses() int {
	shared := slices.DeleteFunc(slices.Clone(p.pattern), func(id NodeID) bool {
		return id == p.Source || !p.Nodes[id].HasOtherUses
	})
	reused := p.ListReachable(p.Target)
	alive := slices.DeleteFunc(p.FilterKind(p.ListReachable(shared...), Operation), func(id NodeID) bool {
		return slices.Contains(reused, id)
	})
	return len(alive)
}
