package tests

import (
	"path"

	"orderd/tests/harness"
)

const (
	firstUnit   = `{"lines": [{"id": 1, "quantity": 1}]}`
	orderReader = readers + " warehouse"
)

var _ = addRoutes(map[string]routeRow{
	"POST /orders/{id}/shipments":                     {"/orders/$paid/shipments", firstUnit, "backend warehouse"},
	"GET /orders/{id}/shipments":                      {"/orders/$paid/shipments", "", orderReader + " customer"},
	"GET /orders/{id}/shipments/{shipment}":           {"/orders/$paid/shipments/$shipment", "", orderReader + " customer"},
	"PATCH /orders/{id}/shipments/{shipment}":         {"/orders/$paid/shipments/$shipment", `{"carrier": "DHL"}`, "backend warehouse"},
	"POST /orders/{id}/shipments/{shipment}/reversal": {"/orders/$paid/shipments/$shipment/reversal", "", "backend warehouse"},
	"GET /shipments":                                  {"/shipments", "", orderReader + customers},

	"POST /orders/{id}/cancellations":               {"/orders/$paid/cancellations", firstUnit, "backend support"},
	"GET /orders/{id}/cancellations":                {"/orders/$paid/cancellations", "", orderReader + " customer"},
	"GET /orders/{id}/cancellations/{cancellation}": {"/orders/$paid/cancellations/$cancellation", "", orderReader + " customer"},
	"GET /cancellations":                            {"/cancellations", "", orderReader + customers},

	"POST /orders/{id}/returns":                   {"/orders/$shipped/returns", firstUnit, "backend support warehouse"},
	"GET /orders/{id}/returns":                    {"/orders/$shipped/returns", "", orderReader + " customer"},
	"GET /orders/{id}/returns/{return}":           {"/orders/$shipped/returns/$return", "", orderReader + " customer"},
	"POST /orders/{id}/returns/{return}/reversal": {"/orders/$shipped/returns/$return/reversal", "", "backend support warehouse"},
	"GET /returns":                                {"/returns", "", orderReader + customers},
}, map[string]func(*scene) string{
	"paid":         func(s *scene) string { return path.Base(s.c.Order("paid", harness.M{"customer_id": "ada"})) },
	"shipped":      func(s *scene) string { return path.Base(s.c.Order("shipped", harness.M{"customer_id": "ada"})) },
	"shipment":     func(s *scene) string { return s.create(s.c.Admin(), "/orders/$paid/shipments", firstUnit) },
	"cancellation": func(s *scene) string { return s.create(s.c.Admin(), "/orders/$paid/cancellations", firstUnit) },
	"return":       func(s *scene) string { return s.create(s.c.Admin(), "/orders/$shipped/returns", firstUnit) },
})
