package auth

import (
	"context"
	"crypto/sha256"

	"orderd/internal/store"
)

// RevokeTokens ends all of a customer's tokens as part of tx, and says how many there were.
func (s *Service) RevokeTokens(tx *store.Tx, customerID string) (int, error) {
	var revoked []int
	if err := tx.Select(&revoked, `DELETE FROM tokens WHERE customer_id = ? RETURNING 1`, customerID); err != nil || len(revoked) == 0 {
		return 0, err
	}
	tx.OnCommit(s.forget)
	return len(revoked), tx.Exec(`INSERT INTO counters (name, value) VALUES ('token revocations', 1)
		ON CONFLICT (name) DO UPDATE SET value = counters.value + 1`)
}

// notAKey is where the cache of keys holds the count of revocations.
var notAKey = make([]byte, sha256.Size)

// noticeRevokedTokens drops the cached tokens if any node has revoked some. It looks as often as keys are checked.
func (s *Service) noticeRevokedTokens(ctx context.Context) error {
	_, err := cached(&s.keys, cacheLife, notAKey, func() (*int64, error) {
		var count int64
		_, err := s.db.Read(ctx).Find(&count, `SELECT value FROM counters WHERE name = 'token revocations'`)
		if err == nil && s.revocations.Swap(count) != count {
			s.tokens.Store(nil)
		}
		return &count, err
	})
	return err
}
