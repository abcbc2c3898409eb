package tests

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAttackOrders(t *testing.T) {
	for _, attack := range []struct {
		name     string
		from, to string // the order's status before and after
		run      func(t *testing.T, c *harness.Cluster, order string)
	}{
		{"a double click pays once", "pending_payment", "paid", func(t *testing.T, c *harness.Cluster, order string) {
			backend := c.As("backend")
			oneWinner(t, harness.Together(t, 2, func(int) *harness.Response { return backend.Post(order+"/apply/pay", nil) }))
		}},
		{"twenty identical transitions at once ship once", "paid", "shipped", func(t *testing.T, c *harness.Cluster, order string) {
			warehouse := c.As("warehouse")
			oneWinner(t, harness.Together(t, racers, func(int) *harness.Response { return warehouse.Post(order+"/apply/ship", nil) }))
		}},
		{"a skipped state is blocked", "pending_payment", "pending_payment", func(_ *testing.T, c *harness.Cluster, order string) {
			c.As("warehouse").Post(order+"/apply/ship", nil).Problem(409, "transition-blocked").
				Has(`{"current_status": "pending_payment", "current_version": 2, "blockers": [{"code": "wrong_status"}]}`)
		}},
		{"a replayed transition is blocked", "pending_payment", "paid", func(_ *testing.T, c *harness.Cluster, order string) {
			backend := c.As("backend")
			backend.Post(order+"/apply/pay", nil).Want(200)
			backend.Post(order+"/apply/pay", nil).Problem(409, "transition-blocked")
		}},
		{"a transition by GET is not allowed", "cart", "cart", func(t *testing.T, c *harness.Cluster, order string) {
			answer := c.Admin().Get(order+"/apply/checkout").Problem(405, "method-not-allowed")
			require.Equal(t, "POST", answer.Header.Get("Allow"))
			c.Admin().Do("HEAD", order+"/apply/checkout", nil).Want(405)
			c.Admin().With("X-HTTP-Method-Override", "POST").Get(order + "/apply/checkout?_method=POST").Want(405)
		}},
		{"a stale version is a conflict", "pending_payment", "pending_payment", func(_ *testing.T, c *harness.Cluster, order string) {
			for _, version := range []int{1, 3, 0, -1} {
				c.Admin().Post(order+"/apply/pay", harness.M{"version": version}).Problem(409, "conflict").Has(`{"current_version": 2}`)
				c.Admin().Patch(order, harness.M{"version": version, "metadata": nil}).Problem(409, "conflict")
			}
		}},
		{"a role that the transition does not list is forbidden", "paid", "paid", func(_ *testing.T, c *harness.Cluster, order string) {
			for _, role := range []string{"support", "editor", "reader"} {
				c.As(role).Post(order+"/apply/ship", nil).Problem(403, "forbidden")
			}
			c.As("warehouse").Post(order+"/apply/cancel", nil).Problem(403, "forbidden")
		}},
		{"a status smuggled into a PATCH is invalid", "cart", "cart", func(_ *testing.T, c *harness.Cluster, order string) {
			for _, member := range []string{"status", "Status", "total", "amount_paid", "currency", "id"} {
				c.Admin().Patch(order, harness.M{"version": 1, member: "paid"}).Invalid("/" + member)
			}
		}},
		{"a made-up transition is unknown", "cart", "cart", func(t *testing.T, c *harness.Cluster, order string) {
			for _, name := range []string{"paid", "CHECKOUT", "checkout%20", "checkout';--", "checkout%00", "%ff"} {
				known := c.Admin().Post(order+"/apply/"+name, nil).Problem(400, "unknown-transition").Value("known")
				require.Contains(t, known, "checkout")
			}
		}},
	} {
		t.Run(attack.name, func(t *testing.T) {
			harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
				order := c.Order(attack.from)
				version := c.Admin().Get(order).Int("version")
				attack.run(t, c, order)
				if attack.to != attack.from {
					version++
				}
				requireOrder(t, c, order, attack.to, version)
			})
		})
	}
}

// requireOrder asserts an order's status and version, and that its history has one event for each version.
func requireOrder(t *testing.T, c *harness.Cluster, order, status string, version int) {
	t.Helper()
	c.Admin().Get(order).Want(200).Has(harness.M{"status": status, "version": version})
	require.Len(t, c.Admin().All(order+"/history"), version)
}

func TestAttackEveryStatusAgainstEveryTransition(t *testing.T) {
	allowed := map[string]map[string]string{
		"cart":            {"checkout": "pending_payment"},
		"pending_payment": {"pay": "paid", "cancel": "cancelled"},
		"paid":            {"ship": "shipped", "cancel": "cancelled"},
		"shipped":         {"deliver": "delivered"},
		"delivered":       {},
		"cancelled":       {},
	}
	harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
		for status, exits := range allowed {
			for _, transition := range []string{"checkout", "pay", "ship", "deliver", "cancel"} {
				order := c.Order(status)
				version := c.Admin().Get(order).Int("version")
				answer := c.Admin().Post(order+"/apply/"+transition, nil)
				if to, ok := exits[transition]; ok {
					answer.Want(200)
					requireOrder(t, c, order, to, version+1)
					continue
				}
				answer.Problem(409, "transition-blocked").Has(harness.M{"current_status": status, "blockers": []harness.M{{"code": "wrong_status"}}})
				requireOrder(t, c, order, status, version)
			}
		}
	})
}

func TestAttackKillUnderLoadLosesNothingAcknowledged(t *testing.T) {
	const writers, writesBeforeKill = 16, 300
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		load := c.Admin().Unchecked().MayFail()
		var (
			acknowledged sync.Map // the path of an order or an article, to the last 2xx about it
			writes       atomic.Int64
		)
		story := func(collection, create string, next func(path string, version int) *harness.Response) bool {
			answer := load.Post(collection, create)
			for version := 1; answer.Err == nil; version++ {
				path := fmt.Sprint(collection, "/", answer.Want(200, 201).Int("id"))
				acknowledged.Store(path, answer)
				writes.Add(1)
				if version == 5 {
					return true
				}
				answer = next(path, version)
			}
			return false
		}
		transition := func(order string, version int) *harness.Response {
			return load.Post(order+"/apply/"+[]string{"checkout", "pay", "ship", "deliver"}[version-1], nil)
		}
		edit := func(article string, version int) *harness.Response {
			return load.Patch(article, harness.M{"version": version, "body": fmt.Sprint("edit ", version)})
		}

		harness.Together(t, writers+1, func(i int) bool {
			if i == writers {
				defer c.KillAll()
				harness.Eventually(t, "the load is under way", func() bool { return writes.Load() >= writesBeforeKill })
				return true
			}
			for {
				if !story("/orders", newOrderBody, transition) || !story("/articles", `{"title": "Draft"}`, edit) {
					return true
				}
			}
		})
		c.StartAll()

		for path, last := range acknowledged.Range {
			told, found := last.(*harness.Response), c.Admin().Get(path.(string)).Want(200)
			// The write that was in flight may be there too, but then whole.
			if found.Int("version") != told.Int("version")+1 {
				require.JSONEq(t, told.Body, found.Body)
			}
			require.Len(t, c.Admin().All(path.(string)+"/history"), found.Int("version"))
		}
	})
}

const newOrderBody = `{"currency": "EUR", "lines": [{"name": "Mug", "quantity": 1, "unit_price": 1200}]}`
