package opt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/internal/outputs"
	"github.com/rulegen/rulegen/internal/progress"
)

// minParallelFileSize is the size from which a corpus file gets several threads, so that it does not finish last.
const minParallelFileSize = 256 << 10

func (j *job) getThreadCount(src []byte) int {
	if j.isCorpus && len(src) < minParallelFileSize {
		return 1
	}
	return j.Jobs
}

// corpusFile is one input of a run over several files.
type corpusFile struct {
	input string
	// output is "" if the result is not written.
	output string
	// err is set if input is a directory that cannot be read.
	err error
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != outputs.StandardStream
}

// rewriteCorpus rewrites the inputs in parallel. An invalid file is reported, and fails the run after the others.
func (j *job) rewriteCorpus() error {
	switch {
	case j.Why != "" || j.MaxRewrites != nil:
		return errors.New("--why and --max-rewrites take one file")
	case j.Output != outputs.StandardStream:
		return errors.New("-o takes the result of one file; for several, use --output-dir")
	case len(j.Inputs) == 0 || slices.Contains(j.Inputs, outputs.StandardStream):
		return errors.New("standard input cannot be combined with other inputs or --output-dir")
	case j.OutputDir == "" && j.Coverage == "" && !j.DisableOutput && j.pass != passVerify:
		return errors.New("several inputs need one of --output-dir, --coverage or --disable-output")
	}
	files, err := j.listCorpusFiles()
	if err != nil {
		return err
	}
	var inputs []string
	results := []outputs.Output{{Option: "--output-dir", Path: j.OutputDir, Kind: outputs.Directory}}
	for _, file := range files {
		inputs = append(inputs, file.input)
		results = append(results, outputs.Output{Option: "--output-dir", Path: file.output, Kind: outputs.IR})
	}
	if err := j.checkOutputs(inputs, results...); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(cmp.Or(max(j.Jobs, 0), runtime.GOMAXPROCS(0)))
	j.isCorpus = true
	if j.Trace {
		group.SetLimit(1)
	} else {
		j.bar = progress.New("rewriting", len(files))
	}
	err = j.withProfile(func() error {
		for _, file := range files {
			group.Go(func() error {
				j.rewriteCorpusFile(file)
				return nil
			})
		}
		return group.Wait()
	})
	if err == nil && len(j.failedFiles) > 0 {
		return fmt.Errorf("%d of %d files failed", len(j.failedFiles), len(files))
	}
	return err
}

func (j *job) rewriteCorpusFile(file corpusFile) {
	defer j.bar.Step()
	err := file.err
	if err == nil && file.output != "" {
		err = os.MkdirAll(filepath.Dir(file.output), 0o777)
	}
	if err == nil {
		err = j.rewriteFile(file.input, file.output)
	}
	if err != nil {
		j.printWarning(cli.PrefixError(j.Name, err))
		j.mu.Lock()
		defer j.mu.Unlock()
		j.failedFiles = append(j.failedFiles, file.input)
	}
}

// listCorpusFiles returns each input file once, sorted by path. The output paths follow the layout of cp -r, except
// that a directory which is the only input adds no level.
func (j *job) listCorpusFiles() ([]corpusFile, error) {
	var all []corpusFile
	for _, input := range j.Inputs {
		input = filepath.Clean(input)
		name := filepath.Base(input)
		if !isDirectory(input) {
			all = append(all, corpusFile{input: input, output: name})
			continue
		}
		if len(j.Inputs) == 1 || name == ".." {
			name = "."
		}
		all = append(all, j.walkDirectory(input, name)...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no .ll, .bc or .mlir file in %s", strings.Join(j.Inputs, ", "))
	}
	slices.SortStableFunc(all, func(a, b corpusFile) int { return strings.Compare(a.input, b.input) })
	all = slices.CompactFunc(all, func(a, b corpusFile) bool { return a.input == b.input })
	inputByOutput := map[string]string{}
	for i, file := range all {
		if j.OutputDir == "" || j.DisableOutput {
			all[i].output = ""
			continue
		}
		all[i].output = filepath.Join(j.OutputDir, file.output)
		if other, found := inputByOutput[file.output]; found {
			return nil, fmt.Errorf("%s and %s would both be written to %s", other, file.input, all[i].output)
		}
		inputByOutput[file.output] = file.input
	}
	return all, nil
}

// walkDirectory lists the IR files under directory, except those in --output-dir. Each output starts with prefix.
func (j *job) walkDirectory(directory, prefix string) (found []corpusFile) {
	outputDirectory, _ := os.Stat(j.OutputDir) // it need not exist
	_ = fs.WalkDir(os.DirFS(directory), ".", func(path string, entry fs.DirEntry, err error) error {
		file := corpusFile{input: filepath.Join(directory, path), output: filepath.Join(prefix, path)}
		switch {
		case err != nil:
			file.err = fmt.Errorf("%s: %w", directory, err)
			found = append(found, file)
		case entry.IsDir():
			if info, err := entry.Info(); err == nil && path != "." && os.SameFile(info, outputDirectory) {
				return fs.SkipDir
			}
		case formats.IsModuleFile(file.input):
			found = append(found, file)
		}
		return nil
	}) // each error is recorded in a corpusFile
	return found
}
