package server

import (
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
)

type status struct {
	api     *httpapi.Server
	started store.Time
}

func statusRoutes(api *httpapi.Server, db *store.DB, records kv.Store) []httpapi.Route {
	s := &status{api, store.TimeOf(time.Now())}
	ready := &readiness{probe: db.NewProbe(), records: records}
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
		{Method: "GET", Path: "/readyz", Roles: access.Public, Handle: ready.answer},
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
