package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
)

// standardLibrary holds the parsed standard definitions and what is derived from them.
type standardLibrary struct {
	files     []*syntax.File
	table     *ir.Table
	semantics *eval.Semantics
}

func newStandardLibrary(files []*syntax.File, program *types.Program) *standardLibrary {
	return &standardLibrary{files: files, table: interp.Table(program), semantics: eval.NewSemantics(program)}
}

var loadStandardLibrary = sync.OnceValues(func() (*standardLibrary, error) {
	program, err := gen.Load()
	if err != nil {
		return nil, err
	}
	return newStandardLibrary(program.Files, program), nil
})

// loadText type-checks the rule file source after the standard definitions.
func (l *standardLibrary) loadText(name, source string) (*types.Program, error) {
	file, errs := syntax.Parse(name+".rules", []byte(source))
	if err := errs.Err(); err != nil {
		return nil, err
	}
	file.Origin = syntax.UserOrigin
	program, errs := types.Check(append(slices.Clone(l.files), file))
	return program, errs.Err()
}

// formatDialect returns the declaration that a file with rule starts with.
func formatDialect(rule *candidate.Rule) string {
	if rule.GetDialect() == "llvm" {
		return ""
	}
	return "dialect " + rule.GetDialect() + ";\n\n"
}

// The timeouts of each query.
const (
	// pairProofTimeout is for the proof that a pair is valid. The proof of the general rule follows anyway.
	pairProofTimeout = 50 * time.Millisecond
	// retryProofTimeout is for a final rule that [verify.Check] only tested.
	retryProofTimeout = time.Second
)

// checkPair checks a rule at the types of its example, and explains a refutation.
func (j *job) checkPair(rule *candidate.Rule) (verify.Verdict, error) {
	declaration, err := rule.Format(j.name, candidate.Style{})
	if err != nil {
		return verify.Verdict{}, err
	}
	options := j.options.Verify
	options.Timeout = pairProofTimeout
	return j.checkDeclaration(formatDialect(rule)+declaration, options)
}

func (j *job) checkDeclaration(source string, options verify.Options) (verify.Verdict, error) {
	program, err := j.library.loadText(j.name, source)
	if err != nil {
		return verify.Verdict{}, err
	}
	verdict := verify.Check(j.ctx, program, program.Rules, options)[0]
	j.isAccepted[source] = !verdict.Wrong()
	return verdict, nil
}

// passesCheck reports whether rule can be written and passes the checker's tests.
func (j *job) passesCheck(rule *candidate.Rule) bool {
	declaration, err := rule.Format(j.name, candidate.Style{})
	if err != nil {
		return false
	}
	source := formatDialect(rule) + declaration
	if isAccepted, isKnown := j.isAccepted[source]; isKnown {
		return isAccepted
	}
	options := j.options.Verify
	options.SkipProof, options.SkipExplanations = true, true
	verdict, err := j.checkDeclaration(source, options)
	return err == nil && !verdict.Wrong()
}

// isLikelyValid tests rule on the evaluator, or with the checker if it cannot be evaluated.
func (j *job) isLikelyValid(rule *candidate.Rule) bool {
	if isEvaluable(rule) {
		if isValid, isEvaluated := j.search.TestRule(rule); isEvaluated {
			return isValid
		}
	}
	return j.passesCheck(rule)
}

// provedRule is a rule, or a foreach over its sibling forms, that passed the proof and whose example ran.
type provedRule struct {
	declaration string
	// example is the declaration of the example, with its output.
	example string
	verdict verify.Verdict
}

// proveDeclaration proves declaration, which is the text of rule and its siblings, and runs the example on it.
func (j *job) proveDeclaration(rule *candidate.Rule, declaration string) (*provedRule, error) {
	if err := j.failures[declaration]; err != nil {
		return nil, err
	}
	proved, err := j.runExampleAndProof(rule, declaration)
	j.failures[declaration] = err
	return proved, err
}

func (j *job) runExampleAndProof(rule *candidate.Rule, declaration string) (*provedRule, error) {
	head := formatDialect(rule) + declaration + "\n"
	program, err := j.library.loadText(j.name, head+"example fires "+j.name+": "+example.Quote(j.exampleInput, 1)+";\n")
	if err != nil {
		return nil, err
	}
	results := example.Run(program, program.Examples)
	if failure := results[0].Err; failure != nil {
		return nil, errors.New(cmp.Or(failure.Detail, "the rule does not fire on the source function: "+declaration))
	}
	// The short timeout of Check proves most rules, and spends little on the widths that no timeout would prove.
	longer := j.options.Verify
	longer.Timeout = cmp.Or(longer.Timeout, retryProofTimeout)
	verdicts := verify.Check(j.ctx, program, program.Rules, j.options.Verify)
	for i, verdict := range verdicts {
		if verdict.Status == verify.Tested && !j.options.Verify.SkipProof {
			verdicts[i] = verify.Prove(j.ctx, program, program.Rules[i:i+1], longer)[0]
		}
		if verdicts[i].Status == verify.Tested {
			break
		}
	}
	if index := slices.IndexFunc(verdicts, verify.Verdict.Wrong); index >= 0 {
		return nil, describeFailure(verdicts[index])
	}
	// Only a rule that removes no op can apply to its own result forever.
	if !removesOps(rule) {
		if err := lint.CheckCycles(j.ctx, program, program.Rules, lint.Options{Options: j.options.Verify}); err != nil {
			return nil, err
		}
	}
	weakest := max(0, slices.IndexFunc(verdicts, func(v verify.Verdict) bool { return v.Status != verify.Proved }))
	filled := example.FillOutputs(program.Examples[0].Decl.Pos.File, results)
	return &provedRule{declaration: declaration, example: filled[len(head):], verdict: verdicts[weakest]}, nil
}

func removesOps(rule *candidate.Rule) bool {
	countOps := func(root candidate.NodeID) int {
		return len(rule.FilterKind(rule.ListReachable(root), candidate.Operation))
	}
	return countOps(rule.Target) < countOps(rule.Source)
}

// describeFailure returns the error for a verdict that is wrong, without the location in the temporary rule file.
func describeFailure(verdict verify.Verdict) error {
	diagnostic := verdict.Diagnostic()
	if diagnostic == nil {
		return errors.New(verdict.String())
	}
	details := strings.TrimRight("\n"+diagnostic.Detail, "\n")
	if verdict.Status != verify.Refuted {
		return errors.New(diagnostic.Message + details)
	}
	_, difference, _ := strings.Cut(diagnostic.Message, ": ")
	return fmt.Errorf("%w: %s%s", ErrInvalidPair, difference, strings.ReplaceAll(details, "\n", "\n  "))
}
