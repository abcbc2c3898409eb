package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// Exists reports whether there is a file at path that has tables. One whose creation was cut short has none.
func Exists(ctx context.Context, path string) (exists bool, err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if path, err = realPath(engine.Config{Source: path}); err != nil {
		return false, err
	}
	pool, err := sqlx.Open("sqlite3", dsn(path, "mode=rw&_busy_timeout=5000"))
	if err != nil {
		return false, err
	}
	defer pool.Close()
	if err := pool.GetContext(ctx, &exists, `SELECT EXISTS (SELECT 1 FROM sqlite_schema)`); err != nil {
		return false, fmt.Errorf("%s: %w", path, err)
	}
	return exists, nil
}
