package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var (
	whatToDo    = regexp.MustCompile(`"level":"ERROR".*every acknowledged write.*\n`)
	rescuedCopy = regexp.MustCompile(`"copy":"([^"]+)"`)
)

// followTheLog does what the server's ERROR line says, after a crash.
func followTheLog(t *testing.T, c *harness.Cluster) {
	t.Helper()
	var advice string
	harness.Eventually(t, "the log says what to do", func() bool {
		advice = whatToDo.FindString(c.Node(0).Log())
		return advice != ""
	})
	c.KillAll()
	if named := rescuedCopy.FindStringSubmatch(advice); named != nil {
		mustRun(t, c, "restore", named[1])
	}
	c.StartAll()
}

func TestNoWriteIsAcknowledgedOnceAFileIsLost(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(path string) error{
		"deleted": os.Remove,
		"moved":   func(path string) error { return os.Rename(path, path+".moved") },
		"replaced": func(path string) error {
			if err := os.WriteFile(path+".new", nil, 0o600); err != nil {
				return err
			}
			return os.Rename(path+".new", path)
		},
	} {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			t.Run("db"+suffix+" "+name, func(t *testing.T) {
				t.Parallel()
				c := harness.Start(t, harness.SQLite, harness.Options{})
				order := c.Order("paid")
				require.NoError(t, lose(c.DB+suffix))
				for range 3 {
					c.Admin().Post("/orders", newOrderBody).Problem(503, "unavailable")
				}
				c.Anonymous().Get("/readyz").Want(503).Has(`{"down": ["database"]}`)

				followTheLog(t, c)
				c.Admin().Post(order+"/apply/ship", nil).Want(200)
				requireVerified(t, c)
			})
		}
	}
}

func TestAnIdleServerSavesADatabaseThatWasDeleted(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	order := c.Order("paid")
	names, err := filepath.Glob(c.DB + "*")
	require.NoError(t, err)
	for _, name := range names {
		require.NoError(t, os.Remove(name))
	}
	followTheLog(t, c)
	c.Admin().Get(order).Want(200).Has(`{"status": "paid"}`)
}

func TestABackupCopiedOverARunningDatabaseStopsWrites(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	mustRun(t, c, "backup", "saved.db")
	c.Order("cart")
	c.WriteFile("orderd.db", readFile(t, c.Dir, "saved.db"))
	c.Admin().Post("/orders", newOrderBody).Problem(503, "unavailable")
	c.Anonymous().Get("/readyz").Want(503)
	harness.Eventually(t, "the log says what to do", func() bool { return strings.Contains(c.Node(0).Log(), "on your newest backup") })
}

func TestOneServerWritesThoughItsLockFileIsDeleted(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	mustRun(t, c, "backup", "saved.db")
	require.NoError(t, os.Remove(c.DB+".lock"))
	if runtime.GOOS != "linux" {
		c.Admin().Post("/orders", newOrderBody).Problem(503, "unavailable")
		return
	}
	second := harness.New(t, harness.SQLite, harness.Options{}).Node(0)
	second.DB = c.DB
	require.ErrorContains(t, second.TryStart(), "in use by another orderd")
	assert.Contains(t, c.Run("restore", "saved.db").Stderr, "in use by another orderd")
	c.Order("cart")
}
