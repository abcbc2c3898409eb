package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"orderd/internal/store"
)

// Restore is the return of a database to an earlier state.
type Restore struct {
	// DB is a SQLite path or a postgres:// URL.
	DB string
	// Skip is how many ids to leave out, or 0 for the default.
	Skip          int64
	Out, Progress io.Writer
}

// InPlace is for a database that another tool has brought back.
func (r *Restore) InPlace(ctx context.Context) error {
	db, err := store.Open(ctx, store.Options{Source: r.DB, Exclusive: true, AnyFormat: true})
	if err != nil {
		return err
	}
	done, err := r.apply(ctx, db, nil)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	fmt.Fprintln(r.Out, "Marked the database as restored.")
	done.report(r.Out)
	return nil
}

// From puts a copy of a SQLite backup in the database's place. Until that copy is checked and ready, nothing is moved.
func (r *Restore) From(ctx context.Context, file string) error {
	if sameFile(file, r.DB) {
		return fmt.Errorf("%s is the database itself: if it is a backup that you have put there, use --in-place", file)
	}
	var done *outcome
	aside, err := store.Replace(r.DB, func(staged string) error {
		if err := r.stage(ctx, file, staged); err != nil {
			return fmt.Errorf("%s was not restored, and nothing has changed: %w", file, err)
		}
		db, err := store.Open(ctx, store.Options{Source: staged, AnyFormat: true})
		if err != nil {
			return err
		}
		// The old database is often lost or damaged, which is why there is a restore.
		old, _ := readHistory(ctx, r.DB)
		done, err = r.apply(ctx, db, old)
		return errors.Join(err, db.Close(), ctx.Err())
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(r.Out, "Restored %s from %s.\n", r.DB, file)
	if aside != "" {
		fmt.Fprintf(r.Out, "The old files are in %s.\n", aside)
	}
	done.report(r.Out)
	return nil
}

func (r *Restore) stage(ctx context.Context, file, staged string) error {
	if _, err := os.Stat(file); err != nil {
		return err
	}
	backup, err := store.Open(ctx, store.Options{Source: file, ReadOnly: true, AnyFormat: true})
	if err != nil {
		return err
	}
	verdict, err := checkedCopy(ctx, backup, staged, r.Out, r.Progress)
	return errors.Join(err, verdict, backup.Close())
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// outcome is what the operator is told of a restore.
type outcome struct {
	jump

	keysChecked bool // the old database has told which of the backup's keys were revoked
	revoked     []apiKey
}

// apply marks db, and finishes its restore unless that must wait for an upgrade. old is nil if it could not be read.
func (r *Restore) apply(ctx context.Context, db *store.DB, old *history) (done *outcome, _ error) {
	// The last event may have no position yet.
	if err := db.Sequence(ctx); err != nil {
		return nil, err
	}
	if err := db.Write(ctx, func(tx *store.Tx) error {
		ours, err := historyOf(db, tx.Reader)
		if err != nil {
			return err
		}
		done = &outcome{}
		if done.jump, err = planJump(tx, r.Skip); err != nil {
			return err
		}
		if old != nil && old.continues(ours) {
			done.SkippedIDs = max(done.SkippedIDs, old.idsAhead(ours))
			done.revoked = old.revokedOf(ours)
			done.keysChecked = !slices.ContainsFunc(ours.keys, old.neverHad)
		}
		for _, key := range done.revoked {
			if err := tx.Exec(`DELETE FROM api_keys WHERE id = ?`, key.ID); err != nil {
				return err
			}
		}
		return mark(tx, done.SkippedIDs)
	}); err != nil {
		return nil, err
	}
	if outdated, err := db.Outdated(ctx); outdated || err != nil {
		return done, err
	}
	_, err := FinishRestore(ctx, db)
	return done, err
}

func (o *outcome) report(out io.Writer) {
	since := "the backup"
	if o.LastEventAt != nil {
		since = o.LastEventAt.Time().Format("2006-01-02 15:04:05 UTC")
		fmt.Fprintf(out, "Its last event is of %s. ", since)
	}
	fmt.Fprintf(out, "New ids skip %d numbers; event positions and fences jump too.\n", o.SkippedIDs)
	for _, key := range o.revoked {
		fmt.Fprintf(out, "Key %d (%s) was revoked after the backup, and stays revoked.\n", key.ID, key.Name)
	}
	fmt.Fprintf(out, "\nLeft to do, for all that happened after %s:\n", since)
	if !o.keysChecked {
		fmt.Fprintln(out, "- Revoke again the API keys that you revoked, because they work again: see `orderd keys list`.")
	}
	fmt.Fprint(out, `- Start orderd, and resend Stripe's events. Record other providers' payments and refunds again.
- Repeat the erasures, because the erased data is back.
- Create again the API keys and webhooks that you created, and delete again the webhooks that you deleted.
`)
}
