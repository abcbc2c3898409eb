package store

import (
	"context"

	"orderd/internal/share"
	"orderd/internal/store/engine"
)

var (
	// listShares divides engine.ListConnections, and leaves one for the server's own work.
	listShares = share.New("lists", share.Size{Each: 3, All: 4}, share.Size{Each: 1, All: engine.ListConnections - 5})
	// writeShares divides SQLite's queue of writes. A key's share is more than a busy shop has connections,
	// so its writes still fill a commit. A customer's is a small part of PostgreSQL's pool.
	writeShares = share.New("writes", share.Size{Each: 1024, All: 3072}, share.Size{Each: 4, All: 512})
)

// inTurn is a session whose queries each wait for one of listShares.
type inTurn struct{ session engine.Session }

func (s inTurn) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	if err := listShares.Take(ctx); err != nil {
		return err
	}
	defer listShares.Give(ctx, 1)
	return s.session.Run(ctx, query, use)
}
