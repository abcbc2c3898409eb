package server

import (
	"net/http"

	"github.com/rs/cors"
)

// withCORS lets pages on origins call the API and read the headers that its protocol rests on.
// It wraps the whole server, so that problems carry the CORS headers too.
func withCORS(api http.Handler, origins []string) http.Handler {
	if len(origins) == 0 { // to rs/cors, none would mean all
		return api
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{"GET", "HEAD", "POST", "PATCH", "DELETE"},
		AllowedHeaders: []string{
			"Authorization", "Content-Type", "Idempotency-Key", "If-Match", "If-None-Match", "Lock-Token", "Last-Event-ID", "X-Request-Id",
			"Cache-Control", "Pragma",
		},
		ExposedHeaders: []string{
			"ETag", "Location", "Retry-After", "Idempotent-Replayed", "X-Request-Id", "Allow", "Content-Disposition",
			"X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset", "RateLimit", "RateLimit-Policy",
		},
		MaxAge: 7200, // the most that Chromium keeps a preflight for
	}).Handler(api)
}
