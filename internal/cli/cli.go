// Package cli implements what both commands share: --version, shell completion, error reporting and signal handling.
package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// release is the version string, which the linker sets in release builds.
var release string

// Common holds the flags that every command accepts.
type Common struct {
	Version    versionFlag    `help:"Print the version."`
	Completion completionFlag `placeholder:"SHELL" help:"Print a completion script for bash, zsh or fish."`
}

type versionFlag bool

// BeforeReset is a kong hook that runs before required arguments are validated.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	version := release
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	_, err := fmt.Fprintln(app.Stdout, app.Model.Name, version)
	app.Exit(ReportError(app.Model.Name, err))
	return nil
}
