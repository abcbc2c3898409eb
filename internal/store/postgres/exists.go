package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Exists reports whether orderd's tables are in the schema in which it would create them.
func Exists(ctx context.Context, source string) (exists bool, _ error) {
	config, _, err := parseURL(source)
	if err != nil {
		return false, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	const query = `SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'schema_format' AND schemaname = current_schema())`
	err = conn.QueryRow(ctx, query, pgx.QueryExecModeExec).Scan(&exists)
	return exists, errors.Join(err, conn.Close(ctx))
}
