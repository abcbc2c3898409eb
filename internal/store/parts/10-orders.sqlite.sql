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

