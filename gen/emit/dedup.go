package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir/domain"
)

// minOutlinedSize is the expression count from which the body of a loop over lanes becomes a function of the package.
// The cases of a rule differ in where they match their constants, but seldom in what they compute from them.
const minOutlinedSize = 40

// newKeyEncoder returns an encoder whose output, which starts with category, identifies a declaration in a package.
func newKeyEncoder(category string) *types.Encoder {
	enc := types.NewEncoder(
		func(enc *types.Encoder, def *types.Def) { enc.WriteInts(def.Dialect, int(def.Code)) },
		func(*types.Encoder, *types.Query) {}) // the called function already identifies the query
	enc.WriteString(category)
	return enc
}

// encodeCase returns the key of the function for c. It includes the declaration, which the function's comment quotes.
func encodeCase(c *plan.Case) *types.Encoder {
	pos := c.Source.Rule.Decl.Pos
	enc := newKeyEncoder("case")
	enc.WriteString(pos.File.Name)
	enc.WriteInts(pos.Offset, len(c.Steps))
	writeDomain(enc, c.Source.Domain)
	enc.WriteVars(c.Root, c.Swap)
	for _, s := range c.Steps {
		enc.WriteInts(int(gofunc.GetFailureOutcome(s)))
		enc.WriteExprs(s.Expr)
		enc.WriteVars(s.Var)
	}
	enc.WriteExprs(c.Results...)
	return enc
}

func writeDomain(enc *types.Encoder, table domain.Domain) {
	enc.WriteInts(len(table))
	for _, entry := range table {
		enc.WriteInts(int(entry))
	}
}

// declareOnce returns the name of the declaration with key. On first use it allocates a name that starts with
// baseName, and calls emit with it.
func (g *goPackage) declareOnce(key *types.Encoder, baseName string, emit func(name string)) string {
	name := g.declsByKey[string(key.Bytes)]
	if name == "" {
		name = g.names.allocateName(baseName)
		g.declsByKey[string(key.Bytes)] = name
		emit(name)
	}
	return name
}

// countNodes returns the size of e as a tree.
func countNodes(e *types.Expr) int {
	count := 1
	for _, arg := range e.Args {
		count += countNodes(arg)
	}
	return count
}

// outlineLaneBody returns a call of a function that evaluates body in one lane, or nil if body should stay inline.
func (f *matcherFile) outlineLaneBody(caller *exprEmitter, c *plan.Case, body *types.Expr) *jen.Statement {
	if countNodes(body) < minOutlinedSize {
		return nil
	}
	key := newKeyEncoder("lane")
	key.WriteExprs(body)
	name := f.declareOnce(key, "lane"+toExportedName(c.Source.Rule.Name), func(name string) {
		callee := newExprEmitter(f.program)
		params := []jen.Code{emitContextParam(), jen.Id(laneIndexName).Int()}
		for _, v := range key.FreeVars {
			params = append(params, callee.declareVar(v).Add(emitKindType(v.Kind)))
		}
		f.Line().Func().Id(name).Params(params...).Add(emitKindType(body.Kind)).Block(callee.emitFuncBody(body)...)
	})
	if caller.names[name] { // a local variable shadows the function
		return nil
	}
	args := []jen.Code{jen.Id(contextName), jen.Id(laneIndexName)}
	for _, v := range key.FreeVars {
		args = append(args, jen.Id(caller.varNames[v]))
	}
	return jen.Id(name).Call(args...)
}

// declareDomain returns the name of the package's variable that holds table.
func (f *matcherFile) declareDomain(table domain.Domain) string {
	const entriesPerLine = 18
	key := newKeyEncoder("domain")
	writeDomain(key, table)
	entries := make([]jen.Code, len(table))
	for i, entry := range table {
		entries[i] = jen.Lit(int(entry))
	}
	return f.declareOnce(key, "checkedDomain", func(name string) {
		f.Line().Var().Id(name).Op("=").Add(emitWrapped(emitTypeFor[domain.Domain](), entriesPerLine, entries))
	})
}
