package cpp

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// nameSet holds the identifiers that are declared in a C++ scope.
type nameSet map[string]bool

// reservedNames lists the capitalized identifiers that the body of a rule function refers to.
var reservedNames = strings.Fields(`
	I Q Builder Ty BitWidth Swap Txn Result Value Type Constant Instruction Intrinsic ConstantInt PoisonValue UndefValue
	CastInst CmpInst CmpPredicate FastMathFlags IndexList ValueList GEPOperator IntegerType PointerType
	Transaction RoundingMode FixedVectorType ScalableVectorType APInt APIntOps APFloat
	ConstantFP ICmpInst FCmpInst FMFSource`)

func newLocalNames() nameSet {
	names := nameSet{}
	for _, name := range reservedNames {
		names[name] = true
	}
	return names
}

// allocateName declares and returns base, with a numeric suffix if base is already declared.
func (s nameSet) allocateName(base string) string {
	name := base
	for suffix := 1; s[name]; suffix++ {
		name = base + strconv.Itoa(suffix)
	}
	s[name] = true
	return name
}

// toCamelCase converts a name in a rule file to an ASCII identifier with an initial capital. The result is no keyword,
// and does not start with two capitals as macros do, except for words of one letter.
func toCamelCase(name string) string {
	var out []rune
	previous := '_'
	for _, r := range name {
		switch {
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = '_'
		case previous == '_':
			out = append(out, unicode.ToUpper(r))
		case unicode.IsUpper(previous):
			out = append(out, unicode.ToLower(r))
		default:
			out = append(out, r)
		}
		previous = r
	}
	if len(out) > 0 && unicode.IsDigit(out[0]) {
		return "V" + string(out)
	}
	return cmp.Or(string(out), "V")
}

// toLocalName is toCamelCase for a variable. It also lowers the capitals that one-letter words produce, as in e_o_f.
func toLocalName(name string) string {
	name = toCamelCase(name)
	for i := 1; i < len(name) && unicode.IsUpper(rune(name[i])); i++ {
		name = name[:i] + strings.ToLower(name[i:i+1]) + name[i+1:]
	}
	return name
}

// formatComment returns text as indented comment lines, with a space for each character that is not printable.
func formatComment(text string) string {
	replaceUnprintable := func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}
	var comment strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimRight("/// "+strings.Map(replaceUnprintable, line), " ")
		// A backslash or its trigraph at the end would join the next line to the comment.
		if strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "??/") {
			line += " //"
		}
		comment.WriteString(line + "\n")
	}
	return comment.String()
}

// quoteString returns text as a C++ string literal. It escapes every byte that could end the literal, or that
// layOutCode would take for syntax.
func quoteString(text string) string {
	var literal strings.Builder
	for _, b := range []byte(text) {
		if b <= unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) ||
			strings.IndexByte(" _.-", b) >= 0 {
			literal.WriteByte(b)
		} else {
			literal.WriteString(`\` + strconv.FormatInt(0o1000+int64(b), 8)[1:])
		}
	}
	return `"` + literal.String() + `"`
}
