package store

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"orderd/internal/store/postgres"
)

// Exists reports whether source has a database already, of any format. It creates nothing.
func Exists(ctx context.Context, source string) (bool, error) {
	if IsPostgres(source) {
		return postgres.Exists(ctx, source)
	}
	file, err := os.Stat(source)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && file.Size() > 0, err
}
