package runtime

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// baseRewriteLimit is how many consecutive rewrites without progress are allowed, beyond twice the function's size.
	baseRewriteLimit = 500
	// cycleSampleSize is how many further rewrites are recorded to identify the rules of a cycle.
	cycleSampleSize = 200
)

// CycleError reports rules that kept undoing each other. The function is valid, but not fully rewritten.
type CycleError struct {
	Func  string
	Rules []string
}

// Error names the function and the rules.
func (e *CycleError) Error() string {
	rules := strings.Join(e.Rules, ", ")
	return fmt.Sprintf("stopped rewriting @%s: these rules keep firing in a cycle: %s", e.Func, rules)
}

// cycleDetector counts rewrites that make no progress. Progress is a new minimum of the function's size or of the
// worklist's length.
type cycleDetector struct {
	minSize, minWorklistLength int
	rewritesWithoutProgress    int
	maxRewritesWithoutProgress int
	sampledRules               []string
}

func (d *cycleDetector) beginRound(functionSize, worklistLength int) {
	d.minSize = functionSize
	d.minWorklistLength = worklistLength
	d.maxRewritesWithoutProgress = 2*functionSize + baseRewriteLimit
}

func (d *cycleDetector) recordProgress() {
	d.rewritesWithoutProgress = 0
	d.sampledRules = d.sampledRules[:0]
}

func (d *cycleDetector) recordWorklistLength(length int) {
	if length < d.minWorklistLength {
		d.minWorklistLength = length
		d.recordProgress()
	}
}

// recordRewrite counts a rewrite by rule. Once it detects a cycle, it returns the sorted names of its rules.
func (d *cycleDetector) recordRewrite(rule string, functionSize int) (cycle []string) {
	if functionSize < d.minSize {
		d.minSize = functionSize
		d.recordProgress()
		return nil
	}
	d.rewritesWithoutProgress++
	excess := d.rewritesWithoutProgress - d.maxRewritesWithoutProgress
	if excess > 0 && !slices.Contains(d.sampledRules, rule) {
		d.sampledRules = append(d.sampledRules, rule)
	}
	if excess > cycleSampleSize {
		return slices.Sorted(slices.Values(d.sampledRules))
	}
	return nil
}
