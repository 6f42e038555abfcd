// Package atomicfile replaces a file only after its new content is complete.
package atomicfile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
)

// File is the new content of a file. Its errors name the output path, not the temporary file.
type File struct {
	file *os.File
	// path is the argument of Create.
	path string
	// renameTo is the path that Commit replaces. It is "" for a device, pipe or descriptor, which is written directly.
	renameTo string
}

// temporaries lists the files that have a temporary file on disk.
var temporaries struct {
	sync.Mutex
	files []*File
}

// Create opens a temporary file in the directory of path, with the permissions of the file at path. A symbolic link is
// followed, even if it dangles. A device, a pipe or an open descriptor such as /dev/stdout is written directly.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.openTarget(); err != nil {
		return nil, f.wrapError("create", err)
	}
	return f, nil
}

// openTarget sets f.file to the file that receives the writes.
func (f *File) openTarget() error {
	target, err := Resolve(f.path)
	if err != nil {
		return err
	}
	if target.Descriptor != NoDescriptor {
		f.file, err = duplicateDescriptor(target.Descriptor, f.path)
		return err
	}
	info, err := os.Stat(target.Path)
	if err != nil {
		return f.createTemporary(target.Path)
	}
	if target.IsOpenFile || !info.Mode().IsRegular() {
		f.file, err = os.OpenFile(target.Path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	}
	if err := f.createTemporary(target.Path); err != nil {
		return err
	}
	if err := f.file.Chmod(info.Mode().Perm()); err != nil {
		f.Discard()
		return err
	}
	return nil
}

// createTemporary creates the temporary file that Commit renames to renameTo.
func (f *File) createTemporary(renameTo string) error {
	temporaries.Lock()
	defer temporaries.Unlock()
	name := filepath.Join(filepath.Dir(renameTo), ".rulegen-tmp-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	f.file = file
	f.renameTo = renameTo
	temporaries.files = append(temporaries.files, f)
	return nil
}

// wrapError returns err as a failure of operation on the output path, or nil if err is nil.
func (f *File) wrapError(operation string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &fs.PathError{Op: operation, Path: f.path, Err: err}
}

// Write appends content to the new file.
func (f *File) Write(content []byte) (int, error) {
	n, err := f.file.Write(content)
	return n, f.wrapError("write", err)
}

// Commit closes the temporary file and renames it to the output path.
func (f *File) Commit() error {
	if err := f.file.Close(); err != nil {
		return f.wrapError("write", err)
	}
	if f.renameTo == "" {
		return nil
	}
	return os.Rename(f.file.Name(), f.renameTo)
}

// Discard removes the temporary file. It has no effect after Commit.
func (f *File) Discard() {
	temporaries.Lock()
	defer temporaries.Unlock()
	f.removeTemporary()
	temporaries.files = slices.DeleteFunc(temporaries.files, func(other *File) bool { return other == f })
}

func (f *File) removeTemporary() {
	_ = f.file.Close() // the content is discarded
	if f.renameTo != "" {
		_ = os.Remove(f.file.Name()) // it no longer exists after Commit
	}
}

// DiscardAll removes every temporary file, for a process that is about to exit. Later calls of Create and Discard
// block until the exit.
func DiscardAll() {
	temporaries.Lock()
	for _, f := range temporaries.files {
		f.removeTemporary()
	}
}

// Write replaces the file at path with content.
func Write(path string, content []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(content); err != nil {
		return err
	}
	return f.Commit()
}
