package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

// dimension is a property of the matched code that is concrete in a problem or abstracted by a placeholder: a scalar
// type, a shape or the length of a list.
type dimension struct {
	property domain.Property
	// variable is the pattern variable from which the matcher reads the property, or nil if there is none.
	variable *types.Var
	// isWord marks a scalar type that the rule fixes to 64 bits, which may be i64 or MLIR's index.
	isWord bool
}

// dimensionTable numbers the dimensions of a case. Those of [types.Case.Elems] come first, then those of its Shapes.
type dimensionTable struct {
	dimensions []dimension
	// initialRegion contains every type that the case can match.
	initialRegion Region
	// byVariable maps a list to its length, and a type attribute to its scalar type, which precedes its shape.
	byVariable map[*types.Var]int
	// attributes lists the integer and list attributes whose range is restricted to attributeBits.
	attributes []*types.Var
	// indexLists lists the getelementptr index lists whose operands the pattern does not name.
	indexLists []*types.Var
	// defaultPointerID is the dimension of the type ptr, or 0 if the case does not name that type.
	defaultPointerID int
}

// attributeBits is the width of the unsigned integer attributes that are checked.
const attributeBits = 33

func (t *dimensionTable) addDimension(d dimension, c constraint) {
	t.dimensions = append(t.dimensions, d)
	t.initialRegion.constraints = append(t.initialRegion.constraints, c)
}

// findShapeDimension returns the dimension of a shape variable of the case.
func (e *Explorer) findShapeDimension(v types.TypeVars) int { return len(e.Case.Elems) + v.Shape }

// collectDimensions fills in the dimension table of e.
func (e *Explorer) collectDimensions() {
	e.byVariable = map[*types.Var]int{}
	for _, elem := range e.Case.Elems {
		d, c := dimension{property: domain.ScalarType}, constraint{class: elem.Class}
		switch {
		case elem.Format != ir.NotFloat:
			c.scalar = e.context.Float(elem.Format)
		case elem.Bits == 64:
			d.isWord = true
		case elem.Bits != 0:
			c.scalar = e.context.Int(elem.Bits)
		}
		e.addDimension(d, c)
	}
	for _, class := range e.Case.Shapes {
		e.addDimension(dimension{property: domain.Shape}, constraint{class: class})
	}
	for _, p := range e.Case.Patterns() {
		e.collectValueDimensions(p)
	}
	if e.summary.namesDefaultPointer {
		e.defaultPointerID = len(e.dimensions)
		e.addDimension(
			dimension{property: domain.DefaultPointer, variable: e.Case.Pattern.Var},
			constraint{class: types.Ptr},
		)
	}
}

// collectValueDimensions records the dimensions of p, a pattern that matches a value, and of its operands.
func (e *Explorer) collectValueDimensions(p *types.Pattern) {
	if p.Kind != types.Op || len(p.Def.Results) > 0 {
		for _, index := range []int{p.Type.Elem, e.findShapeDimension(p.Type)} {
			d := &e.dimensions[index]
			if d.variable == nil || d.variable.Kind != builtin.Value || d.variable.Name == "" && p.Var.Name != "" {
				d.variable = p.Var
			}
		}
	}
	if p.Kind == types.BuildVector {
		e.collectListDimensions(p.Args[0])
	}
	if p.Kind != types.Op {
		return
	}
	for i, param := range p.Def.Params {
		switch arg := p.Args[i]; param.Kind {
		case ir.Operand:
			e.collectValueDimensions(arg)
		case ir.Operands:
			e.collectListDimensions(arg)
			if p.Def.Kind == ir.GEP && arg.Kind == types.Any {
				e.indexLists = append(e.indexLists, arg.Var)
			}
		default:
			e.collectAttributeDimensions(p.Def, param.Kind, arg)
		}
	}
}

func (e *Explorer) collectListDimensions(p *types.Pattern) {
	e.addLengthDimension(p)
	for _, arg := range p.Args {
		e.collectValueDimensions(arg)
	}
}

func (e *Explorer) addLengthDimension(p *types.Pattern) {
	if p.Kind == types.Any || p.Kind == types.Each {
		e.byVariable[p.Var] = len(e.dimensions)
		e.addDimension(dimension{property: domain.Length, variable: p.Var}, constraint{})
	}
}

func (e *Explorer) collectAttributeDimensions(def *types.Def, kind ir.ParamKind, p *types.Pattern) {
	if p.Kind == types.Same || p.Kind == types.Literal {
		return
	}
	switch kind {
	case ir.TypeAttr:
		e.byVariable[p.Var] = len(e.dimensions)
		e.addDimension(dimension{property: domain.ScalarType, variable: p.Var}, constraint{class: types.AnyElem})
		e.addDimension(dimension{property: domain.Shape, variable: p.Var}, constraint{class: types.AnyShape})
	case ir.ListAttr:
		e.addLengthDimension(p)
	default:
	}
	// The IR itself bounds the attributes of the standard ops.
	if (kind == ir.NatAttr || kind == ir.ListAttr) && def.Kind == ir.UnknownKind {
		e.attributes = append(e.attributes, p.Var)
	}
}

// CheckedRegion is a region in which a case has been checked.
type CheckedRegion struct {
	Region
	// Assumptions is the union of those of the region's problems.
	Assumptions Assumptions
	// UncheckedWidths maps a dimension to a mask with bit w-1 set if its width w was not checked.
	UncheckedWidths map[int]uint64
}

// Assumptions is a set of conditions on the data layout on which a problem depends.
type Assumptions uint8

const (
	// boundedSizes means that no type has more than [Region.countSizeBits] bits of size.
	boundedSizes Assumptions = 1 << iota
	// naturalSizes means that [domain.NaturalSizes] holds.
	naturalSizes
)

// countSizeBits returns the bit length of the largest type size in r, which must fit in every pointer offset.
func (r Region) countSizeBits() int {
	sizeBits := 40
	for _, c := range r.constraints {
		if c.pointerLayout != 0 {
			sizeBits = min(sizeBits, pointerLayouts[c.pointerLayout-1].indexBits-1)
		}
	}
	return sizeBits
}

// domainBuilder collects the columns of a domain.
type domainBuilder struct {
	checked    []CheckedRegion
	regions    []domain.Region
	dimensions []domain.Dimension
	arguments  []*types.Var
}

// addColumn adds a property of variable, unless getKeys returns nil for every region.
func (b *domainBuilder) addColumn(p domain.Property, variable *types.Var, getKeys func(CheckedRegion) []domain.Range) {
	if variable == nil || !slices.ContainsFunc(b.checked, func(r CheckedRegion) bool { return getKeys(r) != nil }) {
		return
	}
	if !slices.Contains(b.arguments, variable) {
		b.arguments = append(b.arguments, variable)
	}
	b.dimensions = append(b.dimensions, domain.Dimension{Property: p, Argument: slices.Index(b.arguments, variable)})
	for i, r := range b.checked {
		b.regions[i].Keys = append(b.regions[i].Keys, getKeys(r))
	}
}

// BuildDomain returns the union of the checked regions, and the variables that are its arguments. The domain is nil if
// it contains everything that the case can match.
func (e *Explorer) BuildDomain(checked []CheckedRegion) (domain.Domain, []*types.Var) {
	b := domainBuilder{checked: checked, regions: make([]domain.Region, len(checked))}
	for i, r := range checked {
		b.regions[i].Membership = domain.Inside
		if r.DropsFlags {
			b.regions[i].Membership = domain.InsideWithoutFlags
		}
	}
	for _, property := range []domain.Property{domain.Length, domain.Shape, domain.ScalarType, domain.DefaultPointer} {
		for i, d := range e.dimensions {
			if d.property == property {
				b.addColumn(property, d.variable, func(r CheckedRegion) []domain.Range { return e.listKeys(r, i) })
			}
		}
	}
	e.addAssumptionColumns(&b)
	if len(b.dimensions) == 0 && len(checked) > 0 {
		return nil, nil
	}
	return domain.New(b.dimensions, b.regions), b.arguments
}

func makeKeys[Key int | int32](low, high Key) []domain.Range {
	return []domain.Range{{Low: int32(low), High: int32(high)}}
}

func (e *Explorer) addAssumptionColumns(b *domainBuilder) {
	var typed *types.Var
	for i, d := range e.dimensions {
		if d.property != domain.ScalarType || d.variable == nil {
			continue
		}
		typed = d.variable
		b.addColumn(domain.SizeBits, d.variable, func(r CheckedRegion) []domain.Range {
			c := r.constraints[i]
			if r.Assumptions&boundedSizes == 0 || d.variable.Kind != builtin.Type && !c.isOpaque() {
				return nil
			}
			return makeKeys(0, r.countSizeBits())
		})
	}
	b.addColumn(domain.NaturalSizes, typed, func(r CheckedRegion) []domain.Range {
		if r.Assumptions&naturalSizes == 0 {
			return nil
		}
		return makeKeys(1, 1)
	})
	for _, v := range e.attributes {
		b.addColumn(domain.AttributeBits, v, func(CheckedRegion) []domain.Range { return makeKeys(0, attributeBits) })
	}
	for _, v := range e.indexLists {
		b.addColumn(domain.ScalarIndices, v, func(CheckedRegion) []domain.Range { return makeKeys(1, 1) })
	}
}

// listKeys returns the keys that a dimension has in r, or nil if r does not restrict it.
func (e *Explorer) listKeys(r CheckedRegion, index int) []domain.Range {
	c := r.constraints[index]
	switch {
	case c == e.initialRegion.constraints[index]:
		return nil
	case e.dimensions[index].property == domain.Length:
		return makeKeys(c.length, c.length)
	case c.isFixed:
		return makeKeys(domain.ShapeKey(c.shape), domain.ShapeKey(c.shape))
	case c.scalar != nil:
		return makeKeys(domain.ScalarKey(c.scalar), domain.ScalarKey(c.scalar))
	case c.isParametric:
		var keys []domain.Range
		for width := 1; width <= 64; width++ {
			if r.UncheckedWidths[index]>>(width-1)&1 == 0 {
				keys = append(keys, makeKeys(width, width)...)
			}
		}
		return mergeRanges(keys)
	case c.pointerLayout != 0:
		layout := pointerLayouts[c.pointerLayout-1]
		key := domain.PointerKey(layout.pointerBits, layout.indexBits)
		if c.pointerLayout == 1 {
			return append(makeKeys(domain.UnknownPointerKey, domain.UnknownPointerKey), makeKeys(key, key)...)
		}
		return makeKeys(key, key)
	}
	return listClassKeys(c.class)
}

// mergeRanges joins the adjacent ranges of a sorted list. The result is not nil.
func mergeRanges(ranges []domain.Range) []domain.Range {
	merged := []domain.Range{}
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && merged[last].High+1 == r.Low {
			merged[last].High = r.High
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func listClassKeys(class types.Class) (keys []domain.Range) {
	addClass := func(member types.Class, low, high int) {
		if class&member != 0 {
			keys = append(keys, makeKeys(low, high)...)
		}
	}
	addClass(types.Int, 1, domain.WideIntegerKey)
	addClass(types.Int, domain.IndexKey, domain.IndexKey)
	for _, f := range floatRanks {
		addClass(types.Float, domain.FloatKey+int(f.format), domain.FloatKey+int(f.format))
	}
	addClass(types.Aggregate, domain.AggregateKey, domain.AggregateKey)
	addClass(types.Other, domain.OtherKey, domain.OtherKey)
	addClass(types.Ptr, domain.UnknownPointerKey, domain.MaxKey)
	return keys
}

// BuildTrustedDomain returns the domain of a case that is not checked. It excludes MLIR's index if the case computes
// with numbers, because the matcher computes at 64 bits what may run at 32.
func (e *Explorer) BuildTrustedDomain() (domain.Domain, []*types.Var) {
	if !e.summary.mayMatchIndex || !e.summary.readsNumbers || e.summary.namesIndex {
		return nil, nil
	}
	b := domainBuilder{checked: make([]CheckedRegion, 1), regions: []domain.Region{{Membership: domain.Inside}}}
	for i, d := range e.dimensions {
		if c := e.initialRegion.constraints[i]; d.property == domain.ScalarType && c.isOpaque() &&
			c.class&types.Int != 0 {
			b.addColumn(domain.ScalarType, d.variable, func(CheckedRegion) []domain.Range {
				return append(makeKeys(0, domain.IndexKey-1), makeKeys(domain.IndexKey+1, domain.MaxKey)...)
			})
		}
	}
	if len(b.dimensions) == 0 {
		return nil, nil
	}
	return domain.New(b.dimensions, b.regions), b.arguments
}
