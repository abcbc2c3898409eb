package articles

import (
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/internal/testservers"
)

// On SQLite writes run one at a time, so only PostgreSQL can put a rival between a write's read and its UPDATE.
func TestTheVersionGuardAloneStopsALostUpdate(t *testing.T) {
	db, err := store.Open(t.Context(), store.Options{Source: testservers.PostgresURL(t), Create: true})
	require.NoError(t, err)
	defer db.Close()
	by, first := events.Source{Actor: "ann"}, target{id: 1, version: events.Version{Number: 1, Given: true}}
	require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error {
		_, err := create(tx, by, "first", "")
		return err
	}))

	// The UPDATE is sent with the COMMIT, so the rival lands before it. It leaves no event, whose index would also stop the loser.
	rivals := 1
	err = db.Write(t.Context(), func(tx *store.Tx) error {
		_, err := update(tx, by, first, new("loser"), nil)
		for ; rivals > 0; rivals-- {
			require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error {
				return tx.Exec(`UPDATE articles SET title = 'winner', version = 2`)
			}))
		}
		return err
	})
	require.ErrorAs(t, err, new(*events.StaleError))
	stored, err := find(db.Read(t.Context()), 1)
	require.NoError(t, err)
	require.Equal(t, "winner", stored.Title)
}
