//go:build llvm

package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/rulegen/rulegen/runtime/coverage"
)

func writeTempFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGenhtmlAcceptsLCOV(t *testing.T) {
	r := newReport(t, writeTempFile(t, "my.rules", sampleRules), sampleRules, newSampleProfile())
	tracefile := writeTempFile(t, "rules.info", renderToString(t, r.WriteLCOV))
	out, err := exec.Command("genhtml", "--branch-coverage", tracefile, "-o", t.TempDir()).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "3 of 5 lines") ||
		!strings.Contains(string(out), "3 of 6 branches") ||
		strings.Contains(string(out), "WARNING") {
		t.Errorf("%v\n%s", err, out)
	}
}

type action = chromedp.Action[chromedp.Void]

// openPage loads the page of r in a browser. The result runs step and then compares the value of expression.
func openPage(t *testing.T, r *Report) func(step action, expression, expected string) {
	options := append(
		chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WindowSize(1400, 900),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(
		ctx,
		chromedp.Navigate("file://"+writeTempFile(t, "page.html", renderToString(t, r.WriteHTML))),
	); err != nil {
		t.Fatal(err)
	}
	return func(step action, expression, expected string) {
		t.Helper()
		if err := chromedp.Do(ctx, step); err != nil {
			t.Fatal(err)
		}
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if got != expected || err != nil {
			t.Errorf("%s is %q, expected %q; error: %v", expression, got, expected, err)
		}
	}
}

func selectTexts(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join('|')", selector)
}

func clickElement(selector string) action { return chromedp.Click(chromedp.CSS(selector)) }

func TestPage(t *testing.T) {
	assertAfter := openPage(t, newReport(t, "my.rules", sampleRules, newSampleProfile()))
	noAction := chromedp.Steps()
	names := selectTexts("#rules td:first-child")
	assertAfter(noAction, selectTexts("#files td"), "All files|2 / 5|8|my.rules|2 / 5|8|(not in these files)|1 / 1|1")
	assertAfter(noAction, names, "fuse|twice.and|stale|twice.or|refused|omitted")
	assertAfter(noAction, selectTexts(".count"), "|6|||2*||0|0|")
	assertAfter(noAction, selectTexts(".line.unfired .keyword"), "fold|if|fold")
	assertAfter(noAction, selectTexts("mark"), "a != |9")
	assertAfter(noAction, selectTexts(".detail pre")+"+"+selectTexts(".comment"), markup+"|new|before|after// "+markup)
	assertAfter(
		noAction,
		"[window.broken, document.images.length, performance.getEntriesByType('resource').length]",
		",0,0",
	)
	assertAfter(clickElement("#rules th:first-child button"), names, "fuse|omitted|refused|stale|twice.and|twice.or")
	assertAfter(clickElement("#rules th:first-child button"), names, "twice.or|twice.and|stale|refused|omitted|fuse")
	assertAfter(clickElement("input[value=unfailed]"), names, "fuse")
	assertAfter(clickElement("input[value=unfired]"), names, "twice.or|refused|omitted")
	assertAfter(chromedp.SendKeys(chromedp.CSS("#search"), "UDIV"), names, "refused")
	assertAfter(clickElement("#rules td a"), "location.hash+"+selectTexts(".detail p"),
		"#refusedrefused: matched 3, declined 0, fired 0, saved 0. never fired|Guard c == 1 passed 0, refused 3. ")
	assertAfter(chromedp.Reload(), selectTexts(".detail b"), "refused")
}

func TestPageWithThousandsOfRules(t *testing.T) {
	var source strings.Builder
	profile := &coverage.Profile{Rules: map[string]*coverage.Rule{}}
	for i := range 3000 {
		fmt.Fprintf(&source, "fold r%d: sub(x, x) => 0;\n", i)
		profile.Rules[fmt.Sprint("r", i)] = &coverage.Rule{Fired: i, Saved: i}
	}
	assertAfter := openPage(t, newReport(t, "many.rules", source.String(), profile))
	rows := "document.querySelectorAll('#rules tbody tr').length"
	assertAfter(chromedp.Steps(), rows, "300")
	assertAfter(clickElement("#show-all"), rows, "3000")
	assertAfter(chromedp.SendKeys(chromedp.CSS("#search"), "r17:"), selectTexts("#rules td:first-child"), "r17")
}
