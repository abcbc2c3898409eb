// Package docs holds the manual, and embeds the part of it that the server serves.
package docs

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed openapi.yaml openapi/*.yaml
var files embed.FS

// OpenAPI describes every route, in OpenAPI 3.1.
var OpenAPI = join()

// join puts each section of each feature's file where openapi.yaml has that section's mark.
func join() []byte {
	base, _ := files.ReadFile("openapi.yaml")
	whole := string(base)
	names, _ := fs.Glob(files, "openapi/*.yaml")
	marks := []string{"#paths\n", "#parameters\n", "#responses\n", "#schemas\n"}
	for _, name := range names {
		part, _ := files.ReadFile(name)
		rest := string(part)
		for i := range marks {
			mark := marks[len(marks)-1-i]
			var section string
			rest, section, _ = strings.Cut(rest, mark)
			whole = strings.Replace(whole, mark, section+mark, 1)
		}
	}
	return []byte(whole)
}
