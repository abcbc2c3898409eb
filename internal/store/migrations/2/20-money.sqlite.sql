CREATE INDEX transfers_executed ON transfers (executed_at, id);
CREATE INDEX entries_created ON entries (wallet_id, created_at, id) WHERE wallet_id IS NOT NULL;

CREATE TABLE new_payments (
    id            INTEGER PRIMARY KEY,
    order_id      INTEGER REFERENCES orders (id),
    provider      TEXT    NOT NULL,
    external_id   TEXT,
    wallet_id     INTEGER REFERENCES wallets (id),
    amount        INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    currency      TEXT    NOT NULL,
    refunded      INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL,
    occurred_at   INTEGER NOT NULL DEFAULT 0,
    reversed_at   INTEGER,
    order_version INTEGER NOT NULL DEFAULT 0,
    claimed_order TEXT,
    dispute       TEXT,
    mismatch      TEXT,
    trimmed_id    TEXT,
    CHECK (refunded >= 0 AND (refunded <= amount OR lower(trim(provider)) = 'stripe'))
) STRICT;
INSERT INTO new_payments (id, order_id, provider, external_id, wallet_id, amount, currency, refunded, created_at, occurred_at, trimmed_id)
SELECT id, order_id, provider, external_id, wallet_id, amount, currency, refunded, created_at, created_at,
    -- These are Unicode's white space.
    NULLIF(trim(external_id, char(9, 10, 11, 12, 13, 32, 133, 160, 5760,
        8192, 8193, 8194, 8195, 8196, 8197, 8198, 8199, 8200, 8201, 8202, 8232, 8233, 8239, 8287, 12288)), external_id)
FROM payments;
DROP TABLE payments;
ALTER TABLE new_payments RENAME TO payments;
CREATE UNIQUE INDEX payments_external ON payments (external_id, provider, COALESCE(reversed_at, 0)) WHERE external_id IS NOT NULL;
CREATE INDEX payments_trimmed ON payments (trimmed_id) WHERE trimmed_id IS NOT NULL;
CREATE INDEX payments_order ON payments (order_id, id);
CREATE INDEX payments_occurred ON payments (occurred_at, id);
CREATE INDEX payments_reversed ON payments (reversed_at) WHERE reversed_at IS NOT NULL;

DROP TRIGGER transfers_no_update;
DROP TRIGGER refunds_no_update;
DROP INDEX refunds_payment;
ALTER TABLE refunds ADD COLUMN kind TEXT NOT NULL DEFAULT 'refund';
ALTER TABLE refunds ADD COLUMN wallet_id INTEGER REFERENCES wallets (id);
ALTER TABLE refunds ADD COLUMN reported INTEGER NOT NULL DEFAULT 0;
ALTER TABLE refunds ADD COLUMN occurred_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE refunds ADD COLUMN reversed_at INTEGER;
-- Format 1 compared Stripe's running total with all the refunds of a payment, so they all count as Stripe's.
UPDATE refunds SET occurred_at = created_at, (wallet_id, reported) = (
    SELECT wallet_id, CASE WHEN lower(trim(provider)) = 'stripe' THEN 1 ELSE 0 END FROM payments WHERE id = refunds.payment_id
);
CREATE UNIQUE INDEX refunds_payment ON refunds (payment_id, external_id, COALESCE(reversed_at, 0));
CREATE INDEX refunds_occurred ON refunds (occurred_at, id);
CREATE INDEX refunds_reversed ON refunds (reversed_at) WHERE reversed_at IS NOT NULL;

CREATE TABLE reversals (
    id         INTEGER PRIMARY KEY,
    payment_id INTEGER NOT NULL REFERENCES payments (id),
    refund_id  INTEGER REFERENCES refunds (id),
    reason     TEXT,
    created_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX reversals_payment ON reversals (payment_id) WHERE refund_id IS NULL;
CREATE UNIQUE INDEX reversals_refund ON reversals (refund_id) WHERE refund_id IS NOT NULL;

CREATE TABLE pending_payments (
    id          INTEGER PRIMARY KEY,
    order_id    INTEGER NOT NULL REFERENCES orders (id),
    provider    TEXT    NOT NULL,
    external_id TEXT    NOT NULL,
    amount      INTEGER NOT NULL CHECK (amount BETWEEN 1 AND 9007199254740991),
    currency    TEXT    NOT NULL,
    expires_at  INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    ended_at    INTEGER,
    outcome     TEXT
) STRICT;
CREATE UNIQUE INDEX pending_payments_external ON pending_payments (external_id, provider, COALESCE(ended_at, 0));
CREATE INDEX pending_payments_order ON pending_payments (order_id, id);
CREATE INDEX pending_payments_expiry ON pending_payments (expires_at, id) WHERE ended_at IS NULL;

CREATE TABLE stripe_statements (
    external_id  TEXT NOT NULL PRIMARY KEY,
    statement    TEXT NOT NULL,
    unused_since INTEGER
) STRICT;
CREATE INDEX stripe_statements_unused ON stripe_statements (unused_since) WHERE unused_since IS NOT NULL;

INSERT INTO stripe_statements (external_id, statement)
SELECT COALESCE(p.trimmed_id, p.external_id),
    '{"inherited":{"amount":' || sum(r.amount) || ',"at":' || (max(r.created_at) / 1000000) || '}}'
FROM refunds r JOIN payments p ON p.id = r.payment_id
WHERE p.id IN ( -- of twins, the oldest
    SELECT min(id) FROM payments WHERE lower(trim(provider)) = 'stripe' GROUP BY COALESCE(trimmed_id, external_id)
) GROUP BY 1;
INSERT INTO stripe_statements (external_id, statement, unused_since)
SELECT external_id, '{"inherited":{"amount":' || refunded || ',"at":' || unixepoch() || '}}', unixepoch() * 1000000
FROM early_refunds WHERE provider = 'stripe' ON CONFLICT DO NOTHING;
DROP TABLE early_refunds;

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
