//go:build rulesondisk

package rules

import "embed"

// Files is empty under the rulesondisk tag, with which go generate builds rulegen.
var Files embed.FS
