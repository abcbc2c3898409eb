package postgres

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"orderd/internal/store/migrations"
)

const (
	// defaultPool leaves room for five nodes under PostgreSQL's default of 100 connections.
	defaultPool = "16"
	// connectTimeout is short so that an unreachable server shows as 503 promptly.
	connectTimeout = 3 * time.Second
	// connectionLife is how soon a node follows ALTER DATABASE or ALTER ROLE, whose settings reach only new sessions.
	connectionLife = 5 * time.Minute
	// readOnlyLife is how long a connection to a read-only server serves reads before the hosts are tried again.
	readOnlyLife = time.Second
	// idleTimeout ends the transaction of a frozen node, which frees its locks.
	idleTimeout = 5 * time.Second
	// lockTimeout is longer, so that a write outwaits a frozen node's row locks.
	lockTimeout = idleTimeout + time.Second
)

// settings has one parameter: true to last for the transaction, false for the session. tcp_user_timeout ends a frozen node's
// transaction when the server is stuck in sending to it. orderd.format gets a write past the triggers that stop older nodes.
var settings = fmt.Sprintf(`SELECT set_config('lock_timeout', '%d', $1),
	set_config('idle_in_transaction_session_timeout', '%[2]d', $1), set_config('tcp_user_timeout', '%[2]d', $1),
	set_config('default_transaction_isolation', 'read committed', $1), set_config('orderd.format', '%d', $1)`,
	lockTimeout.Milliseconds(), idleTimeout.Milliseconds(), migrations.Format)

func parseURL(source string) (_ *pgx.ConnConfig, poolSize int, _ error) {
	config, err := pgx.ParseConfig(source)
	if err != nil {
		// pgx's message quotes the URL, and cannot always find the password in a malformed one.
		return nil, 0, errors.New("the postgres:// URL is malformed: check its port and options, and percent-encode the password")
	}
	size, err := strconv.Atoi(cmp.Or(config.RuntimeParams["pool_max_conns"], defaultPool))
	if err != nil || size < 1 {
		return nil, 0, errors.New("pool_max_conns in the postgres:// URL must be a whole number of 1 or more")
	}
	delete(config.RuntimeParams, "pool_max_conns")
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "orderd")
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	return config, size, nil
}

// writable returns the settings for a connection outside the pool, to the host that takes writes.
func writable(config *pgx.ConnConfig) *pgx.ConnConfig {
	config = config.Copy()
	if config.ValidateConnect == nil {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	return config
}

// connector makes the pool's connections.
type connector struct {
	config *pgx.ConnConfig
	// anyHost is for a command that only reads, which a standby can serve.
	anyHost bool
}

func (connector) Driver() driver.Driver { return stdlib.GetDefaultDriver() }

// Connect chooses the first host that takes writes, unless the URL has a target_session_attrs of its own.
// Failing that, a primary that was made read-only can still serve reads. A standby cannot: its rows may be old.
func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	if c.anyHost || c.config.ValidateConnect != nil {
		return c.connectTo(ctx, c.config.ValidateConnect)
	}
	conn, err := c.connectTo(ctx, pgconn.ValidateConnectTargetSessionAttrsReadWrite)
	if errors.Is(err, pgconn.ErrReadOnlyConnection) {
		return c.connectTo(ctx, pgconn.ValidateConnectTargetSessionAttrsPrimary)
	}
	return conn, err
}

// connectTo makes the settings once, if the session is ours alone. Behind a pooler it is not, and each transaction makes them.
// A pooler shows itself by announcing another process id than the server's.
func (c connector) connectTo(ctx context.Context, suitable pgconn.ValidateConnectFunc) (driver.Conn, error) {
	p := &pipeline{connected: time.Now()}
	config := c.config.Copy()
	config.ValidateConnect = suitable
	config.OnNotice = p.notice
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if p.uncancellable.Load() { // pgx dials again only to cancel a statement
			return nil, errors.New("this transaction must not be cancelled")
		}
		return c.config.DialFunc(ctx, network, address)
	}
	conn, err := stdlib.GetConnector(*config).Connect(ctx)
	if err != nil {
		return nil, err
	}
	p.pgxConn = conn.(*stdlib.Conn) //nolint:forcetypeassert // the connector is stdlib's
	var server uint32
	err = p.Conn().QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&server)
	if p.pooled = server != p.Conn().PgConn().PID(); err == nil && !p.pooled {
		_, err = p.Conn().Exec(ctx, settings, false)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// IsValid has the pool close a connection that failed to end its transaction, rather than keep its locks.
// It also drops one to a server that has become read-only, since another host may be the primary now.
func (p *pipeline) IsValid() bool {
	conn := p.Conn().PgConn()
	if conn.IsClosed() || conn.TxStatus() != 'I' || hasCode(p.err, readOnlyTransaction) {
		return false
	}
	return conn.ParameterStatus("default_transaction_read_only") != "on" || time.Since(p.connected) < readOnlyLife
}
