package wallets

import "orderd/internal/store"

// Checks are the ledger's invariants.
var Checks = []store.Check{
	store.QueryCheck("wallets", `
		SELECT CASE WHEN balance <> summed
			THEN 'wallet ' || id || ': the balance is ' || balance || ', but its entries sum to ' || summed END AS fault
		FROM (SELECT id, balance, (SELECT COALESCE(sum(amount), 0) FROM entries WHERE wallet_id = wallets.id) AS summed FROM wallets) AS w`),

	store.QueryCheck("entries", `
		SELECT CASE WHEN wallet_id IS NOT NULL AND COALESCE(balance_after, -1) <> running
			THEN 'wallet ' || wallet_id || ': entry ' || id || ' does not show the balance after it, which is ' || running END AS fault
		FROM (
			SELECT id, wallet_id, balance_after,
				sum(CASE WHEN wallet_id IS NOT NULL THEN amount END) OVER (PARTITION BY wallet_id ORDER BY id) AS running
			FROM entries
		) AS e`),

	store.QueryCheck("transfers", `
		SELECT 'transfer ' || t.id || ': ' || CASE
			WHEN e.sides IS NULL THEN 'it has no entries'
			WHEN e.summed <> 0 THEN 'its entries sum to ' || e.summed || ', not to zero'
			WHEN e.sides <> 2 OR e.moved <> t.amount THEN 'its entries do not move its amount of ' || t.amount
			WHEN e.source <> COALESCE(t.source, 0) OR e.destination <> COALESCE(t.destination, 0) THEN 'its entries are in other wallets'
			WHEN EXISTS (SELECT 1 FROM wallets w WHERE w.id IN (t.source, t.destination) AND w.currency <> t.currency)
				THEN 'a wallet holds another currency'
		END AS fault
		FROM transfers t LEFT JOIN (
			SELECT transfer_id, count(*) AS sides, sum(amount) AS summed, max(amount) AS moved,
				COALESCE(max(wallet_id) FILTER (WHERE amount < 0), 0) AS source,
				COALESCE(max(wallet_id) FILTER (WHERE amount > 0), 0) AS destination
			FROM entries GROUP BY transfer_id
		) AS e ON e.transfer_id = t.id`),
}
