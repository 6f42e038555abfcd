package ir_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

// diamond is a valid function in which a value from one arm reaches a phi.
type diamond struct {
	*testFunc
	top, arm, phi, after, end *ir.Op
}

func newDiamond() diamond {
	d := diamond{testFunc: newTestFunc(3)}
	d.top = d.appendOp(d.blocks[0], addDef, d.param, d.param)
	d.arm = d.appendOp(d.blocks[1], addDef, &d.top.Value, d.param)
	d.phi = d.appendOp(d.blocks[2], phiDef, &d.top.Value, &d.arm.Value)
	copy(d.InitIncomingBlocks(d.phi), d.blocks)
	d.after = d.appendOp(d.blocks[2], addDef, &d.phi.Value, d.param)
	d.appendTerminator(0, 1, 2)
	d.appendTerminator(1, 2)
	d.end = d.appendTerminator(2)
	return d
}

func TestVerifyReportsEachViolation(t *testing.T) {
	if err := newDiamond().Verify(); err != nil {
		t.Fatal(err)
	}
	for expected, corrupt := range map[string]func(d diamond){
		"add %v3: the definition of %v1 does not":       func(d diamond) { d.after.SetArg(1, &d.arm.Value) },
		"add %v0: the definition of %v0 does not":       func(d diamond) { d.top.SetArg(1, &d.top.Value) },
		"phi %v2: the definition of %v1 does not":       func(d diamond) { d.phi.SetArg(0, &d.arm.Value) },
		"phi %v2: operand %v1 is not defined":           func(d diamond) { d.arm.Erase() },
		"add %v3: the use list of %x has a stale entry": func(d diamond) { d.after.Args[1] = &d.top.Value },
		"add %v7: the use list of %x has a stale entry": func(d diamond) { d.createOp(addDef, d.param, d.param) },
		"add %v3: an operand is nil":                    func(d diamond) { d.after.Args[1] = nil },
		"add %v3: invalid types (i8, i9) -> i8":         func(d diamond) { d.after.SetArg(1, d.Context.Int(9).Zero()) },
		"phi %v2: %b0 has more entries than edges":      func(d diamond) { d.phi.IncomingBlocks()[1] = d.blocks[0] },
		"phi %v2: a phi must come before":               func(d diamond) { d.after.MoveBefore(d.phi) },
		"goto %v6: a terminator must be the last":       func(d diamond) { d.end.MoveBefore(d.after) },
		`block "b2" does not end in a terminator`:       func(d diamond) { d.end.Erase() },
		"add %v3: its links in the block's op list":     func(d diamond) { d.after.Block = d.blocks[0] },
	} {
		d := newDiamond()
		corrupt(d)
		err := d.Verify()
		if _, ok := errors.AsType[*ir.VerifyError](err); !ok || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestVerifyAllowsCyclesInUnreachableBlocks(t *testing.T) {
	s := newTestFunc(2)
	op := s.appendOp(s.blocks[1], addDef, s.param, s.param)
	op.SetArg(0, &op.Value)
	s.appendTerminator(0)
	s.appendTerminator(1)
	if err := s.Verify(); err != nil {
		t.Error(err)
	}
}
