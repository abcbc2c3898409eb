package feed

import (
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
)

var history = httpapi.List[events.Event]{
	Name:        "history",
	Select:      `SELECT ` + events.Columns + ` FROM events`,
	Order:       "version",
	Key:         func(e *events.Event) []int64 { return []int64{e.Version} },
	OldestFirst: true,
}

// History answers with a subject's events, oldest first. The caller has checked that r may read the subject.
func History(r *httpapi.Request, db *store.DB, subject string) (httpapi.Answer, error) {
	if err := db.Sequence(r.Context()); err != nil {
		return httpapi.Answer{}, err
	}
	view := func(e *events.Event) any { return e.For(r.Caller.Role) }
	return history.Answer(r, db, view, httpapi.Where("subject = ? AND position IS NOT NULL", subject))
}
