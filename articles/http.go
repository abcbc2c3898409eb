package articles

import (
	"strconv"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/feed"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

// Service serves articles.
type Service struct{ db *store.DB }

// New returns the service.
func New(db *store.DB) *Service { return &Service{db: db} }

// Routes returns the routes under /articles.
func (s *Service) Routes() []httpapi.Route {
	const readers, writers = access.Readers | access.Editor, access.Backend | access.Editor
	return []httpapi.Route{
		{Method: "GET", Path: "/articles/{id}", Roles: readers, Handle: s.get},
		{Method: "PATCH", Path: "/articles/{id}", Roles: writers, Handle: s.patch},
		{Method: "DELETE", Path: "/articles/{id}", Roles: writers, Handle: s.delete},
		{Method: "POST", Path: "/articles", Roles: writers, Handle: s.post},
		{Method: "GET", Path: "/articles", Roles: readers, Handle: list.Handler(s.db)},
		{Method: "GET", Path: "/articles/{id}/history", Roles: readers, Handle: s.history},
	}
}

var list = httpapi.List[Article]{
	Name: "articles", Select: selectArticles, Order: "id", Key: func(a *Article) []int64 { return []int64{a.ID} },
}

type postInput struct {
	Title httpapi.Opt[string] `json:"title"`
	Body  *string             `json:"body"`
}

func (in *postInput) Check(f *httpapi.Faults) {
	f.Required("/title", in.Title.Set)
	checkTitle(f, in.Title.Ptr())
	if in.Body == nil {
		in.Body = new("")
	}
}

type patchInput struct {
	Version httpapi.Opt[int64]       `json:"version"`
	Title   httpapi.Opt[string]      `json:"title"`
	Body    httpapi.Nullable[string] `json:"body"`
}

func (in *patchInput) Check(f *httpapi.Faults) {
	checkTitle(f, in.Title.Ptr())
	if in.Body.Set && in.Body.Value == nil {
		in.Body.Value = new("")
	}
}

func checkTitle(f *httpapi.Faults, title *string) {
	f.NotBlank("/title", title)
	f.Text("/title", title, maxTitle)
}

func (s *Service) post(r *httpapi.Request) (httpapi.Answer, error) {
	var in postInput
	if err := r.DecodeIgnoringUnknown(&in, "title", "body"); err != nil {
		return httpapi.Answer{}, err
	}
	return r.Commit(func(tx *store.Tx) (httpapi.Answer, error) {
		a, err := create(tx, r.Source(), in.Title.Value, *in.Body)
		if err != nil {
			return httpapi.Answer{}, err
		}
		return httpapi.Created("/articles", a.ID, a).WithVersion(a.Version), nil
	})
}

func (s *Service) get(r *httpapi.Request) (httpapi.Answer, error) {
	return show(find(s.db.Read(r.Context()), r.PathID))
}

func (s *Service) patch(r *httpapi.Request) (httpapi.Answer, error) {
	var in patchInput
	if err := r.DecodeIgnoringUnknown(&in, "version", "title", "body"); err != nil {
		return httpapi.Answer{}, err
	}
	return s.change(r, in.Version, func(tx *store.Tx, t target) (httpapi.Answer, error) {
		return show(update(tx, r.Source(), t, in.Title.Ptr(), in.Body.Value))
	})
}

func (s *Service) delete(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := r.Query("version")
	if err != nil {
		return httpapi.Answer{}, err
	}
	var version httpapi.Opt[int64]
	if _, version.Set = params["version"]; version.Set {
		if version.Value, err = strconv.ParseInt(params["version"], 10, 64); err != nil {
			return httpapi.Answer{}, problem.Invalid("", "The query parameter version must be an integer.")
		}
	}
	return s.change(r, version, func(tx *store.Tx, t target) (httpapi.Answer, error) {
		return httpapi.NoContent(), remove(tx, r.Source(), t)
	})
}

// change runs a write that must name the article's version.
func (s *Service) change(
	r *httpapi.Request, sent httpapi.Opt[int64], write func(*store.Tx, target) (httpapi.Answer, error),
) (httpapi.Answer, error) {
	version, err := r.RequiredVersion(sent)
	if err != nil {
		return httpapi.Answer{}, err
	}
	t := target{id: r.PathID, version: version}
	if r.Caller.Role == access.Editor {
		t.owner = &r.Caller.Actor
	}
	return r.Commit(func(tx *store.Tx) (httpapi.Answer, error) { return write(tx, t) })
}

// history outlives the article, so that it can show who deleted it.
func (s *Service) history(r *httpapi.Request) (httpapi.Answer, error) {
	if existed, err := events.Exists(s.db.Read(r.Context()), subject(r.PathID)); err != nil {
		return httpapi.Answer{}, err
	} else if !existed {
		return httpapi.Answer{}, problem.Missing("article", r.PathID)
	}
	return feed.History(r, s.db, subject(r.PathID))
}

func show(a *Article, err error) (httpapi.Answer, error) {
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.OK(a).WithVersion(a.Version), nil
}
