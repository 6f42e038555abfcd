package outputs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rulegen/rulegen/internal/atomicfile"
)

const stdoutDescriptor = 1

// fileID identifies the file behind a path. A device or a pipe has neither info nor path, so it equals no other file
// unless both are written through one descriptor.
type fileID struct {
	// info is set for an existing regular file.
	info fs.FileInfo
	// path is the resolved path of an output that is a regular file or does not exist yet.
	path string
	// descriptor is atomicfile.NoDescriptor unless the file is written through an open descriptor.
	descriptor int
}

// isStream reports whether writes go directly to an open descriptor.
func (id fileID) isStream() bool { return id.descriptor != atomicfile.NoDescriptor }

// filterRegular returns the result of a Stat call if it describes a regular file, and otherwise nil.
func filterRegular(info fs.FileInfo, err error) fs.FileInfo {
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

func identifyInput(path string) fileID {
	if path == StandardStream {
		return fileID{info: filterRegular(os.Stdin.Stat()), descriptor: atomicfile.NoDescriptor}
	}
	return fileID{info: filterRegular(os.Stat(path)), descriptor: atomicfile.NoDescriptor}
}

func identifyOutput(path string) fileID {
	if path == StandardStream {
		return fileID{info: filterRegular(os.Stdout.Stat()), descriptor: stdoutDescriptor}
	}
	target := resolveTarget(path)
	info, err := os.Stat(target.Path)
	id := fileID{info: filterRegular(info, err), descriptor: target.Descriptor}
	if id.info != nil || err != nil {
		id.path = target.Path
	}
	return id
}

// resolveTarget is [atomicfile.Resolve] for a path whose directories the command may still have to create.
func resolveTarget(path string) atomicfile.Target {
	target, err := atomicfile.Resolve(path)
	if err == nil {
		return target
	}
	if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
		if parent == filepath.Clean(path) {
			return resolveTarget(parent) // path ends in a separator
		}
		path = filepath.Join(resolveTarget(parent).Path, filepath.Base(path))
	}
	return atomicfile.Target{Path: path, Descriptor: atomicfile.NoDescriptor}
}

// fileMap maps files to values. The zero value is empty.
type fileMap[V any] struct {
	buckets map[bucketKey][]fileEntry[V]
}

type fileEntry[V any] struct {
	id    fileID
	value V
}

// bucketKey is a hash key of a file. os.SameFile has no such key, so existing files are bucketed by size.
type bucketKey struct {
	descriptor int
	path       string
	size       int64
}

// listBucketKeys returns the key of each bucket that may hold id.
func (id fileID) listBucketKeys() []bucketKey {
	var keys []bucketKey
	if id.isStream() {
		keys = append(keys, bucketKey{descriptor: id.descriptor})
	}
	if id.info != nil {
		keys = append(keys, bucketKey{descriptor: atomicfile.NoDescriptor, size: id.info.Size()})
	} else if id.path != "" {
		keys = append(keys, bucketKey{descriptor: atomicfile.NoDescriptor, path: id.path})
	}
	return keys
}

// conflictsWith reports whether a write to id can destroy or corrupt other.
func (id fileID) conflictsWith(other fileID) bool {
	switch {
	case id.isStream() && other.isStream():
		return id.descriptor == other.descriptor
	case id.info != nil && other.info != nil:
		return os.SameFile(id.info, other.info)
	}
	return id.path != "" && id.path == other.path
}

func (m *fileMap[V]) add(id fileID, value V) {
	if m.buckets == nil {
		m.buckets = map[bucketKey][]fileEntry[V]{}
	}
	for _, key := range id.listBucketKeys() {
		m.buckets[key] = append(m.buckets[key], fileEntry[V]{id, value})
	}
}

// find returns the value of the first file that conflicts with id.
func (m *fileMap[V]) find(id fileID) (value V, found bool) {
	for _, key := range id.listBucketKeys() {
		for _, entry := range m.buckets[key] {
			if id.conflictsWith(entry.id) {
				return entry.value, true
			}
		}
	}
	return value, false
}
