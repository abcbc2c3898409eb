package payments

import "orderd/internal/store"

// Checks are the invariants of payments, and of the sums and marks that orders keep of them.
// The engines share no way to read JSON, so LIKE matches members as this package writes them.
// Format 1 took twins, whose ids differ only in white space or letter case. What Stripe says is the oldest's.
var Checks = []store.Check{
	store.QueryCheck("payments", `
		SELECT 'payment ' || id || ': ' || CASE
			WHEN refunded <> summed THEN 'refunded is ' || refunded || ', but its refunds sum to ' || summed
			WHEN COALESCE(reversed_at, 0) <> COALESCE((SELECT created_at FROM reversals WHERE payment_id = p.id AND refund_id IS NULL), 0)
				THEN 'reversed_at differs from its reversal'
			WHEN reversed_at IS NOT NULL AND refunded > 0 THEN 'it is reversed, but a refund of it is not'
			WHEN wallet_id IS NOT NULL AND NOT EXISTS (
				SELECT 1 FROM transfers t WHERE t.order_id = p.order_id AND t.source = p.wallet_id AND t.amount = p.amount)
				THEN 'no transfer took it from its wallet'
			WHEN unused_since IS NOT NULL THEN 'what Stripe said before it came was never applied'
			WHEN reversed_at IS NULL AND twins = 0 AND COALESCE(dispute, '') <> CASE
				WHEN statement LIKE '%"state":"open"%' THEN 'open' WHEN statement LIKE '%"state":"lost"%' THEN 'lost'
				WHEN statement LIKE '%"state":"won"%' THEN 'won' ELSE '' END
				THEN 'its dispute differs from what Stripe said'
			WHEN EXISTS (SELECT 1 FROM events e WHERE e.subject = 'payment:' || p.id AND e.version = 1
				AND e.data NOT LIKE '%"amount":' || p.amount || ',"currency":"' || p.currency || '"%')
				THEN 'its amount or currency differs from its history'
		END AS fault
		FROM (
			SELECT id, order_id, wallet_id, amount, currency, refunded, reversed_at, dispute, statement, unused_since,
				(SELECT COALESCE(sum(amount), 0) FROM refunds WHERE payment_id = payments.id AND reversed_at IS NULL) AS summed,
				CASE WHEN statement IS NULL THEN 0 ELSE (
					SELECT count(*) FROM payments twin WHERE (twin.external_id = s.external_id OR twin.trimmed_id = s.external_id)
						AND lower(trim(twin.provider)) = 'stripe' AND twin.id < payments.id
						AND (twin.reversed_at IS NULL OR twin.reversed_at > payments.created_at)
				) END AS twins
			FROM payments LEFT JOIN stripe_statements s
				ON lower(trim(provider)) = 'stripe' AND s.external_id = COALESCE(trimmed_id, payments.external_id)
		) AS p`),

	store.QueryCheck("refunds", `
		SELECT 'refund ' || id || ': ' || CASE
			WHEN COALESCE(reversed_at, 0) <> COALESCE((SELECT created_at FROM reversals WHERE refund_id = r.id), 0)
				THEN 'reversed_at differs from its reversal'
			WHEN kind = 'store_credit' AND wallet_id IS NULL THEN 'it is store credit, but has no wallet'
		END AS fault FROM refunds r`),

	store.QueryCheck("orders", `
		SELECT 'order ' || id || ': ' || CASE
			WHEN amount_paid <> paid THEN 'amount_paid is ' || amount_paid || ', but its payments sum to ' || paid
			WHEN amount_refunded <> refunded THEN 'amount_refunded is ' || amount_refunded || ', but its refunds sum to ' || refunded
			WHEN provider_held <> from_providers THEN 'the money that it holds from providers differs from its payments'
			WHEN foreign_held <> in_other_currency THEN 'its count of payments in another currency is wrong'
			WHEN disputes <> disputed THEN 'its count of disputed payments is wrong'
			WHEN (',' || marks || ',' LIKE '%,mismatch,%') <> (mismatched > 0) THEN 'its flag payment_mismatch differs from its payments'
			WHEN paid_before_claim > amount_paid THEN 'more was paid before it was marked as paid than in all'
			WHEN from_wallets - (
				SELECT COALESCE(sum(r.amount), 0) FROM payments p JOIN refunds r ON r.payment_id = p.id
				WHERE p.order_id = s.id AND r.wallet_id IS NOT NULL AND r.reversed_at IS NULL
			) <> (SELECT COALESCE(sum(CASE WHEN source IS NULL THEN -amount ELSE amount END), 0) FROM transfers WHERE order_id = s.id)
				THEN 'its payments from wallets differ from its transfers'
		END AS fault
		FROM (
			SELECT o.id, o.amount_paid, o.amount_refunded, o.provider_held, o.foreign_held, o.disputes, o.marks, o.paid_before_claim,
				COALESCE(sum(p.amount) FILTER (WHERE p.currency = o.currency), 0) AS paid,
				COALESCE(sum(p.refunded) FILTER (WHERE p.currency = o.currency), 0) AS refunded,
				COALESCE(sum(p.amount - p.refunded)
					FILTER (WHERE p.currency = o.currency AND p.wallet_id IS NULL AND p.refunded < p.amount), 0) AS from_providers,
				COALESCE(sum(p.amount) FILTER (WHERE p.wallet_id IS NOT NULL), 0) AS from_wallets,
				count(*) FILTER (WHERE p.currency <> o.currency AND p.refunded < p.amount) AS in_other_currency,
				count(*) FILTER (WHERE p.dispute IN ('open', 'lost')) AS disputed,
				count(p.mismatch) AS mismatched
			FROM orders o LEFT JOIN payments p ON p.order_id = o.id AND p.reversed_at IS NULL GROUP BY o.id
		) AS s`),

	store.QueryCheck("orders", `
		SELECT 'order ' || o.id || ': ' || CASE
			WHEN o.pending_payments <> count(p.id) THEN 'its count of pending payments is wrong'
			WHEN o.amount_pending <> COALESCE(sum(p.amount) FILTER (WHERE p.currency = o.currency), 0)
				THEN 'amount_pending is ' || o.amount_pending || ', which is not the sum of its pending payments'
		END AS fault
		FROM orders o LEFT JOIN pending_payments p ON p.order_id = o.id AND p.ended_at IS NULL GROUP BY o.id`),

	{Table: "orders", Run: checkSettlements},
}
