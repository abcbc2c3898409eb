package webhooks

import (
	"context"
	"slices"
	"sync"
	"time"

	"orderd/internal/events"
	"orderd/internal/store"
)

const (
	// claimTTL is how long a node's death holds up its webhooks. A claim is renewed once half of it has passed.
	claimTTL = 5 * time.Second
	// claimInterval is how often a node looks for webhooks that are new, deleted or abandoned.
	claimInterval = 500 * time.Millisecond
)

// Run delivers events and prunes old records until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { s.prune(ctx) })
	workers.Go(func() { s.countBacklog(ctx) })

	running := map[int64]context.CancelFunc{}
	for tick := time.Tick(claimInterval); ctx.Err() == nil; {
		// A node that cannot renew its claims stops sending, as another may take over.
		hooks, err := s.claim(ctx)
		s.report(ctx, "cannot claim webhooks", err)
		for id, stop := range running {
			if !slices.ContainsFunc(hooks, func(hook Webhook) bool { return hook.ID == id }) {
				stop()
				delete(running, id)
			}
		}
		for _, hook := range hooks {
			if running[hook.ID] == nil {
				running[hook.ID] = s.start(ctx, &workers, hook)
			}
		}
		select {
		case <-tick:
		case <-s.changed:
		case <-ctx.Done():
		}
	}
}

// claim returns the webhooks that this node is to serve: those it has, and those that nobody has.
func (s *Service) claim(ctx context.Context) (hooks []Webhook, err error) {
	const claimable = `(sender <> ? AND sender_until < ?) OR (sender = ? AND sender_until < ?)`
	now := s.db.Now()
	renewBefore := now.Add(claimTTL / 2)
	if !s.db.Shared() {
		renewBefore = 0 // Nobody can take a claim over, so an idle server need not write.
	}
	args := []any{s.node, now, s.node, renewBefore}
	found, err := s.db.Read(ctx).Find(new(int64), `SELECT id FROM webhooks WHERE `+claimable+` LIMIT 1`, args...)
	if found {
		err = s.db.Write(ctx, func(tx *store.Tx) error {
			return tx.Exec(`UPDATE webhooks SET sender = ?, sender_until = ? WHERE `+claimable, append([]any{s.node, now.Add(claimTTL)}, args...)...)
		})
	}
	if err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Select(&hooks, `SELECT secret, retried_at, `+webhookColumns+` FROM webhooks WHERE sender = ?`, s.node)
	return hooks, err
}

// start serves one webhook. Queueing runs apart from sending, so that deliveries are listed while a receiver hangs.
func (s *Service) start(ctx context.Context, workers *sync.WaitGroup, hook Webhook) context.CancelFunc {
	ctx, stop := context.WithCancel(ctx)
	queued := make(signal, 1)
	workers.Go(func() {
		events.Follow(ctx, s.db, s.log, func() (bool, error) { return s.enqueue(ctx, &hook, queued) })
	})
	workers.Go(func() { s.send(ctx, &hook, queued) })
	return stop
}

// report logs a failure of background work, unless it only means that the work was stopped.
func (s *Service) report(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil {
		s.log.ErrorContext(ctx, message, "error", err)
	}
}
