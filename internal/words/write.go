package words

import (
	"slices"
	"strings"

	"orderd/internal/store"
)

const (
	// BlockSize is how many orders, by id, have their words side by side in the table. schema.sql has the number too.
	// A write then touches a few recent pages, however large the shop, and a search can stop after its newest blocks.
	BlockSize = 1024
	// wordsAtOnce bounds an INSERT, and so the number of different statements.
	wordsAtOnce = 32
)

// Add makes an order findable by texts. source says where they are from, like payment:7, and is empty for the order's own.
func Add(tx *store.Tx, orderID int64, source string, texts ...string) error {
	var all []string
	for _, text := range texts {
		all = append(all, split(text)...)
	}
	slices.Sort(all)
	for some := range slices.Chunk(slices.Compact(all), wordsAtOnce) {
		args := []any{orderID / BlockSize, orderID, source}
		for _, word := range some {
			args = append(args, word)
		}
		// Without a WHERE, SQLite would read ON as the start of a join's condition.
		if err := tx.Exec(`INSERT INTO order_words (block, order_id, source, word)
			SELECT ?, ?, ?, column1 FROM (VALUES (?)`+strings.Repeat(", (?)", len(some)-1)+`) AS given WHERE true
			ON CONFLICT DO NOTHING`, args...); err != nil {
			return err
		}
	}
	return nil
}

// Remove takes away the words that an order has from one source. It reads the order's whole block, which is seldom enough
// to cost less than a second index would.
func Remove(tx *store.Tx, orderID int64, source string) error {
	return tx.Exec(`DELETE FROM order_words WHERE block = ? AND order_id = ? AND source = ?`, orderID/BlockSize, orderID, source)
}

// RemoveAll takes away all of an order's words.
func RemoveAll(tx *store.Tx, orderID int64) error {
	return tx.Exec(`DELETE FROM order_words WHERE block = ? AND order_id = ?`, orderID/BlockSize, orderID)
}
