package chaos

import (
	"bytes"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
)

// link is one node's way to one store, through toxiproxy.
type link struct {
	t           *testing.T
	addr, store string
	proxy       *toxiproxy.Proxy

	delay         atomic.Int64 // of each reply, as a time.Duration
	commitsToLose atomic.Int64
	repliesToLose atomic.Int64 // of any kind
}

func newLink(t *testing.T, store string) *link {
	addr, err := testservers.FreeAddr()
	require.NoError(t, err)
	l := &link{t: t, addr: addr, store: store}
	l.connect()
	t.Cleanup(l.cut)
	return l
}

// reroute returns the store's URL with the link's address in it.
func (l *link) reroute(url string) string { return strings.Replace(url, l.store, l.addr, 1) }

// cut closes the link's connections, and refuses new ones until connect.
func (l *link) cut() { l.proxy.Stop() }

func (l *link) connect() {
	l.proxy = toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), "link", l.addr, l.store)
	added, err := l.proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "replies", "stream": "downstream"}`))
	require.NoError(l.t, err)
	added.Toxic.(*replies).link = l
	require.NoError(l.t, l.proxy.Start())
}

// replies is a toxic that delays or loses the store's replies, as its link says. No stock toxic can aim at a COMMIT.
type replies struct{ link *link }

func init() { toxics.Register("replies", new(replies)) } //nolint:gochecknoinits // toxiproxy finds toxics in a global registry

// Pipe is never interrupted, because a link's toxics never change.
func (r *replies) Pipe(stub *toxics.ToxicStub) {
	for chunk := range stub.Input {
		if spend(&r.link.repliesToLose) || (confirmsWrite(chunk.Data) && spend(&r.link.commitsToLose)) {
			break
		}
		time.Sleep(time.Until(chunk.Timestamp.Add(time.Duration(r.link.delay.Load()))))
		stub.Output <- chunk
	}
	stub.Close()
	for range stub.Input { // lets the proxy's reader end
	}
}

func spend(left *atomic.Int64) bool { return left.Load() > 0 && left.Add(-1) >= 0 }

// confirmsWrite looks for PostgreSQL's command tags. orderd sends a write's last statements together with its COMMIT,
// so their tags come in one reply, and tell it from the commit that numbers events.
func confirmsWrite(reply []byte) bool {
	has := func(tag string) bool { return bytes.Contains(reply, []byte(tag+"\x00")) }
	return has("COMMIT") && (has("INSERT 0 1") || has("DELETE 1"))
}
