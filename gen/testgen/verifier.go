package testgen

import (
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// satisfiesLLVMVerifier reports whether op meets the conditions that LLVM's verifier adds to those of its definition.
// A definition may accept more than LLVM does, since rules only match valid IR, but one invalid function in a test
// makes opt reject the whole file.
func satisfiesLLVMVerifier(op *ir.Op) bool {
	spelling := op.Def.Spelling
	switch {
	case spelling == "addrspacecast":
		return op.Args[0].Type != op.Type
	case op.Def.Kind == ir.Lifetime:
		return op.Args[0].OpKind() == ir.Alloca || op.Args[0].IsPoison()
	case !strings.HasPrefix(spelling, "llvm."):
		return true
	case strings.HasPrefix(spelling, "llvm.amdgcn."): // the definitions accept any type for the buffer
		return false
	case strings.HasPrefix(spelling, "llvm.is.fpclass."):
		return getImmediate(op) < 1<<ir.ClassBits
	case strings.Contains(spelling, ".invariant.group."):
		return op.Type.Kind != ir.Vector
	case strings.Contains(spelling, ".fix."):
		return getImmediate(op) < op.Type.Bits
	case strings.HasPrefix(spelling, "llvm.vector.extract."):
		return isSubvectorInBounds(op.Type, op.Args[0].Type, getImmediate(op))
	case strings.HasPrefix(spelling, "llvm.vector.insert."):
		return isSubvectorInBounds(op.Args[1].Type, op.Type, getImmediate(op))
	}
	return true
}

// getImmediate returns the last operand of op, which its definition requires to be a constant, limited to 2^16.
func getImmediate(op *ir.Op) int {
	n, _ := op.Args[len(op.Args)-1].SplatValue()
	return n.LimitedValue(1 << 16)
}

func isSubvectorInBounds(part, whole *ir.Type, start int) bool {
	return part.Scalar == whole.Scalar && start%part.Lanes() == 0 && start+part.Lanes() <= whole.Lanes()
}
