package cli

import (
	"context"
	"fmt"
	"os"

	"orderd/app/admin"
	"orderd/internal/store"
)

type verifyCmd struct{ database }

func (*verifyCmd) Help() string {
	return "It reads one snapshot, prints a line for each mismatch, and exits 1 if there is any."
}

func (c *verifyCmd) Run(ctx context.Context) error {
	return c.read(ctx, func(db *store.DB) error {
		if err := admin.Verify(ctx, db, os.Stdout, os.Stderr); err != nil {
			return err
		}
		_, err := fmt.Fprintln(os.Stdout, "ok: balances, transfers, payments and histories all agree")
		return err
	})
}
