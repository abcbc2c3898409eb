package tests

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// eventStream is the client's end of GET /events/stream. It reads only when asked to.
type eventStream struct {
	t     *testing.T
	body  io.ReadCloser
	lines *bufio.Reader
}

func dialStream(t *testing.T, cl harness.Client, query string) (*eventStream, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*harness.Patience)
	t.Cleanup(cancel)
	response, err := cl.Send(ctx, http.MethodGet, "/events/stream?"+query, nil)
	if err != nil {
		return nil, err
	}
	if kind := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || kind != "text/event-stream" {
		response.Body.Close()
		return nil, fmt.Errorf("the answer is %s, %s", response.Status, kind)
	}
	return &eventStream{t, response.Body, bufio.NewReader(response.Body)}, nil
}

func openStream(t *testing.T, cl harness.Client, query string) *eventStream {
	t.Helper()
	s, err := dialStream(t, cl, query)
	require.NoError(t, err)
	return s
}

// read returns the fields of the next message that is not just a comment.
func (s *eventStream) read() (map[string]string, error) {
	fields := map[string]string{}
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil || (line == "\n" && len(fields) > 0) {
			return fields, err
		}
		if name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); name != "" {
			fields[name] = value
		}
	}
}

func (s *eventStream) message() map[string]string {
	s.t.Helper()
	fields, err := s.read()
	require.NoError(s.t, err)
	return fields
}

func (s *eventStream) event(fields map[string]string) (e feedEvent) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(fields["data"]), &e))
	require.Equal(s.t, strconv.Itoa(e.Position), fields["id"])
	return e
}

func (s *eventStream) take(n int) (events []feedEvent) {
	s.t.Helper()
	for range n {
		events = append(events, s.event(s.message()))
	}
	return events
}

func (s *eventStream) requireEnd() {
	s.t.Helper()
	_, err := s.read()
	require.ErrorIs(s.t, err, io.EOF)
}

func TestStreamStartsAtTheEndAndResumes(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		id := harness.Unique("ada")
		customer := c.Customer(id).On(c.Node(1))
		c.Order("cart", harness.M{"customer_id": id})

		stream := openStream(t, customer, "")
		start := stream.message()
		require.Len(t, start, 1, "an id and no data")
		order := c.Order("paid", harness.M{"customer_id": id})
		events := stream.take(3)
		assert.Equal(t, fmt.Sprint("order:", harness.ID(order)), events[0].Subject)
		requireVersionOrder(t, events)

		assert.Equal(t, events, openStream(t, customer, "after="+start["id"]).take(3))
		assert.Equal(t, events[1:], openStream(t, customer, "type=order.transitioned&after=0").take(2))
		resumed := customer.With("Last-Event-ID", strconv.Itoa(events[1].Position))
		assert.Equal(t, events[2:], openStream(t, resumed, "after=0").take(1))

		customer.Do(http.MethodHead, "/events/stream", nil).Want(200)
	})
}

func TestStreamEndsWithItsCredential(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := harness.Shared(t, setup)
		key := c.Admin().Post("/keys", harness.M{"name": harness.Unique("shop"), "role": "backend"}).Want(201)
		shop, customer := c.Bearer(key.Str("key")), harness.Unique("c")
		token := func(maker harness.Client, ttl int) harness.Client {
			return c.Bearer(maker.Post("/tokens", harness.M{"customer_id": customer, "ttl_ms": ttl}).Want(201).Str("token"))
		}
		streams := []*eventStream{
			openStream(t, shop.On(c.Node(1)), ""),
			openStream(t, token(shop, 3_600_000).On(c.Node(1)), ""),
		}
		// On a very busy machine the token may have expired already, and is refused.
		if s, err := dialStream(t, token(c.Admin(), 1500), ""); err == nil {
			streams = append(streams, s)
		}
		c.Admin().On(c.Node(0)).Delete(key.Location()).Want(204)

		// A stream that outlives the promise gets this order's event.
		const revocationTime = 5 * time.Second
		open, ended := context.WithTimeout(t.Context(), revocationTime+busySlack)
		defer ended()
		var late string
		var sent strings.Builder
		harness.Together(t, 2, func(i int) bool {
			if i == 0 {
				<-open.Done()
				late = c.Order("cart", harness.M{"customer_id": customer})
				return true
			}
			for _, s := range streams {
				_, err := io.Copy(&sent, s.lines)
				require.NoError(t, err)
			}
			ended()
			return true
		})
		assert.NotContains(t, sent.String(), fmt.Sprintf(`"order:%d"`, harness.ID(late)))
	})
}

func TestOneCustomerCannotTakeEveryStream(t *testing.T) {
	t.Parallel()
	c := harness.Shared(t, harness.SQLite)
	customer := c.Customer(harness.Unique("ada"))
	var last *eventStream
	for range 100 {
		last = openStream(t, customer, "")
	}
	customer.Get("/events/stream").Problem(429, "rate-limited")
	openStream(t, c.Customer(harness.Unique("bob")), "")

	require.NoError(t, last.body.Close())
	harness.Eventually(t, "the closed stream's place is free", func() bool {
		_, err := dialStream(t, customer, "")
		return err == nil
	})
}

const longArticles = 40

// fillSockets writes 16 MB of articles. That is more than sockets' buffers take, so the server's writes to a stalled reader block.
func fillSockets(cl harness.Client) {
	for range longArticles {
		cl.Post("/articles", harness.M{"title": "Long", "body": strings.Repeat("x", 400<<10)}).Want(201)
	}
}

func TestStalledReadersHoldNothingUp(t *testing.T) {
	t.Parallel()
	options := harness.Options{Setups: bothEngines, Nodes: 1, DBParams: "pool_max_conns=2"}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		admin := c.Admin().Unchecked().With("Accept-Encoding", "identity")
		slow := openStream(t, admin, "after=0")
		openStream(t, admin, "after=0") // and is never read
		fillSockets(admin)
		export, err := admin.Send(t.Context(), http.MethodGet, "/articles?format=ndjson", nil)
		require.NoError(t, err)
		defer export.Body.Close()

		prompt := openStream(t, admin, "type=order.created&after=0")
		c.Order("cart")
		assert.Equal(t, "order:1", prompt.take(1)[0].Subject)
		if c.Setup == harness.SQLite {
			harness.Eventually(t, "no reader keeps the WAL from being emptied", func() bool {
				var busy, frames, copied int
				require.NoError(t, c.SQL().QueryRow(`PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &copied))
				return busy == 0
			})
		}

		for i, e := range slow.take(longArticles + 1) {
			require.Equal(t, i+1, e.Position)
		}
		require.NoError(t, export.Body.Close())
		assert.Equal(t, 0, c.Node(0).Terminate())
		prompt.requireEnd()
		slow.requireEnd()
	})
}
