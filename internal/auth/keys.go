package auth

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	selectKeys = `SELECT id, name, role, rate_limit, created_at, prefix, last_used_at FROM api_keys`
	// prefixLength shows enough to tell keys apart, and leaves 110 random bits secret.
	prefixLength = len(keyPrefix) + 4
	// adminKeysLock orders the writes that depend on which admin keys there are.
	adminKeysLock = "admin keys"
)

// Key is an API key.
type Key struct {
	ID        int64      `db:"id"         json:"id"`
	Name      string     `db:"name"       json:"name"`
	Role      string     `db:"role"       json:"role"`
	Limit     *string    `db:"rate_limit" json:"limit"`
	CreatedAt store.Time `db:"created_at" json:"created_at"`
	// Prefix is the secret's first characters. It is nil for a key that was made before they were stored.
	Prefix     *string     `db:"prefix"       json:"prefix"`
	LastUsedAt *store.Time `db:"last_used_at" json:"last_used_at"`
	// Secret is known only when the key is made.
	Secret string `db:"-" json:"key,omitzero"`
}

// CreateKey checks the key's name, role and limit, and makes it.
func (s *Service) CreateKey(ctx context.Context, key Key) (*Key, error) {
	var f httpapi.Faults
	f.Name("/name", &key.Name)
	if name := strings.ToLower(key.Name); name == "timer" || name == "stripe" || strings.HasPrefix(name, access.CustomerActor) {
		f.Add("/name", "is reserved: timer, stripe and customer:... name other actors in the history")
	}
	if strings.ContainsFunc(key.Name, unicode.IsControl) {
		f.Add("/name", "must not contain control characters")
	}
	if role, ok := access.ParseRole(key.Role); !ok || role == access.Customer {
		f.Add("/role", "must be admin, backend, support, warehouse, editor or reader")
	}
	if key.Limit != nil && !slices.Contains(s.limits, *key.Limit) {
		f.Add("/limit", "must name a rate limit: %s", strings.Join(s.limits, ", "))
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return &key, s.db.Write(ctx, key.insert)
}

// CreateFirstKey makes an admin key if the database has no keys. Otherwise it returns nil.
func (s *Service) CreateFirstKey(ctx context.Context) (first *Key, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		first = nil
		// Nodes that start together must not each make one.
		if err := tx.Lock(adminKeysLock, time.Minute); err != nil {
			return err
		}
		if found, err := tx.Find(new(int), `SELECT 1 FROM api_keys LIMIT 1`); found || err != nil {
			return err
		}
		first = &Key{Name: "admin", Role: access.Admin.String()}
		return first.insert(tx)
	})
	return first, err
}

func (k *Key) insert(tx *store.Tx) error {
	k.Secret, k.CreatedAt = newSecret(keyPrefix), tx.Now()
	k.Prefix = new(k.Secret[:prefixLength])
	return tx.Insert(&k.ID, `INSERT INTO api_keys (name, role, rate_limit, hash, created_at, prefix) VALUES (?, ?, ?, ?, ?, ?)`,
		k.Name, k.Role, k.Limit, hash(k.Secret), k.CreatedAt, k.Prefix)
}

// Keys returns every key, oldest first.
func (s *Service) Keys(ctx context.Context) (keys []Key, err error) {
	err = s.db.Read(ctx).Select(&keys, selectKeys+` ORDER BY id`)
	return keys, err
}

// RevokeKey ends a key and the tokens that it made.
func (s *Service) RevokeKey(ctx context.Context, id int64) error { return s.revoke(ctx, id, false) }

// revoke refuses the last admin key if keepAnAdmin is set.
func (s *Service) revoke(ctx context.Context, id int64, keepAnAdmin bool) error {
	defer s.forget()
	return s.db.Write(ctx, func(tx *store.Tx) error {
		role, err := store.Fetch[string](tx.Reader, "key", `DELETE FROM api_keys WHERE id = ? RETURNING role`, id)
		if err != nil || !keepAnAdmin || *role != access.Admin.String() {
			return err
		}
		// Without the lock, two admins who revoke each other would each see the other's key remain.
		if err := tx.Lock(adminKeysLock, time.Minute); err != nil {
			return err
		}
		if found, err := tx.Find(new(int), `SELECT 1 FROM api_keys WHERE role = ? LIMIT 1`, *role); found || err != nil {
			return err
		}
		return problem.Conflict.New("This is the last admin key. Create another admin key first, or nobody could manage keys.")
	})
}
