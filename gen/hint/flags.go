package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// preservableFlags are the flags that a hint may add to a result: those with exact semantics.
const preservableFlags = ir.PoisonFlags &^ (ir.Annotated | ir.NUSW)

// listSourceFlagCandidates returns a candidate that removes each flag that the pattern requires.
func (s *ruleSource) listSourceFlagCandidates() (candidates []*candidate) {
	s.decl.Body.Walk(func(call *syntax.Expr) {
		if call.Kind != syntax.Call {
			return
		}
		for _, flag := range s.listFlagTokens(call) {
			message := fmt.Sprintf("%s is also correct without requiring %s", s.decl.Name.Text, s.tokens[flag].Text)
			removal := removeListElement(s.tokens, flag)
			candidates = append(candidates, s.newCandidate(UnneededSourceFlag, s.tokens[flag].Offset, message, removal))
		}
	})
	return candidates
}

// findArgumentList returns the index of the token that opens the arguments of call.
func (s *ruleSource) findArgumentList(call *syntax.Expr) int {
	index := findToken(s.tokens, call.End) - 1
	for depth := 0; ; index-- {
		switch s.tokens[index].Text {
		case ")":
			depth++
		case "(":
			depth--
		}
		if depth == 0 {
			return index
		}
	}
}

// listFlagTokens returns the indices of the tokens that are a whole element of the flag list of call.
func (s *ruleSource) listFlagTokens(call *syntax.Expr) (indices []int) {
	if len(call.Flags) == 0 {
		return nil
	}
	isDelimiter := func(i int) bool { return slices.Contains([]string{"[", ",", "]"}, s.tokens[i].Text) }
	for i := findToken(s.tokens, call.Pos.Offset) + 1; i < s.findArgumentList(call); i++ {
		if s.tokens[i].Operand && isDelimiter(i-1) && isDelimiter(i+1) {
			indices = append(indices, i)
		}
	}
	return indices
}

// removeListElement returns the edit that removes tokens[index] from its list, and the brackets if it is alone.
func removeListElement(tokens []syntax.Token, index int) syntax.Edit {
	before, after := tokens[index-1], tokens[index+1]
	switch {
	case before.Text == ",":
		return syntax.Edit{Start: before.Offset, End: getEndOffset(tokens[index])}
	case after.Text == ",":
		return syntax.Edit{Start: tokens[index].Offset, End: tokens[index+2].Offset}
	}
	return syntax.Edit{Start: before.Offset, End: getEndOffset(after)}
}

// matchedOp is an op of the pattern that can carry some flag.
type matchedOp struct {
	name string
	// binding inserts name into the pattern. It is nil if the op already has that name.
	binding []syntax.Edit
	// requiresFlag means that the pattern matches only if the op has the flag.
	requiresFlag bool
}

// listMatchedOps returns the ops of the pattern that can carry flag, whose name is flagName.
func (s *ruleSource) listMatchedOps(flag ir.Flags, flagName string) (ops []matchedOp) {
	names := map[*syntax.Expr]string{}
	for _, alternative := range s.decl.Body.Split("|") {
		names[alternative] = "root"
	}
	s.decl.Body.Walk(func(e *syntax.Expr) {
		if e.Is(syntax.Binary, "@") && names[e.Args[1]] == "" {
			names[e.Args[1]] = e.Args[0].Text
		}
		if e.Kind != syntax.Call || s.findDef(e) == nil || !s.findDef(e).Flags.Has(flag) {
			return
		}
		op := matchedOp{name: names[e]}
		op.requiresFlag = slices.ContainsFunc(e.Flags, func(f *syntax.Expr) bool { return f.Is(syntax.Name, flagName) })
		if op.name == "" {
			op.name = s.generateName(ops)
			op.binding = []syntax.Edit{{Start: e.Pos.Offset, End: e.Pos.Offset, Text: op.name + " @ "}}
		}
		if !slices.ContainsFunc(ops, func(other matchedOp) bool { return other.name == op.name }) {
			ops = append(ops, op)
		}
	})
	return ops
}

// generateName returns a variable name that neither the rule nor any of ops uses.
func (s *ruleSource) generateName(ops []matchedOp) string {
	name := "inner"
	for i := 2; ; i++ {
		if !slices.ContainsFunc(s.tokens, func(t syntax.Token) bool { return t.Text == name }) &&
			!slices.ContainsFunc(ops, func(op matchedOp) bool { return op.name == name }) {
			return name
		}
		name = fmt.Sprint("inner", i)
	}
}

// listResultFlagCandidates returns a candidate for each flag that a new op lacks and that a matched op can carry.
func (s *ruleSource) listResultFlagCandidates() (candidates []*candidate) {
	allowedFlags := preservableFlags
	mayBeFloat := func(elem types.Elem) bool { return elem.Class&types.Float != 0 }
	if !slices.ContainsFunc(s.verdicts[0].Rule.Cases[0].Elems, mayBeFloat) {
		allowedFlags &^= ir.FastMath
	}
	s.decl.Result.Walk(func(call *syntax.Expr) {
		if call.Kind != syntax.Call || s.findDef(call) == nil {
			return
		}
		for bit, flagName := range ir.FlagNames {
			flag := ir.Flags(1) << bit
			if !(s.findDef(call).Flags & allowedFlags).Has(flag) || mayIncludeFlag(call, flagName) {
				continue
			}
			ops := s.listMatchedOps(flag, flagName)
			if ops == nil {
				continue
			}
			// The weakest form sets the flag only if all matched ops have it.
			ops = slices.DeleteFunc(ops, func(op matchedOp) bool { return op.requiresFlag })
			weakest := s.newResultFlagCandidate(call, flagName, ops)
			if len(ops) > 0 {
				weakest.stronger = append(weakest.stronger, s.newResultFlagCandidate(call, flagName, nil))
			}
			for i := 0; len(ops) > 1 && i < len(ops); i++ {
				weakest.stronger = append(weakest.stronger, s.newResultFlagCandidate(call, flagName, ops[i:i+1]))
			}
			candidates = append(candidates, weakest)
		}
	})
	return candidates
}

// mayIncludeFlag reports whether the flag list of call names flagName, or has a computed set of flags.
func mayIncludeFlag(call *syntax.Expr, flagName string) bool {
	return slices.ContainsFunc(call.Flags, func(flag *syntax.Expr) bool {
		if flag.Kind == syntax.If {
			flag = flag.Args[0]
		}
		return flag.Kind != syntax.Name || flag.Text == flagName || !slices.Contains(ir.FlagNames[:], flag.Text)
	})
}

// newResultFlagCandidate returns the candidate that gives call the flag if each of ops has it.
func (s *ruleSource) newResultFlagCandidate(call *syntax.Expr, flagName string, ops []matchedOp) *candidate {
	var conditions []string
	var edits []syntax.Edit
	for _, op := range ops {
		conditions = append(conditions, op.name+"."+flagName)
		edits = append(edits, op.binding...)
	}
	element := flagName
	if conditions != nil {
		element += " if " + strings.Join(conditions, " && ")
	}
	message := fmt.Sprintf("the new %s of %s can have [%s]", call.Head.DottedName(), s.decl.Name.Text, element)
	if edits != nil {
		pattern := syntax.ApplyEdits(s.decl.Pos.File.Text, s.decl.Body.Pos.Offset, s.decl.Body.End, edits)
		message += " with the pattern " + strings.Join(strings.Fields(pattern), " ")
	}

	arguments := s.findArgumentList(call)
	insertion := syntax.Edit{Start: s.tokens[arguments].Offset, Text: "[" + element + "]"}
	if len(call.Flags) > 0 {
		insertion = syntax.Edit{Start: s.tokens[arguments-1].Offset, Text: ", " + element}
	}
	insertion.End = insertion.Start
	return s.newCandidate(PreservableResultFlag, call.Pos.Offset, message, append(edits, insertion)...)
}
