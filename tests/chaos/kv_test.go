package chaos

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestKeyedOrderWritesGoOnAndHappenOnceWithoutRedis(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Redis, harness.Options{})
	order, client := c.Order("paid"), c.Admin().Keyed()
	c.Redis.Stop()
	answers := harness.Together(t, 4, func(int) *harness.Response { return client.Post(order+"/apply/ship", nil) })
	for _, answer := range answers {
		assert.Equal(t, answers[0].Body, answer.Want(http.StatusOK).Body)
	}
	c.Admin().Get(order).Has(`{"status": "shipped", "version": 4}`)
}

func TestANodeStartsThoughRedisFailsItsFirstCalls(t *testing.T) {
	t.Parallel()
	s := newSite(t, harness.Redis)
	node, toLose := s.Node(0), &s.toRedis[0].repliesToLose
	node.Kill()
	toLose.Store(3) // more than the client gets over by itself
	node.Start()
	assert.Zero(t, toLose.Load())
	s.Admin().On(node).Get("/readyz").Want(http.StatusOK)
}
