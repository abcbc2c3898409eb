package tests

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// feedEvent is the members of an event that every role sees.
type feedEvent struct {
	Position int    `json:"position"`
	Type     string `json:"type"`
	Subject  string `json:"subject"`
	Version  int    `json:"version"`
}

func feedPage(cl harness.Client, query string) []feedEvent {
	var page struct {
		Data []feedEvent `json:"data"`
	}
	cl.Unchecked().Get("/events?" + query).Want(200).Decode(&page)
	return page.Data
}

// wholeFeed follows the feed from its start to its end.
func wholeFeed(cl harness.Client, query string) (all []feedEvent) {
	for after := 0; ; after = all[len(all)-1].Position {
		page := feedPage(cl, fmt.Sprintf("after=%d&%s", after, query))
		if len(page) == 0 {
			return all
		}
		all = append(all, page...)
	}
}

func feedSummary(events []feedEvent) (summary []string) {
	for _, e := range events {
		summary = append(summary, e.Type+" "+e.Subject)
	}
	return summary
}

func requireVersionOrder(t *testing.T, events []feedEvent) {
	t.Helper()
	versions := map[string]int{}
	for _, e := range events {
		versions[e.Subject]++
		require.Equal(t, versions[e.Subject], e.Version, "%+v", e)
	}
}

func TestFeedAndStreamGiveEachRoleWhatItMayRead(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		readers := map[string]harness.Client{
			"reader": c.As("reader"), "support": c.As("support"), "warehouse": c.As("warehouse"), "editor": c.As("editor"),
			"ada": c.Customer("ada"), "bob": c.Customer("bob"),
		}
		live := map[string]*eventStream{}
		for name, cl := range readers {
			live[name] = openStream(t, cl, "after=0")
		}

		order := c.Order("cart", harness.M{"customer_id": "ada"})
		c.Order("cart")
		admin.Post("/articles", harness.M{"title": "Mugs"}).Want(201)
		ada, bob := c.Wallet("ada", 500), c.Wallet("bob", 0)
		admin.Post(order+"/payments", harness.M{"provider": "bank", "external_id": "b1", "amount": 5, "currency": "EUR"}).Want(201)
		transfer := harness.M{"source": harness.ID(ada), "destination": harness.ID(bob), "amount": 1, "currency": "EUR"}
		admin.Keyed().Post("/transfers", transfer).Want(201)
		c.Exec(`INSERT INTO events (type, subject, version, changed, actor, request_id, at, data) VALUES ('payment.recorded', 'payment:9', 1, '',
			'stripe', 'r', 0, '{"payment_id": 9, "provider": "stripe", "amount": 1, "currency": "EUR"}')`)
		c.Order("cart", harness.M{"customer_id": "bob"})

		all := []string{
			"order.created order:1", "order.created order:2", "article.created article:1", "transfer.created transfer:1",
			"payment.recorded order:1", "transfer.created transfer:2", "payment.recorded payment:9", "order.created order:3",
		}
		wants := map[string][]string{
			"reader": all, "support": all, "warehouse": {all[0], all[1], all[4], all[7]}, "editor": {all[2]},
			"ada": {all[0], all[3], all[4], all[5]}, "bob": {all[5], all[7]},
		}
		check := func() {
			for name, want := range wants {
				assert.Equal(t, want, feedSummary(wholeFeed(readers[name], "limit=3"))[:len(want)], name)
				assert.Equal(t, want, feedSummary(openStream(t, readers[name], "after=0").take(len(want))), name)
			}
		}
		check()
		for name, want := range wants {
			assert.Len(t, readers[name].Get("/events").Want(200).Items("data"), len(want), name)
			assert.Equal(t, want, feedSummary(live[name].take(len(want))), name)
		}
		assert.Equal(t, []string{all[2], all[3], all[5]}, feedSummary(wholeFeed(admin, "type=transfer.created,article.created")))
		assert.Equal(t, []string{all[4]}, feedSummary(wholeFeed(readers["ada"], "type=payment.recorded")))
		assert.Empty(t, wholeFeed(readers["editor"], "type=order.created"))

		admin.Get("/events?limit=1").Has(`{"data": [{"position": 1, "actor": "admin", "data": {"status": "cart", "total": 2400}}]}`)
		redacted := readers["ada"].Get("/events?limit=1").Items("data")[0]
		assert.Len(t, redacted.Value(""), 5)
		assert.JSONEq(t, redacted.Body, openStream(t, readers["ada"], "after=0").message()["data"])

		// In a long feed, a customer's events are found another way.
		c.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
			INSERT INTO events (type, subject, version, changed, actor, request_id, at, data)
			SELECT 'article.deleted', 'article:' || (i + 1), 1, '', 'admin', 'r', 0, '{}' FROM n`)
		c.Order("cart", harness.M{"customer_id": "ada"})
		delete(wants, "reader")
		delete(wants, "support")
		delete(wants, "editor")
		wants["ada"] = append(wants["ada"], "order.created order:4")
		check()
		assert.Len(t, wholeFeed(readers["bob"], ""), 2)
		assert.Equal(t, "order:4", live["ada"].take(1)[0].Subject)
	})
}

func TestFeedRefusesWhatItCannotServe(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		for _, path := range []string{"/events", "/events/stream"} {
			for query, cause := range map[string]string{
				"after=-1": "after", "after=x": "after", "after=": "after", "after=999999999999": "the feed ends at",
				"type=order.shipped": "order.transitioned", "type=": "type", "limit=0": "limit", "since=1": "since",
			} {
				assert.Contains(t, c.Admin().Get(path+"?"+query).Problem(400, "invalid-request").Str("detail"), cause)
			}
		}
		refusal := c.Admin().With("Last-Event-ID", "abc").Get("/events/stream").Problem(400, "invalid-request")
		assert.Contains(t, refusal.Str("detail"), "Last-Event-ID")
	})
}

func TestFeedSkipsNothingUnderConcurrentWriters(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		const writers, orders, steps = 32, 5, 3
		admin := c.Admin().Unchecked()
		stream := openStream(t, admin, "after=0")
		var followed []feedEvent
		var finished atomic.Int32
		harness.Together(t, writers+1, func(i int) bool {
			if i < writers {
				defer finished.Add(1)
				for range orders {
					order := admin.Post("/orders", oneMug).Want(201).Location()
					admin.Post(order+"/apply/checkout", nil).Want(200)
					admin.Post(order+"/apply/pay", nil).Want(200)
				}
				return true
			}
			for after := 0; ; {
				done := finished.Load() == writers
				if page := feedPage(admin, fmt.Sprint("limit=500&after=", after)); len(page) > 0 {
					followed, after = append(followed, page...), page[len(page)-1].Position
				} else if done {
					return true
				}
			}
		})
		all := wholeFeed(admin, "limit=500")
		require.Len(t, all, writers*orders*steps)
		requireVersionOrder(t, all)
		assert.Equal(t, all, followed)
		assert.Equal(t, all, stream.take(len(all)))
	})
}

var (
	bothEngines = []harness.Setup{harness.SQLite, harness.Postgres}
	oneMug      = harness.M{"currency": "EUR", "lines": []harness.M{{"name": "Mug", "quantity": 1, "unit_price": 2400}}}
)

func TestEveryReaderStepsOverTheGapThatARestoreLeaves(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		readers := []harness.Client{c.Admin(), c.As("warehouse"), c.Customer("ada")}
		var live []*eventStream
		for _, cl := range readers {
			live = append(live, openStream(t, cl, "after=0"))
		}
		c.Order("cart", harness.M{"customer_id": "ada"})
		for _, stream := range live {
			stream.take(1)
		}

		c.Exec(`INSERT INTO events (position, type, subject, version, changed, actor, request_id, at, data)
			VALUES (1800000000000000, 'database.restored', 'database:1', 1, '', 'restore', 'r', 0, '{}')`)
		c.Order("cart", harness.M{"customer_id": "bob"})
		assert.Equal(t, "database.restored", live[2].take(1)[0].Type, "a customer is told, though nothing of hers has changed")
		c.Order("cart", harness.M{"customer_id": "ada"})
		assert.Equal(t, "order:3", live[2].take(1)[0].Subject)

		want := []string{"database.restored database:1", "order.created order:2", "order.created order:3"}
		assert.Equal(t, want, feedSummary(live[0].take(3)))
		assert.Equal(t, want, feedSummary(live[1].take(3)))
		assert.Equal(t, want, feedSummary(feedPage(readers[0], "after=1")))
		assert.Equal(t, []string{want[0], want[2]}, feedSummary(feedPage(readers[2], "after=1")))
		assert.Equal(t, want[2:], feedSummary(feedPage(readers[2], "after=1&type=order.created")))
	})
}
