package llvm_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
)

// wrapBody returns a module in which body starts on line 2.
func wrapBody(body string) string {
	return "define i8 @f(i8 %x, i1 %c, ptr %p) personality ptr null {\n" + body + "\n}\n%opaque = type opaque\n"
}

const (
	diamondPrefix = "br i1 %c, label %a, label %b\na: %v = add i8 %x, 0 br label %b\nb:\n"
	invokePrefix  = "%v = invoke i8 %p() to label %a unwind label %b\na: ret i8 %v\nb:\n"
	landingPad    = "landingpad i8 cleanup\n"
)

// invalidBodies are rejected by opt. With DisableVerify, those marked isCostly are accepted.
var invalidBodies = []struct {
	body, expected string
	isCostly       bool
}{
	{"%a = add i8 %b, 0\n%b = add i8 %x, 0\nret i8 %a", "2:1: the definition of %b does not dominate this use", true},
	{diamondPrefix + "ret i8 %v", "5:1: the definition of %v does not dominate this use", true},
	{"ret i8 %v\nu: %v = add i8 %x, 0 unreachable", "2:1: the definition of %v does not dominate this use", true},
	{
		diamondPrefix + "%r = phi i8 [%v, %0], [%v, %a] ret i8 %r",
		"5:1: the definition of %v does not dominate the edge from %0", true,
	},
	{diamondPrefix + "%r = phi i8 [1, %b], [1, %a] ret i8 %r", "5:1: %b is not a predecessor of this block", true},
	{diamondPrefix + "%r = phi i8 [1, %a], [1, %a] ret i8 %r", "5:1: %a has more entries than edges", true},
	{
		diamondPrefix + "%r = phi i8 [1, %a] ret i8 %r",
		"5:1: expected one entry for each of 2 incoming edges, got 1",
		false,
	},
	{
		"br i1 %c, label %a, label %a\na: %r = phi i8 [1, %0], [2, %0] ret i8 %r",
		"3:4: the entries for %0 have different values", true,
	},
	{
		"switch i8 1, label %a [i8 -1, label %a\ni8 255, label %a] a: ret i8 0",
		"3:4: duplicate case value 255 in switch",
		true,
	},
	{"switch i8 1, label %a [i8 undef, label %a] a: ret i8 0", "2:27: a case value must be an integer literal", true},
	{invokePrefix + landingPad + "ret i8 %v", "6:1: the definition of %v does not dominate this use", true},
	{
		invokePrefix + "%r = phi i8 [%v, %0]\n" + landingPad + "ret i8 %r",
		"5:1: the definition of %v does not dominate the edge from %0", true,
	},
	{
		invokePrefix + "ret i8 0",
		"2:1: the unwind destination must start with an exception pad, such as landingpad",
		true,
	},
	{
		"br label %a\na: " + landingPad + "ret i8 0",
		"2:1: only the unwind edge of an invoke may lead to a landingpad",
		true,
	},
	{
		"ret i8 0\na: add i8 0, 0\n" + landingPad + "ret i8 0",
		"4:1: landingpad must be the first instruction after the phis of its block", true,
	},
	{"call i8 (i8, ...) %p(i1 %c) ret i8 0", "2:1: an argument has type i1, but the function type expects i8", true},
	{"call i8 (i8) %p() ret i8 0", "2:1: the call has fewer arguments than its function type has parameters", true},
	{"call i8 () %p(i8 0) ret i8 0", "2:1: the call has more arguments than its function type has parameters", true},
	{"%a = add exact i8 %x, 0 ret i8 0", "2:6: add does not take the flag exact", false},
	{"select nnan i1 %c, i8 0, i8 1 ret i8 0", "2:1: fast-math flags require a floating-point result, not i8", false},
	{"load %opaque, ptr %p ret i8 0", "2:1: expected a sized type, not %opaque", false},
	{"alloca %opaque ret i8 0", "2:1: expected a sized type, not %opaque", false},
	{"getelementptr {i8}, ptr %p, i32 0, i64 0 ret i8 0", "2:36: { i8 } has no field at this index", false},
	{"load atomic i8, ptr %p release, align 1 ret i8 0", "2:1: this access cannot have the ordering release", false},
	{"load atomic i8, ptr %p unordered ret i8 0", "2:1: an atomic access requires an explicit alignment", false},
	{"load atomic i1, ptr %p unordered, align 1 ret i8 0", "2:1: an atomic access cannot have type i1", false},
	{"ret i8 0\na: phi token ret i8 0", "3:4: a phi cannot have type token", false},
	{"ret i8 true", "2:8: expected a value of type i8", false},
	{"ret i8 null", "2:8: expected a value of type i8", false},
}

// validBodies are accepted by opt, although they resemble invalid ones.
var validBodies = []string{
	"ret i8 0\nu: %a = add i8 %b, 0 %b = add i8 %b, %a ret i8 %b",
	"br label %b\nu: %v = add i8 %x, 0 br label %b\nb: %r = phi i8 [0, %0], [%r, %u] ret i8 %r",
	"br label %b\na: ret i8 %v\nb: %v = add i8 %x, 0 br label %a",
	"br i1 %c, label %a, label %a\na: %r = phi i8 [%x, %0], [%x, %0] ret i8 %r",
	"%v = invoke i8 %p() to label %a unwind label %b\na: %r = phi i8 [%v, %0] ret i8 %r\nb: " + landingPad + "ret i8 0",
	"call nnan {float, float} (i8, ...) %p(i8 0, i1 %c) ret i8 0",
}

func TestInvalidBodiesAreRejectedByDefault(t *testing.T) {
	for _, c := range invalidBodies {
		src := []byte(wrapBody(c.body))
		_, err := llvm.Parse("in.ll", src, text.Options{Table: generated.Table})
		e, ok := errors.AsType[*text.Error](err)
		if !ok || fmt.Sprintf("%d:%d: %s", e.Line, e.Col, e.Message) != c.expected {
			t.Errorf("%s\ngot      %v\nexpected %s", c.body, err, c.expected)
		}
		_, err = llvm.Parse("in.ll", src, text.Options{Table: generated.Table, DisableVerify: true})
		if (err == nil) != c.isCostly {
			t.Errorf("%s\nwith DisableVerify, got %v", c.body, err)
		}
	}
}

func TestValidBodiesAreAccepted(t *testing.T) {
	for _, body := range validBodies {
		parseModule(t, wrapBody(body))
	}
}
