// Package catalog describes the queried table to the rules.
package catalog

import "github.com/rulegen/rulegen/ir"

// indexed has an entry for each column: id, price and date.
var indexed = [...]bool{true, false, true}

// IsIndexed reports whether x is a column that has an index.
func IsIndexed(x *ir.Value) bool {
	return x.Op != nil && x.Op.Def.Spelling == "sql.column" && int(x.Op.Nat) < len(indexed) && indexed[x.Op.Nat]
}
