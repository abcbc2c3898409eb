package tests

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// eachVersioned runs test on an order and on an article, each at version 3.
func eachVersioned(t *testing.T, test func(t *testing.T, admin harness.Client, path string)) {
	t.Helper()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		test(t, c.Admin(), c.Order("paid"))
		test(t, c.Admin(), newVictim(c).path)
	})
}

func TestIfNoneMatch(t *testing.T) {
	t.Parallel()
	eachVersioned(t, func(t *testing.T, admin harness.Client, path string) {
		for tag, status := range map[string]int{`"3"`: 304, `W/"3"`: 304, `"3-gzip"`: 304, `"1", "3"`: 304, `"2"`: 200, `"33"`: 200} {
			answer := admin.With("If-None-Match", tag).Get(path).Want(status)
			require.Equal(t, `"3"`, answer.Header.Get("ETag"))
			require.Equal(t, status == 304, answer.Body == "")
		}
	})
}

func TestIfMatchStandsInForTheVersion(t *testing.T) {
	t.Parallel()
	eachVersioned(t, func(t *testing.T, admin harness.Client, path string) {
		for _, stale := range []string{`"2"`, `W/"2"`, `"2-gzip"`, `"4"`} {
			admin.With("If-Match", stale).Patch(path, nil).Problem(412, "precondition-failed").
				Has(`{"current_version": 3, "current": {"version": 3}}`)
		}
		for _, malformed := range []string{`*`, `"three"`, `"2", "3"`, `""`, `"99999999999999999999"`} {
			admin.With("If-Match", malformed).Patch(path, nil).Problem(400, "invalid-request")
		}
		admin.With("If-Match", `"3"`).Patch(path, `{"version": 2}`).Problem(400, "invalid-request")

		// As it was sent, and as compressing proxies rewrite it.
		for i, form := range []string{`"%d"`, `W/"%d"`, `"%d-gzip"`} {
			answer := admin.With("If-Match", fmt.Sprintf(form, 3+i)).Patch(path, nil).Want(200).Has(harness.M{"version": 4 + i})
			require.Equal(t, fmt.Sprintf(`"%d"`, 4+i), answer.Header.Get("ETag"))
		}
		admin.With("If-Match", `"6"`).Patch(path, `{"version": 6}`).Want(200)
	})
}

func TestIfMatchGuardsTransitionsAndDeletions(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		stale, current := c.Admin().With("If-Match", `"2"`), c.Admin().With("If-Match", `"3"`)
		order, article := c.Order("paid"), newVictim(c).path
		stale.Post(order+"/apply/ship", nil).Problem(412, "precondition-failed")
		current.Post(order+"/apply/ship", nil).Want(200)
		stale.Delete(article).Problem(412, "precondition-failed")
		current.Delete(article+"?version=2").Problem(400, "invalid-request")
		current.Delete(article).Want(204)
	})
}

func TestIfMatchGuardsPaymentsAndRefunds(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		at := func(version string) harness.Client { return c.Admin().With("If-Match", version) }
		at(`"1"`).Post(order+"/payments", fromBank(100, "EUR")).Problem(412, "precondition-failed").Has(`{"current_version": 2}`)
		payment := fromBank(100, "EUR")
		refunds := at(`"2"`).Post(order+"/payments", payment).Want(201).Location() + "/refunds"
		at(`"2"`).Post(order+"/payments", payment).Want(200)
		fromWallet := harness.M{"wallet_id": harness.ID(c.Wallet("ann", 100)), "amount": 100}
		at(`"2"`).With("Idempotency-Key", "k").Post(order+"/payments", fromWallet).Problem(412, "precondition-failed")

		refund := harness.M{"amount": 10, "external_id": "r1"}
		at(`"2"`).Post(refunds, refund).Problem(412, "precondition-failed").Has(`{"current_version": 3}`)
		at(`"3"`).Post(refunds, refund).Want(201)
		at(`"3"`).Post(refunds, refund).Want(200)
		c.Admin().Get(order).Has(`{"version": 4, "amount_paid": 100, "amount_refunded": 10}`)
	})
}

func TestIfMatchWithAnUnmatchedPayment(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, withStripe)
	order, intent := c.Order("pending_payment"), newIntent("/orders/99", 50)
	stripeSends(t, c, intent.succeeded())
	stale := c.Admin().With("If-Match", `"1"`)
	stale.Post(order+"/payments", intent.asRequest()).Problem(412, "precondition-failed")

	c.Node(0).Env = slices.DeleteFunc(c.Node(0).Env, func(v string) bool { return v == withStripe.Env[0] })
	c.Node(0).Restart() // without Stripe's route, a key may refund its payments
	stale.Keyed().Post("/payments/1/refunds", `{"amount": 1}`).Problem(400, "invalid-request")
	c.Admin().Keyed().Post("/payments/1/refunds", `{"amount": 2}`).Want(201)
	c.Admin().Get("/payments/1").Has(`{"order_id": null, "refunded": 2}`)
}

func TestWritesThatFollowEachAnswerNeverConflict(t *testing.T) {
	t.Parallel()
	eachVersioned(t, func(t *testing.T, admin harness.Client, path string) {
		version := 3
		for range 5 {
			version = admin.Patch(path, harness.M{"version": version}).Want(200).Int("version")
		}
		require.Equal(t, 8, version)
	})
}

func TestAConflictSaysWhatChangedSinceTheVersionSent(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		changedSince := func(path string, version int) any {
			conflict := admin.Patch(path, harness.M{"version": version}).Problem(409, "conflict")
			require.Equal(t, admin.Get(path).Value(""), conflict.Value("current"))
			return conflict.Value("changed_fields")
		}

		article := newVictim(c).path
		admin.Patch(article, `{"version": 3, "title": "third", "body": "new"}`).Want(200)
		require.ElementsMatch(t, []string{"body"}, changedSince(article, 3))
		require.ElementsMatch(t, []string{"title", "body"}, changedSince(article, 1))

		order := c.Order("cart")
		admin.Patch(order, `{"version": 1, "customer_id": "c2"}`).Want(200)
		admin.Patch(order, `{"version": 2, "metadata": {"gift": true}}`).Want(200)
		admin.Post(order+"/apply/checkout", nil).Want(200)
		require.ElementsMatch(t, []string{"status"}, changedSince(order, 3))
		require.ElementsMatch(t, []string{"customer_id", "metadata", "status"}, changedSince(order, 1))
	})
}

func TestEditsThatRaceACheckoutAreKeptOrRefused(t *testing.T) {
	t.Parallel()
	const editors = 10
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), c.Order("cart")
		answers := harness.Together(t, editors+1, func(i int) *harness.Response {
			if i == editors {
				harness.Eventually(t, "an edit is in", func() bool { return admin.Get(order).Int("version") > 1 })
			}
			// Each tries until it is in, or the cart is closed.
			for {
				var answer *harness.Response
				if i == editors {
					answer = admin.Post(order+"/apply/checkout", nil)
				} else {
					lines := []harness.M{{"name": "Mug", "quantity": i + 1, "unit_price": 100}}
					answer = admin.Patch(order, harness.M{"version": admin.Get(order).Int("version"), "lines": lines})
				}
				if code := answer.Code(); code != "conflict" && code != "locked" {
					return answer
				}
			}
		})

		byVersion := map[int]*harness.Response{}
		for _, answer := range answers[:editors] {
			if answer.Code() != "not-editable" {
				require.NotContains(t, byVersion, answer.Want(200).Int("version"))
				byVersion[answer.Int("version")] = answer
			}
		}
		last := byVersion[len(byVersion)+1]
		require.NotNil(t, last)
		final := harness.M{"lines": last.Value("lines"), "total": 100 * last.Int("lines.0.quantity")}
		answers[editors].Want(200).Has(final)
		admin.Get(order).Has(final)
		requireOrder(t, c, order, "pending_payment", len(byVersion)+2)
	})
}
