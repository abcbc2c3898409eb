package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestAServerThatHangsIsNotShownAsLive(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), "/health").see("Median latency")
	c.Node(0).Freeze()
	b.want(".connection", "Not answering").see("The server is not answering.").want(".figure", "–", "–", "–", "–", "–", "–").shoot("health")
	c.Node(0).Thaw()
	b.want(".connection", "Live").want("[role=alert]")
}

func TestASlowRequestIsNotShownAsItsBucketsBound(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), "/health")
	p99 := func(requests, seconds int) string {
		return b.eval(`
			const {read, between} = await import("./metrics.js");
			const text = (n, sum) => ["orderd_http_request_duration_seconds_sum " + sum,
				...[["2.5", 0], ["10", n], ["+Inf", n]]
					.map(([le, count]) => 'orderd_http_request_duration_seconds_bucket{le="' + le + '"} ' + count)].join("\n");
			return Math.round(between(read(text(0, 0), 0), read(text(...args), 2000)).p99)`, requests, seconds)
	}
	assert.Equal(t, "3000", p99(1, 3))
	assert.Equal(t, "3490", p99(100, 300))
}

func TestASlowListShowsNoRowsOfTheFilterBefore(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("cart")
	c.Order("paid")
	b := signIn(t, c, c.Admin(), "/orders").want(orderRows, "#2", "#1")
	c.Node(0).Freeze()
	b.toggle("Paid").see("Loading…").want(orderRows)
	c.Node(0).Thaw()
	b.want(orderRows, "#2")
}
