package bitcode

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// supportedVersion is the major version of LLVM whose IR the reader targets.
const supportedVersion = 22

// findTool returns the path of the LLVM tool called name, in the first directory of $PATH that has any version of it.
// Within a directory it prefers name-22, then name, and then the highest version suffix.
func findTool(name string) (string, error) {
	for _, directory := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(directory) {
			continue // as in exec.LookPath, which refuses to run a program from a relative directory
		}
		candidates := []string{fmt.Sprint(name, "-", supportedVersion), name}
		for _, version := range slices.Backward(listVersions(directory, name)) {
			candidates = append(candidates, fmt.Sprint(name, "-", version))
		}
		for _, candidate := range candidates {
			if path, err := exec.LookPath(filepath.Join(directory, candidate)); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("bitcode needs LLVM's %[1]s or %[1]s-%[2]d on PATH; install it with "+
		"'apt install llvm-%[2]d' or 'brew install llvm', or from https://releases.llvm.org", name, supportedVersion)
}

// listVersions returns, in ascending order, each N for which directory has a file called name-N.
func listVersions(directory, name string) []int {
	entries, _ := os.ReadDir(directory) // an unreadable directory has no tools
	var versions []int
	for _, entry := range entries {
		suffix, hasPrefix := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".exe"), name+"-")
		if version, err := strconv.Atoi(suffix); hasPrefix && err == nil {
			versions = append(versions, version)
		}
	}
	slices.Sort(versions)
	return versions
}
