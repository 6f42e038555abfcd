package builtin

import "testing"

func TestEveryIDHasASignatureWithAUniqueName(t *testing.T) {
	for f := range All() {
		if f.Name == "" {
			t.Errorf("ID %d has no signature", f.ID)
		} else if other := Lookup(f.Name); other != f {
			t.Errorf("IDs %d and %d are both named %q", f.ID, other.ID, f.Name)
		}
	}
}
