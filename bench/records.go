package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// longOrder is the most lines that an order can have.
const longOrder = 1000

// repeatableWorkflow has a transition that an order can take again and again, as it can take one shipment after another.
const repeatableWorkflow = `
initial: paid
states: {paid: {}, shipped: {}, cancelled: {}}
transitions:
  touch: {from: paid, to: paid}
  ship: {from: paid, to: shipped, effect: ship}
  cancel: {from: paid, to: cancelled, effect: void}
`

// records compares shipments, cancellations and returns with a transition, on one order of the greatest length.
func (b *bench) records() error {
	against := func(title string, e engine) comparison {
		contenders := []contender{{name: "transition", baseline: true, trial: b.onLongOrder(e, "/apply/touch", emptyObject)}}
		for _, kind := range []string{"shipment", "cancellation", "return"} {
			contenders = append(contenders,
				contender{name: kind + " of 1 line", trial: b.onLongOrder(e, "/"+kind+"s", unitsBody(1, 1))},
				contender{name: kind + " of every line", trial: b.onLongOrder(e, "/"+kind+"s", unitsBody(longOrder-1, 1))})
		}
		return comparison{title: title, conns: []int{1}, contenders: contenders}
	}
	const title = "Writes to an order of 1,000 lines"
	return b.compare(against(title, sqlite), against(title+" on PostgreSQL", postgres))
}

func (b *bench) orderdWithRepeatableWorkflow(at *site) (*exec.Cmd, error) {
	file := filepath.Join(at.dir, "workflow.yaml")
	if err := os.WriteFile(file, []byte(repeatableWorkflow), 0o600); err != nil {
		return nil, err
	}
	return b.orderd("--workflow", file)(at)
}

// onLongOrder repeats one keyed write. Each item has a million units shipped and a million open, so none runs out,
// and a discount line makes every cancellation and return spread it.
func (b *bench) onLongOrder(e engine, path string, body []byte) trial {
	const many = 1_000_000
	items := bytes.Repeat(fmt.Appendf(nil, `{"name":"Mug","quantity":%d,"unit_price":1200},`, 2*many), longOrder-1)
	order := fmt.Appendf(nil, `{"currency":"EUR","lines":[%s{"name":"Voucher","quantity":1,"unit_price":-12345}]}`, items)
	status := 201
	if bytes.Equal(body, emptyObject) {
		status = 200
	}
	return b.loaded(e, b.orderdWithRepeatableWorkflow, keyed(orderedKey, func(c *conn, _ int) func() {
		id := c.createOrder(order)
		c.start("POST /orders/").number(id).text("/shipments").send(201, unitsBody(longOrder-1, many))
		return func() { c.start("POST /orders/").number(id).text(path).send(status, body) }
	}))
}

// unitsBody names some units of each of the first lines.
func unitsBody(lines, quantity int) []byte {
	body := []byte(`{"lines":[`)
	for id := 1; id <= lines; id++ {
		body = fmt.Appendf(body, `{"id":%d,"quantity":%d},`, id, quantity)
	}
	return append(body[:len(body)-1], "]}"...)
}
