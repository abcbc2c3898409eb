package store_test

import "path"

// The deliveries are rows that no request makes, so this is one of the other writes.
var _ = func() bool {
	otherWrites["retry all deliveries"] = func(s *saboteur) attempt {
		webhook := s.shop.create(newWebhook())
		for _, id := range []string{"1", "2"} {
			s.exec(`INSERT INTO deliveries (webhook_id, id, type, status, expires_at, created_at)
				VALUES (` + path.Base(webhook) + `, ` + id + `, 'order.created', 'failed', 0, 0)`)
		}
		return s.sending(post(webhook+"/retry", ""))
	}
	return true
}()
