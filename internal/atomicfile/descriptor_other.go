//go:build !unix

package atomicfile

import (
	"errors"
	"os"
)

// duplicateDescriptor always fails: only Unix has paths that name descriptors.
func duplicateDescriptor(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }
