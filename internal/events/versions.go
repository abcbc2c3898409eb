package events

import (
	"context"
	"errors"
	"slices"

	"orderd/internal/store"
	"orderd/problem"
)

// shortHistory is how many events still make a short read.
const shortHistory = 200

// Exists reports whether a subject has ever existed.
func Exists(from store.Reader, subject string) (bool, error) {
	return from.Find(new(int), `SELECT 1 FROM events WHERE subject = ? AND version = 1`, subject)
}

// Version is the version of a thing that a write expects to find.
type Version struct {
	Number int64
	Given  bool
	// InHeader makes a mismatch a 412 rather than a 409.
	InHeader bool
}

// Stale reports whether a version was given and is not the current one.
func (v Version) Stale(current int64) bool { return v.Given && v.Number != current }

// StaleError refuses a write that named another version than the current one. ExplainStale makes it a problem.
type StaleError struct {
	Subject string
	Sent    Version
	Version int64
	// Current is the thing as the caller may see it, and Hidden names the members that are left out of that.
	Current any
	Hidden  []string
}

func (e *StaleError) Error() string { return e.Subject + " has another version" }

// ExplainStale turns a StaleError into a conflict that says what changed, and passes on any other error.
// It is called after the write, because a long history must not hold up the writer.
func ExplainStale(ctx context.Context, db *store.DB, err error) error {
	stale, ok := errors.AsType[*StaleError](err)
	if !ok {
		return err
	}
	from := db.Read(ctx)
	if stale.Version-stale.Sent.Number > shortHistory {
		from = db.List(ctx)
	}
	var changes []store.Words
	if err := from.Select(&changes, `SELECT DISTINCT changed FROM events WHERE subject = ? AND version > ? AND version <= ?`,
		stale.Subject, stale.Sent.Number, stale.Version); err != nil {
		return err
	}
	var fields []string
	for _, changed := range changes {
		fields = append(fields, changed.List()...)
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return slices.Contains(stale.Hidden, field) })
	slices.Sort(fields)

	kind := problem.Conflict
	if stale.Sent.InHeader {
		kind = problem.PreconditionFailed
	}
	return kind.New("You sent version %d, but %s is at version %d.", stale.Sent.Number, stale.Subject, stale.Version).
		With("current_version", stale.Version).With("current", stale.Current).With("changed_fields", slices.Compact(fields))
}
