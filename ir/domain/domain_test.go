package domain_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

func TestLookupAgreesWithRegions(t *testing.T) {
	const maxLength = 6
	rng := rand.New(rand.NewPCG(1, 2))
	dimensions := []domain.Dimension{{Property: domain.Length}, {Property: domain.Length, Argument: 1}}
	generateKeys := func() []domain.Range {
		if rng.IntN(4) == 0 {
			return nil
		}
		low := rng.Int32N(maxLength)
		return []domain.Range{{Low: low, High: low + rng.Int32N(3)}}
	}
	containsKey := func(keys []domain.Range, key int) bool {
		return keys == nil || int(keys[0].Low) <= key && key <= int(keys[0].High)
	}
	for range 200 {
		regions := make([]domain.Region, rng.IntN(5))
		for i := range regions {
			regions[i].Keys = [][]domain.Range{generateKeys(), generateKeys()}
			regions[i].Membership = domain.Membership(1 + rng.IntN(2))
		}
		d := domain.New(dimensions, regions)
		if d.IsEmpty() != (len(regions) == 0) {
			t.Fatalf("IsEmpty() = %t for regions %v", d.IsEmpty(), regions)
		}
		for point := range maxLength * maxLength {
			a, b := point/maxLength, point%maxLength
			expected := domain.Outside
			for _, r := range slices.Backward(regions) {
				if containsKey(r.Keys[0], a) && containsKey(r.Keys[1], b) {
					expected = r.Membership
				}
			}
			actual := d.Lookup(domain.Argument{List: make([]int, a)}, domain.Argument{List: make([]int, b)})
			if actual != expected {
				t.Fatalf("Lookup(%d, %d) = %d, expected %d for regions %v", a, b, actual, expected, regions)
			}
		}
	}
}

func TestTypesAreTestedJointly(t *testing.T) {
	d := domain.New([]domain.Dimension{{Property: domain.ScalarType}, {Property: domain.Shape}}, []domain.Region{
		{Keys: [][]domain.Range{{{Low: 1, High: 64}}, nil}, Membership: domain.Inside},
		{Keys: [][]domain.Range{{{Low: 128, High: 128}}, {{Low: 0, High: 2}}}, Membership: domain.Inside},
	})
	c := ir.NewContext()
	for typ, expected := range map[*ir.Type]domain.Membership{
		c.Int(37).Vector(300): domain.Inside,
		c.Int(128).Vector(2):  domain.Inside,
		c.Int(128).Vector(3):  domain.Outside,
		c.Int(65):             domain.Outside,
		c.Index():             domain.Outside,
		c.Float(ir.Single):    domain.Outside,
	} {
		if actual := d.Lookup(domain.Argument{Type: typ}); actual != expected {
			t.Errorf("Lookup(%s) = %d, expected %d", typ, actual, expected)
		}
	}
	expected := []string{"x: i1..i64", "x: i128; lanes(x): scalar, 1..2"}
	if actual := d.Describe([]string{"x"}); !slices.Equal(actual, expected) {
		t.Errorf("Describe() = %q, expected %q", actual, expected)
	}
}
