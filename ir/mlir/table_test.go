package mlir_test

import (
	"context"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// library is interpreted, so that these tests see the current definitions before code generation.
var program, library = func() (*types.Program, *runtime.Library) {
	program, err := gen.Load(gen.Library())
	if err != nil {
		panic(err)
	}
	// The check sets the domain of each rule.
	if err := verify.Errors(verify.Check(context.Background(), program, program.Rules, verify.Options{})); err != nil {
		panic(err)
	}
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		panic(err)
	}
	return program, library
}()

var standardTable = library.Table

// newRewriteFunc returns a function that applies all rules. It panics if rules cycle or produce invalid IR.
func newRewriteFunc() func(*ir.Func) {
	r := runtime.NewRewriter(runtime.Options{Verify: true}, library)
	return func(f *ir.Func) {
		if _, err := r.Run(f); err != nil {
			panic(err)
		}
	}
}
