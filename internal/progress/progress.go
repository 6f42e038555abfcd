// Package progress draws a progress bar. Existing libraries run code at package init, which would slow ruleopt.
package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	barWidth       = 30
	redrawInterval = 100 * time.Millisecond
)

// Bar is drawn on standard error, if that is a terminal, and is erased when complete. It is safe for concurrent use.
type Bar struct {
	label   string
	visible bool

	mu           sync.Mutex
	done, total  int
	lastDrawn    time.Time
	drawnColumns int
}

// New returns a bar of total steps.
func New(label string, total int) *Bar {
	return &Bar{label: label, total: total, visible: term.IsTerminal(int(os.Stderr.Fd()))}
}

// Step records one completed step.
func (b *Bar) Step() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done++
	switch {
	case b.done >= b.total:
		b.eraseLine()
	case b.visible && time.Since(b.lastDrawn) >= redrawInterval:
		filled := strings.Repeat("=", barWidth*b.done/b.total)
		line := fmt.Sprintf("%s [%-*s] %d/%d", b.label, barWidth, filled, b.done, b.total)
		fmt.Fprint(os.Stderr, "\r", line)
		b.lastDrawn = time.Now()
		b.drawnColumns = len(line)
	}
}

// Clear erases a bar whose remaining steps will not be completed.
func (b *Bar) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.eraseLine()
}

// Println erases the bar and writes message to standard error.
func (b *Bar) Println(message error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.eraseLine()
	fmt.Fprintln(os.Stderr, message)
}

func (b *Bar) eraseLine() {
	if b.drawnColumns > 0 {
		fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", b.drawnColumns), "\r")
		b.lastDrawn = time.Time{}
		b.drawnColumns = 0
	}
}
