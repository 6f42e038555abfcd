package types

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
)

// namespace holds the declarations of the files that have one [syntax.Origin].
//
// A name is resolved in the namespace of the file that contains it, and then in the standard one. So a user's
// declaration shadows a standard one without changing the standard declarations that refer to it, and the helpers of
// the library are private to the library.
type namespace struct {
	// parent is the standard namespace, or nil in the standard namespace itself.
	parent    *namespace
	classes   map[string]*syntax.Decl
	macros    map[string]*syntax.Decl
	functions map[string]*function
	// ops is keyed by dialect.name.
	ops map[string]*opRef
	// flagAndDialectNames holds names that are not variables in a pattern, although they denote no symbol.
	flagAndDialectNames map[string]bool
	positions           map[declarationKey]syntax.Pos
}

// declarationKey identifies a declaration within a namespace.
type declarationKey struct{ category, name string }

func newNamespace(parent *namespace) *namespace {
	return &namespace{
		parent:              parent,
		classes:             map[string]*syntax.Decl{},
		macros:              map[string]*syntax.Decl{},
		functions:           map[string]*function{},
		ops:                 map[string]*opRef{},
		flagAndDialectNames: map[string]bool{},
		positions:           map[declarationKey]syntax.Pos{},
	}
}

// getNamespace returns the namespace of the file of pos. An expression that the compiler synthesized has no file, and
// belongs to the standard namespace.
func (k *checker) getNamespace(pos syntax.Pos) *namespace {
	switch {
	case pos.File == nil || pos.File.Origin == syntax.StandardOrigin:
		return k.standard
	case pos.File.Origin == syntax.LibraryOrigin:
		return k.library
	}
	return k.user
}

// iterateVisibleNamespaces yields the namespaces in which a name at pos is resolved, the innermost first.
func (k *checker) iterateVisibleNamespaces(pos syntax.Pos) iter.Seq[*namespace] {
	return func(yield func(*namespace) bool) {
		ns := k.getNamespace(pos)
		if yield(ns) && ns.parent != nil {
			yield(ns.parent)
		}
	}
}

// symbol is what a name denotes. One namespace may have an op and a function or macro of the same name; a call then
// denotes the op, unless the name has the prefix "core.".
type symbol struct {
	op       *opRef
	function *function
	macro    *syntax.Decl
}

// getPatternMacro returns the named pattern that a call of the symbol denotes, or nil.
func (s symbol) getPatternMacro() *syntax.Decl {
	if s.op == nil && s.macro != nil && s.macro.Keyword == "pattern" {
		return s.macro
	}
	return nil
}

// getNullaryMacro returns the macro that the name denotes without arguments, or nil.
func (s symbol) getNullaryMacro() *syntax.Decl {
	if s.macro != nil && s.macro.Params == nil {
		return s.macro
	}
	return nil
}

// resolveName returns the symbol for name, which may be dotted. It returns the zero symbol for any other expression.
func (c *context) resolveName(name *syntax.Expr) symbol {
	text, isCore := strings.CutPrefix(stripHygieneSuffix(name.DottedName()), "core.")
	if found := c.standard.findFunctionOrMacro(text); isCore && found != (symbol{}) {
		return found
	}
	for ns := range c.iterateVisibleNamespaces(name.Pos) {
		found := ns.findFunctionOrMacro(text)
		if !isCore {
			found.op = c.findOpInNamespace(ns, text)
		}
		if found != (symbol{}) {
			return found
		}
	}
	return symbol{}
}

func (ns *namespace) findFunctionOrMacro(name string) symbol {
	return symbol{function: ns.functions[name], macro: ns.macros[name]}
}

// findOpInNamespace looks for an op in the current dialect, then under its full name, and then in the default dialect.
func (c *context) findOpInNamespace(ns *namespace, name string) *opRef {
	if c.dialect == nil {
		return cmp.Or(ns.ops[name], ns.ops[defaultDialect+"."+name])
	}
	qualified := c.dialect.Name + "." + name
	op := cmp.Or(ns.ops[qualified], ns.ops[name], ns.ops[defaultDialect+"."+name])
	// A user's alias has the semantics of its original, so a standard pattern may match it in the user's dialect.
	if alias := c.user.ops[qualified]; op != nil && alias != nil && alias.Origin == op.Origin {
		return alias
	}
	return op
}

// findOp returns the op that name denotes, or nil.
func (c *context) findOp(name *syntax.Expr) *opRef { return c.resolveName(name).op }

// isStandardCall reports whether e calls the standard declaration name with argCount arguments.
func (c *context) isStandardCall(e *syntax.Expr, name string, argCount int) bool {
	return e.Kind == syntax.Call && e.Head.DottedName() == name && len(e.Args) == argCount &&
		c.resolveName(e.Head) == c.resolveName(&syntax.Expr{Text: name})
}

// findClass returns the class that name denotes, or nil.
func (k *checker) findClass(name *syntax.Expr) *syntax.Decl {
	for ns := range k.iterateVisibleNamespaces(name.Pos) {
		if class := ns.classes[name.DottedName()]; class != nil {
			return class
		}
	}
	return nil
}

func (k *checker) isFlagOrDialectName(name *syntax.Expr) bool {
	for ns := range k.iterateVisibleNamespaces(name.Pos) {
		if ns.flagAndDialectNames[name.Text] {
			return true
		}
	}
	return false
}

// visibleNames lists the names that are in scope at one position, for suggestions in error messages.
type visibleNames struct{ classes, macros, functions, ops []string }

func (c *context) listVisibleNames(pos syntax.Pos) (names visibleNames) {
	for ns := range c.iterateVisibleNamespaces(pos) {
		names.classes = slices.AppendSeq(names.classes, maps.Keys(ns.classes))
		names.macros = slices.AppendSeq(names.macros, maps.Keys(ns.macros))
		names.functions = slices.AppendSeq(names.functions, maps.Keys(ns.functions))
		for qualified := range ns.ops {
			names.ops = append(names.ops, qualified)
			if _, short, _ := strings.Cut(qualified, "."); c.findOpInNamespace(ns, short) != nil {
				names.ops = append(names.ops, short)
			}
		}
	}
	return names
}
