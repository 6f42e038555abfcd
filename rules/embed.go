//go:build !rulesondisk

package rules

import "embed"

// Files holds the .rules files of this directory and its subdirectories, and [Verdicts].
//
//go:embed *.rules */*.rules */*/*.rules generated/verdicts.txt
var Files embed.FS
