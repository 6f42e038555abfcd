// Package eval evaluates candidate rules on concrete values. The semantics of every op come from its definition, as
// compiled by the interpreter: tabulated at up to 8 bits, and called directly at the widths of the example.
package eval

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// maxOperands is the largest number of operands of an op that is evaluated.
const maxOperands = 3

// maxRootValueCount is the number of distinct values from which a root counts as varied. At a small width, many wrong
// results fit a root that has fewer.
const maxRootValueCount = 4

// Semantics finds the lane function of each op.
type Semantics struct {
	// fields has the lane functions of the fields of each op that returns a struct, by opcode.
	fields map[ir.Opcode][]ir.Result
}

// NewSemantics returns the semantics of the ops that program defines.
func NewSemantics(program *types.Program) *Semantics {
	// The interpreter compiles only results, so each field becomes a result of a copy of its op.
	dialect := new(types.Dialect)
	for _, def := range program.Defs {
		if def.Fields != nil {
			unpacked := *def
			unpacked.Values = def.Fields
			unpacked.Results = make([]ir.Result, len(def.Fields))
			dialect.Defs = append(dialect.Defs, &unpacked)
		}
	}
	semantics := &Semantics{fields: map[ir.Opcode][]ir.Result{}}
	for _, def := range interp.Table(&types.Program{Dialects: []*types.Dialect{dialect}}).Dialects[0].Ops {
		semantics.fields[def.Code] = def.Results
	}
	return semantics
}

// instruction computes the node id with the op of the node operation. They differ for a field of a struct.
type instruction struct {
	id        candidate.NodeID
	operation *candidate.Node
	semantics *ir.Result
}

// Program is a rule whose ops are all lanewise, as a list of instructions on one lane.
type Program struct {
	Rule              *candidate.Rule
	inputs, constants []candidate.NodeID
	// source computes the pattern and the facts, and target the remaining nodes of the result.
	source, target []instruction
	// ignoresZeroSign means that the root has nsz.
	ignoresZeroSign bool
	// features are the properties that distinguish the example from degenerate instances of the rule.
	features []feature
	// rootValueCount is the number of distinct values of the root in the example, up to maxRootValueCount.
	rootValueCount int
}

// feature states that two nodes differ for some input, or that node is not constant if other is NoNode.
type feature struct{ node, other candidate.NodeID }

// Compile returns the program of rule, or nil if rule has a node that cannot be evaluated on one lane.
func (s *Semantics) Compile(rule *candidate.Rule) *Program {
	p := &Program{Rule: rule, ignoresZeroSign: rule.Nodes[rule.Source].Flags.Has(ir.NSZ)}
	var ok bool
	p.source, ok = s.lowerNodes(p, rule.ListMatched())
	if !ok {
		return nil
	}
	p.target, ok = s.lowerNodes(p, rule.ListCreated())
	if !ok || rule.Nodes[rule.Source].Class == candidate.NoClass {
		return nil
	}
	return p
}

func (s *Semantics) lowerNodes(p *Program, ids []candidate.NodeID) (instructions []instruction, ok bool) {
	nodes := p.Rule.Nodes
	for _, id := range ids {
		node := &nodes[id]
		switch {
		case node.Kind == candidate.Operation && s.fields[node.Def.Code] != nil:
		case node.Class == candidate.NoClass:
			return nil, false
		case node.Kind == candidate.Input:
			p.inputs = append(p.inputs, id)
		case node.Kind == candidate.Constant && node.Term == nil && !node.Value.IsPoison():
			return nil, false
		case node.Kind == candidate.Constant:
			p.constants = append(p.constants, id)
		default:
			next := s.lowerOperation(p.Rule, id)
			if next.semantics == nil {
				return nil, false
			}
			instructions = append(instructions, next)
		}
	}
	return instructions, true
}

// lowerOperation returns the instruction for the node id. Its semantics are nil if there is no lane function.
func (s *Semantics) lowerOperation(rule *candidate.Rule, id candidate.NodeID) instruction {
	node := &rule.Nodes[id]
	if node.Def.Kind == ir.ExtractValue {
		aggregate := &rule.Nodes[node.Args[0]]
		if aggregate.Kind == candidate.Operation && s.fields[aggregate.Def.Code] != nil {
			return instruction{id, aggregate, &s.fields[aggregate.Def.Code][node.Attrs.List[0]]}
		}
	}
	hasOtherAttribute := slices.ContainsFunc(node.Def.Params, func(param ir.Param) bool {
		return param.Kind != ir.Operand && param.Kind != ir.IntPred && param.Kind != ir.FloatPred
	})
	if hasOtherAttribute || len(node.Args) > maxOperands || node.Def.Results[node.Result].Eval == nil {
		return instruction{}
	}
	return instruction{id, node, &node.Def.Results[node.Result]}
}

// getTableKey returns the key of the op of next at sorts.
func (next instruction) getTableKey(rule *candidate.Rule, sorts []expr.Sort) tableKey {
	operation := next.operation
	key := tableKey{
		semantics: next.semantics, def: operation.Def, flags: operation.Flags, predicate: operation.Attrs.Pred,
		result: sorts[rule.Nodes[next.id].Class],
	}
	for i, arg := range operation.Args {
		key.operands[i] = sorts[rule.Nodes[arg].Class]
	}
	return key
}

// newLane returns a lane of the op of next at the sorts of the example.
func (next instruction) newLane(rule *candidate.Rule) *ir.Lane {
	key := next.getTableKey(rule, rule.Sorts)
	operands := key.operands[:len(next.operation.Args)]
	return &ir.Lane{Op: newDetachedOp(key.def, key.flags, key.predicate, operands, key.result)}
}

// CompileOperation returns a function that computes the op id from numbers of the example's sorts, and the operands
// that it takes. The function is nil if the op has no lane function.
func (s *Semantics) CompileOperation(
	rule *candidate.Rule, id candidate.NodeID,
) (compute func([maxOperands]ir.Num) ir.Num, operands []candidate.NodeID) {
	next := s.lowerOperation(rule, id)
	if next.semantics == nil {
		return nil, nil
	}
	lane := next.newLane(rule)
	if lane.Op == nil {
		return nil, nil
	}
	return func(args [maxOperands]ir.Num) ir.Num {
		copy(lane.Args[:], args[:])
		evalLane(next.semantics, lane)
		return lane.Value
	}, next.operation.Args
}

// isRefinedBy reports whether the number target may replace the number source.
func (p *Program) isRefinedBy(source, target ir.Num) bool {
	if source.Format() == ir.NotFloat || source.Eq(target) {
		return source.Eq(target)
	}
	areZeros := source.FAbs().IsZero() && target.FAbs().IsZero()
	return source.IsNaN() && target.IsNaN() || p.ignoresZeroSign && areZeros
}
