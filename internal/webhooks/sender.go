package webhooks

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"orderd/internal/pace"
)

const (
	// lanes is the most requests that a receiver has in flight. A subject takes one lane at a time, so its events go in order.
	lanes = 16
	// roundTime is for how long a round or a lane starts requests, and so bounds what is sent again after a crash.
	roundTime = time.Second
	// duePoll is how often to look for retries that have fallen due, or were asked for on any node.
	duePoll = 250 * time.Millisecond
)

// sender delivers to one receiver. One goroutine owns it, and lanes speak to that only through done.
type sender struct {
	*Service

	webhookID int64
	to        *receiver
	busy      map[string]bool // the subjects that have a lane
	done      chan []*job     // lanes hand their jobs back here
	finished  []*job          // not recorded yet
	health    *health
}

// send delivers to one receiver until ctx ends.
func (s *Service) send(ctx context.Context, hook *Webhook, queued signal) {
	to, err := newReceiver(hook, s.guard)
	if err != nil {
		s.report(ctx, "a webhook's stored secret is damaged", err)
		return
	}
	defer to.client.CloseIdleConnections()

	w := &sender{Service: s, webhookID: hook.ID, to: to, busy: map[string]bool{}, done: make(chan []*job, lanes)}
	w.health = loadHealth(s.db, hook)
	for ctx.Err() == nil {
		if err := w.round(ctx); err != nil {
			s.report(ctx, "cannot deliver webhooks", err)
			pace.Sleep(ctx, firstRetry)
		} else if len(w.finished) == 0 {
			select {
			case jobs := <-w.done:
				w.collect(jobs)
			case <-queued:
			case <-time.After(duePoll):
			case <-ctx.Done():
			}
		}
	}
	// What was delivered is recorded even at shutdown, so that it is not sent again.
	for len(w.busy) > 0 {
		w.collect(<-w.done)
	}
	s.report(ctx, "cannot deliver webhooks", w.save(ctx))
}

// save stores the receiver's health first, so that a crash cannot keep a refusal and forget the pause that came with it.
func (w *sender) save(ctx context.Context) error {
	finished := w.finished
	w.finished = nil
	if err := w.health.save(ctx); err != nil {
		return err
	}
	return w.record(ctx, w.webhookID, finished)
}

// round records what has finished and starts what is due. It does not wait for what it starts, so a request that hangs
// holds up only its own subject. As it records before it reads, and leaves out busy subjects, it starts nothing twice.
func (w *sender) round(ctx context.Context) error {
	for len(w.done) > 0 {
		w.collect(<-w.done)
	}
	if err := w.save(ctx); err != nil || len(w.busy) == lanes {
		return err
	}
	which, err := w.health.next(ctx)
	if which == nil {
		return err
	}
	jobs, err := w.due(ctx, w.webhookID, slices.Collect(maps.Keys(w.busy)), *which)
	if err != nil {
		return err
	}
	var live []*job
	for _, j := range jobs {
		if j.expired() {
			w.finished = append(w.finished, j)
		} else {
			live = append(live, j)
		}
	}
	if w.health.down() && len(live) > 0 {
		w.probe(ctx, live)
	} else {
		w.spread(ctx, live)
	}
	return nil
}

// probe sends one delivery, however many wait. It is the least tried, from the newest and the oldest by turns,
// or events that always fail would pass for an outage and hold up those that the receiver takes.
func (w *sender) probe(ctx context.Context, jobs []*job) {
	w.health.probed()
	w.startLane(ctx, []*job{slices.MinFunc(jobs, func(a, b *job) int { return cmp.Compare(a.Attempts, b.Attempts) })})
}

// spread gives each subject a lane as one comes free. What it does not get to stays due.
func (w *sender) spread(ctx context.Context, jobs []*job) {
	bySubject := map[string][]*job{}
	for _, j := range jobs {
		bySubject[j.Subject] = append(bySubject[j.Subject], j)
	}
	timeUp := time.After(roundTime)
	for _, j := range jobs {
		lane := bySubject[j.Subject]
		if lane[0] != j {
			continue
		}
		if len(w.busy) == lanes {
			select {
			case back := <-w.done:
				w.collect(back)
			case <-timeUp:
				return
			}
		}
		if w.health.down() || w.health.paused() || ctx.Err() != nil {
			return
		}
		w.startLane(ctx, lane)
	}
}

// startLane sends one subject's jobs in order, and fills in the outcome of those that it gets to.
func (w *sender) startLane(ctx context.Context, jobs []*job) {
	w.busy[jobs[0].Subject] = true
	go func() {
		defer func() { w.done <- jobs }()
		started := time.Now()
		for _, j := range jobs {
			result := w.to.post(ctx, &j.Event)
			if result.status == 0 && ctx.Err() != nil {
				return // We hung up, so this is not the receiver's failure.
			}
			if j.outcome = result; j.outage() || time.Since(started) > roundTime {
				return
			}
		}
	}()
}

// collect frees a lane, and learns from its outcomes whether the receiver is up.
func (w *sender) collect(jobs []*job) {
	delete(w.busy, jobs[0].Subject)
	w.finished = append(w.finished, jobs...)
	for _, j := range jobs {
		w.health.learn(j)
	}
}
