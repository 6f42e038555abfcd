package types

import (
	"maps"
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
)

// maxExpansionSteps bounds the expansion of one declaration, so that exponentially growing macros fail quickly.
const maxExpansionSteps = 200_000

// context checks one case of a rule, one definition or one contract.
type context struct {
	*checker
	dialect *Dialect
	// pos is the position of an error that has no more precise one.
	pos syntax.Pos
	// inDefinition is set in a definition or contract, where an operand denotes its number in the current lane.
	inDefinition bool
	// contractOf is the query whose contract is being checked, or nil. inSemantics is set in the field `semantics`.
	contractOf  *Query
	inSemantics bool
	// macro is the innermost macro that is being inlined, or nil.
	macro *syntax.Decl
	// isTrusted is set in a rule that the checker does not verify.
	isTrusted bool
	// emitsTypeTests is set where type constraints become run-time tests, and clear where the pattern implies them.
	emitsTypeTests bool
	// anchor is an arbitrary type, whose [ir.Context] is used to construct other types.
	anchor *term
	// root is the matched op. New ops are inserted before insertionPoint.
	root, insertionPoint *term
	loops                []*loop

	pool         Pool
	resolved     map[*term]*Expr
	freeLanes    map[*Expr][]*Expr
	witnessCount int
	steps        int
	depth        int // of fns
	nesting      int // of named patterns

	// requiredTests holds the run-time tests that the current statement needs.
	requiredTests []*term
	// conditions holds the tests of a pattern's constant expressions, which must follow the tests of their types.
	conditions []*term
	// patternLiterals holds the literals whose widths must be tested. defaults holds the types that default to i64.
	patternLiterals []*term
	defaults        []typeRef
	patternTypes    []typedPattern
	// ops maps each variable to the op that it was matched as.
	ops    map[*Var]*Def
	guards []*Guard
	bound  map[*Var]bool
}

func (k *checker) newContext(d *Dialect, pos syntax.Pos) *context {
	return &context{checker: k, dialect: d, pos: pos, resolved: map[*term]*Expr{}, freeLanes: map[*Expr][]*Expr{},
		bound: map[*Var]bool{}, ops: map[*Var]*Def{}}
}

// failAt aborts the declaration with an error at pos. An error inside an expansion is reported at the use site.
func (c *context) failAt(pos syntax.Pos, format string, args ...any) {
	if pos.File == nil {
		pos = c.pos
	}
	err := syntax.Errorf(pos, format, args...)
	if c.depth > 0 && pos != c.pos {
		err.Pos = c.pos
		if m := c.macro; m != nil && m.Pos.File == pos.File && m.Pos.Offset <= pos.Offset && pos.Offset < m.End {
			err = err.Note(pos, "in the expansion of %s %q", m.Keyword, m.Name.Text)
		} else {
			err = err.Note(pos, "in the declaration that it uses")
		}
	}
	panic(err)
}

// recoverError runs check, and reports whether it returned without a call of failAt.
func (k *checker) recoverError(check func()) (ok bool) {
	defer func() {
		if r := recover(); r != nil {
			err, mine := r.(*syntax.Error)
			if !mine {
				panic(r)
			}
			if err != errReported {
				k.errors = append(k.errors, err)
			}
		}
	}()
	check()
	return true
}

// errReported aborts a declaration that uses one whose error has already been reported.
var errReported = &syntax.Error{}

func (c *context) requireTest(pos syntax.Pos, test *term) {
	test.pos = pos
	c.requiredTests = append(c.requiredTests, test)
}

// flushRequiredTests turns the required tests into guards.
func (c *context) flushRequiredTests() {
	for len(c.requiredTests) > 0 {
		test := c.requiredTests[0]
		c.requiredTests = c.requiredTests[1:]
		c.addImpliedGuard(test.pos, c.quantifyOverLanes(c.resolveTerm(test)))
	}
}

func (c *context) addImpliedGuard(pos syntax.Pos, test *Expr) {
	c.checkVarsBound(pos, test,
		"the rule would have to test this for each element of a list; test it in the list's pattern")
	if !slices.ContainsFunc(c.guards, func(g *Guard) bool { return g.Expr == test && g.Pattern == nil }) {
		c.guards = append(c.guards, &Guard{Expr: test, Pos: pos})
	}
}

// checkVarsBound fails with message unless e reads only variables that are already bound, and its own loop indices.
func (c *context) checkVarsBound(pos syntax.Pos, e *Expr, message string) {
	own := map[*Var]bool{}
	e.Walk(func(e *Expr) { own[e.Var] = own[e.Var] || e.Form != Ref })
	for v, isIndex := range own {
		if !isIndex && !c.bound[v] {
			c.failAt(pos, "%s", message)
		}
	}
}

// scope maps names to terms. The definitions of a `where` are evaluated when they are first used in a statement.
type scope struct {
	outer     *scope
	names     map[string]*term
	lets      map[string]*syntax.Expr
	letValues map[string]*term
	// allowsNewTypeVars makes an undeclared name that starts with a capital letter declare a type variable.
	allowsNewTypeVars bool
}

func newScope(outer *scope, lets []*syntax.Let) *scope {
	s := &scope{outer: outer, names: map[string]*term{}}
	if len(lets) > 0 {
		s.lets, s.letValues = map[string]*syntax.Expr{}, map[string]*term{}
	}
	for _, let := range lets {
		s.lets[let.Name.Text] = let.Value
	}
	return s
}

func (s *scope) hasName(name string) bool {
	return s != nil && (s.names[name] != nil || s.lets[name] != nil || s.outer.hasName(name))
}

func (s *scope) listNames() []string {
	if s == nil {
		return nil
	}
	return slices.Concat(slices.Collect(maps.Keys(s.names)), slices.Collect(maps.Keys(s.lets)), s.outer.listNames())
}

func (c *context) lookupLocal(s *scope, name *syntax.Expr) *term {
	for ; s != nil; s = s.outer {
		if t := s.names[name.Text]; t != nil {
			return t
		}
		body := s.lets[name.Text]
		if body == nil {
			continue
		}
		t, started := s.letValues[name.Text]
		if started && t == nil {
			c.failAt(name.Pos, "%s is recursive", name.Text)
		}
		if t == nil {
			s.letValues[name.Text] = nil
			t = c.evalExpr(body, s)
			// Inside a loop, the value may depend on the current element, so it is not cached.
			s.letValues[name.Text] = t
			if len(c.loops) > 0 {
				delete(s.letValues, name.Text)
			}
		}
		return t
	}
	return nil
}
