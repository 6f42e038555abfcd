package cpp

import (
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// llvmOp is the counterpart of an op in LLVM's API.
type llvmOp struct {
	rootKey
	// name is the suffix of the op's matcher and builder method, as in m_LShr and CreateLShr. For an intrinsic it is
	// only a name for variables.
	name     string
	category opCategory
}

type opCategory uint8

const (
	otherOp opCategory = iota
	binaryOp
	castOp
	compareOp
	intrinsicOp
)

// instructionNames maps the name of an op to its opcode in llvm::Instruction, for each category.
var instructionNames = map[opCategory]string{
	binaryOp:  "Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor FAdd FSub FMul FDiv FRem",
	castOp:    "ZExt SExt Trunc FPExt FPTrunc SIToFP UIToFP FPToSI FPToUI BitCast PtrToInt IntToPtr AddrSpaceCast",
	compareOp: "ICmp FCmp",
	otherOp: "FNeg Select Freeze ExtractElement InsertElement ShuffleVector ExtractValue InsertValue " +
		"GetElementPtr",
}

// lookupOp returns the counterpart of def, or rejects the rule.
func (file *fileState) lookupOp(def *types.Def) llvmOp {
	dialect := file.program.Dialects[def.Dialect].Name
	switch {
	case dialect != "llvm":
		rejectRule("%s.%s: it is not an op of LLVM IR", dialect, def.Name)
	case def.Decl.Pos.File.Origin != syntax.StandardOrigin:
		rejectRule("%s: it is not a standard op, so it has no known opcode or intrinsic ID", def.Name)
	case def.Effects&ir.IsTerminator != 0 || def.Kind == ir.Phi:
		rejectRule("%s: the pass does not rewrite control flow", def.Name)
	case def.Effects != 0 || def.Kind == ir.Alloca:
		rejectRule("%s: the pass does not rewrite ops that access memory or have effects", def.Name)
	}
	for category, names := range instructionNames {
		for name := range strings.FieldsSeq(names) {
			if strings.EqualFold(name, def.Name) {
				return llvmOp{rootKey{id: "Instruction::" + name}, name, category}
			}
		}
	}
	name, isIntrinsic := strings.CutPrefix(def.Spelling, "llvm.")
	if !isIntrinsic || len(def.Operands()) != len(def.Params) || strings.HasPrefix(name, "amdgcn.") {
		rejectRule("%s: the back end has no matcher for its operand list or attributes", def.Name)
	}
	name, _, _ = strings.Cut(name, ".$")
	key := rootKey{id: "Intrinsic::" + strings.ReplaceAll(name, ".", "_"), isIntrinsic: true}
	return llvmOp{key, toLocalName(def.Name), intrinsicOp}
}

// formatKindMatcher returns the matcher for any instance of op.
func (op llvmOp) formatKindMatcher() code {
	if op.isIntrinsic {
		return newCall("m_Intrinsic<" + op.id + ">")
	}
	return newCall("m_Opcode", newPrimary(op.id))
}

// translateOpcode returns the matcher for the op that the literal e names. It may be an op that rules cannot rewrite.
func (file *fileState) translateOpcode(e *types.Expr) code {
	def := file.program.Codes[e.Int]
	name := map[ir.OpKind]string{
		ir.Phi: "PHI", ir.Load: "Load", ir.Store: "Store", ir.Alloca: "Alloca",
		ir.Switch: "Switch", ir.Branch: "Br",
	}[def.Kind]
	if name == "" || file.program.Dialects[def.Dialect].Name != "llvm" {
		return file.lookupOp(def).formatKindMatcher()
	}
	return newCall("m_Opcode", newPrimary("Instruction::"+name))
}
