package store_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85/webhook"

	"orderd/app/erasure"
	"orderd/articles"
	"orderd/fulfillment"
	"orderd/internal/auth"
	"orderd/internal/commit"
	"orderd/internal/feed"
	"orderd/internal/httpapi"
	"orderd/internal/leases"
	leaseapi "orderd/internal/leases/api"
	"orderd/internal/store"
	"orderd/internal/testservers"
	"orderd/internal/webhooks"
	"orderd/kv"
	"orderd/orders"
	orderapi "orderd/orders/api"
	"orderd/payments"
	"orderd/payments/stripe"
	"orderd/reports"
	"orderd/stock"
	"orderd/wallets"
	"orderd/workflow"
)

const adminKey, stripeSecret = "the-admin-key-of-these-tests", "whsec_test"

// shop is the real handlers on one database, without background work, so that every statement is some request's.
type shop struct {
	t      *testing.T
	api    *httpapi.Server
	orders *orders.Service
}

func newShop(t *testing.T, db *store.DB) *shop {
	t.Helper()
	log, records := slog.New(slog.DiscardHandler), kv.NewMemory()
	t.Cleanup(func() { records.Close() })
	callers, locks := auth.New(db, adminKey, nil), leases.New(db, records, time.Second)
	writes := commit.New(db, locks, records)
	api := &httpapi.Server{Lifetime: t.Context(), DB: db, Writes: writes, Authenticate: callers.Authenticate, Log: io.Discard}
	service, err := orders.New(t.Context(), db, workflow.Builtin(), writes, payments.RefundWallets)
	require.NoError(t, err)
	s := &shop{t, api, service}
	money := payments.New(db, s.orders, writes)
	s.api.Mount(slices.Concat(
		orderapi.New(db, s.orders, payments.PayDue).Routes(), money.Routes(), articles.New(db).Routes(), wallets.New(db).Routes(),
		leaseapi.New(db, locks).Routes(), callers.Routes(), feed.New(db, log).Routes(), webhooks.New(db, log, nil).Routes(),
		fulfillment.New(db, service).Routes(), stock.New(db, orders.StockSource(service.Flow)).Routes(), reports.New(db).Routes(),
		erasure.New(db, service, writes, callers).Routes(), stripe.New(money, []string{stripeSecret}).Routes()))
	return s
}

// request can be sent any number of times. It is the admin's, under a key of its own, unless header says otherwise.
type request struct {
	method, path, body string
	header             map[string]string
}

func newRequest(method, path, body string, args ...any) request {
	header := map[string]string{"Authorization": "Bearer " + adminKey, "Idempotency-Key": rand.Text()}
	return request{method, path, fmt.Sprintf(body, args...), header}
}

func post(path, body string, args ...any) request { return newRequest("POST", path, body, args...) }

func (r request) with(name, value string) request {
	if r.header[name] = value; value == "" {
		delete(r.header, name)
	}
	return r
}

func stripeEvent(kind, object string, args ...any) request {
	r := post("/hooks/stripe", `{"type": %q, "data": {"object": %s}}`, kind, fmt.Sprintf(object, args...))
	signed := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Payload: []byte(r.body), Secret: stripeSecret})
	return r.with("Stripe-Signature", signed.Header)
}

func (s *shop) send(ctx context.Context, r request) *httptest.ResponseRecorder {
	raw, answer := httptest.NewRequestWithContext(ctx, r.method, r.path, strings.NewReader(r.body)), httptest.NewRecorder()
	for name, value := range r.header {
		raw.Header.Set(name, value)
	}
	s.api.ServeHTTP(answer, raw)
	return answer
}

func (s *shop) must(r request) *httptest.ResponseRecorder {
	s.t.Helper()
	answer := s.send(s.t.Context(), r)
	require.Less(s.t, answer.Code, 300, "%s %s: %s", r.method, r.path, answer.Body)
	return answer
}

// create returns the path of what r makes.
func (s *shop) create(r request) string { return s.must(r).Header().Get("Location") }

// member returns a text member of the answer to r, or "" for null.
func (s *shop) member(r request, name string) string {
	var members map[string]any
	require.NoError(s.t, json.Unmarshal(s.must(r).Body.Bytes(), &members))
	text, _ := members[name].(string)
	return text
}

const newOrder = `{"currency": "EUR", "customer_id": %q, "lines": [{"name": "Mug", "quantity": 1, "unit_price": 100}]}`

// purchase returns the path of an order of 100 that has made these transitions, and the id of its customer's wallet of 500.
func (s *shop) purchase(transitions ...string) (order, wallet string) {
	customer := rand.Text()
	wallet = s.create(post("/wallets", `{"customer_id": %q, "currency": "EUR"}`, customer))
	s.must(post(wallet+"/credits", `{"amount": 500}`))
	order = s.create(post("/orders", newOrder, customer))
	for _, transition := range transitions {
		s.must(post(order+"/apply/"+transition, ""))
	}
	return order, path.Base(wallet)
}

func TestEachStepOfTheLifecycleTakesTwoRoundTripsToPostgres(t *testing.T) {
	t.Parallel()
	relay := store.NewRelay(t, testservers.PostgresURL(t))
	db := store.OpenForTest(t, relay.URL+"&pool_max_conns=1")
	db.StopUpkeep()
	s, fewest := newShop(t, db), map[string]int64{}
	// A statement's first use prepares it, and a connection that has been idle is pinged: take the best of several runs.
	for range 5 {
		order := ""
		for _, step := range []string{"create", "checkout", "pay", "ship", "deliver"} {
			before := relay.RoundTrips.Load()
			if step == "create" {
				order = s.create(post("/orders", newOrder, "c").with("Idempotency-Key", ""))
			} else {
				s.must(post(order+"/apply/"+step, "").with("Idempotency-Key", ""))
			}
			if trips := relay.RoundTrips.Load() - before; fewest[step] == 0 || trips < fewest[step] {
				fewest[step] = trips
			}
		}
	}
	assert.Equal(t, map[string]int64{"create": 2, "checkout": 2, "pay": 2, "ship": 2, "deliver": 2}, fewest)
}
