package chaos

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

const (
	// An outage is long enough for impatient clients to repeat their writes, and short enough to have hundreds.
	shortestOutage, longestOutage = 100 * time.Millisecond, 600 * time.Millisecond
	// longFreeze outlasts a request's lock (10 s) and an idle transaction (5 s), so the node wakes to find both gone.
	longFreeze = 11 * time.Second
	// lostReplies is how many replies to COMMIT one fault loses, so that it meets several kinds of write.
	lostReplies = 20
)

// site is a cluster whose nodes reach stores of their own through links.
type site struct {
	*harness.Cluster

	t                   *testing.T
	toPostgres, toRedis []*link // by node
}

func newSite(t *testing.T, setup harness.Setup) *site {
	s := &site{Cluster: harness.New(t, setup, harness.Options{Workflow: workflow}), t: t}
	if setup != harness.SQLite {
		// fsync is on. Asynchronous commits are what an immediate stop loses, so orderd must override this default.
		var err error
		s.Postgres, err = testservers.StartPostgres("synchronous_commit=off")
		require.NoError(t, err)
		t.Cleanup(s.Postgres.Close)
		s.DB, err = s.Postgres.NewDatabase()
		require.NoError(t, err)
	}
	for i, node := range s.Nodes {
		if s.Postgres != nil {
			s.toPostgres = append(s.toPostgres, newLink(t, s.Postgres.Addr))
			node.DB = s.toPostgres[i].reroute(s.DB)
		}
		if s.Redis != nil {
			s.toRedis = append(s.toRedis, newLink(t, s.Redis.Addr))
			node.KV = s.toRedis[i].reroute(s.Redis.URL)
		}
	}
	s.StartAll()
	return s
}

// fault strikes, at node i if it concerns a node, and has ended when it returns.
type fault struct {
	name   string
	strike func(i int, outage time.Duration)
}

func (s *site) faults() []fault {
	all := []fault{
		{"kill", func(i int, outage time.Duration) { interrupt(s.Nodes[i].Kill, outage, s.Nodes[i].Start) }},
		{"freeze", s.freeze},
		{"restart", func(i int, _ time.Duration) {
			require.Zero(s.t, s.Nodes[i].Terminate(), "the exit code after SIGTERM")
			s.Nodes[i].Start()
		}},
	}
	if s.Postgres != nil {
		start := s.starter(s.Postgres.Server)
		all = append(all,
			fault{"pg-restart", func(_ int, outage time.Duration) { interrupt(s.Postgres.Stop, outage, start) }},
			fault{"pg-crash", func(_ int, outage time.Duration) { interrupt(s.Postgres.Kill, outage, start) }},
			fault{"pg-delay", delay(s.toPostgres)},
			fault{"pg-cut", cut(s.toPostgres)},
			fault{"lost-commit", s.loseCommits},
			fault{"all-crash", func(int, time.Duration) { s.Postgres.Kill(); s.KillAll(); start(); s.StartAll() }},
		)
	}
	if s.Redis != nil {
		all = append(all,
			fault{"redis-restart", func(_ int, outage time.Duration) { interrupt(s.Redis.Kill, outage, s.starter(s.Redis.Server)) }},
			fault{"redis-flush", s.emptyRedis},
			fault{"redis-delay", delay(s.toRedis)},
			fault{"redis-cut", cut(s.toRedis)},
		)
	}
	return all
}

// usualDeck has each kind of fault once. A node that has another beside it is frozen for long
// once in every three decks, which only a soak gets to.
func (r *run) usualDeck(round int) []fault {
	deck := append(r.faults(), fault{"greedy", r.greed})
	if round%3 == 1 && len(r.Nodes) > 1 {
		deck = append(deck, fault{"long-freeze", func(i int, _ time.Duration) { r.freeze(i, longFreeze) }})
	}
	return deck
}

// schedule deals n faults from shuffled decks, so that every kind strikes before any strikes again.
func (r *run) schedule(n int, dice *rand.Rand) (dealt []fault) {
	for round := 0; len(dealt) < n; round++ {
		deck := r.deck(round)
		dice.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		dealt = append(dealt, deck...)
	}
	return dealt
}

func interrupt(begin func(), outage time.Duration, end func()) {
	begin()
	time.Sleep(outage)
	end()
}

func (s *site) starter(server *testservers.Server) func() {
	return func() { require.NoError(s.t, server.Start()) }
}

func (s *site) freeze(i int, outage time.Duration) {
	interrupt(s.Nodes[i].Freeze, outage, s.Nodes[i].Thaw)
}

func (s *site) loseCommits(i int, _ time.Duration) {
	left := &s.toPostgres[i].commitsToLose
	left.Store(lostReplies)
	harness.Eventually(s.t, "the replies to COMMIT are lost", func() bool { return left.Load() <= 0 || s.t.Failed() })
}

func (s *site) emptyRedis(int, time.Duration) {
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Addr, ReadTimeout: harness.Patience})
	defer client.Close()
	require.NoError(s.t, client.FlushAll(s.t.Context()).Err())
}

func cut(links []*link) func(int, time.Duration) {
	return func(i int, outage time.Duration) { interrupt(links[i].cut, outage, links[i].connect) }
}

func delay(links []*link) func(int, time.Duration) {
	return func(i int, outage time.Duration) {
		links[i].delay.Store(int64(outage / 2))
		time.Sleep(outage)
		links[i].delay.Store(0)
	}
}
