// Package api serves leases under /locks.
package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strconv"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/leases"
	"orderd/internal/store"
	"orderd/lockmgr"
	"orderd/problem"
)

// Service serves the routes.
type Service struct {
	db     *store.DB
	leases *leases.Service
}

// New returns the service.
func New(db *store.DB, locks *leases.Service) *Service { return &Service{db, locks} }

// Routes returns the lock routes.
func (s *Service) Routes() []httpapi.Route {
	const holders = access.Backend | access.Warehouse
	return []httpapi.Route{
		{Method: http.MethodPost, Path: "/locks/{name}", Roles: holders, Handle: named(s.post)},
		{Method: http.MethodDelete, Path: "/locks/{name}", Roles: holders, Handle: named(s.delete)},
		{Method: http.MethodGet, Path: "/locks/{name}", Roles: access.Readers | access.Warehouse, Handle: named(s.get)},
		{Method: http.MethodPost, Path: "/locks/{name}/refresh", Roles: holders, Handle: named(s.postRefresh)},
		{Method: http.MethodGet, Path: "/locks", Roles: access.Readers, Handle: s.list},
	}
}

func named(handle func(*httpapi.Request, string) (httpapi.Answer, error)) func(*httpapi.Request) (httpapi.Answer, error) {
	return func(r *httpapi.Request) (httpapi.Answer, error) {
		name, err := lockName(r)
		if err != nil {
			return httpapi.Answer{}, err
		}
		return handle(r, name)
	}
}

type grantView struct {
	Name      string     `json:"name"`
	Token     string     `json:"token"`
	Fence     int64      `json:"fence"`
	ExpiresAt store.Time `json:"expires_at"`
}

func (s *Service) post(r *httpapi.Request, name string) (httpapi.Answer, error) {
	var in grantInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	ctx, cancel := r.UntilShutdown()
	defer cancel()
	token := rand.Text()
	holder := lockmgr.Holder{Owner: leases.OwnerOf(token), Actor: r.Caller.Actor, Shared: in.Mode.Value == shared}
	if err := s.leases.Grant(ctx, name, &holder, milliseconds(in.TTL), milliseconds(in.Wait)); err != nil {
		return httpapi.Answer{}, err
	}
	if left := r.Context().Err(); left != nil {
		// Nobody will learn the token, so the lease could only keep others out.
		return httpapi.Answer{}, cmp.Or(s.leases.Release(ctx, name, token), left)
	}
	body := grantView{name, token, holder.Fence, store.TimeOf(holder.Expires)}
	return httpapi.Answer{Status: http.StatusCreated, Location: "/locks/" + name, Body: body}, nil
}

func (s *Service) postRefresh(r *httpapi.Request, name string) (httpapi.Answer, error) {
	var in refreshInput
	token, err := lockToken(r)
	if err := cmp.Or(err, r.Decode(&in)); err != nil {
		return httpapi.Answer{}, err
	}
	holder, err := s.leases.Refresh(r.Context(), name, token, milliseconds(in.TTL))
	return httpapi.OK(grantView{name, token, holder.Fence, store.TimeOf(holder.Expires)}), err
}

func (s *Service) delete(r *httpapi.Request, name string) (httpapi.Answer, error) {
	params, err := r.Query("fence", "force")
	if err != nil {
		return httpapi.Answer{}, err
	}
	switch force, err := strconv.ParseBool(cmp.Or(params["force"], "false")); {
	case err != nil:
		return httpapi.Answer{}, problem.Invalid("", "The query parameter force must be true or false.")
	case force && r.Caller.Role != access.Admin:
		return httpapi.Answer{}, problem.Forbidden.New("Only an admin may release a lock by force.")
	case force:
		return httpapi.NoContent(), s.releaseByForce(r.Context(), name, params)
	case r.URL.Query().Has("fence"):
		return httpapi.Answer{}, problem.Invalid("", "The query parameter fence goes with force=true.")
	}
	token, err := lockToken(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.NoContent(), s.leases.Release(r.Context(), name, token)
}

func (s *Service) releaseByForce(ctx context.Context, name string, params map[string]string) error {
	fence, err := expectedFence(params)
	if err != nil {
		return err
	}
	kept, err := s.leases.ReleaseAll(ctx, name, fence)
	if err != nil || kept == nil {
		return err
	}
	newest := kept[len(kept)-1]
	return problem.Conflict.New("%s is now held by %s, with fence %d. Nothing was released.", name, newest.Actor, newest.Fence).
		With("current", viewHolders(name, kept))
}

type lockView struct {
	Name    string       `json:"name"`
	Holders []holderView `json:"holders"`
}

type holderView struct {
	Actor     string     `json:"actor"`
	Mode      string     `json:"mode"`
	Fence     int64      `json:"fence"`
	ExpiresAt store.Time `json:"expires_at"`
}

func view(name string, stored []byte, now store.Time) (lockView, error) {
	record, _, err := leases.Live(stored, now.Time())
	return viewHolders(name, record.Holders), err
}

func viewHolders(name string, holders []lockmgr.Holder) lockView {
	lock := lockView{Name: name}
	for _, holder := range holders {
		mode := exclusive
		if holder.Shared {
			mode = shared
		}
		lock.Holders = append(lock.Holders, holderView{holder.Actor, mode, holder.Fence, store.TimeOf(holder.Expires)})
	}
	return lock
}

func (s *Service) get(r *httpapi.Request, name string) (httpapi.Answer, error) {
	stored, err := leases.Read(s.db.Read(r.Context()), name)
	if err != nil {
		return httpapi.Answer{}, err
	}
	lock, err := view(name, stored, s.db.Now())
	return httpapi.OK(lock), err
}

type row struct {
	Name   string `db:"name"`
	Record []byte `db:"record"`
	Fence  int64  `db:"fence"`
}

var locks = httpapi.List[row]{
	Name:   "locks",
	Select: `SELECT name, record, fence FROM leases`,
	Order:  "fence",
	Key:    func(r *row) []int64 { return []int64{r.Fence} },
}

func (s *Service) list(r *httpapi.Request) (httpapi.Answer, error) {
	now := s.db.Now()
	return locks.Answer(r, s.db, func(r *row) any {
		lock, _ := view(r.Name, r.Record, now) // A damaged record is listed by name, and reading that name reports it.
		return lock
	}, httpapi.Where("expires_at > ?", now))
}
