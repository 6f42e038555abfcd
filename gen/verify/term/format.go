package term

import (
	"fmt"
	"strings"
)

// String formats t as an S-expression, for diagnostics. A shared operation is written once as #id=(...), then as #id.
func (t *Term) String() string {
	useCounts := map[*Term]int{}
	for _, u := range Subterms(t) {
		for _, arg := range u.Args {
			useCounts[arg]++
		}
	}
	var text strings.Builder
	isWritten := map[*Term]bool{}
	var writeTerm func(u *Term)
	writeTerm = func(u *Term) {
		switch {
		case u.IsLiteral():
			fmt.Fprint(&text, u.Literal().SignedBig())
			return
		case u.Op == Var:
			fmt.Fprintf(&text, "t%d:%v", u.ID, u.Sort)
			return
		case isWritten[u]:
			fmt.Fprintf(&text, "#%d", u.ID)
			return
		case useCounts[u] > 1:
			fmt.Fprintf(&text, "#%d=", u.ID)
		}
		isWritten[u] = true
		fmt.Fprint(&text, "(", u.Op)
		if u.Sort != u.Args[len(u.Args)-1].Sort && ops[u.Op].traits&isPredicate == 0 {
			fmt.Fprint(&text, ":", u.Sort)
		}
		for _, arg := range u.Args {
			text.WriteByte(' ')
			writeTerm(arg)
		}
		text.WriteByte(')')
	}
	writeTerm(t)
	return text.String()
}
