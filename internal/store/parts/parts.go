// Package parts holds the schema, a file for each feature and engine.
package parts

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.sql
var files embed.FS

// Of joins the files of an engine, sqlite or postgres, in the order of their names.
func Of(engine string) string {
	var text strings.Builder
	names, _ := fs.Glob(files, "*."+engine+".sql")
	for _, name := range names {
		part, _ := files.ReadFile(name)
		text.Write(part)
	}
	return text.String()
}
