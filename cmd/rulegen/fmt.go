package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/gen/format"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/internal/atomicfile"
)

// writeRuleFile replaces the file at path with text, and preserves its line endings.
func writeRuleFile(path, text string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return atomicfile.Write(path, []byte(text))
}

type fmtCommand struct {
	Paths []string `arg:"" optional:"" help:"Rule files or directories (default: standard input to standard output)."`
	Check bool     `help:"Change nothing; list the files that are not formatted, and fail if there are any."`
}

func (c *fmtCommand) Run() error {
	if c.Paths == nil {
		return formatStream()
	}
	var parseErrors syntax.Errors
	var unformatted []string
	for _, root := range c.Paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path != root && filepath.Ext(path) != ".rules" {
				return err
			}
			src, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			f, errs := syntax.Parse(path, src)
			parseErrors = append(parseErrors, errs...)
			if errs != nil || format.File(f) == f.Text {
				return nil
			}
			if c.Check {
				unformatted = append(unformatted, path)
				return nil
			}
			return writeRuleFile(path, format.File(f))
		})
		if err != nil {
			return err
		}
	}
	if parseErrors == nil && unformatted != nil {
		list := strings.Join(unformatted, "\n  ")
		return errors.New("these files are not formatted; run rulegen fmt on them:\n  " + list)
	}
	return parseErrors.Err()
}

func formatStream() error {
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	f, errs := syntax.Parse("<stdin>", src)
	if errs != nil {
		return errs.Err()
	}
	_, err = fmt.Print(format.File(f))
	return err
}
