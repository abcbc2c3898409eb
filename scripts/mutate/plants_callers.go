package main

// callersPlants are in what keeps callers apart.
var callersPlants = []plant{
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
		"a webhook's password is shown", "internal/webhooks/webhooks.go",
		[]edit{{"Password(); has {", "Password(); !has {"}},
		"tests", "TestAnHTTPSReceiverGetsThePasswordThatNoAnswerShows",
	},
	{
		"a forced release ignores the fence", "internal/leases/grant.go",
		[]edit{{"fence != 0 && len(all)", "fence < 0 && len(all)"}},
		"tests", "TestAForcedReleaseSparesAHolderThatTheAdminHasNotSeen",
	},
	{
		"a page of costly rows has no end", "internal/httpapi/list.go",
		[]edit{{" || viewTime > maxViewTime", " || viewTime < 0"}},
		"internal/httpapi", "TestAPageOfCostlyRowsEndsEarlyAndGoesOn",
	},
	{
		"one caller takes every connection for lists", "internal/store/store.go",
		[]edit{{"inTurn{db.engine.Lists()}", "db.engine.Lists()"}},
		"internal/store", "TestOneCallersListsHoldUpNobodyElse",
	},
}
