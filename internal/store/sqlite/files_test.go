package sqlite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAHeaderThatAPowerCutToreIsNotTakenForAnotherFile(t *testing.T) {
	db, path := open(t, newPath(t)), newPath(t)
	require.NoError(t, db.Write(t.Context(), put("before")))
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(db.writer.path + suffix)
		require.NoError(t, err)
		if suffix == "" {
			content[modeOffset] = 1
		}
		require.NoError(t, os.WriteFile(path+suffix, content, 0o600))
	}
	torn := open(t, path)
	require.NoError(t, torn.Write(t.Context(), put("after")))
	require.Equal(t, []string{"after", "before"}, stored(t, torn))
}

// BenchmarkFileCheck times a page's write and sync, with each way to look at the file afterwards.
func BenchmarkFileCheck(b *testing.B) {
	for _, way := range []struct {
		name string
		look func(path string) error
	}{
		{"none", func(string) error { return nil }},
		{"identify", func(path string) error { _, err := identify(path); return err }},
		{"stat", func(path string) error { _, err := os.Stat(path); return err }},
	} {
		b.Run(way.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "wal")
			require.NoError(b, os.WriteFile(path, zeros[:], 0o600))
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			require.NoError(b, err)
			defer file.Close()
			for b.Loop() {
				_, err := file.WriteAt(zeros[:4096], 0)
				require.NoError(b, err)
				require.NoError(b, file.Sync())
				require.NoError(b, way.look(path))
			}
		})
	}
}
