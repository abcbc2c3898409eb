// Package chaos tests that nothing acknowledged is lost and nothing happens twice, while nodes, stores and connections fail.
//
// A run is many episodes at once. In an episode a few clients race on something new: an order, its payments or its parcels,
// an article, a pair of wallets, a lease, or a SKU that several orders want.
// Porcupine then looks for an order of their operations that a sequential model would have answered alike.
// Episodes are short, so each check is quick and no history is kept. Meanwhile faults strike, one after another.
// At the end the event feed is counted against what the clients were told, and `orderd verify` checks the database.
//
//	go test ./tests/chaos -v                    # every kind of fault once
//	go test ./tests/chaos -v -timeout 30m -soak # a million operations
//	go test ./tests/chaos -v -run Failovers -failovers 10 # two runs of 10 failovers each
//
// -seed fixes the order of the faults and the clients' dice. It cannot fix how they interleave.
package chaos
