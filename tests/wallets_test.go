package tests

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestWalletIsOnePerCustomerAndCurrency(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, customer := c.As("backend"), harness.Unique("customer")
		answers := harness.Together(t, 8, func(int) *harness.Response {
			return backend.Post("/wallets", harness.M{"customer_id": customer, "currency": "eur"})
		})
		require.Equal(t, map[int]int{201: 1, 200: 7}, harness.Statuses(answers))
		euros := answers[0].Int("id")
		for _, answer := range answers {
			answer.Has(harness.M{"id": euros, "customer_id": customer, "currency": "EUR", "balance": 0})
		}
		yen := backend.Post("/wallets", harness.M{"customer_id": customer, "currency": "JPY"}).Want(201)
		backend.Get(yen.Location()).Want(200).Has(yen.Body)
		assert.Equal(t, []int{yen.Int("id"), euros}, harness.Ints(backend.All("/wallets?customer_id="+customer), "id"))

		backend.Post("/wallets", harness.M{"customer_id": customer, "currency": "EURO"}).Invalid("/currency")
		backend.Post("/wallets", harness.M{"customer_id": " ", "currency": "EUR"}).Invalid("/customer_id")
		backend.Post("/wallets", harness.M{"customer_id": customer, "currency": "USD", "balance": 100}).Invalid("/balance")
		backend.Get("/wallets/999999999").Problem(404, "not-found")
		backend.Get("/wallets/999999999/entries").Problem(404, "not-found")
	})
}

func TestLedgerRecordsEachMove(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, a, b := c.As("backend"), newWallet(c, 0), newWallet(c, 0)
		credit := backend.Keyed().Post(a+"/credits", harness.M{"amount": 1000, "memo": "Gift card"}).Want(201).
			Has(harness.M{"source": nil, "destination": harness.ID(a), "amount": 1000, "currency": "EUR", "memo": "Gift card", "external_id": nil})
		transfer := backend.Keyed().Post("/transfers", transferOf(300, a, b)).Want(201).Has(transferOf(300, a, b))
		debit := backend.Keyed().Post(a+"/debits", harness.M{"amount": 700}).Want(201).Has(harness.M{"source": harness.ID(a), "destination": nil})
		for _, move := range []*harness.Response{credit, transfer, debit} {
			assert.JSONEq(t, move.Body, c.As("reader").Get(move.Location()).Want(200).Body)
		}
		backend.Get(a + "/entries").Want(200).Has(harness.M{"data": []harness.M{
			{"amount": -700, "balance_after": 0, "transfer_id": debit.Int("id")},
			{"amount": -300, "balance_after": 700, "transfer_id": transfer.Int("id")},
			{"amount": 1000, "balance_after": 1000, "transfer_id": credit.Int("id")},
		}})
		wantLedger(t, c, a, 0, 3)
		wantLedger(t, c, b, 300, 1)
	})
}

func TestMovesNeedAKeyOrAnExternalID(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, a, b := c.As("backend"), newWallet(c, 1000), newWallet(c, 0)
		first := backend.Keyed().Post("/transfers", transferOf(100, a, b)).Want(201).Location()
		for path, body := range map[string]harness.M{
			"/transfers": transferOf(10, a, b), a + "/credits": {"amount": 10}, a + "/debits": {"amount": 10}, first + "/reversal": {},
		} {
			assert.Contains(t, backend.Post(path, body).Problem(400, "invalid-request").Body, "Idempotency-Key")

			body["external_id"] = harness.Unique("move")
			answers := harness.Together(t, 6, func(int) *harness.Response { return backend.Post(path, body) })
			require.Equal(t, map[int]int{201: 1, 200: 5}, harness.Statuses(answers), path)
			for _, answer := range answers {
				assert.JSONEq(t, answers[0].Body, answer.Body)
			}
			backend.Get(fmt.Sprint("/transfers?external_id=", body["external_id"])).Has(`{"data": [` + answers[0].Body + `]}`)
		}
		wantLedger(t, c, a, 990, 6)
	})
}

func TestExternalIDNamesOneMove(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, a, b, id := c.As("backend"), newWallet(c, 500), newWallet(c, 500), harness.Unique("move")
		debit := harness.M{"amount": 500, "external_id": id}
		first := backend.Post(a+"/debits", debit).Want(201)
		// The wallet is empty now and the caller is another, and it is still the same move.
		c.Admin().Keyed().Post(a+"/debits", debit).Want(200).Has(first.Body)

		backend.Post(a+"/debits", harness.M{"amount": 499, "external_id": id}).Problem(409, "duplicate")
		backend.Post(a+"/credits", debit).Problem(409, "duplicate")
		backend.Post(b+"/debits", debit).Problem(409, "duplicate")
		wantLedger(t, c, a, 0, 2)
		wantLedger(t, c, b, 500, 1)

		contested := harness.M{"amount": 1, "external_id": harness.Unique("move")}
		wallets := harness.Together(t, 6, func(int) string { return newWallet(c, 0) })
		answers := harness.Together(t, 6, func(i int) *harness.Response { return backend.Post(wallets[i]+"/credits", contested) })
		assert.Equal(t, map[int]int{201: 1, 409: 5}, harness.Statuses(answers))
	})
}

func TestTransferIsReversedOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, a, b := c.As("backend"), newWallet(c, 300), newWallet(c, 0)
		transfer := backend.Keyed().Post("/transfers", transferOf(300, a, b)).Want(201).Location()
		spent := backend.Keyed().Post(b+"/debits", harness.M{"amount": 1}).Want(201).Location()
		backend.Keyed().Post(transfer+"/reversal", nil).Problem(422, "insufficient-funds")
		backend.Keyed().Post(spent+"/reversal", nil).Want(201).Has(harness.M{"source": nil, "destination": harness.ID(b), "amount": 1})

		answers := harness.Together(t, 8, func(int) *harness.Response { return backend.Keyed().Post(transfer+"/reversal", nil) })
		require.Equal(t, map[int]int{201: 1, 409: 7}, harness.Statuses(answers))
		for _, answer := range answers {
			if answer.Status == 201 {
				answer.Has(transferOf(300, b, a)).Has(harness.M{"reversal_of": harness.ID(transfer)})
			} else {
				answer.Problem(409, "duplicate")
			}
		}
		backend.Keyed().Post("/transfers/999999999/reversal", nil).Problem(404, "not-found")
		wantLedger(t, c, a, 300, 3)
		wantLedger(t, c, b, 0, 4)
	})
}

func TestOneKeyAtOnceMakesOneTransfer(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		keyed, a, b := c.As("backend").Keyed(), newWallet(c, 100), newWallet(c, 0)
		answers := harness.Together(t, 5, func(int) *harness.Response { return keyed.Post("/transfers", transferOf(100, a, b)) })
		replays := 0
		for _, answer := range answers {
			assert.Equal(t, answers[0].Body, answer.Want(201).Body)
			assert.Equal(t, answers[0].Location(), answer.Location())
			if answer.Header.Get("Idempotent-Replayed") == "true" {
				replays++
			}
		}
		assert.Equal(t, 4, replays)
		keyed.Post("/transfers", transferOf(100, b, a)).Problem(422, "idempotency-key-reused")
		wantLedger(t, c, a, 0, 2)
		wantLedger(t, c, b, 100, 1)
	})
}

func TestParallelTransfersLeaveTheExactBalance(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, a, b := c.As("backend"), newWallet(c, 5057), newWallet(c, 0)
		answers := harness.Together(t, 100, func(i int) *harness.Response { return backend.Keyed().Post("/transfers", transferOf(i+1, a, b)) })
		require.Equal(t, map[int]int{201: 100}, harness.Statuses(answers))
		wantLedger(t, c, a, 7, 101)
		wantLedger(t, c, b, 5050, 100)
	})
}

func TestOpposedTransfersDoNotDeadlock(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, x, y := c.As("backend"), newWallet(c, 1000), newWallet(c, 1000)
		ways := []harness.M{transferOf(10, x, y), transferOf(3, y, x)}
		answers := harness.Together(t, 50, func(i int) *harness.Response { return backend.Keyed().Post("/transfers", ways[i%2]) })
		require.Equal(t, map[int]int{201: 50}, harness.Statuses(answers))
		wantLedger(t, c, x, 825, 51)
		wantLedger(t, c, y, 1175, 51)
	})
}

func TestWalletRoles(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer, a := newPurse(c, 100)
		b, one := newWallet(c, 0), harness.M{"amount": 1}
		credit := c.As("support").Keyed().Post(a+"/credits", one).Want(201).Location()
		c.As("support").Post("/wallets", harness.M{"customer_id": customer, "currency": "USD"}).Want(201)
		for _, caller := range []harness.Client{c.As("support"), c.As("reader"), c.As("warehouse"), c.As("editor"), c.Customer(customer)} {
			caller.Keyed().Post(a+"/debits", one).Problem(403, "forbidden")
			caller.Keyed().Post("/transfers", transferOf(1, a, b)).Problem(403, "forbidden")
			if caller.Actor != "test-support" {
				caller.Keyed().Post(credit+"/reversal", nil).Problem(403, "forbidden")
				caller.Keyed().Post(a+"/credits", one).Problem(403, "forbidden")
				caller.Post("/wallets", harness.M{"customer_id": customer, "currency": "GBP"}).Problem(403, "forbidden")
			}
		}
		for _, path := range []string{"/wallets", a, a + "/entries", "/transfers", credit, "/payments"} {
			c.As("reader").Get(path).Want(200)
			c.As("warehouse").Get(path).Problem(403, "forbidden")
			c.As("editor").Get(path).Problem(403, "forbidden")
		}
		// Support may take back a credit, and no other transfer.
		undone := c.As("support").Keyed().Post(credit+"/reversal", nil).Want(201).Location()
		c.As("support").Keyed().Post(undone+"/reversal", nil).Problem(403, "forbidden")
		wantLedger(t, c, a, 100, 3)
	})
}
