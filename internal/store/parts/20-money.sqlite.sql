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

