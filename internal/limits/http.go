package limits

import (
	"net/http"
	"strings"
	"time"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/problem"
)

// longestReservation is longer than any worker sleeps for a turn.
const longestReservation = 24 * time.Hour

// Routes are the routes under /limits.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{
		s.route("consume", consume),
		s.route("reserve", reserve),
		s.route("reset", reset),
	}
}

func (s *Service) route(action string, handle func(*httpapi.Request, *limit) (httpapi.Answer, error)) httpapi.Route {
	return httpapi.Route{
		Method: http.MethodPost, Path: "/limits/{name}/" + action, Roles: access.Backend,
		Handle: func(r *httpapi.Request) (httpapi.Answer, error) {
			l := s.named[r.Param("name")]
			if l == nil {
				return httpapi.Answer{}, problem.NotFound.New("There is no limit %.64q. There are: %s.", r.Param("name"), strings.Join(s.Names(), ", "))
			}
			return handle(r, l)
		},
	}
}

type keyInput struct {
	Key httpapi.Opt[string] `json:"key"`
}

func (in *keyInput) Check(f *httpapi.Faults) { f.RequiredName("/key", in.Key) }

type consumeInput struct {
	keyInput

	Tokens httpapi.Opt[int64] `json:"tokens"`
}

func (in *consumeInput) Check(f *httpapi.Faults) {
	in.keyInput.Check(f)
	if !in.Tokens.Set {
		in.Tokens.Value = 1
	} else if in.Tokens.Value < 0 {
		f.Add("/tokens", "must not be negative")
	}
}

type reserveInput struct {
	consumeInput

	MaxWaitMS httpapi.Opt[int64] `json:"max_wait_ms"`
}

func (in *reserveInput) Check(f *httpapi.Faults) {
	in.consumeInput.Check(f)
	f.Required("/max_wait_ms", in.MaxWaitMS.Set)
	if in.MaxWaitMS.Value < 0 || in.MaxWaitMS.Value > longestReservation.Milliseconds() {
		f.Add("/max_wait_ms", "must be from 0 to %d", longestReservation.Milliseconds())
	}
}

func consume(r *httpapi.Request, l *limit) (_ httpapi.Answer, err error) {
	var in consumeInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	var v verdict
	if in.Tokens.Value == 0 {
		v, err = l.look(r.Context(), byKey+in.Key.Value)
		v.Allowed = true // nothing was asked for
	} else {
		v, err = l.consume(r.Context(), byKey+in.Key.Value, in.Tokens.Value)
	}
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.OK(struct {
		Limit     int64 `json:"limit"`
		Remaining int64 `json:"remaining"`
	}{l.Limit, v.Remaining}), announce(r.Reply, v)
}

func reserve(r *httpapi.Request, l *limit) (httpapi.Answer, error) {
	var in reserveInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	v, err := l.reserve(r.Context(), byKey+in.Key.Value, in.Tokens.Value, time.Duration(in.MaxWaitMS.Value)*time.Millisecond)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.OK(struct {
		WaitMS int64 `json:"wait_ms"`
	}{roundUp(v.Wait, time.Millisecond)}), announce(r.Reply, v)
}

func reset(r *httpapi.Request, l *limit) (httpapi.Answer, error) {
	var in keyInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	return httpapi.NoContent(), l.reset(r.Context(), byKey+in.Key.Value)
}
