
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
