package mine

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/rulegen/rulegen/gen/verify"
)

// cacheVersion must change whenever extraction or synthesis would give another result.
const cacheVersion = 1

// cache stores each completed unit of work in a file that is named by a hash of the unit's input. A file that is
// missing or fails its checksum only costs time, so processes share the directory without a lock.
type cache struct {
	// directory is "" if caching is disabled.
	directory string
	// release separates the results of different builds of rulegen.
	release string
}

func openCache(options verify.Options) *cache {
	c := &cache{}
	if info, hasInfo := debug.ReadBuildInfo(); hasInfo {
		c.release = info.Main.Version
	}
	parent := options.ResolveCacheDir()
	if parent != "" && os.MkdirAll(filepath.Join(parent, "mine"), 0o777) == nil {
		c.directory = filepath.Join(parent, "mine")
	}
	return c
}

func computeDigest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// computeCached returns the cached result of phase for input, or else calls compute and caches what it returns.
func computeCached[T any](c *cache, phase, input string, compute func() (*T, error)) (*T, error) {
	if c.directory == "" {
		return compute()
	}
	digest := computeDigest(fmt.Appendln(nil, cacheVersion, shardFormat, c.release, input))
	path := filepath.Join(c.directory, phase+"-"+digest[:32])
	if content, err := os.ReadFile(path); err == nil {
		if result, err := readCompressedJSON[T](bytes.NewReader(content)); err == nil {
			return result, nil
		}
	}
	result, err := compute()
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if writeCompressedJSON(&content, result) == nil {
		_ = os.WriteFile(path, content.Bytes(), 0o666) // the result is valid without it
	}
	return result, nil
}
