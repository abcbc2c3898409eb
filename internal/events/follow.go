package events

import (
	"context"
	"log/slog"
	"time"

	"orderd/internal/pace"
	"orderd/internal/store"
)

const (
	// followPace is the least time between two looks at the feed. The first commit after a quiet spell is seen at once;
	// under load, one look takes in hundreds of commits.
	followPace = 20 * time.Millisecond
	// followPoll is how often to look for other nodes' events, which keeps their delay under 250 ms.
	followPoll = 100 * time.Millisecond
	// commandPoll is the same on SQLite, where only a command, such as an import, adds events that the server does not know of.
	commandPoll = time.Second
	// followRetry keeps a database that is down from filling the log.
	followRetry = time.Second
)

// Head returns the position of the last event committed before the call. No event will ever appear at or below it.
func Head(ctx context.Context, db *store.DB) (position int64, err error) {
	if err := db.Sequence(ctx); err != nil {
		return 0, err
	}
	err = db.Read(ctx).Get(&position, `SELECT COALESCE(max(position), 0) FROM events`)
	return position, err
}

// Follow calls step whenever there may be new events, until ctx ends. If step reports more, it is called again at once.
func Follow(ctx context.Context, db *store.DB, log *slog.Logger, step func() (more bool, err error)) {
	poll := time.Tick(commandPoll)
	if db.Shared() {
		poll = time.Tick(followPoll)
	}
	for ctx.Err() == nil {
		committed := db.Committed()
		switch more, err := step(); {
		case err != nil && ctx.Err() == nil:
			log.ErrorContext(ctx, "cannot follow the feed", "error", err)
			pace.Sleep(ctx, followRetry)
		case !more:
			pace.Sleep(ctx, followPace)
			select {
			case <-committed:
			case <-poll:
			case <-ctx.Done():
			}
		}
	}
}
