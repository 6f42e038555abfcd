// Package coverage counts the matches and rewrites of rules. A [Counter] rewrites functions and returns a [Profile].
package coverage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Version is the format version of the profiles that this package writes, and the latest that it reads.
const Version = 1

// MaxPlaces is the maximum number of sample rewrites that a profile keeps for one rule.
const MaxPlaces = 3

// Profile has the counts for a set of functions. It is independent of the order in which they were counted or merged.
// The zero value is an empty profile.
type Profile struct {
	Totals
	// Unread lists the inputs that could not be read. They contribute no counts.
	Unread []string `json:"unread,omitempty"`
	// Rules has an entry for every enabled rule and step, by name.
	Rules map[string]*Rule `json:"rules"`
	// Texts has every function, if [Counter.KeepText] was set, in the order of [Origin.Compare].
	Texts []Text `json:"texts,omitempty"`
}

// Totals are the function and instruction counts of a run.
type Totals struct {
	Functions int `json:"functions"`
	// Before and After count instructions.
	Before int `json:"before"`
	After  int `json:"after"`
}

// Rule has the counts of one rule.
type Rule struct {
	// Refused counts the failures of each condition of the guard. Trailing zeros are omitted.
	Refused []int `json:"refused,omitempty"`
	// Declined counts the matches at which the guard held, but the result could not be built or was not profitable.
	Declined int `json:"declined,omitempty"`
	Fired    int `json:"fired,omitempty"`
	// Inner counts the firings within another rule's rewrite. That rule's Saved includes their effect.
	Inner int `json:"inner,omitempty"`
	// Saved is the number of instructions removed less those added.
	Saved int `json:"saved,omitempty"`
	// Places are sample rewrites: the first in each of the first MaxPlaces functions, ordered by file and line.
	Places []Place `json:"places,omitempty"`
}

// Origin is a source location.
type Origin struct {
	File     string `json:"file"`
	Function string `json:"function"`
	Line     int    `json:"line"`
}

// Place is one sample rewrite and its location.
type Place struct {
	Origin
	// Within names the outer rule if the sampled rule fired as part of its rewrite.
	Within string `json:"within,omitempty"`
	// Before and After have a line for each instruction involved.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Text is a function after rewriting, with a line for each instruction and label.
type Text struct {
	Origin
	Size int    `json:"size"`
	Body string `json:"body"`
}

// Compare orders by file, line and function.
func (o Origin) Compare(other Origin) int {
	return cmp.Or(
		strings.Compare(o.File, other.File),
		cmp.Compare(o.Line, other.Line),
		strings.Compare(o.Function, other.Function),
	)
}

func (o Origin) String() string { return fmt.Sprintf("%s:%d: @%s", o.File, o.Line, o.Function) }

// Matched returns how often the pattern matched.
func (r *Rule) Matched() int {
	n := r.Declined + r.Fired
	for _, refused := range r.Refused {
		n += refused
	}
	return n
}

func (r *Rule) addGuardFailures(condition, count int) {
	if missing := condition + 1 - len(r.Refused); missing > 0 {
		r.Refused = append(r.Refused, make([]int, missing)...)
	}
	r.Refused[condition] += count
}

func (r *Rule) addSamples(more ...Place) {
	if len(more) == 0 {
		return
	}
	all := slices.Concat(r.Places, more)
	slices.SortFunc(all, func(a, b Place) int {
		return cmp.Or(
			a.Compare(b.Origin),
			strings.Compare(a.Within, b.Within),
			strings.Compare(a.Before, b.Before),
			strings.Compare(a.After, b.After),
		)
	})
	all = slices.Compact(all)
	r.Places = all[:min(len(all), MaxPlaces)]
}

func (r *Rule) addCounts(other *Rule) {
	for i, n := range other.Refused {
		r.addGuardFailures(i, n)
	}
	r.Declined += other.Declined
	r.Fired += other.Fired
	r.Inner += other.Inner
	r.Saved += other.Saved
	r.addSamples(other.Places...)
}

// Merge returns the sum of profiles, which it does not modify.
func Merge(profiles ...*Profile) *Profile {
	maxRuleCount := 0
	for _, p := range profiles {
		maxRuleCount = max(maxRuleCount, len(p.Rules))
	}
	sum, storage := &Profile{Rules: make(map[string]*Rule, maxRuleCount)}, make([]Rule, 0, maxRuleCount)
	for _, p := range profiles {
		sum.Functions += p.Functions
		sum.Before += p.Before
		sum.After += p.After
		sum.Unread, sum.Texts = append(sum.Unread, p.Unread...), append(sum.Texts, p.Texts...)
		for name, r := range p.Rules {
			counts := sum.Rules[name]
			if counts == nil {
				storage = append(storage, Rule{})
				counts = &storage[len(storage)-1]
				sum.Rules[name] = counts
			}
			counts.addCounts(r)
		}
	}
	slices.Sort(sum.Unread)
	slices.SortFunc(
		sum.Texts,
		func(a, b Text) int { return cmp.Or(a.Compare(b.Origin), strings.Compare(a.Body, b.Body)) },
	)
	sum.Unread, sum.Texts = slices.Compact(sum.Unread), slices.Compact(sum.Texts)
	return sum
}

// profileFile is the JSON form of a profile.
type profileFile struct {
	Version int `json:"rulegenCoverage"`
	*Profile
}

// Write stores the profile as JSON.
func (p *Profile) Write(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	return e.Encode(profileFile{Version, p})
}

// Parse decodes the output of [Profile.Write]. name is the file name for error messages.
func Parse(name string, src []byte) (*Profile, error) {
	src = bytes.TrimPrefix(src, []byte("\ufeff"))
	file := profileFile{Profile: new(Profile)}
	err := json.Unmarshal(src, &file)
	if file.Version > Version {
		return nil, fmt.Errorf(
			"%s: this profile has version %d, and only those up to %d can be read; use a newer rulegen",
			name,
			file.Version,
			Version,
		)
	}
	if syntaxError, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := src[:max(syntaxError.Offset-1, 0)]
		name = fmt.Sprintf(
			"%s:%d:%d",
			name,
			1+bytes.Count(before, []byte("\n")),
			len(before)-bytes.LastIndexByte(before, '\n'),
		)
	}
	if err == nil && file.Version < 1 {
		err = errors.New("it has no version")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: this is not a coverage profile: %w", name, err)
	}
	if err := file.validateCounts(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return Merge(file.Profile), nil
}
