package coverage_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/runtime/coverage"
)

func TestParseRejectsImpossibleCounts(t *testing.T) {
	for fields, expected := range map[string]string{
		`"functions": -1`:                                            `p.json: "functions" is -1`,
		`"before": -2`:                                               `"before" is -2`,
		`"after": -3`:                                                `"after" is -3`,
		`"rules": {"r": {"fired": -1}}`:                              `the rule "r": "fired" is -1`,
		`"rules": {"r": {"declined": -1}}`:                           `"declined" is -1`,
		`"rules": {"r": {"refused": [3, -1]}}`:                       `"refused" is -1`,
		`"rules": {"r": {"fired": 1, "inner": -1}}`:                  `"inner" is -1`,
		`"rules": {"r": {"fired": 1, "inner": 2}}`:                   `"inner" is 2`,
		`"rules": {"r": {"fired": 9223372036854775807}}`:             `"fired" is 9223372036854775807`,
		`"rules": {"r": {"fired": 1, "saved": -900000000000000000}}`: `"saved" is -900000000000000000`,
		`"rules": {"r": {"saved": 4}}`:                               `"saved" is 4, but "fired" is 0`,
		`"rules": {"r": {"places": [{"line": 1}]}}`:                  `"places" has length 1`,
		`"rules": {"r": {"fired": 1, "places": [{"line": -1}]}}`:     `"line" is -1`,
		`"texts": [{"function": "f", "size": -1}]`:                   `the function "f": "size" is -1`,
	} {
		_, err := coverage.Parse("p.json", []byte(`{"rulegenCoverage": 1, `+fields+`}`))
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", fields, err, expected)
		}
	}
}

func TestParseAcceptsRuleThatAddsInstructions(t *testing.T) {
	const src = `{"rulegenCoverage": 1, "before": 2, "after": 4, "rules": {"r": {"fired": 1, "saved": -2}}}`
	profile, err := coverage.Parse("p.json", []byte(src))
	if err != nil || profile.Rules["r"].Saved != -2 {
		t.Errorf("got %+v, %v", profile, err)
	}
}
