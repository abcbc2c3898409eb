package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"orderd/app/admin"
	"orderd/internal/store"
)

type backupCmd struct {
	database

	File string `arg:"" help:"The new file. To put it back, use orderd restore."`
}

func (*backupCmd) Help() string {
	return "The copy holds all that was acknowledged before the command began. No file is overwritten. For PostgreSQL, use pg_dump."
}

func (c *backupCmd) Run(ctx context.Context) error {
	if store.IsPostgres(c.DB) {
		return errors.New("back up PostgreSQL with its own tool: pg_dump --format=custom --file FILE URL")
	}
	return use(ctx, store.Options{Source: c.DB, ReadOnly: true, AnyFormat: true}, func(db *store.DB) error {
		if err := admin.Backup(ctx, db, c.File, os.Stdout, os.Stderr); err != nil {
			return err
		}
		_, err := fmt.Fprintf(os.Stdout, "Backed up %s to %s, and checked the copy.\n", c.DB, c.File)
		return err
	})
}
