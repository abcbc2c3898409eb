package commit

import (
	"bytes"
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/store"
	"orderd/problem"
)

const retention = 24 * time.Hour

var replays = promauto.NewCounter(prometheus.CounterOpts{
	Name: "orderd_idempotency_replays_total", Help: "Repeated writes that were given the stored answer.",
})

// Response is what is kept of a write's success, for its repeats.
type Response struct {
	Status   int    `db:"status"`
	Version  int64  `db:"version"`
	Location string `db:"location"`
	Body     []byte `db:"body"`
	// Subject is the thing that the response is about, such as wallet:2, by which Forget finds it. A write's Lock overrides it.
	Subject string `db:"subject"`
}

// RepeatError says that a write was not run, because it has succeeded before, with this response.
type RepeatError struct{ Response }

func (*RepeatError) Error() string { return "the write has been made already" }

// claim makes tx the only transaction with this key, and returns the stored response if there is one.
func (k Key) claim(tx *store.Tx) (*Response, error) {
	if !k.Given() {
		return nil, nil //nolint:nilnil // nothing is stored
	}
	if err := tx.Lock(k.lockName(), repeatWait); err != nil {
		return nil, err
	}
	var row struct {
		Response

		ID          int64      `db:"id"`
		Fingerprint []byte     `db:"fingerprint"`
		CreatedAt   store.Time `db:"created_at"`
	}
	const find = `SELECT id, fingerprint, created_at, status, version, location, body, subject
		FROM idempotency_keys WHERE name = ? AND actor = ?`
	found, err := tx.Find(&row, find+` UNION ALL `+find, k.name, k.actor, k.forgottenName(), "")
	switch {
	case !found:
		return nil, err
	case row.CreatedAt.Add(retention) < tx.Now():
		return nil, tx.Exec(`DELETE FROM idempotency_keys WHERE id = ?`, row.ID)
	// An upgrade empties the fingerprints that it cannot work out again. Those keys match by actor and name alone.
	case len(row.Fingerprint) > 0 && !bytes.Equal(row.Fingerprint, k.fingerprint[:]):
		return nil, problem.IdempotencyKeyReused.New("This Idempotency-Key was used for a different request.")
	}
	row.Body, err = joinParts(tx, row.Subject, row.Body)
	return &row.Response, err
}

func (k Key) remember(tx *store.Tx, lock string, respond func() (Response, error)) error {
	if !k.Given() {
		return nil
	}
	response, err := respond()
	if err != nil {
		return err
	}
	subject := cmp.Or(lock, response.Subject)
	body, err := storeParts(tx, subject, response.Body)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO idempotency_keys (actor, name, fingerprint, created_at, status, version, location, body, subject)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		k.actor, k.name, k.fingerprint[:], tx.Now(), response.Status, response.Version, response.Location, string(body), subject)
}

// Sweep deletes expired keys and parts until ctx ends. Ids rise with age, so it looks only at the oldest rows and needs no index.
func (s *Service) Sweep(ctx context.Context) {
	var parts sync.WaitGroup
	defer parts.Wait()
	parts.Go(func() {
		s.db.Sweep(ctx, `DELETE FROM answer_parts WHERE created_at < ? AND id IN (SELECT id FROM answer_parts ORDER BY id LIMIT ?)`,
			partRetention)
	})
	s.db.Sweep(ctx, `DELETE FROM idempotency_keys WHERE created_at < ? AND id IN (SELECT id FROM idempotency_keys ORDER BY id LIMIT ?)`,
		retention)
}
