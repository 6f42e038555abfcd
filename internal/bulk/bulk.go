// Package bulk allocates slices so that they cause few page faults, which take a tenth of the time of a short run.
package bulk

// Zeroed returns n zero values, reusing s if its capacity suffices. It also writes to newly allocated memory: a page
// that is read first faults twice, and the second fault flushes the TLB of every processor.
func Zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		s = make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}

// Grow ensures capacity for n more elements. Unlike append, it grows fourfold and does not touch the spare capacity.
func Grow[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(len(s)+n, 4*len(s))), s...)
}
