package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// importOrders times `orderd import orders` on Shopify's CSV, with a column for each of -sizes. The time includes the check.
// A server runs on the same database, and one client takes orders through their life on it all the while.
func (b *bench) importOrders() error {
	t := table{title: "Importing Shopify's order CSV beside a server with one writing client, by the number of orders"}
	file := filepath.Join(b.dir, "orders.csv")
	defer os.Remove(file)
	for _, size := range b.sizes {
		if err := writeShopifyOrders(file, size); err != nil {
			return err
		}
		for _, e := range b.engines {
			measured, err := b.fresh(e, b.orderd(), func(s *server, _ int) (figures, error) { return b.importBeside(s, file, size) })(1)
			if err != nil {
				return fmt.Errorf("%s orders on %s: %w", commas(size), e, err)
			}
			for _, f := range measured {
				t.set(string(e)+": "+f.name, commas(size), format(f.value))
			}
		}
	}
	t.print()
	return nil
}

func (b *bench) importBeside(s *server, file string, orders int) (figures, error) {
	var own figures
	client, err := b.load(s, 1, unhurried, func() error {
		cmd, began := b.command(s.site, "import", "orders", file), time.Now()
		if _, err := output(cmd); err != nil {
			return err
		}
		peakKB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		own = figures{{"orders/s", float64(orders) / time.Since(began).Seconds()}, {"the import's peak MB", float64(peakKB) * 1024 / 1e6}}
		return nil
	})
	_, mismatch := output(b.command(s.site, "verify"))
	return append(own, client...), errors.Join(err, mismatch)
}

// unhurried is a client that shows how long the server's writes wait, without taking the import's processors.
func unhurried(c *conn, n int) func() {
	step := lifecycle(c, n)
	return func() {
		step()
		time.Sleep(50 * time.Millisecond)
	}
}

// writeShopifyOrders writes paid and shipped orders, each with two items, shipping, tax, two addresses and a payment.
func writeShopifyOrders(path string, orders int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	fmt.Fprintln(w, "Name,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Lineitem fulfillment status,Created at,Email,"+
		"Financial Status,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Amount,Payment Reference,"+
		"Billing Name,Billing Address1,Billing City,Billing Zip,Billing Country,Billing Phone,"+
		"Shipping Name,Shipping Address1,Shipping City,Shipping Zip,Shipping Country,Shipping Phone")
	for n := range orders {
		at := time.Date(2020, 1, 1, 0, n, 0, 0, time.UTC).Format("2006-01-02 15:04:05 -0700")
		name := pick([]string{"Zoë", "Anna", "Ben", "Chidi"}) + " " + pick([]string{"Müller", "Smith", "Rossi", "Okafor"})
		address := fmt.Sprintf("%s,5 High Street,Bonn,'%05d,DE,+4930%08d", name, rand.IntN(100_000), rand.IntN(100_000_000))
		fmt.Fprintf(w, "#%d,2,Mug,12.00,MUG,fulfilled,%s,buyer%[1]d@example.com,paid,fulfilled,EUR,34.00,4.90,6.21,38.90,0.00,r%[3]x,%s,%[4]s\n",
			1001+n, at, rand.Uint64(), address)
		fmt.Fprintf(w, "#%d,1,Tea,10.00,TEA,fulfilled,%s,,,,,,,,,,,,,,,,,,,,,,\n", 1001+n, at)
	}
	return errors.Join(w.Flush(), file.Close())
}
