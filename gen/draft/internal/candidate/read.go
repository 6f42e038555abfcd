package candidate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// Condition states that the i1 node has the value IsTrue wherever the root of the pattern executes.
type Condition struct {
	Node   NodeID
	IsTrue bool
}

// Example is a rule with the literal constants of a pair of functions, and the conditions that dominate its root.
type Example struct {
	*Rule
	Conditions []Condition
}

// function is one function of a pair, with its ops divided by their role.
type function struct {
	*ir.Func
	// effects access memory or are unknown, control are the terminators and phis, and uses are calls without a result.
	effects, control, uses []*ir.Op
	// numbers has a number for each value. Values of either function that are computed alike have equal numbers.
	numbers map[*ir.Value]int
}

// valueNumbering numbers the values of both functions of a pair.
type valueNumbering map[string]int

func (n valueNumbering) internKey(parts ...string) int {
	key := strings.Join(parts, "\x00")
	if n[key] == 0 {
		n[key] = len(n) + 1
	}
	return n[key]
}

// isPure reports whether op can be part of a pattern. The results of other ops are inputs.
func isPure(op *ir.Op) bool {
	return op.Code != 0 && op.Effects == 0 && op.Regions() == nil && op.Def.Kind != ir.Phi && op.Def.Kind != ir.Alloca
}

func (n valueNumbering) scanFunction(body *ir.Func) *function {
	f := &function{Func: body, numbers: map[*ir.Value]int{}}
	for block := range body.Body.Blocks() {
		for _, arg := range block.Args {
			f.numbers[arg] = n.internKey("input", fmt.Sprint(len(f.numbers)))
		}
	}
	for op := range body.Ops() {
		switch {
		case isPure(op) || op.Def.Kind == ir.Assume || op.Def.Name == "constant":
			continue
		case op.Effects&ir.IsTerminator != 0 || op.Def.Kind == ir.Phi:
			f.control = append(f.control, op)
		case op.Type.Kind == ir.Void && (op.Def.Kind == ir.Call || op.Def.Kind == ir.UnknownKind):
			f.uses = append(f.uses, op)
		default:
			f.effects = append(f.effects, op)
		}
		for i := range op.NumResults() {
			if op.Type.Kind != ir.Void {
				f.numbers[op.Result(i)] = n.internKey("input", fmt.Sprint(len(f.numbers)))
			}
		}
	}
	return f
}

func (n valueNumbering) getNumber(f *function, v *ir.Value) int {
	if number, isKnown := f.numbers[v]; isKnown {
		return number
	}
	// An op in an unreachable block may use itself.
	f.numbers[v] = 0
	parts := []string{v.Type.String()}
	switch {
	case v.IsConst():
		parts = append(parts, fmt.Sprint(v.Const.Kind, v.Const.Num, v.Const.Text))
		for _, element := range v.Const.Elems {
			parts = append(parts, fmt.Sprint(n.getNumber(f, element)))
		}
	case v.Op != nil:
		op := v.Op
		parts = append(parts, fmt.Sprint(v.Code, uint32(op.Flags&^ir.Annotated), op.Pred, op.List, op.Nat))
		if op.Attrs.Elem != nil {
			parts = append(parts, op.Attrs.Elem.String())
		}
		for _, arg := range op.Args {
			parts = append(parts, fmt.Sprint(n.getNumber(f, arg)))
		}
	}
	f.numbers[v] = n.internKey(parts...)
	return f.numbers[v]
}

// difference is a value of the source function, and the value that the target function has in its position.
type difference struct{ source, target *ir.Value }

func haveSameShape(a, b []*ir.Op) bool {
	return slices.EqualFunc(
		a,
		b,
		func(x, y *ir.Op) bool { return x.Def.Name == y.Def.Name && len(x.Args) == len(y.Args) },
	)
}

func listReturns(f *function) []*ir.Op {
	return slices.DeleteFunc(slices.Clone(f.control), func(op *ir.Op) bool {
		return op.Def.Kind == ir.Phi || len(op.Args) == 0 || slices.ContainsFunc(op.Args, (*ir.Value).IsLabel)
	})
}

// findDifferences compares the operands of the ops that are not pure. Calls without a result count only if nothing
// else differs, since they usually just give a value another use.
func (n valueNumbering) findDifferences(source, target *function) (differences []difference, err error) {
	compareOperands := func(sourceOps, targetOps []*ir.Op) {
		for i, op := range sourceOps {
			for k, arg := range op.Args {
				found := difference{arg, targetOps[i].Args[k]}
				isSame := arg.IsLabel() || n.getNumber(source, found.source) == n.getNumber(target, found.target)
				if !isSame && !slices.Contains(differences, found) {
					differences = append(differences, found)
				}
			}
		}
	}
	if !haveSameShape(source.effects, target.effects) {
		return nil, errors.New(
			"the functions differ in their memory accesses, calls or unknown ops; a rule is drafted only for pure ops",
		)
	}
	compareOperands(source.effects, target.effects)
	sourceReturns, targetReturns := listReturns(source), listReturns(target)
	switch {
	case haveSameShape(source.control, target.control):
		compareOperands(source.control, target.control)
	case len(sourceReturns) == 1 && haveSameShape(sourceReturns, targetReturns):
		compareOperands(sourceReturns, targetReturns)
	default:
		return nil, errors.New(
			"the functions differ in their control flow; a rule replaces a value and keeps the branches",
		)
	}
	if differences == nil && haveSameShape(source.uses, target.uses) {
		compareOperands(source.uses, target.uses)
	}
	if differences == nil {
		return nil, errors.New("the functions compute their values with the same ops")
	}
	return differences, nil
}

// ReadPair returns an example for each value of source that target replaces. table holds the definitions of their ops.
func ReadPair(table *ir.Table, source, target *ir.Func) ([]Example, error) {
	hasSameType := func(a, b *ir.Value) bool { return isSameType(a.Type, b.Type) }
	errSignature := errors.New("the functions differ in their signatures")
	if !slices.EqualFunc(source.Body.Entry().Args, target.Body.Entry().Args, hasSameType) {
		return nil, errSignature
	}
	numbering := valueNumbering{}
	sourceFunction, targetFunction := numbering.scanFunction(source), numbering.scanFunction(target)
	differences, err := numbering.findDifferences(sourceFunction, targetFunction)
	if err != nil {
		return nil, err
	}
	var examples []Example
	for _, found := range differences {
		if !hasSameType(found.source, found.target) {
			return nil, errSignature
		}
		r := reader{numbering: numbering, source: sourceFunction, target: targetFunction}
		example, err := r.readExample(table, found)
		if err != nil {
			return nil, err
		}
		examples = append(examples, example)
	}
	return examples, nil
}

func isSameType(a, b *ir.Type) bool { return a.String() == b.String() }

// maxNodes limits the size of an example.
const maxNodes = 200

// reader builds the nodes of one example.
type reader struct {
	numbering      valueNumbering
	source, target *function
	rule           *Rule
	ids            map[*ir.Value]NodeID
	// reusable has the nodes that the result may use, by value number.
	reusable map[int]NodeID
	// isInTarget is set while the values of the target function are read.
	isInTarget bool
	depth      int
	err        error
}

func (r *reader) readExample(table *ir.Table, found difference) (Example, error) {
	root := found.source
	if root.Op == nil || !isPure(root.Op) {
		return Example{}, errors.New("the value that is replaced is not the result of a pure op with a definition")
	}
	r.rule = &Rule{Table: table, Sorts: []expr.Sort{expr.Bool: {Bits: 1}}}
	r.ids, r.reusable = map[*ir.Value]NodeID{}, map[int]NodeID{}
	r.rule.Source = r.readValue(root)
	pattern := r.rule.ListPattern()
	for _, id := range r.rule.FilterKind(pattern, Operation) {
		node := &r.rule.Nodes[id]
		node.HasOtherUses = node.Value.CountUses(maxNodes) > r.rule.CountUses(id, pattern)
	}
	example := Example{Rule: r.rule, Conditions: r.readConditions(root.Op.Block)}
	for id, node := range r.rule.Nodes {
		isMatchedOp := node.Kind == Operation && slices.Contains(pattern, NodeID(id)) && NodeID(id) != r.rule.Source
		if isMatchedOp || node.Kind == Input {
			r.reusable[r.numbering.getNumber(r.source, node.Value)] = NodeID(id)
		}
	}
	clear(r.ids)
	r.isInTarget = true
	r.rule.Target = r.readValue(found.target)
	return example, r.err
}

// readValue returns the node of v. Each occurrence of a constant is a node of its own.
func (r *reader) readValue(v *ir.Value) NodeID {
	if id, isKnown := r.ids[v]; isKnown {
		return id
	}
	r.depth++
	defer func() { r.depth-- }()
	node := Node{Kind: Input, Type: v.Type, Value: v}
	if r.isInTarget && !v.IsConst() {
		if id, isReused := r.reusable[r.numbering.getNumber(r.target, v)]; isReused {
			return id
		}
		if v.Op == nil || !isPure(v.Op) {
			r.err = fmt.Errorf("the replacement reads %%%s, on which the replaced value does not depend", v.Name)
		}
	}
	switch {
	case len(r.rule.Nodes) > maxNodes || r.depth > maxNodes:
		r.err = fmt.Errorf("the pair has more than %d values", maxNodes)
	case v.IsConst():
		return r.rule.AddConstant(v)
	case v.Op != nil && isPure(v.Op):
		op := v.Op
		node.Kind, node.Def = Operation, op.Def
		node.Flags, node.Attrs = op.Flags&^ir.Annotated, op.Attrs
		for op.Result(node.Result) != v {
			node.Result++
		}
		for _, arg := range op.Args {
			node.Args = append(node.Args, r.readValue(arg))
		}
	}
	r.ids[v] = r.rule.AddNode(node)
	return r.ids[v]
}

// AddConstant adds a node for the constant v.
func (r *Rule) AddConstant(v *ir.Value) NodeID {
	id := r.AddNode(Node{Kind: Constant, Type: v.Type, Value: v})
	node := &r.Nodes[id]
	numbers := v.PoisonFreeNumbers()
	if numbers == nil || node.Class == NoClass {
		return id
	}
	node.Lanes = []ir.Num{numbers.Lane(0)}
	if _, isSplat := numbers.SplatValue(); !isSplat {
		for lane := 1; lane < v.Type.Lanes(); lane++ {
			node.Lanes = append(node.Lanes, numbers.Lane(lane))
		}
	}
	node.Term = expr.NewLiteral(node.Class, node.Lanes[0])
	return id
}

// readConditions returns the assumptions and the branch conditions that dominate block.
func (r *reader) readConditions(block *ir.Block) (conditions []Condition) {
	var dominators ir.Dominators
	dominators.Compute(block.Func)
	for ; block != nil && dominators.IsReachable(block); block = dominators.ImmediateDominator(block) {
		for op := range block.Ops() {
			if op.Def.Kind == ir.Assume {
				conditions = append(conditions, Condition{r.readValue(op.Args[0]), true})
			}
		}
		edge := block.Label.OnlyUse()
		if edge != nil && edge.User.Def.Kind == ir.Branch {
			conditions = append(conditions, Condition{r.readValue(edge.User.Args[0]), edge.Index == 1})
		}
	}
	return conditions
}

// CountUses returns the number of operands of users that are id.
func (r *Rule) CountUses(id NodeID, users []NodeID) (count int) {
	for _, user := range users {
		for _, arg := range r.Nodes[user].Args {
			if arg == id {
				count++
			}
		}
	}
	return count
}
