package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func dialHandler(t *testing.T, handler http.Handler) *conn {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c := dial(server.Listener.Addr().String())
	t.Cleanup(c.close)
	return c
}

func TestConnReadsEveryFramingAndFailsOnAnUnexpectedStatus(t *testing.T) {
	c := dialHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	}))
	// net/http chunks an answer of more than 2 KiB.
	for _, body := range []string{"short", strings.Repeat("long", 10_000), "", "short again"} {
		require.NoError(t, c.start("POST /").send(200, []byte(body)).err)
		require.Equal(t, body, string(c.body))
	}

	c.start("POST /orders").send(201, nil)
	c.start("GET /").send(200, nil)
	require.ErrorContains(t, c.err, "POST /orders: status 200, want 201")
	require.Len(t, c.writes, 4)
	require.Empty(t, c.reads)
}

// A ratio to the plain way means something only if the plain way does the work.
func TestThePlainWayIsDurableGuardedAndKeepsHistory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plain.db")
	router, err := newPlain(path)
	require.NoError(t, err)
	c := dialHandler(t, router)
	for _, work := range []workload{lifecycle, articlePatch, transfers(false)} {
		step := work(c, 0)
		for range 5 {
			step()
		}
	}
	c.start("POST /orders/1/apply/deliver").send(409, emptyObject)
	c.start("PATCH /articles/1").send(409, []byte(`{"version":1,"title":"Stale"}`))
	require.NoError(t, c.err)

	db, err := openSQL(path)
	require.NoError(t, err)
	defer db.Close()
	for query, want := range map[string]string{
		"PRAGMA synchronous":                        "2",
		"PRAGMA journal_mode":                       "wal",
		"SELECT status || ' ' || total FROM orders": "delivered 2890",
		"SELECT count(*) FROM history":              "16",
		"SELECT balance FROM wallets WHERE id = 2":  "5",
		"SELECT count(*) FROM entries":              "10",
	} {
		var got string
		require.NoError(t, db.Get(&got, query))
		require.Equal(t, want, got, query)
	}
}

func TestMediansAreTakenColumnByColumn(t *testing.T) {
	runs := []figures{{{"rate", 30}, {"p99", 2}}, {{"rate", 10}, {"p99", 9}}, {{"rate", 20}, {"p99", 1}}}
	require.Equal(t, figures{{"rate", 20}, {"p99", 2}}, medians(runs))
	require.Equal(t, figures{{"rate", 20}, {"p99", 5.5}}, medians(runs[:2]))
}

// A tour fails if it leaves out a route of the OpenAPI file, or gets a status that it did not expect.
func TestTheTourCallsEveryRoute(t *testing.T) {
	b := &bench{runs: 1, dir: t.TempDir(), binary: harness.Binary(t)}
	_, err := b.within(sqlite, func(at *site) (figures, error) {
		require.NoError(t, b.seedShop(at, 100))
		return nil, at.serve(b.orderd(allowLoopback...), func(s *server) error {
			return b.takeTour(s, &samples{values: map[string][]float64{}})
		})
	})
	require.NoError(t, err)
}
