//go:build ruleguard

// Package gorules holds the style rules that golangci-lint enforces through gocritic's ruleguard check.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

func rejectAssignmentInHeader(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`,
		`switch $init; { $*_ }`,
		`switch $init; $_ { $*_ }`,
	).
		Where(m["init"].Node.Is("AssignStmt") && !m["init"].Text.Matches(`^[\w, ]+:=`)).
		At(m["init"]).
		Report(`move this assignment out of the header, to a line of its own`)
}

func rejectTripleAssignment(m dsl.Matcher) {
	m.Match(`$*_ = $_, $_, $_, $*_`, `$*_ := $_, $_, $_, $*_`).
		Report(`assign at most two values in one statement`)
}

func rejectBoolMapLiteral(m dsl.Matcher) {
	m.Match(`map[bool]$_{$*_}`).Report(`use an if statement instead of a map with bool keys`)
}
