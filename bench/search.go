package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"os"
	"strings"
	"time"

	"orderd/internal/store"
	"orderd/internal/words"
	"orderd/orders"
)

// searches are hard in different ways: common words, short prefixes, words that never meet, misses, and narrow filters.
var searches = []string{
	"q=zoe muller", "q=anna", "q=m", "q=z m", "q=com", "q=anna muller gmail", "q=gmail web", "q=nobody", "q=anna nobody",
	"q=anna.muller1@gmail.com", "q=030 5550 123", "q=7", "q=R5", "q=tx-500", "q=m&limit=500", "q=zoe&limit=500",
	"q=m&status=cancelled", "q=zoe&status=delivered", "q=anna&customer_id=common", "q=m&until=2026-02-01",
}

// search measures searches and reports in a shop whose orders are spread over the year 2026.
func (b *bench) search() error {
	requests := []string{
		"/reports/daily?from=2026-03-01&until=2026-04-01&time_zone=Europe/Berlin", "/order-lines?limit=500", "/order-lines?q=anna",
	}
	for _, query := range searches {
		requests = append(requests, "/orders?"+query)
	}
	for _, e := range b.engines {
		t := table{title: fmt.Sprintf("Milliseconds to search and report on %s, by the number of orders", e)}
		for _, size := range b.sizes {
			measure := func(s *server) error {
				c := dial(s.addr)
				defer c.close()
				for _, request := range requests {
					var times []float64
					for range b.runs {
						times = append(times, milliseconds(c.start("GET "+strings.ReplaceAll(request, " ", url.QueryEscape(" "))).send(200, nil).took))
					}
					t.set("`"+request+"`", commas(size), format(median(times)))
				}
				return c.err
			}
			if _, err := b.within(e, func(at *site) (figures, error) {
				if err := b.seedPeople(at, size); err != nil {
					return nil, err
				}
				return nil, at.serve(b.orderd(), measure)
			}); err != nil {
				return fmt.Errorf("%s orders on %s: %w", commas(size), e, err)
			}
		}
		t.print()
	}
	return nil
}

// seedPeople is seedShop with a contact for each order, and with the orders and payments spread over a year.
func (b *bench) seedPeople(at *site, size int) error {
	began := time.Now()
	if err := b.seedShop(at, size); err != nil {
		return err
	}
	ctx, random := context.Background(), rand.New(rand.NewPCG(1, 2)) // the same shop each time
	db, err := store.Open(ctx, store.Options{Source: at.database})
	if err != nil {
		return err
	}
	newYear, step := store.TimeOf(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)), 365*24*time.Hour/time.Duration(size)
	for after := 0; after < size && err == nil; after += words.BlockSize {
		err = db.Write(ctx, func(tx *store.Tx) error {
			var some []orders.Order
			err := tx.Select(&some, `SELECT id, reference, customer_id FROM orders WHERE id > ? AND id <= ?`, after, after+words.BlockSize)
			for _, o := range some {
				o.Contact, o.CreatedAt = person(random), newYear.Add(time.Duration(o.ID)*step)
				err = cmp.Or(err,
					tx.Exec(`UPDATE orders SET contact = ?, created_at = ? WHERE id = ?`, o.Contact, o.CreatedAt, o.ID),
					tx.Exec(`UPDATE payments SET occurred_at = ? WHERE order_id = ?`, o.CreatedAt, o.ID),
					o.AddWords(tx), words.Add(tx, o.ID, fmt.Sprint("payment:", o.ID), fmt.Sprint("tx-", o.ID)))
			}
			return err
		})
	}
	if err := cmp.Or(err, db.Close()); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Seeded %s orders in %s.\n", commas(size), time.Since(began).Round(time.Second))
	return seed(at, b.orderd(), func(*conn) {})
}

// person makes up a contact. As in life, a few names are very common: the first of each list is on about a tenth of the orders.
func person(random *rand.Rand) store.JSON {
	name := func(common ...string) string {
		rank := int(math.Pow(1000, random.Float64())) - 1
		if rank < len(common) {
			return common[rank]
		}
		return fmt.Sprintf("%c%c%cen", 'a'+rank%26, "aeiou"[rank/26%5], 'k'+rank/130)
	}
	first := name("Anna", "Maria", "Michael", "John", "Li", "Lukas", "Emma", "Omar", "Sofia", "Zoë")
	last := name("Müller", "Smith", "Schmidt", "Wang", "García", "Meyer", "Nowak", "Khan")
	host := []string{"gmail.com", "gmail.com", "outlook.com", "web.de", "example.com"}[random.IntN(5)]
	return store.JSON(fmt.Sprintf(
		`{"name":"%[1]s %[2]s","email":"%[1]s.%[2]s%[3]d@%[4]s","phone":"+49 30 %07[5]d",`+
			`"shipping_address":{"name":"%[1]s %[2]s","postal_code":"%05[6]d","country":"DE"}}`,
		first, last, random.IntN(100), host, random.IntN(10_000_000), random.IntN(100_000)))
}
