package rules_test

import "testing"

// Dropping a flag is always a valid refinement, so no proof detects it, but it prevents later optimizations.
func TestNoWrapFlagsArePreserved(t *testing.T) {
	_, library := loadLibrary(t)
	for _, c := range []struct{ body, expected string }{
		{"%s = shl nsw i64 %y, 7\n%r = sub nsw i64 %x, %s", "%s = shl nsw i64 %y, 7\n%r = sub nsw i64 %x, %s"},
		{"%s = ashr exact i64 %y, 3\n%t = add nsw i64 %s, %x\n%r = shl nsw i64 %t, 7", "%r = shl nsw i64 %t, 7"},
		{"%s = zext i1 %b to i64\n%r = sub nsw i64 %x, %s", "%r = add nsw i64 %x, "},
	} {
		input := "define i64 @f(i64 %x, i64 %y, i1 %b) {\n" + c.body + "\nret i64 %r\n}"
		checkOutputContains(t, library, "f.ll", input, c.expected)
	}
}
