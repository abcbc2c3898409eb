package main

// writesPlants are in the steps of a write: locks, versions and idempotency keys.
var writesPlants = []plant{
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
		"the key is stored outside the transaction", "internal/commit/commit.go",
		[]edit{{
			"return call.Key.remember(tx, w.Lock, call.Respond)\n\t})",
			"return nil\n})\nif err == nil && stored == nil {\n" +
				"err = s.db.Write(ctx, func(tx *store.Tx) error { return call.Key.remember(tx, w.Lock, call.Respond) })\n}",
		}},
		"internal/store", "TestEveryStatementOfEveryWriteMayFail",
	},
	{
		"no lease check", "internal/commit/commit.go",
		[]edit{{"leases.Admit(leaseRecord,", "leases.Admit(leaseRecord[:0],"}},
		"tests", "TestLeaseKeepsOutEveryoneButItsOnlyHolder",
	},
}
