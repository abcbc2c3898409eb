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
CREATE INDEX fulfillment_records_reversed ON fulfillment_records (kind, created_at, id) WHERE reversed_at IS NOT NULL;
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

