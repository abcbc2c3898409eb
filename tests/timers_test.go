package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// expiringWorkflow cancels an order that stays unpaid for a while, unless its metadata says to keep it.
func expiringWorkflow(after string) string {
	return `initial: cart
states:
  cart: {editable: true}
  pending_payment: {timeout: {after: ` + after + `, apply: expire}}
  paid: {}
  cancelled: {}
transitions:
  checkout: {from: [cart], to: pending_payment, roles: [backend]}
  pay: {from: [pending_payment], to: paid, roles: [backend], effect: settle}
  expire:
    from: [pending_payment]
    to: cancelled
    effect: void
    guards: [{code: kept, require: "!(metadata.keep ?? false)", message: Kept.}]
`
}

func makeDue(cl harness.Client, order string) {
	cl.Patch(order, harness.M{"version": cl.Get(order).Int("version"), "due_at": "2020-01-01T00:00:00Z"}).Want(200)
}

func awaitOrderStatus(t *testing.T, c *harness.Cluster, order, status string) (r *harness.Response) {
	t.Helper()
	harness.Eventually(t, order+" is "+status, func() bool {
		r = c.Admin().Get(order).Want(200)
		return r.Str("status") == status
	})
	return r
}

func awaitOverdue(t *testing.T, c *harness.Cluster, order string) {
	t.Helper()
	harness.Eventually(t, order+" is overdue", func() bool { return strings.Contains(c.Admin().Get(order).Body, `"overdue"`) })
}

func requireDueIn(t *testing.T, order *harness.Response, want time.Duration) {
	t.Helper()
	due, err := time.Parse(time.RFC3339, order.Str("due_at"))
	require.NoError(t, err)
	entered, err := time.Parse(time.RFC3339, order.Str("updated_at"))
	require.NoError(t, err)
	require.Equal(t, want, due.Sub(entered))
}

func TestTimersFireOnlyWhenTheyMay(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Workflow: expiringWorkflow("1h")}, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		early := c.Order("pending_payment")
		requireDueIn(t, admin.Get(early), time.Hour)
		admin.Get(c.Order("paid")).Has(`{"due_at": null}`)

		guarded := c.Order("pending_payment", harness.M{"metadata": harness.M{"keep": true}})
		faulty := c.Order("pending_payment", harness.M{"metadata": harness.M{"keep": "not a boolean"}})
		partPaid := c.Order("pending_payment")
		payment := admin.Post(partPaid+"/payments", harness.M{"provider": "bank", "external_id": "b", "amount": 9, "currency": "EUR"}).Want(201)
		locked := c.Order("pending_payment")
		lock := fmt.Sprint("/locks/order:", harness.ID(locked))
		holder := admin.With("Lock-Token", admin.Post(lock, harness.M{"ttl_ms": 600_000}).Want(201).Str("token"))
		makeDue(holder, locked)
		for _, order := range []string{guarded, faulty, partPaid} {
			makeDue(admin, order)
		}

		// This one falls due behind all those, and gives back what a wallet has paid.
		wallet := c.Wallet("ada", 1000)
		plain := c.Order("pending_payment", harness.M{"customer_id": "ada"})
		admin.Keyed().Post(plain+"/payments", harness.M{"wallet_id": harness.ID(wallet), "amount": 400}).Want(201)
		makeDue(admin, plain)
		awaitOrderStatus(t, c, plain, "cancelled").Has(`{"due_at": null, "amount_refunded": 400, "refund_due": 0}`)
		admin.Get(wallet).Has(`{"balance": 1000}`)
		assert.Contains(t, harness.Strs(admin.All(plain+"/history"), "actor"), "timer")
		for _, order := range []string{guarded, faulty, partPaid, locked} {
			admin.Get(order).Has(`{"status": "pending_payment", "due_at": "2020-01-01T00:00:00.000000Z"}`)
		}

		for _, order := range []string{guarded, faulty, partPaid} {
			awaitOverdue(t, c, order)
		}

		holder.Delete(lock).Want(204)
		admin.Patch(guarded, harness.M{"version": 4, "metadata": harness.M{"keep": nil}}).Want(200)
		admin.Keyed().Post(payment.Location()+"/refunds", harness.M{"amount": 9}).Want(201)
		for _, order := range []string{locked, guarded, partPaid} {
			awaitOrderStatus(t, c, order, "cancelled")
		}
		admin.Get(early).Has(`{"status": "pending_payment", "version": 2}`)
	})
}

func TestOneDamagedOrderStopsNoOtherTimer(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Workflow: expiringWorkflow("1h")}, func(t *testing.T, c *harness.Cluster) {
		damaged, sound := c.Order("pending_payment"), c.Order("pending_payment")
		// Its next event exists already, so no write to it can commit.
		c.Exec(`INSERT INTO events (type, subject, version, changed, actor, request_id, at, data)
			VALUES ('order.updated', ?, 3, '', 'admin', 'r', 0, '{}')`, fmt.Sprint("order:", harness.ID(damaged)))
		c.Exec(`UPDATE orders SET due_at = id, timer_at = id`)
		awaitOrderStatus(t, c, sound, "cancelled")
		c.Admin().Get(damaged).Has(`{"status": "pending_payment"}`)
		harness.Eventually(t, "its timer backs off, and the log says so", func() bool {
			return c.QueryInt(`SELECT timer_at - due_at FROM orders WHERE id = ?`, harness.ID(damaged)) > 0 && logged(c, "a timer failed") > 0
		})
		assert.LessOrEqual(t, logged(c, "a timer failed"), len(c.Nodes))
	})
}

func TestPaymentsThatRaceTheTimerLeaveNoMixture(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Workflow: expiringWorkflow("100ms"), Flags: []string{"--lock-wait", "5s"}},
		func(t *testing.T, c *harness.Cluster) {
			admin := c.Admin().Unchecked()
			outcomes := harness.Together(t, 200, func(i int) string {
				time.Sleep(time.Duration(i%20) * 50 * time.Millisecond) // spreads the orders over the timers' rounds
				order := admin.Post("/orders", oneMug).Want(201).Location()
				// Two races are fixed: a lease keeps the timer off the first order, and the last waits for its timer.
				buyer := admin
				if i == 0 {
					buyer, _ = takeLease(admin, lockOf(order), leaseAlone)
				}
				buyer.Post(order+"/apply/checkout", nil).Want(200)
				if time.Sleep(time.Duration(i/20) * 50 * time.Millisecond); i == 199 {
					awaitOrderStatus(t, c, order, "cancelled")
				}
				buyer.Post(order+"/payments", harness.M{"provider": "bank", "external_id": order, "amount": 2400, "currency": "EUR"}).Want(201)
				return order
			})
			counts := map[string]int{}
			for _, order := range outcomes {
				got := admin.Get(order).Has(`{"version": 4, "amount_paid": 2400, "amount_due": 0, "due_at": null}`)
				counts[got.Str("status")]++
				if got.Str("status") == "paid" {
					got.Has(`{"refund_due": 0, "attention": []}`)
				} else {
					got.Has(`{"status": "cancelled", "refund_due": 2400, "attention": ["refund_due"]}`)
				}
			}
			assert.Positive(t, counts["paid"])
			assert.Positive(t, counts["cancelled"])
		})
}

func TestCrashesLoseNoEventAndRepeatNoTimer(t *testing.T) {
	t.Parallel()
	options := loopbackWebhooks
	options.Workflow = expiringWorkflow("200ms")
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		const writers, kills, last = 4, 4, "article.created"
		load := c.Admin().Unchecked().MayFail()
		receiver := newHookReceiver(t, c, nil)
		var streamed []feedEvent
		stop := make(chan struct{})
		stopped := func() bool {
			select {
			case <-stop:
				return true
			case <-time.After(10 * time.Millisecond):
				return false
			}
		}
		work := func(i int) bool {
			if i > 0 {
				for !stopped() {
					if order := load.Post("/orders", oneMug); order.Status == 201 {
						load.Post(order.Location()+"/apply/checkout", nil)
					}
				}
				return true
			}
			defer close(stop)
			for kill := range kills {
				before := c.QueryInt(`SELECT count(*) FROM orders`)
				harness.Eventually(t, "there is load", func() bool { return c.QueryInt(`SELECT count(*) FROM orders`) > before+80 })
				c.Node(kill).Restart()
			}
			return true
		}
		harness.Together(t, 2, func(i int) bool {
			if i == 0 {
				harness.Together(t, writers+1, work)
				harness.Eventually(t, "every timer has fired", func() bool { return len(load.All("/orders?status=pending_payment")) == 0 })
				c.Admin().Post("/articles", harness.M{"title": "The end"}).Want(201)
				return true
			}
			for after := "0"; len(streamed) == 0 || streamed[len(streamed)-1].Type != last; {
				var stream *eventStream
				harness.Eventually(t, "the stream opens", func() bool {
					require.False(t, t.Failed())
					stream, _ = dialStream(t, load.With("Last-Event-ID", after), "")
					return stream != nil
				})
				for fields, err := stream.read(); err == nil; fields, err = stream.read() {
					if streamed, after = append(streamed, stream.event(fields)), fields["id"]; strings.Contains(fields["data"], last) {
						break
					}
				}
			}
			return true
		})

		all := wholeFeed(c.Admin(), "limit=500")
		requireVersionOrder(t, all)
		assert.Equal(t, all, streamed)
		assert.Len(t, receiver.await(t, len(all)), len(all))
		checkouts := c.QueryInt(`SELECT count(*) FROM orders WHERE status <> 'cart'`)
		assert.Positive(t, checkouts)
		assert.Equal(t, checkouts, c.QueryInt(`SELECT count(*) FROM events WHERE actor = 'timer'`))
		assert.Equal(t, checkouts, c.QueryInt(`SELECT count(*) FROM orders WHERE status = 'cancelled' AND version = 3`))
	})
}
