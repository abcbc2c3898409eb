package tests

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func requireReplay(t *testing.T, first, repeat *harness.Response) {
	t.Helper()
	require.Empty(t, first.Header.Get("Idempotent-Replayed"), first)
	require.Equal(t, "true", repeat.Want(first.Status).Header.Get("Idempotent-Replayed"), repeat)
	require.Equal(t, first.Body, repeat.Body)
	for _, name := range []string{"ETag", "Location"} {
		require.Equal(t, first.Header.Get(name), repeat.Header.Get(name), name)
	}
}

func TestWritesUnderOneKeyHappenOnceAndAllGetTheAnswer(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		// once sends a write ten times at the same moment, and returns the answer that is not a replay.
		once := func(method, path string, body any, status int) (first *harness.Response) {
			keyed := c.Admin().Keyed()
			answers := harness.Together(t, 10, func(int) (answer *harness.Response) {
				harness.Eventually(t, "the first has ended", func() bool {
					answer = keyed.Do(method, path, body)
					return answer.Status != 503
				})
				return answer.Want(status)
			})
			for _, answer := range answers {
				if answer.Header.Get("Idempotent-Replayed") == "" {
					first = answer
				}
			}
			require.NotNil(t, first, "all are replays")
			for _, answer := range answers {
				if answer != first {
					requireReplay(t, first, answer)
				}
			}
			return first
		}

		customer := harness.Unique("c")
		order := once("POST", "/orders", harness.M{"currency": "EUR", "customer_id": customer, "reference": customer}, 201).Location()
		once("PATCH", order, `{"version": 1, "lines": [{"name": "Mug", "quantity": 1, "unit_price": 1}]}`, 200)
		once("POST", order+"/apply/checkout", nil, 200)
		requireOrder(t, c, order, "pending_payment", 3)
		require.Len(t, c.Admin().All("/orders?customer_id="+customer), 1)

		article := once("POST", "/articles", `{"title": "Once"}`, 201).Location()
		once("PATCH", article, `{"version": 1, "body": "only"}`, 200)
		once("DELETE", article+"?version=2", nil, 204)
		require.Len(t, c.Admin().All(article+"/history"), 3)
	})
}

func TestAReplayOutlivesLaterChangesALockAndARestart(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{}, func(t *testing.T, c *harness.Cluster) {
		order, keyed := c.Order("cart"), c.Admin().Keyed()
		checkout := func() *harness.Response { return keyed.Post(order+"/apply/checkout", `{"version": 1}`) }
		first := checkout().Want(200)

		c.Admin().Post(order+"/apply/cancel", nil).Want(200)
		requireReplay(t, first, checkout())
		c.Admin().Post(fmt.Sprint("/locks/order:", harness.ID(order)), `{"ttl_ms": 600000}`).Want(201)
		requireReplay(t, first, checkout())
		c.KillAll()
		c.StartAll()
		requireReplay(t, first, checkout())

		require.InDelta(t, 1, c.Metric("orderd_idempotency_replays_total"), 0)
		requireOrder(t, c, order, "cancelled", 3)
	})
}

func TestAKeyIsBoundToWhatTheRequestMeans(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		key := harness.Unique("key")
		keyed, order, other := c.Admin().With("Idempotency-Key", key), c.Order("cart"), c.Order("cart")
		const body = `{"version": 1, "metadata": {"a": "é", "n": 9007199254740993}}`
		first := keyed.Patch(order, body).Want(200)

		requireReplay(t, first, keyed.Patch(order, "\ufeff"+`{"metadata":{"n":9007199254740993,"a":"\u00e9"},"version":1}`+"\r\n"))
		requireReplay(t, first, keyed.With("Idempotency-Key", `"`+key+`"`).Patch(order, body))

		for _, different := range []*harness.Response{
			keyed.Patch(order, strings.Replace(body, "993", "992", 1)), // the same number to a float
			keyed.Patch(order, strings.Replace(body, `"version": 1`, `"version": 2`, 1)),
			keyed.Patch(order, strings.Replace(body, `{`, `{"reference": null, `, 1)),
			keyed.Patch(other, body),
			keyed.Post(order+"/apply/checkout", body),
			keyed.Post("/articles", `{"title": "Other"}`),
		} {
			different.Problem(422, "idempotency-key-reused")
		}
		requireOrder(t, c, order, "cart", 2)
		requireOrder(t, c, other, "cart", 1)
	})
}

func TestAKeyBelongsToTheActor(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		name, key := harness.Unique("shop"), harness.Unique("key")
		create := func(caller harness.Client) *harness.Response {
			return caller.With("Idempotency-Key", key).Post("/orders", newOrderBody).Want(201)
		}
		first := create(c.Key(name, "backend"))
		require.NotEqual(t, first.Location(), create(c.As("backend")).Location())
		requireReplay(t, first, create(c.Key(name, "backend"))) // a rotated key is the same actor
	})
}

func TestARefusalLeavesTheKeyUnused(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, keyed := c.Order("cart"), c.Admin().Keyed()
		keyed.Post(order+"/apply/pay", `{"version": "1"}`).Invalid("/version")
		keyed.Post(order+"/apply/pay", nil).Problem(409, "transition-blocked")
		c.Admin().Post(order+"/apply/checkout", nil).Want(200)
		requireReplay(t, keyed.Post(order+"/apply/pay", nil).Want(200), keyed.Post(order+"/apply/pay", nil))
	})
}

func TestTheFormOfAKey(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		longest := (harness.Unique("key") + strings.Repeat("x", 255))[:255]
		c.Admin().With("Idempotency-Key", `"`+longest+`"`).Post("/orders", newOrderBody).Want(201)
		for _, key := range []string{longest + "x", "", `""`, "\xff"} {
			require.Contains(t, c.Admin().With("Idempotency-Key", key).Post("/orders", newOrderBody).Invalid("").Str("detail"), "Idempotency-Key")
		}
	})
}

func TestSmallChangesToALargeOrderStoreLittleAndReplayExactly(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		size := `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`
		if c.Setup == harness.Postgres {
			size = `SELECT pg_database_size(current_database())`
		}
		noise := func() string {
			random := make([]byte, 180)
			_, _ = rand.Read(random)
			return base64.StdEncoding.EncodeToString(random)
		}
		lines := make([]harness.M, 1000)
		for i := range lines {
			lines[i] = harness.M{"sku": noise(), "name": noise(), "quantity": 1, "unit_price": 1}
		}
		order := c.Order("cart", harness.M{"lines": lines})
		patch := func(version int, change harness.M) *harness.Response {
			change["version"] = version
			return c.Admin().Unchecked().With("Idempotency-Key", fmt.Sprint("v", version)).Patch(order, change).Want(200)
		}
		const patches = 30
		before, first := c.QueryInt(size), map[int]*harness.Response{}
		for version := 1; version <= patches; version++ {
			first[version] = patch(version, harness.M{"reference": fmt.Sprint("r", version)})
		}
		require.Less(t, c.QueryInt(size)-before, 4*len(first[1].Body))

		fewer := patch(patches+1, harness.M{"lines": lines[1:]})
		c.Node(0).Kill()
		require.NoError(t, c.Node(0).TryStart())
		requireReplay(t, fewer, patch(patches+1, harness.M{"lines": lines[1:]}))
		for _, version := range []int{1, patches} {
			repeat := patch(version, harness.M{"reference": fmt.Sprint("r", version)})
			requireReplay(t, first[version], repeat)
			require.Equal(t, first[version].Body, repeat.Body)
		}
	})
}

// An erasure finds stored answers by this note.
func TestEveryStoredAnswerNotesItsSubject(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := harness.New(t, setup, harness.Options{Nodes: 1})
		harness.LoadFormat1(t, c.DB)
		c.Exec(`UPDATE idempotency_keys SET created_at = ?`, time.Now().UnixMicro())
		c.StartAll()
		var upgraded []struct {
			Subject  string `db:"subject"`
			Location string `db:"location"`
		}
		require.NoError(t, c.SQL().Select(&upgraded, `SELECT subject, location FROM idempotency_keys WHERE body NOT LIKE '%"title"%'`))
		require.NotEmpty(t, upgraded)
		for _, key := range upgraded {
			require.Regexp(t, `^(order|payment|wallet|transfer):\d+$`, key.Subject)
			if strings.HasPrefix(key.Location, "/orders/") {
				require.Equal(t, fmt.Sprint("order:", harness.ID(key.Location)), key.Subject)
			}
		}

		subjectOf := func(path string, body any) (subject string, answer *harness.Response) {
			answer = c.Admin().Keyed().Post(path, body).Want(200, 201)
			require.NoError(t, c.SQL().Get(&subject, `SELECT subject FROM idempotency_keys ORDER BY id DESC LIMIT 1`))
			return subject, answer
		}
		order, made := subjectOf("/orders", oneMug)
		require.Equal(t, fmt.Sprint("order:", made.Int("id")), order)
		subject, _ := subjectOf(made.Location()+"/payments", `{"provider": "bank", "external_id": "new", "amount": 1, "currency": "EUR"}`)
		require.Equal(t, order, subject)
		wallet := c.Wallet("zoe", 0)
		for path, body := range map[string]string{"/wallets": `{"customer_id": "zoe", "currency": "EUR"}`, wallet + "/credits": `{"amount": 5}`} {
			subject, _ := subjectOf(path, body)
			require.Equal(t, fmt.Sprint("wallet:", harness.ID(wallet)), subject, path)
		}
	})
}
