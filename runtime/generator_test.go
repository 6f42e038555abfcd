package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	binaryOps = strings.Fields("add sub mul and or xor shl lshr ashr udiv sdiv urem srem add sub and or xor")
	flagsByOp = map[string][]string{
		"add": {"nsw", "nuw"}, "sub": {"nsw", "nuw"}, "mul": {"nsw", "nuw"}, "shl": {"nsw", "nuw"},
		"lshr": {"exact"}, "ashr": {"exact"}, "udiv": {"exact"}, "sdiv": {"exact"}, "or": {"disjoint"},
		"trunc": {"nsw", "nuw"}, "zext": {"nneg"}, "icmp": {"samesign"},
	}
	binaryIntrinsics = strings.Fields("umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat")
	intPredicates    = strings.Fields("eq ne eq ne eq ne ult ule ugt uge slt sle sgt sge")
	floatPredicates  = strings.Fields("oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno")
	fastMathFlags    = []string{"", "", "nnan", "nsz", "nnan nsz", "reassoc nsz", "fast"}
)

// functionGenerator writes a random LLVM function. It draws on few values, constants and opcodes, so that the same
// value is often compared, selected and used again: those are the shapes on which rules undo each other.
type functionGenerator struct {
	rng *rand.Rand
	// laneCount is 0 in a scalar function.
	laneCount int
	// intTypes are a narrow and a wide scalar type.
	intTypes  [2]string
	opcodes   []string
	constants []int

	body strings.Builder
	// values lists the values in scope by scalar type.
	values     map[string][]string
	unused     map[string]bool
	valueCount int
	block      string
	// lastArms has the arms of the latest select of each scalar type.
	lastArms map[string][2]string
	// selectShare is the additional probability of a select, in twentieths.
	selectShare int
}

func pickOne[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// generateFunction derives the types and constants from seeds[0], and one instruction from each further seed.
func generateFunction(seeds []uint64) string {
	source := rand.NewPCG(seeds[0], 0)
	rng := rand.New(source)
	g := &functionGenerator{
		rng:       rng,
		laneCount: pickOne(rng, 0, 0, 0, 0, 0, 2, 4),
		intTypes: pickOne(
			rng,
			[2]string{"i4", "i8"},
			[2]string{"i8", "i16"},
			[2]string{"i8", "i32"},
			[2]string{"i32", "i64"},
		),
		values:      map[string][]string{},
		unused:      map[string]bool{},
		block:       "entry",
		lastArms:    map[string][2]string{},
		selectShare: pickOne(rng, 0, 0, 10),
	}
	for range 1 + rng.IntN(4) {
		g.opcodes = append(g.opcodes, pickOne(rng, binaryOps...))
	}
	exponentCount := 7
	if g.intTypes[0] == "i4" {
		exponentCount = 3
	}
	for range pickOne(rng, 1, 1, 2, 3) {
		power := 2 << rng.IntN(exponentCount)
		g.constants = append(g.constants, 0, power, power-1, pickOne(rng, 0, 1, -1, -1, -power, -power+1))
	}
	var params []string
	for i, scalar := range []string{g.intTypes[0], g.intTypes[0], g.intTypes[1], "i1", "float", "float"} {
		name := fmt.Sprintf("%%p%d", i)
		params = append(params, g.formatType(scalar)+pickOne(rng, " noundef ", " noundef ", " ")+name)
		g.values[scalar] = append(g.values[scalar], name)
	}
	mainType := pickOne(rng, g.intTypes[0], g.intTypes[0], g.intTypes[0], g.intTypes[0], g.intTypes[1], "i1", "float")
	for _, seed := range seeds[1:] {
		source.Seed(seed, 1)
		g.addInstruction(mainType)
	}
	source.Seed(seeds[0], 2)
	g.storeLiveValues()
	return fmt.Sprintf(
		"target datalayout = \"e-n8:16:32:64\"\ndefine void @f(ptr %%out, %s) {\nentry:\n%s  ret void\n}\n",
		strings.Join(params, ", "),
		&g.body,
	)
}

func (g *functionGenerator) formatType(scalar string) string {
	if g.laneCount == 0 {
		return scalar
	}
	return fmt.Sprintf("<%d x %s>", g.laneCount, scalar)
}

func (g *functionGenerator) defineValue(scalar, format string, args ...any) string {
	g.valueCount++
	name := fmt.Sprintf("%%v%d", g.valueCount)
	fmt.Fprintf(&g.body, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	g.values[scalar] = append(g.values[scalar], name)
	g.unused[name] = true
	return name
}

// storeLiveValues keeps each unused value alive, and gives some others a second use.
func (g *functionGenerator) storeLiveValues() {
	for _, scalar := range []string{g.intTypes[0], g.intTypes[1], "i1", "float"} {
		for _, name := range g.values[scalar] {
			if g.unused[name] || g.rng.IntN(10) == 0 {
				fmt.Fprintf(&g.body, "  store volatile %s %s, ptr %%out\n", g.formatType(scalar), name)
			}
		}
	}
}

// pickVariable prefers the first parameter and the latest value.
func (g *functionGenerator) pickVariable(scalar string) string {
	values := g.values[scalar]
	name := pickOne(g.rng, values[0], pickOne(g.rng, values...), pickOne(g.rng, values...), values[len(values)-1])
	delete(g.unused, name)
	return name
}

func (g *functionGenerator) pickScalarConstant(scalar string) string {
	switch {
	case g.rng.IntN(60) == 0:
		return pickOne(g.rng, "undef", "poison")
	case scalar == "i1":
		return pickOne(g.rng, "true", "false")
	case scalar == "float":
		return pickOne(g.rng, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0x7FF0000000000000")
	}
	return fmt.Sprint(pickOne(g.rng, g.constants...))
}

func (g *functionGenerator) pickOperand(scalar string) string {
	if g.rng.IntN(5) >= 2 {
		return g.pickVariable(scalar)
	}
	constant := g.pickScalarConstant(scalar)
	if g.laneCount == 0 {
		return constant
	}
	lanes := slices.Repeat([]string{scalar + " " + constant}, g.laneCount)
	if g.rng.IntN(3) == 0 {
		lanes[g.rng.IntN(g.laneCount)] = scalar + " " + g.pickScalarConstant(scalar)
	}
	return "<" + strings.Join(lanes, ", ") + ">"
}

func (g *functionGenerator) pickFlags(opcode string) string {
	if flags := flagsByOp[opcode]; flags != nil && g.rng.IntN(3) == 0 {
		return pickOne(g.rng, flags...)
	}
	return ""
}

func (g *functionGenerator) addInstruction(scalar string) {
	switch choice := g.rng.IntN(20); {
	case choice < 5 || g.rng.IntN(20) < g.selectShare:
		g.addSelect(scalar, g.addCondition(scalar))
	case choice < 7:
		g.addLogicOp(g.addCondition(scalar), g.addCondition(scalar))
	case choice < 9:
		g.addCast()
	case choice == 9:
		g.defineValue(scalar, "freeze %s %s", g.formatType(scalar), g.pickVariable(scalar))
	case choice < 16 && g.laneCount > 0:
		g.addVectorOp(scalar)
	case choice == 10:
		g.addBranchAndPhi(scalar)
	case scalar == "float":
		g.addFloatOp()
	case choice < 13 && scalar != "i1":
		g.addIntrinsic(scalar)
	default:
		g.addBinaryOp(scalar)
	}
}

// addCondition returns an i1, which is usually a new comparison of values of type scalar.
func (g *functionGenerator) addCondition(scalar string) string {
	if g.rng.IntN(4) == 0 {
		return g.pickVariable("i1")
	}
	if scalar == "i1" {
		scalar = g.intTypes[0]
	}
	compare := "icmp " + g.pickFlags("icmp") + " " + pickOne(g.rng, intPredicates...)
	if scalar == "float" {
		compare = "fcmp " + pickOne(g.rng, fastMathFlags...) + " " + pickOne(g.rng, floatPredicates...)
	}
	a, b := g.pickVariable(scalar), g.pickOperand(scalar)
	switch first := g.values[scalar][0]; g.rng.IntN(4) {
	case 0:
		a = first
	case 1:
		b = first
	}
	name := g.defineValue("i1", "%s %s %s, %s", compare, g.formatType(scalar), a, b)
	delete(g.unused, name)
	return name
}

func (g *functionGenerator) addSelect(scalar, condition string) {
	arms, isRepeated := g.lastArms[scalar]
	for i := range arms {
		if !isRepeated || g.rng.IntN(2) == 0 {
			arms[i] = g.pickOperand(scalar)
		}
	}
	if g.rng.IntN(6) == 0 {
		arms[0], arms[1] = arms[1], arms[0]
	}
	g.lastArms[scalar] = arms
	t := g.formatType(scalar)
	g.defineValue(scalar, "select %s %s, %s %s, %s %s", g.formatType("i1"), condition, t, arms[0], t, arms[1])
}

func (g *functionGenerator) addLogicOp(a, b string) {
	t := g.formatType("i1")
	allOnes := "true"
	if g.laneCount > 0 {
		allOnes = "splat (i1 true)"
	}
	g.defineValue("i1", pickOne(g.rng,
		"and %[1]s %[2]s, %[3]s", "or %[1]s %[2]s, %[3]s", "xor %[1]s %[2]s, %[3]s", "xor %[1]s %[2]s, %[4]s",
		"select %[1]s %[2]s, %[1]s %[3]s, %[1]s zeroinitializer", "select %[1]s %[2]s, %[1]s %[4]s, %[1]s %[3]s",
	), t, a, b, allOnes)
}

func (g *functionGenerator) addBinaryOp(scalar string) {
	opcode := pickOne(g.rng, g.opcodes...)
	a, b := g.pickVariable(scalar), g.pickOperand(scalar)
	if g.rng.IntN(5) == 0 {
		a, b = b, a
	}
	g.defineValue(scalar, "%s %s %s %s, %s", opcode, g.pickFlags(opcode), g.formatType(scalar), a, b)
}

func (g *functionGenerator) addIntrinsic(scalar string) {
	t := g.formatType(scalar)
	args := t + " " + g.pickVariable(scalar)
	name := pickOne(g.rng, "abs", "ctlz", "cttz", "ctpop", "bitreverse", "fshl", "fshr")
	switch {
	case g.rng.IntN(3) > 0:
		name = pickOne(g.rng, binaryIntrinsics...)
		args += fmt.Sprintf(", %s %s", t, g.pickOperand(scalar))
	case name == "fshl" || name == "fshr":
		args += fmt.Sprintf(", %s %s, %s %s", t, g.pickOperand(scalar), t, g.pickOperand(scalar))
	case name == "abs" || name == "ctlz" || name == "cttz":
		args += ", i1 " + pickOne(g.rng, "true", "false")
	}
	g.addIntrinsicCall(scalar, name, args)
}

func (g *functionGenerator) addIntrinsicCall(scalar, name, args string) {
	suffix := strings.Replace(scalar, "float", "f32", 1)
	if g.laneCount > 0 {
		suffix = fmt.Sprint("v", g.laneCount, suffix)
	}
	g.defineValue(scalar, "call %s @llvm.%s.%s(%s)", g.formatType(scalar), name, suffix, args)
}

func (g *functionGenerator) addFloatOp() {
	t, flags := g.formatType("float"), pickOne(g.rng, fastMathFlags...)
	a := t + " " + g.pickVariable("float")
	switch g.rng.IntN(6) {
	case 0:
		g.defineValue("float", "fneg %s %s", flags, a)
	case 1:
		g.addIntrinsicCall("float", "fabs", a)
	case 2:
		name := pickOne(g.rng, "minnum", "maxnum", "minimum", "maximum", "copysign")
		g.addIntrinsicCall("float", name, a+", "+t+" "+g.pickOperand("float"))
	default:
		g.defineValue(
			"float",
			"%s %s %s, %s",
			pickOne(g.rng, "fadd", "fsub", "fmul", "fdiv"),
			flags,
			a,
			g.pickOperand("float"),
		)
	}
}

func (g *functionGenerator) addCast() {
	types := []string{"i1", g.intTypes[0], g.intTypes[1]}
	from := g.rng.IntN(len(types))
	to := (from + 1 + g.rng.IntN(len(types)-1)) % len(types)
	opcode := "trunc"
	if to > from {
		opcode = pickOne(g.rng, "zext", "sext")
	}
	g.defineValue(types[to], "%s %s %s %s to %s",
		opcode, g.pickFlags(opcode), g.formatType(types[from]), g.pickVariable(types[from]), g.formatType(types[to]))
}

func (g *functionGenerator) addVectorOp(scalar string) {
	t := g.formatType(scalar)
	if g.rng.IntN(2) == 0 {
		g.valueCount++
		element := fmt.Sprintf("%%e%d", g.valueCount)
		fmt.Fprintf(
			&g.body,
			"  %s = extractelement %s %s, i64 %d\n",
			element,
			t,
			g.pickVariable(scalar),
			g.rng.IntN(g.laneCount),
		)
		g.defineValue(scalar, "insertelement %s %s, %s %s, i64 %d", t, g.pickOperand(scalar), scalar,
			pickOne(g.rng, element, element, g.pickScalarConstant(scalar)), g.rng.IntN(g.laneCount))
		return
	}
	mask := make([]string, g.laneCount)
	for i := range mask {
		source := pickOne(g.rng, i, i, i+g.laneCount, i+g.laneCount, 0, g.rng.IntN(2*g.laneCount), -1)
		mask[i] = strings.Replace(fmt.Sprint("i32 ", source), "-1", "poison", 1)
	}
	g.defineValue(scalar, "shufflevector %s %s, %s %s, %s <%s>",
		t, g.pickVariable(scalar), t, g.pickOperand(scalar), g.formatType("i32"), strings.Join(mask, ", "))
}

// addBranchAndPhi adds a conditional block with one op, and a phi that merges its result with an earlier value.
func (g *functionGenerator) addBranchAndPhi(scalar string) {
	condition, skipped := g.addCondition(scalar), g.pickOperand(scalar)
	then, merge := fmt.Sprint("then", g.body.Len()), fmt.Sprint("merge", g.body.Len())
	fmt.Fprintf(&g.body, "  br i1 %s, label %%%s, label %%%s\n%[2]s:\n", condition, then, merge)
	if scalar == "float" {
		g.addFloatOp()
	} else {
		g.addBinaryOp(scalar)
	}
	last := len(g.values[scalar]) - 1
	computed := g.values[scalar][last]
	g.values[scalar] = g.values[scalar][:last]
	fmt.Fprintf(&g.body, "  br label %%%s\n%[1]s:\n", merge)
	g.defineValue(scalar, "phi %s [ %s, %%%s ], [ %s, %%%s ]", scalar, skipped, g.block, computed, then)
	g.block = merge
}
