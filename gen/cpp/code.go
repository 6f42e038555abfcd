package cpp

import (
	"regexp"
	"slices"
	"strings"
)

// code is a C++ expression.
type code struct {
	text string
	// operator is the outermost operator: "" for a primary expression, "prefix", "?", or a binary operator.
	operator string
}

const prefixOperator = "prefix"

var (
	trueCode  = code{text: "true"}
	falseCode = code{text: "false"}
)

func newPrimary(text string) code { return code{text: text} }

// newCall returns the call of callee with args.
func newCall(callee string, args ...code) code {
	return newPrimary(callee + "(" + joinCode(args, ", ") + ")")
}

func joinCode(list []code, separator string) string {
	texts := make([]string, len(list))
	for i, c := range list {
		texts[i] = c.text
	}
	return strings.Join(texts, separator)
}

var (
	negatedComparisons = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", "<=": ">", ">": "<="}
	// dereferencePattern matches the member accesses that have a shorter form: (*P).f and (&R)->f.
	dereferencePattern = regexp.MustCompile(`^\((?:\*(\w+)\)\.|&(\w+)\)->)`)
)

// formatOperand returns c as the operand of operator, with the parentheses that precedence or -Wparentheses require.
func (c code) formatOperand(operator string) string {
	isLogical := operator == "&&" || operator == "||" || operator == "?"
	isArithmetic := c.operator == "+" || c.operator == "-" || c.operator == "*"
	switch {
	case c.operator == "", c.operator == prefixOperator && operator != "":
	case isLogical && negatedComparisons[c.operator] != "":
	case operator == "?" && c.operator != "?":
	case negatedComparisons[operator] != "" && isArithmetic:
	case c.operator == operator && slices.Contains([]string{"&&", "||", "&", "|"}, operator):
	default:
		return "(" + c.text + ")"
	}
	return c.text
}

func newBinary(left code, operator string, right code) code {
	return code{left.formatOperand(operator) + " " + operator + " " + right.formatOperand(operator), operator}
}

func newPrefix(operator string, operand code) code {
	if strings.HasPrefix(operand.text, "*") && operand.operator == prefixOperator {
		return code{operator + operand.text, prefixOperator}
	}
	return code{operator + operand.formatOperand(""), prefixOperator}
}

// selectMember returns c followed by selector, which starts with "." or "->".
func (c code) selectMember(selector string) code {
	text := c.formatOperand("") + selector
	if m := dereferencePattern.FindStringSubmatch(text); m != nil && m[1] != "" {
		text = m[1] + "->" + text[len(m[0]):]
	} else if m != nil {
		text = m[2] + "." + text[len(m[0]):]
	}
	return newPrimary(text)
}

func newConditional(condition, then, otherwise code) code {
	switch {
	case condition == trueCode || then == otherwise:
		return then
	case condition == falseCode:
		return otherwise
	case otherwise == falseCode:
		return newAnd(condition, then)
	case then == trueCode:
		return newOr(condition, otherwise)
	}
	text := condition.formatOperand("?") + " ? " + then.formatOperand("?") + " : " + otherwise.text
	return code{text, "?"}
}

func newNot(c code) code {
	switch {
	case c == trueCode:
		return falseCode
	case c == falseCode:
		return trueCode
	case c.operator == prefixOperator && c.text[0] == '!' && c.text[1] != '(':
		return newPrimary(c.text[1:])
	}
	return newPrefix("!", c)
}

func newAnd(a, b code) code {
	switch {
	case a == trueCode || b == falseCode || a == b:
		return b
	case b == trueCode || a == falseCode:
		return a
	}
	return newBinary(a, "&&", b)
}

func newOr(a, b code) code {
	switch {
	case a == falseCode || b == trueCode || a == b:
		return b
	case b == falseCode || a == trueCode:
		return a
	}
	return newBinary(a, "||", b)
}

// placeholderPattern matches $0 to $9 in a template.
var placeholderPattern = regexp.MustCompile(`\$\d`)

// expandTemplate replaces each $n in template by args[n]. The template is a primary expression, in which only the
// placeholder at the very start may be followed by a member access.
func expandTemplate(template string, args ...code) code {
	substitute := func(text string) string {
		return placeholderPattern.ReplaceAllStringFunc(text, func(p string) string { return args[p[1]-'0'].text })
	}
	if template[0] == '$' {
		return args[template[1]-'0'].selectMember(substitute(template[2:]))
	}
	return newPrimary(substitute(template))
}
