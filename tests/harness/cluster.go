package harness

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
)

// Options describe a private cluster. The zero value is orderd's defaults.
type Options struct {
	Flags    []string // for serve
	Env      []string // "NAME=value"; "ORDERD_ADMIN_KEY=" starts without an admin key
	Config   string   // the text of the --config file
	Workflow string   // the text of the --workflow file

	Nodes       int     // on PostgreSQL; the default is 2
	DBParams    string  // added to PostgreSQL's URL, such as "pool_max_conns=2"
	OwnPostgres bool    // a PostgreSQL that the test may stop, which takes a second or two to create
	Setups      []Setup // narrows EachPrivate

	database string // PostgreSQL's URL, if the database is there already
}

// Cluster is one test's handle on some nodes and their stores.
type Cluster struct {
	*deployment
	tb testing.TB
}

type deployment struct {
	Setup    Setup
	Nodes    []*Node
	Dir      string // the nodes' working folder
	DB       string // the SQLite file or the PostgreSQL URL
	AdminKey string

	Postgres *testservers.Postgres // with Options.OwnPostgres
	Redis    *testservers.Redis    // in the Redis set-up; a private cluster may stop it

	turn    atomic.Uint64
	keysMu  sync.Mutex
	keys    map[string]string // by role
	sqlOnce sync.Once
	sql     sqlHandle
}

// Start returns a running cluster that ends with the test.
func Start(tb testing.TB, setup Setup, options Options) *Cluster {
	tb.Helper()
	c := New(tb, setup, options)
	c.StartAll()
	return c
}

// New is Start without starting the nodes, so that the test can first change their fields or plant files in Dir.
func New(tb testing.TB, setup Setup, options Options) *Cluster {
	tb.Helper()
	Needs(tb, setup)
	dir, remove, err := testservers.TempDir()
	require.NoError(tb, err)
	tb.Cleanup(remove)
	c := &Cluster{tb: tb, deployment: &deployment{Setup: setup, Dir: dir, AdminKey: "admin-" + rand.Text()}}

	nodes, kv := 1, ""
	c.DB = filepath.Join(dir, "orderd.db")
	if setup != SQLite {
		nodes = cmp.Or(options.Nodes, 2)
		c.createDatabase(options)
	}
	if setup == Redis {
		c.Redis = testservers.NewRedis(tb, testservers.RedisOptions{})
		kv = c.Redis.URL
	}
	flags := slices.Clone(options.Flags)
	if options.Config != "" {
		flags = append(flags, "--config", c.WriteFile("config.yaml", options.Config))
	}
	if options.Workflow != "" {
		flags = append(flags, "--workflow", c.WriteFile("workflow.yaml", options.Workflow))
	}
	for i := range nodes {
		addr, err := testservers.FreeAddr()
		require.NoError(tb, err)
		c.Nodes = append(c.Nodes, &Node{
			URL: "http://" + addr, Addr: addr, DB: c.DB, KV: kv, Flags: slices.Clone(flags),
			Env: append([]string{"ORDERD_ADMIN_KEY=" + c.AdminKey}, options.Env...),
			tb:  tb, dir: dir, files: filepath.Join(dir, fmt.Sprint("node", i)), http: newHTTPClient(),
		})
	}
	tb.Cleanup(c.close)
	return c
}

func (c *Cluster) createDatabase(options Options) {
	c.tb.Helper()
	switch {
	case options.database != "":
		c.DB = options.database
	case options.OwnPostgres:
		var err error
		c.Postgres = testservers.NewPostgres(c.tb)
		c.DB, err = c.Postgres.NewDatabase()
		require.NoError(c.tb, err)
	default:
		c.DB = testservers.PostgresURL(c.tb)
	}
	if options.DBParams != "" {
		c.DB += "&" + options.DBParams
	}
}

// StartAll starts every stopped node at the same moment, and waits until all listen.
func (c *Cluster) StartAll() {
	c.tb.Helper()
	Binary(c.tb)
	for _, err := range Together(c.tb, len(c.Nodes), func(i int) error { return c.Nodes[i].TryStart() }) {
		require.NoError(c.tb, err)
	}
}

// KillAll is kill -9 of every node.
func (c *Cluster) KillAll() {
	for _, node := range c.Nodes {
		node.Kill()
	}
}

// For returns a handle on the same cluster that reports to a subtest.
func (c *Cluster) For(tb testing.TB) *Cluster {
	tb.Helper()
	return &Cluster{deployment: c.deployment, tb: tb}
}

// Node returns node i, counting round, so that Node(1) is the other node where there are two and the only one on SQLite.
func (c *Cluster) Node(i int) *Node { return c.Nodes[i%len(c.Nodes)] }

// Run runs an orderd command in Dir, with ORDERD_DB naming the cluster's database.
func (c *Cluster) Run(args ...string) Result {
	c.tb.Helper()
	return Run(c.tb, c.Dir, []string{"ORDERD_DB=" + c.DB}, args...)
}

// WriteFile writes a file into Dir and returns its path.
func (c *Cluster) WriteFile(name, text string) string {
	c.tb.Helper()
	path := filepath.Join(c.Dir, name)
	require.NoError(c.tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// nextNode takes the nodes in turn, and passes over those that are stopped or frozen unless all are.
func (c *Cluster) nextNode() *Node {
	turn := int(c.turn.Add(1))
	for i := range c.Nodes {
		if node := c.Node(turn + i); node.up.Load() {
			return node
		}
	}
	return c.Node(turn)
}

func (c *Cluster) checkLogs() {
	for _, node := range c.Nodes {
		node.checkLog(c.tb)
	}
}

func (c *Cluster) close() {
	c.KillAll()
	if c.sql.db != nil {
		_ = c.sql.db.Close()
	}
	c.checkLogs()
}
