// Command query is a ruleopt for the dialect in sql.rules.
package main

import (
	"embed"

	"example.com/query/generated"
	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/opt"
)

//go:generate go tool rulegen generate sql.rules

//go:embed sql.rules
var rules embed.FS

func main() {
	opt.Main(opt.Tool{Name: "query", Library: generated.Library, Source: gen.Source{FS: rules, Path: "sql.rules"}})
}
