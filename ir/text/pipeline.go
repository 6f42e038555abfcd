package text

import (
	"bufio"
	"cmp"
	"io"
	"runtime"
	"sync"
	"unsafe"

	"github.com/rulegen/rulegen/ir"
)

// UnitFunc processes unit i of a module, such as a function and the text before it. arena is empty, and is reused after
// the call returns.
type UnitFunc func(i int, arena *ir.Arena, out *Output) error

// ProcessUnits processes units 0 to n-1 in parallel, writes their output to w in order, and returns the number of bytes
// written. It calls newWork once on each goroutine. It stops at the first error in unit order, after writing all
// earlier units.
func ProcessUnits(w io.Writer, n int, opts Options, newWork func() UnitFunc) (int64, error) {
	jobs := min(n, cmp.Or(max(opts.Jobs, 0), runtime.GOMAXPROCS(0)))
	if jobs == 0 {
		return 0, nil
	}
	// Batching reduces locks and writes, and the window bounds the output that is queued behind a slow unit.
	d := &pipeline{
		w:         w,
		warn:      opts.Warn,
		unitCount: n,
		batchSize: max(1, min(n/(16*jobs), 8)),
		window:    make([]*Output, 16*jobs),
	}
	d.progress.L, d.buffer = &d.mu, bufio.NewWriterSize(d, min(n*bufferSizePerUnit, maxBufferSize))
	var others sync.WaitGroup
	for range jobs - 1 {
		others.Go(func() { d.runWorker(newWork()) })
	}
	d.runWorker(newWork())
	others.Wait()
	err := d.buffer.Flush()
	return d.byteCount, cmp.Or(d.err, err)
}

// The write buffer is proportional to the module, since one run may process thousands of small modules.
const (
	bufferSizePerUnit = 4 << 10
	maxBufferSize     = 64 << 10
)

type pipeline struct {
	w                    io.Writer
	warn                 func(error)
	unitCount, batchSize int
	// buffer and byteCount are owned by the goroutine that is writing.
	buffer    *bufio.Writer
	byteCount int64

	mu                             sync.Mutex
	progress                       sync.Cond // signaled when writtenBatches or err changes
	startedBatches, writtenBatches int
	window                         []*Output // a ring buffer of completed batches
	freeOutputs                    []*Output
	err                            error
}

func (d *pipeline) runWorker(work UnitFunc) {
	var arena ir.Arena
	for batch, out := d.acquireBatch(); out != nil; batch, out = d.acquireBatch() {
		for i := batch * d.batchSize; i < min(d.unitCount, (batch+1)*d.batchSize) && out.err == nil; i++ {
			arena.Reset()
			size, views := len(out.Buf), len(out.views)
			out.err = work(i, &arena, out)
			if out.err != nil {
				out.Buf, out.views = out.Buf[:size], out.views[:views]
			}
		}
		d.completeBatch(batch, out)
	}
}

// acquireBatch returns the next batch index and an empty output for it. The output is nil if no work remains.
func (d *pipeline) acquireBatch() (int, *Output) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for d.err == nil && d.startedBatches-d.writtenBatches >= len(d.window) {
		d.progress.Wait()
	}
	if d.err != nil || d.startedBatches*d.batchSize >= d.unitCount {
		return 0, nil
	}
	out := new(Output)
	if last := len(d.freeOutputs) - 1; last >= 0 {
		out, d.freeOutputs = d.freeOutputs[last], d.freeOutputs[:last]
		out.Reset()
	}
	d.startedBatches++
	return d.startedBatches - 1, out
}

// completeBatch stores out, and writes all consecutive completed batches. The slot of the batch being written is nil,
// which excludes other writers.
func (d *pipeline) completeBatch(batch int, out *Output) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.window[batch%len(d.window)] = out
	for d.err == nil && d.window[d.writtenBatches%len(d.window)] != nil {
		slot := &d.window[d.writtenBatches%len(d.window)]
		out, *slot = *slot, nil
		d.mu.Unlock()
		err := d.writeBatch(out)
		d.mu.Lock()
		d.err, d.freeOutputs = err, append(d.freeOutputs, out)
		d.writtenBatches++
		d.progress.Broadcast()
	}
}

func (d *pipeline) writeBatch(out *Output) (err error) {
	for _, warning := range out.warnings {
		if d.warn != nil {
			d.warn(warning)
		}
	}
	out.writeTo(d.buffer)
	_, err = d.buffer.Write(nil)
	return cmp.Or(err, out.err)
}

// Write forwards text from the buffer to d.w, and counts its bytes.
func (d *pipeline) Write(text []byte) (int, error) {
	n, err := d.w.Write(text)
	d.byteCount += int64(n)
	return n, err
}

// WriteString lets bufio write a long string without copying it.
func (d *pipeline) WriteString(text string) (int, error) {
	return d.Write(unsafe.Slice(unsafe.StringData(text), len(text)))
}
