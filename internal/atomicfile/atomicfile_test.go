//go:build unix

package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/rulegen/rulegen/internal/atomicfile"
)

func requireNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func assertContent(t *testing.T, path, expected string) {
	t.Helper()
	if content, err := os.ReadFile(path); err != nil || string(content) != expected {
		t.Errorf("%s contains %q, expected %q; error: %v", path, content, expected, err)
	}
}

func assertFileType(t *testing.T, path string, expected fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	requireNoError(t, err)
	if info.Mode().Type() != expected {
		t.Errorf("%s has mode %v, expected type %v", path, info.Mode(), expected)
	}
}

func TestOnlyCommitReplacesTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, os.WriteFile("out", []byte("old"), 0o600))
	f, err := atomicfile.Create("out")
	requireNoError(t, err)
	_, err = f.Write([]byte("discarded"))
	requireNoError(t, err)
	assertContent(t, "out", "old")
	f.Discard()
	assertContent(t, "out", "old")

	requireNoError(t, atomicfile.Write("out", []byte("new")))
	assertContent(t, "out", "new")
	if info, err := os.Stat("out"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions are not preserved: %v, %v", info, err)
	}
	if entries, err := os.ReadDir("."); err != nil || len(entries) != 1 {
		t.Errorf("the directory contains %v; error: %v", entries, err)
	}
}

func TestSymbolicLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "directory"),
		os.Symlink("../second", "a/b/first"), os.Symlink("target", "a/second"))
	// The chain dangles on the first write, and not on the second.
	for _, content := range []string{"one", "two"} {
		requireNoError(t, atomicfile.Write("directory/first", []byte(content)))
		assertContent(t, "a/target", content)
		assertFileType(t, "a/b/first", fs.ModeSymlink)
		assertFileType(t, "a/second", fs.ModeSymlink)
	}
	requireNoError(t, atomicfile.Write("directory/../sibling", []byte("three")))
	assertContent(t, "a/sibling", "three")
}

func TestErrorsNameTheOutputPath(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, os.Symlink("loop", "loop"), os.Symlink("missing/out", "link"), os.Mkdir("directory", 0o777))
	for _, path := range []string{"", "loop", "link", "directory", "directory/", "missing/", "missing/out"} {
		if err := atomicfile.Write(path, nil); err == nil || !strings.HasPrefix(err.Error(), "create "+path+": ") {
			t.Errorf("%q: got %v", path, err)
		}
	}
	assertFileType(t, "loop", fs.ModeSymlink)
}

func TestDescriptorPathSharesTheOffset(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	requireNoError(t, err, os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), "link"))
	_, err = log.WriteString("before ")
	requireNoError(t, err, atomicfile.Write("link", []byte("output")))
	_, err = log.WriteString(" after")
	requireNoError(t, err, log.Close())
	assertContent(t, "log", "before output after")
}

func TestNamedPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, syscall.Mkfifo("pipe", 0o666))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	requireNoError(t, err)
	requireNoError(t, atomicfile.Write("pipe", []byte("output")))
	content, err := io.ReadAll(reader)
	requireNoError(t, err, reader.Close())
	if string(content) != "output" {
		t.Errorf("got %q", content)
	}
	assertFileType(t, "pipe", fs.ModeNamedPipe)
}
