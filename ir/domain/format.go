package domain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// Describe returns one line for each of the disjoint regions of d. argumentNames has a name for each argument.
func (d Domain) Describe(argumentNames []string) []string {
	if d == nil {
		return []string{"any type"}
	}
	var lines []string
	var visitTarget func(target int32, depth int, conditions []string)
	visitTarget = func(target int32, depth int, conditions []string) {
		if target <= 0 {
			lines = append(lines, formatRegion(conditions, Membership(-target))...)
			return
		}
		targets, keys := d.groupEdges(target)
		dimension := d.dimensionAt(depth)
		for _, next := range targets {
			extended := slices.Clip(conditions)
			if keys[next][0] != (Range{0, MaxKey}) {
				extended = append(
					extended,
					dimension.Property.formatKeys(argumentNames[dimension.Argument], keys[next]),
				)
			}
			visitTarget(next, depth+1, extended)
		}
	}
	visitTarget(d.rootTarget(), 0, nil)
	return lines
}

// DescribeArguments returns the keys of the arguments in each dimension of d, in the notation of [Domain.Describe].
func (d Domain) DescribeArguments(argumentNames []string, arguments ...Argument) string {
	var conditions []string
	for depth := 0; d != nil && depth < int(d[0]); depth++ {
		dimension := d.dimensionAt(depth)
		key := dimension.Property.computeKey(&arguments[dimension.Argument])
		conditions = append(
			conditions,
			dimension.Property.formatKeys(argumentNames[dimension.Argument], []Range{{key, key}}),
		)
	}
	return strings.Join(conditions, "; ")
}

// groupEdges returns the distinct targets of node, and the keys that lead to each.
func (d Domain) groupEdges(node int32) (targets []int32, keys map[int32][]Range) {
	keys = map[int32][]Range{}
	for edge := range slices.Chunk(d.edgesAt(node), edgeSize) {
		if keys[edge[2]] == nil {
			targets = append(targets, edge[2])
		}
		keys[edge[2]] = append(keys[edge[2]], Range{edge[0], edge[1]})
	}
	return targets, keys
}

func formatRegion(conditions []string, membership Membership) []string {
	switch {
	case membership == Outside:
		return nil
	case membership == InsideWithoutFlags:
		conditions = append(slices.Clip(conditions), "without the result's flags")
	case len(conditions) == 0:
		return []string{"any type"}
	}
	return []string{strings.Join(conditions, "; ")}
}

// formatKeys returns the condition that property p of the argument called name has one of the keys.
func (p Property) formatKeys(name string, keys []Range) string {
	first, last := keys[0].Low, keys[len(keys)-1].High
	switch p {
	case ScalarType:
		return name + ": " + formatRanges(keys, formatScalarRange)
	case DefaultPointer:
		return "ptr: " + formatRanges(keys, formatScalarRange)
	case Shape:
		return "lanes(" + name + "): " + formatRanges(keys, formatShapeRange)
	case Length:
		return "len(" + name + "): " + formatRanges(
			keys,
			func(r Range) []string { return []string{formatRange("", r)} },
		)
	case SizeBits:
		return fmt.Sprintf("sizeOf(%s) < 2^%d", name, last)
	case AttributeBits:
		return fmt.Sprintf("%s: unsigned, %d bits", name, last)
	default:
	}
	condition := "natural type sizes"
	if p == ScalarIndices {
		condition = name + ": scalars up to i64"
	}
	if first == 0 {
		return "not " + condition
	}
	return condition
}

// formatRanges joins the texts that format returns for each of keys.
func formatRanges(keys []Range, format func(Range) []string) string {
	var texts []string
	for _, r := range keys {
		texts = append(texts, format(r)...)
	}
	return strings.Join(texts, ", ")
}

func formatRange(prefix string, r Range) string {
	if r.Low == r.High {
		return fmt.Sprint(prefix, r.Low)
	}
	return fmt.Sprint(prefix, r.Low, "..", prefix, r.High)
}

func (r Range) containsKey(key int32) bool { return r.Low <= key && key <= r.High }

// formatScalarRange returns the names of the types whose [ScalarKey] is in r.
func formatScalarRange(r Range) (names []string) {
	addName := func(key int32, name string) {
		if r.containsKey(key) {
			names = append(names, name)
		}
	}
	switch widths := (Range{max(r.Low, 1), min(r.High, WideIntegerKey)}); {
	case widths == Range{1, WideIntegerKey}:
		names = append(names, "any integer")
	case widths.Low <= widths.High:
		names = append(names, formatRange("i", widths))
	}
	addName(IndexKey, "index")
	for _, format := range []ir.Format{ir.Half, ir.BFloat, ir.Single, ir.Double, ir.X87, ir.Quad} {
		addName(FloatKey+int32(format), format.String())
	}
	addName(AggregateKey, "aggregates")
	addName(OtherKey, "opaque types")
	switch widths := r.Low - UnknownPointerKey; {
	case widths <= 0 && r.High == MaxKey:
		names = append(names, "any ptr")
	case widths <= 0:
		addName(UnknownPointerKey, "ptr without a layout")
	case r.Low < r.High:
		names = append(names, "other ptrs")
	default:
		names = append(names, fmt.Sprintf("ptr%d/i%d", widths>>pointerFieldBits, widths%(1<<pointerFieldBits)))
	}
	return names
}

// formatShapeRange returns the names of the shapes whose [ShapeKey] is in r.
func formatShapeRange(r Range) (names []string) {
	addLaneCounts := func(prefix string, firstKey int32) {
		switch counts := (Range{max(r.Low-firstKey, 1), min(r.High-firstKey, ScalableKey-1)}); {
		case counts.Low > counts.High:
		case counts.High == ScalableKey-1:
			names = append(names, fmt.Sprint(prefix, counts.Low, " or more"))
		default:
			names = append(names, prefix+formatRange("", counts))
		}
	}
	if r.containsKey(ScalarShapeKey) {
		names = append(names, "scalar")
	}
	addLaneCounts("", 0)
	addLaneCounts("vscale x ", ScalableKey)
	if r.containsKey(OtherShapeKey) {
		names = append(names, "multidimensional")
	}
	return names
}
