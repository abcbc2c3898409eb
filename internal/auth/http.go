package auth

import (
	"net/http"
	"time"

	"orderd/internal/access"
	"orderd/internal/httpapi"
)

// Routes returns the routes for keys and tokens.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{
		{Method: "POST", Path: "/tokens", Roles: access.Backend, Handle: s.postToken},
		{Method: "GET", Path: "/me", Roles: access.Anyone, Handle: s.me},
		{Method: "POST", Path: "/keys", Roles: access.Admin, Handle: s.postKey},
		{Method: "GET", Path: "/keys", Roles: access.Admin, Handle: keyList.Handler(s.db)},
		{Method: "GET", Path: "/keys/{id}", Roles: access.Admin, Handle: httpapi.Show[Key](s.db, "key", selectKeys+` WHERE id = ?`)},
		{Method: "DELETE", Path: "/keys/{id}", Roles: access.Admin, Handle: s.deleteKey},
	}
}

var keyList = httpapi.List[Key]{Name: "keys", Select: selectKeys, Order: "id", Key: func(k *Key) []int64 { return []int64{k.ID} }}

func (s *Service) me(r *httpapi.Request) (httpapi.Answer, error) {
	who := map[string]any{"actor": r.Caller.Actor, "role": r.Caller.Role.String(), "customer_id": nil, "stripe_route": s.StripeRoute}
	if r.Caller.Role == access.Customer {
		who["customer_id"] = r.Caller.CustomerID
	}
	return httpapi.OK(who), nil
}

type keyInput struct {
	Name  httpapi.Opt[string] `json:"name"`
	Role  httpapi.Opt[string] `json:"role"`
	Limit *string             `json:"limit"`
}

func (in *keyInput) Check(f *httpapi.Faults) {
	f.Required("/name", in.Name.Set)
	f.Required("/role", in.Role.Set)
}

func (s *Service) postKey(r *httpapi.Request) (httpapi.Answer, error) {
	var in keyInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	key, err := s.CreateKey(r.Context(), Key{Name: in.Name.Value, Role: in.Role.Value, Limit: in.Limit})
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.Created("/keys", key.ID, key), nil
}

func (s *Service) deleteKey(r *httpapi.Request) (httpapi.Answer, error) {
	keepAnAdmin := s.adminHash == nil // ORDERD_ADMIN_KEY is an admin key too
	return httpapi.NoContent(), s.revoke(r.Context(), r.PathID, keepAnAdmin)
}

type tokenInput struct {
	CustomerID httpapi.Opt[string] `json:"customer_id"`
	TTL        httpapi.Opt[int64]  `json:"ttl_ms"`
}

func (in *tokenInput) Check(f *httpapi.Faults) {
	f.RequiredName("/customer_id", in.CustomerID)
	if !in.TTL.Set {
		in.TTL.Value = defaultTokenLife.Milliseconds()
	}
	if in.TTL.Value < 1 || in.TTL.Value > maxTokenLife.Milliseconds() {
		f.Add("/ttl_ms", "must be from 1 to %d, which is 24 hours", maxTokenLife.Milliseconds())
	}
}

func (s *Service) postToken(r *httpapi.Request) (httpapi.Answer, error) {
	var in tokenInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	t, err := s.createToken(r.Context(), r.Caller.KeyHash, &in.CustomerID.Value, time.Duration(in.TTL.Value)*time.Millisecond)
	return httpapi.Answer{Status: http.StatusCreated, Location: "/me", Body: t}, err
}
