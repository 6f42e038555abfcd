package gen

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/rules"
)

// MaxFileSize is the size limit of a rule file, in bytes.
const MaxFileSize = 16 << 20

// Source locates a rule file. The files that it includes are found in the same file system.
type Source struct {
	// FS holds the file. If it is nil, Path is on disk.
	FS   fs.FS
	Path string
	// Prefix is prepended to Path in messages.
	Prefix string
	// Text, unless it is nil, replaces the contents of the file.
	Text []byte

	isLibrary bool
}

// File returns the source for a rule file on disk, or for a directory of rule files.
func File(path string) Source { return Source{Path: path} }

// Text returns the source for a rule file in memory. The files that it includes are found on disk.
func Text(name, text string) Source { return Source{Path: name, Text: append([]byte{}, text...)} }

// Library returns the source for the embedded library of rewrites.
func Library() Source {
	return Source{FS: rules.Files, Path: rules.All, Prefix: "rules/", isLibrary: true}
}

func (s Source) isDirectory() bool {
	if s.FS != nil || s.Text != nil {
		return false
	}
	info, err := os.Stat(s.Path)
	return err == nil && info.IsDir()
}

// computeIdentity returns a string that is equal for two sources of the same file.
func (s Source) computeIdentity() string {
	if s.FS != nil {
		return "\x00" + s.Prefix + s.Path
	}
	if resolved, err := filepath.EvalSymlinks(s.Path); err == nil {
		s.Path = resolved
	}
	if absolute, err := filepath.Abs(s.Path); err == nil {
		return absolute
	}
	return s.Path
}

func (s Source) readContents() ([]byte, error) {
	switch {
	case s.Text != nil:
		return s.Text, nil
	case s.FS != nil:
		return fs.ReadFile(s.FS, s.Path)
	}
	f, err := os.Open(s.Path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // the file is only read
	text, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1))
	if len(text) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", s.Path, MaxFileSize>>20)
	}
	return text, err
}

// resolveInclude returns the files that `include pattern` in s denotes.
func (s Source) resolveInclude(pattern string) (sources []Source, err error) {
	var paths []string
	switch {
	case s.FS != nil:
		paths = []string{path.Join(path.Dir(s.Path), pattern)}
		if strings.Contains(pattern, "*") {
			paths, err = fs.Glob(s.FS, paths[0])
		}
	case filepath.IsAbs(pattern):
		paths = []string{pattern}
	case strings.Contains(pattern, "*"):
		// The directory is not part of the pattern, because its name may contain metacharacters.
		dir := filepath.Dir(s.Path)
		paths, err = fs.Glob(os.DirFS(dir), pattern)
		for i, p := range paths {
			paths[i] = filepath.Join(dir, p)
		}
	default:
		paths = []string{filepath.Join(filepath.Dir(s.Path), pattern)}
	}
	for _, p := range paths {
		sources = append(sources, Source{FS: s.FS, Path: p, Prefix: s.Prefix})
	}
	return sources, err
}
