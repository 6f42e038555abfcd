package emit

import (
	"go/token"
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
)

func TestEveryBuiltinHasOneTemplateOrAnExportedFunction(t *testing.T) {
	for signature := range builtin.All() {
		count := 0
		if binaryTemplates[signature.ID] != nil {
			count++
		}
		if primaryTemplates[signature.ID] != nil {
			count++
		}
		if f := gofunc.Lookup(signature.ID); f != nil {
			symbol := resolveSymbol(f)
			if token.IsExported(symbol.name) && (symbol.isMethod || !f.HasReceiver) {
				count++
			}
		}
		if count != 1 {
			t.Errorf("%s can be emitted in %d ways, expected 1", signature.Name, count)
		}
	}
}
