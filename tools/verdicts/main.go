// Command verdicts writes the checker's verdicts for the library, so that an empty cache need not recompute them.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/atomicfile"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: verdicts RULE_FILE OUTPUT")
		os.Exit(2)
	}
	if err := writeVerdicts(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func writeVerdicts(rulesPath, outputPath string) error {
	program, err := gen.Load(gen.File(rulesPath))
	if err != nil {
		return err
	}
	text, err := verify.FormatLibraryVerdicts(context.Background(), program, verify.Options{})
	if err != nil {
		return err
	}
	return atomicfile.Write(outputPath, text)
}
