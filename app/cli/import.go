package cli

import (
	"context"
	"os"

	"orderd/app/importer"
	"orderd/internal/store"
)

type importCmd struct {
	Orders importOrdersCmd `cmd:"" help:"Import past orders from Shopify's order CSV, or from NDJSON."`
	Stock  importStockCmd  `cmd:"" help:"Import stock from a CSV file of SKUs and quantities, or from Shopify's inventory CSV."`
}

type importFlags struct {
	database

	File        string `arg:"" help:"The file to import."`
	Workflow    string `help:"The workflow file, as serve takes it." placeholder:"FILE"`
	DryRun      bool   `env:"-" help:"Check the file and say what would be imported. Change nothing."`
	SkipInvalid bool   `env:"-" help:"Store the rest of a file that has errors."`
}

func (*importFlags) Help() string {
	return "It checks the whole file first. If a row has an error, it stores nothing and exits 1. " +
		"It is safe beside a running server, and safe to run again. It creates the database if there is none."
}

func (f *importFlags) job(ctx context.Context, schema schemaText) (*importer.Job, error) {
	flow, _, err := workflowFile{Workflow: f.Workflow}.load()
	if err != nil {
		return nil, err
	}
	exists, err := store.Exists(ctx, f.DB)
	// Create would also upgrade an older database, which is for serve to do.
	opts := store.Options{Source: f.DB, Schema: string(schema), Create: !exists, ReadOnly: f.DryRun}
	return &importer.Job{
		File: f.File, Flow: flow, DryRun: f.DryRun, SkipInvalid: f.SkipInvalid, Out: os.Stdout, Progress: os.Stderr,
		Exists: exists, Use: func(fn func(*store.DB) error) error { return use(ctx, opts, fn) },
	}, err
}

type importOrdersCmd struct{ importFlags }

func (c *importOrdersCmd) Run(ctx context.Context, schema schemaText) error {
	job, err := c.job(ctx, schema)
	if err != nil {
		return err
	}
	return job.Orders(ctx)
}

type importStockCmd struct {
	importFlags

	Recount bool `env:"-" help:"Also set the SKUs that are tracked already."`
}

func (c *importStockCmd) Run(ctx context.Context, schema schemaText) error {
	job, err := c.job(ctx, schema)
	if err != nil {
		return err
	}
	return job.Stock(ctx, c.Recount)
}
