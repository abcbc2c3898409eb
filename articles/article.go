// Package articles is optimistic locking at its plainest. No lock is taken:
// UPDATE ... WHERE id = ? AND version = ? lets one of any number of rival writes through, and the rest learn the current version.
package articles

import (
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	maxTitle       = 500
	columns        = `id, title, body, version, owner, updated_at`
	selectArticles = `SELECT ` + columns + ` FROM articles`
	// mayWrite takes an id, a version, and the owner that the caller is confined to (NULL for none).
	mayWrite = ` WHERE id = ? AND version = ? AND owner = COALESCE(?, owner)`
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

// content is what a write sets; nil leaves a member as it is. It is also the data of the write's event.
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
	version httpapi.Version
	owner   *string
}

func subject(id int64) string { return events.Subject("article", id) }

func find(from store.Reader, id int64) (*Article, error) {
	return httpapi.Fetch[Article](from, "article", selectArticles+` WHERE id = ?`, id)
}

func create(tx *store.Tx, by events.Source, c *content) (*Article, error) {
	a := &Article{Title: *c.Title, Body: *c.Body, Version: 1, Owner: by.Actor, UpdatedAt: tx.Now()}
	if err := tx.Insert(&a.ID, `INSERT INTO articles (title, body, version, owner, updated_at) VALUES (?, ?, 1, ?, ?)`,
		a.Title, a.Body, a.Owner, a.UpdatedAt); err != nil {
		return nil, err
	}
	return a, events.Append(tx, by, events.Change{
		Type: events.ArticleCreated, Subject: subject(a.ID), Version: 1, Changed: c.Changed, Data: c,
	})
}

func update(tx *store.Tx, by events.Source, t target, c *content) (*Article, error) {
	// A client may send back all that it read, and only what differs has changed. The UPDATE refuses if this finds nothing.
	differs := struct{ Title, Body bool }{c.Title != nil, c.Body != nil}
	if _, err := tx.Find(&differs, `SELECT title <> COALESCE(?, title) AS title, body <> COALESCE(?, body) AS body
		FROM articles WHERE id = ? AND version = ?`, c.Title, c.Body, t.id, t.version.Number); err != nil {
		return nil, err
	}
	c = &content{Changed: store.Words("").Add("title", differs.Title).Add("body", differs.Body), Title: c.Title, Body: c.Body}
	var a Article
	if err := t.write(tx, &a, `UPDATE articles SET title = COALESCE(?, title), body = COALESCE(?, body),
		version = version + 1, updated_at = ?`+
		mayWrite+` RETURNING `+columns, c.Title, c.Body, tx.Now()); err != nil {
		return nil, err
	}
	return &a, events.Append(tx, by, events.Change{
		Type: events.ArticleUpdated, Subject: subject(a.ID), Version: a.Version, Changed: c.Changed, Data: c,
	})
}

func remove(tx *store.Tx, by events.Source, t target) error {
	var version int64
	if err := t.write(tx, &version, `DELETE FROM articles`+mayWrite+` RETURNING version`); err != nil {
		return err
	}
	return events.Append(tx, by, events.Change{Type: events.ArticleDeleted, Subject: subject(t.id), Version: version + 1, Data: struct{}{}})
}

// write runs a statement that ends in mayWrite. Only if that hits nothing does it read, to say why.
// Ownership is judged before the version, so that nobody learns another's version by trying.
func (t target) write(tx *store.Tx, result any, query string, args ...any) error {
	if hit, err := tx.Find(result, query, append(args, t.id, t.version.Number, t.owner)...); hit || err != nil {
		return err
	}
	current, err := find(tx.Reader, t.id)
	switch {
	case err != nil:
		return err
	case t.owner != nil && *t.owner != current.Owner:
		return problem.Forbidden.New("Article %d belongs to another editor.", t.id)
	}
	return &events.StaleError{Subject: subject(t.id), Sent: t.version, Version: current.Version, Current: current}
}
