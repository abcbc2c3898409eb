package store

import (
	"context"

	"orderd/internal/store/postgres"
	"orderd/internal/store/sqlite"
)

// Exists reports whether source has a database already, of any format. It creates none.
func Exists(ctx context.Context, source string) (bool, error) {
	if IsPostgres(source) {
		return postgres.Exists(ctx, source)
	}
	return sqlite.Exists(ctx, source)
}
