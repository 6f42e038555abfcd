package text_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

func TestErrorShowsLocationAndExcerpt(t *testing.T) {
	long := strings.Repeat("x", 80)
	for _, c := range []struct{ src, expected string }{
		{"one\n\té ?two\nthree", "f:2:4: error: bad\n\té ?two\n\t  ^"},
		{"\uFEFFa?\r\nb", "f:1:2: error: bad\na?\n ^"},
		{"?\x1b", "f:1:1: error: bad\n?\uFFFD\n^"},
		{strings.Repeat("\n", 9000) + "?", "f:9001:1: error: bad\n?\n^"},
		{
			"y" + long + "?" + long, "f:1:82: error: bad\n..." + long + "?" + long[1:] + "...\n" +
				strings.Repeat(" ", 83) + "^",
		},
	} {
		f := text.NewFile("f", []byte(c.src))
		if got := f.Errorf(strings.Index(f.Text, "?"), "bad").Error(); got != c.expected {
			t.Errorf("got\n%s\nexpected\n%s", got, c.expected)
		}
	}
}

func TestProcessUnitsKeepsOrderAndStopsAtFirstError(t *testing.T) {
	const units, firstFailing = 3000, 2500
	unit := func(i int) string { return strings.Repeat("-", i%500/499*20000) }
	var expected strings.Builder
	var expectedWarnings []string
	for i := range firstFailing {
		fmt.Fprint(&expected, i, unit(i))
		expectedWarnings = append(expectedWarnings, fmt.Sprint(i))
	}
	for _, jobs := range []int{0, 1, 2, 7} {
		var got strings.Builder
		var warnings []string
		opts := text.Options{Jobs: jobs, Warn: func(err error) { warnings = append(warnings, err.Error()) }}
		n, err := text.ProcessUnits(&got, units, opts, func() text.UnitFunc {
			return func(i int, _ *ir.Arena, out *text.Output) error {
				out.Buf = fmt.Append(out.Buf, i)
				out.AppendView(unit(i))
				if i >= firstFailing {
					return fmt.Errorf("%d", i)
				}
				out.AddWarning(fmt.Errorf("%d", i))
				return nil
			}
		})
		if fmt.Sprint(err) != fmt.Sprint(firstFailing) || got.String() != expected.String() ||
			n != int64(expected.Len()) ||
			!slices.Equal(warnings, expectedWarnings) {
			t.Errorf("%d jobs: error %v, %d of %d bytes, %d warnings", jobs, err, n, expected.Len(), len(warnings))
		}
	}
}

func TestProcessUnitsReportsWriteError(t *testing.T) {
	r, w := io.Pipe()
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := text.ProcessUnits(w, 10000, text.Options{Jobs: 3}, func() text.UnitFunc {
		return func(_ int, _ *ir.Arena, out *text.Output) error {
			out.AppendView("x")
			return nil
		}
	})
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
