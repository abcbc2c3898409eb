package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/alecthomas/kong"

	"orderd/internal/store"
	"orderd/orders"
	"orderd/workflow"
)

type workflowCmd struct {
	Check   workflowCheckCmd   `cmd:"" help:"Check a workflow file, and list its mistakes by line."`
	Diagram workflowDiagramCmd `cmd:"" help:"Draw a workflow."`
}

// workflowFile takes the file as an argument, or else from wherever serve would.
type workflowFile struct {
	File     string `arg:"" optional:"" help:"The workflow file. Without one, that of --workflow, or else the built-in workflow."`
	Workflow string `placeholder:"FILE" help:"The workflow file, as serve takes it."`
}

func (f workflowFile) load() (*workflow.Workflow, string, error) {
	path := cmp.Or(f.File, f.Workflow)
	if path == "" {
		return workflow.Builtin(), "The built-in workflow", nil
	}
	w, err := workflow.Load(path)
	return w, path, err
}

type workflowCheckCmd struct {
	workflowFile

	DB string `env:"-" help:"Also check that the workflow has every status of this database's orders." placeholder:"DB"`
}

func (c *workflowCheckCmd) Run(ctx context.Context, k *kong.Context) error {
	w, name, err := c.load()
	if err != nil {
		return err
	}
	if c.DB != "" {
		if err := (database{c.DB}).read(ctx, func(db *store.DB) error { return orders.CheckStatuses(ctx, db, w) }); err != nil {
			return err
		}
	}
	for _, warning := range w.Warnings() {
		fmt.Fprintln(k.Stderr, "warning:", warning)
	}
	_, err = fmt.Fprintf(k.Stdout, "%s is valid: %d states, %d transitions.\n", name, len(w.States), len(w.Transitions))
	return err
}

type workflowDiagramCmd struct {
	workflowFile

	Format string `default:"mermaid" enum:"mermaid,dot" env:"-" help:"mermaid, or dot for Graphviz."`
}

func (c *workflowDiagramCmd) Run(k *kong.Context) error {
	w, _, err := c.load()
	if err != nil {
		return err
	}
	draw := w.Mermaid
	if c.Format == "dot" {
		draw = w.Dot
	}
	_, err = fmt.Fprint(k.Stdout, draw())
	return err
}
