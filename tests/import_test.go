package tests

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// onBothEngines leaves out the set-up with Redis, which an import does not use.
var onBothEngines = harness.Options{Nodes: 1, Setups: []harness.Setup{harness.SQLite, harness.Postgres}}

// runImport imports a text as orders or as stock.
func runImport(c *harness.Cluster, what, text string, flags ...string) harness.Result {
	return c.Run(append([]string{"import", what, c.WriteFile(harness.Unique(what), text)}, flags...)...)
}

// mustImport also checks that the books add up afterwards. It returns what the import printed.
func mustImport(t *testing.T, c *harness.Cluster, what, text string, flags ...string) string {
	t.Helper()
	result := runImport(c, what, text, flags...)
	require.Zero(t, result.Code, "%s%s", result.Stdout, result.Stderr)
	verified := c.Run("verify")
	require.Zero(t, verified.Code, verified.Stdout)
	return result.Stdout
}

func byReference(t *testing.T, c *harness.Cluster, reference string) (*harness.Response, string) {
	t.Helper()
	found := c.Admin().All("/orders?reference=" + url.QueryEscape(reference))
	require.Len(t, found, 1, reference)
	path := fmt.Sprintf("/orders/%d", found[0].Int("id"))
	return c.Admin().Get(path).Want(200), path
}

// pastOrderLine is a line of NDJSON: two mugs for 2400. more is further members, each after a comma.
func pastOrderLine(reference, status, more string) string {
	return fmt.Sprintf(`{"reference": %q, "status": %q, "created_at": "2024-03-04T23:30:00+01:00", "currency": "EUR", `+
		`"lines": [{"sku": "MUG", "name": "Mug", "quantity": 2, "unit_price": 1200}]%s}`+"\n", reference, status, more)
}

func paidBy(id string) string {
	return fmt.Sprintf(`, "payments": [{"provider": "bank", "external_id": %q, "amount": 2400}]`, id)
}

func TestAnImportedOrderLivesOnLikeAnyOther(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		countStock(c, "MUG", 1)
		file := pastOrderLine("A-1", "delivered", `, "customer_id": "zoe", "contact": {"name": "Zoë Müller"}, "payments": [{"provider": "bank", `+
			`"external_id": " tx-881 ", "amount": 2400, "refunds": [{"amount": 400, "occurred_at": "2024-03-09T10:00:00Z"}]}]`) +
			strings.Replace(pastOrderLine("A-2", "paid", ""), `"quantity"`, `"shipped": 1, "quantity"`, 1) +
			pastOrderLine("A-3", "pending_payment", "") + pastOrderLine("A-4", "cancelled", paidBy("tx-4")) + pastOrderLine("A-5", "cart", "")
		assert.Equal(t, "Imported 5 orders, with totals of 120.00 EUR.\n", mustImport(t, c, "orders", file))

		delivered, path := byReference(t, c, "A-1")
		delivered.Has(`{"status": "delivered", "version": 1, "created_at": "2024-03-04T22:30:00.000000Z", "fulfillment": "complete",
			"amount_paid": 2400, "amount_refunded": 400, "amount_due": 0, "amount_unrecorded": 0, "attention": []}`)
		partly, partlyPath := byReference(t, c, "A-2")
		partly.Has(`{"fulfillment": "partial", "amount_unrecorded": 2400, "amount_due": 0, "attention": []}`)
		waiting, _ := byReference(t, c, "A-3")
		waiting.Has(`{"amount_due": 2400, "due_at": null}`)
		cancelled, _ := byReference(t, c, "A-4")
		cancelled.Has(`{"refund_due": 2400, "attention": ["refund_due"]}`)
		wantStock(t, c, "MUG", 1, 3)

		assert.Equal(t, []string{"order.imported"}, harness.Strs(admin.All(path+"/history"), "type"))
		assert.Len(t, c.Customer("zoe").All(path+"/history"), 1)
		for _, search := range []string{"zoe+muller", "tx-881", "A-1"} {
			assert.Equal(t, []string{"A-1"}, harness.Strs(admin.All("/orders?q="+search), "reference"), search)
		}
		admin.Get("/reports/daily?from=2024-03-01&until=2024-04-01").Has(`{"data": [
			{"day": "2024-03-04", "provider": "bank", "payments": 2, "amount_paid": 4800, "amount_refunded": 0},
			{"day": "2024-03-09", "provider": "bank", "amount_paid": 0, "amount_refunded": 400}]}`)

		admin.Keyed().Post(path+"/returns", `{"lines": [{"id": 1, "quantity": 1}]}`).Want(201)
		admin.Get(path).Has(`{"refund_due": 800}`)
		payment := admin.All(fmt.Sprintf("/payments?order_id=%d", harness.ID(path)))[0].Int("id")
		admin.Keyed().Post(fmt.Sprintf("/payments/%d/refunds", payment), `{"amount": 800}`).Want(201)
		admin.Post(partlyPath+"/apply/ship", nil).Want(200)
		wantStock(t, c, "MUG", 0, 2)

		events := c.QueryInt(`SELECT count(*) FROM events`)
		assert.Equal(t, "Imported 0 orders. Skipped 5 whose reference is known.\n", mustImport(t, c, "orders", file))
		assert.Equal(t, events, c.QueryInt(`SELECT count(*) FROM events`))
	})
}

func TestAnImportListsEveryFaultAndStoresNothing(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		mustImport(t, c, "orders", pastOrderLine("old", "paid", paidBy("tx-old")))
		changed := func(from, to string) string {
			return strings.Replace(pastOrderLine("bad", "paid", paidBy("tx")), from, to, 1)
		}
		file, want := pastOrderLine("good", "paid", paidBy("tx-good")), ""
		for i, bad := range [][2]string{
			{pastOrderLine("good", "cart", ""), `the order "good" is in row 1 too`},
			{changed(`"bank", "external_id": "tx"`, `"BANK", "external_id": "tx-good "`), `the BANK payment "tx-good" is in row 1 too`},
			{
				pastOrderLine("new", "paid", paidBy("tx-old")),
				`the bank payment "tx-old" cannot be stored: Payment 1 has this provider and external_id.`,
			},
			{changed("paid", "sent"), "status must be one of: cart, pending_payment, paid, cancelled, shipped, delivered"},
			{changed("2024", "2999"), "created_at must be after 1970, and not in the future"},
			{changed("+01:00", ""), "created_at must be an RFC 3339 time, like 2027-01-31T12:00:00Z"},
			{changed(`"quantity"`, `"shipped": 3, "quantity"`), "lines/0/shipped must be from 0 to the line's quantity"},
			{
				strings.Replace(pastOrderLine("bad", "shipped", ""), `"quantity"`, `"shipped": 1, "quantity"`, 1),
				"lines/0/shipped must be the line's quantity, because in the status shipped every unit has shipped",
			},
			{changed(`"quantity"`, `"returned": 1, "quantity"`), "lines/0 must have no cancelled or returned units; record those after the import"},
			{changed(`2400`, `2400, "refunds": [{"amount": 2401}]`), "payments/0/refunds must not add up to more than the payment"},
			{changed("bank", "Wallet"), "payments/0/provider is reserved: an import moves no wallet's money"},
			{changed("bank", "stripe"), "payments/0/external_id must be the id of the PaymentIntent, which starts with pi_"},
			{changed(`"reference": "bad",`, ""), "reference is required"},
			{changed("Mug", "M\xfcg"), "is not UTF-8 text; save the file as UTF-8"},
		} {
			file, want = file+bad[0], want+fmt.Sprintf("row %d: %s\n", i+2, bad[1])
		}
		refused := runImport(c, "orders", file)
		assert.Equal(t, 1, refused.Code)
		assert.Equal(t, want, refused.Stdout)
		const rest = " 1 order, with totals of 24.00 EUR. Skipped 14 with errors.\n"
		assert.Equal(t, want+"Would import"+rest, runImport(c, "orders", file, "--skip-invalid", "--dry-run").Stdout)
		assert.Equal(t, 1, c.QueryInt(`SELECT count(*) FROM orders`))
		assert.Equal(t, want+"Imported"+rest, mustImport(t, c, "orders", file, "--skip-invalid"))
		assert.Equal(t, 2, c.QueryInt(`SELECT count(*) FROM orders`))

		many := runImport(c, "orders", strings.Repeat(changed("paid", "sent"), 1000)).Stdout
		assert.Equal(t, 101, strings.Count(many, "\n"))
		assert.Contains(t, many, "... and 900 more errors")
		assert.Contains(t, runImport(c, "orders", `{"reference": "`+strings.Repeat("a", 2<<20)).Stderr, "row 1: is longer than 1 MiB")
	})
}

func TestOnlyAnImportThatStoresCreatesTheDatabase(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, onBothEngines.Setups, func(t *testing.T, setup harness.Setup) {
		c, file := harness.New(t, setup, onBothEngines), pastOrderLine("A-1", "paid", paidBy("tx-1"))
		assert.Equal(t, "Would import 1 order, with totals of 24.00 EUR.\n", runImport(c, "orders", file, "--dry-run").Stdout)
		assert.Equal(t, "Would import 1 SKU.\n", runImport(c, "stock", "sku,quantity\nMUG,1", "--dry-run").Stdout)
		assert.Equal(t, 1, runImport(c, "orders", file+file).Code)
		assert.Regexp(t, "there is no database|is not an orderd database", c.Run("verify").Stderr)

		mustImport(t, c, "orders", file)
		c.StartAll()
		_, path := byReference(t, c, "A-1")
		c.Admin().Post(path+"/apply/ship", nil).Want(200)
	})
}

func TestAnImportDoesNotUpgradeAnOlderDatabase(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, onBothEngines.Setups, func(t *testing.T, setup harness.Setup) {
		c := harness.New(t, setup, onBothEngines)
		harness.LoadFormat1(t, c.DB)
		assert.Contains(t, runImport(c, "orders", pastOrderLine("A-1", "paid", "")).Stderr, "start `orderd serve` on it once")
		assert.Equal(t, 1, c.QueryInt(`SELECT version FROM schema_format`))
	})
}

func TestAKilledImportIsFinishedByTheNextWhileTheServerWrites(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		const count = 4000
		var file strings.Builder
		for n := range count {
			file.WriteString(pastOrderLine(fmt.Sprint("A-", n), "paid", paidBy(fmt.Sprint("tx-", n))))
		}
		countStock(c, "MUG", 10*count)
		stored := func() int { return c.QueryInt(`SELECT count(*) FROM orders WHERE reference IS NOT NULL`) }
		first := harness.Command(t.Context(), t, c.Dir, []string{"ORDERD_DB=" + c.DB}, "import", "orders", c.WriteFile("big", file.String()))
		require.NoError(t, first.Start())
		harness.Eventually(t, "the first commit", func() bool { return stored() > 0 })
		require.NoError(t, first.Process.Kill())
		_ = first.Wait() // it was killed
		require.Zero(t, c.Run("verify").Code)

		// Two at once, as by an operator who lost the first one's terminal, and checkouts beside them.
		const checkouts = 10
		harness.Together(t, 3, func(i int) bool {
			if i < 2 {
				result := c.Run("import", "orders", "big")
				return assert.Zero(t, result.Code, result.Stderr)
			}
			for range checkouts {
				skuOrder(c, "pending_payment", skuLine("MUG", 1))
			}
			return true
		})
		assert.Equal(t, count, stored())
		assert.Equal(t, count, c.QueryInt(`SELECT count(*) FROM payments`))
		wantStock(t, c, "MUG", 10*count, 2*count+checkouts)
		assert.Zero(t, c.Run("verify").Code)
	})
}

func TestTheFilesOfTheMovingInPageImport(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/moving-in.md")
	require.NoError(t, err)
	block := func(language string) string {
		return string(regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1])
	}
	c := harness.New(t, harness.SQLite, harness.Options{})
	assert.Contains(t, string(page), mustImport(t, c, "orders", block("ndjson")))
	assert.Equal(t, "Imported 2 SKUs.\n", mustImport(t, c, "stock", block("csv")))
}
