package ratelimit_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"orderd/kv"
	"orderd/ratelimit"
)

// Throttle sign-ins by e-mail and address, and forgive the failures after a success.
func Example() {
	ctx := context.Background()
	login, err := ratelimit.New(kv.NewMemory(), "login", ratelimit.Config{
		Policy: ratelimit.TokenBucket, Limit: 3, Refill: 3, Interval: 15 * time.Minute,
	})
	if err != nil {
		log.Fatal(err)
	}
	const key = "203.0.113.7 ada@example.com"
	for _, password := range []string{"wrong", "right", "wrong", "wrong", "wrong", "right"} {
		// The token is taken before the password is checked, or parallel guesses would all be checked.
		decision, err := login.Consume(ctx, key, 1)
		switch {
		case err != nil:
			fmt.Println("unavailable")
		case !decision.Allowed:
			fmt.Println("try again in", decision.RetryAfter.Round(time.Minute))
		case password == "right":
			fmt.Println("welcome")
			_ = login.Reset(ctx, key) // if this fails, the tokens come back with time
		default:
			fmt.Println("wrong password; tries left:", decision.Remaining)
		}
	}
	// Output:
	// wrong password; tries left: 2
	// welcome
	// wrong password; tries left: 2
	// wrong password; tries left: 1
	// wrong password; tries left: 0
	// try again in 5m0s
}

// Workers share a third party's quota: each books a turn and sleeps until it comes, so none polls.
func ExampleLimiter_Reserve() {
	carrier, err := ratelimit.New(kv.NewMemory(), "carrier", ratelimit.Config{
		Policy: ratelimit.TokenBucket, Limit: 2, Refill: 1, Interval: time.Minute,
	})
	if err != nil {
		log.Fatal(err)
	}
	for worker := range 5 {
		turn, err := carrier.Reserve(context.Background(), "labels", 1, 2*time.Minute)
		if err != nil {
			log.Fatal(err)
		}
		if turn.Allowed {
			fmt.Println("worker", worker, "calls in", turn.Wait.Round(time.Minute))
		} else {
			fmt.Println("worker", worker, "would wait too long")
		}
	}
	// Output:
	// worker 0 calls in 0s
	// worker 1 calls in 0s
	// worker 2 calls in 1m0s
	// worker 3 calls in 2m0s
	// worker 4 would wait too long
}
