package llvm

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// printAttachments prints the metadata attachments that op has or inherits from its origin.
func (p *printer) printAttachments(op *ir.Op) {
	it := p.findOriginItem(op)
	if it == nil || it.attachmentsStart == it.trailingStart {
		return
	}
	from := it.value.Op
	if from == op && !op.Edited && !hasSwappedArms(op) {
		p.copyRange(it.attachmentsStart, it.trailingStart)
		return
	}
	for r, start := p.newParserAt(it.attachmentsStart), it.attachmentsStart; start < it.trailingStart; {
		kind := r.parseAttachment()
		end := uint32(r.previousEnd - p.base)
		if isAttachmentPreserved(kind, op, from) {
			p.copyRange(start, end)
		} else if kind == "prof" && isInvertedBranch(op, from) {
			p.printSwappedWeights(r.attachmentOffset)
		}
		start = end
	}
}

// printSwappedWeights prints the !prof node at offset node with its two branch weights swapped. Weights are only a
// hint, so a node of another form is dropped.
func (p *printer) printSwappedWeights(node int) {
	tryParse(func() {
		r := p.module.enterTuple(node)
		var items []string
		for ; !r.accept('}'); r.accept(',') {
			start := r.pos
			if r.c == '!' {
				r.skipMetadata()
			} else {
				r.parseTypedConstant()
			}
			items = append(items, r.src[start:r.previousEnd])
		}
		if n := len(items); n >= 3 && items[0] == `!"branch_weights"` {
			items[n-2], items[n-1] = items[n-1], items[n-2]
			p.writeStrings(", !prof !{" + strings.Join(items, ", ") + "}")
		}
	})
}

// isInvertedBranch reports whether op is a new conditional branch with the successors of origin in reverse order.
func isInvertedBranch(op, origin *ir.Op) bool {
	return op != origin && op.Def.Kind == ir.Branch && op.Def == origin.Def && !hasSwappedArms(origin) &&
		op.Args[1] == origin.Args[2] && op.Args[2] == origin.Args[1]
}

// haveSameSuccessors reports whether the terminators a and b have the same opcode and the same successors in the same
// order.
func haveSameSuccessors(a, b *ir.Op) bool {
	return a.Def == b.Def && a.Effects&ir.IsTerminator != 0 &&
		slices.EqualFunc(a.Args, b.Args, func(v, w *ir.Value) bool { return v == w || !v.IsLabel() && !w.IsLabel() })
}

// hasSwappedArms reports whether op is a select or branch whose three operands have all changed, as when its arms are
// swapped.
func hasSwappedArms(op *ir.Op) bool {
	return isSelectOrBranch(op) && op.Use(0).Changed && op.Use(1).Changed && op.Use(2).Changed
}

func isSelectOrBranch(op *ir.Op) bool { return op.Def.Kind == ir.Select || op.Def.Kind == ir.Branch }

// isAttachmentPreserved reports whether an attachment of this kind on the parsed op from is valid for op.
func isAttachmentPreserved(kind string, op, from *ir.Op) bool {
	if op == from {
		return (op.Flags&ir.Annotated != 0 || !isValueAttachment(kind)) && (kind != "prof" || !hasSwappedArms(op))
	}
	switch kind {
	case "dbg":
		return true
	case "tbaa":
		return isMemoryAccess(op) && op.Def == from.Def
	case "alias.scope", "noalias", "llvm.access.group":
		return isMemoryAccess(op) && isMemoryAccess(from)
	case "nontemporal":
		return op.Def == from.Def && (op.Def.Kind == ir.Load || op.Def.Kind == ir.Store)
	case "prof", "unpredictable":
		hasSameCondition := isSelectOrBranch(op) && isSelectOrBranch(from) && op.Args[0] == from.Args[0]
		return (haveSameSuccessors(op, from) || hasSameCondition) && !hasSwappedArms(from)
	case "llvm.loop":
		return op.Effects&from.Effects&ir.IsTerminator != 0 && len(op.Args) > 0
	}
	return false
}

func isMemoryAccess(op *ir.Op) bool {
	switch op.Def.Kind {
	case ir.Load, ir.Store, ir.MemCopy, ir.MemMove, ir.MemSet:
		return true
	default:
		return false
	}
}
