package tests

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func mustRun(t *testing.T, c *harness.Cluster, args ...string) (printed string) {
	t.Helper()
	result := c.Run(args...)
	require.Zero(t, result.Code, "%s%s", result.Stdout, result.Stderr)
	return result.Stdout
}

// putInPlace swaps the database for a copy of a file, by hand.
func putInPlace(t *testing.T, c *harness.Cluster, file string) {
	t.Helper()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		require.NoError(t, os.RemoveAll(c.DB+suffix))
	}
	require.NoError(t, os.WriteFile(c.DB, []byte(readFile(t, file)), 0o600))
}

// wayBack saves a running shop. The function that it returns brings that state back, while the nodes are stopped.
type wayBack func(t *testing.T, c *harness.Cluster) (restore func())

func byCommand(t *testing.T, c *harness.Cluster) func() {
	mustRun(t, c, "backup", "saved.db")
	return func() { mustRun(t, c, "restore", "saved.db", "--db", "orderd.db") }
}

func byServingTheBackup(t *testing.T, c *harness.Cluster) func() {
	mustRun(t, c, "backup", "saved.db")
	return func() { putInPlace(t, c, filepath.Join(c.Dir, "saved.db")) }
}

func bySnapshot(t *testing.T, c *harness.Cluster) func() {
	require.Zero(t, c.Node(0).Terminate())
	snapshot := c.WriteFile("snapshot.db", readFile(t, c.DB))
	c.StartAll()
	return func() {
		putInPlace(t, c, snapshot)
		mustRun(t, c, "restore", "--in-place")
	}
}

func byCopyToPostgres(t *testing.T, c *harness.Cluster) func() {
	harness.Needs(t, harness.Postgres)
	mustRun(t, c, "backup", "saved.db")
	return func() {
		c.DB = harness.New(t, harness.Postgres, harness.Options{}).DB
		c.Node(0).DB = c.DB
		mustRun(t, c, "copy", "--db", "saved.db", "--to", c.DB)
	}
}

// byPostgresSnapshot clones the database, which brings its sequences back as pg_restore does.
func byPostgresSnapshot(t *testing.T, c *harness.Cluster) func() {
	c.KillAll()
	saved := cloneDatabase(t, c.DB)
	c.StartAll()
	return func() {
		c.DB = cloneDatabase(t, saved)
		for _, node := range c.Nodes {
			node.DB = c.DB
		}
		mustRun(t, c, "restore", "--in-place")
	}
}

// drawNumbers has the shop give out a number of each kind.
func drawNumbers(c *harness.Cluster) map[string]int {
	admin, customer := c.Admin(), harness.Unique("customer")
	wallet, order := c.Wallet(customer, 5000), c.Order("pending_payment", harness.M{"customer_id": customer})
	payment := admin.Keyed().Post(order+"/payments", harness.M{"wallet_id": harness.ID(wallet), "amount": 400}).Want(201).Int("id")
	entry := admin.All(wallet + "/entries")[0]
	return map[string]int{
		"wallet": harness.ID(wallet), "order": harness.ID(order), "payment": payment,
		"entry": entry.Int("id"), "transfer": entry.Int("transfer_id"),
		"refund":   admin.Keyed().Post(fmt.Sprintf("/payments/%d/refunds", payment), `{"amount": 1}`).Want(201).Int("id"),
		"article":  admin.Post("/articles", `{"title": "Returns"}`).Want(201).Int("id"),
		"key":      admin.Post("/keys", harness.M{"name": customer, "role": "reader"}).Want(201).Int("id"),
		"fence":    admin.Post("/locks/"+customer, `{"ttl_ms": 1000}`).Want(201).Int("fence"),
		"position": admin.All(order + "/history")[0].Int("position"),
	}
}

func TestNoNumberIsGivenOutTwiceHoweverOftenABackupIsRestored(t *testing.T) {
	t.Parallel()
	for name, way := range map[string]struct {
		setup harness.Setup
		save  wayBack
	}{
		"command": {harness.SQLite, byCommand}, "served": {harness.SQLite, byServingTheBackup}, "snapshot": {harness.SQLite, bySnapshot},
		"copied": {harness.SQLite, byCopyToPostgres}, "postgres": {harness.Postgres, byPostgresSnapshot},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := harness.Start(t, way.setup, harness.Options{})
			trade(c)
			kept := c.Admin().Get("/orders/1").Want(200).Body
			restore := way.save(t, c)
			before := drawNumbers(c)
			for range 2 {
				c.KillAll()
				restore()
				c.StartAll()
				c.KillAll() // the jump must outlast a restart that comes before any write, and must not be made again
				c.StartAll()
				assert.Equal(t, kept, c.Admin().Get("/orders/1").Want(200).Body)
				c.Admin().Get(fmt.Sprint("/orders/", before["order"])).Want(404)
				assert.Len(t, c.Admin().Get("/events?type=database.restored").Want(200).Items("data"), 1)
				after := drawNumbers(c)
				for kind, number := range after {
					assert.Greater(t, number, max(before[kind], 1_000_000), kind)
				}
				before = after
			}
			assert.Len(t, c.Admin().All("/orders"), 3)
			requireVerified(t, c)
		})
	}
}

func TestAPaymentForALostOrderPaysNoOther(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{Env: withStripe.Env})
	c.Order("cart")
	restore := byServingTheBackup(t, c)
	lost := c.Order("pending_payment")
	c.KillAll()
	restore()
	c.StartAll()

	other := c.Order("pending_payment")
	require.NotEqual(t, lost, other)
	// The payment names its order as those of format 1 do, by the id alone.
	stripeSends(t, c, stripeEvent("payment_intent.succeeded", harness.M{
		"id": "pi_lost", "object": "payment_intent", "status": "succeeded", "amount": 2400, "amount_received": 2400, "currency": "eur",
		"metadata": harness.M{"orderd_order_id": strconv.Itoa(harness.ID(lost))},
	}))
	c.Admin().Get(other).Has(`{"status": "pending_payment", "amount_paid": 0}`)
	c.Admin().Get("/payments?unmatched=true").Has(`{"data": [{"external_id": "pi_lost"}]}`)
}

func TestEveryReaderOfTheFeedGoesOnAfterARestore(t *testing.T) {
	t.Parallel()
	options := harness.Options{Setups: bothEngines, Flags: []string{"--webhook-allow", "127.0.0.1"}}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		hook := newHookReceiver(t, c, func(*http.Request, feedEvent) int { return 200 }, "database.restored", "article.created")
		c.Order("cart")
		readers := []harness.Client{c.Admin(), c.As("warehouse"), c.Customer("ann")}
		var cursor int
		// Streams stay open on PostgreSQL, as they do when a replica is promoted.
		var open []*eventStream
		if c.Setup == harness.SQLite {
			restore := byServingTheBackup(t, c)
			cursor = c.Admin().All(c.Order("paid") + "/history")[2].Int("position")
			c.KillAll()
			restore()
			c.StartAll()
		} else {
			cursor = 1
			for _, reader := range readers {
				open = append(open, openStream(t, reader, "after=1"))
			}
			mustRun(t, c, "restore", "--in-place")
		}
		c.Order("cart", harness.M{"customer_id": "ann"})

		query := fmt.Sprint("?after=", cursor)
		for _, reader := range readers {
			reader.Get("/events" + query).Want(200).Has(`{"data": [{"type": "database.restored"}, {"type": "order.created"}]}`)
			open = append(open, openStream(t, reader, query[1:]))
		}
		for _, stream := range open {
			events := stream.take(2)
			assert.Equal(t, []string{"database.restored", "order.created"}, []string{events[0].Type, events[1].Type})
		}
		c.Admin().Get("/events" + query + "&limit=1").Has(`{"data": [{"actor": "restore", "data": {"last_position": 1}}]}`)
		c.Admin().Post("/articles", `{"title": "After"}`).Want(201)
		sent := hook.await(t, 2)
		assert.ElementsMatch(t, []string{"database.restored", "article.created"}, []string{sent[0].Type, sent[1].Type})
	})
}

func TestARestoredDatabaseIsCopiedWithItsJump(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.Postgres)
	c := harness.Start(t, harness.SQLite, harness.Options{})
	trade(c)
	restore := byCommand(t, c)
	before := drawNumbers(c)
	c.KillAll()
	restore()

	target := harness.New(t, harness.Postgres, harness.Options{Nodes: 1})
	mustRun(t, c, "copy", "--to", target.DB)
	target.StartAll()
	for kind, number := range drawNumbers(target) {
		assert.Greater(t, number, max(before[kind], 1_000_000), kind)
	}
	assert.Len(t, target.Admin().Get("/events?type=database.restored").Items("data"), 1)
	requireVerified(t, target)
}
