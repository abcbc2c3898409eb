package chaos

import "math/rand/v2"

const (
	// ordered is about as many units as an episode ships or cancels, so that its last turns race for the last unit.
	ordered   = 28
	unitPrice = 100
)

// parcels race on the units of one paid order, whose SKU has just those units in stock.
var parcels = &workload{
	name: "parcels", model: modelOf(delivery{}, (*delivery).do),
	open: func(e *episode) {
		e.path = e.openOrder(ordered, unitPrice)
		e.prepare("place", "settle")
		e.create("/stock/adjustments", m{"items": []m{{"sku": e.sku(), "count": ordered}}}, "stock.adjusted")
	},
	verbs: []string{"ship", "ship", "ship", "cancel", "return", "restock", "reverse-shipment", "reverse-return", "read", "read", "level"},
	reads: []input{{Verb: "read"}, {Verb: "level"}},
	aim:   (*episode).aimParcel, request: (*episode).parcelRequest, output: (*members).parcelOutput,
}

func (e *episode) aimParcel(in input, dice *rand.Rand) input {
	switch in.Verb {
	case "reverse-shipment":
		return e.aimAt(in, dice, "ship")
	case "reverse-return":
		return e.aimAt(in, dice, "restock", "return")
	}
	in.Amount = 1 + dice.Int64N(3)
	return in
}

func (e *episode) parcelRequest(in input) request {
	line := m{"id": 1, "quantity": in.Amount}
	body := m{"lines": []m{line}}
	switch in.Verb {
	case "ship":
		return post(e.path+"/shipments", body, "order.shipment_created")
	case "cancel":
		return post(e.path+"/cancellations", body, "order.lines_cancelled")
	case "return", "restock":
		line["restock"] = in.Verb == "restock"
		return post(e.path+"/returns", body, "order.lines_returned")
	case "reverse-shipment":
		return reversal(e.pathOf(e.path+"/shipments", in.Of), "order.shipment_reversed")
	case "reverse-return":
		return reversal(e.pathOf(e.path+"/returns", in.Of), "order.return_reversed")
	case "level":
		return get(e.levelPath())
	}
	return get(e.path)
}

func (b *members) parcelOutput(in input, a answer) output {
	if in.Verb != "read" || !a.accepted() {
		return b.verdict(in, a)
	}
	order := b.status()
	order.Total = b.Total - b.AmountCancelled - b.AmountReturned
	return output{document: order, Units: b.Lines[0]}
}

type units struct {
	Shipped   int64 `json:"shipped"`
	Cancelled int64 `json:"cancelled"`
	Returned  int64 `json:"returned"`
}

// delivery is what has become of an order's units.
type delivery struct {
	units

	Restocked int64
	Records   records
}

func (d *delivery) open() int64 { return ordered - d.Shipped - d.Cancelled }
func (d *delivery) out() int64  { return d.Shipped - d.Returned }

func (d *delivery) status() string {
	switch {
	case d.open() > 0:
		return "settled"
	case d.Shipped > 0:
		return "dispatched"
	}
	return "dropped"
}

func (d *delivery) do(in input) output {
	left := d.out()
	switch in.Verb {
	case "read":
		return output{document: document{Status: d.status(), Total: unitPrice * (ordered - d.Cancelled - d.Returned)}, Units: d.units}
	case "level":
		return output{Level: level{true, ordered - d.Shipped + d.Restocked, d.open()}}
	case "reverse-shipment", "reverse-return":
		return d.reverse(&d.Records[in.Of])
	case "ship", "cancel":
		if left = d.open(); left == 0 {
			return refuse("transition-blocked")
		}
	}
	if in.Amount > left {
		return refuse("quantity-out-of-range")
	}
	d.count(in.Verb, in.Amount)
	d.Records[in.Turn] = record{input: in}
	return output{}
}

func (d *delivery) reverse(r *record) output {
	switch {
	case r.Ended:
		return refuse("duplicate")
	case r.Verb == "ship" && d.open() == 0:
		return refuse("transition-blocked")
	case r.Verb == "ship" && r.Amount > d.out():
		return refuse("quantity-out-of-range")
	}
	d.count(r.Verb, -r.Amount)
	r.Ended = true
	return output{}
}

func (d *delivery) count(verb string, n int64) {
	switch verb {
	case "ship":
		d.Shipped += n
	case "cancel":
		d.Cancelled += n
	case "return":
		d.Returned += n
	case "restock":
		d.Returned, d.Restocked = d.Returned+n, d.Restocked+n
	}
}
