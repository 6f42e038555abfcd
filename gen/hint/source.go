package hint

import (
	"slices"
	"sort"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

// ruleSource is the declaration of a rule, with the verdict of each instance that foreach expands it to.
type ruleSource struct {
	program *types.Program
	// decl is the declaration of the first instance. Its offsets are those of the source text.
	decl     *syntax.Decl
	tokens   []syntax.Token
	verdicts []verify.Verdict
}

// groupByDeclaration returns the declarations whose instances all pass the checker and are not trusted.
func groupByDeclaration(program *types.Program, verdicts []verify.Verdict) (sources []*ruleSource) {
	byPos := map[syntax.Pos]*ruleSource{}
	tokensByFile := map[*syntax.File][]syntax.Token{}
	for _, v := range verdicts {
		decl := v.Rule.Decl
		if byPos[decl.Pos] == nil {
			file := decl.Pos.File
			if tokensByFile[file] == nil {
				tokensByFile[file] = file.Tokens()
			}
			tokens := tokensByFile[file]
			tokens = tokens[findToken(tokens, decl.Pos.Offset):findToken(tokens, decl.End)]
			byPos[decl.Pos] = &ruleSource{program: program, decl: decl, tokens: tokens}
			sources = append(sources, byPos[decl.Pos])
		}
		byPos[decl.Pos].verdicts = append(byPos[decl.Pos].verdicts, v)
	}
	return slices.DeleteFunc(sources, func(s *ruleSource) bool {
		return slices.ContainsFunc(s.verdicts, func(v verify.Verdict) bool {
			return v.Wrong() || v.Status == verify.Trusted
		})
	})
}

// findToken returns the index of the first token that starts at or after offset.
func findToken(tokens []syntax.Token, offset int) int {
	return sort.Search(len(tokens), func(i int) bool { return tokens[i].Offset >= offset })
}

func getEndOffset(t syntax.Token) int { return t.Offset + len(t.Text) }

// findOutsideBrackets returns the indices of the tokens with the given text that no bracket in tokens encloses.
func findOutsideBrackets(tokens []syntax.Token, text string) (indices []int) {
	depth := 0
	for i, t := range tokens {
		switch {
		case depth == 0 && t.Text == text:
			indices = append(indices, i)
		case t.Text == "(" || t.Text == "[" || t.Text == "{":
			depth++
		case t.Text == ")" || t.Text == "]" || t.Text == "}":
			depth--
		}
	}
	return indices
}

func (s *ruleSource) newCandidate(kind Kind, offset int, message string, edits ...syntax.Edit) *candidate {
	slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return a.Start - b.Start })
	pos := syntax.Pos{File: s.decl.Pos.File, Offset: offset}
	return &candidate{
		source: s,
		Hint:   Hint{Kind: kind, Rule: s.decl.Name.Text, Pos: pos, Message: message, Edits: edits},
	}
}

// findDef returns the op that call applies in the dialect of the rule, or nil.
func (s *ruleSource) findDef(call *syntax.Expr) *types.Def {
	name := call.Head.DottedName()
	for _, qualified := range []string{s.verdicts[0].Rule.Dialect.Name + "." + name, name, "llvm." + name} {
		for _, dialect := range s.program.Dialects {
			for _, def := range dialect.Defs {
				if len(qualified) == len(dialect.Name)+1+len(def.Name) && qualified == dialect.Name+"."+def.Name {
					return def
				}
			}
		}
	}
	return nil
}
