package verify

import (
	"container/heap"

	"github.com/rulegen/rulegen/gen/verify/symbolic"
)

// regionQueue yields regions in order of rank, and regions of equal rank in order of insertion.
type regionQueue struct {
	entries     []queuedRegion
	insertCount int
}

type queuedRegion struct {
	symbolic.Region
	sequence int
}

func (q *regionQueue) Len() int      { return len(q.entries) }
func (q *regionQueue) Swap(i, j int) { q.entries[i], q.entries[j] = q.entries[j], q.entries[i] }

func (q *regionQueue) Less(i, j int) bool {
	a, b := q.entries[i], q.entries[j]
	return a.Rank < b.Rank || a.Rank == b.Rank && a.sequence < b.sequence
}

func (q *regionQueue) Push(entry any) { q.entries = append(q.entries, entry.(queuedRegion)) }

func (q *regionQueue) Pop() any {
	last := q.entries[len(q.entries)-1]
	q.entries = q.entries[:len(q.entries)-1]
	return last
}

func (q *regionQueue) addRegions(regions ...symbolic.Region) {
	for _, r := range regions {
		q.insertCount++
		heap.Push(q, queuedRegion{r, q.insertCount})
	}
}

func (q *regionQueue) takeRegion() symbolic.Region { return heap.Pop(q).(queuedRegion).Region }
