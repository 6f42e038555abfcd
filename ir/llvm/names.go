package llvm

import (
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// nameAssigner assigns valid names to the values of a changed function. LLVM requires ascending numbers, and allows
// gaps. A value in its original block keeps its number; any other value keeps one only if it fits between those.
type nameAssigner struct {
	*printer
	nextNumber int // the smallest unassigned number
	// tentative lists the new or moved values that were numbered after the last value in its original block.
	tentative []tentativeNumber
	reserved  map[string]bool
	serial    int
}

type tentativeNumber struct {
	value  *ir.Value
	number int
}

func (w *writer) assignNames() {
	w.names, w.hasRenamedValues = nil, false
	n := nameAssigner{printer: &w.printer}
	for i := 0; w.items[i].kind == paramItem; i++ {
		n.assignName(w.items[i].value, &w.items[i], true)
	}
	for b := range w.fn.Body.Blocks() {
		n.assignName(&b.Label, w.findLabelItem(b), true)
		for op := b.First(); op != nil; op = op.Next() {
			switch {
			case op.Type.Kind == ir.Void:
			case op.IsNew():
				n.assignName(&op.Value, nil, false)
			default:
				n.assignName(&op.Value, &w.items[op.SourceIndex], w.items[op.SourceIndex].block == b)
			}
		}
	}
}

// findLabelItem returns the label item of a parsed block, or nil for a new block.
func (b *parsedFunc) findLabelItem(block *ir.Block) *item {
	if int(block.ID) < len(b.labels) {
		return &b.items[b.labels[block.ID]]
	}
	return nil
}

// assignName names v, the next value in output order. The item it is nil if v is new.
func (n *nameAssigner) assignName(v *ir.Value, it *item, isInOriginalBlock bool) {
	name := v.Name
	if it != nil && name != it.name && v.IsLabel() && v.Block().AddressTaken {
		name = it.name // a blockaddress refers to this name
		n.setName(v, name)
	}
	kept := it != nil && name == it.name
	if kept && it.number < 0 {
		return
	}
	if kept && isInOriginalBlock {
		for last := len(n.tentative) - 1; last >= 0 && n.tentative[last].number >= it.number; last-- {
			n.generateName(n.tentative[last].value, "r")
			n.tentative = n.tentative[:last]
		}
		if it.number < n.nextNumber {
			n.generateName(v, "r")
			return
		}
		n.nextNumber, n.tentative = it.number+1, n.tentative[:0]
		return
	}
	number := parseValueNumber(name)
	switch last := len(n.tentative) - 1; {
	case number >= n.nextNumber && (last < 0 || number > n.tentative[last].number):
		n.tentative = append(n.tentative, tentativeNumber{v, number})
		if it != nil && !kept {
			n.setName(v, name)
		}
	case number >= 0 || name == "" || name == `""`:
		n.generateName(v, "r")
	default:
		n.assignUniqueName(v, name)
	}
}

// assignUniqueName gives v the non-numeric name, with a numeric suffix if name is in use.
func (n *nameAssigner) assignUniqueName(v *ir.Value, name string) {
	if len(name) > 2 && name[0] == '"' && strings.IndexByte(name[1:], '"') == len(name)-2 {
		name = unescape(name[1 : len(name)-1])
	}
	spelling := quoteName(name)
	owner := n.symbols.lookupNamed(spelling)
	if n.reserved[spelling] ||
		owner != nil && owner.Block() != nil && owner.Block().Region != nil &&
			(owner.Name == spelling || owner.IsLabel()) {
		n.generateName(v, name)
		return
	}
	n.reserveName(v, spelling)
}

func (n *nameAssigner) generateName(v *ir.Value, prefix string) {
	for {
		n.serial++
		if name := quoteName(prefix + strconv.Itoa(n.serial)); n.symbols.lookupNamed(name) == nil && !n.reserved[name] {
			n.reserveName(v, name)
			return
		}
	}
}

func (n *nameAssigner) reserveName(v *ir.Value, name string) {
	if n.reserved == nil {
		n.reserved = map[string]bool{}
	}
	n.reserved[name] = true
	n.setName(v, name)
}

func (n *nameAssigner) setName(v *ir.Value, name string) {
	if n.names == nil {
		n.names = map[*ir.Value]string{}
	}
	n.names[v] = name
	n.hasRenamedValues = n.hasRenamedValues || v.Op == nil || !v.Op.IsNew()
}
