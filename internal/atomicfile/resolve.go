package atomicfile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// NoDescriptor is the value of [Target.Descriptor] for a path that names no descriptor of this process.
const NoDescriptor = -1

// maxLinks is the length of a chain of symbolic links at which Linux reports a loop.
const maxLinks = 40

// Target is the file that a write to a path reaches. It need not exist.
type Target struct {
	// Path is absolute and contains no symbolic link, except for the last element if IsOpenFile is set.
	Path string
	// IsOpenFile means that Path is an entry of a process's descriptor table, such as /dev/fd/1. Replacing the file
	// behind it would lose what was written through the descriptor.
	IsOpenFile bool
	// Descriptor is the number of that entry if the process is this one, and otherwise NoDescriptor.
	Descriptor int
}

// Resolve follows the symbolic links in path, including a dangling one in its last element. The directory of the
// target must exist.
func Resolve(path string) (Target, error) {
	if path == "" {
		return Target{}, errors.New("the path is empty")
	}
	for range maxLinks {
		// filepath.Dir would remove "link/.." lexically, which gives a different directory.
		directory, name := filepath.Split(path)
		directory, err := resolveDirectory(cmp.Or(directory, "."))
		if err != nil {
			return Target{}, err
		}
		target := Target{Path: filepath.Join(directory, name), Descriptor: NoDescriptor}
		number, err := strconv.Atoi(name)
		if isTable, isOwn := classifyDescriptorTable(directory); isTable && err == nil {
			target.IsOpenFile = true
			if isOwn {
				target.Descriptor = number
			}
			return target, nil
		}
		path, err = os.Readlink(target.Path)
		if err != nil {
			return target, nil // it is not a link
		}
		if !filepath.IsAbs(path) {
			path = directory + string(filepath.Separator) + path
		}
	}
	return Target{}, syscall.ELOOP
}

// resolveDirectory returns the absolute path of directory without symbolic links.
func resolveDirectory(directory string) (string, error) {
	directory, err := filepath.EvalSymlinks(directory)
	if err != nil || filepath.IsAbs(directory) {
		return directory, err
	}
	// os.Getwd may return $PWD, which can contain links.
	workingDirectory, err := syscall.Getwd()
	return filepath.Join(workingDirectory, directory), err
}

// classifyDescriptorTable reports whether directory lists the descriptors of a process, and whether of this one.
func classifyDescriptorTable(directory string) (isTable, isOwn bool) {
	if directory == "/dev/fd" {
		return true, true
	}
	if !strings.HasPrefix(directory, "/proc/") || filepath.Base(directory) != "fd" {
		return false, false
	}
	return true, strings.HasPrefix(directory, "/proc/"+strconv.Itoa(os.Getpid())+"/")
}
