// Package leases is the two uses that the server makes of lockmgr's rules.
//
// A request's lock (request.go) lasts for one write and lives in the kv store. It makes writes to one order orderly.
// A lease (grant.go) is taken through the API and lives in the database, so it outlives a restart and the kv store.
// They meet in the database: a change to a lease and a write to its order lock the same name in their transactions,
// and the write then reads the lease.
package leases

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/pace"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/lockmgr"
	"orderd/problem"
)

var (
	acquisitions = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "orderd_lock_acquire_total", Help: "Calls for a write's lock or for a lease, by how they ended.",
	}, []string{"result"})
	acquired = acquisitions.WithLabelValues("acquired")
	degraded = acquisitions.WithLabelValues("degraded") // acquired without the kv store
	refused  = acquisitions.WithLabelValues("locked")
	failed   = acquisitions.WithLabelValues("failed")

	latency = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "orderd_lock_acquire_latency_seconds", Help: "Time until a lock was granted or refused.",
		Buckets: []float64{.0001, .001, .005, .025, .1, .25, .5, 1, 5, 30},
	})
	heldFor = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "orderd_lock_held_duration_seconds", Help: "Time from a lock's grant to its release.",
		Buckets: []float64{.001, .005, .025, .1, 1, 10, 60, 600, 3600},
	})
	lapses = promauto.NewCounter(prometheus.CounterOpts{
		Name: "orderd_lock_ttl_expired_total", Help: "Locks that lapsed before their holder released them.",
	})
)

// Service grants requests' locks and leases.
type Service struct {
	db       *store.DB
	requests *lockmgr.Manager
	wait     time.Duration

	// Only the first in each line watches the database: those who want a lease, and writes that a lease keeps out.
	applicants, writers lockmgr.Queue
	changes             signals
	stopped             chan struct{}
}

// New returns a service that keeps requests' locks in locks, and lets a write wait that long for its own.
func New(db *store.DB, locks kv.Store, wait time.Duration) *Service {
	requests := lockmgr.NewManager(locks)
	requests.FailOpen = true // The write's transaction locks the name too.
	return &Service{db: db, requests: requests, wait: wait, stopped: make(chan struct{})}
}

// Run prunes lapsed leases until ctx ends, and then ends every wait for a lease.
func (s *Service) Run(ctx context.Context) {
	defer close(s.stopped)
	pace.Every(ctx, pruneInterval, func() {
		if err := s.prune(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "lapsed leases could not be pruned", "error", err)
		}
	})
}

// OwnerOf is all that is stored of a token, so neither the database nor a backup can give one away.
func OwnerOf(token string) lockmgr.Owner {
	sum := sha256.Sum256([]byte(token))
	return lockmgr.Owner(sum[:])
}

// Live decodes a stored record as it stands at now, and says how many of its holders have lapsed.
func Live(stored []byte, now time.Time) (record lockmgr.Record, lapsed int, err error) {
	err = record.Decode(stored)
	lapsed = record.Expire(now)
	return record, lapsed, err
}

func lockLost(name string) error {
	return problem.LockLost.New("The Lock-Token does not hold %s: it has lapsed, was released, or is another lock's.", name)
}
