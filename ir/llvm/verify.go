package llvm

import (
	"errors"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// verifyFunction checks the invariants of the parsed function that span several instructions.
func (r *funcParser) verifyFunction() {
	r.ssa.Reset(r.fn)
	for block := range r.fn.Body.Blocks() {
		for op := block.First(); op != nil; op = op.Next() {
			// A value that is wrapped in metadata need not dominate the call.
			if err := r.ssa.CheckOp(op); err != nil && !slices.Contains(op.Args, makeMetadataMarker(r.fn.Context)) {
				r.failAtOp(op, "%s", err.Message)
			}
			if op.Effects&ir.IsEHPad != 0 {
				r.verifyEHPad(op)
			}
		}
		if terminator := block.Last(); terminator.Def.Spelling == "invoke" {
			if getFirstNonPhi(getUnwindDestination(terminator)).Effects&ir.IsEHPad == 0 {
				r.failAtOp(terminator, "the unwind destination must start with an exception pad, such as landingpad")
			}
		}
	}
	if r.index.opts.Verify {
		r.verifyDataStructures()
	}
}

// verifyDataStructures runs [ir.Func.Verify], which also checks the use lists that the parser built.
func (r *funcParser) verifyDataStructures() {
	joined, ok := r.fn.Verify().(interface{ Unwrap() []error })
	if !ok {
		return
	}
	for _, err := range joined.Unwrap() {
		violation, ok := errors.AsType[*ir.VerifyError](err)
		if !ok || violation.Op == nil {
			r.failAt(r.base, "%v", err)
		}
		if !slices.Contains(violation.Op.Args, makeMetadataMarker(r.fn.Context)) {
			r.failAtOp(violation.Op, "%s", violation.Message)
		}
	}
}

func (r *funcParser) failAtOp(op *ir.Op, format string, args ...any) {
	r.failAt(r.base+int(op.Text.Start), format, args...)
}

// failAtInstruction reports an error at the opcode of the instruction that is being parsed.
func (r *funcParser) failAtInstruction(format string, args ...any) {
	r.failAt(r.base+int(r.item.opcodeStart), format, args...)
}

func getUnwindDestination(invoke *ir.Op) *ir.Block { return invoke.Args[len(invoke.Args)-1].Block() }

func getFirstNonPhi(block *ir.Block) *ir.Op {
	op := block.First()
	for op.Def.Kind == ir.Phi {
		op = op.Next()
	}
	return op
}

func (r *funcParser) verifyEHPad(pad *ir.Op) {
	if !r.mayHavePersonality {
		r.failAtOp(pad, "%s requires a function with a personality", pad.Def.Spelling)
	}
	if getFirstNonPhi(pad.Block) != pad {
		r.failAtOp(pad, "%s must be the first instruction after the phis of its block", pad.Def.Spelling)
	}
	if pad.Def.Spelling != "landingpad" {
		return
	}
	for use := range pad.Block.Label.Uses() {
		if user := use.User; user.Def.Spelling != "invoke" || int(use.Index) != len(user.Args)-1 {
			r.failAtOp(user, "only the unwind edge of an invoke may lead to a landingpad")
		}
	}
}

// verifySwitchCases checks that the cases of the switch that is being parsed are distinct integers.
func (r *funcParser) verifySwitchCases() {
	args := r.pendingOp.Args
	seen := make(map[*ir.Value]struct{}, len(args)/2)
	for i := 2; i < len(args); i += 2 {
		offset := r.base + int(r.operandSpans[i].Start)
		if args[i].Const.Kind != ir.NumberConst && !args[i].Type.IsUnsupported() {
			r.failAt(offset, "a case value must be an integer literal")
		}
		if _, isDuplicate := seen[args[i]]; isDuplicate {
			r.failAt(offset, "duplicate case value %s in switch", r.sliceText(r.operandSpans[i]))
		}
		seen[args[i]] = struct{}{}
	}
}

// getAllowedFlags returns the flags that LLVM's syntax permits after opcode.
func getAllowedFlags(opcode string) ir.Flags {
	switch opcode {
	case "add", "sub", "mul", "shl", "trunc":
		return ir.NSW | ir.NUW
	case "udiv", "sdiv", "lshr", "ashr":
		return ir.Exact
	case "or":
		return ir.Disjoint
	case "zext", "uitofp":
		return ir.NNeg
	case "icmp":
		return ir.SameSign
	case "getelementptr":
		return ir.InBounds | ir.NUSW | ir.NUW
	case "fneg", "fadd", "fsub", "fmul", "fdiv", "frem", "fcmp", "fptrunc", "fpext", "select", "phi", "call":
		return ir.FastMath
	}
	return 0
}

// verifyFlags checks the flags of the instruction that is being parsed, whose result type is known.
func (r *funcParser) verifyFlags(in *instruction) {
	flags, t := r.pendingOp.Flags, r.pendingOp.Type
	if invalid := flags &^ in.allowedFlags; invalid != 0 {
		r.failAtInstruction("%s does not take the flag%s", in.opaqueDef.Name, appendFlags(nil, invalid))
	}
	if flags&ir.FastMath == 0 || in.syntax == compareSyntax {
		return
	}
	if kind := t.Scalar.Kind; kind == ir.Integer || kind == ir.Pointer || kind == ir.Void {
		r.failAtInstruction("fast-math flags require a floating-point result, not %s", t)
	}
}

// verifySized checks that t, which an instruction allocates, accesses or indexes, has a size.
func (r *funcParser) verifySized(t *ir.Type) {
	switch {
	case t.Size() >= 0:
	case t.Kind == ir.Struct && t.Body().Opaque && !r.index.isIncomplete, t.Kind == ir.Label,
		t.Kind == ir.Opaque && (t.Name == "token" || t.Name == "metadata"):
		r.failAtInstruction("expected a sized type, not %s", t)
	}
}

// verifyAtomicAccess checks an atomic load or store of type t, after its alignment has been parsed.
func (r *funcParser) verifyAtomicAccess(s syntax, t *ir.Type, ordering string) {
	switch {
	case ordering == "acq_rel", ordering == "release" && s == loadSyntax, ordering == "acquire" && s == storeSyntax:
		r.failAtInstruction("this access cannot have the ordering %s", ordering)
	case r.pendingOp.Nat == 0:
		r.failAtInstruction("an atomic access requires an explicit alignment")
	case t.IsAggregate(), t.Kind == ir.Integer && (t.Bits < 8 || t.Bits&(t.Bits-1) != 0):
		r.failAtInstruction("an atomic access cannot have type %s", t)
	}
}

// verifyCallSignature compares the arguments that have been parsed with the parameter list of the call's explicit
// function type, which starts at offset.
func (r *funcParser) verifyCallSignature(offset int) {
	p, args := r.index.newParserAt(offset), r.pendingOp.Args[1:]
	p.expect('(')
	for ; p.c != ')'; p.accept(',') {
		if strings.HasPrefix(p.src[p.pos:], "...") {
			return
		}
		t := p.parseValueType()
		switch {
		case t.Name == "metadata":
			return // one metadata argument may wrap any number of operands
		case len(args) == 0:
			r.failAtInstruction("the call has fewer arguments than its function type has parameters")
		case args[0].Type != t:
			r.failAtInstruction("an argument has type %s, but the function type expects %s", args[0].Type, t)
		}
		args = args[1:]
	}
	if len(args) > 0 {
		r.failAtInstruction("the call has more arguments than its function type has parameters")
	}
}
