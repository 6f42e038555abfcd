// Package rules embeds the standard definitions and the rule library.
package rules

// The rulesondisk tag omits the embedded rules from the generator, so that changing a rule does not recompile it.
//go:generate go run -tags rulesondisk ../cmd/rulegen generate --out ../generated all.rules
//go:generate go run -tags rulesondisk ../tools/verdicts all.rules generated/verdicts.txt
//go:generate go run ../tools/reference . ../docs/generated/reference.md

// The root files: Std includes the standard definitions, and All includes the rewrite rules.
const (
	Std = "std.rules"
	All = "all.rules"
)

// Verdicts is the file that stores the checker's verdict for each rule in [All].
const Verdicts = "generated/verdicts.txt"
