package main

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

var (
	transitions = []string{"/apply/checkout", "/apply/pay", "/apply/ship", "/apply/deliver"}
	emptyObject = []byte("{}")
)

func orderBody(customer string) []byte {
	return fmt.Appendf(nil, `{"currency":"EUR","customer_id":%q,"lines":[`+
		`{"sku":"MUG-1","name":"Mug","quantity":2,"unit_price":1200},{"name":"Shipping","quantity":1,"unit_price":490}]}`, customer)
}

// orderBodies gives a connection many customers, so that writes spread over the index of customers as a shop's do.
func orderBodies(n, count int) [][]byte {
	bodies := make([][]byte, count)
	for i := range bodies {
		bodies[i] = orderBody(customerID(n, i))
	}
	return bodies
}

func customerID(n, i int) string { return fmt.Sprintf("c%d-%d", n, i) }

func pick[T any](from []T) T { return from[rand.IntN(len(from))] }

func (c *conn) createOrder(body []byte) int64 { return c.start("POST /orders").send(201, body).id() }

func (c *conn) apply(id int64, transition string) {
	c.start("POST /orders/").number(id).text(transition).send(200, emptyObject)
}

// lifecycle takes orders from creation to delivery, one write a step.
func lifecycle(c *conn, n int) func() {
	bodies := orderBodies(n, 16)
	var id int64
	var left []string
	return func() {
		if len(left) == 0 {
			id, left = c.createOrder(pick(bodies)), transitions
			return
		}
		c.apply(id, left[0])
		left = left[1:]
	}
}

// articlePatch edits an article of the connection's own, so no version is ever stale.
func articlePatch(c *conn, _ int) func() {
	id := c.start("POST /articles").send(201, []byte(`{"title":"Returns","body":"Send it back within 30 days."}`)).id()
	var version int64
	var body []byte
	return func() {
		version++
		body = strconv.AppendInt(append(body[:0], `{"version":`...), version, 10)
		body = strconv.AppendInt(append(body, `,"title":"Returns, draft `...), version, 10)
		body = append(body, `"}`...)
		c.start("PATCH /articles/").number(id).send(200, body)
	}
}

// keyed sends a new Idempotency-Key with every request of a workload.
func keyed(newKey func([]byte) []byte, work workload) workload {
	return func(c *conn, n int) func() {
		c.newKey = newKey
		return work(c, n)
	}
}

func randomKey(dst []byte) []byte { return appendKey(dst, rand.Uint64()) }

// orderedKey starts with the millisecond, as a version 7 UUID does.
func orderedKey(dst []byte) []byte {
	return appendKey(dst, uint64(time.Now().UnixMilli())<<16|rand.Uint64N(1<<16))
}

func appendKey(dst []byte, first uint64) []byte {
	var key [16]byte
	binary.BigEndian.PutUint64(key[:], first)
	binary.BigEndian.PutUint64(key[8:], rand.Uint64())
	return hex.AppendEncode(dst, key[:])
}

func (c *conn) createToken(customer string) string {
	return c.start("POST /tokens").send(201, fmt.Appendf(nil, `{"customer_id":%q}`, customer)).textMember("token")
}

// abandon creates orders with a key, then checks them out and cancels them, as their customers or with the key again.
func (b *bench) abandon(asCustomer bool) workload {
	// A customer may make 300 requests a minute, so each connection takes turns among many. The first connections
	// get the most, because a connection is fastest when it has few others beside it.
	customers := func(n int) int {
		perSecond := 2000 + 20000/float64(n+1)
		return int(perSecond*b.duration.Seconds()/300) + 1
	}
	return func(c *conn, n int) func() {
		bodies := orderBodies(n, customers(n))
		credentials := make([]string, len(bodies))
		for i := range credentials {
			credentials[i] = adminKey
			if asCustomer {
				credentials[i] = c.createToken(customerID(n, i))
			}
		}
		turn := 0
		return func() {
			turn = (turn + 1) % len(bodies)
			c.credential = adminKey
			id := c.createOrder(bodies[turn])
			c.credential = credentials[turn]
			c.apply(id, "/apply/checkout")
			c.apply(id, "/apply/cancel")
		}
	}
}

func readOrders(c *conn, n int) func() {
	bodies := orderBodies(n, 16)
	ids := make([]int64, len(bodies))
	for i, body := range bodies {
		ids[i] = c.createOrder(body)
	}
	return func() { c.start("GET /orders/").number(pick(ids)).send(200, nil) }
}

// mixed makes one request in five a write of the lifecycle, at random, so that the connections do not fall into step.
func mixed(c *conn, n int) func() {
	read, write := readOrders(c, n), lifecycle(c, n)
	return func() {
		if rand.IntN(5) == 0 {
			write()
		} else {
			read()
		}
	}
}
