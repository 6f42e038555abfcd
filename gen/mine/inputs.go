package mine

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/internal/formats"
)

// ShardExtension ends the name of a file of fragment counts.
const ShardExtension = ".fragments"

// Input is a file of IR, or a shard.
type Input struct {
	Path string
	// Project names the program that the IR belongs to. A shard records the projects of its own modules.
	Project string
}

// IsShard reports whether path names a file of fragment counts.
func IsShard(path string) bool { return filepath.Ext(path) == ShardExtension }

// ListInputs returns each of the files in paths, and of the IR files and shards under the directories in paths, once
// and sorted by path.
//
// The project of a file is the first of these that applies: the first group of projectPattern, or its whole match,
// in the file's path; the part of its name before "--"; the subdirectory that contains it, if paths is one directory;
// the directory in paths that contains it; its parent directory. projectPattern may be nil.
func ListInputs(paths []string, projectPattern *regexp.Regexp) ([]Input, error) {
	var inputs []Input
	for _, path := range paths {
		found, err := searchPath(filepath.Clean(path), len(paths) == 1)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, found...)
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf(
			"there is no .ll, .bc, .mlir or %s file in %s",
			ShardExtension,
			strings.Join(paths, ", "),
		)
	}
	for i := range inputs {
		input := &inputs[i]
		input.Project = cmp.Or(findProjectName(input.Path, projectPattern), filepath.ToSlash(input.Project))
	}
	slices.SortStableFunc(inputs, func(a, b Input) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(inputs, func(a, b Input) bool { return a.Path == b.Path }), nil
}

// searchPath returns the inputs at or under root, with the directories that are their default projects.
func searchPath(root string, hasProjectSubdirectories bool) ([]Input, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []Input{{Path: root, Project: filepath.Dir(root)}}, nil
	}
	var inputs []Input
	err = fs.WalkDir(os.DirFS(root), ".", func(relativePath string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", root, err)
		}
		input := Input{Path: filepath.Join(root, relativePath), Project: root}
		if subdirectory, _, isNested := strings.Cut(relativePath, "/"); isNested && hasProjectSubdirectories {
			input.Project = filepath.Join(root, subdirectory)
		}
		if !entry.IsDir() && (IsShard(input.Path) || formats.IsModuleFile(input.Path)) {
			inputs = append(inputs, input)
		}
		return nil
	})
	return inputs, err
}

// findProjectName returns the project that projectPattern or the file name in path gives, or "".
func findProjectName(path string, projectPattern *regexp.Regexp) string {
	if projectPattern != nil {
		if groups := projectPattern.FindStringSubmatch(filepath.ToSlash(path)); groups != nil {
			return groups[min(1, len(groups)-1)]
		}
	}
	if prefix, _, hasPrefix := strings.Cut(filepath.Base(path), "--"); hasPrefix {
		return prefix
	}
	return ""
}
