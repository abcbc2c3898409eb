package file

import (
	"path/filepath"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/kv"
)

func TestAWriteSweepsItsFolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &backend{root: t.TempDir()}
		var neighbours []string
		for i := 0; len(neighbours) < 3; i++ {
			if key := strconv.Itoa(i); kv.Digest(key)[:2] == "00" {
				neighbours = append(neighbours, key)
			}
		}
		write := func(key string, lifetime time.Duration) string {
			require.NoError(t, b.Try(t.Context(), key, func(_ []byte, now time.Time) (kv.Record, bool) {
				return kv.Record{Value: []byte(key), Expires: now.Add(lifetime)}, true
			}))
			return filepath.Join(b.root, "orderd-00", kv.Digest(key))
		}
		brief, lasting := write(neighbours[0], time.Second), write(neighbours[1], time.Hour)
		require.FileExists(t, brief)

		time.Sleep(sweepInterval)
		write(neighbours[2], time.Hour)
		require.NoFileExists(t, brief)
		require.FileExists(t, lasting)
	})
}
