package testservers

import (
	"errors"
	"os"
	"sync"
	"testing"
)

// Tests never cut the power, so fsync buys them nothing; and many nodes share one cluster.
var testSettings = []string{"fsync=off", "max_connections=500"}

var sharedPostgres = sync.OnceValues(func() (*Postgres, error) { return StartPostgres(testSettings...) })

// SharedPostgres returns the one cluster that all tests of this process share. Do not stop it.
func SharedPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	p, err := sharedPostgres()
	check(tb, err)
	return p
}

// PostgresURL returns the URL of an empty database in the shared cluster, which is dropped after the test.
func PostgresURL(tb testing.TB) string {
	tb.Helper()
	p := SharedPostgres(tb)
	url, err := p.NewDatabase()
	check(tb, err)
	tb.Cleanup(func() { check(tb, p.DropDatabase(url)) })
	return url
}

// NewPostgres starts a cluster of the test's own, which it may stop. That takes a second or two.
func NewPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	p, err := StartPostgres(testSettings...)
	check(tb, err)
	tb.Cleanup(p.Close)
	return p
}

// NewRedis starts a Redis server of the test's own.
func NewRedis(tb testing.TB, options RedisOptions) *Redis {
	tb.Helper()
	r, err := StartRedis(options)
	check(tb, err)
	tb.Cleanup(r.Close)
	return r
}

// NewMemcached starts a memcached server of the test's own.
func NewMemcached(tb testing.TB) *Memcached {
	tb.Helper()
	m, err := StartMemcached()
	check(tb, err)
	tb.Cleanup(m.Close)
	return m
}

// Program returns the path of a program that the test needs, or skips the test and names the Debian package.
func Program(tb testing.TB, name, debianPackage string) string {
	tb.Helper()
	path, err := lookPath(name, debianPackage)
	check(tb, err)
	return path
}

// Skip skips a test for want of something on this machine, or fails it when ORDERD_TEST_NO_SKIP is 1.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("ORDERD_TEST_NO_SKIP") == "1" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, ErrNotInstalled) {
		Skip(tb, err.Error())
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// NewPgBouncer starts a PgBouncer in front of database, until the test ends.
func NewPgBouncer(tb testing.TB, database string) *PgBouncer {
	tb.Helper()
	p, err := StartPgBouncer(database)
	check(tb, err)
	tb.Cleanup(p.Close)
	return p
}
