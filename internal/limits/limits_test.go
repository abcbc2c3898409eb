package limits

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/yamlfile"
	"orderd/kv"
	"orderd/problem"
)

var routes = []httpapi.Route{{Method: http.MethodPost, Path: "/transfers"}, {Method: http.MethodGet, Path: "/orders/{id}"}}

func load(t *testing.T, text string) (*Service, error) {
	t.Helper()
	r := yamlfile.Reader{File: "orderd.yaml"}
	file := r.Fields(r.Document([]byte(text)), 1, "the file", nil, "limits", "route_limits")
	require.NoError(t, r.Err())
	s, err := New(kv.NewMemory(), Config{File: r.File, Limits: file["limits"], RouteLimits: file["route_limits"]})
	if err != nil {
		return nil, err
	}
	return s, s.Bind(routes)
}

// admit asks for one request by a key of the given limit, and returns its answer's status and headers.
func admit(t *testing.T, s *Service, route int, limit string) (int, http.Header) {
	t.Helper()
	w := httptest.NewRecorder()
	if err := s.Admit(&httpapi.Request{
		Request: httptest.NewRequestWithContext(t.Context(), routes[route].Method, "/", nil),
		Route:   &routes[route],
		Caller:  &access.Caller{Actor: "acme", Role: access.Backend, Limit: limit},
		Reply:   w.Header(),
	}); err != nil {
		problem.From(err).Write(w, "test")
	}
	return w.Code, w.Header()
}

func TestMistakesInTheConfigNameTheirLine(t *testing.T) {
	const good = "{policy: fixed_window, limit: 1, interval: 1s}"
	for _, c := range []struct{ text, want string }{
		{"limits: [a]", "1: limits must be a mapping"},
		{"limits:\n  a: 60", "2: the limit a must be a mapping"},
		{"limits:\n  a:", `2: the limit a needs "policy"`},
		{"limits:\n  a/b: " + good, `2: the limit name "a/b"`},
		{"limits:\n  a: " + good + "\n  a: " + good, `3: limits has "a" twice, first on line 2`},
		{"limits:\n  a:\n    policy: fixed_window\n    limt: 1", `4: unknown key "limt" in the limit a`},
		{"limits:\n  a:\n    limit: 1.5", "3: limit must be a whole number"},
		{"limits:\n  a:\n    interval: 60", `3: interval is "60"; write a duration`},
		{"limits:\n  a:\n    on_failure: close", `3: unknown on_failure "close"; use one of: open, closed`},
		{"limits:\n  a: {policy: token_bucket, limit: 1, interval: 1s}", "2: the limit a: refill must be"},
		{"route_limits:\n  POST /transfers: free\n  GET /orders/1: free", `3: there is no route "GET /orders/1"`},
		{"route_limits:\n  POST /transfers: free\n  GET /orders/{id}: professional", `3: unknown limit "professional"`},
		{"route_limits:\n  POST /transfers:", "2: POST /transfers needs the name of a limit"},
	} {
		_, err := load(t, c.text)
		assert.ErrorContains(t, err, "orderd.yaml:"+c.want)
	}
}

func TestTheFileAddsToTheBuiltInLimitsOrReplacesThem(t *testing.T) {
	s, err := load(t, "limits:\n  free: &small {policy: fixed_window, limit: 7, interval: 1h}\n  trial: *small\nroute_limits:\n")
	require.NoError(t, err)
	policies := map[string]string{}
	for name, l := range s.named {
		policies[l.policy] = string(l.Policy)
		assert.Equal(t, name == "login", l.failClosed, name)
	}
	assert.Equal(t, map[string]string{
		`"anonymous";q=60;w=60`: "fixed_window", `"customer";q=300;w=60`: "sliding_window", `"login";q=5;w=900`: "token_bucket",
		`"pro";q=600;w=60`: "sliding_window", `"enterprise";q=6000;w=60`: "sliding_window",
		`"free";q=7;w=3600`: "fixed_window", `"trial";q=7;w=3600`: "fixed_window",
	}, policies)
}

func TestRetryAfterIsTheFirstWholeSecondThatPasses(t *testing.T) {
	for _, limit := range []string{
		"{policy: fixed_window, limit: 3, interval: 10s}",
		"{policy: sliding_window, limit: 3, interval: 10s}",
		"{policy: token_bucket, limit: 3, refill: 3, interval: 10s}",
	} {
		synctest.Test(t, func(t *testing.T) {
			s, err := load(t, "limits: {tier: "+limit+"}")
			require.NoError(t, err)
			for round := range 20 {
				time.Sleep(time.Duration(round%3) * 170 * time.Millisecond)
				status, header := admit(t, s, 0, "tier")
				for i := 0; status == http.StatusOK && i < 3; i++ {
					status, header = admit(t, s, 0, "tier")
				}
				seconds, err := strconv.Atoi(header.Get("Retry-After"))
				require.NoError(t, err)
				require.Equal(t, `"tier";r=0;t=`+strconv.Itoa(seconds), header.Get("Ratelimit"))

				time.Sleep(time.Duration(seconds-1) * time.Second)
				status, _ = admit(t, s, 0, "tier")
				require.Equal(t, http.StatusTooManyRequests, status, limit)
				time.Sleep(time.Second)
				status, _ = admit(t, s, 0, "tier")
				require.Equal(t, http.StatusOK, status, limit)
			}
		})
	}
}

func TestTwoLimitsAreChargedTogetherOrNotAtAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := load(t, `
limits:
  tier: {policy: fixed_window, limit: 2, interval: 1h}
  route: {policy: fixed_window, limit: 1, interval: 1m}
route_limits:
  POST /transfers: route`)
		require.NoError(t, err)
		want := func(route int, limit string, status int, state, retryAfter string) {
			t.Helper()
			got, header := admit(t, s, route, limit)
			require.Equal(t, []any{status, state, retryAfter}, []any{got, header.Get("Ratelimit"), header.Get("Retry-After")})
		}
		want(0, "tier", 200, `"route";r=0;t=60, "tier";r=1;t=3600`, "")
		want(0, "tier", 429, `"route";r=0;t=60, "tier";r=1;t=3600`, "60")
		want(1, "tier", 200, `"tier";r=0;t=3600`, "")
		want(0, "tier", 429, `"tier";r=0;t=3600, "route";r=0;t=60`, "3600")

		time.Sleep(time.Minute)
		want(0, "tier", 429, `"tier";r=0;t=3540, "route";r=1;t=60`, "3540")
		want(0, "route", 200, `"route";r=0;t=60`, "")
		want(1, "", 200, "", "")
		want(1, "dropped", 403, "", "")
	})
}
