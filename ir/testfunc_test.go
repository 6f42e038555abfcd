package ir_test

import (
	"fmt"

	"github.com/rulegen/rulegen/ir"
)

var (
	addDef = &ir.OpDef{Spelling: "add", Kind: ir.Add, Traits: ir.Commutative, Valid: func(op *ir.Op) bool {
		return op.Args[0].Type == op.Type && op.Args[1].Type == op.Type
	}}
	phiDef        = &ir.OpDef{Spelling: "phi", Kind: ir.Phi}
	terminatorDef = &ir.OpDef{Spelling: "goto", Effects: ir.IsTerminator}
	scopeDef      = &ir.OpDef{Spelling: "scope"}
)

// testFunc is a function under construction, with one parameter.
type testFunc struct {
	*ir.Func
	blocks  []*ir.Block
	param   *ir.Value
	opCount int
}

func newTestFunc(blocks int) *testFunc {
	s := &testFunc{Func: ir.NewFunc(ir.NewContext(), "f", nil)}
	for range blocks {
		s.blocks = append(s.blocks, s.appendBlock(&s.Body))
	}
	s.param = s.blocks[0].AddArg(s.Context.Int(8), "x")
	return s
}

func (s *testFunc) appendBlock(r *ir.Region) *ir.Block {
	b := s.NewBlock(fmt.Sprint("b", s.NumBlockIDs()))
	r.Append(b)
	return b
}

// createOp returns a new op that is in no block.
func (s *testFunc) createOp(def *ir.OpDef, args ...*ir.Value) *ir.Op {
	op := s.NewOp(def, s.param.Type, len(args))
	op.Name = fmt.Sprint("v", s.opCount)
	s.opCount++
	for i, v := range args {
		op.InitArg(i, v)
	}
	return op
}

func (s *testFunc) appendOp(b *ir.Block, def *ir.OpDef, args ...*ir.Value) *ir.Op {
	op := s.createOp(def, args...)
	b.Insert(op, nil)
	return op
}

// appendTerminator ends the block with index from with an edge to each block index in to.
func (s *testFunc) appendTerminator(from int, to ...int) *ir.Op {
	var labels []*ir.Value
	for _, i := range to {
		labels = append(labels, &s.blocks[i].Label)
	}
	return s.appendOp(s.blocks[from], terminatorDef, labels...)
}

// appendRegionOp appends an op with a region to b, and returns the entry block of that region.
func (s *testFunc) appendRegionOp(b *ir.Block) *ir.Block {
	op, r := s.createOp(scopeDef), new(ir.Region)
	s.AddRegion(op, r)
	b.Insert(op, nil)
	return s.appendBlock(r)
}
