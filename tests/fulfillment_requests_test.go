package tests

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// recordKinds gives, for each kind of record, a status in which an order takes it.
var recordKinds = map[string]string{"/shipments": "paid", "/cancellations": "paid", "/returns": "shipped"}

func TestARecordIsMadeOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		for records, status := range recordKinds {
			order := orderOfLines(c, status, itemLine(3, 100))
			named := func(quantity int) harness.M { return withMember(unitsOf(1, quantity), "external_id", "x") }
			admin.Post(order+records, firstUnit).Problem(400, "invalid-request")

			keyed := admin.Keyed()
			first := keyed.Post(order+records, firstUnit).Want(201)
			keyed.Post(order+records, firstUnit).Want(201).Has(first.Body)
			keyed.Post(order+records, named(1)).Problem(422, "idempotency-key-reused")

			// This takes the last units, so the repeats meet an order that has moved on.
			answers := harness.Together(t, 8, func(int) *harness.Response { return admin.Post(order+records, named(2)) })
			assert.Equal(t, map[int]int{201: 1, 200: 7}, harness.Statuses(answers), records)
			admin.With("If-Match", `"1"`).Post(order+records, withMember(named(2), "external_id", " x ")).Want(200).Has(answers[0].Body)
			admin.Post(order+records, named(1)).Problem(409, "duplicate")
			assert.Len(t, admin.All(order+records), 2)

			admin.Post(orderOfLines(c, status, itemLine(3, 100))+records, named(2)).Want(201)
		}

		order := orderOfLines(c, "paid", itemLine(3, 100))
		named := func() harness.M { return withMember(unitsOf(1, 1), "external_id", "1001") }
		admin.Post(order+"/shipments", withMember(named(), "tracking", "JD01")).Want(201)
		admin.Post(order+"/shipments", withMember(named(), "tracking", "JD02")).Problem(409, "duplicate")
		admin.Post(order+"/returns", named()).Want(201) // parcels and returns are numbered by different programs
		admin.Post(order+"/returns", withMember(named(), "amount", 50)).Problem(409, "duplicate")
	})
}

func TestARequestThatLeavesAMemberOutMayAskForAnotherRecord(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		admin, order := c.Admin(), orderOfLines(c, "paid", itemLine(3, 100))
		one := func() harness.M { return withMember(unitsOf(1, 1), "external_id", "x") }
		admin.Post(order+"/shipments", one()).Want(201)
		admin.Post(order+"/shipments", harness.M{"external_id": "x"}).Problem(409, "duplicate")
		admin.Post(order+"/shipments", harness.M{"external_id": "rest"}).Want(201)
		admin.Post(order+"/shipments", harness.M{"external_id": "rest"}).Want(200)

		admin.Post(order+"/returns", withMember(one(), "amount", 10)).Want(201)
		admin.Post(order+"/returns", one()).Problem(409, "duplicate")
		admin.Post(order+"/returns", withMember(one(), "amount", 10)).Want(200)

		voided := orderOfLines(c, "paid", itemLine(1, 100), lineOfKind("fee", 50))
		admin.Post(voided+"/apply/cancel", nil).Want(200)
		fee := withMember(unitsOf(2, 1), "external_id", "x")
		admin.Post(voided+"/returns", fee).Want(201).Has(`{"amount": 0}`)
		admin.Post(voided+"/returns", fee).Want(200)
	})
}

func TestAReturnCannotSettleAnOrderThatNeverShipped(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		order := orderOfLines(c, "pending_payment", lineOfKind("fee", 100))
		c.As("warehouse").Keyed().Post(order+"/returns", unitsOf(1, 1)).Problem(422, "quantity-out-of-range")
		c.Admin().Post(order+"/apply/pay", nil).Want(200)
		c.As("warehouse").Keyed().Post(order+"/returns", unitsOf(1, 1)).Want(201).Has(`{"amount": 100}`)
	})
}

func TestTheLastUnitGoesOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		for _, rivals := range [][]string{{"/shipments"}, {"/shipments", "/shipments", "/cancellations"}, {"/returns"}} {
			// The second line keeps the order in its status, so only the count can refuse.
			order := orderOfLines(c, recordKinds[rivals[0]], itemLine(1, 100), itemLine(1, 100))
			answers := harness.Together(t, 20, func(i int) *harness.Response { return admin.Post(order+rivals[i%len(rivals)], unitsOf(1, 1)) })
			assert.Equal(t, map[int]int{201: 1, 422: 19}, harness.Statuses(answers), rivals)
		}
	})
}

func TestRecordsHeedVersionsAndLocks(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		for records, status := range recordKinds {
			order := orderOfLines(c, status, itemLine(3, 100))
			version := admin.Get(order).Int("version")
			asRead := admin.With("If-Match", fmt.Sprintf(`"%d"`, version))
			made := asRead.Post(order+records, unitsOf(1, 1)).Want(201).Location()
			asRead.Post(order+records, unitsOf(1, 1)).Problem(412, "precondition-failed").Has(harness.M{"current_version": version + 1})
			admin.Post(order+records, withMember(unitsOf(1, 1), "version", version)).Problem(409, "conflict")
			if records != "/cancellations" {
				asRead.Post(made+"/reversal", nil).Problem(412, "precondition-failed")
			}

			lease := admin.Post(fmt.Sprint("/locks/order:", harness.ID(order)), `{"ttl_ms": 600000}`).Want(201)
			admin.Post(order+records, unitsOf(1, 1)).Problem(409, "locked")
			admin.With("Lock-Token", lease.Str("token")).Post(order+records, unitsOf(1, 1)).Want(201)
		}
	})
}

func TestADryRunShowsTheRecordAndStoresNothing(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for records, status := range recordKinds {
			keyed, order := c.Admin().Keyed(), orderOfLines(c, status, itemLine(2, 600), lineOfKind("tax", 101))
			before := keyed.Get(order).Body
			const dry = `{"lines": [{"id": 1, "quantity": 2}], "dry_run": true}`
			c.Admin().Post(order+records, dry).Want(200)
			shown := keyed.Post(order+records, dry).Want(200).Has(`{"id": 0}`)
			wantUnitsLeft(t, keyed.Post(order+records, withMember(unitsOf(1, 3), "dry_run", true)), 1, 2)
			keyed.Post(order+records, `{"lines": [{"id": 1, "quantity": 2}], "dry_run": true, "version": 1}`).Problem(409, "conflict")
			assert.Equal(t, before, keyed.Get(order).Body)
			assert.Empty(t, keyed.All(order+records))

			made := keyed.Post(order+records, `{"lines": [{"id": 1, "quantity": 2}]}`).Want(201)
			assert.Equal(t, made.Value("lines"), shown.Value("lines"))
			if records != "/shipments" {
				shown.Has(`{"amount": 1301, "tax": 101}`)
			}
		}
	})
}

func TestBadRecordsAreRefusedByName(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin().Keyed()
		order := orderOfLines(c, "paid", itemLine(2, 100), lineOfKind("shipping", 50), lineOfKind("discount", -10), lineOfKind("tax", 5))
		for records := range recordKinds {
			for body, pointer := range map[string]string{
				`{"lines": []}`: "/lines", `{"lines": null}`: "/lines",
				`{"lines": [{"id": 1}]}`:                                     "/lines/0/quantity",
				`{"lines": [{"id": 1, "quantity": 0}]}`:                      "/lines/0/quantity",
				`{"lines": [{"id": 1, "quantity": -1}]}`:                     "/lines/0/quantity",
				`{"lines": [{"quantity": 1}]}`:                               "/lines/0/id",
				`{"lines": [{"id": 9, "quantity": 1}]}`:                      "/lines/0/id",
				`{"lines": [{"id": 3, "quantity": 1}]}`:                      "/lines/0/id",
				`{"lines": [{"id": 4, "quantity": 1}]}`:                      "/lines/0/id",
				`{"lines": [{"id": 1, "quantity": 1}], "external_id": "\t"}`: "/external_id",
			} {
				admin.Post(order+records, body).Invalid(pointer)
			}
			admin.Post("/orders/99999999"+records, firstUnit).Problem(404, "not-found")
		}
		admin.Post(order+"/shipments", unitsOf(1, 1, 2, 1)).Invalid("/lines/1/id")
		for _, link := range []string{"javascript:alert(1)", "dhl.example/1", "https://", "ftp://dhl.example"} {
			admin.Post(order+"/shipments", harness.M{"tracking_url": link}).Invalid("/tracking_url")
		}
		admin.Post(order+"/cancellations", nil).Invalid("/lines")
		admin.Post(order+"/cancellations", withMember(unitsOf(1, 1), "amount", 1)).Invalid("/amount")
		admin.Post(order+"/cancellations", withMember(unitsOf(1, 1), "reason", strings.Repeat("x", 2001))).Invalid("/reason")
		admin.Post(order+"/returns", nil).Invalid("/lines")
		admin.Post(order+"/returns", withMember(unitsOf(1, 1), "amount", -1)).Invalid("/amount")
		assert.Equal(t, 4, admin.Get(order).Int("version"))
	})
}

func TestReadingRecords(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, name := c.Admin(), harness.Unique("ada")
		ada, order := c.Customer(name), c.Order("paid", harness.M{"customer_id": name, "lines": []harness.M{itemLine(9, 100)}})
		other := orderOfLines(c, "paid", itemLine(9, 100))
		for _, records := range []string{"/shipments", "/cancellations", "/returns"} {
			text := map[bool]string{true: "tracking", false: "reason"}[records == "/shipments"]
			admin.Post(other+records, unitsOf(1, 1)).Want(201)
			first := admin.Post(order+records, withMember(unitsOf(1, 1), text, "=secret")).Want(201)
			second := admin.Post(order+records, unitsOf(1, 1)).Want(201)
			ids := func(who harness.Client, list string) []int { return harness.Ints(who.All(list), "id") }
			both, ofOrder := []int{second.Int("id"), first.Int("id")}, fmt.Sprint(records, "?order_id=", harness.ID(order))

			assert.Equal(t, both, ids(admin, order+records+"?limit=1"))
			assert.Equal(t, both, ids(admin, ofOrder))
			assert.Equal(t, both, ids(ada, records))
			assert.Empty(t, ids(ada, fmt.Sprint(records, "?order_id=", harness.ID(other))))
			assert.Equal(t, both[:1], ids(admin, ofOrder+"&from="+url.QueryEscape(second.Str("created_at"))))
			assert.Equal(t, both[1:], ids(admin, ofOrder+"&until="+url.QueryEscape(second.Str("created_at"))))
			admin.Get(fmt.Sprint(other, records, "/", first.Int("id"))).Problem(404, "not-found")

			rows := strings.Split(strings.TrimSpace(admin.Get(ofOrder+"&format=csv").Want(200).Body), "\n")
			require.Len(t, rows, 3)
			assert.Contains(t, rows[0], ","+text+",")
			assert.Contains(t, rows[2], ",'=secret,")
			for _, read := range []string{first.Location(), order + records, records + "?format=csv", records + "?format=ndjson"} {
				body := ada.Get(read).Want(200).Body
				assert.NotContains(t, body, "reason", read)
				assert.Equal(t, text == "tracking", strings.Contains(body, "secret"), read)
			}
		}
		shipment := admin.All(order + "/shipments")[0].Int("id")
		admin.Post(fmt.Sprint(order, "/returns/", shipment, "/reversal"), nil).Problem(404, "not-found")
	})
}

func TestARecordOfAThousandLines(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		lines, pairs := []harness.M{lineOfKind("discount", -12345)}, []int{}
		for id := 2; id <= 1000; id++ {
			lines, pairs = append(lines, itemLine(2, id)), append(pairs, id, 1)
		}
		admin, order := c.Admin().Unchecked(), orderOfLines(c, "paid", lines...)
		cancelled := admin.Post(order+"/cancellations", unitsOf(pairs...)).Want(201).Int("amount")
		admin.Keyed().Post(order+"/shipments", nil).Want(201)
		returned := admin.Post(order+"/returns", unitsOf(pairs...)).Want(201).Int("amount")
		admin.Get(order).Has(harness.M{"status": "shipped", "total": cancelled + returned, "refund_due": cancelled + returned})
	})
}

func TestTheDatabaseRefusesTooManyUnits(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		c.Order("delivered")
		assert.Zero(t, c.QueryInt(`SELECT count(*) FROM line_units`), "plain transitions write nothing there")
		order := orderOfLines(c, "paid", itemLine(3, 100), lineOfKind("fee", 10))
		c.Admin().Post(order+"/shipments", unitsOf(1, 1)).Want(201)
		c.Admin().Post(order+"/cancellations", unitsOf(1, 1, 2, 1)).Want(201)
		for _, change := range []string{
			`shipped = shipped + 2 WHERE line_id = 1`, `cancelled = cancelled + 2 WHERE line_id = 1`, `returned = returned + 2 WHERE line_id = 1`,
			`returned = returned - 1 WHERE line_id = 1`, `returned = returned + 1 WHERE line_id = 2`,
		} {
			_, err := c.SQL().ExecContext(t.Context(), `UPDATE line_units SET `+change)
			require.Error(t, err, change)
			assert.Contains(t, strings.ToLower(err.Error()), "check constraint", change)
		}
	})
}

func TestVerifyRecountsEveryLine(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		// Each damage goes to an order of its own, which has 3 of 9 units shipped, 2 cancelled and 1 returned.
		const record = `UPDATE fulfillment_records SET `
		inLines := func(old, changed string) string {
			return fmt.Sprintf(`UPDATE orders SET lines = replace(lines, '%s', '%s') WHERE id = ?`, old, changed)
		}
		damages := [][2]string{
			{inLines(`"shipped":3`, `"shipped":4`), "line 1 has 4 shipped, but its shipments sum to 3"},
			{inLines(`"shipped":3`, `"shipped":2`), "line 1 has 2 shipped, 2 cancelled and 1 returned, but its records sum to 3, 2 and 1"},
			{inLines(`"shipped":3`, `"shipped":8`), "line 1 has 8 shipped, 2 cancelled and 1 returned, which cannot be"},
			{inLines(`"cancelled":2`, `"cancelled":1`), "line 1 has 3 shipped, 1 cancelled and 1 returned, but its records"},
			{inLines(`"returned":1`, `"returned":2`), "line 1 has 3 shipped, 2 cancelled and 2 returned, but its records"},
			{`UPDATE orders SET amount_cancelled = 201 WHERE id = ?`, "amount_cancelled is 201, but its cancellations sum to 200"},
			{record + `reversed_at = 1 WHERE kind = 'return' AND order_id = ?`, "amount_returned is 100, but its returns sum to 0"},
			{record + `tax = 1 WHERE kind = 'return' AND order_id = ?`, `return \d+ has the amount 100 and the tax 1`},
			{record + `lines = '[{"id":7,"quantity":3}]' WHERE kind = 'shipment' AND order_id = ?`, `shipment \d+ names line 7`},
			{record + `kind = 'gift' WHERE kind = 'shipment' AND order_id = ?`, `record \d+ is of the unknown kind "gift"`},
			{`DELETE FROM line_units WHERE order_id = ?`, "line 1 .* but line_units has 0, 0 and 0"},
			{`UPDATE line_units SET worth_gone = 5 WHERE order_id = ?`, "line 1 has lost a worth of 300"},
		}
		for range damages {
			order := orderOfLines(c, "paid", itemLine(9, 100))
			c.Admin().Post(order+"/shipments", unitsOf(1, 3)).Want(201)
			c.Admin().Post(order+"/cancellations", unitsOf(1, 2)).Want(201)
			c.Admin().Post(order+"/returns", unitsOf(1, 1)).Want(201)
		}
		requireVerified(t, c)
		for i, damage := range damages {
			c.Exec(damage[0], i+1)
		}
		result := c.Run("verify")
		assert.Equal(t, 1, result.Code)
		for i, damage := range damages {
			assert.Regexp(t, fmt.Sprintf("(?m)^order %d: %s", i+1, damage[1]), result.Stdout)
		}
	})
}
