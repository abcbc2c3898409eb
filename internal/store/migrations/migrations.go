// Package migrations holds the SQL that brings a released format of the database to the next one.
//
// The folder N has the files that make format N, for each engine. They run in the order of their names, and the whole
// upgrade is one transaction. A test compares the result with a new database.
//
// On SQLite, foreign keys are off meanwhile, and are checked before the commit. So a file can rebuild a table: create
// new_x, copy the rows, drop x, rename new_x to x, and create x's indexes and triggers again. From format 2 on,
// a restore may have given any table AUTOINCREMENT and a row in sqlite_sequence: carry both over.
// The planner's statistics need no SQL here: they are taken from the schema.
package migrations

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"orderd/internal/pace"
)

// Format is the version of the database's layout that this build reads and writes.
const Format = 2

// reportEvery is how often the log says that a long upgrade is still at work.
const reportEvery = 10 * time.Second

//go:embed */*.sql
var embedded embed.FS

// files is a variable so that a test can stop an upgrade at any statement.
var files fs.FS = embedded

// Upgrade is one engine's way to upgrade a database, in a transaction that it has begun.
type Upgrade struct {
	// Engine is sqlite or postgres, and From is the database's format.
	Engine string
	From   int
	// Script runs a text of several statements.
	Script func(sql string) error
	// Finish runs after the last file. It does what SQL cannot, and commits.
	Finish func() error
}

// Run runs the files of every newer format, and logs its progress.
func (u Upgrade) Run(ctx context.Context) error {
	started := time.Now()
	slog.InfoContext(ctx, "upgrading the database", "from_format", u.From, "to_format", Format)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		pace.Sleep(ctx, reportEvery)
		pace.Every(ctx, reportEvery, func() { slog.InfoContext(ctx, "still upgrading", "seconds", int(time.Since(started).Seconds())) })
	}()
	var names []string
	for format := u.From + 1; format <= Format; format++ {
		found, _ := fs.Glob(files, fmt.Sprintf("%d/*.%s.sql", format, u.Engine)) // fails only for a malformed pattern
		names = append(names, found...)
	}
	for i, name := range names {
		slog.InfoContext(ctx, "upgrade step", "step", i+1, "of", len(names)+1, "name", name)
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if err := u.Script(string(text)); err != nil {
			return fmt.Errorf("the upgrade failed in %s, and has changed nothing: %w", name, err)
		}
	}
	slog.InfoContext(ctx, "upgrade step", "step", len(names)+1, "of", len(names)+1, "name", "fill in, check and commit")
	if err := u.Finish(); err != nil {
		return fmt.Errorf("the upgrade failed in its last step: %w", err)
	}
	slog.InfoContext(ctx, "upgraded the database", "format", Format, "seconds", int(time.Since(started).Seconds()))
	return nil
}
