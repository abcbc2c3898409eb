package wallets

import (
	"strings"
	"time"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	selectTransfer = selectTransfers + ` WHERE id = ?`
	// byExternalID takes an id trimmed, and as it was sent: format 1 stored the white space around it.
	byExternalID = `external_id IN (?, ?)`
	// twinWait is how long a move waits for another with the same external id, which is one short transaction.
	twinWait = 5 * time.Second
)

// moveInput is what every move may carry.
type moveInput struct {
	ExternalID *string `json:"external_id"`
	Memo       *string `json:"memo"`
}

func (in *moveInput) Check(f *httpapi.Faults) {
	f.Name("/external_id", in.ExternalID)
	f.Text("/memo", in.Memo, httpapi.MaxNote)
}

type amountInput struct {
	moveInput

	Amount httpapi.Opt[int64] `json:"amount"`
}

func (in *amountInput) Check(f *httpapi.Faults) {
	in.moveInput.Check(f)
	f.Amount("/amount", in.Amount)
}

type transferInput struct {
	amountInput

	Source      httpapi.Opt[int64]  `json:"source"`
	Destination httpapi.Opt[int64]  `json:"destination"`
	Currency    httpapi.Opt[string] `json:"currency"`
}

func (in *transferInput) Check(f *httpapi.Faults) {
	f.Required("/source", in.Source.Set)
	if f.Required("/destination", in.Destination.Set) && in.Destination == in.Source {
		f.Add("/destination", "must be another wallet than the source")
	}
	in.amountInput.Check(f)
	f.Currency("/currency", &in.Currency)
}

func (s *Service) transfer(r *httpapi.Request) (httpapi.Answer, error) {
	var in transferInput
	return s.move(r, &in, &in.moveInput, func(*store.Tx) (*Transfer, error) {
		return &Transfer{Source: in.Source.Ptr(), Destination: in.Destination.Ptr(), Amount: in.Amount.Value, Currency: in.Currency.Value}, nil
	})
}

func (s *Service) credit(r *httpapi.Request) (httpapi.Answer, error) {
	return s.moveOutside(r, nil, &r.PathID)
}

func (s *Service) debit(r *httpapi.Request) (httpapi.Answer, error) {
	return s.moveOutside(r, &r.PathID, nil)
}

// moveOutside moves money between the path's wallet and the outside.
func (s *Service) moveOutside(r *httpapi.Request, source, destination *int64) (httpapi.Answer, error) {
	var in amountInput
	return s.move(r, &in, &in.moveInput, func(tx *store.Tx) (*Transfer, error) {
		w, err := fetch(tx.Reader, r.PathID)
		if err != nil {
			return nil, err
		}
		return &Transfer{Source: source, Destination: destination, Amount: in.Amount.Value, Currency: w.Currency}, nil
	})
}

func (s *Service) reverse(r *httpapi.Request) (httpapi.Answer, error) {
	var in moveInput
	return s.move(r, &in, &in, func(tx *store.Tx) (*Transfer, error) {
		// Without this, the second of two reversals at once could be told that funds are short.
		if err := tx.Lock(events.Subject("reversal of", r.PathID), twinWait); err != nil {
			return nil, err
		}
		t, err := store.Fetch[Transfer](tx.Reader, "transfer", selectTransfer, r.PathID)
		if err != nil {
			return nil, err
		}
		if isCredit := t.Source == nil && t.ReversalOf == nil; r.Caller.Role == access.Support && !isCredit {
			return nil, problem.Forbidden.New("The role support may reverse only a credit.")
		}
		if t.OrderID != nil {
			return nil, problem.NotRefundable.New("Transfer %d belongs to order %d: refund that order's payment instead.", t.ID, *t.OrderID)
		}
		return &Transfer{Source: t.Destination, Destination: t.Source, Amount: t.Amount, Currency: t.Currency, ReversalOf: &t.ID}, nil
	})
}

// move decodes in, of which common is a part, and makes the transfer that plan gives, once.
func (s *Service) move(
	r *httpapi.Request, in httpapi.Input, common *moveInput, plan func(*store.Tx) (*Transfer, error),
) (httpapi.Answer, error) {
	if err := r.Decode(in); err != nil {
		return httpapi.Answer{}, err
	}
	if err := r.RequireKeyOr(common.ExternalID); err != nil {
		return httpapi.Answer{}, err
	}
	return r.Commit(func(tx *store.Tx) (httpapi.Answer, error) {
		t, err := plan(tx)
		if err != nil {
			return httpapi.Answer{}, err
		}
		t.ExternalID, t.Memo = common.ExternalID, common.Memo
		var first Transfer
		if repeat, err := findFirst(tx, t, &first); repeat || err != nil {
			return httpapi.OK(&first), err
		}
		err = Move(tx, r.Source(), t)
		return httpapi.Created("/transfers", t.ID, t), err
	})
}

// findFirst reports whether t repeats an earlier transfer, which it reads into first. It refuses a t that clashes with one.
func findFirst(tx *store.Tx, t, first *Transfer) (bool, error) {
	if t.ExternalID != nil {
		sent := *t.ExternalID
		t.ExternalID = new(strings.TrimSpace(sent))
		if err := tx.Lock("transfer "+*t.ExternalID, twinWait); err != nil {
			return false, err
		}
		found, err := tx.Find(first, selectTransfers+` WHERE `+byExternalID, t.ExternalID, sent)
		if found && !first.sameMove(t) {
			return false, problem.Duplicate.New("This external_id belongs to transfer %d, which is a different move.", first.ID)
		}
		if found || err != nil {
			return found, err
		}
	}
	if t.ReversalOf == nil {
		return false, nil
	}
	found, err := tx.Find(first, selectTransfers+` WHERE reversal_of = ?`, t.ReversalOf)
	if found {
		return false, problem.Duplicate.New("Transfer %d was already reversed, by transfer %d.", *t.ReversalOf, first.ID)
	}
	return false, err
}

func (t *Transfer) sameMove(other *Transfer) bool {
	return store.Same(t.Source, other.Source) && store.Same(t.Destination, other.Destination) &&
		t.Amount == other.Amount && t.Currency == other.Currency && store.Same(t.ReversalOf, other.ReversalOf)
}
