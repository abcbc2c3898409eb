package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"orderd/internal/testservers"
)

var oldBinary = flag.String("old", "", "upgrade, release: the `binary` of orderd 0.1")

func (b *bench) withOldBinary() (_ *bench, err error) {
	if *oldBinary == "" {
		return nil, errors.New("this suite needs -old")
	}
	old := *b
	old.binary, err = filepath.Abs(*oldBinary)
	return &old, err
}

// release runs the lifecycle beside the last release.
func (b *bench) release() error {
	old, err := b.withOldBinary()
	if err != nil {
		return err
	}
	var all []comparison
	for _, e := range b.engines {
		all = append(all, comparison{title: "Order lifecycle on " + string(e), conns: b.busiest(), contenders: []contender{
			{name: "orderd", trial: b.loaded(e, b.orderd(), lifecycle)},
			{name: "0.1", trial: b.loaded(e, old.orderd(), lifecycle), baseline: true},
		}})
	}
	return b.compare(all...)
}

// upgrade times the first start on a database that an older orderd wrote, with a column for each of -sizes.
func (b *bench) upgrade() error {
	old, err := b.withOldBinary()
	if err != nil {
		return err
	}
	t := table{title: "The first start on a database of 0.1, by the number of orders"}
	for _, e := range b.engines {
		for _, size := range b.sizes {
			if _, err := b.within(e, func(at *site) (figures, error) {
				if err := old.seedDelivered(at, size); err != nil {
					return nil, err
				}
				took, peak, err := b.firstStart(at)
				t.set(string(e)+": seconds", commas(size), format(took.Seconds()))
				t.set(string(e)+": peak MB", commas(size), format(peak))
				return nil, err
			}); err != nil {
				return fmt.Errorf("%s orders on %s: %w", commas(size), e, err)
			}
		}
	}
	t.print()
	return nil
}

// seedDelivered stores delivered orders, each with a payment and six events. Every second one is of the same customer.
// It touches only tables that format 1 has.
func (b *bench) seedDelivered(at *site, orders int) error {
	original := func(c *conn) {
		id := c.unpaidOrder(commonCustomer)
		c.start("POST /orders/").number(id).text("/payments").send(201, []byte(paymentBody("tx-1")))
		c.apply(id, "/apply/ship")
		c.apply(id, "/apply/deliver")
	}
	return seed(at, b.orderd(), original,
		multiply("orders", "id = 1", orders-1, columns{
			"customer_id": "CASE WHEN n % 2 = 0 THEN customer_id ELSE 'c' || n / 20 END", "reference": "'R' || n",
		}),
		multiply("payments", "id = 1", orders-1, columns{"order_id": "1 + n", "external_id": "'tx-' || (1 + n)"}),
		multiply("events", "subject = 'order:1'", orders-1, columns{
			"subject": "'order:' || (1 + n)", "data": `replace(data, '"payment_id":1', '"payment_id":' || (1 + n))`,
		}))
}

// firstStart waits for the greeting with no deadline, unlike site.serve. It then has orderd verify the result.
func (b *bench) firstStart(at *site) (took time.Duration, peakMB float64, _ error) {
	greeting, stdout, err := os.Pipe()
	if err != nil {
		return 0, 0, err
	}
	defer greeting.Close()
	cmd := b.command(at, "serve", "--listen", "127.0.0.1:0")
	cmd.Stdout, cmd.Stderr = stdout, os.Stderr // the log shows the time of each step
	s := &server{site: at, began: time.Now()}
	s.process, err = testservers.Spawn(cmd, syscall.SIGKILL)
	if stdout.Close(); err != nil {
		return 0, 0, err
	}
	defer s.stop()
	if _, err := greeting.Read(make([]byte, 1)); err != nil {
		return 0, 0, fmt.Errorf("the server did not start: %w", err)
	}
	took = time.Since(s.began)
	peakMB, err = s.megabytes("VmHWM")
	_, mismatch := output(b.command(at, "verify"))
	return took, peakMB, errors.Join(err, mismatch)
}
