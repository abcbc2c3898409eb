package payments

import "orderd/internal/store"

// Checks are the invariants of payments, and of the sums that orders keep of them.
var Checks = []store.Check{
	// The engines share no way to read JSON, so LIKE matches the members of an event as recordPayment writes them.
	store.QueryCheck("payments", `
		SELECT 'payment ' || id || ': ' || CASE
			WHEN refunded <> summed THEN 'refunded is ' || refunded || ', but its refunds sum to ' || summed
			WHEN wallet_id IS NOT NULL AND NOT EXISTS (
				SELECT 1 FROM transfers t WHERE t.order_id = p.order_id AND t.source = p.wallet_id AND t.amount = p.amount)
				THEN 'no transfer took it from its wallet'
			WHEN EXISTS (SELECT 1 FROM early_refunds r WHERE r.provider = p.provider AND r.external_id = p.external_id)
				THEN 'a refund that came before it was never applied'
			WHEN EXISTS (SELECT 1 FROM events e WHERE e.subject = 'payment:' || p.id AND e.version = 1
				AND e.data NOT LIKE '%"amount":' || p.amount || ',"currency":"' || p.currency || '"%')
				THEN 'its amount or currency differs from its history'
		END AS fault
		FROM (
			SELECT id, order_id, provider, external_id, wallet_id, amount, currency, refunded,
				(SELECT COALESCE(sum(amount), 0) FROM refunds WHERE payment_id = payments.id) AS summed
			FROM payments
		) AS p`),

	store.QueryCheck("orders", `
		SELECT 'order ' || id || ': ' || CASE
			WHEN amount_paid <> paid THEN 'amount_paid is ' || amount_paid || ', but its payments sum to ' || paid
			WHEN amount_refunded <> refunded THEN 'amount_refunded is ' || amount_refunded || ', but its refunds sum to ' || refunded
			WHEN provider_held <> paid - refunded - from_wallets THEN 'the money that it holds from providers differs from its payments'
			WHEN foreign_held <> in_other_currency THEN 'its count of payments in another currency is wrong'
			WHEN from_wallets <> (SELECT COALESCE(sum(CASE WHEN source IS NULL THEN -amount ELSE amount END), 0)
				FROM transfers WHERE order_id = s.id) THEN 'its payments from wallets differ from its transfers'
		END AS fault
		FROM (
			SELECT o.id, o.amount_paid, o.amount_refunded, o.provider_held, o.foreign_held,
				COALESCE(sum(p.amount) FILTER (WHERE p.currency = o.currency), 0) AS paid,
				COALESCE(sum(p.refunded) FILTER (WHERE p.currency = o.currency), 0) AS refunded,
				COALESCE(sum(p.amount - p.refunded) FILTER (WHERE p.wallet_id IS NOT NULL), 0) AS from_wallets,
				count(*) FILTER (WHERE p.currency <> o.currency AND p.refunded < p.amount) AS in_other_currency
			FROM orders o LEFT JOIN payments p ON p.order_id = o.id GROUP BY o.id
		) AS s`),
}
