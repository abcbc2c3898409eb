package postgres

import (
	"context"
	"fmt"
	"math"

	"orderd/internal/share"
	"orderd/internal/store/engine"
)

// lane bounds how many of the pool's connections one kind of work holds. Its callers are served in the order they came.
type lane chan struct{}

func (l lane) enter(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return engine.Unavailable(fmt.Errorf("waiting for a connection: %w", ctx.Err()))
	}
}

func (l lane) leave() { <-l }

// lanes divide the pool. Lists and writes can be slow, so together they leave a connection for reads,
// and neither can take the other's. A pool of one or two is too small for that, and is used in turns.
type lanes struct {
	reads, lists, writes lane
	// blocked is the part of writes that may wait for a lock (write.go).
	blocked lane
	// writers keeps one caller from filling writes, so that another need not stand behind its whole queue.
	writers *share.Pool
}

func newLanes(pool int) lanes {
	lists := max(pool/4, 1)
	writes := max(pool-lists-1, 1)
	perCaller := share.Size{Each: int64(max(writes-1, 1)), All: math.MaxInt32}
	return lanes{
		writers: share.New("writes", perCaller, perCaller),
		reads:   make(lane, max(pool/2, 1)), lists: make(lane, lists), writes: make(lane, writes), blocked: make(lane, max(writes/3, 1)),
	}
}
