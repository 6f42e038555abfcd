package mlir_test

import (
	"errors"
	"testing"

	"github.com/rulegen/rulegen/ir/text"
)

// FuzzTransform checks that every input is either rejected with a location, or rewritten to text that parses.
func FuzzTransform(f *testing.F) {
	for _, src := range readSamples(f) {
		f.Add(src)
	}
	f.Add(
		`func @f(%a: i8) -> i8 { %c = constant 3 : i8 %r = arith.addi %a, %c : i8
		%s = arith.addi %r, %c : i8 return %s : i8 }`,
	)
	f.Add(`llvm.func @f() -> f32 { %0 = llvm.mlir.constant(sparse<[0], [4.0]> : tensor<4xf32>) : !llvm.array<4 x f32>
		%1 = llvm.extractvalue %0[0] : !llvm.array<4 x f32> llvm.return %1 : f32 }`)
	f.Add(`func.func @f() { %0 = arith.constant dense<[[1], [2]]> : tensor<2x1xindex>
		"a.b"() ({ ^x(%y: i1): %1 = arith.muli %0, %0 : tensor<2x1xindex>
		"a.c"(%1) : (tensor<2x1xindex>) -> () }) : () -> () }`)
	f.Add(
		`module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>,
		"dlti.legal_int_widths" = array<i32: 8>>} {
		"llvm.func"() <{sym_name = "f"}> ({ ^bb0(%p: !llvm.ptr):
		%0 = "llvm.getelementptr"(%p) <{elem_type = i8, rawConstantIndices = array<i32: 0>}> : (!llvm.ptr) -> !llvm.ptr
		"llvm.return"(%0) : (!llvm.ptr) -> () }) : () -> () }`,
	)
	opts := newOptions()
	opts.Jobs = 1
	f.Fuzz(func(t *testing.T, src string) {
		out, err := tryTransform(src, opts, newRewriteFunc())
		if err != nil {
			if _, ok := errors.AsType[*text.Error](err); !ok {
				t.Fatalf("the error has no location: %v", err)
			}
			return
		}
		if _, err := tryTransform(out, opts, leaveUnchanged); err != nil {
			t.Fatalf("%v\nin the output\n%s", err, out)
		}
	})
}
