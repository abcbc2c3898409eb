package tests

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAKeyShowsItsPrefixAndItsLastUse(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		create := func(name string) *harness.Response {
			return c.Admin().Post("/keys", harness.M{"name": name, "role": "backend"}).Want(201).Has(`{"last_used_at": null}`)
		}
		lastUse := func(key *harness.Response) int {
			return c.QueryInt(`SELECT COALESCE(last_used_at, 0) FROM api_keys WHERE id = ?`, key.Int("id"))
		}
		shop, other := create("shop"), create("other")
		prefix := shop.Str("key")[:8]
		token := c.Bearer(c.Bearer(shop.Str("key")).Post("/tokens", `{"customer_id": "ada"}`).Want(201).Str("token"))
		harness.Eventually(t, "the use is stored", func() bool { return lastUse(shop) > 0 })
		first := lastUse(shop)
		assert.WithinDuration(t, time.Now(), time.UnixMicro(int64(first)), harness.Patience)
		assert.NotEmpty(t, c.Admin().Get(shop.Location()).Has(harness.M{"prefix": prefix}).Str("last_used_at"))
		assert.Regexp(t, prefix+` +2\d{3}-.*\n.* -\n`, c.Run("keys", "list").Stdout)

		// The other key's use is noted later, so it is not stored sooner.
		c.Exec(`UPDATE api_keys SET last_used_at = ? WHERE id = ?`, first+1, shop.Int("id"))
		c.Node(0).Restart()
		c.Bearer(shop.Str("key")).Get("/me").Want(200)
		c.Bearer(other.Str("key")).Get("/me").Want(200)
		harness.Eventually(t, "the other key's use is stored", func() bool { return lastUse(other) > 0 })
		assert.Equal(t, first+1, lastUse(shop), "a second use within the minute writes nothing")

		c.Exec(`UPDATE api_keys SET last_used_at = 1`)
		harness.Eventually(t, "a token's use counts for its key", func() bool {
			token.Get("/me").Want(200)
			return lastUse(shop) > first
		})
	})
}

func TestTheLastAdminKeyIsRevokedOnlyByTheCommand(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines, Env: []string{"ORDERD_ADMIN_KEY="}}, func(t *testing.T, c *harness.Cluster) {
		create := func() harness.Client {
			return c.Bearer(strings.TrimSpace(c.Run("keys", "create", "boss", "--role", "admin").Stdout))
		}
		second := create()
		second.Post("/keys", `{"name": "shop", "role": "backend"}`).Want(201)
		second.Delete("/keys/1").Want(204)
		assert.Contains(t, second.Delete("/keys/2").Problem(409, "conflict").Str("detail"), "last admin key")
		second.Delete("/keys/3").Want(204)

		admins, keys := []harness.Client{second, create()}, []string{"/keys/2", "/keys/4"}
		answers := harness.Together(t, 2, func(i int) *harness.Response { return admins[i].On(c.Node(i)).Delete(keys[i]) })
		require.Equal(t, map[int]int{204: 1, 409: 1}, harness.Statuses(answers), "two admins who leave at once")

		c.Run("keys", "revoke", "2")
		c.Run("keys", "revoke", "4")
		assert.Zero(t, c.QueryInt(`SELECT count(*) FROM api_keys`))
	})
}

func TestAStoredAdminKeyIsNotTheLastBesideTheEnvironments(t *testing.T) {
	t.Parallel()
	admin := harness.Start(t, harness.SQLite, harness.Options{}).Admin()
	admin.Delete(admin.Post("/keys", `{"name": "boss", "role": "admin"}`).Want(201).Location()).Want(204)
}
