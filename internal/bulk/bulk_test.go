package bulk_test

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/internal/bulk"
)

func TestZeroedClearsReusedMemory(t *testing.T) {
	used := []int{1, 2, 3}
	if got := bulk.Zeroed(used[:0], 2); !slices.Equal(got, []int{0, 0}) || &got[0] != &used[0] {
		t.Errorf("got %v", got)
	}
	if got := bulk.Zeroed(used, 5); !slices.Equal(got, make([]int, 5)) {
		t.Errorf("got %v", got)
	}
}

func TestGrowPreservesElements(t *testing.T) {
	if got := bulk.Grow([]int{1, 2}, 100); !slices.Equal(got, []int{1, 2}) || cap(got) < 102 {
		t.Errorf("got %v with capacity %d", got, cap(got))
	}
}
