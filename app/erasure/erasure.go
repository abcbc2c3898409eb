// Package erasure removes a person and keeps the books. It is one commit, and it knows every table that holds a person's text.
package erasure

import (
	"fmt"
	"strconv"

	"orderd/internal/access"
	"orderd/internal/auth"
	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
	"orderd/workflow"
)

const selectErasures = `SELECT id, 'erased:' || id AS alias, orders, wallets, tokens, actor, created_at FROM erasures`

// Erasure says how much was erased, and nothing of whom.
type Erasure struct {
	ID int64 `db:"id" json:"id"`
	// Alias has taken the place of the customer's id.
	Alias     string     `db:"alias"      json:"alias"`
	Orders    int        `db:"orders"     json:"orders"`
	Wallets   int        `db:"wallets"    json:"wallets"`
	Tokens    int        `db:"tokens"     json:"tokens"`
	Actor     string     `db:"actor"      json:"actor"`
	CreatedAt store.Time `db:"created_at" json:"created_at"`
}

var list = httpapi.List[Erasure]{
	Name: "erasures", Select: selectErasures,
	Order: "id", Key: func(e *Erasure) []int64 { return []int64{e.ID} },
}

// Service serves erasures.
type Service struct {
	db      *store.DB
	orders  *orders.Service
	writes  *commit.Service
	callers *auth.Service
}

// New returns the service.
func New(db *store.DB, shop *orders.Service, writes *commit.Service, callers *auth.Service) *Service {
	return &Service{db, shop, writes, callers}
}

// Routes returns the routes under /erasures.
func (s *Service) Routes() []httpapi.Route {
	show := httpapi.Show[Erasure](s.db, "erasure", selectErasures+` WHERE id = ?`)
	return []httpapi.Route{
		{Method: "POST", Path: "/erasures", Roles: access.Admin, Handle: s.post},
		{Method: "GET", Path: "/erasures", Roles: access.Admin, Handle: list.Handler(s.db)},
		{Method: "GET", Path: "/erasures/{id}", Roles: access.Admin, Handle: show},
	}
}

type input struct {
	CustomerID *string `json:"customer_id"`
	OrderID    *int64  `json:"order_id"`
}

func (in *input) Check(f *httpapi.Faults) {
	f.Name("/customer_id", in.CustomerID)
	if (in.CustomerID == nil) == (in.OrderID == nil) {
		f.Add("", "Send either customer_id or order_id.")
	}
}

func (s *Service) post(r *httpapi.Request) (httpapi.Answer, error) {
	var in input
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	// This search reads every change to any order, so it comes before the write.
	former, err := formerOrders(s.db.List(r.Context()), in.CustomerID)
	if err != nil {
		return httpapi.Answer{}, err
	}
	var j *job
	return r.Write(func(call *commit.Call) error {
		call.Key = call.Key.Forgotten() // its name may well be made of the customer's id
		return s.writes.Run(r.Context(), call, commit.Write{Change: func(tx *store.Tx) error {
			j = &job{Service: s, tx: tx, call: call, customer: in.CustomerID, record: Erasure{Actor: call.Caller.Actor, CreatedAt: tx.Now()}}
			return j.run(in.OrderID, former)
		}})
	}, func() httpapi.Answer { return httpapi.Created("/erasures", j.record.ID, &j.record) })
}

// job is one run of an erasure's transaction.
type job struct {
	*Service

	tx   *store.Tx
	call *commit.Call
	// customer is nil if one order is to be erased, whoever its customer is.
	customer *string
	record   Erasure
	// reasons collects all that stands in the way, so that one refusal names it. A refusal undoes what was erased until then.
	reasons []workflow.Blocker
}

func (j *job) run(orderID *int64, former []formerOrder) (err error) {
	record := &j.record
	if err := j.number(); err != nil {
		return err
	}
	if orderID != nil {
		err = j.eraseOrder(*orderID)
	} else {
		err = j.eraseCustomer(former)
	}
	switch {
	case err != nil:
		return err
	case j.reasons != nil:
		return problem.NotErasable.New("%s", j.reasons[0].Message).With("reasons", j.reasons)
	case record.Orders+record.Wallets+record.Tokens+len(former) == 0:
		return problem.NotFound.New("Nothing is stored under this customer_id. It is mistyped, or it was erased already.")
	}
	return j.tx.Exec(`UPDATE erasures SET orders = ?, wallets = ?, tokens = ? WHERE id = ?`,
		record.Orders, record.Wallets, record.Tokens, record.ID)
}

// number gives the erasure its id and alias. It passes over an alias that is a real customer's id, whose books would be mixed in.
func (j *job) number() error {
	record := &j.record
	for taken := true; taken; {
		passed := record.ID
		if err := j.tx.Insert(&record.ID, `INSERT INTO erasures (actor, created_at) VALUES (?, ?)`, record.Actor, record.CreatedAt); err != nil {
			return err
		}
		if err := j.tx.Exec(`DELETE FROM erasures WHERE id = ?`, passed); err != nil {
			return err
		}
		record.Alias = "erased:" + strconv.FormatInt(record.ID, 10)
		var err error
		if taken, err = j.tx.Find(new(int), `SELECT 1 FROM wallets WHERE customer_id = ?
			UNION ALL SELECT 1 FROM orders WHERE customer_id = ? LIMIT 1`, record.Alias, record.Alias); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) refuse(code, format string, args ...any) {
	j.reasons = append(j.reasons, workflow.Blocker{Code: code, Message: fmt.Sprintf(format, args...)})
}

// exec runs statements that all take the same arguments.
func (j *job) exec(statements []string, args ...any) error {
	for _, statement := range statements {
		if err := j.tx.Exec(statement, args...); err != nil {
			return err
		}
	}
	return nil
}
