// Package cmd_test runs the two commands as a user does: installed, and outside the checkout.
package cmd_test

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	// The commands are built by a child process, so these imports make the go test cache depend on their sources.
	_ "github.com/rulegen/rulegen/gen/draft"
	_ "github.com/rulegen/rulegen/gen/emit"
	_ "github.com/rulegen/rulegen/gen/mine"
	_ "github.com/rulegen/rulegen/gen/report"
	_ "github.com/rulegen/rulegen/opt"
)

var update = flag.Bool("update", false, "write what the commands print into the scripts and the docs")

// checkout is the root of the module, and bin the directory of the installed commands.
var checkout, bin string

// goEnv lets a script's go command share the caches and settings of this one.
var goEnv map[string]string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "rulegen")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	if err := installCommands(dir); err != nil {
		log.Panic(err)
	}
	m.Run()
}

func installCommands(dir string) (err error) {
	checkout, err = filepath.Abs("..")
	if err != nil {
		return err
	}
	bin = filepath.Join(dir, "bin")
	build := exec.Command("go", "build", "-o", bin+"/", "./...")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	settings, err := exec.Command("go", "env", "-json",
		"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED").
		Output()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(settings, &goEnv); err != nil {
		return err
	}
	if err := os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	return os.Setenv("RULEGEN_CACHE", filepath.Join(dir, "cache"))
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

// runScripts runs each testscript file in dir.
func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir:                dir,
		UpdateScripts:      *update,
		RequireUniqueNames: true,
		Setup:              setScriptEnvironment,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"copydir": copyDir,
			"unpack":  unpackArchive,
			"windows": saveAsWindows,
		},
	})
}

func setScriptEnvironment(env *testscript.Env) error {
	for name, value := range goEnv {
		env.Setenv(name, value)
	}
	env.Setenv("CHECKOUT", checkout)
	env.Setenv("BIN", bin)
	env.Setenv("RULEGEN_CACHE", filepath.Join(env.WorkDir, ".cache"))
	return nil
}

// unpackArchive is the command "unpack ARCHIVE": it extracts a txtar file into the working directory.
func unpackArchive(ts *testscript.TestScript, _ bool, args []string) {
	files, err := txtar.FS(txtar.Parse([]byte(ts.ReadFile(args[0]))))
	ts.Check(err)
	ts.Check(os.CopyFS(ts.MkAbs("."), files))
}

// copyDir is the command "copydir FROM TO".
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// saveAsWindows is the command "windows FROM TO": it adds a byte-order mark and CRLF, and removes the final newline.
func saveAsWindows(ts *testscript.TestScript, _ bool, args []string) {
	text := "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(ts.ReadFile(args[0]), "\n"), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	requireNoError(t, err)
	return string(text)
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
