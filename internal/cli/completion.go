package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

type completionFlag string

// BeforeReset is a kong hook that runs before required arguments are validated.
func (completionFlag) BeforeReset(app *kong.Kong, ctx *kong.Context, element *kong.Path) error {
	script, err := generateCompletion(app.Model, string(ctx.FlagValue(element.Flag).(completionFlag)))
	if err == nil {
		_, err = fmt.Fprint(app.Stdout, script)
	}
	app.Exit(ReportError(app.Model.Name, err))
	return nil
}

// generateCompletion returns a script for shell that completes the flags and subcommands of app, or else file names.
func generateCompletion(app *kong.Application, shell string) (string, error) {
	var cases, fish strings.Builder
	var visitNode func(n *kong.Node)
	visitNode = func(n *kong.Node) {
		var words []string
		condition := ""
		if n.Parent != nil {
			condition = fmt.Sprintf(" -n '__fish_seen_subcommand_from %s'", n.Name)
		}
		for _, child := range n.Children {
			visitNode(child)
			words = append(words, child.Name)
			fmt.Fprintf(&fish, "complete -c %s%s -a %s\n", app.Name, condition, child.Name)
		}
		for _, f := range n.Flags {
			if !f.Hidden {
				words = append(words, "--"+f.Name)
				fmt.Fprintf(&fish, "complete -c %s%s -l %s\n", app.Name, condition, f.Name)
			}
		}
		commandPath := strings.TrimRight(" "+n.Path(), " ")
		fmt.Fprintf(&cases, "    '%s '*) words='%s' ;;\n", commandPath, strings.Join(words, " "))
	}
	visitNode(app.Node)
	bash := fmt.Sprintf(`_%[1]s() {
  local words
  case " ${COMP_WORDS[*]:1} " in
%[2]s  esac
  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
  [[ -z ${COMP_WORDS[COMP_CWORD]} && $words == --* ]] && COMPREPLY=()
  return 0
}
complete -o default -F _%[1]s %[1]s
`, app.Name, cases.String())
	switch shell {
	case "bash":
		return bash, nil
	case "zsh":
		return "autoload -U +X bashcompinit && bashcompinit\n" + bash, nil
	case "fish":
		return fish.String(), nil
	}
	return "", fmt.Errorf("unsupported shell %q: completion is available for bash, zsh and fish", shell)
}
