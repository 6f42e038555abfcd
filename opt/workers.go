package opt

import (
	"io"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

// worker is a [runtime.Rewriter], or with --coverage a [coverage.Counter].
type worker interface {
	Run(*ir.Func) (changed bool, err error)
	Rules() []string
}

func (j *job) newWorker(options runtime.Options) worker {
	if j.Coverage == "" {
		return runtime.NewRewriter(options, j.libraries...)
	}
	counter := coverage.NewCounter(options, j.libraries...)
	counter.KeepText = j.KeepFunctions
	return counter
}

func startFile(w worker, name string) {
	if counter, ok := w.(*coverage.Counter); ok {
		counter.StartFile(name)
	}
}

// withWorkers calls use with a function that takes workers from the pool, because creating one costs more than
// rewriting a small file. If use fails, the file's counts are rolled back: they depend on thread scheduling.
func (j *job) withWorkers(name string, use func(acquireWorker func() worker) error) error {
	var acquired []worker
	err := use(func() worker {
		var w worker
		j.mu.Lock()
		if last := len(j.idleWorkers) - 1; last >= 0 {
			w = j.idleWorkers[last]
			j.idleWorkers = j.idleWorkers[:last]
		}
		j.mu.Unlock()
		if w == nil {
			w = j.newWorker(j.options)
		}
		startFile(w, name)
		j.mu.Lock()
		defer j.mu.Unlock()
		acquired = append(acquired, w)
		return w
	})
	for _, w := range acquired {
		if counter, ok := w.(*coverage.Counter); ok && err != nil {
			counter.DiscardFile()
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.idleWorkers = append(j.idleWorkers, acquired...)
	return err
}

// withProfile calls run and then writes the profile of --coverage. The file is created first, so that an unwritable
// path fails early.
func (j *job) withProfile(run func() error) error {
	if j.Coverage == "" {
		return run()
	}
	return withOutput(j.Coverage, func(w io.Writer) error {
		if err := run(); err != nil {
			return err
		}
		return j.writeProfile(w)
	})
}

// writeProfile writes the merged counts of all workers to w.
func (j *job) writeProfile(w io.Writer) error {
	if len(j.idleWorkers) == 0 {
		j.idleWorkers = append(j.idleWorkers, j.newWorker(j.options)) // the profile lists every rule name
	}
	for _, counter := range j.idleWorkers {
		j.profiles = append(j.profiles, counter.(*coverage.Counter).Profile())
	}
	return coverage.Merge(append(j.profiles, &coverage.Profile{Unread: j.failedFiles})...).Write(w)
}
