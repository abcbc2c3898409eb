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
		"read before the request's lock", "orders/update.go",
		[]edit{
			{"var e *Edit", "var e *Edit\nearly, _ := s.Find(ctx, call.Caller, id)"},
			{"// 3. Change.", "*e.Order = *early"},
		},
		"orders/api", "TestTheOrderIsReadOnlyOnceTheRequestHasItsLock",
	},
	{
		"read before the transaction's lock", "internal/commit/commit.go",
		[]edit{
			{"leaseRecord, err := w.Read(tx)", ""},
			{"if err := tx.Lock(", "leaseRecord, err := w.Read(tx)\nif err := tx.Lock("},
		},
		"orders/api", "TestTheOrderIsReadOnlyOnceTheTransactionHasItsLock",
	},
	{
		"no version in an order's WHERE", "orders/update.go",
		[]edit{{"AND version = ?", "AND ? > 0"}},
		"orders/api", "TestTheVersionGuardAloneStopsALostUpdate",
	},
	{
		"the fingerprint leaves out the body", "internal/httpapi/write.go",
		[]edit{{"version, members}", "version, len(members)}"}},
		"tests", "TestAKeyIsBoundToWhatTheRequestMeans",
	},
	{
		"no version in an article's WHERE", "articles/article.go",
		[]edit{{"updated_at = ? WHERE id = ? AND version = ?", "updated_at = ? WHERE id = ? AND ? > 0"}},
		"articles", "TestTheVersionGuardAloneStopsALostUpdate",
	},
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
		"synchronous_commit left off on PostgreSQL", "internal/store/postgres/pipeline.go",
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
		"an upgrade commits as it goes", "internal/store/postgres/setup.go",
		[]edit{{"From: format, Script: script,", `From: format, Script: func(sql string) error { return script(sql + ";COMMIT;BEGIN") },`}},
		"internal/store/migrations", "TestAnUpgradeKilledAtAnyStatementLeavesPostgresAsItWas",
	},
	{
		"an upgrade leaves foreign keys off", "internal/store/sqlite/upgrade.go",
		[]edit{{"return w.setPragmas(ctx, false)", "return nil"}},
		"internal/store/migrations", "TestForeignKeysHoldAgainRightAfterAnUpgrade",
	},
	{
		"the key is stored outside the transaction", "internal/commit/commit.go",
		[]edit{{
			"return call.Key.remember(tx, call.Respond)\n\t})",
			"return nil\n})\nif err == nil && stored == nil {\n" +
				"err = s.db.Write(ctx, func(tx *store.Tx) error { return call.Key.remember(tx, call.Respond) })\n}",
		}},
		"internal/store", "TestEveryStatementOfEveryWriteMayFail",
	},
	{
		"no balance check", "wallets/ledger.go",
		[]edit{{"case after < 0:", "case false:"}, {"balance + ? BETWEEN 0 AND ?", "balance + ? <= ?"}},
		"tests", "TestAttackDoubleSpendByDebits",
	},
	{
		"no balance check in the database", "internal/store/parts/20-money.sqlite.sql",
		[]edit{{"CHECK (balance BETWEEN 0 AND ", "CHECK (balance <= "}},
		"internal/store", "TestTheDatabaseItselfForbids",
	},
	{
		"no lease check", "internal/commit/commit.go",
		[]edit{{"leases.Admit(leaseRecord,", "leases.Admit(leaseRecord[:0],"}},
		"tests", "TestLeaseKeepsOutEveryoneButItsOnlyHolder",
	},
	{
		"no ownership check for editors", "articles/http.go",
		[]edit{{"t.owner = &r.Caller.Actor", ""}},
		"tests", "TestAttackArticles",
	},
	{
		"no ownership check for customers", "internal/access/access.go",
		[]edit{{"(customerID != nil && *customerID == c.CustomerID)", "customerID != nil"}},
		"tests", "TestACustomerReachesOnlyItsOwnOrders",
	},
	{
		"no signature check", "payments/stripe/stripe.go",
		[]edit{{"signature, secret); err == nil {", "signature, secret); true {"}},
		"tests", "TestAttackForgedOrReplayedSignature",
	},
}
