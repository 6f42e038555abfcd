package mlir

import (
	"iter"
	"strconv"
	"strings"
)

// attribute locates the value of an attribute in the text, with aliases resolved. The zero value is an absent one.
// Its methods parse on demand, and panic like the scanner on malformed text.
type attribute struct {
	chunk *chunk
	// offset is that of the value, or 0 for a unit attribute whose value is omitted.
	offset int
}

// resolveAttribute returns the attribute whose value, or a reference to whose alias, starts at offset.
func (p *chunk) resolveAttribute(offset int) attribute {
	for offset > 0 && offset < p.end && p.file.Text[offset] == '#' {
		definition, ok := p.attributeAliases[p.file.Text[offset:skipClass(p.file.Text, offset+1, identifierByte)]]
		if !ok || definition >= offset {
			break
		}
		offset = definition
	}
	return attribute{p, offset}
}

func (a attribute) isPresent() bool { return a.chunk != nil }

// newScanner returns a scanner at the value of a, or at the end of input if a has no value.
func (a attribute) newScanner() scanner {
	if a.offset == 0 {
		return scanner{}
	}
	return scanner{file: a.chunk.file, src: a.chunk.file.Text[:a.chunk.end], pos: a.offset}
}

func (a attribute) isUnit() bool {
	s := a.newScanner()
	return a.isPresent() && (a.offset == 0 || s.peekWord() == "unit")
}

// isZero reports whether a is false or the integer 0.
func (a attribute) isZero() bool {
	s := a.newScanner()
	n, isInteger := a.asInteger()
	return isInteger && n == 0 || s.peekWord() == "false"
}

// asInteger returns the value of a non-negative integer attribute that fits in an int.
func (a attribute) asInteger() (int, bool) {
	s := a.newScanner()
	if !hasClass(s.peek(), digit) {
		return 0, false
	}
	_, digits := s.parseNumber()
	n, err := parseDigits(digits)
	return n, err == nil
}

// asString returns the unescaped value of a string attribute.
func (a attribute) asString() (string, bool) {
	s := a.newScanner()
	if s.peek() != '"' {
		return "", false
	}
	return unescape(s.parseWordOrString()), true
}

// iterateElements yields the elements of an array attribute, and nothing for any other kind.
func (a attribute) iterateElements() iter.Seq[attribute] {
	return func(yield func(attribute) bool) {
		s := a.newScanner()
		if !s.accept('[') {
			return
		}
		for more := s.peek() != ']'; more && yield(a.chunk.resolveAttribute(s.pos)); more = s.accept(',') {
			s.skipValue()
		}
	}
}

// iterateEntries yields the keys and values of a dictionary attribute, and nothing for any other kind.
func (a attribute) iterateEntries() iter.Seq2[string, attribute] {
	return func(yield func(string, attribute) bool) {
		s := a.newScanner()
		if !s.accept('{') {
			return
		}
		for more := s.peek() != '}'; more; more = s.accept(',') {
			key, value := unescape(s.parseWordOrString()), attribute{chunk: a.chunk}
			if s.accept('=') {
				value = a.chunk.resolveAttribute(s.pos)
				s.skipValue()
			}
			if !yield(key, value) {
				return
			}
		}
	}
}

// lookupKey returns the value of key in a dictionary attribute.
func (a attribute) lookupKey(key string) attribute {
	for name, value := range a.iterateEntries() {
		if name == key {
			return value
		}
	}
	return attribute{}
}

// skipValue consumes an attribute value and its type, up to the comma or closing bracket that follows them.
func (s *scanner) skipValue() {
	for s.pos < len(s.src) {
		switch c := s.peek(); {
		case strings.IndexByte(",)]}>", c) >= 0:
			return
		case c == '"':
			s.parseWordOrString()
		case s.atGroup():
			s.skipGroup()
		case c == '-' && s.byteAt(s.pos+1) == '>':
			s.advanceTo(s.pos + len("->"))
		default:
			s.advanceTo(skipClass(s.src, s.pos+1, identifierByte))
		}
	}
}

// unescape decodes the text between the quotes of a string literal.
func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var decoded []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			i++
			c = text[i]
			if code, err := strconv.ParseUint(text[i:min(i+2, len(text))], 16, 8); err == nil {
				c = byte(code)
				i++
			} else if index := strings.IndexByte("nt", c); index >= 0 {
				c = "\n\t"[index]
			}
		}
		decoded = append(decoded, c)
	}
	return string(decoded)
}
