package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// maxRows limits the combinations of input values that a machine evaluates. Beyond it, they are sampled.
const maxRows = 5000

// Outcome classifies an assignment of the symbols.
type Outcome uint8

// The outcomes.
const (
	// Invalid means that the result fails to refine the pattern for some input.
	Invalid Outcome = iota
	// Vacuous means that the rule is valid because the pattern is poison or undefined for every input.
	Vacuous
	// Degenerate means that the rule is valid, but unlike in the example, an op of the pattern is constant or redundant
	// or the root has few values.
	Degenerate
	// Typical means that the rule is valid and its pattern has all features of the example.
	Typical
)

// step applies the table of an op to columns. A constant operand has one cell and the mask 0.
type step struct {
	table   []cell
	out     []cell
	args    [maxOperands][]cell
	masks   [maxOperands]int
	strides [maxOperands]int
	mayTrap bool
}

// Machine evaluates a program at small sorts, on all inputs. A row is one combination of input values, poison included.
type Machine struct {
	*Program
	// Sorts has the small sort of each class.
	Sorts []expr.Sort
	// RowCount is the number of rows. IsExhaustive means that they cover all inputs.
	RowCount     int
	IsExhaustive bool

	columns                  [][]cell
	sourceSteps, targetSteps []step
	constantFuncs            []func(*expr.Point) uint8
	// isExcluded and isTargetUndefined have undefinedBit set in the rows where the pattern is undefined or a fact is
	// false, and where the result is undefined.
	isExcluded, isTargetUndefined []cell
	// lastFailingRow is tried first, since it often refutes the next assignment too.
	lastFailingRow int
}

// NewMachine returns a machine for the small sorts, or nil if an op or a literal does not exist at those sorts.
func (p *Program) NewMachine(sorts []expr.Sort) *Machine {
	rule := p.Rule
	if slices.ContainsFunc(rule.Guard, func(t *expr.Term) bool { return !t.IsRepresentable(sorts) }) {
		return nil
	}
	m := &Machine{Program: p, Sorts: sorts, columns: make([][]cell, len(rule.Nodes))}
	m.fillInputs()
	m.isExcluded, m.isTargetUndefined = make([]cell, m.RowCount), make([]cell, m.RowCount)
	for _, id := range p.constants {
		node := &rule.Nodes[id]
		m.columns[id] = []cell{getPoison(sorts[node.Class])}
		var compute func(*expr.Point) uint8
		if node.Term != nil {
			if !node.Term.IsRepresentable(sorts) {
				return nil
			}
			compute = node.Term.Compile(sorts)
		}
		m.constantFuncs = append(m.constantFuncs, compute)
	}
	m.sourceSteps, m.targetSteps = m.compileSteps(p.source), m.compileSteps(p.target)
	if len(m.sourceSteps) < len(p.source) || len(m.targetSteps) < len(p.target) {
		return nil
	}
	return m
}

// CountRows returns the number of combinations of input values at sorts, and whether a machine evaluates them all.
func (p *Program) CountRows(sorts []expr.Sort) (count int, isExhaustive bool) {
	count = 1
	for _, id := range p.inputs {
		count *= int(getPoison(sorts[p.Rule.Nodes[id].Class])) + 1
		if count > maxRows {
			return maxRows, false
		}
	}
	return count, true
}

// fillInputs writes the input columns. The rows are shuffled, so that a short prefix refutes most invalid rules.
func (m *Machine) fillInputs() {
	m.RowCount, m.IsExhaustive = m.CountRows(m.Sorts)
	rng := rand.New(rand.NewPCG(2, 2))
	remainders := rng.Perm(m.RowCount)
	for _, id := range m.inputs {
		radix := int(getPoison(m.Sorts[m.Rule.Nodes[id].Class])) + 1
		m.columns[id] = make([]cell, m.RowCount)
		for row := range m.RowCount {
			if !m.IsExhaustive {
				remainders[row] = rng.IntN(radix)
			}
			m.columns[id][row] = cell(remainders[row] % radix)
			remainders[row] /= radix
		}
	}
}

// compileSteps returns the steps of instructions, up to the first that has no table.
func (m *Machine) compileSteps(instructions []instruction) (steps []step) {
	for _, next := range instructions {
		key := next.getTableKey(m.Rule, m.Sorts)
		m.columns[next.id] = make([]cell, m.RowCount)
		compiled := step{table: getTable(key), out: m.columns[next.id], mayTrap: key.def.Is(ir.MayTrap)}
		if compiled.table == nil {
			break
		}
		compiled.args = [maxOperands][]cell{{0}, {0}, {0}}
		stride := 1
		for i, arg := range slices.Backward(next.operation.Args) {
			compiled.args[i], compiled.masks[i] = m.getColumn(arg)
			compiled.strides[i] = stride
			stride *= int(getPoison(key.operands[i])) + 1
		}
		steps = append(steps, compiled)
	}
	return steps
}

// getColumn returns the cells of the node id, and the mask that maps a row to an index into them.
func (m *Machine) getColumn(id candidate.NodeID) (cells []cell, mask int) {
	if m.Rule.Nodes[id].Kind == candidate.Constant {
		return m.columns[id], 0
	}
	return m.columns[id], -1
}

// runSteps evaluates steps in the rows from start up to end, and sets isUndefined for those rows.
func runSteps(steps []step, start, end int, isUndefined []cell) {
	clear(isUndefined[start:end])
	for i := range steps {
		s := &steps[i]
		table, out := s.table, s.out[:end]
		a := s.args[0]
		b := s.args[1]
		c := s.args[2]
		if s.masks[0] != 0 && s.masks[1] == 0 && s.masks[2] == 0 {
			stride, offset := s.strides[0], int(b[0])*s.strides[1]+int(c[0])
			for row := start; row < end; row++ {
				out[row] = table[int(a[row])*stride+offset]
			}
		} else {
			for row := start; row < end; row++ {
				index := int(a[row&s.masks[0]])*s.strides[0] + int(b[row&s.masks[1]])*s.strides[1]
				out[row] = table[index+int(c[row&s.masks[2]])]
			}
		}
		if s.mayTrap {
			for row := start; row < end; row++ {
				isUndefined[row] |= out[row] & undefinedBit
				out[row] &^= undefinedBit
			}
		}
	}
}

func (m *Machine) runSource(start, end int) {
	runSteps(m.sourceSteps, start, end, m.isExcluded)
	for _, fact := range m.Rule.Facts {
		id, excluded := fact.Condition, cell(0)
		if fact.ExcludesPoison {
			id = fact.Operands[0]
			excluded = getPoison(m.Sorts[m.Rule.Nodes[id].Class])
		}
		if id == candidate.NoNode {
			continue
		}
		cells, mask := m.getColumn(id)
		for row := start; row < end; row++ {
			if cells[row&mask] == excluded {
				m.isExcluded[row] = undefinedBit
			}
		}
	}
}

// checkTarget runs the result in the rows from start up to end, and reports whether it refines the pattern in all.
func (m *Machine) checkTarget(start, end int) bool {
	runSteps(m.targetSteps, start, end, m.isTargetUndefined)
	sort := m.Sorts[m.Rule.Nodes[m.Rule.Source].Class]
	poison := getPoison(sort)
	source := m.columns[m.Rule.Source]
	target, mask := m.getColumn(m.Rule.Target)
	for row := start; row < end; row++ {
		expected, actual := source[row], target[row&mask]
		isDefined := m.isTargetUndefined[row] == 0
		if isDefined && (expected == actual || expected == poison) || m.isExcluded[row] != 0 {
			continue
		}
		isComparable := isDefined && sort.IsFloat() && actual != poison
		if !isComparable || !m.isRefinedBy(sort.NewNum(uint64(expected)), sort.NewNum(uint64(actual))) {
			m.lastFailingRow = row
			return false
		}
	}
	return true
}

func (m *Machine) loadConstants(point *expr.Point) {
	for i, compute := range m.constantFuncs {
		if compute != nil {
			m.columns[m.constants[i]][0] = cell(compute(point))
		}
	}
}

// Classify evaluates the rule, without its guard, for the values of the symbols in point.
func (m *Machine) Classify(point *expr.Point) Outcome {
	m.loadConstants(point)
	m.runSource(m.lastFailingRow, m.lastFailingRow+1)
	if !m.checkTarget(m.lastFailingRow, m.lastFailingRow+1) {
		return Invalid
	}
	for start := 0; start < m.RowCount; {
		end := min(m.RowCount, 4*start+20)
		m.runSource(start, end)
		if !m.checkTarget(start, end) {
			return Invalid
		}
		start = end
	}
	return m.classifySource()
}

// ClassifyPattern evaluates only the pattern for point, and returns the outcome that a valid result would have.
func (m *Machine) ClassifyPattern(point *expr.Point) Outcome {
	m.loadConstants(point)
	m.runSource(0, m.RowCount)
	return m.classifySource()
}

// SetResultConstant overrides the constant id of the result, until the next point is loaded.
func (m *Machine) SetResultConstant(id candidate.NodeID, value uint8) { m.columns[id][0] = cell(value) }

// IsResultValid reports whether the result refines the pattern that [Machine.ClassifyPattern] last evaluated.
func (m *Machine) IsResultValid() bool {
	prefix := min(m.RowCount, 20)
	return m.checkTarget(m.lastFailingRow, m.lastFailingRow+1) && m.checkTarget(0, prefix) &&
		m.checkTarget(prefix, m.RowCount)
}

func (m *Machine) classifySource() Outcome {
	root := m.columns[m.Rule.Source]
	rootPoison := getPoison(m.Sorts[m.Rule.Nodes[m.Rule.Source].Class])
	isDefined := func(row int) bool { return m.isExcluded[row] == 0 && root[row] != rootPoison }
	firstRow := 0
	for firstRow < m.RowCount && !isDefined(firstRow) {
		firstRow++
	}
	if firstRow == m.RowCount {
		return Vacuous
	}
	var buffer [maxRootValueCount]cell
	rootValues := buffer[:0]
	for row := firstRow; row < m.RowCount && len(rootValues) < m.rootValueCount; row++ {
		if isDefined(row) && !slices.Contains(rootValues, root[row]) {
			rootValues = append(rootValues, root[row])
		}
	}
	if len(rootValues) < m.rootValueCount {
		return Degenerate
	}
	for _, required := range m.features {
		cells := m.columns[required.node]
		others, mask := cells[firstRow:], 0
		if required.other != candidate.NoNode {
			others, mask = m.getColumn(required.other)
		}
		row := firstRow
		for row < m.RowCount && (cells[row] == others[row&mask] || !isDefined(row)) {
			row++
		}
		if row == m.RowCount {
			return Degenerate
		}
	}
	return Typical
}
