package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// folder returns where the plant's test must run. A package's own tests read schema.sql from the disk,
// which no overlay reaches, so for such a fault they run in a copy of the source.
func (b build) folder(p plant) (string, error) {
	if p.blackBox() || filepath.Ext(p.file) == ".go" {
		return p.in, nil
	}
	source := filepath.Join(b.dir, "source")
	if err := copySource(source); err != nil {
		return "", err
	}
	return filepath.Join(source, p.in), os.Rename(b.planted(p), filepath.Join(source, p.file))
}

// copySource leaves out what a server that was run in the checkout has made.
func copySource(to string) error {
	return filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o700)
		case !entry.Type().IsRegular() || strings.HasPrefix(path, "orderd"):
			return nil
		}
		text, err := os.ReadFile(path) //nolint:gosec // the project's own files
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, path), text, 0o600) //nolint:gosec // into our own temporary folder
	})
}
