//go:build unix

package outputs

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCheck(t *testing.T) {
	const function = "define void @f() {\n  ret void\n}\n"
	t.Chdir(t.TempDir())
	err := errors.Join(os.CopyFS(".", fstest.MapFS{
		"in.ll":        {Data: []byte(function)},
		"other.ll":     {Data: []byte(function)},
		"empty.ll":     {},
		"module":       {Data: []byte("; A comment.\n" + function)},
		"bitcode":      {Data: []byte("BC\xc0\xde\x35\x14")},
		"dialect.txt":  {Data: []byte("// A comment.\r\nfunc.func @f() {\r\n")},
		"included.txt": {Data: []byte("fold f: sub(x, x) => 0;\nexample fires f: `\n" + function + "`;")},
		"my.rules":     {Data: []byte("// No rule yet.")},
		"main.c":       {Data: []byte("int x;")},
		"pass.cpp":     {Data: []byte("int x;")},
		"p.json":       {Data: []byte("\ufeff{\n  \"after\": 1,\n  \"rulegenCoverage\": 1\n}")},
		"r.json":       {Data: []byte(`{"functions": 1, "text": "\"rulegenCoverage\""}`)},
		"r.html":       {Data: []byte("<!DOCTYPE html>\n" + function)},
		"sub/log":      {Data: []byte("text")},
	}), os.Symlink("in.ll", "link"), os.Link("in.ll", "hardlink"), os.Symlink("sub", "sublink"),
		os.Symlink("sub/new", "dangling"), os.Symlink("main.c", "source"))
	if err != nil {
		t.Fatal(err)
	}
	ir := func(path string) Output { return Output{"-o", path, IR, []string{"in.ll"}} }
	profile := func(path string) Output { return Output{Option: "--coverage", Path: path, Kind: Profile} }
	report := func(path string) Output { return Output{Option: "--html", Path: path, Kind: Report} }
	for _, test := range []struct {
		outputs  []Output
		expected string
	}{
		{[]Output{ir("in.ll"), profile("p.json"), report("r.html")}, ""},
		{[]Output{ir("link"), profile("r.json"), report("sub/log")}, ""},
		{[]Output{ir("other.ll"), profile("empty.ll"), report("")}, ""},
		{[]Output{ir("module"), profile("new/a"), report("new/b")}, ""},
		{[]Output{ir("/dev/null"), profile("/dev/null"), Stdout()}, ""},
		{[]Output{{Option: "--cpp", Path: "pass.cpp", Kind: CPlusPlus}}, ""},

		{[]Output{profile("in.ll")}, "--coverage in.ll would overwrite the input in.ll"},
		{[]Output{profile("link")}, "the input in.ll"},
		{[]Output{profile("hardlink")}, "the input in.ll"},
		{[]Output{profile("sub/../in.ll")}, "the input in.ll"},

		{[]Output{ir("new"), profile("./new")}, "-o new and --coverage ./new would write to the same file"},
		{[]Output{ir("sublink/new"), profile("dangling")}, "the same file"},
		{[]Output{ir("sublink/a/b"), profile("sub/a/b")}, "the same file"},
		{[]Output{ir("sublink/log"), profile("sub/log")}, "the same file"},
		{[]Output{{Option: "--output-dir", Path: "new/", Kind: Directory}, profile("new")}, "the same file"},
		{[]Output{ir("-"), profile("/dev/stdout")}, "the same file"},

		{[]Output{profile("other.ll")}, "--coverage other.ll would overwrite IR with a coverage profile"},
		{[]Output{profile("module")}, "overwrite IR"},
		{[]Output{profile("bitcode")}, "overwrite IR"},
		{[]Output{report("dialect.txt")}, "overwrite IR"},
		{[]Output{report("p.json")}, "overwrite a coverage profile"},
		{[]Output{ir("p.json")}, "overwrite a coverage profile"},
		{[]Output{ir("my.rules")}, "overwrite a rule file"},
		{[]Output{ir("included.txt")}, "overwrite a rule file"},
		{[]Output{ir("source")}, "overwrite a source file"},
		{[]Output{ir("pass.cpp")}, "overwrite a C++ source file"},
	} {
		err := Check([]string{"in.ll"}, test.outputs...)
		if (err == nil) != (test.expected == "") || err != nil && !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%v: got %v, expected %q", test.outputs, err, test.expected)
		}
	}
}
