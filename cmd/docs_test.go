package cmd_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocs runs each page of the docs in its own directory, which initially contains examples/ and bin/. The info
// string of a fenced block selects what happens to it:
//
//	```llvm file=in.ll        It is saved under that name.
//	```go from=path           It is a quotation from that file of the checkout.
//	```rules                  It passes rulegen check and rulegen test, unless it is a quotation or says "wrong".
//	```console                Each "$ command" prints the lines below it, in which "..." matches any text. It fails
//	                          if and only if they have "error:". With "llvm", the block needs that build tag.
//
// Other blocks are not run. go test ./cmd -run Docs -update writes the actual output wherever it differs.
func TestDocs(t *testing.T) { runDocs(t, false) }

var (
	fencedBlockPattern = regexp.MustCompile("(?ms)^```(\\w[^\n]*)\n(.*?)^```$")
	promptPattern      = regexp.MustCompile(`(?m)^\$ (.*)\n((?:(?:[^$\n].*)?\n)*)`)
)

func listPages(t *testing.T) []string {
	docs, err := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	requireNoError(t, err)
	readme, err := filepath.Glob(filepath.Join(checkout, "*.md"))
	requireNoError(t, err)
	return append(docs, readme...)
}

func runDocs(t *testing.T, withLLVM bool) {
	for _, path := range listPages(t) {
		page := readFile(t, path)
		if withLLVM && !strings.Contains(page, "```console llvm") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := shell{t, t.TempDir(), withLLVM}
			requireNoError(
				t,
				os.CopyFS(filepath.Join(s.dir, "examples"), os.DirFS(filepath.Join(checkout, "examples"))),
			)
			requireNoError(t, os.Symlink(bin, filepath.Join(s.dir, "bin")))
			actual := fencedBlockPattern.ReplaceAllStringFunc(page, func(block string) string {
				m := fencedBlockPattern.FindStringSubmatch(block)
				return "```" + m[1] + "\n" + s.runBlock(strings.Fields(m[1]), m[2]) + "```"
			})
			if *update && actual != page {
				requireNoError(t, os.WriteFile(path, []byte(actual), 0o666))
			}
		})
	}
}

func TestLinkTargetsExist(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^():#]*)(?:#([^()]+))?\)`)
	for _, path := range listPages(t) {
		prose := regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`").ReplaceAllString(readFile(t, path), "")
		for _, m := range link.FindAllStringSubmatch(prose, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(m[1], filepath.Base(path)))
			heading := regexp.MustCompile(`(?mi)^#+ ` + strings.ReplaceAll(m[2], "-", `\W+`) + `$`)
			if _, err := os.Stat(target); err != nil || m[2] != "" && !heading.MatchString(readFile(t, target)) {
				t.Errorf("%s: the target of %s does not exist", path, m[0])
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	var manual string
	for _, path := range listPages(t) {
		manual += readFile(t, path)
	}
	for _, command := range []string{
		"ruleopt", "rulegen generate", "rulegen check", "rulegen test", "rulegen fmt", "rulegen draft",
		"rulegen mine", "rulegen export", "rulegen verify", "rulegen coverage report", "rulegen coverage diff",
	} {
		help, ok := shell{T: t}.runCommand(command + " --help")
		flags := regexp.MustCompile(`(?m)^ +(?:(-\w), )?-(-[a-z-]+)`).FindAllStringSubmatch(help, -1)
		if !ok || flags == nil {
			t.Errorf("%s --help prints:\n%s", command, help)
		}
		for _, m := range flags {
			if !regexp.MustCompile("`(-?" + m[2] + "|" + cmp.Or(m[1], m[2]) + ")[ =`]").MatchString(manual) {
				t.Errorf("the docs do not describe -%s of %s", m[2], command)
			}
		}
	}
}

type shell struct {
	*testing.T
	dir      string
	withLLVM bool
}

// runBlock saves or runs the fenced block with the info string words, and returns its correct text.
func (s shell) runBlock(words []string, text string) string {
	file := "block.rules"
	for _, word := range words {
		if path, ok := strings.CutPrefix(word, "from="); ok {
			if !strings.Contains(
				collapseWhitespace(readFile(s, filepath.Join(checkout, path))),
				collapseWhitespace(text),
			) {
				s.Errorf("%s does not have:\n%s", path, text)
			}
			return text
		}
		if name, ok := strings.CutPrefix(word, "file="); ok {
			file = name
		}
	}
	requireNoError(s, os.WriteFile(filepath.Join(s.dir, file), []byte(text), 0o666))
	switch {
	case words[0] == "rules":
		out, ok := s.runCommand("rulegen check " + file + " && rulegen test " + file)
		if ok == slices.Contains(words, "wrong") {
			s.Errorf("these rules:\n%s\ngive:\n%s", text, out)
		}
	case words[0] == "console" && (s.withLLVM || !slices.Contains(words, "llvm")):
		return promptPattern.ReplaceAllStringFunc(text, s.checkCommandOutput)
	}
	return text
}

// checkCommandOutput runs the command at the start of text, and returns text with the actual output if it differs.
func (s shell) checkCommandOutput(text string) string {
	m := promptPattern.FindStringSubmatch(text)
	command, expected := m[1], m[2]
	got, ok := s.runCommand(strings.ReplaceAll(command, "go run ./cmd/", ""))
	if ok == strings.Contains(got, "error:") {
		s.Errorf("%s: success is %v, with:\n%s", command, ok, got)
	}
	pattern := strings.NewReplacer(`\.\.\.`+"\n", `(?s:.*)`, `\.\.\.`, `.*`).Replace(regexp.QuoteMeta(expected))
	if regexp.MustCompile(`\A`+pattern+`\z`).MatchString(got) && ok != strings.Contains(expected, "error:") {
		return text
	}
	if !*update {
		s.Errorf("%s prints:\n%s\nbut the page has:\n%s", command, got, expected)
	}
	return "$ " + command + "\n" + got
}

func (s shell) runCommand(command string) (output string, ok bool) {
	shell := exec.CommandContext(s.Context(), "sh", "-c", command)
	shell.Dir = s.dir
	out, err := shell.CombinedOutput()
	return string(out), err == nil
}

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }
