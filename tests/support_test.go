package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var _ = addRoutes(map[string]routeRow{
	"POST /orders/{id}/notes": {"/orders/$order/notes", `{"text": "Called."}`, "backend support warehouse"},
	"GET /order-lines":        {"/order-lines", "", readers + " warehouse" + customers},
}, nil)

func TestANoteJoinsTheHistoryAndMovesNoDeadline(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer, text := harness.Unique("c"), "Zoë called:\n\"leave it <next door>\""
		order := c.Order("pending_payment", harness.M{"customer_id": customer})
		c.Admin().Patch(order, harness.M{"version": 2, "due_at": "2099-03-04T10:00:00Z"}).Want(200)

		support := c.As("support").Keyed()
		for range 2 {
			support.Post(order+"/notes", harness.M{"text": text}).Want(201).Has(harness.M{"text": text, "version": 4})
		}
		c.Admin().Get(order).Has(`{"version": 4, "status": "pending_payment", "due_at": "2099-03-04T10:00:00.000000Z"}`)
		c.Admin().All(order + "/history")[3].Has(harness.M{"type": "order.noted", "data": harness.M{"text": text}})
		require.NotContains(t, c.Customer(customer).Get(order+"/history").Want(200).Body, "called")

		for _, bad := range []any{nil, " \n", strings.Repeat("é", 2001), 7} {
			c.Admin().Post(order+"/notes", harness.M{"text": bad}).Invalid("/text")
		}
		c.Admin().Post(order+"/notes", harness.M{"text": "late", "version": 3}).Problem(409, "conflict")
	})
}

func TestContactMergesInAnyStatusAndHistoryHasBothValues(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("paid", harness.M{"contact": harness.M{
			"name": " Zoë ", "phone": "030 1", "shipping_address": harness.M{"line1": "Hof 1", "city": "Bonn", "country": "de"},
		}})
		support, version := c.As("support"), c.Admin().Get(order).Int("version")
		changed := support.Patch(order, harness.M{"version": version, "contact": harness.M{
			"phone": nil, "shipping_address": harness.M{"line1": "Hof 2"},
		}}).Want(200)
		require.Equal(t, map[string]any{
			"name": "Zoë", "shipping_address": map[string]any{"line1": "Hof 2", "city": "Bonn", "country": "DE"},
		}, changed.Value("contact"))
		c.Admin().All(order + "/history")[version].Has(`{"type": "order.updated", "data": {"changed_fields": ["contact"],
			"before": {"contact": {"phone": "030 1", "shipping_address": {"line1": "Hof 1"}}},
			"after": {"contact": {"shipping_address": {"line1": "Hof 2"}}}}}`)

		version++
		for _, country := range []string{"UK", "Germany", "DEU", "ZZ", "EU", "12"} {
			support.Patch(order, harness.M{"version": version, "contact": harness.M{"billing_address": harness.M{"country": country}}}).
				Invalid("/contact/billing_address/country")
		}
		support.Patch(order, harness.M{"version": version, "metadata": harness.M{"a": 1}}).Problem(403, "forbidden")
		require.Empty(t, support.Patch(order, harness.M{"version": version, "contact": nil}).Want(200).Value("contact"))
	})
}

func TestEveryCountryOfTheStandardIsTaken(t *testing.T) {
	t.Parallel()
	c := harness.Shared(t, harness.SQLite)
	// These are the small, new and disputed ones, which libraries tend to miss.
	for country := range strings.FieldsSeq("AQ AX BQ BV CW GB GS HM IO MF PS SJ SS SX TF TL TW UM XK") {
		c.Order("cart", harness.M{"contact": harness.M{"shipping_address": harness.M{"country": country}}})
	}
}

func TestTimesAndCurrenciesAreTakenAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		order := c.Admin().Post("/orders", harness.M{"currency": " EUR "}).Want(201).Has(`{"currency": "EUR"}`).Location()
		for i, spelled := range []string{"2099-03-04 10:00:00Z", "2099-03-04T10:00:00+0000", "2099-03-04 11:00:00+01"} {
			c.Admin().Patch(order, harness.M{"version": i + 1, "due_at": spelled}).Want(200).Has(`{"due_at": "2099-03-04T10:00:00.000000Z"}`)
		}
	})
}

func TestAnUnknownStatusIsRefusedWithTheKnownOnes(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		require.Contains(t, c.Admin().Get("/orders?status=paid,canceled").Invalid("").Value("known"), "cancelled")
	})
}

func TestOrdersAreListedByOneFlag(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		mine := harness.M{"customer_id": harness.Unique("c")}
		short, early := c.Order("pending_payment", mine), c.Order("cart", mine)
		for order, amount := range map[string]int{short: 100, early: 2400} {
			c.Admin().Post(order+"/payments",
				harness.M{"provider": "bank", "external_id": harness.Unique("tx"), "amount": amount, "currency": "EUR"}).Want(201)
		}
		for flag, ids := range map[string][]int{
			"underpaid": {harness.ID(short)}, "paid_early": {harness.ID(early)}, "true": {harness.ID(early), harness.ID(short)}, "false": {},
		} {
			require.Equal(t, ids, harness.Ints(c.Admin().All("/orders?attention="+flag+"&customer_id="+mine["customer_id"].(string)), "id"), flag)
		}
	})
}

func TestAnOrderAtMidnightIsInThatDay(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer := harness.Unique("c")
		order := c.Order("cart", harness.M{"customer_id": customer})
		c.Exec(`UPDATE orders SET created_at = 1772319600000000 WHERE id = ?`, harness.ID(order)) // 2026-03-01 00:00 in Berlin
		for period, count := range map[string]int{
			"from=2026-03-01&until=2026-03-02&time_zone=Europe/Berlin": 1,
			"from=2026-02-28&until=2026-03-01&time_zone=Europe/Berlin": 0,
			"from=2026-02-28&until=2026-03-01":                         1,
		} {
			require.Len(t, c.Admin().All("/orders?customer_id="+customer+"&"+period), count, period)
		}
	})
}

func TestOrderLinesArePagedWithinAndAcrossOrders(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer, name := harness.Unique("c"), harness.Unique("n")
		var orders, lines []int
		for _, count := range []int{1, 0, 0, 0, 0, 0, 0, 7, 3} {
			sent := []harness.M{}
			for i := range count {
				sent = append(sent, harness.M{"name": "Mug", "quantity": 2, "unit_price": 100, "metadata": harness.M{"cost": 40}})
				lines = append(lines, count-i)
			}
			id := harness.ID(c.Order("cart", harness.M{"customer_id": customer, "lines": sent, "contact": harness.M{
				"name": name, "billing_address": harness.M{"country": "AT"},
			}}))
			for range count {
				orders = append(orders, id)
			}
		}
		slices.Reverse(orders)
		slices.Reverse(lines)
		for _, query := range []string{"limit=1&q=" + name, "limit=3&customer_id=" + customer, "status=cart&customer_id=" + customer} {
			rows := c.Admin().All("/order-lines?" + query)
			require.Equal(t, orders, harness.Ints(rows, "order_id"), query)
			require.Equal(t, lines, harness.Ints(rows, "id"), query)
			rows[0].Has(`{"status": "cart", "country": "AT", "currency": "EUR", "amount": 200, "metadata": {"cost": 40}}`)
		}
		require.JSONEq(t, `{"cost": 40}`, readCSV(t, c.Admin().Get("/order-lines?format=csv&q="+name))[0]["metadata"])

		own := readCSV(t, c.Customer(customer).Get("/order-lines?format=csv"))
		require.Len(t, own, len(lines))
		require.NotContains(t, own[0], "metadata")
		require.Empty(t, c.Customer(harness.Unique("c")).All("/order-lines?customer_id="+customer))
	})
}
