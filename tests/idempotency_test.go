package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func requireReplay(t *testing.T, first, repeat *harness.Response) {
	t.Helper()
	require.Empty(t, first.Header.Get("Idempotent-Replayed"), first)
	require.Equal(t, "true", repeat.Want(first.Status).Header.Get("Idempotent-Replayed"), repeat)
	require.Equal(t, first.Body, repeat.Body)
	for _, name := range []string{"ETag", "Location"} {
		require.Equal(t, first.Header.Get(name), repeat.Header.Get(name), name)
	}
}

func TestWritesUnderOneKeyHappenOnceAndAllGetTheAnswer(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		// once sends a write ten times at the same moment, and returns the answer that is not a replay.
		once := func(method, path string, body any, status int) (first *harness.Response) {
			keyed := c.Admin().Keyed()
			answers := harness.Together(t, 10, func(int) (answer *harness.Response) {
				harness.Eventually(t, "the first has ended", func() bool {
					answer = keyed.Do(method, path, body)
					return answer.Status != 503
				})
				return answer.Want(status)
			})
			for _, answer := range answers {
				if answer.Header.Get("Idempotent-Replayed") == "" {
					first = answer
				}
			}
			require.NotNil(t, first, "all are replays")
			for _, answer := range answers {
				if answer != first {
					requireReplay(t, first, answer)
				}
			}
			return first
		}

		customer := harness.Unique("c")
		order := once("POST", "/orders", harness.M{"currency": "EUR", "customer_id": customer, "reference": customer}, 201).Location()
		once("PATCH", order, `{"version": 1, "lines": [{"name": "Mug", "quantity": 1, "unit_price": 1}]}`, 200)
		once("POST", order+"/apply/checkout", nil, 200)
		requireOrder(t, c, order, "pending_payment", 3)
		require.Len(t, c.Admin().All("/orders?customer_id="+customer), 1)

		article := once("POST", "/articles", `{"title": "Once"}`, 201).Location()
		once("PATCH", article, `{"version": 1, "body": "only"}`, 200)
		once("DELETE", article+"?version=2", nil, 204)
		require.Len(t, c.Admin().All(article+"/history"), 3)
	})
}

func TestAReplayOutlivesLaterChangesALockAndARestart(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		order, keyed := c.Order("cart"), c.Admin().Keyed()
		checkout := func() *harness.Response { return keyed.Post(order+"/apply/checkout", `{"version": 1}`) }
		first := checkout().Want(200)

		c.Admin().Post(order+"/apply/cancel", nil).Want(200)
		requireReplay(t, first, checkout())
		c.Admin().Post(fmt.Sprint("/locks/order:", harness.ID(order)), `{"ttl_ms": 600000}`).Want(201)
		requireReplay(t, first, checkout())
		c.KillAll()
		c.StartAll()
		requireReplay(t, first, checkout())

		require.InDelta(t, 1, c.Metric("orderd_idempotency_replays_total"), 0)
		requireOrder(t, c, order, "cancelled", 3)
	})
}

func TestAKeyIsBoundToWhatTheRequestMeans(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		key := harness.Unique("key")
		keyed, order, other := c.Admin().With("Idempotency-Key", key), c.Order("cart"), c.Order("cart")
		const body = `{"version": 1, "metadata": {"a": "é", "n": 9007199254740993}}`
		first := keyed.Patch(order, body).Want(200)

		requireReplay(t, first, keyed.Patch(order, "\ufeff"+`{"metadata":{"n":9007199254740993,"a":"\u00e9"},"version":1}`+"\r\n"))
		requireReplay(t, first, keyed.With("Idempotency-Key", `"`+key+`"`).Patch(order, body))

		for _, different := range []*harness.Response{
			keyed.Patch(order, strings.Replace(body, "993", "992", 1)), // the same number to a float
			keyed.Patch(order, strings.Replace(body, `"version": 1`, `"version": 2`, 1)),
			keyed.Patch(order, strings.Replace(body, `{`, `{"reference": null, `, 1)),
			keyed.Patch(other, body),
			keyed.Post(order+"/apply/checkout", body),
			keyed.Post("/articles", `{"title": "Other"}`),
		} {
			different.Problem(422, "idempotency-key-reused")
		}
		requireOrder(t, c, order, "cart", 2)
		requireOrder(t, c, other, "cart", 1)
	})
}

func TestAKeyBelongsToTheActor(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		name, key := harness.Unique("shop"), harness.Unique("key")
		create := func(caller harness.Client) *harness.Response {
			return caller.With("Idempotency-Key", key).Post("/orders", newOrderBody).Want(201)
		}
		first := create(c.Key(name, "backend"))
		require.NotEqual(t, first.Location(), create(c.As("backend")).Location())
		requireReplay(t, first, create(c.Key(name, "backend"))) // a rotated key is the same actor
	})
}

func TestARefusalLeavesTheKeyUnused(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, keyed := c.Order("cart"), c.Admin().Keyed()
		keyed.Post(order+"/apply/pay", `{"version": "1"}`).Invalid("/version")
		keyed.Post(order+"/apply/pay", nil).Problem(409, "transition-blocked")
		c.Admin().Post(order+"/apply/checkout", nil).Want(200)
		requireReplay(t, keyed.Post(order+"/apply/pay", nil).Want(200), keyed.Post(order+"/apply/pay", nil))
	})
}

func TestTheFormOfAKey(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		longest := (harness.Unique("key") + strings.Repeat("x", 255))[:255]
		c.Admin().With("Idempotency-Key", `"`+longest+`"`).Post("/orders", newOrderBody).Want(201)
		for _, key := range []string{longest + "x", "", `""`, "\xff"} {
			require.Contains(t, c.Admin().With("Idempotency-Key", key).Post("/orders", newOrderBody).Invalid("").Str("detail"), "Idempotency-Key")
		}
	})
}
