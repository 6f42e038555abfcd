package draft

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/synth"
	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// instanceCount is the number of generated inputs on which two rules are compared.
const instanceCount = 16

// ruleFile generalizes the rules of a program by drafting from their instances.
type ruleFile struct {
	*session
	program *types.Program
	// instances has, for each rule, modules of IR with one function on which it fires.
	instances map[*types.Rule][]string
}

func (s *session) generalizeRuleFile(path string, content []byte) (drafts []Draft, err error) {
	program, err := gen.Load(gen.Text(path, string(content)))
	if err != nil {
		return nil, err
	}
	// A draft may use the file's own ops, but must not be checked together with its rules.
	s.library = newStandardLibrary(removeRules(program.Files), program)
	s.search = &synth.Search{Context: s.ctx, Semantics: s.library.semantics, BudgetPercent: s.search.BudgetPercent}
	f := &ruleFile{session: s, program: program, instances: map[*types.Rule][]string{}}
	selected := slices.DeleteFunc(interp.FilterInterpretable(program.Rules), func(rule *types.Rule) bool {
		isSelected := rule.Decl.Pos.File.Name == path
		if s.options.SelectRule != nil {
			isSelected = s.options.SelectRule(rule.Name, rule.Decl.Pos.File.Name)
		}
		return !isSelected || rule.Trusted != "" || rule.Decl.Suffix != ""
	})
	var replaced []string
	for _, rule := range selected {
		s.reportProgress(len(selected))
		if slices.Contains(replaced, rule.Name) || s.ctx.Err() != nil {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(selected), func(other *types.Rule) bool {
			return other == rule || slices.Contains(replaced, other.Name)
		})
		if d := f.generalizeRule(rule, others); d != nil {
			drafts = append(drafts, *d)
			replaced = append(replaced, d.Replaces...)
		}
	}
	return drafts, nil
}

// removeRules returns copies of files without their rules and examples.
func removeRules(files []*syntax.File) (copies []*syntax.File) {
	var filterDeclarations func(decls []*syntax.Decl) []*syntax.Decl
	filterDeclarations = func(decls []*syntax.Decl) (kept []*syntax.Decl) {
		for _, decl := range decls {
			if decl.Keyword == "foreach" {
				filtered := *decl
				filtered.Decls = filterDeclarations(decl.Decls)
				decl = &filtered
			}
			if !isRuleOrExample(decl) {
				kept = append(kept, decl)
			}
		}
		return kept
	}
	for _, file := range files {
		copies = append(copies, &syntax.File{
			Name:     file.Name,
			Text:     file.Text,
			Decls:    filterDeclarations(file.Decls),
			Embedded: file.Embedded,
			Origin:   file.Origin,
		})
	}
	return copies
}

func isRuleOrExample(decl *syntax.Decl) bool {
	return decl.Keyword == "rule" || decl.Keyword == "fold" || decl.Keyword == "example"
}

// generalizeRule returns a draft that is more general than rule, with the others that it covers too; or nil.
func (f *ruleFile) generalizeRule(rule *types.Rule, others []*types.Rule) *Draft {
	instances := f.listInstances(rule)
	if instances == nil {
		return nil
	}
	m, source := f.parseInstance(instances[0])
	examples, err := candidate.ReadPair(f.library.table, source, f.applyRules([]*types.Rule{rule}, instances[0]))
	if err != nil {
		return nil
	}
	d := f.draftExample(rule.Name, m, source, examples[0])
	if d.Err != nil {
		return nil
	}
	general, err := f.library.loadText(d.Name, d.Text)
	if err != nil || !f.coversRule(general.Rules, rule) || !f.isMoreGeneral(general, rule) {
		return nil
	}
	d.Replaces = []string{rule.Name}
	for _, other := range others {
		hasSameRoot := slices.ContainsFunc(general.Rules, func(form *types.Rule) bool {
			return form.Cases[0].Root.Code == other.Cases[0].Root.Code
		})
		if hasSameRoot && f.coversRule(general.Rules, other) {
			d.Replaces = append(d.Replaces, other.Name)
		}
	}
	return &d
}

// listInstances returns the examples of rule and generated inputs, as far as rule fires on them.
func (f *ruleFile) listInstances(rule *types.Rule) []string {
	instances, isKnown := f.instances[rule]
	if isKnown {
		return instances
	}
	for _, e := range f.program.Examples {
		if e.Fires && rule.MatchesName(e.Rule) {
			instances = append(instances, example.Dedent(e.Input))
		}
	}
	instances = append(instances, verify.Witnesses(f.program, rule, instanceCount)...)
	instances = slices.DeleteFunc(instances, func(instance string) bool {
		return f.applyRules([]*types.Rule{rule}, instance) == nil
	})
	f.instances[rule] = nil
	if len(instances) > 0 {
		f.instances[rule] = instances
	}
	return f.instances[rule]
}

// parseInstance returns the module of instance and its first function, which is nil if there is none.
func (f *ruleFile) parseInstance(instance string) (*module, *ir.Func) {
	m, err := f.parseModule("", []byte(instance))
	if err != nil || len(m.functions) == 0 {
		return nil, nil
	}
	return m, m.functions[0]
}

// applyRules returns the function of instance after one rewrite by rules, or nil if none fires.
func (f *ruleFile) applyRules(rules []*types.Rule, instance string) *ir.Func {
	_, function := f.parseInstance(instance)
	library, err := interp.Library(f.library.table, rules)
	if function == nil || err != nil {
		return nil
	}
	rewriteCount := 0
	rewriter := runtime.NewRewriter(runtime.Options{
		Enabled: func(name string) bool {
			return slices.ContainsFunc(rules, func(rule *types.Rule) bool { return rule.Name == name })
		},
		Allow: func() bool {
			rewriteCount++
			return rewriteCount == 1
		},
	}, library)
	if _, err := rewriter.Run(function); err != nil || rewriteCount == 0 {
		return nil
	}
	return function
}

// coversRule reports whether general rewrites every instance of special, into no more ops than special does.
func (f *ruleFile) coversRule(general []*types.Rule, special *types.Rule) bool {
	instances := f.listInstances(special)
	return instances != nil && !slices.ContainsFunc(instances, func(instance string) bool {
		result := f.applyRules(general, instance)
		return result == nil || result.Size() > f.applyRules([]*types.Rule{special}, instance).Size()
	})
}

// isMoreGeneral reports whether a rule of general fires on a generated input on which special does not.
func (f *ruleFile) isMoreGeneral(general *types.Program, special *types.Rule) bool {
	return slices.ContainsFunc(general.Rules, func(form *types.Rule) bool {
		return slices.ContainsFunc(verify.Witnesses(general, form, instanceCount), func(instance string) bool {
			return f.applyRules(general.Rules, instance) != nil && f.applyRules([]*types.Rule{special}, instance) == nil
		})
	})
}

// ReplaceRules returns the formatted rule file content with each of drafts in place of the rules that it replaces and
// of their examples. content must be the text that [Generalize] returned drafts for.
func ReplaceRules(content []byte, drafts []Draft) string {
	file, _ := syntax.Parse("", content)
	text := file.Text
	for _, decl := range slices.Backward(file.Decls) {
		index := slices.IndexFunc(drafts, func(d Draft) bool {
			return isRuleOrExample(decl) && slices.Contains(d.Replaces, decl.Name.DottedName())
		})
		if index < 0 {
			continue
		}
		replacement := ""
		if decl.Keyword != "example" && decl.Name.DottedName() == drafts[index].Name {
			replacement = drafts[index].Text
			if strings.HasPrefix(replacement, "dialect ") {
				_, replacement, _ = strings.Cut(replacement, "\n\n")
			}
		}
		text = text[:decl.Pos.Offset] + replacement + text[decl.End:]
	}
	return formatRuleText(text)
}
