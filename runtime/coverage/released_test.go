package coverage_test

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/rulegen/rulegen/runtime/coverage"
)

// testdata/released.json was written by the first release of ruleopt, with --coverage and --keep-functions.
func TestReleasedProfileRoundTrips(t *testing.T) {
	src, err := os.ReadFile("testdata/released.json")
	if err != nil {
		t.Fatal(err)
	}
	profile, err := coverage.Parse("released.json", src)
	if err != nil {
		t.Fatal(err)
	}
	var expected, actual map[string]any
	if err := json.Unmarshal(src, &expected); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(encodeProfile(t, profile)), &actual); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"rulegenCoverage", "functions", "before", "after", "unread", "rules", "texts"} {
		if expected[key] == nil || !reflect.DeepEqual(actual[key], expected[key]) {
			t.Errorf("the key %q is missing, or changes when the profile is parsed and written", key)
		}
	}
}
