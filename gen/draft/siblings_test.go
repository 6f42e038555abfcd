package draft

import (
	"errors"
	"testing"
)

func TestForeachNeedsDistinctPatterns(t *testing.T) {
	rows := [][]string{
		tokenPattern.FindAllString("rule r: and(x, #c) => icmp(ult, x, c);", -1),
		tokenPattern.FindAllString("rule r: and(x, #c) => icmp(slt, x, c);", -1),
	}
	if declaration, err := formatForeach(rows); !errors.Is(err, errNoForeach) {
		t.Errorf("got %q and the error %v, expected %v", declaration, err, errNoForeach)
	}
}
