-- orderd's SQLite database. internal/store/postgres.sql is its twin, and a test keeps the two alike.
--
-- The constraints here are the last line of defence: they hold with every lock switched off.
-- Times are microseconds since 1970. Money is minor units, at most 2^53-1.
-- Tables are STRICT because SQLite would otherwise turn an integer that overflows into a float.
-- AUTOINCREMENT is only on tables that lose rows, where an id could come back.

CREATE TABLE schema_format (version INTEGER NOT NULL) STRICT;
INSERT INTO schema_format VALUES (2);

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
    amount_refunded INTEGER NOT NULL DEFAULT 0 CHECK (amount_refunded BETWEEN 0 AND 9007199254740991),
    provider_held   INTEGER NOT NULL DEFAULT 0,  -- the part of paid less refunded that did not come from wallets
    foreign_held    INTEGER NOT NULL DEFAULT 0,  -- how many payments in another currency are not yet refunded
    settlement      TEXT    NOT NULL DEFAULT '', -- '', 'settled' or 'voided'
    attention       TEXT    NOT NULL DEFAULT '', -- comma-separated
    due_at          INTEGER,
    timer_at        INTEGER,                     -- due_at, or the largest integer while a blocked timer rests
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    metadata        TEXT    NOT NULL,            -- JSON
    lines           TEXT    NOT NULL,            -- JSON
    frequent        INTEGER NOT NULL DEFAULT 0,  -- 1 if its customer already had 200 orders
    contact           TEXT    NOT NULL DEFAULT '{}',   -- JSON
    key_prefix        TEXT    NOT NULL DEFAULT '',     -- this and its id are its payment key
    last_line         INTEGER NOT NULL DEFAULT 0,      -- the highest id given to a line, so that none is given twice
    tax_included      INTEGER NOT NULL DEFAULT 1,
    fulfillment       TEXT    NOT NULL DEFAULT 'none', -- or 'partial' or 'complete'
    amount_cancelled  INTEGER NOT NULL DEFAULT 0,
    amount_returned   INTEGER NOT NULL DEFAULT 0,
    amount_pending    INTEGER NOT NULL DEFAULT 0,
    pending_payments  INTEGER NOT NULL DEFAULT 0,      -- how many there are, in any currency
    disputes          INTEGER NOT NULL DEFAULT 0,      -- how many payments have a dispute that is open or was lost
    claimed           INTEGER NOT NULL DEFAULT 0,      -- what it still owed when it was marked as paid
    paid_before_claim INTEGER NOT NULL DEFAULT 0,      -- amount_paid at that moment
    marks             TEXT    NOT NULL DEFAULT '',     -- comma-separated; orders/attention.go lists them
    dismissed         TEXT    NOT NULL DEFAULT '',     -- the flags that staff took off
    CHECK (amount_cancelled >= 0 AND amount_returned >= 0 AND amount_cancelled + amount_returned <= total)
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
CREATE INDEX orders_partial   ON orders (created_at, id) WHERE fulfillment = 'partial';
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
    body        TEXT    NOT NULL,    -- JSON, with the hash of a part in the place of each large member
    subject     TEXT    NOT NULL DEFAULT '' -- what the answer is about, like order:1, so that an erasure finds it
) STRICT;
CREATE UNIQUE INDEX idempotency_keys_name ON idempotency_keys (name, actor);
CREATE INDEX idempotency_keys_subject ON idempotency_keys (subject);

-- The large members of stored answers, each kept once for all of a day's answers about one subject.
CREATE TABLE answer_parts (
    id         INTEGER PRIMARY KEY,
    subject    TEXT    NOT NULL,
    hash       TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX answer_parts_hash ON answer_parts (subject, hash);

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
CREATE INDEX transfers_executed ON transfers (executed_at, id);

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
CREATE INDEX entries_created ON entries (wallet_id, created_at, id) WHERE wallet_id IS NOT NULL;

CREATE TABLE payments (
    id            INTEGER PRIMARY KEY,
    order_id      INTEGER REFERENCES orders (id), -- NULL while unmatched
    provider      TEXT    NOT NULL,
    external_id   TEXT,
    wallet_id     INTEGER REFERENCES wallets (id),
    amount        INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    currency      TEXT    NOT NULL,
    refunded      INTEGER NOT NULL DEFAULT 0, -- the sum of its refunds that are not reversed
    created_at    INTEGER NOT NULL,
    occurred_at   INTEGER NOT NULL DEFAULT 0,
    reversed_at   INTEGER,                    -- the time of its row in reversals
    order_version INTEGER NOT NULL DEFAULT 0, -- its order's version when it joined; this and id give the order of joining
    claimed_order TEXT,                       -- what Stripe's metadata said, if that named no order
    dispute       TEXT,                       -- 'open', 'won' or 'lost'
    mismatch      TEXT,                       -- what Stripe said that disagrees with this row
    trimmed_id    TEXT,                       -- external_id without the white space around it, if format 1 stored some
    -- At Stripe, a payment that was refunded can still be charged back.
    CHECK (refunded >= 0 AND (refunded <= amount OR lower(trim(provider)) = 'stripe'))
) STRICT;
-- Once a payment is reversed, its id may be recorded again.
CREATE UNIQUE INDEX payments_external ON payments (external_id, provider, COALESCE(reversed_at, 0)) WHERE external_id IS NOT NULL;
CREATE INDEX payments_trimmed ON payments (trimmed_id) WHERE trimmed_id IS NOT NULL;
CREATE INDEX payments_order ON payments (order_id, id);
CREATE INDEX payments_occurred ON payments (occurred_at, id);
CREATE INDEX payments_reversed ON payments (reversed_at) WHERE reversed_at IS NOT NULL;

CREATE TABLE refunds (
    id          INTEGER PRIMARY KEY,
    payment_id  INTEGER NOT NULL REFERENCES payments (id),
    amount      INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    external_id TEXT,
    reason      TEXT,
    created_at  INTEGER NOT NULL,
    kind        TEXT    NOT NULL DEFAULT 'refund', -- or 'store_credit' or 'chargeback'
    wallet_id   INTEGER REFERENCES wallets (id),   -- the wallet that the money went into
    reported    INTEGER NOT NULL DEFAULT 0,        -- 1 if it follows from what Stripe said
    occurred_at INTEGER NOT NULL DEFAULT 0,
    reversed_at INTEGER                            -- the time of its row in reversals
) STRICT;
CREATE UNIQUE INDEX refunds_payment ON refunds (payment_id, external_id, COALESCE(reversed_at, 0));
CREATE INDEX refunds_occurred ON refunds (occurred_at, id);
CREATE INDEX refunds_reversed ON refunds (reversed_at) WHERE reversed_at IS NOT NULL;

-- A correction: of a refund if it names one, and otherwise of the payment.
CREATE TABLE reversals (
    id         INTEGER PRIMARY KEY,
    payment_id INTEGER NOT NULL REFERENCES payments (id),
    refund_id  INTEGER REFERENCES refunds (id),
    reason     TEXT,
    created_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX reversals_payment ON reversals (payment_id) WHERE refund_id IS NULL;
CREATE UNIQUE INDEX reversals_refund ON reversals (refund_id) WHERE refund_id IS NOT NULL;

-- Money that is authorised, or on its way.
CREATE TABLE pending_payments (
    id          INTEGER PRIMARY KEY,
    order_id    INTEGER NOT NULL REFERENCES orders (id),
    provider    TEXT    NOT NULL, -- in lower case
    external_id TEXT    NOT NULL,
    amount      INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    currency    TEXT    NOT NULL,
    expires_at  INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    ended_at    INTEGER,
    outcome     TEXT              -- why it ended; payments/pending.go has the list
) STRICT;
CREATE UNIQUE INDEX pending_payments_external ON pending_payments (external_id, provider, COALESCE(ended_at, 0));
CREATE INDEX pending_payments_order ON pending_payments (order_id, id);
CREATE INDEX pending_payments_expiry ON pending_payments (expires_at, id) WHERE ended_at IS NULL;

-- All that Stripe has said of one PaymentIntent. The rows above are derived from it, so the order of arrival cannot matter.
CREATE TABLE stripe_statements (
    external_id  TEXT NOT NULL PRIMARY KEY,
    statement    TEXT NOT NULL, -- JSON; see payments/statement.go
    unused_since INTEGER        -- NULL once it has a payment. Until then it may be another product's, and is pruned in time.
) STRICT;
CREATE INDEX stripe_statements_unused ON stripe_statements (unused_since) WHERE unused_since IS NOT NULL;

-- The ledger is append-only. A memo or a reason may be set to NULL, which erasure needs.
-- A refund's reversed_at and external_id may be filled in once: Stripe may tell of an amount first, and of its id later.
CREATE TRIGGER transfers_no_update BEFORE UPDATE OF id, source, destination, amount, currency, external_id, order_id, reversal_of, executed_at ON transfers
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER transfers_only_blank BEFORE UPDATE OF memo ON transfers WHEN NEW.memo IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER refunds_no_update BEFORE UPDATE OF id, payment_id, amount, created_at, kind, wallet_id, reported, occurred_at ON refunds
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER refunds_only_blank BEFORE UPDATE ON refunds
    WHEN NEW.reason IS NOT NULL AND NEW.reason IS NOT OLD.reason
        OR OLD.external_id IS NOT NULL AND NEW.external_id IS NOT OLD.external_id
        OR OLD.reversed_at IS NOT NULL AND NEW.reversed_at IS NOT OLD.reversed_at
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER reversals_no_update BEFORE UPDATE OF id, payment_id, refund_id, created_at ON reversals
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER reversals_only_blank BEFORE UPDATE OF reason ON reversals WHEN NEW.reason IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER reversals_no_delete BEFORE DELETE ON reversals BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER transfers_no_delete BEFORE DELETE ON transfers BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER refunds_no_delete   BEFORE DELETE ON refunds   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_delete   BEFORE DELETE ON entries   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_update   BEFORE UPDATE ON entries   BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- Fulfillment ----------------------------------------------------------------------------------------

-- Shipments, cancellations and returns.
CREATE TABLE fulfillment_records (
    id              INTEGER PRIMARY KEY,
    order_id        INTEGER NOT NULL REFERENCES orders (id),
    kind            TEXT    NOT NULL, -- 'shipment', 'cancellation' or 'return'
    external_id     TEXT,
    amount          INTEGER NOT NULL CHECK (amount BETWEEN 0 AND 9007199254740991), -- 0 for a shipment
    tax             INTEGER NOT NULL CHECK (tax BETWEEN 0 AND 9007199254740991),
    currency        TEXT    NOT NULL,
    reason          TEXT,
    carrier         TEXT,
    tracking        TEXT,
    tracking_url    TEXT,
    location        TEXT,
    created_at      INTEGER NOT NULL,
    corrected_at    INTEGER,
    reversed_at     INTEGER,
    reversal_reason TEXT,
    lines           TEXT    NOT NULL  -- JSON
) STRICT;
CREATE INDEX fulfillment_records_created ON fulfillment_records (kind, created_at, id);
CREATE INDEX fulfillment_records_order   ON fulfillment_records (order_id, kind, created_at, id);
CREATE UNIQUE INDEX fulfillment_records_external ON fulfillment_records (order_id, kind, external_id) WHERE external_id IS NOT NULL;

-- The counts of each line that a record has named, where constraints can see them: orders.lines is JSON.
-- Only records write here, so an order that ships by a plain transition pays nothing for it, and shipped may lag.
CREATE TABLE line_units (
    order_id   INTEGER NOT NULL REFERENCES orders (id),
    line_id    INTEGER NOT NULL,
    item       INTEGER NOT NULL, -- 0 for a shipping or fee line, which comes back without having shipped
    quantity   INTEGER NOT NULL,
    shipped    INTEGER NOT NULL,
    cancelled  INTEGER NOT NULL,
    returned   INTEGER NOT NULL,
    worth_gone INTEGER NOT NULL, -- what its cancelled and returned units were worth
    tax_gone   INTEGER NOT NULL, -- the tax in that
    PRIMARY KEY (order_id, line_id),
    CHECK (shipped >= 0 AND cancelled >= 0 AND returned >= 0),
    CHECK (shipped + cancelled <= quantity AND cancelled + returned <= quantity),
    CHECK (returned <= shipped OR item = 0)
) STRICT;

-- The transitions that had the effect ship at the last start. Orders that passed one before then count as shipped.
CREATE TABLE ship_transitions (
    name TEXT NOT NULL PRIMARY KEY
) STRICT;

-- Stock ----------------------------------------------------------------------------------------------

-- A row for each SKU that is tracked.
CREATE TABLE stock (
    id        INTEGER PRIMARY KEY,
    sku       TEXT    NOT NULL,
    folded    TEXT    NOT NULL, -- the SKU in lower case, to search by
    on_hand   INTEGER NOT NULL, -- the sum of its movements
    reserved  INTEGER NOT NULL, -- the sum of its reservations
    shortfall INTEGER NOT NULL, -- how far a count has left on_hand below reserved. A checkout cannot raise it.
    version   INTEGER NOT NULL,
    since     INTEGER NOT NULL, -- movements up to this id are from before it was tracked
    -- Refuses to oversell even if the code above it is wrong.
    CHECK (reserved >= 0 AND reserved <= on_hand + shortfall)
) STRICT;
CREATE UNIQUE INDEX stock_sku ON stock (sku);
CREATE INDEX stock_folded ON stock (folded);

-- The open units of placed orders, for tracked SKUs only.
CREATE TABLE stock_reservations (
    order_id INTEGER NOT NULL,
    sku      TEXT    NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity BETWEEN 1 AND 9007199254740991),
    PRIMARY KEY (order_id, sku)
) STRICT, WITHOUT ROWID;
CREATE INDEX stock_reservations_sku ON stock_reservations (sku, order_id);

-- The statuses in which orders reserve. It lets verify check the reservations without a workflow.
CREATE TABLE stock_rule (
    one      INTEGER PRIMARY KEY, -- always 1
    statuses TEXT    NOT NULL     -- JSON
) STRICT;

CREATE TABLE stock_adjustments (
    id          INTEGER PRIMARY KEY,
    external_id TEXT,
    reason      TEXT,
    actor       TEXT    NOT NULL,
    created_at  INTEGER NOT NULL,
    items       TEXT    NOT NULL -- JSON
) STRICT;
CREATE UNIQUE INDEX stock_adjustments_external ON stock_adjustments (external_id) WHERE external_id IS NOT NULL;

-- Every change to on_hand. Each comes from an adjustment or from an order.
CREATE TABLE stock_movements (
    id            INTEGER PRIMARY KEY,
    sku           TEXT    NOT NULL,
    kind          TEXT    NOT NULL,
    delta         INTEGER NOT NULL,
    on_hand       INTEGER NOT NULL, -- after it
    adjustment_id INTEGER REFERENCES stock_adjustments (id),
    order_id      INTEGER REFERENCES orders (id),
    actor         TEXT    NOT NULL, -- an erasure may replace it
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX stock_movements_sku   ON stock_movements (sku, id);
CREATE INDEX stock_movements_order ON stock_movements (order_id, id) WHERE order_id IS NOT NULL;

CREATE TRIGGER stock_movements_no_update BEFORE UPDATE OF id, sku, kind, delta, on_hand, adjustment_id, order_id, created_at
    ON stock_movements BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER stock_movements_no_delete BEFORE DELETE ON stock_movements BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- Search ---------------------------------------------------------------------------------------------

-- The words that find an order, in lower case and without accents. Package words says how a text is cut into them.
CREATE TABLE order_words (
    block    INTEGER NOT NULL, -- order_id / 1024, so that the words of new orders lie together
    word     TEXT    NOT NULL,
    order_id INTEGER NOT NULL,
    source   TEXT    NOT NULL, -- like 'payment:7', or '' for the order's own row
    PRIMARY KEY (block, word, order_id, source)
) STRICT, WITHOUT ROWID;
-- Gives each block's first and last time. Ids do not tell: an imported order is older than its id.
CREATE INDEX orders_block ON orders (id / 1024, created_at);

-- Erasure --------------------------------------------------------------------------------------------

-- How much each erasure removed. The customer's id has become 'erased:' and this id.
CREATE TABLE erasures (
    id         INTEGER PRIMARY KEY,
    orders     INTEGER NOT NULL DEFAULT 0,
    wallets    INTEGER NOT NULL DEFAULT 0,
    tokens     INTEGER NOT NULL DEFAULT 0,
    actor      TEXT    NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Callers --------------------------------------------------------------------------------------------

CREATE TABLE api_keys (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT    NOT NULL,
    role         TEXT    NOT NULL,
    rate_limit   TEXT,
    hash         BLOB    NOT NULL, -- SHA-256
    created_at   INTEGER NOT NULL,
    prefix       TEXT,             -- the key's first characters; NULL for a key of format 1
    last_used_at INTEGER           -- up to a minute behind
) STRICT;
CREATE UNIQUE INDEX api_keys_hash ON api_keys (hash);

CREATE TABLE tokens (
    hash        BLOB    NOT NULL PRIMARY KEY,
    key_hash    BLOB    NOT NULL, -- the key that made it; no foreign key, as ORDERD_ADMIN_KEY has no row
    customer_id TEXT,             -- NULL for a console sign-in link, which acts as its key
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_expiry ON tokens (expires_at);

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
    created_at   INTEGER NOT NULL,
    down_since   INTEGER,          -- NULL unless the receiver counts as down
    paused_until INTEGER,          -- the receiver's Retry-After
    retried_at   INTEGER NOT NULL DEFAULT 0 -- the last retry by request, which tells the sender to try at once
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
