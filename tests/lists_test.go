package tests

import (
	"encoding/csv"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestOrderFilters(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer, reference := harness.Unique("c"), harness.Unique("a&b %_'")
		mine := harness.M{"customer_id": customer}
		first, second := harness.ID(c.Order("cart", mine)), c.Admin().Get(c.Order("paid", mine))
		third := harness.ID(c.Order("cart", mine, harness.M{"reference": reference}))
		middle, err := time.Parse(time.RFC3339, second.Str("created_at"))
		require.NoError(t, err)
		at := func(shift time.Duration) string {
			return url.QueryEscape(middle.Add(shift).In(time.FixedZone("", 2*60*60)).Format(time.RFC3339Nano))
		}

		for query, ids := range map[string][]int{
			"limit=1":                         {third, second.Int("id"), first},
			"status=cart":                     {third, first},
			"status=shipped":                  {},
			"status=paid,cart":                {third, second.Int("id"), first},
			"status=paid,%20shipped,paid":     {second.Int("id")},
			"fulfillment=none":                {third, second.Int("id"), first},
			"fulfillment=partial&status=paid": {},
			"attention=refund_due":            {},
			"from=" + at(0):                   {third, second.Int("id")},
			"until=" + at(0):                  {first},

			"reference=" + url.QueryEscape(reference): {third},
			"reference=%25":                                      {},
			"attention=true":                                     {},
			"created_after=" + at(time.Microsecond):              {third},
			"created_before=" + at(-time.Microsecond):            {first},
			"status=paid&created_after=" + at(-time.Microsecond): {second.Int("id")},
		} {
			require.Equal(t, ids, harness.Ints(c.Admin().All("/orders?customer_id="+customer+"&"+query), "id"), query)
		}
		c.Admin().Get("/orders?limit=3&customer_id=" + customer).Has(`{"next_cursor": null}`)
	})
}

func TestBadListQueriesAreRefusedByName(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for _, query := range []string{
			"colour=red", "Status=cart", "status=cart&status=paid", "limit=0", "limit=501", "limit=ten", "cursor=nonsense",
			"format=xml", "attention=perhaps", "created_after=yesterday", "customer_id=%00", "reference=%ff",
			"status=canceled", "status=paid,", "status=", "fulfillment=some", "from=soon", "until=2027-02-30", "time_zone=Mars", "time_zone=Local",
			"q=" + strings.Repeat("a+", 17),
		} {
			name, _, _ := strings.Cut(query, "=")
			require.Contains(t, c.Admin().Get("/orders?"+query).Invalid("").Str("detail"), name)
		}
		c.Admin().Get("/articles?status=cart").Invalid("")
	})
}

// plant creates n orders for a new customer, and returns the customer and the orders' ids from high to low.
func plant(t *testing.T, c *harness.Cluster, n int) (customer string, ids []int) {
	t.Helper()
	const writers = 10
	customer = harness.Unique("c")
	ids = slices.Concat(harness.Together(t, writers, func(int) (ids []int) {
		for range n / writers {
			ids = append(ids, c.Admin().Unchecked().Post("/orders", harness.M{"currency": "EUR", "customer_id": customer}).Want(201).Int("id"))
		}
		return ids
	})...)
	slices.Sort(ids)
	slices.Reverse(ids)
	return customer, ids
}

func TestPagesHoldEachRowOnceWhileMoreArrive(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		_, ids := plant(t, c, 250)
		c.Exec("UPDATE orders SET created_at = (SELECT min(created_at) FROM orders)")
		require.Len(t, c.Admin().Get("/orders").Items("data"), 50)
		require.Len(t, c.Admin().Get("/orders?limit=500").Items("data"), 250)

		page := c.Admin().Get("/orders?limit=7").Want(200)
		seen := harness.Ints(page.Items("data"), "id")
		for page.Value("next_cursor") != nil {
			c.Order("cart")
			page = c.Admin().Get("/orders?limit=7&cursor=" + page.Str("next_cursor")).Want(200)
			seen = append(seen, harness.Ints(page.Items("data"), "id")...)
		}
		require.Equal(t, ids, seen)
	})
}

func TestAnExportHoldsTheWholeFilteredList(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := harness.Shared(t, setup)
		customer, ids := plant(t, c, 510) // more than the largest page
		list := "/orders?customer_id=" + customer
		rows := c.Admin().Unchecked().All(list + "&limit=500")
		require.ElementsMatch(t, ids, harness.Ints(rows, "id"))

		lines := slices.Collect(strings.Lines(c.Admin().Get(list + "&format=ndjson").Want(200).Body))
		table := readCSV(t, c.Admin().Get(list+"&format=csv"))
		require.Len(t, lines, len(rows))
		require.Len(t, table, len(rows))
		for i, row := range rows {
			require.JSONEq(t, row.Body, lines[i])
			require.Equal(t, strconv.Itoa(row.Int("id")), table[i]["id"])
		}
	})
}

func TestTextInCSVNeverBecomesAFormula(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for text, formula := range map[string]bool{
			"=1+1": true, "+1": true, "-1": true, "@SUM(A1)": true, "\t=1": true, "  =1": true, "a,\"b\"\n=1": false, "Zoë": false,
		} {
			customer := text + harness.Unique("")
			c.Order("cart", harness.M{"customer_id": customer})
			table := readCSV(t, c.Admin().Get("/orders?format=csv&customer_id="+url.QueryEscape(customer)))
			if formula {
				customer = "'" + customer
			}
			require.Len(t, table, 1)
			require.Equal(t, customer, table[0]["customer_id"])
			require.Equal(t, "2400", table[0]["total"])
		}
	})
}

// readCSV returns the rows of an export, each by column name.
func readCSV(t *testing.T, export *harness.Response) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(export.Want(200).Body)).ReadAll()
	require.NoError(t, err)
	require.NotEmpty(t, records, "no header")
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}
