package rules_test

import (
	"fmt"
	"testing"
)

// The checker models neither a function's denormal mode nor intrinsics without semantics, so these cases check the
// expected results.
func TestUncheckedResults(t *testing.T) {
	const (
		params = "float %x, float %y, ptr %p, <4 x i32> %b, <4 x float> %v, <4 x i1> %m"
		// The product of the smallest normal float and -0.5 is a denormal, and the sum of two such denormals is normal.
		product = "%r = fmul float 0x3810000000000000, -0.5"
		sum     = "%r = fadd float 0xB800000000000000, 0xB800000000000000"
		buffer  = "%l = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %b, i32 0, i32 0, i32 "
		first   = "\n%r = extractelement <4 x float> %l, i64 0"
		second  = "\n%r = extractelement <4 x float> %l, i64 1"

		extended  = "%a = fpext float %x to double\n%c = fpext float %y to double\n"
		truncated = "\n%r = fptrunc double %w to float"
	)
	_, library := loadLibrary(t)
	for _, c := range []struct{ attributes, body, expected string }{
		{`"denormal-fp-math"="preserve-sign,ieee"`, product, "ret float -0.0"},
		{`"denormal-fp-math"="positive-zero"`, product, "ret float 0.0"},
		{`"denormal-fp-math"="ieee,preserve-sign"`, product, "ret float 0xB800000000000000"},
		{`"denormal-fp-math"="ieee,preserve-sign"`, sum, "ret float -0.0"},
		{`"denormal-fp-math"="preserve-sign,ieee"`, sum, "ret float 0xB810000000000000"},
		{`"denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee"`, sum, "ret float 0xB810000000000000"},
		{`"denormal-fp-math"="dynamic"`, sum, sum},
		{`"denormal-fp-math"="dynamic"`, "%r = fadd float 1.0, 2.0", "ret float 3.0"},
		{`"denormal-fp-math"="preserve-sign"`, "%r = fneg float 0xB800000000000000", "ret float 0x3800000000000000"},
		{`"denormal-fp-math"="preserve-sign"`, "%r = fmul float %x, 1.0", "fmul float %x, 1.0"},
		{`"denormal-fp-math"="preserve-sign" strictfp`, "%r = fadd float 1.0, 2.0", "fadd float 1.0, 2.0"},

		{"", "%r = call float @llvm.pow.f32(float %x, float -1.0)", "fdiv float 1.000000e+00, %x"},
		{"", "%r = call float @llvm.pow.f32(float %x, float 0.5)", "@llvm.pow.f32(float %x, float 0.5)"},
		{"", "%r = call float @llvm.powi.f32.i32(float %x, i32 0)", "ret float 1.0"},
		{"", "%n = fneg float %x\n%r = call float @llvm.cos.f32(float %n)", "@llvm.cos.f32(float %x)"},
		{"", "%n = fneg float %x\n%r = call float @llvm.powi.f32.i32(float %n, i32 3)", "(float %n, i32 3)"},
		{"", "%e = call reassoc float @llvm.exp.f32(float %x)\n" +
			"%r = call reassoc float @llvm.log.f32(float %e)", "ret float %x"},
		{"", "%e = call float @llvm.exp.f32(float %x)\n" +
			"%r = call reassoc float @llvm.log.f32(float %e)", "@llvm.log.f32(float %e)"},

		// No prover confirms that frem may narrow, as fdiv does.
		{"", extended + "%w = frem double %a, %c" + truncated, "frem double %a, %c"},
		{"", extended + "%w = frem double %a, 3.0" + truncated, "frem double %a, 3.0"},
		{"", extended + "%w = fdiv double %a, %c" + truncated, "fdiv float %x, %y"},

		{"", buffer + "0)" + first, "call float @llvm.amdgcn.raw.buffer.load.f32("},
		{"", buffer + "0)" + second, "call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32("},
		{"", buffer + "-2147483648)" + first, "call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32("},
		{"", "%l = call <4 x float> @llvm.vector.reverse.v4f32(<4 x float> %v)" + second, "<4 x float> %v, i64 2"},
		{"", "%l = call <2 x float> @llvm.vector.extract.v2f32.v4f32(<4 x float> %v, i64 2)\n" +
			"%r = extractelement <2 x float> %l, i64 1", "<4 x float> %v, i64 3"},
		{
			"", "%l = call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 2 %p, <4 x i1> splat (i1 true), " +
				"<4 x float> %v)" + first,
			"load <4 x float>, ptr %p, align 2",
		},
		{
			"", "%k = call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 2 %p, <4 x i1> %m, <4 x float> poison)\n" +
				"%l = select <4 x i1> %m, <4 x float> %k, <4 x float> %v" + first,
			"(ptr align 2 %p, <4 x i1> %m, <4 x float> %v)",
		},
		{
			"", "%a = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 253, i8 255)\n" +
				"store <4 x i1> %a, ptr %p\n%r = fneg float %x",
			"<i1 true, i1 true, i1 false, i1 false>",
		},
	} {
		src := fmt.Sprintf("define float @f(%s) %s {\n%s\nret float %%r\n}\n", params, c.attributes, c.body)
		checkOutputContains(t, library, "f.ll", src, c.expected)
	}
}
