// Package harness runs the real orderd binary for black-box tests.
//
//	func TestShipping(t *testing.T) {
//		t.Parallel()
//		harness.Each(t, func(t *testing.T, c *harness.Cluster) {
//			order := c.Order("paid") // its path, such as /orders/7
//			warehouse := c.As("warehouse")
//			warehouse.Post(order+"/apply/ship", nil).Want(200).Has(`{"status": "shipped", "version": 4}`)
//			warehouse.Post(order+"/apply/ship", harness.M{"reason": "again"}).Problem(409, "transition-blocked")
//		})
//	}
//
// # Clusters
//
// There are three set-ups: [SQLite] (one node), [Postgres] (two nodes) and [Redis] (two nodes, PostgreSQL and Redis).
//
//   - [Each] runs a subtest on each set-up's shared cluster, which has default settings. Other tests write there
//     meanwhile: name things with [Unique], filter lists, and leave the nodes alone. All tests share its allowance
//     of 60 answers of 401 a minute.
//   - [Anywhere] is Each for attacks, which may also run against a staging server.
//   - [EachPrivate] gives each subtest a new cluster with [Options]. [Start] makes one, on one set-up; [New] makes
//     one without starting it. Their nodes may be killed, frozen and restarted: see [Node].
//   - [StartOnPair] makes one on a PostgreSQL with a synchronous standby, which the test may fail over to.
//   - [Cluster.Run] runs another orderd command on the cluster's database, [Cluster.SQL] opens that database, and
//     [Cluster.Metric] reads the nodes' metrics.
//
// A race report or a panic on a node's stderr fails the test. The binary has the race detector when the tests do.
//
// # Requests
//
// [Cluster.Admin], [Cluster.As], [Cluster.Key], [Cluster.Customer] and [Cluster.Anonymous] return a [Client], which
// takes the running nodes in turn. Every answer is checked against docs/openapi.yaml, and no answer at all fails
// the test; load and fault loops opt out with [Client.Unchecked] and [Client.MayFail]. A [Response] has the assertions.
// Clusters and clients report to the test that they were made for: in a subtest, call For(t).
//
// [Together] starts requests at the same moment, [Statuses] counts their answers, and [Eventually] polls.
//
// # Environment
//
//	ORDERD_TEST_SETUPS=sqlite,redis  run only these set-ups
//	ORDERD_TEST_BINARY=/path/orderd  test this binary instead of building one
//	ORDERD_TEST_NO_SKIP=1            fail, instead of skipping, when a program is not installed
//	ORDERD_TEST_URL, ORDERD_TEST_KEY run the Anywhere tests, and no others, against this server with this admin key
package harness
