// Package auth says who a bearer secret stands for. There are keys, which last until revoked, and tokens,
// which a key makes and which die with it. Both are random, and only their SHA-256 is stored.
package auth

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// MinAdminKey is the least length of ORDERD_ADMIN_KEY.
	MinAdminKey = 24
	// cacheLife is how long another node's revocation can go unseen. Streams check as often, which keeps the sum under 5 s.
	cacheLife = 2 * time.Second

	keyPrefix   = "odk_"
	tokenPrefix = "odt_"
)

// Service checks and manages credentials.
type Service struct {
	db *store.DB
	// adminHash is of ORDERD_ADMIN_KEY. It is never stored, so changing the variable ends the old key.
	adminHash []byte
	limits    []string
	cache     atomic.Pointer[cache]
}

// cache holds good credentials only, and is dropped whole when it is old, which also bounds its size.
type cache struct {
	born   time.Time
	grants sync.Map // by hash
}

type grant struct {
	caller  *httpapi.Caller
	expires store.Time
}

// New returns the service. adminKey may be empty; limits names the rate limits that a key may be made with.
func New(db *store.DB, adminKey string, limits []string) *Service {
	s := &Service{db: db, limits: limits}
	if adminKey != "" {
		s.adminHash = hash(adminKey)
	}
	s.forget()
	return s
}

// Authenticate returns the caller that secret stands for.
func (s *Service) Authenticate(ctx context.Context, secret string) (*httpapi.Caller, error) {
	// The cache is picked before the database is read, so an answer from before a revocation never enters a later cache.
	c := s.cache.Load()
	if time.Since(c.born) > cacheLife {
		c = s.forget()
	}
	sum := sha256.Sum256([]byte(secret))
	cached, ok := c.grants.Load(sum)
	if !ok {
		g, err := s.lookUp(s.db.Read(ctx), secret)
		if err != nil {
			return nil, err
		}
		cached, _ = c.grants.LoadOrStore(sum, g)
	}
	g := cached.(*grant) //nolint:forcetypeassert // nothing else is stored
	if g.expires <= s.db.Now() {
		return nil, problem.Unauthorized.New("The token has expired.")
	}
	return g.caller, nil
}

func (s *Service) forget() *cache {
	fresh := &cache{born: time.Now()}
	s.cache.Store(fresh)
	return fresh
}

func (s *Service) lookUp(from store.Reader, secret string) (*grant, error) {
	t := token{KeyHash: hash(secret), ExpiresAt: math.MaxInt64}
	if strings.HasPrefix(secret, tokenPrefix) {
		if _, err := from.Find(&t, `SELECT key_hash, customer_id, expires_at FROM tokens WHERE hash = ?`, t.KeyHash); err != nil {
			return nil, err
		}
	}
	key := Key{Name: "admin", Role: httpapi.Admin.String()}
	if !bytes.Equal(t.KeyHash, s.adminHash) {
		if found, err := from.Find(&key, selectKeys+` WHERE hash = ?`, t.KeyHash); err != nil {
			return nil, err
		} else if !found {
			return nil, problem.Unauthorized.New("The key or token is unknown, or was revoked.")
		}
	}
	caller := &httpapi.Caller{Actor: key.Name, KeyHash: t.KeyHash}
	caller.Role, _ = httpapi.ParseRole(key.Role) // checked when the key was made
	if t.CustomerID != nil {
		caller.Actor, caller.Role, caller.CustomerID = customerActor+*t.CustomerID, httpapi.Customer, *t.CustomerID
	} else if key.Limit != nil {
		caller.Limit = *key.Limit
	}
	return &grant{caller, t.ExpiresAt}, nil
}

func newSecret(prefix string) string { return prefix + rand.Text() }

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
