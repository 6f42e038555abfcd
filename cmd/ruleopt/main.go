// Command ruleopt applies the built-in rules to LLVM IR or MLIR, as opt and mlir-opt apply theirs.
package main

import (
	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/opt"
)

func main() { opt.Main(opt.Tool{Name: "ruleopt", Library: generated.Library}) }
