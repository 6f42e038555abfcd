package concrete

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rulegen/rulegen/gen/types"
)

// MapRules applies process to each of rules in parallel, with one evaluator for each goroutine, and returns the results
// in order. It fails only if ctx is cancelled.
func MapRules[T any](
	ctx context.Context, e *Environment, rules []*types.Rule, process func(*Evaluator, *types.Rule) T,
) ([]T, error) {
	results := make([]T, len(rules))
	var startedCount atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			evaluator := e.NewEvaluator()
			for ctx.Err() == nil {
				index := int(startedCount.Add(1)) - 1
				if index >= len(rules) {
					return
				}
				results[index] = process(evaluator, rules[index])
			}
		})
	}
	workers.Wait()
	return results, ctx.Err()
}
