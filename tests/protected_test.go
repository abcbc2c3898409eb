package tests

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// backUp makes a backup in a folder of its own. run runs orderd on it as its owner, who is not root: root may write to any file.
func backUp(t *testing.T) (file string, run func(args ...string) (string, error)) {
	t.Helper()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	trade(c)
	folder, remove, err := testservers.TempDir()
	require.NoError(t, err)
	t.Cleanup(remove)
	file = filepath.Join(folder, "backup.db")
	require.Zero(t, c.Run("backup", file).Code)

	owner, err := testservers.Unprivileged(folder, file)
	require.NoError(t, err)
	program := filepath.Join(folder, "orderd")
	require.NoError(t, exec.Command("install", harness.Binary(t), program).Run()) // to where the owner can reach it
	return file, func(args ...string) (string, error) {
		ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
		defer cancel()
		cmd := harness.Command(ctx, t, folder, []string{"ORDERD_DB=" + file, "ORDERD_LISTEN=127.0.0.1:0"}, args...)
		cmd.Path, cmd.SysProcAttr = program, &syscall.SysProcAttr{Credential: owner}
		printed, err := cmd.CombinedOutput()
		return string(printed), err
	}
}

func TestVerifyReadsAWriteProtectedBackup(t *testing.T) {
	t.Parallel()
	file, run := backUp(t)
	require.NoError(t, errors.Join(os.Chmod(file, 0o400), os.Chmod(filepath.Dir(file), 0o500)))
	defer os.Chmod(filepath.Dir(file), 0o700) //nolint:errcheck // only so that it can be removed
	printed, err := run("verify")
	require.NoError(t, err, printed)
}

func TestCopyLeavesAWriteProtectedBackupAlone(t *testing.T) {
	t.Parallel()
	harness.Needs(t, harness.Postgres)
	file, run := backUp(t)
	require.NoError(t, os.Chmod(file, 0o400))
	printed, err := run("copy", "--to", testservers.PostgresURL(t))
	require.NoError(t, err, printed)
	require.NoFileExists(t, file+"-shm")
}

func TestAServerRefusesAWriteProtectedDatabase(t *testing.T) {
	t.Parallel()
	file, run := backUp(t)
	refused := func(protected string) {
		require.NoError(t, os.Chmod(protected, 0o500))
		printed, err := run("serve")
		require.Error(t, err)
		require.Contains(t, printed, "must be able to write to "+protected+":")
		require.NoError(t, os.Chmod(protected, 0o700))

		printed, err = run("keys", "create", "shop", "--role", "backend")
		require.NoError(t, err, "the refusal leaves nothing in the way: %s", printed)
	}
	refused(file)
	refused(file) // which that write has switched to WAL
	refused(filepath.Dir(file))
	for _, beside := range []string{file + "-wal", file + "-shm"} {
		require.NoError(t, os.WriteFile(beside, nil, 0o600))
		_, err := testservers.Unprivileged(beside)
		require.NoError(t, err)
		refused(beside)
	}
}

func TestAServerNamesWhatKeepsItFromARestoredBackup(t *testing.T) {
	t.Parallel()
	for _, holding := range []string{"BEGIN; SELECT count(*) FROM orders", "BEGIN EXCLUSIVE"} {
		file, run := backUp(t)
		other := harness.New(t, harness.SQLite, harness.Options{})
		other.DB = file
		other.Exec(holding)
		printed, err := run("serve")
		require.Error(t, err)
		require.Contains(t, printed, "such as `orderd verify`", holding)
	}
}
