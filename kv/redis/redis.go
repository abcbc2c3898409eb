// Package redis keeps kv records in one Redis or Valkey server, on that server's clock.
package redis

import (
	"context"
	"errors"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"orderd/kv"
)

const (
	// Thousands of times a healthy round trip, and short enough for a request to sit through once.
	timeout = time.Second
	// The server may be shared with the shop's own data.
	prefix = "orderd:"
)

// swap takes the value that was read, the next one and its expiry. An empty value stands for no record.
var swap = goredis.NewScript(`
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then
	return 0
elseif ARGV[2] == '' then
	redis.call('DEL', KEYS[1])
else
	redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
end
return 1`)

type backend struct{ *goredis.Client }

// Open returns a store on the server at redis://[user:password@]host[:port][/db], or at rediss:// for TLS.
// It connects on first use.
func Open(address string) (kv.Store, error) {
	options, err := goredis.ParseURL(address)
	if err != nil {
		// The parser's message quotes the URL, or the part of a password that it took for a path.
		return nil, errors.New("a Redis URL is redis[s]://[USER:PASSWORD@]HOST[:PORT][/DB], with the password percent-encoded")
	}
	// Sent again after a lost answer, a swap would meet its own write, look raced, and have its change applied twice.
	options.MaxRetries = -1
	options.DialerRetries = 1
	options.DialTimeout = timeout
	options.ContextTimeoutEnabled = true
	// Both would send CLIENT commands, which a narrow ACL refuses and logs.
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return kv.NewShared(backend{goredis.NewClient(options)}, timeout), nil
}

func (b backend) Try(ctx context.Context, key string, change kv.Change) error {
	key = prefix + key
	// The clock is read second, so that it is never behind the record. MGET, unlike GET, takes no record for no error.
	read := b.Pipeline()
	record, clock := read.MGet(ctx, key), read.Time(ctx)
	if _, err := read.Exec(ctx); err != nil {
		return err
	}
	old, _ := record.Val()[0].(string)
	now := clock.Val()
	next, write := change([]byte(old), now)
	if !write {
		return nil
	}
	keep := max(next.Expires.Sub(now).Milliseconds(), 0) + 1
	swapped, err := swap.Run(ctx, b.Client, []string{key}, old, next.Value, keep).Bool()
	if err == nil && !swapped {
		return kv.ErrRaced
	}
	return err
}
