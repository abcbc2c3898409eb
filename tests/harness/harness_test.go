package harness

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// spy stands in for a test that is expected to fail.
type spy struct {
	testing.TB
	failed bool
}

func (s *spy) Errorf(string, ...any) { s.failed = true }
func (s *spy) Fatalf(string, ...any) { s.FailNow() }
func (s *spy) FailNow()              { s.failed = true; runtime.Goexit() }

func fails(t *testing.T, test func(testing.TB)) bool {
	t.Helper()
	s, done := &spy{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	return s.failed
}

func TestAnswersThatDepartFromTheOpenAPIFileAreCaught(t *testing.T) {
	const (
		wallet  = `{"id": 1, "customer_id": "c", "currency": "EUR", "balance": 0}`
		missing = `{"type": "/problems/not-found", "title": "", "status": 404, "detail": "", "request_id": "r"}`
	)
	for _, c := range []struct {
		request, mediaType, body string
		status                   int
		complaint                string
	}{
		{"GET /wallets/1", "json", wallet, 200, ""},
		{"GET /wallets?limit=1", "json", `{"data": [` + wallet + `], "next_cursor": null}`, 200, ""},
		{"GET /nowhere", "problem+json", missing, 404, ""},
		{"GET /wallets/1", "json", strings.Replace(wallet, "0", "-1", 1), 200, "/balance"},
		{"GET /wallets", "json", `{"data": [{"id": 1}], "next_cursor": null}`, 200, "customer_id"},
		{"GET /wallets/1", "json", wallet, 202, "status 202"},
		{"GET /wallets/1", "json", missing, 404, "content type"},
		{"POST /wallets", "json", wallet, 201, "Location"},
		{"PUT /wallets/1", "json", wallet, 200, "route"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		header := http.Header{"Content-Type": {"application/" + c.mediaType}, "X-Request-Id": {"r"}}
		err := loadSpec(t).check(method, path, &Response{Status: c.status, Header: header, Body: c.body})
		if c.complaint == "" {
			assert.NoError(t, err, c.request)
		} else {
			assert.ErrorContains(t, err, c.complaint, c.request)
		}
	}
}

func TestHasComparesWhatItIsGiven(t *testing.T) {
	const body = `{"n": 9007199254740993, "none": null, "lines": [{"a": 1, "b": 2}]}`
	for expected, holds := range map[string]bool{
		`{"n": 9007199254740993, "none": null}`: true,
		`{"lines": [{"b": 2}]}`:                 true,
		`{"n": 9007199254740992}`:               false,
		`{"absent": null}`:                      false,
		`{"lines": []}`:                         false,
		`{"lines": [{"b": "2"}]}`:               false,
	} {
		assert.Equal(t, !holds, fails(t, func(tb testing.TB) { (&Response{Body: body, tb: tb}).Has(expected) }), expected)
	}
}

func TestACrashInANodesLogFailsTheTest(t *testing.T) {
	for log, crashed := range map[string]bool{
		`{"level":"INFO","msg":"request"}`:                           false,
		"==================\nWARNING: DATA RACE":                     true,
		"panic: oops\n\ngoroutine 1 [running]:":                      true,
		`{"level":"ERROR","stack":"goroutine 71 [running]:\nmain."}`: true,
	} {
		node := &Node{files: filepath.Join(t.TempDir(), "node")}
		require.NoError(t, os.WriteFile(node.files+".log", []byte(log+"\n"), 0o600))
		assert.Equal(t, crashed, fails(t, node.checkLog), log)
	}
}
