package server

import (
	"errors"

	"orderd/internal/store"
	"orderd/kv"
)

func openKV(spec string, db *store.DB) (kv.Store, error) {
	switch {
	case spec == "sql" || (spec == "" && db.Shared()):
		return db.KV(), nil
	case (spec == "" || spec == "memory") && !db.Shared():
		return kv.NewMemory(), nil
	}
	return nil, errors.New("--kv must be memory (on SQLite) or sql")
}
