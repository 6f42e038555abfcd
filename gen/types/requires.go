package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
)

// checkRequirements sets def.Requires to the conjunction of the `requires` fields of def, of its classes and original,
// and of dialect. There an operand denotes its value, not its number, and `root` denotes the op.
func (k *checker) checkRequirements(def *Def, dialect *Dialect) {
	def.Requires = nil // an alias does not inherit the requirements of the dialect of its original
	conditions := slices.Concat(def.requirements, dialect.requirements)
	if conditions == nil {
		return
	}
	c := k.newContext(dialect, def.Decl.Name.Pos)
	root := newRef(def.Self, newUnknownType())
	c.bound[def.Self] = true
	c.ops[def.Self] = def
	c.anchor = newCall(builtin.TypeOf, root)
	c.addWitness(root.ty, c.anchor)
	s := c.instantiate(c.pos, def.signature, c.bindParams(def.signature, def.Vars), nil).scope
	s.allowsNewTypeVars = false
	s.names["root"] = root
	c.bindFlagNames(def, root, s)
	c.emitsTypeTests = true
	for _, condition := range conditions {
		t := c.evalAs(builtin.Bool, condition, s)
		c.endStatement(s)
		c.addImpliedGuard(condition.Pos, c.quantifyOverLanes(c.resolveTerm(t)))
	}
	def.Requires = c.guards[0].Expr
	for _, g := range c.guards[1:] {
		def.Requires = c.pool.Intern(Expr{Form: And, Kind: builtin.Bool, Args: []*Expr{def.Requires, g.Expr}})
	}
}

// bindFlagNames binds the name of each flag of def in s, to whether the op has that flag.
func (c *context) bindFlagNames(def *Def, op *term, s *scope) {
	for _, name := range def.listFlagNames() {
		flag := newLiteral(builtin.Flags, int(c.resolveFlag(c.pos, def, name, false)))
		s.names[name] = newCall(builtin.HasFlags, newCall(builtin.FlagsOf, op), flag)
	}
}
