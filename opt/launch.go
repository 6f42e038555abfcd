package opt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/internal/atomicfile"
	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/launcher"
	"github.com/rulegen/rulegen/internal/outputs"
	"github.com/rulegen/rulegen/internal/progress"
)

// splitCompilerArgs splits args after the value of --launch. The rest belongs to the compiler.
func splitCompilerArgs(args []string) (toolArgs, compilerArgs []string) {
	for i, arg := range args {
		name, _, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return args, nil
		case name != "--launch" && name != "-launch":
			continue
		case hasValue:
			return args[:i+1], args[i+1:]
		}
		end := min(i+2, len(args))
		return args[:end], args[end:]
	}
	return args, nil
}

// launchCompiler runs the compiler of --launch with compilerArgs, and returns the exit status.
func (t Tool) launchCompiler(f *flags, compilerArgs []string) int {
	pass, err := f.selectPass()
	if err := errors.Join(err, f.checkLaunchFlags()); err != nil {
		return cli.ReportError(t.Name, err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	signals := cli.NotifyTermination()
	received := make(chan os.Signal, 1)
	go func() {
		received <- <-signals
		cancel()
	}()
	// A command that compiles nothing does not load the rules.
	loadRules := sync.OnceValues(func() (*ruleSet, error) { return t.selectRules(f, pass) })
	exitStatus, err := launcher.Run(ctx, slices.Insert(compilerArgs, 0, *f.Launch), func(unit launcher.Unit) error {
		rules, err := loadRules()
		if err != nil {
			return err
		}
		j := &job{Tool: t, flags: f, pass: pass, ruleSet: rules, bar: progress.New("", 0)}
		return j.rewriteUnit(unit)
	})
	switch {
	case ctx.Err() != nil:
		return cli.HandleSignal(<-received)
	case err != nil:
		return cli.ReportError(t.Name, err)
	}
	return exitStatus
}

// checkLaunchFlags rejects the flags that choose inputs and outputs, which under --launch the compiler does.
func (f *flags) checkLaunchFlags() error {
	if *f.Launch == "" {
		return errors.New("--launch: the compiler's name is empty")
	}
	if len(f.Inputs) > 0 {
		return fmt.Errorf("unexpected argument %s before --launch", f.Inputs[0])
	}
	for _, flag := range []struct {
		name  string
		isSet bool
	}{
		{"-o", f.Output != outputs.StandardStream},
		{"--output-dir", f.OutputDir != ""},
		{"--disable-output", f.DisableOutput},
		{"--emit-bitcode", f.EmitBitcode},
		{"--list-rules", f.ListRules},
		{"--why", f.Why != ""},
	} {
		if flag.isSet {
			return fmt.Errorf("%s cannot be combined with --launch", flag.name)
		}
	}
	return nil
}

// rewriteUnit applies the rules to unit, and writes its files in the directories of --corpus and --coverage.
func (j *job) rewriteUnit(unit launcher.Unit) error {
	corpusPath, err := prepareUnitPath(j.Corpus, unit.Name+".ll")
	if err != nil {
		return fmt.Errorf("--corpus: %w", err)
	}
	profilePath, err := prepareUnitPath(j.Coverage, unit.Name+".json")
	if err != nil {
		return fmt.Errorf("--coverage is a directory under --launch: %w", err)
	}
	err = outputs.Check(append(cli.ListSourcePaths(j.loaded), unit.Source),
		outputs.Output{Option: "--corpus", Path: corpusPath, Kind: outputs.IR},
		outputs.Output{Option: "--coverage", Path: profilePath, Kind: outputs.Profile})
	if err != nil {
		return err
	}
	err = withInput(unit.OptimizedIR, func(_ string, src []byte) error {
		name := unit.Name + ".ll"
		if corpusPath != "" {
			name = corpusPath
			if err := atomicfile.Write(corpusPath, src); err != nil {
				return err
			}
		}
		return outputs.Write(unit.RewrittenIR, func(w io.Writer) error { return j.rewriteModule(w, name, src) })
	})
	if err != nil && corpusPath == "" {
		return fmt.Errorf("%w\n%s: note: this is the IR of %s; --corpus keeps it", err, j.Name, unit.Source)
	}
	if err != nil || profilePath == "" {
		return err
	}
	return outputs.Write(profilePath, j.writeProfile)
}

// prepareUnitPath maps path to a distinct file under directory, and creates the directories above that file. The
// layout mirrors path relative to the parent of directory, or its absolute path if it lies elsewhere. It returns ""
// if directory is "".
func prepareUnitPath(directory, path string) (string, error) {
	if directory == "" {
		return "", nil
	}
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return "", err
	}
	// The working directory of the compiler may be spelled with or without symbolic links.
	root, rootErr := atomicfile.Resolve(filepath.Clean(directory))
	file, fileErr := atomicfile.Resolve(path)
	if err := errors.Join(rootErr, fileErr); err != nil {
		return "", err
	}
	relative, err := filepath.Rel(filepath.Dir(root.Path), file.Path)
	if err != nil || !filepath.IsLocal(relative) {
		relative = strings.TrimPrefix(file.Path, filepath.VolumeName(file.Path))
	}
	path = filepath.Join(directory, relative)
	return path, os.MkdirAll(filepath.Dir(path), 0o777)
}
