package server

import (
	"context"
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/kv"
	"orderd/problem"
)

// pingTimeout answers a probe before common load balancers give up on it.
const pingTimeout = 2 * time.Second

type status struct {
	api     *httpapi.Server
	db      *store.DB
	records kv.Store
	started store.Time
}

func statusRoutes(api *httpapi.Server, db *store.DB, records kv.Store) []httpapi.Route {
	s := &status{api, db, records, store.TimeOf(time.Now())}
	// Every name is to begin with orderd_, those of the runtime's own metrics too.
	runtimeMetrics := prometheus.NewRegistry()
	prefixed := prometheus.WrapRegistererWithPrefix("orderd_", runtimeMetrics)
	for _, collector := range runtimeCollectors() {
		prometheus.Unregister(collector)
		prefixed.MustRegister(collector)
	}
	all := prometheus.Gatherers{prometheus.DefaultGatherer, runtimeMetrics}
	exposition := promhttp.HandlerFor(all, promhttp.HandlerOpts{DisableCompression: true})
	return []httpapi.Route{
		{Method: "GET", Path: "/healthz", Roles: access.Public, Handle: health},
		{Method: "GET", Path: "/readyz", Roles: access.Public, Handle: s.ready},
		{Method: "GET", Path: "/runtime", Roles: access.Readers, Handle: s.runtime},
		{Method: "GET", Path: "/metrics", Roles: access.Readers, Handle: httpapi.Serve(exposition)},
	}
}

func runtimeCollectors() []prometheus.Collector {
	return []prometheus.Collector{collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{})}
}

func health(*httpapi.Request) (httpapi.Answer, error) {
	return httpapi.OK(map[string]string{"status": "ok"}), nil
}

// ready stays 200 without the kv store. Order writes go on then, and a load balancer must not drop every node at once.
func (s *status) ready(r *httpapi.Request) (httpapi.Answer, error) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	if err := s.db.Ping(ctx); err != nil {
		return httpapi.Answer{}, problem.Unavailable.New("The database does not answer.").With("down", []string{"database"}).Because(err)
	}
	return httpapi.OK(struct {
		Status   string      `json:"status"`
		Degraded store.Words `json:"degraded"`
	}{"ready", store.Words("").Add("kv", s.records.Ping(ctx) != nil)}), nil
}

func (s *status) runtime(*httpapi.Request) (httpapi.Answer, error) {
	memory := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/total:bytes"}}
	metrics.Read(memory)
	return httpapi.OK(map[string]any{
		"process_id":          os.Getpid(),
		"started_at":          s.started,
		"terminated_requests": s.api.Terminated.Load(),
		"handled_requests":    s.api.Handled.Load(),
		"goroutines":          runtime.NumGoroutine(),
		"memory":              map[string]uint64{"heap_bytes": memory[0].Value.Uint64(), "total_bytes": memory[1].Value.Uint64()},
	}), nil
}
