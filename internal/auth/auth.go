// Package auth says who a bearer secret stands for. There are keys, which last until revoked, and tokens,
// which a key makes and which die with it. Both are random, and only their SHA-256 is stored.
package auth

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"orderd/internal/access"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// MinAdminKey is the least length of ORDERD_ADMIN_KEY.
	MinAdminKey = 24
	// cacheLife is how long another node's revocation can go unseen. Streams check as often, which keeps the sum under 5 s.
	cacheLife = 2 * time.Second
	// tokenCacheLife only bounds memory: a token never changes, and revocations are checked apart from it.
	// So a thousand open streams cost one query in cacheLife, not a thousand.
	tokenCacheLife = time.Minute

	keyPrefix   = "odk_"
	tokenPrefix = "odt_"
)

// Service checks and manages credentials.
type Service struct {
	// StripeRoute is whether the server takes Stripe's events. GET /me tells it, as it decides where a refund is made.
	StripeRoute bool

	db *store.DB
	// adminHash is of ORDERD_ADMIN_KEY. It is never stored, so changing the variable ends the old key.
	adminHash    []byte
	limits       []string
	keys, tokens atomic.Pointer[cache]
	uses         uses
	// revocations is the count of revocations of tokens that the cache of tokens dates from.
	revocations atomic.Int64
}

// cache holds good credentials only, and is dropped whole when it is old, which also bounds its size.
type cache struct {
	born   time.Time
	grants sync.Map // by hash
}

type grant struct {
	caller  *access.Caller
	expires store.Time
}

// New returns the service. adminKey may be empty; limits names the rate limits that a key may be made with.
func New(db *store.DB, adminKey string, limits []string) *Service {
	s := &Service{db: db, limits: limits}
	if adminKey != "" {
		s.adminHash = hash(adminKey)
	}
	return s
}

// Run records when keys are used, and deletes expired tokens, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { s.uses.keepSaving(ctx, s.db) })
	s.sweepTokens(ctx)
}

// Authenticate returns the caller that secret stands for.
func (s *Service) Authenticate(ctx context.Context, secret string) (*access.Caller, error) {
	sum := hash(secret)
	if !strings.HasPrefix(secret, tokenPrefix) || bytes.Equal(sum, s.adminHash) {
		return s.keyHolder(ctx, sum)
	}
	if err := s.noticeRevokedTokens(ctx); err != nil {
		return nil, err
	}
	g, err := cached(&s.tokens, tokenCacheLife, sum, func() (*grant, error) { return s.lookUpToken(s.db.Read(ctx), sum) })
	if err != nil {
		return nil, err
	}
	if _, err := s.keyHolder(ctx, g.caller.KeyHash); err != nil {
		return nil, err
	}
	if g.expires <= s.db.Now() {
		return nil, problem.Unauthorized.New("The token has expired.")
	}
	return g.caller, nil
}

func (s *Service) keyHolder(ctx context.Context, sum []byte) (*access.Caller, error) {
	return cached(&s.keys, cacheLife, sum, func() (*access.Caller, error) { return s.lookUpKey(s.db.Read(ctx), sum) })
}

func cached[T any](in *atomic.Pointer[cache], life time.Duration, sum []byte, lookUp func() (*T, error)) (*T, error) {
	// The cache is picked before the database is read, so an answer from before a revocation never enters a later cache.
	c := in.Load()
	if c == nil || time.Since(c.born) > life {
		c = &cache{born: time.Now()}
		in.Store(c)
	}
	if found, ok := c.grants.Load([sha256.Size]byte(sum)); ok {
		return found.(*T), nil //nolint:forcetypeassert // a cache holds one type
	}
	found, err := lookUp()
	if err == nil {
		c.grants.Store([sha256.Size]byte(sum), found)
	}
	return found, err
}

func (s *Service) forget() { s.keys.Store(nil) }

func unknownCredential() error {
	return problem.Unauthorized.New("The key or token is unknown, or was revoked.")
}

func (s *Service) lookUpKey(from store.Reader, sum []byte) (*access.Caller, error) {
	key := Key{Name: "admin", Role: access.Admin.String()}
	if !bytes.Equal(sum, s.adminHash) {
		if found, err := from.Find(&key, selectKeys+` WHERE hash = ?`, sum); !found {
			return nil, cmp.Or(err, unknownCredential())
		}
		s.uses.note(&key, s.db.Now())
	}
	caller := &access.Caller{Actor: key.Name, KeyHash: sum}
	caller.Role, _ = access.ParseRole(key.Role) // checked when the key was made
	if key.Limit != nil {
		caller.Limit = *key.Limit
	}
	return caller, nil
}

func (s *Service) lookUpToken(from store.Reader, sum []byte) (*grant, error) {
	var t token
	if found, err := from.Find(&t, `SELECT key_hash, customer_id, expires_at FROM tokens WHERE hash = ?`, sum); !found {
		return nil, cmp.Or(err, unknownCredential())
	}
	if t.CustomerID == nil { // a sign-in token, which stands for its key
		caller, err := s.lookUpKey(from, t.KeyHash)
		return &grant{caller, t.ExpiresAt}, err
	}
	caller := &access.Caller{Actor: access.CustomerActor + *t.CustomerID, Role: access.Customer, CustomerID: *t.CustomerID, KeyHash: t.KeyHash}
	return &grant{caller, t.ExpiresAt}, nil
}

func newSecret(prefix string) string { return prefix + rand.Text() }

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
