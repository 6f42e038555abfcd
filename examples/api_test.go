// Package examples_test shows the Go API.
package examples_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/generated/llvmops"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func parseModule(src string) (*llvm.Module, *ir.Func) {
	module := must(llvm.Parse("f.ll", []byte(src+"\n"), text.Options{Table: generated.Table}))
	return module, module.Func("f")
}

func printModule(module text.Module) { must(module.WriteTo(os.Stdout)) }

func Example_rewriter() {
	module, f := parseModule(`define i32 @f(i32 %x) {
  %same = add i32 %x, 0
  %scaled = mul i32 %same, 8
  ret i32 %scaled
}`)
	rewriter := runtime.NewRewriter(runtime.Options{}, generated.Library)
	fmt.Println(rewriter.Run(f))
	printModule(module)
	// Output:
	// true <nil>
	// define i32 @f(i32 %x) {
	//   %scaled = shl i32 %x, 3
	//   ret i32 %scaled
	// }
}

func Example_builder() {
	module, f := parseModule(`define i32 @f(i32 %x) {
entry:
  %next = add nsw i32 %x, 1
  br label %exit
exit:
  ret i32 %next
}`)
	entry, exit := f.Body.Entry(), f.Body.Entry().Next()
	x, next := entry.Args[0], entry.First()
	b := ir.Builder{Folder: runtime.NewRewriter(runtime.Options{}, generated.Library)}

	// Neither of these creates an op: one is a constant, and the other is x.
	eight := must(llvmops.Shl(b.Before(next), x.Type.Int(1), x.Type.Int(3)))
	same := must(llvmops.Or(b.Before(next), x, x))

	scaled := must(llvmops.Mul(b.After(next).Named("scaled").FlagsFrom(next), same, eight))
	entry.Last().Erase()
	sum := must(llvmops.Add(b.AtEnd(entry).Named("sum").Flags(ir.NUW), scaled, next.Result(0)))
	must(llvmops.Jump(b.AtEnd(entry), &exit.Label))
	exit.Last().SetArg(0, sum)
	printModule(module)

	_, err := llvmops.Fneg(b.Before(next), x)
	fmt.Println(err)
	// Output:
	// define i32 @f(i32 %x) {
	// entry:
	//   %next = add nsw i32 %x, 1
	//   %scaled = mul nsw i32 %x, 8
	//   %sum = add nuw i32 %scaled, %next
	//   br label %exit
	// exit:
	//   ret i32 %sum
	// }
	// fneg cannot be made from (i32)
}

func Example_sandbox() {
	module, f := parseModule(`define float @f(float %x) {
  %square = fmul nnan float %x, %x
  ret float %square
}`)
	square, ret := f.Body.Entry().First(), f.Body.Entry().Last()

	f.Save()
	minus := must(llvmops.Fneg(ir.Builder{}.Before(ret).Named("minus").FlagsFrom(square), square.Result(0)))
	ret.SetArg(0, minus)
	printModule(module)

	f.Revert()
	printModule(module)
	// Output:
	// define float @f(float %x) {
	//   %square = fmul nnan float %x, %x
	//   %minus = fneg nnan float %square
	//   ret float %minus
	// }
	// define float @f(float %x) {
	//   %square = fmul nnan float %x, %x
	//   ret float %square
	// }
}

// A whole run is kept only if it shortens the function.
func Example_transaction() {
	module, f := parseModule(`define i32 @f(i32 %x) {
  %scaled = mul i32 %x, 8
  ret i32 %scaled
}`)
	before := f.Size()
	f.Save()
	changed := must(runtime.NewRewriter(runtime.Options{}, generated.Library).Run(f))
	if f.Size() < before {
		f.Accept()
	} else {
		f.Revert()
	}
	fmt.Println(changed)
	printModule(module)
	// Output:
	// true
	// define i32 @f(i32 %x) {
	//   %scaled = mul i32 %x, 8
	//   ret i32 %scaled
	// }
}

func Example_loadedRules() {
	program := must(gen.Load(gen.File("my.rules")))
	if err := lint.Check(context.Background(), program, program.Rules, lint.Options{}); err != nil {
		log.Panic(err)
	}
	library := must(interp.Library(interp.Table(program), program.Rules))
	module := must(llvm.Parse("fold.ll", must(os.ReadFile("fold.ll")), text.Options{Table: library.Table}))

	counter := coverage.NewCounter(runtime.Options{}, library)
	counter.StartFile("fold.ll")
	must(counter.Run(module.Func("low_byte")))
	rule := counter.Profile().Rules["keep_low_bits"]
	fmt.Println("fired", rule.Fired, "saved", rule.Saved)
	// Output:
	// fired 1 saved 1
}
