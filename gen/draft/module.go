package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// module is the text of a file of IR, with its function definitions.
type module struct {
	lines     []string
	functions []*ir.Func
}

func newModule(path string, content []byte, functions []*ir.Func) *module {
	source := strings.ReplaceAll(text.NewFile(path, content).Text, "\r\n", "\n")
	return &module{lines: strings.Split(source, "\n"), functions: functions}
}

// commentPattern matches a line with a comment of either format. Its group is the code before the comment.
var commentPattern = regexp.MustCompile(`^((?:[^;"/]|"[^"]*"|/[^/])*)(?:;|//).*`)

func (m *module) getCode(line int) string {
	return strings.TrimRight(commentPattern.ReplaceAllString(m.lines[line-1], "$1"), " \t")
}

func compileNamePattern(f *ir.Func) *regexp.Regexp {
	name := regexp.QuoteMeta(f.Name)
	return regexp.MustCompile(`(@"?|sym_name = ")` + name + `("|\s*\()`)
}

// findFirstLine returns the line, counted from 1, on which the definition of f starts.
func (m *module) findFirstLine(f *ir.Func) int {
	namePattern := compileNamePattern(f)
	line := max(1, f.Source.Line(f.Body.Entry().First()))
	for line > 1 && !namePattern.MatchString(m.getCode(line)) {
		line--
	}
	return line
}

// findLastLine returns the line with the brace that closes the body of f.
func (m *module) findLastLine(f *ir.Func) int {
	lastOpLine := 0
	for op := range f.Ops() {
		lastOpLine = max(lastOpLine, f.Source.Line(op))
	}
	depth := 0
	for line := m.findFirstLine(f); line < len(m.lines); line++ {
		code := m.getCode(line)
		depth += strings.Count(code, "{") - strings.Count(code, "}")
		if depth <= 0 && line >= lastOpLine {
			return line
		}
	}
	return len(m.lines)
}

var (
	declarationPattern = regexp.MustCompile(`^declare .*?(@[^\s(]+\()`)
	valueNamePattern   = regexp.MustCompile(`%[-\w.$]+`)
)

// formatExample returns the module with source, renamed to @f, as its only @src or @tgt function. It omits comments,
// unused declarations and the ops in omitted, and replaces each parameter in constants by that text.
func (m *module) formatExample(source *ir.Func, constants map[string]string, omitted []*ir.Op) string {
	isOmitted := map[int]bool{}
	for _, f := range m.functions {
		if f != source && (strings.HasPrefix(f.Name, "src") || strings.HasPrefix(f.Name, "tgt")) {
			lastLine := m.findLastLine(f)
			for line := m.findFirstLine(f); line <= lastLine; line++ {
				isOmitted[line] = true
			}
		}
	}
	for _, op := range omitted {
		isOmitted[source.Source.Line(op)] = true
	}
	var lines []string
	firstLine, lastLine := m.findFirstLine(source), m.findLastLine(source)
	for line := 1; line <= len(m.lines); line++ {
		code := m.getCode(line)
		switch {
		case isOmitted[line] || strings.TrimSpace(code) == "" || strings.HasPrefix(code, "source_filename"):
			continue
		case line == firstLine:
			code = removeParameters(code, source, constants)
			if !slices.ContainsFunc(m.lines, func(other string) bool { return strings.Contains(other, "@f(") }) {
				code = compileNamePattern(source).ReplaceAllString(code, "${1}f$2")
			}
		case line > firstLine && line <= lastLine:
			code = valueNamePattern.ReplaceAllStringFunc(code, func(name string) string {
				return cmp.Or(constants[name], name)
			})
		}
		lines = append(lines, code)
	}
	whole := strings.Join(lines, "\n")
	lines = slices.DeleteFunc(lines, func(code string) bool {
		match := declarationPattern.FindStringSubmatch(code)
		return match != nil && strings.Count(whole, match[1]) == 1
	})
	return strings.Join(lines, "\n") + "\n"
}

// removeParameters removes the parameters that are keys of constants from the first line of the definition of f.
func removeParameters(header string, f *ir.Func, constants map[string]string) string {
	nameRange := compileNamePattern(f).FindStringIndex(header)
	if len(constants) == 0 || nameRange == nil {
		return header
	}
	var parameters []string
	start := nameRange[1]
	for index, depth := start, 1; index < len(header); index++ {
		switch header[index] {
		case '(', '{', '[', '<':
			depth++
		case ')', '}', ']', '>':
			depth--
		}
		if depth > 1 || depth == 1 && header[index] != ',' {
			continue
		}
		parameter := strings.TrimSpace(header[start:index])
		if constants[valueNamePattern.FindString(parameter)] == "" {
			parameters = append(parameters, parameter)
		}
		if depth == 0 {
			return header[:nameRange[1]] + strings.Join(parameters, ", ") + header[index:]
		}
		start = index + 1
	}
	return header
}
