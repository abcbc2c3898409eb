package main

// upgradesPlants are in the ways in for older data: upgrades, restores and imports.
var upgradesPlants = []plant{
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
		"an upgrade keeps the old fingerprints", "internal/store/migrations/2/15-idempotency.sqlite.sql",
		[]edit{{"= x''", "= fingerprint"}},
		"tests", "TestAnUpgradedShopGivesTheSameAnswers",
	},
	{
		"a node of the old release may delete", "internal/store/migrations/2/98-old-nodes.postgres.sql",
		[]edit{{"INSERT OR UPDATE OR DELETE", "INSERT OR UPDATE"}},
		"tests", "TestANodeOfTheOldReleaseCanWriteNoMore",
	},
	{
		"a restore gives out old fences again", "app/admin/jump.go",
		[]edit{{"WHERE name = 'fence' AND value < ?", "WHERE name = 'fence' AND value > ?"}},
		"tests", "TestNoNumberIsGivenOutTwiceHoweverOftenABackupIsRestored",
	},
	{
		"a restore ignores the backup's age", "app/admin/jump.go",
		[]edit{{"baseSkip+int64(max(lost, 0)/skipEvery)", "baseSkip+0*int64(lost)"}},
		"tests", "TestTheDefaultSkipGrowsWithTheBackupsAge",
	},
	{
		"imported orders reserve nothing", "orders/import.go",
		[]edit{{"return stock.Reserve(tx, reserving)", "return stock.Reserve(tx, reserving[:0])"}},
		"tests", "TestAnImportedOrderLivesOnLikeAnyOther",
	},
	{
		"an import with faults is stored", "app/importer/importer.go",
		[]edit{{"r.found.faults.count > 0 && !r.SkipInvalid", "false"}},
		"tests", "TestAnImportListsEveryFaultAndStoresNothing",
	},
}
