package rules_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// variantsPerSample bounds the search for an input that no other rule matches first.
const variantsPerSample = 40

// mutation replaces one match of pattern with one of templates.
type mutation struct {
	pattern   *regexp.Regexp
	templates []string
}

func newMutation(pattern, templates string) mutation {
	return mutation{regexp.MustCompile(pattern), strings.Split(templates, "|")}
}

var mutations = []mutation{
	newMutation(`= (add|sub|mul|shl|trunc)( nuw| nsw)* `, "= $1 |= $1 nsw |= $1 nuw |= $1 nuw nsw "),
	newMutation(`= (lshr|ashr|udiv|sdiv)( exact)? `, "= $1 |= $1 exact "),
	newMutation(`= or( disjoint)? `, "= or |= or disjoint "),
	newMutation(`= (zext|uitofp)( nneg)? `, "= $1 |= $1 nneg "),
	newMutation(`= icmp (samesign )?\w+ `, "= icmp eq |= icmp ne |= icmp ult |= icmp ugt |"+
		"= icmp slt |= icmp sgt |= icmp ule |= icmp sge "),
	newMutation(`(?m)(, |i\d+ )-?\d+(,|\)|$)`, "${1}0$2|${1}1$2|${1}-1$2|${1}2$2|${1}3$2|${1}4$2|${1}7$2|"+
		"${1}8$2|${1}-2$2|${1}-8$2|${1}16$2|${1}31$2|${1}100$2"),
	newMutation(` noundef (range\(.*?\) |nofpclass\(.*?\) )?`, " | noundef | $1"),
	newMutation(`= (add|mul|and|or|xor)(.*) (%[\w.]+), (%[\w.]+)\n`, "= $1$2 $4, $3\n"),
}

const valueType = `(<[^<>]*>|i\d+|half|bfloat|float|double|ptr)`

// resultPatterns capture the name and type of an instruction's result. The first pattern that matches a line applies.
var resultPatterns = []*regexp.Regexp{
	regexp.MustCompile(`^  (%[\w.]+) = .* to ` + valueType + `$`),
	regexp.MustCompile(`^  (%[\w.]+) = select [^,]*, ` + valueType),
	regexp.MustCompile(`^  (%[\w.]+) = extractelement <\d+ x (\w+)>`),
	regexp.MustCompile(`^  (%[\w.]+) = (?:[a-z]+ )+?` + valueType + ` `),
}

// addUse returns input with a volatile store of the result of line inserted before the function's ret.
func addUse(input, line string) string {
	for _, resultPattern := range resultPatterns {
		m := resultPattern.FindStringSubmatch(line)
		end := strings.Index(input, "\n  ret ")
		if m == nil || end < 0 {
			continue
		}
		if strings.Contains(line, " = icmp ") || strings.Contains(line, " = fcmp ") {
			m[2] = laneType.ReplaceAllString(m[2], "i1$1")
		}
		return fmt.Sprintf("%s\n  store volatile %s %s, ptr @sink%s", input[:end], m[2], m[1], input[end:])
	}
	return input
}

var laneType = regexp.MustCompile(`\w+(>?)$`)

// generateVariants yields mutations of samples. They have extra uses of intermediate values, which disables rules that
// require one use, and different flags, predicates and constants.
func generateVariants(samples []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range variantsPerSample {
			for _, input := range samples {
				input = addRandomUses(random, input, round)
				mutationCount := random.IntN(1+round/10) + round%2
				if round > 1 {
					input = applyMutations(random, input, mutationCount)
				}
				if !yield(input + "@sink = external global i8\n") {
					return
				}
			}
		}
	}
}

// addRandomUses adds a use to no instruction of input in round 0, to all but the last in round 1, and to a random
// quarter in later rounds.
func addRandomUses(random *rand.Rand, input string, round int) string {
	isNotInstruction := func(line string) bool { return !strings.HasPrefix(line, "  %") }
	lines := slices.DeleteFunc(strings.Split(input, "\n"), isNotInstruction)
	for i, line := range lines {
		if round == 1 && i < len(lines)-1 || round > 1 && random.IntN(4) == 0 {
			input = addUse(input, line)
		}
	}
	return input
}

// applyMutations applies up to count random mutations to input.
func applyMutations(random *rand.Rand, input string, count int) string {
	const maxAttempts = 20
	for attempt := 0; attempt < maxAttempts && count > 0; attempt++ {
		m := mutations[random.IntN(len(mutations))]
		matches := m.pattern.FindAllStringSubmatchIndex(input, -1)
		if matches == nil {
			continue
		}
		match := matches[random.IntN(len(matches))]
		template := m.templates[random.IntN(len(m.templates))]
		input = input[:match[0]] + string(m.pattern.ExpandString(nil, template, input, match)) + input[match[1]:]
		count--
	}
	return input
}
