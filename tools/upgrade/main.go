// Command upgrade rewrites files that use the rule library's former names, in place:
//
//   - in a .rules file, the library's patterns, functions and queries, its files, and the rule of an example;
//   - in a coverage profile (.json), the rule names;
//   - in any other file, the arguments of ruleopt's --only, --disable and --why.
//
// A name that one of the .rules files declares or includes is the user's own, and is never changed.
// The exit status is 1 if something must be edited manually.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rulegen/rulegen/internal/atomicfile"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: upgrade FILE...")
		os.Exit(2)
	}
	if err := upgradeFiles(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// upgrader applies the rename table, except to names that the user declares.
type upgrader struct {
	renames  renameTable
	declared declarations
}

// upgradeFiles rewrites each of paths. It changes no file if a rule file cannot be parsed.
func upgradeFiles(paths []string) error {
	declared, err := collectDeclarations(paths)
	if err != nil {
		return err
	}
	u := upgrader{renames: parseRenameTable(), declared: declared}
	var errs []error
	for _, path := range paths {
		errs = append(errs, u.upgradeFile(path))
	}
	return errors.Join(errs...)
}

// upgradeFile writes path only if its content changes.
func (u upgrader) upgradeFile(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	upgradeText := u.upgradeCommandLines
	switch {
	case filepath.Ext(path) == ".rules":
		upgradeText = u.upgradeRules
	case filepath.Ext(path) == ".json" && isProfile(content):
		upgradeText = u.upgradeProfile
	}
	upgraded, err := upgradeText(path, string(content))
	if upgraded == string(content) {
		return err
	}
	fmt.Println("upgraded", path)
	return errors.Join(err, atomicfile.Write(path, []byte(upgraded)))
}
