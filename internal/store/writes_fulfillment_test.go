package store_test

import "maps"

const (
	twoMugs = `{"currency": "EUR", "lines": [{"name": "Mug", "quantity": 2, "unit_price": 50}]}`
	oneMug  = `{"lines": [{"id": 1, "quantity": 1}], "external_id": "one"}`
	parcel  = `{"lines": [{"id": 1, "quantity": 1}], "external_id": "first", "tracking": "JD01"}`
)

// halfShipped returns a paid order of two mugs, and the shipment of one of them.
func (s *shop) halfShipped() (order, shipment string) {
	order = s.create(post("/orders", twoMugs))
	s.must(post(order+"/apply/checkout", ""))
	s.must(post(order+"/apply/pay", ""))
	return order, s.create(post(order+"/shipments", parcel))
}

var _ = addWrites(map[string]func(*shop) request{
	"ship the last unit": func(s *shop) request {
		order, _ := s.halfShipped()
		return post(order+"/shipments", `{"external_id": "last", "tracking": "JD02"}`)
	},
	"correct a shipment": func(s *shop) request {
		_, shipment := s.halfShipped()
		return newRequest("PATCH", shipment, `{"tracking": "JD02"}`)
	},
	"reverse a shipment": func(s *shop) request {
		_, shipment := s.halfShipped()
		return post(shipment+"/reversal", "")
	},
	"cancel the last unit": func(s *shop) request {
		order, _ := s.halfShipped()
		return post(order+"/cancellations", oneMug)
	},
	"return a unit": func(s *shop) request {
		order, _ := s.halfShipped()
		return post(order+"/returns", oneMug)
	},
	"reverse a return": func(s *shop) request {
		order, _ := s.halfShipped()
		return post(s.create(post(order+"/returns", oneMug))+"/reversal", "")
	},
})

var _ = func() bool {
	seeds = append(seeds, `INSERT INTO fulfillment_records (order_id, kind, amount, tax, currency, created_at, lines)
		SELECT 1 + i / 4, CASE i % 10 WHEN 0 THEN 'return' ELSE 'shipment' END, 0, 0, 'EUR', i * 1000000, '[]' FROM n`)
	maps.Copy(lists, map[string]string{
		"/returns?":                            "fulfillment_records_created",
		"/shipments?from=1970-01-01T00:10:00Z": "fulfillment_records_created",
		"/shipments?reversed=true":             "fulfillment_records_created",
		"/shipments?order_id=7":                "fulfillment_records_order",
		"/orders/7/shipments?":                 "fulfillment_records_order",
	})
	return true
}()
