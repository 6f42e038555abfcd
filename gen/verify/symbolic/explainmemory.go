package symbolic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
)

// This file describes the memory of a counterexample.

// findViolatedObligation returns the description of the first obligation that the model violates, or "".
func (p *instance) findViolatedObligation() string {
	m := &p.encoder.mem
	if !p.model.Holds(m.hoistedAccessesAreSafe) {
		return "a new access is undefined at the op before which it is inserted, even if the root never runs"
	}
	for _, pair := range p.outcomePairs {
		if p.model.Holds(pair[1].ub) {
			return ""
		}
	}
	for _, o := range m.obligations {
		if !p.model.Holds(o.holds) {
			return o.violation
		}
	}
	return ""
}

// listProgramPoints lists the matched ops whose state of memory the problem depends on, with the root last.
func (p *Problem) listProgramPoints() []*node {
	var points []*node
	others := slices.DeleteFunc(slices.Clone(p.encoder.nodes), func(n *node) bool { return n == p.root })
	for _, n := range append(others, p.root) {
		if _, ok := p.encoder.mem.states[n]; ok {
			points = append(points, n)
		}
	}
	return points
}

// describeMemory lists the bytes and the unusual objects at each program point, and the effects at the probe.
func (p *instance) describeMemory() []string {
	m := &p.encoder.mem
	if m.Memory == nil {
		return nil
	}
	var lines []string
	points := p.listProgramPoints()
	for _, point := range points {
		label := "before the root"
		if point != p.root {
			label = "before " + p.formatOperand(point)
		}
		for _, fact := range p.describeState(m.states[point]) {
			if line := label + ", " + fact; !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	if len(points) > 1 {
		lines = append(lines, "other code may write or free memory between two matched ops")
	}
	if m.probe != nil {
		pair := m.effectPairs[0]
		lines = append(lines, fmt.Sprintf("at %#x the pattern %s, and the result %s",
			p.model.Eval(m.probe.Address).Big(), p.describeEffect(pair[0]), p.describeEffect(pair[1])))
	}
	return lines
}

func (p *instance) describeState(state memory.State) []string {
	var facts []string
	for _, read := range p.encoder.mem.Reads() {
		if read.State != state || p.isCoveredByLongerRead(read) {
			continue
		}
		var bytes []string
		for _, b := range read.Bytes {
			bytes = append(bytes, p.describeByte(b))
		}
		facts = append(
			facts,
			fmt.Sprintf("%#x holds [%s]", p.model.Eval(read.Address).Big(), strings.Join(bytes, ", ")),
		)
	}
	for _, object := range p.encoder.mem.Objects() {
		for _, property := range []struct {
			name  string
			holds *term.Term
		}{{"freed", object.IsFreed}, {"read-only", object.IsReadOnly}, {"uninitialized", object.IsUninitialized}} {
			if object.State == state && p.model.Holds(property.holds) {
				facts = append(facts, fmt.Sprintf("the object at [%#x, %#x] is %s",
					p.model.Eval(object.Low).Big(), p.model.Eval(object.High).Big(), property.name))
			}
		}
	}
	return facts
}

// isCoveredByLongerRead reports whether, under the model, another read shows every byte of read.
func (p *instance) isCoveredByLongerRead(read memory.Read) bool {
	return slices.ContainsFunc(p.encoder.mem.Reads(), func(other memory.Read) bool {
		if other.State != read.State || other.Space != read.Space || len(other.Bytes) <= len(read.Bytes) {
			return false
		}
		offset := p.model.Eval(read.Address).Sub(p.model.Eval(other.Address))
		return offset.LimitedValue(len(other.Bytes))+len(read.Bytes) <= len(other.Bytes)
	})
}

func (p *instance) describeEffect(effect memory.Effect) string {
	if p.model.Holds(effect.IsWritten) {
		return "writes " + p.describeByte(effect.After)
	}
	return "leaves " + p.describeByte(effect.After)
}

func (p *instance) describeByte(b memory.Byte) string {
	const allBits = 0xff
	poison, undefBits := p.evalInt(b.Poison), p.evalInt(b.Undef)
	text := fmt.Sprintf("0x%02x", p.evalInt(b.Data))
	switch tag := p.evalInt(b.Tag); {
	case poison == allBits:
		return "poison"
	case undefBits == allBits:
		text = "undef"
	case tag == memory.PartialTag:
		text += " with unspecified padding bits"
	case tag >= memory.FirstFragmentTag:
		text += fmt.Sprintf(" as byte %d of a pointer", tag-memory.FirstFragmentTag)
	}
	if undefBits != 0 && undefBits != allBits {
		text += fmt.Sprintf(" with undef bits 0x%02x", undefBits)
	}
	if poison != 0 {
		text += fmt.Sprintf(" with poison bits 0x%02x", poison)
	}
	return text
}
