package opt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/internal/cli"
)

const description = `Applies peephole rules to LLVM IR or MLIR. The format is detected from the file's name or content.

As with opt and mlir-opt, a flag takes one dash or two:

  %[1]s -S -passes=instcombine in.ll -o out.ll
  %[1]s -canonicalize in.mlir
  %[1]s --rules my.rules --trace in.ll
  %[1]s --coverage profile.json corpus/
  %[1]s --rules my.rules --launch clang -O2 -c main.c`

type flags struct {
	Inputs []string `arg:"" optional:"" name:"input" help:"IR files or directories (default: standard input)."`
	Output string   `short:"o" default:"-" placeholder:"FILE" help:"The output file (default: standard output)."`

	Passes []string `placeholder:"PASS" help:"instcombine (all rules, the default), instsimplify (folds) or verify."`

	Canonicalize   bool `aliases:"instcombine" help:"The same as -passes=instcombine."`
	Instsimplify   bool `hidden:""`
	SplitInputFile bool `help:"Read the parts of an MLIR file between '// -----' lines as separate modules."`
	EmitBitcode    bool `xor:"encoding" help:"Write LLVM bitcode. An output file named *.bc implies this."`
	Text           bool `xor:"encoding" short:"S" help:"Write text, even if the input is bitcode."`
	DisableOutput  bool `help:"Write no IR."`
	DisableVerify  bool `help:"Do not verify dominance, phis and switch cases in the input."`
	Jobs           int  `short:"j" placeholder:"N" help:"The maximum thread count (default: the processor count)."`

	selectionFlags `embed:"" group:"Selecting rules"`
	debugFlags     `embed:"" group:"Debugging"`
	corpusFlags    `embed:"" group:"Multiple files and coverage"`
	launchFlags    `embed:"" group:"Compiler launcher"`

	// These flags of opt and mlir-opt are accepted for compatibility.
	AllowUnregisteredDialect bool `hidden:""`

	cli.Common
}

type selectionFlags struct {
	Rules      []string `placeholder:"FILE" sep:"none" help:"Check a rule file, and try it before the built-in rules."`
	NoBuiltins bool     `help:"Exclude the built-in rules."`
	Only       []string `placeholder:"RULE" help:"Apply only these rules. A name may contain the wildcard *."`
	Disable    []string `placeholder:"RULE" help:"Exclude these rules."`
	ListRules  bool     `help:"Print the names of the selected rules."`
}

type debugFlags struct {
	Trace       bool   `help:"Print each rewrite, with its rule, on standard error."`
	Why         string `placeholder:"RULE" help:"Print the closest partial matches of a rule, instead of writing IR."`
	MaxRewrites *int   `placeholder:"N" help:"Stop after N rewrites and print the last, to bisect a miscompile."`
	VerifyEach  bool   `help:"Verify the IR after each rewrite."`
}

type corpusFlags struct {
	OutputDir     string `placeholder:"DIR" help:"Write each result into this directory."`
	Coverage      string `placeholder:"FILE" help:"Write a profile; with --launch, a directory of profiles."`
	KeepFunctions bool   `help:"Store the rewritten functions in the profile, for 'rulegen coverage diff'."`
}

type launchFlags struct {
	Launch *string `placeholder:"CLANG" help:"Run Clang with the remaining arguments, and rewrite its optimized IR."`
	Corpus string  `placeholder:"DIR" help:"Save the IR of each translation unit before it is rewritten."`
}

// Validate is a kong hook that rejects a flag without the flag that it depends on.
func (f *flags) Validate() error {
	switch {
	case f.KeepFunctions && f.Coverage == "":
		return errors.New("--keep-functions needs --coverage")
	case f.Corpus != "" && f.Launch == nil:
		return errors.New("--corpus needs --launch")
	}
	return nil
}

// normalizeFlags rewrites -passes=x to --passes=x, and -o=x to --output=x.
func normalizeFlags(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return args
		case name == "-o" && hasValue:
			args[i] = "--output=" + value
		case len(name) > 2 && name[0] == '-' && name[1] >= 'a' && name[2] >= 'a':
			args[i] = "-" + arg
		}
	}
	return args
}

// passKind selects the subset of the library that a run applies.
type passKind string

const (
	passVerify       passKind = "verify"
	passInstSimplify passKind = "instsimplify"
	passInstCombine  passKind = "instcombine"
)

// selectPass returns the requested pass that subsumes the others. Each pass runs to a fixed point, so neither their
// order nor a repetition matters.
func (f *flags) selectPass() (passKind, error) {
	names := []string{string(passVerify), string(passInstSimplify), string(passInstCombine)}
	requested := map[passKind]bool{passInstSimplify: f.Instsimplify, passInstCombine: f.Canonicalize}
	for _, pass := range f.Passes {
		// An adaptor such as function(…) and the options in <…> are ignored.
		name, _, _ := strings.Cut(strings.TrimRight(pass[strings.LastIndex(pass, "(")+1:], ")"), "<")
		if name == "canonicalize" {
			name = string(passInstCombine)
		}
		if !slices.Contains(names, name) {
			const format = "unknown pass %q: expected instcombine, instsimplify or verify%s"
			return "", fmt.Errorf(format, name, syntax.SuggestName(name, names))
		}
		requested[passKind(name)] = true
	}
	for _, pass := range []passKind{passInstCombine, passInstSimplify, passVerify} {
		if requested[pass] {
			return pass, nil
		}
	}
	return passInstCombine, nil
}
