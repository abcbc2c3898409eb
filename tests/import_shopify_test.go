package tests

import (
	"encoding/csv"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"orderd/tests/harness"
)

var shopifyHeader = strings.Split("Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,"+
	"Discount Code,Discount Amount,Shipping Method,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,"+
	"Lineitem requires shipping,Lineitem fulfillment status,Shipping Name,Shipping Zip,Shipping Country,Shipping Phone,Notes,"+
	"Cancelled at,Payment Reference,Refunded Amount,Outstanding Balance,Lineitem discount,Duties", ",")

const lineStatus = "Lineitem fulfillment status"

type shopifyRow map[string]string

// with takes pairs of a column and its value.
func (r shopifyRow) with(cells ...string) shopifyRow {
	changed := maps.Clone(r)
	for pair := range slices.Chunk(cells, 2) {
		changed[pair[0]] = pair[1]
	}
	return changed
}

// shopifyItem is a further row of an order, with tea for 10.00.
func shopifyItem(name string, cells ...string) shopifyRow {
	return shopifyRow{
		"Name": name, "Created at": "2024-03-04 23:30:00 -0500", "Lineitem quantity": "1", "Lineitem name": "Tea", "Lineitem price": "10.00",
		"Lineitem fulfillment status": "pending",
	}.with(cells...)
}

// shopifyOrder is the first row of a paid order of two mugs for 24.00.
func shopifyOrder(name string, cells ...string) shopifyRow {
	return shopifyItem(name, "Financial Status", "paid", "Fulfillment Status", "unfulfilled", "Currency", "EUR", "Subtotal", "24.00",
		"Total", "24.00", "Lineitem quantity", "2", "Lineitem name", "Mug", "Lineitem price", "12.00").with(cells...)
}

func shopifyCSV(separator rune, rows ...shopifyRow) string {
	var text strings.Builder
	records := [][]string{shopifyHeader}
	for _, row := range rows {
		var record []string
		for _, column := range shopifyHeader {
			record = append(record, row[column])
		}
		records = append(records, record)
	}
	w := csv.NewWriter(&text)
	w.Comma = separator
	_ = w.WriteAll(records) // a strings.Builder does not fail
	return text.String()
}

func TestShopifyOrdersKeepTheirTotalsMoneyAndUnits(t *testing.T) {
	t.Parallel()
	const when = "2024-03-06 09:00:00 -0500"
	cases := []struct {
		want string
		rows []shopifyRow
	}{
		{
			`{"total": 3142, "tax_included": false,
			"lines": [{}, {"kind": "shipping", "name": "Post", "amount": 490}, {"kind": "tax", "amount": 252}]}`,
			[]shopifyRow{shopifyOrder("tax added", "Shipping", "4.90", "Shipping Method", "Post", "Taxes", "2.52", "Total", "31.42")},
		},
		{
			`{"total": 2400, "tax_included": true, "lines": [{"amount": 2400}, {"kind": "tax", "amount": 0, "tax": 383}]}`,
			[]shopifyRow{shopifyOrder("tax included", "Taxes", "3.83")},
		},
		{
			`{"total": 2900, "lines": [{"amount": 2400}, {"discount": 200, "amount": 800}, {"name": "Discount SPRING", "amount": -300}]}`,
			[]shopifyRow{
				shopifyOrder("discounts", "Subtotal", "29.00", "Total", "29.00", "Discount Amount", "5.00", "Discount Code", "SPRING"),
				shopifyItem("discounts", "Lineitem discount", "2.00"),
			},
		},
		{
			`{"total": 2400, "lines": [{"amount": 2400}, {"kind": "shipping", "unit_price": 490, "amount": 0}]}`,
			[]shopifyRow{shopifyOrder("free shipping", "Shipping", "4.90", "Discount Amount", "4.90")},
		},
		{
			`{"total": 3700, "fulfillment": "complete",
			"lines": [{}, {"kind": "fee", "name": "Tip"}, {"kind": "fee", "name": "Duties", "amount": 300}]}`,
			[]shopifyRow{
				shopifyOrder("tip and duties", "Total", "37.00", "Duties", "3.00", "Fulfillment Status", "fulfilled", lineStatus, "fulfilled"),
				shopifyItem("tip and duties", "Lineitem name", "Tip", "Lineitem requires shipping", "false"),
			},
		},
		{
			`{"total": 2398, "amount_paid": 2398, "amount_unrecorded": 0, "lines": [{"amount": 2400}, {"kind": "discount", "amount": -2}]}`,
			[]shopifyRow{shopifyOrder("converted", "Total", "23.98", "Outstanding Balance", "0.01")},
		},
		{
			`{"total": 2400, "currency": "JPY"}`,
			[]shopifyRow{shopifyOrder("yen", "Currency", "JPY", "Subtotal", "2400", "Total", "2400.00", "Lineitem price", "1200")},
		},
		{
			`{"status": "paid", "total": 0, "amount_paid": 0, "attention": []}`,
			[]shopifyRow{shopifyOrder("free", "Subtotal", "0.00", "Total", "0.00", "Discount Amount", "24.00")},
		},
		{
			`{"status": "paid", "total": 3400, "amount_paid": 2400, "amount_unrecorded": 1000, "attention": []}`,
			[]shopifyRow{shopifyOrder("exchanged", "Subtotal", "34.00", "Total", "34.00", "Outstanding Balance", "10.00"), shopifyItem("exchanged")},
		},
		{
			`{"status": "pending_payment", "amount_due": 2400, "due_at": null, "attention": []}`,
			[]shopifyRow{shopifyOrder("authorized", "Financial Status", "authorized")},
		},
		{
			`{"status": "pending_payment", "amount_paid": 900, "amount_due": 1500, "attention": ["underpaid"]}`,
			[]shopifyRow{shopifyOrder("deposit", "Financial Status", "partially_paid", "Outstanding Balance", "15.00")},
		},
		{
			`{"status": "shipped", "amount_paid": 0, "amount_unrecorded": 0, "attention": ["underpaid"]}`,
			[]shopifyRow{shopifyOrder("on invoice", "Financial Status", "pending", "Fulfillment Status", "fulfilled", lineStatus, "fulfilled")},
		},
		{
			`{"status": "paid", "fulfillment": "partial", "attention": ["underpaid"], "lines": [{"shipped": 0}, {"shipped": 1}]}`,
			[]shopifyRow{
				shopifyOrder("half sent", "Financial Status", "pending", "Fulfillment Status", "partial", "Subtotal", "34.00", "Total", "34.00"),
				shopifyItem("half sent", "Lineitem fulfillment status", "fulfilled"),
			},
		},
		{
			`{"status": "shipped", "amount_paid": 2400, "amount_refunded": 500, "amount_unrecorded": 0, "attention": []}`,
			[]shopifyRow{shopifyOrder("goodwill", "Financial Status", "partially_refunded",
				"Refunded Amount", "5.00", "Fulfillment Status", "fulfilled", lineStatus, "fulfilled")},
		},
		{
			`{"status": "cancelled", "amount_paid": 2400, "amount_refunded": 2400, "attention": []}`,
			[]shopifyRow{shopifyOrder("refunded", "Financial Status", "refunded", "Refunded Amount", "24.00")},
		},
		{
			`{"status": "cancelled", "amount_paid": 0, "attention": []}`,
			[]shopifyRow{shopifyOrder("voided", "Financial Status", "voided", "Fulfillment Status", "restocked", "Cancelled at", when)},
		},
		{`{"status": "cancelled", "refund_due": 2400}`, []shopifyRow{shopifyOrder("cancelled", "Cancelled at", when)}},
		{
			`{"created_at": "2024-03-05T04:30:00.000000Z", "metadata": {"notes": "Ring\ntwice"},
			"contact": {"name": "Zoë", "email": "zoe@example.com",
			"shipping_address": {"postal_code": "01067", "country": "DE", "phone": "+49 351 123"}}}`,
			[]shopifyRow{shopifyOrder("contact", "Email", "zoe@example.com", "Shipping Name", "Zoë", "Shipping Zip", "'01067",
				"Shipping Country", "DE", "Shipping Phone", "'+49 351 123", "Notes", "Ring\ntwice")},
		},
	}
	var rows []shopifyRow
	for _, test := range cases {
		rows = append(rows, test.rows...)
	}
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		assert.Equal(t, "note: row 9: the parts of converted do not add up to its Total; a line of -0.02 makes up the difference\n"+
			"Imported 18 orders, with totals of 429.40 EUR and 2400 JPY.\n", mustImport(t, c, "orders", shopifyCSV(',', rows...)))
		for _, test := range cases {
			order, _ := byReference(t, c, test.rows[0]["Name"])
			order.Has(test.want)
		}
		_, path := byReference(t, c, "tax included")
		c.Admin().Keyed().Post(path+"/cancellations", `{"lines": [{"id": 1, "quantity": 1}]}`).Want(201).Has(`{"amount": 1200, "tax": 191}`)
	})
}

func TestRefundedShopifyUnitsAreNotPackedUnnoticed(t *testing.T) {
	t.Parallel()
	order := func(name, money, refunded, units, mugs string) []shopifyRow {
		return []shopifyRow{
			shopifyOrder(name, "Subtotal", "34.00", "Total", "34.00", "Financial Status", money, "Refunded Amount", refunded,
				"Fulfillment Status", units, lineStatus, mugs),
			shopifyItem(name),
		}
	}
	file := shopifyCSV(',', slices.Concat(
		order("#1", "refunded", "34.00", "partial", "fulfilled"), order("#2", "partially_refunded", "10.00", "unfulfilled", "pending"),
		order("#3", "partially_refunded", "10.00", "fulfilled", "fulfilled"), order("#4", "paid", "0.00", "partial", "pending"))...)
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		assert.Equal(t, "note: row 4: #2 has a refund and units that are still to ship; cancel the units that were refunded\n"+
			"note: row 7: #3 is fulfilled, but this item is not, as when it was removed; it counts as shipped\n"+
			"note: row 8: #4 is partly fulfilled, but the file does not say what has shipped, so nothing counts; record that shipment\n"+
			"Imported 4 orders, with totals of 136.00 EUR.\n", mustImport(t, c, "orders", file))
		refunded, _ := byReference(t, c, "#1")
		refunded.Has(`{"status": "cancelled", "attention": [], "lines": [{"shipped": 2}, {"shipped": 0}]}`)
	})
}

func TestAShopifyFileGivesTheSameOrdersHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	first := shopifyOrder("#1", "Subtotal", "1224.00", "Total", "1224.00", "Shipping Name", "Zoë")
	sofa, other := shopifyItem("#1", "Lineitem name", `Sofa, 80"`, "Lineitem price", "1200.00"), shopifyOrder("#2")
	clean := shopifyCSV(',', first, sofa, other)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shopifyCSV('\t', first, sofa, other))
	require.NoError(t, err)
	for name, file := range map[string]string{
		"by Excel":       "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n") + ",,,\r\n",
		"as UTF-16":      utf16,
		"in German":      shopifyCSV(';', first.with("Total", "1.224,00"), sofa.with("Lineitem price", "1200,0"), other),
		"under a title":  "Orders of March\n\n" + clean,
		"sorted":         shopifyCSV(',', first, other, sofa),
		"from two files": shopifyCSV(',', first, sofa) + shopifyCSV(',', other),
	} {
		t.Run(name, func(t *testing.T) {
			c := harness.Start(t, harness.SQLite, harness.Options{})
			assert.Equal(t, "Imported 2 orders, with totals of 1248.00 EUR.\n", mustImport(t, c, "orders", file))
			order, _ := byReference(t, c, "#1")
			order.Has(`{"contact": {"name": "Zoë"}, "lines": [{"amount": 2400}, {"name": "Sofa, 80\"", "amount": 120000}]}`)
		})
	}
}

func TestADamagedShopifyFileIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	c := harness.New(t, harness.SQLite, harness.Options{})
	// The note's line break must not shift the row numbers.
	after := func(rows ...shopifyRow) string {
		return shopifyCSV(',', append([]shopifyRow{shopifyOrder("#1", "Notes", "two\nlines", "Payment Reference", "r1")}, rows...)...)
	}
	for want, file := range map[string]string{
		`row 3: Created at is "3/4/2024 23:30": it must have the year first`: after(shopifyOrder("#2", "Created at", "3/4/2024 23:30")),
		`row 3: Total is "1,224": the separator may mark`:                    after(shopifyOrder("#2", "Total", "1,224")),
		`row 3: Lineitem sku is "8.05826E+12": a spreadsheet has cut`:        after(shopifyOrder("#2", "Lineitem sku", "8.05826E+12")),
		`row 3: Subtotal is "34.00": the order's items come to 24.00`:        after(shopifyOrder("#2", "Subtotal", "34.00", "Total", "34.00")),
		`row 3: Subtotal is "24.00": the order's items come to 48.00`:        after(shopifyOrder("#2"), shopifyOrder("#2")),
		`row 3: Financial Status is "bezahlt": it must be one of`:            after(shopifyOrder("#2", "Financial Status", "bezahlt")),
		`row 3: no row with the Name "#2" has a Total`:                       after(shopifyItem("#2")),
		`row 4: the order "#1" is in row 2 too`:                              after(shopifyOrder("#2"), shopifyOrder("#1")),
		`row 3: the shopify payment "r1" is in row 2 too`:                    after(shopifyOrder("#2", "Payment Reference", "r1")),
		`row 3: Shipping Name is not UTF-8 text`:                             after(shopifyOrder("#2", "Shipping Name", "Zo\xeb")),
		`row 3: contact/shipping_address/country must be an ISO 3166`:        after(shopifyOrder("#2", "Shipping Country", "Germany")),
		`row 3: has 28 cells, but the header has 31`:                         strings.TrimSuffix(after(shopifyOrder("#2")), ",,,\n"),
		`row 1: these columns of Shopify's order CSV are missing: Taxes`:     strings.Replace(after(), "Taxes", "VAT", 1),
		`line ends of old Macs`:                                              strings.ReplaceAll(after(), "\n", "\r"),
		`is a ZIP file or a workbook`:                                        "PK\x03\x04",
		`is a JSON array`:                                                    "[]",
	} {
		result := runImport(c, "orders", file)
		assert.Equal(t, 1, result.Code, want)
		assert.Contains(t, result.Stdout+result.Stderr, want)
	}
}

func TestShopifyOrdersFindTheirStatusesInAnyWorkflow(t *testing.T) {
	t.Parallel()
	const cashOnDelivery = `
initial: placed
states: {placed: {}, sent: {}, collected: {}}
transitions:
  send: {from: [placed], to: sent, roles: [backend], effect: ship}
  collect: {from: [sent], to: collected, roles: [backend], effect: settle}
`
	c := harness.Start(t, harness.SQLite, harness.Options{Workflow: cashOnDelivery})
	file := shopifyCSV(',', shopifyOrder("placed", "Financial Status", "pending"),
		shopifyOrder("sent", "Financial Status", "pending", "Fulfillment Status", "fulfilled"),
		shopifyOrder("collected", "Fulfillment Status", "fulfilled"), shopifyOrder("#4", "Cancelled at", "2024-03-06 09:00:00 -0500"))
	printed := mustImport(t, c, "orders", file, "--workflow", c.WriteFile("cod.yaml", cashOnDelivery), "--skip-invalid")
	assert.Contains(t, printed, "row 5: the workflow has no status for an order that is cancelled")
	for status, due := range map[string]int{"placed": 2400, "sent": 2400, "collected": 0} {
		order, _ := byReference(t, c, status)
		order.Has(harness.M{"status": status, "amount_due": due})
	}
	assert.Contains(t, runImport(c, "orders", file).Stderr, "give --workflow the file that the server uses")
}
