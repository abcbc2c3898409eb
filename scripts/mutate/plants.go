package main

import (
	"fmt"
	"strings"
)

// A plant is a fault, and the test that must catch it.
type plant struct {
	fault, file string
	edits       []edit
	in, test    string
}

// An edit replaces text that stands exactly once in its file.
type edit struct{ old, new string }

func (p plant) apply(source string) (string, error) {
	for _, e := range p.edits {
		if n := strings.Count(source, e.old); n != 1 {
			return "", fmt.Errorf("the plant no longer applies: %s has %q %d times", p.file, e.old, n)
		}
		source = strings.Replace(source, e.old, e.new, 1)
	}
	return source, nil
}

var plants = []plant{
	{
		"read before the request's lock", "orders/transition.go",
		[]edit{
			{"err = s.locks.Hold(", "early, _ := s.find(ctx, c.caller, id)\nerr = s.locks.Hold("},
			{"e := s.newEdit(", "*order = *early\ne := s.newEdit("},
		},
		"orders", "TestTheOrderIsReadOnlyOnceTheRequestHasItsLock",
	},
	{
		"read before the transaction's lock", "orders/transition.go",
		[]edit{
			{"order, held, err := readLocked(tx, c.caller, id, name)", ""},
			{"if err := tx.Lock(", "order, held, err := readLocked(tx, c.caller, id, name)\nif err := tx.Lock("},
		},
		"orders", "TestTheOrderIsReadOnlyOnceTheTransactionHasItsLock",
	},
	{
		"no version in an order's WHERE", "orders/transition.go",
		[]edit{{"AND version = ?", "AND ? > 0"}},
		"orders", "TestTheVersionGuardAloneStopsALostUpdate",
	},
	{
		"an answer points into memory that the next write reuses", "orders/sql.go",
		[]edit{{"new(row.order)", "&row.order"}},
		"orders", "TestAnAnswerOutlastsLaterWrites",
	},
	{
		"no version in an article's WHERE", "articles/article.go",
		[]edit{{"updated_at = ? WHERE id = ? AND version = ?", "updated_at = ? WHERE id = ? AND ? > 0"}},
		"articles", "TestTheVersionGuardAloneStopsALostUpdate",
	},
	{
		"answer before the commit", "internal/store/writer.go",
		[]edit{{"j.done.Done()", ""}, {"w.committing = true", "for _, j := range batch { j.done.Done() }\nw.committing = true"}},
		"internal/store", "TestNoAnswerComesBeforeTheCommit",
	},
	{
		"synchronous off on SQLite", "internal/store/sqlite_setup.go",
		[]edit{{`{"synchronous", "2"}`, `{"synchronous", "0"}`}},
		"internal/store", "TestEveryCommitIsSynced",
	},
	{
		"the WAL's zeros overwrite it", "internal/store/wal.go",
		[]edit{{"|os.O_APPEND", ""}, {"Write(zeros[size%walPiece:])", "WriteAt(zeros[size%walPiece:], size)"}},
		"internal/store", "TestPaddingNeverLandsOnWhatAnotherConnectionWrote",
	},
	{
		"synchronous_commit left off on PostgreSQL", "internal/store/pipeline.go",
		[]edit{{"'off', 'on'", "'off', 'off'"}},
		"internal/store", "TestPostgresCommitsSynchronouslyAndBoundsItsLocks",
	},
	{
		"a batch goes on after a full disk", "internal/store/writer_session.go",
		[]edit{{"w.broken = err\n", ""}},
		"internal/store", "TestAFullDiskFailsTheWholeBatch",
	},
	{
		"a refused write is not undone", "internal/store/writer.go",
		[]edit{{`w.control(ctx, "ROLLBACK TO job")`, ""}},
		"internal/store", "TestAFailureSparesTheRestOfItsBatch",
	},
	{
		"a write that fails late is kept when savepoints are off", "internal/store/writer.go",
		[]edit{{"j.err == nil || !w.wrote {", "true {"}},
		"internal/store", "TestAFailureSparesTheRestOfItsBatch",
	},
	{
		"a write is run again after a lost COMMIT", "internal/store/store.go",
		[]edit{{"case !errors.Is(err, errRaced):", "case !errors.Is(err, errRaced) && !problem.Unavailable.Matches(err):"}},
		"internal/store", "TestALostCommitReplyIsNeverRunAgain",
	},
	{
		"an event's id serves as its position", "internal/store/sequencer.go",
		[]edit{{"n + (SELECT COALESCE(max(position), 0) FROM events)", "id"}},
		"internal/store", "TestPositionsFollowCommitsNotIds",
	},
	{
		"the key is stored outside the transaction", "internal/idempotency/idempotency.go",
		[]edit{{
			"return remember(tx, key, &answer)\n\t})",
			"return nil\n})\nif err == nil && key.Given() && !answer.Replayed {\n" +
				"err = s.db.Write(ctx, func(tx *store.Tx) error { return remember(tx, key, &answer) })\n}",
		}},
		"internal/store", "TestEveryStatementOfEveryWriteMayFail",
	},
	{
		"no balance check", "internal/wallets/ledger.go",
		[]edit{{"case after < 0:", "case false:"}, {"balance + ? BETWEEN 0 AND ?", "balance + ? <= ?"}},
		"tests", "TestAttackDoubleSpendByDebits",
	},
	{
		"no balance check in the database", "schema.sql",
		[]edit{{"CHECK (balance BETWEEN 0 AND ", "CHECK (balance <= "}},
		"internal/store", "TestTheDatabaseItselfForbids",
	},
	{
		"no lease check", "orders/transition.go",
		[]edit{{"leases.Admit(held,", "leases.Admit(held[:0],"}},
		"tests", "TestLeaseKeepsOutEveryoneButItsOnlyHolder",
	},
	{
		"no ownership check for editors", "articles/http.go",
		[]edit{{"t.owner = &r.Caller.Actor", ""}},
		"tests", "TestAttackArticles",
	},
	{
		"no ownership check for customers", "internal/httpapi/caller.go",
		[]edit{{"(customerID != nil && *customerID == c.CustomerID)", "customerID != nil"}},
		"tests", "TestACustomerReachesOnlyItsOwnOrders",
	},
	{
		"no signature check", "internal/stripe/stripe.go",
		[]edit{{"signature, secret); err == nil {", "signature, secret); true {"}},
		"tests", "TestAttackForgedOrReplayedSignature",
	},
}
