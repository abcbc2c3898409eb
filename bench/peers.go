package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
)

// peerVariable makes this program one of the servers that orderd is compared with, so that each has a process of its own.
// Its value is "nothing", or the database of the plain way.
const peerVariable = "BENCH_PEER"

func servePeer(peer string) error {
	var handler http.Handler = http.HandlerFunc(storeNothing)
	if peer != "nothing" {
		plain, err := newPlain(peer)
		if err != nil {
			return err
		}
		handler = plain
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	return http.Serve(listener, handler)
}

var cannedOrder = []byte(`{"id":1,"status":"cart","version":1,"customer_id":"c1","reference":null,"currency":"EUR",` +
	`"lines":[{"sku":"MUG-1","name":"Mug","quantity":2,"unit_price":1200},{"sku":null,"name":"Shipping","quantity":1,"unit_price":490}],` +
	`"total":2890,"amount_paid":0,"amount_refunded":0,"amount_due":2890,"refund_due":0,"attention":[],"metadata":{},"due_at":null,` +
	`"created_at":"2027-01-02T10:00:00.000000Z","updated_at":"2027-01-02T10:00:00.000000Z",` +
	`"transitions":[{"name":"checkout","to":"pending_payment","blockers":[]}]}`)

// storeNothing is the most that net/http and the load generator can do together: an answer of an order's size, and no work.
func storeNothing(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Path == "/orders" || r.URL.Path == "/articles" {
		w.WriteHeader(http.StatusCreated)
	}
	_, _ = w.Write(cannedOrder)
}
