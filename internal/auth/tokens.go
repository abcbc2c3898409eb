package auth

import (
	"context"
	"time"

	"orderd/internal/store"
)

const (
	defaultTokenLife = time.Hour
	maxTokenLife     = 24 * time.Hour
	// SignInLife is short because a sign-in link stays behind in a terminal and in a browser's history.
	SignInLife = 15 * time.Minute
)

type token struct {
	Secret     string     `db:"-"           json:"token"`
	ExpiresAt  store.Time `db:"expires_at"  json:"expires_at"`
	KeyHash    []byte     `db:"key_hash"    json:"-"`
	CustomerID *string    `db:"customer_id" json:"-"`
}

func (s *Service) createToken(ctx context.Context, keyHash []byte, customerID *string, life time.Duration) (*token, error) {
	t := &token{Secret: newSecret(tokenPrefix)}
	return t, s.db.Write(ctx, func(tx *store.Tx) error {
		t.ExpiresAt = tx.Now().Add(life)
		return tx.Exec(`INSERT INTO tokens (hash, key_hash, customer_id, expires_at) VALUES (?, ?, ?, ?)`,
			hash(t.Secret), keyHash, customerID, t.ExpiresAt)
	})
}

// SignInToken returns a token that acts as key for SignInLife.
func (s *Service) SignInToken(ctx context.Context, key *Key) (string, error) {
	t, err := s.createToken(ctx, hash(key.Secret), nil, SignInLife)
	return t.Secret, err
}

// sweepTokens keeps an expired token for an hour, so that a late caller learns that its token expired.
func (s *Service) sweepTokens(ctx context.Context) {
	s.db.Sweep(ctx, `DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens WHERE expires_at < ? LIMIT ?)`, time.Hour)
}
