package harness

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAProblemThatARouteDoesNotNameIsCaught(t *testing.T) {
	check := func(code string) error {
		header := http.Header{"Content-Type": {"application/problem+json"}, "X-Request-Id": {"r"}}
		body := `{"type": "/problems/` + code + `", "title": "", "status": 409, "detail": "", "request_id": "r"}`
		return loadSpec(t).check(http.MethodPost, "/locks/a", &Response{Status: 409, Header: header, Body: body, tb: t})
	}
	require.NoError(t, check("locked"))
	require.NoError(t, check("unavailable"))
	require.ErrorContains(t, check("duplicate"), "x-problems of acquireLock")
}
