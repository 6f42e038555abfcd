package ir

// Format is a binary floating-point format.
type Format uint8

// The formats. Mini and Micro are small IEEE-style formats, in which a rule can be checked for all inputs.
const (
	NotFloat Format = iota
	Half
	BFloat
	Single
	Double
	X87
	Quad
	Mini
	Micro
)

var formats = [...]struct {
	name                      string
	bits, exponent, precision int
}{
	Half: {
		"half",
		16,
		5,
		11,
	},
	BFloat: {"bfloat", 16, 8, 8},
	Single: {"float", 32, 8, 24},
	Double: {"double", 64, 11, 53},
	X87:    {"x86_fp80", 80, 15, 64},
	Quad:   {"fp128", 128, 15, 113},
	Mini:   {"mini", 8, 4, 4},
	Micro:  {"micro", 6, 3, 3},
}

// Bits is the width of the encoding.
func (f Format) Bits() int { return formats[f].bits }

// ExponentBits is the width of the exponent field.
func (f Format) ExponentBits() int { return formats[f].exponent }

// Precision is the number of significant bits, the leading one included.
func (f Format) Precision() int { return formats[f].precision }

// String is LLVM's name for the format.
func (f Format) String() string { return formats[f].name }
