package coverage_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

const rules = `
fold times_one: mul(x, 1) => x;
rule fuse: mul(inner @ mul(x, #a), #b) if a != 9 && oneUse(inner) => mul(x, a * b);
shrinks rule spread: and(or(a, b), c) => or(and(a, c), and(b, c));
fold over_one: udiv(x, #c) if c == 1 && simplify(mul(x, c)) is v => v;
fold unused: sub(x, x) => 0;
`

const input = `define i8 @f(i8 %x, ptr %p) {
  %a = mul i8 %x, 3
  %b = mul i8 %a, 5
  ret i8 %b
}
define i8 @g(i8 %x, ptr %p) {
  %a = mul i8 %x, 3
  store i8 %a, ptr %p
  %b = mul i8 %a, 5
  %c = or i8 %b, %x
  %d = and i8 %c, %a
  ret i8 %d
}
define i8 @h(i8 %x) {
  %k = add i8 1, 2
  %a = mul i8 %x, %k
  %m = mul i8 %a, 7
  %b = udiv i8 %m, 1
  ret i8 %b
}
`

var loadLibrary = sync.OnceValues(func() (*runtime.Library, error) {
	program, err := gen.Load(gen.Text("test.rules", rules))
	if err != nil {
		return nil, err
	}
	return interp.Library(interp.Table(program), program.Rules)
})

func newTestCounter(t *testing.T) *coverage.Counter {
	l, err := loadLibrary()
	if err != nil {
		t.Fatal(err)
	}
	c := coverage.NewCounter(runtime.Options{Verify: true}, l)
	c.KeepText = true
	return c
}

// countFunctions runs each function in src through the counter that selectCounter returns.
func countFunctions(t *testing.T, name, src string, selectCounter func() *coverage.Counter) {
	l, _ := loadLibrary() // newTestCounter has checked the error
	err := llvm.Transform(io.Discard, name, []byte(src), text.Options{Table: l.Table, Jobs: 1}, func() func(*ir.Func) {
		return func(f *ir.Func) {
			c := selectCounter()
			if _, err := c.Run(f); err != nil {
				t.Error(err)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func countFile(t *testing.T, c *coverage.Counter, name string) *coverage.Profile {
	c.StartFile(name)
	countFunctions(t, name, input, func() *coverage.Counter { return c })
	return c.Profile()
}

func encodeProfile(t *testing.T, p *coverage.Profile) string {
	var b bytes.Buffer
	if err := p.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestCounts(t *testing.T) {
	p := countFile(t, newTestCounter(t), "in.ll")
	at := func(function string, line int) coverage.Origin {
		return coverage.Origin{File: "in.ll", Function: function, Line: line}
	}
	inH := coverage.Place{
		Origin: at("h", 17),
		Before: "%a = mul i8 %x, 3\n%m = mul i8 %a, 7",
		After:  "%m = mul i8 %x, 21",
	}
	within := coverage.Place{
		Origin: at("h", 18),
		Within: "over_one",
		Before: "%m = mul i8 %x, 21\n%b = udiv i8 %m, 1",
		After:  "%m = mul i8 %x, 21\n%b → %m",
	}
	for name, expected := range map[string]coverage.Rule{
		"fuse": {Refused: []int{0, 1}, Fired: 2, Saved: 2, Places: []coverage.Place{
			{Origin: at("f", 3), Before: "%a = mul i8 %x, 3\n%b = mul i8 %a, 5", After: "%b = mul i8 %x, 15"}, inH}},
		"times_one": {Fired: 1, Inner: 1, Places: []coverage.Place{within}},
		"spread":    {Declined: 1},
		"unused":    {},
		"add.constants": {Fired: 1, Saved: 1, Places: []coverage.Place{
			{Origin: at("h", 15), Before: "%k = add i8 1, 2", After: "%k → i8 3"},
		}},
	} {
		if actual := p.Rules[name]; actual == nil || !reflect.DeepEqual(*actual, expected) {
			t.Errorf("%s:\n  actual %#v\nexpected %#v", name, actual, expected)
		}
	}
	if expected := (coverage.Totals{Functions: 3, Before: 14, After: 10}); p.Totals != expected ||
		p.Rules["fuse"].Matched() != 3 {
		t.Errorf("the totals are %+v, and fuse matched %d times", p.Totals, p.Rules["fuse"].Matched())
	}
	expectedText := coverage.Text{Origin: at("f", 2), Size: 2, Body: "  %b = mul i8 %x, 15\n  ret i8 %b\n"}
	if p.Texts[0] != expectedText {
		t.Errorf("the first text is %#v", p.Texts[0])
	}
}

func TestProfileIsIndependentOfSharding(t *testing.T) {
	var expected string
	for threads := 1; threads <= 8; threads++ {
		random := rand.New(rand.NewPCG(1, uint64(threads)))
		var counters []*coverage.Counter
		for range threads {
			counters = append(counters, newTestCounter(t))
		}
		for _, file := range random.Perm(6) {
			name := fmt.Sprint(file, ".ll")
			for _, c := range counters {
				c.StartFile(name)
			}
			countFunctions(t, name, input, func() *coverage.Counter { return counters[random.IntN(threads)] })
		}
		sum := new(coverage.Profile)
		for _, c := range counters {
			shard, err := coverage.Parse("shard", []byte(encodeProfile(t, c.Profile())))
			if err != nil {
				t.Fatal(err)
			}
			sum = coverage.Merge(shard, sum)
		}
		if actual := encodeProfile(t, sum); threads == 1 {
			expected = actual
		} else if actual != expected {
			t.Errorf("%d threads give\n%s\nand one gives\n%s", threads, actual, expected)
		}
		if fuse := sum.Rules["fuse"]; fuse.Fired != 12 || len(fuse.Places) != coverage.MaxPlaces {
			t.Errorf("fuse has %+v", fuse)
		}
	}
}

func TestDiscardFile(t *testing.T) {
	c := newTestCounter(t)
	expected := encodeProfile(t, countFile(t, c, "b.ll"))
	for range 2 {
		countFile(t, c, "a.ll")
		c.DiscardFile()
		if encodeProfile(t, c.Profile()) != expected || c.FiredCount("fuse") != 2 {
			t.Errorf("the profile is\n%s\nexpected\n%s", encodeProfile(t, c.Profile()), expected)
		}
	}
}

func TestReadsVersion1(t *testing.T) {
	src, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	p, err := coverage.Parse(
		"version1.json",
		append([]byte("\ufeff"), bytes.ReplaceAll(src, []byte("\n"), []byte("\r\n"))...),
	)
	if err != nil {
		t.Fatal(err)
	}
	origin := coverage.Origin{File: "in.ll", Function: "f", Line: 3}
	expected := &coverage.Profile{
		Totals: coverage.Totals{Functions: 1, Before: 9, After: 2},
		Unread: []string{"bad.ll"},
		Rules: map[string]*coverage.Rule{
			"unused": {},
			"fuse": {Refused: []int{0, 4}, Declined: 5, Fired: 6, Inner: 1, Saved: 7,
				Places: []coverage.Place{{Origin: origin, Within: "outer", Before: "old", After: "new"}}},
		},
		Texts: []coverage.Text{{Origin: origin, Size: 2, Body: "body"}},
	}
	if !reflect.DeepEqual(p, expected) {
		t.Errorf("parsed %s", encodeProfile(t, p))
	}
}

func TestInvalidProfiles(t *testing.T) {
	for chunk := range slices.Chunk([]string{
		"", "p:1:1: this is not a coverage profile",
		"{\n  \"rules\": }", "p:2:12: this is not a coverage profile",
		`{"name": "x"}`, "it has no version",
		`{"rulegenCoverage": 1, "rules": 3}`, "this is not a coverage profile",
		`{"rulegenCoverage": 2, "rules": 3}`, "has version 2",
		`{"rulegenCoverage": 1, "rules": {"r": null}}`, `"r" has no counts`,
	}, 2) {
		if _, err := coverage.Parse("p", []byte(chunk[0])); err == nil || !strings.Contains(err.Error(), chunk[1]) {
			t.Errorf("%s: error %v, expected %q", chunk[0], err, chunk[1])
		}
	}
}
