package main

import (
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/gorilla/mux"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3" // the driver "sqlite3"
)

//go:embed plain.sql
var plainSchema string

// plainPool is the number of PostgreSQL connections, the same as orderd's default.
const plainPool = 16

// plain is the plain way: one durable transaction a request, on prepared statements. It keeps the version guard and
// the history, and does without what else orderd does: keys, roles, locks, guards, a log and metrics.
type plain struct {
	insertOrder, selectOrder, updateOrder, insertHistory     *sqlx.Stmt
	insertArticle, updateArticle                             *sqlx.Stmt
	insertWallet, addToWallet, insertTransfer, insertEntries *sqlx.Stmt
}

func isPostgres(database string) bool { return strings.HasPrefix(database, "postgres") }

func openSQL(database string) (*sqlx.DB, error) {
	driver, source, conns := "pgx", database, plainPool
	if !isPostgres(database) {
		// On one connection writers queue in the process, which is faster than sleeping in SQLite's busy handler.
		driver, source, conns = "sqlite3", database+"?_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_cache_size=-32000", 1
	}
	db, err := sqlx.Connect(driver, source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(conns)
	db.SetMaxIdleConns(conns)
	return db, nil
}

func createPlainTables(db *sqlx.DB) error {
	key := "INTEGER PRIMARY KEY"
	if db.DriverName() == "pgx" {
		key = "BIGSERIAL PRIMARY KEY"
	}
	_, err := db.Exec(strings.ReplaceAll(plainSchema, "SERIAL_KEY", key))
	return err
}

func newPlain(database string) (*mux.Router, error) {
	db, err := openSQL(database)
	if err != nil {
		return nil, err
	}
	if err := createPlainTables(db); err != nil {
		return nil, err
	}
	p := &plain{}
	for statement, query := range map[**sqlx.Stmt]string{
		&p.insertOrder: `INSERT INTO orders (status, version, customer_id, currency, lines, total, created_at, updated_at)
			VALUES ('cart', 1, ?, ?, ?, ?, ?, ?) RETURNING id`,
		&p.selectOrder:   `SELECT status, version, customer_id, currency, lines, total, created_at FROM orders WHERE id = ?`,
		&p.updateOrder:   `UPDATE orders SET status = ?, version = version + 1, updated_at = ? WHERE id = ? AND version = ?`,
		&p.insertHistory: `INSERT INTO history (subject, version, type, data, at) VALUES (?, ?, ?, ?, ?)`,
		&p.insertArticle: `INSERT INTO articles (title, body, version, updated_at) VALUES (?, ?, 1, ?) RETURNING id`,
		&p.updateArticle: `UPDATE articles SET title = ?, version = version + 1, updated_at = ?
			WHERE id = ? AND version = ? RETURNING version, body`,
		&p.insertWallet: `INSERT INTO wallets (balance) VALUES (0) RETURNING id`,
		&p.addToWallet:  `UPDATE wallets SET balance = balance + ? WHERE id = ? RETURNING balance`,
		&p.insertTransfer: `INSERT INTO transfers (idempotency_key, source, destination, amount, executed_at)
			VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
		&p.insertEntries: `INSERT INTO entries (wallet_id, transfer_id, amount, balance_after) VALUES (?, ?, ?, ?), (?, ?, ?, ?)`,
	} {
		if *statement, err = db.Preparex(db.Rebind(query)); err != nil { //nolint:sqlclosecheck // kept for the life of the process
			return nil, err
		}
	}

	router := mux.NewRouter()
	router.Handle("/orders", transactional(db, http.StatusCreated, p.createOrder)).Methods(http.MethodPost)
	router.Handle("/orders/{id}/apply/{name}", transactional(db, http.StatusOK, p.apply)).Methods(http.MethodPost)
	router.Handle("/articles", transactional(db, http.StatusCreated, p.createArticle)).Methods(http.MethodPost)
	router.Handle("/articles/{id}", transactional(db, http.StatusOK, p.patchArticle)).Methods(http.MethodPatch)
	router.Handle("/wallets", transactional(db, http.StatusCreated, p.createWallet)).Methods(http.MethodPost)
	router.Handle("/wallets/{id}/credits", transactional(db, http.StatusCreated, p.credit)).Methods(http.MethodPost)
	router.Handle("/transfers", transactional(db, http.StatusCreated, p.transfer)).Methods(http.MethodPost)
	return router, nil
}

// transactional decodes a body into a T, lets change store it and fill it in, commits, and answers with it.
// Decoding and encoding stay outside the transaction, where they hold up nobody.
func transactional[T any](db *sqlx.DB, status int, change func(*sqlx.Tx, *http.Request, *T) error) http.HandlerFunc {
	commit := func(r *http.Request, thing *T) error {
		tx, err := db.Beginx()
		if err != nil {
			return err
		}
		if err := change(tx, r, thing); err != nil {
			return errors.Join(err, tx.Rollback())
		}
		return tx.Commit()
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var thing T
		if err := json.NewDecoder(r.Body).Decode(&thing); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		switch err := commit(r, &thing); {
		case errors.Is(err, sql.ErrNoRows):
			http.Error(w, err.Error(), http.StatusConflict)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(thing)
		}
	}
}
