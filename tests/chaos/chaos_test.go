package chaos

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var (
	soak  = flag.Bool("soak", false, "run at least 1,000,000 operations and 200 faults")
	scale = flag.Float64("scale", 1, "multiply the operations and faults by this")
	seed  = flag.Uint64("seed", 1, "the seed of the faults and the clients")
)

func sizeOf(setup harness.Setup) size {
	least := size{operations: 3000, faults: 6} // rounded up to whole decks
	switch {
	case *soak && setup == harness.SQLite:
		least = size{operations: 700_000, faults: 72}
	case *soak:
		least = size{operations: 150_000, faults: 64}
	}
	return size{int(float64(least.operations) * *scale), int(float64(least.faults) * *scale)}
}

func TestNothingIsLostOrDoubledUnderFaults(t *testing.T) {
	t.Parallel()
	finished := make(chan *run, 3)
	t.Cleanup(func() {
		close(finished)
		report(finished)
	})
	harness.EachSetup(t, nil, func(t *testing.T, setup harness.Setup) {
		r := newRun(newSite(t, setup))
		r.endure(sizeOf(setup))
		assert.Positive(t, r.timeouts.Load(), "no timer met a race for stock")
		finished <- r
	})
}

func report(runs <-chan *run) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "seed %d\n", *seed)
	fmt.Fprintln(table, "set-up\toperations\twrites\tunknown\treplayed\tfaults\tlost\tdoubled\tnot linearizable\ttime\tfaults by kind")
	for r := range runs {
		faults, kinds := 0, []string{}
		for _, name := range slices.Sorted(maps.Keys(r.struck)) {
			faults, kinds = faults+r.struck[name], append(kinds, fmt.Sprint(name, " ", r.struck[name]))
		}
		audited := "-\t-"
		if r.took > 0 {
			audited = fmt.Sprint(len(r.lost), "\t", len(r.doubled))
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%s\t%d\t%v\t%s\n", r.Setup, r.operations.Load(), len(r.receipts.events),
			r.unknowns.Load(), r.replays.Load(), faults, audited, r.notLinearizable.Load(), r.took.Round(time.Second), strings.Join(kinds, ", "))
	}
	_ = table.Flush()
}

func TestAWriteWhoseCommitReplyIsLostHappensOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, harness.Postgres)
	wallet, order := s.Wallet("ada", 5000), s.Order("pending_payment", m{"customer_id": "ada"})
	for _, write := range []struct {
		path    string
		body    m
		status  int
		balance int
	}{
		{wallet + "/debits", m{"amount": 100}, http.StatusCreated, 4900},
		{order + "/apply/pay", m{"wallet_id": harness.ID(wallet)}, http.StatusOK, 2500},
		{order + "/apply/cancel", m{}, http.StatusOK, 4900},
	} {
		client := s.Admin().Keyed()
		s.toPostgres[0].commitsToLose.Store(1)
		client.On(s.Node(0)).Post(write.path, write.body).Problem(http.StatusServiceUnavailable, "unavailable")
		require.Zero(t, s.toPostgres[0].commitsToLose.Load())
		s.Admin().Get(wallet).Has(m{"balance": write.balance}) // It happened, and the node did not try it again.

		for _, node := range s.Nodes {
			repeat := client.On(node).Post(write.path, write.body).Want(write.status)
			assert.Equal(t, "true", repeat.Header.Get("Idempotent-Replayed"))
		}
		s.Admin().Get(wallet).Has(m{"balance": write.balance})
	}

	// With no key to protect it, a write that the node ran again by itself would be there twice.
	s.toPostgres[0].commitsToLose.Store(1)
	s.Admin().On(s.Node(0)).Post("/articles", m{"title": "Once"}).Problem(http.StatusServiceUnavailable, "unavailable")
	assert.Len(t, s.Admin().All("/articles"), 1)
	assert.Zero(t, s.Run("verify").Code)
}
