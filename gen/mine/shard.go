package mine

import (
	"cmp"
	"compress/gzip"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"encoding/json/jsontext"
)

// shardFormat must change whenever the layout of a shard or the encoding of a fragment does.
const shardFormat = 1

// shard is the serialized form of a [Corpus].
type shard struct {
	Format int `json:"rulegenFragments"`
	// Projects is sorted.
	Projects  []string        `json:"projects"`
	Modules   []module        `json:"modules"`
	Fragments []shardFragment `json:"fragments"`
}

type shardFragment struct {
	Key []byte `json:"key"`
	// Projects has increasing indices into shard.Projects.
	Projects []int `json:"projects"`
	Count    int   `json:"count"`
	// Module, an index into shard.Modules, and Line are the first location.
	Module int `json:"module"`
	Line   int `json:"line"`
}

// WriteShard writes the counts of c to w, as an input for a later run.
func (c *Corpus) WriteShard(w io.Writer) error { return writeCompressedJSON(w, c.toShard()) }

func (c *Corpus) toShard() *shard {
	s := &shard{Format: shardFormat, Projects: c.listProjects(), Modules: slices.Clone(c.modules)}
	slices.SortFunc(s.Modules, func(a, b module) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Digest, b.Digest))
	})
	moduleIndices := map[string]int{}
	for i, m := range s.Modules {
		moduleIndices[m.Path] = i
	}
	for _, entry := range c.listEntries() {
		f := shardFragment{
			Key:    []byte(entry.key),
			Count:  entry.locationCount,
			Module: moduleIndices[entry.firstLocation.path],
			Line:   entry.firstLocation.line,
		}
		for _, project := range entry.projects {
			index, _ := slices.BinarySearch(s.Projects, project)
			f.Projects = append(f.Projects, index)
		}
		s.Fragments = append(s.Fragments, f)
	}
	return s
}

// validateShard returns an error unless s has the current format, valid indices and well-typed fragments.
func validateShard(s *shard, operations *operationTable) error {
	if s.Format != shardFormat {
		return fmt.Errorf("it has format %d, but this release reads format %d", s.Format, shardFormat)
	}
	if !isStrictlyIncreasing(s.Projects) {
		return errors.New("its projects are not sorted")
	}
	for i, f := range s.Fragments {
		hasValidProjects := len(f.Projects) > 0 && isStrictlyIncreasing(f.Projects) &&
			f.Projects[0] >= 0 && f.Projects[len(f.Projects)-1] < len(s.Projects)
		if !hasValidProjects || f.Count < 1 || f.Module < 0 || f.Module >= len(s.Modules) {
			return fmt.Errorf("fragment %d has an invalid project, module or count", i)
		}
		if _, err := decodeFragment(operations, f.Key); err != nil {
			return fmt.Errorf("fragment %d: %w", i, err)
		}
	}
	return nil
}

func isStrictlyIncreasing[T cmp.Ordered](list []T) bool {
	for i := 1; i < len(list); i++ {
		if list[i-1] >= list[i] {
			return false
		}
	}
	return true
}

func writeCompressedJSON[T any](w io.Writer, value *T) error {
	compressor, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	// A path need not be valid UTF-8.
	return errors.Join(json.MarshalWrite(compressor, value, jsontext.AllowInvalidUTF8(true)), compressor.Close())
}

func readCompressedJSON[T any](r io.Reader) (*T, error) {
	decompressor, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	value := new(T)
	return value, json.UnmarshalRead(decompressor, value)
}
