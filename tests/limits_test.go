package tests

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// Intervals are so long that no token comes back during a test.
const limitsConfig = `
limits:
  fixed: {policy: fixed_window, limit: 60, interval: 24h}
  sliding: {policy: sliding_window, limit: 60, interval: 24h}
  bucket: {policy: token_bucket, limit: 60, refill: 1, interval: 24h}
  two: {policy: fixed_window, limit: 2, interval: 24h}
  anonymous: {policy: fixed_window, limit: 3, interval: 24h}
  customer: {policy: sliding_window, limit: 2, interval: 24h}
route_limits:
  POST /articles: two
`

func limitedKey(c *harness.Cluster, name, limit string) harness.Client {
	return c.Bearer(c.Admin().Post("/keys", harness.M{"name": name, "role": "backend", "limit": limit}).Want(201).Str("key"))
}

func TestALimitAdmitsExactlyItsSizeAcrossNodes(t *testing.T) {
	t.Parallel()
	for name, store := range map[string]struct {
		setup harness.Setup
		kv    func(*testing.T) string
	}{
		"memory":        {harness.SQLite, nil},
		"sql on SQLite": {harness.SQLite, func(*testing.T) string { return "sql" }},
		"sql":           {harness.Postgres, nil},
		"redis":         {harness.Redis, nil},
		"memcached":     {harness.Postgres, func(t *testing.T) string { return testservers.NewMemcached(t).URL }},
		"file":          {harness.Postgres, func(t *testing.T) string { return "file://" + t.TempDir() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			harness.EachSetup(t, []harness.Setup{store.setup}, func(t *testing.T, setup harness.Setup) {
				options := harness.Options{Config: limitsConfig}
				if store.kv != nil {
					options.Env = []string{"ORDERD_KV=" + store.kv(t)}
				}
				c := harness.Start(t, setup, options)
				for _, limit := range []string{"fixed", "sliding", "bucket"} {
					client := limitedKey(c, limit, limit).Unchecked()
					answers := harness.Together(t, 300, func(int) *harness.Response { return client.Get("/me") })
					require.Equal(t, map[int]int{200: 60, 429: 240}, harness.Statuses(answers), limit)
					require.InDelta(t, 240, c.Metric("orderd_ratelimit_consume_total", `limit="`+limit+`"`, `accepted="false"`), 0)
				}
				c.Order("paid") // takes its locks in the same store
			})
		})
	}
}

func TestKeysCustomersAndRoutesAreLimitedPerActor(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Config: limitsConfig}, func(t *testing.T, c *harness.Cluster) {
		require.Empty(t, c.As("backend").Get("/me").Want(200).Header.Get("X-Ratelimit-Limit"), "a key made without a limit has none")
		c.Admin().Post("/keys", harness.M{"name": "typo", "role": "reader", "limit": "gold"}).Invalid("/limit")

		acme, start := limitedKey(c, "acme", "two"), time.Now()
		header := acme.Get("/me").Want(200).Header
		require.Equal(t, "2", header.Get("X-Ratelimit-Limit"))
		require.Equal(t, "1", header.Get("X-Ratelimit-Remaining"))
		require.Equal(t, `"two";q=2;w=86400`, header.Get("Ratelimit-Policy"))
		require.Equal(t, `"two";r=1;t=86400`, header.Get("Ratelimit"))
		reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
		require.NoError(t, err)
		require.WithinRange(t, time.Unix(reset, 0).Add(-24*time.Hour), start, time.Now().Add(time.Second))

		acme.Post("/limits/two/reset", harness.M{"key": "acme"}).Want(204)
		acme.Get("/me").Problem(429, "rate-limited")
		limitedKey(c, "acme", "two").Get("/me").Problem(429, "rate-limited")
		limitedKey(c, "other", "two").Get("/me").Want(200)

		for _, status := range []int{200, 200, 429} {
			c.Customer("ada").Get("/me").Want(status)
		}
		c.Customer("bob").Get("/me").Want(200)

		editor := c.Key("editor", "editor")
		for _, status := range []int{201, 201, 429} {
			editor.Post("/articles", harness.M{"title": "News"}).Want(status)
		}
		require.Len(t, editor.All("/articles"), 2)
		c.Admin().Post("/articles", harness.M{"title": "News"}).Want(201)
	})
}

func TestFailedCredentialsAreLimitedPerClientAddress(t *testing.T) {
	t.Parallel()
	from := func(client harness.Client, address string) *harness.Response {
		return client.With("X-Forwarded-For", address).Get("/me")
	}
	t.Run("behind a trusted proxy", func(t *testing.T) {
		t.Parallel()
		options := harness.Options{Config: limitsConfig, Flags: []string{"--trusted-proxies", "127.0.0.0/8"}}
		harness.EachPrivate(t, options, func(_ *testing.T, c *harness.Cluster) {
			for i, status := range []int{401, 401, 401, 429} {
				from(c.Admin(), "192.0.2.1").Want(200)
				from(c.Bearer("guess"), fmt.Sprintf("203.0.113.%d, 192.0.2.1", i)).Want(status)
				from(c.Anonymous(), fmt.Sprintf("2001:db8::%d", i+1)).Want(status)
			}
			from(c.Bearer("guess"), "192.0.2.2").Want(401)
			from(c.Admin(), "192.0.2.1").Want(200)
			c.Anonymous().With("X-Forwarded-For", "192.0.2.1").Get("/healthz").Want(200)
		})
	})
	t.Run("with a made-up header", func(t *testing.T) {
		t.Parallel()
		harness.EachPrivate(t, harness.Options{Config: limitsConfig}, func(_ *testing.T, c *harness.Cluster) {
			for i, status := range []int{401, 401, 401, 429} {
				from(c.Bearer("guess"), fmt.Sprintf("192.0.2.%d", i+1)).Want(status)
			}
		})
	})
}

func TestAShopConsumesReservesAndResets(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		backend, key := c.As("backend"), harness.Unique("ada@example.com ü")
		call := func(action string, body harness.M) *harness.Response {
			body["key"] = key
			return backend.Post("/limits/login/"+action, body)
		}
		call("consume", harness.M{"tokens": 0}).Want(200).Has(`{"limit": 5, "remaining": 5}`)
		call("consume", harness.M{}).Want(200).Has(`{"remaining": 4}`)
		call("consume", harness.M{"tokens": 5}).Problem(429, "rate-limited")
		call("reserve", harness.M{"tokens": 4, "max_wait_ms": 0}).Want(200).Has(`{"wait_ms": 0}`)
		call("consume", harness.M{"tokens": 0}).Want(200).Has(`{"remaining": 0}`)

		call("reserve", harness.M{"tokens": 2, "max_wait_ms": 1000}).Problem(429, "rate-limited")
		wait := call("reserve", harness.M{"tokens": 2, "max_wait_ms": 360_000}).Want(200).Int("wait_ms")
		require.InDelta(t, 360_000, wait, float64(harness.Patience.Milliseconds()))
		require.Positive(t, c.Metric("orderd_ratelimit_wait_seconds_count", `limit="login"`))

		call("reset", harness.M{}).Want(204)
		call("consume", harness.M{"tokens": 5}).Want(200).Has(`{"remaining": 0}`)

		call("consume", harness.M{"tokens": 6}).Invalid("/tokens")
		call("consume", harness.M{"tokens": -1}).Invalid("/tokens")
		call("consume", harness.M{"max_wait_ms": 1}).Invalid("/max_wait_ms")
		call("reserve", harness.M{}).Invalid("/max_wait_ms")
		call("reserve", harness.M{"max_wait_ms": 1 << 62}).Invalid("/max_wait_ms")
		backend.Post("/limits/login/consume", harness.M{"key": " "}).Invalid("/key")
		backend.Post("/limits/free/reserve", harness.M{"key": key, "max_wait_ms": 1}).Problem(400, "invalid-request")
		backend.Post("/limits/gold/consume", harness.M{"key": key}).Problem(404, "not-found")
		c.As("support").Post("/limits/login/reset", harness.M{"key": key}).Problem(403, "forbidden")
	})
}

func TestAnOutageOfTheStoreIsNeverA429(t *testing.T) {
	t.Parallel()
	options := harness.Options{Config: limitsConfig, Setups: []harness.Setup{harness.Redis}}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		redis, ada := c.Redis, harness.M{"key": "ada"}
		signal := func(s syscall.Signal) func() {
			return func() { require.NoError(t, syscall.Kill(redis.PID(), s)) }
		}
		for name, outage := range map[string]struct{ begin, end func() }{
			"stopped": {redis.Stop, func() { require.NoError(t, redis.Start()) }},
			"frozen":  {signal(syscall.SIGSTOP), signal(syscall.SIGCONT)},
		} {
			spent := limitedKey(c, name, "two")
			for _, status := range []int{200, 200, 429} {
				spent.Get("/me").Want(status)
			}

			outage.begin()
			undecided := c.Metric("orderd_ratelimit_store_unavailable_total", `limit="two"`)
			for range 10 {
				require.Empty(t, spent.Get("/me").Want(200).Header.Get("X-Ratelimit-Limit"))
				closed := c.Admin().Post("/limits/login/consume", ada).Problem(503, "unavailable")
				require.NotEmpty(t, closed.Header.Get("Retry-After"))
				c.Bearer("guess").Get("/me").Want(401)
			}
			require.InDelta(t, undecided+10, c.Metric("orderd_ratelimit_store_unavailable_total", `limit="two"`), 0)
			c.Admin().Post("/limits/free/consume", ada).Want(200)
			c.Admin().Post("/limits/free/reset", ada).Problem(503, "unavailable")
			c.Anonymous().Get("/readyz").Want(200).Has(`{"degraded": ["kv"]}`)
			c.Order("delivered")

			outage.end()
			for _, node := range c.Nodes {
				harness.Eventually(t, "the node counts again", func() bool { return spent.On(node).Get("/me").Status == 429 })
				c.Admin().On(node).Post("/limits/login/consume", ada).Want(200)
			}
		}
	})
}

func TestABadStoreOrLimitStopsTheStart(t *testing.T) {
	t.Parallel()
	nobody, err := testservers.FreeAddr()
	require.NoError(t, err)
	refusal := func(t *testing.T, setup harness.Setup, options harness.Options) string {
		err := harness.New(t, setup, options).Node(0).TryStart()
		require.Error(t, err)
		require.NotContains(t, err.Error(), "hunter2")
		return err.Error()
	}
	harness.EachSetup(t, []harness.Setup{harness.SQLite, harness.Postgres}, func(t *testing.T, setup harness.Setup) {
		if setup == harness.Postgres {
			require.Contains(t, refusal(t, setup, harness.Options{Env: []string{"ORDERD_KV=memory"}}), "each node would count alone")
			return
		}
		for spec, want := range map[string]string{
			"redis://:hunter2@" + nobody:     "connection refused",
			"redis://:hunter2%@" + nobody:    "percent-encoded",
			"memcached://:hunter2@" + nobody: "no password",
			"redis:hunter2@" + nobody:        "must be memory, sql",
			"file://":                        "must be memory, sql",
		} {
			require.Contains(t, refusal(t, setup, harness.Options{Env: []string{"ORDERD_KV=" + spec}}), want)
		}
		require.Contains(t, refusal(t, setup, harness.Options{Config: "limits:\n  a:\n    burst: 1"}), ".yaml:3: ")
		require.Contains(t, refusal(t, setup, harness.Options{Config: "route_limits:\n  POST /transfer: free"}), ".yaml:2: ")
	})
}

func TestAProxyThatIsNotNamedIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	for flag, warnings := range map[string]int{"--cors-origins=https://shop.example": 1, "--trusted-proxies=127.0.0.1/32": 0} {
		c := harness.Start(t, harness.SQLite, harness.Options{Flags: []string{flag}})
		c.Admin().With("X-Forwarded-For", "198.51.100.1").Get("/me").Want(200)
		c.Anonymous().With("X-Forwarded-For", "198.51.100.2").Get("/me").Want(401)
		c.Node(0).Terminate()
		require.Equal(t, warnings, strings.Count(c.Node(0).Log(), "--trusted-proxies"), flag)
	}
}
