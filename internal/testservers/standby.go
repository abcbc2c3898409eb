package testservers

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// A standby calls itself by its cluster_name. The log is kept so that one that was away can catch up.
var pairSettings = []string{"cluster_name=pair", "wal_keep_size=512MB", "wal_retrieve_retry_interval=100ms"}

// Pair is a PostgreSQL primary and its synchronous standby. No commit returns while the standby is away.
type Pair struct {
	Primary, Standby *Postgres
	// URL names an empty database on both hosts, of which the first is the primary at the start.
	URL string

	tb testing.TB
}

// NewPair starts a pair of the test's own. That takes a few seconds.
func NewPair(tb testing.TB) *Pair {
	tb.Helper()
	primary, err := StartPostgres(slices.Concat(testSettings, pairSettings)...)
	check(tb, err)
	tb.Cleanup(primary.Close)
	s, err := newServer()
	check(tb, err)
	tb.Cleanup(s.Close)
	p := &Pair{Primary: primary, Standby: newPostgres(s, primary.BinDir, slices.Concat(testSettings, pairSettings)), tb: tb}
	// The standby inherits this setting with its copy. A test can change it, which it could not if it were an argument.
	check(tb, primary.Set(tb.Context(), "synchronous_standby_names = pair"))
	p.Rejoin()
	url, err := primary.NewDatabase()
	check(tb, err)
	p.URL = strings.Replace(url, primary.Addr, primary.Addr+","+s.Addr, 1)
	return p
}

// Failover kills the primary and promotes the standby, which it starts if that was away. The two then swap names.
func (p *Pair) Failover() {
	p.tb.Helper()
	p.Primary.Kill()
	check(p.tb, p.Standby.Start())
	check(p.tb, p.Standby.Exec(p.tb.Context(), "SELECT pg_promote(true, 120)"))
	p.Primary, p.Standby = p.Standby, p.Primary
}

// Rejoin makes the standby afresh from a copy of the primary, and returns once commits are reaching it.
func (p *Pair) Rejoin() {
	p.tb.Helper()
	p.Standby.Kill()
	check(p.tb, os.RemoveAll(filepath.Join(p.Standby.dir, "data")))
	backup := p.Standby.command(filepath.Join(p.Standby.BinDir, "pg_basebackup"),
		"-d", p.Primary.url("postgres"), "-D", "data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
	if output, err := backup.CombinedOutput(); err != nil {
		p.tb.Fatalf("pg_basebackup: %v\n%s", err, output)
	}
	check(p.tb, p.Standby.Start())
	ctx, cancel := context.WithTimeout(p.tb.Context(), startTimeout)
	defer cancel()
	check(p.tb, p.Primary.Exec(ctx, "SELECT pg_logical_emit_message(true, 'test', '')"))
}

// CancelWaits has the waiting commits return, with only a warning, and counts them. Their rows are then visible.
func (p *Pair) CancelWaits() int { p.tb.Helper(); return p.forWaiting("pg_cancel_backend(pid)") }

// CutWaits is CancelWaits, but closes the connections without an answer.
func (p *Pair) CutWaits() int { p.tb.Helper(); return p.forWaiting("pg_terminate_backend(pid)") }

func (p *Pair) forWaiting(expression string) (n int) {
	p.tb.Helper()
	ctx, cancel := context.WithTimeout(p.tb.Context(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, p.Primary.url("postgres"))
	check(p.tb, err)
	defer conn.Close(ctx)
	check(p.tb, conn.QueryRow(ctx, fmt.Sprintf("SELECT count(%s) FROM pg_stat_activity WHERE wait_event = 'SyncRep'", expression)).Scan(&n))
	return n
}
