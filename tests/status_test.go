package tests

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/docs"
	"orderd/tests/harness"
)

func TestHealthAndTheServedOpenAPIFile(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		c.Anonymous().Get("/healthz").Want(200).Has(`{"status": "ok"}`)
		c.Anonymous().Get("/readyz").Want(200).Has(`{"status": "ready", "degraded": []}`)
		require.Equal(t, string(docs.OpenAPI), c.Anonymous().Get("/openapi.yaml").Want(200).Body)
	})
}

func TestRuntimeCountsRequestsThatBeganAndEnded(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	c.Anonymous().Get("/nowhere").Want(404)
	beginWrite(t, c)
	harness.Eventually(t, "only the write and this request are in flight", func() bool {
		runtime := c.Admin().Get("/runtime").Want(200).Has(harness.M{"process_id": c.Node(0).PID()})
		require.GreaterOrEqual(t, runtime.Int("handled_requests"), 3)
		require.Positive(t, runtime.Int("goroutines"))
		require.Positive(t, runtime.Int("memory.heap_bytes"))
		return runtime.Int("handled_requests")-runtime.Int("terminated_requests") == 2
	})
}

func TestMetricsCountWhatHappenedUnderBoundedLabels(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("paid")
		c.Admin().Post(order+"/apply/pay", nil).Want(409)
		c.Admin().Patch(order, `{"version": 1}`).Want(409)
		c.Admin().Post(order+"/apply/MADEUP", nil).Want(400)
		c.Admin().Get("/MADEUP").Want(404)
		c.Admin().Do("MADEUP", order, nil).Want(405)
		c.Admin().Post("/locks/MADEUP", `{"ttl_ms": 1000}`).Want(201)
		c.Admin().Post("/limits/login/consume", `{"key": "MADEUP"}`).Want(200)

		const apply = `route="/orders/{id}/apply/{transition}"`
		for series, count := range map[string]float64{
			`orderd_transitions_total transition="pay"`:           1,
			`orderd_conflicts_total code="conflict"`:              1,
			`orderd_conflicts_total code="transition-blocked"`:    1,
			`orderd_http_requests_total status="200" ` + apply:    2,
			`orderd_http_request_duration_seconds_count ` + apply: 4,
		} {
			words := strings.Fields(series)
			harness.Eventually(t, series+" is counted", func() bool { return c.Metric(words[0], words[1:]...) == count })
		}
		for _, name := range []string{"commit_size_sum", "commit_duration_seconds_sum", "lock_acquire_total", "lock_held_duration_seconds_sum"} {
			require.Positive(t, c.Metric("orderd_"+name), name)
		}
		for _, node := range c.Nodes {
			for line := range strings.Lines(c.Admin().On(node).Get("/metrics").Want(200).Body) {
				require.Regexp(t, `^(# [A-Z]+ )?orderd_`, line)
				require.NotContains(t, line, "MADEUP")
			}
		}
	})
}

func TestEachRequestIsOneLineOfJSONInTheLog(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	c.Admin().Post("/orders", newOrderBody).Want(201)
	c.Anonymous().Get("/a%0A%22b").Want(404)
	require.Zero(t, c.Node(0).Terminate())

	type entry struct {
		Msg    string `json:"msg"`
		Method string `json:"method"`
		Path   string `json:"path"`
		Actor  string `json:"actor"`
		Status int    `json:"status"`
	}
	var requests []entry
	for line := range strings.Lines(c.Node(0).Log()) {
		var e entry
		require.NoError(t, json.Unmarshal([]byte(line), &e), line)
		if e.Msg == "request" {
			requests = append(requests, e)
		}
	}
	require.Equal(t, []entry{{"request", "POST", "/orders", "admin", 201}, {"request", "GET", "/a\n\"b", "", 404}}, requests)
}
