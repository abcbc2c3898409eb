package tests

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var _ = addRoutes(map[string]routeRow{"GET /reports/daily": {"/reports/daily", "", readers}}, nil)

// dailyReport returns each row as one line.
func dailyReport(c *harness.Cluster, query string) (rows []string) {
	for _, row := range c.As("reader").All("/reports/daily?" + query) {
		rows = append(rows, fmt.Sprintf("%s %s %s %d %d %d %d", row.Str("day"), row.Str("currency"), row.Str("provider"),
			row.Int("payments"), row.Int("amount_paid"), row.Int("refunds"), row.Int("amount_refunded")))
	}
	return rows
}

func paidAt(c *harness.Cluster, provider, currency string, amount int, at string) (payment string) {
	return c.Admin().Post(c.Order("pending_payment", harness.M{"currency": currency})+"/payments", harness.M{
		"provider": provider, "external_id": harness.Unique("tx"), "amount": amount, "currency": currency, "occurred_at": at,
	}).Want(201).Location()
}

func TestTheDailyReportFollowsTheClocksOfItsZone(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		require.Empty(t, dailyReport(c, ""))
		// In Berlin, 29 March had 23 hours and 25 October had 25.
		paidAt(c, "bank", "EUR", 1, "2026-03-28T23:59:59.999999+01:00")
		paidAt(c, "bank", "EUR", 20, "2026-03-29T00:00:00+01:00")
		typed := paidAt(c, "bank", "EUR", 300, "2026-03-29T23:59:59+02:00")
		paidAt(c, "cash", "EUR", 5, "2026-03-29T12:00:00Z")
		paidAt(c, "bank", "JPY", 7, "2026-03-29T12:00:00Z")
		paidAt(c, "bank", "EUR", 400, "2026-03-30T00:00:00+02:00")
		late := paidAt(c, "bank", "EUR", 50, "2026-10-25T23:30:00+01:00")
		c.Admin().Keyed().Post(late+"/refunds", harness.M{"amount": 9, "occurred_at": "2026-10-26T00:00:00+01:00"}).Want(201)
		c.Exec(`UPDATE payments SET provider = ' Bank' WHERE id = ?`, harness.ID(typed)) // as the release before could store it

		berlin := []string{
			"2026-03-28 EUR bank 1 1 0 0",
			"2026-03-29 EUR bank 2 320 0 0", "2026-03-29 EUR cash 1 5 0 0", "2026-03-29 JPY bank 1 7 0 0",
			"2026-03-30 EUR bank 1 400 0 0", "2026-10-25 EUR bank 1 50 0 0", "2026-10-26 EUR bank 0 0 1 9",
		}
		for query, want := range map[string][]string{
			"": berlin, "&limit=1": berlin, "&limit=2&from=0001-01-01&until=9999-12-31": berlin,
			"&from=2026-03-29&until=2026-03-30": berlin[1:4], "&from=2026-04-01&until=2026-10-25": nil,
			"&from=2026-03-29T12:00:01Z&until=2026-03-29T22:00:00Z": {"2026-03-29 EUR bank 1 300 0 0"},
		} {
			assert.Equal(t, want, dailyReport(c, "time_zone=Europe/Berlin"+query), query)
		}
		assert.Equal(t, []string{"2026-10-25 EUR bank 1 50 1 9"}, dailyReport(c, "from=2026-10-01"))
		assert.Equal(t, "320", readCSV(t, c.Admin().Get("/reports/daily?format=csv&time_zone=Europe/Berlin"))[1]["amount_paid"])
		c.Admin().Get("/reports/daily?time_zone=Berlin").Invalid("")
	})
}

func TestAReversalLeavesAClosedMonthAsItWas(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		wrong, right := paidAt(c, "bank", "EUR", 1000, "2026-03-02T12:00:00Z"), paidAt(c, "bank", "EUR", 2000, "2026-03-02T12:00:00Z")
		refund := func(payment string, amount int) string {
			body := harness.M{"amount": amount, "occurred_at": "2026-03-03T12:00:00Z"}
			return c.Admin().Keyed().Post(payment+"/refunds", body).Want(201).Location()
		}
		refund(wrong, 10)
		mistyped := refund(right, 200)
		march := []string{"2026-03-02 EUR bank 2 3000 0 0", "2026-03-03 EUR bank 0 0 2 210"}
		require.Equal(t, march, dailyReport(c, ""))

		for _, thing := range []string{wrong, mistyped} {
			c.Admin().Post(thing+"/reversal", harness.M{"reason": "mistake"}).Want(201)
		}
		require.Equal(t, march, dailyReport(c, "until=2026-04-01"))
		since := map[string]int{} // summed, as midnight may pass between the two reversals
		for _, row := range c.Admin().All("/reports/daily?from=2026-04-01") {
			for _, column := range []string{"payments", "amount_paid", "refunds", "amount_refunded"} {
				since[column] += row.Int(column)
			}
		}
		require.Equal(t, map[string]int{"payments": -1, "amount_paid": -1000, "refunds": -2, "amount_refunded": -210}, since)
	})
}

func TestLibreOfficeReadsTheReportsDaysAsDates(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: []harness.Setup{harness.SQLite}}, func(t *testing.T, c *harness.Cluster) {
		paidAt(c, "bank", "EUR", 1205, "2026-03-02T23:30:00Z")
		rows := openInCalc(t, c.Admin().Get("/reports/daily?format=xlsx&time_zone=Asia/Tokyo"))
		require.Len(t, rows, 1)
		assert.Equal(t, sheetCell{Type: "date", Shown: []string{"2026-03-03"}}, rows[0]["day"])
		assert.Equal(t, "12.05", rows[0]["amount_paid"].Value)
		assert.Equal(t, "1", rows[0]["payments"].Value)
	})
}

func TestTheSupportPageDoesWhatItSays(t *testing.T) {
	_, _, run := newUser(t)
	block := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(readFile(t, harness.Root(t), "docs/support.md"))
	require.Contains(t, block[1], "/notes")
	replay(t, run, block[1])
}
