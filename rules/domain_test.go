package rules_test

import (
	"flag"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

var domainSeed = flag.Uint64(
	"domain-seed",
	1,
	"the seed of the types and values in TestRulesPreserveValuesAtRandomTypes",
)

// TestRulesPreserveValuesAtRandomTypes applies each rule with the generated matcher, and evaluates the function before
// and after with the constant folder. It uses the checker only to produce the functions.
func TestRulesPreserveValuesAtRandomTypes(t *testing.T) {
	const minComparedPercent = 50
	program, err := gen.Load(gen.File("all.rules"))
	if err != nil {
		t.Fatal(err)
	}
	ruleNames := map[string]bool{}
	for _, rule := range program.Rules {
		ruleNames[rule.Name] = true
	}
	isConstantFold := func(name string) bool { return !ruleNames[name] }
	comparer := valueComparer{
		random: search.Random(*domainSeed),
		folder: runtime.NewRewriter(
			runtime.Options{Enabled: isConstantFold, StepEnabled: rejectName},
			generated.Library,
		),
	}
	firedCount, comparedCount := 0, 0
	for _, rule := range program.Rules {
		if rule.Trusted != "" {
			continue
		}
		module := verify.SampleRandomWitness(program, rule, comparer.random.Uint64())
		hasFired, comparisonCount, err := comparer.compareValues(rule, module)
		if err != nil {
			t.Errorf("%s with -domain-seed %d: %v\n%s", rule.Name, *domainSeed, err, module)
		}
		if hasFired {
			firedCount++
		}
		comparedCount += min(comparisonCount, 1)
	}
	t.Logf("of %d rules, %d fired and %d were compared", len(program.Rules), firedCount, comparedCount)
	if 100*comparedCount < minComparedPercent*len(program.Rules) {
		t.Errorf("expected at least %d%% of the rules to be compared", minComparedPercent)
	}
}

func rejectName(string) bool { return false }

// valueComparer evaluates functions at random arguments.
type valueComparer struct {
	random search.Random
	folder *runtime.Rewriter
}

// inexactAnnotation matches the flags that permit another result, and the attributes that the arguments do not honor.
var inexactAnnotation = regexp.MustCompile(`\b(fast|reassoc|arcp|contract|afn|nsz|nofpclass|freeze|undef)\b`)

// compareValues applies rule to the function in module, and returns an error if that changes a result that is not
// poison. It skips a module that is empty, inexact or invalid.
func (c *valueComparer) compareValues(rule *types.Rule, module string) (hasFired bool, comparisonCount int, err error) {
	const trialCount = 32
	before, after := parseOnlyFunc(module), parseOnlyFunc(module)
	if before == nil || inexactAnnotation.MatchString(module) {
		return false, 0, nil
	}
	isEnabled := func(name string) bool { return name == rule.Name }
	options := runtime.Options{Enabled: isEnabled, StepEnabled: rejectName, Verify: true}
	hasFired, err = runtime.NewRewriter(options, generated.Library).Run(after)
	for trial := 0; trial < trialCount && hasFired && err == nil; trial++ {
		arguments := c.sampleArguments(before, module)
		expected, actual := c.evaluateFunc(before, arguments), c.evaluateFunc(after, arguments)
		if expected == nil || actual == nil {
			continue
		}
		comparisonCount++
		if !areLanesRefinedBy(expected, actual) {
			err = fmt.Errorf("for the arguments %v the result changes from %s to %s",
				arguments, llvm.FormatConstant(expected), llvm.FormatConstant(actual))
		}
	}
	return hasFired, comparisonCount, err
}

// parseOnlyFunc returns the function that module defines, or nil if module is empty or invalid.
func parseOnlyFunc(module string) *ir.Func {
	parsed, err := llvm.Parse("witness.ll", []byte(module), text.Options{Table: generated.Table, Verify: true})
	if err != nil || len(parsed.Funcs()) == 0 {
		return nil
	}
	return parsed.Funcs()[0]
}

// sampleArguments returns the lanes of each parameter of f, within its range attribute in module. A parameter that is
// not numeric has none.
func (c *valueComparer) sampleArguments(f *ir.Func, module string) (arguments [][]ir.Num) {
	for _, parameter := range f.Body.Entry().Args {
		var lanes []ir.Num
		scalar := parameter.Type.Scalar
		if scalar.Kind == ir.Integer || scalar.Kind == ir.Float {
			low, size := parseRange(module, parameter)
			for range max(1, parameter.Type.Lanes()) {
				lane := c.random.SampleValue(term.Sort{Bits: scalar.Bits, Format: scalar.Format})
				if !size.IsZero() {
					lane = low.Add(lane.URem(size))
				}
				lanes = append(lanes, lane)
			}
		}
		arguments = append(arguments, lanes)
	}
	return arguments
}

var rangeAttribute = regexp.MustCompile(`range\(i\d+ (-?\d+), (-?\d+)\) %([\w.]+)`)

// parseRange returns the lower bound and the size of the range attribute of parameter in module, or zeros.
func parseRange(module string, parameter *ir.Value) (low, size ir.Num) {
	parseBound := func(digits string) ir.Num {
		bound, _ := new(big.Int).SetString(digits, 10) // rangeAttribute matched it
		return ir.FromBig(parameter.Type.Bits, bound)
	}
	for _, match := range rangeAttribute.FindAllStringSubmatch(module, -1) {
		if match[3] == strings.TrimPrefix(parameter.Name, "%") {
			return parseBound(match[1]), parseBound(match[2]).Sub(parseBound(match[1]))
		}
	}
	return low, size
}

// evaluateFunc returns the constant that f returns for arguments, or nil if it does not fold or an assume may fail.
func (c *valueComparer) evaluateFunc(f *ir.Func, arguments [][]ir.Num) *ir.Value {
	f.Save()
	defer f.Revert()
	for i, parameter := range f.Body.Entry().Args {
		var lanes []*ir.Value
		for _, lane := range arguments[i] {
			lanes = append(lanes, parameter.Type.Scalar.Number(lane))
		}
		if len(lanes) > 1 {
			parameter.ReplaceAllUses(parameter.Type.List(lanes))
		} else if len(lanes) == 1 {
			parameter.ReplaceAllUses(parameter.Type.Splat(lanes[0]))
		}
	}
	if _, err := c.folder.Run(f); err != nil {
		return nil
	}
	ops := slices.Collect(f.Ops())
	mayFail := slices.ContainsFunc(ops, func(op *ir.Op) bool { return op.Def.Kind == ir.Assume && !op.Args[0].Is(1) })
	if results := ops[len(ops)-1].Args; !mayFail && len(results) == 1 && results[0].IsConst() {
		return results[0]
	}
	return nil
}

// areLanesRefinedBy reports whether each lane of actual equals that of expected, unless the latter is poison or not a
// number. All NaNs are equal.
func areLanesRefinedBy(expected, actual *ir.Value) bool {
	if expected.Type.Kind == ir.Vector {
		for i := range expected.Type.Lanes() {
			if !areLanesRefinedBy(expected.Elem(i), actual.Elem(i)) {
				return false
			}
		}
		return true
	}
	expectedNumber, isExpectedNumber := expected.SplatValue()
	actualNumber, isActualNumber := actual.SplatValue()
	if !isExpectedNumber || !isActualNumber {
		return !isExpectedNumber
	}
	return expectedNumber.Eq(actualNumber) ||
		expected.Type.Kind == ir.Float && expectedNumber.IsNaN() && actualNumber.IsNaN()
}

// TestRulesDeclineWhereTheyWereRefuted has the counterexamples that the checker found for rules of the library.
func TestRulesDeclineWhereTheyWereRefuted(t *testing.T) {
	checkOutputContains(t, generated.Library, "narrow_address_space.ll", `
target datalayout = "p:64:64-p1:32:32"
define i64 @f(ptr addrspace(1) %p, ptr %q) {
  %a = ptrtoint ptr addrspace(1) %p to i32
  %b = ptrtoint ptr %q to i32
  %d = sub i32 %b, %a
  %g = getelementptr i8, ptr addrspace(1) %p, i32 %d
  %r = ptrtoint ptr addrspace(1) %g to i64
  ret i64 %r
}`, "getelementptr")
	checkOutputContains(t, generated.Library, "large_indices.ll", `
define i8 @f(<vscale x 4 x i8> %v, i8 %x) {
  %i = insertelement <vscale x 4 x i8> %v, i8 %x, i64 4294967296
  %r = extractelement <vscale x 4 x i8> %i, i64 4294967297
  ret i8 %r
}`, "extractelement")
}
