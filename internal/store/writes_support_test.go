package store_test

var _ = addWrites(map[string]func(*shop) request{
	"add a note": func(s *shop) request {
		order, _ := s.purchase()
		return post(order+"/notes", `{"text": "Called."}`)
	},
	"change a contact": func(s *shop) request {
		order, _ := s.purchase()
		return newRequest("PATCH", order, `{"version": 1, "contact": {"name": "Zoë Müller", "phone": "+49 30 5550199"}}`)
	},
})
