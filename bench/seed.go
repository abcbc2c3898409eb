package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Large databases are made by writing a few things through orderd and copying their rows in SQL,
// which takes seconds where requests would take many minutes. `orderd verify` passes on the result.
const (
	rareOrder, rareCustomer  = 1, "rare" // the oldest order: the only one cancelled, and in need of attention
	commonCustomer           = "common"  // has every second order
	deepWallet, deepCustomer = 1, "deep" // has every entry
	overdueCustomer          = "late"
	orderTotal               = 2890
)

func paymentBody(externalID string) string {
	return fmt.Sprintf(`{"provider":"bank","external_id":%q,"amount":%d,"currency":"EUR"}`, externalID, orderTotal)
}

func (c *conn) unpaidOrder(customer string) int64 {
	id := c.createOrder(orderBody(customer))
	c.apply(id, "/apply/checkout")
	return id
}

// seedShop stores so many orders, each paid and delivered in six events, and a tenth as many transfers.
func (b *bench) seedShop(at *site, orders int) error {
	if err := b.seedLedger(at, max(1, orders/10)); err != nil {
		return err
	}
	originals := func(c *conn) {
		pay := func(id int64) {
			c.start("POST /orders/").number(id).text("/payments").send(201, []byte(paymentBody(fmt.Sprint("tx-", id))))
		}
		rare := c.unpaidOrder(rareCustomer)
		c.start("PATCH /orders/").number(rare).send(200, []byte(`{"version":2,"reference":"rare"}`))
		c.apply(rare, "/apply/cancel")
		pay(rare)
		usual := c.unpaidOrder(commonCustomer)
		pay(usual)
		c.apply(usual, "/apply/ship")
		c.apply(usual, "/apply/deliver")
	}
	return seed(at, b.orderd(), originals,
		multiply("orders", "id = 2", orders-2, columns{
			"customer_id": "CASE WHEN n % 2 = 0 THEN customer_id ELSE 'c' || n / 20 END",
			"reference":   "'R' || n", "created_at": "created_at + n / 1000", "updated_at": "updated_at + n / 1000",
		}),
		multiply("payments", "order_id = 2", orders-2, columns{"order_id": "2 + n", "external_id": "'tx-' || (2 + n)"}),
		multiply("events", "subject = 'order:2'", orders-2, columns{
			"subject": "'order:' || (2 + n)", "data": `replace(data, '"payment_id":2', '"payment_id":' || (2 + n))`,
		}))
}

func (b *bench) seedLedger(at *site, entries int) error {
	originals := func(c *conn) {
		wallet := c.createWallet(deepCustomer)
		c.start("POST /wallets/").number(wallet).text("/credits").send(201, []byte(`{"amount":1000000,"external_id":"gift"}`))
	}
	return seed(at, b.orderd(), originals,
		multiply("transfers", "id = 1", entries-1, columns{"external_id": "'gift-' || n"}),
		multiply("entries", "transfer_id = 1", entries-1, columns{"transfer_id": "1 + n", "balance_after": "balance_after * (1 + n)"}),
		multiply("events", "subject = 'transfer:1'", entries-1, columns{"subject": "'transfer:' || (1 + n)"}),
		statement(fmt.Sprint("UPDATE wallets SET balance = balance * ", entries)))
}

func seedOverdue(at *site, orderd program, orders int) error {
	return seed(at, orderd, func(c *conn) { c.unpaidOrder(overdueCustomer) },
		statement("UPDATE orders SET due_at = updated_at, timer_at = updated_at"),
		multiply("orders", "id = 1", orders-1, nil),
		multiply("events", "subject = 'order:1'", orders-1, columns{"subject": "'order:' || (1 + n)"}))
}

// seed writes the originals through orderd, stops it, and then takes the steps on its database.
func seed(at *site, orderd program, originals func(*conn), steps ...func(*sqlx.DB) error) error {
	err := at.serve(orderd, func(s *server) error {
		c := dial(s.addr)
		defer c.close()
		originals(c)
		return c.start("GET /events?limit=1").send(200, nil).err // on PostgreSQL this gives the events their positions
	})
	if err != nil {
		return err
	}
	db, err := openSQL(at.database)
	if err != nil {
		return err
	}
	defer db.Close()
	if isPostgres(at.database) {
		// A database that grew over time would have had both by now.
		steps = append(steps, statement("VACUUM ANALYZE"), statement("CHECKPOINT"))
	}
	for _, step := range steps {
		if err := step(db); err != nil {
			return fmt.Errorf("seeding: %w", err)
		}
	}
	return nil
}

func statement(query string) func(*sqlx.DB) error {
	return func(db *sqlx.DB) error {
		_, err := db.Exec(query)
		return err
	}
}

// columns maps a column to its value in copy number n, in SQL.
type columns map[string]string

// multiply appends copies of the chosen rows, which must be the table's last. Ids and positions count on.
func multiply(table, chosen string, copies int, changed columns) func(*sqlx.DB) error {
	return func(db *sqlx.DB) error {
		var count int
		names, err := columnNames(db, table)
		if err = errors.Join(err, db.Get(&count, "SELECT count(*) FROM "+table+" WHERE "+chosen)); err != nil || copies < 1 {
			return err
		}
		values := make([]string, len(names))
		for i, name := range names {
			values[i] = cmp.Or(changed[name], name)
			if name == "id" || name == "position" {
				values[i] = fmt.Sprintf("%s + n * %d", name, count)
			}
		}
		query := fmt.Sprintf(`WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < %d),
			originals AS MATERIALIZED (SELECT %[2]s FROM %[3]s WHERE %[4]s)
			INSERT INTO %[3]s SELECT %[5]s FROM copies CROSS JOIN originals`,
			copies, strings.Join(names, ", "), table, chosen, strings.Join(values, ", "))
		if db.DriverName() == "pgx" {
			query += fmt.Sprintf("; SELECT setval(pg_get_serial_sequence('%[1]s', 'id'), max(id)) FROM %[1]s", table)
		}
		return statement(query)(db)
	}
}

func columnNames(db *sqlx.DB, table string) ([]string, error) {
	rows, err := db.Query("SELECT * FROM " + table + " LIMIT 0") //nolint:unqueryvet // it asks which columns there are
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	return names, errors.Join(err, rows.Err())
}
