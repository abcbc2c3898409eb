package tests

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"orderd/tests/harness"
)

// A limit on the size of the server's files stands in for a full disk, and needs no root. Its log suffers it too.
func TestAFullDiskRefusesWritesUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	wallet, pid := c.Wallet("ann", 0), c.Node(0).PID()
	wal, err := os.Stat(c.DB + "-wal")
	require.NoError(t, err)
	var usual unix.Rlimit
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual))
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(wal.Size()) + 300<<10, Max: usual.Max}, nil))

	const writers, refusalsEach, most = 8, 3, 1000
	credit := func(key string) *harness.Response {
		return c.Admin().With("Idempotency-Key", key).Post(wallet+"/credits", `{"amount": 1}`)
	}
	type outcome struct {
		made    int
		refused []string
	}
	made := 0
	var refused []string
	for _, o := range harness.Together(t, writers, func(writer int) (o outcome) {
		for i := 0; len(o.refused) < refusalsEach; i++ {
			require.Less(t, i, most, "the disk never filled")
			key := fmt.Sprint(writer, "/", i)
			if answer := credit(key); answer.Status == 201 {
				o.made++
			} else {
				assert.NotEmpty(t, answer.Problem(503, "unavailable").Header.Get("Retry-After"))
				o.refused = append(o.refused, key)
			}
		}
		return o
	}) {
		made, refused = made+o.made, append(refused, o.refused...)
	}
	require.Positive(t, made)
	c.Admin().Get(wallet).Want(200).Has(harness.M{"balance": made})
	for range 3 {
		c.Anonymous().Get("/readyz").Want(503)
	}

	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &usual, nil))
	c.Anonymous().Get("/readyz").Want(200) // with no write before it, as behind a load balancer
	for _, key := range refused {
		assert.Empty(t, credit(key).Want(201).Header.Get("Idempotent-Replayed"))
	}
	c.Node(0).Restart()
	c.Admin().Get(wallet).Want(200).Has(harness.M{"balance": made + len(refused)})
	requireVerified(t, c)
}
