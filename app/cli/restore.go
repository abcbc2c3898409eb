package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"orderd/app/admin"
	"orderd/internal/store"
)

// maxSkip leaves room for thousands of restores below 2^53, past which JavaScript cannot hold an id.
const maxSkip = 1_000_000_000_000

type restoreCmd struct {
	database

	File    string `arg:""  help:"A backup of a SQLite database. It is copied, and stays as it is." optional:""`
	InPlace bool   `env:"-" help:"Mark a database that pg_restore, a snapshot or a replica has brought back."`
	Skip    *int64 `env:"-" help:"Ids to leave out. The default is a million, and 100 for each second since the last event." placeholder:"N"`
}

func (*restoreCmd) Help() string {
	return "Ids, event positions and fences that were given out after the backup are not given out again. " +
		"The old files are moved into a folder beside the database."
}

// Validate is called by kong, and makes these errors of usage.
func (c *restoreCmd) Validate() error {
	if c.InPlace == (c.File != "") {
		return errors.New("give either a backup's file or --in-place")
	}
	if c.Skip != nil && (*c.Skip < 1 || *c.Skip > maxSkip) {
		return fmt.Errorf("--skip must be from 1 to %d", maxSkip)
	}
	return nil
}

func (c *restoreCmd) Run(ctx context.Context) error {
	restore := admin.Restore{DB: c.DB, Out: os.Stdout, Progress: os.Stderr}
	if c.Skip != nil {
		restore.Skip = *c.Skip
	}
	switch {
	case c.InPlace:
		return restore.InPlace(ctx)
	case store.IsPostgres(c.DB):
		return errors.New("restore PostgreSQL with its own tool, such as pg_restore, and then run `orderd restore --in-place`")
	}
	return restore.From(ctx, c.File)
}
