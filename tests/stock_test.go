package tests

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var _ = addRoutes(map[string]routeRow{
	"GET /stock":                  {"/stock", "", readers + " warehouse"},
	"DELETE /stock":               {"/stock?sku=$trackedSKU", "", "backend warehouse"},
	"POST /stock/adjustments":     {"/stock/adjustments", `{"items": [{"sku": "any", "delta": 1}]}`, "backend warehouse"},
	"GET /stock/adjustments":      {"/stock/adjustments", "", readers + " warehouse"},
	"GET /stock/adjustments/{id}": {"/stock/adjustments/$adjustment", "", readers + " warehouse"},
	"GET /stock/movements":        {"/stock/movements?sku=$trackedSKU", "", readers + " warehouse"},
	"GET /stock/reservations":     {"/stock/reservations?sku=$trackedSKU", "", readers + " warehouse"},
}, map[string]func(*scene) string{
	"trackedSKU": func(s *scene) string { return stocked(s.c, 1) },
	"adjustment": func(s *scene) string {
		return s.create(s.c.Admin(), "/stock/adjustments", `{"items": [{"sku": "any", "delta": 1}]}`)
	},
})

func adjustStock(c *harness.Cluster, items ...harness.M) *harness.Response {
	return c.As("warehouse").Keyed().Post("/stock/adjustments", harness.M{"items": items})
}

func countStock(c *harness.Cluster, sku string, count int) {
	adjustStock(c, harness.M{"sku": sku, "count": count}).Want(201)
}

// stocked returns a new SKU with so many on hand.
func stocked(c *harness.Cluster, count int) string {
	sku := harness.Unique("sku")
	countStock(c, sku, count)
	return sku
}

func skuLine(sku string, quantity int) harness.M {
	return harness.M{"sku": sku, "name": "Mug", "quantity": quantity, "unit_price": 100}
}

func skuOrder(c *harness.Cluster, status string, lines ...harness.M) string {
	return c.Order(status, harness.M{"lines": lines})
}

func wantStock(t *testing.T, c *harness.Cluster, sku string, onHand, reserved int) {
	t.Helper()
	levels := c.Admin().All("/stock?sku=" + url.QueryEscape(sku))
	require.Len(t, levels, 1)
	levels[0].Has(harness.M{"on_hand": onHand, "reserved": reserved, "available": onHand - reserved})
}

func TestStockFollowsAnOrderFromCheckoutToShipping(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, sku := c.Admin(), stocked(c, 5)
		order := skuOrder(c, "cart", skuLine(sku, 2), skuLine(harness.Unique("untracked"), 900), skuLine(sku, 1))
		wantStock(t, c, sku, 5, 0)
		admin.Post(order+"/apply/checkout", nil).Want(200)
		wantStock(t, c, sku, 5, 3)
		admin.Get("/stock/reservations?sku=" + sku).Has(harness.M{"data": []harness.M{{"order_id": harness.ID(order), "quantity": 3}}})
		admin.Post(order+"/apply/pay", nil).Want(200)
		wantStock(t, c, sku, 5, 3)
		admin.Post(order+"/apply/ship", nil).Want(200)
		admin.Post(order+"/apply/deliver", nil).Want(200)
		wantStock(t, c, sku, 2, 0)
		assert.Empty(t, admin.All("/stock/reservations?sku="+sku))
		admin.Get("/stock/movements?sku=" + sku).Has(harness.M{"data": []harness.M{
			{"kind": "shipment", "delta": -3, "on_hand": 2, "order_id": harness.ID(order), "actor": "admin", "adjustment_id": nil},
			{"kind": "count", "delta": 5, "on_hand": 5, "order_id": nil, "actor": "test-warehouse"},
		}})
	})
}

func TestAStockCheckoutIsRefusedWhole(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		short, plenty := stocked(c, 108), stocked(c, 5)
		order := skuOrder(c, "cart", skuLine(short, 97), skuLine(plenty, 1), skuLine(short, 23))
		c.Admin().Get(order).Has(`{"transitions": [{"name": "checkout", "blockers": []}]}`)
		c.Admin().Post(order+"/apply/checkout", nil).Problem(409, "transition-blocked").Has(harness.M{
			"current_status": "cart",
			"blockers":       []harness.M{{"code": "out_of_stock", "items": []harness.M{{"sku": short, "wanted": 120, "available": 108}}}},
		})
		wantStock(t, c, short, 108, 0)
		wantStock(t, c, plenty, 5, 0)
		countStock(c, short, 120)
		c.Admin().Post(order+"/apply/checkout", nil).Want(200).Has(`{"version": 2}`)
		wantStock(t, c, short, 120, 120)
	})
}

func TestShippingIsNeverRefusedForStock(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for _, counted := range []int{4, 1} {
			sku := stocked(c, 4)
			orders := []string{skuOrder(c, "paid", skuLine(sku, 3)), skuOrder(c, "paid", skuLine(sku, 1))}
			countStock(c, sku, counted)
			wantStock(t, c, sku, counted, 4)
			c.Admin().Post(skuOrder(c, "cart", skuLine(sku, 1))+"/apply/checkout", nil).Problem(409, "transition-blocked")
			for _, order := range orders {
				c.Admin().Post(order+"/apply/ship", nil).Want(200)
			}
			wantStock(t, c, sku, counted-4, 0)
		}
	})
}

func TestAStockAdjustmentIsAllOrNothing(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		sku, fresh := stocked(c, 5), harness.Unique("sku")
		start := harness.M{"sku": fresh, "delta": 7, "expected": 0}
		adjustStock(c, start, harness.M{"sku": sku, "count": 9, "expected": 4}).Problem(409, "conflict").
			Has(harness.M{"current": harness.M{"sku": sku, "on_hand": 5}})
		adjustStock(c, start, harness.M{"sku": sku, "delta": -6}).Problem(422, "quantity-out-of-range")
		adjustStock(c, start, harness.M{"sku": sku, "delta": 1<<53 - 1}).Problem(422, "quantity-out-of-range")
		assert.Empty(t, c.Admin().All("/stock?sku="+fresh))

		made := adjustStock(c, start, harness.M{"sku": sku, "count": 9, "expected": 5}).Want(201).Has(harness.M{"items": []harness.M{
			{"sku": fresh, "count": nil, "delta": 7, "on_hand": 7, "version": 1}, {"sku": sku, "count": 9, "delta": 4, "on_hand": 9, "version": 2},
		}})
		assert.JSONEq(t, made.Body, c.Admin().Get(made.Location()).Body)
		countStock(c, sku, 9)
		c.Admin().Get("/stock?sku=" + sku).Has(`{"data": [{"on_hand": 9, "version": 2}]}`)
		assert.Len(t, c.Admin().All("/stock/movements?sku="+sku), 2, "a count that changes nothing is no movement")
	})
}

func TestAStockAdjustmentHappensOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		admin, sku, id := c.Admin(), harness.Unique("sku"), harness.Unique("delivery")
		send := func(id string, item harness.M) *harness.Response {
			return admin.Post("/stock/adjustments", harness.M{"external_id": id, "reason": "Pallet 7", "items": []harness.M{item}})
		}
		answers := harness.Together(t, 10, func(int) *harness.Response { return send(id, harness.M{"sku": sku, "delta": 3, "expected": 0}) })
		assert.Equal(t, map[int]int{201: 1, 200: 9}, harness.Statuses(answers))
		send(id+" ", harness.M{"sku": sku, "delta": 3}).Want(200)
		for _, other := range []harness.M{{"sku": sku, "delta": 4}, {"sku": sku, "count": 3}, {"sku": sku + "x", "delta": 3}} {
			send(id, other).Problem(409, "duplicate")
		}
		admin.Post("/stock/adjustments", harness.M{"items": []harness.M{{"sku": sku, "delta": 3}}}).Invalid("")
		wantStock(t, c, sku, 3, 0)
		admin.Get("/stock/movements?sku=" + sku).Has(`{"data": [{"kind": "delta", "reason": "Pallet 7"}]}`)
		assert.Len(t, admin.All("/stock/adjustments?external_id="+id), 1)
	})
}

func TestBadStockRequestsNameTheirFault(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		admin := c.Admin().Keyed()
		for items, pointer := range map[string]string{
			`[]`:                                     "/items",
			`[{"count": 1}]`:                         "/items/0/sku",
			`[{"sku": " ", "count": 1}]`:             "/items/0/sku",
			`[{"sku": 7, "count": 1}]`:               "/items/0/sku",
			`[{"sku": "a"}]`:                         "/items/0",
			`[{"sku": "a", "count": 1, "delta": 1}]`: "/items/0",
			`[{"sku": "a", "count": -1}]`:            "/items/0/count",
			`[{"sku": "a", "count": 1.5}]`:           "/items/0/count",

			`[{"sku": "a", "delta": -9223372036854775808}]`:         "/items/0/delta",
			`[{"sku": "a", "count": 1}, {"sku": "a ", "count": 2}]`: "/items/1/sku",
			`[` + strings.Repeat(`{"sku": "a"},`, 1000) + `{}]`:     "/items",
		} {
			admin.Post("/stock/adjustments", `{"items": `+items+`}`).Invalid(pointer)
		}
		for _, list := range []string{"/stock?available_below=few", "/stock?sku=a&sku=%00", "/stock?sku=a&sku=b&x=1", "/stock/reservations"} {
			admin.Get(list).Invalid("")
		}
		admin.Delete("/stock").Invalid("")
		admin.Delete("/stock?sku="+harness.Unique("sku")).Problem(404, "not-found")
	})
}

func TestStockTakesSKUsAsPeoplePasteThem(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		sku := "007" + harness.Unique("É/%_ +")
		countStock(c, "\ufeff"+sku+"\r\n", 5)
		skuOrder(c, "paid", skuLine(" "+sku, 1), skuLine(sku+"\u00a0", 2), skuLine(sku[2:], 9), skuLine(strings.ToUpper(sku), 9))
		wantStock(t, c, sku+" ", 5, 3)
		assert.Equal(t, []string{sku}, harness.Strs(c.Admin().All("/stock?q="+url.QueryEscape(strings.ToLower(sku[:len(sku)-1]))), "sku"))
	})
}

func TestStockListsFilterAndExport(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		p := harness.Unique("sku")
		countStock(c, p+"a", 1)
		countStock(c, p+"b", 5)
		countStock(c, p+"c", 9)
		skuOrder(c, "paid", skuLine(p+"c", 8))
		found := func(query string) []string { return harness.Strs(c.Admin().All("/stock?limit=2&"+query), "sku") }
		assert.Equal(t, []string{p + "a", p + "b", p + "c"}, found("q="+p))
		assert.Equal(t, []string{p + "a", p + "c"}, found("available_below=5&q="+p))
		assert.Equal(t, []string{p + "a", p + "b"}, found("sku="+p+"b&sku="+p+"a+&sku="+p))
		assert.Empty(t, found("q="+p[:len(p)-1]+"_"))
		assert.Equal(t, "sku,on_hand,reserved,available,version\n"+p+"c,9,8,1,2\n", c.Admin().Get("/stock?format=csv&sku="+p+"c").Body)
	})
}
