package tests

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85/webhook"

	"orderd/tests/harness"
)

// Who may call a route, besides an admin. "customer" owns the order and the wallet at hand, and "stranger" is another customer.
const (
	readers   = "backend support reader"
	customers = " customer stranger"
	signedIn  = readers + " warehouse editor" + customers
	everyone  = signedIn + " anonymous"
)

type routeRow struct{ path, body, who string }

// things has the makers of what features add to a scene. Each returns the thing's id.
var things = map[string]func(*scene) string{}

// addRoutes lets a feature's tests keep its rows, and the things that they need.
func addRoutes(rows map[string]routeRow, makers map[string]func(*scene) string) bool { //nolint:unparam // for var _ =
	maps.Copy(access, rows)
	maps.Copy(things, makers)
	return true
}

// access has a row for each route of the OpenAPI file. In a path or a body, $name is a thing of the scene.
var access = map[string]routeRow{
	"POST /orders":                         {"/orders", newOrderBody, "backend"},
	"GET /orders":                          {"/orders", "", readers + " warehouse" + customers},
	"GET /orders/{id}":                     {"/orders/$order", "", readers + " warehouse customer"},
	"PATCH /orders/{id}":                   {"/orders/$order", `{"version": 2}`, "backend support"},
	"POST /orders/{id}/apply/{transition}": {"/orders/$order/apply/cancel", "", "backend support customer"},
	"GET /orders/{id}/history":             {"/orders/$order/history", "", readers + " warehouse customer"},
	"GET /workflow":                        {"/workflow", "", signedIn},

	"POST /orders/{id}/payments":          {"/orders/$order/payments", `{"wallet_id": $wallet, "amount": 1}`, "backend customer"},
	"GET /payments":                       {"/payments", "", readers},
	"GET /payments/{id}":                  {"/payments/$payment", "", readers},
	"POST /payments/{id}/refunds":         {"/payments/$payment/refunds", `{"amount": 1}`, "backend support"},
	"GET /payments/{id}/refunds":          {"/payments/$payment/refunds", "", readers},
	"GET /payments/{id}/refunds/{refund}": {"/payments/$payment/refunds/$refund", "", readers},
	"POST /hooks/stripe":                  {"/hooks/stripe", foreignStripeEvent, everyone},

	"POST /wallets":                 {"/wallets", `{"customer_id": "ada", "currency": "USD"}`, "backend support"},
	"GET /wallets":                  {"/wallets", "", readers + customers},
	"GET /wallets/{id}":             {"/wallets/$wallet", "", readers + " customer"},
	"GET /wallets/{id}/entries":     {"/wallets/$wallet/entries", "", readers + " customer"},
	"POST /wallets/{id}/credits":    {"/wallets/$wallet/credits", `{"amount": 1}`, "backend support"},
	"POST /wallets/{id}/debits":     {"/wallets/$wallet/debits", `{"amount": 1}`, "backend"},
	"POST /transfers":               {"/transfers", `{"source": $wallet, "destination": $payee, "amount": 1, "currency": "EUR"}`, "backend"},
	"GET /transfers":                {"/transfers", "", readers},
	"GET /transfers/{id}":           {"/transfers/$transfer", "", readers},
	"POST /transfers/{id}/reversal": {"/transfers/$transfer/reversal", "", "backend"},

	"POST /articles":             {"/articles", `{"title": "New"}`, "backend editor"},
	"GET /articles":              {"/articles", "", readers + " editor"},
	"GET /articles/{id}":         {"/articles/$article", "", readers + " editor"},
	"PATCH /articles/{id}":       {"/articles/$article", `{"version": 1}`, "backend editor"},
	"DELETE /articles/{id}":      {"/articles/$article?version=1", "", "backend editor"},
	"GET /articles/{id}/history": {"/articles/$article/history", "", readers + " editor"},

	"GET /events":                   {"/events", "", signedIn},
	"GET /events/stream":            {"/events/stream", "", signedIn},
	"POST /webhooks":                {"/webhooks", `{"url": "$receiver", "types": ["article.deleted"]}`, ""},
	"GET /webhooks":                 {"/webhooks", "", ""},
	"GET /webhooks/{id}":            {"/webhooks/$webhook", "", ""},
	"DELETE /webhooks/{id}":         {"/webhooks/$webhook", "", ""},
	"GET /webhooks/{id}/deliveries": {"/webhooks/$webhook/deliveries", "", ""},

	"POST /webhooks/{id}/deliveries/{delivery}/retry": {"/webhooks/$webhook/deliveries/$delivery/retry", "", ""},

	"GET /locks":                  {"/locks", "", readers},
	"POST /locks/{name}":          {"/locks/order:$order", `{"ttl_ms": 1000}`, "backend warehouse"},
	"GET /locks/{name}":           {"/locks/order:$order", "", readers + " warehouse"},
	"DELETE /locks/{name}":        {"/locks/$lock", "", "backend warehouse"},
	"POST /locks/{name}/refresh":  {"/locks/$lock/refresh", `{"ttl_ms": 1000}`, "backend warehouse"},
	"POST /limits/{name}/consume": {"/limits/login/consume", `{"key": "a"}`, "backend"},
	"POST /limits/{name}/reserve": {"/limits/login/reserve", `{"key": "b", "max_wait_ms": 0}`, "backend"},
	"POST /limits/{name}/reset":   {"/limits/login/reset", `{"key": "c"}`, "backend"},

	"POST /keys":        {"/keys", `{"name": "new", "role": "admin"}`, ""},
	"GET /keys":         {"/keys", "", ""},
	"GET /keys/{id}":    {"/keys/$key", "", ""},
	"DELETE /keys/{id}": {"/keys/$key", "", ""},
	"POST /tokens":      {"/tokens", `{"customer_id": "ada"}`, "backend"},
	"GET /me":           {"/me", "", signedIn},

	"GET /healthz":         {"/healthz", "", everyone},
	"GET /readyz":          {"/readyz", "", everyone},
	"GET /runtime":         {"/runtime", "", readers},
	"GET /metrics":         {"/metrics", "", readers},
	"GET /openapi.yaml":    {"/openapi.yaml", "", everyone},
	"GET /docs":            {"/docs", "", everyone},
	"GET /problems/{code}": {"/problems/conflict", "", everyone},
	"GET /console/":        {"/console/", "", everyone},
	"GET /console/{file}":  {"/console/orderd.js", "", everyone},
}

const foreignStripeEvent = `{"type": "customer.created", "data": {"object": {}}}`

func TestEveryRouteHasARow(t *testing.T) {
	t.Parallel()
	var routes []string
	for path, item := range harness.OpenAPI(t).Paths.Map() {
		for method, operation := range item.Operations() {
			route := method + " " + path
			routes = append(routes, route)
			assert.Equal(t, access[route].who == everyone, operation.Security != nil, "whether %s is public", route)
		}
	}
	require.ElementsMatch(t, routes, slices.Collect(maps.Keys(access)))
}

func TestEveryRouteAsEveryCaller(t *testing.T) {
	t.Parallel()
	const stripeSecret = "whsec_routes"
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	options := harness.Options{
		Setups: bothEngines,
		Flags:  []string{"--webhook-allow", "127.0.0.1/32"},
		Env:    []string{"ORDERD_STRIPE_WEBHOOK_SECRET=" + stripeSecret},
		Config: "limits: {anonymous: {policy: fixed_window, limit: 1000, interval: 1m}}",
	}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		callers := map[string]harness.Client{"anonymous": c.Anonymous(), "customer": c.Customer("ada"), "stranger": c.Customer("eve")}
		for role := range strings.FieldsSeq("admin warehouse editor " + readers) {
			callers[role] = c.As(role)
		}
		signed := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Payload: []byte(foreignStripeEvent), Secret: stripeSecret})

		for route, row := range access {
			method, _, _ := strings.Cut(route, " ")
			who := strings.Fields("admin " + row.who)
			s := &scene{t: t, c: c, things: map[string]string{"receiver": receiver.URL}}
			for name, caller := range callers {
				path, body := os.Expand(row.path, s.thing), os.Expand(row.body, s.thing)
				caller = caller.Keyed().With("Stripe-Signature", signed.Header)
				if strings.Contains(row.path, "$lock") {
					caller = caller.With("Lock-Token", s.things["token"])
				}
				status := statusOf(t, caller, method, path, body)
				switch {
				case slices.Contains(who, name):
					assert.Less(t, status, 300, "%s as %s", route, name)
				case name == "anonymous":
					assert.Equal(t, 401, status, "%s as %s", route, name)
				case name == "stranger" && slices.Contains(who, "customer"):
					assert.Equal(t, 404, status, "%s as %s", route, name)
				default:
					assert.Equal(t, 403, status, "%s as %s", route, name)
				}
				if method != http.MethodGet && status < 300 {
					s.things = map[string]string{"receiver": receiver.URL} // the write may have used them up
				}
			}
		}
	})
}

func statusOf(t *testing.T, caller harness.Client, method, path, body string) int {
	t.Helper()
	if path != "/events/stream" {
		return caller.Do(method, path, body).Status
	}
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	stream, err := caller.Send(ctx, method, path, nil)
	require.NoError(t, err)
	require.NoError(t, stream.Body.Close())
	return stream.StatusCode
}

// scene makes the things that a request needs, each on first use. The customer ada owns those that have an owner.
type scene struct {
	t      *testing.T
	c      *harness.Cluster
	things map[string]string
}

func (s *scene) thing(name string) string {
	if s.things[name] == "" {
		s.things[name] = s.make(name)
	}
	return s.things[name]
}

func (s *scene) create(caller harness.Client, path, body string) string {
	return strconv.Itoa(caller.Keyed().Post(os.Expand(path, s.thing), os.Expand(body, s.thing)).Want(201).Int("id"))
}

func (s *scene) make(name string) string {
	if maker := things[name]; maker != nil {
		return maker(s)
	}
	admin, create := s.c.Admin(), s.create
	switch name {
	case "order":
		return path.Base(s.c.Order("pending_payment", harness.M{"customer_id": "ada"}))
	case "wallet":
		return path.Base(s.c.Wallet("ada", 100))
	case "payee":
		return path.Base(s.c.Wallet("bob", 0))
	case "transfer":
		return create(admin, "/wallets/$wallet/credits", `{"amount": 1}`)
	case "payment":
		return create(admin, "/orders/$order/payments", `{"wallet_id": $wallet, "amount": 10}`)
	case "refund":
		return create(admin, "/payments/$payment/refunds", `{"amount": 1}`)
	case "article":
		return create(s.c.As("editor"), "/articles", `{"title": "Draft"}`)
	case "key":
		return create(admin, "/keys", `{"name": "spare", "role": "reader"}`)
	case "webhook":
		return create(admin, "/webhooks", `{"url": "$receiver", "types": ["article.updated"]}`)
	case "delivery":
		deliveries := "/webhooks/" + s.thing("webhook") + "/deliveries?status=delivered"
		admin.Patch("/articles/"+s.thing("article"), `{"version": 1}`).Want(200)
		harness.Eventually(s.t, "the event is delivered", func() bool { return len(admin.All(deliveries)) > 0 })
		return strconv.Itoa(admin.Get(deliveries).Int("data.0.id"))
	case "lock":
		lock := "order:" + s.thing("order")
		s.things["token"] = admin.Post("/locks/"+lock, `{"ttl_ms": 600000}`).Want(201).Str("token")
		return lock
	}
	s.t.Fatalf("a scene has no $%s", name)
	return ""
}
