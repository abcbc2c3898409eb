package powercut

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const sector = 512

// change is a write or a truncation that was not synced.
type change struct {
	offset  int
	earlier []byte
}

// disk decides what becomes of all that was not synced.
type disk struct {
	*rand.Rand

	// harm is the chance that a sector does not get what was written to it.
	harm float64
}

// newDisk sometimes harms everything, and sometimes so little that whole commits are there beyond a hole.
func newDisk(random *rand.Rand) disk {
	return disk{random, []float64{1, 0.5, 0.05, 0.002}[random.IntN(4)]}
}

// cut leaves a file as a power cut may, and returns how many changes were not synced.
func (d disk) cut(t *testing.T, path string) int {
	t.Helper()
	syncedSize, changes, found := takeUndo(t, path+".undo")
	if !found {
		return 0
	}
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	size := len(content)
	content = append(content, make([]byte, max(0, syncedSize-size))...)
	// Going backwards, a sector ends up in any state that it has had since the sync.
	for _, c := range slices.Backward(changes) {
		d.undo(content, c)
	}
	// New space may hold anything. This is what can befall the WAL's padding, whose writes the shim does not see.
	if size > syncedSize && d.IntN(2) == 0 {
		d.undo(content, change{syncedSize, make([]byte, size-syncedSize)})
	}
	size = []int{size, syncedSize, min(size, syncedSize) + d.IntN(max(size-syncedSize, syncedSize-size)+1)}[d.IntN(3)]
	require.NoError(t, os.WriteFile(path, content[:size], 0o600))
	return len(changes)
}

// undo harms only bytes that were being written. SQLite counts on that, and calls it powersafe overwrite.
func (d disk) undo(content []byte, c change) {
	end := min(c.offset+len(c.earlier), len(content))
	for from := c.offset; from < end; from += sector - from%sector {
		piece := content[from:min(end, from+sector-from%sector)]
		switch {
		case d.Float64() >= d.harm:
		case d.IntN(4) > 0:
			copy(piece, c.earlier[from-c.offset:])
		default:
			for i := d.IntN(len(piece)); i < len(piece); i++ {
				piece[i] = byte(d.Uint32())
			}
		}
	}
}

// takeUndo reads and removes the shim's notes. There are none if the file was not written.
func takeUndo(t *testing.T, path string) (syncedSize int, changes []change, found bool) {
	t.Helper()
	notes, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil, false
	}
	require.NoError(t, errors.Join(err, os.Remove(path)))
	take := func(n int) []byte {
		taken := notes[:n]
		notes = notes[n:]
		return taken
	}
	number := func() int { return int(binary.NativeEndian.Uint64(take(8))) }
	syncedSize = number()
	for len(notes) > 0 {
		offset, length := number(), number()
		changes = append(changes, change{offset, take(length)})
	}
	return syncedSize, changes, true
}
