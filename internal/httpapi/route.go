// Package httpapi is what every route shares: decoding, versions, paging and export,
// and the one adapter that turns a handler's answer or error into HTTP. It knows no feature.
package httpapi

import (
	"net/http"
	"strconv"

	"orderd/internal/access"
	"orderd/internal/store"
)

// Route is one method on one path.
type Route struct {
	Method string
	// Path is a gorilla/mux template, like /orders/{id}.
	Path string
	// Roles may call it, and so may Admin. The zero value is therefore admins only.
	Roles  access.Role
	Handle func(*Request) (Answer, error)
}

// Answer is a handler's success.
type Answer struct {
	Status int
	// Body is sent as JSON. It is encoded after the handler returns, and so off the database's writer.
	Body any
	// Raw is JSON that is already encoded, sent in place of Body.
	Raw []byte
	// Version, unless 0, is sent as the ETag.
	Version  int64
	Location string
	// Replayed says that the answer is the stored one of an earlier request.
	Replayed bool
	// Stream writes the whole answer, in place of all the above. If it fails before its first byte the error
	// becomes a problem; after that the connection is cut, so that the client cannot take a part for the whole.
	Stream func(http.ResponseWriter) error
	// Live keeps a Stream from being compressed, which would hold its bytes back.
	Live bool
}

// OK answers 200 with body.
func OK(body any) Answer { return Answer{Status: http.StatusOK, Body: body} }

// Created answers 201 with body, which lives at collection/id.
func Created(collection string, id int64, body any) Answer {
	return Answer{Status: http.StatusCreated, Body: body, Location: collection + "/" + strconv.FormatInt(id, 10)}
}

// NoContent answers 204.
func NoContent() Answer { return Answer{Status: http.StatusNoContent} }

// WithVersion adds an ETag.
func (a Answer) WithVersion(version int64) Answer {
	a.Version = version
	return a
}

// Serve makes a route's handler of a plain http.Handler.
func Serve(h http.Handler) func(*Request) (Answer, error) {
	return func(r *Request) (Answer, error) {
		return Answer{Stream: func(w http.ResponseWriter) error {
			h.ServeHTTP(w, r.Request)
			return nil
		}}, nil
	}
}

// Show makes the handler that answers with the row that query finds by the path's id.
func Show[T any](db *store.DB, what, query string) func(*Request) (Answer, error) {
	return func(r *Request) (Answer, error) {
		row, err := store.Fetch[T](db.Read(r.Context()), what, query, r.PathID)
		return OK(row), err
	}
}
