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

