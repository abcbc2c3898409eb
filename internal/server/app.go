package server

import (
	"context"
	"log/slog"
	"net/http"
	"slices"

	"orderd/articles"
	"orderd/internal/auth"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/idempotency"
	"orderd/internal/leases"
	"orderd/internal/limits"
	"orderd/internal/store"
	"orderd/internal/stripe"
	"orderd/internal/wallets"
	"orderd/internal/webhooks"
	"orderd/kv"
	"orderd/orders"
)

// app is the features, joined.
type app struct {
	routes  []httpapi.Route
	handler http.Handler
	workers []func(context.Context)
	auth    *auth.Service
}

func assemble(ctx context.Context, config *Config, db *store.DB, records kv.Store) (*app, error) {
	statuses, err := orders.StoredStatuses(ctx, db)
	if err != nil {
		return nil, err
	}
	if err := config.Workflow.Covers(statuses); err != nil {
		return nil, err
	}
	limiter, err := limits.New(records, config.Limits)
	if err != nil {
		return nil, err
	}
	var (
		requestLocks = lockStore(config.KV, records)
		callers      = auth.New(db, config.AdminKey, limiter.Names())
		keys         = idempotency.New(db, requestLocks)
		locks        = leases.New(db, requestLocks, config.LockWait)
		shop         = orders.New(db, config.Workflow, locks, keys)
		feed         = events.New(db, slog.Default())
		hooks        = webhooks.New(db, slog.Default(), config.WebhookAllow)
		api          = &httpapi.Server{
			Lifetime: ctx, Authenticate: callers.Authenticate, Admit: limiter.Admit, Unproven: limiter.Unproven, Log: config.Stderr,
		}
	)
	routes := slices.Concat(
		shop.Routes(), articles.New(db, keys).Routes(), wallets.New(db, keys).Routes(),
		limiter.Routes(), locks.Routes(), callers.Routes(), feed.Routes(), hooks.Routes(), stripe.New(shop, config.StripeSecrets).Routes(),
		statusRoutes(api, db, records), pageRoutes(),
	)
	if err := limiter.Bind(routes); err != nil {
		return nil, err
	}
	api.Mount(routes)
	return &app{
		routes:  routes,
		handler: withCORS(api, config.CORSOrigins),
		workers: []func(context.Context){shop.Run, keys.Run, locks.Run, callers.Run, feed.Run, hooks.Run, paceGC},
		auth:    callers,
	}, nil
}

// lockStore is where other nodes see requests' locks, if anywhere. In memory a record would only repeat the queue
// that callers stand in, and in SQL the lock that each transaction takes anyway.
func lockStore(spec string, records kv.Store) kv.Store {
	if spec == "sql" || spec == "memory" {
		return nil
	}
	return records
}
