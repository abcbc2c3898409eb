package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9/logging"

	"orderd/internal/store"
	"orderd/kv"
	"orderd/kv/file"
	"orderd/kv/memcached"
	"orderd/kv/redis"
)

// One slow answer, on a machine that is busy starting everything at once, must not stop the start.
const kvPatience, kvRetryPause = 3 * time.Second, 100 * time.Millisecond

// openKV opens the store that --kv names, and checks that it answers: limits fail open, so a mistyped URL would
// otherwise switch them off for good. No error quotes spec, which may hold a password.
func openKV(spec string, db *store.DB) (kv.Store, error) {
	records, err := chooseKV(spec, db)
	if err != nil {
		return nil, fmt.Errorf("--kv: %w", err)
	}
	// Each store bounds its own wait.
	for started := time.Now(); ; time.Sleep(kvRetryPause) {
		if err = records.Ping(context.Background()); err == nil {
			return records, nil
		}
		if time.Since(started) > kvPatience {
			return nil, errors.Join(fmt.Errorf("--kv: %w", err), records.Close())
		}
	}
}

func chooseKV(spec string, db *store.DB) (kv.Store, error) {
	scheme, place, _ := strings.Cut(spec, "://")
	switch {
	case spec == "sql":
		return db.KV(), nil
	case spec == "memory":
		return kv.NewMemory(), nil
	case (scheme == "redis" || scheme == "rediss") && place != "":
		logging.Disable() // It would put a line that is not JSON in the log for every failed dial.
		return redis.Open(spec)
	case scheme == "memcached":
		return memcached.Open(spec)
	case scheme == "file" && place != "":
		return file.Open(place)
	}
	return nil, errors.New("it must be memory, sql, redis://HOST, rediss://HOST, memcached://HOST or file://DIR")
}
