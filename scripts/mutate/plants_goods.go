package main

// goodsPlants are in stock, shipments and returns.
var goodsPlants = []plant{
	{
		"no CHECK against overselling", "schema.sql",
		[]edit{{" AND reserved <= on_hand + shortfall", ""}},
		"internal/store", "TestTheDatabaseItselfRefusesToOversell",
	},
	{
		"no condition in the UPDATE that reserves", "stock/follow.go",
		[]edit{{"AND on_hand - reserved >= ?", "AND ? > 0"}},
		"internal/store", "TestTheGuardAloneStopsOverselling",
	},
	{
		"a first count trusts its survey", "stock/survey.go",
		[]edit{{"s.note(open, changed)", "_ = changed"}},
		"internal/store", "TestAFirstCountSeesWhatHappenedSinceItsSurvey",
	},
	{
		"a line that is named twice ships twice", "fulfillment/units.go",
		[]edit{{"p.Quantity > left(line)-taken[p.ID]", "p.Quantity > left(line)"}},
		"tests", "TestAnOrderLeavesInParcels",
	},
	{
		"a unit comes back twice", "fulfillment/kinds.go",
		[]edit{{"return line.Shipped - line.Returned", "return line.Shipped"}},
		"tests", "TestReturns",
	},
	{
		"another record passes for a repeat", "fulfillment/write.go",
		[]edit{{"same := sent.repeats(first, e.Voided())", "same := true"}},
		"tests", "TestARecordIsMadeOnce",
	},
}
