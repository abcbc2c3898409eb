package server

import (
	"context"
	"log/slog"
	"net/http"
	"slices"

	"orderd/app/erasure"
	"orderd/articles"
	"orderd/fulfillment"
	"orderd/internal/auth"
	"orderd/internal/commit"
	"orderd/internal/feed"
	"orderd/internal/httpapi"
	"orderd/internal/leases"
	leaseapi "orderd/internal/leases/api"
	"orderd/internal/limits"
	"orderd/internal/store"
	"orderd/internal/webhooks"
	"orderd/kv"
	"orderd/orders"
	orderapi "orderd/orders/api"
	"orderd/payments"
	"orderd/payments/stripe"
	"orderd/reports"
	"orderd/stock"
	"orderd/wallets"
)

// app is the features, joined.
type app struct {
	routes  []httpapi.Route
	handler http.Handler
	workers []func(context.Context)
	auth    *auth.Service
}

func assemble(ctx context.Context, config *Config, db *store.DB, records kv.Store) (*app, error) {
	if err := orders.CheckStatuses(ctx, db, config.Workflow); err != nil {
		return nil, err
	}
	if err := fulfillment.CatchUp(ctx, db, config.Workflow); err != nil {
		return nil, err
	}
	if err := orders.StockSource(config.Workflow).CatchUp(ctx, db); err != nil {
		return nil, err
	}
	limiter, err := limits.New(records, config.Limits)
	if err != nil {
		return nil, err
	}
	requestLocks := lockStore(config.KV, records)
	locks := leases.New(db, requestLocks, config.LockWait)
	writes := commit.New(db, locks, requestLocks)
	shop, err := orders.New(ctx, db, config.Workflow, writes, payments.RefundWallets)
	if err != nil {
		return nil, err
	}
	var (
		callers = auth.New(db, config.AdminKey, limiter.Names())
		money   = payments.New(db, shop, writes)
		stream  = feed.New(db, slog.Default())
		hooks   = webhooks.New(db, slog.Default(), config.WebhookAllow)
		api     = &httpapi.Server{
			Lifetime: ctx, DB: db, Writes: writes,
			Authenticate: callers.Authenticate, Admit: limiter.Admit, Unproven: limiter.Unproven, Log: config.Stderr,
		}
	)
	callers.StripeRoute = len(config.StripeSecrets) > 0
	routes := slices.Concat(
		orderapi.New(db, shop, payments.PayDue).Routes(), money.Routes(), articles.New(db).Routes(), wallets.New(db).Routes(),
		limiter.Routes(), leaseapi.New(db, locks).Routes(), fulfillment.New(db, shop).Routes(),
		stock.New(db, orders.StockSource(config.Workflow)).Routes(),
		callers.Routes(), stream.Routes(), hooks.Routes(), stripe.New(money, config.StripeSecrets).Routes(),
		reports.New(db).Routes(), erasure.New(db, shop, writes, callers).Routes(), statusRoutes(api, db, records), pageRoutes(),
	)
	if err := limiter.Bind(routes); err != nil {
		return nil, err
	}
	api.Mount(routes)
	return &app{
		routes:  routes,
		handler: withCORS(api, config.CORSOrigins),
		workers: []func(context.Context){shop.Run, money.Run, writes.Sweep, locks.Run, callers.Run, stream.Run, hooks.Run, paceGC},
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
