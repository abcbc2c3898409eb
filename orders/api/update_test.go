package api

import (
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/internal/testservers"
	"orderd/kv"
	"orderd/lockmgr"
	"orderd/orders"
	"orderd/problem"
	"orderd/workflow"
)

const (
	patience = time.Minute
	oneMug   = `{"currency": "EUR", "lines": [{"name": "Mug", "quantity": 1, "unit_price": 100}]}`
)

var byTest = commit.System("test", "")

// node is the orders' service with a lock store of its own, as a server has once --kv is lost.
type node struct {
	*orders.Service

	db      *store.DB
	api     *httpapi.Server
	records kv.Store
}

func newNode(tb testing.TB, db *store.DB) *node {
	tb.Helper()
	records := kv.NewMemory()
	writes := commit.New(db, leases.New(db, records, patience), records)
	shop, err := orders.New(tb.Context(), db, workflow.Builtin(), writes, nil)
	require.NoError(tb, err)
	n := &node{shop, db, &httpapi.Server{
		DB: db, Writes: writes, Log: io.Discard,
		Authenticate: func(context.Context, string) (*access.Caller, error) {
			return &access.Caller{Actor: "test", Role: access.Admin}, nil
		},
	}, records}
	n.api.Mount(New(db, shop, nil).Routes())
	return n
}

func (n *node) send(method, path, body string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer any")
	n.api.ServeHTTP(answer, request)
	return answer
}

func sqlitePath(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "orderd.db")
}

// withCart returns a database that holds order 1, in the cart, and has run the statements.
func withCart(tb testing.TB, source string, statements ...string) *store.DB {
	tb.Helper()
	schema, err := os.ReadFile("../../schema.sql")
	require.NoError(tb, err)
	db, err := store.Open(tb.Context(), store.Options{Source: source, Schema: string(schema), Create: true})
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, db.Close()) })
	for _, statement := range statements {
		require.NoError(tb, db.Write(tb.Context(), func(tx *store.Tx) error { return tx.Exec(statement) }))
	}
	created := newNode(tb, db).send("POST", "/orders", oneMug)
	require.Equal(tb, "/orders/1", created.Header().Get("Location"), created.Body)
	return db
}

func (n *node) order(t *testing.T) *orders.Order {
	t.Helper()
	o, err := n.Find(t.Context(), byTest.Caller, 1)
	require.NoError(t, err)
	return o
}

// In these two tests `pay` arrives while the order is a cart, which it cannot leave. The order is checked out while
// the request waits for its lock. It succeeds only if it reads after that.

func TestTheOrderIsReadOnlyOnceTheRequestHasItsLock(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		db := withCart(t, sqlitePath(t))
		n, paid := newNode(t, db), make(chan *httptest.ResponseRecorder, 1)
		held, err := lockmgr.NewManager(n.records).Acquire(t.Context(), "order:1", patience, 0)
		require.NoError(t, err)
		go func() { paid <- n.send("POST", "/orders/1/apply/pay", "") }()
		synctest.Wait()
		require.Empty(t, paid, "it did not wait for the lock")

		require.Equal(t, 200, newNode(t, db).send("POST", "/orders/1/apply/checkout", "").Code)
		require.NoError(t, held.Release(t.Context()))
		answer := <-paid
		assert.Equal(t, 200, answer.Code, answer.Body)
	})
}

func TestTheOrderIsReadOnlyOnceTheTransactionHasItsLock(t *testing.T) {
	t.Parallel()
	db := withCart(t, testservers.PostgresURL(t))
	n, paid := newNode(t, db), make(chan *httptest.ResponseRecorder, 1)
	_, err := newNode(t, db).Update(t.Context(), byTest, 1, func(e *orders.Edit) error {
		go func() { paid <- n.send("POST", "/orders/1/apply/pay", "") }()
		assert.Eventually(t, func() bool {
			waits, _ := db.Read(t.Context()).Find(new(int), `SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
				WHERE locktype = 'advisory' AND NOT granted AND d.datname = current_database()`)
			return waits || len(paid) > 0
		}, patience, 5*time.Millisecond)
		e.Want(orders.Wish{Transition: e.Flow.Transition("checkout")})
		return nil
	})
	require.NoError(t, err)
	answer := <-paid
	assert.Equal(t, 200, answer.Code, answer.Body)
}

// The unique index on histories would catch a lost update too.
const dropHistoryIndex = `DROP INDEX events_subject`

func merge(e *orders.Edit, metadata string) error {
	return (&patchInput{Metadata: httpapi.Nullable[jsontext.Value]{Set: true, Value: new(jsontext.Value(metadata))}}).apply(e)
}

func TestTheVersionGuardAloneStopsALostUpdate(t *testing.T) {
	t.Parallel()
	const rival = `{"version": 1, "metadata": {"rival": 1}}`

	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		const grantEveryLock = `CREATE OR REPLACE FUNCTION orderd_wait(lock_name TEXT, wait_ms BIGINT) RETURNS void LANGUAGE sql AS ''`
		db := withCart(t, testservers.PostgresURL(t), dropHistoryIndex, grantEveryLock)
		n := newNode(t, db)
		var read []int64
		_, err := n.Update(t.Context(), byTest, 1, func(e *orders.Edit) error {
			if read = append(read, e.Version); len(read) == 1 {
				assert.Equal(t, 200, newNode(t, db).send("PATCH", "/orders/1", rival).Code)
			}
			return merge(e, `{"slow": 1}`)
		})
		require.NoError(t, err)
		assert.Equal(t, []int64{1, 2}, read, "the slow write is run again, on what the rival wrote")
		assert.JSONEq(t, `{"rival": 1, "slow": 1}`, string(n.order(t).Metadata))
		assert.EqualValues(t, 3, n.order(t).Version)
	})

	// With one writer nothing can come between a write's read and its UPDATE, so the write plays its own rival, at every try.
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		n := newNode(t, withCart(t, sqlitePath(t), dropHistoryIndex))
		before := n.order(t)
		_, err := n.Update(t.Context(), byTest, 1, func(e *orders.Edit) error {
			return errors.Join(e.Tx.Exec(`UPDATE orders SET version = version + 1`), merge(e, `{"slow": 1}`))
		})
		assert.True(t, problem.Unavailable.Matches(err), err)
		assert.Equal(t, before, n.order(t))
	})
}
