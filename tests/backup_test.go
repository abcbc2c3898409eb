package tests

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// credits is a steady load of credits of 1 to one wallet.
type credits struct {
	t      *testing.T
	wallet string
	stop   func()

	mu           sync.Mutex
	acknowledged []int // the transfers' ids
}

func startCredits(t *testing.T, c *harness.Cluster) *credits {
	t.Helper()
	var (
		stopped atomic.Bool
		writers sync.WaitGroup
	)
	load := &credits{t: t, wallet: c.Wallet("load", 0), stop: func() {
		stopped.Store(true)
		writers.Wait()
	}}
	t.Cleanup(load.stop)
	for range 3 {
		writers.Go(func() {
			for !stopped.Load() {
				id := c.Admin().Unchecked().Keyed().Post(load.wallet+"/credits", `{"amount": 1}`).Want(201).Int("id")
				load.mu.Lock()
				load.acknowledged = append(load.acknowledged, id)
				load.mu.Unlock()
			}
		})
	}
	return load
}

// awaitMore waits for n more credits, and returns all that have been acknowledged.
func (load *credits) awaitMore(n int) (ids []int) {
	soFar := func() []int {
		load.mu.Lock()
		defer load.mu.Unlock()
		return slices.Clone(load.acknowledged)
	}
	n += len(soFar())
	harness.Eventually(load.t, "more credits are made", func() bool {
		ids = soFar()
		return len(ids) >= n
	})
	return ids
}

func TestABackupUnderLoadRestoresAllThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	trade(c)
	key, order := c.As("backend").Token, c.Admin().Get("/orders/1").Want(200).Body
	load, folder := startCredits(t, c), t.TempDir()
	file := filepath.Join(folder, "it's 100% a backup?.db")

	acknowledged := load.awaitMore(50)
	result := c.Run("backup", file)
	require.Zero(t, result.Code, result.Stderr)
	load.awaitMore(10)
	load.stop()

	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, files, 1, "a backup is one file")
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	restored := harness.New(t, harness.SQLite, harness.Options{})
	restored.Node(0).DB, restored.DB = file, file
	restored.StartAll()
	shop := restored.Bearer(key)
	assert.Equal(t, order, shop.Get("/orders/1").Want(200).Body)
	assert.Subset(t, harness.Ints(shop.Unchecked().All(load.wallet+"/entries?limit=500"), "transfer_id"), acknowledged)
	shop.Post("/orders/1/apply/ship", nil).Want(200)
	requireVerified(t, restored)
}

func TestBackupRefusals(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	trade(c)
	taken := c.WriteFile("taken.db", "precious")
	c.WriteFile("stale.db-wal", "of another database")
	for _, refusal := range []struct {
		args  []string
		cause string
	}{
		{[]string{taken}, "never overwrites"},
		{[]string{c.DB}, "never overwrites"},
		{[]string{"stale.db"}, "stale.db-wal exists"},
		{[]string{"nowhere/new.db"}, "nowhere"},
		{[]string{"new.db", "--db", "mistyped.db"}, "no database at mistyped.db"},
		{[]string{"new.db", "--db", taken}, "not a database"},
		{[]string{"new.db", "--db", "postgres://" + c.Node(0).Addr + "/orderd"}, "pg_dump"},
	} {
		result := c.Run(append([]string{"backup"}, refusal.args...)...)
		assert.Equal(t, 1, result.Code, refusal.args)
		assert.Contains(t, result.Stderr, refusal.cause)
	}
	for _, name := range []string{"new.db", "stale.db", "mistyped.db"} {
		assert.NoFileExists(t, filepath.Join(c.Dir, name))
	}
	text, err := os.ReadFile(taken)
	require.NoError(t, err)
	assert.Equal(t, "precious", string(text))

	c.Exec(`UPDATE wallets SET balance = 1`)
	result := c.Run("backup", "damaged.db")
	assert.Equal(t, 1, result.Code)
	assert.Contains(t, result.Stdout, "wallet 1: the balance is 1")
	assert.FileExists(t, filepath.Join(c.Dir, "damaged.db"), "a true copy of damaged data is still worth having")
}
