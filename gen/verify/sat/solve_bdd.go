package sat

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
)

const (
	// bddStepCost is the nominal duration of one cache miss of [bddStore.ite].
	bddStepCost = 130 * time.Nanosecond
	// maxBDDSteps bounds the memory of one query, to about 100 MB.
	maxBDDSteps = 2 << 20
	// maxControlBits is the width up to which a variable is assumed to select between values, as a flag does.
	maxControlBits = 4
	// maxAmountBits is the number of low bits of a shift amount that select between values.
	maxAmountBits = 7
)

// SolveWithBDD is [Solve] by binary decision diagrams, with the bits of all variables interleaved. Sums, comparisons,
// bitwise operations and casts then have diagrams that are linear in the width, whereas a SAT solver must learn the
// relation between the carries anew at each bit. Products and shifts of variables exhaust any budget.
func SolveWithBDD(ctx context.Context, query *term.Term, budget time.Duration) term.Result {
	b := newBlaster(query)
	b.cutPoints = map[literal]literal{}
	result, isFinal := b.blastQuery(query, budget)
	if isFinal {
		return result
	}
	stepLimit := min(int64((budget-result.Spent)/bddStepCost), maxBDDSteps)
	c := bddConverter{
		bddStore: newBDDStore(stepLimit),
		gates:    b.gates,
		levels:   b.orderInputs(),
		diagrams: make([]bddRef, len(b.gates)),
		isDone:   make([]bool, len(b.gates)),
	}
	conjunction := bddTrue
	// From the least significant bit up, each side condition adds nodes only at the top of the diagram.
	clauses := slices.Clone(b.clauses)
	slices.SortStableFunc(clauses, func(x, y []literal) int { return c.getTopLevel(y) - c.getTopLevel(x) })
	for _, clause := range clauses {
		disjunction := bddFalse
		for _, l := range clause {
			disjunction = c.ite(c.convertLiteral(l), bddTrue, disjunction)
		}
		conjunction = c.ite(disjunction, conjunction, bddFalse)
	}
	conjuncts := term.Clauses(query)
	slices.SortFunc(conjuncts, func(x, y *term.Term) int { return x.ID - y.ID })
	for _, conjunct := range conjuncts {
		if conjunction == bddFalse || ctx.Err() != nil {
			break
		}
		conjunction = c.ite(c.convertLiteral(b.vectors[conjunct.ID][0]), conjunction, bddFalse)
	}
	result.Spent += time.Duration(stepLimit-max(0, c.stepsLeft)) * bddStepCost
	switch {
	case ctx.Err() != nil:
		result.Status = term.Interrupted
	case c.stepsLeft < 0:
	case conjunction == bddFalse:
		result.Status = term.Unsat
	default:
		isSet := c.findPath(conjunction)
		result.Status = term.Sat
		result.Model = b.readModel(func(input int) bool { return isSet[c.levels[input]] })
	}
	return result
}

// orderInputs returns the level of each input of the circuit, by node index. Flags, predicates and shift amounts come
// first. The other bits follow from the most significant down, so that a carry shares the diagram of the carry below.
func (b *blaster) orderInputs() []uint32 {
	isAmount := map[*term.Term]bool{}
	for _, t := range slices.Backward(b.terms) {
		if t.Op.IsShift() {
			isAmount[t.Args[1]] = true
		}
		if isAmount[t] && t.Op != term.Clz && t.Op != term.Ctz && t.Op != term.PopCount && t.Bits > 1 {
			for _, arg := range t.Args {
				isAmount[arg] = true
			}
		}
	}
	type rankedInput struct{ node, rank int }
	var inputs []rankedInput
	const controlRank = 1 << 20
	for _, t := range b.terms {
		if t.Op != term.Var {
			continue
		}
		bits, baseRank := b.vectors[t.ID], 0
		switch {
		case b.isWidthVar[t]:
			bits, baseRank = b.masks[t], 1
		case t.Bits <= maxControlBits:
			baseRank = 2 * controlRank
		}
		for i, bit := range bits {
			rank := baseRank + 2*i
			if isAmount[t] && !b.isWidthVar[t] && i < maxAmountBits {
				rank += controlRank
			}
			if !bit.isConst() {
				inputs = append(inputs, rankedInput{bit.nodeIndex(), rank})
			}
		}
	}
	for _, input := range b.cutPointInputs {
		inputs = append(inputs, rankedInput{input.nodeIndex(), 2*controlRank - 1})
	}
	slices.SortStableFunc(inputs, func(x, y rankedInput) int { return y.rank - x.rank })
	levels := make([]uint32, len(b.gates))
	for level, input := range inputs {
		levels[input.node] = uint32(level)
	}
	return levels
}

// bddConverter builds the diagrams of the gates of a circuit on demand.
type bddConverter struct {
	*bddStore
	gates    []gate
	levels   []uint32
	diagrams []bddRef
	isDone   []bool
}

func (c *bddConverter) getTopLevel(clause []literal) int {
	top := c.getLevel(bddFalse)
	for _, l := range clause {
		top = min(top, c.getLevel(c.convertLiteral(l)))
	}
	return int(min(top, math.MaxInt32))
}

func (c *bddConverter) convertLiteral(l literal) bddRef {
	index := l.nodeIndex()
	if index != 0 && !c.isDone[index] && c.stepsLeft >= 0 {
		c.diagrams[index] = c.convertGate(index)
		c.isDone[index] = true
	}
	return c.diagrams[index] ^ bddRef(l&1)
}

func (c *bddConverter) convertGate(index int) bddRef {
	g := c.gates[index]
	if g.kind == inputGate {
		return c.makeNode(c.levels[index], bddFalse, bddTrue)
	}
	x, y := c.convertLiteral(g.a), c.convertLiteral(g.b)
	switch g.kind {
	case andGate:
		return c.ite(x, y, bddFalse)
	case xorGate:
		return c.ite(x, y.not(), y)
	case muxGate:
		return c.ite(x, y, c.convertLiteral(g.c))
	default:
		z := c.convertLiteral(g.c)
		return c.ite(c.ite(y, z.not(), z), x, y)
	}
}
