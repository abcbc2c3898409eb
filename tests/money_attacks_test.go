package tests

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAttackDoubleSpendByDebits(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		backend, wallet := c.As("backend"), newWallet(c, 500)
		answers := harness.Together(t, 50, func(int) *harness.Response {
			return backend.Keyed().Post(wallet+"/debits", harness.M{"amount": 100})
		})
		require.Equal(t, map[int]int{201: 5, 422: 45}, harness.Statuses(answers))
		wantLedger(t, c, wallet, 0, 6)
	})
}

func TestAttackDoubleSpendAcrossOrders(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		id, wallet := newPurse(c, 4000)
		customer := c.Customer(id)
		orders := harness.Together(t, 8, func(int) string { return c.Order("pending_payment", harness.M{"customer_id": id}) })
		answers := harness.Together(t, 8, func(i int) *harness.Response {
			return customer.Post(orders[i]+"/apply/pay", harness.M{"wallet_id": harness.ID(wallet)})
		})
		require.Equal(t, map[int]int{200: 1, 422: 7}, harness.Statuses(answers))
		assert.Len(t, customer.All("/orders?status=paid"), 1)
		wantLedger(t, c, wallet, 1600, 2)
	})
}

func TestAttackPayOrRefundManyTimesAtOnce(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 100_000)
		backend := c.As("backend")
		answers := harness.Together(t, 8, func(int) *harness.Response {
			return patiently(t, backend.Keyed(), order+"/payments", fromWallet(wallet, 2400))
		})
		require.Equal(t, map[int]int{201: 1, 409: 7}, harness.Statuses(answers))
		refunds := fmt.Sprint("/payments/", paymentsOf(c, order)[0].Int("id"), "/refunds")
		answers = harness.Together(t, 8, func(int) *harness.Response { return patiently(t, backend.Keyed(), refunds, harness.M{"amount": 1000}) })
		require.Equal(t, map[int]int{201: 2, 422: 6}, harness.Statuses(answers))
		wantLedger(t, c, wallet, 99_600, 4)
	})
}

func TestAttackNegativeAmount(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 1000)
		backend, victim, payment := c.As("backend"), newWallet(c, 1000), bankPays(c, order, 100)
		for _, amount := range []int{-100, 0, math.MinInt64} {
			backend.Keyed().Post("/transfers", transferOf(amount, wallet, victim)).Invalid("/amount")
			backend.Keyed().Post(order+"/payments", fromWallet(wallet, amount)).Invalid("/amount")
			backend.Post(order+"/payments", fromBank(amount, "EUR")).Invalid("/amount")
			for _, path := range []string{wallet + "/credits", wallet + "/debits", payment + "/refunds"} {
				backend.Keyed().Post(path, harness.M{"amount": amount}).Invalid("/amount")
			}
		}
		backend.Get(order).Has(`{"version": 3, "amount_paid": 100, "amount_refunded": 0}`)
		wantLedger(t, c, wallet, 1000, 1)
		wantLedger(t, c, victim, 1000, 1)
	})
}

func TestAttackTransferToSelf(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		wallet := newWallet(c, 1000)
		c.As("backend").Keyed().Post("/transfers", transferOf(1000, wallet, wallet)).Invalid("/destination")
		wantLedger(t, c, wallet, 1000, 1)
	})
}

func TestAttackAnotherCustomersWallet(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		id, own := newPurse(c, 5000)
		thief, order := c.Customer(id), c.Order("pending_payment", harness.M{"customer_id": id})
		victimsOrder, victim := dueOrder(c, 5000)
		assert.Equal(t, []int{harness.ID(own)}, harness.Ints(thief.All("/wallets"), "id"))
		assert.Empty(t, thief.All("/wallets?customer_id="+c.Admin().Get(victim).Str("customer_id")))
		assert.Len(t, thief.All(own+"/entries"), 1)
		for _, path := range []string{victim, victim + "/entries", victim + "/entries?format=csv"} {
			thief.Get(path).Problem(404, "not-found")
		}
		// More than the wallet holds: a 422 here would tell its balance.
		dear := c.Order("pending_payment", harness.M{"customer_id": id}, costing(9000))
		for _, try := range [][2]string{{order, victim}, {dear, victim}, {victimsOrder, victim}, {victimsOrder, own}} {
			thief.Post(try[0]+"/apply/pay", harness.M{"wallet_id": harness.ID(try[1])}).Problem(404, "not-found")
			thief.Keyed().Post(try[0]+"/payments", fromWallet(try[1], 1)).Problem(404, "not-found")
		}
		// Nor can a key pay with it, for another customer or for a guest.
		for _, foreign := range []string{order, c.Order("pending_payment")} {
			c.Admin().Post(foreign+"/apply/pay", harness.M{"wallet_id": harness.ID(victim)}).Want(400, 404)
			c.Admin().Keyed().Post(foreign+"/payments", fromWallet(victim, 1)).Want(400, 404)
		}
		wantLedger(t, c, victim, 5000, 1)
		wantLedger(t, c, own, 5000, 1)
	})
}

func TestAttackClaimingToHavePaid(t *testing.T) {
	t.Parallel()
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 1)
		customer := c.Customer(c.Admin().Get(order).Str("customer_id"))
		payment := customer.Keyed().Post(order+"/payments", fromWallet(wallet, 1)).Want(201).Location()
		customer.Post(order+"/apply/pay", nil).Problem(409, "transition-blocked").Has(`{"blockers": [{"code": "payment_due"}]}`)
		for _, caller := range []harness.Client{customer, c.As("support"), c.As("warehouse"), c.As("reader")} {
			caller.Post(order+"/payments", fromBank(2400, "EUR")).Problem(403, "forbidden")
		}
		for _, caller := range []harness.Client{customer, c.As("warehouse"), c.As("reader")} {
			caller.Keyed().Post(payment+"/refunds", harness.M{"amount": 1}).Problem(403, "forbidden")
		}
		customer.Get("/payments").Problem(403, "forbidden")
		customer.Get("/transfers").Problem(403, "forbidden")
		customer.Get(order).Has(`{"status": "pending_payment", "amount_due": 2399}`)
		wantLedger(t, c, wallet, 0, 2)
	})
}

func TestAttackForgedOrReplayedSignature(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, withStripe, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		event, cheap, now := intentFor(c, order, 2400).succeeded(), intentFor(c, order, 1).succeeded(), time.Now()
		stale := stripeSignature(event, stripeSecret, now.Add(-301*time.Second))
		_, staleMAC, _ := strings.Cut(stale, ",")
		send := func(signature string) *harness.Response {
			return c.Anonymous().With("Stripe-Signature", signature).Post("/hooks/stripe", event)
		}
		for _, signature := range []string{
			"", "nonsense", fmt.Sprintf("t=%d,v1=", now.Unix()),
			stripeSignature(event, "whsec_guessed", now),
			stripeSignature(event, "", now), // the list of secrets ends in a comma
			stripeSignature(cheap, stripeSecret, now),
			strings.Replace(stripeSignature(event, stripeSecret, now), "v1=", "v0=", 1),
			stale,
			fmt.Sprintf("t=%d,%s", now.Unix(), staleMAC),
		} {
			assert.Contains(t, send(signature).Problem(400, "invalid-request").Str("detail"), "Stripe-Signature")
		}
		c.Admin().Post("/hooks/stripe", event).Problem(400, "invalid-request")
		harness.Eventually(t, "guessing is limited", func() bool { return send("t=1,v1=00").Want(400, 429).Status == 429 })
		assert.Empty(t, paymentsOf(c, order))

		// The limit does not stop Stripe, and a replay within the five minutes adds nothing.
		genuine := stripeSignature(event, stripeSecret, time.Now())
		for range 3 {
			send(genuine).Want(200)
		}
		c.Admin().Get(order).Has(`{"status": "paid", "version": 4, "amount_paid": 2400}`)
	})
}
