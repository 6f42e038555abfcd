// Command mutate measures the default check. It makes small changes to the rules of a library, verifies each
// mutant with Z3 alone, and counts how many of the incorrect ones the check rejects.
package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

type command struct {
	Rules   string        `default:"rules/all.rules" help:"The rule file."`
	Count   int           `default:"1500" help:"The number of mutants to sample."`
	Seed    uint64        `default:"1" help:"The seed of the sample."`
	Goal    float64       `default:"99" help:"The percentage that the check must reject."`
	Timeout time.Duration `default:"1s" help:"The timeout of an SMT query."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command := kong.Parse(&command{}, kong.Name("mutate"), kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}

func (c *command) Run(ctx context.Context) error {
	library, err := gen.Load(gen.File(c.Rules))
	if err != nil {
		return err
	}
	program, changes := c.buildMutantProgram(library)
	tested := verify.Check(ctx, program, program.Rules, verify.Options{SkipProof: true})
	proved := verify.Prove(ctx, program, program.Rules, verify.Options{Timeout: c.Timeout})
	var incorrect, rejected int
	for i, v := range proved {
		switch {
		case v.Status == verify.Unfinished:
			return v.Diagnostic()
		case v.Status != verify.Refuted:
			continue
		case tested[i].Wrong():
			rejected++
		default:
			fmt.Printf("missed: %s: %s\n", changes[v.Rule.Name], v.Why)
		}
		incorrect++
	}
	percentage := 100 * float64(rejected) / float64(max(incorrect, 1))
	fmt.Printf("%d mutants; Z3 finds %d wrong; the default check rejects %d of those: %.2f%%\n",
		len(proved), incorrect, rejected, percentage)
	if percentage < c.Goal {
		return fmt.Errorf("the goal is %g%%", c.Goal)
	}
	return nil
}

// buildMutantProgram returns library with its rules replaced by mutants, and a description of each mutation by name.
func (c *command) buildMutantProgram(library *types.Program) (*types.Program, map[string]string) {
	type candidate struct {
		rule *types.Rule
		mutant
	}
	var all []candidate
	for _, r := range library.Rules {
		for _, m := range listMutants(r.Decl) {
			if r.Trusted == "" {
				all = append(all, candidate{r, m})
			}
		}
	}
	rand.New(rand.NewPCG(c.Seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	var files []*syntax.File
	for _, f := range library.Files {
		files = append(files, &syntax.File{Decls: removeRules(f.Decls)})
	}
	changes := map[string]string{}
	// Some mutants are ill typed, and the type checker drops those.
	for i, m := range all[:min(len(all), 2*c.Count)] {
		name := *m.decl.Name
		name.Text = fmt.Sprint("mutant", i)
		m.decl.Name = &name
		changes[name.Text] = fmt.Sprintf("%s: %s with %s", m.rule.Decl.Pos, m.rule.Name, m.change)
		dialect := &syntax.Decl{Keyword: "dialect", Name: &syntax.Expr{Text: m.rule.Dialect.Name}}
		files = append(files, &syntax.File{Decls: []*syntax.Decl{dialect, m.decl}})
	}
	program := types.CheckIgnoringErrors(files)
	program.Rules = program.Rules[:min(len(program.Rules), c.Count)]
	return program, changes
}

func removeRules(decls []*syntax.Decl) (kept []*syntax.Decl) {
	for _, d := range decls {
		if !slices.Contains([]string{"rule", "fold", "example"}, d.Keyword) {
			copied := *d
			copied.Decls = removeRules(d.Decls)
			kept = append(kept, &copied)
		}
	}
	return kept
}
