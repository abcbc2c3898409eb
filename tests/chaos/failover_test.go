package chaos

import (
	"flag"
	"fmt"
	"net/http"
	"testing"
	"time"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

var failovers = flag.Int("failovers", 2, "how often each run fails over to a synchronous standby; -soak makes it at least 10")

// pair strikes at a PostgreSQL primary and its synchronous standby.
type pair struct{ *testservers.Pair }

// fail leaves the nodes to find the new primary, whose commits wait until the old one is back as its standby.
func (p pair) fail(int, time.Duration) {
	p.Failover()
	p.Rejoin()
}

// failAfterAbsence stops the standby first, so that the primary dies with commits that only it has.
func (p pair) failAfterAbsence(meanwhile func() int) func(int, time.Duration) {
	return func(i int, outage time.Duration) {
		p.Standby.Stop()
		// The clients need a few tries to repeat their writes.
		for end := time.Now().Add(longestOutage + outage); time.Now().Before(end); time.Sleep(repeatPause) {
			meanwhile()
		}
		p.fail(i, outage)
	}
}

func TestNothingIsLostOrDoubledInFailovers(t *testing.T) {
	t.Parallel()
	least := size{operations: 1000, faults: *failovers}
	if *soak {
		least.faults = max(least.faults, 10)
	}
	finished := make(chan *run, 2)
	t.Cleanup(func() {
		close(finished)
		report(finished)
	})
	for name, prepare := range map[string]func(*run, pair){
		"races": func(r *run, p pair) {
			r.deck = func(int) []fault {
				return []fault{{"failover", p.fail}, {"away-failover", p.failAfterAbsence(func() int { return 0 })}}
			}
		},
		// A commit whose wait is cut short can be read, and then lost. So these clients only write, and the audit judges.
		"repeats": func(r *run, p pair) {
			r.episode = r.credit
			r.deck = func(int) []fault {
				return []fault{{"cut-failover", p.failAfterAbsence(p.CutWaits)}, {"cancel-failover", p.failAfterAbsence(p.CancelWaits)}}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster, servers := harness.StartOnPair(t, harness.Options{Workflow: workflow})
			r := newRun(&site{Cluster: cluster, t: t})
			prepare(r, pair{servers})
			r.endure(least)
			finished <- r
		})
	}
}

// credit is an episode of one client, who credits a new wallet again and again.
func (r *run) credit(number uint64) {
	e := &episode{run: r, number: number}
	wallet := e.create("/wallets", m{"customer_id": fmt.Sprint("saver-", number), "currency": "EUR"}, "")
	for turn := range turns {
		a := r.write(request{method: http.MethodPost, path: wallet + "/credits", body: m{"amount": 1}, event: "transfer.created"}, turn == 0)
		if !a.accepted() {
			r.fail("a credit to %s: %s", wallet, a)
		}
		r.operations.Add(1)
	}
}
