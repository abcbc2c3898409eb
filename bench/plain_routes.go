package main

import (
	"database/sql"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/gorilla/mux"
	"github.com/jmoiron/sqlx"
)

type plainOrder struct {
	ID         int64           `json:"id"`
	Status     string          `json:"status"`
	Version    int64           `json:"version"`
	CustomerID string          `json:"customer_id"`
	Currency   string          `json:"currency"`
	Lines      json.RawMessage `json:"lines"`
	Total      int64           `json:"total"`
	CreatedAt  int64           `json:"created_at"`
	UpdatedAt  int64           `json:"updated_at"`
}

type plainArticle struct {
	ID        int64  `json:"id"`
	Title     string `json:"title"`
	Body      string `json:"body"`
	Version   int64  `json:"version"`
	UpdatedAt int64  `json:"updated_at"`
}

type plainWallet struct {
	ID      int64 `json:"id"`
	Balance int64 `json:"balance"`
}

type plainTransfer struct {
	ID          int64  `json:"id"`
	Source      int64  `json:"source"`
	Destination int64  `json:"destination"`
	Amount      int64  `json:"amount"`
	Currency    string `json:"currency"`
	ExecutedAt  int64  `json:"executed_at"`
}

var plainWorkflow = map[string]struct{ from, to string }{
	"checkout": {"cart", "pending_payment"},
	"pay":      {"pending_payment", "paid"},
	"ship":     {"paid", "shipped"},
	"deliver":  {"shipped", "delivered"},
}

// pathID is 0, which no row has, for a path that holds no number.
func pathID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(mux.Vars(r)["id"], 10, 64)
	return id
}

func (p *plain) record(tx *sqlx.Tx, kind string, id, version int64, verb string, data map[string]any) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	subject := kind + ":" + strconv.FormatInt(id, 10)
	_, err = tx.Stmtx(p.insertHistory).Exec(subject, version, kind+"."+verb, string(encoded), time.Now().UnixMicro())
	return err
}

func (p *plain) createOrder(tx *sqlx.Tx, _ *http.Request, o *plainOrder) error {
	var lines []struct {
		Quantity  int64 `json:"quantity"`
		UnitPrice int64 `json:"unit_price"`
	}
	if err := json.Unmarshal(o.Lines, &lines); err != nil {
		return err
	}
	for _, line := range lines {
		o.Total += line.Quantity * line.UnitPrice
	}
	now := time.Now().UnixMicro()
	o.Status, o.Version, o.CreatedAt, o.UpdatedAt = "cart", 1, now, now
	if err := tx.Stmtx(p.insertOrder).QueryRow(o.CustomerID, o.Currency, string(o.Lines), o.Total, now, now).Scan(&o.ID); err != nil {
		return err
	}
	return p.record(tx, "order", o.ID, 1, "created", map[string]any{"status": o.Status, "currency": o.Currency, "total": o.Total})
}

func (p *plain) apply(tx *sqlx.Tx, r *http.Request, o *plainOrder) error {
	o.ID = pathID(r)
	err := tx.Stmtx(p.selectOrder).QueryRow(o.ID).
		Scan(&o.Status, &o.Version, &o.CustomerID, &o.Currency, (*[]byte)(&o.Lines), &o.Total, &o.CreatedAt)
	if err != nil {
		return err
	}
	name := mux.Vars(r)["name"]
	move := plainWorkflow[name]
	if o.Status != move.from {
		return sql.ErrNoRows
	}
	o.Status, o.UpdatedAt = move.to, time.Now().UnixMicro()
	result, err := tx.Stmtx(p.updateOrder).Exec(o.Status, o.UpdatedAt, o.ID, o.Version)
	if err != nil {
		return err
	}
	if changed, _ := result.RowsAffected(); changed != 1 {
		return sql.ErrNoRows
	}
	o.Version++
	return p.record(tx, "order", o.ID, o.Version, "transitioned", map[string]any{"transition": name, "from": move.from, "to": move.to})
}

func (p *plain) createArticle(tx *sqlx.Tx, _ *http.Request, a *plainArticle) error {
	a.Version, a.UpdatedAt = 1, time.Now().UnixMicro()
	if err := tx.Stmtx(p.insertArticle).QueryRow(a.Title, a.Body, a.UpdatedAt).Scan(&a.ID); err != nil {
		return err
	}
	return p.record(tx, "article", a.ID, 1, "created", map[string]any{"title": a.Title, "body": a.Body})
}

func (p *plain) patchArticle(tx *sqlx.Tx, r *http.Request, a *plainArticle) error {
	a.ID, a.UpdatedAt = pathID(r), time.Now().UnixMicro()
	if err := tx.Stmtx(p.updateArticle).QueryRow(a.Title, a.UpdatedAt, a.ID, a.Version).Scan(&a.Version, &a.Body); err != nil {
		return err
	}
	return p.record(tx, "article", a.ID, a.Version, "updated", map[string]any{"title": a.Title})
}

func (p *plain) createWallet(tx *sqlx.Tx, _ *http.Request, w *plainWallet) error {
	return tx.Stmtx(p.insertWallet).QueryRow().Scan(&w.ID)
}

// credit only fills a wallet before the clock starts, so it keeps no ledger.
func (p *plain) credit(tx *sqlx.Tx, r *http.Request, t *plainTransfer) error {
	return tx.Stmtx(p.addToWallet).QueryRow(t.Amount, pathID(r)).Scan(new(int64))
}

// transfer keeps the idempotency key in the transfer's own row, the cheapest way to refuse a repeat.
func (p *plain) transfer(tx *sqlx.Tx, r *http.Request, t *plainTransfer) error {
	t.ExecutedAt = time.Now().UnixMicro()
	key := r.Header.Get("Idempotency-Key")
	if err := tx.Stmtx(p.insertTransfer).QueryRow(key, t.Source, t.Destination, t.Amount, t.ExecutedAt).Scan(&t.ID); err != nil {
		return err
	}
	var left, reached int64
	add := tx.Stmtx(p.addToWallet)
	if err := add.QueryRow(-t.Amount, t.Source).Scan(&left); err != nil {
		return err
	}
	if err := add.QueryRow(t.Amount, t.Destination).Scan(&reached); err != nil {
		return err
	}
	if _, err := tx.Stmtx(p.insertEntries).Exec(t.Source, t.ID, -t.Amount, left, t.Destination, t.ID, t.Amount, reached); err != nil {
		return err
	}
	return p.record(tx, "transfer", t.ID, 1, "created", map[string]any{"source": t.Source, "destination": t.Destination, "amount": t.Amount})
}
