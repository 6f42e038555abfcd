// Command library reads a .ll file, folds it and prints it, without linking the rule compiler.
package main

import (
	"log"
	"os"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: library FILE.ll")
	}
	if err := foldFile(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func foldFile(path string) error {
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	module, err := llvm.Parse(path, src, text.Options{Table: generated.Table})
	if err != nil {
		return err
	}
	rewriter := runtime.NewRewriter(runtime.Options{}, generated.Library)
	for _, f := range module.Funcs() {
		if _, err := rewriter.Run(f); err != nil {
			return err
		}
	}
	_, err = module.WriteTo(os.Stdout)
	return err
}
