package tests

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// greedyMemory is the most that the server may hold beside one greedy caller.
const greedyMemory = 200 << 20

func newFlood(t *testing.T, options harness.Options) *flood {
	f := &flood{Cluster: harness.Start(t, harness.SQLite, options), t: t}
	t.Cleanup(f.hangUp)
	return f
}

func requestHead(line, credential string, headers ...string) string {
	if credential != "" {
		headers = append(headers, "Authorization: Bearer "+credential)
	}
	return strings.Join(append([]string{line + " HTTP/1.1", "Host: shop"}, headers...), "\r\n") + "\r\n\r\n"
}

// stall sends text on each of n new connections, and reads no answer.
func (f *flood) stall(n int, text string) {
	handled := f.Admin().Get("/runtime").Int("handled_requests")
	for _, conn := range f.dial(n) {
		_, err := io.WriteString(conn, text)
		require.NoError(f.t, err)
	}
	harness.Eventually(f.t, "the server has every request", func() bool {
		handled++ // for this one
		return f.Admin().Get("/runtime").Int("handled_requests") >= handled+n
	})
}

func TestStalledUploadsShutNobodyElseOut(t *testing.T) {
	t.Parallel()
	const uploads, size = 49, 1 << 20
	for _, sender := range []string{"no credential", "a token", "a key"} {
		t.Run(sender, func(t *testing.T) {
			t.Parallel()
			f := newFlood(t, withStripe)
			checkout := func(id string) string { return f.Order("cart", harness.M{"customer_id": id}) + "/apply/checkout" }
			head := map[string]string{
				"no credential": requestHead("POST /hooks/stripe", "", fmt.Sprint("Content-Length: ", size)),
				"a token":       requestHead("POST "+checkout("eve"), f.Customer("eve").Token, fmt.Sprint("Content-Length: ", size)),
				"a key":         requestHead("POST /orders", f.As("backend").Token, fmt.Sprint("Content-Length: ", size)),
			}[sender]
			article := harness.M{"title": "Long", "body": strings.Repeat("x", 900<<10)}
			for range 4 {
				f.Admin().Post("/articles", article).Want(201)
			}

			// No caller may hold as many as 32 of them.
			assert.Equal(t, map[int]int{503: uploads - 32}, tally(f.ask(uploads, head+strings.Repeat(" ", size-100)), uploads-32))
			assert.Len(t, f.Admin().Get("/articles").Want(200).Items("data"), 4)
			f.Admin().Post("/articles", article).Want(201)
			f.Customer("ada").Post(checkout("ada"), `{`+strings.Repeat(" ", 900<<10)+`}`).Want(200)
			sendSigned(f.Cluster, stripeEvent("invoice.paid", harness.M{"description": strings.Repeat("x", 900<<10)}), stripeSecret).Want(200)
		})
	}
}

func TestARefusedUploadIsAnsweredThoughItsEndNeverArrives(t *testing.T) {
	t.Parallel()
	// A customer's share holds no more than 24 of these.
	const uploads, size = 40, 200 << 10
	f := newFlood(t, harness.Options{})
	checkout := f.Order("cart", harness.M{"customer_id": "eve"}) + "/apply/checkout"
	head := requestHead("POST "+checkout, f.Customer("eve").Token, fmt.Sprint("Content-Length: ", size))
	assert.Equal(t, map[int]int{503: uploads - 24}, tally(f.ask(uploads, head+strings.Repeat(" ", size-100)), uploads-24))
}

func TestExportsAndStreamsThatNobodyReadsHoldLittle(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/articles?format=ndjson", "/events/stream?after=0"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			f := newFlood(t, harness.Options{})
			bystander := f.Admin().Unchecked()
			fillSockets(bystander)
			f.stall(300, requestHead("GET "+path, f.As("reader").Token))

			assert.Equal(t, longArticles, strings.Count(bystander.Get("/articles?format=ndjson").Want(200).Body, "\n"))
			assert.Equal(t, longArticles, openStream(t, bystander, "after=0").take(longArticles)[longArticles-1].Position)
			assertPeakMemory(t, f.Node(0), greedyMemory)

			f.hangUp()
			f.As("reader").Unchecked().Get("/articles?format=ndjson").Want(200)
			openStream(t, f.As("reader"), "after=0").take(longArticles)
		})
	}
}

func TestConflictsThatNobodyReadsAreCutOff(t *testing.T) {
	t.Parallel()
	f := newFlood(t, harness.Options{})
	long := strings.Repeat("n", 255)
	lines := slices.Repeat([]harness.M{{"name": long, "sku": long, "quantity": 1, "unit_price": 1}}, 1000)
	order := f.Order("cart", harness.M{"customer_id": "eve", "lines": lines})

	// A socket's buffers take the first few answers, so each connection asks for more than that.
	const connections, mayStay, change = 24, 8, `{"version": 9}`
	stale := requestHead("POST "+order+"/apply/checkout", f.Customer("eve").Token, fmt.Sprint("Content-Length: ", len(change))) + change
	f.stall(connections, strings.Repeat(stale, 12))
	harness.Eventually(t, "only the customer's share of the answers is waited on", func() bool {
		now := f.Admin().Get("/runtime")
		return now.Int("handled_requests")-now.Int("terminated_requests") <= mayStay
	})
	assert.GreaterOrEqual(t, f.Metric("orderd_conflicts_total"), float64(connections), "each answer carried the order")
}

func TestManyStreamsOfOneCustomerAllCatchUp(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		const streams, backlog = 40, 1200
		c.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
			INSERT INTO events (type, subject, version, changed, actor, request_id, at, data, owner)
			SELECT 'transfer.created', 'transfer:' || i, 1, '', 'admin', 'r', 0, '{}', 'eve' FROM n`, backlog)
		eve := c.Customer("eve")
		for _, events := range harness.Together(t, streams, func(int) []feedEvent { return openStream(t, eve, "after=0").take(backlog) }) {
			requireVersionOrder(t, events)
			assert.Equal(t, backlog, events[backlog-1].Position)
		}
	})
}
