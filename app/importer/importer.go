// Package importer moves a shop in: its past orders, and its stock.
//
// An import has two steps. The first reads the whole file, checks it by the API's own rules, and keeps what is to be stored
// in a scratch database. The second stores that in small commits, each of whole orders, and skips what is there already.
// So memory does not grow with the file, a server's writes fit in between, and an import that was killed can be run again.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/workflow"
)

const (
	// batchSize orders or SKUs, or as many as take batchBytes of the file, are one commit. That holds SQLite's write lock
	// for about as long as one of a busy server's own commits.
	batchSize  = 256
	batchBytes = 1 << 20
)

// Job is an import of one file.
type Job struct {
	File                string
	Flow                *workflow.Workflow
	DryRun, SkipInvalid bool
	// Exists says that there is a database. Use runs a function on it, and creates it first if there is none.
	Exists bool
	Use    func(func(*store.DB) error) error
	// Out takes the findings and the result, and Progress the progress bars.
	Out, Progress io.Writer
}

// steps is what differs between orders and stock.
type steps interface {
	// check reads the file. db is nil if there is no database yet.
	check(ctx context.Context, db *store.DB) error
	save(ctx context.Context, db *store.DB) error
	// result completes "Imported " and "Would import ".
	result() string
}

// run is a job under way.
type run struct {
	*Job

	file    *os.File
	size    int64
	first   byte // the first character of the file
	scratch *scratch
	found   findings
	by      events.Source
}

func (j *Job) do(ctx context.Context, plan func(*run) steps) error {
	file, err := os.Open(j.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s must be a file, not a folder or a pipe", j.File)
	}
	r := &run{Job: j, file: file, size: info.Size(), by: events.Source{Actor: "import", RequestID: events.NewRequestID()}}
	if r.first, err = r.checkStart(); err != nil {
		return err
	}
	if r.scratch, err = openScratch(ctx); err != nil {
		return err
	}
	defer r.scratch.close()
	return r.follow(ctx, plan(r))
}

func (r *run) follow(ctx context.Context, s steps) error {
	if err := r.check(ctx, s); err != nil {
		return err
	}
	verb := "Would import"
	if !r.DryRun {
		verb = "Imported"
		if err := r.Use(func(db *store.DB) error { return s.save(ctx, db) }); err != nil {
			return fmt.Errorf("the import stopped; run it again to store the rest: %w", err)
		}
	}
	_, err := fmt.Fprintln(r.Out, verb, s.result())
	return err
}

func (r *run) check(ctx context.Context, s steps) (err error) {
	if r.Exists {
		err = r.Use(func(db *store.DB) error {
			if err := orders.CheckStatuses(ctx, db, r.Flow); err != nil {
				return fmt.Errorf("%w; give --workflow the file that the server uses", err)
			}
			return s.check(ctx, db)
		})
	} else {
		err = s.check(ctx, nil)
	}
	r.found.write(r.Out)
	if err == nil && r.found.faults.count > 0 && !r.SkipInvalid {
		err = errors.New("nothing was stored: fix the rows above, or give --skip-invalid to store the rest")
	}
	return err
}
