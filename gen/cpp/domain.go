package cpp

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

// maxInlineDomainLength is the length of the longest test of a checked domain that is not moved to a function.
const maxInlineDomainLength = 100

// domainPredicates holds the functions that test checked domains. Cases with equal domains share one.
type domainPredicates struct {
	namesByBody map[string]string
	definitions []string
}

// translateDomain returns the condition that the matched types are among those at which the case was checked.
func (t *caseTranslator) translateDomain() code {
	if t.source.Domain == nil {
		return trueCode
	}
	arguments := t.domainArguments
	condition := t.formatDomain(func(i int) code { return t.translateExpr(arguments[i]) })
	if len(condition.text) <= maxInlineDomainLength {
		return condition
	}
	var parameters []string
	var parameterNames, values []code
	for i, argument := range arguments {
		parameter := domainParameters[argument.Kind]
		parameterNames = append(parameterNames, newPrimary(fmt.Sprint(parameter.name, i)))
		parameters = append(parameters, parameter.cppType+parameterNames[i].text)
		values = append(values, t.translateExpr(argument))
	}
	body := t.formatDomain(func(i int) code { return parameterNames[i] }).text
	if strings.Contains(body, "Q.DL") {
		parameters = append(parameters, "const SimplifyQuery &Q")
		values = append(values, newPrimary("Q"))
	}
	return newCall(t.domains.declarePredicate(strings.Join(parameters, ", "), body), values...)
}

var domainParameters = map[builtin.Kind]struct{ cppType, name string }{
	builtin.Type: {"Type *", "Ty"}, builtin.List: {"const IndexList &", "List"}, builtin.Nat: {"int64_t ", "N"},
	builtin.Values: {"const ValueList &", "Indices"},
}

// propertyPattern matches the properties of a parameter that a domain's function binds to variables.
var propertyPattern = regexp.MustCompile(`get(?:Bit|Min|List)(Width|LaneCount|Length)\([A-Za-z]+(\d+)\)`)

// declarePredicate returns the name of the function that has parameters and returns condition.
func (d *domainPredicates) declarePredicate(parameters, condition string) string {
	var variables []string
	for _, m := range propertyPattern.FindAllStringSubmatch(condition, -1) {
		variables = append(variables, "int64_t "+m[1]+m[2]+" = "+m[0]+";\n")
	}
	slices.Sort(variables)
	definition := "(" + parameters + ") {\n" + strings.Join(slices.Compact(variables), "") +
		"return " + propertyPattern.ReplaceAllString(condition, "$1$2") + ";\n}\n"
	if d.namesByBody == nil {
		d.namesByBody = map[string]string{}
	}
	if d.namesByBody[definition] == "" {
		name := fmt.Sprint("isInCheckedDomain", len(d.definitions)+1)
		d.namesByBody[definition] = name
		d.definitions = append(d.definitions,
			"/// Returns whether a rule was checked at these types and attributes.\nstatic bool "+name+definition)
	}
	return d.namesByBody[definition]
}

// formatDomain returns the test of the case's domain. getArgument returns the code of one domain argument.
func (t *caseTranslator) formatDomain(getArgument func(index int) code) code {
	arguments := t.domainArguments
	dimensions, regions := t.source.Domain.ListRegions()
	union := falseCode
	for _, region := range regions {
		if region.Membership != domain.Inside { // the other membership is that of MLIR's index
			continue
		}
		intersection := trueCode
		for i, dimension := range dimensions {
			if region.Keys[i] == nil {
				continue
			}
			test := keyTest{keys: region.Keys[i], subject: getArgument(dimension.Argument)}
			if argument := arguments[dimension.Argument]; argument.Kind == builtin.Type {
				described := t.describeType(argument)
				test.class = described.class
				test.intBits = described.elem.intBits
				test.isScalar = described.shape == typeKey{}
			} else {
				test.listKind = argument.Kind
			}
			intersection = newAnd(intersection, test.formatProperty(dimension.Property))
		}
		union = newOr(union, intersection)
	}
	return union
}

// keyTest is the condition that a property of subject has one of keys.
type keyTest struct {
	subject code
	keys    []domain.Range
	// listKind is the kind of subject, unless it is a type.
	listKind builtin.Kind
	// class, intBits and isScalar are what the pattern implies of a type.
	class    types.Class
	intBits  int
	isScalar bool
}

func (k keyTest) formatProperty(property domain.Property) code {
	testInteger := func(template string, low, high int32) code {
		return k.formatRanges(expandTemplate(template, k.subject), 0, low, high)
	}
	switch {
	case property == domain.Length:
		return testInteger("getListLength($0)", 0, domain.MaxKey)
	case property == domain.ScalarIndices:
		return testInteger("areScalarIndices($0)", 0, 1)
	case property == domain.AttributeBits && k.listKind == builtin.List:
		return testInteger("getIndexBitLength($0)", 0, 64)
	case k.listKind == builtin.Values: // a property of a type applies to the first operand
		first := keyTest{subject: k.subject.selectMember("[0]->getType()"), keys: k.keys}
		return first.formatProperty(property)
	case property == domain.ScalarType:
		return k.formatScalarType()
	case property == domain.Shape:
		return k.formatShape()
	case property == domain.SizeBits:
		return testInteger("getSizeBitLength(Q.DL, $0)", 0, 64)
	case property == domain.NaturalSizes:
		return testInteger("hasNaturalSizes(Q.DL, $0->getContext())", 0, 1)
	}
	rejectRule("its checked domain: the back end cannot test property %d", property)
	return falseCode
}

func (k keyTest) containsKey(key int32) bool {
	return slices.ContainsFunc(k.keys, func(r domain.Range) bool { return r.Low <= key && key <= r.High })
}

// formatRanges returns the condition that offset+value is a key. value is known to be from low to high.
func (k keyTest) formatRanges(value code, offset, low, high int32) code {
	union := falseCode
	for _, r := range k.keys {
		first, last := max(r.Low-offset, low), min(r.High-offset, high)
		firstCode, lastCode := formatNat(int(first)), formatNat(int(last))
		switch {
		case first > last:
		case first == low && last == high:
			return trueCode
		case first == last:
			union = newOr(union, newBinary(value, "==", firstCode))
		case first == low:
			union = newOr(union, newBinary(value, "<=", lastCode))
		case last == high:
			union = newOr(union, newBinary(value, ">=", firstCode))
		default:
			union = newOr(union, newCall("isInRange", value, firstCode, lastCode))
		}
	}
	return union
}

func formatBool(condition bool) code {
	if condition {
		return trueCode
	}
	return falseCode
}

// formatScalarType returns the test of the element type, with one term for each class that the pattern allows.
func (k keyTest) formatScalarType() code {
	k.class = cmp.Or(k.class, types.AnyElem)
	if k.intBits > 0 {
		return formatBool(k.containsKey(int32(k.intBits)))
	}
	formats := falseCode
	for format := ir.Half; format <= ir.Quad; format++ {
		if k.containsKey(domain.FloatKey + int32(format)) {
			predicate := "->getScalarType()->is" + floatFormats[format].typeName + "Ty()"
			formats = newOr(formats, k.subject.selectMember(predicate))
		}
	}
	if !slices.ContainsFunc(listFloatKeys(), func(key int32) bool { return !k.containsKey(key) }) {
		formats = newNot(k.subject.selectMember("->getScalarType()->isPPC_FP128Ty()"))
	}
	// Every module of LLVM has a data layout, so the key of a pointer is never UnknownPointerKey.
	pointerKey := expandTemplate("getPointerKey(Q.DL, $0)", k.subject)
	maxPointerKey := domain.PointerKey(domain.MaxKey, domain.MaxKey) - domain.UnknownPointerKey
	terms := []struct {
		class      types.Class
		isInClass  string
		isInDomain code
	}{
		{types.Int, "$0->isIntOrIntVectorTy()", k.formatRanges(k.formatWidth(), 0, 1, domain.WideIntegerKey)},
		{types.Float, "$0->isFPOrFPVectorTy()", formats},
		{types.Ptr, "$0->isPtrOrPtrVectorTy()", k.formatRanges(pointerKey, domain.UnknownPointerKey, 1, maxPointerKey)},
		{types.Aggregate, "$0->isAggregateType()", formatBool(k.containsKey(domain.AggregateKey))},
	}
	union, isEverywhere := falseCode, k.class&types.Other == 0
	for _, term := range terms {
		switch {
		case k.class == term.class:
			return term.isInDomain
		case k.class&term.class != 0:
			union = newOr(union, newAnd(expandTemplate(term.isInClass, k.subject), term.isInDomain))
			isEverywhere = isEverywhere && term.isInDomain == trueCode
		}
	}
	return newOr(formatBool(isEverywhere), union)
}

func listFloatKeys() (keys []int32) {
	for format := range floatFormats {
		keys = append(keys, domain.FloatKey+int32(format))
	}
	return keys
}

func (k keyTest) formatWidth() code {
	if k.subject.text == "Ty" {
		return newPrimary("BitWidth")
	}
	return newCall("getBitWidth", newPrimary(strings.TrimSuffix(k.subject.text, "->getType()")))
}

func (k keyTest) formatShape() code {
	if k.isScalar {
		return formatBool(k.containsKey(domain.ScalarShapeKey))
	}
	laneCount := newCall("getMinLaneCount", k.subject)
	fixed := k.formatRanges(laneCount, 0, 1, domain.ScalableKey-1)
	scalable := k.formatRanges(laneCount, domain.ScalableKey, 1, domain.ScalableKey-1)
	scalar := formatBool(k.containsKey(domain.ScalarShapeKey))
	isVector := k.subject.selectMember("->isVectorTy()")
	switch {
	case fixed == trueCode && scalable == trueCode:
		return newOr(scalar, isVector)
	case fixed == scalable:
		return newOr(newAnd(scalar, newNot(isVector)), newAnd(isVector, fixed))
	}
	return newOr(newAnd(scalar, newNot(isVector)), newOr(
		newAnd(newCall("isa<FixedVectorType>", k.subject), fixed),
		newAnd(newCall("isa<ScalableVectorType>", k.subject), scalable)))
}
