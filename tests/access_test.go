package tests

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAKeyIsShownOnceAndStoredAsAHash(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		described := harness.M{"name": harness.Unique("shop"), "role": "backend", "limit": "pro"}
		created := c.Admin().Post("/keys", described).Want(201).Has(described)
		key := created.Str("key")
		for _, node := range c.Nodes {
			c.Bearer(key).On(node).Get("/me").Want(200).Has(harness.M{"actor": described["name"], "role": "backend"})
		}
		require.NotContains(t, c.Admin().Get(created.Location()).Want(200).Has(described).Body, key)
		require.NotContains(t, c.Admin().Get("/keys?format=ndjson").Want(200).Body, key)

		token := c.Customer(harness.Unique("c")).Token
		for table, secret := range map[string]string{"api_keys": key, "tokens": token} {
			require.NotContains(t, tableText(t, c, table), secret)
		}
	})
}

func tableText(t *testing.T, c *harness.Cluster, table string) string {
	t.Helper()
	var text strings.Builder
	rows, err := c.SQL().Queryx("SELECT * FROM " + table) //nolint:unqueryvet // any column may leak
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		row, err := rows.SliceScan()
		require.NoError(t, err)
		fmt.Fprintf(&text, "%s\n", row)
	}
	require.NoError(t, rows.Err())
	require.NotZero(t, text.Len())
	return text.String()
}

func TestKeyAndTokenInput(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		for _, bad := range []struct{ path, body, pointer string }{
			{"/keys", `{"role": "reader"}`, "/name"},
			{"/keys", `{"role": "reader", "name": " "}`, "/name"},
			{"/keys", `{"role": "reader", "name": "timer"}`, "/name"},
			{"/keys", `{"role": "reader", "name": "stripe"}`, "/name"},
			{"/keys", `{"role": "reader", "name": "customer:c1"}`, "/name"},
			{"/keys", `{"role": "customer", "name": "a"}`, "/role"},
			{"/keys", `{"role": "boss", "name": "a"}`, "/role"},
			{"/keys", `{"role": "reader", "name": "a", "limit": "gold"}`, "/limit"},
			{"/keys", `{"role": "reader", "name": "a", "key": "mine"}`, "/key"},
			{"/tokens", `{}`, "/customer_id"},
			{"/tokens", `{"customer_id": " "}`, "/customer_id"},
			{"/tokens", `{"customer_id": "c1", "ttl_ms": 0}`, "/ttl_ms"},
			{"/tokens", `{"customer_id": "c1", "ttl_ms": 86400001}`, "/ttl_ms"},
			{"/tokens", `{"customer_id": "c1", "role": "admin"}`, "/role"},
		} {
			c.Admin().Post(bad.path, bad.body).Invalid(bad.pointer)
		}
	})
}

func TestOnlyABearerCredentialIsAccepted(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for _, header := range []string{"Bearer", c.AdminKey, "Basic " + c.AdminKey, "Bearer " + c.AdminKey[1:], "Bearer \xff"} {
			answer := c.Anonymous().With("Authorization", header).Get("/me").Problem(401, "unauthorized")
			require.Equal(t, "Bearer", answer.Header.Get("WWW-Authenticate"))
		}
		c.Anonymous().With("Authorization", "bearer  "+c.AdminKey).Get("/me").Want(200)
	})
}

func TestARevokedKeyAndItsTokensStopOnEveryNode(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c, name := harness.Shared(t, setup), harness.Unique("shop")
		created := c.Admin().Post("/keys", harness.M{"name": name, "role": "editor"}).Want(201)
		maker := c.Admin().Post("/keys", harness.M{"name": name, "role": "backend"}).Want(201)
		old, rotated := c.Bearer(created.Str("key")), c.Key(name, "editor")
		article := old.Post("/articles", `{"title": "Mine"}`).Want(201).Location()
		token := c.Bearer(c.Bearer(maker.Str("key")).Post("/tokens", harness.M{"customer_id": name}).Want(201).Str("token"))
		for _, node := range c.Nodes {
			old.On(node).Get("/me").Want(200)
			token.On(node).Get("/me").Want(200)
		}

		c.Admin().On(c.Node(0)).Delete(created.Location()).Want(204)
		c.Admin().On(c.Node(0)).Delete(maker.Location()).Want(204)
		revoked := time.Now()
		for _, node := range c.Nodes {
			for _, caller := range []harness.Client{old, token} {
				// A busy machine can only delay the request, and one sent after the promised time must fail.
				harness.Eventually(t, "the credential is refused", func() bool {
					late := time.Since(revoked) > 5*time.Second
					refused := caller.On(node).Get("/me").Status == 401
					require.True(t, refused || !late, "it still works after 5 s")
					return refused
				})
			}
		}
		c.Admin().Delete(created.Location()).Problem(404, "not-found")
		rotated.Patch(article, `{"version": 1}`).Want(200)
	})
}

func TestATokenLastsAsLongAsAsked(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for body, life := range map[string]time.Duration{``: time.Hour, `, "ttl_ms": 86400000`: 24 * time.Hour} {
			expires, err := time.Parse(time.RFC3339, c.Admin().Post("/tokens", `{"customer_id": "c1"`+body+`}`).Want(201).Str("expires_at"))
			require.NoError(t, err)
			require.WithinDuration(t, time.Now().Add(life), expires, harness.Patience)
		}
		brief := c.Bearer(c.Admin().Post("/tokens", harness.M{"customer_id": harness.Unique("c"), "ttl_ms": 100}).Want(201).Str("token"))
		harness.Eventually(t, "the token has expired", func() bool { return brief.Get("/me").Status == 401 })
	})
}

func TestACustomerReachesOnlyItsOwnOrders(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		id := harness.Unique("c")
		customer, mine := c.Customer(id), c.Order("cart", harness.M{"customer_id": id})
		theirs := c.Order("cart", harness.M{"customer_id": strings.ToUpper(id), "reference": id})
		locked := c.Order("cart", harness.M{"customer_id": id + " "})
		c.Admin().Post(fmt.Sprint("/locks/order:", harness.ID(locked)), `{"ttl_ms": 600000}`).Want(201)

		for _, order := range []string{theirs, locked, c.Order("cart"), fmt.Sprint("/orders/", noSuchID)} {
			for _, answer := range []*harness.Response{
				customer.Get(order),
				customer.With("If-None-Match", `"1"`).Get(order),
				customer.Get(order + "/history"),
				customer.Post(order+"/apply/checkout", nil),
				customer.Post(order+"/apply/checkout", `{"version": 9}`),
				customer.With("Lock-Token", "guessed").Post(order+"/apply/checkout", nil),
			} {
				answer.Problem(404, "not-found").Has(harness.M{"detail": fmt.Sprintf("There is no order %d.", harness.ID(order))})
			}
		}
		require.Equal(t, []int{harness.ID(mine)}, harness.Ints(customer.All("/orders"), "id"))
		require.Len(t, readCSV(t, customer.Get("/orders?format=csv")), 1)
		require.Empty(t, customer.All("/orders?reference="+id))
		require.Empty(t, customer.All("/orders?customer_id="+strings.ToUpper(id)))

		customer.Post(mine+"/apply/checkout", nil).Want(200)
		customer.Post(mine+"/apply/ship", nil).Problem(403, "forbidden")
		c.Admin().Get(mine + "/history").Has(harness.M{"data": []harness.M{{}, {"actor": "customer:" + id}}})
	})
}

func TestACustomerNeverSeesTheShopsNotes(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		id, note := harness.Unique("c"), harness.M{"note": "suspected fraud"}
		customer, order := c.Customer(id), c.Order("cart", harness.M{"customer_id": id})
		c.Admin().Patch(order, harness.M{"version": 1, "metadata": note}).Want(200)
		c.Admin().Post(order+"/apply/checkout", harness.M{"reason": "fraud", "metadata": note}).Want(200)
		c.Admin().Post(order+"/payments", harness.M{"provider": "bank", "external_id": id, "amount": 1, "currency": "EUR"}).Want(201)
		c.Admin().Get(order).Has(`{"attention": ["underpaid"]}`)

		keyed := customer.Keyed()
		for _, answer := range []*harness.Response{
			customer.Get(order).Want(200),
			customer.Get("/orders").Want(200),
			customer.Get("/orders?format=csv").Want(200),
			customer.Get("/orders?format=ndjson").Want(200),
			customer.Get(order + "/history").Want(200),
			customer.Get(order + "/history?format=csv").Want(200),
			customer.Post(order+"/apply/cancel", `{"version": 1}`).Problem(409, "conflict"),
			customer.With("If-Match", `"1"`).Post(order+"/apply/cancel", nil).Problem(412, "precondition-failed"),
			keyed.Post(order+"/apply/cancel", nil).Want(200),
			keyed.Post(order+"/apply/cancel", nil).Want(200),
		} {
			require.NotRegexp(t, `metadata|attention|fraud|underpaid|admin`, answer.Body)
		}
		for _, event := range customer.All(order + "/history") {
			members := slices.Collect(maps.Keys(event.Value("").(harness.M)))
			require.ElementsMatch(t, []string{"position", "type", "subject", "version", "at"}, members)
		}
		// The filter would tell what the member does.
		require.NotEqual(t, 200, customer.Get("/orders?attention=true").Status)
	})
}

func TestCORS(t *testing.T) {
	t.Parallel()
	const shop = "https://shop.example"
	c := harness.Start(t, harness.SQLite, harness.Options{Flags: []string{"--cors-origins", "http://localhost:3000," + shop}})
	const sent = "authorization,content-type,idempotency-key,if-match,last-event-id,lock-token"
	preflight := func(c *harness.Cluster, origin string) http.Header {
		return c.Anonymous().With("Origin", origin).With("Access-Control-Request-Method", "PATCH").
			With("Access-Control-Request-Headers", sent).Do(http.MethodOptions, "/orders/1", nil).Header
	}
	require.Equal(t, shop, preflight(c, shop).Get("Access-Control-Allow-Origin"))
	require.Equal(t, sent, preflight(c, shop).Get("Access-Control-Allow-Headers"))
	for _, origin := range []string{"http://shop.example", shop + ".evil.example", "null"} {
		require.Empty(t, preflight(c, origin).Get("Access-Control-Allow-Origin"), origin)
	}
	require.Empty(t, preflight(harness.Shared(t, harness.SQLite), shop).Get("Access-Control-Allow-Origin"), "by default no origin is allowed")

	page := c.Admin().With("Origin", shop)
	for _, answer := range []*harness.Response{
		page.Post("/orders", newOrderBody).Want(201),
		page.Post("/orders/1/apply/ship", nil).Want(409),
		page.Get("/nowhere").Want(404),
		page.With("Authorization", "").Get("/orders").Want(401),
	} {
		require.Equal(t, shop, answer.Header.Get("Access-Control-Allow-Origin"), answer)
		require.Subset(t, strings.Split(strings.ToLower(answer.Header.Get("Access-Control-Expose-Headers")), ", "), []string{
			"etag", "location", "retry-after", "idempotent-replayed", "x-request-id",
			"x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset", "ratelimit", "ratelimit-policy",
		})
	}
}
