package chaos

import (
	"context"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

const (
	// lanes is how many episodes are meant to be busy at a time.
	lanes = 8
	// An episode may wait 10 s for a dead node's lock. After stalledAfter its lane starts another, up to maxEpisodes in all.
	stalledAfter = 2 * time.Second
	maxEpisodes  = 32
	// recovery is how many operations must end between one fault and the next, so that each meets a working system.
	recovery = 150
)

// size is the least that a run does.
type size struct{ operations, faults int }

// run is one set-up under load and faults.
type run struct {
	*site

	ctx   context.Context // ends at the first failure
	abort context.CancelFunc
	admin harness.Client
	began time.Time

	episode func(number uint64)
	deck    func(round int) []fault

	keys, operations, unknowns, replays, timeouts, notLinearizable atomic.Int64

	calm          stopwatch // stands still during faults
	receipts      receipts
	struck        map[string]int
	lost, doubled []string
	took          time.Duration
}

func newRun(s *site) *run {
	r := &run{site: s, admin: s.Admin(), began: time.Now(), struck: map[string]int{}}
	r.ctx, r.abort = context.WithCancel(s.t.Context())
	r.episode, r.deck = r.play, r.usualDeck
	return r
}

// fail ends the run. What fails after that is only the echo.
func (r *run) fail(format string, args ...any) {
	if r.ctx.Err() == nil {
		r.abort()
		r.t.Errorf(format, args...)
	}
}

// load plays episodes until stop is called, which waits for those under way.
func (r *run) load() (stop func()) {
	ctx, cancel := context.WithCancel(r.ctx)
	var playing sync.WaitGroup
	var episodes atomic.Uint64
	places := make(chan struct{}, maxEpisodes)
	for range lanes {
		playing.Go(func() {
			for places <- struct{}{}; ctx.Err() == nil; places <- struct{}{} {
				over := make(chan struct{})
				playing.Go(func() {
					r.episode(episodes.Add(1))
					<-places
					close(over)
				})
				select {
				case <-over:
				case <-time.After(stalledAfter):
				}
			}
		})
	}
	return func() {
		cancel()
		playing.Wait()
	}
}

// endure is a whole run.
func (r *run) endure(least size) {
	r.torment(least)
	if !r.t.Failed() { // or else there are writes that were abandoned, and the audit would call them doubled
		r.inspect()
	}
}

// torment spreads the faults over the operations, so that a slow machine tests as much as a fast one.
func (r *run) torment(least size) {
	r.calm.start()
	defer r.load()()
	defer r.calm.start() // a fault that fails the test must not leave the clients waiting for ever
	dice := rand.New(rand.NewPCG(*seed, 0))
	faults := r.schedule(least.faults, dice)
	for i, f := range faults {
		if !r.reach(least.operations * (i + 1) / (len(faults) + 1)) {
			return
		}
		r.calm.stop()
		f.strike(dice.IntN(len(r.Nodes)), shortestOutage+time.Duration(dice.Int64N(int64(longestOutage-shortestOutage))))
		r.calm.start()
		r.struck[f.name]++
		r.t.Logf("%v: %s ended, after %d operations", time.Since(r.began).Round(time.Millisecond), f.name, r.operations.Load())
	}
	r.reach(least.operations)
}

// reach waits for that many operations in all, and reports whether the run goes on.
func (r *run) reach(operations int) bool {
	goal := max(int64(operations), r.operations.Load()+recovery)
	for r.ctx.Err() == nil && r.operations.Load() < goal {
		before := r.operations.Load()
		harness.Eventually(r.t, "another operation ends", func() bool { return r.ctx.Err() != nil || r.operations.Load() > before })
	}
	return r.ctx.Err() == nil
}

// inspect checks what the run left behind, as seen by nodes that remember nothing of it.
func (r *run) inspect() {
	r.KillAll()
	r.StartAll()
	r.admin.Get("/readyz").Want(http.StatusOK)
	r.lost, r.doubled = r.receipts.audit(feed(r.admin))
	assert.Empty(r.t, r.lost, "the request ids of lost writes")
	assert.Empty(r.t, r.doubled, "the request ids of doubled writes")
	verified := r.Run("verify")
	assert.Zero(r.t, verified.Code, "orderd verify:\n%s%s", verified.Stdout, verified.Stderr)

	assert.Positive(r.t, r.unknowns.Load(), "no fault met a write")
	assert.Positive(r.t, r.replays.Load(), "no write was repeated after it had happened")
	r.took = time.Since(r.began)
}
