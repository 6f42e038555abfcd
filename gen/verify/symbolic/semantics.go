package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// outcome is the result of one read of a node.
type outcome struct {
	elements []element
	// ub is the condition that the node or one of its transitive operands has undefined behavior.
	ub *term.Term
}

// opContext is an op whose semantics are being evaluated.
type opContext struct {
	*node
	encoder     *refinementEncoder
	nondetCount int
}

// nextNondetVar returns the next nondeterministic value of the op. All reads of the op share them.
func (s *opContext) nextNondetVar(sort term.Sort) *term.Term {
	s.nondetCount++
	return s.encoder.getNondetVar(s.node, s.nondetCount, sort)
}

// encodeAny returns the value of `any` in the op's definition. In a standard definition other than freeze, that denotes
// a result that is deterministic but not modelled, so the source may not choose it.
func (s *opContext) encodeAny(sort term.Sort) *term.Term {
	if s.isFreeze() || isUserDef(s.def) {
		return s.nextNondetVar(sort)
	}
	return s.encoder.newNondetVar(sort, true)
}

func isUserDef(def *types.Def) bool { return def.Decl.Name.Pos.File.Origin == syntax.UserOrigin }

// encodeOp returns the outcome of the op n, given the elements of its operands.
func (x *refinementEncoder) encodeOp(n *node, args [][]element) (out outcome) {
	hasValue := n.def.Values != nil || n.def.Fields != nil || n.def.Semantics != nil
	hasEffect := n.def.Effects&^ir.Reads != 0 || n.flags.getPossibleFlags()&(ir.Volatile|ir.Ordered) != 0
	if hasValue && !touchesMemory(n.def) && hasEffect && (n == x.root || n.isNew) {
		panic(Unmodelled("the effect of " + n.def.Name))
	}
	out.ub = x.Bool(false)
	x.runInScope(func(s *scope) { s.op = &opContext{node: n, encoder: x} }, func() {
		switch {
		case touchesMemory(n.def):
			out = x.encodeMemoryOp(n, args)
		case n.def.Intrinsic != 0 || n.def.Semantics != nil:
			out.elements = x.encodeSemantics(n, args)
		case n.def.Values != nil:
			out = x.encodeLanewise(n, args, n.def.Values[n.result], x.countElements(n.typ))
		case n.def.Fields != nil:
			for i, field := range n.def.Fields {
				part := x.encodeLanewise(n, args, field, x.countElements(n.typ.Field(i)))
				out = outcome{append(out.elements, part.elements...), x.Or(out.ub, part.ub)}
			}
		case n.def.Kind == ir.UnknownKind:
			out.elements = x.encodeUninterpreted(n, args)
		default:
			out = x.encodeStructural(n, args)
		}
		x.randomizeZeroSigns(n, out.elements, OfResult)
		// The semantics of an attribute are unknown, so the op may be poison for any operands.
		if annotated := x.hasFlags(n.flags, ir.Annotated); !annotated.Is(0) && x.reused[n] {
			broken := x.And(annotated, x.scope.op.nextNondetVar(term.Bool()))
			out.elements = slices.Clone(out.elements)
			for i := range out.elements {
				out.elements[i].poison = x.Or(out.elements[i].poison, broken)
			}
		}
	})
	return out
}

func (x *refinementEncoder) encodeLanewise(n *node, args [][]element, valueExpr *types.Expr, lanes int) outcome {
	// The sign of a zero operand affects a nonzero result only through a division or a copysign.
	args = slices.Clone(args)
	for i := range args {
		if n.is(ir.UnknownKind) || i == 1 && (n.is(ir.FDiv) || n.is(ir.CopySign)) {
			args[i] = slices.Clone(args[i])
			x.randomizeZeroSigns(n, args[i], OfOperand)
		}
	}
	out := outcome{elements: make([]element, lanes), ub: x.Bool(false)}
	kinds := x.listLeafTypes(n.typ)
	x.bindParams(n, args)
	for lane := range out.elements {
		c := &out.elements[lane]
		x.runInScope(func(s *scope) { s.lane = lane }, func() {
			c.bits, c.poison = x.eval(valueExpr).t, x.Bool(false)
			if n.def.Poison != nil {
				c.poison = x.eval(n.def.Poison).t
			}
			for i, a := range args {
				if n.def.PropagatesPoison>>i&1 != 0 || n.def.Fields != nil {
					c.poison = x.Or(x.getCurrentLane(value{elements: a}).poison, c.poison)
				}
			}
		})
		if kinds[lane].Kind == ir.Pointer {
			x.runInScope(func(s *scope) { s.lane, s.part = lane, 1 }, func() { c.low = x.eval(valueExpr).t })
			x.runInScope(func(s *scope) { s.lane, s.part = lane, 2 }, func() { c.high = x.eval(valueExpr).t })
		}
	}
	if n.def.UB != nil {
		x.bindParams(n, x.replacePoisonOperands(n, args))
		for lane := range lanes {
			out.ub = x.Or(out.ub, x.evalInLane(lane, n.def.UB).t)
		}
	}
	return out
}

// replacePoisonOperands returns args with arbitrary numbers in the poison lanes of the operands that the ub condition
// of n reads without testing them for poison.
func (x *refinementEncoder) replacePoisonOperands(n *node, args [][]element) [][]element {
	uses := map[*types.Var][2]bool{} // whether it is read, and whether it is tested for poison
	n.def.UB.Walk(func(e *types.Expr) {
		if e.Form == types.Lane || e.Form == types.IsPoison {
			was := uses[e.Args[0].Var]
			uses[e.Args[0].Var] = [2]bool{was[0] || e.Form == types.Lane, was[1] || e.Form == types.IsPoison}
		}
	})
	args, next := slices.Clone(args), 0
	for i, param := range n.def.Params {
		if param.Kind != ir.Operand {
			continue
		}
		if uses[n.def.Vars[i]] == [2]bool{true, false} {
			args[next] = slices.Clone(args[next])
			for lane, c := range args[next] {
				args[next][lane].bits = x.Ite(c.poison, x.scope.op.nextNondetVar(c.bits.Sort), c.bits)
			}
		}
		next++
	}
	return args
}

// randomizeZeroSigns makes the sign of each zero in elements nondeterministic if n has nsz. The low bit of the choice
// flips the sign, or is the sign if the high bit is set.
func (x *refinementEncoder) randomizeZeroSigns(n *node, elements []element, zero ZeroSign) {
	nsz := x.hasFlags(n.flags, ir.NSZ)
	for i, c := range elements {
		if nsz.Is(0) || !c.bits.IsFloat() {
			continue
		}
		known := len(x.sourceNondetVars)
		choice := x.scope.op.nextNondetVar(term.Int(2))
		if len(x.sourceNondetVars) > known {
			x.sourceNondetVars[known].Zero, x.sourceNondetVars[known].lane = zero, i
		}
		flip := x.Apply(term.Xor, x.Bit(choice, 0), x.And(x.Bit(choice, 1), x.IsNegative(c.bits)))
		elements[i].bits = x.Ite(x.And(nsz, flip, x.IsFloatZero(c.bits)), x.Apply(term.FNeg, c.bits), c.bits)
	}
}

// application is one use of an op without semantics.
type application struct {
	n        *node
	args     [][]element
	elements []element
}

// encodeUninterpreted returns the result of n as an uninterpreted function of args.
func (x *refinementEncoder) encodeUninterpreted(n *node, args [][]element) []element {
	elements := x.newArbitraryValue(n.typ)
	for _, other := range x.applications {
		m := other.n
		if m.def.Code != n.def.Code || m.typ != n.typ || m.result != n.result || !haveSameOperandTypes(m, n) {
			continue
		}
		same := x.And(x.sameOp(m, n), x.encodeIdenticalOperands(args, other.args))
		for i := range elements {
			elements[i] = x.selectBetween(same, other.elements[i], elements[i])
		}
	}
	x.applications = append(x.applications, application{n, args, slices.Clone(elements)})
	x.UninterpretedOp = n.def.Name
	return elements
}
