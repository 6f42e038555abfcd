package ir

// DenormalKind specifies how denormal numbers are flushed.
type DenormalKind uint8

// The kinds of denormal handling. DenormalDynamic is determined at run time.
const (
	DenormalIEEE DenormalKind = iota
	DenormalPreserveSign
	DenormalPositiveZero
	DenormalDynamic
)

// FlushDenormal returns n after flushing by f. known is false if the result depends on the run-time mode.
func (f DenormalKind) FlushDenormal(n Num) (flushed Num, known bool) {
	if f == DenormalIEEE || n.Format() == NotFloat || n.Class().Uint64()&(NegSubnormal|PosSubnormal) == 0 {
		return n, true
	}
	zero := FloatOf(n.Format(), 0)
	if f == DenormalPreserveSign {
		zero = zero.CopySign(n)
	}
	return zero, f != DenormalDynamic
}

// DenormalMode specifies the flushing of denormal operands and of denormal results.
type DenormalMode struct{ Operands, Results DenormalKind }

// DenormalModes has a function's mode for single precision, and that for the other formats.
type DenormalModes struct{ Single, Other DenormalMode }

// ForFormat returns the mode that applies to format f.
func (m *DenormalModes) ForFormat(f Format) DenormalMode {
	if f == Single {
		return m.Single
	}
	return m.Other
}
