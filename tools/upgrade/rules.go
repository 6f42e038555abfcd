package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/rules"
)

// declarations are the sets of names that the user's rule files declare.
type declarations struct {
	// functions has everything that is used with call syntax, including ops, and classes.
	functions map[string]bool
	rules     map[string]bool
	// files are the absolute paths that have been read.
	files map[string]bool
}

// collectDeclarations reads the .rules files among paths, and the files that they include.
func collectDeclarations(paths []string) (declarations, error) {
	declared := declarations{functions: map[string]bool{}, rules: map[string]bool{}, files: map[string]bool{}}
	var errs []error
	for _, path := range paths {
		if filepath.Ext(path) == ".rules" {
			errs = append(errs, declared.addFile(path))
		}
	}
	return declared, errors.Join(errs...)
}

func (s declarations) addFile(path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil || s.files[absolute] {
		return err
	}
	s.files[absolute] = true
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, syntaxErrors := syntax.Parse(path, content)
	s.addNames(file.Decls)
	errs := []error{syntaxErrors.Err()}
	for _, d := range file.Decls {
		if d.Keyword == "include" {
			for _, included := range resolveInclude(path, d.Name.Text) {
				if !isLibraryFile(included) {
					errs = append(errs, s.addFile(included))
				}
			}
		}
	}
	return errors.Join(errs...)
}

// isLibraryFile reports whether path is in a copy of the rule library, which has std.rules at its root.
func isLibraryFile(path string) bool {
	for _, parent := range []string{"..", "../..", "../../.."} {
		root := filepath.Join(path, parent)
		_, stdErr := os.Stat(filepath.Join(root, rules.Std))
		_, allErr := os.Stat(filepath.Join(root, rules.All))
		if stdErr == nil && allErr == nil {
			return true
		}
	}
	return false
}

// resolveInclude lists the existing files that pattern names in an include of the file at path.
func resolveInclude(path, pattern string) []string {
	if !filepath.IsAbs(pattern) {
		directory := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(filepath.Dir(path))
		pattern = filepath.Join(directory, pattern)
	}
	matches, _ := filepath.Glob(pattern) // a malformed pattern names no file
	return matches
}

func (s declarations) addNames(decls []*syntax.Decl) {
	for _, d := range decls {
		switch d.Keyword {
		case "rule", "fold":
			s.rules[d.Name.Text] = true
		case "def", "pattern", "pred", "fn", "query", "builtin", "class":
			s.functions[d.Name.Text] = true
		case "foreach":
			s.addNames(expandForeach(d))
		}
	}
}

// expandForeach returns the body of loop once for each element of its list, with the loop variables substituted.
func expandForeach(loop *syntax.Decl) (decls []*syntax.Decl) {
	variables := getTupleElements(loop.Name)
	for _, element := range loop.Body.Args {
		values := getTupleElements(element)
		for _, d := range loop.Decls {
			decls = append(decls, d.Rename(func(name *syntax.Expr) *syntax.Expr {
				index := slices.IndexFunc(variables, func(v *syntax.Expr) bool { return v.Text == name.Text })
				if index < 0 || index >= len(values) {
					return name
				}
				return values[index]
			}))
		}
	}
	return decls
}

// getTupleElements returns the elements of a tuple, or e alone.
func getTupleElements(e *syntax.Expr) []*syntax.Expr {
	if e.Kind == syntax.Tuple {
		return e.Args
	}
	return []*syntax.Expr{e}
}

// replacement is a change to the token that starts at some offset.
type replacement struct{ former, current string }

// ruleEditor collects the replacements for one rule file.
type ruleEditor struct {
	upgrader
	// replacements is keyed by the offset in [syntax.File.Text].
	replacements map[int]replacement
	conflicts    syntax.Errors
}

// upgradeRules returns content with the library's current names. Comments, strings and line endings are preserved.
// If a current name would be captured by a declaration of the user's, it returns content unchanged, with an error.
func (u upgrader) upgradeRules(path, content string) (string, error) {
	file, _ := syntax.Parse(path, []byte(content)) // collectDeclarations has reported any syntax error
	editor := ruleEditor{upgrader: u, replacements: map[int]replacement{}}
	editor.visitDecls(file.Decls)
	if len(editor.conflicts) > 0 {
		return content, editor.conflicts
	}
	// Offsets are into text without a byte-order mark or carriage returns, so they are applied by line and column.
	body, hasByteOrderMark := strings.CutPrefix(content, "\ufeff")
	lines := strings.SplitAfter(body, "\n")
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(editor.replacements))) {
		row := strings.Count(file.Text[:offset], "\n")
		column := offset - strings.LastIndexByte(file.Text[:offset], '\n') - 1
		r := editor.replacements[offset]
		lines[row] = lines[row][:column] + strings.Replace(lines[row][column:], r.former, r.current, 1)
	}
	if hasByteOrderMark {
		return "\ufeff" + strings.Join(lines, ""), nil
	}
	return strings.Join(lines, ""), nil
}

func (e *ruleEditor) visitDecls(decls []*syntax.Decl) {
	for _, d := range decls {
		switch d.Keyword {
		case "include":
			e.visitInclude(d.Name)
		case "example":
			e.replacements[d.Name.Pos.Offset] = replacement{d.Name.Source(), e.renameRule(d.Name.Source())}
		case "foreach":
			// Substitution keeps positions, so a list element is renamed exactly if the body calls it.
			e.visitDecls(expandForeach(d))
		default:
			for _, parent := range d.Parents {
				e.visitCallee(parent)
			}
			expressions := slices.Concat(d.Where, []*syntax.Expr{d.Returns, d.Body, d.Guard, d.Result})
			for _, let := range d.Lets {
				expressions = append(expressions, let.Value)
			}
			for _, expression := range expressions {
				e.visitExpr(expression, d.Params)
			}
		}
	}
}

// visitInclude renames an included library file, unless a file with the former name exists.
func (e *ruleEditor) visitInclude(pattern *syntax.Expr) {
	if resolveInclude(pattern.Pos.File.Name, pattern.Text) != nil {
		return
	}
	for former, current := range e.renames.files {
		if strings.HasSuffix("/"+pattern.Text, "/"+former) {
			e.replacements[pattern.Pos.Offset] = replacement{former, current}
		}
	}
}

// visitExpr renames the callees in x, other than params. Variables and record fields are not callees.
func (e *ruleEditor) visitExpr(x *syntax.Expr, params []*syntax.Expr) {
	if x == nil {
		return
	}
	isCallee := func(param *syntax.Expr) bool { return param.Is(syntax.Name, x.Head.Text) }
	if x.Kind == syntax.Call && !slices.ContainsFunc(params, isCallee) {
		e.visitCallee(x.Head)
	}
	for _, child := range slices.Concat([]*syntax.Expr{x.Head, x.Type}, x.Flags, x.Args) {
		e.visitExpr(child, params)
	}
}

func (e *ruleEditor) visitCallee(callee *syntax.Expr) {
	former := strings.TrimPrefix(callee.DottedName(), "core.")
	current := e.renameFunction(former)
	if current == former {
		return
	}
	if e.declared.functions[current] {
		e.conflicts = append(e.conflicts, syntax.Errorf(callee.Pos,
			"%s is now named %s, which your files also declare; rename that declaration first", former, current))
	}
	e.replacements[callee.End-len(former)] = replacement{former, current}
}
