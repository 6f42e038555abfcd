//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// duplicateDescriptor returns a file that shares the offset and the append mode of descriptor. Opening its path again
// would share neither.
func duplicateDescriptor(descriptor int, name string) (*os.File, error) {
	duplicate, err := syscall.Dup(descriptor)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(duplicate)
	return os.NewFile(uintptr(duplicate), name), nil
}
