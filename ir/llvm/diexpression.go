package llvm

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// dwarfOp is one operation of a DIExpression, with its operands as they are spelled.
type dwarfOp struct {
	name     string
	operands []string
}

// diExpression is the list of operations of a DIExpression.
type diExpression []dwarfOp

const (
	dwarfArg        = "DW_OP_LLVM_arg"
	dwarfFragment   = "DW_OP_LLVM_fragment"
	dwarfStackValue = "DW_OP_stack_value"
	dwarfAddOffset  = "DW_OP_plus_uconst"
)

func newDwarfOp(name string, operand uint64) dwarfOp {
	return dwarfOp{name, []string{strconv.FormatUint(operand, 10)}}
}

// newOffsetOps returns the operations that add offset to the top of the stack.
func newOffsetOps(offset int64) diExpression {
	switch {
	case offset > 0:
		return diExpression{newDwarfOp(dwarfAddOffset, uint64(offset))}
	case offset < 0:
		return diExpression{newDwarfOp("DW_OP_constu", -uint64(offset)), {name: "DW_OP_minus"}}
	}
	return nil
}

// getDwarfOperandCount returns the number of operands that follow the operation name.
func getDwarfOperandCount(name string) int {
	switch name {
	case "DW_OP_LLVM_convert", dwarfFragment, "DW_OP_LLVM_extract_bits_sext", "DW_OP_LLVM_extract_bits_zext",
		"DW_OP_bregx":
		return 2
	case "DW_OP_constu", "DW_OP_consts", dwarfAddOffset, "DW_OP_deref_size", "DW_OP_regx", dwarfArg,
		"DW_OP_LLVM_tag_offset", "DW_OP_LLVM_entry_value":
		return 1
	}
	return boolToInt(strings.HasPrefix(name, "DW_OP_breg"))
}

// parseDIExpression parses the expression that is defined or referenced at offset. It fails on a numeric opcode.
func (x *moduleIndex) parseDIExpression(offset int) (expression diExpression) {
	p := x.newParserAt(offset)
	name := p.parseMetadataName()
	if id, err := strconv.Atoi(name); err == nil {
		p.seek(x.findNodeOffset(id))
		p.acceptWord("distinct")
		if p.c == '!' {
			name = p.parseMetadataName()
		}
	}
	if name != "DIExpression" {
		p.failAt(offset, "expected a DIExpression")
	}
	p.expect('(')
	for more := p.c != ')'; more; more = p.accept(',') {
		op := dwarfOp{name: p.parseWord()}
		if !strings.HasPrefix(op.name, "DW_OP_") {
			p.failExpected("a DWARF operation")
		}
		for range getDwarfOperandCount(op.name) {
			p.expect(',')
			op.operands = append(op.operands, p.parseWord())
		}
		expression = append(expression, op)
	}
	p.expect(')')
	return expression
}

func (e diExpression) containsOp(name string) bool {
	return slices.ContainsFunc(e, func(op dwarfOp) bool { return op.name == name })
}

// applyToArgument returns e with ops applied to each use of the location operand at index. An expression without
// DW_OP_LLVM_arg has its single location operand on the stack at the start.
func (e diExpression) applyToArgument(index int, ops diExpression) diExpression {
	if !e.containsOp(dwarfArg) {
		return slices.Concat(ops, e).foldOffsets()
	}
	var result diExpression
	for _, op := range e {
		result = append(result, op)
		if op.name != dwarfArg {
			continue
		}
		if argument, err := strconv.Atoi(op.operands[0]); err == nil && argument == index {
			result = append(result, ops...)
		}
	}
	return result.foldOffsets()
}

// foldOffsets merges adjacent DW_OP_plus_uconst operations, unless their sum overflows.
func (e diExpression) foldOffsets() (result diExpression) {
	for _, op := range e {
		if last := len(result) - 1; last >= 0 && op.name == dwarfAddOffset && result[last].name == dwarfAddOffset {
			a, errA := strconv.ParseUint(result[last].operands[0], 10, 64)
			b, errB := strconv.ParseUint(op.operands[0], 10, 64)
			if errA == nil && errB == nil && a <= math.MaxUint64-b {
				result[last] = newDwarfOp(dwarfAddOffset, a+b)
				continue
			}
		}
		result = append(result, op)
	}
	return result
}

// addStackValue returns e with DW_OP_stack_value as its last operation before any fragment.
func (e diExpression) addStackValue() diExpression {
	if e.containsOp(dwarfStackValue) {
		return e
	}
	return slices.Insert(e, len(e)-boolToInt(e.containsOp(dwarfFragment)), dwarfOp{name: dwarfStackValue})
}

// listElements returns the names and operands of all operations, in order.
func (e diExpression) listElements() (elements []string) {
	for _, op := range e {
		elements = append(append(elements, op.name), op.operands...)
	}
	return elements
}

// String formats e as an inline metadata node.
func (e diExpression) String() string {
	return "!DIExpression(" + strings.Join(e.listElements(), ", ") + ")"
}
