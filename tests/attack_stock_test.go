package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAttackStock(t *testing.T) {
	for name, attack := range map[string]func(*testing.T, *harness.Cluster){
		"a flash sale of ten units to two hundred buyers sells ten": flashSale,
		"carts in opposite orders race their payments":              oppositeCarts,
		"a first count in the middle of a sale misses no order":     countDuringSale,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			harness.Anywhere(t, attack)
		})
	}
}

func flashSale(t *testing.T, c *harness.Cluster) {
	const buyers, units = 200, 10
	sku, backend := stocked(c, units), c.As("backend")
	carts := harness.Together(t, buyers, func(int) string { return skuOrder(c, "cart", skuLine(sku, 1)) })
	answers := harness.Together(t, buyers, func(i int) *harness.Response { return backend.Post(carts[i]+"/apply/checkout", nil) })
	require.Equal(t, map[int]int{200: units, 409: buyers - units}, harness.Statuses(answers))
	var winners []int
	for i, answer := range answers {
		if answer.Status == 200 {
			winners = append(winners, harness.ID(carts[i]))
			continue
		}
		answer.Has(`{"current_status": "cart", "blockers": [{"code": "out_of_stock", "items": [{"wanted": 1, "available": 0}]}]}`)
	}
	wantStock(t, c, sku, units, units)
	assert.ElementsMatch(t, winners, harness.Ints(backend.All("/stock/reservations?sku="+sku), "order_id"))
}

func oppositeCarts(t *testing.T, c *harness.Cluster) {
	const orders = 40
	admin, skus := c.Admin(), []string{stocked(c, 100), stocked(c, 100)}
	harness.Together(t, orders, func(i int) string {
		first, second := skus[i%2], skus[1-i%2]
		order := skuOrder(c, "cart", skuLine(first, 1), skuLine(second, 1))
		harness.Together(t, 3, func(step int) (answer *harness.Response) {
			send := []func() *harness.Response{
				func() *harness.Response { return admin.Post(order+"/apply/checkout", nil) },
				func() *harness.Response { return payByBank(c, order, 200) },
				func() *harness.Response {
					return admin.Keyed().Post("/stock/adjustments",
						harness.M{"items": []harness.M{{"sku": second, "delta": 2}, {"sku": first, "delta": 2}}})
				},
			}[step]
			// A write that waits for the two SKUs can hold its order's lock for longer than the other write waits.
			harness.Eventually(t, "the order's lock is free", func() bool {
				answer = send()
				return answer.Status != 409 || answer.Code() != "locked"
			})
			return answer.Want(200, 201)
		})
		if i < orders/4 {
			admin.Post(order+"/apply/ship", nil).Want(200)
		}
		return order
	})
	for _, sku := range skus {
		wantStock(t, c, sku, 100+2*orders-orders/4, orders-orders/4)
	}
}

func countDuringSale(t *testing.T, c *harness.Cluster) {
	admin := c.Admin()
	count := func(sku string) *harness.Response {
		return admin.Keyed().Post("/stock/adjustments", harness.M{"items": []harness.M{{"sku": sku, "count": 1000}}}).Want(201)
	}
	for range 5 {
		sku := harness.Unique("sku")
		// Every second order checks out, with 1 unit. The others, with 30, are cancelled.
		orders := harness.Together(t, racers, func(i int) string {
			return skuOrder(c, []string{"cart", "paid"}[i%2], skuLine(sku, []int{1, 30}[i%2]))
		})
		harness.Together(t, racers+2, func(i int) *harness.Response {
			switch i {
			case racers:
				return count(sku)
			case racers + 1:
				admin.Delete("/stock?sku="+sku).Want(204, 404)
				return count(sku)
			}
			return admin.Post(orders[i]+[]string{"/apply/checkout", "/apply/cancel"}[i%2], nil).Want(200)
		})
		wantStock(t, c, sku, 1000, racers/2)
		assert.Len(t, admin.All("/stock/reservations?sku="+sku), racers/2)
	}
}
