// Package draft generalizes an example of a fold, a pair of functions or a rule, into a checked rule with symbolic
// constants, a guard and an example.
package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/synth"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// ErrInvalidPair is wrapped by the error of a pair whose target does not refine its source.
var ErrInvalidPair = errors.New("the target does not refine the source")

// Options configures [Generalize]. The zero value is the default.
type Options struct {
	// BudgetPercent scales the work that the search may do for one pair. Work is counted in evaluation steps, so the
	// result does not depend on the machine. 0 means 100.
	BudgetPercent int
	// NoSiblings omits the sibling forms, so that each draft is one rule and never a foreach.
	NoSiblings bool
	// Shrinks writes `shrinks rule` instead of oneUse guards, where the result has fewer ops than the pattern.
	Shrinks bool
	// SelectRule selects the rules of a rule file and of the files that it includes, by their name and the path of
	// their file. The default selects the rules of the file itself.
	SelectRule func(name, path string) bool
	// Progress, if it is set, is called before each pair or rule with the number of all of them.
	Progress func(total int)
	// Verify configures the checker.
	Verify verify.Options
}

// Draft is the result for one pair of functions, or for one rule of a rule file.
type Draft struct {
	// Name is the name of the rule.
	Name string
	// Rule is the formatted declaration, without comments. Equal rules differ only in Name.
	Rule string
	// Text is a formatted rule file: comments on the guard and on what stayed concrete, Rule, and an example.
	Text string
	// Status is the checker's verdict on Rule.
	Status verify.Status
	// ConcreteParts lists the constants and types that could not be generalized.
	ConcreteParts []string
	// Replaces names the rules of a rule file that Rule covers. The first is the one that it was drafted from.
	Replaces []string
	// Err is why there is no rule, such as the counterexample of an invalid pair. If it is set, only Name is too.
	Err error
}

// IsRuleFile reports whether [Generalize] reads the file at path as rules and not as IR.
func IsRuleFile(path string) bool { return filepath.Ext(path) == ".rules" }

// Generalize drafts rules from content, which is the text of the file at path.
//
// For LLVM IR or MLIR it returns a draft for each pair of functions @srcSUFFIX and @tgtSUFFIX, named after path and
// SUFFIX. For a rule file it returns a draft for each rule that has a more general form.
//
// It is safe for concurrent use. The error is for the whole input, or from ctx.
func Generalize(ctx context.Context, path string, content []byte, options Options) ([]Draft, error) {
	library, err := loadStandardLibrary()
	if err != nil {
		return nil, err
	}
	search := &synth.Search{
		Context:       ctx,
		Semantics:     library.semantics,
		BudgetPercent: cmp.Or(options.BudgetPercent, 100),
	}
	s := &session{ctx: ctx, options: options, library: library, search: search}
	var drafts []Draft
	if IsRuleFile(path) {
		drafts, err = s.generalizeRuleFile(path, content)
	} else {
		drafts, err = s.generalizePairs(path, content)
	}
	return drafts, cmp.Or(ctx.Err(), err)
}

// session is one call of [Generalize].
type session struct {
	ctx     context.Context
	options Options
	library *standardLibrary
	search  *synth.Search
}

func (s *session) reportProgress(total int) {
	if s.options.Progress != nil {
		s.options.Progress(total)
	}
}

func (s *session) parseModule(path string, content []byte) (*module, error) {
	parsed, err := formats.Of(path, content).Parse(path, content, text.Options{Table: s.library.table, Jobs: 1})
	if err != nil {
		return nil, err
	}
	return newModule(path, content, parsed.Funcs()), nil
}

func (s *session) generalizePairs(path string, content []byte) (drafts []Draft, err error) {
	m, err := s.parseModule(path, content)
	if err != nil {
		return nil, err
	}
	sources := slices.DeleteFunc(slices.Clone(m.functions), func(f *ir.Func) bool {
		return !strings.HasPrefix(f.Name, "src")
	})
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s has no function @src", path)
	}
	chooseName := func(suffix string) string {
		base := toIdentifier(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + suffix)
		name := base
		for i := 2; slices.ContainsFunc(drafts, func(d Draft) bool { return d.Name == name }); i++ {
			name = base + "_" + strconv.Itoa(i)
		}
		return name
	}
	for _, source := range sources {
		s.reportProgress(len(sources))
		suffix := strings.TrimPrefix(source.Name, "src")
		addDraft := func(d Draft) {
			if d.Err != nil {
				d.Err = fmt.Errorf("%s:%d: error: @%s: %w", path, m.findFirstLine(source), source.Name, d.Err)
			}
			drafts = append(drafts, d)
		}
		examples, err := s.readPair(m, source, "tgt"+suffix)
		if err != nil {
			addDraft(Draft{Name: chooseName(suffix), Err: err})
		}
		for _, example := range examples {
			addDraft(s.draftExample(chooseName(suffix), m, source, example))
		}
		if s.ctx.Err() != nil {
			break
		}
	}
	return drafts, nil
}

func (s *session) readPair(m *module, source *ir.Func, targetName string) ([]candidate.Example, error) {
	index := slices.IndexFunc(m.functions, func(f *ir.Func) bool { return f.Name == targetName })
	if index < 0 {
		return nil, fmt.Errorf("there is no function @%s", targetName)
	}
	return candidate.ReadPair(s.library.table, source, m.functions[index])
}

var nonIdentifierPattern = regexp.MustCompile(`[^A-Za-z0-9]+`)

// toIdentifier returns a valid rule name that resembles name.
func toIdentifier(name string) string {
	name = strings.Trim(nonIdentifierPattern.ReplaceAllString(name, "_"), "_")
	if _, errs := syntax.Parse("", []byte("rule "+name+": x => x;")); len(errs) > 0 {
		return "rule_" + name
	}
	return name
}
