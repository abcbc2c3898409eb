package tests

import (
	"context"
	"fmt"
	"net/http/httptrace"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestRefusedMoneyLeavesNoTrace(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		admin, full := c.Admin(), newWallet(c, maxMoney)
		order, wallet := dueOrder(c, 1000)
		dollars := fmt.Sprint("/wallets/", admin.Post("/wallets", harness.M{"customer_id": "c", "currency": "USD"}).Want(201).Int("id"))
		flooded := c.Order("cart")
		bankPays(c, flooded, maxMoney)
		// This wallet has filled up since it paid, so it has no room for a refund.
		stuck, brimming := dueOrder(c, 100)
		payment := admin.Keyed().Post(stuck+"/payments", fromWallet(brimming, 100)).Want(201).Location()
		admin.Keyed().Post(brimming+"/credits", harness.M{"amount": maxMoney}).Want(201)
		lines := func(lines ...harness.M) harness.M { return harness.M{"currency": "EUR", "lines": lines} }
		line := func(quantity, price int) harness.M {
			return harness.M{"name": "Gold", "quantity": quantity, "unit_price": price}
		}

		state := func() (all []any) {
			for _, path := range []string{"/orders", "/wallets", "/transfers", "/payments"} {
				all = append(all, admin.Get(path).Want(200).Body)
			}
			for _, table := range []string{"events", "entries", "refunds", "idempotency_keys"} {
				all = append(all, c.QueryInt("SELECT COUNT(*) FROM "+table))
			}
			return all
		}
		before := state()
		for _, row := range []struct {
			path   string
			body   any
			status int
			code   string
		}{
			{wallet + "/debits", `{"amount": 10.85}`, 400, "invalid-request"},
			{wallet + "/debits", `{"amount": 10.0}`, 400, "invalid-request"},
			{wallet + "/debits", `{"amount": "10"}`, 400, "invalid-request"},
			{wallet + "/debits", `{"amount": 18446744073709551617}`, 400, "invalid-request"},
			{wallet + "/debits", `{"amount": null}`, 400, "invalid-request"},
			{wallet + "/debits", harness.M{"amount": 1001}, 422, "insufficient-funds"},
			{wallet + "/credits", harness.M{"amount": maxMoney + 1}, 422, "amount-out-of-range"},
			{full + "/credits", harness.M{"amount": 1}, 422, "amount-out-of-range"},
			{"/wallets/999/credits", harness.M{"amount": 1}, 404, "not-found"},
			{"/transfers", transferOf(1, wallet, full), 422, "amount-out-of-range"},
			{"/transfers", transferOf(1, wallet, brimming), 422, "amount-out-of-range"},
			{"/transfers", transferOf(1, wallet, dollars), 422, "currency-mismatch"},
			{"/transfers", transferOf(1, dollars, wallet), 422, "currency-mismatch"},
			{"/transfers", transferOf(1, wallet, "/wallets/999"), 404, "not-found"},
			{"/transfers", harness.M{"destination": harness.ID(wallet), "amount": 1, "currency": "EUR"}, 400, "invalid-request"},
			{order + "/apply/pay", harness.M{"wallet_id": harness.ID(wallet)}, 422, "insufficient-funds"},
			{order + "/payments", fromWallet(wallet, 1001), 422, "insufficient-funds"},
			{order + "/payments", harness.M{"wallet_id": harness.ID(wallet), "amount": 1, "provider": "bank"}, 400, "invalid-request"},
			{order + "/payments", harness.M{"provider": "wallet", "external_id": "x", "amount": 1, "currency": "EUR"}, 400, "invalid-request"},
			{order + "/payments", harness.M{"provider": "bank", "amount": 1, "currency": "EUR"}, 400, "invalid-request"},
			{order + "/payments", fromBank(1, "EURO"), 400, "invalid-request"},
			{flooded + "/payments", fromBank(1, "EUR"), 422, "amount-out-of-range"},
			{payment + "/refunds", harness.M{"amount": 100}, 422, "amount-out-of-range"},
			{stuck + "/apply/cancel", nil, 422, "amount-out-of-range"},
			{"/orders", lines(line(maxMoney, maxMoney)), 422, "amount-out-of-range"},
			{"/orders", lines(line(1<<32, 1<<32)), 422, "amount-out-of-range"}, // wraps round to 0
			{"/orders", lines(line(1, maxMoney), line(1, 1)), 422, "amount-out-of-range"},
		} {
			admin.Keyed().Post(row.path, row.body).Problem(row.status, row.code)
		}
		assert.Equal(t, before, state())
	})
}

func TestRefusalDoesNotUseUpTheKey(t *testing.T) {
	t.Parallel()
	options := harness.Options{Flags: []string{"--lock-wait", "0"}, Config: `
limits:
  scarce: {policy: token_bucket, limit: 1, refill: 1, interval: 500ms, on_failure: closed}
route_limits:
  POST /transfers: scarce
`}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		// runsOnce sends a request until it is no longer refused with status, and then again.
		runsOnce := func(keyed harness.Client, path string, body harness.M, status int) {
			for _, replayed := range []string{"", "true"} {
				var answer *harness.Response
				harness.Eventually(t, path+" passes", func() bool {
					answer = keyed.Post(path, body)
					return answer.Status != status && answer.Status != 429
				})
				assert.Equal(t, replayed, answer.Want(201).Header.Get("Idempotent-Replayed"), answer)
			}
		}
		order, wallet := dueOrder(c, 0)
		keyed, lock := c.Admin().Keyed(), fmt.Sprint("/locks/order:", harness.ID(order))
		keyed.Post(order+"/payments", fromWallet(wallet, 100)).Problem(422, "insufficient-funds")
		c.Admin().Keyed().Post(wallet+"/credits", harness.M{"amount": 100}).Want(201)
		token := c.As("warehouse").Post(lock, harness.M{"ttl_ms": 600_000}).Want(201).Str("token")
		keyed.Post(order+"/payments", fromWallet(wallet, 100)).Problem(409, "locked")
		c.As("warehouse").With("Lock-Token", token).Delete(lock).Want(204)
		runsOnce(keyed, order+"/payments", fromWallet(wallet, 100), 0)
		wantLedger(t, c, wallet, 0, 2)

		source, destination, moves := newWallet(c, 1_000_000), newWallet(c, 0), 0
		transfer := transferOf(1, source, destination)
		harness.Eventually(t, "the limit is reached", func() bool {
			keyed, moves = c.Admin().Keyed(), moves+1
			return keyed.Post("/transfers", transfer).Want(201, 429).Status == 429
		})
		runsOnce(keyed, "/transfers", transfer, 429)
		if c.Redis != nil {
			c.Redis.Kill()
			keyed, moves = c.Admin().Keyed(), moves+1
			keyed.Post("/transfers", transfer).Problem(503, "unavailable")
			require.NoError(t, c.Redis.Start())
			runsOnce(keyed, "/transfers", transfer, 503)
		}
		wantLedger(t, c, destination, moves, moves)
	})
}

func TestInterruptedDebitIsMadeOnce(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		const debits = 30
		wallet, one := newWallet(c, 1000), harness.M{"amount": 1}
		for range debits {
			keyed := c.Admin().Keyed()
			ctx, hangUp := context.WithCancel(t.Context())
			ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { hangUp() }})
			if answer, err := keyed.Send(ctx, "POST", wallet+"/debits", one); err == nil {
				answer.Body.Close()
			}
			keyed.Post(wallet+"/debits", one).Want(201)
		}
		wantLedger(t, c, wallet, 1000-debits, 1+debits)

		// The server dies on the first answer, with the other debits at every stage.
		var answered atomic.Bool
		keys := harness.Together(t, debits, func(int) harness.Client { return c.Admin().Keyed() })
		firsts := harness.Together(t, debits, func(i int) *harness.Response {
			answer := keys[i].On(c.Node(0)).MayFail().Unchecked().Post(wallet+"/debits", one)
			if !answered.Swap(true) {
				c.Node(0).Kill()
			}
			return answer
		})
		c.Node(0).Start()
		for i, first := range firsts {
			if again := keys[i].Post(wallet+"/debits", one).Want(201); first.Status == 201 {
				assert.Equal(t, first.Body, again.Body)
			}
		}
		wantLedger(t, c, wallet, 1000-2*debits, 1+2*debits)
	})
}
