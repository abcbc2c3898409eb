package server

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/problem"
)

const (
	// readyTimeout leaves room to answer within 2 s, before common load balancers give up.
	readyTimeout = 1500 * time.Millisecond
	// A look goes on for longer, because it may have to try several hosts. A later request then finds it connected.
	lookTimeout = 10 * time.Second
)

// readiness answers /readyz. Requests that overlap share one look at the database, so a flood of them costs it nothing.
type readiness struct {
	probe   store.Probe
	records kv.Store
	looks   singleflight.Group
}

// answer stays 200 without the kv store. Order writes go on then, and a load balancer must not drop every node at once.
func (s *readiness) answer(r *httpapi.Request) (httpapi.Answer, error) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	var err error
	select {
	case look := <-s.look(ctx):
		err = look.Err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return httpapi.Answer{}, problem.Unavailable.New("The database cannot take writes.").With("down", []string{"database"}).Because(err)
	}
	return httpapi.OK(struct {
		Status   string      `json:"status"`
		Degraded store.Words `json:"degraded"`
	}{"ready", store.Words("").Add("kv", s.records.Ping(ctx) != nil)}), nil
}

func (s *readiness) look(ctx context.Context) <-chan singleflight.Result {
	return s.looks.DoChan("database", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
		defer cancel()
		return nil, s.probe.Ready(ctx)
	})
}
