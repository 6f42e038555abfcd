package opt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// ruleSet holds the rules that a run applies.
type ruleSet struct {
	// libraries is never empty, and the op table of the first is a superset of the others.
	libraries []*runtime.Library
	options   runtime.Options
	// loaded is the program of --rules, or nil.
	loaded *types.Program
}

func (s *ruleSet) getTable() *ir.Table { return s.libraries[0].Table }

func (t Tool) selectRules(f *flags, pass passKind) (*ruleSet, error) {
	s := &ruleSet{options: runtime.Options{FoldsOnly: pass == passInstSimplify, Verify: f.VerifyEach}}
	userLibrary := &runtime.Library{Table: t.Library.Table}
	if f.Rules != nil {
		var err error
		s.loaded, userLibrary, err = t.loadRuleFiles(f.Rules)
		if err != nil {
			return nil, err
		}
	}
	s.libraries = []*runtime.Library{userLibrary}
	if !f.NoBuiltins {
		s.libraries = append(s.libraries, t.Library)
	}
	if err := s.applyRuleFilters(f); err != nil || s.loaded == nil {
		return s, err
	}
	lintOptions := lint.Options{Libraries: s.libraries, Enabled: s.options.Enabled}
	return s, lint.CheckCycles(context.Background(), s.loaded, filterRulesOnDisk(s.loaded), lintOptions)
}

// applyRuleFilters applies --only and --disable.
func (s *ruleSet) applyRuleFilters(f *flags) error {
	if f.Only == nil && f.Disable == nil {
		return nil
	}
	names := s.listEnabledRules()
	for _, pattern := range slices.Concat(f.Only, f.Disable) {
		if !slices.ContainsFunc(names, func(name string) bool { return matchesAnyPattern([]string{pattern}, name) }) {
			return newUnknownRuleError(pattern, names)
		}
	}
	s.options.Enabled = func(name string) bool {
		return (f.Only == nil || matchesAnyPattern(f.Only, name)) && !matchesAnyPattern(f.Disable, name)
	}
	// Rules depend on the steps, so --only keeps them.
	s.options.StepEnabled = func(name string) bool { return !matchesAnyPattern(f.Disable, name) }
	return nil
}

func newUnknownRuleError(name string, names []string) error {
	for _, full := range names {
		declared, _, _ := strings.Cut(full, ".")
		names = append(names, declared)
	}
	return fmt.Errorf("no rule is named %s%s", name, syntax.SuggestName(name, names))
}

// listEnabledRules returns the names of the enabled rules.
func (s *ruleSet) listEnabledRules() []string {
	options := s.options
	if options.Enabled == nil {
		options.Enabled = func(string) bool { return true }
	}
	return runtime.NewRewriter(options, s.libraries...).Rules()
}

// matchesAnyPattern reports whether one of patterns matches name, or the foreach declaration that generated it.
func matchesAnyPattern(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern matches no rule
		return matches || strings.HasPrefix(name, pattern+".")
	})
}

func filterRulesOnDisk(program *types.Program) []*types.Rule {
	return slices.DeleteFunc(slices.Clone(program.Rules), func(r *types.Rule) bool { return r.Decl.Pos.File.Embedded })
}

// loadRuleFiles loads files, checks their rules and compiles them for the interpreter.
func (t Tool) loadRuleFiles(files []string) (*types.Program, *runtime.Library, error) {
	var sources []gen.Source
	if t.Source.Path != "" {
		sources = append(sources, t.Source)
	}
	for _, file := range files {
		sources = append(sources, gen.File(file))
	}
	program, err := gen.Load(sources...)
	if err != nil {
		return nil, nil, err
	}
	table, err := t.useGeneratedDefinitions(interp.Table(program))
	if err != nil {
		return nil, nil, err
	}
	rules := filterRulesOnDisk(program)
	// Checking computes the domains that the compiled rules test.
	options := verify.Options{OnVerdict: printProofWarning}
	if err := lint.CheckRules(context.Background(), program, rules, options); err != nil {
		return nil, nil, err
	}
	library, err := interp.Library(table, rules)
	return program, library, err
}

// useGeneratedDefinitions replaces the op definitions in loaded with the generated ones, which are faster.
// The built-in rules identify ops by opcode, so the opcodes must be equal.
func (t Tool) useGeneratedDefinitions(loaded *ir.Table) (*ir.Table, error) {
	for i, d := range t.Library.Table.Dialects {
		for k, def := range d.Ops {
			if i >= len(loaded.Dialects) || k >= len(loaded.Dialects[i].Ops) {
				return nil, errDefinitionMismatch
			}
			loadedDef := loaded.Dialects[i].Ops[k]
			if loadedDef.Spelling != def.Spelling || loadedDef.Code != def.Code {
				return nil, errDefinitionMismatch
			}
			*loadedDef = *def
		}
	}
	return loaded, nil
}

var errDefinitionMismatch = errors.New(
	"the op definitions differ from those that this command was built with; generate and build it again")

// loadProgramWithRule returns the program that defines the rule called name.
func (t Tool) loadProgramWithRule(s *ruleSet, name string) (*types.Program, error) {
	if s.loaded != nil && slices.ContainsFunc(s.loaded.Rules, func(r *types.Rule) bool { return r.MatchesName(name) }) {
		return s.loaded, nil
	}
	if t.Source.Path != "" {
		return gen.Load(t.Source)
	}
	return gen.Load(gen.Library())
}

func printProofWarning(verdict verify.Verdict) {
	if warning := verdict.FormatProofWarning(); warning != "" {
		fmt.Fprintln(os.Stderr, warning)
	}
}
