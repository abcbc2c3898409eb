package tests

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// maxMoney is the largest amount, and the largest sum.
const maxMoney = 1<<53 - 1

// newPurse gives a new customer a wallet, and returns the customer's id and the wallet's path.
func newPurse(c *harness.Cluster, amount int) (customer, wallet string) {
	customer = harness.Unique("customer")
	return customer, c.Wallet(customer, amount)
}

func newWallet(c *harness.Cluster, amount int) string {
	_, wallet := newPurse(c, amount)
	return wallet
}

// dueOrder returns an order of 2400 EUR that waits for its payment, and a wallet of its customer.
func dueOrder(c *harness.Cluster, balance int) (order, wallet string) {
	customer, wallet := newPurse(c, balance)
	return c.Order("pending_payment", harness.M{"customer_id": customer}), wallet
}

func costing(total int) harness.M {
	return harness.M{"lines": []harness.M{{"name": "Lamp", "quantity": 1, "unit_price": total}}}
}

func transferOf(amount int, source, destination string) harness.M {
	return harness.M{"source": harness.ID(source), "destination": harness.ID(destination), "amount": amount, "currency": "EUR"}
}

func fromWallet(wallet string, amount int) harness.M {
	return harness.M{"wallet_id": harness.ID(wallet), "amount": amount}
}

func fromBank(amount int, currency string) harness.M {
	return harness.M{"provider": "bank", "external_id": harness.Unique("tx"), "amount": amount, "currency": currency}
}

// bankPays records a payment in EUR and returns its path.
func bankPays(c *harness.Cluster, order string, amount int) string {
	return c.As("backend").Post(order+"/payments", fromBank(amount, "EUR")).Want(201).Location()
}

// refundOf refunds a payment under a new key.
func refundOf(c *harness.Cluster, payment string, amount int) *harness.Response {
	return c.As("support").Keyed().Post(payment+"/refunds", harness.M{"amount": amount})
}

func paymentsOf(c *harness.Cluster, order string) []*harness.Response {
	return c.Admin().All(fmt.Sprint("/payments?order_id=", harness.ID(order)))
}

// eventTypesOf lists an order's history by type.
func eventTypesOf(c *harness.Cluster, order string) []string {
	return harness.Strs(c.Admin().All(order+"/history"), "type")
}

// wantLedger checks a wallet's balance and its number of entries, and that each entry follows from the one before.
func wantLedger(t *testing.T, c *harness.Cluster, wallet string, balance, entries int) {
	t.Helper()
	c.Admin().Get(wallet).Want(200).Has(harness.M{"balance": balance})
	rows := c.Admin().All(wallet + "/entries?limit=500")
	require.Len(t, rows, entries)
	sum := 0
	for _, entry := range slices.Backward(rows) {
		sum += entry.Int("amount")
		require.Equal(t, sum, entry.Int("balance_after"), entry)
		require.GreaterOrEqual(t, sum, 0, entry)
	}
	require.Equal(t, balance, sum)
}

// moneyCases runs the cases on one cluster, and then has orderd verify what they left.
func moneyCases(t *testing.T, c *harness.Cluster, cases map[string]func(*testing.T, *harness.Cluster)) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) { cases[name](t, c.For(t)) })
	}
	result := c.Run("verify")
	require.Zero(t, result.Code, "%s%s", result.Stdout, result.Stderr)
}
