package store

import (
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
)

func openOnPostgres(t *testing.T, params string) *DB {
	t.Helper()
	t.Parallel()
	return OpenForTest(t, testservers.PostgresURL(t)+params)
}

func TestPostgresCommitsSynchronouslyAndBoundsItsLocks(t *testing.T) {
	t.Parallel()
	for configured, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		t.Run(configured, func(t *testing.T) {
			db := openOnPostgres(t, "&synchronous_commit="+configured+"&default_transaction_isolation=serializable")
			var outside string
			require.NoError(t, db.Read(t.Context()).Get(&outside, `SELECT current_setting('synchronous_commit')`))
			require.Equal(t, configured, outside)
			for setting, want := range map[string]string{
				"synchronous_commit": want, "transaction_isolation": "read committed",
				"lock_timeout": "40ms", "idle_in_transaction_session_timeout": "5s",
			} {
				var got string
				require.NoError(t, db.Write(t.Context(), func(tx *Tx) error { return tx.Get(&got, `SELECT current_setting(?)`, setting) }))
				assert.Equal(t, want, got, setting)
			}
		})
	}
}

func TestBehindPgBouncerSettingsHoldAndStayInTheirTransaction(t *testing.T) {
	t.Parallel()
	db := OpenForTest(t, testservers.NewPgBouncer(t, testservers.PostgresURL(t)).URL+"&default_query_exec_mode=cache_describe")
	const query = `SELECT current_setting('idle_in_transaction_session_timeout')`
	var inside, outside string
	require.NoError(t, db.Write(t.Context(), steps(put("a"), func(tx *Tx) error { return tx.Get(&inside, query) })))
	require.NoError(t, db.Read(t.Context()).Get(&outside, query))
	assert.Equal(t, "5s", inside)
	assert.Equal(t, "0", outside, "the session is other clients' too")
	assert.Equal(t, []string{"a"}, stored(t, db))
}

func TestADeadlockIsRunAgain(t *testing.T) {
	db := openOnPostgres(t, "&deadlock_timeout=20ms")
	require.NoError(t, db.Write(t.Context(), steps(put("a"), put("b"))))
	raise := func(name string) change { return exec(`UPDATE counters SET value = value + 1 WHERE name = ?`, name) }
	var runs [2]int
	one, other := hold(t, db, steps(counted(&runs[0]), raise("a")), raise("b")), hold(t, db, steps(counted(&runs[1]), raise("b")), raise("a"))
	go one() //nolint:errcheck // the second call returns the same outcome
	require.NoError(t, errors.Join(other(), one()))

	var values []int
	require.NoError(t, db.Read(t.Context()).Select(&values, `SELECT value FROM counters WHERE name <> 'fence'`))
	assert.Equal(t, []int{2, 2}, values)
	assert.Greater(t, runs[0]+runs[1], 2)
}

func TestALostCommitReplyIsNeverRunAgain(t *testing.T) {
	t.Parallel()
	relay := NewRelay(t, testservers.PostgresURL(t))
	db := OpenForTest(t, relay.URL)
	relay.LoseCommitReply.Store(true)
	runs := 0
	wantUnavailable(t, db.Write(t.Context(), steps(counted(&runs), put("unknown"))))
	assert.Equal(t, 1, runs)
	assert.Equal(t, []string{"unknown"}, stored(t, db), "it had been committed")
}

func TestANamedLockKeepsOutOtherWritesUntilItsOwnEnds(t *testing.T) {
	db := openOnPostgres(t, "")
	lock := func(name string) change { return func(tx *Tx) error { return tx.Lock(name, 0) } }
	finish := hold(t, db, lock("order:1"), steps())

	err := db.Write(t.Context(), steps(lock("order:1"), put("kept out")))
	wantUnavailable(t, err)
	var busy *BusyError
	require.ErrorAs(t, err, &busy)
	assert.Equal(t, "order:1", busy.Name)
	require.NoError(t, db.Write(t.Context(), steps(lock("order:2"), put("beside"))))

	require.NoError(t, finish())
	require.NoError(t, db.Write(t.Context(), steps(lock("order:1"), put("later"))))
	assert.Equal(t, []string{"beside", "later"}, stored(t, db))
}

const intoEvents = `INSERT INTO events (type, subject, version, changed, actor, request_id, at, data) `

func TestPositionsFollowCommitsNotIds(t *testing.T) {
	db := openOnPostgres(t, "")
	event := func(subject string) change { return exec(intoEvents+`VALUES ('', ?, 1, '', '', '', 0, '')`, subject) }
	after := func(position int) (seen []string) {
		require.NoError(t, db.Sequence(t.Context()))
		require.NoError(t, db.Read(t.Context()).Select(&seen,
			`SELECT position || ' ' || subject FROM events WHERE position > ? ORDER BY position`, position))
		return seen
	}
	slow, undone := hold(t, db, event("slow"), steps()), hold(t, db, event("undone"), func(*Tx) error { return errRefused })
	require.NoError(t, db.Write(t.Context(), event("quick")))
	assert.Equal(t, []string{"1 quick"}, after(0))

	require.ErrorIs(t, undone(), errRefused)
	require.NoError(t, slow())
	assert.Equal(t, []string{"2 slow"}, after(1), "a reader that has passed the quick one still gets the slow one")
}

func TestNodesThatStartTogetherShareOneSchemaAndOneSequence(t *testing.T) {
	t.Parallel()
	source := testservers.PostgresURL(t)
	nodes := make([]*DB, 3)
	together := func(do func(i int) error) {
		var all sync.WaitGroup
		outcomes := make([]error, len(nodes))
		for i := range nodes {
			all.Go(func() { outcomes[i] = do(i) })
		}
		all.Wait()
		require.NoError(t, errors.Join(outcomes...))
	}
	together(func(i int) (err error) {
		nodes[i], err = Open(t.Context(), Options{Source: source, Create: true})
		return err
	})
	defer together(func(i int) error { return nodes[i].Close() })

	const events = 5100 // more than one transaction numbers
	require.NoError(t, nodes[0].Write(t.Context(),
		exec(intoEvents+`SELECT '', 'order:1', n, '', '', '', 0, '' FROM generate_series(1, ?::int) AS n`, events)))
	together(func(i int) error {
		var inPlace int
		err := errors.Join(nodes[i].Sequence(t.Context()),
			nodes[i].Read(t.Context()).Get(&inPlace, `SELECT count(*) FROM events WHERE position = version`))
		assert.Equal(t, events, inPlace)
		return err
	})
}
