package mine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/internal/progress"
)

const (
	// synthesisBatchSize is the number of fragments in one unit of cached work.
	synthesisBatchSize = 256
	// batchesPerRound makes synthesis take about a third of a round.
	batchesPerRound = 128
)

// search is the state of one call of [Miner.FindRules].
type search struct {
	*Miner
	corpus *Corpus
	// entriesByOps groups the fragments by their result of formatOpMultiset.
	entriesByOps map[string][]*fragmentEntry
	// pendingBatches has the fragments that have not been searched, in order of priority.
	pendingBatches [][]*fragmentEntry
	groupsByShape  map[string]*candidateGroup
	rules          []*minedRule
}

// candidate is a rewrite that has passed the tests, and has not been proved.
type candidate struct {
	// encoding is the result of encodeRewrite. The rewrite has only the facts of entry that it needs.
	encoding []byte
	entry    *fragmentEntry
	opNames  []string
	// checkedRuleCount is the number of leading search.rules that are known not to fire on entry.
	checkedRuleCount int
}

// candidateGroup holds the candidates of one shape that no rule covers yet.
type candidateGroup struct {
	shape      string
	candidates []*candidate
	// attemptsWithoutProgress counts the candidates that were generalized since a rule last covered another.
	attemptsWithoutProgress int
	// usage is the sum over candidates, as of the last call of selectCandidates.
	usage
}

// newSearch indexes the fragments of corpus, and orders them for synthesis.
func newSearch(m *Miner, corpus *Corpus) (*search, error) {
	s := &search{
		Miner:         m,
		corpus:        corpus,
		entriesByOps:  map[string][]*fragmentEntry{},
		groupsByShape: map[string]*candidateGroup{},
	}
	entries := corpus.listEntries()
	entriesByShape := map[string][]*fragmentEntry{}
	for _, entry := range entries {
		f, err := decodeFragment(m.workers[0].operations, []byte(entry.key))
		if err != nil {
			return nil, err
		}
		ops, shape := formatOpMultiset(f.listOpNames()), formatShape(f.nodes)
		s.entriesByOps[ops] = append(s.entriesByOps[ops], entry)
		entriesByShape[shape] = append(entriesByShape[shape], entry)
	}
	s.pendingBatches = slices.Collect(
		slices.Chunk(rankFragments(entriesByShape, m.options.MinProjects), synthesisBatchSize),
	)
	return s, nil
}

// formatOpMultiset returns the name of the root, which is first in opNames, and the sorted names of the other ops.
func formatOpMultiset(opNames []string) string {
	return opNames[0] + ":" + strings.Join(slices.Sorted(slices.Values(opNames[1:])), " ")
}

// rankFragments returns the fragments whose shape occurs in at least minProjects projects, in order of priority. That
// is a fragment's own project count plus a share of its shape's, which decreases with each instance, so that a common
// shape with many different constants does not delay the other shapes.
func rankFragments(entriesByShape map[string][]*fragmentEntry, minProjects int) []*fragmentEntry {
	type rankedEntry struct {
		*fragmentEntry
		priority float64
	}
	var ranked []rankedEntry
	for _, instances := range entriesByShape {
		var total usage
		for _, entry := range instances {
			total.addUsage(entry.usage)
		}
		if len(total.projects) < minProjects {
			continue
		}
		slices.SortStableFunc(instances, func(a, b *fragmentEntry) int { return compareUsage(&a.usage, &b.usage) })
		for i, entry := range instances {
			share := float64(len(total.projects)) / float64(1+i)
			ranked = append(ranked, rankedEntry{entry, float64(len(entry.projects)) + share})
		}
	}
	slices.SortFunc(ranked, func(a, b rankedEntry) int {
		return cmp.Or(
			cmp.Compare(b.priority, a.priority),
			compareUsage(&a.usage, &b.usage),
			strings.Compare(a.key, b.key),
		)
	})
	entries := make([]*fragmentEntry, len(ranked))
	for i := range ranked {
		entries[i] = ranked[i].fragmentEntry
	}
	return entries
}

// runRounds alternates synthesis and generalization, so that rules are found from the start. A round is a fixed amount
// of work, which makes a resumed search repeat the cached rounds. It returns false if ctx ended first.
func (s *search) runRounds(ctx context.Context) (isComplete bool, err error) {
	for round := 1; ctx.Err() == nil; round++ {
		label := fmt.Sprintf("round %d, %s", round, FormatCount(len(s.rules), "rule"))
		s.synthesizeCandidates(ctx, label)
		attemptCount, err := s.generalizeCandidates(ctx, label)
		if err != nil {
			return false, err
		}
		if ctx.Err() == nil && attemptCount == 0 && len(s.pendingBatches) == 0 || s.hasEnoughRules() {
			return true, nil
		}
	}
	return false, nil
}

// batchResult has the encoded rewrite of each fragment of a batch that has one, by index.
type batchResult map[int][]byte

// synthesizeCandidates searches the batches of one round, and adds the rewrites to s.groupsByShape. label is for the
// progress bar.
func (s *search) synthesizeCandidates(ctx context.Context, label string) {
	results := make([]batchResult, min(len(s.pendingBatches), batchesPerRound))
	bar := progress.New(label+": synthesizing", len(results))
	defer bar.Clear()
	batchCount := s.runParallel(ctx, len(results), func(w *worker, i int) {
		results[i] = s.synthesizeBatch(w, s.pendingBatches[i])
		bar.Step()
	})
	for i, batch := range s.pendingBatches[:batchCount] {
		for index, entry := range batch {
			if encoding := results[i][index]; encoding != nil {
				s.addCandidate(encoding, entry)
			}
		}
	}
	s.pendingBatches = s.pendingBatches[batchCount:]
}

func (s *search) synthesizeBatch(w *worker, batch []*fragmentEntry) batchResult {
	var keys strings.Builder
	for _, entry := range batch {
		keys.WriteString(entry.key)
	}
	result, _ := computeCached(s.cache, "rewrites", keys.String(), func() (*batchResult, error) {
		result := batchResult{}
		for i, entry := range batch {
			if r := w.findMinimalRewrite(w.decodeEntry(entry)); r != nil {
				result[i] = encodeRewrite(r)
			}
		}
		return &result, nil
	}) // synthesis has no errors
	return *result
}

// decodeEntry returns the fragment of entry, whose key newSearch has validated.
func (w *worker) decodeEntry(entry *fragmentEntry) *fragment {
	f, _ := decodeFragment(w.operations, []byte(entry.key))
	return f
}

// addCandidate adds the rewrite of entry to its group, unless encoding is corrupt or the result is not canonical.
func (s *search) addCandidate(encoding []byte, entry *fragmentEntry) {
	r, err := decodeRewrite(s.workers[0].operations, encoding)
	if err != nil || slices.ContainsFunc(r.created, isExpandedByInstCombine) {
		return
	}
	shape := r.formatShape()
	if s.groupsByShape[shape] == nil {
		s.groupsByShape[shape] = &candidateGroup{shape: shape}
	}
	group := s.groupsByShape[shape]
	group.candidates = append(
		group.candidates,
		&candidate{encoding: encoding, entry: entry, opNames: r.source.listOpNames()},
	)
}
