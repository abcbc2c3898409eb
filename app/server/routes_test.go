package server

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/require"

	"orderd/docs"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/workflow"
)

// No request can find a route that nobody has written down, so this test looks inside.
func TestTheOpenAPIFileListsEveryRouteAndNoOther(t *testing.T) {
	schema, err := os.ReadFile("../../schema.sql")
	require.NoError(t, err)
	db, err := store.Open(t.Context(), store.Options{Source: filepath.Join(t.TempDir(), "orderd.db"), Schema: string(schema), Create: true})
	require.NoError(t, err)
	defer db.Close()
	a, err := assemble(t.Context(), &Config{Workflow: workflow.Builtin(), StripeSecrets: []string{"whsec_test"}}, db, kv.NewMemory())
	require.NoError(t, err)
	spec, err := openapi3.NewLoader().LoadFromData(docs.OpenAPI)
	require.NoError(t, err)

	var served []string
	for _, route := range a.routes {
		served = append(served, route.Method+" "+route.Path)
	}
	listed := []string{"GET /", "GET /console"} // only redirects to /console/
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			listed = append(listed, method+" "+path)
		}
	}
	require.ElementsMatch(t, listed, served)
}
