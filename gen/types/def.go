package types

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/mlir"
)

// flattenedDecl is a declaration merged with the classes that it inherits from.
type flattenedDecl struct {
	params, where []*syntax.Expr
	returns       *syntax.Expr
	// lets holds the last definition of each field. sets holds the union of all lists for flags and for traits.
	lets map[string]*syntax.Let
	sets map[string][]*syntax.Expr
	// requirements holds the values of all `requires` fields.
	requirements []*syntax.Expr
}

func (c *context) inheritFields(d *syntax.Decl, r *flattenedDecl, depth int) {
	for _, parent := range d.Parents {
		class := c.findClass(parent)
		if class == nil {
			c.failAt(parent.Pos, "unknown class %s%s", parent.Source(),
				syntax.SuggestName(parent.DottedName(), c.listVisibleNames(parent.Pos).classes))
		}
		c.steps++
		if depth > maxInliningDepth || c.steps > maxExpansionSteps {
			c.failAt(parent.Pos, "%s inherits from itself", class.Name.Text)
		}
		c.inheritFields(class, r, depth+1)
	}
	if d.Params != nil {
		r.params = d.Params
	}
	if d.Returns != nil {
		r.returns = d.Returns
	}
	r.where = append(r.where, d.Where...)
	for _, let := range d.Lets {
		r.lets[let.Name.Text] = let
		if let.Name.Text == "requires" {
			r.requirements = append(r.requirements, let.Value)
		}
		if name := let.Name.Text; name == "flags" || name == "traits" {
			if let.Value.Kind != syntax.List {
				c.failAt(let.Value.Pos, "expected a list, as in [a, b]")
			}
			r.sets[name] = append(r.sets[name], let.Value.Args...)
		}
	}
}

func (c *context) flattenDecl(d *syntax.Decl) *flattenedDecl {
	r := &flattenedDecl{lets: map[string]*syntax.Let{}, sets: map[string][]*syntax.Expr{}}
	c.inheritFields(d, r, 0)
	return r
}

// checkFieldNames fails if r has a field that is not in known.
func (c *context) checkFieldNames(r *flattenedDecl, known ...string) {
	for _, name := range listSortedKeys(r.lets) {
		if !slices.Contains(known, name) {
			c.failAt(r.lets[name].Name.Pos, "there is no field %s here%s", name, syntax.SuggestName(name, known))
		}
	}
}

func (c *context) getStringField(r *flattenedDecl, field, otherwise string) string {
	let := r.lets[field]
	if let == nil {
		return otherwise
	}
	if let.Value.Kind != syntax.String {
		c.failAt(let.Value.Pos, "expected a string")
	}
	return let.Value.Text
}

func (c *context) getBoolField(r *flattenedDecl, field string) bool {
	let := r.lets[field]
	if let != nil && !slices.Contains([]string{"0", "1", "false", "true"}, let.Value.Text) {
		c.failAt(let.Value.Pos, "expected 0 or 1")
	}
	return let != nil && (let.Value.Text == "1" || let.Value.Text == "true")
}

func (k *checker) checkDef(d *syntax.Decl, dialect *Dialect) {
	def := &Def{Decl: d}
	if !k.recoverError(func() { k.newContext(dialect, d.Name.Pos).defineOp(def) }) {
		k.invalidNames[d.Name.Text], k.invalidNames[dialect.Name+"."+d.Name.Text] = true, true
		return
	}
	dialect.Defs, k.program.Defs = append(dialect.Defs, def), append(k.program.Defs, def)
	name := dialect.Name + "." + def.Name
	ops := k.getNamespace(d.Pos).ops
	ops[name] = &opRef{Def: def}
	for i := range def.Results {
		if len(def.Results) > 1 {
			ops[name+"."+def.Results[i].Name] = &opRef{Def: def, result: i, projected: true}
		}
	}
}

func (c *context) defineOp(def *Def) {
	d := def.Decl
	r := c.flattenDecl(d)
	if d.Body != nil {
		c.defineAlias(def, r)
	} else {
		c.defineOriginal(def, r)
	}
	def.Decl = d
	def.Name = d.Name.Text
	def.Dialect = c.dialect.Index
	def.requirements = slices.Concat(def.requirements, r.requirements)
	c.checkRequirements(def, c.dialect)
	spelling := def.Name
	if c.dialect.Prefix != "" {
		spelling = c.dialect.Prefix + "." + def.Name
	}
	def.Spelling, def.Format = c.getStringField(r, "spelling", spelling), c.getStringField(r, "assemblyFormat", "")
	if let := r.lets["assemblyFormat"]; let != nil {
		c.checkFormat(def, let.Value.Pos)
	}
}

func (c *context) checkFormat(def *Def, pos syntax.Pos) {
	op := def.OpDef
	if def.InferType != nil {
		op.Infer = func(*ir.Op) *ir.Type { return nil } // only its presence matters
	}
	if err := mlir.CheckFormat(&op); err != nil {
		c.failAt(pos, "%v", err)
	}
}

func (c *context) defineAlias(def *Def, r *flattenedDecl) {
	target := def.Decl.Body
	op := c.findOp(target)
	if op == nil || op.projected {
		c.failUnknownCallee(&syntax.Expr{Pos: target.Pos, Head: target}, target.DottedName(), "expected an op")
	}
	if r.params != nil || r.returns != nil {
		c.failAt(def.Decl.Name.Pos, "an alias has the signature of its original")
	}
	c.checkFieldNames(r, "flags", "spelling", "assemblyFormat", "hasFolder", "requires")
	*def = *op.Def
	if r.where != nil { // an alias may accept fewer types
		narrower := *op.signature
		narrower.where = slices.Concat(narrower.where, r.where)
		def.signature = &narrower
		c.deriveTypeRules(def)
	}
	if r.lets["flags"] != nil {
		def.Flags = 0
		for _, name := range r.sets["flags"] {
			def.Flags |= c.resolveFlag(name.Pos, op.Origin, name.DottedName(), true)
		}
	}
	if r.lets["hasFolder"] != nil {
		def.Traits &^= ir.HasFolder
		if c.getBoolField(r, "hasFolder") {
			def.Traits |= ir.HasFolder
		}
	}
}

var (
	traits  = map[string]ir.Traits{"Lanewise": ir.Lanewise, "Commutative": ir.Commutative}
	effects = map[string]ir.Effects{
		"Pure":       0,
		"Reads":      ir.Reads,
		"Writes":     ir.Writes,
		"Stays":      ir.HasSideEffects,
		"Terminator": ir.IsTerminator,
	}
)

func (c *context) defineOriginal(def *Def, r *flattenedDecl) {
	def.Origin, def.Name = def, def.Decl.Name.Text
	def.signature = c.parseSignature(r.params, r.returns, r.where)
	fields := []string{
		"traits", "hasFolder", "flags", "value", "semantics", "poison", "ub", "requires", "spelling", "assemblyFormat",
	}
	for _, result := range def.signature.results {
		if result.kind != builtin.Value {
			c.failAt(result.pos, "the result of an op is a value of some type")
		}
		def.Results = append(
			def.Results,
			ir.Result{
				Name:    result.name,
				TypeVar: formatTypeVar(result.typ),
				Code:    ir.Opcode(len(c.program.Codes) + len(def.Results)),
			},
		)
		fields = append(fields, result.name)
	}
	c.checkFieldNames(r, fields...)
	c.defineParams(def)
	c.defineTraitsAndFlags(def, r)
	inst := c.deriveTypeRules(def)
	c.checkLaneSemantics(def, r, inst)
	c.checkSemantics(def, r.lets["semantics"], inst)
	def.Code = ir.Opcode(len(c.program.Codes))
	for range max(len(def.Results), 1) {
		c.program.Codes = append(c.program.Codes, def)
	}
}

// formatTypeVar returns the type expression t in the syntax of [ir.Param.TypeVar], or "" if it has none.
func formatTypeVar(t *syntax.Expr) string {
	switch {
	case t == nil:
	case t.Kind == syntax.Name:
		return t.Text
	case t.Kind == syntax.Call && len(t.Args) == 1 && (t.Head.Text == "bool" || t.Head.Text == "elem") &&
		t.Args[0].Kind == syntax.Name:
		return t.Head.Text + "(" + t.Args[0].Text + ")"
	}
	return ""
}

// defineParams sets def.Params and def.Vars from the signature.
func (c *context) defineParams(def *Def) {
	for _, p := range def.signature.params {
		kind, ok := p.getParamKind()
		isPred := func(k ir.ParamKind) bool { return k == ir.IntPred || k == ir.FloatPred }
		clash := func(q ir.Param) bool {
			return q.Kind == kind && kind != ir.Operand || q.Kind == ir.Operands && kind == ir.Operand ||
				isPred(q.Kind) && isPred(kind)
		}
		if !ok || slices.ContainsFunc(def.Params, clash) {
			c.failAt(p.pos,
				"an op has operands, then at most one `values`, and at most one each of pred, type, list and nat")
		}
		def.Params = append(def.Params, ir.Param{Name: p.name, Kind: kind, TypeVar: formatTypeVar(p.typ)})
		def.Vars = append(def.Vars, &Var{Name: p.name, Kind: p.kind})
	}
	def.Self = &Var{Name: "self", Kind: builtin.Value}
}

func (c *context) defineTraitsAndFlags(def *Def, r *flattenedDecl) {
	stated := false
	for _, name := range r.sets["traits"] {
		trait, isTrait := traits[name.DottedName()]
		effect, isEffect := effects[name.DottedName()]
		if !isTrait && !isEffect {
			c.failAt(name.Pos, "unknown trait%s",
				syntax.SuggestName(name.DottedName(), append(listSortedKeys(traits), listSortedKeys(effects)...)))
		}
		def.Traits = def.Traits | trait
		def.Effects = def.Effects | effect
		stated = stated || isEffect
	}
	if !stated {
		def.Effects = ir.AnyEffect
	}
	if c.getBoolField(r, "hasFolder") {
		def.Traits |= ir.HasFolder
	}
	if n, _ := def.Arity(); def.Is(ir.Commutative) && n < 2 {
		c.failAt(def.Decl.Name.Pos, "a Commutative op has at least two operands")
	}
	for _, name := range r.sets["flags"] {
		if name.Kind != syntax.Name {
			c.failAt(name.Pos, "expected the name of a flag")
		}
		if !slices.Contains(ir.FlagNames[:], name.Text) && !slices.Contains(def.UserFlags, name.Text) {
			def.UserFlags = append(def.UserFlags, name.Text)
			if ir.FirstUserFlag<<(len(def.UserFlags)-1) == 0 {
				c.failAt(name.Pos, "an op has at most %d custom flags", len(def.UserFlags)-1)
			}
			c.getNamespace(name.Pos).flagAndDialectNames[name.Text] = true
		}
		def.Flags |= c.resolveFlag(name.Pos, def, name.Text, false)
	}
}

func (d *Def) listFlagNames() []string {
	return append(strings.Fields(d.Origin.Flags.String()), d.UserFlags...)
}

// bindParams returns a term for each of vars, the parameters of sig, and makes each the witness of its own type.
func (c *context) bindParams(sig *signature, vars []*Var) []*term {
	args := make([]*term, len(vars))
	for i, v := range vars {
		args[i], c.bound[v] = newRef(v, sig.params[i].newType()), true
		switch v.Kind {
		case builtin.Value:
			c.addWitness(args[i].ty, newCall(builtin.TypeOf, args[i]))
			if c.anchor == nil {
				c.anchor = newCall(builtin.TypeOf, args[i])
			}
		case builtin.Type:
			c.addWitness(args[i].ty, args[i])
		}
	}
	return args
}

// deriveTypeRules sets def.InferType and def.ValidTypes from the signature, and returns its instance.
func (c *context) deriveTypeRules(def *Def) instance {
	sig := def.signature
	c.emitsTypeTests = true
	c.inDefinition = true
	c.bound[def.Self] = true
	self := newRef(def.Self, newUnknownType())
	args := c.bindParams(sig, def.Vars)
	hasOperand := c.anchor != nil
	if !hasOperand {
		c.anchor = newCall(builtin.TypeOf, self)
	}
	inst := c.instantiate(def.Decl.Name.Pos, sig, args, nil)
	if len(sig.results) > 0 {
		ty := inst.evalResultType(sig.result)
		if shape := ty.shape.findRoot(); hasOperand && ty.hasKnownElem() &&
			(shape.witness != nil || shape.Class != Vector) {
			def.InferType = c.resolveTerm(c.buildTypeTerm(sig.result.pos, ty))
		}
		c.addWitness(self.ty, newCall(builtin.TypeOf, self))
		c.unifyTypes(sig.result.pos, ty, self.ty)
	}
	for _, w := range sig.where {
		if w.Kind != syntax.Typed && !c.isShapeConstraint(w) {
			c.requireTest(w.Pos, c.evalAs(builtin.Bool, w, inst.scope))
		}
	}
	var valid *term
	for _, test := range c.requiredTests {
		valid = newAnd(valid, test)
	}
	if valid != nil {
		def.ValidTypes = c.resolveTerm(valid)
	}
	c.requiredTests = nil
	c.emitsTypeTests = false
	inst.scope.allowsNewTypeVars = false
	c.bindFlagNames(def, self, inst.scope)
	return inst
}
