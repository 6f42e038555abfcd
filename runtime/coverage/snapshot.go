package coverage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/show"
)

// The limits on the text of one sample rewrite.
const (
	maxSnapshotDepth = 4
	maxSnapshotOps   = 12
	maxLineBytes     = 300
)

// rewriteSnapshot records the ops of one rewrite before and after it is committed.
type rewriteSnapshot struct {
	origin Origin
	// oldOps has operands before their users, and the root last.
	oldOps []formattedOp
	newOps []*ir.Op
	// result is nil for an erasure.
	result   *ir.Value
	rootName string
}

// formattedOp is an op and its text before the rewrite.
type formattedOp struct {
	op   *ir.Op
	text string
}

// captureBefore formats root, its operands, and the transitive operands that the rewrite may erase.
func (s *rewriteSnapshot) captureBefore(origin Origin, root, result *ir.Value, newOps []*ir.Op) {
	*s = rewriteSnapshot{
		origin: origin,
		oldOps: s.oldOps[:0], newOps: append(s.newOps[:0], newOps...),
		result: result, rootName: show.Value(root),
	}
	visited := make([]*ir.Op, 0, maxSnapshotOps)
	var visitOp func(op *ir.Op, depth int)
	visitOp = func(op *ir.Op, depth int) {
		isOverLimit := depth > maxSnapshotDepth || len(visited) == maxSnapshotOps
		if op == nil || op.Block == nil || isOverLimit || slices.Contains(visited, op) {
			return
		}
		visited = append(visited, op)
		for _, arg := range op.Args {
			if arg.Code != 0 && (depth == 0 || mayBecomeDead(&op.Value) && mayBecomeDead(arg)) {
				visitOp(arg.Op, depth+1)
			}
		}
		s.oldOps = append(s.oldOps, formattedOp{op, truncateLine(show.Op(op))})
	}
	visitOp(root.Op, 0)
}

// mayBecomeDead is a heuristic: a pattern rarely matches more than two uses of v.
func mayBecomeDead(v *ir.Value) bool { return v.CountUses(3) < 3 }

// captureAfter returns the sample, which shows the root, its operands, the erased ops and the new ops.
func (s *rewriteSnapshot) captureAfter() Place {
	var before, after []string
	root := s.oldOps[len(s.oldOps)-1]
	for _, old := range s.oldOps[:len(s.oldOps)-1] {
		if old.op.Block == nil {
			before = append(before, old.text)
		} else if slices.Contains(root.op.Args, &old.op.Value) {
			before = append(before, old.text)
			after = append(after, old.text)
		}
	}
	before = append(before, root.text)
	for _, op := range slices.Concat(s.newOps[:min(len(s.newOps), maxSnapshotOps)], []*ir.Op{root.op}) {
		if op.Block != nil {
			after = append(after, truncateLine(show.Op(op)))
		}
	}
	// A new result has taken the name of the root, or has been merged into the root, and needs no arrow.
	result := s.result
	isLive := result != nil && result.Type.Kind != ir.Void && (result.Op == nil || result.Op.Block != nil)
	if isLive && show.Value(result) != s.rootName {
		after = append(after, s.rootName+" → "+truncateLine(show.Value(result)))
	}
	numbers := map[string]int{}
	return Place{Origin: s.origin, Before: joinAndRenumber(before, numbers), After: joinAndRenumber(after, numbers)}
}

func truncateLine(line string) string {
	if len(line) <= maxLineBytes {
		return line
	}
	return strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
}

// formatBody returns a line for each op and label of f.
func formatBody(f *ir.Func) string {
	var lines []string
	for op := range f.Ops() {
		if block := op.Block; op.Prev() == nil && block != block.Region.Entry() {
			lines = append(lines, block.Label.Name+":")
		}
		lines = append(lines, "  "+show.Op(op))
	}
	return joinAndRenumber(append(lines, ""), map[string]int{})
}

// joinAndRenumber joins lines, and renumbers their unnamed values in order of appearance. The original numbers depend
// on which ops were formatted earlier. numbers maps each original number to its replacement.
func joinAndRenumber(lines []string, numbers map[string]int) string {
	const unnamedPrefix = "%new."
	parts := strings.Split(strings.Join(lines, "\n"), unnamedPrefix)
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeft(parts[i], "0123456789")
		if original := strings.TrimSuffix(parts[i], rest); original != "" {
			if numbers[original] == 0 {
				numbers[original] = len(numbers) + 1
			}
			parts[i] = strconv.Itoa(numbers[original]) + rest
		}
	}
	return strings.Join(parts, unnamedPrefix)
}
