package harness

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Setup is a way to deploy orderd.
type Setup string

// The set-ups, by the names that ORDERD_TEST_SETUPS takes.
const (
	SQLite   Setup = "sqlite"
	Postgres Setup = "postgres"
	Redis    Setup = "redis"

	staging Setup = "staging"
)

var allSetups = []Setup{SQLite, Postgres, Redis}

// Each runs test as a parallel subtest on each set-up's shared cluster.
func Each(t *testing.T, test func(*testing.T, *Cluster)) {
	t.Helper()
	EachSetup(t, nil, func(t *testing.T, setup Setup) {
		t.Helper()
		test(t, Shared(t, setup))
	})
}

// EachPrivate runs test as a parallel subtest on a new cluster of each set-up, or of those in options.Setups.
func EachPrivate(t *testing.T, options Options, test func(*testing.T, *Cluster)) {
	t.Helper()
	EachSetup(t, options.Setups, func(t *testing.T, setup Setup) {
		t.Helper()
		test(t, Start(t, setup, options))
	})
}

// EachSetup runs test as a parallel subtest for each of the set-ups (nil is all), and leaves the cluster to it.
func EachSetup(t *testing.T, setups []Setup, test func(*testing.T, Setup)) {
	t.Helper()
	for _, setup := range selected(t) {
		if setups == nil || slices.Contains(setups, setup) {
			t.Run(string(setup), func(t *testing.T) {
				t.Parallel()
				test(t, setup)
			})
		}
	}
}

// Anywhere is Each, unless ORDERD_TEST_URL names a server to run against instead. The test may only send
// requests, and must assume nothing about the data that is there. Keys that it makes are revoked afterwards.
func Anywhere(t *testing.T, test func(*testing.T, *Cluster)) {
	t.Helper()
	url, key := os.Getenv("ORDERD_TEST_URL"), os.Getenv("ORDERD_TEST_KEY")
	if url == "" {
		Each(t, test)
		return
	}
	require.NotEmpty(t, key, "ORDERD_TEST_URL needs an admin key in ORDERD_TEST_KEY")
	node := &Node{URL: strings.TrimSuffix(url, "/"), http: newHTTPClient()}
	node.up.Store(true)
	test(t, &Cluster{tb: t, deployment: &deployment{Setup: staging, AdminKey: key, Nodes: []*Node{node}}})
}

var shared = map[Setup]*struct {
	sync.Mutex
	cluster *Cluster
}{SQLite: {}, Postgres: {}, Redis: {}}

// Shared returns the set-up's shared cluster, which starts on first use and ends with the process.
func Shared(tb testing.TB, setup Setup) *Cluster {
	tb.Helper()
	slot := shared[setup]
	slot.Lock()
	defer slot.Unlock()
	if slot.cluster == nil {
		slot.cluster = Start(withoutCleanup{tb}, setup, Options{})
	}
	c := slot.cluster.For(tb)
	tb.Cleanup(c.checkLogs)
	return c
}

type withoutCleanup struct{ testing.TB }

func (withoutCleanup) Cleanup(func()) {}

// Needs skips the test unless this run includes the set-up. A test that starts no cluster calls it itself.
func Needs(tb testing.TB, setup Setup) {
	tb.Helper()
	if !slices.Contains(selected(tb), setup) {
		tb.Skipf("ORDERD_TEST_SETUPS leaves out %s", setup)
	}
}

func selected(tb testing.TB) []Setup {
	tb.Helper()
	if os.Getenv("ORDERD_TEST_URL") != "" {
		tb.Skip("needs a server of its own, and ORDERD_TEST_URL is set")
	}
	names := os.Getenv("ORDERD_TEST_SETUPS")
	if names == "" {
		return allSetups
	}
	var setups []Setup
	for name := range strings.SplitSeq(names, ",") {
		require.Contains(tb, allSetups, Setup(name), "ORDERD_TEST_SETUPS")
		setups = append(setups, Setup(name))
	}
	return setups
}
