package main

import (
	"fmt"
	"log"

	"example.com/query/generated"
	"example.com/query/generated/sqlops"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/mlir"
	"github.com/rulegen/rulegen/ir/show"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

// Each definition has a constructor, which folds by the op's semantics and by the folds in sql.rules.
func Example_builder() {
	const src = "func.func @f(%x: i32) {\n  return\n}\n"
	module, err := mlir.Parse("f.mlir", []byte(src), text.Options{Table: generated.Table})
	if err != nil {
		log.Fatal(err)
	}
	entry := module.Funcs()[0].Body.Entry()
	x := entry.Args[0]
	b := ir.Builder{Folder: runtime.NewRewriter(runtime.Options{}, generated.Library)}.Before(entry.Last())
	for _, high := range []int{9, 1} {
		filter, err := sqlops.Between(b, x, x.Type.Int(5), x.Type.Int(high))
		if err != nil {
			log.Fatal(err)
		}
		if filter.IsConst() {
			fmt.Println(show.Value(filter))
		} else {
			fmt.Println(filter.Op.Def.Spelling)
		}
	}
	// Output:
	// sql.between
	// i1 false
}
