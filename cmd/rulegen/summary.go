package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/gen/verify"
)

// statusOrder is the order in which a summary lists verdicts and their counts.
var statusOrder = [...]verify.Status{
	verify.Proved, verify.Tested, verify.OverReals, verify.Trusted,
	verify.Refuted, verify.Unmatched, verify.Unmodelled, verify.Unfinished,
}

// verdictDetail selects what formatVerdicts lists.
type verdictDetail struct {
	// includesProved lists the rules that are proved at every width too.
	includesProved bool
	// maxRegionCount is the number of regions that are listed for each domain.
	maxRegionCount int
}

// formatVerdicts returns the verdicts that are not errors, grouped by status.
func formatVerdicts(verdicts []verify.Verdict, detail verdictDetail) string {
	var text strings.Builder
	writeDomain := func(label string, regions []string) {
		for _, region := range regions[:min(len(regions), detail.maxRegionCount)] {
			fmt.Fprintf(&text, "  %s %s\n", label, region)
		}
		if omitted := len(regions) - detail.maxRegionCount; omitted > 0 && detail.maxRegionCount > 0 {
			fmt.Fprintf(&text, "  %s %d more regions, which -v lists\n", label, omitted)
		}
	}
	for _, status := range statusOrder {
		for _, v := range verdicts {
			if v.Status != status || v.Wrong() || !detail.includesProved && v.IsProvedAtEveryWidth() {
				continue
			}
			fmt.Fprintf(&text, "%s: %s\n", v.Rule.Name, v)
			writeDomain("fires at", v.DescribeChecked())
			writeDomain("proved at", v.DescribeProved())
		}
	}
	return text.String()
}

// verdictCounts counts the rules of a proof run.
type verdictCounts struct {
	byStatus map[verify.Status]int
	total    int
	// integerCount counts the checked rules on integers, and everyWidthCount those proved at every width up to 64.
	integerCount, everyWidthCount int
}

func countVerdicts(verdicts []verify.Verdict) verdictCounts {
	counts := verdictCounts{byStatus: map[verify.Status]int{}, total: len(verdicts)}
	for _, v := range verdicts {
		counts.byStatus[v.Status]++
		if v.IsInteger {
			counts.integerCount++
		}
		if v.IsInteger && v.IsProvedAtEveryWidth() {
			counts.everyWidthCount++
		}
	}
	return counts
}

// countProvable returns the number of rules that are neither trusted nor checked over the reals.
func (c verdictCounts) countProvable() int {
	return c.total - c.byStatus[verify.Trusted] - c.byStatus[verify.OverReals]
}

// String returns the summary. Its percentage is of all rules, so trusted rules never count as proved.
func (c verdictCounts) String() string {
	var parts []string
	for _, status := range statusOrder {
		if c.byStatus[status] > 0 || status == verify.Proved || status == verify.Refuted {
			parts = append(parts, fmt.Sprint(c.byStatus[status], " ", status))
		}
	}
	proved := c.byStatus[verify.Proved]
	line := fmt.Sprintf("%s; %s proved", strings.Join(parts, ", "), formatPercentage(proved, c.total))
	if provable := c.countProvable(); 0 < provable && provable < c.total {
		line += fmt.Sprintf(" (%d of %d provable)", proved, provable)
	}
	if c.integerCount > 0 {
		line += fmt.Sprintf("\n%d of %d integer rules (%s) proved at every width up to 64",
			c.everyWidthCount, c.integerCount, formatPercentage(c.everyWidthCount, c.integerCount))
	}
	return line
}

// checkMinProved returns an error if no rule is proved, or less than minPercent of the provable rules.
func (c verdictCounts) checkMinProved(minPercent float64) error {
	proved := c.byStatus[verify.Proved]
	provable := c.countProvable()
	if proved == 0 {
		return errors.New("--min-proved: no rule is proved")
	}
	if 100*float64(proved)/float64(provable) < minPercent {
		percentage := formatPercentage(proved, provable)
		return fmt.Errorf("%s of the provable rules are proved, less than %g%%", percentage, minPercent)
	}
	return nil
}

// formatPercentage rounds down, so that it gives 100.0% only if part equals a nonzero total.
func formatPercentage(part, total int) string {
	return fmt.Sprintf("%.1f%%", float64(1000*part/max(total, 1))/10)
}

// formatCheckSummary returns the summary line of rulegen check, which skips trusted rules.
func (c verdictCounts) formatCheckSummary() string {
	trustedCount := c.byStatus[verify.Trusted]
	line := fmt.Sprint(c.total-trustedCount, " rules checked")
	if c.total-trustedCount == 1 {
		line = "1 rule checked"
	}
	var parts []string
	for _, status := range statusOrder {
		if c.byStatus[status] > 0 && status != verify.Trusted {
			parts = append(parts, fmt.Sprint(c.byStatus[status], " ", status))
		}
	}
	if parts != nil {
		line += " (" + strings.Join(parts, ", ") + ")"
	}
	if trustedCount > 0 {
		line += fmt.Sprintf(", %d trusted and not checked", trustedCount)
	}
	return line
}
