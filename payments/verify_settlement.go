package payments

import (
	"fmt"

	"orderd/internal/store"
)

// settlement is an order's mark, beside what its records say. These checks hold for transitions that do not tell their effect too,
// as those of format 1: a transition changes amount_due only by settling or voiding the order, or by undoing that.
type settlement struct {
	ID        int64  `db:"id"`
	Mark      string `db:"settlement"`
	Net       int64  `db:"net"`
	Claimed   int64  `db:"claimed"`
	Dismissed string `db:"dismissed"`
	// KeyPrefix is empty for an order of format 1, which kept no claim.
	KeyPrefix string `db:"key_prefix"`
	// EverPaid includes the payments that were reversed.
	EverPaid     int64 `db:"ever_paid"`
	WalletsHeld  int64 `db:"wallets_held"`
	Imported     int64 `db:"imported"`
	Transitions  int64 `db:"transitions"`
	DueChanges   int64 `db:"due_changes"`
	EndsOnChange int64 `db:"ends_on_change"`
	Claims       int64 `db:"claims"`
	Dismissals   int64 `db:"dismissals"`
	TakenBack    int64 `db:"taken_back"`
}

func checkSettlements(from store.Reader, report func(string)) error {
	const changesDue = `e.type = 'order.transitioned' AND e.changed LIKE '%amount_due%'`
	return store.Each(from, `
		SELECT o.id, o.settlement, o.total - o.amount_cancelled - o.amount_returned AS net, o.claimed, o.dismissed, o.key_prefix,
			(SELECT CAST(COALESCE(sum(amount), 0) AS BIGINT) FROM payments WHERE order_id = o.id AND currency = o.currency) AS ever_paid,
			(SELECT count(*) FROM payments WHERE order_id = o.id AND wallet_id IS NOT NULL AND refunded < amount) AS wallets_held,
			count(*) FILTER (WHERE e.type = 'order.imported') AS imported,
			count(*) FILTER (WHERE e.type = 'order.transitioned') AS transitions,
			count(*) FILTER (WHERE `+changesDue+`) AS due_changes,
			count(*) FILTER (WHERE `+changesDue+` AND e.version = o.version) AS ends_on_change,
			count(*) FILTER (WHERE e.type = 'order.transitioned' AND e.changed LIKE '%amount_unrecorded%') AS claims,
			count(*) FILTER (WHERE e.type = 'order.flag_dismissed') AS dismissals,
			count(*) FILTER (WHERE e.type IN ('payment.refund_reversed', 'order.return_reversed')) AS taken_back
		FROM orders o LEFT JOIN events e ON e.subject = 'order:' || o.id GROUP BY o.id`, nil, func(s *settlement) bool {
		fault := s.fault()
		if fault != "" {
			fault = fmt.Sprintf("order %d: %s", s.ID, fault)
		}
		report(fault)
		return true
	})
}

func (s *settlement) fault() string {
	switch {
	case s.Mark != "" && s.Mark != "settled" && s.Mark != "voided":
		return fmt.Sprintf("it is marked as %q, which is neither settled nor voided", s.Mark)
	case s.Dismissed != "" && s.Dismissals == 0:
		return "a flag of it is dismissed, but its history has no dismissal"
	case s.Mark == "voided" && s.WalletsHeld > 0 && s.TakenBack == 0:
		return "it is marked as voided, but still has a wallet's money"
	case s.Imported > 0: // its history starts with the marks in place
		return ""
	case s.Mark != "" && (s.Transitions == 0 || (s.EverPaid == 0 && s.Net > 0 && s.DueChanges == 0 && s.KeyPrefix != "")):
		return "it is marked as " + s.Mark + ", but no transition in its history did that"
	case s.Mark == "" && s.DueChanges == 1 && s.EndsOnChange == 1 && s.EverPaid == 0:
		return "its last transition settled or voided it, but it has neither mark"
	case s.Mark == "settled" && s.KeyPrefix != "" && s.EverPaid+s.Claimed < s.Net && s.TakenBack == 0:
		return "it is marked as settled, but was neither paid in full nor said to be"
	case s.Claimed > 0 && s.Claims == 0:
		return "it has an unrecorded amount, but no transition in its history marked it as paid"
	}
	return ""
}
