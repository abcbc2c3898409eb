package harness

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/stretchr/testify/require"
)

type sqlHandle struct {
	db  *sqlx.DB
	err error
}

// SQL opens the cluster's database directly, to look behind the API or to plant damage.
func (c *Cluster) SQL() *sqlx.DB {
	c.tb.Helper()
	c.sqlOnce.Do(func() { c.sql.db, c.sql.err = c.openSQL() })
	require.NoError(c.tb, c.sql.err)
	return c.sql.db
}

func (c *Cluster) openSQL() (*sqlx.DB, error) {
	if c.Setup == SQLite {
		file := url.URL{Scheme: "file", Path: c.DB}
		return sqlx.Open("sqlite3", file.String()+"?mode=rw&_txlock=immediate&_busy_timeout="+strconv.FormatInt(Patience.Milliseconds(), 10))
	}
	config, err := pgxpool.ParseConfig(c.DB) // unlike pgx's own parser, it takes out pool_max_conns
	if err != nil {
		return nil, err
	}
	return sqlx.NewDb(stdlib.OpenDB(*config.ConnConfig), "pgx"), nil
}

// Exec runs a statement with ? placeholders, which must succeed.
func (c *Cluster) Exec(statement string, args ...any) {
	c.tb.Helper()
	_, err := c.SQL().Exec(c.SQL().Rebind(statement), args...)
	require.NoError(c.tb, err, statement)
}

// QueryInt runs a query with ? placeholders whose result is one integer.
func (c *Cluster) QueryInt(query string, args ...any) int {
	c.tb.Helper()
	var n int
	require.NoError(c.tb, c.SQL().Get(&n, c.SQL().Rebind(query), args...), query)
	return n
}

// Metric sums, over the running nodes, the series of a name that have all the labels, each given as `result="ok"`.
func (c *Cluster) Metric(name string, labels ...string) float64 {
	c.tb.Helper()
	sum := 0.0
	for _, node := range c.Nodes {
		if !node.up.Load() {
			continue
		}
		for line := range strings.SplitSeq(c.Admin().On(node).Get("/metrics").Want(200).Body, "\n") {
			named := strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")
			if named && !slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) }) {
				value, err := strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
				require.NoError(c.tb, err, line)
				sum += value
			}
		}
	}
	return sum
}
