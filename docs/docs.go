// Package docs holds the manual, and embeds the part of it that the server serves.
package docs

import _ "embed" // for go:embed

// OpenAPI describes every route, in OpenAPI 3.1.
//
//go:embed openapi.yaml
var OpenAPI []byte
