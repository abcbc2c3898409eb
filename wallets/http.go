package wallets

import (
	"strings"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// Service serves wallets and transfers.
type Service struct{ db *store.DB }

// New returns the service.
func New(db *store.DB) *Service { return &Service{db: db} }

// Routes returns the routes under /wallets and /transfers.
func (s *Service) Routes() []httpapi.Route {
	const owners, givers = access.Readers | access.Customer, access.Backend | access.Support
	return []httpapi.Route{
		{Method: "POST", Path: "/transfers", Roles: access.Backend, Handle: s.transfer},
		{Method: "GET", Path: "/transfers", Roles: access.Readers, Handle: s.transfers},
		{Method: "GET", Path: "/wallets/{id}", Roles: owners, Handle: s.get},
		{Method: "POST", Path: "/wallets", Roles: givers, Handle: s.post},
		{Method: "GET", Path: "/wallets", Roles: owners, Handle: s.list},
		{Method: "GET", Path: "/wallets/{id}/entries", Roles: owners, Handle: s.entries},
		{Method: "POST", Path: "/wallets/{id}/credits", Roles: givers, Handle: s.credit},
		{Method: "POST", Path: "/wallets/{id}/debits", Roles: access.Backend, Handle: s.debit},
		{Method: "GET", Path: "/transfers/{id}", Roles: access.Readers, Handle: httpapi.Show[Transfer](s.db, "transfer", selectTransfer)},
		{Method: "POST", Path: "/transfers/{id}/reversal", Roles: givers, Handle: s.reverse},
	}
}

var (
	walletList = httpapi.List[Wallet]{
		Name: "wallets", Select: selectWallets, Order: "id", Key: func(w *Wallet) []int64 { return []int64{w.ID} },
		Filters: map[string]httpapi.Filter{"customer_id": httpapi.TextFilter("customer_id = ?")},
	}
	entryList = httpapi.List[Entry]{
		Name: "entries", Select: `SELECT id, wallet_id, transfer_id, amount, balance_after, created_at FROM entries`,
		Order: "id", Key: func(e *Entry) []int64 { return []int64{e.ID} },
		Time: "created_at", Amounts: []string{"amount", "balance_after"},
	}
	transferList = httpapi.List[Transfer]{
		Name: "transfers", Select: selectTransfers, Order: "id", Key: func(t *Transfer) []int64 { return []int64{t.ID} },
		Time: "executed_at", Amounts: []string{"amount"},
		Filters: map[string]httpapi.Filter{
			"external_id": func(id string) (httpapi.Condition, error) {
				return httpapi.Where(byExternalID, strings.TrimSpace(id), id), nil
			},
			"order_id": httpapi.IDFilter("order_id = ?"),
		},
	}
)

type walletInput struct {
	CustomerID httpapi.Opt[string] `json:"customer_id"`
	Currency   httpapi.Opt[string] `json:"currency"`
}

func (in *walletInput) Check(f *httpapi.Faults) {
	f.RequiredName("/customer_id", in.CustomerID)
	f.Currency("/currency", &in.Currency)
}

func (s *Service) post(r *httpapi.Request) (httpapi.Answer, error) {
	var in walletInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	return r.Commit(func(tx *store.Tx) (httpapi.Answer, error) {
		w := Wallet{CustomerID: in.CustomerID.Value, Currency: in.Currency.Value}
		if found, err := tx.Find(&w, selectWallets+` WHERE customer_id = ? AND currency = ?`, w.CustomerID, w.Currency); found || err != nil {
			return httpapi.OK(&w), err
		}
		err := tx.Insert(&w.ID, `INSERT INTO wallets (customer_id, currency) VALUES (?, ?)`, w.CustomerID, w.Currency)
		return httpapi.Created("/wallets", w.ID, &w), err
	})
}

func (s *Service) get(r *httpapi.Request) (httpapi.Answer, error) {
	w, err := Find(s.db.Read(r.Context()), r.Caller, r.PathID)
	return httpapi.OK(w), err
}

func (s *Service) list(r *httpapi.Request) (httpapi.Answer, error) {
	return walletList.Answer(r, s.db, nil, r.Scope()...)
}

func (s *Service) entries(r *httpapi.Request) (httpapi.Answer, error) {
	w, err := Find(s.db.Read(r.Context()), r.Caller, r.PathID)
	if err != nil {
		return httpapi.Answer{}, err
	}
	list := entryList.InTimeOrder(r, func(e *Entry) store.Time { return e.CreatedAt })
	return list.Answer(r, s.db, func(e *Entry) any {
		e.Currency = w.Currency
		return e
	}, httpapi.Where("wallet_id = ?", r.PathID))
}

func (s *Service) transfers(r *httpapi.Request) (httpapi.Answer, error) {
	return transferList.InTimeOrder(r, func(t *Transfer) store.Time { return t.ExecutedAt }).Answer(r, s.db, nil)
}
