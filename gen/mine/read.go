package mine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/rulegen/rulegen/internal/bitcode"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/internal/progress"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// ReadCorpus counts the fragments of inputs in parallel. It returns the counts of the inputs that were read before ctx
// ended, and one error for each input that is invalid or was not reached.
func (m *Miner) ReadCorpus(ctx context.Context, inputs []Input) (*Corpus, []error) {
	corpus := newCorpus()
	errs := make([]error, len(inputs))
	var mutex sync.Mutex
	bar := progress.New("extracting", len(inputs))
	defer bar.Clear()
	startedCount := m.runParallel(ctx, len(inputs), func(w *worker, i int) {
		defer bar.Step()
		s, err := m.readInput(w, inputs[i])
		if err == nil {
			mutex.Lock()
			defer mutex.Unlock()
			err = corpus.mergeShard(s, inputs[i].Path)
		}
		errs[i] = err
	})
	var failures []error
	for _, err := range errs {
		if err != nil {
			failures = append(failures, err)
		}
	}
	if skippedCount := len(inputs) - startedCount; skippedCount > 0 {
		failures = append(
			failures,
			fmt.Errorf("%d of %d files were not read: %w", skippedCount, len(inputs), context.Cause(ctx)),
		)
	}
	return corpus, failures
}

// readInput returns the fragment counts of input.
func (m *Miner) readInput(w *worker, input Input) (*shard, error) {
	content, err := os.ReadFile(input.Path)
	if err != nil {
		return nil, err
	}
	if IsShard(input.Path) {
		s, err := readCompressedJSON[shard](bytes.NewReader(content))
		if err == nil {
			err = validateShard(s, w.operations)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is not a valid shard: %w", input.Path, err)
		}
		return s, nil
	}
	digest := computeDigest(content)
	s, err := computeCached(m.cache, "fragments", digest+filepath.Ext(input.Path), func() (*shard, error) {
		return m.extractModule(input.Path, content)
	})
	if err != nil {
		return nil, err
	}
	s.Projects = []string{input.Project}
	s.Modules = []module{{Path: filepath.ToSlash(input.Path), Project: input.Project, Digest: digest}}
	return s, nil
}

// extractModule returns the fragment counts of content, as a shard of one anonymous module. path is for errors.
func (m *Miner) extractModule(path string, content []byte) (*shard, error) {
	if bitcode.HasMagic(content) {
		var err error
		content, err = bitcode.Disassemble(content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	corpus := newCorpus()
	corpus.modules = []module{{}}
	projects := corpus.listProjects()
	e := newExtractor(m.table, func(key []byte, root *ir.Op) {
		line := root.Block.Func.Source.Line(root)
		corpus.addFragment(key, usage{projects: projects, locationCount: 1, firstLocation: location{line: line}})
	})
	options := text.Options{Table: m.table, Jobs: 1}
	err := formats.Of(path, content).Transform(io.Discard, path, content, options, func() func(*ir.Func) {
		return e.extractFunction
	})
	if _, hasLocation := errors.AsType[*text.Error](err); err != nil && !hasLocation {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return corpus.toShard(), err
}
