package tests

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var _ = addRoutes(map[string]routeRow{
	"POST /erasures":     {"/erasures", `{"order_id": $erasable}`, ""},
	"GET /erasures":      {"/erasures", "", ""},
	"GET /erasures/{id}": {"/erasures/$erasure", "", ""},
}, map[string]func(*scene) string{
	"erasable": func(s *scene) string { return path.Base(s.c.Order("cart")) },
	"erasure":  func(s *scene) string { return s.create(s.c.Admin(), "/erasures", `{"order_id": $erasable}`) },
})

// mark is in every text of the person who is erased.
const mark = "zzqmark"

// textColumns sorts every column that can hold text. The marked shop must reach each one that is personal.
var textColumns = struct{ personal, other string }{
	personal: `orders.customer_id orders.contact orders.metadata orders.lines order_words.word
		events.actor events.request_id events.data events.owner events.other_owner
		idempotency_keys.actor idempotency_keys.name idempotency_keys.body answer_parts.body
		wallets.customer_id transfers.memo refunds.reason reversals.reason tokens.customer_id stock_movements.actor
		fulfillment_records.reason fulfillment_records.reversal_reason fulfillment_records.tracking fulfillment_records.tracking_url`,
	other: `orders.status orders.reference orders.currency orders.settlement orders.attention orders.key_prefix orders.fulfillment
		orders.marks orders.dismissed articles.owner articles.title articles.body events.type events.subject events.changed
		idempotency_keys.location idempotency_keys.subject answer_parts.subject answer_parts.hash wallets.currency
		transfers.currency transfers.external_id payments.provider payments.external_id payments.currency payments.claimed_order
		payments.dispute payments.mismatch payments.trimmed_id refunds.external_id refunds.kind pending_payments.provider
		pending_payments.external_id pending_payments.currency pending_payments.outcome stripe_statements.external_id
		stripe_statements.statement fulfillment_records.kind fulfillment_records.external_id fulfillment_records.currency
		fulfillment_records.carrier fulfillment_records.location fulfillment_records.lines ship_transitions.name stock.sku
		stock.folded stock_reservations.sku stock_rule.statuses stock_adjustments.external_id stock_adjustments.reason
		stock_adjustments.actor stock_adjustments.items stock_movements.sku stock_movements.kind order_words.source
		erasures.actor api_keys.name api_keys.role api_keys.rate_limit api_keys.prefix webhooks.url webhooks.types
		webhooks.secret webhooks.sender deliveries.type deliveries.status deliveries.last_error leases.name counters.name
		kv.name`,
}

func columnsOfText(c *harness.Cluster) (columns []string) {
	query := `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'`
	if c.Setup != harness.SQLite {
		query = `SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = 'public' AND data_type = 'text'`
	}
	if err := c.SQL().Select(&columns, query); err != nil {
		panic(err)
	}
	return columns
}

func markedColumns(c *harness.Cluster) (columns []string) {
	for _, column := range columnsOfText(c) {
		table, name, _ := strings.Cut(column, ".")
		if c.QueryInt(`SELECT count(*) FROM `+table+` WHERE lower(`+name+`) LIKE ?`, "%"+mark+"%") > 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

func TestErasureKnowsEveryTextColumn(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		assert.ElementsMatch(t, strings.Fields(textColumns.personal+" "+textColumns.other), columnsOfText(c),
			"if a new column can hold a person's text, teach app/erasure and markedShop about it")
	})
}

// markedShop puts the mark in every text that a person can reach, and leaves no business open. repeat sends the first request again.
func markedShop(c *harness.Cluster) (order string, person harness.Client, repeat func() *harness.Response) {
	const contact = `{"name": "M", "email": "M@example.com", "phone": "M", "billing_address": {"name": "M", "line1": "M"},
		"shipping_address": {"name": "M", "company": "M", "line1": "M", "line2": "M", "city": "M", "region": "M", "postal_code": "M",
		"phone": "M", "country": "CH"}}`
	m := strings.NewReplacer(`"M`, `"`+mark, "/M", "/"+mark).Replace
	keys := 0
	keyed := func(cl harness.Client) harness.Client {
		keys++
		return cl.With("Idempotency-Key", fmt.Sprint(mark, keys))
	}
	post := func(path, body string) *harness.Response { return keyed(c.Admin()).Post(path, m(body)).Want(200, 201) }
	person = c.Customer(mark).With("X-Request-Id", mark)

	c.Admin().Keyed().Post("/stock/adjustments", `{"items": [{"sku": "CUP", "count": 9}]}`).Want(201)
	wallet, friend := post("/wallets", `{"customer_id": "M", "currency": "EUR"}`).Int("id"), harness.ID(c.Wallet("friend", 500))
	transfer := func(from, to, amount int) {
		post("/transfers", fmt.Sprintf(`{"source": %d, "destination": %d, "amount": %d, "currency": "EUR", "memo": "M"}`, from, to, amount))
	}
	transfer(friend, wallet, 500)
	post(post(fmt.Sprint("/wallets/", wallet, "/credits"), `{"amount": 5, "memo": "M"}`).Location()+"/reversal", `{"memo": "M"}`)

	creator := keyed(c.Admin()).Unchecked()
	repeat = func() *harness.Response {
		return creator.Post("/orders", m(`{"currency": "EUR", "customer_id": "M", "reference": "R-1", "contact": `+contact+`,
			"metadata": {"M": "M`+strings.Repeat("a", 9000)+`"},
			"lines": [{"sku": "CUP", "name": "Cup", "quantity": 4, "unit_price": 100, "metadata": {"engraving": "M"}}]}`)).Want(201)
	}
	order = repeat().Location()
	keyed(c.Admin()).Patch(order, m(`{"version": 1, "contact": {"name": "M2"}, "metadata": {"b": "M"},
		"lines": [{"id": 1, "sku": "CUP", "name": "Cup", "quantity": 4, "unit_price": 100, "metadata": {"engraving": "M2"}}]}`)).Want(200)
	keyed(person).Post(order+"/apply/checkout", m(`{"reason": "M", "metadata": {"a": "M"}}`)).Want(200)
	keyed(person).Post(order+"/payments", harness.M{"wallet_id": wallet, "amount": 100}).Want(201)
	bank := post(order+"/payments", `{"provider": "bank", "external_id": "tx-1", "amount": 300, "currency": "EUR"}`).Location()
	post(post(order+"/payments", `{"provider": "bank", "external_id": "tx-2", "amount": 7, "currency": "USD"}`).Location()+"/reversal",
		`{"reason": "M"}`)
	post(order+"/notes", `{"text": "M"}`)
	const oneUnit, parcel = `"lines": [{"id": 1, "quantity": 1}]`, `"tracking": "M1", "tracking_url": "https://post.example/M"`
	post(post(order+"/shipments", `{`+oneUnit+`, `+parcel+`}`).Location()+"/reversal", `{"reason": "M"}`)
	post(order+"/cancellations", `{`+oneUnit+`, "reason": "M"}`)
	keyed(c.Admin()).Patch(post(order+"/shipments", `{`+parcel+`}`).Location(), m(`{"tracking": "M2"}`)).Want(200)
	post(order+"/returns", `{`+oneUnit+`, "reason": "M"}`)
	post(post(bank+"/refunds", `{"amount": 1, "reason": "M"}`).Location()+"/reversal", `{"reason": "M"}`)
	post(bank+"/refunds", fmt.Sprintf(`{"amount": 200, "reason": "M", "kind": "store_credit", "wallet_id": %d}`, wallet))
	transfer(wallet, friend, 600)

	// A cart that was the person's, and is now a friend's.
	cart := post("/orders", `{"currency": "EUR", "customer_id": "M", "contact": {"name": "M"}}`).Location()
	c.Admin().Patch(cart, `{"version": 1, "customer_id": "friend", "contact": {"name": "Friend"}}`).Want(200)
	// No transition of the built-in workflow lets a customer move stock, though a shop's own may.
	c.Exec(`UPDATE stock_movements SET actor = ? WHERE order_id IS NOT NULL`, "customer:"+mark)
	return order, person, repeat
}

func TestErasureLeavesNoTraceOfThePersonAndKeepsTheBooks(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		order, person, repeat := markedShop(c)
		bystander := c.Order("paid", harness.M{"customer_id": "friend", "contact": harness.M{"name": "Friend"}})
		require.ElementsMatch(t, strings.Fields(textColumns.personal), markedColumns(c))
		report, untouched := admin.Get("/reports/daily").Want(200).Body, admin.Get(bystander).Body
		for range c.Nodes {
			person.Get("/me").Want(200)
		}

		admin.Post("/erasures", harness.M{"customer_id": mark}).Want(201).Has(`{"alias": "erased:1", "orders": 1, "wallets": 1, "tokens": 1}`)

		assert.Empty(t, markedColumns(c))
		erased := admin.Get(order).Has(`{"customer_id": "erased:1", "reference": "R-1", "total": 400, "lines": [{"name": "Cup", "shipped": 3}]}`)
		assert.Contains(t, erased.Body, `"contact":{"shipping_address":{"country":"CH"}}`)
		assert.Contains(t, harness.Strs(admin.All(order+"/history"), "type"), "order.erased")
		for _, read := range []string{
			"/orders", "/events?limit=500", "/payments?reversed=true", "/refunds?reversed=true", "/transfers", "/wallets", "/shipments",
			"/shipments?reversed=true", "/cancellations", "/returns", "/order-lines", "/stock/movements?sku=CUP", "/erasures",
		} {
			assert.NotContains(t, admin.Get(read).Want(200).Body, mark, read)
		}
		assert.Empty(t, admin.All("/orders?q="+mark))
		assert.Len(t, admin.All("/orders?q=tx-1"), 1)
		assert.Equal(t, report, admin.Get("/reports/daily").Body)
		assert.Equal(t, untouched, admin.Get(bystander).Body)
		harness.Eventually(t, "every node refuses the token", func() bool {
			return person.On(c.Node(0)).Get("/me").Status == 401 && person.On(c.Node(1)).Get("/me").Status == 401
		})

		assert.JSONEq(t, fmt.Sprintf(`{"id": %d, "erased": true}`, harness.ID(order)), repeat().Body)
		assert.Len(t, admin.All("/orders"), 3)
		verdict := c.Run("verify")
		assert.Zero(t, verdict.Code, verdict.Stdout)
		admin.Post("/erasures", harness.M{"customer_id": mark}).Problem(404, "not-found")

		if c.Setup == harness.SQLite {
			backup := filepath.Join(t.TempDir(), "backup.db")
			require.Zero(t, c.Run("backup", backup).Code)
			bytes, err := os.ReadFile(backup)
			require.NoError(t, err)
			assert.Equal(t, []bool{true, false}, []bool{strings.Contains(string(bytes), "Friend"), strings.Contains(string(bytes), mark)})
		}
	})
}

func TestErasureWaitsForOpenBusiness(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, id := c.Admin(), harness.Unique("c")
		mine := harness.M{"customer_id": id, "contact": harness.M{"name": "Ada"}}
		done, unpaid := c.Order("delivered", mine), c.Order("pending_payment", mine)
		c.Order("paid", mine)
		money := func() harness.M {
			return harness.M{"provider": "bank", "external_id": harness.Unique("tx"), "amount": 5, "currency": "EUR"}
		}
		admin.Post(unpaid+"/pending-payments", money()).Want(201)
		admin.Post(c.Order("cancelled", mine)+"/payments", money()).Want(201)
		c.Wallet(id, 1)

		admin.Post("/erasures", harness.M{"customer_id": id}).Problem(409, "not-erasable").Has(`{"reasons": [
			{"code": "payable"}, {"code": "pending_payment"}, {"code": "unshipped"}, {"code": "refund_due"}, {"code": "wallet_not_empty"}]}`)
		admin.Get(done).Has(mine).Has(`{"version": 5}`)

		holder, _ := takeLease(admin, lockOf(done), leaseAlone)
		admin.Post("/erasures", harness.M{"order_id": harness.ID(done)}).Problem(409, "locked")
		holder.Delete(lockOf(done)).Want(204)
		alias := admin.Post("/erasures", harness.M{"order_id": harness.ID(done)}).Want(201).Has(`{"orders": 1, "wallets": 0}`).Str("alias")
		assert.NotContains(t, admin.Get(done).Has(harness.M{"customer_id": alias}).Body, "Ada")
		admin.Get(unpaid).Has(mine)

		admin.Post("/erasures", `{}`).Problem(400, "invalid-request")
		admin.Post("/erasures", harness.M{"order_id": noSuchID}).Problem(404, "not-found")
	})
}

func TestAnErasurePassesOverAnAliasThatACustomerHas(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		c.Wallet("erased:1", 5)
		c.Wallet("ada", 0)
		c.Admin().Post("/erasures", `{"customer_id": "ada"}`).Want(201).Has(`{"alias": "erased:2", "wallets": 1}`)
		assert.Len(t, c.Admin().All("/erasures"), 1)
	})
}
