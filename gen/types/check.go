package types

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// defaultDialect is the dialect of a file that names none. Its ops are in scope in every dialect.
const defaultDialect = "llvm"

// checker holds the declarations of all files.
type checker struct {
	program *Program
	errors  syntax.Errors

	dialects                map[string]*Dialect
	standard, library, user *namespace
	// invalidNames holds the names whose declarations have errors, so that their uses are not reported too.
	invalidNames map[string]bool
	repetitions  int
	expansions   int
}

// opRef refers to an op or, if projected is set, to one result of an op that has several.
type opRef struct {
	*Def
	result    int
	projected bool
}

// dialectDecl is a declaration, with the current dialect at its position.
type dialectDecl struct {
	*syntax.Decl
	dialect *Dialect
}

// Check type-checks files, which are in the priority order of their rules. It reports each invalid declaration, up to
// [syntax.MaxErrors], and omits it from the program.
func Check(files []*syntax.File) (*Program, syntax.Errors) {
	return checkFiles(files, (*syntax.Errors).CheckLimit)
}

// CheckIgnoringErrors returns the program of the valid declarations of files, with no limit on the invalid ones.
func CheckIgnoringErrors(files []*syntax.File) *Program {
	program, _ := checkFiles(files, func(*syntax.Errors, syntax.Pos) bool { return false })
	return program
}

func checkFiles(files []*syntax.File, shouldStop func(*syntax.Errors, syntax.Pos) bool) (*Program, syntax.Errors) {
	standard := newNamespace(nil)
	k := &checker{
		program:      &Program{Files: files, Codes: []*Def{nil}},
		dialects:     map[string]*Dialect{},
		standard:     standard,
		library:      newNamespace(standard),
		user:         newNamespace(standard),
		invalidNames: map[string]bool{},
	}
	for _, name := range append([]string{"core", defaultDialect}, ir.FlagNames[:]...) {
		standard.flagAndDialectNames[name] = true
	}
	byKeyword := map[string][]dialectDecl{}
	for _, f := range files {
		dialect := k.getDialect(defaultDialect)
		for _, d := range k.expandForeach(f.Decls, "", nil) {
			if shouldStop(&k.errors, d.Pos) {
				break
			}
			if d.Keyword == "dialect" {
				dialect = k.checkDialect(d)
			} else if group := k.registerDecl(d, dialect); group != "" {
				byKeyword[group] = append(byKeyword[group], dialectDecl{d, dialect})
			}
		}
	}
	each := func(group string, check func(dialectDecl)) {
		for _, d := range byKeyword[group] {
			if !shouldStop(&k.errors, d.Pos) {
				check(d)
			}
		}
	}
	each("function", func(d dialectDecl) { k.declareFunction(d.Decl) })
	each("op", func(d dialectDecl) { k.checkDef(d.Decl, d.dialect) })
	for _, q := range k.program.Queries {
		k.checkContract(q, k.getDialect(defaultDialect))
	}
	each("rule", func(d dialectDecl) { k.checkRule(d.Decl, d.dialect) })
	each("example", func(d dialectDecl) { k.checkExample(d.Decl, byKeyword["rule"]) })
	return k.program, k.errors
}

func (k *checker) errorf(pos syntax.Pos, format string, args ...any) {
	k.errors = append(k.errors, syntax.Errorf(pos, format, args...))
}

func listSortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// registerDecl adds the name of d to its namespace. It returns the pass in which d is checked, or "" for none.
func (k *checker) registerDecl(d *syntax.Decl, dialect *Dialect) string {
	group, name := d.Keyword, d.Name.Text
	switch d.Keyword {
	case "include":
		return ""
	case "example":
		return group
	case "rule", "fold":
		group, name = "rule", name+d.Suffix
	case "def":
		group, name = "op", dialect.Name+"."+name
	case "builtin", "query", "fn", "pred", "pattern":
		group = "function"
	}
	_, special := specialForms[name]
	ns, key := k.getNamespace(d.Pos), declarationKey{group, name}
	earlier, taken := ns.positions[key]
	if ns == k.library && !taken { // the library must not shadow a standard declaration by accident
		earlier, taken = k.standard.positions[key]
	}
	switch {
	case d.Name.Kind != syntax.Name:
		k.errorf(d.Name.Pos, "expected a name")
		return ""
	case taken:
		k.errors = append(k.errors,
			syntax.Errorf(d.Name.Pos, "the %s %s is declared twice", group, name).Note(earlier, "first here"))
		return ""
	case special && group == "function":
		k.errorf(d.Name.Pos, "%s is part of the language", name)
		return ""
	}
	ns.positions[key] = d.Name.Pos
	switch d.Keyword {
	case "class":
		ns.classes[name] = d
	case "fn", "pred", "pattern":
		k.registerMacro(d)
	default:
		return group
	}
	return ""
}

func (k *checker) registerMacro(d *syntax.Decl) {
	k.invalidNames[d.Name.Text] = true
	for _, p := range d.Params {
		if p.Kind != syntax.Name {
			k.errorf(p.Pos, "expected the name of a parameter")
			return
		}
	}
	switch {
	case d.Guard != nil && d.Keyword != "pattern":
		k.errorf(d.Guard.Pos, "only a pattern has a guard")
	case d.Lets != nil && d.Keyword == "pattern":
		k.errorf(d.Lets[0].Name.Pos, "a pattern has no `where`")
	default:
		k.getNamespace(d.Pos).macros[d.Name.Text] = d
		k.invalidNames[d.Name.Text] = false
	}
}

func (k *checker) getDialect(name string) *Dialect {
	if k.dialects[name] == nil {
		k.dialects[name] = &Dialect{Name: name, Prefix: name, Index: len(k.program.Dialects)}
		k.program.Dialects = append(k.program.Dialects, k.dialects[name])
	}
	return k.dialects[name]
}

func (k *checker) checkDialect(d *syntax.Decl) *Dialect {
	dialect := k.getDialect(d.Name.Text)
	k.getNamespace(d.Pos).flagAndDialectNames[dialect.Name] = true
	k.recoverError(func() {
		c := k.newContext(dialect, d.Name.Pos)
		r := c.flattenDecl(d)
		c.checkFieldNames(r, "prefix", "foldsPoison", "constExprs", "requires")
		dialect.requirements = append(dialect.requirements, r.requirements...)
		dialect.Prefix = c.getStringField(r, "prefix", dialect.Prefix)
		foldsPoison, constExprs := c.getBoolField(r, "foldsPoison"), c.getBoolField(r, "constExprs")
		dialect.FoldsPoison = dialect.FoldsPoison || foldsPoison
		dialect.ConstExprs = dialect.ConstExprs || constExprs
		if (foldsPoison || constExprs || r.requirements != nil) && !d.Name.Pos.File.Embedded {
			dialect.Amended = true
		}
	})
	return dialect
}

// ListRules returns the rules of p that match name, as [Rule.MatchesName] defines.
func (p *Program) ListRules(name string) []*Rule {
	return slices.DeleteFunc(slices.Clone(p.Rules), func(r *Rule) bool { return !r.MatchesName(name) })
}

// MatchesName reports whether name is the name of r, or of the declaration from which foreach expanded r.
func (r *Rule) MatchesName(name string) bool {
	return r.Name == name || strings.HasPrefix(r.Name, name+".")
}

func (k *checker) checkExample(d *syntax.Decl, rules []dialectDecl) {
	e := &Example{Decl: d, Rule: d.Name.DottedName(), Fires: d.Modifier == "fires", Input: d.Body.Text}
	if d.Result != nil {
		e.Output = &d.Result.Text
	}
	if !slices.ContainsFunc(rules,
		func(r dialectDecl) bool { return (&Rule{Name: r.Name.Text + r.Suffix}).MatchesName(e.Rule) }) {
		var names []string
		for _, r := range rules {
			names = append(names, r.Name.Text)
		}
		k.errorf(d.Name.Pos, "unknown rule %s%s", d.Name.Source(), syntax.SuggestName(e.Rule, names))
		return
	}
	k.program.Examples = append(k.program.Examples, e)
}
