// Package articles is optimistic locking at its plainest. No lock is taken:
// UPDATE ... WHERE id = ? AND version = ? lets one of any number of rival writes through. The rest run again,
// and learn the current version.
package articles

import (
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	maxTitle       = 500
	selectArticles = `SELECT id, title, body, version, owner, updated_at FROM articles`
)

// Article is a versioned text.
type Article struct {
	ID        int64      `db:"id"         json:"id"`
	Title     string     `db:"title"      json:"title"`
	Body      string     `db:"body"       json:"body"`
	Version   int64      `db:"version"    json:"version"`
	Owner     string     `db:"owner"      json:"owner"`
	UpdatedAt store.Time `db:"updated_at" json:"updated_at"`
}

// content is the data of a write's event: the members that it changed, and their new values.
type content struct {
	Changed store.Words `json:"changed_fields"`
	Title   *string     `json:"title,omitzero"`
	Body    *string     `json:"body,omitzero"`
}

func newContent(title, body *string) *content {
	return &content{Changed: store.Words("").Add("title", title != nil).Add("body", body != nil), Title: title, Body: body}
}

// target is the article that a write aims at, and the terms on which it may hit.
type target struct {
	id      int64
	version events.Version
	owner   *string
}

func subject(id int64) string { return events.Subject("article", id) }

func find(from store.Reader, id int64) (*Article, error) {
	return store.Fetch[Article](from, "article", selectArticles+` WHERE id = ?`, id)
}

func create(tx *store.Tx, by events.Source, title, body string) (*Article, error) {
	a := &Article{Title: title, Body: body, Version: 1, Owner: by.Actor, UpdatedAt: tx.Now()}
	if err := tx.Insert(&a.ID, `INSERT INTO articles (title, body, version, owner, updated_at) VALUES (?, ?, 1, ?, ?)`,
		a.Title, a.Body, a.Owner, a.UpdatedAt); err != nil {
		return nil, err
	}
	return a, record(tx, by, events.ArticleCreated, a, newContent(&title, &body))
}

// update sets title and body, or leaves one that is nil.
func update(tx *store.Tx, by events.Source, t target, title, body *string) (*Article, error) {
	a, err := t.read(tx)
	if err != nil {
		return nil, err
	}
	c := newContent(set(&a.Title, title), set(&a.Body, body))
	a.Version, a.UpdatedAt = a.Version+1, tx.Now()
	if err := tx.Update(`UPDATE articles SET title = ?, body = COALESCE(?, body), version = ?, updated_at = ? WHERE id = ? AND version = ?`,
		a.Title, c.Body, a.Version, a.UpdatedAt, a.ID, t.version.Number); err != nil {
		return nil, err
	}
	return a, record(tx, by, events.ArticleUpdated, a, c)
}

// set returns the value that it stored, or nil if that is no change: a client may send back all that it read.
func set(member, value *string) *string {
	if value == nil || *value == *member {
		return nil
	}
	*member = *value
	return value
}

func remove(tx *store.Tx, by events.Source, t target) error {
	a, err := t.read(tx)
	if err != nil {
		return err
	}
	if err := tx.Update(`DELETE FROM articles WHERE id = ? AND version = ?`, a.ID, t.version.Number); err != nil {
		return err
	}
	return events.Append(tx, by, events.Change{Type: events.ArticleDeleted, Subject: subject(a.ID), Version: a.Version + 1, Data: struct{}{}})
}

func record(tx *store.Tx, by events.Source, eventType string, a *Article, c *content) error {
	return events.Append(tx, by, events.Change{Type: eventType, Subject: subject(a.ID), Version: a.Version, Changed: c.Changed, Data: c})
}

// read returns the article if the write may go ahead.
// Ownership is judged before the version, so that nobody learns another's version by trying.
func (t target) read(tx *store.Tx) (*Article, error) {
	a, err := find(tx.Reader, t.id)
	switch {
	case err != nil:
		return nil, err
	case t.owner != nil && *t.owner != a.Owner:
		return nil, problem.Forbidden.New("Article %d belongs to another editor.", t.id)
	case t.version.Stale(a.Version):
		return nil, &events.StaleError{Subject: subject(t.id), Sent: t.version, Version: a.Version, Current: a}
	}
	return a, nil
}
