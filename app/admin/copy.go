package admin

import (
	"context"
	"io"

	"orderd/internal/store"
)

// Copy moves every row of a SQLite database into an empty PostgreSQL one, all or nothing, and returns how many there were.
func Copy(ctx context.Context, db *store.DB, url string, progress io.Writer) (int64, error) {
	tables, err := db.Tables(ctx)
	if err != nil {
		return 0, err
	}
	rows, err := countRows(db.Read(ctx), tables)
	if err != nil {
		return 0, err
	}
	bar := newBar(progress, "copying and comparing", 2*rows)
	defer bar.finish()
	return rows, db.CopyTo(ctx, url, bar.step)
}
