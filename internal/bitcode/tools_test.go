//go:build unix

package bitcode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFindToolPrefersPathOrderThenSupportedVersion(t *testing.T) {
	for _, test := range []struct{ files, expected string }{
		{"b/llvm-as b/llvm-as-22 b/llvm-as-23", "b/llvm-as-22"},
		{"b/llvm-as b/llvm-as-23", "b/llvm-as"},
		{"b/llvm-as-9 b/llvm-as-21 b/llvm-as-old", "b/llvm-as-21"},
		{"a/llvm-as b/llvm-as-22", "a/llvm-as"},
		{"a/llvm-dis", ""},
	} {
		root := t.TempDir()
		files := fstest.MapFS{}
		for name := range strings.FieldsSeq(test.files) {
			files[name] = &fstest.MapFile{Mode: 0o777}
		}
		if err := os.CopyFS(root, files); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", filepath.Join(root, "a")+":"+filepath.Join(root, "b"))
		path, err := findTool("llvm-as")
		if strings.TrimPrefix(path, root+"/") != test.expected || (err != nil) != (test.expected == "") {
			t.Errorf("%s: got %q and %v, expected %q", test.files, path, err, test.expected)
		}
	}
}
