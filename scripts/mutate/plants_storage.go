package main

// storagePlants are in what makes a commit durable.
var storagePlants = []plant{
	{
		"answer before the commit", "internal/store/sqlite/writer.go",
		[]edit{{"j.done.Done()", ""}, {"if w.commit(ctx);", "for _, j := range batch { j.done.Done() }\nif w.commit(ctx);"}},
		"internal/store/sqlite", "TestNoAnswerComesBeforeTheCommit",
	},
	{
		"synchronous off on SQLite", "internal/store/sqlite/setup.go",
		[]edit{{`{"synchronous", "2"}`, `{"synchronous", "0"}`}},
		"internal/store/sqlite", "TestEveryCommitIsSynced",
	},
	{
		"the WAL's zeros overwrite it", "internal/store/sqlite/wal.go",
		[]edit{{"|os.O_APPEND", ""}, {"Write(zeros[size%walPiece:])", "WriteAt(zeros[size%walPiece:], size)"}},
		"internal/store/sqlite", "TestPaddingNeverLandsOnWhatAnotherConnectionWrote",
	},
	{
		"synchronous_commit left off on PostgreSQL", "internal/store/postgres/durable.go",
		[]edit{{"'off', 'on'", "'off', 'off'"}},
		"internal/store", "TestPostgresCommitsSynchronouslyAndBoundsItsLocks",
	},
	{
		"a batch goes on after a full disk", "internal/store/sqlite/session.go",
		[]edit{{"w.raw.AutoCommit():\n\t\tw.broken = err\n", "w.raw.AutoCommit():\n"}},
		"internal/store/sqlite", "TestAFullDiskFailsTheWholeBatch",
	},
	{
		"a refused write is not undone", "internal/store/sqlite/writer.go",
		[]edit{{`w.control(ctx, "ROLLBACK TO job")`, ""}},
		"internal/store/sqlite", "TestAFailureSparesTheRestOfItsBatch",
	},
	{
		"a write that fails late is kept when savepoints are off", "internal/store/sqlite/writer.go",
		[]edit{{"j.err == nil || !w.wrote {", "true {"}},
		"internal/store/sqlite", "TestAFailureSparesTheRestOfItsBatch",
	},
	{
		"a write is run again after a lost COMMIT", "internal/store/store.go",
		[]edit{{"case !errors.Is(err, engine.ErrRaced):", "case !errors.Is(err, engine.ErrRaced) && !problem.Unavailable.Matches(err):"}},
		"internal/store", "TestALostCommitReplyIsNeverRunAgain",
	},
	{
		"an event's id serves as its position", "internal/store/postgres/sequencer.go",
		[]edit{{"n + (SELECT COALESCE(max(position), 0) FROM events)", "id"}},
		"internal/store", "TestPositionsFollowCommitsNotIds",
	},
	{
		"a repeat does not wait for the standby", "internal/store/postgres/durable.go",
		[]edit{{"if !p.changed {", "if false {"}},
		"tests", "TestNoWriteOrRepeatIsAcknowledgedUntilTheStandbyHasIt",
	},
	{
		"a commit that the standby lacks is acknowledged", "internal/store/postgres/durable.go",
		[]edit{{"p.unreplicated = true", "p.unreplicated = false"}},
		"tests", "TestNoWriteOrRepeatIsAcknowledgedUntilTheStandbyHasIt",
	},
	{
		"writes go on into a deleted file", "internal/store/sqlite/writer.go",
		[]edit{{"w.broken = w.checkFiles()", "_ = w.checkFiles()"}},
		"tests", "TestNoWriteIsAcknowledgedOnceAFileIsLost",
	},
}
