package mine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// module identifies a file of IR that has been counted.
type module struct {
	Path    string `json:"path"`
	Project string `json:"project"`
	// Digest is the SHA-256 of the file, in hexadecimal.
	Digest string `json:"sha256"`
}

// location is the line of a root op.
type location struct {
	path string
	line int
}

func (l location) String() string { return fmt.Sprintf("%s:%d", l.path, l.line) }

// usage counts the locations of a fragment or of a set of fragments.
type usage struct {
	// projects is sorted. It is never modified in place, so usages may share it.
	projects      []string
	locationCount int
	// firstLocation is the least by path and line.
	firstLocation location
}

// addUsage adds the locations of other to u.
func (u *usage) addUsage(other usage) {
	first := other.firstLocation
	order := cmp.Or(strings.Compare(first.path, u.firstLocation.path), cmp.Compare(first.line, u.firstLocation.line))
	if u.locationCount == 0 || order < 0 {
		u.firstLocation = first
	}
	u.locationCount += other.locationCount
	if u.projects == nil {
		u.projects = other.projects
	}
	for _, project := range other.projects {
		if index, isPresent := slices.BinarySearch(u.projects, project); !isPresent {
			u.projects = slices.Insert(slices.Clip(u.projects), index, project)
		}
	}
}

// compareUsage orders usages by decreasing project count, and then by decreasing location count.
func compareUsage(a, b *usage) int {
	return cmp.Or(cmp.Compare(len(b.projects), len(a.projects)), cmp.Compare(b.locationCount, a.locationCount))
}

// fragmentEntry is a distinct fragment of a corpus.
type fragmentEntry struct {
	// key is the result of appendFragment.
	key string
	usage
}

// Corpus holds the fragment counts of a set of modules.
type Corpus struct {
	modules []module
	// sourcesByModule has the input that each module was read from.
	sourcesByModule map[module]string
	entriesByKey    map[string]*fragmentEntry
}

func newCorpus() *Corpus {
	return &Corpus{sourcesByModule: map[module]string{}, entriesByKey: map[string]*fragmentEntry{}}
}

// ModuleCount returns the number of files of IR that were counted.
func (c *Corpus) ModuleCount() int { return len(c.modules) }

// FragmentCount returns the number of distinct fragments.
func (c *Corpus) FragmentCount() int { return len(c.entriesByKey) }

// ProjectCount returns the number of distinct projects.
func (c *Corpus) ProjectCount() int { return len(c.listProjects()) }

func (c *Corpus) listProjects() []string {
	var projects []string
	for _, m := range c.modules {
		projects = append(projects, m.Project)
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

// listEntries returns the fragments, sorted by key.
func (c *Corpus) listEntries() []*fragmentEntry {
	return slices.SortedFunc(maps.Values(c.entriesByKey), func(a, b *fragmentEntry) int {
		return strings.Compare(a.key, b.key)
	})
}

func (c *Corpus) addFragment(key []byte, locations usage) {
	entry := c.entriesByKey[string(key)]
	if entry == nil {
		entry = &fragmentEntry{key: string(key)}
		c.entriesByKey[entry.key] = entry
	}
	entry.addUsage(locations)
}

// mergeShard adds the counts of s, which was read from sourcePath. It changes nothing if a module of s has already been
// counted.
func (c *Corpus) mergeShard(s *shard, sourcePath string) error {
	for _, m := range s.Modules {
		if other, isCounted := c.sourcesByModule[m]; isCounted {
			first, second := min(other, sourcePath), max(other, sourcePath)
			return fmt.Errorf("%s and %s both count the fragments of %s", first, second, m.Path)
		}
	}
	for _, m := range s.Modules {
		c.sourcesByModule[m] = sourcePath
	}
	c.modules = append(c.modules, s.Modules...)
	for _, f := range s.Fragments {
		locations := usage{locationCount: f.Count, firstLocation: location{s.Modules[f.Module].Path, f.Line}}
		for _, index := range f.Projects {
			locations.projects = append(locations.projects, s.Projects[index])
		}
		c.addFragment(f.Key, locations)
	}
	return nil
}
