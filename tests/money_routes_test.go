package tests

var _ = addRoutes(map[string]routeRow{
	"POST /payments/{id}/reversal":                  {"/payments/$bankPayment/reversal", `{"reason": "Typo"}`, "backend support"},
	"GET /refunds":                                  {"/refunds", "", readers},
	"POST /payments/{id}/refunds/{refund}/reversal": {"/payments/$payment/refunds/$refund/reversal", `{"reason": "Typo"}`, "backend support"},
	"POST /transfers/{id}/reversal":                 {"/transfers/$transfer/reversal", "", "backend support"},

	"POST /orders/{id}/dismissals": {"/orders/$underpaid/dismissals", `{"flag": "underpaid", "reason": "Waived"}`, "backend support"},

	"POST /orders/{id}/pending-payments":             {"/orders/$order/pending-payments", oneCentByBank, "backend"},
	"GET /orders/{id}/pending-payments":              {"/orders/$order/pending-payments", "", readers},
	"GET /orders/{id}/pending-payments/{pending}":    {"/orders/$order/pending-payments/$pending", "", readers},
	"DELETE /orders/{id}/pending-payments/{pending}": {"/orders/$order/pending-payments/$pending", "", "backend"},
}, map[string]func(*scene) string{
	"bankPayment": func(s *scene) string { return s.create(s.c.Admin(), "/orders/$order/payments", oneCentByBank) },
	"pending":     func(s *scene) string { return s.create(s.c.Admin(), "/orders/$order/pending-payments", oneCentByBank) },
	"underpaid": func(s *scene) string {
		s.thing("bankPayment")
		return s.thing("order")
	},
})

const oneCentByBank = `{"provider": "bank", "external_id": "for order $order", "amount": 1, "currency": "EUR"}`
