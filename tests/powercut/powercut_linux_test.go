package powercut

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var (
	cuts = flag.Int("cuts", 6, "how often to cut the power")
	seed = flag.Uint64("seed", 1, "the seed of the cuts and of their damage")
)

// maxCalls is how many writes and syncs may pass before a cut. It spans some commits.
const maxCalls = 1200

// The moments from which the shim counts calls. At newWAL, commits begin to overwrite the old frames.
const now, checkpoint, newWAL = 0, 1, 2

func openShop(t *testing.T, env ...string) *shop {
	t.Helper()
	c := harness.New(t, harness.SQLite, harness.Options{Env: env})
	shim := filepath.Join(c.Dir, "shim.so")
	printed, err := exec.Command("cc", "-shared", "-fPIC", "-O1", "-Wall", "-o", shim, "testdata/shim.c").CombinedOutput()
	require.NoError(t, err, "%s", printed)
	c.Node(0).Env = append(c.Node(0).Env, "LD_PRELOAD="+shim, "POWERCUT_DB="+c.DB)
	c.StartAll()
	article := c.Admin().Post("/articles", `{"title": "Terms"}`).Want(201).Location()
	return &shop{Cluster: c, wallet: c.Wallet("ann", 0), article: article, promises: map[string]int{}}
}

// cut runs the load into a power cut, and starts the server again. It returns how many changes of the database's file
// and of the WAL were not synced, and what is wrong with the shop.
func (s *shop) cut(t *testing.T, random *rand.Rand, from int) (inDatabase, inWAL int, _ error) {
	t.Helper()
	// Half of the cuts come early, because the first calls after a moment are the ones that differ.
	orders := fmt.Sprint(random.IntN([]int{20, maxCalls}[random.IntN(2)]), " ", from)
	require.NoError(t, os.Rename(s.WriteFile("next.cut", orders), s.DB+".cut"))
	changed := s.work(t)
	s.Node(0).Wait()
	require.NoError(t, os.Remove(s.DB+".cut"))

	failing := newDisk(random)
	inDatabase, inWAL = failing.cut(t, s.DB), failing.cut(t, s.DB+"-wal")
	s.WriteFile("orderd.db-shm", "this file is never synced")
	if err := s.Node(0).TryStart(); err != nil {
		return inDatabase, inWAL, err
	}
	err := s.broken(changed)
	if result := s.Run("verify"); result.Code != 0 {
		err = errors.Join(err, errors.New(result.Stdout+result.Stderr))
	}
	return inDatabase, inWAL, err
}

func TestNoAcknowledgedWriteIsLostInAPowerCut(t *testing.T) {
	t.Parallel()
	s, random := openShop(t), rand.New(rand.NewPCG(*seed, 0))
	inCheckpoints, inCommits := 0, 0
	for i := range *cuts {
		inDatabase, inWAL, err := s.cut(t, random, []int{now, checkpoint, newWAL, now}[i%4])
		require.NoError(t, err, "cut %d of seed %d", i+1, *seed)
		inCheckpoints, inCommits = inCheckpoints+min(inDatabase, 1), inCommits+min(inWAL, 1)
	}
	require.NoError(t, s.broken(s.promises), "a later cut undid it")
	require.Equal(t, 1, s.QueryInt(`SELECT integrity_check = 'ok' FROM pragma_integrity_check`))
	require.Empty(t, s.Admin().Get("/events?type=database.restored").Items("data"), "a cut was taken for a restore")
	require.Positive(t, s.acknowledged)
	require.Positive(t, inCommits, "no cut left anything unsynced")
	t.Logf("%d cuts, %d in a commit and %d in a checkpoint; %d acknowledged writes", *cuts, inCommits, inCheckpoints, s.acknowledged)
}

func TestAServerThatDoesNotSyncIsCaught(t *testing.T) {
	t.Parallel()
	s, random := openShop(t, "POWERCUT_NO_SYNC=1"), rand.New(rand.NewPCG(*seed, 0))
	var err error
	for i := 0; i < 10 && err == nil; i++ {
		_, _, err = s.cut(t, random, now)
	}
	require.Error(t, err)
	t.Log(err)
}
