package verify

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
)

// cacheVersion must change whenever the checker could give a rule another verdict or another domain.
const cacheVersion = 14

// cache stores each entry as a JSON file, named by a hash of everything that the entry depends on. A file that is
// missing, truncated or unwritable only costs time, so processes need no lock.
type cache struct {
	// directory is "" if the cache is disabled.
	directory string
	program   *types.Program
	// semanticsHashes maps each *types.Def and *types.Query to the hash of its semantics.
	semanticsHashes sync.Map
	// getLibraryVerdicts returns the JSON of the library's stored verdicts, by key.
	getLibraryVerdicts func() map[string]string
}

// ResolveCacheDir returns the directory of the cache, which it creates, or "" if the cache is disabled or unavailable.
func (o Options) ResolveCacheDir() string {
	directory := cmp.Or(o.CacheDir, os.Getenv("RULEGEN_CACHE"))
	if base, err := os.UserCacheDir(); directory == "" && err == nil {
		directory = filepath.Join(base, "rulegen")
	}
	if o.NoCache || os.MkdirAll(directory, 0o777) != nil {
		return ""
	}
	return directory
}

func openCache(program *types.Program, opts Options) *cache {
	return &cache{
		directory: opts.ResolveCacheDir(), program: program,
		getLibraryVerdicts: sync.OnceValue(func() map[string]string { return readLibraryVerdicts(program) }),
	}
}

// readEntry returns the entry of c for key, and whether there is a valid one.
func readEntry[Entry Verdict | []string](c *cache, key string) (entry Entry, isValid bool) {
	if c.directory == "" {
		return entry, false
	}
	text, err := os.ReadFile(filepath.Join(c.directory, key))
	isValid = err == nil && json.Unmarshal(text, &entry) == nil
	return entry, isValid
}

func writeEntry[Entry Verdict | []string](c *cache, key string, entry Entry) {
	if text, err := json.Marshal(entry); err == nil && c.directory != "" {
		_ = os.WriteFile(filepath.Join(c.directory, key), text, 0o666) // a missing entry is recomputed
	}
}

func (c *cache) removeEntry(key string) {
	_ = os.Remove(filepath.Join(c.directory, key)) // an entry that remains is reported as stale
}

// computeKey hashes method and the cases of rule with the semantics that they use, without positions or names.
func (c *cache) computeKey(rule *types.Rule, method string) string {
	const keyBytes = 16
	enc := c.newEncoder()
	enc.WriteInts(cacheVersion)
	enc.WriteString(method)
	enc.WriteBool(isUserRule(rule))
	for _, k := range rule.Cases {
		enc.WriteCase(k)
		enc.WriteBool(symbolic.MayMatchIndex(c.program, k))
	}
	hash := sha256.Sum256(enc.Bytes)
	return hex.EncodeToString(hash[:keyBytes])
}

func (c *cache) newEncoder() *types.Encoder { return types.NewEncoder(c.writeDef, c.writeQuery) }

// writeHash appends to enc the hash of what write encodes, which is computed once for each owner.
func writeHash[Owner types.Def | types.Query](c *cache, enc *types.Encoder, owner *Owner, write func(*types.Encoder)) {
	hash, isCached := c.semanticsHashes.Load(owner)
	if !isCached {
		own := c.newEncoder()
		write(own)
		sum := sha256.Sum256(own.Bytes)
		hash, _ = c.semanticsHashes.LoadOrStore(owner, sum[:])
	}
	enc.Bytes = append(enc.Bytes, hash.([]byte)...)
}

func (c *cache) writeDef(enc *types.Encoder, def *types.Def) {
	writeHash(c, enc, def, func(enc *types.Encoder) {
		enc.WriteString(def.Origin.Spelling) // distinguishes the ops without semantics
		enc.WriteInts(int(def.Kind), int(def.Traits), int(def.Effects), int(def.Flags), int(def.PropagatesPoison),
			int(def.Intrinsic), len(def.Results), len(def.Params), len(def.Values), len(def.Fields))
		for _, p := range def.Params {
			enc.WriteInts(int(p.Kind))
		}
		enc.WriteVars(def.Self)
		enc.WriteVars(def.Vars...)
		enc.WriteExprs(def.Values...)
		enc.WriteExprs(def.Fields...)
		enc.WriteExprs(def.Poison, def.UB, def.InferType, def.ValidTypes, def.Semantics)
		enc.WriteDef(c.program.Codes[def.ReductionOp])
	})
}

func (c *cache) writeQuery(enc *types.Encoder, q *types.Query) {
	writeHash(c, enc, q, func(enc *types.Encoder) {
		enc.WriteString(q.Name)
		enc.WriteVars(q.Vars...)
		enc.WriteVars(q.Result)
		enc.WriteBool(q.ReadsAlike)
		enc.WriteExprs(q.Ensures, q.Best)
	})
}
