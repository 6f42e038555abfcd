package emit

import (
	"context"
	"fmt"
	gotypes "go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
)

// CheckQueries verifies that each external query of p names a Go function with the signature that the query declares.
func (d OutputDirectory) CheckQueries(ctx context.Context, p *types.Program) error {
	isBuiltin := func(q *types.Query) bool { return q.Func.ID != builtin.External }
	external := slices.DeleteFunc(slices.Clone(p.Queries), isBuiltin)
	if len(external) == 0 {
		return nil
	}
	var patterns []string
	for _, q := range external {
		patterns = append(patterns, "pattern="+q.Func.GoPackage)
	}
	loaded, err := d.loadTypes(ctx, patterns)
	if err != nil {
		return err
	}
	var errs syntax.Errors
	for _, q := range external {
		if err := checkExternalFunc(q.Func, loaded); err != nil {
			errs = append(errs, syntax.Errorf(q.Decl.Name.Pos, "%v", err))
		}
	}
	return errs.Err()
}

// loadTypes loads the type information of the packages that match patterns in the module of d.
func (d OutputDirectory) loadTypes(ctx context.Context, patterns []string) ([]*packages.Package, error) {
	config := &packages.Config{Context: ctx, Dir: d.ModuleDir, Mode: packages.NeedName | packages.NeedTypes}
	return packages.Load(config, patterns...)
}

func checkExternalFunc(f *builtin.Func, loaded []*packages.Package) error {
	i := slices.IndexFunc(loaded, func(pkg *packages.Package) bool { return pkg.PkgPath == f.GoPackage })
	if i < 0 {
		return fmt.Errorf("there is no Go package %s", f.GoPackage)
	}
	if errs := loaded[i].Errors; len(errs) > 0 {
		return fmt.Errorf("cannot load the Go package %s: %w", f.GoPackage, errs[0])
	}
	pkg := loaded[i].Types
	function, ok := pkg.Scope().Lookup(f.GoName).(*gotypes.Func)
	if !ok || !function.Exported() {
		suggestion := syntax.SuggestName(f.GoName, pkg.Scope().Names())
		return fmt.Errorf("%s has no exported function %s%s", pkg.Path(), f.GoName, suggestion)
	}
	var params []string
	for _, kind := range f.Params {
		params = append(params, gofunc.TypeOf(kind).String())
	}
	signature := function.Signature()
	expected := fmt.Sprintf("func(%s) %s", strings.Join(params, ", "), gofunc.TypeOf(f.Result))
	actual := fmt.Sprintf("func(%s) %s", formatTuple(signature.Params()), formatTuple(signature.Results()))
	if actual != expected || signature.Variadic() {
		return fmt.Errorf("%s.%s is %s, but the query %s needs %s", pkg.Name(), f.GoName, actual, f.Name, expected)
	}
	return nil
}

// formatTuple lists the types of tuple. The packages of this module are qualified by their path within it.
func formatTuple(tuple *gotypes.Tuple) string {
	qualify := func(p *gotypes.Package) string { return strings.TrimPrefix(p.Path(), modulePath+"/") }
	var names []string
	for v := range tuple.Variables() {
		names = append(names, gotypes.TypeString(v.Type(), qualify))
	}
	return strings.Join(names, ", ")
}
