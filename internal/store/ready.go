package store

import (
	"context"

	"orderd/internal/store/postgres"
	"orderd/internal/store/sqlite"
)

// Probe tells whether writes can succeed. It waits behind no request, and writes nothing while all is well.
// It is for one goroutine at a time.
type Probe interface {
	Ready(ctx context.Context) error
}

// NewProbe returns the database's probe.
func (db *DB) NewProbe() Probe { //nolint:ireturn // each engine has its own
	if shared, ok := db.engine.(*postgres.DB); ok {
		return shared.NewProbe()
	}
	return db.engine.(*sqlite.DB) //nolint:forcetypeassert // there is no third engine
}
