-- A CHECK changes, for which SQLite needs a new table.
CREATE TABLE new_orders (
    id              INTEGER PRIMARY KEY,
    status          TEXT    NOT NULL,
    version         INTEGER NOT NULL CHECK (version >= 1),
    customer_id     TEXT,
    reference       TEXT,
    currency        TEXT    NOT NULL,
    total           INTEGER NOT NULL CHECK (total BETWEEN 0 AND 9007199254740991),
    amount_paid     INTEGER NOT NULL DEFAULT 0 CHECK (amount_paid BETWEEN 0 AND 9007199254740991),
    amount_refunded INTEGER NOT NULL DEFAULT 0 CHECK (amount_refunded BETWEEN 0 AND 9007199254740991),
    provider_held   INTEGER NOT NULL DEFAULT 0,
    foreign_held    INTEGER NOT NULL DEFAULT 0,
    settlement      TEXT    NOT NULL DEFAULT '',
    attention       TEXT    NOT NULL DEFAULT '',
    due_at          INTEGER,
    timer_at        INTEGER,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    metadata        TEXT    NOT NULL,
    lines           TEXT    NOT NULL,
    frequent        INTEGER NOT NULL DEFAULT 0,
    contact           TEXT    NOT NULL DEFAULT '{}',
    key_prefix        TEXT    NOT NULL DEFAULT '',
    last_line         INTEGER NOT NULL DEFAULT 0,
    tax_included      INTEGER NOT NULL DEFAULT 1,
    fulfillment       TEXT    NOT NULL DEFAULT 'none',
    amount_cancelled  INTEGER NOT NULL DEFAULT 0,
    amount_returned   INTEGER NOT NULL DEFAULT 0,
    amount_pending    INTEGER NOT NULL DEFAULT 0,
    pending_payments  INTEGER NOT NULL DEFAULT 0,
    disputes          INTEGER NOT NULL DEFAULT 0,
    claimed           INTEGER NOT NULL DEFAULT 0,
    paid_before_claim INTEGER NOT NULL DEFAULT 0,
    marks             TEXT    NOT NULL DEFAULT '',
    dismissed         TEXT    NOT NULL DEFAULT '',
    CHECK (amount_cancelled >= 0 AND amount_returned >= 0 AND amount_cancelled + amount_returned <= total)
) STRICT;
INSERT INTO new_orders (id, status, version, customer_id, reference, currency, total, amount_paid, amount_refunded, provider_held, foreign_held,
    settlement, attention, due_at, created_at, updated_at, metadata, lines, frequent, timer_at)
SELECT id, status, version, customer_id, reference, currency, total, amount_paid, amount_refunded, provider_held, foreign_held,
    settlement, attention, due_at, created_at, updated_at, metadata, lines, frequent,
    CASE WHEN due_at IS NOT NULL THEN COALESCE(timer_at, 9223372036854775807) END
FROM orders;
DROP TABLE orders;
ALTER TABLE new_orders RENAME TO orders;
CREATE UNIQUE INDEX orders_reference ON orders (reference) WHERE reference IS NOT NULL;
CREATE INDEX orders_created   ON orders (created_at, id);
CREATE INDEX orders_status    ON orders (status, created_at, id);
CREATE INDEX orders_customer  ON orders (customer_id, frequent, created_at, id) WHERE customer_id IS NOT NULL;
CREATE INDEX orders_frequent  ON orders (status, customer_id, created_at, id) WHERE frequent = 1;
CREATE INDEX orders_attention ON orders (created_at, id) WHERE attention <> '';
CREATE INDEX orders_partial   ON orders (created_at, id) WHERE fulfillment = 'partial';
CREATE INDEX orders_timer     ON orders (timer_at, id) WHERE timer_at IS NOT NULL;
