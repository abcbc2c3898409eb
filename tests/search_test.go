package tests

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func search(c *harness.Cluster, text string) []int {
	return harness.Ints(c.Admin().All("/orders?q="+url.QueryEscape(text)), "id")
}

//nolint:gosmopolitan // names in other scripts are the point
func TestSearchFindsAnOrderAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		order := func(customer, reference string, contact harness.M) int {
			return harness.ID(c.Order("cart", harness.M{"customer_id": customer, "reference": reference, "contact": contact}))
		}
		zoe := order("cus_Ab9", "#K-2041", harness.M{
			"name": "Zoë Müller", "email": "Zoe.Mueller+shop@example.com", "phone": "+49 (0)30 555-0199",
			"shipping_address": harness.M{"name": "Søren Straße", "postal_code": "SW9A 8AA", "city": "Berlin"},
		})
		lukasz := order("guest", "W_77%", harness.M{
			"name": "Łukasz O’Brien-Müller", "email": "lukasz@example.org", "phone": "06 98 76 54 32",
			"billing_address": harness.M{"name": "山田太郎", "postal_code": "94107-6655", "phone": "+14155550123"},
		})
		for text, ids := range map[string][]int{
			"zoe muller": {zoe}, "MÜLLER, zoë": {zoe}, "Zoe\u0308": {zoe}, " mul ": {lukasz, zoe}, "z": {zoe}, "soren STRASSE": {zoe},
			"lukasz": {lukasz}, "o'brien": {lukasz}, "obrien": {lukasz}, "brien": {lukasz}, "山田": {lukasz}, "太郎": {lukasz},
			"zoe.mueller+shop@example.com": {zoe}, "example": {lukasz, zoe}, "@example.org": {lukasz},
			"+49305550199": {zoe}, "030 5550199": {zoe}, "0049 30 555 01 99": {zoe}, "555-0199": {zoe}, "+49 (0)30 555-0199": {zoe},
			"0698765432": {lukasz}, "+33 6 98 76 54 32": {lukasz}, "(415) 555-0123": {lukasz},
			"sw9a8aa": {zoe}, "SW9A 8AA": {zoe}, "94107": {lukasz}, "94107 6655": {lukasz},
			"#k-2041": {zoe}, "K2041": {zoe}, "CUS_ab9": {zoe}, "w_77%": {lukasz}, "ｇｕｅｓｔ": {lukasz},
			fmt.Sprint("#", zoe, " zoe"): {zoe}, fmt.Sprint(lukasz, " guest"): {lukasz}, " ": {lukasz, zoe},
			"uller": {}, "zoe lukasz": {}, "berlin": {}, "%": {}, "_": {}, "' OR 1=1 --": {}, "99999999999999999999": {},
		} {
			assert.Equal(t, ids, search(c, text), text)
		}
		plain := harness.ID(c.Order("cart", harness.M{"customer_id": nil}))
		require.Contains(t, search(c, strconv.Itoa(plain)), plain)
		require.Contains(t, search(c, "#"+strconv.Itoa(plain)), plain)
		require.Contains(t, c.Customer("guest").Get("/orders?q=lukasz").Invalid("").Str("detail"), "not for the role customer")
	})
}

func TestSearchSeesTheLastWrite(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		was, is, paid := harness.Unique("was"), harness.Unique("is"), harness.Unique("tx")
		order := c.Order("pending_payment", harness.M{"contact": harness.M{"name": was}})
		id := []int{harness.ID(order)}
		require.Equal(t, id, search(c, was))

		c.Admin().Post(order+"/payments", harness.M{"provider": "bank", "external_id": paid, "amount": 2400, "currency": "EUR"}).Want(201)
		c.As("support").Patch(order, harness.M{"version": c.Admin().Get(order).Int("version"), "contact": harness.M{"name": is}}).Want(200)
		require.Empty(t, search(c, was))
		require.Equal(t, id, search(c, is))
		require.Equal(t, id, search(c, paid+" "+is))

		typo, tracking := harness.Unique("1Z 99"), harness.Unique("1Z 999")
		shipment := c.Admin().Keyed().Post(order+"/shipments", harness.M{"tracking": typo}).Want(201).Location()
		require.Equal(t, id, search(c, typo))
		c.Admin().Patch(shipment, harness.M{"tracking": tracking}).Want(200)
		require.Empty(t, search(c, typo))
		require.Equal(t, id, search(c, strings.ReplaceAll(tracking, " ", "")))
	})
}

// The shop has several blocks of words, more orders than a search tests one by one, a gap in its ids, and times that are
// out of step with the ids, as after an import. Every search must give what a plain walk through the list gives.
func TestSearchAgreesWithTheListOfALargeShop(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		c.Exec(`WITH RECURSIVE n (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < 7000)
			INSERT INTO orders (id, status, version, customer_id, currency, total, created_at, updated_at, metadata, lines)
			SELECT i + i / 6000 * 1000000, CASE i % 5 WHEN 0 THEN 'cancelled' ELSE 'cart' END, 1,
				CASE WHEN i % 97 = 0 THEN 'rare' WHEN i BETWEEN 1500 AND 1900 THEN 'early' WHEN i % 9 = 0 THEN 'often' ELSE 'usual' END, 'EUR', 0,
				1000000 * CASE WHEN i < 3000 THEN 3000 - i WHEN i % 11 = 0 THEN i % 3000 WHEN i < 4500 THEN 4000 ELSE i END, 0, '{}', '[]'
			FROM n`)
		c.Exec(`INSERT INTO order_words SELECT id / 1024, customer_id, id, '' FROM orders`)
		c.Exec(`INSERT INTO order_words SELECT id / 1024, 'third', id, 'payment:1' FROM orders WHERE id % 3 = 0`)

		admin := c.Admin().Unchecked()
		for _, filter := range []string{"", "&status=cancelled", "&status=cart,cancelled&from=1970-01-01T00:20:00Z&until=1970-01-01T01:50:00Z"} {
			all := readCSV(t, admin.Get("/orders?format=csv"+filter))
			for _, text := range []string{"rare", "ear", "often+third", "third+rare", "rare+often"} {
				want := []int{}
				for _, row := range all {
					id := harness.ID(row["id"])
					if !slices.ContainsFunc(strings.Split(text, "+"), func(word string) bool {
						return !strings.HasPrefix(row["customer_id"], word) && (word != "third" || id%3 != 0)
					}) {
						want = append(want, id)
					}
				}
				assert.Equal(t, want, harness.Ints(admin.All("/orders?limit=40&q="+text+filter), "id"), text+filter)
				assert.Len(t, readCSV(t, admin.Get("/orders?format=csv&q="+text+filter)), len(want), text+filter)
			}
		}
	})
}

func TestOrdersOfTheReleaseBeforeAreFound(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := harness.New(t, setup, harness.Options{})
		harness.LoadFormat1(t, c.DB)
		c.StartAll()
		var known []struct {
			ID   int    `db:"id"`
			Text string `db:"text"`
		}
		require.NoError(t, c.SQL().Select(&known, `SELECT id, reference AS text FROM orders WHERE reference IS NOT NULL
			UNION ALL SELECT max(id), customer_id FROM orders WHERE customer_id IS NOT NULL GROUP BY customer_id
			UNION ALL SELECT order_id, external_id FROM payments WHERE order_id IS NOT NULL AND external_id IS NOT NULL`))
		require.Greater(t, len(known), 5)
		for _, k := range known {
			assert.Contains(t, search(c, k.Text), k.ID, k.Text)
		}
	})
}
