package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// maxCount bounds each count of a stored profile. No run reaches it, and it keeps sums of counts from overflowing.
const maxCount int64 = 1 << 44

// validateCounts returns an error for the first count in p that no run can produce.
func (p *Profile) validateCounts() error {
	err := cmp.Or(checkCount("functions", p.Functions), checkCount("before", p.Before), checkCount("after", p.After))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Rules)) {
		if p.Rules[name] == nil {
			return fmt.Errorf("the rule %q has no counts", name)
		}
		if err := p.Rules[name].validateCounts(); err != nil {
			return fmt.Errorf("the rule %q: %w", name, err)
		}
	}
	for _, text := range p.Texts {
		if err := cmp.Or(checkCount("size", text.Size), checkCount("line", text.Line)); err != nil {
			return fmt.Errorf("the function %q: %w", text.Function, err)
		}
	}
	return nil
}

// validateCounts returns an error if a count of r is out of range or contradicts another. Saved may be negative,
// because a rule may add instructions.
func (r *Rule) validateCounts() error {
	err := cmp.Or(checkCount("declined", r.Declined), checkCount("fired", r.Fired), checkCount("inner", r.Inner))
	for _, count := range r.Refused {
		err = cmp.Or(err, checkCount("refused", count))
	}
	for _, sample := range r.Places {
		err = cmp.Or(err, checkCount("line", sample.Line))
	}
	switch {
	case err != nil:
		return err
	case int64(r.Saved) < -maxCount || int64(r.Saved) > maxCount:
		return fmt.Errorf(`"saved" is %d, outside the range %d to %d`, r.Saved, -maxCount, maxCount)
	case r.Inner > r.Fired:
		return fmt.Errorf(`"inner" is %d, but "fired", which includes it, is %d`, r.Inner, r.Fired)
	case r.Fired == 0 && r.Saved != 0:
		return fmt.Errorf(`"saved" is %d, but "fired" is 0`, r.Saved)
	case r.Fired == 0 && len(r.Places) > 0:
		return fmt.Errorf(`"places" has length %d, but "fired" is 0`, len(r.Places))
	}
	return nil
}

// checkCount returns an error that names the JSON key if count is negative or above maxCount.
func checkCount(key string, count int) error {
	if count < 0 || int64(count) > maxCount {
		return fmt.Errorf("%q is %d, outside the range 0 to %d", key, count, maxCount)
	}
	return nil
}
