package cpp

import "strings"

// maxLineWidth is the column limit of LLVM's coding standards.
const maxLineWidth = 80

// openBrace is the layout of the lines up to a closing brace.
type openBrace struct {
	// column is that of the closing brace, and statementColumn that of the statement which contains it.
	column, statementColumn int
	// parenDepth is the number of parentheses of that statement which are open at the brace.
	parenDepth int
}

// layOutCode indents the lines of code by their braces, and wraps the long ones. Comment lines are only indented.
func layOutCode(code string) string {
	var out strings.Builder
	braces := []openBrace{{column: -2}}
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		innermost := braces[len(braces)-1]
		current := openBrace{column: innermost.column + 2, statementColumn: innermost.column + 2}
		if line == "" || strings.HasPrefix(line, "//") {
			out.WriteString(strings.TrimRight(strings.Repeat(" ", current.column)+line, " ") + "\n")
			continue
		}
		if strings.HasPrefix(line, "}") {
			current, braces = innermost, braces[:len(braces)-1]
		}
		current.column = writeWrappedLine(&out, line, current)
		current.parenDepth += strings.Count(line, "(") - strings.Count(line, ")")
		// The body of a lambda is indented from the line that opens it, and any other from its statement.
		if current.parenDepth == 0 {
			current.column = current.statementColumn
		}
		if strings.HasSuffix(line, "{") {
			braces = append(braces, current)
		}
	}
	return out.String()
}

// breakPoint is a space at which a line may be broken.
type breakPoint struct {
	offset int
	// cost is lower for an operator of lower precedence, and for one in fewer brackets.
	cost int
	// depth is the number of open brackets.
	depth int
}

// breakCosts lists the operators after which a line may be broken. A level of brackets adds bracketCost.
var breakCosts = []struct {
	operator string
	cost     int
}{
	{",", 0}, {"?", 1}, {" :", 1}, {"||", 2}, {"&&", 3}, {"==", 4}, {"!=", 4}, {" |", 5}, {" ^", 5}, {" &", 5},
	{" +", 6}, {" -", 6}, {"{", 6}, {" =", 2 * bracketCost},
}

const bracketCost = 10

// listBreakPoints returns the break points of line, at whose start depth brackets are open.
func listBreakPoints(line string, depth int) (points []breakPoint) {
	inString := false
	for offset, c := range []byte(line) {
		switch {
		case c == '"':
			inString = !inString
		case inString:
		case c == '(' || c == '{':
			depth++
		case (c == ')' || c == '}') && offset > 0:
			depth--
		case c == ' ':
			for _, entry := range breakCosts {
				if strings.HasSuffix(line[:offset], entry.operator) {
					points = append(points, breakPoint{offset, depth*bracketCost + entry.cost, depth})
					break
				}
			}
		}
	}
	return points
}

// writeWrappedLine writes line at start.column, and returns the column of its last part. It breaks each part at the
// cheapest point within the limit, or else at the first point past it, and indents the rest by its bracket depth.
func writeWrappedLine(out *strings.Builder, line string, start openBrace) (column int) {
	const maxExtraIndent = 20
	points := listBreakPoints(line, start.parenDepth)
	offset := 0
	column = start.column
	for column+len(line)-offset > maxLineWidth && len(points) > 0 {
		best := 0
		for i, point := range points {
			if column+point.offset-offset <= maxLineWidth && point.cost <= points[best].cost {
				best = i
			}
		}
		point := points[best]
		out.WriteString(strings.Repeat(" ", column) + line[offset:point.offset] + "\n")
		offset, points = point.offset+1, points[best+1:]
		column = start.statementColumn + min(2+2*max(point.depth, 1), maxExtraIndent)
	}
	out.WriteString(strings.Repeat(" ", column) + line[offset:] + "\n")
	return column
}
