package cli

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/rulegen/rulegen/gen/types"
)

// AfterApply rejects an empty value of any flag whose placeholder is FILE or DIR. Such a value usually comes from an
// unset shell variable, and would otherwise be taken for an absent flag or for the working directory.
func (Common) AfterApply(ctx *kong.Context) error {
	for _, element := range ctx.Path {
		flag := element.Flag
		if flag == nil || flag.PlaceHolder != "FILE" && flag.PlaceHolder != "DIR" {
			continue
		}
		value := ctx.FlagValue(flag)
		if paths, _ := value.([]string); value == "" || slices.Contains(paths, "") {
			return fmt.Errorf("--%s: the path is empty", flag.Name)
		}
	}
	return nil
}

// ListSourcePaths returns the paths of the files on disk that program was loaded from, with those that they include.
// program may be nil.
func ListSourcePaths(program *types.Program) []string {
	if program == nil {
		return nil
	}
	var paths []string
	for _, file := range program.Files {
		if !file.Embedded {
			paths = append(paths, file.Name)
		}
	}
	return paths
}
