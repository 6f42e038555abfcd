package emit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/internal/atomicfile"
)

// OutputDirectory is where generated code goes.
type OutputDirectory struct {
	// Dir is absolute, and need not exist. ModuleDir holds the go.mod above it.
	Dir, ModuleDir string
	ImportPath     string
}

// FindOutputDirectory finds the module that a folder is in.
func FindOutputDirectory(dir string) (OutputDirectory, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return OutputDirectory{}, err
	}
	for at, below := dir, ""; ; at, below = filepath.Dir(at), path.Join(filepath.Base(at), below) {
		if text, err := os.ReadFile(filepath.Join(at, "go.mod")); err == nil {
			return OutputDirectory{dir, at, path.Join(modfile.ModulePath(text), below)}, nil
		}
		if at == filepath.Dir(at) {
			return OutputDirectory{}, fmt.Errorf("%s is in no Go module: run go mod init first", dir)
		}
	}
}

// Change is what it takes to bring a folder up to date.
type Change struct {
	OutputDirectory
	// Write has the files that are new or differ, and Remove the generated ones that are no longer wanted.
	Write  Files
	Remove []string

	all Files
}

// Compare renders a program, and compares the result with the folder.
func (f OutputDirectory) Compare(p *types.Program, matchers []*plan.Matcher) (*Change, error) {
	files, err := Render(p, matchers, f.ImportPath)
	if err != nil {
		return nil, err
	}
	change := &Change{OutputDirectory: f, Write: files, all: maps.Clone(files)}
	err = fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".go" {
			return err
		}
		old, err := os.ReadFile(f.path(name))
		switch ours := bytes.HasPrefix(old, []byte(Header)); {
		case err != nil:
			return err
		case files[name] != nil && !ours && len(old) > 0:
			return fmt.Errorf("%s was not generated, and is in the way", f.path(name))
		case bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), files[name]):
			delete(files, name)
		case files[name] == nil && ours:
			change.Remove = append(change.Remove, name)
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return change, err
}

func (f OutputDirectory) path(name string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(name))
}

// Paths lists the files that would change.
func (c *Change) Paths() []string { return append(slices.Sorted(maps.Keys(c.Write)), c.Remove...) }

// Apply writes all the files beside their places, and only then moves them in, so a failure leaves the old ones whole.
func (c *Change) Apply(ctx context.Context) error {
	var drafts []*atomicfile.File
	defer func() {
		for _, d := range drafts {
			d.Discard()
		}
	}()
	for name, text := range c.Write {
		if err := os.MkdirAll(filepath.Dir(c.path(name)), 0o777); err != nil {
			return err
		}
		draft, err := atomicfile.Create(c.path(name))
		if err != nil {
			return err
		}
		drafts = append(drafts, draft)
		if _, err := draft.Write(text); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, d := range drafts {
		if err := d.Commit(); err != nil {
			return err
		}
	}
	for _, name := range c.Remove {
		if err := os.Remove(c.path(name)); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(c.path(name))) // which succeeds only if the folder is now empty
	}
	return nil
}
