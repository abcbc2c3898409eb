package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"orderd/app/admin"
	"orderd/internal/store"
)

type copyCmd struct {
	database

	To string `help:"The postgres:// URL of an empty database." placeholder:"URL" required:""`
}

func (*copyCmd) Help() string {
	return "It writes every table, compares it with the source, and only then commits. The SQLite file keeps its data."
}

func (c *copyCmd) Run(ctx context.Context, schema schemaText) error {
	if store.IsPostgres(c.DB) || !store.IsPostgres(c.To) {
		return errors.New("copy goes from a SQLite path (--db) to a postgres:// URL (--to)")
	}
	// Exclusive, because a server would go on acknowledging writes that the copy lacks.
	db, err := store.Open(ctx, store.Options{Source: c.DB, Schema: string(schema), Exclusive: true, ReadOnly: true})
	if err != nil {
		return err
	}
	rows, err := admin.Copy(ctx, db, c.To, os.Stderr)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(os.Stdout, "Copied %d rows, and compared them. Start orderd with --db set to the PostgreSQL URL.\n", rows)
	return err
}
