package chaos

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"orderd/tests/harness"
)

// greedyRequests is how many requests of each kind a greedy caller keeps open.
const greedyRequests = 16

// greed has one caller ask a node for more than its share, and read none of it. The clients must get on meanwhile.
func (r *run) greed(i int, outage time.Duration) {
	node := r.Nodes[i]
	var caller harness.Client
	harness.Eventually(r.t, "the greedy caller has a key", func() bool {
		// The node may still hold connections that the last fault broke.
		key := r.admin.On(node).Post("/keys", m{"name": harness.Unique("greedy"), "role": "backend"}).Want(201, 503)
		if key.Status == http.StatusCreated {
			caller = r.Bearer(key.Str("key")).On(node)
		}
		return caller.Token != ""
	})

	ctx, stop := context.WithCancel(r.ctx)
	var asking sync.WaitGroup
	var served atomic.Int64
	defer asking.Wait()
	defer stop()
	for range greedyRequests {
		for _, path := range []string{"/orders?format=csv", "/orders?limit=500", "/events/stream?after=0", "/events?limit=500"} {
			asking.Go(func() {
				for ctx.Err() == nil {
					if r.askAndHangUp(ctx, caller, path, outage) {
						served.Add(1)
					}
				}
			})
		}
		asking.Go(func() { r.stallUpload(ctx, node, caller.Token) })
	}
	harness.Eventually(r.t, "the greedy caller is being served", func() bool { return ctx.Err() != nil || served.Load() >= greedyRequests })
	r.reach(0)
}

// askAndHangUp reports whether an answer had begun.
func (r *run) askAndHangUp(ctx context.Context, caller harness.Client, path string, after time.Duration) bool {
	ctx, hangUp := context.WithTimeout(ctx, after)
	defer hangUp()
	response, err := caller.Send(ctx, http.MethodGet, path, nil)
	<-ctx.Done()
	if err != nil {
		return false
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusInternalServerError {
		r.fail("GET %s got 500", path)
	}
	return response.StatusCode == http.StatusOK
}

// stallUpload sends the start of a large body, and no more until ctx ends.
func (r *run) stallUpload(ctx context.Context, node *harness.Node, token string) {
	conn, err := new(net.Dialer).DialContext(r.t.Context(), "tcp", node.Addr)
	if err != nil {
		r.fail("connecting to a running node: %v", err)
		return
	}
	defer conn.Close()
	// The node may refuse it and close the connection.
	_, _ = fmt.Fprintf(conn, "POST /orders HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: 1000000\r\n\r\n%s",
		node.Addr, token, strings.Repeat(" ", 32<<10))
	<-ctx.Done()
}
