// Package idempotency makes a repeated write answer as the first one did, without happening again.
//
// It is not middleware. The key, the effect and the answer commit together, so there is no "in progress" state
// for a crash to leave behind, and a refusal leaves the key unused.
package idempotency

import (
	"bytes"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/lockmgr"
	"orderd/problem"
)

const (
	retention = 24 * time.Hour
	// repeatWait is how long a repeat waits for the first request to finish, before it is told to come back.
	repeatWait = 5 * time.Second
	// turnTTL frees the key of a node that died. A turn that lapses early costs nothing but order among repeats.
	turnTTL = 10 * time.Second
)

var replays = promauto.NewCounter(prometheus.CounterOpts{
	Name: "orderd_idempotency_replays_total", Help: "Repeated writes that were given the stored answer.",
})

// Change is the body of a write, under the rules of store.DB.Write.
type Change func(*store.Tx) (httpapi.Answer, error)

// Service runs writes under their keys.
type Service struct {
	db    *store.DB
	turns *lockmgr.Manager
}

// New returns the service. locks is where requests' locks live.
func New(db *store.DB, locks kv.Store) *Service {
	turns := lockmgr.NewManager(locks)
	turns.FailOpen = true // claim locks the key too
	return &Service{db: db, turns: turns}
}

// Serve runs change as r's write, under r's key if it has one.
func (s *Service) Serve(r *httpapi.Request, change Change) (httpapi.Answer, error) {
	key, err := KeyOf(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return s.Write(r.Context(), key, change)
}

// Write commits change and stores its answer under key, unless an answer is stored there already.
func (s *Service) Write(ctx context.Context, key Key, change Change) (answer httpapi.Answer, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if !key.Given() {
			answer, err = change(tx)
			return err
		}
		if answer, err = claim(tx, key); err != nil || answer.Replayed {
			return err
		}
		if answer, err = change(tx); err != nil {
			return err
		}
		return remember(tx, key, &answer)
	})
	if err == nil && answer.Replayed {
		replays.Inc()
	}
	return answer, err
}

// AroundLock runs locked, which takes a lock and then calls Write, such that a repeat is never refused for that lock:
// it waits for the first request rather than race it, and a stored answer beats `locked`.
func (s *Service) AroundLock(ctx context.Context, key Key, locked func() (httpapi.Answer, error)) (httpapi.Answer, error) {
	if !key.Given() {
		return locked()
	}
	turn, err := s.turns.Acquire(ctx, key.lockName(), turnTTL, repeatWait)
	if err != nil {
		return httpapi.Answer{}, problem.Unavailable.New("The first request with this Idempotency-Key is still running.").Because(err)
	}
	defer turn.Release(context.WithoutCancel(ctx)) //nolint:errcheck // it lapses by itself

	answer, err := locked()
	if problem.Locked.Matches(err) {
		return s.Write(ctx, key, func(*store.Tx) (httpapi.Answer, error) { return answer, err })
	}
	return answer, err
}

// claim makes tx the only one with this key, and returns the stored answer if there is one.
func claim(tx *store.Tx, key Key) (httpapi.Answer, error) {
	if err := tx.Lock(key.lockName(), repeatWait); err != nil {
		return httpapi.Answer{}, err
	}
	var (
		fingerprint     []byte
		created         store.Time
		status, version int64
		location, body  string
	)
	switch found, err := tx.Find(store.Row{&fingerprint, &created, &status, &version, &location, &body}, `
		SELECT fingerprint, created_at, status, version, location, body FROM idempotency_keys WHERE name = ? AND actor = ?`,
		key.name, key.actor); {
	case !found:
		return httpapi.Answer{}, err
	case created.Add(retention) < tx.Now():
		return httpapi.Answer{}, tx.Exec(`DELETE FROM idempotency_keys WHERE name = ? AND actor = ?`, key.name, key.actor)
	case !bytes.Equal(fingerprint, key.fingerprint[:]):
		return httpapi.Answer{}, problem.IdempotencyKeyReused.New("This Idempotency-Key was used for a different request.")
	}
	return httpapi.Answer{Status: int(status), Version: version, Location: location, Raw: []byte(body), Replayed: true}, nil
}

func remember(tx *store.Tx, key Key, answer *httpapi.Answer) error {
	if err := answer.Encode(); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO idempotency_keys (actor, name, fingerprint, created_at, status, version, location, body)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		key.actor, key.name, key.fingerprint[:], tx.Now(), answer.Status, answer.Version, answer.Location, string(answer.Raw))
}

// Run deletes expired keys until ctx ends. Ids rise with age, so it looks only at the oldest rows and needs no index.
func (s *Service) Run(ctx context.Context) {
	s.db.Sweep(ctx, `DELETE FROM idempotency_keys WHERE created_at < ? AND id IN (SELECT id FROM idempotency_keys ORDER BY id LIMIT ?)`,
		retention)
}
