package llvm

import (
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir/internal/target"
)

// scanTarget parses the source_filename and target lines at the start of a module, and sets the data layout.
func (s *moduleScanner) scanTarget() {
	var layout string
	var triple target.Triple
	offset := 0
	for s.atWord("target") || s.atWord("source_filename") {
		if s.parseWord() != "target" {
			s.expect('=')
			s.parseString()
		} else if s.acceptWord("triple") {
			s.expect('=')
			triple = target.ParseTriple(unescape(s.parseString()))
		} else {
			s.expectWord("datalayout")
			s.expect('=')
			offset = s.pos
			layout = unescape(s.parseString())
		}
	}
	if layout == "" && !triple.IsAbsent() {
		layout = triple.DataLayout()
		if layout == "" {
			return
		}
	}
	var err error
	s.index.context.Layout, err = triple.ParseLayout(layout)
	if err != nil {
		s.failAt(offset, "%v", err)
	}
	for spec := range strings.SplitSeq(layout, "-") {
		spec, _, _ = strings.Cut(spec, ":")
		spec, name, named := strings.Cut(strings.TrimSuffix(spec, ")"), "(")
		if spec != "" && !named {
			name = spec[:1]
		}
		if _, known := s.index.addressSpaces[name]; known || named {
			s.index.addressSpaces[name], _ = strconv.Atoi(strings.TrimLeft(spec, "AGPpue")) // an omitted number is 0
		}
	}
	s.index.programSpace = s.index.addressSpaces["P"]
}
