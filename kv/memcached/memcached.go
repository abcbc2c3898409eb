// Package memcached keeps kv records in one memcached server.
//
// Memcached has no clock to read, so each node uses its own. It also evicts what it likes when it is full, which resets
// a limit or frees a lock early.
package memcached

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/bradfitz/gomemcache/memcache"

	"orderd/kv"
)

const (
	// Thousands of times a healthy round trip, and short enough for a request to sit through once.
	timeout = time.Second
	// As many as kv has attempts in flight; with fewer, a busy node would dial for most requests.
	idleConnections = 32
	// Memcached reads a longer lifetime as a Unix time.
	longestLifetime = 30 * 24 * time.Hour
	// Its clock ticks in whole seconds, so an item may go up to a second early, and rounding down loses another.
	lifetimeSlack = 2 * time.Second
)

type backend struct{ *memcache.Client }

// Open returns a store on the server at memcached://host[:port]. It connects on first use.
func Open(address string) (kv.Store, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || strings.Contains(u.Host, ",") || strings.TrimSuffix(address, "/") != "memcached://"+u.Host {
		return nil, errors.New("a memcached URL is memcached://HOST[:PORT]: one server, with no password, path or options")
	}
	client := memcache.NewFromSelector(server(net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "11211"))))
	client.Timeout = timeout
	client.MaxIdleConns = idleConnections
	return kv.NewShared(backend{client}, timeout), nil
}

func (b backend) Try(_ context.Context, key string, change kv.Change) error {
	err := b.swap("orderd:"+kv.Digest(key), change)
	if errors.Is(err, memcache.ErrCASConflict) || errors.Is(err, memcache.ErrNotStored) || errors.Is(err, memcache.ErrCacheMiss) {
		return kv.ErrRaced
	}
	if err != nil {
		// After a restart every idle connection is dead, and the client would find that out one failure at a time.
		_ = b.Close()
	}
	return err
}

func (b backend) swap(key string, change kv.Change) error {
	store := b.CompareAndSwap
	item, err := b.Get(key)
	if errors.Is(err, memcache.ErrCacheMiss) {
		store, item = b.Add, &memcache.Item{Key: key}
	} else if err != nil {
		return err
	}
	now := time.Now()
	next, write := change(item.Value, now)
	if !write {
		return nil
	}
	item.Value, item.Expiration = next.Value, expiration(next, now)
	return store(item)
}

func expiration(r kv.Record, now time.Time) int32 {
	lifetime := max(r.Expires.Sub(now), 0)
	switch {
	case len(r.Value) == 0:
		return -1 // expired at once: the only delete that compares first
	case lifetime > longestLifetime-lifetimeSlack:
		return 0 // kept until evicted
	default:
		return int32((lifetime + lifetimeSlack) / time.Second)
	}
}

// server is looked up at every dial. The client's own list resolves a name once, and would lose a server that moves.
type server string

func (s server) PickServer(string) (net.Addr, error)   { return s, nil }
func (s server) Each(visit func(net.Addr) error) error { return visit(s) }
func (server) Network() string                         { return "tcp" }
func (s server) String() string                        { return string(s) }
