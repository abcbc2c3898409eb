package erasure

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/wallets"
)

// maxOrders bounds how long an erasure holds up other writes, and how many locks it takes. It is far more than a person has;
// an id that a shop gives to all its guests is erased order by order.
const maxOrders = 1000

const transfersOfWallet = `SELECT transfer_id FROM entries WHERE wallet_id = ?`

// formerOrder is an order whose customer changed, and which was the person's up to a version.
type formerOrder struct {
	Subject string `db:"subject"`
	Version int64  `db:"version"`
}

// formerOrders finds the orders whose history names the customer, as an old value or as an actor, though they are now another's.
// Format 1 kept no old values, but the responses that it stored name the customer too.
func formerOrders(from store.Reader, customer *string) (former []formerOrder, err error) {
	if customer == nil {
		return nil, nil
	}
	quoted, err := json.Marshal(customer)
	if err != nil {
		return nil, err
	}
	member := `"customer_id":` + string(quoted)
	// The conditions on the type repeat those of the index events_type.
	err = from.Select(&former, `SELECT subject, max(version) AS version FROM events u
		WHERE type = 'order.updated' AND type <> 'order.created' AND type <> 'order.transitioned'
			AND changed LIKE '%customer_id%' AND COALESCE(owner, '') <> ?
			AND (replace(data, ?, '') <> data OR EXISTS (SELECT 1 FROM events WHERE subject = u.subject AND actor = ?)
				OR EXISTS (SELECT 1 FROM idempotency_keys WHERE subject = u.subject AND replace(body, ?, '') <> body))
		GROUP BY subject`, customer, member, access.CustomerActor+*customer, member)
	return former, err
}

func (j *job) eraseCustomer(former []formerOrder) (err error) {
	var ids []int64
	if err := j.tx.Select(&ids, `SELECT id FROM orders WHERE customer_id = ? LIMIT ?`, j.customer, maxOrders+1); err != nil {
		return err
	}
	if len(ids) > maxOrders {
		j.refuse("too_many_orders", "The customer has more than %d orders. Erase some of them by order_id first.", maxOrders)
		return nil
	}
	slices.Sort(ids) // so that two erasures take their locks in one order
	for _, id := range ids {
		if err := j.eraseOrder(id); err != nil {
			return err
		}
	}
	for _, o := range former {
		if err := j.eraseFormer(o); err != nil {
			return err
		}
	}
	var held []wallets.Wallet
	if err := j.tx.Select(&held, `SELECT id, currency, balance FROM wallets WHERE customer_id = ?`, j.customer); err != nil {
		return err
	}
	for _, w := range held {
		if w.Balance > 0 {
			j.refuse("wallet_not_empty", "Wallet %d still holds money in %s.", w.ID, w.Currency)
		} else if err := j.eraseWallet(w.ID); err != nil {
			return err
		}
	}
	if err := j.renameInTransfers(); err != nil {
		return err
	}
	j.record.Tokens, err = j.callers.RevokeTokens(j.tx, *j.customer)
	return err
}

func (j *job) eraseFormer(o formerOrder) error {
	id, err := strconv.ParseInt(strings.TrimPrefix(o.Subject, "order:"), 10, 64)
	if err != nil {
		return err
	}
	if err := j.orders.EraseLeftBehind(j.tx, j.call, id, o.Version); err != nil {
		return err
	}
	if err := j.blankHistory(o.Subject, o.Version); err != nil {
		return err
	}
	if err := j.renameMover(id); err != nil {
		return err
	}
	return commit.Forget(j.tx, []string{o.Subject})
}

func (j *job) eraseWallet(id int64) error {
	j.record.Wallets++
	// A transfer that races this either commits first, and this runs again, or finds that the wallet's owner has changed.
	if err := j.tx.Update(`UPDATE wallets SET customer_id = ? WHERE id = ? AND balance = 0`, j.record.Alias, id); err != nil {
		return err
	}
	if err := j.tx.Exec(`UPDATE transfers SET memo = NULL WHERE memo IS NOT NULL AND id IN (`+transfersOfWallet+`)`, id); err != nil {
		return err
	}
	var answered []string
	if err := j.tx.Select(&answered, `SELECT subject FROM idempotency_keys
		WHERE subject IN (SELECT 'transfer:' || transfer_id FROM (`+transfersOfWallet+`) AS t)`, id); err != nil {
		return err
	}
	return commit.Forget(j.tx, append(answered, events.Subject("wallet", id)))
}

// renameInTransfers replaces the customer in the events that are still the customer's, which by now are those of transfers.
func (j *job) renameInTransfers() error {
	if err := j.tx.Exec(`UPDATE events SET actor = ?, request_id = ? WHERE owner = ? AND actor = ?`,
		j.aliasActor(), erasedRequest, j.customer, access.CustomerActor+*j.customer); err != nil {
		return err
	}
	return j.exec([]string{`UPDATE events SET owner = ? WHERE owner = ?`, `UPDATE events SET other_owner = ? WHERE other_owner = ?`},
		j.record.Alias, j.customer)
}
