package console_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/console"
	"orderd/docs"
)

var pages = console.Handler(docs.OpenAPI, []console.Problem{
	{Code: "conflict", Status: 409, Title: "Conflict", Cause: "The `version` is <b>stale</b>.", Remedy: "Read it again."},
}, http.NotFoundHandler())

func get(t *testing.T, path, ifNoneMatch string) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)
	request.Header.Set("If-None-Match", ifNoneMatch)
	answer := httptest.NewRecorder()
	pages.ServeHTTP(answer, request)
	return answer
}

func TestPagesHaveTheirTypeAPolicyAndAnETag(t *testing.T) {
	for path, contentType := range map[string]string{
		"/console/":                "text/html",
		"/console/orderd.js":       "text/javascript",
		"/console/base.css":        "text/css",
		"/console/icon.svg":        "image/svg+xml",
		"/console/currencies.json": "application/json",
		"/docs":                    "text/html",
		"/problems/conflict":       "text/html",
	} {
		answer := get(t, path, "")
		require.Equal(t, http.StatusOK, answer.Code, path)
		assert.Contains(t, answer.Header().Get("Content-Type"), contentType, path)
		assert.Contains(t, answer.Header().Get("Content-Security-Policy"), "default-src 'none'", path)
		assert.Equal(t, path == "/console/orderd.js", answer.Header().Get("Access-Control-Allow-Origin") == "*", path)
		assert.Equal(t, http.StatusNotModified, get(t, path, answer.Header().Get("ETag")).Code, path)
		assert.Equal(t, http.StatusOK, get(t, path, `"of another release"`).Code, path)
	}
}

func TestOtherPathsAreNotFound(t *testing.T) {
	for _, path := range []string{"/console/missing.js", "/console/api.d.ts", "/console/../console.go", "/problems/missing"} {
		assert.Equal(t, http.StatusNotFound, get(t, path, "").Code, path)
	}
	for _, path := range []string{"/", "/console"} {
		assert.Equal(t, "/console/", get(t, path, "").Header().Get("Location"))
	}
}

func TestProblemPageGivesCauseAndRemedy(t *testing.T) {
	page := get(t, "/problems/conflict", "").Body.String()
	assert.Contains(t, page, "<p>The <code>version</code> is &lt;b&gt;stale&lt;/b&gt;.</p>")
	assert.Contains(t, page, "<p>Read it again.</p>")
}

func TestReferenceShowsEveryOperationAndHasNoDeadLink(t *testing.T) {
	page := get(t, "/docs", "").Body.String()
	operations := regexp.MustCompile(`operationId: (\w+)`).FindAllStringSubmatch(string(docs.OpenAPI), -1)
	links := regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, operations)
	require.NotEmpty(t, links)

	ids := map[string]bool{}
	for _, match := range regexp.MustCompile(` id="([^"]+)"`).FindAllStringSubmatch(page, -1) {
		ids[match[1]] = true
	}
	for _, match := range append(operations, links...) {
		assert.True(t, ids[match[1]], match[1])
	}
	assert.Contains(t, page, "page of Order")
}
