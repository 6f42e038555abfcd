package domain

import "slices"

// ListRegions is the inverse of [New]: it returns the dimensions of d, and disjoint regions whose union is d. d must
// not be nil.
func (d Domain) ListRegions() (dimensions []Dimension, regions []Region) {
	for depth := range int(d[0]) {
		dimensions = append(dimensions, d.dimensionAt(depth))
	}
	var visitTarget func(target int32, path [][]Range)
	visitTarget = func(target int32, path [][]Range) {
		if target == -int32(Outside) {
			return
		}
		if target < 0 {
			keys := make([][]Range, len(dimensions))
			copy(keys, path)
			regions = append(regions, Region{Keys: keys, Membership: Membership(-target)})
			return
		}
		targets, keys := d.groupEdges(target)
		for _, next := range targets {
			if keys[next][0] == (Range{0, MaxKey}) {
				keys[next] = nil
			}
			visitTarget(next, append(slices.Clip(path), keys[next]))
		}
	}
	visitTarget(d.rootTarget(), nil)
	return dimensions, regions
}
