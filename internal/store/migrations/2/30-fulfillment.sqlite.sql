CREATE TABLE fulfillment_records (
    id              INTEGER PRIMARY KEY,
    order_id        INTEGER NOT NULL REFERENCES orders (id),
    kind            TEXT    NOT NULL,
    external_id     TEXT,
    amount          INTEGER NOT NULL CHECK (amount BETWEEN 0 AND 9007199254740991),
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
    lines           TEXT    NOT NULL
) STRICT;
CREATE INDEX fulfillment_records_created ON fulfillment_records (kind, created_at, id);
CREATE INDEX fulfillment_records_order   ON fulfillment_records (order_id, kind, created_at, id);
CREATE UNIQUE INDEX fulfillment_records_external ON fulfillment_records (order_id, kind, external_id) WHERE external_id IS NOT NULL;

CREATE TABLE line_units (
    order_id   INTEGER NOT NULL REFERENCES orders (id),
    line_id    INTEGER NOT NULL,
    item       INTEGER NOT NULL,
    quantity   INTEGER NOT NULL,
    shipped    INTEGER NOT NULL,
    cancelled  INTEGER NOT NULL,
    returned   INTEGER NOT NULL,
    worth_gone INTEGER NOT NULL,
    tax_gone   INTEGER NOT NULL,
    PRIMARY KEY (order_id, line_id),
    CHECK (shipped >= 0 AND cancelled >= 0 AND returned >= 0),
    CHECK (shipped + cancelled <= quantity AND cancelled + returned <= quantity),
    CHECK (returned <= shipped OR item = 0)
) STRICT;

CREATE TABLE ship_transitions (
    name TEXT NOT NULL PRIMARY KEY
) STRICT;
