package emit

import (
	"context"
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"
	gotypes "go/types"
	"maps"
	"path"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Check type-checks the new contents of the packages that change. It skips the root package, which only lists the
// others and would require loading all of them.
func (c *Change) Check(ctx context.Context) error {
	filesByPackage, changed := map[string][]string{}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(c.allFiles)) {
		pkg := path.Join(c.ImportPath, path.Dir(name))
		filesByPackage[pkg] = append(filesByPackage[pkg], name)
		if c.Write[name] != nil && pkg != c.ImportPath {
			changed[pkg] = true
		}
	}
	if len(changed) == 0 {
		return nil
	}
	importer, dependencies, err := c.parsePackages(filesByPackage, changed)
	if err != nil {
		return err
	}
	// Only the dependencies are loaded by the go command, which compiles each package that it loads.
	loaded, err := c.loadTypes(ctx, dependencies)
	if err != nil {
		return err
	}
	for _, pkg := range loaded {
		importer[pkg.PkgPath] = func() (*gotypes.Package, error) {
			if len(pkg.Errors) > 0 {
				return nil, pkg.Errors[0]
			}
			return pkg.Types, nil
		}
	}
	var group errgroup.Group
	group.SetLimit(goruntime.GOMAXPROCS(0))
	for pkg := range changed {
		group.Go(func() error {
			_, err := importer.Import(pkg)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("the generated code would not build (does go.mod require %s?):\n%w", modulePath, err)
	}
	return nil
}

// parsePackages parses the changed packages and the generated packages that they import. It returns an importer that
// type-checks them on demand, and the import paths of their other dependencies.
func (c *Change) parsePackages(
	filesByPackage map[string][]string, changed map[string]bool,
) (importer lazyImporter, dependencies []string, err error) {
	fset := token.NewFileSet()
	importer = lazyImporter{}
	for worklist := slices.Collect(maps.Keys(changed)); len(worklist) > 0; worklist = worklist[1:] {
		pkg := worklist[0]
		if filesByPackage[pkg] == nil {
			dependencies = append(dependencies, pkg)
		}
		if filesByPackage[pkg] == nil || importer[pkg] != nil {
			continue
		}
		var parsed []*ast.File
		for _, name := range filesByPackage[pkg] {
			file, err := goparser.ParseFile(fset, c.resolvePath(name), c.allFiles[name], goparser.SkipObjectResolution)
			if err != nil {
				return nil, nil, err
			}
			parsed = append(parsed, file)
			for _, spec := range file.Imports {
				worklist = append(worklist, strings.Trim(spec.Path.Value, `"`))
			}
		}
		config := &gotypes.Config{Importer: importer, IgnoreFuncBodies: !changed[pkg]}
		importer[pkg] = sync.OnceValues(
			func() (*gotypes.Package, error) { return config.Check(pkg, fset, parsed, nil) })
	}
	slices.Sort(dependencies)
	return importer, slices.Compact(dependencies), nil
}

// lazyImporter maps an import path to a function that returns the type information of the package.
type lazyImporter map[string]func() (*gotypes.Package, error)

func (importer lazyImporter) Import(path string) (*gotypes.Package, error) {
	if importer[path] == nil {
		return nil, fmt.Errorf("there is no package %s", path)
	}
	return importer[path]()
}
