package tests

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestRestoringTheRightBackupAfterAnOlderOneKeepsTheNewerKeys(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	leaked := c.Key("leaked", "backend")
	mustRun(t, c, "backup", "monday.db")
	shop := c.Key("shop", "backend")
	mustRun(t, c, "backup", "tuesday.db")
	c.Admin().Delete("/keys/1").Want(204)
	c.KillAll()

	mustRun(t, c, "restore", "monday.db")
	printed := mustRun(t, c, "restore", "tuesday.db")
	assert.Contains(t, printed, "Revoke again", "Monday's database cannot tell whether Tuesday's key was revoked")
	c.StartAll()
	shop.Get("/me").Want(200)
	leaked.Get("/me").Want(401)
}

func TestTheSkipOfABackupWithNoEventsGrowsFromWhenItWasMade(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	mustRun(t, c, "backup", "saved.db")
	c.KillAll()
	c.DB = filepath.Join(c.Dir, "saved.db")
	c.Exec(`UPDATE counters SET value = value - 3600000000 WHERE name = 'restored_from'`) // an hour
	assert.NotContains(t, mustRun(t, c, "restore", "--in-place", "--db", c.DB), "Its last event")
	assert.GreaterOrEqual(t, c.QueryInt(`SELECT seq FROM sqlite_sequence WHERE name = 'orders'`), 1_360_000)
}
