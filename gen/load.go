// Package gen is the front end of the rule compiler: it loads .rules files into a typed program. Its subpackages are
// the phases: parsing, type checking, planning, Go emission, interpretation and verification.
package gen

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/rules"
)

// Load parses and type-checks the standard definitions and then sources. Unless a source cannot be read, its error is
// a [syntax.Errors] with every error that was found.
func Load(sources ...Source) (*types.Program, error) {
	sources, err := expandDirectories(sources)
	if err != nil {
		return nil, err
	}
	standard := Library()
	standard.Path = rules.Std
	verdicts := Source{FS: rules.Files, Path: rules.Verdicts}
	// A copy of the library on disk supplies its own definitions, so that editing one needs no new build.
	for _, s := range sources {
		if isLibraryOnDisk(s) {
			standard = File(filepath.Join(filepath.Dir(s.Path), rules.Std))
			verdicts = File(filepath.Join(filepath.Dir(s.Path), rules.Verdicts))
		}
	}
	l := loader{visited: map[string]bool{}}
	if err := l.parseFile(standard, syntax.StandardOrigin); err != nil {
		return nil, err
	}
	for _, s := range sources {
		origin := syntax.UserOrigin
		if s.isLibrary || isLibraryOnDisk(s) {
			origin = syntax.LibraryOrigin
		}
		if err := l.parseFile(s, origin); err != nil {
			return nil, err
		}
	}
	program, errs := types.Check(l.files)
	if err := append(l.errors, errs...).Err(); err != nil {
		return nil, err
	}
	program.ReadLibraryVerdicts = verdicts.readContents
	return program, nil
}

// expandDirectories replaces each directory in sources by the rule files directly in it, sorted by name.
func expandDirectories(sources []Source) (files []Source, err error) {
	for _, s := range sources {
		if !s.isDirectory() {
			files = append(files, s)
			continue
		}
		entries, err := File(filepath.Join(s.Path, "*")).resolveInclude("*.rules")
		if err != nil || entries == nil {
			return nil, cmp.Or(err, fmt.Errorf("there is no .rules file in %s", s.Path))
		}
		files = append(files, entries...)
	}
	return files, nil
}

// isLibraryOnDisk reports whether s is in the top directory of a copy of the embedded library.
func isLibraryOnDisk(s Source) bool {
	isMissing := func(name string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(s.Path), name))
		return err != nil
	}
	return s.FS == nil && !isMissing(rules.Std) && !isMissing("core/structure.rules")
}

type loader struct {
	files []*syntax.File
	// visited is keyed by [Source.computeIdentity].
	visited map[string]bool
	errors  syntax.Errors
}

// parseFile appends the files that s includes, and then s, to l.files with origin. It skips visited files.
func (l *loader) parseFile(s Source, origin syntax.Origin) error {
	identity := s.computeIdentity()
	if l.visited[identity] {
		return nil
	}
	l.visited[identity] = true
	text, err := s.readContents()
	if err != nil {
		return err
	}
	f, errs := syntax.Parse(s.Prefix+s.Path, text)
	f.Embedded = s.FS != nil
	f.Origin = origin
	l.errors = append(l.errors, errs...)
	for _, d := range f.Decls {
		if d.Keyword != "include" {
			continue
		}
		included, err := s.resolveInclude(d.Name.Text)
		for i := 0; err == nil && i < len(included); i++ {
			err = l.parseFile(included[i], origin)
		}
		if err != nil {
			l.errors = append(l.errors, syntax.Errorf(d.Name.Pos, "%v", err))
		}
	}
	l.files = append(l.files, f)
	return nil
}
