package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"orderd/internal/auth"
	"orderd/internal/limits"
	"orderd/internal/store"
	"orderd/kv"
)

type keysCmd struct {
	Create keysCreateCmd `cmd:"" help:"Create a key and print it. It is never shown again."`
	List   keysListCmd   `cmd:"" help:"List the keys."`
	Revoke keysRevokeCmd `cmd:"" help:"Revoke a key. Every node refuses it within 5 seconds."`
}

type keysCreateCmd struct {
	database

	Name  string  `arg:""  help:"The actor that the key writes as. To rotate a key, create another of the same name."`
	Role  string  `env:"-" help:"admin, backend, support, warehouse, editor or reader." placeholder:"ROLE" required:""`
	Limit *string `env:"-" help:"A rate limit for the key: free, pro, enterprise, or one from the config file." placeholder:"NAME"`
}

func (c *keysCreateCmd) Run(ctx context.Context, file *configFile) error {
	limiter, err := limits.New(kv.NewMemory(), file.limits())
	if err != nil {
		return err
	}
	return c.write(ctx, func(db *store.DB) error {
		key, err := auth.New(db, "", limiter.Names()).CreateKey(ctx, auth.Key{Name: c.Name, Role: c.Role, Limit: c.Limit})
		if err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Created key %d, with the role %s.\n", key.ID, key.Role)
		_, err = fmt.Fprintln(os.Stdout, key.Secret)
		return err
	})
}

type keysListCmd struct{ database }

func (c *keysListCmd) Run(ctx context.Context) error {
	return c.read(ctx, func(db *store.DB) error {
		keys, err := auth.New(db, "", nil).Keys(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tNAME\tROLE\tLIMIT\tCREATED\tPREFIX\tLAST USED")
		for _, k := range keys {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\n",
				k.ID, k.Name, k.Role, textCell(k.Limit), timeCell(&k.CreatedAt), textCell(k.Prefix), timeCell(k.LastUsedAt))
		}
		return table.Flush()
	})
}

func textCell(text *string) string { return *cmp.Or(text, new("-")) }

func timeCell(at *store.Time) string {
	if at == nil {
		return "-"
	}
	return at.Time().Format(time.RFC3339)
}

type keysRevokeCmd struct {
	database

	ID int64 `arg:"" help:"The key's id, from keys list."`
}

func (c *keysRevokeCmd) Run(ctx context.Context) error {
	return c.write(ctx, func(db *store.DB) error { return auth.New(db, "", nil).RevokeKey(ctx, c.ID) })
}
