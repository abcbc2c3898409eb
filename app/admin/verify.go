// Package admin is what an operator does to a whole database: verify it, back it up, and move it to PostgreSQL.
// Each runs in constant memory, and in time that grows with the number of rows.
package admin

import (
	"context"
	"fmt"
	"io"
	"slices"

	"orderd/articles"
	"orderd/fulfillment"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/payments"
	"orderd/stock"
	"orderd/wallets"
)

// Verify tests every invariant on one snapshot. It writes a line to out for each mismatch, and fails if there was one.
func Verify(ctx context.Context, db *store.DB, out, progress io.Writer) error {
	checks := slices.Concat(wallets.Checks, payments.Checks, orders.Checks, fulfillment.Checks, stock.Checks, []store.Check{orders.StockCheck},
		articles.Checks)
	var tables []string
	for _, check := range checks {
		tables = append(tables, check.Table)
	}
	mismatches := 0
	err := db.Snapshot(ctx, func(from store.Reader) error {
		rows, err := countRows(from, tables)
		if err != nil {
			return err
		}
		bar := newBar(progress, "verifying", rows)
		defer bar.finish()
		for _, check := range checks {
			if err := check.Run(from, func(fault string) {
				if bar.step(); fault != "" {
					mismatches++
					bar.clear()
					fmt.Fprintln(out, fault)
				}
			}); err != nil {
				return fmt.Errorf("checking %s: %w", check.Table, err)
			}
		}
		return nil
	})
	if err == nil && mismatches > 0 {
		return fmt.Errorf("the database does not add up; mismatches: %d", mismatches)
	}
	return err
}

func countRows(from store.Reader, tables []string) (total int64, _ error) {
	for _, table := range tables {
		var rows int64
		if err := from.Get(&rows, `SELECT count(*) FROM `+table); err != nil {
			return 0, err
		}
		total += rows
	}
	return total, nil
}
