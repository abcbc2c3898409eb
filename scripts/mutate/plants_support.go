package main

// supportPlants are in search, reports, erasure and the console.
var supportPlants = []plant{
	{
		"an erased key keeps its name", "internal/commit/responses.go",
		[]edit{{`k.forgottenName(), "")`, `k.name, "")`}},
		"internal/commit", "TestAForgottenKeyHoldsNothingOfThePersonAndStillStopsARepeat",
	},
	{
		"an erasure blanks another person's order", "orders/erase.go",
		[]edit{{"err != nil || !s.Flow.Editable(e.Status)", "err != nil"}},
		"tests", "TestErasureLeavesAnothersPlacedOrderItsAddress",
	},
	{
		"search misses a changed contact", "orders/words.go",
		[]edit{{"was.Contact == e.Contact && ", ""}},
		"tests", "TestSearchSeesTheLastWrite",
	},
	{
		"a report adds a reversed payment again", "reports/sums.go",
		[]edit{{"-count(*), -sum(amount), 0, 0", "-count(*), sum(amount), 0, 0"}},
		"tests", "TestAReversalLeavesAClosedMonthAsItWas",
	},
	{
		"the console refunds without the version it saw", "console/web/ask-about.js",
		[]edit{{" version=${seen.version} obstacle", " obstacle"}},
		"tests/browser", "TestTwoPeopleRefundOneOverpaymentOnce",
	},
	{
		"the console takes a new key after a reload", "console/web/writes.js",
		[]edit{{"earlier?.key ?? newKey()", "newKey()"}},
		"tests/browser", "TestAnUnansweredCreditOutlivesAReload",
	},
}
