// Limits measures what locks and rate limits cost: go run -C bench/limits .
//
// It is a module of its own so that the peer, go-redis/redis_rate, is no dependency of orderd.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-redis/redis_rate/v10"
	goredis "github.com/redis/go-redis/v9"
	"orderd/internal/testservers"
	"orderd/kv"
	"orderd/kv/redis"
	"orderd/lockmgr"
	"orderd/ratelimit"
)

const (
	runs    = 3
	callers = 64
	// No run reaches this limit, so every decision writes, which is the costly case.
	limit = 1_000_000_000
)

var duration = flag.Duration("duration", time.Second, "how long each run lasts")

type operation func(context.Context) error

func main() {
	flag.Parse()
	if err := errors.Join(inMemory(), onRedis()); err != nil {
		log.Fatal(err)
	}
}

func inMemory() error {
	fmt.Printf("In memory, one caller, median of %d runs\n", runs)
	locks := lockmgr.NewManager(kv.NewMemory())
	for _, row := range []struct {
		name string
		goal int
		op   operation
	}{
		{"decision, fixed window", 300, consume(kv.NewMemory(), ratelimit.FixedWindow)},
		{"decision, sliding window", 300, consume(kv.NewMemory(), ratelimit.SlidingWindow)},
		{"decision, token bucket", 300, consume(kv.NewMemory(), ratelimit.TokenBucket)},
		{"lock and release", 1000, func(ctx context.Context) error {
			held, err := locks.Acquire(ctx, "order:1", 10*time.Second, time.Second)
			if err != nil {
				return err
			}
			return held.Release(ctx)
		}},
	} {
		rates, err := medians(1, row.op)
		if err != nil {
			return err
		}
		fmt.Printf("  %-26s %8.0f ns  (goal: under %d)\n", row.name, 1e9/rates[0], row.goal)
	}
	return nil
}

func onRedis() error {
	server, err := testservers.StartRedis(testservers.RedisOptions{})
	if err != nil {
		return err
	}
	defer server.Close()
	store, err := redis.Open(server.URL)
	if err != nil {
		return err
	}
	defer store.Close()
	// With a connection for each caller, the peer never waits for its pool.
	client := goredis.NewClient(&goredis.Options{Addr: server.Addr, PoolSize: callers})
	defer client.Close()
	peer := redis_rate.NewLimiter(client)
	peerConsume := func(ctx context.Context) error {
		result, err := peer.Allow(ctx, "key", redis_rate.Limit{Burst: limit, Rate: 1000, Period: time.Second})
		return admitted(err == nil && result.Allowed == 1, err)
	}

	for _, n := range []int{1, callers} {
		rates, err := medians(n, consume(store, ratelimit.TokenBucket), peerConsume)
		if err != nil {
			return err
		}
		fmt.Printf("On Redis, %d at a time on one key, median of %d runs\n", n, runs)
		fmt.Printf("  %-26s %8.0f decisions/s\n", "orderd, token bucket", rates[0])
		fmt.Printf("  %-26s %8.0f decisions/s\n", "go-redis/redis_rate", rates[1])
		fmt.Printf("  %-26s %8.2f", "ratio", rates[0]/rates[1])
		if n == callers {
			fmt.Print("  (goal: 2 or more)")
		}
		fmt.Println()
	}
	return nil
}

func consume(store kv.Store, policy ratelimit.Policy) operation {
	config := ratelimit.Config{Policy: policy, Limit: limit, Interval: time.Second}
	if policy == ratelimit.TokenBucket {
		config.Refill = 1000
	}
	limiter, err := ratelimit.New(store, "bench", config)
	if err != nil {
		log.Fatal(err)
	}
	return func(ctx context.Context) error {
		decision, err := limiter.Consume(ctx, "key", 1)
		return admitted(decision.Allowed, err)
	}
}

func admitted(allowed bool, err error) error {
	if err == nil && !allowed {
		return errors.New("a decision was a refusal, so the run does not measure writes")
	}
	return err
}

// medians returns each operation's median rate. The runs alternate, so that a slow moment does not fall on one alone.
func medians(n int, ops ...operation) ([]float64, error) {
	samples := make([][]float64, len(ops))
	for range runs {
		for i, op := range ops {
			rate, err := perSecond(n, op)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], rate)
		}
	}
	rates := make([]float64, len(ops))
	for i := range ops {
		slices.Sort(samples[i])
		rates[i] = samples[i][runs/2]
	}
	return rates, nil
}

func perSecond(n int, op operation) (float64, error) {
	var stop atomic.Bool
	var total atomic.Int64
	var wg sync.WaitGroup
	errs := make([]error, n)
	start := time.Now()
	time.AfterFunc(*duration, func() { stop.Store(true) })
	for caller := range n {
		wg.Go(func() {
			var done int64
			var err error
			for ; err == nil && !stop.Load(); done++ {
				err = op(context.Background())
			}
			errs[caller] = err
			total.Add(done)
		})
	}
	wg.Wait()
	return float64(total.Load()) / time.Since(start).Seconds(), errors.Join(errs...)
}
