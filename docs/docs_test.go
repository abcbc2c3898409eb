package docs_test

import (
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/docs"
)

func load(t *testing.T) *openapi3.T {
	t.Helper()
	spec, err := openapi3.NewLoader().LoadFromData(docs.OpenAPI)
	require.NoError(t, err)
	return spec
}

func TestOpenAPIIsValid(t *testing.T) {
	t.Parallel()
	require.NoError(t, load(t).Validate(t.Context()))
}

// The API tests check every answer against these schemas, which proves little unless the schemas can refuse one.
func TestSchemasRefuseWrongAnswers(t *testing.T) {
	t.Parallel()
	type object = map[string]any
	spec := load(t)
	wallets := spec.Components.Responses["Wallets"].Value.Content.Get("application/json").Schema.Value
	problems := spec.Components.Schemas["Problem"].Value
	page := func(wallet object) object { return object{"data": []any{wallet}, "next_cursor": nil} }
	problem := func(code string) object {
		return object{"type": "/problems/" + code, "title": "", "status": 409.0, "detail": "", "request_id": ""}
	}

	for name, c := range map[string]struct {
		schema *openapi3.Schema
		value  object
		valid  bool
	}{
		"a wallet":               {wallets, page(object{"id": 1.0, "customer_id": "c", "currency": "EUR", "balance": 0.0}), true},
		"a missing member":       {wallets, page(object{"id": 1.0, "customer_id": "c", "currency": "EUR"}), false},
		"a negative balance":     {wallets, page(object{"id": 1.0, "customer_id": "c", "currency": "EUR", "balance": -1.0}), false},
		"an unlisted member":     {wallets, object{"data": []any{}, "next_cursor": nil, "count": 0.0}, false},
		"a problem":              {problems, problem("locked"), true},
		"an unknown problem":     {problems, problem("busy"), false},
		"a conflict without why": {problems, problem("precondition-failed"), false},
	} {
		err := c.schema.VisitJSON(c.value, openapi3.EnableJSONSchema2020())
		assert.Equal(t, c.valid, err == nil, "%s: %v", name, err)
	}
}
