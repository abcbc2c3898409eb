package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

func requirePrivate(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, "-rw-------", info.Mode().String(), path)
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

func TestNodesThatStartTogetherOnAnEmptyDatabaseMakeOneKey(t *testing.T) {
	t.Parallel()
	options := harness.Options{Env: []string{"ORDERD_ADMIN_KEY="}, Nodes: 4, Setups: bothEngines}
	harness.EachPrivate(t, options, func(t *testing.T, c *harness.Cluster) {
		requirePrivate(t, filepath.Join(c.Dir, "orderd.key"))
		key := strings.TrimSpace(readFile(t, c.Dir, "orderd.key"))
		for _, node := range c.Nodes {
			c.Bearer(key).On(node).Get("/keys").Want(200).Has(`{"data": [{"name": "admin", "role": "admin"}]}`)
			require.NotContains(t, node.Stdout()+node.Log(), key)
		}

		node := c.Node(0)
		node.Restart()
		require.Equal(t, key, strings.TrimSpace(readFile(t, c.Dir, "orderd.key")))
		require.Len(t, c.Bearer(key).All("/keys"), 1)
		for _, said := range []string{node.URL + "/console/", "orderd.key", "curl "} {
			require.Contains(t, node.Stdout(), said)
		}
	})
}

func TestTheAdminKeyOfTheEnvironmentEndsWhenItIsChanged(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	c.Admin().Get("/me").Want(200).Has(`{"actor": "admin", "role": "admin"}`)
	require.NoFileExists(t, filepath.Join(c.Dir, "orderd.key"))
	token := c.Admin().Post("/tokens", `{"customer_id": "c1"}`).Want(201).Str("token")

	next := strings.Repeat("k", 24)
	c.Node(0).Env = []string{"ORDERD_ADMIN_KEY=" + next}
	c.Node(0).Restart()
	c.Bearer(next).Get("/me").Want(200)
	c.Admin().Get("/me").Problem(401, "unauthorized")
	c.Bearer(token).Get("/me").Problem(401, "unauthorized")
}

func TestSQLiteFilesArePrivateAndHaveOneServer(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	order := c.Order("cart")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		requirePrivate(t, c.DB+suffix)
	}

	require.NoError(t, os.Symlink(c.DB, filepath.Join(c.Dir, "alias.db")))
	for _, name := range []string{c.DB, "orderd.db", "alias.db"} {
		second := c.Run("serve", "--listen", "127.0.0.1:0", "--db", name)
		require.NotZero(t, second.Code)
		require.Regexp(t, `(orderd|alias)\.db`, second.Stderr)
		require.Regexp(t, `(?i)another|already`, second.Stderr)
	}
	c.Admin().Post(order+"/apply/checkout", nil).Want(200)
}

func TestADatabaseFromANewerOrderdIsRefused(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Nodes: 1, Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		c.KillAll()
		c.Exec("UPDATE schema_format SET version = version + 1")
		require.ErrorContains(t, c.Node(0).TryStart(), "newer")
		listing := c.Run("keys", "list")
		require.NotZero(t, listing.Code)
		require.Contains(t, listing.Stderr, "newer")
	})
}

func TestCommandsNeverCreateADatabase(t *testing.T) {
	t.Parallel()
	harness.EachSetup(t, bothEngines, func(t *testing.T, setup harness.Setup) {
		c := harness.New(t, setup, harness.Options{})
		for _, command := range []string{"keys create shop --role backend", "keys list", "keys revoke 1"} {
			result := c.Run(strings.Fields(command)...)
			require.NotZero(t, result.Code, command)
			require.Regexp(t, `orderd[._]`, result.Stderr, "it names the database")
		}
		files, err := os.ReadDir(c.Dir)
		require.NoError(t, err)
		require.Empty(t, files)
		if setup == harness.Postgres {
			require.Zero(t, c.QueryInt("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
		}
	})
}

func TestKeyCommandsWorkBesideARunningServer(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Nodes: 1, Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		created := c.Run("keys", "create", "packer", "--role", "warehouse")
		require.Zero(t, created.Code, created.Stderr)
		packer := c.Bearer(strings.TrimSpace(created.Stdout))
		packer.Get("/me").Want(200).Has(`{"actor": "packer", "role": "warehouse"}`)

		listing := c.Run("keys", "list").Stdout
		require.Regexp(t, `(?m)^1 +packer +warehouse`, listing)
		require.NotContains(t, listing, packer.Token)

		for command, says := range map[string]string{"keys create x --role boss": "warehouse", "keys create x": "--role", "keys revoke 7": "7"} {
			result := c.Run(strings.Fields(command)...)
			require.NotZero(t, result.Code, command)
			require.Contains(t, result.Stderr, says)
		}

		require.Zero(t, c.Run("keys", "revoke", "1").Code)
		harness.Eventually(t, "the key is refused", func() bool { return packer.Get("/me").Status == 401 })
	})
}

func TestNoSecretIsPrintedOrLogged(t *testing.T) {
	t.Parallel()
	const secret = "correct-horse-battery"
	harness.EachSetup(t, nil, func(t *testing.T, setup harness.Setup) {
		c := harness.New(t, setup, harness.Options{Nodes: 1, Env: []string{"ORDERD_STRIPE_WEBHOOK_SECRET=whsec_" + secret}})
		node := c.Node(0)
		node.DB = strings.Replace(node.DB, "postgres@", "postgres:"+secret+"@", 1)
		if setup == harness.Redis {
			node.KV = testservers.NewRedis(t, testservers.RedisOptions{Password: secret}).URL
		}
		node.Start()

		backend, customer := c.As("backend"), c.Customer("c1")
		customer.Get("/orders").Want(200)
		c.Bearer(secret).Get("/orders?key=" + secret).Want(401)
		lock := backend.Post("/locks/job", `{"ttl_ms": 60000}`).Want(201).Str("token")
		backend.With("Lock-Token", lock).Delete("/locks/job").Want(204)
		c.Anonymous().With("Stripe-Signature", "t=1,v1=00").Post("/hooks/stripe", "{}").Want(400)
		require.Zero(t, node.Terminate())

		output := node.Stdout() + node.Log()
		require.Contains(t, output, "/locks/job")
		for _, hidden := range []string{secret, c.AdminKey, backend.Token, customer.Token, lock} {
			require.NotContains(t, output, hidden)
		}
	})
}

func TestAFailedStartPrintsNoPassword(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.SQLite)
	closed, err := testservers.FreeAddr()
	require.NoError(t, err)
	for _, flag := range []string{
		"--db=postgres://shop:hunter2@" + closed + "/shop",
		"--db=postgres://" + closed + "/shop?password=hunter2&sslmode=perhaps",
		"--db=postgres://shop:hunter2%@" + closed + "/shop",
		"--db=mysql://shop:hunter2@" + closed + "/shop",
		"--kv=redis://:hunter2%@" + closed,
		"--kv=reddis://:hunter2@" + closed,
	} {
		result := harness.Run(t, t.TempDir(), nil, "--listen=127.0.0.1:0", flag)
		require.NotZero(t, result.Code, flag)
		require.NotEmpty(t, result.Stderr)
		require.NotContains(t, result.Stdout+result.Stderr, "hunter2")
	}
}
