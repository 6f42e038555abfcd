package draft

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/synth"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
)

// job generalizes one example.
type job struct {
	*session
	name string
	// exampleInput is the IR on which the drafted rule must fire.
	exampleInput string
	// isAccepted and failures cache the results of the check and of the proof, by declaration.
	isAccepted map[string]bool
	failures   map[string]error
}

// proposal is a generalization that has not been proved yet.
type proposal struct {
	rule *candidate.Rule
	// coverage is that of a learned guard, or nil.
	coverage *synth.Coverage
	// isStated means that the guard is the precondition that the pair states.
	isStated bool
}

// exactTypes keeps all types of the example.
var exactTypes = candidate.TypeLevel{TiesTypes: true, FixesShapes: true, FixesLaneTypes: true}

// typeLevels are tried in order, from the most general.
var typeLevels = []candidate.TypeLevel{
	{}, {TiesTypes: true}, {TiesTypes: true, FixesShapes: true}, {TiesTypes: true, FixesLaneTypes: true}, exactTypes,
}

func withTypeLevel(rule *candidate.Rule, level candidate.TypeLevel) *candidate.Rule {
	rule = rule.Clone()
	rule.TypeLevel = level
	return rule
}

// draftExample returns the most general rule for example that passes the proof. source is its function in m.
func (s *session) draftExample(name string, m *module, source *ir.Func, example candidate.Example) Draft {
	j := &job{session: s, name: name, isAccepted: map[string]bool{}, failures: map[string]error{}}
	parameters, err := s.bindSymbolicParameters(example, source)
	if err != nil {
		return Draft{Name: name, Err: err}
	}
	j.exampleInput = m.formatExample(source, parameters.constants, parameters.omittedOps)
	areFactsComplete := example.AddFacts()
	example.TypeLevel = exactTypes
	var stated *candidate.Rule
	if parameters.constants != nil {
		stated = example.Clone()
	}
	concrete := instantiateSymbols(example.Rule)
	if err := j.validatePair(stated, concrete); err != nil {
		if !areFactsComplete && errors.Is(err, ErrInvalidPair) {
			err = fmt.Errorf("a condition of the source has no equivalent guard, and without it %w", err)
		}
		return Draft{Name: name, Err: err}
	}
	concrete = j.pruneExample(concrete)
	for next := range j.generateProposals(stated, concrete) {
		var d Draft
		d, err = j.finishProposal(next)
		if err == nil {
			return d
		}
		if j.ctx.Err() != nil {
			break
		}
	}
	return Draft{Name: name, Err: cmp.Or(j.ctx.Err(), err)}
}

// validatePair checks the pair at its own types: for all values of its symbolic parameters if stated is not nil and
// can be written, and otherwise for the constants of concrete, lane by lane if they differ.
func (j *job) validatePair(stated, concrete *candidate.Rule) error {
	if stated != nil {
		if verdict, err := j.checkPair(stated); err == nil && verdict.Status == verify.Refuted {
			return describeFailure(verdict)
		}
	}
	for _, instance := range j.splitLanes(concrete) {
		verdict, err := j.checkPair(instance)
		if err != nil {
			return err
		}
		// The checker may lack the example's types, and yet cover a more general rule.
		if verdict.Wrong() && verdict.Status != verify.Unmatched {
			return describeFailure(verdict)
		}
	}
	return nil
}

// generateProposals yields generalizations of concrete, the most general first, and last concrete itself.
func (j *job) generateProposals(stated, concrete *candidate.Rule) iter.Seq[proposal] {
	return func(yield func(proposal) bool) {
		learned := j.learnProposals(concrete)
		if stated != nil {
			// A learned guard replaces the stated precondition only if it is at least as weak.
			for _, next := range learned {
				if next.coverage.Accepted == next.coverage.Valid && !yield(next) {
					return
				}
			}
			if !yield(proposal{rule: j.pruneFacts(stated), isStated: true}) {
				return
			}
		}
		for _, next := range learned {
			if !yield(next) {
				return
			}
		}
		for _, rule := range j.guessRules(concrete) {
			if !yield(proposal{rule: rule}) {
				return
			}
		}
		_ = yield(proposal{rule: replaceSpecialLiterals(concrete)}) && yield(proposal{rule: concrete})
	}
}

// finishProposal proves the proposal at the most general types that pass, with the refinements that pass.
func (j *job) finishProposal(next proposal) (d Draft, err error) {
	for _, level := range typeLevels {
		rule, ok := j.fitTypes(withTypeLevel(next.rule, level))
		if !ok {
			continue
		}
		refined := j.refineRule(rule)
		for _, forms := range [][]*candidate.Rule{j.listSiblings(refined), {refined}, {stripResultFlags(rule)}} {
			var proved *provedRule
			proved, err = j.proveForms(forms)
			if err == nil {
				return j.formatDraft(next, forms[0], proved), nil
			}
		}
	}
	return d, cmp.Or(err, errors.New("no rule passes the check"))
}

// fitTypes returns rule, with a minimum width if it needs one, and whether that passes the check without result flags.
func (j *job) fitTypes(rule *candidate.Rule) (*candidate.Rule, bool) {
	if j.passesCheck(stripResultFlags(rule)) {
		return rule, true
	}
	if rule.FixesLaneTypes || !rule.TiesTypes {
		return nil, false
	}
	for _, restricted := range synth.ListMinimumWidthVariants(rule) {
		if j.passesCheck(stripResultFlags(restricted)) {
			return restricted, true
		}
	}
	return nil, false
}
