package main

// moneyPlants are in wallets, payments and Stripe.
var moneyPlants = []plant{
	{
		"no balance check", "wallets/ledger.go",
		[]edit{{"case after < 0:", "case false:"}, {"balance + ? BETWEEN 0 AND ?", "balance + ? <= ?"}},
		"tests", "TestAttackDoubleSpendByDebits",
	},
	{
		"no balance check in the database", "schema.sql",
		[]edit{{"CHECK (balance BETWEEN 0 AND ", "CHECK (balance <= "}},
		"internal/store", "TestTheDatabaseItselfForbids",
	},
	{
		"no signature check", "payments/stripe/stripe.go",
		[]edit{{"signature, secret); err == nil {", "signature, secret); true {"}},
		"tests", "TestAttackForgedOrReplayedSignature",
	},
	{
		"reversed store credit is given again", "payments/reversal.go",
		[]edit{{"b.move(r.WalletID, nil,", "b.move(nil, r.WalletID,"}},
		"tests", "TestCorrectionsOfMoney",
	},
	{
		"a test event pays a live order", "payments/livemode.go",
		[]edit{{"return live || !seen, err", "return live || !seen || true, err"}},
		"tests", "TestALiveShopIgnoresTestEvents",
	},
	{
		"another shop's payment pays an order", "orders/paymentkey.go",
		[]edit{{`prefix != "" && installation != s.installation`, `prefix != "" && installation == ""`}},
		"tests", "TestTwoShopsOnOneStripeAccount",
	},
}
