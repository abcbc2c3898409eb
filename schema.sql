-- orderd's SQLite database. internal/store/postgres.sql is its twin, and a test keeps the two alike.
--
-- The constraints here are the last line of defence: they hold with every lock switched off.
-- Times are microseconds since 1970. Money is minor units, at most 2^53-1.
-- Tables are STRICT because SQLite would otherwise turn an integer that overflows into a float.
-- AUTOINCREMENT is only on tables that lose rows, where an id could come back.

CREATE TABLE schema_format (version INTEGER NOT NULL) STRICT;
INSERT INTO schema_format VALUES (1);

-- Orders ---------------------------------------------------------------------------------------------

CREATE TABLE orders (
    id              INTEGER PRIMARY KEY,
    status          TEXT    NOT NULL,
    version         INTEGER NOT NULL CHECK (version >= 1), -- equals the number of its events
    customer_id     TEXT,
    reference       TEXT,
    currency        TEXT    NOT NULL,
    total           INTEGER NOT NULL CHECK (total BETWEEN 0 AND 9007199254740991),
    amount_paid     INTEGER NOT NULL DEFAULT 0 CHECK (amount_paid BETWEEN 0 AND 9007199254740991),
    amount_refunded INTEGER NOT NULL DEFAULT 0 CHECK (amount_refunded BETWEEN 0 AND amount_paid),
    provider_held   INTEGER NOT NULL DEFAULT 0,  -- the part of paid less refunded that did not come from wallets
    foreign_held    INTEGER NOT NULL DEFAULT 0,  -- how many payments in another currency are not yet refunded
    settlement      TEXT    NOT NULL DEFAULT '', -- '', 'settled' or 'voided'
    attention       TEXT    NOT NULL DEFAULT '', -- comma-separated
    due_at          INTEGER,
    timer_at        INTEGER,                     -- due_at, or NULL while a blocked timer waits for the next change
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    metadata        TEXT    NOT NULL,            -- JSON
    lines           TEXT    NOT NULL,            -- JSON
    frequent        INTEGER NOT NULL DEFAULT 0   -- 1 if its customer already had 200 orders
) STRICT;
CREATE UNIQUE INDEX orders_reference ON orders (reference) WHERE reference IS NOT NULL;
-- Lists run in (created_at, id) order, so each filter's index also serves a date range and the cursor.
CREATE INDEX orders_created   ON orders (created_at, id);
CREATE INDEX orders_status    ON orders (status, created_at, id);
CREATE INDEX orders_customer  ON orders (customer_id, frequent, created_at, id) WHERE customer_id IS NOT NULL;
-- A customer's orders in one status: the first 200 are few enough to look through, and the rest are in this index.
-- So a shop may give all its guests one id, and only the transitions of such orders pay for the index.
CREATE INDEX orders_frequent  ON orders (status, customer_id, created_at, id) WHERE frequent = 1;
CREATE INDEX orders_attention ON orders (created_at, id) WHERE attention <> '';
CREATE INDEX orders_timer     ON orders (timer_at, id) WHERE timer_at IS NOT NULL;

CREATE TABLE articles (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    version    INTEGER NOT NULL CHECK (version >= 1),
    owner      TEXT    NOT NULL,
    updated_at INTEGER NOT NULL,
    title      TEXT    NOT NULL,
    body       TEXT    NOT NULL
) STRICT;

-- History, the feed and the webhooks' outbox are all this table.
CREATE TABLE events (
    position   INTEGER PRIMARY KEY, -- one writer, so rows commit in this order
    type       TEXT    NOT NULL,
    subject    TEXT    NOT NULL,    -- like order:1
    version    INTEGER NOT NULL,
    changed    TEXT    NOT NULL,    -- the subject's members that changed, comma-separated
    actor      TEXT    NOT NULL,
    request_id TEXT    NOT NULL,
    at         INTEGER NOT NULL,
    data       TEXT    NOT NULL,    -- JSON
    owner      TEXT,                -- the customer who may see it
    other_owner TEXT                -- the second one, of a transfer between two customers
) STRICT;
-- Stops a double transition even if the code above it is wrong.
CREATE UNIQUE INDEX events_subject ON events (subject, version);
-- The two types left out are so common that reading in position order finds them at once.
CREATE INDEX events_type ON events (type, position) WHERE type <> 'order.created' AND type <> 'order.transitioned';
CREATE INDEX events_owner       ON events (owner, position) WHERE owner IS NOT NULL;
CREATE INDEX events_other_owner ON events (other_owner, position) WHERE other_owner IS NOT NULL;

CREATE TABLE idempotency_keys (
    id          INTEGER PRIMARY KEY, -- keeps answers in order of age, apart from the randomly ordered key index
    actor       TEXT    NOT NULL,
    name        TEXT    NOT NULL,
    fingerprint BLOB    NOT NULL,    -- empty if format 1 stored the key
    created_at  INTEGER NOT NULL,
    status      INTEGER NOT NULL,
    version     INTEGER NOT NULL,    -- the ETag; 0 for none
    location    TEXT    NOT NULL,
    body        TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX idempotency_keys_name ON idempotency_keys (name, actor);

-- Money ----------------------------------------------------------------------------------------------

CREATE TABLE wallets (
    id          INTEGER PRIMARY KEY,
    customer_id TEXT    NOT NULL,
    currency    TEXT    NOT NULL,
    balance     INTEGER NOT NULL DEFAULT 0 CHECK (balance BETWEEN 0 AND 9007199254740991) -- the sum of its entries
) STRICT;
CREATE UNIQUE INDEX wallets_customer ON wallets (customer_id, currency);

CREATE TABLE transfers (
    id          INTEGER PRIMARY KEY,
    source      INTEGER REFERENCES wallets (id), -- NULL is the world outside
    destination INTEGER REFERENCES wallets (id),
    amount      INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    currency    TEXT    NOT NULL,
    external_id TEXT,
    memo        TEXT,
    order_id    INTEGER REFERENCES orders (id),
    reversal_of INTEGER REFERENCES transfers (id),
    executed_at INTEGER NOT NULL,
    CHECK (COALESCE(source, 0) <> COALESCE(destination, 0))
) STRICT;
CREATE UNIQUE INDEX transfers_external ON transfers (external_id) WHERE external_id IS NOT NULL;
CREATE UNIQUE INDEX transfers_reversal ON transfers (reversal_of) WHERE reversal_of IS NOT NULL;
CREATE INDEX transfers_order ON transfers (order_id, id) WHERE order_id IS NOT NULL;

-- Two entries a transfer, which sum to zero. The outside has entries but no balance.
CREATE TABLE entries (
    id            INTEGER PRIMARY KEY,
    transfer_id   INTEGER NOT NULL REFERENCES transfers (id),
    wallet_id     INTEGER REFERENCES wallets (id),
    amount        INTEGER NOT NULL CHECK (amount <> 0),
    balance_after INTEGER CHECK (balance_after >= 0),
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_wallet ON entries (wallet_id, id) WHERE wallet_id IS NOT NULL;

CREATE TABLE payments (
    id          INTEGER PRIMARY KEY,
    order_id    INTEGER REFERENCES orders (id), -- NULL while unmatched
    provider    TEXT    NOT NULL,
    external_id TEXT,
    wallet_id   INTEGER REFERENCES wallets (id),
    amount      INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    currency    TEXT    NOT NULL,
    refunded    INTEGER NOT NULL DEFAULT 0 CHECK (refunded BETWEEN 0 AND amount),
    created_at  INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX payments_external ON payments (external_id, provider) WHERE external_id IS NOT NULL;
CREATE INDEX payments_order ON payments (order_id, id);

CREATE TABLE refunds (
    id          INTEGER PRIMARY KEY,
    payment_id  INTEGER NOT NULL REFERENCES payments (id),
    amount      INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    external_id TEXT,
    reason      TEXT,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX refunds_payment ON refunds (payment_id, external_id);

-- A provider's refund that arrived before its payment.
CREATE TABLE early_refunds (
    provider    TEXT    NOT NULL,
    external_id TEXT    NOT NULL,
    refunded    INTEGER NOT NULL CHECK (refunded BETWEEN 1 AND 9007199254740991),
    PRIMARY KEY (provider, external_id)
) STRICT;

CREATE TRIGGER transfers_no_update BEFORE UPDATE ON transfers BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER transfers_no_delete BEFORE DELETE ON transfers BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_update   BEFORE UPDATE ON entries   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_delete   BEFORE DELETE ON entries   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER refunds_no_update   BEFORE UPDATE ON refunds   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER refunds_no_delete   BEFORE DELETE ON refunds   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- Callers --------------------------------------------------------------------------------------------

CREATE TABLE api_keys (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    role       TEXT    NOT NULL,
    rate_limit TEXT,
    hash       BLOB    NOT NULL, -- SHA-256
    created_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX api_keys_hash ON api_keys (hash);

CREATE TABLE tokens (
    hash        BLOB    NOT NULL PRIMARY KEY,
    key_hash    BLOB    NOT NULL, -- the key that made it; no foreign key, as ORDERD_ADMIN_KEY has no row
    customer_id TEXT,             -- NULL for a console sign-in link, which acts as its key
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_expiry ON tokens (expires_at);

-- Locks and limits -----------------------------------------------------------------------------------

CREATE TABLE leases (
    name       TEXT    NOT NULL PRIMARY KEY,
    record     BLOB    NOT NULL,
    fence      INTEGER NOT NULL, -- of the grant that made the row; it orders the list of locks
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX leases_expiry ON leases (expires_at);
CREATE UNIQUE INDEX leases_fence ON leases (fence);

-- Never reset: a fence must rise for ever.
CREATE TABLE counters (
    name  TEXT    NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;
INSERT INTO counters VALUES ('fence', 0);

-- The records of --kv sql.
CREATE TABLE kv (
    name       TEXT    NOT NULL PRIMARY KEY,
    record     BLOB    NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX kv_expiry ON kv (expires_at);

-- Webhooks -------------------------------------------------------------------------------------------

-- A receiver of events. One node at a time sends to it: `sender`, until `sender_until`.
CREATE TABLE webhooks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    url          TEXT NOT NULL,
    types        TEXT NOT NULL,    -- comma-separated; empty means all
    secret       TEXT NOT NULL,
    position     INTEGER NOT NULL, -- the events up to here have their deliveries
    sender       TEXT NOT NULL DEFAULT '',
    sender_until INTEGER NOT NULL DEFAULT 0,
    created_at   INTEGER NOT NULL
) STRICT;

-- One event on its way to one receiver. There is no foreign key, so that deleting a webhook is one small write;
-- its deliveries are pruned with the rest.
CREATE TABLE deliveries (
    webhook_id      INTEGER NOT NULL,
    id              INTEGER NOT NULL, -- the event's position
    type            TEXT NOT NULL,
    status          TEXT NOT NULL CHECK (status IN ('pending', 'delivered', 'failed')),
    attempts        INTEGER NOT NULL DEFAULT 0,
    last_status     INTEGER,
    last_error      TEXT,
    next_attempt_at INTEGER,
    expires_at      INTEGER NOT NULL, -- when retrying stops
    created_at      INTEGER NOT NULL,
    PRIMARY KEY (webhook_id, id),
    CHECK ((status = 'pending') = (next_attempt_at IS NOT NULL))
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_due ON deliveries (webhook_id, next_attempt_at, id) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX deliveries_pending ON deliveries (webhook_id, id) WHERE status = 'pending';
CREATE INDEX deliveries_failed ON deliveries (webhook_id, id) WHERE status = 'failed';
CREATE INDEX deliveries_expiry ON deliveries (expires_at);

-- Fixed statistics give every database the same query plans. Without them SQLite may look for
-- one customer's paid orders among all the paid ones.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
    ('deliveries', 'deliveries', '1000000 500000 1'),
    ('deliveries', 'deliveries_due', '1000 500 10 1'),
    ('deliveries', 'deliveries_pending', '1000 500 1'),
    ('deliveries', 'deliveries_failed', '1000 500 1'),
    ('orders', 'orders_created', '1000000 1 1'),
    ('orders', 'orders_status', '1000000 200000 1 1'),
    ('orders', 'orders_customer', '1000000 10 10 1 1'),
    ('orders', 'orders_frequent', '1000 200 2 1 1'),
    ('orders', 'orders_reference', '1000000 1'),
    ('orders', 'orders_attention', '100 1 1'),
    ('orders', 'orders_timer', '1000 1 1');
ANALYZE sqlite_schema;
